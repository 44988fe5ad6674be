"""Notebook 04's methods on a user's rows: how much each label gets, and which rows are grown."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nuruk import llm, models, text
from nuruk.augment import eda, examples, paraphrase, substitution, swap
from nuruk.errors import NurukError

MAX_ADDED_ROWS = 100_000
MAX_GROWN_LENGTH = 200
_DEFAULT_GROWTH, _DEFAULT_MOST = 2, 10_000
_LINES_A_REQUEST = 5
# More candidates are made than are wanted, because the filters reject some.
_SPARE_LINES, _SPARE_CHANGES = 1.5, 3
_MOST_CHANGES = 30
_BYTES_A_TOKEN = 3.5


def rows_to_add(labels: pd.Series, asked: int, balance: bool) -> int:
    """`asked`, or if that is 0 twice the rows there are, or with `balance` what would level the labels."""
    if asked > MAX_ADDED_ROWS:
        raise NurukError(f"{asked:,} rows were asked for, and the limit is {MAX_ADDED_ROWS:,}.")
    counts = labels.value_counts()
    usual = int((counts.max() - counts).sum()) if balance else _DEFAULT_GROWTH * len(labels)
    if not (asked or usual):
        raise NurukError("All labels have as many rows already, so there is nothing to balance.")
    return asked or min(usual, _DEFAULT_MOST)


def label_quotas(labels: pd.Series, total: int, balance: bool) -> dict[str, int]:
    """New rows go to the labels in proportion to their sizes, or with `balance` always to the rarest."""
    counts = labels.value_counts().to_dict()
    quotas = dict.fromkeys(counts, 0)

    def need(label: str) -> tuple[float, str]:
        return counts[label] + quotas[label] if balance else (quotas[label] + 0.5) / counts[label], label

    waiting = sorted(map(need, counts))
    for _ in range(total):
        quotas[label := waiting[0][1]] += 1
        heapq.heapreplace(waiting, need(label))
    return quotas


def drawn(rows: pd.DataFrame, counts: dict[str, int]) -> pd.DataFrame:
    """So many rows of each label. None comes again before all of its label have come."""
    by_label = rows.sample(frac=1, random_state=0).groupby("label")
    return pd.concat(own.iloc[np.arange(counts.get(label, 0)) % len(own)] for label, own in by_label)


@dataclass(frozen=True)
class Grower:
    """`with_keywords` adds `keywords` and `slots` to rows. Only the method `examples` needs the `generator`.

    Paraphrases are not offered: a linear screen likes them, and a tuned classifier loses by them.
    """

    generator: llm.LLM | None
    masked: models.Model
    language: str
    with_keywords: Callable[[pd.DataFrame], pd.DataFrame]

    @property
    def methods(self) -> list[str]:
        return ["swap", "substitute", "eda", *(["examples"] if self.generator else [])]

    def _sources(self, rows: pd.DataFrame, quotas: dict[str, int], yield_: float) -> pd.DataFrame:
        short = rows[rows.text.str.len() <= MAX_GROWN_LENGTH]
        if not short.label.map(quotas).any():
            raise NurukError(
                f"Every text that would be grown is over the limit of {MAX_GROWN_LENGTH} characters."
            )
        sources = drawn(short, {label: math.ceil(quota / yield_) for label, quota in quotas.items()})
        lines = list(map(text.one_line, sources.text))
        return self.with_keywords(sources.assign(text=lines, source=lines))

    def _asked(self, rows: pd.DataFrame, quotas: dict[str, int]) -> pd.DataFrame:
        return self._sources(rows, quotas, _LINES_A_REQUEST / _SPARE_LINES)

    def requests(self, rows: pd.DataFrame, quotas: dict[str, int]) -> list[list[llm.Message]]:
        """What the generator would be sent."""
        if not self.generator:
            return []
        writer = examples.ExampleWriter(self.generator, self.language)
        return writer.prompts_for(self._asked(rows, quotas), _LINES_A_REQUEST)

    def cost(self, requests: list[list[llm.Message]]) -> dict[str, int]:
        size = sum(len(turn["content"].encode()) for request in requests for turn in request)
        return {
            "requests": len(requests),
            "tokens in, about": round(size / _BYTES_A_TOKEN),
            "tokens out, at most": len(requests) * paraphrase.token_limit(_LINES_A_REQUEST, self.language),
        }

    def candidates(self, method: str, rows: pd.DataFrame, quotas: dict[str, int]) -> pd.DataFrame:
        """Unfiltered, with the `method`, its `model`, and the `line` of the row that each came from."""
        if self.generator and method == "examples":
            sources = self._asked(rows, quotas)
            made = examples.ExampleWriter(self.generator, self.language).write(sources, _LINES_A_REQUEST)
        else:
            sources = self._sources(rows, quotas, 1).drop_duplicates(["text", "label"])
            growth = max(
                (quotas[label] / size for label, size in sources.label.value_counts().items()), default=1
            )
            count = min(math.ceil(_SPARE_CHANGES * growth), _MOST_CHANGES)
            if method == "swap":
                made = swap.swap_keywords(sources, count, seed=0).assign(model="")
            else:
                change = substitution.substitute_nouns if method == "substitute" else eda.perturb
                made = change(self.masked, sources, self.language, count, seed=0).assign(
                    model=self.masked.name
                )
        lines = sources[["source", "label", "line"]].drop_duplicates(["source", "label"])
        return made.merge(lines, on=["source", "label"], how="left").assign(method=method)
