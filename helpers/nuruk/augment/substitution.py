"""New words from a masked language model, which knows more of them than a few labelled rows hold."""

import random
from collections.abc import Sequence

import pandas as pd

from nuruk import models, text
from nuruk.augment.candidates import candidate_rows
from nuruk.score.cloze import BLANK
from nuruk.score.suggestions import likely_words_in_each

_SUGGESTIONS = 30
_NOUNS_KEPT = 10
_SHARE = 0.4


def substitutes(
    model: models.Model, places: Sequence[tuple[str, text.Span]], language: str, count: int
) -> list[list[str]]:
    """For each sentence and span, up to `count` other words that could stand there, the likeliest first."""
    # With the whole sentence in view first, the model suggests words near the hidden one in meaning.
    gapped = [f"{sentence} {sentence[:start]}{BLANK}{sentence[end:]}" for sentence, (start, end) in places]
    found = likely_words_in_each(model, gapped, count) if gapped else []
    return [
        [w for w in words if w.lower() != sentence[start:end].lower() and text.language_of(w) == language]
        for (sentence, (start, end)), words in zip(places, found, strict=True)
    ]


def substitute_nouns(
    model: models.Model, rows: pd.DataFrame, language: str, count: int, seed: int
) -> pd.DataFrame:
    """`count` candidates a row, each with some of its nouns replaced. A row without nouns gives copies."""
    sentences = list(map(text.normalize, rows.text))
    places = [(sentence, span) for sentence in sentences for span in text.noun_spans(sentence)]
    options: dict[str, dict[str, list[str]]] = {sentence: {} for sentence in sentences}
    for (sentence, (start, end)), words in zip(
        places, substitutes(model, places, language, _SUGGESTIONS), strict=True
    ):
        if nouns := [word for word in words if _is_noun(word) and word.lower() not in sentence.lower()]:
            options[sentence][sentence[start:end]] = nouns[:_NOUNS_KEPT]
    picker = random.Random(seed)

    def varied(sentence: str) -> str:
        own = options[sentence]
        return text.replaced(
            sentence, {noun: picker.choice(own[noun]) for noun in own if picker.random() < _SHARE}
        )

    candidates = [[varied(sentence) for _ in range(count)] for sentence in sentences]
    return candidate_rows(rows, candidates)


def _is_noun(word: str) -> bool:
    # A lone syllable or letter is more often a piece of a word.
    return len(word) > 1 and text.noun_spans(word) == [(0, len(word))]
