"""Notebook 05's rewards on SST-2's 32 training sentences. The size is the number of prompts."""

from collections.abc import Callable
from itertools import product
from typing import Any

import torch

from benchmarks.contest import Contest, matrix_size, stock
from nuruk import data, models, score
from nuruk.train import soft_q

SIZES = (2, 20)
MODEL = "distilbert/distilroberta-base"
VERBALIZERS = ["terrible", "great"]
PROMPTS = [
    " ".join(words)
    for words in product(("It", "That"), ("is", "was"), ("very", "so", "truly", "not", "quite"))
]
ALLOWED_REWARD_GAP = 1e-3


def contest(size: int, tuning: bool) -> Contest:
    rows = data.few_shot_part(data.load("sst-2"), "train", seed=3 if tuning else 0)
    prompts, labels = PROMPTS[:size], torch.tensor(list(rows.label))
    task = score.Cloze(models.resolve(MODEL), VERBALIZERS)
    tokenizer = models.tokenizer(task.model)

    def rewards(probabilities: Callable[[list[str]], torch.Tensor]) -> Callable[[], torch.Tensor]:
        probabilities(["Warm up."])
        return lambda: soft_q.raw_rewards(soft_q.gaps(probabilities(list(rows.text)), labels)).mean(1)

    def ours() -> Callable[[], Any]:
        return rewards(lambda texts: torch.tensor(score.label_probabilities(task, prompts, texts)))

    def filled(prompt: str, texts: list[str]) -> list[str]:
        return [f"{text} {prompt} {tokenizer.mask_token} ." for text in texts]

    def rlprompt() -> Callable[[], Any]:
        network = stock("AutoModelForMaskedLM", MODEL)
        words = tokenizer.convert_tokens_to_ids([f"Ġ{word}" for word in VERBALIZERS])

        @torch.no_grad()
        def one_prompt(prompt: str, texts: list[str]) -> torch.Tensor:
            batch = tokenizer(filled(prompt, texts), padding=True, return_tensors="pt").to(network.device)
            return (
                network(**batch)
                .logits[batch.input_ids == tokenizer.mask_token_id][:, words]
                .softmax(-1)
                .cpu()
            )

        return rewards(lambda texts: torch.stack([one_prompt(prompt, texts) for prompt in prompts]))

    def operations(_: Any) -> float:
        layers = models.resident(task.model, "masked").base_model.encoder.layer
        tokens = sum(
            len(ids) for prompt in prompts for ids in tokenizer(filled(prompt, rows.text))["input_ids"]
        )
        return 2 * (matrix_size(layers[:-1]) + matrix_size(layers[-1].attention.self)) * tokens

    baselines = {"a padded batch a prompt": rlprompt}
    return Contest(ours, baselines, lambda a, b: ((a - b).abs().max().item(), ALLOWED_REWARD_GAP), operations)
