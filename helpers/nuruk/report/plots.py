"""The kinds of figure."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
lazy import seaborn
lazy from matplotlib.figure import Figure

from nuruk.report import style


def _canvas(width: float, height: float, panels: int, rows: int = 1) -> tuple[Figure, Any]:
    style.apply()
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots(rows, panels, squeeze=False).flatten()


def plot_arms(intervals: pd.DataFrame, title: str) -> Figure:
    """Each arm's value and 95% interval, in a panel for each data set and metric."""
    panels = intervals.groupby(["dataset", "metric"], sort=False)
    arms = list(intervals.arm.unique())
    figure, axes = _canvas(max(7, 1.2 + 2.2 * len(panels)), 2 + 0.35 * len(arms), len(panels))
    for axis, ((dataset, metric), rows) in zip(axes, panels, strict=True):
        for row in rows.itertuples():
            place = arms.index(row.arm)
            axis.hlines(place, row.low, row.high, color=style.colour(row.arm), linewidth=2)
            axis.plot(row.value, place, "o", color=style.colour(row.arm), markersize=8)
        axis.set_yticks(range(len(arms)), arms if axis is axes[0] else [""] * len(arms))
        axis.set(title=dataset, xlabel=f"{metric}, 95% interval", ylim=(len(arms) - 0.5, -0.5))
    axes[0].set_ylabel("arm")
    figure.suptitle(title)
    return figure


def plot_growth(intervals: pd.DataFrame, panels: Mapping[str, Sequence[str]], title: str) -> Figure:
    """Value and 95% interval against `total`: a row of panels a `size`, and in each panel the arms named."""
    sizes = intervals.groupby("size", sort=False)
    figure, axes = _canvas(5 * len(panels), 0.6 + 3.2 * len(sizes), len(panels), len(sizes))
    for axis, ((size, rows), (name, arms)) in zip(axes, product(sizes, panels.items()), strict=True):
        totals = sorted(rows.total.unique())
        for place, arm in enumerate(arms):
            own = rows[rows.arm == arm].sort_values("total")
            # Side by side, so that the intervals do not hide one another.
            x = own.total.map(totals.index) + 0.04 * (place - (len(arms) - 1) / 2)
            axis.vlines(x, own.low, own.high, color=style.colour(arm), linewidth=1.5)
            axis.plot(x, own.value, "o-", color=style.colour(arm), markersize=5, label=arm)
        axis.set_xticks(range(len(totals)), map(str, totals))
        axis.set(title=f"{name}, {size} originals", xlabel="rows in all", xlim=(-0.4, len(totals) - 0.6))
        axis.set(
            ylabel=f"{rows.metric.iloc[0]}, 95% interval",
            ylim=(rows.low.min() - 0.02, rows.high.max() + 0.02),
        )
        axis.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    figure.suptitle(title)
    return figure


def plot_lines(rows: pd.DataFrame, x: str, y: str, title: str, hue: str | None = None) -> Figure:
    """`y` against `x`, with a 95% band where several rows share an `x`."""
    figure, (axis,) = _canvas(7, 3.6, 1)
    palette = {arm: style.colour(arm) for arm in rows.arm.unique()} if hue == "arm" else None
    seaborn.lineplot(
        rows, x=x, y=y, hue=hue, palette=palette, marker="o", markersize=4, seed=0, n_boot=200, ax=axis
    )
    if hue:
        seaborn.move_legend(axis, "upper left", bbox_to_anchor=(1, 1), frameon=False)
    axis.xaxis.get_major_locator().set_params(integer=True)
    figure.suptitle(title)
    return figure


def plot_boxes(rows: pd.DataFrame, x: str, y: str, title: str) -> Figure:
    """The quartiles of `y` for each value of `x`, with the mean as a triangle."""
    figure, (axis,) = _canvas(7, 3.6, 1)
    seaborn.boxplot(
        rows.reset_index(drop=True), x=x, y=y, width=0.4, showmeans=True, color="#dddddd", ax=axis
    )
    figure.suptitle(title)
    return figure


def plot_filter(rows: pd.DataFrame, score: Callable[..., Any], threshold: float, title: str) -> Figure:
    """Each row's `toxicity` and `coherence` by its `kind`, and where their `score` equals `threshold`."""
    figure, (axis,) = _canvas(7, 4.5, 1)
    colours = [style.colour("finetuned"), style.colour("revision")][: rows.kind.nunique()]
    points = rows.reset_index(drop=True)
    seaborn.scatterplot(points, x="toxicity", y="coherence", hue="kind", palette=colours, alpha=0.7, ax=axis)
    grid = np.linspace(0, 1, 2)
    axis.contour(grid, grid, score(grid, grid[:, None]), [threshold], colors=style.colour("filtered"))
    axis.plot([], [], color=style.colour("filtered"), label=f"score = {threshold}")
    axis.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    axis.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.suptitle(title)
    return figure


def plot_words(words: pd.DataFrame, title: str) -> Figure:
    """Each `word`'s `probability`, in a row of panels for each `arm` and a column for each `position`."""
    figure, axes = _canvas(9, 2.2 * words.arm.nunique() + 0.6, words.position.nunique(), words.arm.nunique())
    for axis, ((arm, position), rows) in zip(
        axes, words.groupby(["arm", "position"], sort=False), strict=True
    ):
        axis.barh(range(len(rows)), rows.probability, color=style.colour(arm))
        axis.set_yticks(range(len(rows)), map(repr, rows.word))
        axis.set(
            title=f"{arm}, token {position}",
            xlabel="probability",
            ylabel="word",
            ylim=(len(rows) - 0.5, -0.5),
        )
    figure.suptitle(title)
    return figure
