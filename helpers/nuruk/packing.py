"""Running a network on rows laid end to end, so that no matrix is multiplied by padding.

Only attention needs to know where a row ends. It is replaced through transformers' attention interface.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from torch import Tensor

# Architectures whose tokens meet in plain attention and nowhere else. The tests run each one.
ENCODERS = ("bert", "electra", "roberta", "xlm-roberta")
DECODERS = ("gemma", "gpt2", "gpt_neox", "granite", "llama", "mistral", "olmo2", "qwen2", "qwen3", "smollm3")

Attention = Callable[..., tuple["Tensor", None]]
KeysValues = tuple["Tensor", "Tensor"]


def suits(network: Any) -> bool:
    config = network.config
    known = DECODERS if network.can_generate() else ENCODERS
    return config.model_type in known and not getattr(config, "sliding_window", None)


def call(network: Any, attend: Attention, **inputs: Any) -> Any:
    """The network's output with `attend` in place of its attention."""
    import transformers

    transformers.AttentionInterface.register("nuruk", attend)
    usual, network.config._attn_implementation = network.config._attn_implementation, "nuruk"
    try:
        return network(**inputs, use_cache=False)
    finally:
        network.config._attn_implementation = usual
        transformers.AttentionInterface.register("nuruk", None)  # or it would keep the batch's memory


class Layout:
    """Where each token of a packed sequence sits in the right-padded batch that `real` masks."""

    def __init__(self, real: Tensor) -> None:
        self.real = real.bool()
        self.rows, self.positions = self.real.nonzero(as_tuple=True)
        self.places = self.rows * real.shape[1] + self.positions

    def pack(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self.places)[None]

    def _spread(self, states: Tensor) -> Tensor:
        tokens = states[0].transpose(0, 1)
        padded = tokens.new_zeros(self.real.numel(), *tokens.shape[1:]).index_copy_(0, self.places, tokens)
        return padded.unflatten(0, self.real.shape).transpose(1, 2)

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
        import torch
        from transformers.integrations.sdpa_attention import sdpa_attention_forward

        query, key, value = map(self._spread, (query, key, value))
        # Under a causal mask no token sees the padding, which comes after it.
        visible = None if module.is_causal else self.real[:, None, None]
        if opening:
            key, value = (
                torch.cat([shared.expand(len(own), -1, -1, -1), own], dim=2)
                for shared, own in zip(opening, (key, value), strict=True)
            )
            visible = self.real.new_ones(1, 1, query.shape[2], key.shape[2]).tril(opening[0].shape[2])
        return self.pack(sdpa_attention_forward(module, query, key, value, visible, **options)[0]), None


def logits_at(network: Any, inputs: dict[str, Tensor], wanted: Tensor, words: list[int] | None) -> Tensor:
    """One row of logits for each true position of `wanted`; with `words`, only those columns."""
    layout = Layout(inputs["attention_mask"])
    chosen = layout.pack(wanted)[0].nonzero()[:, 0]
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
    from torch.nn.functional import linear

    whole, bias = head.forward, None if head.bias is None else head.bias[words]
    head.forward = lambda states: linear(states, head.weight[words], bias)
    try:
        yield
    finally:
        head.forward = whole
