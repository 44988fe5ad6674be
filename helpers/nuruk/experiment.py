"""Arms × seeds: the one place where training meets evaluation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from nuruk import evaluate, models, score, train

Arm = TypeVar("Arm")


def compare(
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
    runs = []
    for seed in range(seeds):
        for name, arm in arms.items():
            scores = measure(arm, seed).reset_index(drop=True)
            rows = np.arange(len(scores))
            run = {
                "dataset": dataset if isinstance(dataset, str) else list(dataset),
                "arm": name,
                "size": size,
            }
            where = {"seed": seed, "row": rows, "group": rows if groups is None else list(groups)}
            runs.append(pd.DataFrame(run | where).join(scores))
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
    label: str = "label",
) -> pd.DataFrame:
    """Tune `model` on each arm's `text` for the same number of steps, and test it."""

    def measure(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
        predicted = train.predict_after_tuning(
            model, list(rows.text), list(rows[label]), list(test.text), replace(recipe, seed=seed)
        )
        return evaluate.classification_rows(predicted, test[label])

    return compare(arms, measure, seeds, dataset=dataset, size=size)


def prompt_rows(task: score.Cloze, prompt: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Classify `rows` with a prompt. `confidence` is the probability of the right label."""
    probabilities = np.array(score.label_probabilities(task, [prompt], list(rows.text))[0])
    scores = evaluate.classification_rows(probabilities.argmax(1), rows.label)
    return scores.assign(confidence=probabilities[np.arange(len(rows)), rows.label])


def best_prompt(task: score.Cloze, prompts: Sequence[str], rows: pd.DataFrame) -> str:
    """The most accurate prompt on `rows`, which must not be test rows; confidence breaks ties."""
    return max(
        prompts, key=lambda prompt: tuple(prompt_rows(task, prompt, rows)[["accuracy", "confidence"]].mean())
    )
