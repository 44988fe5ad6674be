import pandas as pd
import pytest

from mock_server import completion, prompt_of
from nuruk import data, llm, prompts
from nuruk.augment import dialogue, instructions, keyword_dialogue, revision, translation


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
