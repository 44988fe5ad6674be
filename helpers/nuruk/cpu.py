"""Faster forms of two layers on a CPU. Neither rounds a weight."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from nuruk import packing

if TYPE_CHECKING:
    from torch import Tensor

_TYPICAL_ROWS = 64
_DROPOUT_LEVELS = 2**16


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
    head = network.get_output_embeddings()
    for layer in network.requires_grad_(False).modules():
        if type(layer) not in (torch.nn.Linear, Conv1D) or (layer is head and not network.can_generate()):
            continue
        weight = layer.weight.T.contiguous() if isinstance(layer, Conv1D) else layer.weight
        blocked = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
        layer.forward = partial(_blocked_linear, blocked, layer.bias)
        if layer is not head:
            layer.weight = torch.nn.Parameter(weight.new_empty(0), requires_grad=False)


def _blocked_linear(weight: Tensor, bias: Tensor | None, states: Tensor) -> Tensor:
    import torch

    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")


def quicken_dropout(network: Any) -> None:
    """PyTorch draws a random number for each unit, on one core. Here a draw serves four units."""
    import torch

    for layer in network.modules():
        if type(layer) is torch.nn.Dropout and 0 < layer.p < 1 and network.device.type == "cpu":
            layer.forward = partial(_dropout, layer)


def _dropout(layer: Any, states: Tensor) -> Tensor:
    import torch

    if not layer.training:
        return states
    draws = torch.empty(states.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    levels = draws.view(torch.int16)[: states.numel()].view(states.shape).to(states.dtype)
    dropped = min(round(layer.p * _DROPOUT_LEVELS), _DROPOUT_LEVELS - 1)
    return states * levels.ge_(dropped - _DROPOUT_LEVELS // 2).mul_(_DROPOUT_LEVELS / (_DROPOUT_LEVELS - dropped))
