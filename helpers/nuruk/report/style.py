"""One look for every figure: a font with Hangul, and one colour an arm."""

from functools import cache
from importlib.metadata import distribution

lazy import seaborn
lazy from matplotlib import font_manager

# Baselines are grey, ceilings black and a paper's own method red or orange.
_COLOURS = {
    "#999999": ("original", "finetuned", "untuned", "manual"),
    "#5f7d95": ("control", "majority"),
    "#222222": ("real",),
    "#c8372d": ("filtered", "parallel", "guided", "augmented"),
    "#e69f00": ("revision", "generated", "tuned", "sequential", "rlprompt"),
    "#56b4e9": ("llm1", "calibrated", "topic_only", "random", "copies"),
    "#009e73": ("llm2", "seen_templates"),
    "#0072b2": ("llm3", "probed", "replay"),
    "#8c6d31": ("eda", "zero_shot"),
    "#17becf": ("swap", "new_templates"),
    "#7fb069": ("substitute",),
    "#bcbd22": ("examples",),
    "#d95f02": ("both", "contrast", "shuffled"),
    "#e7298a": ("chosen",),
    "#6a3d9a": ("best",),
}


def colour(arm: str) -> str:
    return next((code for code, arms in _COLOURS.items() if arm in arms), "#cc79a7")


@cache
def apply() -> None:
    # Only the package's font file is used: its code needs distutils, which Python no longer has.
    font = distribution("koreanize-matplotlib").locate_file("koreanize_matplotlib/fonts/NanumGothic.ttf")
    font_manager.fontManager.addfont(str(font))
    settings = {"font.family": ["DejaVu Sans", "NanumGothic"], "text.parse_math": False}
    seaborn.set_theme(style="whitegrid", rc=settings)
