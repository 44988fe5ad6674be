"""The report on a user's file: one page that needs nothing else."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
lazy import jinja2

from nuruk.dealing import in_turns
from nuruk.llm.client import totals
from nuruk.report.run import Run

METHODS = {
    "control": "the originals alone",
    "swap": "nouns exchanged between rows of a label",
    "substitute": "some nouns replaced by a masked language model",
    "eda": "a tenth of the words replaced, added, moved or dropped",
    "examples": "an LLM sees rows of a label, and writes more of that kind",
    "pooled": "the most novel rows of swap, substitute and examples that a judge does not doubt",
}
_SAMPLES = 20
_ADVICE = {
    "helps": "Read a sample of the new rows, then train on them together with your own.",
    "no evidence": "Do not use the generated rows: nothing shows that they beat training for longer.",
    "hurts": "Do not use the generated rows: the classifier is better without them.",
}


def _about(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"


def headline(verdict: Any, test_share: float | None) -> str:
    """The answer. `test_share` is how much of the file was tested on, or None with a test file."""
    gain, low, high = (f"{100 * value:+.1f}" for value in (verdict.gain, verdict.low, verdict.high))
    metric = verdict.metric.replace("macro_f1", "macro F1")
    answer = (
        f"{verdict.word.capitalize()}: {gain} points of {metric} over "
        f"your own rows trained for as many steps (95% interval {low} to {high})."
    )
    if not verdict.test_rows_needed:
        return answer
    needed = verdict.test_rows_needed
    in_all = f", or a file of about {_about(needed / test_share)} rows" if test_share else ""
    return f"{answer} Too small to tell: that would take about {_about(needed)} test rows{in_all}."


def advice(verdict: Any) -> str:
    return _ADVICE[verdict.word]


@dataclass(frozen=True)
class Findings:
    """`verdict` is `evaluate.verdict`'s, `grown` the exported new rows, and `setup` a few facts by name."""

    name: str
    verdict: Any
    headline: str
    method: str
    screened: pd.DataFrame
    by_label: pd.DataFrame
    confusions: pd.DataFrame
    funnel: pd.DataFrame
    grown: pd.DataFrame
    setup: dict[str, str]
    warnings: list[str]


def write_page(findings: Findings, run: Run, file: Path) -> None:
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    samples = in_turns(findings.grown.sample(frac=1, random_state=0), "label").head(_SAMPLES)
    extras = {"advice": advice(findings.verdict), "methods": METHODS, "samples": samples}
    spent = {"seconds": run.seconds, "generation": totals}
    file.write_text(page.render(**vars(findings), **extras, **spent), encoding="utf-8")
