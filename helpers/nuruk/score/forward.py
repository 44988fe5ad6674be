"""Running a network over many rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from nuruk import batching, progress

if TYPE_CHECKING:
    from torch import Tensor


def outputs(
    network: Any,
    pad_id: int,
    rows: Sequence[batching.Encoded],
    read: Callable[[dict[str, Tensor]], Tensor] | None = None,
    description: str | None = "scoring",
) -> list[Tensor]:
    """Each row's logits, or what `read` makes of its batch, in the rows' order."""
    import torch

    results: dict[int, Tensor] = {}
    lengths = [len(row["input_ids"]) for row in rows]
    with torch.no_grad(), progress.bar(description, len(rows)) as bar:
        for chosen in batching.by_length(lengths, batching.token_budget(network)):
            batch = batching.collate([rows[index] for index in chosen], pad_id, network.device)
            values = read(batch) if read else network(**batch).logits
            results.update(zip(chosen, values.float().cpu(), strict=True))
            bar.update(len(chosen))
    return [results[index] for index in range(len(rows))]
