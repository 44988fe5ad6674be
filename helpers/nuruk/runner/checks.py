"""Finding everything that a notebook needs before it starts. A parameter's ending says what it names."""

from collections.abc import Mapping
from typing import Any

from nuruk import data, llm, models, prompts, report
from nuruk.errors import NurukError
from nuruk.runner import own_models, parameters

_PROMPTS = {"02": "keyword_dialogue", "03": "instructions", "04": "paraphrase"}
# Notebook 06 settles these from its table.
_OWN = ("own_language", "own_llm", "own_model")


def find_inputs(notebook: str, values: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The revision of each model and the checksums of each data set, and a line for each that is missing."""
    found: dict[str, Any] = {"models": {}, "data": {}}
    problems = []
    for name, value in values.items():
        if name in _OWN or (name, value) == ("own_test_data", ""):
            continue
        for item in value if isinstance(value, list) else [value]:
            try:
                if name.endswith("_data"):
                    found["data"][item] = data.check(item)
                elif name.endswith("_model"):
                    found["models"][item] = models.resolve(item).revision
                elif name.endswith(("_llm", "_llms")):
                    found["models"].update(llm.load(item).backend.check())
                elif name.endswith("_language"):
                    prompts.load(_PROMPTS[notebook], item)
            except NurukError as error:
                problems.append(f"{name}: {error}")
    if "own_data" in values and not problems:
        try:
            found["models"] |= own_inputs(values)[2].revisions
        except NurukError as error:
            problems.append(str(error))
    return found, problems


def own_inputs(values: Mapping[str, Any]) -> tuple[data.Table, data.Table | None, own_models.Choice]:
    """Notebook 06's table, its test table if one is named, and the models that suit them."""
    columns = {name: values[name] for name in ("text_column", "label_column")}
    table = data.load_table(values["own_data"], values["listed_rows"], sheet=values["sheet"], **columns)
    name = values["own_test_data"]
    test = (
        data.load_table(name, values["listed_rows"], sheet=values["test_sheet"], **columns) if name else None
    )
    return (
        table,
        test,
        own_models.choose([table, test] if test else [table], *(values[name] for name in _OWN)),
    )


def refuse(problems: list[str]) -> None:
    if problems:
        raise NurukError("\n  ".join(["Nothing was run, because:", *dict.fromkeys(problems)]))


def start(notebook: str, namespace: Mapping[str, Any]) -> report.Run:
    """Check a notebook's parameters from inside it, and begin its record."""
    values = {name: namespace[name] for name in parameters.defaults(notebook)}
    inputs, problems = find_inputs(notebook, values)
    refuse(problems)
    return report.Run(notebook, values, inputs)
