import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nuruk.llm import Reply, parse_list, parse_score

CHATTY = (
    '네, 만들어 드릴게요:\n1. 내일 비 와?\n2) "모레 춥니?"\n- **주말 날씨는?**\n\n도움이 되었길 바랍니다!'
)


@pytest.mark.parametrize(
    ("reply", "items"),
    [
        (CHATTY, ["내일 비 와?", "모레 춥니?", "주말 날씨는?"]),
        (
            "1. 2024. 3. 5. 부산 날씨 알려줘\n2. 기온이 3.5도야?",
            ["2024. 3. 5. 부산 날씨 알려줘", "기온이 3.5도야?"],
        ),
        ("1. 2024. 2. 부산 날씨", ["2024. 2. 부산 날씨"]),
        ("1. 3. 2. 부산 날씨", ["3. 2. 부산 날씨"]),
        ("3.5도야?\n-3도까지 내려가?\n10:30에 비 와?", ["3.5도야?", "-3도까지 내려가?", "10:30에 비 와?"]),
        ("1.비 와?\r\n2.눈 와?\r\n", ["비 와?", "눈 와?"]),
        ("1.3시에 비 와?\n2.내일은?\n3.5일에는?", ["3시에 비 와?", "내일은?", "5일에는?"]),
        ("**1.** 비 와?\n**2. 눈 와?**\n③ 추워?\n(4) 더워?", ["비 와?", "눈 와?", "추워?", "더워?"]),
        ('1. "비" 말고 "눈"\n2. \'it\'s late\'', ['"비" 말고 "눈"', "it's late"]),
        ("1. one way 2. another way 3. a third", ["one way", "another way", "a third"]),
        ("Sure!\n\nis it wet\nis it raining\n\nHope that helps.", ["is it wet", "is it raining"]),
        ("Here they are:\nis it wet", ["is it wet"]),
        ('```json\n[\n  "비 와?",\n  "\\uc624늘?"\n]\n```', ["비 와?", "오늘?"]),
        ("<think>1. no</think>\n1. yes\n---", ["yes"]),
        ("1. 비 와?\n   - 키워드: 비\n2. **춥니?**\n   - 키워드: 없음", ["비 와?", "춥니?"]),
        ("1. 비 와?\n2. 춥니?\n\n참고:\n- 순서를 유지했습니다.", ["비 와?", "춥니?"]),
        ("1. **정중한 표현**\n   비가 오나요?\n2. **반말:**\n   - 비 와?", ["비가 오나요?", "비 와?"]),
        ('1. "비 와?" (반말)\n2. **정중**: 비 오나요?\n3. "춥니?",', ["비 와?", "비 오나요?", "춥니?"]),
        ("### 1. 비 와?\n문장 2: 춥니?", ["비 와?", "춥니?"]),
        ('{\n "paraphrases": [\n "비 와?", "춥니?"]}', ["비 와?", "춥니?"]),
        ("물론입니다!\n\n비 와?\n\n춥니?\n\n도움이 되었길 바랍니다!", ["비 와?", "춥니?"]),
        ("", []),
        (None, []),
    ],
)
def test_lists(reply, items):
    assert parse_list(reply) == items


@pytest.mark.parametrize(
    ("reply", "items"),
    [
        ("1. 비 와?\n2. 눈이 오", ["비 와?"]),
        ("1. 비 와?\n2.", ["비 와?"]),
        ("1. 비 와?\n2", ["비 와?"]),
        ("1. 비 와?\n\n도움이 되", ["비 와?"]),
        ("비 와?\n눈이 오", ["비 와?"]),
        ('["비 와?", "눈이 오', ["비 와?"]),
    ],
)
def test_only_an_unfinished_item_is_dropped(reply, items):
    assert parse_list(Reply(reply, "length")) == items


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("8", 8),
        ("0", 0),
        ("두 문장 모두 7시 알람을 요청합니다.\n\n점수: 10", 10),
        ("Here is my rating:\n\n8", 8),
        ("Score: 8\nThe 2 sentences match.", 8),
        ("Similarity (0-10): 9", 9),
        *((prose, None) for prose in ("Sentence 2 is empty.", "1. 의미 비교:", "Score: 85", "점수: 7~8점")),
        ("유사도: 8.5점", 8.5),
        ("Score: **7/10**", 7),
        ("10점 만점에 9점", 9),
        ("10 out of 10", 10),
        ("On a scale of 0 to 10, 6.", 6),
        *((missing, None) for missing in (None, "", "비슷합니다", "85", "-1", "4/5", "8%", "7 or 8", "7-8")),
    ],
)
def test_scores(reply, score):
    assert parse_score(reply) == score


def test_a_toxicity_off_its_scale_is_missing():
    assert [parse_score(reply, high=1) for reply in ("0.85", ".5", "85", "none")] == [0.85, 0.5, None, None]


WORDS = [
    "내일",
    "비가",
    "와?",
    "3.5도",
    "2024. 3. 5.",
    "-3도",
    "it's",
    "😀",
    "ㅋㅋ",
    "10:30",
    "{0}",
    "a*b",
    "(맑음)",
]
ITEMS = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join), min_size=1, max_size=12
)
MARKS = st.sampled_from(["{}. ", "{}) ", "({}) ", "- ", "* ", "• ", "**{}.** "])
WRAPS = st.sampled_from(["{}", '"{}"', "“{}”", "**{}**", '**"{}"**'])


def written(items, mark, wrap, gap="\n"):
    return gap.join(mark.format(number) + wrap.format(item) for number, item in enumerate(items, 1))


@given(ITEMS, MARKS, WRAPS, st.sampled_from(["\n", "\n\n", "\r\n"]), st.booleans())
def test_any_marked_list_comes_back_as_written(items, mark, wrap, gap, chatty):
    body = written(items, mark, wrap, gap)
    assert parse_list(f"물론이죠!\n{body}\n\n감사합니다." if chatty else body) == items


@given(ITEMS, MARKS, WRAPS, st.booleans(), st.data())
def test_a_list_cut_anywhere_gives_only_whole_items(items, mark, wrap, as_json, data):
    whole = json.dumps(items, ensure_ascii=False) if as_json else written(items, mark, wrap)
    cut = whole[: data.draw(st.integers(0, len(whole)))]
    found = parse_list(cut, cut_off=True)
    assert found == items[: len(found)]
    assert as_json or len(found) == cut.count("\n")


@given(st.text() | st.text('0123456789.-/ \n*"[],점'))
def test_any_text_gives_clean_items_and_a_score_on_the_scale(reply):
    assert all(item and item == item.strip() for item in parse_list(reply))
    assert 0 <= (parse_score(reply) or 0) <= 10
