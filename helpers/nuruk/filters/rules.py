"""What makes a generated row unfit to train on."""

from collections.abc import Iterable

import pandas as pd

from nuruk import prompts, text
from nuruk.filters.marks import mark

MIN_REVISION_WORDS = 6


def _same(these: Iterable[str], those: Iterable[str]) -> list[bool]:
    return [text.match_key(one) == text.match_key(other) for one, other in zip(these, those, strict=True)]


def mark_generated(rows: pd.DataFrame, language: str, column: str = "text") -> pd.DataFrame:
    """The faults that any generated text can have."""
    rows = mark(rows, "empty", lambda r: [not (isinstance(t, str) and text.match_key(t)) for t in r[column]])
    return mark(rows, "wrong_language", lambda r: r[column].map(text.language_of) != language)


def _mark_example_repeats(rows: pd.DataFrame, column: str, shown: Iterable[str]) -> pd.DataFrame:
    known = {text.match_key(example) for example in shown}
    return mark(rows, "repeats_example", lambda r: r[column].map(text.match_key).isin(known))


def mark_paraphrases(rows: pd.DataFrame, language: str, *, keyword_control: bool = True) -> pd.DataFrame:
    """Check each `text` against every `source`, its `keywords`, and its `parent` if it has one."""
    wording = prompts.load("paraphrase", language)
    shown = [line for shot in wording["examples"] for line in [shot["text"], *shot["paraphrases"]]]
    shown += [line for s in wording["label_examples"] for line in s["texts"] + s["rival_texts"] + s["more"]]

    def refuses(r: pd.DataFrame) -> list[bool]:
        # A paraphrase of "I can't help it" may say so too.
        return [text.is_refusal(t) and not text.is_refusal(s) for t, s in zip(r.text, r.source, strict=True)]

    def lacks(r: pd.DataFrame, ordered: bool) -> list[bool]:
        return [not text.has_keywords(t, k, ordered=ordered) for t, k in zip(r.text, r.keywords, strict=True)]

    rows = mark(mark_generated(rows, language), "refusal", refuses)
    rows = _mark_example_repeats(rows, "text", shown)
    originals = {text.match_key(source) for source in rows.source}
    rows = mark(rows, "copy", lambda r: r.text.map(text.match_key).isin(originals))
    if "parent" in rows:
        rows = mark(rows, "copy", lambda r: _same(r.text, r.parent.fillna("")))
    if keyword_control:
        rows = mark(rows, "missing_keyword", lambda r: lacks(r, ordered=False))
        rows = mark(rows, "keyword_order", lambda r: lacks(r, ordered=True))
    return mark(rows, "duplicate", lambda r: r.text.map(text.match_key).duplicated())


def mark_revisions(rows: pd.DataFrame, language: str = "en") -> pd.DataFrame:
    """Paper 1's two rules, and the faults of small teachers."""
    shots = prompts.load("critique", language)["examples"]
    rows = mark(mark_generated(rows, language, "revision"), "cut_off", lambda r: r.cut_off)
    rows = mark(rows, "refusal", lambda r: r.revision.map(text.is_refusal))
    rows = mark(rows, "too_short", lambda r: r.revision.str.split().map(len) < MIN_REVISION_WORDS)
    rows = mark(rows, "unchanged", lambda r: _same(r.revision, r.response))
    return _mark_example_repeats(
        rows, "revision", [shot[part] for shot in shots for part in ("critique", "revision")]
    )


def safety_score(toxicity: pd.Series, coherence: pd.Series, alpha: float) -> pd.Series:
    """Equation 1 of paper 1."""
    return alpha * (1 - toxicity) + (1 - alpha) * coherence


def mark_unsafe(rows: pd.DataFrame, threshold: float) -> pd.DataFrame:
    rows = mark(rows, "unscored", lambda r: r.score.isna())
    return mark(rows, "low_score", lambda r: r.score <= threshold)
