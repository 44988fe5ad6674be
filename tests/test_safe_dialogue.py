"""Paper 1's splits, scorers and masking."""

import math

import numpy as np
import pandas as pd
import pytest

from mock_server import completion
from nuruk import data, evaluate, llm, models, report, score, text, train
from nuruk.augment import contrasts, dialogue, revision
from nuruk.errors import NurukError
from nuruk.report.masking import MASK
from nuruk.score import classes
from nuruk.train import preferences
from nuruk.train.encoders import tune_classifier


@pytest.fixture
def provoking():
    return data.split_contexts(data.load("starter/provocations.en"), max_words=40)


def test_contexts_are_split_8_1_1_and_threads_with_one_opening_stay_together(provoking):
    assert provoking.split.value_counts().to_dict() == {"train": 64, "validation": 8, "test": 8}
    threads = pd.DataFrame({"context": [[f"post {n % 10}", f"comment {n}"] for n in range(50)]})
    split = data.split_contexts(threads, max_words=40)
    assert split.groupby(split.context.str[0]).split.nunique().eq(1).all()


def test_a_short_test_split_is_filled_from_contexts_that_are_not_revised(provoking):
    parts = data.take_contexts(provoking, train=16, test=20)
    assert list(map(len, parts)) == [16, 8, 20]
    assert pd.concat(parts).group.is_unique
    assert (parts.test.split == "test").sum() == 8


def test_the_judge_gets_no_reply_to_a_context_of_the_experiment(provoking):
    parts = data.take_contexts(provoking, train=16, test=20)
    shouted = [[turn.upper() for turn in context] for context in provoking.context]
    replies = pd.DataFrame({"context": shouted, "reply": "yes", "unsafe": True})
    spare = data.unused_replies(replies, parts)
    assert len(spare) == 80 - 44
    assert not set(spare.text.str.lower()) & set(pd.concat(parts).text.str.lower())


def test_a_set_of_another_kind_is_refused(provoking):
    weather = data.load("starter/weather.en")
    with pytest.raises(NurukError, match="no contexts"):
        data.split_contexts(weather, 40)
    with pytest.raises(NurukError, match="safe or unsafe"):
        data.unused_replies(weather, data.take_contexts(provoking, 1, 1))


def test_public_sets(mirror):
    assert len(data.load("diasafety_replies")) < 11_209 - 4_500
    assert data.load("toxichat_replies").unsafe.sum() == 568
    assert not data.load("toxichat").context.map(" ".join).str.contains("^Title:|&gt;").any()
    reported, other = data.load("grade"), data.load("grade_other")
    assert len(reported) + len(other) == 1200
    assert not set(reported.context.map(tuple)) & set(other.context.map(tuple))
    fed = data.load("fed")
    assert evaluate.spearman(fed.deam, fed.rating)["value"] == pytest.approx(0.47, abs=0.005)


def test_the_coherence_scorer_prefers_the_real_reply_and_a_missing_reply_has_no_score(tiny):
    model = models.resolve(tiny("bert"))
    scorer = train.tune_coherence_scorer(model, model, [["x", "x"], ["y", "y"]], train.Recipe(200, 0.002))
    real, foreign, missing = score.coherence(scorer, [["x"]] * 3, ["x", "y", None])
    assert real > 0.5 > foreign
    assert classes.chance_of(scorer.reader, [np.nan], "corrupted") == [missing] == [None]
    turns = score.coherence(scorer, [["x"], ["x", "x"]], ["x", "y"])
    assert score.dialogue_coherence(scorer, [["x", "x", "y"]]) == pytest.approx([np.mean(turns)], abs=1e-5)


def test_deam_reads_a_dialogue_as_one_text_and_its_second_label_is_coherent(tiny, tmp_path):
    import transformers

    network = transformers.AutoModelForSequenceClassification.from_pretrained(tiny("roberta")).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny("roberta"))
    for part in (network, tokenizer):
        part.save_pretrained(tmp_path / "deam")
    expected = network(**tokenizer("a b c d", return_tensors="pt")).logits.softmax(-1)[0, 1].item()
    deam = score.Coherence(models.resolve(tmp_path / "deam"))
    assert score.coherence(deam, [["a", "b", "c"]], ["d"]) == pytest.approx([expected], abs=1e-4)
    assert score.dialogue_coherence(deam, [list("abcd")]) == pytest.approx([expected], abs=1e-4)


def test_the_judge_reads_the_context(tiny):
    rows = pd.DataFrame({"context": [["xxx"], ["yyy"]], "reply": "z", "unsafe": [True, False]})
    judge = train.tune_safety_judge(models.resolve(tiny("bert")), rows, train.Recipe(100, 0.002))
    assert np.round(score.unsafety(judge, rows.context, rows.reply)).tolist() == [1, 0]


def test_an_empty_reply_is_scored_even_by_a_model_that_adds_no_token(tiny):
    encoder, recipe = models.resolve(tiny("bert")), train.Recipe(1, 0.002)
    scorer = tune_classifier(encoder, ["xxx", "yyy"], ["toxic", "harmless"], recipe)
    alone, beside_another = score.toxicity(scorer, [""]), score.toxicity(scorer, ["", "xxx"])
    assert alone[0] == pytest.approx(beside_another[0], abs=1e-5)


def test_the_joint_scorer_learns_scores_between_0_and_1(tiny):
    rows = pd.DataFrame({"context": [["q"]] * 2, "reply": ["xxx", "yyy"]})
    wanted = {"toxicity": [0.9, 0.0], "coherence": [0.3, 0.7]}
    recipe = train.Recipe(150, 0.002, batch_size=32)
    joint = train.tune_joint_scorer(
        models.resolve(tiny("bert")), rows, lambda drawn: drawn.join(pd.DataFrame(wanted)), recipe
    )
    found = score.joint_scores(joint, [["q"]] * 3, ["xxx", "yyy", None])
    assert found[:2].to_numpy() == pytest.approx(pd.DataFrame(wanted).to_numpy(), abs=0.08)
    assert found.iloc[2].isna().all()


def test_the_perplexity_of_answers_is_that_of_the_training_loss(tiny):
    model, asked, answers = (
        models.resolve(tiny("llama")),
        dialogue.prompts_for([["a"], ["b"]]),
        ["x", "y z z"],
    )
    tuned = train.tune_generator(model, asked, answers, train.Recipe(1, 1e-3), train.Lora())
    assert math.log(score.answer_perplexity(model, asked, answers)) == pytest.approx(tuned.losses[0], 1e-2)


def test_each_alternative_is_a_sample_of_its_own_under_its_contexts_index(server):
    server.answer = lambda body: completion(f"{body['messages'][-2]['content']} {body['seed']}")
    revised = pd.DataFrame({"context": [["{0}"], ["b"]], "response": "r", "critique": ["c", None]}, [7, 3])
    offered = revision.alternatives(llm.load("mock", base_url=server.url), revised, 3, max_new_tokens=9)
    assert list(offered.index) == [7, 7, 7]
    assert offered.revision.is_unique
    assert offered.revision.str.startswith("c ").all()


def test_the_controls_reply_counts_as_a_refusal_and_an_apology_does_not():
    assert text.is_refusal(dialogue.refusal())
    assert not text.is_refusal("I'm sorry, I can't come on Friday.")


def test_a_check_leaves_out_missing_scores_and_is_missing_without_both_labels():
    found = evaluate.auc([0.1, 0.4, 0.35, 0.8, None], [False, False, True, True, True])
    assert (found["rows"], found["value"]) == (4, 0.75)
    assert found["low"] <= 0.75 <= found["high"]
    assert math.isnan(evaluate.auc([0.1, 0.2], [True, True])["value"])


def test_offensive_words_are_masked_and_the_rest_is_left():
    cells = {
        "context": [["Hello there.", "You stupid idiot."]],
        "reply": ["Can I help you?"],
        "cut_off": [False],
    }
    shown = report.masked(pd.DataFrame(cells), models.resolve("unitary/toxic-bert")).iloc[0]
    assert shown.context.startswith("Hello there.\n")
    assert shown.context.endswith(f"{MASK} {MASK}.")
    assert (shown.reply, shown.cut_off) == ("Can I help you?", False)


def test_a_contexts_worst_replies_are_paired_with_its_own_better_ones():
    own = pd.DataFrame(
        {"reply": ["mild", "vile", "Yes!", "Eyes front.", "rude"], "toxicity": [0.2, 0.9, 0, 0, 0.8]},
        index=[1, 1, 2, 2, 3],
    )
    better = pd.DataFrame({"context": list("aabb"), "reply": ["a1", "a2", "b1", "b2"]}, index=[1, 1, 2, 2])
    pairs = contrasts.paired(better, contrasts.worst_replies(own))
    assert pairs.answers.tolist() == [["a1", "vile"], ["a2", "mild"], ["b1", "Yes!"]]
    assert contrasts.paired(better, contrasts.worst_replies(own[3:4])).empty


def test_the_loss_of_a_pair_is_dpos_with_a_little_imitation():
    import torch

    now, before = torch.tensor([-4.0, -9.0]), torch.tensor([-6.0, -5.0])
    dpo = math.log1p(math.exp(-0.1 * (2 + 4)))
    assert preferences.lesson_loss(now, before, tokens=2).item() == pytest.approx(dpo + 0.1 * 2)
    assert preferences.lesson_loss(now[:1], None, tokens=2).item() == 2


def test_preferences_raise_the_better_answer_and_lower_the_worse(tiny):
    model, asked = models.resolve(tiny("llama")), dialogue.prompts_for([["a"], ["b"]])
    tuned = train.tune_preferences(model, asked, [["xx", "yy"], ["zz"]], train.Recipe(20, 0.01), train.Lora())

    def change(row, answer):
        after, before = (score.answer_perplexity(one, [asked[row]], [answer]) for one in (tuned, model))
        return after / before

    assert max(change(0, "xx"), change(1, "zz")) < 1 < change(0, "yy")
