"""A prompt and its answer as one row of tokens, with labels on the answer only."""

from typing import Any

from nuruk import batching
from nuruk.llm import formatting
from nuruk.llm.types import Message


def encode(
    tokenizer: Any, messages: list[Message], answer: str, max_length: int, *, seq2seq: bool
) -> tuple[batching.Encoded, bool] | None:
    """The row and whether it was shortened, or None if its newest turn and answer do not fit."""
    target = formatting.answer_ids(tokenizer, messages, answer)
    kept = formatting.newest_turns(tokenizer, messages, max_length if seq2seq else max_length - len(target))
    if kept is None or len(target) > max_length:
        return None
    prompt = formatting.prompt_ids(tokenizer, kept)
    if seq2seq:
        return {"input_ids": prompt, "labels": target}, kept != messages
    # Each position is labelled with the token that follows it.
    labels = [batching.IGNORED] * (len(prompt) - 1) + target
    return {"input_ids": prompt + target[:-1], "labels": labels}, kept != messages
