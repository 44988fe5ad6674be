"""Models that read text and give numbers or spans."""

from nuruk.score.classes import coherence, toxicity
from nuruk.score.cloze import Cloze, label_probabilities
from nuruk.score.spans import tagged_spans

__all__ = ["Cloze", "coherence", "label_probabilities", "tagged_spans", "toxicity"]
