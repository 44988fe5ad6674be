"""Where things are, in a checkout and when installed."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = PACKAGE.parent.name == "helpers"
_FILES = PACKAGE.parents[1] if IN_CHECKOUT else PACKAGE.parent / "nuruk_files"
NOTEBOOKS = _FILES / "notebooks"
STARTER = _FILES / "data" / "starter"


def home() -> Path:
    """The folder of downloads and saved steps."""
    if chosen := os.environ.get("NURUK_HOME"):
        return Path(chosen).expanduser().resolve()
    return _FILES / "data" if IN_CHECKOUT else platformdirs.user_data_path("nuruk")


def workspace() -> Path:
    """The folder that holds `figures/` and `runs/`: the current one, or the checkout from anywhere in it."""
    here = Path.cwd().resolve()
    return _FILES if IN_CHECKOUT and here.is_relative_to(_FILES) else here
