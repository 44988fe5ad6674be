"""Readers of labelled sentences, in few-shot draws."""

from pathlib import Path

import pandas as pd

from nuruk.data.files import table
from nuruk.data.splits import balanced
from nuruk.errors import NurukError

_SHOTS = 16
_MAX_TEST_ROWS = 2000
DRAWS = (100, 13, 21, 42, 87)
_HEADLINE_TOPICS = ("science", "business", "society", "culture", "world", "sports", "politics")


def few_shot(files: list[Path]) -> pd.DataFrame:
    """`text`, `label`, `split` and `draw`. Train and dev differ by draw; test, with draw 0, is common.

    CR's blank sentence stays, because the published figures count it.
    """
    return pd.concat(
        table(file, sep="\t")
        .rename(columns={"sentence": "text"})
        .astype({"label": int})
        .assign(split=file.stem, draw=0 if file.stem == "test" else int(file.parent.name.removeprefix("16-")))
        for file in files
    )


def few_shot_part(rows: pd.DataFrame, split: str, seed: int) -> pd.DataFrame:
    """The train, dev or test rows of the draw that goes with `seed`."""
    if seed >= len(DRAWS):
        raise NurukError(f"There are {len(DRAWS)} draws of few-shot data, so at most that many seeds.")
    return rows[(rows.split == split) & rows.draw.isin([0, DRAWS[seed]])]


def as_few_shot(rows: pd.DataFrame, test: pd.DataFrame | None = None) -> pd.DataFrame:
    """Any labelled set in the shape of `few_shot`. Without `test`, rows that no draw takes are tested."""
    if "draw" in rows:
        return rows
    if not {"label", "target"} & set(rows):
        raise NurukError("This data set has no labels.")
    rows = (rows if "label" in rows else rows.rename(columns={"target": "label"}))[["text", "label"]]
    counts = rows.label.value_counts()
    if counts.min() <= 2 * _SHOTS:
        raise NurukError(
            f"Every label needs over {2 * _SHOTS} rows, and {counts.idxmin()!r:.60} has {counts.min()}."
        )
    size = _SHOTS * len(counts)
    # A small set has only enough rows for the draws to divide the same ones in different ways.
    pool = 2 * size * (len(DRAWS) if counts.min() >= 4 * _SHOTS * len(DRAWS) else 1)
    ordered = balanced(rows, "label", seed=0)
    parts = [(ordered[pool : pool + _MAX_TEST_ROWS] if test is None else test).assign(split="test", draw=0)]
    for draw in DRAWS:
        drawn = balanced(ordered[:pool], "label", seed=draw, size=2 * size)
        parts += [drawn[:size].assign(split="train", draw=draw), drawn[size:].assign(split="dev", draw=draw)]
    return pd.concat(parts, ignore_index=True)


def nsmc(files: list[Path]) -> pd.DataFrame:
    """In the shape of `few_shot`, without blank or repeated reviews, and with no test review in a draw."""
    test, train = (
        table(file, sep="\t")
        .rename(columns={"document": "text"})
        .astype({"label": int})
        .loc[lambda rows: rows.text.str.strip() != "", ["text", "label"]]
        .drop_duplicates("text")
        for file in sorted(files)
    )
    return as_few_shot(train[~train.text.isin(test.text)], test)


def ynat(files: list[Path]) -> pd.DataFrame:
    rows = table(files[0])
    return pd.DataFrame({"text": rows.title, "label": [_HEADLINE_TOPICS[int(n)] for n in rows.topic_idx]})
