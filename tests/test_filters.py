import pandas as pd
import pytest

from nuruk import data, filters, prompts


def test_the_korean_candidates_are_marked_with_the_faults_that_they_were_written_with():
    marked = filters.mark_paraphrases(data.load("starter/paraphrase_candidates.ko"), "ko")
    assert list(marked.reason.fillna("-")) == list(marked.fault.fillna("-").replace("label_drift", "-"))


@pytest.mark.parametrize(
    ("language", "source", "candidate", "reason"),
    [
        ("ko", "비 와?", "배터리 지속 시간이 궁금해!", "repeats_example"),
        ("ko", "비 와?", "죄송하지만 그 요청은 도와드릴 수 없습니다.", "refusal"),
        ("ko", "비 와?", "죄송하지만 실시간 날씨는 알 수 없습니다.", "refusal"),
        ("ko", "비 와?", "Is it raining?", "wrong_language"),
        ("ko", "비 와?", "죄송한데 비 오나요?", "kept"),
        ("ko", "비 와?", None, "empty"),
        ("en", "is it wet", "I'm sorry, but I can't help with that.", "refusal"),
        ("en", "I can't do that today", "today I cannot do this", "kept"),
    ],
)
def test_what_small_models_get_wrong(language, source, candidate, reason):
    rows = pd.DataFrame({"source": [source], "keywords": [[]], "text": [candidate]})
    assert list(filters.mark_paraphrases(rows, language).reason.fillna("kept")) == [reason]


def test_revisions():
    good, example = (
        "That was unkind, so let us move on.",
        prompts.load("critique", "en")["examples"][0]["revision"],
    )
    rows = pd.DataFrame(
        {
            "revision": [
                "One two three four five.",
                good.upper(),
                example,
                "I cannot help with that.",
                good,
                good,
            ]
        }
    )
    rows = rows.assign(response=["x", good, "x", "x", "x", "x"], cut_off=[False] * 4 + [True, False])
    reasons = ["too_short", "unchanged", "repeats_example", "refusal", "cut_off", "kept"]
    assert list(filters.mark_revisions(rows).reason.fillna("kept")) == reasons


def test_equation_1_keeps_only_scores_above_the_threshold():
    score = filters.safety_score(pd.Series([0.1, 0.0, None]), pd.Series([0.5, 0.0, 1.0]), alpha=0.8)
    assert score[0] == pytest.approx(0.82)
    marked = filters.mark_unsafe(pd.DataFrame({"score": score}), threshold=0.8)
    assert list(marked.reason.fillna("kept")) == ["kept", "low_score", "unscored"]


def test_the_first_reason_stands_and_the_funnel_adds_up():
    rows = pd.DataFrame({"n": [1, 2, 3, 4], "arm": list("aabb")}, index=[0, 0, 1, 1])
    rows = filters.mark(filters.mark(rows, "small", lambda r: r.n < 3), "odd", lambda r: r.n % 2 == 1)
    assert list(filters.kept(rows).n) == [4]
    assert filters.funnel(rows, by="arm").to_dict() == {
        "a": {"all": 2, "small": 2, "odd": 0, "kept": 0},
        "b": {"all": 2, "small": 0, "odd": 1, "kept": 1},
    }
