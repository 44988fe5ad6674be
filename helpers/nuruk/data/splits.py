"""Samples and splits. They keep each row's index, so that a row can be traced to its source."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nuruk import progress, text
from nuruk.errors import NurukError
from nuruk.turns import in_turns

NEAR_DUPLICATE = 90  # per cent of characters in common, spacing and punctuation aside
_NEIGHBOURS = 4
_PAIR_KINDS = 1021
_ROWS_AT_ONCE = 512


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


def _letter_pairs(keys: Sequence[str]) -> np.ndarray:
    """Two rows' product is at least the number of pairs of adjacent letters that their texts share."""
    counts = np.zeros((len(keys), _PAIR_KINDS), np.float32)
    for row, key in zip(counts, keys, strict=True):
        letters = np.frombuffer(key.encode("utf-32-le"), np.uint32)
        row[:] = np.bincount((letters[:-1] * 37 + letters[1:]) % _PAIR_KINDS, minlength=_PAIR_KINDS)
    return np.sqrt(counts)


def near_duplicates(texts: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Whether each text is the same, or nearly, as one of `others`."""
    from rapidfuzz import fuzz, process

    own, known = (np.array([text.match_key(one) for one in side], dtype=object) for side in (texts, others))
    # Each letter that is not in common breaks at most one shared pair, so most texts need no comparing.
    least_share = NEAR_DUPLICATE / 200 - (1 - NEAR_DUPLICATE / 100)
    own_least, known_least = (
        np.array([least_share * len(key) - 1 for key in side], np.float32) for side in (own, known)
    )
    known_pairs, found = _letter_pairs(list(known)), np.zeros(len(own), dtype=bool)
    for start in range(0, len(own), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        shared = _letter_pairs(list(own[part])) @ known_pairs.T
        rows, columns = np.nonzero(shared >= own_least[part, None] + known_least)
        alike = process.cpdist(
            own[part][rows], known[columns], scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE
        )
        found[start + rows[alike > 0]] = True
    return found


def similar_groups(texts: Sequence[str]) -> np.ndarray:
    """A number for each text, which near-duplicates share.

    Each is compared only with its neighbours when sorted from the front and from the back, so a pair that
    differs at both ends can be missed. `without_leaks` misses none.
    """
    from rapidfuzz import fuzz, process
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    codes, distinct = pd.factorize(np.array([text.match_key(one) or one for one in texts], dtype=object))
    backwards = np.array([key[::-1] for key in distinct], dtype=object)
    orders = [np.argsort(keys, kind="stable") for keys in (distinct, backwards)]
    steps = range(1, _NEIGHBOURS + 1)
    ones, others = np.hstack([[order[:-step], order[step:]] for order in orders for step in steps])
    alike = (
        process.cpdist(distinct[ones], distinct[others], scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE) > 0
    )
    links = coo_array((alike[alike], (ones[alike], others[alike])), shape=(len(distinct),) * 2)
    return connected_components(links, directed=False)[1][codes]


def without_leaks(rows: pd.DataFrame, held_out: pd.DataFrame, column: str = "text") -> pd.DataFrame:
    """The rows that are no near-duplicate of a held-out row. Says how many were."""
    leaking = near_duplicates(rows[column], held_out[column])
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
