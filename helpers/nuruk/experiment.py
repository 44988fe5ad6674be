"""Arms × seeds: the one place where training meets evaluation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from nuruk import evaluate, models, train
from nuruk.cluster import sweep


def compare[Arm](
    arms: Mapping[str, Arm],
    measure: Callable[[Arm, int], pd.DataFrame],
    seeds: int,
    *,
    dataset: str | Sequence[str],
    size: int,
    groups: Sequence[int] | None = None,
) -> pd.DataFrame:
    """Run `measure(arm, seed)`, which scores every test row, for all arms under the same seeds.

    `groups` joins test rows that are related; without it each row stands alone.
    """
    planned = list(product(range(seeds), arms))
    measured = sweep(measure, ((arms[name], seed) for seed, name in planned))
    runs = []
    for (seed, name), scores in zip(planned, measured, strict=True):
        rows = np.arange(len(scores))
        run = {"dataset": dataset if isinstance(dataset, str) else list(dataset), "arm": name, "size": size}
        table = pd.DataFrame(
            run | {"seed": seed, "row": rows, "group": rows if groups is None else list(groups)}
        )
        # Arms pair up by a row's number within its data set, and not every arm is tested on every set.
        table["row"] = table.groupby("dataset").cumcount()
        runs.append(table.join(scores.reset_index(drop=True)))
    return pd.concat(runs, ignore_index=True)


def compare_classifiers(
    model: models.Model,
    arms: Mapping[str, pd.DataFrame],
    test: pd.DataFrame,
    recipe: train.Recipe,
    seeds: int,
    *,
    dataset: str,
    size: int,
    groups: Sequence[int] | None = None,
    validation: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Tune `model` on each arm's `text` for the same number of steps, and test it.

    The last checkpoint is tested, or the best on `validation`.
    """
    checked = [] if validation is None else list(zip(validation.text, validation.label, strict=True))

    def measure(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
        predicted = train.predict_after_tuning(
            model, list(rows.text), list(rows.label), list(test.text), replace(recipe, seed=seed), checked
        )
        return evaluate.classification_rows(predicted, test.label)

    return compare(arms, measure, seeds, dataset=dataset, size=size, groups=groups)


def compare_scorers(
    arms: Mapping[str, Callable[[int], np.ndarray]],
    test: pd.DataFrame,
    seeds: int,
    *,
    dataset: str,
    size: int,
) -> pd.DataFrame:
    """Each arm, given a seed, scores every label of every test row; the highest is its answer."""

    def measure(scorer: Callable[[int], np.ndarray], seed: int) -> pd.DataFrame:
        return evaluate.classification_rows(scorer(seed).argmax(1), test.label)

    return compare(arms, measure, seeds, dataset=dataset, size=size)
