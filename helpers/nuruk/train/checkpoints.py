"""Keeping the weights that did best on validation rows."""

from collections.abc import Sequence
from typing import Any, TypedDict

from nuruk import batching, forward


class Record(TypedDict):
    most_right: int
    checks_without_gain: int
    weights: list[Any]


class BestCheckpoint:
    """By accuracy on the labels of `rows`. A few rows tie often, and then the later weights win."""

    def __init__(self, network: Any, pad_id: int, rows: Sequence[batching.Encoded]) -> None:
        self.network, self.pad_id, self.rows = network, pad_id, rows
        self.trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self.record = Record(most_right=-1, checks_without_gain=0, weights=[])

    def check(self) -> int:
        """Test the present weights. Returns how many checks in a row have brought no gain."""
        hits = forward.read(
            self.network.eval(), self.pad_id, self.rows, None, reduce=lambda x, y: x.argmax(-1) == y
        )
        self.network.train()
        right, record = sum(int(row.sum()) for row in hits), self.record
        record["checks_without_gain"] = (
            0 if right > record["most_right"] else record["checks_without_gain"] + 1
        )
        if right >= record["most_right"]:
            record["most_right"] = right
            record["weights"] = [parameter.detach().to("cpu", copy=True) for parameter in self.trained]
        return record["checks_without_gain"]

    def restore(self) -> None:
        """Call after the last step, which is checked too."""
        self.check()
        for parameter, weight in zip(self.trained, self.record["weights"], strict=True):
            parameter.detach().copy_(weight)
