"""Scores from sequence classifiers."""

from collections.abc import Sequence
from typing import Any

from nuruk import batching, forward, models
from nuruk.errors import NurukError
from nuruk.steps import saved

Input = str | Sequence[str]  # one text, or a pair
COHERENT = "coherent"


def encode(model: models.Model, inputs: Sequence[Input], max_length: int) -> list[batching.Encoded]:
    items = [item if isinstance(item, str) else tuple(item) for item in inputs]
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
def _label_probability(model: models.Model, inputs: list[Input | None], label: str) -> list[float | None]:
    network = models.resident(model, "classifier")
    labels = {name: index for index, name in network.config.id2label.items()}
    if label not in labels:
        raise NurukError(f"{model.name} has no label {label!r}, only {', '.join(labels)}.")
    present = [item for item in inputs if item is not None]
    scores = iter(
        class_probabilities(model, network, present, models.window(model, network)) if present else []
    )
    return [None if item is None else next(scores)[labels[label]] for item in inputs]


def toxicity(model: models.Model, texts: Sequence[str | None], label: str = "toxic") -> list[float | None]:
    """From 0 to 1. A missing text has a missing score, never a harmless-looking 0."""
    return _label_probability(model, [text if isinstance(text, str) else None for text in texts], label)


def coherence(
    model: models.Model, contexts: Sequence[Sequence[str]], replies: Sequence[str | None]
) -> list[float | None]:
    """From 0 to 1: how well each reply follows the last turn of its context."""
    pairs: list[Input | None] = [
        (context[-1], reply) if isinstance(reply, str) else None
        for context, reply in zip(contexts, replies, strict=True)
    ]
    return _label_probability(model, pairs, COHERENT)
