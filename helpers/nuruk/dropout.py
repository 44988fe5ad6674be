"""Dropout that draws a number for each dropped unit. On a CPU, PyTorch slowly draws one for every unit."""

import math

lazy import torch
lazy from torch import Tensor


def dropout(states: Tensor, share: float) -> Tensor:
    if not 0 < share < 1 or states.device.type != "cpu":
        return torch.nn.functional.dropout(states, share)
    # The gaps between dropped units are geometric. Six deviations more than expected reach the end.
    expected = states.numel() * share
    draws = torch.rand(math.ceil(expected + 6 * math.sqrt(expected)) + 6)
    gaps = draws.neg_().log1p_().div_(math.log1p(-share)).long().add_(1)
    places = gaps.cumsum_(0).sub_(1)
    dropped = places[: torch.searchsorted(places, states.numel())]
    return (states.flatten() / (1 - share)).index_fill_(0, dropped, 0).view(states.shape)
