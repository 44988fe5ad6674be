"""Running a network on rows laid end to end, so that no matrix is multiplied by padding.

Only attention needs to know where a row ends. It is replaced through transformers' attention interface.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

lazy import torch
lazy import transformers
lazy from torch import Tensor
lazy from torch.nn.functional import linear
lazy from transformers.integrations.sdpa_attention import sdpa_attention_forward

from nuruk.dropout import dropout

# Architectures whose tokens meet in plain attention and nowhere else. The tests run each one.
ENCODERS = ("bert", "electra", "roberta", "xlm-roberta")
DECODERS = ("gemma", "gpt2", "gpt_neox", "granite", "llama", "mistral", "olmo2", "qwen2", "qwen3", "smollm3")

type Attention = Callable[..., tuple[Tensor, None]]
type KeysValues = tuple[Tensor, Tensor]


def suits(network: Any) -> bool:
    config = network.config
    if network.training and network.is_activation_checkpointing:
        return False  # the backward pass would run the layers again with their own attention
    known = DECODERS if network.can_generate() else ENCODERS
    return config.model_type in known and not getattr(config, "sliding_window", None)


def call(network: Any, attend: Attention, **inputs: Any) -> Any:
    """The network's output with `attend` in place of its attention."""
    transformers.AttentionInterface.register("nuruk", attend)
    usual, network.config._attn_implementation = network.config._attn_implementation, "nuruk"
    try:
        return network(**inputs, use_cache=False)
    finally:
        network.config._attn_implementation = usual
        transformers.AttentionInterface.register("nuruk", None)  # or it would keep the batch's memory


class Layout:
    """Where each token of a packed sequence sits in the right-padded batch that `real` masks.

    With `causal_ids`, rows that begin alike hold that beginning once, since its states are the same in each.
    """

    def __init__(self, real: Tensor, causal_ids: Tensor | None = None) -> None:
        self.real = real.bool()
        own = self.real
        self.index = (own.flatten().cumsum(0) - 1).view(own.shape)
        if causal_ids is not None:
            own, self.index = _merge_beginnings(causal_ids, self.real)
        self.rows, self.positions = own.nonzero(as_tuple=True)
        self.places = self.rows * real.shape[1] + self.positions

    def pack(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self.places)[None]

    def spread(self, states: Tensor) -> Tensor:
        """Attention's states as rows × heads × positions × width. Padding repeats some real token."""
        tokens = states[0].transpose(0, 1).index_select(0, self.index.flatten())
        return tokens.unflatten(0, self.real.shape).transpose(1, 2)

    def attend(
        self,
        module: Any,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        _: Any,
        opening: KeysValues | None = None,
        **options: Any,
    ) -> tuple[Tensor, None]:
        """Attention within each row, and to the `opening` that comes before all of them."""
        query, key, value = map(self.spread, (query, key, value))
        # Under a causal mask no token sees the padding, which comes after it.
        visible = None if module.is_causal else self.real[:, None, None]
        if visible is not None and options.get("dropout") and query.device.type == "cpu":
            # The fused kernel has no dropout there.
            scores = (query * options["scaling"] @ key.mT).masked_fill_(~visible, -torch.inf)
            return self.pack((dropout(scores.softmax(-1), options["dropout"]) @ value).transpose(1, 2)), None
        if opening:
            key, value = (
                torch.cat([shared.expand(len(own), -1, -1, -1), own], dim=2)
                for shared, own in zip(opening, (key, value), strict=True)
            )
            visible = self.real.new_ones(1, 1, query.shape[2], key.shape[2]).tril(opening[0].shape[2])
        return self.pack(sdpa_attention_forward(module, query, key, value, visible, **options)[0]), None


def _merge_beginnings(ids: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
    """Which tokens are the first with their history, and each token's place among those."""
    places: dict[tuple[int, int], int] = {}
    first, index = [], []
    for row, length in zip(ids.tolist(), real.sum(1).tolist(), strict=True):
        place = -1
        for position, token in enumerate(row):
            first.append(position < length and (place, token) not in places)
            if position < length:
                place = places.setdefault((place, token), len(places))
            index.append(place)
    return real.new_tensor(first).view(real.shape), ids.new_tensor(index).view(real.shape)


def logits_at(network: Any, inputs: dict[str, Tensor], wanted: Tensor, words: list[int] | None) -> Tensor:
    """One row of logits for each true position of `wanted`; with `words`, only those columns."""
    layout = Layout(inputs["attention_mask"], inputs["input_ids"] if network.can_generate() else None)
    chosen = layout.index[wanted]
    head = network.get_output_embeddings()
    with ExitStack() as hooks:

        def before(module: Any, change: Callable[[Tensor], Tensor], arguments: int = 1) -> None:
            hooks.enter_context(
                module.register_forward_pre_hook(
                    lambda _, given: (*map(change, given[:arguments]), *given[arguments:])
                )
            )

        if network.can_generate():
            inputs = {"input_ids": layout.pack(inputs["input_ids"]), "position_ids": layout.positions[None]}
            before(head, lambda states: states[:, chosen])
        else:
            encoder = network.base_model.encoder
            before(encoder, layout.pack)
            # After the last attention, each wanted token goes on as a row of its own, and the rest stop.
            before(encoder.layer[-1].attention.output, lambda states: states[0, chosen, None], arguments=2)
        if words:
            hooks.enter_context(_only_words(head, words))
        return call(network, layout.attend, **inputs).logits.flatten(0, -2)


@contextmanager
def _only_words(head: Any, words: list[int]) -> Iterator[None]:
    whole, bias = head.forward, None if head.bias is None else head.bias[words]
    head.forward = lambda states: linear(states, head.weight[words], bias)
    try:
        yield
    finally:
        head.forward = whole
