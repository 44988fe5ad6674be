"""A user's table in three parts: to grow and train on, to choose a method on, and to judge it on."""

import pandas as pd

from nuruk import progress
from nuruk.data.splits import Parts, without_leaks
from nuruk.data.tables import MIN_GROUPS_TO_SPLIT, Table, label_key
from nuruk.errors import NurukError

TEST_SHARE, VALIDATION_SHARE = 0.3, 0.2
# A larger file is judged on a sample, so that the wait does not grow with it.
_MOST = {"train": 5000, "validation": 1000, "test": 5000}


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Shuffled, with a `place` from 0 to 1 among the label's groups, so that any range has every label."""
    groups = rows.drop_duplicates("group").sample(frac=1, random_state=0).set_index("group").label
    sizes = groups.map(groups.value_counts())
    places = ((groups.groupby(groups).cumcount() + 0.5) / sizes).where(sizes >= MIN_GROUPS_TO_SPLIT, 1)
    return rows.assign(place=rows.group.map(places)).sort_values("place", kind="stable")


def _known_labels(test: Table, table: Table) -> pd.DataFrame:
    spellings = {label_key(label): label for label in table.rows.label.unique()}
    rows = test.rows.assign(label=test.rows.label.map(label_key).map(spellings))
    if len(unknown := test.rows.label[rows.label.isna()].unique()):
        raise NurukError(
            f"{test.name} has labels that {table.name} lacks: {', '.join(map(repr, unknown[:10]))}."
        )
    return rows


def trial_parts(table: Table, test: Table | None = None) -> Parts:
    """Near-duplicates stay on one side. The test rows are those of `test`, or else 30% of each label's."""
    rows = _in_order(table.rows.drop_duplicates(["text", "label"]))
    if test:
        tested, rest, start = _in_order(_known_labels(test, table)), rows, 0.0
    else:
        tested, rest, start = rows[rows.place < TEST_SHARE], rows[rows.place >= TEST_SHARE], TEST_SHARE
    validating = rest.place < start + VALIDATION_SHARE * (1 - start)
    tested = tested.head(_MOST["test"])
    validation = without_leaks(rest[validating].head(_MOST["validation"]), tested)
    train = without_leaks(rest[~validating].tail(_MOST["train"]), pd.concat([validation, tested]))
    if min(part.label.nunique() for part in (train, validation, tested)) < 2:
        raise NurukError(
            f"{table.name} is too small to split: two labels at least need four texts each that are "
            "unlike one another, and unlike any test text."
        )
    progress.say(
        f"{len(train):,} rows to train on, {len(validation):,} to choose on, {len(tested):,} to test on."
    )
    return Parts(*(part.drop(columns="place") for part in (train, validation, tested)))
