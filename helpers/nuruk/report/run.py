"""One run of one notebook, and the files that it leaves."""

import io
import json
import os
import platform
import time
import warnings
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
lazy from IPython.display import Image
lazy from matplotlib.figure import Figure

from nuruk import models, paths, progress
from nuruk.llm.client import totals

STARTER_NOTE = "starter data, not a result"
_LIBRARIES = ("nuruk", "torch", "transformers", "peft", "bitsandbytes", "openai", "kiwipiepy", "pandas")


class Run:
    """Writes under `runs/`, never to `figures/`: only `nuruk run` copies there, once a notebook has ended."""

    def __init__(self, notebook: str, parameters: Mapping[str, Any], inputs: Mapping[str, Any]) -> None:
        self.notebook = notebook
        self.parameters = parameters
        self.inputs = inputs
        self.scratch = Path(os.environ.get("NURUK_RUN_FOLDER") or paths.workspace() / "runs" / "lab")
        self._started = time.monotonic()
        totals.clear()

    @property
    def seconds(self) -> int:
        return round(time.monotonic() - self._started)

    def _file(self, name: str) -> Path:
        folder = self.scratch / "figures"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{self.notebook}_{name}"

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Save a table, and return it rounded for display."""
        table.to_csv(
            self._file(f"{name}.csv"), index=not isinstance(table.index, pd.RangeIndex), float_format="%.6g"
        )
        return table.round(3)

    def figure(self, name: str, figure: Figure, only_of: str | None = None) -> Any:
        """Save a figure, and return it for display. `only_of` names its data, if it shows one set."""
        if any(data.startswith("starter/") for data in ([only_of] if only_of else self.inputs["data"])):
            figure.supxlabel(STARTER_NOTE, color="#c8372d", fontsize="medium")
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=100)
        self._file(f"{name}.png").write_bytes(picture.getvalue())
        return Image(picture.getvalue(), alt=figure.get_suptitle())

    def stop_unless(self, go_on: bool, reason: str = "`beyond` is false") -> None:
        """End the notebook here, as a success. Jupyter and papermill both stop at a `SystemExit`."""
        if not go_on:
            if reason:
                progress.say(f"Stopping here, because {reason}.")
            warnings.filterwarnings("ignore", "To exit")
            raise SystemExit

    def results(self, results: pd.DataFrame, scores: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Save the measurements, the test rows' scores and the record of the run.

        Returns the first two as read back, so that tables and figures are drawn from the files.
        """
        results.to_csv(self._file("results.csv"), index=False)
        scores.to_parquet(self._file("scores.parquet"), index=False)
        record = {
            "parameters": self.parameters,
            **self.inputs,
            "generation": totals,
            "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
            "hardware": _hardware(),
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "seconds": self.seconds,
        }
        self._file("run.json").write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", "utf-8")
        return pd.read_csv(self._file("results.csv")), pd.read_parquet(self._file("scores.parquet"))


def _hardware() -> dict[str, Any]:
    system = {"system": platform.system(), "machine": platform.machine(), "cores": os.cpu_count()}
    return system | {"devices": sorted(models.devices_used)}
