"""Sentences, words, morphemes and nouns."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

lazy import sentencex
lazy from kiwipiepy import Kiwi
lazy from textblob.en import parser

from nuruk.text.characters import HANGUL, normalize

type Span = tuple[int, int]
_WORD = re.compile(r"\w+(?:['’]\w+)*|[^\w\s]")
_KOREAN_NOUNS = ("NNG", "NNP", "SL")


class Morpheme(NamedTuple):
    form: str
    tag: str
    start: int
    end: int


@cache
def kiwi() -> Any:
    # The dictionary of multi-word names would hide the words inside film titles and the like.
    return Kiwi(load_multi_dict=False)


@lru_cache(maxsize=4096)
def morphemes(text: str) -> tuple[Morpheme, ...]:
    return tuple(Morpheme(token.form, token.tag, token.start, token.end) for token in kiwi().tokenize(text))


def tokens(text: str, language: str) -> list[str]:
    """Lower-case units for overlap scores, without punctuation: morphemes in Korean, otherwise words."""
    text = normalize(text).lower()
    if language == "ko":
        return [unit.form for unit in morphemes(text) if any(map(str.isalnum, unit.form))]
    return re.findall(r"[^\W_]+", text)


def respaced(korean: str) -> str:
    """The same letters, spaced as Kiwi would."""
    return kiwi().space(korean, reset_whitespace=True)


def noun_spans(text: str) -> list[Span]:
    """Where the nouns of a composed (NFC) text stand."""
    if HANGUL.search(text):
        return [(unit.start, unit.end) for unit in morphemes(text) if unit.tag in _KOREAN_NOUNS]

    words = list(_WORD.finditer(text))
    tagged = parser.find_tags([word[0].replace("’", "'") for word in words])
    # The tagger calls whatever it does not know a noun, contractions and symbols included.
    return [
        word.span()
        for word, (form, tag) in zip(words, tagged, strict=True)
        if tag.startswith("NN") and form.isalpha()
    ]


def sentences(text: str) -> list[str]:
    """The sentences of an English text."""
    return [sentence.strip() for sentence in sentencex.segment("en", text) if sentence.strip()]
