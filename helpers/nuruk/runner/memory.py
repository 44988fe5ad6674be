"""How much GPU memory a model needs for what a notebook does with it, worked out from its shape alone."""

import itertools
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml
lazy import torch
lazy import transformers

from nuruk import gpu, models, train
from nuruk.train.adapters import with_adapter

_FOUR_BIT_BYTES = 0.57  # with a scale for every 64 weights
_LOGIT_BYTES = 12  # a logit, its log-softmax and its gradient
_SPARE = 1.1, 2e9  # a share for fragments and the cache of keys and values, and CUDA's own needs
_FULLY_TUNED = {
    *("coherence_model", "judge_model", "joint_model", "tagger_model", "korean_tagger_model", "topic_model"),
    *("instruction_model", "intent_model", "korean_intent_model", "own_model", "trust_model"),
}


@dataclass(frozen=True)
class Use:
    name: str = "read"
    lora: train.Lora | None = None


class Estimate(NamedTuple):
    weights: int
    use: str
    gigabytes: int


@cache
def shapes() -> dict[str, dict[str, Any]]:
    return yaml.safe_load(Path(__file__).with_name("shapes.yaml").read_text(encoding="utf-8"))


def published_config(name: str, **changes: Any) -> Any:
    """None unless a shipped profile names the model."""
    return transformers.AutoConfig.for_model(**shapes()[name] | changes) if name in shapes() else None


def use_of(parameter: str, values: Mapping[str, Any]) -> Use:
    if parameter == "dialogue_model":
        rank = values["dialogue_rank"]
        return Use("LoRA", train.Lora(rank, 2 * rank, layers=values["dialogue_layers"]))
    if parameter == "generator_llm":
        return Use("QLoRA", train.Lora())
    if parameter == "policy_model":
        return Use("read in 32 bits")
    tuned = parameter in _FULLY_TUNED or (parameter == "toxicity_model" and values["toxicity_data"])
    return Use("tuned") if tuned else Use()


def estimate(config: Any, use: Use) -> Estimate:
    """The smallest card that will do. A larger one takes more tokens a pass, and so uses more."""
    masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    causal = not (masked or config.is_encoder_decoder)
    builder = transformers.AutoModel if masked else transformers.AutoModelForSeq2SeqLM
    with torch.device("meta"):
        network = (transformers.AutoModelForCausalLM if causal else builder).from_config(config)
    count, tables = network.num_parameters(), network.get_input_embeddings().weight.numel()
    held: float = count * (2 if causal and use.name in ("read", "LoRA") else 4)
    if use.name == "QLoRA":
        tables *= 1 if config.tie_word_embeddings else 2
        held = 2 * tables + _FOUR_BIT_BYTES * (count - tables)
    if use.lora:
        models.import_bitsandbytes()
        with torch.device("meta"), warnings.catch_warnings(action="ignore"):
            network = with_adapter(network, use.lora)
        held += gpu.optimiser_bytes(network) / 3  # the adapter itself
    a_token = 0
    if use.lora or use.name == "tuned":
        held += gpu.optimiser_bytes(network)
        a_token = gpu.activation_bytes(config, 1, checkpointed=True)
        a_token += 0 if masked else config.get_text_config().vocab_size * _LOGIT_BYTES

    def suffices(card: int) -> bool:
        return (held + a_token * gpu.tokens_a_pass(card)) * _SPARE[0] + _SPARE[1] <= card

    return Estimate(count, use.name, next(size for size in itertools.count(1) if suffices(size * 10**9)))
