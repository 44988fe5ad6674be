"""Naming a model exactly, and loading it only when a step has work to do."""

import gc
import logging
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal
lazy from unittest.mock import patch

lazy import huggingface_hub as hub
lazy import peft
lazy import torch
lazy import transformers
lazy from huggingface_hub.errors import StrictDataclassError

from nuruk import cpu, gpu, keys
from nuruk.errors import NurukError

type Head = Literal["generator", "classifier", "tagger", "masked"]

# For the record of a run; empty if every step was read from the store.
devices_used: set[str] = set()


@dataclass(frozen=True)
class Model:
    """Weights at one revision: a hub id or a folder, perhaps under a LoRA adapter."""

    source: str
    revision: str
    adapter: Model | None = None
    four_bit: bool = False
    nickname: str = ""

    @property
    def identity(self) -> list[Any]:
        return [self.revision, self.adapter, self.four_bit]

    @property
    def name(self) -> str:
        """A short name for tables and logs."""
        return (self.nickname or Path(self.source).name) + (" + LoRA" if self.adapter else "")

    @property
    def is_from_store(self) -> bool:
        return Path(self.source).name == self.revision

    @property
    def hub_revision(self) -> str | None:
        return None if Path(self.source).is_dir() else self.revision


def resolve(name: str | Path, *, adapter: str | Path | None = None, four_bit: bool = False) -> Model:
    """Pin a hub id or a folder to its present revision. No weights are read."""
    tuned = Model(*_locate(adapter, "adapter_config.json")) if adapter else None
    return Model(*_locate(name, "config.json"), adapter=tuned, four_bit=four_bit)


def from_store(folder: Path, base: Model) -> Model:
    """A folder that a saved step built from `base`; its name is that step's key."""
    return Model(str(folder), folder.name, nickname=f"tuned {base.name}")


def _locate(name: str | Path, config: str) -> tuple[str, str]:
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / config).is_file():
            raise NurukError(f"The folder {name} holds no {config}.")
        files = sorted((file.name, file.stat().st_size, file.stat().st_ctime_ns) for file in folder.iterdir())
        return str(folder.resolve()), keys.digest(str(folder.resolve()), files)

    try:
        # The cached revision comes first, so that a rerun needs no network and its weights do not move.
        found = hub.try_to_load_from_cache(str(name), config)
        path = found if isinstance(found, str) else hub.hf_hub_download(str(name), config)
    except (OSError, ValueError) as error:
        cause = str(error.__cause__ or error).strip().splitlines()[0]
        raise NurukError(f"{name} is not a folder, and the model hub did not give it: {cause}") from None
    return str(name), Path(path).parent.name


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


@cache
def tokenizer(model: Model) -> Any:
    loaded = transformers.AutoTokenizer.from_pretrained(
        model.source, revision=model.hub_revision, trust_remote_code=False
    )
    if loaded.pad_token is None:
        loaded.pad_token = loaded.eos_token
    return loaded


def start_token(model: Model) -> int:
    """The token that stands before a document."""
    start = tokenizer(model).bos_token_id
    return tokenizer(model).eos_token_id if start is None else start


def config_of(model: Model) -> Any:
    try:
        return transformers.AutoConfig.from_pretrained(
            model.source, revision=model.hub_revision, trust_remote_code=False
        )
    except (ValueError, StrictDataclassError) as error:
        raise NurukError(
            f"transformers cannot build {model.name}, and nuruk never runs a repository's own code. "
            f"A server can stand in for a model that is not tuned. "
            f"{str(error.__cause__ or error).splitlines()[0]}"
        ) from None


@cache
def language_head(model: Model) -> Head:
    """How the model fills a blank: from both sides, or as the next word."""
    config = config_of(model)
    if config.is_encoder_decoder:
        raise NurukError(f"{model.name} is a seq2seq model; a masked or a left-to-right one is needed here.")
    return "masked" if type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING else "generator"


@cache
def label_names(model: Model) -> list[str]:
    return [name for _, name in sorted(config_of(model).id2label.items())]


def require_left_to_right(model: Model, purpose: str) -> None:
    if language_head(model) != "generator":
        raise NurukError(f"{purpose} needs a left-to-right model, and {model.name} is a masked one.")


def window(model: Model, network: Any) -> int:
    """The most tokens that the model reads at once."""
    config = network.config.get_text_config()
    positions = getattr(config, "max_position_embeddings", None)
    stated = tokenizer(model).model_max_length
    # A generator's tokeniser often understates its window; RoBERTa's table of positions overstates it.
    return positions if positions and network.can_generate() else min(positions or stated, stated)


@cache
def import_bitsandbytes() -> None:
    """On some CPUs its import would fetch a compiled kernel from the hub and run it. It works without."""
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    with patch("kernels.get_kernel", side_effect=ImportError):
        import_module("bitsandbytes")


def load(model: Model, head: Head, *, training: bool = False, labels: list[str] | None = None) -> Any:
    """A fresh network on the best device. With `labels`, its classification layer is sized for them."""
    if model.four_bit or model.adapter or (training and head == "generator"):  # peft imports it too
        import_bitsandbytes()
    _resident.clear()
    gc.collect()
    torch.cuda.empty_cache()
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each shape, and no two batches share one
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = config_of(model)
    if labels:
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: index for index, label in enumerate(labels)}
        config.problem_type = "single_label_classification"
    generator = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
    auto = {
        "generator": generator,
        "classifier": "AutoModelForSequenceClassification",
        "tagger": "AutoModelForTokenClassification",
        "masked": "AutoModelForMaskedLM",
    }[head]
    # Only causal models are large enough to need their weights in bf16.
    half = auto == "AutoModelForCausalLM" and gpu.uses_bf16()
    dtype = torch.bfloat16 if half else torch.float32
    quantization = transformers.BitsAndBytesConfig(
        load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype
    )
    network = getattr(transformers, auto).from_pretrained(
        model.source,
        config=config,
        dtype=dtype,
        device_map=device(),
        ignore_mismatched_sizes=bool(labels),
        quantization_config=quantization if model.four_bit else None,
        revision=model.hub_revision,
        trust_remote_code=False,
        use_kernels=False,  # on a GPU it would fetch compiled code from the hub, and fail without a network
    )
    for layer in network.modules():
        # Outside training, some CPUs would repack 4-bit weights for a kernel that rounds to 16 bits.
        if hasattr(layer, "support_avx512bf16_for_cpu"):
            layer.support_avx512bf16_for_cpu = False
    devices_used.add(torch.cuda.get_device_name() if device() == "cuda" else device())
    if model.adapter:
        network = peft.PeftModel.from_pretrained(
            network, model.adapter.source, revision=model.adapter.hub_revision, is_trainable=training
        )
        # Merging is faster, but rounding the sum to 4 or 16 bits would lose much of the adapter.
        if not (training or model.four_bit or half):
            network = network.merge_and_unload()
    return network.train(training)


_resident: dict[tuple[Model, Head], Any] = {}


def resident(model: Model, head: Head) -> Any:
    """A network for inference, kept in memory until any other is loaded."""
    if (model, head) not in _resident:
        network = load(model, head)
        cpu.lay_out_weights(network)
        _resident[model, head] = network
    return _resident[model, head]
