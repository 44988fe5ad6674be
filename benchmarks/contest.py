"""What every job of the benchmark has in common."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import transformers

from nuruk import gpu, models

# Does what is not timed, such as loading weights, and returns the work that is.
type Entrant = Callable[[], Callable[[], Any]]


@dataclass(frozen=True)
class Contest:
    """`compare(ours, theirs)` gives their difference and the most that is allowed.

    `operations(ours)` counts the floating-point operations in the linear layers that the job needs.
    """

    ours: Entrant
    baselines: dict[str, Entrant]
    compare: Callable[[Any, Any], tuple[float, float]]
    operations: Callable[[Any], float]


def draw(rows: pd.DataFrame, size: int, tuning: bool) -> pd.DataFrame:
    """Code is tuned on the odd rows and reported on the even ones."""
    return rows.iloc[int(tuning) :: 2].sample(size, random_state=0)


def chunks(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def share_unequal(ours: Sequence[Any], theirs: Sequence[Any]) -> tuple[float, float]:
    return sum(a != b for a, b in zip(ours, theirs, strict=True)) / len(ours), 0


def stock(auto: str, name: str, **options: Any) -> Any:
    """A network as transformers loads it, in the precision and on the device that nuruk would choose."""
    half = auto == "AutoModelForCausalLM" and gpu.uses_bf16()
    dtype = "bfloat16" if half else "float32"
    return getattr(transformers, auto).from_pretrained(name, dtype=dtype, **options).to(models.device())


def matrix_size(module: Any) -> int:
    """The weights in a module's linear layers; a token costs two operations for each."""
    return sum(
        layer.in_features * layer.out_features for layer in module.modules() if hasattr(layer, "in_features")
    )
