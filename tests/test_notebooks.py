"""The real notebooks, through the real command."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import tiny_models
from mock_server import completion, prompt_of
from nuruk import paths
from nuruk.runner import parameters

PARAPHRASED = ("llm1", "llm2", "llm3", "parallel", "sequential")
EXPECTED = {
    "01": ("table2", {"finetuned", "revision", "filtered", "random", "control", "replay", "best"}),
    "02": ("table6", {"original", "generated", "both", "control", "real", "topic_only", "filtered", "best"}),
    "03": (
        "table4",
        {"untuned", "majority", "tuned", "filtered", "zero_shot", "seen_templates", "new_templates"},
    ),
    "04": (
        "table2",
        {"original", "control", "eda", "real", "examples", "contrast", "swap", "substitute", "chosen", "best"}
        | {arm + variant for arm in PARAPHRASED for variant in ("", "_no_keywords")},
    ),
    "05": ("table1", {"manual", "rlprompt", "control", "guided", "calibrated", "probed", "best"}),
    "06": ("verdict", {"control", "augmented", "copies", "shuffled", "real"}),
}


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """One store for these tests, so that the run against a server reuses the tuning of the others."""
    folder = tmp_path_factory.getbasetemp() / "notebook-home"
    monkeypatch.setenv("NURUK_HOME", str(folder))
    return folder


def run(folder, *arguments):
    command = [
        Path(sys.executable).with_name("nuruk"),
        "run",
        Path(__file__).with_name("tiny.yaml"),
        *arguments,
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "figures" / "tiny"


@pytest.mark.parametrize("number", EXPECTED)
def test_a_notebook_writes_its_results_and_a_rerun_loads_no_model(number, tmp_path):
    figures = run(tmp_path, number)
    table, arms = EXPECTED[number]
    results = pd.read_csv(figures / f"{number}_results.csv")
    assert set(results.arm) == arms
    assert results[["dataset", "size", "seed", "metric", "value"]].notna().all(axis=None)
    assert (figures / f"{number}_{table}.csv").exists()
    assert list(figures.glob("*.png"))
    scores = pd.read_parquet(figures / f"{number}_scores.parquet")
    assert not scores.select_dtypes("str").map(lambda cell: " " in cell).any(axis=None), (
        "text among the scores"
    )
    record = figures / f"{number}_run.json"
    assert json.loads(record.read_text())["hardware"]["devices"]

    run(tmp_path, number)
    pd.testing.assert_frame_equal(pd.read_csv(figures / f"{number}_results.csv"), results)
    assert json.loads(record.read_text())["hardware"]["devices"] == []


def test_beyond_false_ends_a_notebook_well_after_the_papers_comparison(tmp_path):
    results = pd.read_csv(run(tmp_path, "05", "-p", "beyond", "false") / "05_results.csv")
    assert set(results.arm) == {"manual", "rlprompt", "control", "guided"}


def test_instructions_are_built_and_scored_in_korean(tmp_path, server):
    def of_equal_length(body):
        words = (f"말{chr(ord('가') + 28 * n)}" for n in range(len(prompt_of(body)) // 6 + 1))
        return completion(" ".join([*words, *re.findall(r"\d+", prompt_of(body))]))

    server.answer = of_equal_length
    given = {
        "target_language": "ko",
        "translator_llm": json.dumps({"model": "mock", "base_url": server.url}),
        "translation_request": "{text}",
        "embedding_model": tiny_models.build("bert", tmp_path / "bert"),  # to it, all texts are alike
        "beyond": "false",
    }
    figures = run(tmp_path, "03", *(word for pair in given.items() for word in ("-p", *pair)))
    assert {"rouge1", "rouge1_words", "bleu1_words"} <= set(pd.read_csv(figures / "03_table4.csv"))
    product = pd.read_parquet(tmp_path / "runs/tiny/03_instructions/train.parquet")
    assert set(product.query("source == 'imdb'").answer) in ({"긍정"}, {"부정"}, {"긍정", "부정"})


def test_every_llm_role_can_be_a_server_whose_key_is_saved_nowhere(tmp_path, home, server, monkeypatch):
    def answer(body):
        if sentence := prompt_of(body).partition("Backwards: ")[2]:
            return completion(" ".join(reversed(sentence.split())))
        keywords = prompt_of(body).partition("order: ")[2]
        if "Rate from" in body["messages"][0]["content"]:
            return completion("7")
        return completion(f"1. please tell me {body['seed']} things about {keywords}")

    server.answer, key = answer, "a-key-that-stays-secret"
    monkeypatch.setenv("SERVER_KEY", key)
    spec = json.dumps({"model": "mock", "base_url": server.url, "api_key_env": "SERVER_KEY"})
    given = dict.fromkeys(["teacher_llm", "generator_llm", "best_llm", "translator_llm", "example_llm"], spec)
    given |= {"paraphrase_llms": f"[{spec}, {spec}, {spec}]", "top_k": "0", "no_repeat_ngram_size": "0"}
    given |= {"target_language": "en", "translation_request": "Backwards: {text}"}
    figures = run(
        tmp_path, "01", "02", "03", "04", *(word for pair in given.items() for word in ("-p", *pair))
    )
    assert [json.loads(f.read_text())["generation"]["mock"]["done"] > 0 for f in figures.glob("*.json")] == [
        True
    ] * 4
    assert {headers["Authorization"] for headers in server.headers} == {f"Bearer {key}"}
    written = [file for folder in (tmp_path, home) for file in folder.rglob("*") if file.is_file()]
    assert [file for file in written if key.encode() in file.read_bytes()] == []


@pytest.mark.parametrize("number", EXPECTED)
def test_a_committed_notebook_was_executed_on_starter_data_and_is_clean(number):
    source = parameters.notebooks()[number].read_text(encoding="utf-8")
    code = [cell for cell in json.loads(source)["cells"] if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    assert "injected-parameters" not in source
    assert not re.search(r"Warning|/(home|root|Users|tmp|work)/\w+/", re.sub('"image/png": ".*"', "", source))


@pytest.mark.parametrize("number", EXPECTED)
def test_the_committed_results_come_from_the_command_that_the_docs_give(number):
    root = paths.NOTEBOOKS.parent
    (options,) = re.findall(
        rf"`\./run_all.sh cpu {number}([^`]*)`", (root / "docs/results.md").read_text("utf-8")
    )
    words = shlex.split(options)
    typed = dict(zip(words[1::3], words[2::3], strict=True))
    planned, _ = parameters.plan([number], parameters.read_profile("cpu")[1], typed)
    recorded = json.loads((root / f"figures/cpu/{number}_run.json").read_text())["parameters"]
    # A parameter that is newer than the run must be one that the profile leaves alone.
    assert parameters.defaults(number) | recorded == planned[number]
