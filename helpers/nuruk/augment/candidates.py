"""The shape in which every method of paper 4's notebook hands over its sentences."""

from collections.abc import Sequence
from typing import Any

import pandas as pd


def candidate_rows(rows: pd.DataFrame, texts: Sequence[Sequence[str]], **columns: Any) -> pd.DataFrame:
    """A row for each of a row's `texts`. One with none stays, without text, for the funnel to count."""
    listed = rows[["source", "label", "keywords"]].assign(**columns, text=list(texts))
    return listed.explode("text", ignore_index=True)
