"""The results page: a template whose every figure is read from a file."""

import json
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from docs.render import claims
from nuruk import report

TARGET = Path(__file__).parents[1] / "results.md"


def read(name: str, *index: str | int) -> pd.DataFrame:
    return pd.read_csv(claims.FIGURES / f"{name}.csv", index_col=list(index) or 0)


def means(notebook: str, rows: str, index: str, columns: str) -> pd.DataFrame:
    return report.pivot(read(f"{notebook}_results").reset_index().query(rows), index, columns)


def papers(notebook: str, rows: str, index: str, columns: str) -> pd.DataFrame:
    return report.pivot(report.published(notebook).query(rows), index, columns)


def number(value: Any, places: int = 1, scale: float = 1, sign: str = "") -> str:
    if isinstance(value, jinja2.Undefined) or pd.isna(value):
        return ""
    return f"{round(scale * value, places) + 0:{sign},.{places}f}".replace("-", "−")


def gain(row: Any, scale: float = 100, value: str = "value") -> str:
    if row is None:
        return ""
    return "{} ({} to {})".format(*(number(row[part], 1, scale, "+") for part in (value, "low", "high")))


def row_of(name: str, rows: str) -> pd.Series | None:
    """The one row of a table that fits, if there is any."""
    found = read(name).reset_index().query(rows)
    if len(found) > 1:
        raise ValueError(f"{len(found)} rows of {name} fit {rows}")
    return found.iloc[0] if len(found) else None


def settings(notebook: str) -> dict[str, Any]:
    return json.loads((claims.FIGURES / f"{notebook}_run.json").read_text(encoding="utf-8"))["parameters"]


def rendered() -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters |= {
        "number": number,
        "points": lambda value: number(value, 1, 100),
        "percent": lambda value, places=0: f"{number(value, places, 100)}%",
        "gain": gain,
    }
    helpers = (read, means, papers, row_of, settings, claims.judged)
    return pages.get_template("results.md.jinja").render({one.__name__: one for one in helpers})
