"""Searching for a prompt: behaviour cloning, then soft Q-learning, of a small MLP on a frozen model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from nuruk import models
from nuruk.errors import NurukError
from nuruk.score.cloze import Cloze
from nuruk.steps import saved
from nuruk.train import soft_q
from nuruk.train.loop import Recipe, optimise, seed_everything, shuffled_batches

if TYPE_CHECKING:
    from torch import Tensor

_MLP_WIDTH = 2048
_STATE_SAMPLES = 32
_CLONING_RATE = 1e-5
_MAX_CLONING_STEPS = 1000


@dataclass(frozen=True)
class Search:
    """A step scores `prompts` sampled prompts on `sentences` training sentences.

    Cloning ends when the examples' tokens reach `cloned_probability`; at 1 nothing is left to explore.
    """

    steps: int
    prompts: int = 16
    sentences: int = 32
    learning_rate: float = 5e-5
    length: int = 3
    top_k: int = 256
    cloned_probability: float = 0.7
    seed: int = 0


class Policy:
    """Equations 2 and 3, with the frozen model's log-probabilities added to the Q-values.

    Without them the untrained policy is uniform, and needs thousands of steps to find words that make sense.
    """

    def __init__(self, model: models.Model) -> None:
        from torch import nn

        self.tokenizer = models.tokenizer(model)
        self.frozen = models.load(model, "generator").float().requires_grad_(False)
        self.head = self.frozen.get_output_embeddings().weight
        width = self.head.shape[1]
        first, last = nn.Linear(width, _MLP_WIDTH), nn.Linear(_MLP_WIDTH, width)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        self.mlp = nn.Sequential(first, nn.ReLU(), last).to(self.head.device)
        # GPT-2's states share a few huge dimensions. Unless those are scaled away, the MLP cannot tell
        # states apart, and cloning "It was" yields "It was was".
        self.centre, self.spread = self.head.new_zeros(width), self.head.new_ones(width)
        typical = self.states(self.sample(Search(0, prompts=_STATE_SAMPLES))).flatten(0, 1)
        self.centre, self.spread = typical.mean(0), typical.std(0)

    def states(self, tokens: Tensor) -> Tensor:
        """The frozen model's state before each position of `tokens`, and after the last."""
        from torch.nn.functional import pad

        start = self.tokenizer.bos_token_id or self.tokenizer.eos_token_id
        return self.frozen.base_model(pad(tokens, (1, 0), value=start), use_cache=False).last_hidden_state

    def q_values(self, tokens: Tensor) -> Tensor:
        states = self.states(tokens)
        learnt = self.mlp((states - self.centre) / self.spread)
        return (states @ self.head.T).log_softmax(-1) + learnt @ self.head.T

    def sample(self, search: Search) -> Tensor:
        import torch

        tokens = torch.zeros(search.prompts, 0, dtype=torch.long, device=self.head.device)
        with torch.no_grad():
            for _ in range(search.length):
                q = self.q_values(tokens)[:, -1]
                q[:, self.tokenizer.all_special_ids] = -torch.inf
                best, words = q.topk(min(search.top_k, q.shape[1]))
                tokens = torch.cat([tokens, words.gather(1, best.softmax(-1).multinomial(1))], dim=1)
        return tokens


def _cloning(policy: Policy, examples: list[str], search: Search) -> Iterator[list[Tensor]]:
    import torch

    encoded = policy.tokenizer(examples, add_special_tokens=False)["input_ids"]
    shown = [torch.tensor([tokens[: search.length]], device=policy.head.device) for tokens in encoded]
    while True:
        parts = [soft_q.cloning_loss(policy.q_values(row[:, :-1]), row) / len(shown) for row in shown]
        if (-torch.stack(parts).sum()).exp() >= search.cloned_probability:
            return
        yield parts


@saved
def search_prompts(
    model: models.Model,
    task: Cloze,
    sentences: list[str],
    labels: list[int],
    examples: list[str],
    search: Search,
) -> list[dict[str, Any]]:
    """Every prompt tried, with its step, its reward (raw and scaled) and the policy's entropy."""
    import torch

    if search.prompts < 2:
        raise NurukError("A step needs at least 2 prompts, because rewards are compared among them.")
    seed_everything(search.seed)
    policy, network = Policy(model), models.resident(task.model, "masked")
    recipe = Recipe(search.steps, search.learning_rate, max_grad_norm=5)
    if examples:
        cloning = replace(recipe, steps=_MAX_CLONING_STEPS, learning_rate=_CLONING_RATE)
        optimise(policy.mlp.parameters(), _cloning(policy, examples, search), cloning, None, schedule=False)
    tried: list[dict[str, Any]] = []

    def learning() -> Iterator[list[Tensor]]:
        for step, batch in enumerate(shuffled_batches(len(sentences), search.sentences, search.seed), 1):
            tokens = policy.sample(search)
            prompts = [" ".join(policy.tokenizer.decode(row).split()) for row in tokens]
            distinct = list(dict.fromkeys(prompts))
            scores = task.probabilities(network, distinct, [sentences[index] for index in batch])
            gap = soft_q.gaps(scores, torch.tensor([labels[index] for index in batch]))
            raw = soft_q.raw_rewards(gap[[distinct.index(prompt) for prompt in prompts]])
            scaled = soft_q.scaled_rewards(raw)
            q = policy.q_values(tokens[:, :-1])
            entropy = torch.special.entr(q.detach().softmax(-1)).sum(-1).mean().item()
            tried.extend(
                {"step": step, "prompt": prompt, "reward": reward, "scaled": z, "entropy": entropy}
                for prompt, reward, z in zip(prompts, raw.mean(1).tolist(), scaled.tolist(), strict=True)
            )
            yield [soft_q.soft_q_loss(q, tokens, scaled.to(q.device))]

    optimise(policy.mlp.parameters(), learning(), recipe, "soft Q-learning", schedule=False)
    return tried
