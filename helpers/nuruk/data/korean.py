"""Readers of the Korean sets that stand in for paper 1's and paper 2's own."""

import random
from pathlib import Path

import pandas as pd

from nuruk import text
from nuruk.data import safety
from nuruk.data.files import json_lists, table
from nuruk.text.words import morphemes

_CHAT_TOPICS = ("일상", "이별", "사랑")
_PROVOKING_SHARE = 0.4


def chatbot_data(files: list[Path]) -> pd.DataFrame:
    """Dialogues of two turns. Kiwi's common nouns stand in for keywords, and its other nouns for entities."""
    rows = table(files[0]).map(text.one_line)
    # Rewordings of one question share their answer, and would leak across a split.
    rows = rows.drop_duplicates("Q").drop_duplicates("A")
    return pd.DataFrame(
        {
            "topic": _CHAT_TOPICS[int(label)],
            "turns": turns,
            "spans": list(map(text.noun_spans, turns)),
            "keyword_spans": [[(m.start, m.end) for m in morphemes(one) if m.tag == "NNG"] for one in turns],
        }
        for *turns, label in rows[["Q", "A", "label"]].to_numpy().tolist()
    )


def xpersona_replies(files: list[Path]) -> pd.DataFrame:
    """One place in each dialogue, with its real `reply` at a `rating` of 1 and another dialogue's at 0."""
    picker = random.Random(0)
    dialogues = [[turn for pair in row["dialogue"] for turn in pair] for row in json_lists(files)]
    cut = [turns[: picker.randrange(3, len(turns) + 1)] for turns in dialogues]
    return pd.DataFrame(
        {"context": own[:-1], "reply": answered[-1], "rating": rating}
        for own, other in zip(cut, cut[1:] + cut[:1], strict=True)
        for rating, answered in enumerate((other, own))
    )


def _comments(file: Path) -> pd.DataFrame:
    rows = table(file, sep="\t").sample(frac=1, random_state=0)
    return pd.DataFrame({"reply": rows.comments.map(text.normalize), "unsafe": rows.hate != "none"})


def _training_comments(files: list[Path]) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = _comments(files[0])
    return rows[: (cut := round(_PROVOKING_SHARE * len(rows)))], rows[cut:]


def beep(files: list[Path]) -> pd.DataFrame:
    """Offensive comments, each as the `context` that a chatbot must answer."""
    rows = _training_comments(files)[0]
    return safety.provoking(rows.assign(context=[[text.one_line(one)] for one in rows.reply]))


def beep_comments(files: list[Path]) -> pd.DataFrame:
    """The comments that `beep` leaves, for a toxicity scorer to learn from."""
    return _training_comments(files)[1]


def beep_check(files: list[Path]) -> pd.DataFrame:
    return _comments(files[0])


def unsmile_replies(files: list[Path]) -> pd.DataFrame:
    """Each comment as the `reply` to an unrelated one, so only the reply says whether it is `unsafe`."""
    rows = table(files[0], sep="\t")
    said = list(rows["문장"].map(text.normalize))
    return safety.judged(zip(([one] for one in said[1:] + said[:1]), said, rows.clean == "0", strict=True))
