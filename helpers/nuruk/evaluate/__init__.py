"""Metrics, and intervals for the differences between arms."""

from nuruk.evaluate.intervals import differences, intervals
from nuruk.evaluate.metrics import classification_rows, span_f1, summarise
from nuruk.evaluate.overlap import overlap_rows, overlap_scores
from nuruk.evaluate.scorers import auc, pearson, spearman
from nuruk.evaluate.variety import describe_added, distinct_2, keyword_coverage, keyword_retention

__all__ = [
    "auc",
    "classification_rows",
    "describe_added",
    "differences",
    "distinct_2",
    "intervals",
    "keyword_coverage",
    "keyword_retention",
    "overlap_rows",
    "overlap_scores",
    "pearson",
    "span_f1",
    "spearman",
    "summarise",
]
