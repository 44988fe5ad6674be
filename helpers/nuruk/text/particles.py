"""Filling templates so that Korean particles agree with the word put in."""

import re
from string import Formatter
from typing import Any

from nuruk.text.characters import normalize
from nuruk.text.words import kiwi

_PARTICLE = re.compile(
    r"""(["'”’)\]]*)"""
    r"(으?로(?:[는도서써의]|부터)?|이?(?:랑|나|라고|라는|란)|이야|이에요|예요|[이가은는을를]|[과와][는의]?)"
    r"(?![가-힣])"
)
# Kiwi cannot hear digits. Every number that ends in 0 ends in a consonant, as 영 does.
_DIGITS_AS_READ = str.maketrans("0123456789", "영일이삼사오육칠팔구")


def fill(template: str, /, *positional: Any, **named: Any) -> str:
    """Like `str.format`, but `{}가` after 부산 becomes 부산이. Values are put in as they are."""
    formatter, unnamed = Formatter(), 0
    parts: list[str] = []
    for literal, field, spec, conversion in formatter.parse(normalize(template)):
        parts.append(_agreeing(literal, parts[-1]) if parts else literal)
        if field is not None:
            if not field:
                field, unnamed = str(unnamed), unnamed + 1
            value, _ = formatter.get_field(field, positional, named)
            parts.append(format(formatter.convert_field(value, conversion), spec or ""))
    return "".join(parts)


def _agreeing(literal: str, value: str) -> str:
    particle = _PARTICLE.match(literal)
    letters = [letter for letter in normalize(value[-20:]) if letter.isalnum()] if particle else []
    if not particle or not letters:
        return literal
    sound = letters[-1].translate(_DIGITS_AS_READ)
    if not "가" <= sound <= "힣":  # how a foreign word ends is not in its spelling
        return literal
    # Kiwi knows the copula in its full form only, and after a vowel shortens it to 에요, not 예요.
    full = "이에요" if particle[2] == "예요" else particle[2]
    agreed = kiwi().template("{}" + full).format(sound)[1:].strip()
    agreed = "예요" if agreed == "에요" else agreed
    return particle[1] + agreed + literal[particle.end() :]
