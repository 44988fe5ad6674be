"""Saved work: its keys, and what it survives."""

import asyncio
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from mock_server import completion, echo, prompt_of
from nuruk import keys, llm, paths, steps, store
from nuruk.errors import NurukError

ROWS = 200
PROMPTS = [str(number) for number in range(ROWS)]
GENERATE = f"""
import signal, sys, nuruk
signal.signal(signal.SIGINT, signal.default_int_handler)
model = nuruk.llm.load("mock", base_url=sys.argv[1], concurrency=4)
print([reply.text for reply in model.generate([str(number) for number in range({ROWS})])])
"""


def generating(server, before=""):
    command = [sys.executable, "-c", before + GENERATE, server.url]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_repeats_only_what_was_in_flight(server, stop):
    async def answer(body):
        if len(server.bodies) > 50:
            await asyncio.sleep(60)
        return echo(body)

    server.answer = answer
    with generating(server) as process:
        while len(server.bodies) < 54 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(stop)
        process.communicate(timeout=20)
    server.answer = echo
    assert [reply.text for reply in llm.load("mock", base_url=server.url).generate(PROMPTS)] == PROMPTS
    assert Counter(Counter(map(prompt_of, server.bodies)).values()) == {1: ROWS - 4, 2: 4}


def test_two_processes_share_a_new_store_and_agree(server):
    server.answer = lambda body: completion(f"reply {len(server.bodies)}")
    with generating(server) as one, generating(server) as other:
        printed = [process.communicate(timeout=120)[0].strip() for process in (one, other)]
    asked = len(server.bodies)
    rerun = [reply.text for reply in llm.load("mock", base_url=server.url).generate(PROMPTS)]
    assert printed == [str(rerun)] * 2
    assert len(server.bodies) == asked


def test_a_full_disk_stops_the_run_and_spoils_nothing(server):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))"
    with generating(server, limit) as process:
        _, errors = process.communicate(timeout=120)
    assert "Cannot use the store" in errors
    asked = len(server.bodies)
    model = llm.load("mock", base_url=server.url)
    assert [reply.text for reply in model.generate(PROMPTS)] == PROMPTS
    assert 0 < asked - 4 <= model.last_counts["reused"] < ROWS


def test_a_store_of_format_1_still_answers(home, monkeypatch):
    """The dump holds a paid-for reply. If its key or shape ever changes, users need a migration."""
    (home / "store").mkdir(parents=True)
    with sqlite3.connect(home / "store" / "store.sqlite") as database:
        database.executescript(Path(__file__).with_name("store_format_1.sql").read_text(encoding="utf-8"))
    monkeypatch.setattr("nuruk.llm.server.Server.run", None)  # nothing may be sent
    model = llm.load("mock", base_url="http://127.0.0.1:8080/v1")
    whole, cut = model.generate(["오늘 날씨", "cut off"], max_new_tokens=8)
    assert (whole.text, cut.text, cut.finish_reason) == ("맑음", "half", "length")


def test_a_newer_or_damaged_store_is_refused_and_left_alone(tmp_path):
    file = tmp_path / "store.sqlite"
    with sqlite3.connect(file) as database:
        database.execute(f"PRAGMA user_version = {store.FORMAT_VERSION + 1}")
    with pytest.raises(NurukError, match="upgrade nuruk"):
        store.Store(tmp_path)
    file.write_text("not a database" * 99)
    with pytest.raises(NurukError, match="not a database"):
        store.Store(tmp_path)
    assert file.read_text() == "not a database" * 99


def test_a_step_runs_again_only_when_an_argument_changes():
    calls = []

    @steps.saved
    def step(rows, rate=1):
        calls.append(rate)
        return (len(calls),)

    rows = pd.DataFrame({"text": ["a", "b"]})
    assert [step(rows), step(rows.copy(), rate=1), step(rows, 2), step(rows[::-1])] == [[1], [1], [2], [3]]
    with pytest.raises(TypeError, match="function"):
        step(lambda: rows)


def test_a_folder_appears_whole_or_not_at_all():
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.current().built_folder("key", interrupted)
    built = store.current().built_folder("key", lambda folder: (folder / "whole").touch())
    assert [path.name for path in built.parent.rglob("*")] == ["key", "whole"]


def test_the_code_version_follows_imported_code_and_ignores_comments(tmp_path, monkeypatch):
    def version_with(helper):
        package = tmp_path / keys.digest(helper)
        package.mkdir()
        (package / "step.py").write_text("def step():\n    from nuruk import helper")
        (package / "helper.py").write_text(helper)
        monkeypatch.setattr(paths, "PACKAGE", package)
        return keys.code_version.__wrapped__("nuruk.step")

    plain = version_with("RATE = 1")
    assert version_with('"""A note."""\nRATE = (1)  # why') == plain
    assert version_with("RATE = 2") != plain
