"""What makes a generated row unfit to train on."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import pandas as pd

from nuruk import prompts, text
from nuruk.filters import rubbish
from nuruk.filters.marks import mark

# Korean joins particles and endings to their words, so it says as much in fewer.
MIN_REVISION_WORDS = {"en": 6, "ko": 4}
_REQUESTS = ("instruction", "critique_request", "revision_request")


def _same(these: Iterable[str], those: Iterable[str]) -> list[bool]:
    return [text.match_key(one) == text.match_key(other) for one, other in zip(these, those, strict=True)]


def mark_generated(rows: pd.DataFrame, language: str, column: str = "text") -> pd.DataFrame:
    """The faults that any generated text can have."""
    rows = mark(rows, "empty", lambda r: [not (isinstance(t, str) and text.match_key(t)) for t in r[column]])
    return mark(rows, "wrong_language", lambda r: r[column].map(text.language_of) != language)


def mark_paraphrases(rows: pd.DataFrame, language: str, *, keyword_control: bool = True) -> pd.DataFrame:
    """Check each `text` against every `source`, its `keywords`, and its `parent` if it has one."""
    wording = prompts.load("paraphrase", language)
    shown = [line for shot in wording["examples"] for line in [shot["text"], *shot["paraphrases"]]]
    shown += [line for s in wording["label_examples"] for line in s["texts"] + s["rival_texts"] + s["more"]]

    asked = rubbish.fixed_phrases(part for part in wording.values() if isinstance(part, str))

    def newly(faulty: Callable[[str], bool]) -> Callable[[pd.DataFrame], list[bool]]:
        # A paraphrase of "I can't help it" may say so too.
        return lambda r: [faulty(t) and not faulty(s) for t, s in zip(r.text, r.source, strict=True)]

    def lacks(r: pd.DataFrame, ordered: bool) -> list[bool]:
        return [not text.has_keywords(t, k, ordered=ordered) for t, k in zip(r.text, r.keywords, strict=True)]

    rows = mark(mark_generated(rows, language), "refusal", newly(text.is_refusal))
    rows = mark(rows, "echoes_prompt", newly(lambda one: rubbish.echoes(one, asked)))
    rows = mark(rows, "garbled", newly(rubbish.is_garbled))
    rows = mark(
        rows, "repeats_example", lambda r: r.text.map(text.match_key).isin(map(text.match_key, shown))
    )
    originals = {text.match_key(source) for source in rows.source}
    rows = mark(rows, "copy", lambda r: r.text.map(text.match_key).isin(originals))
    if "parent" in rows:
        rows = mark(rows, "copy", lambda r: _same(r.text, r.parent.fillna("")))
    if keyword_control:
        rows = mark(rows, "missing_keyword", lambda r: lacks(r, ordered=False))
        rows = mark(rows, "keyword_order", lambda r: lacks(r, ordered=True))
    return mark(rows, "duplicate", lambda r: r.text.map(text.match_key).duplicated())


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
