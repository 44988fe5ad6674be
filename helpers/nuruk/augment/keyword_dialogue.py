"""Paper 2: keywords from a dialogue, and a new dialogue from a topic and keywords."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from nuruk import llm, models, prompts, score, text


def excerpts(dialogues: pd.DataFrame, first_turn: int, turns: int) -> pd.DataFrame:
    """Cut `turns` and `spans` down, and add `text`, a turn a line. Dialogues that are too short go."""
    part = slice(first_turn, first_turn + turns)
    rows = dialogues[dialogues.turns.map(len) >= part.stop]
    rows = rows.assign(
        turns=[whole[part] for whole in rows.turns], spans=[whole[part] for whole in rows.spans]
    )
    return rows.assign(text=rows.turns.map("\n".join))


def nouns_within(turn: str, spans: Sequence[text.Span]) -> list[str]:
    """The tagger's spans ∩ the nouns. Nouns that follow one another in a span stay one keyword."""
    nouns = text.noun_spans(turn)
    runs: list[text.Span] = []
    for first, last in spans:
        opened = len(runs)
        for start, end in nouns:
            if start >= last or end <= first:
                continue
            if len(runs) > opened and not turn[runs[-1][1] : start].strip():
                start = runs.pop()[0]
            runs.append((start, end))
    return [turn[start:end] for start, end in runs]


def extract_keywords(tagger: models.Model, dialogues: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each dialogue's keywords, once each, in order of appearance."""
    tagged = iter(score.tagged_spans(tagger, [turn for turns in dialogues for turn in turns]))
    return [
        list(dict.fromkeys(keyword for turn in turns for keyword in nouns_within(turn, next(tagged))))
        for turns in dialogues
    ]


def questions(rows: pd.DataFrame, language: str) -> list[str]:
    template = prompts.load("keyword_dialogue", language)["question"]
    return [
        text.fill(template, topic=topic, keywords=json.dumps(list(keywords), ensure_ascii=False))
        for topic, keywords in zip(rows.topic, rows.keywords, strict=True)
    ]


def generate(generator: llm.LLM, rows: pd.DataFrame, language: str, **sampling: Any) -> pd.DataFrame:
    """One new dialogue for each row's `topic` and `keywords`."""
    replies = generator.generate(questions(rows, language), **sampling)
    return rows[["topic", "keywords"]].assign(
        text=llm.texts_of(replies), cut_off=[reply.cut_off for reply in replies]
    )
