"""Faster forms of a network's layers on a CPU. None rounds a weight."""

from collections.abc import Iterator
from functools import partial
from typing import Any

lazy import torch
lazy from bitsandbytes.functional import dequantize_4bit
lazy from torch import Tensor
lazy from transformers.pytorch_utils import Conv1D

from nuruk import linear, packing
from nuruk.dropout import dropout

_TYPICAL_ROWS = 64
_MIN_WIDTH = 64  # for an adapter's thin matrices, calling oneDNN costs more than it saves
_MAX_EXPANDED_WEIGHTS = 400_000_000


def _onednn_suits(network: Any) -> bool:
    # Other architectures may read a layer's weight without calling the layer.
    known = packing.suits(network) or network.config.model_type in ("t5", "longt5")
    return known and network.device.type == "cpu" and torch.backends.mkldnn.is_available()


def _matrices(network: Any) -> Iterator[tuple[Any, Tensor]]:
    """Each linear layer, with its weight as outputs × inputs."""
    four_bit = _small_four_bit_layers(network)
    for layer in network.modules():
        if layer in four_bit:
            yield layer, _expanded(layer)
        elif type(layer) is Conv1D:
            yield layer, layer.weight.T
        elif type(layer) is torch.nn.Linear:
            yield layer, layer.weight


def lay_out_weights(network: Any) -> None:
    """Put matrices into oneDNN's blocked order once, not on every call. For inference only."""
    if not _onednn_suits(network):
        return
    head = network.get_output_embeddings()
    for layer, weight in _matrices(network.requires_grad_(False)):
        if layer is head and not network.can_generate():
            continue
        blocked = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), _TYPICAL_ROWS)
        layer.forward = partial(linear.product, blocked, layer.bias)
        if layer is not head:
            layer.weight = torch.nn.Parameter(weight.new_empty(0), requires_grad=False)


def _small_four_bit_layers(network: Any) -> set[Any]:
    """A CPU unpacks 4-bit weights at every use. A small model has room to do it once."""
    layers = {layer for layer in network.modules() if hasattr(layer, "quant_storage")}
    small = sum(layer.in_features * layer.out_features for layer in layers) <= _MAX_EXPANDED_WEIGHTS
    return layers if small else set()


def _expanded(layer: Any) -> Tensor:
    return dequantize_4bit(layer.weight.data, layer.weight.quant_state).float()


def quicken_training(network: Any) -> None:
    if network.device.type != "cpu":
        return
    onednn, four_bit = _onednn_suits(network), _small_four_bit_layers(network)
    product = linear.differentiable_product if onednn else _plain_product
    for layer, weight in _matrices(network):
        # The transpose of a weight that is being trained would have to be taken again at every step.
        if (onednn or layer in four_bit) and min(weight.shape) >= _MIN_WIDTH and weight.is_leaf:
            layer.forward = partial(product, weight, layer.bias)
    for layer in network.modules():
        if type(layer) is torch.nn.Dropout:
            layer.forward = partial(_dropout_layer, layer)  # type: ignore[method-assign]


def _plain_product(weight: Tensor, bias: Tensor | None, states: Tensor) -> Tensor:
    return torch.nn.functional.linear(states, weight, bias)


def _dropout_layer(layer: Any, states: Tensor) -> Tensor:
    return dropout(states, layer.p if layer.training else 0)
