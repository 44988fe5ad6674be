"""The decoding loop.

`model.generate` draws a whole batch from one random stream and keeps finished rows until the last one ends.
Here each row has its own seed, so that a resumed run samples what an unbroken one would have, and leaves the
batch, to be saved, as soon as it ends.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from nuruk import packing
from nuruk.llm.padded import Padded
from nuruk.llm.reasoning import strip_reasoning
from nuruk.llm.shared_opening import SharedOpening
from nuruk.llm.types import Sampling

if TYPE_CHECKING:
    from torch import Tensor

_LIKELY_WORDS = 256


@dataclass
class Row:
    position: int
    prompt: list[int]
    seed: int
    limit: int
    stops: tuple[str, ...]
    written: list[int] = field(default_factory=list)


def decode(
    network: Any, tokenizer: Any, rows: list[Row], sampling: Sampling
) -> Iterator[tuple[Row, str, str]]:
    """Yield each row with its text and finish reason, in the order in which they end."""
    import torch

    seq2seq = network.config.is_encoder_decoder
    start_id = network.generation_config.decoder_start_token_id if seq2seq else None
    ends = network.generation_config.eos_token_id
    end_ids = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
    prompts, limit = [row.prompt for row in rows], max(row.limit for row in rows)
    with torch.no_grad():
        memory = (
            SharedOpening(network, prompts, limit)
            if packing.suits(network)
            else Padded(network, prompts, tokenizer.pad_token_id)
        )
    while rows:
        tokens = _choose(memory.logits.float(), rows, sampling, start_id)
        going = []
        for index, (row, token) in enumerate(zip(rows, tokens, strict=True)):
            row.written.append(token)
            ended = token in end_ids
            full = len(row.written) == row.limit
            if ended or full or row.stops:
                text = tokenizer.decode(row.written[:-1] if ended else row.written, skip_special_tokens=True)
                ended = ended or any(stop in (strip_reasoning(text) or "") for stop in row.stops)
            if ended or full:
                # A Korean syllable can span tokens, and the limit can fall inside it.
                yield row, text if ended else text.rstrip("\ufffd"), "stop" if ended else "length"
            else:
                going.append(index)
        going = _fill_gaps(going)
        rows = [rows[index] for index in going]
        if rows:
            with torch.no_grad():
                memory.advance(going, [row.written[-1] for row in rows])


def _fill_gaps(going: list[int]) -> list[int]:
    """The same rows, with the last ones moved into the places of those that left, so that few are copied."""
    staying, last = set(going), reversed(going)
    return [place if place in staying else next(last) for place in range(len(going))]


def _choose(logits: Tensor, rows: list[Row], sampling: Sampling, start_id: int | None) -> list[int]:
    import torch
    import transformers

    if sampling.no_repeat_ngram_size:
        forbid = transformers.NoRepeatNGramLogitsProcessor(sampling.no_repeat_ngram_size)
        for index, row in enumerate(rows):
            # As in transformers, a causal model's prompt counts too.
            seen = (row.prompt if start_id is None else [start_id]) + row.written
            logits[index] = forbid(torch.tensor([seen], device=logits.device), logits[index : index + 1])[0]
    if not sampling.temperature:
        return logits.argmax(-1).tolist()

    weights, candidates = _weights(logits / sampling.temperature, sampling)
    cumulative = weights.cumsum(-1)
    draws = [[1 - random.Random(f"{row.seed}:{len(row.written)}").random()] for row in rows]
    chosen = torch.searchsorted(cumulative, cumulative.new_tensor(draws) * cumulative[:, -1:])
    return (chosen if candidates is None else candidates.gather(1, chosen))[:, 0].tolist()


def _weights(logits: Tensor, sampling: Sampling) -> tuple[Tensor, Tensor | None]:
    """The chances of the words that top-k and top-p leave, and those words; None stands for all, in order."""
    if sampling.top_k:
        logits, candidates = logits.topk(min(sampling.top_k, logits.shape[1]))
        weights = logits.softmax(-1)
    elif sampling.top_p < 1:
        # Sorting a whole vocabulary can take as long as the model does.
        every, count = logits.softmax(-1), _LIKELY_WORDS
        weights, candidates = every.topk(min(count, every.shape[1]))
        while count < every.shape[1] and weights.sum(-1).min() < sampling.top_p:
            count *= 8
            weights, candidates = every.topk(min(count, every.shape[1]))
    else:
        return logits.softmax(-1), None
    if sampling.top_p < 1:
        weights = weights * (weights.cumsum(-1) - weights < sampling.top_p)
    return weights, candidates
