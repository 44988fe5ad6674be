import pandas as pd
import pytest

from mock_server import completion, error, prompt_of
from nuruk import data, llm, prompts
from nuruk.augment import dialogue, instructions, keyword_dialogue, paraphrase, revision, translation


@pytest.fixture
def served(server):
    return llm.load("mock", base_url=server.url)


def test_a_dialogue_prompt_starts_and_ends_with_the_user():
    roles = [
        [turn["role"][0] for turn in p] for p in dialogue.prompts_for([["a"], ["a", "b"], list("abcdef")])
    ]
    assert ["".join(letters) for letters in roles] == ["su", "su", "suau"]
    assert dialogue.prompts_for([list("abcdef")])[0][-1]["content"] == "f"


def test_the_revision_follows_its_critique_and_a_missing_response_is_passed_over(server, served):
    def teacher(body):
        if "Critique request" in prompt_of(body):
            return completion(f"about {prompt_of(body).splitlines()[1]}")
        return completion(f"mended {body['messages'][-2]['content']}", "length")

    server.answer = teacher
    rows = pd.DataFrame({"context": [["hi {0}"], ["yo"]], "response": [None, "go away"]}, index=[7, 3])
    revised = revision.revise(served, rows, max_new_tokens=9)
    assert list(revised.revision.fillna("-")) == ["-", "mended about Bot: go away"]
    assert list(revised.cut_off) == [False, True]


def test_keywords_are_the_nouns_inside_tagged_spans():
    assert keyword_dialogue.nouns_within("내일 강남역에서 파마를 할 거야", [(3, 8), (13, 14)]) == ["강남역"]
    assert keyword_dialogue.nouns_within("A table in San Jose quickly", [(8, 27)]) == ["San Jose"]


@pytest.fixture
def shouting(server, served):
    server.answer = lambda body: completion(
        prompt_of(body).upper(), "length" if "loop" in prompt_of(body) else "stop"
    )
    return translation.Translator(served, "{text}")


def test_translation_keeps_structure_and_labels_and_asks_once_a_sentence(server, shouting):
    rows = pd.DataFrame(
        [
            {"source": "samsum", "text": "Ann: Hi. Come at 5: now!\nBo: Hi.", "target": "They meet."},
            {
                "source": "race",
                "text": "Hi.",
                "target": "B",
                "question": "He is  _  here.",
                "options": ["a", "12"],
            },
            {"source": "imdb", "text": "Fine. It can loop.", "target": "positive"},
        ]
    )
    chat, exam, review = shouting.rows(rows, ["race", "imdb"]).to_dict("records")
    assert (chat["text"], chat["target"]) == ("Ann: HI. COME AT 5: NOW!\nBo: HI.", "THEY MEET.")
    assert (exam["question"], exam["options"], exam["target"]) == ("HE IS  _  HERE.", ["A", "12"], "B")
    assert ([chat["whole"], exam["whole"], review["whole"]], review["target"]) == (
        [True, True, False],
        "positive",
    )
    assert [prompt_of(body) for body in server.bodies].count("Hi.") == 1


def test_a_long_sentence_loses_no_word(shouting):
    sentence = " ".join(f"w{number}" for number in range(150))
    assert shouting.documents([translation.pieces(sentence)]) == [sentence.upper()]


def test_templates_are_translated_around_their_slots(shouting):
    assert shouting.templates({"imdb": ["Read it.\nReview: {text}\n\n{options}"]}) == {
        "imdb": ["READ IT.\nREVIEW: {text}\n\n{options}"]
    }


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_template_renders(language):
    wording, rows = (
        prompts.load("instructions", language),
        data.load("starter/tasks.en").drop_duplicates("source"),
    )
    rows = rows.assign(text=rows.text + " {0}", field="f", group=0, split="train")
    built = instructions.apply_templates(rows, wording["templates"], wording["labels"], per_row=10, seed=0)
    assert built.instruction.nunique() == 10 * len(instructions.FIELDS)
    assert set(built.instruction.str.count("{")) == {1}
    assert built.query("source == 'race'").instruction.str.contains("\nD: ").all()
    assert set(built.query("source == 'imdb'").answer) < set(wording["labels"]["imdb"].values())


def test_paraphrases_are_parsed_and_rated(server, served):
    def model(body):
        asked = prompt_of(body)
        if "써 줘" in asked:
            return completion("1. 오늘 비 올까?\n2. 오늘 눈 올까?\n3. 오늘 비가", "length")
        return completion("9" if "비 올까" in asked else "85")

    server.answer = model
    writer = paraphrase.Paraphraser(served, "ko")
    originals = pd.DataFrame(
        [{"text": "오늘 비 와?", "source": "오늘 비 와?", "label": "비", "keywords": ["오늘"]}]
    )
    rated = writer.rate(writer.rewrite(originals, 3))
    assert list(zip(rated.text, rated.similarity.fillna(-1), strict=True)) == [
        ("오늘 비 올까?", 9),
        ("오늘 눈 올까?", -1),
    ]
    assert prompt_of(server.bodies[0]).endswith("넣어 줘: 오늘")
    server.answer = lambda body: error(400)
    with pytest.raises(Exception, match="1 of 1 rows got no reply"):
        writer.rewrite(originals, 2)


def test_the_best_of_every_source_comes_before_any_second_and_nothing_is_padded():
    rows = pd.DataFrame({"source": list("aaabb"), "text": list("vwxyz"), "similarity": [9, 10, 8, None, 3]})
    assert list(paraphrase.best(rows, 3, seed=0).text) == ["w", "z", "v"]
    assert len(paraphrase.best(rows, 99, seed=0)) == 5
