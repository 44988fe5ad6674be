"""New sentences from old frames: one row's keywords give way to those of others."""

import random
from collections import Counter, defaultdict
from typing import Any

import pandas as pd

from nuruk import text
from nuruk.augment.candidates import candidate_rows


def swap_keywords(rows: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """`count` candidates a row. A row with nothing to swap gives copies, which the filter marks.

    A slot takes any value of its kind. Another keyword takes one from its own label, unless it recurs
    there: then it is likely to be what the label is about.
    """
    uses = Counter((row.label, word.casefold()) for row in rows.itertuples() for word in set(row.keywords))

    def places(row: Any) -> list[tuple[str, tuple[str, str]]]:
        return [
            (word, (kind, "" if kind else row.label))
            for word, kind in zip(row.keywords, row.slots, strict=True)
            if kind or uses[row.label, word.casefold()] == 1
        ]

    donors = defaultdict(list)
    for row in rows.itertuples():
        for word, pool in places(row):
            donors[pool].append(word)
    picker = random.Random(seed)
    swapped = []
    for row in rows.itertuples():
        options = {word: [w for w in donors[pool] if w not in row.keywords] for word, pool in places(row)}
        open_words = [word for word, others in options.items() if others]
        chosen = (picker.sample(open_words, _how_many(open_words, picker)) for _ in range(count))
        swapped.append(
            [text.replaced(row.text, {w: picker.choice(options[w]) for w in some}) for some in chosen]
        )
    return candidate_rows(rows, swapped)


def _how_many(words: list[str], picker: random.Random) -> int:
    return picker.randint(1, len(words)) if words else 0
