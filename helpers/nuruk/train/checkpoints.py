"""Keeping the weights that did best on validation rows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from nuruk import batching, forward

Step = TypeVar("Step")


class BestCheckpoint:
    """By accuracy on the labels of `rows`. A few rows tie often, and then the later weights win."""

    def __init__(self, network: Any, pad_id: int, rows: Sequence[batching.Encoded]) -> None:
        self.network, self.pad_id, self.rows = network, pad_id, rows
        self.trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self.most_right = -1
        self.checks_without_gain = 0
        self.weights: list[Any] = []

    def watching(self, steps: Iterable[Step], every: int, patience: int = 0) -> Iterator[Step]:
        """The same steps, checked after `every` few. They end after `patience` checks without a gain."""
        for done, step in enumerate(steps):
            if done and done % every == 0:
                self._check()
                if 0 < patience <= self.checks_without_gain:
                    return
            yield step

    def restore(self) -> None:
        """Call after the last step, which is checked too."""
        self._check()
        for parameter, weight in zip(self.trained, self.weights, strict=True):
            parameter.detach().copy_(weight)

    def _check(self) -> None:
        hits = forward.read(
            self.network.eval(), self.pad_id, self.rows, None, reduce=lambda x, y: x.argmax(-1) == y
        )
        self.network.train()
        right = sum(int(row.sum()) for row in hits)
        self.checks_without_gain = 0 if right > self.most_right else self.checks_without_gain + 1
        if right >= self.most_right:
            self.most_right = right
            self.weights = [parameter.detach().to("cpu", copy=True) for parameter in self.trained]
