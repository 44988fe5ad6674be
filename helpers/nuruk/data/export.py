"""Writing a built data set for others to load."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
lazy import xlsxwriter

_SCORES = ["label_chance", "novelty"]
_COLUMNS = """\
- `origin` is `original` or `generated`. Generated rows are machine-made, and their labels unchecked.
- `source_row` is the line or row of the input file that holds the text, or that it was grown from.
- `method` and `model` say what wrote it.
- `scores.label_chance` is the probability of its label to a linear judge that learnt the originals.
- `scores.novelty` is its cosine distance from the nearest original."""


def _write_json_lines(rows: pd.DataFrame, file: Path) -> None:
    rows.to_json(file, orient="records", lines=True, force_ascii=False)


def _write_card(
    folder: Path,
    title: str,
    files: Mapping[str, str],
    facts: Mapping[str, Any],
    sections: Mapping[str, str | pd.DataFrame],
) -> None:
    """A README.md whose header gives `facts`, and tells `datasets.load_dataset(folder)` each split's file."""
    listed = [{"split": split, "path": file} for split, file in files.items()]
    header = {**facts, "configs": [{"config_name": "default", "data_files": listed}]}
    parts = [f"---\n{yaml.safe_dump(header, sort_keys=False)}---", f"# {title}"]
    for heading, content in sections.items():
        parts += [f"## {heading}", content if isinstance(content, str) else content.to_html(border=0)]
    (folder / "README.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def export_instructions(
    rows: pd.DataFrame, folder: Path, language: str, sections: Mapping[str, str | pd.DataFrame]
) -> None:
    """Each `split` as Parquet, and as JSONL of `messages` in the subfolder `chat`, with a card."""
    # `datasets` reads one format a folder.
    (folder / "chat").mkdir(parents=True, exist_ok=True)
    for name, part in rows.set_index("split").groupby("split"):
        part.to_parquet(folder / f"{name}.parquet", index=False)
        messages = [
            [{"role": "user", "content": asked}, {"role": "assistant", "content": answer}]
            for asked, answer in zip(part.instruction, part.answer, strict=True)
        ]
        chats = part.drop(columns=["instruction", "answer"]).assign(messages=messages)
        _write_json_lines(chats, folder / "chat" / f"{name}.jsonl")
    files = {name: f"{name}.parquet" for name in rows.split.unique()}
    counts = {"Instructions": pd.crosstab([rows.field, rows.source], rows.split)}
    facts = {"language": [language], "license": "other"}
    _write_card(folder, "Machine-translated instructions", files, facts, {**sections, **counts})


def _write_workbook(rows: pd.DataFrame, file: Path) -> None:
    """Every text is written as a string, so none becomes a formula, a number or a link."""
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("augmented")
        # Formatted as text too, or editing a cell that starts with = would make it a formula.
        as_text = book.add_format({"num_format": "@"})
        sheet.set_column(0, 0, 70)
        sheet.set_column(1, rows.shape[1] - 1, 18)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), rows.shape[1] - 1)
        sheet.write_row(0, 0, rows.columns, book.add_format({"bold": True}))
        for number, cells in enumerate(rows.itertuples(index=False), 1):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(number, column, cell, as_text)
                elif not pd.isna(cell):
                    sheet.write_number(number, column, cell)


def export_augmented(
    originals: pd.DataFrame,
    grown: pd.DataFrame,
    folder: Path,
    language: str,
    sections: Mapping[str, str | pd.DataFrame],
) -> None:
    """Generated rows and then the originals, as JSONL, as a workbook and with a card."""
    folder.mkdir(parents=True, exist_ok=True)
    # Generated rows come first, since a reader that guesses types needs a score near the top.
    rows = pd.concat(
        [grown.assign(origin="generated"), originals.assign(origin="original", method="", model="")]
    )
    texts = ["text", "label", "origin", "source_row", "method", "model"]
    rows = rows.rename(columns={"line": "source_row"})[texts + _SCORES].round(3)
    _write_workbook(rows, folder / "augmented.xlsx")
    _write_json_lines(rows[texts].assign(scores=rows[_SCORES].to_dict("records")), folder / "augmented.jsonl")
    features: list[dict[str, Any]] = [
        {"name": name, "dtype": "int64" if name == "source_row" else "string"} for name in texts
    ]
    features.append({"name": "scores", "struct": [{"name": name, "dtype": "float64"} for name in _SCORES]})
    files, facts = (
        {"train": "augmented.jsonl"},
        {"language": [language], "dataset_info": {"features": features}},
    )
    counts = {
        "Rows": pd.crosstab(rows.label.to_numpy(), rows.origin.to_numpy(), rownames=["label"], colnames=[""])
    }
    _write_card(folder, "Augmented texts", files, facts, {**sections, "Columns": _COLUMNS, **counts})
