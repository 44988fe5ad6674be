"""A transformers model on this machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nuruk import batching, gpu, keys, models, packing
from nuruk.llm import formatting
from nuruk.llm.choice import Row
from nuruk.llm.decoding import decode
from nuruk.llm.shared_opening import shared_length
from nuruk.llm.types import Deliver, Reply, Request, Sampling, failure

_CODE_VERSION = keys.code_version(__name__)
_CACHE_BYTES = 2**31
_MAX_ROWS, _MAX_ROWS_ON_GPU = 128, 512


@dataclass(frozen=True)
class Local:
    model: models.Model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def identity(self) -> Any:
        return [self.model, _CODE_VERSION]

    def check(self) -> dict[str, str]:
        return {part.source: part.revision for part in (self.model, self.model.adapter) if part}

    def run(self, requests: Sequence[Request], sampling: Sampling, deliver: Deliver) -> None:
        network, tokenizer = models.resident(self.model, "generator"), models.tokenizer(self.model)
        window = models.window(self.model, network)
        rows = []
        for position, (messages, seed) in enumerate(requests):
            prompt = formatting.prompt_ids(tokenizer, messages)
            room = window if network.config.is_encoder_decoder else window - len(prompt)
            if not prompt:
                deliver(position, failure("the prompt is empty"))
            elif len(prompt) > window or room < 1:
                deliver(position, failure(f"{len(prompt)} tokens are over the context length of {window}"))
            else:
                turn = (formatting.NEXT_TURN,) if formatting.is_transcript(tokenizer, messages) else ()
                rows.append(
                    Row(position, prompt, seed, min(room, sampling.max_new_tokens), sampling.stop + turn)
                )

        shared = shared_length([row.prompt for row in rows]) if packing.suits(network) else 0
        lengths = [len(row.prompt) - shared + row.limit for row in rows]
        most_rows = _MAX_ROWS_ON_GPU if network.device.type == "cuda" else _MAX_ROWS
        for batch in batching.by_length(lengths, _cache_tokens(network), most_rows):
            for row, text, reason in decode(network, tokenizer, [rows[index] for index in batch], sampling):
                if formatting.NEXT_TURN in row.stops:
                    text = text.partition(formatting.NEXT_TURN)[0]
                deliver(row.position, Reply(text, reason, None, len(row.prompt), len(row.written)))


def _cache_tokens(network: Any) -> int:
    """How many tokens' keys and values fit the memory set aside for them."""
    config = network.config.get_text_config()
    heads = config.num_attention_heads
    head_width = getattr(config, "head_dim", None) or config.hidden_size // heads
    width = head_width * (getattr(config, "num_key_value_heads", None) or heads)
    free = gpu.free_bytes(network)
    memory = _CACHE_BYTES if free is None else free // 4
    return memory // (2 * config.num_hidden_layers * width * network.dtype.itemsize)
