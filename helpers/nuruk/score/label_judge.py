"""A cheap judge of labels: linear, on frozen embeddings and on the letters themselves."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
lazy from scipy.sparse import hstack
lazy from sklearn.feature_extraction.text import TfidfVectorizer
lazy from sklearn.linear_model import LogisticRegression

from nuruk import models
from nuruk.score.embeddings import embed

_WEAK_PENALTY = 1 / 30


def label_chances(model: models.Model, labelled: pd.DataFrame, texts: Sequence[str]) -> pd.DataFrame:
    """A row a text and a column a label, learnt from the `text` and `label` of `labelled`.

    Runs of letters carry what a sentence encoder blurs, such as the ending that makes a Korean question.
    """
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True).fit(labelled.text)
    known, new = (hstack([letters.transform(t), embed(model, t)]).tocsr() for t in (labelled.text, texts))
    with warnings.catch_warnings():
        # With a row or two a label, scikit-learn suspects a regression problem.
        warnings.filterwarnings("ignore", "The number of unique classes")
        judge = LogisticRegression(alpha=_WEAK_PENALTY, max_iter=1000).fit(known, labelled.label)
    return pd.DataFrame(judge.predict_proba(new), columns=judge.classes_)


def of_own_label(by_label: pd.DataFrame, labels: Sequence[str]) -> np.ndarray:
    """Each row's value in the column of its label; missing where there is no such column."""
    columns = by_label.columns.get_indexer(labels)
    return np.where(columns < 0, np.nan, by_label.to_numpy()[np.arange(len(by_label)), columns])
