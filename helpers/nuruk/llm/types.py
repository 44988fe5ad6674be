"""What passes between the caller, the store and a back end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from nuruk.errors import NurukError
from nuruk.text.characters import normalize

type Message = dict[str, str]
type Prompt = str | Sequence[Message]
_ROLES = ("system", "user", "assistant")


def as_messages(prompt: Prompt, row: int) -> list[Message]:
    turns: Any = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if not (isinstance(turns, Sequence) and turns and all(map(_is_message, turns))):
        raise NurukError(f"Prompt {row} is neither a string nor a list of messages with role and content.")
    return [{"role": turn["role"], "content": normalize(turn["content"])} for turn in turns]


def _is_message(turn: Any) -> bool:
    return isinstance(turn, Mapping) and turn.get("role") in _ROLES and isinstance(turn.get("content"), str)


def few_shot(
    request: str, examples: Sequence[tuple[str, str]], instruction: str | None = None
) -> list[Message]:
    """`request` after worked examples, each a request and its answer."""
    messages = [{"role": "system", "content": instruction}] if instruction else []
    for asked, answered in examples:
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": answered}]
    return [*messages, {"role": "user", "content": request}]


@dataclass(frozen=True, slots=True)
class Reply:
    """`finish_reason` is "stop", "length" (cut off by the limit) or "error" (then `text` is None)."""

    text: str | None
    finish_reason: str
    error: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == "length"


def failure(error: str) -> Reply:
    return Reply(None, "error", error)


@dataclass(frozen=True)
class Sampling:
    max_new_tokens: int
    temperature: float
    top_p: float
    top_k: int
    no_repeat_ngram_size: int
    stop: tuple[str, ...]

    def __post_init__(self) -> None:
        rules = {
            "max_new_tokens": (self.max_new_tokens >= 1, "1 or more"),
            "temperature": (self.temperature >= 0, "0 or more"),
            "top_p": (0 < self.top_p <= 1, "above 0 and at most 1"),
            "top_k": (self.top_k >= 0, "0 (off) or more"),
            "no_repeat_ngram_size": (self.no_repeat_ngram_size >= 0, "0 (off) or more"),
            "stop": (all(self.stop), "strings that are not empty"),
        }
        for option, (holds, rule) in rules.items():
            if not holds:
                raise NurukError(f"{option} must be {rule}, not {getattr(self, option)!r}.")


class Request(NamedTuple):
    messages: list[Message]
    seed: int


type Deliver = Callable[[int, Reply], None]


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def identity(self) -> Any:
        """All about the back end that decides a reply."""

    def check(self) -> dict[str, str]:
        """The model's name and its revision or server. Raises if it is out of reach; generates nothing."""

    def run(self, requests: Sequence[Request], sampling: Sampling, deliver: Deliver) -> None:
        """Call `deliver` once for each request, with its position, as soon as its reply is known."""
