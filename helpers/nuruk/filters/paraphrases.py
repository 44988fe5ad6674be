"""What makes a paraphrase unfit to train on."""

from collections.abc import Callable, Iterable

import pandas as pd

from nuruk import prompts, text
from nuruk.filters import rubbish
from nuruk.filters.generated import mark_generated
from nuruk.filters.marks import mark


def _same(these: Iterable[str], those: Iterable[str]) -> list[bool]:
    return [text.match_key(one) == text.match_key(other) for one, other in zip(these, those, strict=True)]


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
