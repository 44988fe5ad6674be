"""Choosing, from more candidates than are needed, those that fit their label and add the most."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nuruk import models, score
from nuruk.dealing import in_turns
from nuruk.filters.marks import mark

type Quota = int | Mapping[str, int]
# A judge that has seen a few rows a label is often wrong about the very candidates that would teach most.
_MIN_SHARE_OF_BEST = 0.5


def _dealt(rows: pd.DataFrame, quota: Quota) -> pd.DataFrame:
    """Rows from the labels in turn, until there are `quota` in all, or until each label has its own."""
    turns = in_turns(rows, "label")
    if isinstance(quota, Mapping):
        return turns[turns.groupby("label").cumcount().to_numpy() < turns.label.map(quota).to_numpy()]
    return turns.head(quota)


def mark_off_label(rows: pd.DataFrame, originals: pd.DataFrame, model: models.Model) -> pd.DataFrame:
    def doubted(candidates: pd.DataFrame) -> np.ndarray:
        chances = score.label_chances(model, originals, candidates.text)
        return score.of_own_label(chances, candidates.label) < _MIN_SHARE_OF_BEST * chances.to_numpy().max(1)

    return mark(rows, "off_label", doubted)


def mark_surplus(
    rows: pd.DataFrame, originals: pd.DataFrame, model: models.Model, quota: Quota
) -> pd.DataFrame:
    """Leave `quota` rows: the labels in turn, each taking the candidate least like all that is there."""

    def unchosen(candidates: pd.DataFrame) -> np.ndarray:
        vectors, labels = score.embed(model, candidates.text), candidates.label.to_numpy()
        distances = score.novelty(model, candidates.text, originals.text)
        waiting = np.ones(len(candidates), dtype=bool)
        for label in _dealt(candidates, quota).label:
            chosen = np.where(waiting & (labels == label), distances, -np.inf).argmax()
            waiting[chosen] = False
            distances = np.minimum(distances, 1 - vectors @ vectors[chosen])
        return waiting

    return mark(rows, "surplus", unchosen)


def mark_over_quota(rows: pd.DataFrame, quota: Quota, seed: int) -> pd.DataFrame:
    """Leave `quota` rows: the labels in turn, each using up one `arm` before the next, its sources in turn.

    A label that is added to less than the others is predicted less, which can cost more than the rest gain.
    """

    def unchosen(candidates: pd.DataFrame) -> np.ndarray:
        arms = candidates.reset_index(drop=True).groupby("arm", sort=False)
        queue = pd.concat(in_turns(own.sample(frac=1, random_state=seed), "source") for _, own in arms)
        return ~np.isin(np.arange(len(queue)), _dealt(queue, quota).index)

    return mark(rows, "surplus", unchosen)
