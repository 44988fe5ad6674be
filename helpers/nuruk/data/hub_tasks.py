"""Paper 3's eight sources in full, from the hub through `datasets`, in the shape of `tasks`."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd
lazy import datasets

from nuruk.data import tasks
from nuruk.data.files import detokenised
from nuruk.errors import NurukError

_CONVERTED = "refs/convert/parquet"  # of a set whose own branch holds a script, which is never run
_NEWS_TOPICS = {"World": "world", "Sports": "sports", "Business": "business", "Sci/Tech": "science"}


def _pairs(rows: Any, text: str, target: str) -> Iterator[tuple[str, Any]]:
    """Classes come by name, since their order differs between releases. Rows with a gap are left out."""
    names = getattr(rows.features[target], "names", None)
    for row in rows.select_columns([text, target]):
        if row[text] and row[target] not in (None, -1):
            yield row[text], names[row[target]] if names else row[target]


def _wikibio(rows: Any) -> pd.DataFrame:
    def pair(row: dict[str, Any]) -> tuple[str, str]:
        table = row["input_text"]["table"]
        first_sentence = row["target_text"].partition("\n")[0]
        fields = zip(table["column_header"], table["content"], strict=True)
        return tasks.infobox(fields), detokenised(first_sentence)

    return tasks.as_rows("wikibio", map(pair, rows))


def _xsum(rows: Any) -> pd.DataFrame:
    return tasks.as_rows("xsum", _pairs(rows, "document", "summary"))


def _samsum(rows: Any) -> pd.DataFrame:
    return tasks.as_rows("samsum", _pairs(rows, "dialogue", "summary"))


def _app_reviews(rows: Any) -> pd.DataFrame:
    return tasks.as_rows("app_reviews", ((text, str(star)) for text, star in _pairs(rows, "review", "star")))


def _imdb(rows: Any) -> pd.DataFrame:
    names = {"neg": "negative", "pos": "positive"}
    return tasks.film_rows((text, names[label]) for text, label in _pairs(rows, "text", "label"))


def _ag_news(rows: Any) -> pd.DataFrame:
    return tasks.news_rows((text, _NEWS_TOPICS[label]) for text, label in _pairs(rows, "text", "label"))


def _trec(rows: Any) -> pd.DataFrame:
    return tasks.question_rows(_pairs(rows, "text", "coarse_label"))


class HubSet(NamedTuple):
    repository: str
    read: Callable[[Any], pd.DataFrame]
    configuration: str | None = None
    revision: str | None = None


SETS = {
    "hub/wikibio": HubSet("michaelauli/wiki_bio", _wikibio, revision=_CONVERTED),
    "hub/xsum": HubSet("EdinburghNLP/xsum", _xsum),
    "hub/samsum": HubSet("knkarthick/samsum", _samsum),
    "hub/race": HubSet("ehovy/race", tasks.exam_rows, configuration="all"),
    "hub/app_reviews": HubSet("sealuzh/app_reviews", _app_reviews),
    "hub/imdb": HubSet("stanfordnlp/imdb", _imdb),
    "hub/ag_news": HubSet("fancyzhx/ag_news", _ag_news),
    "hub/trec": HubSet("CogComp/trec", _trec, revision=_CONVERTED),
}


def _builder(name: str) -> Any:
    """`name` is one of `SETS`, perhaps with a colon and the folder of a copy."""
    known, _, folder = name.partition(":")
    found = SETS[known]
    place = folder or found.repository
    try:
        return datasets.load_dataset_builder(place, found.configuration, revision=found.revision)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        cause = "the hub does not give it" if isinstance(error, FileNotFoundError) and not folder else cause
        raise NurukError(f"Cannot get {place} ({cause}). {known}:FOLDER names a copy of it.") from None


def revision(name: str) -> dict[str, str]:
    """No rows are downloaded."""
    return {SETS[name.partition(":")[0]].repository: _builder(name).hash}


def load(name: str) -> pd.DataFrame:
    """All splits pooled: the paper makes its own."""
    builder = _builder(name)
    builder.download_and_prepare()
    pooled = datasets.concatenate_datasets(list(builder.as_dataset().values()))
    return SETS[name.partition(":")[0]].read(pooled)
