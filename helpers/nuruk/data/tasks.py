"""Readers of paper 3's eight sources, all into `source`, `text` and `target`; RACE adds its questions."""

import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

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
_STARTER_TERMS = ("model-written for nuruk", "those of nuruk")
_TERMS = {
    "wikibio": ("Lebret, Grangier and Auli 2016", "CC BY-SA 3.0"),
    "xsum": ("Narayan, Cohen and Lapata 2018", "none stated; the articles are the BBC's"),
    "samsum": ("Gliwa et al. 2019", "CC BY-NC-ND 4.0: non-commercial, and translations may not be shared"),
    "race": ("Lai et al. 2017", "non-commercial research"),
    "app_reviews": ("Wil Sheffield 2025", "none stated"),
    "hub/app_reviews": ("Grano et al. 2017", "none stated"),
    "imdb": ("Maas et al. 2011", "none stated"),
    "ag_news": ("Gulli; Zhang, Zhao and LeCun 2015", "non-commercial"),
    "trec": ("Li and Roth 2002", "none stated"),
}


def task_terms(names: Iterable[str]) -> pd.DataFrame:
    """The credit and the licence of each set, which a set that is built from them inherits."""
    sets = (name.partition(":")[0] for name in names)
    terms = {name: _TERMS.get(name) or _TERMS.get(name.removeprefix("hub/"), _STARTER_TERMS) for name in sets}
    return pd.DataFrame(terms, ["credit", "licence"]).T


def as_rows(source: str, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """A text that recurs, within a split or across two, is kept once."""
    rows = pd.DataFrame([(source, text.replace("\r\n", "\n").strip(), target) for text, target in pairs])
    return rows.set_axis(["source", "text", "target"], axis=1).query("text != ''").drop_duplicates("text")


def infobox(cells: Iterable[tuple[str, str]]) -> str:
    """A line a field. A field may come whole, or a token at a time under a numbered name."""
    fields: dict[str, list[str]] = {}
    for name, token in cells:
        if token.strip() and token != "<none>":
            fields.setdefault(re.sub(r"_\d+$", "", name).replace("_", " "), []).append(token)
    return "\n".join(f"{name}: {detokenised(' '.join(tokens))}" for name, tokens in fields.items())


def exam_rows(questions: Iterable[dict[str, Any]]) -> pd.DataFrame:
    rows = pd.DataFrame(list(questions)).rename(columns={"article": "text", "answer": "target"})
    return rows.assign(source="race")[["source", "text", "target", "question", "options"]]


def film_rows(pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    return as_rows("imdb", ((re.sub(r"(\s*<br />\s*)+", "\n", text), label) for text, label in pairs))


def news_rows(pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    return as_rows("ag_news", ((_repaired_news(text), topic) for text, topic in pairs))


def _repaired_news(text: str) -> str:
    """Entities lost their ampersand to a space, and line breaks became backslashes."""
    text = re.sub(
        r"(?:&| |(?<!&))(#\d+;|\b(?:quot|amp);)", r"&\1", text.replace("\\$", "$").replace("\\", " ")
    )
    return re.sub(" +", " ", re.sub(r"</?[A-Za-z][^>]*>", "", html.unescape(text)))


def question_rows(pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    return as_rows("trec", ((detokenised(text), _ANSWER_KINDS[kind]) for text, kind in pairs))


def wikibio(files: list[Path]) -> pd.DataFrame:
    pairs = [
        (infobox(cell.partition(":")[::2] for cell in box.split("\t")), detokenised(summary))
        for file in files
        if file.suffix == ".box"
        for box, summary in zip(lines(file), lines(file.with_suffix(".summary")), strict=True)
    ]
    return as_rows("wikibio", pairs)


def xsum(files: list[Path]) -> pd.DataFrame:
    return as_rows("xsum", ((row["document"], row["summary"]) for row in json_lines(files)))


def samsum(files: list[Path]) -> pd.DataFrame:
    return as_rows("samsum", ((row["context"], row["response"]) for row in json_lines(files)))


def race(files: list[Path]) -> pd.DataFrame:
    return exam_rows(json_lines(files))


def app_reviews(files: list[Path]) -> pd.DataFrame:
    rows = table(files[0])
    return as_rows("app_reviews", zip(rows.review_body, rows.rating.str.removesuffix(".0"), strict=True))


def imdb(files: list[Path]) -> pd.DataFrame:
    rows = pd.concat(table(file, sep="\t") for file in files)
    return film_rows(zip(rows.Text, rows.Sentiment.str.lower(), strict=True))


def ag_news(files: list[Path]) -> pd.DataFrame:
    rows = table(files[0], names=["topic", "title", "description"])
    return news_rows(zip(rows.title + "\n" + rows.description, rows.topic.map(_NEWS_TOPICS), strict=True))


def trec(files: list[Path]) -> pd.DataFrame:
    labelled = (line.partition(" ") for file in files for line in lines(file))
    return question_rows((text, tag.partition(":")[0]) for tag, _, text in labelled)
