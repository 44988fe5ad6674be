import unicodedata
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU
from sklearn.metrics import f1_score

from nuruk import evaluate, experiment
from nuruk.errors import NurukError


def test_a_korean_sentence_scores_100_against_itself():
    sentence = "오늘 동대문에 눈이 올까요?"
    scores = evaluate.overlap_scores([unicodedata.normalize("NFD", sentence)], [sentence], language="ko")
    assert scores == pytest.approx({"bleu1": 100, "rouge1": 100, "rouge2": 100})


def test_korean_is_counted_in_morphemes():
    assert evaluate.overlap_scores(["서울에"], ["서울은"], language="ko")["rouge1"] == pytest.approx(50)


def test_english_scores_equal_the_libraries_own():
    ours, theirs = ["the cat sat down", "a dog a dog"], ["the cat sat on the mat", "a big dog"]
    rouge = [RougeScorer(["rouge1", "rouge2"]).score(*pair) for pair in zip(theirs, ours, strict=True)]
    expected = {name: 50 * sum(row[name].fmeasure for row in rouge) for name in ("rouge1", "rouge2")}
    expected["bleu1"] = BLEU(max_ngram_order=1).corpus_score(ours, [theirs]).score
    assert evaluate.overlap_scores(ours, theirs, language="en") == pytest.approx(expected)


def test_no_prediction_scores_nothing_and_unequal_lists_are_refused():
    assert evaluate.overlap_scores([None, ""], ["비", "눈"]) == {"bleu1": 0, "rouge1": 0, "rouge2": 0}
    with pytest.raises(NurukError):
        evaluate.overlap_scores(["비"], [])


def test_summaries():
    rows = evaluate.classification_rows(list("aaab"), list("aabb"))
    scores = experiment.compare({"arm": rows}, lambda arm, seed: arm, 2, dataset="d", size=4)
    results = evaluate.summarise(scores, ["accuracy", "macro_f1"])
    assert list(results.columns) == ["dataset", "arm", "size", "seed", "metric", "value"]
    assert list(results.value) == pytest.approx([0.75, (4 / 5 + 2 / 3) / 2] * 2)
    assert evaluate.span_f1([[(0, 2), (5, 6)], []], [[(0, 2)], [(5, 6)]]) == 0.5


def compared(arms, seeds=1, groups=None):
    def measure(values, seed):
        return pd.DataFrame({"m": values(seed)})

    scores = experiment.compare(arms, measure, seeds, dataset="d", size=1, groups=groups)
    return evaluate.differences(scores, "m", "control").iloc[0]


NOISE = np.random.default_rng(0).normal(size=400)


def test_pairing_finds_a_small_steady_gain_under_noise_that_is_shared():
    gain = compared({"control": lambda seed: NOISE, "new": lambda seed: NOISE + 0.01})
    assert (gain.low, gain.high, gain.verdict) == (pytest.approx(0.01), pytest.approx(0.01), "higher")


def test_the_interval_matches_theory_and_widens_for_groups_and_for_seeds():
    arms = {"control": lambda seed: 0 * NOISE, "new": lambda seed: np.repeat(NOISE[:100], 4)}
    alone, grouped = compared(arms), compared(arms, groups=np.arange(400) // 4)
    assert alone.high - alone.low == pytest.approx(2 * 1.96 * NOISE[:100].std() / 20, rel=0.1)
    assert grouped.high - grouped.low == pytest.approx(2 * (alone.high - alone.low), rel=0.15)
    erratic = {"control": lambda seed: NOISE, "new": lambda seed: NOISE + [0.5, -0.2, 0.1][seed]}
    assert compared(erratic, seeds=3).verdict == "undecided"


def test_arms_are_paired_within_each_total():
    scores = pd.DataFrame(
        {
            "dataset": "d",
            "size": 2,
            "total": total,
            "arm": arm,
            "seed": 0,
            "row": 0,
            "group": 0,
            "accuracy": value,
        }
        for total, arm, value in [(4, "control", 0), (4, "new", 1), (8, "control", 1), (8, "new", 1)]
    )
    assert evaluate.differences(scores, "accuracy", "control")[["total", "value"]].to_numpy().tolist() == [
        [4, 1],
        [8, 0],
    ]
    assert list(evaluate.summarise(scores, ["accuracy"]).total) == [4, 4, 8, 8]


def test_the_interval_of_macro_f1_is_that_of_a_plain_bootstrap(monkeypatch):
    bootstrap = import_module("nuruk.evaluate.intervals")
    monkeypatch.setattr(bootstrap, "DRAWS", 30)
    generator = np.random.default_rng(1)
    labels, groups = generator.choice(list("aaaabbc"), 200), np.arange(200) // 4

    def measure(skill, seed):
        guesses = np.where(generator.random(200) < skill, labels, generator.choice(list("abcd"), 200))
        return evaluate.classification_rows(guesses, labels)

    scores = experiment.compare({"control": 0.5, "x": 0.7}, measure, 2, dataset="d", size=1, groups=groups)
    runs = {run: rows.predicted.to_numpy() for run, rows in scores.groupby(["arm", "seed"])}

    def gain(seeds, rows):
        f1 = {run: f1_score(labels[rows], guesses[rows], average="macro") for run, guesses in runs.items()}
        return np.mean([f1["x", seed] - f1["control", seed] for seed in seeds])

    drawn = zip(*(counts[1:].astype(int) for counts in bootstrap._weights(2, 50)), strict=True)
    plain = [
        gain(np.repeat([0, 1], seeds), np.repeat(np.arange(200), times[groups])) for seeds, times in drawn
    ]
    ours = evaluate.differences(scores, "macro_f1", "control").iloc[0]
    assert ours.value == pytest.approx(gain([0, 1], np.arange(200)))
    assert [ours.low, ours.high] == pytest.approx(np.percentile(plain, [2.5, 97.5]))
