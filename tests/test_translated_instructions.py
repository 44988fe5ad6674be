"""Paper 3's samples, translation, templates, filter and product."""

import datasets
import pandas as pd
import pytest
from sacrebleu import corpus_chrf

import layouts
from mock_server import completion, prompt_of
from nuruk import data, evaluate, experiment, filters, llm, models, prompts
from nuruk.augment import damage, instructions, translation
from nuruk.errors import NurukError

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def task_rows(sizes, words=1):
    rows = pd.DataFrame([(source, "w " * words) for source, size in sizes.items() for _ in range(size)])
    return rows.set_axis(["source", "text"], axis=1).assign(group=lambda made: made.index)


def test_a_field_is_shared_by_the_sizes_of_its_sources_before_long_texts_go():
    rows = task_rows({"xsum": 3000, "samsum": 1000})
    rows.loc[:1999, "text"] = "w " * 11
    sample = data.sample_field(rows, 400, max_words=10)
    assert sample.source.value_counts().to_dict() == {"xsum": 300, "samsum": 100}
    assert sample.index.min() >= 2000
    with pytest.raises(NurukError, match="within 10 words"):
        data.sample_field(rows[:2000], 400, max_words=10)


@pytest.mark.parametrize(("size", "expected"), [(6000, [4140, 60, 1800]), (300, [190, 20, 90])])
def test_the_split_is_69_1_30_with_a_floor_for_validation(size, expected):
    counts = data.split_field(task_rows({"trec": size}), min_validation=20).split.value_counts()
    assert list(counts[["train", "validation", "test"]]) == expected


def test_an_article_stays_whole_and_a_field_too_small_is_refused():
    rows = task_rows({"race": 200}).assign(group=lambda made: made.index // 4)
    assert set(data.split_field(rows, 20).groupby("group").split.nunique()) == {1}
    with pytest.raises(NurukError, match="too few to spare 20"):
        data.split_field(rows[:24], 20)


@pytest.fixture
def shouting(server):
    server.answer = lambda body: completion(
        prompt_of(body).upper(), "length" if "loop" in prompt_of(body) else "stop"
    )
    return translation.Translator(llm.load("mock", base_url=server.url), "{text}")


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
    assert exam["sentences"] == [("Hi.", "HI."), ("He is", "HE IS"), ("here.", "HERE."), ("a", "A")]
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


def test_particles_in_the_korean_templates_follow_the_word_put_in():
    korean = prompts.load("instructions", "ko")

    def rendered(source, sentence):
        labels = korean["labels"][source]
        row = {"text": sentence, "target": next(iter(labels))}
        return " ".join(instructions.render(row, one, labels)[0] for one in korean["templates"][source])

    assert "과학이에요" in rendered("ag_news", "비")
    assert "긍정으로" in rendered("imdb", "비")
    assert "숫자로" in rendered("trec", "비")
    assert "‘가장 높은 산’이라고" in rendered("trec", "가장 높은 산")
    assert "‘누구야?’라고" in rendered("trec", "누구야?")


def test_each_fault_of_a_translation_is_named():
    english = "The city expects about 25,000 passengers in the first month."
    versions = {
        "시는 첫 달에 약 2만 5천 명이 이용할 것으로 예상한다.": "kept",
        " ": "empty",
        english.upper(): "copied",
        "Die Stadt erwartet im ersten Monat rund 25.000 Fahrgäste.": "wrong_language",
        "시는 첫 달에 첫 달에 첫 달에 첫 달에 2만 5천 명을 예상한다.": "repetition",
        "시는 첫 달에": "odd_length",
        "시는 첫 달에 약 3만 명이 이용할 것으로 예상한다.": "lost_number",
        "할머니는 25년째 같은 화분에서 난초를 기르고 계신다.": "unlike_source",
    }
    pairs = pd.DataFrame({"english": english, "text": list(versions)})
    marked = filters.mark_translations(pairs, "ko", models.resolve(ENCODER))
    assert list(marked.reason.fillna("kept")) == list(versions.values())


def test_a_row_goes_when_much_of_it_is_mistranslated_but_names_may_stay_as_they_are():
    first, *good = data.load("starter/translations")[["en", "de"]].itertuples(index=False, name=None)
    copied, names = (first[0], first[0]), ("witton blackburn rovers park road",) * 2
    sentences = [[copied, good[0]], [copied, *good[:6]], [names], good[:1], []]
    rows = pd.DataFrame({"sentences": sentences, "whole": [True, True, True, False, True]})
    marked = filters.mark_mistranslated(rows, "de", models.resolve(ENCODER))
    assert list(marked.reason.fillna("kept")) == ["copied", "kept", "kept", "broken", "kept"]


@pytest.mark.parametrize(("language", "other"), [("de", "ko"), ("ko", "de")])
def test_the_filter_catches_damage_and_spares_peoples_translations(mirror, language, other):
    pairs = damage.damaged(data.load("ntrex_other").head(250), language, other, seed=0)
    rejected = filters.mark_translations(pairs, language, models.resolve(ENCODER)).reason.notna()
    assert pairs.damage.nunique() == 8
    assert rejected[pairs.damage == damage.INTACT].mean() <= 0.05
    assert rejected[pairs.damage != damage.INTACT].mean() >= 0.9


def test_the_public_sets_for_checking(mirror):
    reported, other = data.load("ntrex"), data.load("ntrex_other")
    assert len(reported) + len(other) == 1997
    assert set(reported.group).isdisjoint(other.group)
    assert not reported.ko.str.contains("\r").any()
    assert data.load("ynat").label.nunique() == 7


def test_korean_answers_are_also_scored_in_words_and_by_being_right():
    rows = evaluate.answer_rows(["서울에", "긍정.", None], ["서울은", "긍정", "부정"], "ko")
    scores = experiment.compare({"arm": rows}, lambda arm, seed: arm, 1, dataset="d", size=1)
    results = evaluate.summarise(scores, ["rouge1", "rouge1_words", "accuracy", "bleu1_words"])
    by_words = evaluate.overlap_scores(["서울에", "긍정.", None], ["서울은", "긍정", "부정"], "en")
    assert list(results.value) == pytest.approx([50, 100 / 3, 1 / 3, by_words["bleu1"]])


def test_chrf_is_sacrebleus():
    ours, theirs = ["Der Bus fährt.", None], ["Der Nachtbus fährt.", "Es regnet."]
    assert evaluate.chrf(ours, theirs) == corpus_chrf([ours[0], ""], [theirs]).score


def test_the_product_opens_in_datasets_in_both_forms_and_has_a_card(tmp_path):
    rows = pd.DataFrame({"instruction": "비 와?", "answer": ["응", "007"], "split": ["train", "test"]})
    terms = data.task_terms(["samsum", "hub/app_reviews:copy", "hub/race", "starter/tasks.en"])
    data.export_instructions(rows.assign(field="qa", source="race"), tmp_path, "ko", {"Sources": terms})
    plain, chat = (
        datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
        for folder in (tmp_path, tmp_path / "chat")
    )
    assert {name: list(part["answer"]) for name, part in plain.items()} == {"train": ["응"], "test": ["007"]}
    assert chat["test"][0]["messages"] == [
        {"role": "user", "content": "비 와?"},
        {"role": "assistant", "content": "007"},
    ]
    assert "비 와?" in (tmp_path / "chat" / "train.jsonl").read_text(encoding="utf-8")
    card = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert all(fact in card for fact in ("CC BY-NC-ND", "Grano", "Lai et al.", "model-written"))


INFOBOX = {"column_header": ["name", "birth_date", "image"], "content": ["ann lee", "1 may 1950", ""]}
QUESTION = {"question": "Who?", "options": list("wxyz")}
HUB_LAYOUTS = {
    "wikibio": (
        {
            "input_text": [{"table": INFOBOX}],
            "target_text": ["ann lee -lrb- 1950 -rrb- sings .\nshe is tall .\n"],
        },
        {"text": "name: ann lee\nbirth date: 1 may 1950", "target": "ann lee (1950) sings."},
    ),
    "xsum": (
        {"document": ["It rained.", ""], "summary": ["Rain.", "None."]},
        {"text": "It rained.", "target": "Rain."},
    ),
    "samsum": (
        {"dialogue": ["A: Hi\r\nB: Yo", None], "summary": ["They greet.", "None."]},
        {"text": "A: Hi\nB: Yo", "target": "They greet."},
    ),
    "race": (
        {"article": ["Ann ran."], "answer": ["C"], "question": ["Who?"], "options": [list("wxyz")]},
        {"text": "Ann ran.", "target": "C", **QUESTION},
    ),
    "app_reviews": ({"review": ["Good"], "star": [5]}, {"text": "Good", "target": "5"}),
    "imdb": (
        {"text": ["Dull.<br /><br />Long.", "Unrated."], "label": [0, -1]},
        {"text": "Dull.\nLong.", "target": "negative"},
    ),
    "ag_news": ({"text": ["Mars #39;s\\moons"], "label": [3]}, {"text": "Mars's moons", "target": "science"}),
    "trec": ({"text": ["Who sang ?"], "coarse_label": [1]}, {"text": "Who sang?", "target": "person"}),
}


@pytest.mark.parametrize("source", HUB_LAYOUTS)
def test_a_hub_set_comes_in_the_shape_of_its_pinned_copy(source, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    columns, expected = HUB_LAYOUTS[source]
    folder = layouts.hub_set(source, columns, tmp_path / source)
    assert data.load(f"hub/{source}:{folder}").to_dict("records") == [{"source": source, **expected}]
    assert all(data.check(f"hub/{source}:{folder}").values())


def test_a_hub_set_that_cannot_be_had_says_how_to_name_a_copy(tmp_path):
    with pytest.raises(NurukError, match="hub/xsum:FOLDER"):
        data.check(f"hub/xsum:{tmp_path}")
