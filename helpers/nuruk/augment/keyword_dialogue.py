"""Paper 2: keywords from a dialogue, and a new dialogue from a topic and keywords."""

import json
import random
from collections.abc import Sequence
from typing import Any

import pandas as pd

from nuruk import llm, models, prompts, score, text

_EXAMPLES = 4


def noun_runs(turn: str, spans: Sequence[text.Span]) -> list[text.Span]:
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
    return runs


def nouns_within(turn: str, spans: Sequence[text.Span]) -> list[str]:
    return [turn[start:end] for start, end in noun_runs(turn, spans)]


def extract_keywords(tagger: models.Model, dialogues: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each dialogue's keywords, once each, in order of appearance."""
    tagged = iter(score.tagged_spans(tagger, [turn for turns in dialogues for turn in turns]))
    return [
        list(dict.fromkeys(keyword for turn in turns for keyword in nouns_within(turn, next(tagged))))
        for turns in dialogues
    ]


def recombined(rows: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """`count` new keyword lists a row: half of its own, and half of those of another row of its topic."""
    picker, by_label = random.Random(seed), rows.groupby("label").keywords.agg(list)

    def half(keywords: Sequence[str]) -> list[str]:
        return picker.sample(list(keywords), (len(keywords) + 1) // 2)

    def mixed(row: Any) -> list[str]:
        others = [other for other in by_label[row.label] if other and other != row.keywords]
        return list(dict.fromkeys(half(row.keywords) + half(picker.choice(others or [[]]))))

    return pd.DataFrame(
        {"label": row.label, "keywords": mixed(row)} for _ in range(count) for row in rows.itertuples()
    )


def questions(rows: pd.DataFrame, language: str) -> list[str]:
    """A row without keywords is asked for by its topic alone."""
    wording = prompts.load("keyword_dialogue", language)
    return [
        text.fill(
            wording["question" if keywords else "topic_question"],
            topic=topic,
            keywords=json.dumps(list(keywords), ensure_ascii=False),
        )
        for topic, keywords in zip(rows.label, rows.keywords, strict=True)
    ]


def generate(
    generator: llm.LLM,
    rows: pd.DataFrame,
    language: str,
    shown: Sequence[tuple[str, str]] = (),
    **sampling: Any,
) -> pd.DataFrame:
    """A new dialogue for each row's topic (`label`) and `keywords`, after any worked examples `shown`."""
    replies = generator.generate(
        [llm.few_shot(asked, shown) for asked in questions(rows, language)], **sampling
    )
    return rows[["label", "keywords"]].assign(
        text=llm.texts_of(replies), cut_off=[reply.cut_off for reply in replies]
    )


def imitate(
    generator: llm.LLM, rows: pd.DataFrame, real: pd.DataFrame, language: str, **sampling: Any
) -> pd.DataFrame:
    """Like `generate`, for a model that is not tuned but sees a few `real` dialogues on the topic first."""
    written = []
    for topic, own in rows.groupby("label"):
        examples = real[real.label == topic].head(_EXAMPLES)
        shown = list(zip(questions(examples, language), examples.text, strict=True))
        written.append(generate(generator, own, language, shown, **sampling))
    return pd.concat(written)
