"""Text handling that is right for Korean and English."""

from nuruk.text.characters import language_of, match_key, normalize, one_line
from nuruk.text.dialogues import exchanges
from nuruk.text.keywords import has_keywords, keyword_spans
from nuruk.text.languages import language_chances, main_language
from nuruk.text.particles import fill
from nuruk.text.refusals import is_refusal
from nuruk.text.replacing import replaced
from nuruk.text.words import Span, noun_spans, respaced, sentences, tokens

__all__ = [
    "Span",
    "exchanges",
    "fill",
    "has_keywords",
    "is_refusal",
    "keyword_spans",
    "language_chances",
    "language_of",
    "main_language",
    "match_key",
    "normalize",
    "noun_spans",
    "one_line",
    "replaced",
    "respaced",
    "sentences",
    "tokens",
]
