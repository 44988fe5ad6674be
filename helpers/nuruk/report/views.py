"""Tables and displays for notebooks."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
lazy from IPython.display import HTML, Markdown


def pivot(results: pd.DataFrame, index: str | list[str], columns: str | list[str]) -> pd.DataFrame:
    """The mean over seeds, in the order of the results."""
    return results.pivot_table("value", index, columns, sort=False).rename_axis(columns=None)


def mean_and_error(results: pd.DataFrame, index: str, columns: str) -> pd.DataFrame:
    """Per cent, as the mean over seeds ± its standard error. One seed has none."""

    def cell(values: pd.Series) -> str:
        return f"{100 * values.mean():.1f}" + (f" ± {100 * values.sem():.1f}" if len(values) > 1 else "")

    return results.pivot_table("value", index, columns, aggfunc=cell, sort=False).rename_axis(columns=None)


def published(notebook: str) -> pd.DataFrame:
    """The figures that a paper prints, in the shape of our results."""
    kinds = {"notebook": str, "size": "Int64", "total": "Int64"}
    printed = pd.read_csv(Path(__file__).with_name("published.csv"), dtype=kinds)
    return printed[printed.notebook == notebook]


def beside_paper(results: pd.DataFrame, notebook: str, on: list[str]) -> pd.DataFrame:
    """Our mean next to the figure that the paper prints for the same `on`, where it prints one."""
    theirs = published(notebook).set_index(on).value.rename("paper")
    return results.groupby(on, sort=False).value.mean().rename("ours").to_frame().join(theirs)


def in_full(table: pd.DataFrame) -> Any:
    """A table of examples with its texts uncut and its line breaks shown. The texts are escaped."""
    cells = table.astype(object).fillna("").map(str).style.format(escape="html").set_uuid("examples")
    layout = [{"selector": "td, th", "props": "white-space: pre-wrap; text-align: left"}]
    return HTML(
        cells.set_table_styles(layout).set_table_attributes('class="tex2jax_ignore mathjax_ignore"').to_html()
    )


def show_source(*functions: Callable[..., Any]) -> Any:
    """The code that really runs, so that a notebook cannot drift from it."""
    return Markdown("```python\n" + "\n\n".join(map(inspect.getsource, functions)) + "```")
