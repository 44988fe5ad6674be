"""How messages become tokens, the same for generation and for tuning."""

from collections.abc import Sequence
from typing import Any

from nuruk.llm.types import Message

_SPEAKERS = {"system": "", "user": "User: ", "assistant": "Assistant: "}
NEXT_TURN = "\nUser:"


def is_transcript(tokenizer: Any, messages: Sequence[Message]) -> bool:
    """A model without a chat template continues a lone turn as it is, and a conversation as a transcript."""
    return not tokenizer.chat_template and len(messages) > 1


def prompt_ids(tokenizer: Any, messages: Sequence[Message]) -> list[int]:
    if tokenizer.chat_template:
        text = tokenizer.apply_chat_template(list(messages), add_generation_prompt=True, tokenize=False)
    elif is_transcript(tokenizer, messages):
        text = "".join(f"{_SPEAKERS[turn['role']]}{turn['content']}\n" for turn in messages) + "Assistant:"
    else:
        text = messages[0]["content"]
    return tokenizer(text, add_special_tokens=not tokenizer.chat_template, verbose=False)["input_ids"]


def answer_ids(tokenizer: Any, messages: Sequence[Message], answer: str) -> list[int]:
    """The answer and the end token, from which a tuned model learns to stop."""
    text = f" {answer}" if is_transcript(tokenizer, messages) else answer
    return [*tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"], tokenizer.eos_token_id]


def newest_turns(tokenizer: Any, messages: Sequence[Message], room: int) -> list[Message] | None:
    """The conversation without as many of its oldest turns as it takes to fit; None if the newest cannot."""
    system = [turn for turn in messages if turn["role"] == "system"]
    turns = [turn for turn in messages if turn["role"] != "system"]
    # Some chat templates refuse a conversation that the assistant opens.
    starts = [start for start, turn in enumerate(turns) if start == 0 or turn["role"] == "user"]
    options = (system + turns[start:] for start in starts)
    return next((option for option in options if len(prompt_ids(tokenizer, option)) <= room), None)
