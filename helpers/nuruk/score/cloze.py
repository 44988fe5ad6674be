"""Classifying with a masked language model: which label word fills the blank?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nuruk import batching, forward, models
from nuruk.errors import NurukError
from nuruk.steps import saved

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class Cloze:
    """`verbalizers` holds one word a label, in the labels' order."""

    model: models.Model
    verbalizers: Sequence[str]
    template: str = "{sentence} {prompt} {mask} ."

    def probabilities(
        self, network: Any, prompts: Sequence[str], sentences: Sequence[str], description: str | None = None
    ) -> Tensor:
        """Shaped prompts × sentences × labels."""
        import torch

        tokenizer = models.tokenizer(self.model)
        words = [self._token(word) for word in self.verbalizers]
        mask, blank = tokenizer.mask_token, tokenizer.mask_token_id
        texts = [
            self.template.format(sentence=sentence.replace(mask, ""), prompt=prompt, mask=mask)
            for prompt in prompts
            for sentence in sentences
        ]
        rows = batching.rows_of(tokenizer(texts, verbose=False))
        window = models.window(self.model, network)
        if max(len(row["input_ids"]) for row in rows) > window:
            raise NurukError(f"A sentence with its prompt is over the {window} tokens that the model reads.")
        for row in rows:
            row["labels"] = [0 if token == blank else batching.IGNORED for token in row["input_ids"]]
        logits = forward.read(network, tokenizer.pad_token_id, rows, description, words=words)
        return torch.cat(logits).softmax(-1).view(len(prompts), len(sentences), -1)

    def _token(self, word: str) -> int:
        tokens = models.tokenizer(self.model)(f" {word.strip()}", add_special_tokens=False)["input_ids"]
        if len(tokens) != 1:
            raise NurukError(
                f"The verbalizer {word!r} is {len(tokens)} tokens of {self.model.name}, not one."
            )
        return tokens[0]


@saved
def label_probabilities(task: Cloze, prompts: list[str], sentences: list[str]) -> list[list[list[float]]]:
    return task.probabilities(models.resident(task.model, "masked"), prompts, sentences, "scoring").tolist()
