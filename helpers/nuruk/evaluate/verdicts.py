"""Whether added rows help: one word, with the gain and the interval behind it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from scipy.stats import t

from nuruk.errors import NurukError
from nuruk.evaluate.intervals import differences
from nuruk.evaluate.metrics import summarise

SMALLEST_GAIN = 0.02
_FOR_POWER = (1.96 + 0.84) / 1.96  # to find a gain four times in five, and not only every other time


@dataclass(frozen=True)
class Verdict:
    """`test_rows_needed` would settle a gain of this size, or of two points. None if nothing is left open."""

    word: str
    metric: str
    control: float
    gain: float
    low: float
    high: float
    test_rows_needed: int | None


def verdict(scores: pd.DataFrame, arm: str, metric: str = "accuracy") -> Verdict:
    """`arm` against `control`. The interval holds both the bootstrap's and Student's over the seeds.

    A bootstrap of a few seeds takes their spread as known, and so is too sure where training is unsteady.
    """
    pair = scores[scores.arm.isin([arm, "control"])]
    by_seed = summarise(pair, [metric]).pivot(index="seed", columns="arm", values="value")
    if len(by_seed) < 2:
        raise NurukError("A verdict needs two seeds or more.")
    found = differences(pair, metric, "control").iloc[0]
    reach = t.ppf(0.975, len(by_seed) - 1) * (by_seed[arm] - by_seed.control).sem()
    low, high = min(found.low, found.value - reach), max(found.high, found.value + reach)
    word = "helps" if low > 0 else "hurts" if high < 0 else "no evidence"
    needed = None
    if word == "no evidence" and max(high, -low) > SMALLEST_GAIN:
        shrinkage = _FOR_POWER * (high - low) / 2 / max(abs(found.value), SMALLEST_GAIN)
        needed = round(pair.row.nunique() * max(shrinkage**2, 2))
    return Verdict(
        word, metric, float(by_seed.control.mean()), float(found.value), float(low), float(high), needed
    )


def false_helps(test_rows: int, seeds: int, seed_noise: float, runs: int) -> float:
    """How often the verdict is "helps" between two simulated arms that are equally good.

    On a logit scale, rows differ in how hard they are, each arm has rows that suit it, and each training
    run is lucky or not by `seed_noise`.
    """
    generator, shape = np.random.default_rng(0), (2, seeds, test_rows)
    levels = [["control", "grown"], range(seeds), range(test_rows)]
    frame = pd.MultiIndex.from_product(levels, names=["arm", "seed", "row"]).to_frame(index=False)
    frame = frame.assign(dataset="simulated", size=0, group=frame.row)

    def helps() -> bool:
        ease = generator.normal(2, 3, test_rows) + generator.normal(0, 1, (2, 1, test_rows))
        right = ease + generator.normal(0, seed_noise, (2, seeds, 1)) + generator.logistic(size=shape) > 0
        return verdict(frame.assign(accuracy=right.ravel().astype(float)), "grown").word == "helps"

    return sum(helps() for _ in range(runs)) / runs
