"""A causal model's memory of a batch, with the opening that all prompts share computed and held once."""

from collections.abc import Sequence
from itertools import chain, takewhile
from typing import Any

lazy import torch
lazy from torch import Tensor

from nuruk import batching, packing

_COPIES_A_TOKEN = 16  # copied tokens that take the memory of one computed token


def shared_length(prompts: Sequence[list[int]]) -> int:
    """Every prompt keeps its last token, whose logits start the reply."""
    columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


class SharedOpening:
    """`logits` follow each row's newest token and guesses. Its own keys and values are written in place."""

    takes_guesses = True

    def __init__(self, network: Any, prompts: list[list[int]], limit: int) -> None:
        self.network, self.shared = network, shared_length(prompts)
        self.lengths = [len(prompt) - self.shared for prompt in prompts]
        self.room = max(self.lengths) + limit
        self.opening: dict[Any, packing.KeysValues] = {}
        self.own: dict[Any, packing.KeysValues] = {}
        self._read_opening(prompts[0][: self.shared + 1])

        # Several samples of one prompt share its first pass.
        first: dict[tuple[int, ...], int] = {}
        sources = [first.setdefault(tuple(prompt), row) for row, prompt in enumerate(prompts)]
        distinct = list(first.values())
        logits: dict[int, Tensor] = {}
        # The first pass briefly copies one layer's opening for each row, so a long one allows fewer rows.
        costs = [max(self.lengths[row], self.shared // _COPIES_A_TOKEN) for row in distinct]
        for part in batching.by_total(costs, batching.token_budget(network)):
            rows = [distinct[index] for index in part]
            found = self._read_endings(rows, [prompts[row][self.shared :] for row in rows])
            logits.update(zip(rows, found, strict=True))
        self.logits = torch.stack([logits[source] for source in sources])
        self._copy_rows(sources)

    def _run(
        self, attend: packing.Attention, tokens: Tensor, positions: Tensor, last: Tensor | int
    ) -> Tensor:
        inputs = {"input_ids": tokens, "position_ids": positions[None], "logits_to_keep": last}
        return packing.call(self.network, attend, **inputs).logits[0]

    def _read_opening(self, tokens: list[int]) -> None:
        """`tokens` runs one past the opening, so that there is something to read when that is empty."""
        ids = batching.pad([tokens], 0, self.network.device)
        layout = packing.Layout(ids >= 0)

        def attend(layer: Any, query: Tensor, key: Tensor, value: Tensor, *rest: Any, **options: Any) -> Any:
            self.opening[layer] = key[:, :, :-1].contiguous(), value[:, :, :-1].contiguous()
            shape = len(self.lengths), key.shape[1], self.room, key.shape[3]
            self.own[layer] = key.new_zeros(shape), value.new_zeros(shape)
            return layout.attend(layer, query, key, value, *rest, **options)

        self._run(attend, ids, layout.positions, 1)

    def _read_endings(self, rows: list[int], endings: list[list[int]]) -> Tensor:
        batch = batching.collate([{"input_ids": ending} for ending in endings], 0, self.network.device)
        layout = packing.Layout(batch["attention_mask"])
        owners = layout.rows.new_tensor(rows)[layout.rows]

        def attend(layer: Any, query: Tensor, key: Tensor, value: Tensor, _: Any, **options: Any) -> Any:
            self._write(layer, owners, layout.positions, key, value)
            return layout.attend(layer, query, key, value, None, self.opening[layer], **options)

        last = layout.real.sum(1).cumsum(0) - 1
        return self._run(attend, layout.pack(batch["input_ids"]), self.shared + layout.positions, last)

    def _write(self, layer: Any, rows: Tensor, positions: Tensor, *states: Tensor) -> None:
        for memory, new in zip(self.own[layer], states, strict=True):
            memory[rows, :, positions] = new[0].transpose(0, 1)

    def _copy_rows(self, sources: list[int]) -> None:
        for row, source in enumerate(sources):
            if row != source:
                for memory in chain.from_iterable(self.own.values()):
                    memory[row] = memory[source]
        self.lengths = [self.lengths[source] for source in sources]

    def advance(self, kept: list[int], written: list[list[int]], guesses: list[list[int]]) -> None:
        """Read each kept row's newest token and its guesses. A wrong guess is later written over."""
        self._copy_rows(kept)
        fed = [
            {"input_ids": [tokens[-1], *guessed]} for tokens, guessed in zip(written, guesses, strict=True)
        ]
        batch = batching.collate(fed, 0, self.network.device)
        layout = packing.Layout(batch["attention_mask"])
        starts = [length + len(tokens) - 1 for length, tokens in zip(self.lengths, written, strict=True)]
        count = torch.arange(self.room, device=self.network.device)
        places = count.new_tensor(starts)[:, None] + count[: layout.real.shape[1]]
        positions = layout.pack(places)[0]
        width = int(positions.max()) + 1
        unseen = (count[:width] > places[..., None])[:, None, None]

        def attend(layer: Any, query: Tensor, key: Tensor, value: Tensor, _: Any, **options: Any) -> Any:
            self._write(layer, layout.rows, positions, key, value)
            own = [memory[: len(kept), :, :width] for memory in self.own[layer]]
            query = layout.spread(query) * (options.get("scaling") or query.shape[-1] ** -0.5)
            return layout.pack(_attend_in_two_parts(query, self.opening[layer], own, unseen)), None

        self.logits = self._run(attend, layout.pack(batch["input_ids"]), self.shared + positions, 0)


def _attend_in_two_parts(
    query: Tensor, opening: Sequence[Tensor], own: Sequence[Tensor], unseen: Tensor
) -> Tensor:
    """Attention over the opening and each row's own tokens, without copying the opening for each row."""
    rows, heads, length, width = query.shape
    key_heads = own[0].shape[1]

    def times_opening(left: Tensor, right: Tensor) -> Tensor:
        product = left.transpose(0, 1).flatten(1, 2) @ right[0]
        return product.unflatten(1, (rows, -1)).transpose(0, 1)

    # The query heads that share a key head go side by side.
    query = query.reshape(rows, key_heads, -1, width)
    on_opening, on_own = times_opening(query, opening[0].mT), query @ own[0].mT
    on_own.unflatten(2, (-1, length)).masked_fill_(unseen, -torch.inf)
    weights = torch.cat([on_opening, on_own], dim=-1).softmax(-1)
    to_opening, to_own = weights.split([on_opening.shape[-1], on_own.shape[-1]], dim=-1)
    mixed = (to_own @ own[1]).add_(times_opening(to_opening, opening[1]))
    return mixed.view(rows, heads, length, width).transpose(1, 2)
