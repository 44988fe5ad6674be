"""Saved work: JSON values in SQLite, and tuned weights in folders beside it."""

import json
import os
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from nuruk import paths
from nuruk.errors import NurukError

FORMAT_VERSION = 1
_BUSY_SECONDS = 60


class Store:
    """Every write is its own transaction, so a killed process loses none that had returned."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        with self._guarded():
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                folder / "store.sqlite", timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise NurukError(f"The store in {folder} has format {version}; upgrade nuruk to open it.")
            if version == 0:
                self._create()
            self._db.execute("PRAGMA synchronous = NORMAL")

    def _create(self) -> None:
        # SQLite does not wait for a rival while it changes the journal mode.
        with FileLock(self.folder / "store.lock"):
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
            self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                raise NurukError(f"Cannot use the store in {self.folder}: {error}.") from error

    def get(self, key: str) -> Any:
        """The value under `key`, or None."""
        with self._guarded():
            row = self._db.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def add(self, key: str, value: Any) -> bool:
        """Save `value` unless the key is taken: what one run has used, another never replaces."""
        with self._guarded():
            added = self._db.execute("INSERT OR IGNORE INTO entries VALUES (?, ?)", (key, json.dumps(value)))
            return added.rowcount == 1

    def built_folder(self, key: str, build: Callable[[Path], None]) -> Path:
        """The folder under `key`, filled by `build` if it is new. It appears whole or not at all."""
        final = self.folder / "models" / key
        if final.exists():
            return final
        final.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=final.parent, prefix="unfinished-") as scratch:
            draft = Path(scratch) / key
            draft.mkdir()
            build(draft)
            try:
                draft.rename(final)
            except OSError:
                if not final.exists():  # otherwise another process finished first
                    raise
        return final

    @contextmanager
    def unfinished(self, key: str) -> Iterator[Path]:
        """The file in which a step keeps its progress. No other process touches it meanwhile."""
        folder = self.folder / "unfinished"
        folder.mkdir(exist_ok=True)
        with FileLock(self.folder / "unfinished.lock"):
            yield folder / key

    def drop_unfinished(self, key: str) -> None:
        if (self.folder / "unfinished" / key).exists():
            with self.unfinished(key) as file:
                file.unlink(missing_ok=True)


@cache
def _open(folder: Path, process: int) -> Store:
    return Store(folder)


def current() -> Store:
    """The store under NURUK_HOME. A connection must not cross a fork, hence one for each process."""
    return _open(paths.home() / "store", os.getpid())
