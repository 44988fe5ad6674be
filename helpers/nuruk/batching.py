"""Turning token lists into tensors with little padding."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

lazy import torch
lazy from torch import Tensor

from nuruk import gpu

type Encoded = dict[str, list[int]]
IGNORED = -100  # the label that PyTorch's cross-entropy skips
_MAX_PADDING = 3


def by_length(lengths: Sequence[int], max_tokens: int, max_rows: int = 256) -> Iterator[list[int]]:
    """Row numbers in batches of similar length, longest first so that a lack of memory shows at once."""
    order = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    start = 0
    while start < len(order):
        size = min(max_rows, max(1, max_tokens // max(1, lengths[order[start]])))
        yield order[start : start + size]
        start += size


def by_total(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Like `by_length`, for rows that will be laid end to end, in batches of about equal size."""
    share = sum(lengths) / max(1, math.ceil(sum(lengths) / max_tokens))
    batch: list[int] = []
    total = 0
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        # Attention still pads, so one long row must not be joined by very many short ones.
        if batch and (total >= share or len(batch) * lengths[batch[0]] > _MAX_PADDING * max_tokens):
            yield batch
            batch, total = [], 0
        batch.append(row)
        total += lengths[row]
    if batch:
        yield batch


def token_budget(network: Any) -> int:
    """Tokens a forward pass. A CPU is already saturated by a small batch."""
    if network.device.type != "cuda":
        return 512 if network.device.type == "cpu" else 2048

    return gpu.tokens_a_pass(torch.cuda.get_device_properties(network.device).total_memory)


def pad(rows: Sequence[list[int]], value: int, device: Any, *, left: bool = False) -> Tensor:
    width = max(map(len, rows))
    filled = ([value] * (width - len(r)) + r if left else r + [value] * (width - len(r)) for r in rows)
    return torch.tensor(list(filled), dtype=torch.long, device=device)


def collate(rows: Sequence[Encoded], pad_id: int, device: Any) -> dict[str, Tensor]:
    """Right-padded inputs. The mask comes from the lengths, since the pad token may be the end token."""
    filler = {"input_ids": pad_id, "labels": IGNORED}
    batch = {name: pad([row[name] for row in rows], filler.get(name, 0), device) for name in rows[0]}
    return {**batch, "attention_mask": pad([[1] * len(row["input_ids"]) for row in rows], 0, device)}


def rows_of(encoding: Any) -> list[Encoded]:
    """A tokeniser's output as one dictionary a row."""
    names = [name for name in ("input_ids", "token_type_ids") if name in encoding]
    return [dict(zip(names, row, strict=True)) for row in zip(*map(encoding.get, names), strict=True)]


def count_labels(row: Encoded) -> int:
    return len(row["labels"]) - row["labels"].count(IGNORED)
