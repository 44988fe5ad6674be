"""Searching for a prompt: behaviour cloning, then soft Q-learning."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

lazy import torch
lazy from torch import Tensor

from nuruk import models, progress
from nuruk.errors import NurukError
from nuruk.score.cloze import Cloze
from nuruk.steps import saved
from nuruk.train import soft_q
from nuruk.train.loop import Recipe, optimise, seed_everything
from nuruk.train.policy import Policy
from nuruk.train.rewards import Rewards

_CLONING_RATE = 1e-5
_OUTLOOK_SAMPLES = 64


@dataclass(frozen=True)
class Search:
    """A step samples `prompts` prompts, and tries each new one on `screen` sentences before the rest.

    Cloning ends when the examples' tokens reach `cloned_probability`; at 1 nothing is left to explore. With a
    `learning_rate` of 0 the policy only samples.
    """

    steps: int
    prompts: int = 16
    screen: int = 8
    learning_rate: float = 5e-5
    length: int = 3
    cloned_probability: float = 0.8
    language_prior: float = 0.6
    seed: int = 0


def _starting_policy(model: models.Model, examples: list[str], search: Search) -> Policy:
    seed_everything(search.seed)
    policy = Policy(model, search.length, search.language_prior)
    if examples:
        # From uniform there is much further to go.
        policy.clone(examples, search.cloned_probability, _CLONING_RATE * (1 if search.language_prior else 5))
    return policy


@saved
def search_prompts(
    model: models.Model,
    task: Cloze,
    sentences: list[str],
    labels: list[int],
    examples: list[str],
    search: Search,
) -> list[dict[str, Any]]:
    """Each prompt sampled: its step, reward and log-loss (None if dropped), and the policy's entropy."""
    if search.prompts < 2:
        raise NurukError("A step needs at least 2 prompts, because rewards are compared among them.")
    policy, rewards = (
        _starting_policy(model, examples, search),
        Rewards(task, sentences, labels, search.screen),
    )
    tried: list[dict[str, Any]] = []

    def loss_at(step: int) -> Tensor:
        tokens, q, prior = policy.sample(search.prompts)
        prompts = [" ".join(policy.tokenizer.decode(row).split()) for row in tokens]
        # Loading the task model may draw random numbers, and whether it is loaded depends on the store.
        with torch.random.fork_rng():
            raw = rewards(prompts)
        entropy = torch.special.entr(q.detach().softmax(-1)).sum(-1).mean().item()
        tried.extend(
            {
                "step": step,
                "prompt": prompt,
                "reward": reward,
                "log_loss": rewards.log_loss.get(prompt),
                "entropy": entropy,
            }
            for prompt, reward in zip(prompts, raw.mean(1).tolist(), strict=True)
        )
        return soft_q.soft_q_loss(q, tokens, soft_q.scaled_rewards(raw).to(q.device), token_rewards=prior)

    losses: Iterator[list[Tensor]] = ([loss_at(step)] for step in range(1, search.steps + 1))
    if search.learning_rate:
        recipe = Recipe(search.steps, search.learning_rate, max_grad_norm=5, constant_rate=True)
        optimise(policy.mlp.parameters(), losses, recipe, "soft Q-learning")
    else:
        with torch.no_grad(), progress.bar("sampling", search.steps) as bar:
            for _ in losses:
                bar.update()
    return tried


@saved
def favourite_words(
    model: models.Model, examples: list[str], search: Search, count: int
) -> list[dict[str, Any]]:
    """The `count` likeliest words at each position, before any search and after cloning `examples`."""
    policy = _starting_policy(model, examples, search)
    with torch.no_grad():
        _, q, _ = policy.sample(_OUTLOOK_SAMPLES)
        chances, words = q.softmax(-1).mean(0).topk(count)
    return [
        {"position": position, "word": policy.tokenizer.decode(word), "probability": chance}
        for position, row in enumerate(zip(words.tolist(), chances.tolist(), strict=True), 1)
        for word, chance in zip(*row, strict=True)
    ]
