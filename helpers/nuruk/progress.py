"""Progress as plain text, which reads the same in JupyterLab, a terminal and a log."""

import sys
import warnings
from typing import TextIO
from weakref import WeakSet

from tqdm import tqdm

# Other libraries would like widgets. Their text bars are better here: those reach the terminal too.
warnings.filterwarnings("ignore", message="IProgress not found")

_bars: WeakSet[tqdm] = WeakSet()


def _stream() -> TextIO:
    # JupyterLab paints stderr as a warning.
    return sys.stdout if "ipykernel" in sys.modules else sys.stderr


def bar(description: str | None, total: int) -> tqdm:
    """A bar that shows only if the work takes a while, and clears itself. None for no bar."""
    # A bar inside another needs the cursor to move up, which a notebook prints as rubbish.
    nested = any(not other.disable for other in _bars)
    made = tqdm(
        desc=description,
        total=total,
        disable=description is None or nested,
        file=_stream(),
        leave=False,
        delay=1,
        mininterval=1,
        ncols=90,
    )
    _bars.add(made)
    return made


def say(message: str) -> None:
    print(message, file=_stream(), flush=True)
