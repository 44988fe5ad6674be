"""Telling languages apart, where their scripts do not."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier

from nuruk.text.characters import language_of

_ENOUGH_LETTERS = 200


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language_chances(sentence: str) -> dict[str, float]:
    """By ISO 639 code, the likeliest first."""
    return dict(_identifier().rank(sentence))


def main_language(texts: Sequence[str]) -> str:
    """The code of the language that most of the texts are in. A few Latin words count as English."""
    scripts = list(map(language_of, texts))
    (script, _), *_ = Counter(filter(None, scripts)).most_common(1) or [("en", 0)]
    joined = " ".join(one[:500] for one, own in zip(texts, scripts, strict=True) if own == script)
    if script == "ko" or (script == "en" and len(joined) < _ENOUGH_LETTERS):
        return script
    return next(iter(language_chances(joined)))
