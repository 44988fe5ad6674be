"""Models that read text and give numbers or spans."""

from nuruk.score.cloze import Cloze, label_logits, label_probabilities, log_loss
from nuruk.score.embeddings import embed, novelty, rivals
from nuruk.score.fluency import answer_perplexity, perplexity
from nuruk.score.label_judge import label_chances, of_own_label
from nuruk.score.replies import joint_scores, toxicity, unsafety
from nuruk.score.reply_coherence import Coherence, coherence, dialogue_coherence, scoring_seconds
from nuruk.score.spans import tagged_spans

__all__ = [
    "Cloze",
    "Coherence",
    "answer_perplexity",
    "coherence",
    "dialogue_coherence",
    "embed",
    "joint_scores",
    "label_chances",
    "label_logits",
    "label_probabilities",
    "log_loss",
    "novelty",
    "of_own_label",
    "perplexity",
    "rivals",
    "scoring_seconds",
    "tagged_spans",
    "toxicity",
    "unsafety",
]
