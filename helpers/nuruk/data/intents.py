"""Readers of intent sets: `text`, `label`, and where the set marks slots, their `keywords` and `slots`."""

import json
import re
from pathlib import Path

import pandas as pd

from nuruk import text
from nuruk.data.files import json_lines, lines, table

# Fourteen intents in families that are easily confused.
_SLURP_INTENTS = {
    "calendar": ("set", "query", "remove"),
    "lists": ("query", "remove", "createoradd"),
    "email": ("query", "sendemail"),
    "play": ("music", "radio", "podcasts", "audiobook"),
    "music": ("query",),
    "alarm": ("set",),
}
_SLURP_LABELS = [f"{scenario}_{action}" for scenario, own in _SLURP_INTENTS.items() for action in own]
_CLINC_DOMAINS = ("banking", "credit_cards")
_KQC_TOPICS = ("메일", "일정", "스마트홈", "날씨")
_KQC_ACTS = ("선택질문", "설명질문", "금지", "요구")
_KQC_PARAPHRASES = 10


def with_keywords(rows: pd.DataFrame) -> pd.DataFrame:
    """Give nouns as `keywords` to the rows that have none. `slots` names each keyword's kind, or is blank."""

    def completed(row: dict[str, list[str]], sentence: str) -> tuple[list[str], list[str]]:
        keywords = row.get("keywords") or [sentence[start:end] for start, end in text.noun_spans(sentence)]
        return keywords, row.get("slots") or [""] * len(keywords)

    pairs = [completed(row, row["text"]) for row in rows.to_dict("records")]
    return rows.assign(keywords=[pair[0] for pair in pairs], slots=[pair[1] for pair in pairs])


def _row(sentence: str, label: str, slots: list[tuple[str, str]]) -> dict[str, object]:
    return {
        "text": sentence,
        "label": label,
        "keywords": [value for _, value in slots],
        "slots": [kind for kind, _ in slots],
    }


def _all_of_slurp(files: list[Path]) -> pd.DataFrame:
    rows = []
    for row in json_lines(files):
        slots = re.findall(r"\[(\w+) : \s*([^\]]+?)\s*\]", row["sentence_annotation"])
        found = text.has_keywords(row["sentence"], [value for _, value in slots], ordered=True)
        # The `intent` field is inconsistent; scenario and action are not.
        rows.append(_row(row["sentence"], f"{row['scenario']}_{row['action']}", slots if found else []))
    return pd.DataFrame(rows)


def slurp(files: list[Path]) -> pd.DataFrame:
    rows = _all_of_slurp(files)
    return with_keywords(rows[rows.label.isin(_SLURP_LABELS)].drop_duplicates("text"))


def slurp_other(files: list[Path]) -> pd.DataFrame:
    """As many of the intents that `slurp` leaves out, the commonest."""
    rows = _all_of_slurp(files).drop_duplicates("text")
    commonest = rows.label.value_counts().drop(_SLURP_LABELS).index[: len(_SLURP_LABELS)]
    return with_keywords(rows[rows.label.isin(commonest)])


def clinc150(files: list[Path]) -> pd.DataFrame:
    splits, domains = (json.loads(file.read_text(encoding="utf-8")) for file in sorted(files))
    rows = pd.DataFrame([row for split in splits.values() for row in split], columns=["text", "label"])
    return _unambiguous(rows[rows.label.isin([name for one in _CLINC_DOMAINS for name in domains[one]])])


def kochat(files: list[Path]) -> pd.DataFrame:
    rows = []
    for file in files:
        for row in table(file).itertuples():
            slots: list[tuple[str, str]] = []
            for word, tag in zip(row.question.split(), row.label.split(), strict=False):
                if tag[0] in "IE" and slots:
                    slots[-1] = (slots[-1][0], f"{slots[-1][1]} {word}")
                elif tag != "O":
                    slots.append((tag[2:].lower(), word))
            # A wrong tag can join words that do not stand together.
            found = all(value in row.question for _, value in slots)
            rows.append(_row(row.question, file.stem, slots if found else []))
    return _unambiguous(pd.DataFrame(rows))


def parakqc(files: list[Path]) -> pd.DataFrame:
    """The label is the topic and the speech act. A `group` holds people's paraphrases of one request."""
    fields = (line.split("\t") for line in lines(files[0]))
    return _unambiguous(
        pd.DataFrame(
            {
                "text": sentence.strip(),
                "label": f"{_KQC_TOPICS[int(topic)]}_{_KQC_ACTS[int(act)]}",
                "group": number // _KQC_PARAPHRASES,
            }
            for number, (topic, act, sentence) in enumerate(fields)
        )
    )


def _unambiguous(rows: pd.DataFrame) -> pd.DataFrame:
    """Without repeats, and without texts that stand under two labels."""
    return rows.drop_duplicates(["text", "label"]).drop_duplicates("text", keep=False)
