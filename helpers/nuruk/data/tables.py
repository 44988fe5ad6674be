"""A user's labelled texts, with all that is worth saying about them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from nuruk import progress, text
from nuruk.data.columns import Layout, NoTable, find_layout, tidy
from nuruk.data.duplicates import similar_groups
from nuruk.data.grids import Grid, as_text, read_grids
from nuruk.errors import NurukError

MAX_LABELS = 1000
MAX_TEXT_LENGTH = 20_000
MIN_GROUPS_TO_SPLIT = 3
_LISTED = 20
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Table:
    """`rows` has `text`, `label`, `line` (its number in the file) and `group` (shared by near-duplicates)."""

    name: str
    rows: pd.DataFrame
    text_column: str
    label_column: str
    language: str
    warnings: list[str]

    def say_warnings(self) -> None:
        for warning in self.warnings:
            progress.say(f"{self.name}: {warning}")

    def summary(self) -> dict[str, Any]:
        return {
            "rows": len(self.rows),
            "text_column": self.text_column,
            "label_column": self.label_column,
            "labels": self.rows.label.value_counts().to_dict(),
            "language": self.language,
            "warnings": self.warnings,
        }


def label_key(label: str) -> str:
    return " ".join(label.casefold().split())


def _some(items: Iterable[Any]) -> str:
    names = list(map(str, items))
    return ", ".join(names[:_LISTED]) + (
        f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    )


def _where(unit: str, numbers: Iterable[int]) -> str:
    listed = list(numbers)
    return f"{unit}{'s' * (len(listed) > 1)} {_some(listed)}"


def _usable_rows(layout: Layout, unit: str) -> tuple[pd.DataFrame, list[str]]:
    width, names = len(layout.names), [layout.names[layout.text], layout.names[layout.label]]
    rows, skipped = [], dict[str, list[int]]()
    for number, cells in layout.body:
        pair = [cells[at] if at < len(cells) else "" for at in (layout.text, layout.label)]
        if None in map(as_text, pair):
            raise NurukError(
                f"{unit} {number} holds a list or an object; a row takes one text and one label."
            )
        sentence, label = map(tidy, pair)
        if len(sentence) > MAX_TEXT_LENGTH:
            raise NurukError(
                f"the text in {unit} {number} is over the limit of {MAX_TEXT_LENGTH:,} characters."
            )
        if _HALF_A_CHARACTER.search(sentence + label):
            raise NurukError(f"{unit} {number} holds half of a character, as a cut-off emoji leaves.")
        if any(map(tidy, cells[width:])):
            skipped.setdefault("more cells than the header, as an unquoted separator gives", []).append(
                number
            )
        elif not (sentence and label):
            skipped.setdefault("no label" if sentence else "no text", []).append(number)
        elif [sentence, label] == names:
            skipped.setdefault("the header again", []).append(number)
        else:
            rows.append((sentence.replace("\r\n", "\n"), label, number))
    notes = [f"Skipped {_where(unit, numbers)}: {cause}." for cause, numbers in skipped.items()]
    if not rows:
        raise NurukError(f"no row has both a text and a label. {' '.join(notes)}")
    if layout.header:
        notes.insert(0, f"Took {unit} {layout.header} as the header: {_some(map(repr, names))}.")
    return pd.DataFrame(rows, columns=["text", "label", "line"]), notes


def _merge_labels(rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Spellings that differ only in case or spacing become the commonest of them."""
    spellings: dict[str, list[str]] = {}
    for label, _ in Counter(rows.label).most_common():
        spellings.setdefault(label_key(label), []).append(label)
    if len(spellings) == 1:
        raise NurukError(f"every row has the label {rows.label.iloc[0][:60]!r}; two or more are needed.")
    if len(spellings) > MAX_LABELS:
        raise NurukError(f"it has {len(spellings):,} labels, and the limit is {MAX_LABELS:,}.")
    chosen = {spelling: own[0] for own in spellings.values() for spelling in own}
    notes = [f"Merged the labels {_some(map(repr, own))}." for own in spellings.values() if len(own) > 1]
    return rows.assign(label=rows.label.map(chosen)), notes


def _doubts(rows: pd.DataFrame, unit: str) -> list[str]:
    notes = []
    if (repeats := rows.duplicated(["text", "label"])).any():
        notes.append(f"Repeats of an earlier row, which are kept: {_where(unit, rows.line[repeats])}.")
    distinct = rows[~repeats]
    if (disputed := distinct.text.duplicated(keep=False)).any():
        lines = distinct[disputed].groupby("text", sort=False).line.agg(lambda own: "/".join(map(str, own)))
        notes.append(f"One text stands under two labels or more, in {unit}s {_some(lines)}.")
    sizes = rows.groupby("label", sort=False).group.nunique()
    if len(rare := sizes.index[sizes < MIN_GROUPS_TO_SPLIT]):
        notes.append(
            f"Labels too rare to split, with under {MIN_GROUPS_TO_SPLIT} different texts, "
            f"are trained on and not tested: {_some(map(repr, rare))}."
        )
    return notes


def _as_table(name: str, grid: Grid, layout: Layout) -> Table:
    rows, skips = _usable_rows(layout, grid.unit)
    rows, merges = _merge_labels(rows)
    rows = rows.assign(group=similar_groups(list(rows.text)))
    language = text.main_language(list(rows.text.sample(min(len(rows), 500), random_state=0)))
    columns = layout.names[layout.text], layout.names[layout.label]
    return Table(name, rows, *columns, language, skips + merges + _doubts(rows, grid.unit))


def one_table(name: str, grids: dict[str, Grid], text_column: str = "", label_column: str = "") -> Table:
    layouts, faults = {}, []
    for sheet, grid in grids.items():
        try:
            layouts[sheet] = find_layout(grid, text_column, label_column)
        except NoTable as fault:
            faults.append((len(grid.rows), fault))
    if len(layouts) > 1:
        raise NurukError(f"it has several tables. Name one of {_some(map(repr, layouts))} with --sheet.")
    if not layouts:
        raise max(faults, key=lambda fault: fault[0])[1] if faults else NurukError("it has no visible sheet.")
    ((sheet, layout),) = layouts.items()
    table = _as_table(name, grids[sheet], layout)
    passed = [repr(other) for other, grid in grids.items() if other != sheet and grid.rows]
    notes = [f"Read {sheet!r}, and found no labelled texts in {_some(passed)}."] if passed else []
    return replace(table, warnings=notes + table.warnings)


def inspect_table(file: str | Path, text_column: str = "", label_column: str = "", sheet: str = "") -> Table:
    """Read CSV, TSV, xlsx, JSON, JSONL or Parquet. Columns and the sheet are found unless they are named."""
    path = Path(file).expanduser()
    try:
        grids = read_grids(path)
        if sheet and sheet not in grids:
            raise NurukError(
                f"it has no sheet {sheet!r}, only {_some(map(repr, filter(None, grids))) or 'rows'}."
            )
        return one_table(path.name, {sheet: grids[sheet]} if sheet else grids, text_column, label_column)
    except NurukError as error:
        raise NurukError(f"{path.name}: {error}") from None


def read_table(
    file: str | Path, text_column: str = "", label_column: str = "", sheet: str = ""
) -> pd.DataFrame:
    """The `text` and `label` of each row, as typed. Whatever was skipped or merged is said on the way."""
    table = inspect_table(file, text_column, label_column, sheet)
    table.say_warnings()
    return table.rows[["text", "label"]]
