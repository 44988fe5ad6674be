"""A batch in transformers' own cache, which serves seq2seq models and any causal architecture."""

from typing import Any

lazy import torch
lazy import transformers
lazy from torch import Tensor
lazy from torch.nn.utils.rnn import pad_sequence

from nuruk import batching


class Padded:
    """`logits` are for each row's next token."""

    takes_guesses = False
    logits: Tensor

    def __init__(self, network: Any, prompts: list[list[int]], pad_id: int) -> None:
        self.network = network
        # Several samples of one prompt share its first pass.
        slots = {prompt: slot for slot, prompt in enumerate(dict.fromkeys(map(tuple, prompts)))}
        start = _start_seq2seq if network.config.is_encoder_decoder else _start_causal
        self._run(start(network, [list(prompt) for prompt in slots], pad_id))
        self.sources = [slots[tuple(prompt)] for prompt in prompts]
        self.logits = self.logits[self.sources]

    def _run(self, inputs: dict[str, Any]) -> None:
        output = self.network(**inputs, use_cache=True)
        self.inputs, self.logits = {**inputs, "cache": output.cache}, output.logits[:, -1]

    def advance(self, kept: list[int], written: list[list[int]], guesses: list[list[int]]) -> None:
        inputs, mask = self.inputs, self.inputs["attention_mask"]
        sources, self.sources = [self.sources[row] for row in kept], list(range(len(kept)))
        select: Any = slice(None)
        if sources != list(range(len(mask))):
            select = mask.new_tensor(sources)
            _keep_rows(inputs["cache"], select)
        newest = mask.new_tensor([tokens[-1:] for tokens in written])
        if self.network.config.is_encoder_decoder:
            changed = {
                "encoder_outputs": (inputs["encoder_outputs"][0][select],),
                "attention_mask": mask[select],
                "decoder_input_ids": newest,
            }
        else:
            changed = {
                "input_ids": newest,
                "attention_mask": torch.cat([mask[select], torch.ones_like(newest)], dim=1),
                "position_ids": inputs["position_ids"][select, -1:] + 1,
            }
        self._run(inputs | changed)


def _keep_rows(cache: Any, sources: Tensor) -> None:
    """Like `reorder_cache`, which copies every row even when one has moved."""
    both = isinstance(cache, transformers.EncoderDecoderCache)
    layers = cache.self_attention_cache.layers + cache.cross_attention_cache.layers if both else []
    if not layers or any(layer.keys is None or len(layer.keys) < len(sources) for layer in layers):
        cache.reorder_cache(sources)
        return
    moved = (sources != torch.arange(len(sources), device=sources.device)).nonzero()[:, 0]
    for layer in layers:
        for memory in (layer.keys, layer.values):
            memory[moved] = memory[sources[moved]]
        layer.keys, layer.values = layer.keys[: len(sources)], layer.values[: len(sources)]


def _start_seq2seq(network: Any, prompts: list[list[int]], pad_id: int) -> dict[str, Any]:
    # The encoder takes fewer rows at a time than the decoder, so it can do with less padding.
    states: dict[int, Tensor] = {}
    for part in batching.by_length(list(map(len, prompts)), batching.token_budget(network)):
        batch = batching.collate([{"input_ids": prompts[row]} for row in part], pad_id, network.device)
        states.update(zip(part, network.get_encoder()(**batch).last_hidden_state, strict=True))
    first = [[network.generation_config.decoder_start_token_id]] * len(prompts)
    return {
        "encoder_outputs": (pad_sequence([states[row] for row in range(len(prompts))], batch_first=True),),
        "attention_mask": batching.pad([[1] * len(prompt) for prompt in prompts], 0, network.device),
        "decoder_input_ids": batching.pad(first, pad_id, network.device),
    }


def _start_causal(network: Any, prompts: list[list[int]], pad_id: int) -> dict[str, Any]:
    mask = batching.pad([[1] * len(prompt) for prompt in prompts], 0, network.device, left=True)
    return {
        "input_ids": batching.pad(prompts, pad_id, network.device, left=True),
        "attention_mask": mask,
        "position_ids": (mask.cumsum(1) - 1).clamp(min=0),
        "logits_to_keep": 1,
    }
