import os
from pathlib import Path

import pytest
from hypothesis import settings

import tiny_models
from mock_server import MockServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run every notebook under paper and korean")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("needs --slow")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a store of its own."""
    monkeypatch.setenv("NURUK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def exact(monkeypatch):
    """Half precision on a GPU changes near-ties, of which random weights have many."""
    monkeypatch.setattr("nuruk.gpu.uses_bf16", lambda: False)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("nuruk.llm.window.FIRST_BACKOFF", 0.01)
    with MockServer() as running:
        yield running


@pytest.fixture
def mirror():
    if not (Path(os.environ.get("NURUK_MIRROR") or "absent") / "mingkaid").is_dir():
        pytest.skip("NURUK_MIRROR does not name a folder with the public corpora")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a small random-weight model of the named architecture."""
    root = tmp_path_factory.mktemp("models")
    return lambda architecture: tiny_models.build(architecture, root / architecture)
