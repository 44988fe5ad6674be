"""Getting data, and splitting it without leaks."""

from nuruk.data.catalogue import check, load, load_table
from nuruk.data.contexts import split_contexts, take_contexts, unused_replies
from nuruk.data.duplicates import near_duplicates
from nuruk.data.export import export_augmented, export_instructions
from nuruk.data.intents import with_keywords
from nuruk.data.labelled import as_few_shot, few_shot_part
from nuruk.data.splits import Parts, balanced, divide, sample_groups, split, without_leaks
from nuruk.data.tables import Table, inspect_table, read_table
from nuruk.data.task_samples import sample_field, split_field
from nuruk.data.tasks import task_terms
from nuruk.data.topics import excerpts, separate_samples
from nuruk.data.trial import TEST_SHARE, trial_parts

__all__ = [
    "TEST_SHARE",
    "Parts",
    "Table",
    "as_few_shot",
    "balanced",
    "check",
    "divide",
    "excerpts",
    "export_augmented",
    "export_instructions",
    "few_shot_part",
    "inspect_table",
    "load",
    "load_table",
    "near_duplicates",
    "read_table",
    "sample_field",
    "sample_groups",
    "separate_samples",
    "split",
    "split_contexts",
    "split_field",
    "take_contexts",
    "task_terms",
    "trial_parts",
    "unused_replies",
    "with_keywords",
    "without_leaks",
]
