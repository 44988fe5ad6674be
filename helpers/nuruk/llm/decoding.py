"""The decoding loop.

`model.generate` draws a whole batch from one random stream and keeps finished rows until the last one ends.
Here each row has its own seed, so that a resumed run samples what an unbroken one would have, and leaves the
batch, to be saved, as soon as it ends.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any

lazy import torch

from nuruk import packing
from nuruk.llm.choice import Row, choose
from nuruk.llm.padded import Padded
from nuruk.llm.reasoning import strip_reasoning
from nuruk.llm.shared_opening import SharedOpening
from nuruk.llm.types import Sampling

# A step with few rows spends its time reading the weights, so some more tokens cost little.
_GUESSES_A_STEP = 16
_GUESSES_A_ROW = 8


def decode(
    network: Any, tokenizer: Any, rows: list[Row], sampling: Sampling
) -> Iterator[tuple[Row, str, str]]:
    """Yield each row with its text and finish reason, in the order in which they end."""
    seq2seq = network.config.is_encoder_decoder
    start_id = network.generation_config.decoder_start_token_id if seq2seq else None
    ends = network.generation_config.eos_token_id
    end_ids = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
    prompts, limit = [row.prompt for row in rows], max(row.limit for row in rows)
    with torch.inference_mode():
        memory = (
            SharedOpening(network, prompts, limit)
            if packing.suits(network)
            else Padded(network, prompts, tokenizer.pad_token_id)
        )
    guesses: list[list[int]] = [[] for _ in rows]
    while rows:
        supposed = [
            replace(row, written=row.written + guessed[:count])
            for row, guessed in zip(rows, guesses, strict=True)
            for count in range(len(guessed) + 1)
        ]
        with torch.inference_mode():
            chosen = iter(choose(memory.logits.float(), supposed, sampling, start_id))
        going = []
        for index, (row, guessed) in enumerate(zip(rows, guesses, strict=True)):
            # A token counts only if every guess before it was right, so guesses change no text.
            for token, guess in zip_longest(list(islice(chosen, len(guessed) + 1)), guessed):
                row.written.append(token)
                if (ending := _ending(tokenizer, row, end_ids)) or token != guess:
                    break
            if ending:
                yield row, *ending
            else:
                going.append(index)
        going = _fill_gaps(going)
        rows = [rows[index] for index in going]
        if rows:
            most = min(_GUESSES_A_ROW, _GUESSES_A_STEP // len(rows)) if memory.takes_guesses else 0
            guesses = [_guess(row, min(most, row.limit - len(row.written) - 1)) for row in rows]
            with torch.inference_mode():
                memory.advance(going, [row.written for row in rows], guesses)


def _ending(tokenizer: Any, row: Row, end_ids: set[int]) -> tuple[str, str] | None:
    """The text and finish reason, if the row's newest token is its last."""
    ended, full = row.written[-1] in end_ids, len(row.written) == row.limit
    if not (ended or full or row.stops):
        return None
    text = tokenizer.decode(row.written[:-1] if ended else row.written, skip_special_tokens=True)
    if ended or any(stop in (strip_reasoning(text) or "") for stop in row.stops):
        return text, "stop"
    # A Korean syllable can span tokens, and the limit can fall inside it.
    return (text.rstrip("\ufffd"), "length") if full else None


def _guess(row: Row, most: int) -> list[int]:
    """What followed the newest tokens where they last occurred. A longer match gives a longer guess."""
    if most < 1:
        return []
    tokens = row.prompt + row.written
    best, after = 0, 0
    for end in range(len(tokens) - 2, -1, -1):
        match = 0
        while match < min(most, end + 1) and tokens[end - match] == tokens[-1 - match]:
            match += 1
        if match > best:
            best, after = match, end + 1
    return tokens[after : after + min(most, 2 * best - 1)] if best else []


def _fill_gaps(going: list[int]) -> list[int]:
    """The same rows, with the last ones moved into the places of those that left, so that few are copied."""
    staying, last = set(going), reversed(going)
    return [place if place in staying else next(last) for place in range(len(going))]
