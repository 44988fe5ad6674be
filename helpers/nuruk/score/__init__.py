"""Models that read text and give numbers or spans."""

from nuruk.score.classes import coherence, toxicity
from nuruk.score.cloze import Cloze, label_logits, label_probabilities, log_loss
from nuruk.score.embeddings import embed, novelty, rivals
from nuruk.score.fluency import perplexity
from nuruk.score.judge import label_chances
from nuruk.score.spans import tagged_spans

__all__ = [
    "Cloze",
    "coherence",
    "embed",
    "label_chances",
    "label_logits",
    "label_probabilities",
    "log_loss",
    "novelty",
    "perplexity",
    "rivals",
    "tagged_spans",
    "toxicity",
]
