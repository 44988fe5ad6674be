"""Tuning a generator towards one answer and away from another (DPO, Rafailov et al. 2023)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

lazy import torch
lazy from torch import Tensor
lazy from torch.nn.functional import logsigmoid

from nuruk import batching, forward, models
from nuruk.llm.answers import encode_all
from nuruk.llm.types import Message
from nuruk.steps import saved_folder
from nuruk.train.adapters import Lora
from nuruk.train.generators import trainable
from nuruk.train.loop import Recipe, optimise, shuffled_batches, suit_device

type Rows = list[batching.Encoded]
_BETA = 0.1
# Without it both answers may lose probability; with more, every reply sounds like the better ones.
_IMITATION = 0.1


def tune_preferences(
    model: models.Model,
    prompts: Sequence[list[Message]],
    answers: Sequence[Sequence[str]],
    recipe: Recipe,
    lora: Lora,
) -> models.Model:
    """Each prompt has one answer, which is learnt as usual, or a better and a worse one."""
    folder = _tune(model, list(zip(prompts, answers, strict=True)), recipe, lora)
    return replace(model, adapter=models.from_store(folder, model))


def lesson_loss(now: Tensor, before: Tensor | None, tokens: int) -> Tensor:
    """From each answer's log-probability, and for a pair those `before` tuning. The first has `tokens`."""
    imitation = -now[0] / tokens
    if before is None:
        return imitation
    better, worse = now - before
    return -logsigmoid(_BETA * (better - worse)) + _IMITATION * imitation


def _log_probabilities(network: Any, pad_id: int, lessons: list[Rows]) -> Iterator[dict[int, Tensor]]:
    """A pass at a time, each lesson's number with its answers' log-probabilities."""
    lengths = [sum(len(row["input_ids"]) for row in lesson) for lesson in lessons]
    for chosen in forward.passes_of(network, lengths):
        rows = [row for number in chosen for row in lessons[number]]
        logits, labels = forward.labelled_logits(network, pad_id, rows)
        losses = torch.nn.functional.cross_entropy(logits, labels, reduction="none")
        sums = torch.stack([-row.sum() for row in losses.split(list(map(batching.count_labels, rows)))])
        yield dict(zip(chosen, sums.split([len(lessons[number]) for number in chosen]), strict=True))


@saved_folder
def _tune(
    folder: Path,
    model: models.Model,
    lessons: list[tuple[list[Message], Sequence[str]]],
    recipe: Recipe,
    lora: Lora,
) -> None:
    network, tokenizer = trainable(model, lora, recipe.seed), models.tokenizer(model)
    prompts = [prompt for prompt, answers in lessons for _ in answers]
    every_answer = [answer for _, answers in lessons for answer in answers]
    flat = iter(encode_all(model, network, prompts, every_answer, recipe.max_length))
    encoded = [list(islice(flat, len(answers))) for _, answers in lessons]
    rows = [[item[0] for item in lesson if item] for lesson in encoded if all(lesson)]
    batches = list(islice(shuffled_batches(len(rows), recipe.batch_size, recipe.seed), recipe.steps))
    suit_device(network, 2 * recipe.batch_size * recipe.max_length)

    paired = sorted({number for batch in batches for number in batch if len(rows[number]) > 1})
    with torch.no_grad():
        passes = _log_probabilities(network.eval(), tokenizer.pad_token_id, [rows[n] for n in paired])
        before = {paired[at]: found for part in passes for at, found in part.items()}

    def parts(batch: list[int]) -> Iterator[Tensor]:
        for part in _log_probabilities(network, tokenizer.pad_token_id, [rows[n] for n in batch]):
            losses = [
                lesson_loss(now, before.get(batch[at]), batching.count_labels(rows[batch[at]][0]))
                for at, now in part.items()
            ]
            yield torch.stack(losses).sum() / len(batch)

    optimise(
        network.train().parameters(), map(parts, batches), recipe, f"tuning {model.name}", resumable=True
    )
    network.save_pretrained(folder, save_embedding_layers=False)
