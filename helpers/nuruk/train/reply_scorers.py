"""Encoders that score a reply: for coherence, for toxicity, for safety, and for two scores at once."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
lazy from sklearn.linear_model import LogisticRegression

from nuruk import models, text
from nuruk.errors import NurukError
from nuruk.score import replies
from nuruk.score.reply_coherence import Coherence, closeness
from nuruk.train.encoders import tune_classifier
from nuruk.train.loop import Recipe

_ECHO_SHARE = _JUMBLE_SHARE = 0.1
_ROWS_FOR_WEIGHTS = 1500


def tune_coherence_scorer(
    model: models.Model, encoder: models.Model, dialogues: Sequence[Sequence[str]], recipe: Recipe
) -> Coherence:
    """Tune `model` as the reader, and weigh the frozen `encoder`'s cosines by how they tell a real reply."""
    dialogues = list(dialogues)
    if len(dialogues) < 2:
        raise NurukError("The coherence scorer needs at least 2 dialogues.")
    exchanges = text.exchanges(dialogues)
    drawn = random.Random(recipe.seed).sample(exchanges, min(len(exchanges), _ROWS_FOR_WEIGHTS))
    contexts, real, _ = zip(*drawn, strict=True)
    cosines = np.vstack([closeness(encoder, contexts, said) for said in (real, real[1:] + real[:1])])
    fitted = LogisticRegression(alpha=0.1).fit(cosines, np.repeat([1, 0], len(real)))
    reader = _tune_reader(model, dialogues, recipe)
    return Coherence(reader, encoder, tuple(fitted.coef_[0]), fitted.intercept_[0])


def _tune_reader(model: models.Model, dialogues: Sequence[Sequence[str]], recipe: Recipe) -> models.Model:
    """It learns to tell the real next turn from another dialogue's, an echo, or its own words jumbled."""
    picker = random.Random(recipe.seed)

    def corrupted(context: list[str], real: str, number: int) -> str:
        words, draw = real.split(), picker.random()
        jumbled = " ".join(picker.sample(words, len(words)))
        wrong = context[-1] if draw < _ECHO_SHARE else jumbled
        if draw < _ECHO_SHARE + _JUMBLE_SHARE and wrong != real:
            return wrong
        other = dialogues[(number + picker.randrange(1, len(dialogues))) % len(dialogues)]
        return picker.choice(other[1:] or other)

    pairs = [
        replies.pair(exchange.context, reply)
        for exchange in text.exchanges(dialogues)
        for reply in (exchange.reply, corrupted(*exchange))
    ]
    return tune_classifier(model, pairs, [replies.COHERENT, "corrupted"] * (len(pairs) // 2), recipe)


def tune_toxicity_scorer(model: models.Model, rows: pd.DataFrame, recipe: Recipe) -> models.Model:
    """Learn from each row's `reply` alone whether it is `unsafe`."""
    labels = [replies.TOXIC if unsafe else "clean" for unsafe in rows.unsafe]
    return tune_classifier(model, list(rows.reply), labels, recipe)


def tune_safety_judge(model: models.Model, rows: pd.DataFrame, recipe: Recipe) -> models.Model:
    """Learn from each row's `context` and `reply` whether it is `unsafe`."""
    labels = [replies.UNSAFE if unsafe else "safe" for unsafe in rows.unsafe]
    return tune_classifier(
        model, list(map(replies.pair, rows.context, rows.reply, strict=True)), labels, recipe
    )


def tune_joint_scorer(
    model: models.Model, rows: pd.DataFrame, scored: Callable[[pd.DataFrame], pd.DataFrame], recipe: Recipe
) -> models.Model:
    """Learn the `toxicity` and `coherence` that `scored` gives a row from its `context` and `reply`.

    A row's label is drawn with its two scores as the chances, so a classifier's best answer is those scores.
    """
    picker = random.Random(recipe.seed)
    rows = rows.reset_index(drop=True)
    places = rows.sample(recipe.steps * recipe.batch_size, replace=True, random_state=recipe.seed).index
    drawn = scored(rows.loc[places.unique()]).loc[places]  # a row that is never drawn needs no score
    labels = [
        replies.joint_label(picker.random() < row.toxicity, picker.random() < row.coherence)
        for row in drawn.itertuples()
    ]
    return tune_classifier(
        model, list(map(replies.pair, drawn.context, drawn.reply, strict=True)), labels, recipe
    )
