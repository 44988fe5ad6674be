"""What `nuruk run` does."""

import os
from collections.abc import Mapping, Sequence

from nuruk import cluster, paths
from nuruk.errors import NurukError
from nuruk.runner import checks, execution, listing, parameters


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
    needs = {number: checks.all_needs(number, planned[number]) for number in chosen}
    if cluster.address():
        try:
            with cluster.connected():
                pass
        except NurukError as error:
            problems.append(str(error))
    missing = [problem for own in needs.values() for problem in checks.problems_of(own)]
    if dry_run:
        for number in chosen:
            print(f"== {available[number].stem} ({profile})")
            print(listing.describe(needs[number], planned[number]), end="\n\n")
        checks.refuse(problems + ["What is marked as missing above is needed."] * bool(missing))
        return True
    checks.refuse(problems + missing)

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
