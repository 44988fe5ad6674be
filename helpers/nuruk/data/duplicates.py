"""Finding texts that are the same, or nearly."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nuruk import text

NEAR_DUPLICATE = 90  # per cent of characters in common, spacing and punctuation aside
_NEIGHBOURS = 4
_PAIR_KINDS = 1021
_ROWS_AT_ONCE = 512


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
