"""Easy data augmentation (Wei and Zou 2019): substitute, insert, exchange or delete a tenth of the words."""

import random
import re
from typing import NamedTuple

import pandas as pd
lazy from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from nuruk import models
from nuruk.augment.candidates import candidate_rows
from nuruk.augment.substitution import substitutes
from nuruk.text.words import Morpheme, kiwi, morphemes

OPERATIONS = ("substitute", "insert", "exchange", "delete")
_SHARE = 0.1
_SUGGESTIONS = 5
_KOREAN_CONTENT = ("NNG", "NNP", "MAG")


class Unit(NamedTuple):
    morpheme: Morpheme
    substitutes: list[str]


def perturb(model: models.Model, rows: pd.DataFrame, language: str, count: int, seed: int) -> pd.DataFrame:
    """`count` candidates a row, the operations in turn. The masked `model` stands in for a thesaurus."""
    picker = random.Random(seed)
    operations = [OPERATIONS[turn % len(OPERATIONS)] for turn in range(count)]
    changed = [
        [_joined(change(units, operation, picker), language) for operation in operations]
        for units in _units(model, list(rows.text), language)
    ]
    return candidate_rows(rows, changed)


def _units(model: models.Model, sentences: list[str], language: str) -> list[list[Unit]]:
    split = [_split(sentence, language) for sentence in sentences]
    content = [(row, unit) for row, own in enumerate(split) for unit in own if _has_content(unit)]
    places = [(sentences[row], (unit.start, unit.end)) for row, unit in content]
    found = dict(zip(content, substitutes(model, places, language, _SUGGESTIONS), strict=True))
    return [[Unit(unit, found.get((row, unit), [])) for unit in own] for row, own in enumerate(split)]


def _split(sentence: str, language: str) -> list[Morpheme]:
    if language == "ko":
        return list(morphemes(sentence))
    return [Morpheme(word[0], "", *word.span()) for word in re.finditer(r"\S+", sentence)]


def _joined(units: list[Morpheme], language: str) -> str:
    if language == "ko":
        return kiwi().join([(unit.form, unit.tag) for unit in units])  # makes the particles agree
    return " ".join(unit.form for unit in units)


def _has_content(unit: Morpheme) -> bool:
    if unit.tag:
        return unit.tag in _KOREAN_CONTENT
    return unit.form.isalpha() and unit.form.lower() not in ENGLISH_STOP_WORDS


def change(units: list[Unit], operation: str, picker: random.Random) -> list[Morpheme]:
    """Korean stems and endings stay where they are, since apart they would not spell syllables."""
    words = [unit.morpheme for unit in units]
    movable = [at for at, word in enumerate(words) if not word.tag or _has_content(word)]
    replaceable = [at for at, unit in enumerate(units) if unit.substitutes]
    times = max(1, round(_SHARE * len(words)))

    def some(places: list[int]) -> list[int]:
        return sorted(picker.sample(places, min(times, len(places))), reverse=True)

    def substitute(at: int) -> Morpheme:
        return units[at].morpheme._replace(form=picker.choice(units[at].substitutes))

    if operation == "substitute":
        for at in some(replaceable):
            words[at] = substitute(at)
    elif operation == "insert":
        for at, place in zip(some(replaceable), some(movable), strict=False):
            words.insert(place, substitute(at))
    elif operation == "exchange" and len(movable) > 1:
        for one, other in (picker.sample(movable, 2) for _ in range(times)):
            words[one], words[other] = words[other], words[one]
    elif operation == "delete" and len(words) > 1:
        # A noun that a particle or a suffix leans on stays.
        leant_on = {at - 1 for at, word in enumerate(words) if word.tag.startswith(("J", "XS", "VCP"))}
        particles = [at for at, word in enumerate(words) if word.tag.startswith("J")]
        for at in some([at for at in movable if at not in leant_on] + particles):
            del words[at]
    return words
