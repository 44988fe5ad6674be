"""Executing one notebook headless, and keeping what it leaves."""

import os
import re
import shutil
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from nbconvert import HTMLExporter
from nbconvert.preprocessors import CoalesceStreamsPreprocessor
from traitlets.config import Config

from nuruk.errors import NurukError
from nuruk.runner import parameters


@dataclass
class Outcome:
    notebook: Path
    seconds: float
    outputs: list[Path] = field(default_factory=list)
    failure: str | None = None
    message: str | None = None  # a failure that the user can put right, in its own words


def execute(number: str, folder: Path, values: Mapping[str, Any], figures: Path | None = None) -> Outcome:
    """Run a notebook into `folder`. Only if it ends well do its files replace those in `figures`."""
    started = time.monotonic()
    source = parameters.notebooks()[number]
    target = folder / source.name
    drafts = folder / "figures"
    drafts.mkdir(parents=True, exist_ok=True)
    for stale in drafts.glob(f"{number}_*"):
        stale.unlink()
    defaults = parameters.defaults(number)
    changed = {name: value for name, value in values.items() if value != defaults[name]}
    failure = message = None
    os.environ["NURUK_RUN_FOLDER"] = str(folder)
    try:
        # Papermill reads braces in a path as a template.
        source_path, target_path = (re.sub("[{}]", r"\g<0>\g<0>", str(path)) for path in (source, target))
        papermill.execute_notebook(
            source_path,
            target_path,
            changed,
            progress_bar=False,
            stdout_file=sys.stdout,
            stderr_file=sys.stderr,
            config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        )
    except papermill.PapermillExecutionError as error:
        first_line = error.source.strip().partition("\n")[0]
        failure = f"cell [{error.exec_count}] `{first_line}`: {error.ename}: {error.evalue}"
        message = error.evalue if error.ename == NurukError.__name__ else None
    except DeadKernelError:
        failure = "the kernel died, most often for lack of memory"
    finally:
        del os.environ["NURUK_RUN_FOLDER"]
    _tidy_and_export(target)
    outputs = _publish(number, drafts, figures) if figures and not failure else []
    return Outcome(target, time.monotonic() - started, outputs, failure, message)


def _publish(number: str, drafts: Path, figures: Path) -> list[Path]:
    figures.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.move(file, figures / file.name)) for file in sorted(drafts.glob(f"{number}_*"))]


def _tidy_and_export(file: Path) -> None:
    """Drop spent progress bars, timings and local paths, and write the HTML beside the notebook."""
    notebook = nbformat.read(file, as_version=4)
    notebook.metadata.pop("papermill", None)
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
    CoalesceStreamsPreprocessor().preprocess(notebook, {})
    for cell in notebook.cells:
        if "outputs" in cell:
            for output in cell.outputs:
                if output.output_type == "stream":
                    output.text = re.sub(r"[^\n]*\r", "", output.text)
            cell.outputs = [output for output in cell.outputs if output.get("text", "kept").strip()]
    nbformat.write(notebook, file)
    page, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": file.stem}})
    file.with_suffix(".html").write_text(page, encoding="utf-8")
