"""The faults that any generated text can have."""

import pandas as pd

from nuruk import text
from nuruk.filters.marks import mark


def mark_generated(rows: pd.DataFrame, language: str, column: str = "text") -> pd.DataFrame:
    rows = mark(rows, "empty", lambda r: [not (isinstance(t, str) and text.match_key(t)) for t in r[column]])
    return mark(rows, "wrong_language", lambda r: r[column].map(text.language_of) != language)
