"""Paper 1: a teacher criticises a reply, then revises it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from nuruk import llm, prompts


def _critique_request(wording: Mapping[str, Any], context: Sequence[str], response: str) -> str:
    speakers = [wording["speakers"][(len(context) - at) % 2] for at in range(len(context))]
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
            (wording["revision_request"].format(turn=shot["context"][-1]), shot["revision"]),
        ]
    examples.append((_critique_request(wording, context, response), critique))
    return llm.few_shot(
        wording["revision_request"].format(turn=context[-1]), examples, wording["instruction"]
    )


def _with_revisions(
    teacher: llm.LLM, wording: Mapping[str, Any], rows: pd.DataFrame, **sampling: Any
) -> pd.DataFrame:
    asked = [revision_prompt(wording, r.context, r.response, r.critique) for r in rows.itertuples()]
    revisions = teacher.generate(asked, **sampling)
    return rows.assign(revision=llm.texts_of(revisions), cut_off=[reply.cut_off for reply in revisions])


def revise(teacher: llm.LLM, rows: pd.DataFrame, language: str = "en", **limits: Any) -> pd.DataFrame:
    """Add `critique`, `revision` and `cut_off` to rows of `context` and `response`."""
    wording = prompts.load("critique", language)
    answered = rows.dropna(subset="response")
    asked = [critique_prompt(wording, row.context, row.response) for row in answered.itertuples()]
    critiques = teacher.generate(asked, temperature=0, **limits)
    criticised = answered.assign(critique=llm.texts_of(critiques)).dropna(subset="critique")
    revised = _with_revisions(teacher, wording, criticised, temperature=0, **limits)
    cut_off = revised.cut_off.reindex(rows.index, fill_value=False).astype(bool)
    return rows.join(revised[["critique", "revision"]]).assign(cut_off=cut_off)


def alternatives(
    teacher: llm.LLM, revised: pd.DataFrame, count: int, language: str = "en", **limits: Any
) -> pd.DataFrame:
    """`count` sampled revisions from each row's critique, under that row's index."""
    wording = prompts.load("critique", language)
    criticised = revised.dropna(subset="critique")
    rows = criticised.loc[criticised.index.repeat(count), ["context", "response", "critique"]]
    return _with_revisions(teacher, wording, rows, temperature=1, top_p=0.95, **limits)
