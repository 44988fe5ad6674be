"""Notebook 04's ways of making, choosing and describing new rows."""

import random
import unicodedata

import numpy as np
import pandas as pd
import pytest

from mock_server import completion, error, prompt_of
from nuruk import data, evaluate, filters, llm, models, score, text
from nuruk.augment import eda, examples, paraphrase, substitution, swap
from nuruk.evaluate import variety
from nuruk.score import embeddings, label_judge

RAIN = pd.DataFrame([{"text": "오늘 비 와?", "source": "오늘 비 와?", "label": "비", "keywords": ["오늘"]}])


@pytest.fixture
def served(server):
    return llm.load("mock", base_url=server.url)


def labelled(*rows):
    table = pd.DataFrame(rows, columns=["text", "label", "keywords", "slots"][: len(rows[0])])
    return data.with_keywords(table).assign(source=table.text)


def test_paraphrases_are_parsed_and_rated(server, served):
    def model(body):
        asked = prompt_of(body)
        if "써 줘" in asked:
            return completion("1. 오늘 비 올까?\n2. 오늘 눈 올까?\n3. 오늘 비가", "length")
        return completion("9" if "비 올까" in asked else "85")

    server.answer = model
    writer = paraphrase.Paraphraser(served, "ko")
    rated = writer.rate(writer.rewrite(RAIN, 3))
    assert list(zip(rated.text, rated.similarity.fillna(-1), strict=True)) == [
        ("오늘 비 올까?", 9),
        ("오늘 눈 올까?", -1),
    ]
    assert prompt_of(server.bodies[0]).endswith("넣어 줘: 오늘")
    server.answer = lambda body: error(400)
    with pytest.raises(Exception, match="1 of 1 rows got no reply"):
        writer.rewrite(RAIN, 2)


def test_the_papers_single_prompt_gives_lines_and_scores_in_one_request(server, served):
    server.answer = lambda body: completion(
        '1. "오늘 비 올까?" | 9\n2. 비 | 눈 와? | 유사도: 7/10\n3. 비 오니? | 85\n4. 비 와요?'
    )
    writer = paraphrase.Paraphraser(served, "ko", self_scoring=True)
    rated = writer.rate(writer.rewrite(RAIN, 4))
    assert list(rated.text) == ["오늘 비 올까?", "비 | 눈 와?", "비 오니?", "비 와요?"]
    assert list(rated.similarity.fillna(-1)) == [9, 7, -1, -1]
    assert [len(body["messages"]) for body in server.bodies] == [1]


def test_without_control_no_keyword_is_asked_for_or_enforced(server, served):
    server.answer = lambda body: completion("1. 비가 올까?\n2. 오늘 비 올까?")
    rows = paraphrase.Paraphraser(served, "ko", keyword_control=False).rewrite(RAIN, 2)
    assert not any("낱말" in turn["content"] for turn in server.bodies[0]["messages"])
    kept = [
        len(filters.kept(filters.mark_paraphrases(rows, "ko", keyword_control=on))) for on in (True, False)
    ]
    assert (kept, evaluate.keyword_retention(rows)) == ([1, 2], 0.5)


@pytest.mark.parametrize("self_scoring", [False, True])
def test_a_chain_that_has_lost_every_row_goes_on_empty(served, self_scoring):
    writer = paraphrase.Paraphraser(served, "ko", self_scoring=self_scoring)
    rows = filters.mark_paraphrases(writer.rewrite(RAIN.head(0), 2), "ko")
    assert paraphrase.best(writer.rate(filters.kept(rows)), 5, seed=0).empty


def test_the_best_of_every_source_comes_before_any_second_and_nothing_is_padded():
    rows = pd.DataFrame({"source": list("aaabb"), "text": list("vwxyz"), "similarity": [9, 10, 8, None, 3]})
    assert list(paraphrase.best(rows, 3, seed=0).text) == ["w", "z", "v"]
    assert len(paraphrase.best(rows, 99, seed=0)) == 5


def test_a_request_for_examples_shows_its_label_and_only_in_contrast_the_rival(server, served):
    rows = labelled(
        ("wake me {0}", "alarm_set"), ("ring at six", "alarm_set"), ("no more alarms", "alarm_off")
    )
    plain, contrasted = (
        examples.ExampleWriter(served, rivals=rivals).prompts_for(rows, 2)[0][-1]["content"]
        for rivals in (None, {"alarm_set": "alarm_off", "alarm_off": "alarm_set"})
    )
    assert [[line in asked for line in rows.text] for asked in (plain, contrasted)] == [
        [True, True, False],
        [True] * 3,
    ]
    server.answer = lambda body: completion("1. Ring at six!\n2. I need the oven looked at\n3. wake me soon")
    written = filters.mark_paraphrases(
        examples.ExampleWriter(served).write(rows, 3), "en", keyword_control=False
    )
    assert list(written.reason.fillna("kept")[:3]) == ["copy", "repeats_example", "kept"]


@pytest.mark.parametrize(
    ("sentence", "replacements", "expected"),
    [
        ("부산은 바람이 불어?", {"부산": "제주", "바람": "눈보라"}, "제주는 눈보라가 불어?"),
        ("비가 오면 비행기로 가", {"비": "눈"}, "눈이 오면 비행기로 가"),
        ("부산으로 {0} 보내", {"부산": "서울"}, "서울로 {0} 보내"),
        ("new york, not york", {"new york": "{a}", "york": "new york"}, "{a}, not new york"),
    ],
)
def test_a_replacement_takes_whole_words_and_mends_particles(sentence, replacements, expected):
    assert text.replaced(sentence, replacements) == expected


def test_slots_swap_by_kind_and_nouns_within_a_label_unless_they_recur():
    rows = labelled(
        ("wake me today", "alarm", ["today"], ["date"]),
        ("mail ann on friday", "mail", ["ann", "friday"], ["person", "date"]),
        ("put milk on the list", "list", ["milk", "list"], []),
        ("my list needs eggs", "list", ["list", "eggs"], []),
        ("play jazz", "music", ["jazz"], []),
    )
    assert set(swap.swap_keywords(rows, 9, seed=0).text) == {
        "wake me friday",
        "mail ann on today",
        "put eggs on the list",
        "my list needs milk",
        "play jazz",
    }


def test_each_operation_of_eda_changes_one_word_in_ten():
    words = list("abcdefghij")
    units = [eda.Unit(text.words.Morpheme(word, "", 0, 0), ["NEW"] if word == "c" else []) for word in words]
    made = {
        name: [unit.form for unit in eda.change(units, name, random.Random(0))] for name in eda.OPERATIONS
    }
    assert made["substitute"] == ["a", "b", "NEW", *words[3:]]
    assert (len(made["insert"]), [word for word in made["insert"] if word != "NEW"]) == (11, words)
    assert (sorted(made["exchange"]), sum(map(str.__ne__, made["exchange"], words, strict=True))) == (
        words,
        2,
    )
    assert (len(made["delete"]), sorted(made["delete"])) == (9, made["delete"])


def test_korean_eda_spells_whole_syllables_and_its_particles_agree(monkeypatch):
    monkeypatch.setattr(
        substitution, "likely_words_in_each", lambda _, texts, __: [["바다", "Sea"] for _ in texts]
    )
    made = set(eda.perturb(None, labelled(("바람이 강릉에 불까?", "wind")), "ko", 40, seed=0).text)
    assert {"바다가 강릉에 불까?", "강릉이 바람에 불까?", "바람 강릉에 불까?"} < made
    assert [line for line in made if not line.endswith(" 불까?") or "Sea" in line] == []


def test_nouns_give_way_to_new_nouns_of_the_language_and_the_rest_stays(monkeypatch):
    suggested = ["바다", "Sea", "매우", "산", "강릉"]
    monkeypatch.setattr(substitution, "likely_words_in_each", lambda _, texts, __: [suggested for _ in texts])
    rows = labelled((unicodedata.normalize("NFD", "바람이 강릉에 불까?"), "wind"), ("추워?", "cold"))
    made = substitution.substitute_nouns(None, rows, "ko", 40, seed=0).groupby("label").text.agg(set)
    assert made["wind"] == {
        f"{one} {other}에 불까?" for one in ("바람이", "바다가") for other in ("강릉", "바다")
    }
    assert made["cold"] == {"추워?"}


def test_a_quota_is_shared_by_labels_and_then_sources_and_the_later_method_only_fills_gaps():
    offered = [("first", "a", "a1")] * 4 + [("first", "a", "a2")] * 2 + [("first", "b", "b1")]
    offered += [("second", "a", "a1")] * 5 + [("second", "b", "b1")] * 5
    rows = pd.DataFrame(offered, columns=["arm", "label", "source"], index=[0] * len(offered))
    chosen = filters.kept(filters.mark_over_quota(rows, 8, seed=0))
    assert chosen.value_counts(["arm", "source"]).to_dict() == {
        ("first", "a1"): 2,
        ("first", "a2"): 2,
        ("first", "b1"): 1,
        ("second", "b1"): 3,
    }


def test_an_embedding_does_not_depend_on_its_batch(tiny):
    model = models.resolve(tiny("bert"))
    together = score.embed(model, ["x", "a much longer text"])
    np.testing.assert_allclose(together[0], score.embed(model, ["x"])[0], atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)


@pytest.fixture
def on_a_circle(monkeypatch):
    """A text is an angle in degrees, and its embedding the point there."""

    def embed(_, texts):
        angles = np.radians([float(angle) for angle in texts])
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)

    for module in (score, embeddings, label_judge):
        monkeypatch.setattr(module, "embed", embed)
    return pd.DataFrame({"text": ["0", "90", "200"], "label": list("abc")})


def test_a_rival_is_the_nearest_other_label(on_a_circle):
    assert score.rivals(None, on_a_circle) == {"a": "b", "b": "a", "c": "b"}


def test_the_chosen_fit_their_label_and_differ_from_all_that_is_there(on_a_circle):
    offered = pd.DataFrame({"text": ["1", "-31", "-33", "17", "88", "111", "87"], "label": list("aaaaabb")})
    marked = filters.mark_surplus(filters.mark_off_label(offered, on_a_circle, None), on_a_circle, None, 3)
    assert list(marked.reason.fillna("kept")) == [
        "surplus",
        "surplus",
        "kept",
        "kept",
        "off_label",
        "kept",
        "surplus",
    ]


def test_drift_novelty_and_distinct_bigrams(on_a_circle):
    added = pd.DataFrame({"text": ["0", "90", "-60"], "label": "a", "arm": ["one", "one", "other"]})
    table = evaluate.describe_added(added, on_a_circle, on_a_circle, None, "en")
    np.testing.assert_allclose(table[["label_drift", "novelty"]], [[0.5, 0], [0, 0.5]], atol=1e-9)
    assert variety.distinct_2(["a b c", "A b!"], "en") == 2 / 3


def test_a_worked_example_asks_for_as_many_lines_as_it_shows(served):
    rows = labelled(("ring at six", "alarm_set")).assign(keywords=[[]])
    for writer in (examples.ExampleWriter(served), paraphrase.Paraphraser(served)):
        *_, shown, answer, asked = (turn["content"] for turn in writer.prompts_for(rows, 10)[0])
        assert (" 5 " in shown, len(answer.splitlines()), " 10 " in asked) == (True, 5, True)
