"""Making new rows, one module a method."""

from nuruk.augment import (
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
