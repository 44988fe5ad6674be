"""Scores from sequence classifiers."""

import time
from collections.abc import Sequence
from typing import Any

import pandas as pd

from nuruk import batching, forward, models
from nuruk.errors import NurukError
from nuruk.steps import saved

type Input = str | Sequence[str]  # one text, or a pair


def encode(model: models.Model, inputs: Sequence[Input], max_length: int) -> list[batching.Encoded]:
    # An empty text would have no token where the tokeniser adds none.
    items = [(item or " ") if isinstance(item, str) else tuple(item) for item in inputs]
    return batching.rows_of(models.tokenizer(model)(items, truncation=True, max_length=max_length))


def class_probabilities(
    model: models.Model, network: Any, inputs: Sequence[Input], max_length: int
) -> list[list[float]]:
    rows = [{**row, "labels": [0]} for row in encode(model, inputs, max_length)]
    logits = forward.read(network, models.tokenizer(model).pad_token_id, rows)
    independent = (
        network.config.problem_type == "multi_label_classification" or network.config.num_labels == 1
    )
    return [(row.sigmoid() if independent else row.softmax(0)).tolist() for (row,) in logits]


@saved
def _reading(model: models.Model, inputs: list[Input]) -> dict[str, Any]:
    network = models.resident(model, "classifier")
    started = time.perf_counter()
    found = class_probabilities(model, network, inputs, models.window(model, network))
    return {"chances": found, "seconds": time.perf_counter() - started}


def _present(inputs: Sequence[Input | None]) -> dict[int, Input]:
    # A table's missing text is NaN.
    return {row: item for row, item in enumerate(inputs) if isinstance(item, Sequence)}


def chances(model: models.Model, inputs: Sequence[Input | None]) -> pd.DataFrame:
    """A row an input and a column a label. The row of a missing input is missing."""
    present = _present(inputs)
    found = _reading(model, list(present.values()))["chances"] if present else []
    return pd.DataFrame(found, list(present), models.label_names(model), float).reindex(range(len(inputs)))


def chance_of(model: models.Model, inputs: Sequence[Input | None], label: str) -> list[float | None]:
    if label not in (labels := models.label_names(model)):
        raise NurukError(f"{model.name} has no label {label!r}, only {', '.join(labels)}.")
    return [None if pd.isna(chance) else chance for chance in chances(model, inputs)[label]]


def reading_seconds(model: models.Model, inputs: Sequence[Input | None]) -> float:
    """How long the model took when it first read these inputs, its loading aside."""
    return _reading(model, list(_present(inputs).values()))["seconds"]
