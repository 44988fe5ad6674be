"""95% intervals from a bootstrap over seeds and over groups of test rows."""

from typing import Any

import numpy as np
import pandas as pd

from nuruk.evaluate.metrics import setting

DRAWS = 2000


def _weights(seeds: int, groups: int) -> list[np.ndarray]:
    """How often each seed and each group is drawn. The first row takes each once: the estimate itself."""
    generator = np.random.default_rng(0)
    drawn = (generator.multinomial(n, np.full(n, 1 / n), DRAWS) for n in (seeds, groups))
    return [np.vstack([np.ones(counts.shape[1]), counts]) for counts in drawn]


def _means(values: pd.Series) -> np.ndarray:
    """`values` is indexed by seed, group and row; missing ones are left out."""
    cells = values.groupby(["seed", "group"])
    sums, counts = (table.unstack(fill_value=0).to_numpy() for table in (cells.sum(), cells.count()))
    seeds, groups = _weights(*sums.shape)
    with np.errstate(invalid="ignore"):
        return ((seeds @ sums) * groups).sum(1) / ((seeds @ counts) * groups).sum(1)


def _macro_f1s(rows: pd.DataFrame) -> np.ndarray:
    """The mean over seeds of each one's macro F1, counted afresh in every draw."""
    true, predicted = (pd.get_dummies(rows[column], dtype=float) for column in ("label", "predicted"))
    true, predicted = true.align(predicted, axis=1, fill_value=0.0)
    hits, named = (table.groupby(["seed", "group"]).sum() for table in (true * predicted, true + predicted))
    shape = (*hits.index.remove_unused_levels().levshape, -1)
    seeds, groups = _weights(*shape[:2])
    with np.errstate(invalid="ignore"):
        by_label = 2 * (groups @ hits.to_numpy().reshape(shape)) / (groups @ named.to_numpy().reshape(shape))
    return (np.nanmean(by_label, axis=2).T * seeds).mean(1)


def _interval(rows: pd.DataFrame, metric: str, baseline: pd.DataFrame | None = None) -> dict[str, float]:
    # Arms with the same seeds and groups get the same draws, which pairs them.
    if metric == "macro_f1":
        draws = _macro_f1s(rows) - (0 if baseline is None else _macro_f1s(baseline))
    else:
        draws = _means(rows[metric] - (0 if baseline is None else baseline[metric]))
    low, high = np.nanpercentile(draws[1:], [2.5, 97.5])
    return {"value": draws[0], "low": low, "high": high}


def _by_arm(scores: pd.DataFrame) -> dict[tuple[Any, ...], pd.DataFrame]:
    return dict(
        iter(scores.set_index(["seed", "group", "row"]).groupby([*setting(scores), "arm"], sort=False))
    )


def intervals(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Each arm's `macro_f1`, or its mean of a metric that every test row has."""
    return pd.DataFrame(
        dict(zip(setting(scores), where, strict=True))
        | {"arm": arm, "metric": metric}
        | _interval(rows, metric)
        for (*where, arm), rows in _by_arm(scores).items()
    )


def differences(scores: pd.DataFrame, metric: str, baseline: str) -> pd.DataFrame:
    """Each arm less `baseline`, paired by seed and test row, with a verdict."""
    arms = _by_arm(scores)
    table = pd.DataFrame(
        dict(zip(setting(scores), where, strict=True))
        | {"arm": arm, "baseline": baseline, "metric": metric}
        | _interval(rows, metric, arms[*where, baseline])
        for (*where, arm), rows in arms.items()
        if arm != baseline
    )
    return table.assign(verdict=np.select([table.low > 0, table.high < 0], ["higher", "lower"], "undecided"))
