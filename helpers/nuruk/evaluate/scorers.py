"""Checking a scorer against people, or against another scorer."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.stats import spearmanr
lazy from sklearn.metrics import roc_auc_score

_DRAWS = 500

type Scores = Sequence[float | None]


def _with_interval(statistic: Callable[[Any, Any], float], scores: Scores, truth: Scores) -> dict[str, float]:
    """Over the rows that have both. The interval is 95%, from a bootstrap over them."""
    both = pd.DataFrame({"score": list(scores), "truth": list(truth)}, dtype=float).dropna().to_numpy()

    def of(rows: np.ndarray) -> float:
        return statistic(*rows.T) if len(rows) and np.ptp(rows, axis=0).all() else np.nan

    drawn = np.random.default_rng(0).choice(both, (_DRAWS, len(both)))
    low, high = pd.Series([of(rows) for rows in drawn]).quantile([0.025, 0.975])
    return {"rows": len(both), "value": of(both), "low": low, "high": high}


def spearman(scores: Scores, ratings: Scores) -> dict[str, float]:
    return _with_interval(lambda x, y: spearmanr(x, y).statistic, scores, ratings)


def pearson(scores: Scores, others: Scores) -> dict[str, float]:
    return _with_interval(lambda x, y: np.corrcoef(x, y)[0, 1], scores, others)


def auc(scores: Scores, labels: Scores) -> dict[str, float]:
    """The chance that a true row scores above a false one."""
    return _with_interval(lambda x, y: roc_auc_score(y, x), scores, labels)
