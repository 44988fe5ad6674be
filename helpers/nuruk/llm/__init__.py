"""One way to generate text, with a local model or an OpenAI-compatible server."""

from nuruk.llm.client import LLM, Spec, load, texts_of
from nuruk.llm.lists import parse_list
from nuruk.llm.ratings import rate
from nuruk.llm.scores import parse_score
from nuruk.llm.types import Message, Prompt, Reply, few_shot

__all__ = [
    "LLM",
    "Message",
    "Prompt",
    "Reply",
    "Spec",
    "few_shot",
    "load",
    "parse_list",
    "parse_score",
    "rate",
    "texts_of",
]
