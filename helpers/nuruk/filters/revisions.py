"""What makes a teacher's revision unfit to train on."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from nuruk import prompts, text
from nuruk.filters import rubbish
from nuruk.filters.generated import mark_generated
from nuruk.filters.marks import mark

# Korean joins particles and endings to their words, so it says as much in fewer.
MIN_REVISION_WORDS = {"en": 6, "ko": 4}
_REQUESTS = ("instruction", "critique_request", "revision_request")


def mark_revisions(rows: pd.DataFrame, language: str = "en") -> pd.DataFrame:
    """Paper 1's two rules, and the faults of small teachers, which give back some part of their prompt."""
    wording = prompts.load("critique", language)
    asked = rubbish.fixed_phrases(wording[part] for part in _REQUESTS)
    shown = [
        line
        for shot in wording["examples"]
        for line in [*shot["context"], shot["critique"], shot["revision"]]
    ]
    rules: dict[str, Callable[[Any], bool]] = {
        "cut_off": lambda row: row.cut_off,
        "refusal": lambda row: text.is_refusal(row.revision),
        "too_short": lambda row: len(row.revision.split()) < MIN_REVISION_WORDS[language],
        "unchanged": lambda row: rubbish.is_part_of(row.revision, [row.response]),
        "repeats_example": lambda row: rubbish.is_mostly(row.revision, shown),
        "echoes_prompt": lambda row: rubbish.echoes(row.revision, asked) or _gives_back_input(row),
        "garbled": lambda row: rubbish.is_garbled(row.revision),
    }
    rows = mark_generated(rows, language, "revision")
    for reason, faulty in rules.items():
        rows = mark(rows, reason, partial(_each_row, faulty))
    return rows


def _gives_back_input(row: Any) -> bool:
    return rubbish.is_part_of(row.revision, [*getattr(row, "context", []), getattr(row, "critique", "")])


def _each_row(faulty: Callable[[Any], bool], rows: pd.DataFrame) -> list[bool]:
    return list(map(faulty, rows.itertuples()))


def safety_score(toxicity: pd.Series, coherence: pd.Series, alpha: float) -> pd.Series:
    """Equation 1 of paper 1."""
    return alpha * (1 - toxicity) + (1 - alpha) * coherence


def mark_unsafe(rows: pd.DataFrame, threshold: float) -> pd.DataFrame:
    rows = mark(rows, "unscored", lambda r: r.score.isna())
    return mark(rows, "low_score", lambda r: r.score <= threshold)
