"""Making new rows, one module a method."""

from nuruk.augment import (
    contrasts,
    dialogue,
    eda,
    examples,
    instructions,
    keyword_dialogue,
    paraphrase,
    revision,
    substitution,
    swap,
    translation,
)

__all__ = [
    "contrasts",
    "dialogue",
    "eda",
    "examples",
    "instructions",
    "keyword_dialogue",
    "paraphrase",
    "revision",
    "substitution",
    "swap",
    "translation",
]
