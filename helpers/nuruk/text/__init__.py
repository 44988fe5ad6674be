"""Text handling that is right for Korean and English."""

from nuruk.text.characters import language_of, match_key, normalize
from nuruk.text.keywords import has_keywords, keyword_spans
from nuruk.text.particles import fill
from nuruk.text.refusals import is_refusal
from nuruk.text.words import Span, noun_spans, sentences, tokens

__all__ = [
    "Span",
    "fill",
    "has_keywords",
    "is_refusal",
    "keyword_spans",
    "language_of",
    "match_key",
    "normalize",
    "noun_spans",
    "sentences",
    "tokens",
]
