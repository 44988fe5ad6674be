"""Faster forms of a network's layers on a CPU. None rounds a weight."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from nuruk import packing
from nuruk.dropout import dropout

if TYPE_CHECKING:
    from torch import Tensor

_TYPICAL_ROWS = 64
_MAX_EXPANDED_WEIGHTS = 400_000_000


def lay_out_weights(network: Any) -> None:
    """Put matrices into oneDNN's blocked order once, where PyTorch would on every call. For inference only.

    The operators are those that `torch.compile` emits; calling them directly needs no compiler.
    """
    import torch
    from transformers.pytorch_utils import Conv1D

    # Other architectures may read a layer's weight without calling the layer.
    known = packing.suits(network) or network.config.model_type in ("t5", "longt5")
    if not (known and network.device.type == "cpu" and torch.backends.mkldnn.is_available()):
        return
    head, four_bit = network.get_output_embeddings(), _small_four_bit_layers(network)
    for layer in network.requires_grad_(False).modules():
        if layer in four_bit:
            weight = _expanded(layer)
        elif type(layer) is Conv1D:
            weight = layer.weight.T.contiguous()
        elif type(layer) is torch.nn.Linear and (layer is not head or network.can_generate()):
            weight = layer.weight
        else:
            continue
        blocked = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
        layer.forward = partial(_blocked_linear, blocked, layer.bias)
        if layer is not head:
            layer.weight = torch.nn.Parameter(weight.new_empty(0), requires_grad=False)


def _blocked_linear(weight: Tensor, bias: Tensor | None, states: Tensor) -> Tensor:
    import torch

    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")


def _small_four_bit_layers(network: Any) -> set[Any]:
    """A CPU unpacks 4-bit weights at every use. A small model has room to do it once."""
    layers = {layer for layer in network.modules() if hasattr(layer, "quant_storage")}
    small = sum(layer.in_features * layer.out_features for layer in layers) <= _MAX_EXPANDED_WEIGHTS
    return layers if small else set()


def _expanded(layer: Any) -> Tensor:
    from bitsandbytes.functional import dequantize_4bit

    return dequantize_4bit(layer.weight.data, layer.weight.quant_state).float()


def quicken_training(network: Any) -> None:
    import torch

    if network.device.type != "cpu":
        return
    for layer in _small_four_bit_layers(network):
        layer.forward = partial(torch.nn.functional.linear, weight=_expanded(layer), bias=layer.bias)
    for layer in network.modules():
        if type(layer) is torch.nn.Dropout:
            layer.forward = partial(_dropout_layer, layer)  # type: ignore[method-assign]


def _dropout_layer(layer: Any, states: Tensor) -> Tensor:
    return dropout(states, layer.p if layer.training else 0)
