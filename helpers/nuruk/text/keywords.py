"""Finding keywords as words, not as letters inside other words."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from nuruk.text.characters import HANGUL, normalize
from nuruk.text.words import Span, morphemes

# Kiwi's tags for particles, endings, suffixes, prefixes and verbs.
_CANNOT_OPEN = ("J", "E", "XS")
_CANNOT_STAND_ALONE = ("V", "XP")


def keyword_spans(text: str, keyword: str) -> list[Span]:
    """Where `keyword` stands in `text`, as given. Case, and spacing within Korean, do not matter."""
    composed, keyword = normalize(text), normalize(keyword).strip()
    if not keyword:
        raise ValueError("A keyword cannot be blank.")
    # A look-ahead finds overlapping candidates too, so a rejected one hides no other.
    found = (match.span(1) for match in re.finditer(f"(?=({_pattern(keyword)}))", composed, re.IGNORECASE))
    spans = [span for span in found if _is_word(composed, *span)]
    if composed == text:
        return spans
    return [(_offset(text, start), _offset(text, end)) for start, end in spans]


def has_keywords(text: str, keywords: Sequence[str], *, ordered: bool = False) -> bool:
    """Whether every keyword is in `text`; with `ordered`, each after the one before."""
    if isinstance(keywords, str):
        raise TypeError("keywords must be a list of strings, not one string.")
    reached = 0
    for keyword in keywords:
        end = next((end for start, end in keyword_spans(text, keyword) if start >= reached), None)
        if end is None:
            return False
        reached = end if ordered else 0
    return True


def _pattern(keyword: str) -> str:
    # Two syllables with a space between them are other words: 내 일 is not 내일.
    words = [_spaced_freely(word) if len(word) > 2 else re.escape(word) for word in keyword.split()]
    return (r"\s*" if HANGUL.search(keyword) else r"\s+").join(words)


def _spaced_freely(word: str) -> str:
    gaps = [" ?" if HANGUL.match(one) and HANGUL.match(other) else "" for one, other in pairwise(word)]
    return "".join(re.escape(letter) + gap for letter, gap in zip(word, [*gaps, ""], strict=True))


def _is_word(text: str, start: int, end: int) -> bool:
    edges = [text[at - 1 : at + 1] for at in (start, end) if 0 < at < len(text)]
    touching = [edge for edge in edges if edge.isalnum()]
    if not touching:
        return True
    if not all(HANGUL.search(edge) for edge in touching):
        return False
    inside = [unit for unit in morphemes(text) if unit.start < end and unit.end > start]
    return (
        bool(inside)
        and (inside[0].start, max(unit.end for unit in inside)) == (start, end)
        and not inside[0].tag.startswith(_CANNOT_OPEN)
        and not inside[-1].tag.startswith(_CANNOT_STAND_ALONE)
    )


def _offset(text: str, composed_offset: int) -> int:
    """The place in `text` that matches a place in its composed form."""
    return bisect_right(range(len(text) + 1), composed_offset, key=lambda at: len(normalize(text[:at]))) - 1
