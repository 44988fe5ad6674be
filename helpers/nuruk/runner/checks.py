"""Finding everything that a notebook needs before it starts. A parameter's ending says what it names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nuruk import data, llm, models, prompts, report
from nuruk.errors import NurukError
from nuruk.runner import own_models, parameters

_PROMPTS = {"01": "critique", "02": "keyword_dialogue", "03": "instructions", "04": "paraphrase"}
# Notebook 06 settles these from its table.
_OWN = ("own_language", "own_llm", "own_model")
_OPTIONAL = ("own_test_data", "toxicity_data")
_KINDS = {"data": "data", "model": "models", "llm": "models", "llms": "models", "language": "prompts"}


@dataclass(frozen=True)
class Need:
    """One model, data set or language that a parameter names. `found` holds revisions or checksums."""

    parameter: str
    value: Any
    found: Mapping[str, Any] = field(default_factory=dict)
    problem: str = ""

    @property
    def kind(self) -> str:
        return _KINDS[self.parameter.rpartition("_")[2]]


def _find(notebook: str, name: str, item: Any) -> Mapping[str, Any]:
    if isinstance(item, str) and item.startswith("<") and item.endswith(">"):
        raise NurukError(f"Yours to name, with -p {name} or in a copy of the profile: {item[1:-1]}.")
    if name.endswith("_data"):
        return {item: data.check(item)}
    if name.endswith("_model"):
        return {item: models.resolve(item).revision}
    if name.endswith("_language"):
        return prompts.load(_PROMPTS[notebook], item)
    return llm.load(item).backend.check()


def needs(notebook: str, values: Mapping[str, Any]) -> list[Need]:
    """All that the parameters name outright."""
    found = []
    for name, value in values.items():
        unnamed = name == "own_language" or (
            name in _OWN and value in (own_models.AUTOMATIC, own_models.NONE)
        )
        if name.rpartition("_")[2] not in _KINDS or unnamed or (name in _OPTIONAL and not value):
            continue
        for item in value if isinstance(value, list) else [value]:
            try:
                found.append(Need(name, item, _find(notebook, name, item)))
            except NurukError as error:
                found.append(Need(name, item, problem=str(error)))
    return found


def all_needs(notebook: str, values: Mapping[str, Any]) -> list[Need]:
    """Also the models that notebook 06 will choose, for which its table has to be read."""
    named = needs(notebook, values)
    if "own_data" not in values or problems_of(named):
        return named
    try:
        choice = own_inputs(values)[2]
    except NurukError as error:
        return [*named, Need("own_data", values["own_data"], problem=str(error))]
    chosen = {"own_llm": next(iter(choice.revisions)), "own_model": choice.classifier.source}
    return named + [Need(name, one) for name, one in chosen.items() if values[name] == own_models.AUTOMATIC]


def problems_of(found: Iterable[Need]) -> list[str]:
    return [f"{need.parameter}: {need.problem}" for need in found if need.problem]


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


def require(holds: object, otherwise: str) -> None:
    """For a fault that shows only once a notebook is under way."""
    if not holds:
        raise NurukError(otherwise)


def start(notebook: str, namespace: Mapping[str, Any]) -> report.Run:
    """Check a notebook's parameters from inside it, and begin its record."""
    values = {name: namespace[name] for name in parameters.defaults(notebook)}
    found = needs(notebook, values)
    refuse(problems_of(found))
    inputs = {
        kind: {name: mark for need in found if need.kind == kind for name, mark in need.found.items()}
        for kind in ("models", "data")
    }
    return report.Run(notebook, values, inputs)
