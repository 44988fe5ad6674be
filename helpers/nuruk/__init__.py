"""Five Korean papers on LLM data augmentation and prompt search.

Submodules load on first use, and heavy libraries are imported lazily, so that the command line answers at
once and a rerun from saved steps never loads PyTorch.
"""

import importlib.util
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name.startswith("_") or importlib.util.find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
