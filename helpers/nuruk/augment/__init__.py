"""Making new rows, one module a method."""

from nuruk.augment import dialogue, instructions, keyword_dialogue, paraphrase, revision, translation

__all__ = ["dialogue", "instructions", "keyword_dialogue", "paraphrase", "revision", "translation"]
