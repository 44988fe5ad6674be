"""A linear layer on oneDNN, with its gradients.

PyTorch multiplies with MKL, which leaves the widest instructions unused on AMD processors. The operator here
is the one that `torch.compile` emits; calling it directly needs no compiler.
"""

from functools import cache
from typing import Any

lazy import torch
lazy from torch import Tensor


def product(weight: Tensor, bias: Tensor | None, states: Tensor) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")


def differentiable_product(weight: Tensor, bias: Tensor | None, states: Tensor) -> Tensor:
    tokens = _function().apply(weight, bias, states.flatten(0, -2))
    # An adapter adds to this in place, which on a view would cost a copy.
    return tokens if states.ndim == 2 else tokens.unflatten(0, states.shape[:-1])


@cache
def _function() -> Any:
    class Product(torch.autograd.Function):
        @staticmethod
        def forward(context: Any, weight: Tensor, bias: Tensor | None, states: Tensor) -> Tensor:
            context.save_for_backward(weight, states if context.needs_input_grad[0] else None)
            return product(weight, bias, states)

        @staticmethod
        def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
            (gradient,), (weight, states) = gradients, context.saved_tensors
            for_weight, for_bias, for_states = context.needs_input_grad
            return (
                product(states.T, None, gradient.T) if for_weight else None,
                gradient.sum(0) if for_bias else None,
                product(weight.T, None, gradient) if for_states else None,
            )

    return Product
