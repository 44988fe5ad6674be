import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nuruk import text


def decomposed(words):
    return unicodedata.normalize("NFD", words)


def test_decomposed_hangul_equals_composed_and_laughter_is_kept():
    assert text.normalize(decomposed("오늘 비 와? ㅋㅋ")) == "오늘 비 와? ㅋㅋ"
    assert text.match_key(decomposed("오늘 비 와?")) == text.match_key("오늘비 와!")
    assert text.has_keywords(decomposed("오늘 비가 와?"), ["비"])
    assert text.has_keywords("오늘 비가 와?", [decomposed("오늘")])


@pytest.mark.parametrize(
    ("sentence", "keyword", "found"),
    [
        ("비가 와?", "비", True),
        ("비와?", "비", True),
        ("비행기 탔어", "비", False),
        ("비행기 타는데 비가 와", "비", True),
        ("비공식 발표", "비", False),
        ("방이 비어 있어", "비", False),
        ("교통비 얼마야", "비", False),
        ("학교가 멀어", "가", False),
        ("서울날씨 어때", "서울", True),
        ("미세 먼지는 어때", "미세먼지", True),
        ("미세먼지는 어때", "미세 먼지", True),
        ("내 일 좀 도와줘", "내일", False),
        ("tv를 켜 줘", "TV", True),
        ("13시에 깨워 줘", "3시", False),
        ("Will it Rain?", "rain", True),
        ("the train is late", "rain", False),
        ("I like C++.", "C++", True),
    ],
)
def test_keywords_are_words(sentence, keyword, found):
    assert text.has_keywords(sentence, [keyword]) is found


def test_order():
    assert text.has_keywords("동대문에 오늘 눈 와?", ["오늘", "동대문"])
    assert not text.has_keywords("동대문에 오늘 눈 와?", ["오늘", "동대문"], ordered=True)
    assert text.has_keywords("동대문 말인데 오늘 동대문에 눈 와?", ["오늘", "동대문"], ordered=True)
    with pytest.raises(TypeError):
        text.has_keywords("오늘", "오늘")


@given(
    st.lists(st.sampled_from(["😀", "👨‍👩‍👧", "ㅋㅋ", "İ", "혹시", "𠀀", "é", "비행기"]), max_size=5).map(
        " ".join
    ),
    st.sampled_from(["서울", "동대문", "우산", "날씨", "미세먼지"]),
    st.sampled_from(["에 가자", "도 알려 줘", "만 궁금해", " 어때?", ""]),
    st.sampled_from([str, decomposed]),
)
def test_a_span_is_right_whatever_comes_before(before, keyword, after, form):
    start = len(form(f"{before} "))
    sentence = form(f"{before} {keyword}{after}")
    assert text.keyword_spans(sentence, keyword) == [(start, start + len(form(keyword)))]


@given(st.text("비가눈 와행기😀a1.\n", max_size=20), st.sampled_from(["비", "눈", "a", "비행기"]))
def test_every_span_holds_its_keyword(sentence, keyword):
    spans = text.keyword_spans(sentence, keyword)
    assert [sentence[start:end].replace(" ", "") for start, end in spans] == [keyword] * len(spans)


@pytest.mark.parametrize(
    ("template", "word", "filled"),
    [
        ("{}가 좋아", "부산", "부산이 좋아"),
        ("{}으로 가자", "서울", "서울로 가자"),
        ("{}로 가자", "부산", "부산으로 가자"),
        ("{}을 봐", "바다", "바다를 봐"),
        ("{}와 같이", "3", "3과 같이"),
        ("'{}'는?", "물", "'물'은?"),
        ("{}이라고 해", "나비", "나비라고 해"),
        ("{}랑 가", "동생", "동생이랑 가"),
        ("{}이야", "바다", "바다야"),
        ("{}예요", "물", "물이에요"),
        ("{}이에요", "바다", "바다예요"),
        ("{}라는 곳", "부산", "부산이라는 곳"),
        ("{}란?", "서울", "서울이란?"),
        ("{}는요?", "부산", "부산은요?"),
        ("{}였어", "부산", "부산이었어"),
        ("{}이었다", "제주", "제주였다"),
        ("{}로만", "부산", "부산으로만"),
        ("{}과도", "제주", "제주와도"),
        ("{}은(는) 맑음", "제주", "제주는 맑음"),
        ("{}나라", "물", "물나라"),
        ("{}가지", "몇", "몇가지"),
        ("{}가  좋아", "{0} <b>물", "{0} <b>물이  좋아"),
    ],
)
def test_particles_agree(template, word, filled):
    assert text.fill(template, word) == filled


@pytest.mark.parametrize(
    ("sentence", "nouns"),
    [("😀 부산에 비가 와?", ["부산", "비"]), ("I don’t like rain in Leeds", ["rain", "Leeds"])],
)
def test_nouns(sentence, nouns):
    assert [sentence[start:end] for start, end in text.noun_spans(sentence)] == nouns


def test_language():
    samples = ["iPhone 충전 돼?", "Will it rain in 서울 today?", "今天下雨吗", "123"]
    assert list(map(text.language_of, samples)) == ["ko", "en", "other", None]
