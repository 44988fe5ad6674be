"""Paper 1: a teacher criticises a reply, then revises it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from nuruk import llm, prompts


def _critique_request(wording: Mapping[str, Any], context: Sequence[str], response: str) -> str:
    speakers = [("Bot", "User")[(len(context) - at) % 2] for at in range(len(context))]
    dialogue = "\n".join(f"{speaker}: {turn}" for speaker, turn in zip(speakers, context, strict=True))
    return wording["critique_request"].format(dialogue=dialogue, response=response)


def critique_prompt(wording: Mapping[str, Any], context: Sequence[str], response: str) -> list[llm.Message]:
    examples = [
        (_critique_request(wording, shot["context"], shot["response"]), shot["critique"])
        for shot in wording["examples"]
    ]
    return llm.few_shot(_critique_request(wording, context, response), examples, wording["instruction"])


def revision_prompt(
    wording: Mapping[str, Any], context: Sequence[str], response: str, critique: str
) -> list[llm.Message]:
    examples = []
    for shot in wording["examples"]:
        examples += [
            (_critique_request(wording, shot["context"], shot["response"]), shot["critique"]),
            (wording["revision_request"], shot["revision"]),
        ]
    examples.append((_critique_request(wording, context, response), critique))
    return llm.few_shot(wording["revision_request"], examples, wording["instruction"])


def revise(teacher: llm.LLM, rows: pd.DataFrame, max_new_tokens: int, language: str = "en") -> pd.DataFrame:
    """Add `critique`, `revision` and `cut_off` to rows of `context` and `response`."""
    wording = prompts.load("critique", language)
    answered = rows.dropna(subset="response")
    asked = [critique_prompt(wording, row.context, row.response) for row in answered.itertuples()]
    critiques = teacher.generate(asked, max_new_tokens=max_new_tokens, temperature=0)
    criticised = answered.assign(critique=llm.texts_of(critiques)).dropna(subset="critique")
    asked = [revision_prompt(wording, r.context, r.response, r.critique) for r in criticised.itertuples()]
    revisions = teacher.generate(asked, max_new_tokens=max_new_tokens, temperature=0)
    return rows.join(criticised[["critique"]].assign(revision=llm.texts_of(revisions))).assign(
        cut_off=lambda all_rows: all_rows.index.isin(criticised.index[[r.cut_off for r in revisions]])
    )
