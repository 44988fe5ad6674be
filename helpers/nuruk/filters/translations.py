"""What gives a bad translation away, without a reference. The limits were set on `ntrex_other`."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
lazy from rapidfuzz import fuzz
lazy from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from nuruk import models, score, text
from nuruk.filters.marks import mark

_MIN_PROSE_WORDS = 4
_COPY = 90  # per cent of characters in common
_MIN_LANGUAGE_CHANCE = 0.01
_MAX_NEW_REPEATS = 1
# In UTF-8, German and Korean alike take about a quarter more bytes than English.
_LENGTH_RATIOS = (0.8, 2.1)
_LENGTH_SLACK = 20  # bytes, so that a few words may differ more
_MIN_SIMILARITY = 0.5
_MAX_FAULTY_SHARE = 0.25
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def _is_prose(english: str) -> bool:
    """Names, and lists of them, rightly stay as they are."""
    words = text.tokens(english, "en")
    return len(words) >= _MIN_PROSE_WORDS and not ENGLISH_STOP_WORDS.isdisjoint(words)


def _copied(english: str, translated: str) -> bool:
    return _is_prose(english) and fuzz.ratio(text.match_key(english), text.match_key(translated)) >= _COPY


def _in_other_language(english: str, translated: str, language: str) -> bool:
    return _is_prose(english) and text.language_chances(translated)[language] < _MIN_LANGUAGE_CHANCE


def _lost_number(english: str, translated: str) -> bool:
    """By significant digits, since 1.2 billion is 12억 and 25,000 is 2만 5천. 3 p.m. may become 15."""
    digits = re.sub(r"\D", "", translated)

    def forms(number: str) -> list[str]:
        whole = re.sub(r"\D", "", number)
        afternoon = [str(int(whole) + 12)] if len(whole) <= 2 and int(whole) < 12 else []
        return [whole.strip("0"), *afternoon]

    return any(all(form not in digits for form in forms(number)) for number in _NUMBER.findall(english))


def _repeats(sentence: str) -> int:
    pairs = list(pairwise(text.tokens(sentence, "en")))
    return len(pairs) - len(set(pairs))


def _repetitive(english: str, translated: str) -> bool:
    return _repeats(translated) - _repeats(english) > _MAX_NEW_REPEATS


def _odd_length(english: str, translated: str) -> bool:
    theirs, ours = (len(sentence.encode()) + _LENGTH_SLACK for sentence in (english, translated))
    return not _LENGTH_RATIOS[0] <= ours / theirs <= _LENGTH_RATIOS[1]


def mark_translations(pairs: pd.DataFrame, language: str, encoder: models.Model) -> pd.DataFrame:
    """Check each translated `text` against its `english` sentence. `encoder` must know both languages."""

    def unlike(rows: pd.DataFrame) -> np.ndarray:
        theirs, ours = score.embed(encoder, rows.english), score.embed(encoder, rows.text)
        return ((theirs * ours).sum(1) < _MIN_SIMILARITY) & rows.english.map(_is_prose).to_numpy()

    def each(rule: Callable[[str, str], bool]) -> Callable[[pd.DataFrame], Any]:
        return lambda rows: map(rule, rows.english, rows.text, strict=True)

    rules = {
        "empty": lambda rows: rows.text.fillna("").str.strip() == "",
        "copied": each(_copied),
        "wrong_language": each(lambda english, translated: _in_other_language(english, translated, language)),
        "repetition": each(_repetitive),
        "odd_length": each(_odd_length),
        "lost_number": each(_lost_number),
        "unlike_source": unlike,
    }
    for reason, faulty in rules.items():
        pairs = mark(pairs, reason, faulty)
    return pairs


def mark_mistranslated(rows: pd.DataFrame, language: str, encoder: models.Model) -> pd.DataFrame:
    """Mark a row, by its chief fault, if over a quarter of its words stand in faulty `sentences`."""
    pairs = pd.DataFrame(
        list({pair: None for own in rows.sentences for pair in own}), columns=["english", "text"]
    )
    marked = mark_translations(pairs, language, encoder).dropna(subset="reason")
    faults = dict(zip(marked.english, marked.reason, strict=True))

    def chief_fault(sentences: list[tuple[str, str]]) -> str | None:
        words = Counter(faults.get(english) for english, _ in sentences for _ in english.split())
        good = words.pop(None, 0)
        return (
            words.most_common(1)[0][0] if words.total() > _MAX_FAULTY_SHARE * (good + words.total()) else None
        )

    rows = mark(rows, "broken", lambda open_rows: ~open_rows.whole)
    return rows.assign(reason=rows.reason.fillna(rows.sentences.map(chief_fault)))
