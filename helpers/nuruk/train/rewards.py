"""Rewards for a search on a small budget: a prompt is scored once, and a hopeless one on few sentences."""

from collections.abc import Sequence

import numpy as np
lazy import torch
lazy from torch import Tensor

from nuruk.score import cloze
from nuruk.train import soft_q

_SHARE_KEPT = 0.25


def screening_rows(sentences: Sequence[str], labels: Sequence[int], count: int) -> list[int]:
    """About `count` short rows, as many of each label, but not its very shortest, which may be blank."""
    each = max(1, count // len(set(labels)))
    by_length = sorted(range(len(sentences)), key=lambda row: len(sentences[row]))
    of_label = ([row for row in by_length if labels[row] == label] for label in sorted(set(labels)))
    return [row for rows in of_label for row in rows[: each + 1][-each:]]


class Rewards:
    """With `screen` at 0, every prompt is scored on every sentence."""

    def __init__(self, task: cloze.Cloze, sentences: list[str], labels: list[int], screen: int) -> None:
        self.task, self.sentences, self.labels = task, sentences, np.array(labels)
        self.first = screening_rows(sentences, labels, screen) if screen else list(range(len(sentences)))
        self.rest = [row for row in range(len(sentences)) if row not in self.first]
        self.known: dict[str, np.ndarray] = {}
        self.log_loss: dict[str, float] = {}  # of the prompts that were not dropped
        self._screened: list[float] = []

    def _score(self, prompt: str, rows: list[int]) -> tuple[np.ndarray, float]:
        """Each row's reward, and the sum of their log-losses."""
        if not rows:
            return np.empty(0), 0.0
        scores = cloze.label_probabilities(self.task, [prompt], [self.sentences[row] for row in rows])
        gap = soft_q.gaps(torch.tensor(scores), torch.tensor(self.labels[rows]))
        return soft_q.raw_rewards(gap)[0].numpy(), len(rows) * cloze.log_loss(
            scores, self.labels[rows]
        ).item()

    def __call__(self, prompts: Sequence[str]) -> Tensor:
        """Shaped prompts × sentences. Where a prompt was dropped, its mean on that label stands in."""
        new = {
            prompt: self._score(prompt, self.first)
            for prompt in dict.fromkeys(prompts)
            if prompt not in self.known
        }
        self._screened += [first.mean() for first, _ in new.values()]
        bar = np.quantile(self._screened, 1 - _SHARE_KEPT) if self.rest else -np.inf
        for prompt, (first, first_loss) in new.items():
            rewards = np.array([first[self.labels[self.first] == label].mean() for label in self.labels])
            rewards[self.first] = first
            if first.mean() >= bar:
                rewards[self.rest], rest_loss = self._score(prompt, self.rest)
                self.log_loss[prompt] = (first_loss + rest_loss) / len(rewards)
            self.known[prompt] = rewards
        return torch.tensor(np.array([self.known[prompt] for prompt in prompts])).float()
