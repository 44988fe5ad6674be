"""A batch in transformers' own cache, which serves seq2seq models and any causal architecture."""

from typing import Any

from nuruk import batching


class Padded:
    """`logits` are for each row's next token."""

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

    def advance(self, kept: list[int], tokens: list[int]) -> None:
        import torch

        inputs, mask = self.inputs, self.inputs["attention_mask"]
        sources, self.sources = [self.sources[row] for row in kept], list(range(len(kept)))
        select: Any = slice(None)
        if sources != list(range(len(mask))):
            select = mask.new_tensor(sources)
            inputs["cache"].reorder_cache(select)
        newest = mask.new_tensor(tokens)[:, None]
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


def _start_seq2seq(network: Any, prompts: list[list[int]], pad_id: int) -> dict[str, Any]:
    batch = batching.collate([{"input_ids": prompt} for prompt in prompts], pad_id, network.device)
    first = [[network.generation_config.decoder_start_token_id]] * len(prompts)
    return {
        "encoder_outputs": (network.get_encoder()(**batch).last_hidden_state,),
        "attention_mask": batch["attention_mask"],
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
