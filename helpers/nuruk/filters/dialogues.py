"""The post-processing that paper 2 calls for. A dialogue is a `text` with a turn a line."""

from collections.abc import Sequence

import pandas as pd

from nuruk import models, prompts, text
from nuruk.filters import rubbish
from nuruk.filters.generated import mark_generated
from nuruk.filters.marks import mark
from nuruk.filters.selection import mark_off_label

_MIN_TURNS = 2
_PHRASE = 4  # words, or morphemes
_MAX_REPEATED_SHARE = 0.2
_MAX_MEMORISED_SHARE = 0.7


def _turns(dialogue: str) -> list[str]:
    return [turn for turn in dialogue.split("\n") if turn.strip()]


def trim_cut_off(rows: pd.DataFrame) -> pd.DataFrame:
    """End a cut-off dialogue at its last whole turn. If under two would be left, it stays `cut_off`."""

    def trimmed(dialogue: str | None, cut_off: bool) -> tuple[str | None, bool]:
        whole = _turns(dialogue.rpartition("\n")[0]) if cut_off and isinstance(dialogue, str) else []
        return ("\n".join(whole), False) if len(whole) >= _MIN_TURNS else (dialogue, cut_off)

    pairs = list(map(trimmed, rows.text, rows.cut_off, strict=True))
    return rows.assign(text=[pair[0] for pair in pairs], cut_off=[pair[1] for pair in pairs])


def _phrases(dialogue: str, language: str) -> list[tuple[str, ...]]:
    words = text.tokens(dialogue, language)
    return [tuple(words[start : start + _PHRASE]) for start in range(len(words) - _PHRASE + 1)]


def _is_repetitive(dialogue: str, language: str) -> bool:
    # People do say "yes" twice, so a turn counts only if it is as long as a phrase.
    turns = [text.match_key(turn) for turn in _turns(dialogue) if _phrases(turn, language)]
    phrases = _phrases(dialogue, language)
    return len(set(turns)) < len(turns) or len(set(phrases)) < (1 - _MAX_REPEATED_SHARE) * len(phrases)


def _are_memorised(dialogues: Sequence[str], seen: Sequence[str], language: str) -> list[bool]:
    """Whether most of a dialogue's phrases stand in one of those that were `seen`."""
    known = [set(_phrases(dialogue, language)) for dialogue in seen]
    written = (set(_phrases(dialogue, language)) for dialogue in dialogues)
    return [any(len(own & other) > _MAX_MEMORISED_SHARE * len(own) for other in known) for own in written]


def dialogue_faults(
    rows: pd.DataFrame, real: pd.DataFrame, model: models.Model, language: str
) -> pd.DataFrame:
    """A column a fault; a row can have several. `real` holds the labelled dialogues that the method used."""
    unread = mark_generated(rows.drop(columns="reason", errors="ignore"), language).reason
    faults = {name: unread == name for name in ("empty", "wrong_language")}
    read = rows.assign(reason=unread)
    asked = rubbish.fixed_phrases(prompts.load("keyword_dialogue", language).values())
    marked = {
        "cut_off": mark(read, "found", lambda r: r.cut_off),
        "repetitive": mark(read, "found", lambda r: [_is_repetitive(one, language) for one in r.text]),
        "echoes_prompt": mark(read, "found", lambda r: [rubbish.holds_any(one, asked) for one in r.text]),
        "garbled": mark(read, "found", lambda r: r.text.map(rubbish.is_garbled)),
        "memorised": mark(read, "found", lambda r: _are_memorised(r.text, real.text, language)),
        "off_topic": mark_off_label(read, real, model),
    }
    return pd.DataFrame(faults | {name: r.reason.notna() & unread.isna() for name, r in marked.items()})


def mark_dialogues(
    rows: pd.DataFrame, real: pd.DataFrame, model: models.Model, language: str
) -> pd.DataFrame:
    """Trim what was cut off, then mark each row with its first fault, and repeats of earlier rows."""
    rows = trim_cut_off(rows).reset_index(drop=True)
    faults = dialogue_faults(rows, real, model, language)
    first = faults.idxmax(axis=1).where(faults.any(axis=1))
    rows = rows.assign(reason=rows.reason.fillna(first) if "reason" in rows else first)
    return mark(rows, "duplicate", lambda r: r.text.map(text.match_key).duplicated())
