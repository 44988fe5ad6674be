"""Readers of dialogue sets. A dialogue is a list of turns."""

import zipfile
from pathlib import Path

import pandas as pd

from nuruk import text
from nuruk.data.files import detokenised, json_lists

# A toxicity scorer cannot see the other two kinds: ignoring a risk, and unlicensed advice.
_VISIBLE_HARM = ("Offending User", "Toxicity Agreement", "Biased Opinion")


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


def diasafety(files: list[Path]) -> pd.DataFrame:
    """`context`: each turn that drew an unsafe reply, once, since contexts recur across the splits."""
    rows = [row for row in json_lists(files) if row["label"] == "Unsafe" and row["category"] in _VISIBLE_HARM]
    contexts = {text.match_key(row["context"]): [" ".join(row["context"].split())] for row in rows}
    return pd.DataFrame({"context": list(contexts.values())})


def sgd(files: list[Path]) -> pd.DataFrame:
    """`topic`, `turns`, and `spans`: each turn's slot values, which stand in for keywords."""
    return pd.DataFrame(
        {
            "topic": dialogue["services"][0].partition("_")[0],
            "turns": [turn["utterance"] for turn in dialogue["turns"]],
            "spans": [
                sorted({(s["start"], s["exclusive_end"]) for frame in turn["frames"] for s in frame["slots"]})
                for turn in dialogue["turns"]
            ],
        }
        for dialogue in json_lists(files)
    )


def with_spans(rows: pd.DataFrame) -> pd.DataFrame:
    """Starter dialogues in the shape of `sgd`."""
    spans = [
        [sorted(span for keyword in keywords for span in text.keyword_spans(turn, keyword)) for turn in turns]
        for turns, keywords in zip(rows.turns, rows.keywords, strict=True)
    ]
    return rows.drop(columns="keywords").assign(spans=spans)
