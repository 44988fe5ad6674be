"""Progress as plain text, which reads the same in JupyterLab, a terminal and a log."""

import sys
import warnings
from typing import TextIO

from tqdm import tqdm

# Other libraries would like widgets. Their text bars are better here: those reach the terminal too.
warnings.filterwarnings("ignore", message="IProgress not found")


def _stream() -> TextIO:
    # JupyterLab paints stderr as a warning.
    return sys.stdout if "ipykernel" in sys.modules else sys.stderr


def bar(description: str | None, total: int) -> tqdm:
    """A bar that shows only if the work takes a while, and clears itself. None for no bar."""
    return tqdm(
        desc=description,
        total=total,
        disable=description is None,
        file=_stream(),
        leave=False,
        delay=1,
        mininterval=1,
        ncols=90,
    )


def say(message: str) -> None:
    print(message, file=_stream(), flush=True)
