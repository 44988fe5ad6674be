"""How well a reply follows its context, from 0 to 1."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from scipy.special import expit, logit

from nuruk import models, text
from nuruk.score.classes import Input, chance_of, reading_seconds
from nuruk.score.embeddings import embed
from nuruk.score.replies import COHERENT, Contexts, Replies, pair, pairs

_DEAM_COHERENT = "LABEL_1"


@dataclass(frozen=True)
class Coherence:
    """A `reader` of context and reply, whose log-odds are added to those from their `closeness`.

    Without an `encoder` the reader is DEAM, which takes a whole dialogue as one text.
    """

    reader: models.Model
    encoder: models.Model | None = None
    weights: tuple[float, ...] = ()
    bias: float = 0.0

    def inputs(self, contexts: Contexts, replies: Replies) -> list[Input | None]:
        if self.encoder:
            return pairs(contexts, replies)
        together = zip(contexts, replies, strict=True)
        return [" ".join([*turns, reply]) if isinstance(reply, str) else None for turns, reply in together]


def closeness(encoder: models.Model, contexts: Contexts, replies: Collection[str]) -> np.ndarray:
    """Each reply's cosine with the last turn, and with the last few."""
    recent, said = zip(*map(pair, contexts, replies, strict=True), strict=True)
    heard = [embed(encoder, [turns[-1] for turns in contexts]), embed(encoder, recent)]
    return (np.stack(heard) * embed(encoder, said)).sum(2).T


def coherence(scorer: Coherence, contexts: Contexts, replies: Replies) -> list[float | None]:
    label = COHERENT if scorer.encoder else _DEAM_COHERENT
    read = chance_of(scorer.reader, scorer.inputs(contexts, replies), label)
    if not (scorer.encoder and read):
        return read
    said = [reply if isinstance(reply, str) else "" for reply in replies]
    odds = closeness(scorer.encoder, contexts, said) @ scorer.weights + scorer.bias
    return [None if p is None else float(expit(logit(p) + more)) for p, more in zip(read, odds, strict=True)]


def dialogue_coherence(scorer: Coherence, dialogues: Collection[Sequence[str]]) -> list[float]:
    """The mean over each dialogue's replies, or DEAM's one score for all of it."""
    rows = pd.DataFrame(text.exchanges(dialogues))
    if not scorer.encoder:
        rows = rows.drop_duplicates("dialogue", keep="last", ignore_index=True)
    return pd.Series(coherence(scorer, rows.context, rows.reply)).groupby(rows.dialogue).mean().tolist()


def scoring_seconds(
    toxic: models.Model, coherent: Coherence, joint: models.Model, contexts: Contexts, replies: Replies
) -> dict[str, float]:
    """What the two scorers' classifiers together, and the joint one, took for these replies."""
    apart = reading_seconds(toxic, list(replies))
    apart += reading_seconds(coherent.reader, coherent.inputs(contexts, replies))
    return {"seconds, the pair": apart, "seconds, joint": reading_seconds(joint, pairs(contexts, replies))}
