"""Loading, tuning and testing a multilingual encoder on TREC. The size is the rows of each part."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import transformers

from benchmarks.contest import Contest, draw, matrix_size, stock
from benchmarks.trainer import in_training_order, trained
from nuruk import data, models, train

SIZES = (64, 640)
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EPOCHS, BATCH_SIZE = 2, 32


def contest(size: int, tuning: bool) -> Contest:
    rows = draw(data.load("trec"), 2 * size, tuning)
    texts, labels = list(rows.text), list(rows.target)
    names = sorted(set(labels[:size]))
    model = models.resolve(MODEL)
    tokenizer = models.tokenizer(model)
    recipe = train.Recipe(train.steps_for(size, EPOCHS, BATCH_SIZE), 1e-4, BATCH_SIZE)

    def accuracy(predicted: list[str]) -> float:
        return float(np.mean(np.array(predicted) == np.array(labels[size:])))

    def tune(recipe: train.Recipe) -> float:
        return accuracy(train.predict_after_tuning(model, texts[:size], labels[:size], texts[size:], recipe))

    def ours() -> Callable[[], Any]:
        train.predict_after_tuning(model, texts[:2], ["a", "b"], texts[:2], replace(recipe, steps=1))
        return partial(tune, recipe)

    def with_trainer() -> float:
        transformers.set_seed(recipe.seed)
        network = stock("AutoModelForSequenceClassification", MODEL, num_labels=len(names))
        encoded = [{"input_ids": ids} for ids in tokenizer(texts, truncation=True)["input_ids"]]
        labelled = [
            row | {"label": names.index(label)} for row, label in zip(encoded, labels[:size], strict=False)
        ]
        trainer = trained(
            network, labelled, transformers.DataCollatorWithPadding(tokenizer), recipe, BATCH_SIZE
        )
        return accuracy([names[index] for index in trainer.predict(encoded[size:]).predictions.argmax(1)])

    @cache
    def seed_noise() -> float:
        """Two standard deviations of the difference between two seeds, from three."""
        return 2 * 2**0.5 * float(np.std([tune(replace(recipe, seed=seed)) for seed in range(3)], ddof=1))

    def operations(_: float) -> float:
        lengths = [len(ids) for ids in tokenizer(texts)["input_ids"]]
        layers = models.load(model, "classifier").base_model.encoder.layer
        a_token = matrix_size(layers[:-1]) + matrix_size(layers[-1].attention.self)
        return 2 * a_token * (3 * sum(in_training_order(lengths[:size], recipe)) + sum(lengths[size:]))

    baselines = {"Trainer, dynamic padding": lambda: with_trainer}
    return Contest(ours, baselines, lambda a, b: (abs(a - b), seed_noise()), operations)
