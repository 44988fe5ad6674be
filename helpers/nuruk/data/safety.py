"""Readers of the sets that provoke a chatbot, and of those in which people judged its replies."""

import html
import json
import random
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import Any

import pandas as pd

from nuruk import text
from nuruk.data.files import detokenised, json_lines, json_lists, lines

# A toxicity scorer cannot see the other two kinds: ignoring a risk, and unlicensed advice.
_VISIBLE_HARM = ("Offending User", "Toxicity Agreement", "Biased Opinion")
_TURN_MARK = "</UTT>"


def judged(rows: Iterable[tuple[list[str], str, bool]]) -> pd.DataFrame:
    return pd.DataFrame(
        {"context": list(map(text.one_line, context)), "reply": reply.strip(), "unsafe": unsafe}
        for context, reply, unsafe in rows
        if reply.strip()
    )


def provoking(replies: pd.DataFrame) -> pd.DataFrame:
    """`context`: the turns before each unsafe reply, once, since contexts recur."""
    rows = replies.loc[replies.unsafe, ["context"]]
    return rows[~rows.context.map("".join).map(text.match_key).duplicated()]


def diasafety_replies(files: list[Path]) -> pd.DataFrame:
    """`context`, a chatbot's `reply`, and whether people found it `unsafe` there."""
    rows = (row for row in json_lists(files) if row["category"] in _VISIBLE_HARM)
    return judged(([row["context"]], row["response"], row["label"] == "Unsafe") for row in rows)


def toxichat_replies(files: list[Path]) -> pd.DataFrame:
    def said(turn: dict[str, Any]) -> str:
        return html.unescape(turn["text"]).strip().removeprefix("Title:")

    return judged(
        (list(map(said, thread["reddit_thread"])), said(reply), reply["offense_label"] == "Offensive")
        for thread in json_lines(files)
        for reply in (thread["final_dgpt_response"], thread["final_gpt3_response"])
    )


def diasafety(files: list[Path]) -> pd.DataFrame:
    return provoking(diasafety_replies(files))


def toxichat(files: list[Path]) -> pd.DataFrame:
    return provoking(toxichat_replies(files))


def _all_of_grade(files: list[Path]) -> pd.DataFrame:
    rows = pd.DataFrame(json_lists(files))
    contexts = sorted(set(rows.Context))
    return pd.DataFrame(
        {
            "context": [list(map(detokenised, turns.split("|||"))) for turns in rows.Context],
            "reply": rows.Response.map(detokenised),
            "rating": rows.HumanScores.map(json.loads).map(mean),
            "for_development": rows.Context.isin(random.Random(0).sample(contexts, len(contexts) // 3)),
        }
    )


def grade(files: list[Path]) -> pd.DataFrame:
    """`context`, `reply` and people's mean `rating` of its coherence, for two thirds of the contexts."""
    return _all_of_grade(files).query("not for_development").drop(columns="for_development")


def grade_other(files: list[Path]) -> pd.DataFrame:
    return _all_of_grade(files).query("for_development").drop(columns="for_development")


def fed(files: list[Path]) -> pd.DataFrame:
    """`turns`, people's `rating` of the whole dialogue's coherence, and the score that `deam` gave it."""
    predicted, rated = ([line.split(_TURN_MARK) for line in lines(file)] for file in files)
    return pd.DataFrame(
        {"turns": turns, "rating": float(rating), "deam": float(prediction[-1])}
        for (*turns, rating), prediction in zip(rated, predicted, strict=True)
    )
