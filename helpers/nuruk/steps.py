"""Expensive steps, done once and then read from the store."""

import annotationlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any

from nuruk import cluster, keys, store

_running: ContextVar[str | None] = ContextVar("running", default=None)


def running_key() -> str | None:
    """The key of the innermost step that is at work."""
    return _running.get()


@contextmanager
def _working_on(key: str) -> Iterator[None]:
    token = _running.set(key)
    try:
        yield
    finally:
        _running.reset(token)
    store.current().drop_unfinished(key)


def _namer(step: Callable[..., Any]) -> Callable[..., str]:
    # Read at import: a file edited later must not lend its version to the code that is still running.
    code = keys.code_version(step.__module__)
    # Annotations that are evaluated would set off lazy imports.
    signature = inspect.signature(step, annotation_format=annotationlib.Format.STRING)

    def key(*args: Any, **kwargs: Any) -> str:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        return keys.digest(step.__module__, step.__qualname__, code, call.arguments)

    return key


def saved[**Arguments, Result](step: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keep a helper's result, which must be JSON, under a key of its code and its arguments."""
    key_of = _namer(step)

    @wraps(step)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        key, kept = key_of(*args, **kwargs), store.current()
        if (value := kept.get(key)) is not None:
            return value
        with _working_on(key):
            kept.add(
                key, cluster.call(key, run, args, kwargs) if cluster.takes(step) else step(*args, **kwargs)
            )
        # Read back, so that a first run sees what a rerun will.
        return kept.get(key)

    return run


def saved_folder(step: Callable[..., None]) -> Callable[..., Path]:
    """Like `saved`, for a helper that fills the folder given as its first argument."""
    key_of = _namer(step)

    @wraps(step)
    def run(*args: Any) -> Path:
        key = key_of(None, *args)

        def build(folder: Path) -> None:
            if cluster.takes(step):
                cluster.unpack(cluster.call(key, run, args, {}), folder)
            else:
                step(folder, *args)

        with _working_on(key):
            return store.current().built_folder(key, build)

    return run
