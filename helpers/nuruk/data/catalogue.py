"""Data sets by name."""

import difflib
import hashlib
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from nuruk import paths
from nuruk.data import dialogues, download, intents, labelled, safety, tasks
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
        (nearest,) = difflib.get_close_matches(name, [*starter, *_PUBLIC], n=1, cutoff=0)
        raise NurukError(f"There is no data set {name!r}; the nearest is {nearest!r}.")
    return starter.get(name)


def check(name: str) -> list[Path]:
    """The set's files, downloaded and verified if it is a public one."""
    file = _starter_file(name)
    return [file] if file else [download.fetch(pin) for pin in download.pins()[name]]


def checksums(name: str) -> dict[str, str]:
    if file := _starter_file(name):
        return {file.name: hashlib.sha256(file.read_bytes()).hexdigest()}
    return {pin.path: pin.sha256 for pin in download.pins()[name]}


def load(name: str) -> pd.DataFrame:
    """A starter set, such as "starter/weather.ko", or a public one, such as "slurp"."""
    files = check(name)
    if name in _PUBLIC:
        return _PUBLIC[name](files).reset_index(drop=True)
    rows = pd.DataFrame(json_lines(files))
    shape = _STARTER_SHAPES.get(files[0].name.partition(".")[0])
    return shape(rows) if shape else rows
