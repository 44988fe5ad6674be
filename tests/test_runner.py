"""`nuruk run`, on small stand-in notebooks."""

import json
import subprocess
import sys

import nbformat
import pytest
from typer.testing import CliRunner

from nuruk import cli, paths
from nuruk.runner import parameters

SAVE = """
import pandas as pd
from nuruk.runner import checks
run = checks.start("{number}", globals())
run.table("table1", pd.DataFrame({{"seeds": [seeds]}}))
print("a bar\\r     \\rdone")
"""


def nuruk(*arguments):
    return CliRunner().invoke(cli.app, ["run", *map(str, arguments)])


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """Notebook 01 fails after saving a table; 02 ends well."""
    folder = tmp_path / "a {folder}"
    (folder / "profiles").mkdir(parents=True)
    (folder / "profiles" / "quick.yaml").write_text("{}")
    for number, last in {"01": "1 / 0", "02": "pass"}.items():
        cells = [
            nbformat.v4.new_code_cell("seeds = 1", metadata={"tags": ["parameters"]}),
            nbformat.v4.new_code_cell(
                f"import nuruk, pathlib; nuruk.paths.NOTEBOOKS = pathlib.Path({str(folder)!r})"
            ),
            nbformat.v4.new_code_cell(SAVE.format(number=number)),
            nbformat.v4.new_code_cell(last),
        ]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / f"{number}_test.ipynb"
        )
    monkeypatch.setattr(paths, "NOTEBOOKS", folder)
    monkeypatch.chdir(folder)
    return folder


def test_a_failed_notebook_stops_no_other_and_replaces_no_result(workspace):
    figures = workspace / "figures" / "quick"
    figures.mkdir(parents=True)
    (figures / "01_table1.csv").write_text("earlier")
    result = nuruk("-p", "seeds", "5")
    assert result.exit_code == 1
    assert "cell [5] `1 / 0`: ZeroDivisionError" in result.output
    assert (figures / "01_table1.csv").read_text() == "earlier"
    assert (figures / "02_table1.csv").read_text().split() == ["seeds", "5"]
    executed = (workspace / "runs" / "quick" / "02_test.ipynb").read_text()
    assert [output["text"] for cell in json.loads(executed)["cells"] for output in cell["outputs"]] == [
        ["done\n"]
    ]
    assert (workspace / "runs" / "quick" / "02_test.html").exists()


def test_run_all_in_jupyter_writes_nothing_under_figures(workspace):
    subprocess.run([sys.executable, "-m", "nbconvert", "--execute", "--inplace", "02_test.ipynb"], check=True)
    assert (workspace / "runs" / "lab" / "figures" / "02_table1.csv").exists()
    assert not (workspace / "figures").exists()


def test_a_copy_can_be_edited_and_run_and_is_never_replaced(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv(parameters.FOLDER_VARIABLE, "")
    assert CliRunner().invoke(cli.app, ["copy", "mine"]).exit_code == 0
    edited = workspace / "mine" / "02_test.ipynb"
    edited.write_text(edited.read_text().replace("seeds = 1", "seeds = 7"))
    again = CliRunner().invoke(cli.app, ["copy", "mine"])
    assert (again.exit_code, "already holds 01_test.ipynb" in again.output) == (2, True)
    assert nuruk("mine/profiles/quick.yaml", "02", "--notebooks", "mine").exit_code == 0
    assert (workspace / "figures/quick/02_table1.csv").read_text().split() == ["seeds", "7"]
    edited.write_text(edited.read_text().replace("seeds = 7", "seeds = 3 + 4"))
    assert "plain values only" in nuruk("--notebooks", "mine").output
    assert "holds no notebook" in nuruk("--notebooks", "absent").output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("01 -p sedes 3", "no parameter 'sedes'; the nearest is 'seeds'"),
        ("01 -p seeds many", "seeds: Input should be a valid integer"),
        ("01 -p seeds 0", "greater than 0"),
        ("01 -p seeds -1", "greater than 0"),
        ("01 -p seeds [", "not valid YAML"),
        ("01 -p seeds", "takes a name and a value"),
        ("01 --dryrun", "no option --dryrun"),
        ("07", "no notebook 07"),
        ("cpuu", "no profile 'cpuu'"),
    ],
)
def test_a_mistake_is_refused_before_any_work(workspace, arguments, message):
    result = nuruk(*arguments.split())
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert not (workspace / "runs").exists()


def test_everything_missing_is_named_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("NURUK_MIRROR", str(tmp_path))
    absent = tmp_path / "absent"
    given = {"sentiment_data": "[mr, sst2]", "task_model": absent, "policy_model": tmp_path, "alpha": 1}
    result = nuruk("5", *(word for pair in given.items() for word in ("-p", *pair)))
    causes = [
        "Cannot get",
        "nearest is 'sst-2'",
        "absent is not a folder",
        "no config.json",
        "notebook 01 only",
    ]
    assert [cause for cause in causes if cause not in result.output] == []


def test_typed_values_take_their_parameters_types():
    typed = {
        "manual_prompt": "007: no",
        "search_lr": "3e-4",
        "sentiment_data": "mr",
        "teacher_llm": "{model: m}",
    }
    planned, problems = parameters.plan(["01", "05"], {"seeds": 2}, typed)
    merged = planned["01"] | planned["05"]
    assert [merged[name] for name in [*typed, "seeds"]] == ["007: no", 3e-4, ["mr"], {"model": "m"}, 2]
    assert problems == []


@pytest.mark.parametrize("profile", ["quick", "cpu"])
def test_the_shipped_profiles_fit_the_notebooks(profile):
    assert parameters.plan(list(parameters.notebooks()), parameters.read_profile(profile)[1], {})[1] == []


def test_a_rerun_needs_no_heavy_import():
    code = "from nuruk import augment, data, evaluate, experiment, filters, llm, report, score, train;"
    code += "import sys, nuruk.runner.checks; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"torch", "transformers", "openai", "datasets"}.isdisjoint(loaded)
