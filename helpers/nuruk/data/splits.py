"""Samples and splits. They keep each row's index, so that a row can be traced to its source."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from nuruk import progress
from nuruk.data.duplicates import near_duplicates
from nuruk.dealing import in_turns
from nuruk.errors import NurukError


class Parts(NamedTuple):
    """The first N rows of `train` are a balanced sample, for any N."""

    train: pd.DataFrame
    validation: pd.DataFrame
    test: pd.DataFrame


def balanced(
    rows: pd.DataFrame, label: str, seed: int, size: int | None = None, *, group: str | None = None
) -> pd.DataFrame:
    """The rows shuffled, then dealt label by label: any first N are balanced, and hold every smaller N.

    With `group`, a label gives one row of each of its groups before a second of any.
    """
    if size is not None and size > len(rows):
        raise NurukError(f"{size:,} rows were asked for, but there are only {len(rows):,}.")
    shuffled = rows.sample(frac=1, random_state=seed)
    return in_turns(in_turns(shuffled, group) if group else shuffled, label).iloc[:size]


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


def without_leaks(rows: pd.DataFrame, held_out: pd.DataFrame) -> pd.DataFrame:
    """The rows that are no near-duplicate of a held-out row. Says how many were."""
    leaking = near_duplicates(rows.text, held_out.text)
    progress.say(f"Left out as near-duplicates of held-out rows: {leaking.sum():,} of {len(rows):,}.")
    return rows[~leaking]


def _hold_out(rows: pd.DataFrame, size: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`size` rows from as many groups as can be spared, and the rows that are unrelated to them."""
    groups = _shuffled_groups(rows, "group", seed=0).index
    apart = rows.group.isin(groups[: min(size, len(groups) // 2)])
    if apart.sum() < size:
        raise NurukError(f"{size:,} rows cannot be held out: half of the data is only {apart.sum():,}.")
    held = in_turns(rows[apart].sample(frac=1, random_state=0), "group").head(size)
    return held, without_leaks(rows[~apart], held)


def divide(rows: pd.DataFrame, train: int, validation: int, test: int) -> Parts:
    """Labelled rows in three parts that share no `group`. `train` is the least; it gets all that is left."""
    if not {"text", "label"} <= set(rows):
        raise NurukError("This data set has no labelled texts.")
    test_rows, rest = _hold_out(rows if "group" in rows else rows.assign(group=range(len(rows))), test)
    validation_rows, rest = _hold_out(rest, validation)
    if len(rest) < train:
        raise NurukError(f"{train:,} training rows were asked for, but only {len(rest):,} are not held out.")
    return Parts(balanced(rest, "label", seed=0, group="group"), validation_rows, test_rows)
