"""95% intervals from a bootstrap over seeds and over groups of test rows."""

from typing import Any

import numpy as np
import pandas as pd

from nuruk.evaluate.metrics import setting

DRAWS = 2000


def _bootstrap(values: pd.Series) -> dict[str, float]:
    """`values` is indexed by seed, group and row; missing ones are left out."""
    cells = values.groupby(["seed", "group"])
    sums, counts = (table.unstack(fill_value=0).to_numpy() for table in (cells.sum(), cells.count()))
    generator = np.random.default_rng(0)
    seeds, groups = (generator.multinomial(n, np.full(n, 1 / n), DRAWS).astype(float) for n in sums.shape)
    with np.errstate(invalid="ignore"):
        means = ((seeds @ sums) * groups).sum(1) / ((seeds @ counts) * groups).sum(1)
    low, high = np.nanpercentile(means, [2.5, 97.5])
    return {"value": values.mean(), "low": low, "high": high}


def _by_arm(scores: pd.DataFrame, metric: str) -> dict[tuple[Any, ...], pd.Series]:
    indexed = scores.set_index(["seed", "group", "row"])
    return dict(iter(indexed.groupby([*setting(scores), "arm"], sort=False)[metric]))


def intervals(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Each arm's mean of a metric that every test row has."""
    return pd.DataFrame(
        dict(zip(setting(scores), where, strict=True)) | {"arm": arm, "metric": metric} | _bootstrap(values)
        for (*where, arm), values in _by_arm(scores, metric).items()
    )


def differences(scores: pd.DataFrame, metric: str, baseline: str) -> pd.DataFrame:
    """Each arm less `baseline`, paired by seed and test row, with a verdict."""
    arms = _by_arm(scores, metric)
    table = pd.DataFrame(
        dict(zip(setting(scores), where, strict=True))
        | {"arm": arm, "baseline": baseline, "metric": metric}
        | _bootstrap(values - arms[*where, baseline])
        for (*where, arm), values in arms.items()
        if arm != baseline
    )
    return table.assign(verdict=np.select([table.low > 0, table.high < 0], ["higher", "lower"], "undecided"))
