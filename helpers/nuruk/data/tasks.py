"""Readers of paper 3's eight sources, all into `source`, `text` and `target`; RACE adds its questions."""

import html
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from nuruk.data.files import detokenised, json_lines, lines, table

_NEWS_TOPICS = {"1": "world", "2": "sports", "3": "business", "4": "science"}
_ANSWER_KINDS = {
    "ABBR": "abbreviation",
    "ENTY": "entity",
    "DESC": "description",
    "HUM": "person",
    "LOC": "location",
    "NUM": "number",
}


def _rows(source: str, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """A text that recurs, within a split or across two, is kept once."""
    rows = pd.DataFrame([(source, text.strip(), target) for text, target in pairs])
    return rows.set_axis(["source", "text", "target"], axis=1).query("text != ''").drop_duplicates("text")


def wikibio(files: list[Path]) -> pd.DataFrame:
    pairs = [
        (_infobox(box), detokenised(summary))
        for file in files
        if file.suffix == ".box"
        for box, summary in zip(lines(file), lines(file.with_suffix(".summary")), strict=True)
    ]
    return _rows("wikibio", pairs)


def _infobox(box: str) -> str:
    fields: dict[str, list[str]] = {}
    for cell in box.split("\t"):
        name, _, token = cell.partition(":")
        if token and token != "<none>":
            fields.setdefault(re.sub(r"_\d+$", "", name).replace("_", " "), []).append(token)
    return "\n".join(f"{name}: {detokenised(' '.join(tokens))}" for name, tokens in fields.items())


def xsum(files: list[Path]) -> pd.DataFrame:
    return _rows("xsum", ((row["document"], row["summary"]) for row in json_lines(files)))


def samsum(files: list[Path]) -> pd.DataFrame:
    return _rows(
        "samsum", ((row["context"].replace("\r\n", "\n"), row["response"]) for row in json_lines(files))
    )


def race(files: list[Path]) -> pd.DataFrame:
    rows = pd.DataFrame(json_lines(files)).rename(columns={"article": "text", "answer": "target"})
    return rows.assign(source="race")[["source", "text", "target", "question", "options"]]


def app_reviews(files: list[Path]) -> pd.DataFrame:
    rows = table(files[0])
    return _rows("app_reviews", zip(rows.review_body, rows.rating.str.removesuffix(".0"), strict=True))


def imdb(files: list[Path]) -> pd.DataFrame:
    rows = pd.concat(table(file, sep="\t") for file in files)
    texts = rows.Text.str.replace(r"(\s*<br />\s*)+", "\n", regex=True)
    return _rows("imdb", zip(texts, rows.Sentiment.str.lower(), strict=True))


def ag_news(files: list[Path]) -> pd.DataFrame:
    rows = table(files[0], names=["topic", "title", "description"])
    texts = (rows.title + "\n" + rows.description).map(_repaired_news)
    return _rows("ag_news", zip(texts, rows.topic.map(_NEWS_TOPICS), strict=True))


def _repaired_news(text: str) -> str:
    """Entities lost their ampersand to a space, and line breaks became backslashes."""
    text = re.sub(
        r"(?:&| |(?<!&))(#\d+;|\b(?:quot|amp);)", r"&\1", text.replace("\\$", "$").replace("\\", " ")
    )
    return re.sub(" +", " ", re.sub(r"</?[A-Za-z][^>]*>", "", html.unescape(text)))


def trec(files: list[Path]) -> pd.DataFrame:
    labelled = (line.partition(" ") for file in files for line in lines(file))
    return _rows(
        "trec", ((detokenised(text), _ANSWER_KINDS[tag.partition(":")[0]]) for tag, _, text in labelled)
    )
