"""A classifier's results label by label, and the cheap screening of methods."""

from collections.abc import Mapping

import pandas as pd

from nuruk import models, score


def screen(arms: Mapping[str, pd.DataFrame], validation: pd.DataFrame, encoder: models.Model) -> pd.DataFrame:
    """A linear judge's results on `validation` after learning each arm's rows, the best first.

    A few rows often tie on `accuracy`. Then the mean reciprocal rank of the right label decides.
    """

    def measured(rows: pd.DataFrame) -> dict[str, float]:
        ranks = score.label_chances(encoder, rows, validation.text).rank(
            axis=1, ascending=False, method="max"
        )
        own = pd.Series(score.of_own_label(ranks, validation.label))
        return {
            "rows": len(rows),
            "accuracy": (own == 1).mean(),
            "reciprocal_rank": (1 / own).fillna(0).mean(),
        }

    table = pd.DataFrame.from_dict({arm: measured(rows) for arm, rows in arms.items()}, orient="index")
    return table.sort_values(["accuracy", "reciprocal_rank"], ascending=False)


def gain_by_label(scores: pd.DataFrame, arm: str) -> pd.DataFrame:
    """The share of each label's test rows that `control` and `arm` get right, the largest gain first."""
    table = scores.pivot_table("accuracy", "label", "arm")[["control", arm]].rename_axis(columns=None)
    table.insert(0, "test_rows", scores.groupby("label").row.nunique())
    return table.assign(gain=table[arm] - table.control).sort_values("gain", ascending=False, kind="stable")


def confusions(scores: pd.DataFrame, arm: str, most: int = 8) -> pd.DataFrame:
    """How many test rows of a label are taken for another, as the mean over seeds."""
    wrong = scores[scores.label != scores.predicted]
    counts = {
        name: wrong[wrong.arm == name].value_counts(["label", "predicted"]) for name in ("control", arm)
    }
    table = pd.DataFrame(counts).fillna(0) / scores.seed.nunique()
    return table.loc[table.sum(axis=1).nlargest(most).index]
