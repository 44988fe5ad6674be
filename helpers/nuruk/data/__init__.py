"""Getting data, and splitting it without leaks."""

from nuruk.data.catalogue import check, checksums, load
from nuruk.data.contexts import split_contexts, take_contexts, unused_replies
from nuruk.data.export import export_splits
from nuruk.data.intents import with_keywords
from nuruk.data.labelled import as_few_shot, few_shot_part
from nuruk.data.splits import Parts, balanced, divide, near_duplicates, sample_groups, split, without_leaks
from nuruk.data.topics import excerpts, separate_samples

__all__ = [
    "Parts",
    "as_few_shot",
    "balanced",
    "check",
    "checksums",
    "divide",
    "excerpts",
    "export_splits",
    "few_shot_part",
    "load",
    "near_duplicates",
    "sample_groups",
    "separate_samples",
    "split",
    "split_contexts",
    "take_contexts",
    "unused_replies",
    "with_keywords",
    "without_leaks",
]
