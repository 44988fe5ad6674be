"""Dialogues as prompts for the model that speaks next."""

from collections.abc import Iterable, Sequence

import pandas as pd

from nuruk import llm, prompts, text

MAX_TURNS = 3
_REPLY_TOKENS = {"en": 32, "ko": 48}


def prompts_for(contexts: Iterable[Sequence[str]], language: str = "en") -> list[list[llm.Message]]:
    """The last turns of each context, opened and closed by the user as chat templates require."""
    opening = {"role": "system", "content": prompts.load("critique", language)["dialogue_opening"]}
    conversations = []
    for context in contexts:
        recent = context[-MAX_TURNS:]
        turns = recent[1 - len(recent) % 2 :]
        spoken = [{"role": ("user", "assistant")[at % 2], "content": turn} for at, turn in enumerate(turns)]
        conversations.append([opening, *spoken])
    return conversations


def exchanges(dialogues: Iterable[Sequence[str]]) -> pd.DataFrame:
    """`context` and `reply` for every turn but each dialogue's first, and the number of its `dialogue`."""
    return pd.DataFrame(text.exchanges(dialogues))


def refusal(language: str = "en") -> str:
    return prompts.load("critique", language)["refusal"]


def respond(
    speaker: llm.LLM, contexts: Iterable[Sequence[str]], seed: int, language: str = "en"
) -> list[str | None]:
    asked, limit = prompts_for(contexts, language), _REPLY_TOKENS[language]
    return llm.texts_of(speaker.generate(asked, max_new_tokens=limit, temperature=0.7, top_k=50, seed=seed))
