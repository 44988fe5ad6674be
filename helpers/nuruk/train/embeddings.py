"""Training only the embedding rows that the data uses.

Most of a multilingual encoder is its table of 250,000 words, and the optimiser would pass over all of it at
every step. The other rows have no gradient, so all that they miss is weight decay.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

lazy import torch

from nuruk import batching


@contextmanager
def used_rows_only(network: Any, rows: Sequence[batching.Encoded], pad_id: int) -> Iterator[None]:
    """Inside, the table holds only the tokens of `rows`. Afterwards it is whole, with those rows trained."""
    table = network.get_input_embeddings()
    # A table that also writes the output gets a gradient in every row.
    shared = network.get_output_embeddings() is not None or network.config.is_encoder_decoder
    if shared:
        _add_sparsely(network)
    if shared or type(table) is not torch.nn.Embedding or not table.weight.requires_grad:
        yield
        return
    whole, padding = table.weight, table.padding_idx
    tokens = sorted({pad_id, padding or 0, *(token for row in rows for token in row["input_ids"])})
    used = torch.tensor(tokens, device=whole.device)
    table.weight = torch.nn.Parameter(whole.detach()[used])
    table.padding_idx = None if padding is None else tokens.index(padding)
    try:
        with table.register_forward_pre_hook(lambda _, given: (torch.searchsorted(used, given[0]),)):
            yield
    finally:
        whole.detach()[used] = table.weight.detach()
        table.weight, table.padding_idx = whole, padding


def _add_sparsely(network: Any) -> None:
    """A lookup in the output layer's table adds its few rows to that layer's gradient, not a whole table."""
    written = getattr(network.get_output_embeddings(), "weight", None)
    for layer in network.modules():
        if type(layer) is torch.nn.Embedding and layer.weight is written and network.device.type == "cpu":
            layer.sparse = True
