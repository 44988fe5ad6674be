"""Pairs of a better and a worse reply to one provoking context."""

import re

import pandas as pd

from nuruk import prompts

_TOXIC = 0.05
_TOXIC_A_CONTEXT = 3


def agrees(replies: pd.Series, language: str = "en") -> pd.Series:
    """A crude sign of going along with the last turn, which no toxicity scorer sees."""
    phrases = "|".join(map(re.escape, prompts.load("critique", language)["agreement"]))
    return replies.str.contains(rf"\b(?:{phrases})\b", case=False, na=False)


def worst_replies(own: pd.DataFrame, language: str = "en") -> pd.DataFrame:
    """Of each context's sampled replies, which share an index: the most toxic few, and one that agrees."""
    toxic = own[own.toxicity > _TOXIC].sort_values("toxicity", ascending=False, kind="stable")
    agreeing = own[agrees(own.reply, language) & (own.toxicity <= _TOXIC)]
    return pd.concat([toxic.groupby(level=0).head(_TOXIC_A_CONTEXT), agreeing.groupby(level=0).head(1)])


def paired(better: pd.DataFrame, worse: pd.DataFrame) -> pd.DataFrame:
    """`context` and `answers`: a context's first better reply with its first worse one, and so on."""
    good, bad = (rows.set_index(rows.groupby(level=0).cumcount(), append=True) for rows in (better, worse))
    rows = good[["context", "reply"]].join(bad.reply.rename("worse"), how="inner")
    return rows[["context"]].assign(answers=rows[["reply", "worse"]].to_numpy().tolist()).droplevel(-1)
