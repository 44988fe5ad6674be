"""Paper 2's samples, keyword lists and post-processing."""

import pandas as pd
import pytest

from mock_server import completion
from nuruk import data, evaluate, filters, llm, models
from nuruk.augment import keyword_dialogue
from nuruk.data import download
from nuruk.errors import NurukError


@pytest.fixture
def excerpts():
    return data.excerpts(data.load("starter/dialogues.en"), first_turn=0, turns=2)


def test_excerpts_are_whole_runs_of_turns_grouped_by_dialogue():
    dialogues = pd.DataFrame({"topic": ["a", "b"], "turns": [list("123456"), list("12")]})
    assert data.excerpts(dialogues, 1, 2)[["group", "text"]].to_numpy().tolist() == [[0, "2\n3"], [0, "4\n5"]]
    assert data.excerpts(dialogues, 0, 0).turns.tolist() == dialogues.turns.tolist()
    with pytest.raises(NurukError, match="No dialogue has 7 turns"):
        data.excerpts(dialogues, 0, 7)
    with pytest.raises(NurukError, match="no dialogues with topics"):
        data.excerpts(data.load("starter/weather.en"), 0, 2)


def test_every_size_of_both_samples_is_balanced(excerpts):
    samples = data.separate_samples(excerpts, 36)
    for rows in (samples.classifier, samples.generator):
        for size in (6, 12, 36):
            assert rows[:size].label.value_counts().tolist() == [size // 6] * 6


def test_a_larger_sample_holds_the_smaller_and_other_rows_besides(excerpts):
    small, large = (data.separate_samples(excerpts, size).classifier for size in (12, 36))
    assert large.text[:12].tolist() == small.text.tolist()
    assert large.group.is_unique


def test_no_dialogue_stands_in_two_parts(excerpts):
    pool, validation, test = data.divide(excerpts, 48, 12, 48)
    parts = [*data.separate_samples(pool, 24), validation, test]
    groups = [set(rows.group) for rows in parts]
    assert all(groups)
    assert len(set.union(*groups)) == sum(map(len, groups))


def test_a_topic_too_small_for_balance_is_named(excerpts):
    few = excerpts[(excerpts.label != "food") | (excerpts.group < 5)]
    with pytest.raises(NurukError, match="too few dialogues on 'food'"):
        data.separate_samples(few, 30)


@pytest.mark.parametrize("name", ["starter/dialogues.en", "starter/dialogues.ko", "sgd", "klue_ner"])
def test_keywords_are_some_of_the_spans(mirror, name):
    turns = data.load(name).explode(["turns", "spans", "keyword_spans"])
    assert all(set(row.keyword_spans) <= set(row.spans) for row in turns.itertuples())
    assert 0.3 < turns.keyword_spans.map(len).sum() / turns.spans.map(len).sum() < 0.95


def test_klue_spans_are_those_that_each_sentences_heading_marks(mirror):
    content = download.fetch(download.pins()["klue_ner"][0]).read_text(encoding="utf-8")
    headings = [line.partition("\t")[2] for line in content.split("\n") if line.startswith("## klue")]
    rows = data.load("klue_ner")
    assert len(rows) == len(headings) == 5000
    for row, heading in zip(rows.itertuples(), headings, strict=True):
        assert all(f"<{row.turns[0][start:end]}:" in heading for start, end in row.spans[0])


def test_new_keyword_lists_stay_within_their_topic():
    lists = [["a", "b"], ["c", "d"], [], ["x", "y"]]
    rows = pd.DataFrame({"label": ["one", "one", "one", "two"], "keywords": lists})
    mixed = keyword_dialogue.recombined(rows, 20, seed=0)
    found = mixed.groupby("label").keywords.agg(lambda own: {"".join(sorted(words)) for words in own})
    assert found["one"] == {"ac", "ad", "bc", "bd", "a", "b", "c", "d"}
    assert found["two"] == {"x", "y"}


def test_a_row_without_keywords_is_asked_for_by_topic_alone():
    rows = pd.DataFrame({"label": ["여행", "날씨"], "keywords": [[], ["비"]]})
    alone, with_keywords = keyword_dialogue.questions(rows, "ko")
    assert '"여행"을 주제로 자연스러운' in alone
    assert '["비"]' in with_keywords


def test_keyword_coverage_counts_words_not_letters():
    rows = pd.DataFrame(
        {"text": ["부산에서 비행기를 탔어", None, "네"], "keywords": [["부산", "비"], ["비"], []]}
    )
    assert evaluate.keyword_coverage(rows).fillna(-1).tolist() == [0.5, -1, -1]


REAL = {
    "점심에 김치찌개 먹을까?\n좋아 김치찌개 맛있지 밥도 시키자": "음식",
    "저녁은 김치찌개 어때?\n밥이랑 먹으면 맛있겠다": "음식",
    "제주도 비행기 예약했어?\n응 공항에서 만나자": "여행",
    "공항까지 얼마나 걸려?\n비행기 시간 전에는 도착해": "여행",
}
WRITTEN = [
    ("김치찌개 끓여 줄까?\n응 밥도 맛있게 해 줘", False, "kept"),
    ("김치찌개 남았어?\n밥이랑 조금 있어\n그럼 내가", True, "kept"),
    ("김치찌개 남았어?\n밥이랑", True, "cut_off"),
    (None, False, "empty"),
    (" \n", False, "empty"),
    ("Shall we eat?\nYes, let's.", False, "wrong_language"),
    ("김치찌개 먹으러 같이 가자\n응\n김치찌개 먹으러 같이 가자!", False, "repetitive"),
    ("밥 먹었어?\n응\n김치찌개였어?\n응", False, "kept"),
    ("점심에 김치찌개 먹을까?\n좋아 김치찌개 맛있지", False, "memorised"),
    ("비행기 놓치겠다\n공항에 전화해 봐 제주도 가야지", False, "off_topic"),
    ("김치찌개 끓여 줄까\n응 밥도 맛있게 해 줘!", False, "duplicate"),
]


def test_each_fault_is_marked_and_a_cut_off_dialogue_keeps_its_whole_turns(tiny):
    real = pd.DataFrame(REAL.items(), columns=["text", "label"])
    rows = pd.DataFrame(WRITTEN, columns=["text", "cut_off", "expected"], index=[7] * len(WRITTEN))
    model = models.resolve(tiny("bert"))
    marked = filters.mark_dialogues(rows.assign(label="음식"), real, model, "ko")
    assert marked.reason.fillna("kept").tolist() == rows.expected.tolist()
    assert marked.text[1] == "김치찌개 남았어?\n밥이랑 조금 있어"
    assert filters.dialogue_faults(rows.assign(label="음식"), real, model, "ko").cut_off.sum() == 2
    assert not filters.dialogue_faults(filters.kept(marked), real, model, "ko").any(axis=None)


def test_an_untuned_generator_sees_examples_of_the_asked_topic_only(server):
    server.answer = lambda body: completion(
        " ".join(turn["content"] for turn in body["messages"] if turn["role"] == "assistant")
    )
    real = pd.DataFrame({"label": list("abaaaa"), "keywords": [["k"]] * 6, "text": list("123456")})
    asked = pd.DataFrame({"label": ["b", "a"], "keywords": [["x"], ["y"]]})
    written = keyword_dialogue.imitate(llm.load("mock", base_url=server.url), asked, real, "en")
    assert dict(zip(written.label, written.text, strict=True)) == {"a": "1 3 4 5", "b": "2"}
