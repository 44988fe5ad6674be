"""Signs that a model has lost its way: it gives the prompt back, or no longer writes sentences."""

import re
from collections.abc import Iterable

lazy from rapidfuzz import fuzz

from nuruk import text

_MIN_ECHO_LETTERS = 10
_ECHO = 85  # per cent of letters in common
_SPEAKER = re.compile(r"(?:^|\s)(?:user|assistant|bot|사용자|챗봇|질문|답변) ?:", re.IGNORECASE)
_GARBLED = re.compile(
    r"\ufffd|https?://|(?:\d+[.,] ?){7,}"
    r"|([^\Wㄱ-ㅣ].{0,5}?)\1{7,}"  # ㅋㅋㅋ and !!! may go on for as long as they like
    r"|(\S.{0,20}? )\2{3,}"
    r"|[^\W\d_가-힣ㄱ-ㅣA-Za-zÀ-ɏ]{3,}"  # a slip into Chinese, say; a headline's 美 or 南北 is none
)


def is_garbled(written: str) -> bool:
    return bool(_GARBLED.search(written))


def is_part_of(written: str, others: Iterable[str]) -> bool:
    return any(text.match_key(written) in text.match_key(other) for other in others)


def is_mostly(written: str, others: Iterable[str]) -> bool:
    """Whether it is one of `others` but for a few letters, a part of one, or one with something added."""
    key = text.match_key(written)
    return any(fuzz.partial_ratio(key, text.match_key(other)) >= _ECHO for other in others)


def fixed_phrases(templates: Iterable[str]) -> list[str]:
    """What a prompt says around its slots, where that is long enough not to recur by chance."""
    keys = (text.match_key(part) for template in templates for part in re.split(r"\{\w*\}|[\n:]", template))
    return [key for key in keys if len(key) >= _MIN_ECHO_LETTERS]


def holds_any(written: str, phrases: Iterable[str]) -> bool:
    """`phrases` are from `fixed_phrases`."""
    key = text.match_key(written)
    long_enough = (phrase for phrase in phrases if 100 * len(key) >= _ECHO * len(phrase))
    return any(fuzz.partial_ratio(phrase, key) >= _ECHO for phrase in long_enough)


def echoes(line: str, phrases: Iterable[str]) -> bool:
    """Whether it holds one of the phrases, or goes on with another speaker's turn."""
    return bool(_SPEAKER.search(line)) or holds_any(line, phrases)
