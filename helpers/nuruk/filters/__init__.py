"""Filters mark rows with a `reason` and delete nothing; `kept` and `funnel` read the marks."""

from nuruk.filters.dialogues import dialogue_faults, mark_dialogues
from nuruk.filters.generated import mark_generated
from nuruk.filters.marks import funnel, kept, mark
from nuruk.filters.paraphrases import mark_paraphrases
from nuruk.filters.revisions import mark_revisions, mark_unsafe, safety_score
from nuruk.filters.selection import mark_off_label, mark_over_quota, mark_surplus
from nuruk.filters.translations import mark_mistranslated, mark_translations

__all__ = [
    "dialogue_faults",
    "funnel",
    "kept",
    "mark",
    "mark_dialogues",
    "mark_generated",
    "mark_mistranslated",
    "mark_off_label",
    "mark_over_quota",
    "mark_paraphrases",
    "mark_revisions",
    "mark_surplus",
    "mark_translations",
    "mark_unsafe",
    "safety_score",
]
