"""The paper and korean profiles: their files, their dry run, and (with --slow) every notebook under them."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

import korean_model
import paper_stand_ins
from nuruk import cli, data, paths, text, train
from nuruk.runner import memory, parameters
from test_notebooks import EXPECTED

SIZES = yaml.safe_load(Path(__file__).with_name("profile_sizes.yaml").read_text())
# Enough for the toxicity scorer to learn, and for some of a weak teacher's revisions to pass it.
KOREAN_SIZES = {"dialogues": 2500, "toxicity_steps": 150, "coherence_steps": 10, "train_contexts": 24}
MODEL_ENDINGS = ("_model", "_llm", "_llms")
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def planned(profile):
    plans, problems = parameters.plan(list(EXPECTED), parameters.read_profile(profile)[1], {})
    assert problems == []
    return plans


def test_paper_sets_every_parameter_of_the_papers_and_marks_where_it_comes_from():
    lines = (paths.NOTEBOOKS / "profiles/paper.yaml").read_text(encoding="utf-8").splitlines()
    marked = {found[1] for line in lines if (found := re.match(r"(\w+):.*  # (paper|chosen|yours)\b", line))}
    assert marked == set(parameters.read_profile("paper")[1])
    assert {name for number in list(EXPECTED)[:5] for name in parameters.defaults(number)} <= marked


@pytest.mark.parametrize("profile", ["paper", "korean"])
def test_no_starter_data_is_left_in_a_profile(profile):
    assert "starter/" not in json.dumps(planned(profile))


def test_korean_leaves_no_english_model_or_prompt():
    values = {name: value for plan in planned("korean").values() for name, value in plan.items()}
    assert {value for name, value in values.items() if name.endswith("_language")} == {"ko", "auto"}
    named = pd.Series([value for name, value in values.items() if name.endswith(MODEL_ENDINGS)]).explode()
    assert set(named) - set(memory.shapes()) == {ENCODER, "FacebookAI/xlm-roberta-base"}
    assert {text.language_of(values[name]) for name in ("manual_prompt", "translation_request")} == {"ko"}


@pytest.mark.parametrize(
    ("name", "published"),
    [("huggyllama/llama-13b", 13_015_864_320), ("K-intelligence/Midm-2.0-Mini-Instruct", 2_305_517_312)],
)
def test_a_listed_shape_gives_the_published_number_of_weights(name, published):
    assert memory.estimate(memory.published_config(name), memory.Use()).weights == published


def test_the_papers_adapter_fits_80_gb_and_one_on_every_layer_would_not():
    config, papers = memory.published_config("huggyllama/llama-13b"), planned("paper")["01"]
    everywhere = memory.Use("LoRA", train.Lora(rank=1024))
    needs = [
        memory.estimate(config, use).gigabytes
        for use in (memory.use_of("dialogue_model", papers), everywhere)
    ]
    assert 26 + 13 < needs[0] < 80 < needs[1]


def test_a_dry_run_lists_what_is_there_what_is_not_and_the_memory(tiny, tmp_path, mirror):
    given = {name: tiny("bert") for name in planned("paper")["01"] if name.endswith("_model")}
    given |= {"dialogue_model": tiny("llama"), "teacher_llm": tmp_path / "absent"}
    del given["coherence_model"]
    options = [word for name, value in given.items() for word in ("-p", name, str(value))]
    result = CliRunner().invoke(cli.app, ["run", "paper", "01", "--dry-run", *options])
    wanted = [
        r"at hand +dialogue_data: dailydialog",
        r"at hand +dialogue_model: \S+llama +\(.*LoRA: \d+ GB",
        r"missing +provoking_data: bad\s+Download https://parl.ai",
        r"missing +teacher_llm",
        r"missing +coherence_model: \?\s+Yours to name",
        r"GPU memory: about \d+ GB",
        "dialogue_rank=1024",
    ]
    assert (result.exit_code, [one for one in wanted if not re.search(one, result.output)]) == (2, [])


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """With one store, so that the runs against a server reuse the tuning of the local ones."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("profiles")
        patch.setenv("NURUK_HOME", str(folder / "home"))
        patch.setenv("HF_DATASETS_CACHE", str(folder / "datasets"))
        yield folder


@pytest.fixture(autouse=True)
def home(root):
    return root / "home"


def run(profile, number, folder, names, sizes):
    """`names` may hold only data locations and model ids."""
    assert all(name.endswith(("_data", *MODEL_ENDINGS)) for name in names)
    command = [Path(sys.executable).with_name("nuruk"), "run", profile, number]
    for name, value in (SIZES | sizes | names).items():
        if name in parameters.defaults(number):
            command += ["-p", name, str(value) if isinstance(value, str | Path) else json.dumps(value)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    results = pd.read_csv(folder / f"figures/{profile}/{number}_results.csv")
    assert set(results.arm) == EXPECTED[number][1]
    assert results.value.notna().all()
    return json.loads((folder / f"figures/{profile}/{number}_run.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def stand_ins(root):
    return paper_stand_ins.tiny_ids(root) | paper_stand_ins.data_places(root)


@pytest.mark.slow
@pytest.mark.parametrize("number", EXPECTED)
def test_a_notebook_runs_under_paper(number, mirror, stand_ins, server, tmp_path):
    server.answer = paper_stand_ins.scored_paraphrases
    server.models = [{"id": name} for name in ("first", "second", "third")]
    servers = [{"model": listed["id"], "base_url": server.url} for listed in server.models]
    names = stand_ins | {"paraphrase_llms": servers, "sentiment_data": ["starter/reviews.en"]}
    names |= {"korean_tagger_data": "starter/dialogues.ko", "translation_data": "starter/translations"}
    run("paper", number, tmp_path, names, {})


@pytest.fixture(scope="module")
def gemma(root):
    return str(korean_model.as_folder(root))


@pytest.fixture
def served(number, tmp_path):
    options = korean_model.NO_COPYING if number == "01" else ()
    with korean_model.served(tmp_path, "-c", "16384", *options) as url:
        yield {"model": "served", "base_url": url, "concurrency": 4}


def korean_names(local, untuned):
    names = {name: ENCODER for plan in planned("korean").values() for name in plan if name.endswith("_model")}
    for name in ("substitute_model", "task_model", "transfer_model", "korean_model"):
        names[name] = "FacebookAI/xlm-roberta-base"
    # The weak model takes seconds a sentence, so it gets few and short ones to translate.
    names |= {"task_data": ["app_reviews", "trec"], "translation_data": "starter/translations"}
    tuned = ("dialogue_model", "generator_llm", "instruction_model", "policy_model", "fluency_model")
    roles = ("teacher_llm", "best_llm", "translator_llm", "example_llm", "own_llm")
    return (
        names
        | dict.fromkeys(tuned, local)
        | dict.fromkeys(roles, untuned)
        | {"paraphrase_llms": [untuned] * 3}
    )


@pytest.mark.slow
@pytest.mark.parametrize("way", ["local", "served"])
@pytest.mark.parametrize("number", EXPECTED)
def test_a_notebook_runs_under_korean(number, way, mirror, gemma, request, tmp_path):
    if (number, way) == ("05", "served"):
        pytest.skip("notebook 05 reads logits, so it has no use for a server")
    untuned = gemma if way == "local" else request.getfixturevalue("served")
    if (number, way) == ("01", "local"):
        untuned = korean_model.taught_to_reply(gemma)
    names = korean_names(gemma, untuned)
    if number == "05":
        reviews = tmp_path / "reviews.csv"  # a part, since no parameter cuts its test set
        data.load("nsmc").groupby("label").head(50)[["text", "label"]].to_csv(reviews, index=False)
        names["sentiment_data"] = [str(reviews)]
    record = run("korean", number, tmp_path, names, KOREAN_SIZES)
    assert way == "local" or record["generation"]["served"]["done"] > 0
