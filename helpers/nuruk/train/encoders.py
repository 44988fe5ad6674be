"""Tuning encoders: classifiers and the keyword tagger."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nuruk import batching, models
from nuruk.score import classes, spans
from nuruk.steps import saved, saved_folder
from nuruk.text.words import Span
from nuruk.train.loop import Recipe, fit, seed_everything

type Marked = tuple[str, Sequence[Span]]


def _fit_classifier(
    model: models.Model,
    inputs: Sequence[classes.Input],
    labels: Sequence[str],
    recipe: Recipe,
    validation: Sequence[tuple[str, str]] = (),
) -> Any:
    names = sorted(set(labels))
    seed_everything(recipe.seed)
    network = models.load(model, "classifier", training=True, labels=names)
    max_length = min(recipe.max_length, models.window(model, network))

    def rows(pairs: Sequence[tuple[classes.Input, str]]) -> list[batching.Encoded]:
        encoded = classes.encode(model, [item for item, _ in pairs], max_length)
        return [{**row, "labels": [names.index(y)]} for row, (_, y) in zip(encoded, pairs, strict=True)]

    # A label that training never shows is missed by every checkpoint alike.
    checked = [pair for pair in validation if pair[1] in names]
    training, pad_id = rows(list(zip(inputs, labels, strict=True))), models.tokenizer(model).pad_token_id
    fit(network, pad_id, training, recipe, f"tuning {model.name}", rows(checked) if checked else ())
    return network


@saved
def predict_after_tuning(
    model: models.Model,
    texts: list[str],
    labels: list[str],
    test_texts: list[str],
    recipe: Recipe,
    validation: Sequence[tuple[str, str]] = (),
) -> list[str]:
    """Tune a classifier and keep only its predictions, since a sweep's weights would fill the disk.

    `validation` holds texts with their labels, on which the checkpoint is chosen.
    """
    network = _fit_classifier(model, texts, labels, recipe, validation)
    max_length = min(recipe.max_length, models.window(model, network))
    scores = classes.class_probabilities(model, network, test_texts, max_length)
    return [network.config.id2label[row.index(max(row))] for row in scores]


def tune_classifier(
    model: models.Model, inputs: Sequence[classes.Input], labels: Sequence[str], recipe: Recipe
) -> models.Model:
    """Tune a classifier of texts, or of pairs of texts, and keep its weights."""
    return models.from_store(_classifier(model, list(inputs), list(labels), recipe), model)


@saved_folder
def _classifier(
    folder: Path, model: models.Model, inputs: list[classes.Input], labels: list[str], recipe: Recipe
) -> None:
    _save(folder, model, _fit_classifier(model, inputs, labels, recipe))


def tune_tagger(
    model: models.Model, marked: Sequence[Marked], recipe: Recipe, validation: Sequence[Marked] = ()
) -> models.Model:
    """Teach an encoder the tags KB, KI and O from texts, each with the character spans marked in it."""
    return models.from_store(_tagger(model, list(marked), recipe, list(validation)), model)


@saved_folder
def _tagger(
    folder: Path, model: models.Model, marked: list[Marked], recipe: Recipe, validation: list[Marked]
) -> None:
    seed_everything(recipe.seed)
    network = models.load(model, "tagger", training=True, labels=spans.TAGS)

    def rows(texts: list[Marked]) -> list[batching.Encoded]:
        encoded, offsets = spans.encode(model, [text for text, _ in texts])
        return [
            {**row, "labels": spans.to_tags(where, keywords)}
            for row, where, (_, keywords) in zip(encoded, offsets, texts, strict=True)
        ]

    pad_id = models.tokenizer(model).pad_token_id
    fit(network, pad_id, rows(marked), recipe, "tuning the tagger", rows(validation) if validation else ())
    _save(folder, model, network)


def _save(folder: Path, model: models.Model, network: Any) -> None:
    network.save_pretrained(folder)
    models.tokenizer(model).save_pretrained(folder)
