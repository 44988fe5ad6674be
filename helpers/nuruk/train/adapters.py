"""LoRA adapters, through peft."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

lazy import peft
lazy import torch
lazy from torch import Tensor

from nuruk.errors import NurukError

ALL_LAYERS = "all-linear"


@dataclass(frozen=True)
class Lora:
    """`layers` names the matrices that get an adapter, such as "q_proj"."""

    rank: int = 8
    alpha: int = 16
    dropout: float = 0.05
    layers: Sequence[str] = (ALL_LAYERS,)


def with_adapter(network: Any, lora: Lora) -> Any:
    names = {name.rpartition(".")[2] for name, _ in network.named_modules()}
    if unknown := [layer for layer in lora.layers if layer not in {ALL_LAYERS, *names}]:
        raise NurukError(f"The model has no layer {', '.join(unknown)} to adapt; {ALL_LAYERS} suits any.")
    config = peft.LoraConfig(
        r=lora.rank,
        lora_alpha=lora.alpha,
        lora_dropout=lora.dropout,
        target_modules=ALL_LAYERS if ALL_LAYERS in lora.layers else list(lora.layers),
        # GPT-2 keeps its matrices transposed.
        fan_in_fan_out=any(type(module).__name__ == "Conv1D" for module in network.modules()),
    )
    return peft.get_peft_model(network, config)


def add_in_place(network: Any) -> None:
    """peft makes three arrays the size of a layer's output on the way to the sum. This makes none."""
    for layer in network.modules():
        plain = isinstance(layer, peft.tuners.lora.LoraLayer) and layer.lora_A and not layer.lora_variant
        if plain and network.dtype == torch.float32 and layer.lora_B["default"].bias is None:
            layer.forward = partial(_adapted, layer)


def _adapted(layer: Any, states: Tensor) -> Tensor:
    tokens = states.flatten(0, -2)
    narrow = layer.lora_A["default"](layer.lora_dropout["default"](tokens))
    output = layer.base_layer(tokens)
    output.addmm_(narrow, layer.lora_B["default"].weight.T, alpha=layer.scaling["default"])
    return output.unflatten(0, states.shape[:-1])
