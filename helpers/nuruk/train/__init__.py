"""Fine-tuning. Every kind runs through the one loop in `loop`, and is saved."""

from nuruk.train.adapters import Lora
from nuruk.train.encoders import predict_after_tuning, tune_tagger
from nuruk.train.generators import Tuned, tune_generator
from nuruk.train.loop import Recipe, steps_for
from nuruk.train.preferences import tune_preferences
from nuruk.train.probe import grow_prompts, probe_scores
from nuruk.train.reply_scorers import (
    tune_coherence_scorer,
    tune_joint_scorer,
    tune_safety_judge,
    tune_toxicity_scorer,
)
from nuruk.train.search import Search, favourite_words, search_prompts

__all__ = [
    "Lora",
    "Recipe",
    "Search",
    "Tuned",
    "favourite_words",
    "grow_prompts",
    "predict_after_tuning",
    "probe_scores",
    "search_prompts",
    "steps_for",
    "tune_coherence_scorer",
    "tune_generator",
    "tune_joint_scorer",
    "tune_preferences",
    "tune_safety_judge",
    "tune_tagger",
    "tune_toxicity_scorer",
]
