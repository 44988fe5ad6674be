"""Dealing rows out evenly."""

import pandas as pd


def in_turns(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The first row of each value of `column`, then the second of each, and so on."""
    return rows.iloc[rows.groupby(column).cumcount().to_numpy().argsort(kind="stable")]
