"""Measures of the machine and of this process."""

import resource
import sys
import timeit

lazy import torch

from nuruk import models

_SIDE = 2048


def peak_mb() -> int:
    """The most memory that this process has held, without any on a GPU."""
    return round(
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    )


def matrix_rate() -> float:
    """Operations a second in the best of several products of two large 32-bit matrices."""
    matrix = torch.randn(_SIDE, _SIDE, device=models.device())
    products = [lambda: matrix @ matrix]
    if matrix.device.type == "cpu" and torch.backends.mkldnn.is_available():
        layer = torch.ops.mkldnn._reorder_linear_weight(matrix, _SIDE)
        products.append(lambda: torch.ops.mkldnn._linear_pointwise(matrix, layer, None, "none", [], ""))
    # Reading an element waits for a GPU to finish.
    times = (timeit.repeat(lambda f=product: f()[0, 0].item(), number=1, repeat=6) for product in products)
    return 2 * _SIDE**3 / min(map(min, times))
