"""Paper 2's figure 1: dialogues with topics, divided among a classifier, a generator and a tagger."""

from typing import NamedTuple

import pandas as pd

from nuruk.data.splits import balanced, without_leaks
from nuruk.errors import NurukError


class Samples(NamedTuple):
    """They share no dialogue. The first N rows of the first two are balanced, and hold every smaller N."""

    classifier: pd.DataFrame
    generator: pd.DataFrame
    unused: pd.DataFrame


def excerpts(dialogues: pd.DataFrame, first_turn: int, turns: int) -> pd.DataFrame:
    """Each run of `turns` turns from `first_turn` on, or with 0 all of them, as `text` with a turn a line.

    A dialogue's excerpts form a `group`, and its topic is their `label`.
    """
    if not {"topic", "turns"} <= set(dialogues):
        raise NurukError("This data set has no dialogues with topics.")
    rows = []
    for group, row in enumerate(dialogues.itertuples()):
        length = turns or max(1, len(row.turns) - first_turn)
        for start in range(first_turn, len(row.turns) - length + 1, length):
            part = row.turns[start : start + length]
            rows.append({"label": row.topic, "group": group, "turns": part, "text": "\n".join(part)})
    if not rows:
        raise NurukError(f"No dialogue has {first_turn + max(1, turns)} turns.")
    return pd.DataFrame(rows)


def separate_samples(rows: pd.DataFrame, size: int) -> Samples:
    """`size` rows for the classifier and as many for the generator, each from a dialogue of its own."""
    labels = rows.label.unique()

    def sample(pool: pd.DataFrame) -> pd.DataFrame:
        one_each = pool.sample(frac=1, random_state=0).drop_duplicates("group")
        chosen = balanced(one_each, "label", seed=0).head(size)
        counts = chosen.label.value_counts().reindex(labels, fill_value=0)
        if len(chosen) < size or counts.max() - counts.min() > 1:
            raise NurukError(
                f"There are too few dialogues on {counts.idxmin()!r} for two balanced samples of {size:,}."
            )
        return chosen

    classifier = sample(rows)
    rest = rows[~rows.group.isin(classifier.group)]
    generator = sample(without_leaks(rest, classifier))
    return Samples(classifier, generator, rest[~rest.group.isin(generator.group)])
