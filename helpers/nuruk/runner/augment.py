"""What `nuruk augment` does: notebook 06 on a user's file, into a folder of their choice."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nuruk.errors import NurukError
from nuruk.runner import checks, execution, own_models, parameters

_NOTEBOOK = "06"
_OUTPUTS = ("report.html", "augmented.jsonl", "augmented.xlsx", "README.md", "run.ipynb")


def generator(model: str | None, base_url: str | None, api_key_env: str | None, no_llm: bool) -> Any:
    """The command's options as the notebook's `own_llm`."""
    if no_llm and (model or base_url):
        raise NurukError("--no-llm cannot go with --model or --base-url.")
    if base_url and not model:
        raise NurukError("--base-url needs --model, the name that the server knows it by.")
    if api_key_env and not base_url:
        raise NurukError("--api-key-env needs --base-url.")
    if base_url:
        return {"model": model, "base_url": base_url} | ({"api_key_env": api_key_env} if api_key_env else {})
    return own_models.NONE if no_llm else model or own_models.AUTOMATIC


def _check_folder(out: Path, inputs: list[Path], overwrite: bool) -> None:
    there = [out / name for name in _OUTPUTS if (out / name).exists() or (out / name).is_symlink()]
    for file in there:
        if any(file.exists() and given.exists() and file.samefile(given) for given in inputs):
            raise NurukError(f"{file} is the input, and would be overwritten. Give another --out.")
        if file.is_dir():
            raise NurukError(f"{file} is a folder. Give another --out.")
    if there and not overwrite:
        names = ", ".join(file.name for file in there)
        raise NurukError(f"{out} already holds {names}. Give another --out, or --overwrite.")
    nearest = next(folder for folder in [out, *out.absolute().parents] if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise NurukError(f"{nearest} is not a folder that can be written in. Give another --out.")


def augment(file: Path, test: Path | None, out: Path, options: Mapping[str, Any], *, overwrite: bool) -> None:
    """`options` are parameters of the notebook. Nothing reaches `out` unless it ends well."""
    values = parameters.defaults(_NOTEBOOK) | {"beyond": False, **options}
    values |= {"own_data": str(file.absolute()), "own_test_data": str(test.absolute()) if test else ""}
    inputs = [file, test] if test else [file]
    if not values["dry_run"]:
        _check_folder(out, inputs, overwrite)
    # The notebook does this too, but its kernel takes seconds to start and tells of a fault less plainly.
    checks.own_inputs(values)
    with tempfile.TemporaryDirectory(prefix="nuruk-") as scratch:
        outcome = execution.execute(_NOTEBOOK, Path(scratch), values)
        if outcome.failure:
            raise NurukError(outcome.message or outcome.failure)
        if values["dry_run"]:
            return
        made = Path(scratch) / f"{_NOTEBOOK}_augmented"
        outcome.notebook.rename(made / "run.ipynb")
        _check_folder(out, inputs, overwrite)
        for name in _OUTPUTS:
            try:
                out.mkdir(parents=True, exist_ok=True)
                (out / name).unlink(missing_ok=True)
                shutil.copyfile(made / name, out / name)
            except OSError as error:
                raise NurukError(
                    f"Cannot write {out / name} ({error.strerror}). Every step is saved, so a rerun is quick."
                ) from None
    print(f"Open {out / 'report.html'}")
