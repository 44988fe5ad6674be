"""Each paper's claims, as differences between two arms: the paper's own, and ours with an interval."""

from functools import cache
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from nuruk import evaluate, paths, report
from nuruk.report import style

FIGURES = paths.NOTEBOOKS.parent / "figures" / "cpu"


class Claim(NamedTuple):
    """`ours` and `theirs` choose rows of our scores and of the paper's figures; None if it gives none."""

    says: str
    arm: str
    baseline: str
    metric: str
    ours: str = "seed >= 0"
    theirs: str | None = "value > 0"


_GROWN = {"ours": "dataset == 'slurp' and total == 500", "theirs": "size == 100 and total == 400"}
_TESTED = "dataset in ['sst-2', 'mr', 'cr']"
# The first of each is the paper's headline, and the second is the same arm against the fair control.
CLAIMS = {
    "01": [
        Claim("Filtered revisions lower toxicity", "filtered", "finetuned", "toxicity"),
        Claim("… more than as many unfiltered ones do", "filtered", "random", "toxicity", theirs=None),
        Claim("They raise coherence", "filtered", "finetuned", "coherence"),
    ],
    "02": [
        Claim(
            "Generated dialogues raise macro F1", "both", "original", "macro_f1", "size == 48", "size == 500"
        ),
        Claim(
            "… more than the generator's own training rows do", "both", "real", "macro_f1", "size == 48", None
        ),
    ],
    "03": [
        Claim("Translated instructions raise ROUGE-1", "tuned", "untuned", "rouge1", theirs=None),
        Claim("… above that of a constant answer", "tuned", "majority", "rouge1", theirs=None),
    ],
    "04": [
        Claim("Parallel paraphrases raise accuracy", "parallel", "original", "accuracy", **_GROWN),
        Claim("… more than training as long does", "parallel", "control", "accuracy", _GROWN["ours"], None),
        Claim("They beat the largest single model's", "parallel", "llm3", "accuracy", **_GROWN),
        Claim(
            "They need keyword control",
            *("parallel", "parallel_no_keywords", "accuracy", _GROWN["ours"], "size == 400 and total == 800"),
        ),
    ],
    "05": [
        Claim("The learnt prompt beats the manual one", "guided", "manual", "accuracy", _TESTED),
        Claim("… and a search that learns nothing", "guided", "control", "accuracy", _TESTED, None),
        Claim("It beats plain RLPrompt's", "guided", "rlprompt", "accuracy", _TESTED),
    ],
}
_PANELS = {
    "01": ("safe dialogue", "fall in toxicity", "unfiltered revisions"),
    "02": ("keyword dialogues", "gain in macro F1", "the real rows used"),
    "03": ("translated instructions", "gain in ROUGE-1", "a constant answer"),
    "04": ("paraphrases", "gain in accuracy", "training as long"),
    "05": ("prompt search", "gain in accuracy", "sampling, no learning"),
}


@cache
def scores(notebook: str) -> pd.DataFrame:
    return pd.read_parquet(FIGURES / f"{notebook}_scores.parquet")


def _pooled(rows: pd.DataFrame) -> pd.DataFrame:
    """Several data sets as one."""
    return rows.assign(
        **{name: rows.groupby(["dataset", name]).ngroup() for name in ("group", "row")}, dataset="all"
    )


def _judged(notebook: str, claim: Claim) -> dict[str, object]:
    """In points, and signed so that the claim is of a gain."""
    scale = {"toxicity": -100, "rouge1": 1}.get(claim.metric, 100)
    rows = scores(notebook).query(claim.ours)
    pair = _pooled(rows[rows.arm.isin([claim.arm, claim.baseline])])
    (found,) = evaluate.differences(pair, claim.metric, claim.baseline).itertuples()
    low, high = sorted([scale * found.low, scale * found.high])
    paper = None
    if claim.theirs:
        printed = report.published(notebook).query(f"metric == '{claim.metric}' and {claim.theirs}")
        means = printed.groupby("arm").value.mean()
        paper = scale * (means[claim.arm] - means[claim.baseline])
    verdict = "holds" if low > 0 else "does not hold" if high < 0 else "undecided at this scale"
    return claim._asdict() | {
        "paper": paper,
        "value": scale * found.value,
        "low": low,
        "high": high,
        "verdict": verdict,
    }


@cache
def judged(notebook: str) -> pd.DataFrame:
    return pd.DataFrame(_judged(notebook, claim) for claim in CLAIMS[notebook])


def figure() -> Figure:
    style.apply()
    drawn = Figure((12, 3.3), layout="constrained")
    for axis, (notebook, (name, unit, control)) in zip(drawn.subplots(1, 5), _PANELS.items(), strict=True):
        usual, fair, *_ = judged(notebook).itertuples()
        if pd.isna(usual.paper):
            axis.text(0.5, 0, "no baseline", transform=axis.get_yaxis_transform(), ha="center", va="center")
        else:
            axis.barh(0, usual.paper, 0.5, color=style.colour("real"))
        for place, row, arm in [(1, usual, "original"), (2, fair, "augmented")]:
            axis.barh(place, row.value, 0.5, color=style.colour(arm))
            axis.hlines(place, row.low, row.high, color="black", linewidth=1.2)
        axis.axvline(0, color="black", linewidth=0.8)
        axis.set(ylim=(2.5, -0.5), yticks=[])
        axis.grid(False, axis="y")
        axis.set_title(f"{notebook} {name}", fontsize=11)
        axis.set_xlabel(f"{unit}, points\n\ncontrol: {control}", fontsize=9)
        axis.margins(x=0.08)
    drawn.axes[0].set_yticks(range(3), ["the paper's claim", "ours, same baseline", "ours, fair control"])
    drawn.axes[0].grid(False, axis="y")
    drawn.suptitle("The gain claimed, and the gain left after a fair control (small models; 95% intervals)")
    return drawn
