"""Good translations spoilt on purpose, to measure what a filter catches."""

import random
import re

import pandas as pd

INTACT = "intact"


def damaged(parallel: pd.DataFrame, language: str, other_language: str, seed: int) -> pd.DataFrame:
    """`english`, `text` and its `damage`: each reference once as it is, and once with one kind of damage.

    Only a sentence with digits on both sides can lose a number. Added and misplaced sentences come from the
    same `group`, where it has another, so that their topic does not give them away.
    """
    picker, references = random.Random(seed), list(parallel[language])
    by_group = parallel.groupby("group")[language].agg(list)
    pairs = []
    for row in parallel.to_dict("records"):
        english, good = row["en"], row[language]
        words = good.split()
        others = [one for one in by_group[row["group"]] if one != good] or references
        end = picker.randint(1, len(words))
        loop = words[max(0, end - picker.randint(1, 4)) : end]
        spoilt = {
            "copied": english,
            "wrong_language": row[other_language],
            "repetition": " ".join(words[:end] + loop * picker.randint(2, 5) + words[end:]),
            "cut_short": good[: round(len(good) * picker.uniform(0.2, 0.5))],
            "run_on": " ".join([good, *picker.choices(others, k=2)]),
            "misplaced": picker.choice(others),
        }
        kinds = [picker.choice(list(spoilt))]
        if re.search(r"\d", english) and (numbers := list(re.finditer(r"\d+(?:[.,]\d+)*", good))):
            lost = picker.choice(numbers)
            spoilt["lost_number"] = good[: lost.start()] + good[lost.end() :]
            kinds += ["lost_number"] * 2  # few sentences have one
        kind = picker.choice(kinds)
        pairs += [(english, good, INTACT), (english, spoilt[kind], kind)]
    return pd.DataFrame(pairs, columns=["english", "text", "damage"])
