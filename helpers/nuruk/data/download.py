"""Public files, pinned by commit and SHA-256 in `pins.tsv`."""

import csv
import os
import shutil
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

lazy import pooch

from nuruk import paths
from nuruk.errors import NurukError

UPSTREAM = "https://raw.githubusercontent.com"


class Pin(NamedTuple):
    path: str
    sha256: str


@cache
def pins() -> dict[str, list[Pin]]:
    sets: dict[str, list[Pin]] = {}
    with Path(__file__).with_name("pins.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            sets.setdefault(row["set"], []).append(Pin(row["path"], row["sha256"]))
    return sets


def fetch(pin: Pin) -> Path:
    """The file on this machine. Pooch checks it, fetches it again if damaged, and moves it in whole."""
    pooch.get_logger().setLevel("WARNING")
    origin = os.environ.get("NURUK_MIRROR") or UPSTREAM
    remote = origin.startswith(("http://", "https://"))
    address = (
        f"{origin.rstrip('/')}/{quote(pin.path)}" if remote else str(Path(origin).expanduser() / pin.path)
    )
    target = paths.home() / "downloads" / pin.path
    downloader = pooch.HTTPDownloader(timeout=30) if remote else _copy
    try:
        pooch.retrieve(address, f"sha256:{pin.sha256}", target.name, target.parent, downloader=downloader)
    except ValueError:
        raise NurukError(f"{address} does not have its pinned SHA-256, so it was not kept.") from None
    except OSError as error:
        raise NurukError(
            f"Cannot get {address} ({type(error).__name__}). NURUK_MIRROR can name a copy of it."
        ) from None
    return target


def _copy(source: str, target: str, _: Any) -> None:
    shutil.copyfile(source, target)
