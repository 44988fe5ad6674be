"""A network's logits at the positions that are wanted, for training and for scoring alike."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

lazy import torch
lazy from torch import Tensor
lazy from torch.nn.functional import pad

from nuruk import batching, gpu, packing, progress


def passes(network: Any, rows: Sequence[batching.Encoded]) -> Iterator[list[int]]:
    """Row numbers, as many at a time as one forward pass should take."""
    return passes_of(network, [len(row["input_ids"]) for row in rows])


def passes_of(network: Any, lengths: Sequence[int]) -> Iterator[list[int]]:
    split = batching.by_total if packing.suits(network) else batching.by_length
    return split(lengths, batching.token_budget(network))


def labelled_logits(
    network: Any, pad_id: int, rows: Sequence[batching.Encoded], words: list[int] | None = None
) -> tuple[Tensor, Tensor]:
    """The logits at each position that has a label, row after row, and those labels.

    A classifier's one label stands at the first position. `words` narrows a vocabulary to those columns.
    On a GPU, training multiplies in bf16.
    """
    with torch.autocast(network.device.type, torch.bfloat16, torch.is_grad_enabled() and gpu.uses_bf16()):
        return _labelled_logits(network, pad_id, rows, words)


def _labelled_logits(
    network: Any, pad_id: int, rows: Sequence[batching.Encoded], words: list[int] | None
) -> tuple[Tensor, Tensor]:
    inputs = batching.collate(rows, pad_id, network.device)
    labels = inputs.pop("labels")
    wanted = labels != batching.IGNORED
    if packing.suits(network):
        wanted_tokens = pad(wanted, (0, inputs["input_ids"].shape[1] - wanted.shape[1]))
        return packing.logits_at(network, inputs, wanted_tokens, words).float(), labels[wanted]

    head = network.get_output_embeddings()
    if head is None:
        logits = network(**inputs).logits
        return (logits if logits.ndim == 2 else logits[wanted]).float(), labels[wanted]
    if network.config.is_encoder_decoder:
        inputs["decoder_input_ids"] = network.prepare_decoder_input_ids_from_labels(labels)
    with head.register_forward_pre_hook(lambda _, given: (given[0][wanted][None],)):
        logits = network(**inputs, use_cache=False).logits[0].float()
    return logits[:, words] if words else logits, labels[wanted]


def read(
    network: Any,
    pad_id: int,
    rows: Sequence[batching.Encoded],
    description: str | None = "scoring",
    *,
    words: list[int] | None = None,
    reduce: Callable[[Tensor, Tensor], Tensor] = lambda logits, _: logits,
) -> list[Tensor]:
    """Each row's `labelled_logits`, or what `reduce` makes of them and their labels, in the rows' order."""
    results: dict[int, Tensor] = {}
    with torch.no_grad(), progress.bar(description, len(rows)) as bar:
        for chosen in passes(network, rows):
            batch = [rows[index] for index in chosen]
            values = reduce(*labelled_logits(network, pad_id, batch, words)).cpu()
            results.update(zip(chosen, values.split(list(map(batching.count_labels, batch))), strict=True))
            bar.update(len(chosen))
    return [results[index] for index in range(len(rows))]
