"""Models that read text and give numbers or spans."""

from nuruk.score.classes import coherence, toxicity
from nuruk.score.cloze import Cloze, label_logits, label_probabilities, log_loss
from nuruk.score.fluency import perplexity
from nuruk.score.spans import tagged_spans

__all__ = [
    "Cloze",
    "coherence",
    "label_logits",
    "label_probabilities",
    "log_loss",
    "perplexity",
    "tagged_spans",
    "toxicity",
]
