"""Paper 3: turning task rows into instructions and answers."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from nuruk import text

FIELDS = {
    "wikibio": "generation",
    "xsum": "summary",
    "samsum": "summary",
    "race": "qa",
    "app_reviews": "sentiment",
    "imdb": "sentiment",
    "ag_news": "topic",
    "trec": "topic",
}


def render(row: Mapping[str, Any], template: str, labels: Mapping[str, str] | None) -> tuple[str, str]:
    """The instruction and its answer. `labels` maps targets to answers, for a source with a fixed set."""
    if isinstance(row.get("options"), list):
        options = "\n".join(
            f"{letter}: {option}" for letter, option in zip("ABCD", row["options"], strict=True)
        )
    else:
        options = ", ".join(labels.values()) if labels else ""
    instruction = text.fill(template, text=row["text"], question=row.get("question"), options=options)
    return instruction, labels[row["target"]] if labels else row["target"]


def apply_templates(
    rows: pd.DataFrame,
    templates: Mapping[str, Sequence[str]],
    labels: Mapping[str, Mapping[str, str]],
    per_row: int,
    seed: int,
) -> pd.DataFrame:
    """Each row under `per_row` of its source's templates, as `instruction` and `answer`."""
    picker = random.Random(seed)
    built = []
    for row in rows.to_dict("records"):
        own = templates[row["source"]]
        for number in picker.sample(range(len(own)), min(per_row, len(own))):
            instruction, answer = render(row, own[number], labels.get(row["source"]))
            origin = {name: row[name] for name in ("source", "field", "group", "split")}
            built.append({**origin, "template": number, "instruction": instruction, "answer": answer})
    return pd.DataFrame(built)
