"""How surprising a text is to a language model."""

from collections.abc import Sequence
from typing import Any

lazy import torch
lazy from torch.nn.functional import cross_entropy

from nuruk import batching, forward, models
from nuruk.llm.answers import encode_all
from nuruk.llm.types import Message
from nuruk.steps import saved


def _token_losses(model: models.Model, rows: Sequence[batching.Encoded]) -> list[Any]:
    return forward.read(
        models.resident(model, "generator"),
        models.tokenizer(model).pad_token_id,
        rows,
        reduce=lambda logits, labels: cross_entropy(logits, labels, reduction="none"),
    )


@saved
def perplexity(model: models.Model, texts: list[str]) -> list[float]:
    """Each text's perplexity a token, as the start of a document."""
    models.require_left_to_right(model, "Perplexity")
    start = models.start_token(model)
    encoded = models.tokenizer(model)(texts, add_special_tokens=False)["input_ids"]
    rows = [{"input_ids": [start, *ids[:-1]], "labels": ids} for ids in encoded]
    return [loss.mean().exp().item() for loss in _token_losses(model, rows)]


@saved
def answer_perplexity(model: models.Model, prompts: list[list[Message]], answers: list[str]) -> float:
    """The perplexity a token of all the answers together, each after its prompt as in tuning."""
    encoded = encode_all(model, models.resident(model, "generator"), prompts, answers)
    rows = [item[0] for item in encoded if item]
    return torch.cat(_token_losses(model, rows)).mean().exp().item()
