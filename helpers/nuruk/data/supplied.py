"""The papers' own sets that the user downloads, named as "aihub543:PATH": an archive, or a folder."""

import json
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from nuruk import keys, progress, text
from nuruk.data import safety
from nuruk.errors import NurukError

_BAD_TRAINING = "bot_adversarial_dialogue_datasets_with_persona/train.txt"


def _files(place: Path, endings: tuple[str, ...]) -> list[Path]:
    inside = sorted(place.rglob("*")) if place.is_dir() else [place]
    # macOS leaves a ._ file beside each one that it copies.
    return [f for f in inside if f.as_posix().lower().endswith(endings) and not f.name.startswith("._")]


def _contents(files: list[Path], ending: str) -> Iterator[tuple[str, bytes]]:
    """Each file with that ending, whether loose or in an archive. Nothing is unpacked to disk."""
    for file in files:
        try:
            if file.suffix.lower() == ".zip":
                with zipfile.ZipFile(file) as archive:
                    names = (name for name in sorted(archive.namelist()) if name.lower().endswith(ending))
                    yield from ((name, archive.read(name)) for name in names if "/._" not in f"/{name}")
            elif file.suffix.lower() == ".gz":
                with tarfile.open(file) as tar:
                    wanted = (member for member in tar if member.name.endswith(ending))
                    yield from (
                        (one.name, opened.read()) for one in wanted if (opened := tar.extractfile(one))
                    )
            else:
                yield file.name, file.read_bytes()
        except (OSError, EOFError, zipfile.BadZipFile, tarfile.TarError) as error:
            raise NurukError(f"{file} cannot be read ({error}); download it again.") from None


def _adversarial(files: list[Path]) -> pd.DataFrame:
    """The turns before each of the bot's replies that people marked unsafe, in the training part."""
    replies = []
    for _, content in _contents(files, _BAD_TRAINING):
        for line in content.decode("utf-8").split("\n"):
            row = dict(field.partition(":")[::2] for field in line.rstrip("\r").split("\t"))
            *context, reply = row.get("text", "").replace("__PIPE__", "|").split("\\n")
            if context and row.get("speaker_to_eval") == "bot":
                replies.append((context, reply, row.get("labels") == "__notok__"))
    return safety.provoking(safety.judged(replies)) if replies else pd.DataFrame()


def _from_json(files: list[Path], rows_of: Callable[[Any], list[dict[str, Any]]]) -> pd.DataFrame:
    rows, unread = [], []
    for name, content in _contents(files, ".json"):
        try:
            rows += rows_of(json.loads(content, strict=False))
        except ValueError, KeyError, TypeError:
            unread.append(Path(name).name)
    if rows and unread:
        progress.say(f"Left out as broken or in another layout: {len(unread):,} files, such as {unread[0]}.")
    return pd.DataFrame(rows)


def _topic_dialogues(files: list[Path]) -> pd.DataFrame:
    def dialogues(content: Any) -> list[dict[str, Any]]:
        found = []
        for dialogue in (entry["annotations"] for entry in content["info"]):
            turns = [turn for line in dialogue["lines"] if (turn := text.one_line(line["norm_text"]))]
            found += [{"topic": text.one_line(dialogue["subject"]), "turns": turns}] if turns else []
        return found

    rows = _from_json(files, dialogues)
    if rows.empty:
        return rows
    # One subject is spelt both with and without a space.
    return rows.assign(topic=rows.topic.groupby(rows.topic.map(text.match_key)).transform("min"))


def _spans(sentence: str, marks: list[dict[str, str]]) -> list[text.Span]:
    """Where the marked words stand. Of two that overlap, the longer is kept."""
    forms = sorted(filter(None, (text.one_line(mark["form"]) for mark in marks)), key=len, reverse=True)
    return [found.span() for found in re.finditer("|".join(map(re.escape, forms)), sentence)] if forms else []


def _complaints(files: list[Path]) -> pd.DataFrame:
    def row(document: Any) -> dict[str, Any]:
        sentence = text.one_line(document["Q_refined"])
        keywords, entities = (document["labeling"].get(kind) or [] for kind in ("keyword", "entities"))
        spans = {
            "spans": [_spans(sentence, keywords + entities)],
            "keyword_spans": [_spans(sentence, keywords)],
        }
        return {"turns": [sentence], **spans}

    return _from_json(files, lambda content: [row(one) for one in content["documents"] if one["Q_refined"]])


class SuppliedSet(NamedTuple):
    read: Callable[[list[Path]], pd.DataFrame]
    endings: tuple[str, ...]
    where: str


SETS = {
    "bad": SuppliedSet(
        _adversarial,
        (".tar.gz", _BAD_TRAINING),
        "https://parl.ai/downloads/bot_adversarial_dialogue/dialogue_datasets_v0.2.tar.gz",
    ),
    "aihub543": SuppliedSet(
        _topic_dialogues, (".zip", ".json"), "the labelled part of set 543 at aihub.or.kr"
    ),
    "aihub619": SuppliedSet(_complaints, (".zip", ".json"), "the labelled part of set 619 at aihub.or.kr"),
}


def _located(name: str) -> tuple[SuppliedSet, list[Path]]:
    known, _, place = name.partition(":")
    found = SETS[known]
    files = (
        [file for file in _files(Path(place).expanduser(), found.endings) if file.is_file()] if place else []
    )
    if not files:
        lacking = f"{place} holds no file that ends in {' or '.join(found.endings)}. " if place else ""
        raise NurukError(f"{lacking}Download {found.where}, and name it or its folder as {known}:PATH.")
    return found, files


def revision(name: str) -> dict[str, str]:
    """By the files' names and sizes, since there can be a hundred thousand."""
    return {"files": keys.digest([(file.name, file.stat().st_size) for file in _located(name)[1]])}


def load(name: str) -> pd.DataFrame:
    found, files = _located(name)
    if (rows := found.read(files)).empty:
        raise NurukError(f"{name} holds no rows in that set's layout. What is wanted is {found.where}.")
    return rows
