"""Making new rows, one module a method."""

from nuruk.augment import (
    contrasts,
    damage,
    dialogue,
    eda,
    examples,
    growth,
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
    "damage",
    "dialogue",
    "eda",
    "examples",
    "growth",
    "instructions",
    "keyword_dialogue",
    "paraphrase",
    "revision",
    "substitution",
    "swap",
    "translation",
]
