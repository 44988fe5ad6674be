"""Fine-tuning. Every kind runs through the one loop in `loop`, and is saved."""

from nuruk.train.adapters import Lora
from nuruk.train.encoders import predict_after_tuning, tune_coherence_scorer, tune_tagger
from nuruk.train.generators import Tuned, tune_generator
from nuruk.train.loop import Recipe, steps_for
from nuruk.train.policy import Search, search_prompts

__all__ = [
    "Lora",
    "Recipe",
    "Search",
    "Tuned",
    "predict_after_tuning",
    "search_prompts",
    "steps_for",
    "tune_coherence_scorer",
    "tune_generator",
    "tune_tagger",
]
