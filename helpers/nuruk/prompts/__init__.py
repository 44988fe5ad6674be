"""Prompts and templates: YAML files in this folder, one a language."""

from pathlib import Path
from typing import Any

import yaml

from nuruk.errors import NurukError

_FOLDER = Path(__file__).parent


def load(name: str, language: str) -> dict[str, Any]:
    known = {file.suffixes[0][1:]: file for file in _FOLDER.glob(f"{name}.*.yaml")}
    if language not in known:
        raise NurukError(f"There are no {name} prompts in {language!r}, only in {', '.join(sorted(known))}.")
    return yaml.safe_load(known[language].read_text(encoding="utf-8"))
