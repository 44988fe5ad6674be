"""Sending the tunings and searches of a sweep to a Dask cluster.

The runs of a sweep stay in this process and take turns, as threads. One that reaches a saved step of
`nuruk.train` hands it to a worker and lets the next run go on. So workers need no notebook and no shared
disk, and every result ends in this machine's store.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

lazy from distributed import KilledWorker

from nuruk import keys, models, progress, store
from nuruk.errors import NurukError

type Files = dict[str, bytes]

ADDRESS_VARIABLE = "NURUK_SCHEDULER"
_CONNECT_SECONDS = 10

_client: ContextVar[Any] = ContextVar("client", default=None)
# The loaded model and PyTorch's random state belong to the whole process.
_turn = threading.Lock()


def address() -> str:
    return os.environ.get(ADDRESS_VARIABLE, "")


@contextmanager
def connected() -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise NurukError("A cluster needs Dask, here and on the workers: install nuruk[cluster].") from None
    try:
        client = Client(address(), timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NurukError(f"No Dask scheduler answers at {address()}: {error}") from None
    with client:
        yield client


def sweep[Result](run: Callable[..., Result], arguments: Iterable[Sequence[Any]]) -> list[Result]:
    """`run` on each set of arguments, in order. Given a scheduler, their tunings run side by side."""
    runs = list(arguments)
    if not (address() and runs) or _client.get():
        return [run(*one) for one in runs]
    ended = threading.Event()
    # The client closes first, which wakes the threads that wait for a worker.
    with ThreadPoolExecutor(len(runs)) as threads, connected() as client:
        if not client.nthreads():
            progress.say(f"The scheduler at {address()} has no workers yet; tunings will wait for one.")

        def in_turn(one: Sequence[Any]) -> Any:
            _client.set(client)
            with _turn:
                return None if ended.is_set() else run(*one)

        try:
            return list(threads.map(in_turn, runs))
        finally:
            ended.set()


def takes(step: Callable[..., Any]) -> bool:
    return _client.get() is not None and step.__module__.startswith("nuruk.train.")


def call(key: str, step: Callable[..., Any], args: Sequence[Any], options: Mapping[str, Any]) -> Any:
    """A saved step's value, or the files of its folder, from a worker."""
    client, weights = _client.get(), {}

    def send(folder: Path) -> Path:
        # As a task, not as scattered data, so that the scheduler can give it again when a worker dies.
        weights[folder.name] = client.submit(partial(dict, _packed(folder)), key=f"weights-{folder.name}")
        return folder

    _relocated(args, send)
    work = partial(_work, step, keys.code_version(step.__module__), args, options)
    future = client.submit(work, weights, key=f"tuning-{key}")
    _turn.release()
    try:
        result, devices = future.result()
    except KilledWorker:
        raise NurukError(
            "One tuning killed several workers in a row, most often for lack of memory."
        ) from None
    finally:
        _turn.acquire()
    models.devices_used.update(devices)
    return result


def _work(
    step: Callable[..., Any],
    code: str,
    args: Sequence[Any],
    options: Mapping[str, Any],
    weights: dict[str, Files],
) -> tuple[Any, set[str]]:
    """On a worker, with its own store."""
    if keys.code_version(step.__module__) != code:
        raise NurukError("A worker has another version of nuruk, PyTorch or transformers than this machine.")

    def fetched(folder: Path) -> Path:
        return store.current().built_folder(folder.name, partial(unpack, weights[folder.name]))

    with _turn:
        result = step(*_relocated(args, fetched), **options)
    return _packed(result) if isinstance(result, Path) else result, models.devices_used


def _relocated(args: Sequence[Any], move: Callable[[Path], Path]) -> list[Any]:
    """The arguments, with the folder of each model that a saved step tuned passed through `move`."""

    def moved(value: Any) -> Any:
        if not isinstance(value, models.Model):
            return value
        source = str(move(Path(value.source))) if value.is_from_store else value.source
        return replace(value, source=source, adapter=moved(value.adapter))

    return list(map(moved, args))


def _packed(folder: Path) -> Files:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def unpack(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / Path(name).name).write_bytes(content)
