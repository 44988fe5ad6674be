"""From the scores of test rows to the measurements of a run."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.metrics import f1_score

from nuruk.evaluate.overlap import BY_WORDS, bleu1
from nuruk.text import Span


def setting(scores: pd.DataFrame) -> list[str]:
    """The columns that arms must share to be compared. `total` counts the rows after augmentation."""
    return ["dataset", "size", *(["total"] if "total" in scores else [])]


def classification_rows(predicted: Sequence[Any], labels: Sequence[Any]) -> pd.DataFrame:
    rows = pd.DataFrame({"label": list(labels), "predicted": list(predicted)})
    return rows.assign(accuracy=(rows.label == rows.predicted).astype(float))


def macro_f1(rows: pd.DataFrame) -> float:
    return float(f1_score(rows.label, rows.predicted, average="macro", zero_division=0))


def span_f1(predicted: Sequence[Sequence[Span]], marked: Sequence[Sequence[Span]]) -> float:
    """Micro F1 over spans that match exactly."""
    ours, theirs = (
        {(row, *span) for row, spans in enumerate(side) for span in spans} for side in (predicted, marked)
    )
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else np.nan


def summarise(scores: pd.DataFrame, metrics: Sequence[str]) -> pd.DataFrame:
    """One measurement a row. A metric is the mean of its column, except those that need the whole set."""
    whole_set: dict[str, Callable[[pd.DataFrame], float]] = {"macro_f1": macro_f1, "bleu1": bleu1}
    whole_set[f"bleu1{BY_WORDS}"] = lambda rows: bleu1(rows, BY_WORDS)
    columns = ["dataset", "arm", *setting(scores)[1:], "seed"]
    return pd.DataFrame(
        {
            **dict(zip(columns, run, strict=True)),
            "metric": metric,
            "value": whole_set[metric](rows) if metric in whole_set else rows[metric].mean(),
        }
        for run, rows in scores.groupby(columns, sort=False)
        for metric in metrics
    )
