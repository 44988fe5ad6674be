"""What the readers of public sets share."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd


def lines(file: Path) -> list[str]:
    # Not splitlines(), which also breaks at separators that occur inside texts.
    return [line for line in file.read_text(encoding="utf-8").split("\n") if line]


def json_lines(files: Iterable[Path]) -> list[dict[str, Any]]:
    return [json.loads(line) for file in files for line in lines(file)]


def json_lists(files: Iterable[Path]) -> list[dict[str, Any]]:
    return [row for file in files for row in json.loads(file.read_text(encoding="utf-8"))]


def table(file: Path, **options: Any) -> pd.DataFrame:
    """Every cell as the text that it is: blank and "NA" are not missing values."""
    return pd.read_csv(file, dtype=str, keep_default_na=False, **options)


def detokenised(text: str) -> str:
    """Undo the spaces that a corpus's tokeniser put around punctuation."""
    for mark, plain in {"-lrb-": "(", "-rrb-": ")", "`` ": '"', " ''": '"', " ’ ": "'", " ' ": "'"}.items():
        text = text.replace(mark, plain)
    text = re.sub(r" (?=[.,!?;:%)](?!\d)|'s\b|n't\b)|(?<=[($]) ", "", " ".join(text.split()))
    return re.sub(r"(?<=[a-z]{2}[.?!])(?=[A-Z])", " ", text)
