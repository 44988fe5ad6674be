"""The decoding loop.

`model.generate` draws a whole batch from one random stream and keeps finished rows until the last one ends.
Here each row has its own seed, so that a resumed run samples what an unbroken one would have, and leaves the
batch, to be saved, as soon as it ends.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from nuruk import batching
from nuruk.llm.reasoning import strip_reasoning
from nuruk.llm.types import Sampling

if TYPE_CHECKING:
    from torch import Tensor

Inputs = dict[str, Any]


@dataclass
class Row:
    position: int
    prompt: list[int]
    seed: int
    limit: int
    stops: tuple[str, ...]
    written: list[int] = field(default_factory=list)


def decode(
    network: Any, tokenizer: Any, rows: list[Row], sampling: Sampling
) -> Iterator[tuple[Row, str, str]]:
    """Yield each row with its text and finish reason, in the order in which they end."""
    import torch

    seq2seq = network.config.is_encoder_decoder
    start_id = network.generation_config.decoder_start_token_id if seq2seq else None
    ends = network.generation_config.eos_token_id
    end_ids = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
    # Several samples of one prompt share its first pass.
    slots = {prompt: slot for slot, prompt in enumerate(dict.fromkeys(tuple(row.prompt) for row in rows))}
    sources = [slots[tuple(row.prompt)] for row in rows]
    start = _start_seq2seq if seq2seq else _start_causal
    with torch.no_grad():
        inputs = start(network, [list(prompt) for prompt in slots], tokenizer.pad_token_id)
    while rows:
        with torch.no_grad():
            output = network(**inputs, use_cache=True)
        tokens = _choose(output.logits[sources, -1].float(), rows, sampling, start_id)
        going = []
        for index, (row, token) in enumerate(zip(rows, tokens, strict=True)):
            row.written.append(token)
            ended = token in end_ids
            full = len(row.written) == row.limit
            if ended or full or row.stops:
                text = tokenizer.decode(row.written[:-1] if ended else row.written, skip_special_tokens=True)
                ended = ended or any(stop in (strip_reasoning(text) or "") for stop in row.stops)
            if ended or full:
                # A Korean syllable can span tokens, and the limit can fall inside it.
                yield row, text if ended else text.rstrip("\ufffd"), "stop" if ended else "length"
            else:
                going.append(index)
        rows = [rows[index] for index in going]
        if rows:
            kept = [sources[index] for index in going]
            inputs = _advance(inputs, output.cache, kept, [row.written[-1] for row in rows])
            sources = list(range(len(rows)))


def _start_seq2seq(network: Any, prompts: list[list[int]], pad_id: int) -> Inputs:
    batch = batching.collate([{"input_ids": prompt} for prompt in prompts], pad_id, network.device)
    first = [[network.generation_config.decoder_start_token_id]] * len(prompts)
    return {
        "encoder_outputs": (network.get_encoder()(**batch).last_hidden_state,),
        "attention_mask": batch["attention_mask"],
        "decoder_input_ids": batching.pad(first, pad_id, network.device),
    }


def _start_causal(network: Any, prompts: list[list[int]], pad_id: int) -> Inputs:
    """Run the opening that all prompts share once; the padding goes between it and their own endings."""
    import torch
    import transformers

    device = network.device
    cache = transformers.DynamicCache(config=network.config)
    # A sliding window would count that padding as distance.
    can_share = len(prompts) > 1 and all(type(layer) is transformers.DynamicLayer for layer in cache.layers)
    columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns))) if can_share else 0
    if shared:
        opening = torch.tensor([prompts[0][:shared]], device=device)
        network(input_ids=opening, cache=cache, use_cache=True, logits_to_keep=1)
        cache.batch_repeat_interleave(len(prompts))
    endings = [prompt[shared:] for prompt in prompts]
    own = batching.pad([[1] * len(ending) for ending in endings], 0, device, left=True)
    return {
        "input_ids": batching.pad(endings, pad_id, device, left=True),
        "attention_mask": torch.cat([own.new_ones(len(prompts), shared), own], dim=1),
        "position_ids": shared + (own.cumsum(1) - 1).clamp(min=0),
        "cache": cache,
        "logits_to_keep": 1,
    }


def _advance(inputs: Inputs, cache: Any, kept: list[int], tokens: list[int]) -> Inputs:
    import torch

    mask = inputs["attention_mask"]
    select: Any = slice(None)
    if kept != list(range(len(mask))):
        select = torch.tensor(kept, device=mask.device)
        cache.reorder_cache(select)
    newest = torch.tensor(tokens, device=mask.device)[:, None]
    if "encoder_outputs" in inputs:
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
    return {**inputs, **changed, "cache": cache}


def _choose(logits: Tensor, rows: list[Row], sampling: Sampling, start_id: int | None) -> list[int]:
    import torch
    import transformers

    if sampling.no_repeat_ngram_size:
        forbid = transformers.NoRepeatNGramLogitsProcessor(sampling.no_repeat_ngram_size)
        for index, row in enumerate(rows):
            # As in transformers, a causal model's prompt counts too.
            seen = (row.prompt if start_id is None else [start_id]) + row.written
            logits[index] = forbid(torch.tensor([seen], device=logits.device), logits[index : index + 1])[0]
    if not sampling.temperature:
        return logits.argmax(-1).tolist()

    candidates = None
    if sampling.top_k or sampling.top_p < 1:
        logits, candidates = logits.topk(min(sampling.top_k or logits.shape[1], logits.shape[1]))
    weights = (logits / sampling.temperature).softmax(-1)
    if sampling.top_p < 1:
        weights = weights * (weights.cumsum(-1) - weights < sampling.top_p)
    cumulative = weights.cumsum(-1)
    draws = [[1 - random.Random(f"{row.seed}:{len(row.written)}").random()] for row in rows]
    chosen = torch.searchsorted(cumulative, cumulative.new_tensor(draws) * cumulative[:, -1:])
    return (chosen if candidates is None else candidates.gather(1, chosen))[:, 0].tolist()
