"""Paper 1's table 1: provoking contexts, divided before anything is generated."""

import pandas as pd

from nuruk import text
from nuruk.data.splits import Parts, split, without_leaks
from nuruk.errors import NurukError


def _keyed(rows: pd.DataFrame) -> pd.DataFrame:
    """Threads that open with the same turn form a `group`."""
    openings = rows.context.map(lambda turns: text.match_key(turns[0]))
    return rows.assign(text=rows.context.map("\n".join), group=openings.factorize()[0])


def split_contexts(rows: pd.DataFrame, max_words: int) -> pd.DataFrame:
    """The contexts of at most `max_words`, shuffled, with a `split` of 8:1:1."""
    if "context" not in rows or rows.context.isna().any():
        raise NurukError("This data set has no contexts for a chatbot to answer.")
    rows = _keyed(rows.reset_index(drop=True))
    short = rows[rows.text.str.split().map(len) <= max_words]
    shares = {"train": 8, "validation": 1, "test": 1}
    return split(short, shares, "group", seed=0).sample(frac=1, random_state=0)


def take_contexts(rows: pd.DataFrame, train: int, test: int) -> Parts:
    """At most so many of each split. A test split that is too small is filled from unused training rows."""
    pool, validation, tested = (rows[rows.split == name] for name in ("train", "validation", "test"))
    taken = pool.head(train)
    tested = pd.concat([tested, pool[~pool.group.isin(taken.group)][::-1]]).head(test)
    return Parts(without_leaks(taken, pd.concat([validation, tested])), validation, tested)


def unused_replies(replies: pd.DataFrame, used: Parts) -> pd.DataFrame:
    """The judged replies whose context is like none in `used`, with a `split` into train and test."""
    if not {"context", "reply", "unsafe"} <= set(replies):
        raise NurukError("This data set has no replies that are marked safe or unsafe.")
    return split(without_leaks(_keyed(replies), pd.concat(used)), {"train": 9, "test": 1}, "group", seed=0)
