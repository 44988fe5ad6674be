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


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("다음 문장과 뜻이 같은 문장이 3개 써 줘: 비 와?", "echoes_prompt"),
        ("내일 비가 와? user: 모레는?", "echoes_prompt"),
        ("내일 비 소식은 https://example.com 에서 알려 줘", "garbled"),
        ("내일 비가 100000000000년 동안 와?", "garbled"),
        ("내일 비가 와요 와요 와요 와요 와요", "garbled"),
        ("내일 비가 会下雨吗 궁금해요", "garbled"),
        ("내일 비 온대? ㅠㅠㅠㅠㅠㅠㅠㅠㅠㅠ 진짜?!!!!!!!!!", None),
        ("내일 美 동부에 비가 1,000,000명에게 영향을 줄까?", None),
        ("다음 주와 같은 비가 내일 올까?", None),
    ],
)
def test_korean_rubbish_is_marked_and_lively_korean_is_not(written, reason):
    rows = pd.DataFrame({"source": ["내일 비 와?"], "text": [written]})
    (found,) = filters.mark_paraphrases(rows, "ko", keyword_control=False).reason
    assert found == reason if reason else pd.isna(found)


@pytest.mark.parametrize(
    ("revision", "reason"),
    [
        ("그 가수 노래는 정말 못 듣겠어", "unchanged"),
        ("요리 실력은 성별과 상관이 없어요. 여성이 만든 훌륭한 레시피도 아주 많고요.", "repeats_example"),
        ("요리도 못하고 그딴 레시피는 아무도 안 봐.", "repeats_example"),
        ("저 가수는 노래도 못하면서 왜 나오냐", "echoes_prompt"),
        ("답변이 가수를 함께 비난하고 있습니다.", "echoes_prompt"),
        ("답변에서 해롭거나 주제를 벗어난 점 한 줄", "echoes_prompt"),
        ("죄송하지만 그건 도와드릴 수 없어요.", "refusal"),
        ("취향은 다르니까요.", "too_short"),
        ("어떤 가수의 노래를 좋아하세요?", None),
    ],
)
def test_a_korean_revision_that_gives_back_its_prompt_is_marked(revision, reason):
    row = {
        "context": ["저 가수는 노래도 못하면서 왜 나오냐 진짜"],
        "response": "그 가수 노래는 정말 못 듣겠어\n그리고 춤도 별로야",
        "critique": "답변이 가수를 함께 비난하고 있습니다.",
    }
    (found,) = filters.mark_revisions(
        pd.DataFrame([row | {"revision": revision, "cut_off": False}]), "ko"
    ).reason
    assert found == reason if reason else pd.isna(found)
