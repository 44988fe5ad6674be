"""Normal forms and scripts."""

import re
import unicodedata

HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
_LATIN_WORD = re.compile("[A-Za-zÀ-ÖØ-öø-ÿ]+")
_OTHER_LETTER = re.compile(r"[^\W\d_가-힣ㄱ-ㅣA-Za-zÀ-ÖØ-öø-ÿ]")


def normalize(text: str) -> str:
    """Composed Hangul (NFC). NFKC is avoided because it rewrites letters that stand alone, as in ㅋㅋ."""
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(normalize(text).split())


def match_key(text: str) -> str:
    """What is left without case, spacing and punctuation: equal for texts that are the same in substance."""
    return re.sub(r"[\W_]+", "", normalize(text).casefold())


def language_of(text: str) -> str | None:
    """By script: "ko" for Hangul, "en" for Latin letters, "other", or None without letters.

    A Latin word weighs as much as a syllable, so Korean that names an iPhone is still Korean.
    """
    text = normalize(text)
    scripts = {"ko": HANGUL, "en": _LATIN_WORD, "other": _OTHER_LETTER}
    counts = {language: len(script.findall(text)) for language, script in scripts.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None
