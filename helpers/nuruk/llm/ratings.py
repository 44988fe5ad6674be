"""Asking a model for a number from 0 to 10."""

import math
from collections.abc import Sequence
from typing import Any

lazy import torch

from nuruk import batching, forward, models, packing, progress
from nuruk.llm import formatting
from nuruk.llm.client import LLM, texts_of
from nuruk.llm.local import Local
from nuruk.llm.scores import parse_score
from nuruk.llm.types import Message, Prompt, as_messages
from nuruk.steps import saved

type Tokens = tuple[int, ...]
_HIGHEST = 10
_TOKENS_A_SCORE = 4
_PROMPTS_A_STEP = 128
_SHARING = 6  # packed rows hold their common examples once, so this many times more fit a pass


def rate(model: LLM, prompts: Sequence[Prompt]) -> list[float | None]:
    """A local model's mean of the numbers, weighted by their probabilities. A server's written number.

    A small model writes the same number for nearly everything, but its probabilities still differ.
    """
    if not isinstance(model.backend, Local):
        replies = model.generate(prompts, max_new_tokens=_TOKENS_A_SCORE, temperature=0)
        return [parse_score(answer) for answer in texts_of(replies)]
    asked = [as_messages(prompt, row) for row, prompt in enumerate(prompts)]
    scores: list[float | None] = []
    with progress.bar(f"{model.name} rates", len(asked)) as bar:
        for start in range(0, len(asked), _PROMPTS_A_STEP):
            scores += (found := _mean_numbers(model.backend.model, asked[start : start + _PROMPTS_A_STEP]))
            bar.update(len(found))
    return scores


@saved
def _mean_numbers(model: models.Model, conversations: list[list[Message]]) -> list[float | None]:
    network, tokenizer = models.resident(model, "generator"), models.tokenizer(model)
    prompts = [formatting.prompt_ids(tokenizer, messages) for messages in conversations]
    lengths = [len(prompt) + _TOKENS_A_SCORE for prompt in prompts]
    budget = batching.token_budget(network) * (_SHARING if packing.suits(network) else 1)
    scores: list[float | None] = [None] * len(prompts)
    for batch in batching.by_length(lengths, budget):
        rows = [row for row in batch if prompts[row] and lengths[row] <= models.window(model, network)]
        spelt = [_numbers(tokenizer, conversations[row]) for row in rows]
        asked = [(prompts[row], numbers) for row, numbers in zip(rows, spelt, strict=True)]
        following = _next_words(network, tokenizer.pad_token_id, asked) if rows else []
        for row, numbers, chances in zip(rows, spelt, following, strict=True):
            scores[row] = _mean(numbers, chances)
    return scores


def _numbers(tokenizer: Any, messages: list[Message]) -> list[Tokens]:
    return [tuple(formatting.answer_ids(tokenizer, messages, str(n))[:-1]) for n in range(_HIGHEST + 1)]


def _begins(whole: Tokens, start: Tokens) -> bool:
    return len(whole) > len(start) and whole[: len(start)] == start


def _next_words(network: Any, pad_id: int, asked: list[tuple[list[int], list[Tokens]]]) -> list[Any]:
    """For each prompt, the probabilities of the next token after every beginning of a number."""
    rows, places = [], []
    for owner, (prompt, numbers) in enumerate(asked):
        stems = sorted({number[:-1] for number in numbers})
        for stem in (stem for stem in stems if not any(_begins(other, stem) for other in stems)):
            labels = [*stem, pad_id]
            if network.config.is_encoder_decoder:
                rows.append({"input_ids": prompt, "labels": labels})
            else:
                unread = [batching.IGNORED] * (len(prompt) - 1)
                rows.append({"input_ids": [*prompt, *stem], "labels": unread + labels})
            places += [(owner, stem[:depth]) for depth in range(len(labels))]
    with torch.no_grad():
        logits, _ = forward.labelled_logits(network, pad_id, rows)
    following: list[dict[Tokens, Any]] = [{} for _ in asked]
    for (owner, start), chances in zip(places, logits.double().softmax(-1).cpu().numpy(), strict=True):
        following[owner][start] = chances
    return following


def _mean(numbers: list[Tokens], following: dict[Tokens, Any]) -> float:
    opening = [math.prod(following[n[:at]][token] for at, token in enumerate(n)) for n in numbers]
    # Where digits are tokens, a reply that opens with 1 may go on to 10.
    own = [
        chance - sum(more for other, more in zip(numbers, opening, strict=True) if _begins(other, number))
        for number, chance in zip(numbers, opening, strict=True)
    ]
    return round(float(sum(value * chance for value, chance in enumerate(own)) / sum(own)), 4)
