"""Metrics, and intervals for the differences between arms."""

from nuruk.evaluate.intervals import differences, intervals
from nuruk.evaluate.labels import confusions, gain_by_label, screen
from nuruk.evaluate.metrics import classification_rows, span_f1, summarise
from nuruk.evaluate.overlap import answer_rows, chrf, overlap_rows, overlap_scores
from nuruk.evaluate.scorers import auc, pearson, spearman
from nuruk.evaluate.variety import describe_added, distinct_2, keyword_coverage, keyword_retention
from nuruk.evaluate.verdicts import Verdict, false_helps, verdict

__all__ = [
    "Verdict",
    "answer_rows",
    "auc",
    "chrf",
    "classification_rows",
    "confusions",
    "describe_added",
    "differences",
    "distinct_2",
    "false_helps",
    "gain_by_label",
    "intervals",
    "keyword_coverage",
    "keyword_retention",
    "overlap_rows",
    "overlap_scores",
    "pearson",
    "screen",
    "span_f1",
    "spearman",
    "summarise",
    "verdict",
]
