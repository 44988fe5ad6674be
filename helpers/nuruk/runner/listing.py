"""What `--dry-run` shows of a notebook: whether each need is at hand, how to get it, and the parameters."""

import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

lazy from huggingface_hub import try_to_load_from_cache

from nuruk import models
from nuruk.runner import memory
from nuruk.runner.checks import Need

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


def _local_model(need: Need) -> str | None:
    """The hub id or folder, unless the need is for data, a server, or something that is yet to be named."""
    spec = need.value if isinstance(need.value, Mapping) else {"model": need.value}
    name = str(spec.get("model", "<"))
    return None if need.kind != "models" or spec.get("base_url") or name.startswith("<") else name


def _has_weights(name: str) -> bool:
    if Path(name).expanduser().is_dir():
        return True
    files = [*_WEIGHTS, *(f"{file}.index.json" for file in _WEIGHTS)]
    return any(isinstance(try_to_load_from_cache(name, file), str) for file in files)


def _state(need: Need) -> tuple[str, str]:
    """A word or two, and what to do about it."""
    name = _local_model(need)
    if need.problem:
        known = f" To bring a copy: `hf download {name} --local-dir FOLDER`."
        return "missing", need.problem + (known if name in memory.shapes() else "")
    if (name and not _has_weights(name)) or (str(need.value).startswith("hub/") and ":" not in need.value):
        return "on the hub", "It is downloaded on first use."
    return "at hand", ""


def _gpu_need(need: Need, values: Mapping[str, Any]) -> memory.Estimate | None:
    if not (name := _local_model(need)):
        return None
    config = memory.published_config(name) if need.problem else models.config_of(models.resolve(name))
    use = memory.use_of(need.parameter, values) if isinstance(need.value, str) else memory.Use()
    return memory.estimate(config, use) if config else None


def describe(needs: Sequence[Need], values: Mapping[str, Any]) -> str:
    lines, most = [], 0
    for need in (need for need in needs if need.kind != "prompts" or need.problem):
        (state, remedy), size = _state(need), _gpu_need(need, values)
        name = need.value.get("model") if isinstance(need.value, Mapping) else need.value
        sized = f"  ({size.weights / 1e9:.2f}B weights, {size.use}: {size.gigabytes} GB)" if size else ""
        lines.append(f"{state:<11}{need.parameter}: {'?' if str(name).startswith('<') else name}{sized}")
        lines += textwrap.wrap(
            remedy, 110, initial_indent=" " * 13, subsequent_indent=" " * 13, break_on_hyphens=False
        )
        most = max(most, size.gigabytes if size else 0)
    lines.append(f"GPU memory: about {most} GB, by estimate, since the models take turns.")
    settings = ", ".join(f"{name}={value!r}" for name, value in values.items() if not _is_listed(name, needs))
    return "\n".join([*lines, *textwrap.wrap(f"Parameters: {settings}", 110, subsequent_indent="  ")])


def _is_listed(name: str, needs: Sequence[Need]) -> bool:
    return any(need.parameter == name and need.kind != "prompts" for need in needs)
