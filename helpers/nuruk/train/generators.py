"""Tuning a causal or seq2seq model on prompts and answers, with the loss on the answers only."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nuruk import gpu, models, progress
from nuruk.errors import NurukError
from nuruk.llm.answers import encode_all
from nuruk.llm.types import Message, Prompt, as_messages
from nuruk.steps import saved_folder
from nuruk.train.adapters import Lora, add_in_place, with_adapter
from nuruk.train.loop import Recipe, fit, seed_everything


@dataclass(frozen=True)
class Tuned:
    """`shortened` rows lost their oldest turns; `skipped` ones were too long even then."""

    model: models.Model
    losses: list[float]
    shortened: int
    skipped: int


def tune_generator(
    model: models.Model, prompts: Sequence[Prompt], answers: Sequence[str], recipe: Recipe, lora: Lora | None
) -> Tuned:
    """Tune a LoRA adapter, going on from the model's own if it has one, or all weights if `lora` is None."""
    if lora is None and (model.four_bit or model.adapter):
        raise NurukError("A model in 4 bits or under an adapter can be tuned only with LoRA.")
    conversations = [as_messages(prompt, row) for row, prompt in enumerate(prompts)]
    folder = _tune(model, conversations, list(answers), recipe, lora)
    weights = models.from_store(folder, model)
    record = json.loads((folder / "training.json").read_text(encoding="utf-8"))
    tuned = Tuned(replace(model, adapter=weights) if lora else weights, **record)
    if tuned.shortened or tuned.skipped:
        progress.say(
            f"Of {len(answers):,} rows, {tuned.shortened:,} lost their oldest turns "
            f"and {tuned.skipped:,} were left out as too long."
        )
    return tuned


def trainable(model: models.Model, lora: Lora | None, seed: int) -> Any:
    seed_everything(seed)
    network = models.load(model, "generator", training=True)
    if lora is None:
        return network.float()
    if not model.adapter:
        network = with_adapter(network, lora)
    if not gpu.uses_bf16():  # autocast passes over what is done in place
        add_in_place(network)
    return network


@saved_folder
def _tune(
    folder: Path,
    model: models.Model,
    prompts: list[list[Message]],
    answers: list[str],
    recipe: Recipe,
    lora: Lora | None,
) -> None:
    network, tokenizer = trainable(model, lora, recipe.seed), models.tokenizer(model)
    encoded = encode_all(model, network, prompts, answers, recipe.max_length)
    fitting = [item for item in encoded if item]
    losses = fit(network, tokenizer.pad_token_id, [row for row, _ in fitting], recipe, f"tuning {model.name}")
    if lora:
        network.save_pretrained(folder, save_embedding_layers=False)
    else:
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    shortened = sum(was_shortened for _, was_shortened in fitting)
    record = {"losses": losses, "shortened": shortened, "skipped": len(encoded) - len(fitting)}
    (folder / "training.json").write_text(json.dumps(record), encoding="utf-8")
