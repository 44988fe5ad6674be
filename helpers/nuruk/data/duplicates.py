"""Finding texts that are the same, or nearly."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
lazy from rapidfuzz import fuzz, process
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from nuruk import text

NEAR_DUPLICATE = 90  # per cent of characters in common, spacing and punctuation aside
_NEIGHBOURS = 4
_PAIR_KINDS = (127, 251, 509, 1021)
_ROWS_AT_ONCE = 512


def _letter_pairs(keys: np.ndarray, kinds: int) -> np.ndarray:
    """Two rows' product is at least the number of pairs of adjacent letters that their texts share."""
    counts = np.zeros((len(keys), kinds), np.float32)
    for row, key in zip(counts, keys, strict=True):
        letters = np.frombuffer(key.encode("utf-32-le"), np.uint32)
        row[:] = np.bincount((letters[:-1] * 37 + letters[1:]) % kinds, minlength=kinds)
    return np.sqrt(counts)


def near_duplicates(texts: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Whether each text is the same, or nearly, as one of `others`."""
    own = np.array([text.match_key(one) for one in texts], dtype=object)
    known = np.array(sorted(map(text.match_key, others), key=len), dtype=object)
    own_lengths, known_lengths = (np.array(list(map(len, side)), np.float32) for side in (own, known))
    # Short texts have few pairs, so fewer kinds tell them apart.
    kinds = next((n for n in _PAIR_KINDS if n * len(own) > 8 * own_lengths.sum()), _PAIR_KINDS[-1])
    # Each letter that is not in common breaks at most one shared pair, so most texts need no comparing.
    least_share = NEAR_DUPLICATE / 200 - (1 - NEAR_DUPLICATE / 100)
    own_least, known_least = least_share * own_lengths - 1, least_share * known_lengths - 1
    stretch = 200 / NEAR_DUPLICATE - 1  # the most that one near-duplicate is longer than the other
    known_pairs, found = _letter_pairs(known, kinds), np.zeros(len(own), dtype=bool)
    order = own_lengths.argsort()
    for start in range(0, len(own), _ROWS_AT_ONCE):
        part = order[start : start + _ROWS_AT_ONCE]
        shortest, longest = own_lengths[part[[0, -1]]]
        reach = slice(*known_lengths.searchsorted([shortest / stretch - 0.5, longest * stretch + 0.5]))
        shared = _letter_pairs(own[part], kinds) @ known_pairs[reach].T
        shared -= known_least[reach]
        rows, columns = np.divmod(np.flatnonzero(shared >= own_least[part, None]), max(1, shared.shape[1]))
        alike = process.cpdist(
            own[part[rows]], known[reach][columns], scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE
        )
        found[part[rows[alike > 0]]] = True
    return found


def similar_groups(texts: Sequence[str]) -> np.ndarray:
    """A number for each text, which near-duplicates share.

    Each is compared only with its neighbours when sorted from the front and from the back, so a pair that
    differs at both ends can be missed. `without_leaks` misses none.
    """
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
