"""Beyond paper 5: a linear probe in place of the label words, and prompts grown to suit it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.linear_model import RidgeCV

from nuruk.score import cloze
from nuruk.score.suggestions import likely_words

# The ridge penalty, in mean squared lengths of a centred state, so that it suits any model.
_SHRINKAGE = 2.0
_SUGGESTING_ROWS = 16
_OBSCENE = re.compile("fuck|shit|damn|bitch|씨발|시발|존나|병신", re.IGNORECASE)


def fit_probe(states: np.ndarray, labels: Sequence[int]) -> Any:
    """Ridge regression on the labels. Its leave-one-out error comes free, as `-best_score_`."""
    targets = np.eye(max(labels) + 1)[list(labels)]
    return RidgeCV(alphas=[_SHRINKAGE * states.var(0).sum()]).fit(states, targets)


def probe_scores(
    task: cloze.Cloze, prompts: Sequence[str], labelled: pd.DataFrame, sentences: Sequence[str]
) -> np.ndarray:
    """Shaped sentences × labels: the mean of one probe a prompt."""
    known = list(labelled.text)
    probes = [fit_probe(cloze.blank_states(task, prompt, known), list(labelled.label)) for prompt in prompts]
    scores = [
        probe.predict(cloze.blank_states(task, prompt, list(sentences)))
        for probe, prompt in zip(probes, prompts, strict=True)
    ]
    return np.mean(scores, axis=0)


def grow_prompts(task: cloze.Cloze, prompt: str, labelled: pd.DataFrame, width: int) -> pd.Series:
    """Every prompt tried with its probe's leave-one-out error, best first.

    A word is added to `prompt`, then each earlier word is replaced, last to first. Each time, the task model
    suggests `width` words for the place, and the best prompt so far goes on.
    """
    sentences, labels = list(labelled.text), list(labelled.label)
    shown = labelled.groupby("label").head(max(1, _SUGGESTING_ROWS // len(task.verbalizers)))
    errors: dict[str, float] = {}
    words = [*prompt.split(), ""]
    for place in reversed(range(len(words))):
        gapped = " ".join([*words[:place], cloze.BLANK, *words[place + 1 :]])
        texts = [task.text(row.text, gapped, task.verbalizers[row.label]) for row in shown.itertuples()]
        suggested = [word for word in likely_words(task.model, texts, 2 * width) if not _OBSCENE.search(word)]
        for word in suggested[:width]:
            candidate = gapped.replace(cloze.BLANK, word)
            errors[candidate] = -fit_probe(cloze.blank_states(task, candidate, sentences), labels).best_score_
        words = min(errors, key=errors.__getitem__).split()
    return pd.Series(errors, name="error").sort_values(kind="stable")
