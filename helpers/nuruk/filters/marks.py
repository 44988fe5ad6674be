"""The `reason` column: why a row is left out, or missing if it stays."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


def mark(rows: pd.DataFrame, reason: str, faulty: Callable[[pd.DataFrame], Any]) -> pd.DataFrame:
    """Give `reason` to the faulty rows. `faulty` sees only unmarked rows, so the first reason stands."""
    reasons = rows["reason"].to_numpy(object, copy=True) if "reason" in rows else np.full(len(rows), None)
    open_rows = np.flatnonzero(pd.isna(reasons))
    if len(open_rows):
        reasons[open_rows[np.array(list(faulty(rows.iloc[open_rows])), dtype=bool)]] = reason
    return rows.assign(reason=pd.Series(reasons, index=rows.index, dtype="str"))


def kept(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.reason.isna()]


def funnel(rows: pd.DataFrame, by: str | None = None) -> pd.DataFrame:
    """Rows in, rows lost for each reason, and rows kept; a column for each value of `by`."""
    columns = rows[by].to_numpy() if by else np.full(len(rows), "rows")
    counts = pd.crosstab(rows.reason.fillna("kept").to_numpy(), columns)
    counts.loc["all"] = counts.sum()
    order = ["all", *rows.reason.value_counts().index, "kept"]
    return counts.reindex(order, fill_value=0).rename_axis(index=None, columns=None)
