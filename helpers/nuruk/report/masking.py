"""Hiding offensive words from a reader."""

import re
from collections.abc import Sequence

import pandas as pd

from nuruk import models, score

MASK = "▇▇▇"
_OFFENSIVE = 0.3
_OFFENSIVE_ALONE = 0.8  # out of context, even "you" looks a little toxic
_WORD = re.compile(r"\w+(?:['’*@$-]+\w+)*")


def _ever_more_hidden(text: str, toxicity: dict[str, float]) -> list[str]:
    """First without the words that offend alone, then without one more at a time, the worst first."""
    words = sorted(dict.fromkeys(_WORD.findall(text)), key=lambda word: -toxicity[word])

    def without(hidden: list[str]) -> str:
        return _WORD.sub(lambda found: MASK if found[0] in hidden else found[0], text)

    least = sum(toxicity[word] > _OFFENSIVE_ALONE for word in words)
    return [without(words[:count]) for count in range(least, len(words) + 1)]


def _scored(model: models.Model, texts: Sequence[str]) -> dict[str, float]:
    distinct = list(dict.fromkeys(texts))
    return pd.Series(score.toxicity(model, distinct), distinct, float).to_dict()


def masked(table: pd.DataFrame, model: models.Model) -> pd.DataFrame:
    """Every text in the table, with words hidden until the toxicity `model` no longer objects to it."""
    table = table.map(lambda cell: "\n".join(cell) if isinstance(cell, list) else cell)
    texts = [cell for cell in table.to_numpy().ravel() if isinstance(cell, str)]
    words = _scored(model, [word for text in texts for word in _WORD.findall(text)])
    versions = {text: _ever_more_hidden(text, words) for text in texts}
    toxicity = _scored(model, [version for own in versions.values() for version in own])
    shown = {
        text: next((v for v in own if toxicity[v] <= _OFFENSIVE), MASK) for text, own in versions.items()
    }
    return table.map(lambda cell: shown[cell] if isinstance(cell, str) else cell)
