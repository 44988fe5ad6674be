"""What `nuruk run` does."""

import os
from collections.abc import Mapping, Sequence

from nuruk import paths
from nuruk.errors import NurukError
from nuruk.runner import checks, execution, parameters


def run(words: Sequence[str], typed: Mapping[str, str], *, dry_run: bool) -> bool:
    """Check, then run, the notebooks that `words` name. True if all of them ended well."""
    available = parameters.notebooks()
    profiles = [word for word in words if not word.isdigit()] or ["quick"]
    chosen = list(dict.fromkeys(word.zfill(2) for word in words if word.isdigit())) or list(available)
    if len(profiles) > 1:
        raise NurukError(f"Give one profile and notebooks by number, not {' and '.join(profiles)}.")
    if unknown := [number for number in chosen if number not in available]:
        raise NurukError(f"There is no notebook {', '.join(unknown)}, only {', '.join(available)}.")
    profile, values = parameters.read_profile(profiles[0])
    planned, problems = parameters.plan(chosen, values, typed)
    for number in chosen:
        _, missing = checks.find_inputs(number, planned[number])
        problems += missing
    checks.refuse(problems)

    if dry_run:
        for number in chosen:
            print(f"{available[number].stem} ({profile}): all models and data are at hand")
            print(*(f"  {name} = {value!r}" for name, value in planned[number].items()), sep="\n")
        return True
    outcomes = []
    for number in chosen:
        print(f"\n== {available[number].stem} ({profile})", flush=True)
        folder, figures = (paths.workspace() / name / profile for name in ("runs", "figures"))
        outcomes.append(execution.execute(number, folder, planned[number], figures))
    print("\nSummary", *map(_summary, outcomes), sep="\n")
    return not any(outcome.failure for outcome in outcomes)


def _summary(outcome: execution.Outcome) -> str:
    minutes, seconds = divmod(round(outcome.seconds), 60)
    state = "FAILED" if outcome.failure else "ok"
    page = os.path.relpath(outcome.notebook.with_suffix(".html"))
    head = f"{outcome.notebook.stem:<28}{state:<7}{minutes:>3}:{seconds:02}  {page}"
    if outcome.failure:
        return f"{head}\n    {outcome.failure}"
    names = " ".join(file.name for file in outcome.outputs)
    return f"{head}\n    {os.path.relpath(outcome.outputs[0].parent)}: {names}" if names else head
