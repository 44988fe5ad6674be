"""Samples and splits. They keep each row's index, so that a row can be traced to its source."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from nuruk import progress, text
from nuruk.errors import NurukError

NEAR_DUPLICATE = 90  # per cent of characters in common, spacing and punctuation aside


def balanced(rows: pd.DataFrame, label: str, seed: int, size: int | None = None) -> pd.DataFrame:
    """The rows shuffled, then dealt label by label: any first N are balanced, and hold every smaller N."""
    if size is not None and size > len(rows):
        raise NurukError(f"{size:,} rows were asked for, but there are only {len(rows):,}.")
    shuffled = rows.sample(frac=1, random_state=seed)
    return shuffled.iloc[np.argsort(shuffled.groupby(label).cumcount().to_numpy(), kind="stable")[:size]]


def _shuffled_groups(rows: pd.DataFrame, group: str, seed: int) -> pd.Series:
    """Each group's number of rows, in a random order of the groups."""
    return rows.groupby(group, sort=False).size().sample(frac=1, random_state=seed)


def sample_groups(rows: pd.DataFrame, group: str, size: int, seed: int) -> pd.DataFrame:
    """Whole groups, until there are `size` rows or no more."""
    sizes = _shuffled_groups(rows, group, seed)
    return rows[rows[group].isin(sizes.index[sizes.cumsum() - sizes < size])]


def split(rows: pd.DataFrame, shares: Mapping[str, float], group: str, seed: int) -> pd.DataFrame:
    """Add a `split` column. A group is never divided, and every split gets at least one."""
    sizes = _shuffled_groups(rows, group, seed)
    if len(sizes) < len(shares):
        raise NurukError(f"{len(sizes)} groups of rows cannot fill {len(shares)} splits.")
    middles = (sizes.cumsum() - sizes / 2).to_numpy() / len(rows)
    names: list[str] = []
    reached = 0.0
    for later, (name, share) in zip(reversed(range(len(shares))), shares.items(), strict=True):
        reached += share / sum(shares.values())
        end = int(np.clip(np.searchsorted(middles, reached), len(names) + 1, len(sizes) - later))
        names += [name] * (end - len(names))
    return rows.assign(split=rows[group].map(dict(zip(sizes.index, names, strict=True))))


def near_duplicates(texts: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Whether each text is the same, or nearly, as one of `others`."""
    from rapidfuzz import fuzz, process

    known = [text.match_key(other) for other in others]
    matches = (
        process.extractOne(text.match_key(item), known, scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE)
        for item in texts
    )
    return np.array([match is not None for match in matches], dtype=bool)


def without_leaks(rows: pd.DataFrame, held_out: pd.DataFrame, column: str = "text") -> pd.DataFrame:
    """The rows that are no near-duplicate of a held-out row. Says how many were."""
    leaking = near_duplicates(rows[column], held_out[column])
    progress.say(f"Left out as near-duplicates of held-out rows: {leaking.sum():,} of {len(rows):,}.")
    return rows[~leaking]
