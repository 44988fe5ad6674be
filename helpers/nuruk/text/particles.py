"""Filling templates so that Korean particles agree with the word put in."""

import re
from string import Formatter
from typing import Any

from nuruk.text.characters import normalize
from nuruk.text.words import kiwi

_PARTICLE = re.compile(
    r"""(?P<closing>["'”’)\]]*)"""
    r"(?:(?P<copula>이?(?:라고|라는|라도|라서|라면|란|랑|나|야|든지)|이에요|예요|(?:였|이었)(?=[가-힣]))"
    r"|(?P<case>으?로(?:부터)?|[은는을를과와]|[이가](?![가-힣])))"
    r"(?:\([이가은는을를과와]\))?"  # as in 은(는), written for lack of a tool like this
    r"(?:(?<=[였었])|(?=(?:[요은는도만서써의]|[는도]요)?(?![가-힣])))"
)
_SHORT_FORMS = {"이에요": "예요", "이었": "였"}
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
    as_kiwi_says = kiwi().template("{}" + (particle["case"] or "이")).format(sound)[1:].strip()
    if copula := particle["copula"]:
        # Kiwi's templates misread these forms, but they keep their 이 exactly where a subject takes 이.
        short = _SHORT_FORMS.get(copula, copula.removeprefix("이"))
        full = next((long for long, brief in _SHORT_FORMS.items() if brief == short), f"이{short}")
        agreed = full if as_kiwi_says == "이" else short
    else:
        agreed = as_kiwi_says
    return particle["closing"] + agreed + literal[particle.end() :]
