"""Fitting work into a GPU's memory. The sizes are estimates, kept on the high side."""

from typing import Any

lazy import torch

_MOST_TOKENS = 8192
_BYTES_A_TOKEN_OF_BUDGET = 8 * 2**20
# Bytes that one layer keeps for the backward pass, for each token and each unit of its width.
_KEPT_BYTES = 110
_CHECKPOINT_BYTES = 4


def uses_bf16() -> bool:
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)


def tokens_a_pass(total_bytes: int) -> int:
    """A batch that holds more is run in parts, whose gradients add up."""
    return min(_MOST_TOKENS, total_bytes // _BYTES_A_TOKEN_OF_BUDGET)


def activation_bytes(config: Any, tokens: int, *, checkpointed: bool) -> int:
    config = config.get_text_config()
    layers = config.num_hidden_layers * (2 if config.is_encoder_decoder else 1)
    kept = layers * _CHECKPOINT_BYTES + _KEPT_BYTES if checkpointed else layers * _KEPT_BYTES
    return kept * config.hidden_size * tokens


def optimiser_bytes(network: Any) -> int:
    """A gradient and AdamW's two averages for each weight that is trained, in 32 bits."""
    return 12 * sum(weight.numel() for weight in network.parameters() if weight.requires_grad)


def free_bytes(network: Any) -> int | None:
    """None unless the network is on a CUDA device."""
    if network.device.type != "cuda":
        return None
    # What PyTorch holds in reserve would count as taken.
    torch.cuda.empty_cache()
    return torch.cuda.mem_get_info(network.device)[0]


def checkpoint_if_tight(network: Any, tokens: int) -> None:
    """Recompute activations in the backward pass if those of `tokens` would take half of what is left."""
    free = free_bytes(network)
    if free is None or not network.supports_gradient_checkpointing:
        return
    if 2 * activation_bytes(network.config, tokens, checkpointed=False) > free - optimiser_bytes(network):
        network.activation_checkpointing_enable({"use_reentrant": False})
