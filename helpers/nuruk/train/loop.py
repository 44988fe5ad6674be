"""The training loop."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

lazy import torch
lazy from torch import Tensor
lazy from torch.nn.functional import cross_entropy

from nuruk import batching, cpu, forward, gpu, progress
from nuruk.errors import NurukError
from nuruk.train.checkpoints import BestCheckpoint
from nuruk.train.embeddings import used_rows_only
from nuruk.train.resuming import Snapshots


@dataclass(frozen=True)
class Recipe:
    """Counted in optimiser steps, not epochs, so that arms of different sizes can train equally long.

    Validation rows, if given, are checked `checks` times. With `patience`, that many checks without a gain
    end the run, and the rate is constant, since the last step is not known.
    """

    steps: int
    learning_rate: float
    batch_size: int = 16
    max_length: int = 128
    max_grad_norm: float = 1.0
    seed: int = 0
    checks: int = 10
    patience: int = 0
    constant_rate: bool = False

    def __post_init__(self) -> None:
        for name in ("steps", "learning_rate", "batch_size", "max_length", "checks"):
            if not getattr(self, name) > 0:
                raise NurukError(f"{name} must be above 0, not {getattr(self, name)}.")

    def rate_share(self, step: int) -> float:
        """The learning rate rises over the first tenth of the steps and then falls linearly."""
        if self.constant_rate or self.patience:
            return 1
        warmup = max(1, self.steps // 10)
        return min((step + 1) / warmup, (self.steps - step) / (self.steps - warmup + 1))


def steps_for(rows: int, epochs: float, batch_size: int) -> int:
    return math.ceil(rows * epochs / min(batch_size, rows))


def seed_everything(seed: int) -> None:
    """Call before a network gains new layers: their first weights and the dropout both follow from it."""
    torch.manual_seed(seed)


def suit_device(network: Any, tokens_a_step: int) -> None:
    cpu.quicken_training(network)
    gpu.checkpoint_if_tight(network, min(tokens_a_step, batching.token_budget(network)))


def optimise(
    parameters: Iterable[Tensor],
    losses: Iterable[Iterable[Tensor]],
    recipe: Recipe,
    description: str | None,
    *,
    best: BestCheckpoint | None = None,
    resumable: bool = False,
) -> list[float]:
    """AdamW. Each item of `losses` is one step, in parts whose gradients add up. Returns each step's loss.

    To be `resumable`, a step must do no work until its parts are asked for.
    """
    trained = [parameter for parameter in parameters if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=recipe.learning_rate, fused=True)
    snapshots = Snapshots(optimiser, best) if resumable else None
    history = snapshots.restore() if snapshots else []
    between_checks = max(1, recipe.steps // recipe.checks)
    with progress.bar(description, recipe.steps - len(history)) as bar:
        for step, parts in islice(enumerate(losses), len(history), recipe.steps):
            if best and step and step % between_checks == 0 and best.check() >= (recipe.patience or math.inf):
                break
            optimiser.param_groups[0]["lr"] = recipe.learning_rate * recipe.rate_share(step)
            total = 0.0
            for loss in parts:
                loss.backward()
                total += loss.item()
            if not math.isfinite(total):
                raise NurukError(f"The loss became {total} at step {step + 1}; lower the learning rate.")
            torch.nn.utils.clip_grad_norm_(trained, recipe.max_grad_norm)
            optimiser.step()
            optimiser.zero_grad()
            history.append(total)
            if snapshots:
                snapshots.save_if_due(history)
            bar.update()
    if best:
        best.restore()
    return history


def shuffled_batches(rows: int, batch_size: int, seed: int) -> Iterator[list[int]]:
    """Endless full batches; every row is used once before any is used again."""
    if not rows:
        raise NurukError("There are no rows to train on; the funnel above shows where they went.")
    shuffler, size = random.Random(seed), min(batch_size, rows)
    waiting: list[int] = []
    while True:
        if len(waiting) < size:
            waiting += shuffler.sample(range(rows), rows)
        yield waiting[:size]
        del waiting[:size]


def fit(
    network: Any,
    pad_id: int,
    rows: Sequence[batching.Encoded],
    recipe: Recipe,
    description: str,
    validation: Sequence[batching.Encoded] = (),
) -> list[float]:
    """Minimise the mean cross-entropy of the rows' labels. With `validation`, end on its best checkpoint."""

    def parts(batch: list[batching.Encoded]) -> Iterator[Tensor]:
        counted = sum(map(batching.count_labels, batch))
        for chosen in forward.passes(network, batch):
            logits, labels = forward.labelled_logits(network, pad_id, [batch[index] for index in chosen])
            yield cross_entropy(logits, labels, reduction="sum") / counted

    batches = shuffled_batches(len(rows), recipe.batch_size, recipe.seed)
    losses = (parts([rows[index] for index in batch]) for batch in batches)
    suit_device(network, recipe.batch_size * max((len(row["input_ids"]) for row in rows), default=0))
    with used_rows_only(network, [*rows, *validation], pad_id):
        best = BestCheckpoint(network, pad_id, validation) if validation else None
        history = optimise(
            network.train().parameters(), losses, recipe, description, best=best, resumable=True
        )
    network.eval()
    return history
