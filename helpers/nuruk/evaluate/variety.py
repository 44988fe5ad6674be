"""What generated rows are like, apart from what a classifier learns from them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from nuruk import models, score, text


def distinct_2(texts: Sequence[str], language: str) -> float:
    """The share of the texts' bigrams that differ. It falls as texts are added, so compare equal numbers."""
    bigrams = [bigram for one in texts for bigram in pairwise(text.tokens(one, language))]
    return len(set(bigrams)) / len(bigrams) if bigrams else np.nan


def keyword_retention(rows: pd.DataFrame) -> float:
    """Of the rows with a text and with keywords to keep, the share that has them all, in order."""
    asked = [row for row in rows.itertuples() if isinstance(row.text, str) and row.keywords]
    return pd.Series([text.has_keywords(row.text, row.keywords, ordered=True) for row in asked]).mean()


def keyword_coverage(rows: pd.DataFrame) -> pd.Series:
    """The share of each row's keywords that its text holds; missing without a text or without keywords."""
    shares = [
        np.mean([text.has_keywords(row.text, [keyword]) for keyword in row.keywords])
        if isinstance(row.text, str) and row.keywords
        else np.nan
        for row in rows.itertuples()
    ]
    return pd.Series(shares, rows.index, dtype=float)


def describe_added(
    added: pd.DataFrame, originals: pd.DataFrame, others: pd.DataFrame, model: models.Model, language: str
) -> pd.DataFrame:
    """For each `arm`: label drift as a judge trained on `others` sees it, and two kinds of diversity."""
    judged = score.label_chances(model, others, added.text).idxmax(axis=1).to_numpy()
    arms = added.assign(
        label_drift=judged != added.label.to_numpy(), novelty=score.novelty(model, added.text, originals.text)
    ).groupby("arm", sort=False)
    return arms[["label_drift", "novelty"]].mean().assign(distinct_2=arms.text.apply(distinct_2, language))
