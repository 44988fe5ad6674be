"""Finding everything that a notebook needs before it starts. A parameter's ending says what it names."""

from collections.abc import Mapping
from typing import Any

from nuruk import data, llm, models, prompts, report
from nuruk.errors import NurukError
from nuruk.runner import parameters

_PROMPTS = {"02": "keyword_dialogue", "03": "instructions", "04": "paraphrase"}


def find_inputs(notebook: str, values: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The revision of each model and the checksums of each data set, and a line for each that is missing."""
    found: dict[str, Any] = {"models": {}, "data": {}}
    problems = []
    for name, value in values.items():
        for item in value if isinstance(value, list) else [value]:
            try:
                if name.endswith("_data"):
                    data.check(item)
                    found["data"][item] = data.checksums(item)
                elif name.endswith("_model"):
                    found["models"][item] = models.resolve(item).revision
                elif name.endswith(("_llm", "_llms")):
                    found["models"].update(llm.load(item).backend.check())
                elif name.endswith("_language"):
                    prompts.load(_PROMPTS[notebook], item)
            except NurukError as error:
                problems.append(f"{name}: {error}")
    return found, problems


def refuse(problems: list[str]) -> None:
    if problems:
        raise NurukError("\n  ".join(["Nothing was run, because:", *dict.fromkeys(problems)]))


def start(notebook: str, namespace: Mapping[str, Any]) -> report.Run:
    """Check a notebook's parameters from inside it, and begin its record."""
    values = {name: namespace[name] for name in parameters.defaults(notebook)}
    inputs, problems = find_inputs(notebook, values)
    refuse(problems)
    return report.Run(notebook, values, inputs)
