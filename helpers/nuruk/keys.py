"""Keys for saved steps, made of everything that decides a step's result."""

import ast
import dataclasses
import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nuruk import paths

# These decide where a result goes and how it is shown, never what it is.
_PLUMBING = {f"nuruk.{name}" for name in ("cluster", "errors", "keys", "paths", "progress", "steps", "store")}
_NUMERIC_LIBRARIES = ("torch", "transformers", "tokenizers", "peft", "bitsandbytes")


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> Any:
    if hasattr(value, "identity"):
        return value.identity
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "columns"):
        return value.to_dict("list")
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be part of a saved step's key.")


@cache
def code_version(module: str) -> str:
    """A hash of a helper module, the helper modules that it imports, and the numeric libraries' versions.

    Comments, docstrings and layout do not count, so only a change of code repeats the work.
    """
    code: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in code and name not in _PLUMBING and (source := _source(name)):
            code[name], imported = _read(source)
            waiting += imported
    return digest(code, [version(library) for library in _NUMERIC_LIBRARIES])


def _source(module: str) -> Path | None:
    package, *inner = module.split(".")
    if package != "nuruk" or not inner:
        return None
    stem = paths.PACKAGE.joinpath(*inner)
    return next((file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()), None)


@cache
def _read(source: Path) -> tuple[str, list[str]]:
    tree = ast.parse(source.read_text(encoding="utf-8"))
    imported = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            imported += [name if _source(name) else str(node.module) for name in inner]
        elif isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree), imported
