"""Readers of sentences with people's translations: a column a language, and the article as `group`."""

from pathlib import Path

import pandas as pd

from nuruk.data.files import lines

_COLUMNS = {"DOCUMENT_IDS.tsv": "group", "eng.txt": "en", "deu.txt": "de", "kor.txt": "ko"}
_DEVELOPMENT_EVERY = 3


def _all_of_ntrex(files: list[Path]) -> pd.DataFrame:
    rows = pd.DataFrame(
        {
            name: lines(file)
            for ending, name in _COLUMNS.items()
            for file in files
            if file.name.endswith(ending)
        }
    )
    return rows.map(str.strip).assign(group=lambda stripped: stripped.group.factorize()[0])


def ntrex(files: list[Path]) -> pd.DataFrame:
    """Two thirds of the articles."""
    return _all_of_ntrex(files).loc[lambda rows: rows.group % _DEVELOPMENT_EVERY > 0]


def ntrex_other(files: list[Path]) -> pd.DataFrame:
    return _all_of_ntrex(files).loc[lambda rows: rows.group % _DEVELOPMENT_EVERY == 0]
