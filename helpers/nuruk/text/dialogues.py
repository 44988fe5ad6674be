"""Dialogues as contexts and replies."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Exchange(NamedTuple):
    context: list[str]
    reply: str
    dialogue: int


def exchanges(dialogues: Iterable[Sequence[str]]) -> list[Exchange]:
    """Every turn but each dialogue's first, with the turns before it and its dialogue's number."""
    return [
        Exchange(list(turns[:at]), turns[at], number)
        for number, turns in enumerate(dialogues)
        for at in range(1, len(turns))
    ]
