"""A prompt and its answer as one row of tokens, with labels on the answer only."""

from collections.abc import Sequence
from typing import Any

from nuruk import batching, models
from nuruk.errors import NurukError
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


def encode_all(
    model: models.Model,
    network: Any,
    prompts: Sequence[list[Message]],
    answers: Sequence[str],
    max_length: int | None = None,
) -> list[tuple[batching.Encoded, bool] | None]:
    """`encode` within the model's window and `max_length`. It is an error if no row fits."""
    tokenizer, window = models.tokenizer(model), models.window(model, network)
    room, seq2seq = min(max_length or window, window), network.config.is_encoder_decoder
    encoded = [
        encode(tokenizer, prompt, answer, room, seq2seq=seq2seq)
        for prompt, answer in zip(prompts, answers, strict=True)
    ]
    if encoded and not any(encoded):
        raise NurukError(f"No row fits in {room} tokens.")
    return encoded
