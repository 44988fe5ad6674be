"""A few tuning steps of each 13B configuration of `paper`, with random weights, in the memory estimated."""

import argparse
import gc
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from unittest.mock import patch

import pandas as pd
import torch
import transformers

from benchmarks.machine import peak_mb
from nuruk import gpu, models, paths, train
from nuruk.runner import memory, parameters
from nuruk.train import generators, loop

_BATCH = 16
_STEPS = 3  # the optimiser's averages take their room only after the first
# Each parameter with the longest rows that its notebook trains on.
_JOBS = {"dialogue_model": 192, "generator_llm": 1024}


@contextmanager
def card_of(size: int) -> Iterator[int]:
    """Make the GPU a smaller one by filling the rest of it. Yields the bytes filled."""
    gc.collect()
    torch.cuda.empty_cache()
    filling = torch.empty(max(0, torch.cuda.mem_get_info()[1] - size), dtype=torch.uint8, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    with patch.object(gpu, "tokens_a_pass", return_value=gpu.tokens_a_pass(size)):
        yield len(filling)


def measure(parameter: str, values: dict[str, Any], layers: int | None, tokens: int) -> dict[str, Any]:
    name, use = values[parameter], memory.use_of(parameter, values)
    config = memory.published_config(name, **({"num_hidden_layers": layers} if layers else {}))
    on_gpu, estimate = models.device() == "cuda", memory.estimate(config, use).gigabytes
    with tempfile.TemporaryDirectory() as folder:
        with torch.device(models.device()):
            transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).save_pretrained(
                folder
            )
        model = models.resolve(folder, four_bit=use.name == "QLoRA")
        rows = [{"input_ids": ids, "labels": ids} for ids in torch.randint(9, 999, (_BATCH, tokens)).tolist()]
        with card_of(estimate * 10**9) if on_gpu else nullcontext(0) as filled:
            network = generators.trainable(model, use.lora, seed=0)
            started = time.perf_counter()
            losses = loop.fit(network, 0, rows, train.Recipe(_STEPS, 3e-5, _BATCH), name)
            seconds = time.perf_counter() - started
    peak = torch.cuda.max_memory_reserved() - filled if on_gpu else peak_mb() * 2**20
    return {
        "model": name,
        "use": use.name,
        "layers": config.num_hidden_layers,
        "tokens": _BATCH * tokens,
        "device": torch.cuda.get_device_name() if on_gpu else models.device(),
        "bf16": gpu.uses_bf16(),
        "checkpointed": network.is_activation_checkpointing,
        "first_loss": round(losses[0], 2),
        "last_loss": round(losses[-1], 2),
        "seconds_a_step": round(seconds / _STEPS, 1),
        "peak_gb": round(peak / 1e9, 1),
        "estimate_gb": estimate,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, help="fewer layers, to try it without a large GPU")
    parser.add_argument("--tokens", type=int, help="shorter rows, likewise")
    given = parser.parse_args()
    if not given.layers and (
        models.device() != "cuda" or shutil.disk_usage(tempfile.gettempdir()).free < 3e10
    ):
        parser.error(
            "all 40 layers need a CUDA GPU, and 30 GB in the temporary folder; try --layers 1 --tokens 8"
        )
    values = parameters.read_profile("paper")[1]
    table = pd.DataFrame(
        measure(job, values, given.layers, given.tokens or most) for job, most in _JOBS.items()
    )
    print(table.to_string(index=False))
    if not (given.layers or given.tokens):
        table.to_csv(paths.workspace() / "figures" / "full_size.csv", index=False)


if __name__ == "__main__":
    main()
