"""Paper 3's sample of each field, and its split."""

import pandas as pd

from nuruk.data.splits import sample_groups, split
from nuruk.errors import NurukError

TRAIN, VALIDATION, TEST = 69, 1, 30


def sample_field(rows: pd.DataFrame, size: int, max_words: int) -> pd.DataFrame:
    """About `size` rows, shared in proportion to the sources' sizes. Rows on one text form a `group`.

    Longer texts than `max_words` are left out, never cut, so a source can fall short of its share.
    """
    shares = rows.source.value_counts(normalize=True, sort=False)
    short = rows[[len(document.split()) <= max_words for document in rows.text]]
    if short.empty:
        raise NurukError(f"No text of {' or '.join(shares.index)} is within {max_words} words.")
    return pd.concat(
        sample_groups(own, "group", max(1, round(size * shares[source])), seed=0)
        for source, own in short.groupby("source", sort=False)
    )


def split_field(rows: pd.DataFrame, min_validation: int) -> pd.DataFrame:
    """Split 69:1:30 by `group`. Where that gives too few validation rows, training gives up more."""
    parts = split(rows, {"train": TRAIN + VALIDATION, "test": TEST}, "group", seed=0)
    rest, test = parts.query("split == 'train'"), parts.query("split == 'test'")
    wanted = max(min_validation, round(len(rows) * VALIDATION / 100))
    validation = sample_groups(rest, "group", wanted, seed=0).assign(split="validation")
    train = rest.drop(validation.index)
    if train.empty:
        sources = " and ".join(rows.source.unique())
        raise NurukError(f"{len(rows):,} rows of {sources} are too few to spare {wanted:,} for validation.")
    return pd.concat([train, validation, test])
