"""A notebook's parameters: its own defaults, under a profile, under the command line."""

import ast
import difflib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import pydantic
import yaml

from nuruk import paths
from nuruk.errors import NurukError

FOLDER_VARIABLE = "NURUK_NOTEBOOKS"
_MAY_BE_ZERO = (
    "alpha",
    "threshold",
    "coherence_steps",
    "first_turn",
    "turns",
    "patience",
    "no_repeat_ngram_size",
    "top_k",
    "screen_sentences",
    "language_prior",
    "added_rows",
)


def notebooks() -> dict[str, Path]:
    """The shipped notebooks, or the edited copies that the user has pointed to."""
    folder = Path(os.environ.get(FOLDER_VARIABLE) or paths.NOTEBOOKS)
    found = {file.name[:2]: file for file in sorted(folder.glob("[0-9][0-9]_*.ipynb"))}
    if not found:
        raise NurukError(f"{folder} holds no notebook with a name like 01_title.ipynb.")
    return found


def defaults(notebook: str) -> dict[str, Any]:
    """The assignments in the cell tagged `parameters`, read without running it."""
    file = notebooks()[notebook]
    try:
        cells = json.loads(file.read_text(encoding="utf-8"))["cells"]
        (source,) = (
            "".join(one["source"]) for one in cells if "parameters" in one["metadata"].get("tags", [])
        )
        assignments = [line for line in ast.parse(source).body if isinstance(line, ast.Assign)]
        return {ast.unparse(line.targets[0]): ast.literal_eval(line.value) for line in assignments}
    except ValueError, KeyError, SyntaxError:
        raise NurukError(
            f"{file} needs one cell tagged `parameters`, which assigns plain values only."
        ) from None


def read_profile(profile: str) -> tuple[str, dict[str, Any]]:
    """The name and the values of a profile that ships with the project, or of a YAML file."""
    shipped = {file.stem: file for file in (paths.NOTEBOOKS / "profiles").glob("*.yaml")}
    file = shipped.get(profile, Path(profile))
    if not file.is_file():
        raise NurukError(
            f"There is no profile {profile!r}. Give {', '.join(sorted(shipped))} or a YAML file."
        )
    values = parse_value(file.read_bytes(), str(file)) or {}
    if not isinstance(values, dict):
        raise NurukError(f"{file} must hold lines of `name: value`.")
    return file.stem, values


def parse_value(source: str | bytes, where: str) -> Any:
    try:
        return yaml.safe_load(source)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise NurukError(f"{where} is not valid YAML at line {line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise NurukError(f"{where} is not text in UTF-8 or UTF-16; save it as UTF-8.") from None


def plan(
    chosen: Sequence[str], profile: Mapping[str, Any], typed: Mapping[str, str]
) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """All the parameters of each chosen notebook, and what is wrong with the names and values given."""
    known = {notebook: defaults(notebook) for notebook in notebooks()}
    everywhere = {name: default for own in known.values() for name, default in own.items()}
    here = {name for notebook in chosen for name in known[notebook]}
    problems = [_unknown(str(name), everywhere) for name in profile if name not in everywhere]
    for name in typed.keys() - here:
        owners = ", ".join(notebook for notebook in known if name in known[notebook])
        problems.append(
            f"{name} belongs to notebook {owners} only." if owners else _unknown(name, everywhere)
        )
    given = {}
    for name, value in {**profile, **typed}.items():
        if name in here:
            try:
                given[name] = _like(everywhere[name], name, value, typed=name in typed)
            except NurukError as error:
                problems.append(str(error))
    return {n: {name: given.get(name, value) for name, value in known[n].items()} for n in chosen}, problems


def _unknown(name: str, known: Iterable[str]) -> str:
    (nearest,) = difflib.get_close_matches(name, known, n=1, cutoff=0)
    return f"There is no parameter {name!r}; the nearest is {nearest!r}."


def _like(default: Any, name: str, value: Any, *, typed: bool) -> Any:
    """`value` as the type of `default`. Text typed for a text parameter stays as typed."""
    one = default[0] if isinstance(default, list) else default
    kind: Any = type(one)
    if name.endswith(("_llm", "_llms")):
        kind = str | dict[str, Any]
    elif kind in (int, float):
        kind = Annotated[kind, pydantic.Field(ge=0) if name in _MAY_BE_ZERO else pydantic.Field(gt=0)]
    structured = not isinstance(default, str) or (name.endswith("_llm") and str(value).startswith("{"))
    if typed and structured:
        value = parse_value(value, f"The value of {name}")
    if isinstance(default, list):
        kind = Annotated[list[kind], pydantic.Field(min_length=1)]
        value = value if isinstance(value, list) else [value]
    try:
        return pydantic.TypeAdapter(kind).validate_python(value)
    except pydantic.ValidationError as error:
        raise NurukError(f"{name}: {error.errors()[0]['msg']}; the default is {default!r}.") from None
