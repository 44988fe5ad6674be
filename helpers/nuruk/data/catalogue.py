"""Data sets by name."""

import difflib
import hashlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import pandas as pd

from nuruk import paths
from nuruk.data import (
    dialogues,
    download,
    grids,
    hub_tasks,
    intents,
    korean,
    labelled,
    parallel,
    safety,
    supplied,
    tables,
    tasks,
)
from nuruk.data.files import json_lines
from nuruk.errors import NurukError

_PUBLIC: dict[str, Callable[[list[Path]], pd.DataFrame]] = {
    "dailydialog": dialogues.dailydialog,
    "diasafety": safety.diasafety,
    "diasafety_replies": safety.diasafety_replies,
    "toxichat": safety.toxichat,
    "toxichat_replies": safety.toxichat_replies,
    "grade": safety.grade,
    "grade_other": safety.grade_other,
    "fed": safety.fed,
    "chatbot_data": korean.chatbot_data,
    "beep": korean.beep,
    "beep_comments": korean.beep_comments,
    "beep_check": korean.beep_check,
    "unsmile_replies": korean.unsmile_replies,
    "xpersona_replies": korean.xpersona_replies,
    "sgd": dialogues.sgd,
    "sgd_other": dialogues.sgd_other,
    "klue_ner": dialogues.klue_ner,
    "wikibio": tasks.wikibio,
    "xsum": tasks.xsum,
    "samsum": tasks.samsum,
    "race": tasks.race,
    "app_reviews": tasks.app_reviews,
    "imdb": tasks.imdb,
    "ag_news": tasks.ag_news,
    "trec": tasks.trec,
    "ntrex": parallel.ntrex,
    "ntrex_other": parallel.ntrex_other,
    "ynat": labelled.ynat,
    "slurp": intents.slurp,
    "slurp_other": intents.slurp_other,
    "clinc150": intents.clinc150,
    "kochat": intents.kochat,
    "parakqc": intents.parakqc,
    "sst-2": labelled.few_shot,
    "mr": labelled.few_shot,
    "cr": labelled.few_shot,
    "nsmc": labelled.nsmc,
}
_STARTER_SHAPES = {"dialogues": dialogues.with_spans, "reviews": labelled.as_few_shot}


def _starter_file(name: str) -> Path | None:
    """The file of a starter set, or None for a public one."""
    starter = {f"starter/{file.stem}": file for file in paths.STARTER.glob("*.jsonl")}
    if name not in starter and name not in _PUBLIC:
        (nearest,) = difflib.get_close_matches(
            name, [*starter, *_PUBLIC, *hub_tasks.SETS, *supplied.SETS], n=1, cutoff=0
        )
        raise NurukError(f"There is no data set {name!r}; the nearest is {nearest!r}.")
    return starter.get(name)


def _provider(name: str) -> ModuleType | None:
    """The module for a set that is not pinned here. Such a name can end in a colon and a path."""
    return next((module for module in (hub_tasks, supplied) if name.partition(":")[0] in module.SETS), None)


def _is_own_file(name: str) -> bool:
    return Path(name).is_absolute() or Path(name).suffix.lower() in grids.READERS


def _files(name: str) -> list[Path]:
    """The set's files, downloaded and verified if it is a public one."""
    file = _starter_file(name)
    return [file] if file else [download.fetch(pin) for pin in download.pins()[name]]


def check(name: str) -> dict[str, str]:
    """The checksum of each of the set's files, or its revision. Raises if it cannot be had."""
    if provider := _provider(name):
        return provider.revision(name)
    files = [Path(name).expanduser()] if _is_own_file(name) else _files(name)
    if not files[0].is_file():
        raise NurukError(f"There is no file {name}.")
    if name in _PUBLIC:
        return {pin.path: pin.sha256 for pin in download.pins()[name]}
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def load(name: str) -> pd.DataFrame:
    """A starter set, such as "starter/weather.ko", a public one, such as "slurp", or a labelled file."""
    if provider := _provider(name):
        return provider.load(name).reset_index(drop=True)
    if _is_own_file(name):
        table = tables.inspect_table(name)
        table.say_warnings()
        return table.rows[["text", "label", "group"]]
    files = _files(name)
    if name in _PUBLIC:
        return _PUBLIC[name](files).reset_index(drop=True)
    rows = pd.DataFrame(json_lines(files))
    shape = _STARTER_SHAPES.get(files[0].name.partition(".")[0])
    return shape(rows) if shape else rows


def load_table(name: str, listed_rows: int, **columns: str) -> tables.Table:
    """A labelled file, whole, or a sample of a listed set as if it were one. See `inspect_table`."""
    if _is_own_file(name):
        return tables.inspect_table(name, **columns)
    rows = load(name).rename(columns={"target": "label"})
    if not {"text", "label"} <= set(rows):
        raise NurukError(f"{name} has no labelled texts.")
    if "group" in rows:  # a file has no groups, so related rows would land on both sides of its split
        rows = rows.groupby("group").sample(1, random_state=0)
    sample = rows.sample(min(listed_rows, len(rows)), random_state=0)[["text", "label"]]
    grid = grids.Grid(list(enumerate(sample.to_numpy().tolist(), 1)), "row", list(sample))
    return tables.one_table(name, {"": grid})
