"""Readers of dialogue sets. A dialogue is a list of turns."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from nuruk import text
from nuruk.data.files import detokenised, json_lists

# No public set marks keywords. Names, places and kinds stand in; dates, times and numbers are only entities.
_SGD_ENTITY = re.compile(
    r"date|time|duration|year|amount|balance|price|fare|rent|total|rating|number|temperature|precipitation"
    r"|humidity|wind"
)
_KLUE_KEYWORDS = ("PS", "LC", "OG")
_SGD_MIN_DIALOGUES = 100


def dailydialog(files: list[Path]) -> pd.DataFrame:
    """`turns`. The official splits share dialogues, so they are pooled and repeats are dropped."""
    dialogues = {}
    for file in files:
        with zipfile.ZipFile(file) as archive:
            content = archive.read(f"{file.stem}/dialogues_{file.stem}.txt").decode()
        for line in filter(None, content.split("\n")):
            turns = [turn for turn in line.split("__eou__") if turn.strip()]
            dialogues[text.match_key("".join(turns))] = [detokenised(turn) for turn in turns]
    return pd.DataFrame({"turns": list(dialogues.values())})


def _marked(turns: Sequence[str], marks: Sequence[Sequence[tuple[text.Span, bool]]]) -> dict[str, object]:
    """`spans` holds each turn's keywords and entities, and `keyword_spans` those that are flagged."""
    return {
        "turns": list(turns),
        "spans": [sorted({span for span, _ in turn}) for turn in marks],
        "keyword_spans": [sorted({span for span, is_keyword in turn if is_keyword}) for turn in marks],
    }


def _all_of_sgd(files: list[Path]) -> pd.DataFrame:
    def slots(turn: dict[str, Any]) -> list[tuple[text.Span, bool]]:
        found = (slot for frame in turn["frames"] for slot in frame["slots"])
        return [((s["start"], s["exclusive_end"]), not _SGD_ENTITY.search(s["slot"])) for s in found]

    return pd.DataFrame(
        {"topic": dialogue["services"][0].partition("_")[0]}
        | _marked([turn["utterance"] for turn in dialogue["turns"]], list(map(slots, dialogue["turns"])))
        for dialogue in json_lists(files)
    )


def sgd(files: list[Path]) -> pd.DataFrame:
    """`topic`, `turns`, and the slot values as spans, for the domains that have enough dialogues."""
    return _all_of_sgd(files).groupby("topic").filter(lambda rows: len(rows) >= _SGD_MIN_DIALOGUES)


def sgd_other(files: list[Path]) -> pd.DataFrame:
    return _all_of_sgd(files).groupby("topic").filter(lambda rows: len(rows) < _SGD_MIN_DIALOGUES)


def klue_ner(files: list[Path]) -> pd.DataFrame:
    """Each sentence as a dialogue of one turn."""
    rows = []
    for block in files[0].read_text(encoding="utf-8").split("\n\n"):
        # A space is a token too, so lines are not stripped.
        tagged = [line.split("\t") for line in block.split("\n") if line and not line.startswith("## ")]
        marks: list[tuple[text.Span, bool]] = []
        for at, (_, tag) in enumerate(tagged):
            if tag != "O":
                start = marks.pop()[0][0] if tag.startswith("I") else at
                marks.append(((start, at + 1), tag[2:] in _KLUE_KEYWORDS))
        if tagged:
            rows.append(_marked(["".join(letter for letter, _ in tagged)], [marks]))
    return pd.DataFrame(rows)


def with_spans(rows: pd.DataFrame) -> pd.DataFrame:
    """Starter dialogues in the shape of `sgd`."""

    def marks(turn: str, row: Any) -> list[tuple[text.Span, bool]]:
        words = [*row.keywords, *row.entities]
        return [(span, word in row.keywords) for word in words for span in text.keyword_spans(turn, word)]

    return pd.DataFrame(
        {"topic": row.topic, "keywords": row.keywords}
        | _marked(row.turns, [marks(turn, row) for turn in row.turns])
        for row in rows.itertuples()
    )
