"""Choosing a row's next token. The draw depends on its seed and position alone, not on its batch."""

import random
from dataclasses import dataclass, field

lazy import torch
lazy import transformers
lazy from torch import Tensor

from nuruk.llm.types import Sampling

_LIKELY_WORDS = 256


@dataclass
class Row:
    position: int
    prompt: list[int]
    seed: int
    limit: int
    stops: tuple[str, ...]
    written: list[int] = field(default_factory=list)


def choose(logits: Tensor, rows: list[Row], sampling: Sampling, start_id: int | None) -> list[int]:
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
