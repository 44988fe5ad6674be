"""From a user's table to a verdict: the split, the quotas, the interval, and the command."""

import json
import subprocess
import sys
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from mock_server import completion
from nuruk import data, evaluate, experiment, filters, models, report
from nuruk.augment import growth
from nuruk.cli import app
from nuruk.errors import NurukError
from nuruk.runner import augment, own_models

WEATHER = data.load("starter/weather.en")[["text", "label"]]
SMALL = "sentence-transformers/all-MiniLM-L6-v2"


def table_of(folder, rows, name="own.csv"):
    rows.to_csv(folder / name, index=False)
    return data.inspect_table(folder / name)


def test_the_split_is_by_label_and_near_duplicates_stay_together(tmp_path):
    again = WEATHER.assign(text="a " + WEATHER.text + " x").loc[lambda rows: rows.text.str.len() > 30]
    rare = pd.DataFrame({"text": ["the only one of its kind"], "label": "rare"})
    train, validation, test = data.trial_parts(table_of(tmp_path, pd.concat([WEATHER, again, rare])))
    assert [part.label.nunique() for part in (train, validation, test)] == [15, 14, 14]
    assert len(test) / (len(WEATHER) + len(again)) == pytest.approx(0.3, abs=0.04)
    assert not data.near_duplicates(train.text, [*validation.text, *test.text]).any()
    assert not data.near_duplicates(validation.text, test.text).any()


def test_a_test_file_is_used_whole_and_its_copies_leave_training(tmp_path):
    table, shouted = table_of(tmp_path, WEATHER), WEATHER[::7].map(str.upper)
    train, validation, test = data.trial_parts(table, table_of(tmp_path, shouted, "test.csv"))
    assert (len(test), set(test.label) <= set(train.label)) == (40, True)
    assert set(WEATHER.text[::7]).isdisjoint([*train.text, *validation.text])
    strange = table_of(tmp_path, shouted.assign(label=["odd", "even"] * 20), "test.csv")
    with pytest.raises(NurukError, match=r"test\.csv has labels that own\.csv lacks: 'odd'"):
        data.trial_parts(table, strange)
    with pytest.raises(NurukError, match="too small to split"):
        data.trial_parts(table_of(tmp_path, WEATHER.groupby("label").head(2)))


def test_quotas_keep_the_labels_shares_or_level_them():
    labels = pd.Series(["a"] * 60 + ["b"] * 30 + ["c"] * 10)
    assert growth.label_quotas(labels, growth.rows_to_add(labels, 0, False), False) == {
        "a": 120,
        "b": 60,
        "c": 20,
    }
    assert growth.label_quotas(labels, growth.rows_to_add(labels, 0, True), True) == {
        "a": 0,
        "b": 30,
        "c": 50,
    }
    assert growth.label_quotas(labels, 24, True) == {"a": 0, "b": 2, "c": 22}
    with pytest.raises(NurukError, match="nothing to balance"):
        growth.rows_to_add(pd.Series(list("abab")), 0, True)
    with pytest.raises(NurukError, match="limit"):
        growth.rows_to_add(labels, 10**9, False)


def test_each_label_takes_its_own_quota():
    rows = WEATHER.groupby("label").head(5).head(15).assign(source=lambda own: own.text, arm="any")
    quotas = dict(zip(rows.label.unique(), [0, 2, 9] * 5, strict=False))
    wanted = {label: min(quota, (rows.label == label).sum()) for label, quota in quotas.items() if quota}
    by_novelty = filters.mark_surplus(rows, WEATHER.tail(3), models.resolve(SMALL), quotas)
    for marked in (filters.mark_over_quota(rows, quotas, seed=0), by_novelty):
        assert filters.kept(marked).label.value_counts().to_dict() == wanted


def verdict_on(control, grown, rows=200):
    """Each arm is right on its seeds' given shares of the rows."""

    def measure(shares, seed):
        return pd.DataFrame({"accuracy": (np.arange(rows) < shares[seed] * rows).astype(float)})

    scores = experiment.compare(
        {"control": control, "grown": grown}, measure, len(grown), dataset="d", size=1
    )
    return evaluate.verdict(scores, "grown")


def test_the_three_words():
    assert verdict_on([0.7] * 5, [0.8] * 5).word == "helps"
    assert verdict_on([0.7] * 5, [0.6] * 5).word == "hurts"
    same = verdict_on([0.7] * 5, [0.7] * 5)
    assert (same.word, same.gain, same.test_rows_needed) == ("no evidence", 0, None)
    assert report.advice(same).startswith("Do not use")


def test_a_few_lucky_seeds_are_no_evidence():
    assert verdict_on([0.7] * 3, [0.71, 0.75, 0.85], rows=2000).word == "no evidence"
    with pytest.raises(NurukError, match="two seeds"):
        verdict_on([0.7], [0.9])


def test_the_rows_that_a_small_test_asks_for_do_settle_it():
    small = verdict_on([0.7] * 5, [0.75] * 5, rows=40)
    assert small.word == "no evidence"
    assert "Too small to tell" in report.headline(small, 0.3)
    assert verdict_on([0.7] * 5, [0.75] * 5, rows=small.test_rows_needed).word == "helps"


@pytest.mark.parametrize(("rows", "seed_noise"), [(30, 0.3), (90, 0), (300, 1)])
def test_without_a_true_gain_helps_is_said_at_most_one_time_in_twenty(rows, seed_noise):
    assert evaluate.false_helps(rows, 5, seed_noise, runs=200) <= 0.05


def test_korean_never_goes_to_an_english_model_by_default(tmp_path, monkeypatch):
    asked = []

    def unreachable(name):
        asked.append(name)
        raise NurukError("It is out of reach.")

    monkeypatch.setattr("nuruk.llm.load", unreachable)
    korean_labels = WEATHER.assign(label=["맑음", "흐림"] * 140)
    for rows in (data.load("starter/weather.ko"), korean_labels, WEATHER):
        table = table_of(tmp_path, rows)
        done = CliRunner().invoke(app, ["augment", str(tmp_path / "own.csv"), "--out", str(tmp_path / "out")])
        assert done.exit_code == 2
        assert all(way in done.stderr for way in ("--base-url", "--model FOLDER", "--no-llm"))
        classifier = own_models.choose([table], "auto", "none", "auto").classifier
        assert ("multilingual" in classifier.source) == (rows is not WEATHER)
    assert ["Qwen" in name for name in asked] == [True, True, False]


def test_another_language_is_not_taken_for_english(tmp_path):
    german = data.load("starter/translations").rename(columns={"de": "text", "group": "label"})
    with pytest.raises(NurukError, match=r"'de'.*--language"):
        own_models.choose([table_of(tmp_path, german)], "auto", "none", "auto")


def test_earlier_output_and_the_input_are_not_overwritten(tmp_path):
    file = tmp_path / "augmented.jsonl"
    WEATHER.to_json(file, orient="records", lines=True)
    table_of(tmp_path, WEATHER)
    before, command = file.read_bytes(), ["augment", "--no-llm", "--out", str(tmp_path)]
    assert "already holds" in CliRunner().invoke(app, [*command, str(tmp_path / "own.csv")]).stderr
    assert "is the input" in CliRunner().invoke(app, [*command, str(file), "--overwrite"]).stderr
    assert file.read_bytes() == before
    under_a_file = ["augment", str(file), "--out", str(file / "out")]
    assert "not a folder" in CliRunner().invoke(app, under_a_file).stderr


def test_a_dry_run_shows_the_requests_and_sends_and_writes_nothing(tmp_path, server):
    table_of(tmp_path, WEATHER)
    options = ["--model", "mock", "--base-url", server.url, "--rows", "140", "--dry-run"]
    command = [Path(sys.executable).with_name("nuruk"), "augment", "own.csv", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(
        part in done.stdout for part in ("requests", "tokens in", "Sentences of the kind", "140 to export")
    )
    assert (server.bodies, (tmp_path / "own_augmented").exists()) == ([], False)


TRICKY = {
    "=1+1": "=SUM(A1) will it rain {0}",
    "<script>": "<script>alert(1)</script> is it hot",
    "007": "-5 or +5 @home",
}


@pytest.mark.parametrize("balance", [False, True])
def test_a_whole_run_leaks_no_test_text_and_keeps_users_text_as_text(tmp_path, server, balance):
    names = dict(zip(WEATHER.label.unique(), TRICKY, strict=False))
    rows = WEATHER[WEATHER.label.isin(names)].replace({"label": names})
    test, own = rows.groupby("label").head(5), rows.groupby("label").tail(15)
    own = pd.concat(
        [
            own.drop(own.index[own.label == "007"][:5]),
            pd.Series(TRICKY).rename_axis("label").reset_index(name="text"),
        ]
    )
    table, _ = table_of(tmp_path, own, "내 파일 {0}.csv"), table_of(tmp_path, test, "test.csv")
    server.answer = lambda body: completion(
        f"1. =tell me the weather number {body['seed']}\n2. {test.text.iloc[0]}"
    )
    options = {
        "own_llm": augment.generator("mock", server.url, None, False),
        "substitute_model": "distilbert/distilroberta-base",
        "embedding_model": SMALL,
        "balance": balance,
        "verdict_seeds": 2,
        "verdict_max_steps": 2,
    }
    out = tmp_path / "out"
    augment.augment(tmp_path / table.name, tmp_path / "test.csv", out, options, overwrite=False)

    assert server.bodies
    assert not any(sentence in json.dumps(server.bodies) for sentence in test.text)
    exported = datasets.load_dataset(str(out), cache_dir=str(tmp_path / "cache"))["train"].to_pandas()
    originals, new = (exported[exported.origin == origin] for origin in ("original", "generated"))
    assert list(originals.text) == list(own.text)
    assert set(new.label) == ({"007"} if balance else set(TRICKY))
    assert list(new.source_row.map(table.rows.set_index("line").label)) == list(new.label)
    assert all(0 < scores["label_chance"] < 1 for scores in new.scores)
    assert set(new.text).isdisjoint([*test.text, *own.text])
    cells = (
        CalamineWorkbook.from_path(out / "augmented.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[:2] for row in cells[1:]] == exported[["text", "label"]].to_numpy().tolist()
    page = (out / "report.html").read_text(encoding="utf-8")
    assert ("<script" in page, "&lt;script&gt;" in page, "macro F1" in page) == (False, True, balance)
    assert any(f"<b>{word}</b>:" in page.partition("</h1>")[0] for word in ("Helps", "No evidence", "Hurts"))
    assert "<script" not in (out / "README.md").read_text(encoding="utf-8")
