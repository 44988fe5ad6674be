"""Paper 5's equations against values worked out with plain arithmetic, and the search itself."""

from math import exp, log

import numpy as np
import pandas as pd
import pytest
import torch

from nuruk import data, models, score, train
from nuruk.errors import NurukError
from nuruk.score import cloze
from nuruk.train import probe, rewards, soft_q
from nuruk.train.policy import Policy

Q = [[[1.0, 2.0], [0.0, 3.0]]]
TOKENS = torch.tensor([[0, 1]])


def test_cloning_loss_is_the_negative_log_likelihood():
    expected = -(log(exp(1) / (exp(1) + exp(2))) + log(exp(3) / (1 + exp(3)))) / 2
    assert soft_q.cloning_loss(torch.tensor(Q), TOKENS).item() == pytest.approx(expected)


@pytest.mark.parametrize("beta", [1.0, 2.0])
def test_soft_q_loss_and_that_no_gradient_reaches_the_target(beta):
    q, next_value = torch.tensor(Q, requires_grad=True), beta * log(1 + exp(3 / beta))
    loss = soft_q.soft_q_loss(q, TOKENS, torch.tensor([5.0]), beta)
    loss.backward()
    assert loss.item() == pytest.approx(((1 - next_value) ** 2 + (3 - 5) ** 2) / 2)
    assert q.grad.flatten().tolist() == pytest.approx([1 - next_value, 0, 0, 3 - 5])


def test_token_rewards_add_to_each_target():
    loss = soft_q.soft_q_loss(
        torch.tensor(Q), TOKENS, torch.tensor([5.0]), token_rewards=torch.tensor([[-1, -2]])
    )
    assert loss.item() == pytest.approx(((1 - log(1 + exp(3)) + 1) ** 2 + (3 - 5 + 2) ** 2) / 2)


@pytest.mark.parametrize("prior", [0, 0.5])
def test_the_policy_is_equations_2_and_3(tiny, prior):
    model = models.resolve(tiny("gpt2"))
    policy, network = Policy(model, 3, prior), models.load(model, "generator").float().cpu()
    state = (
        network(torch.tensor([[1, 7, 8]]), output_hidden_states=True)
        .hidden_states[-1][0, -1]
        .detach()
        .numpy()
    )
    words = network.lm_head.weight.detach().numpy()
    untrained = policy.q_values([(7, 8)])[0].softmax(-1)[0].detach().cpu().numpy()
    weights = np.exp(prior * words @ state)
    assert untrained == pytest.approx(weights / weights.sum(), rel=0.01)

    for weight in policy.mlp.parameters():
        torch.nn.init.normal_(weight, std=0.05)
    first, first_bias, last, last_bias = (weight.detach().cpu().numpy() for weight in policy.mlp.parameters())
    scaled = (state - policy.centre.cpu().numpy()) / policy.spread.cpu().numpy()
    z = last @ np.maximum(first @ scaled + first_bias, 0) + last_bias
    expected = words @ z + (np.log(weights / weights.sum()) if prior else 0)
    assert policy.q_values([(7, 8)])[0][0].tolist() == pytest.approx(expected, abs=0.01)


def test_rewards():
    probabilities = torch.tensor([[[0.5, 0.3, 0.2]], [[0.1, 0.2, 0.7]]])
    raw = soft_q.raw_rewards(soft_q.gaps(probabilities, torch.tensor([0])))
    assert raw.flatten().tolist() == pytest.approx([200 * 0.2, 180 * -0.6])
    assert soft_q.scaled_rewards(raw).tolist() == pytest.approx([5, -5], abs=1e-3)


@pytest.mark.parametrize("architecture", ["bert", "mpnet", "gpt2", "sliding"])
def test_cloze_scores_equal_those_from_full_logits(tiny, exact, architecture):
    task = score.Cloze(models.resolve(tiny(architecture)), ["a", "b"])
    head, tokenizer = models.language_head(task.model), models.tokenizer(task.model)
    network = models.load(task.model, head).float().cpu()
    sentences = ["short", "a much longer {0} sentence"]
    found = zip(
        score.label_probabilities(task, ["It was"], sentences)[0],
        cloze.blank_states(task, "It was", sentences),
        sentences,
        strict=True,
    )
    for probabilities, state, sentence in found:
        ids = tokenizer.encode(f"{sentence} It was" + (" <mask> ." if head == "masked" else ""))
        logits = network(torch.tensor([ids])).logits[0, -3 if head == "masked" else -1]
        assert probabilities == pytest.approx(logits[tokenizer.encode(" a b")].softmax(0).tolist(), abs=0.01)
        from_state = network.get_output_embeddings()(torch.tensor(state).float())
        assert from_state.tolist() == pytest.approx(logits.tolist(), abs=0.05)


@pytest.mark.parametrize("architecture", ["bert", "gpt2"])
def test_text_that_looks_like_a_blank_is_not_one(tiny, architecture):
    task = score.Cloze(models.resolve(tiny(architecture)), ["a", "b"])
    assert score.label_logits(task, ["<mask>", "", "\0"], ["<mask> x", " ", "\0"]).shape == (3, 3, 2)


def test_bad_verbalizers_and_models_are_named(tiny):
    model = models.resolve(tiny("bert"))
    for words, message in [(["a", "long"], "'long' is 5 tokens"), (["a", " a"], "the same token")]:
        with pytest.raises(NurukError, match=message):
            score.label_logits(score.Cloze(model, words), ["It was"], ["x"])
    with pytest.raises(NurukError, match=r"2 verbalizers for 3 labels.*x, y, z"):
        score.Cloze(model, ["a", "b"]).check(["x", "y", "z"])
    with pytest.raises(NurukError, match="longer"):
        score.label_logits(score.Cloze(model, ["a", "b"]), ["It was"], ["x" * 200])
    with pytest.raises(NurukError, match="seq2seq"):
        score.label_logits(score.Cloze(models.resolve(tiny("t5")), ["a", "b"]), ["It was"], ["x"])
    with pytest.raises(NurukError, match="left-to-right"):
        Policy(model, 3, 0)


@pytest.fixture
def likes_capitals(monkeypatch):
    """A task of three labels, with each sentence starting with its label. Returns the calls made."""
    calls = []

    def probabilities(task, prompts, sentences):
        calls.append((*prompts, len(sentences)))
        right = 0.9 if prompts[0] != prompts[0].lower() else 0.3
        return np.array(
            [[np.where(np.arange(3) == int(text[0]), right, (1 - right) / 2) for text in sentences]]
        )

    monkeypatch.setattr(cloze, "label_probabilities", probabilities)
    return calls


def test_a_prompt_is_scored_once_and_a_hopeless_one_on_few_sentences(likes_capitals):
    labels = [0, 1, 2] * 4
    scorer = rewards.Rewards(None, [f"{label}" + "x" * row for row, label in enumerate(labels)], labels, 3)
    assert scorer.first == [3, 4, 5]
    found = scorer(["bad", "Good", "bad", "worse"])
    assert found.tolist() == [pytest.approx([reward] * 12) for reward in (-9, 170, -9, -9)]
    assert scorer(["Good", "bad"]).equal(found[1:3])
    assert likes_capitals == [("bad", 3), ("Good", 3), ("worse", 3), ("Good", 9)]
    assert scorer.log_loss == {"Good": pytest.approx(-log(0.9))}


def test_cloning_steers_the_search_and_only_learning_raises_the_reward(tiny, likes_capitals):
    policy, task = models.resolve(tiny("gpt2")), score.Cloze(models.resolve(tiny("bert")), ["a", "b"])

    def search(examples, rate):
        settings = train.Search(40, learning_rate=rate)
        return pd.DataFrame(train.search_prompts(policy, task, ["0"], [0], examples, settings))

    guided, control, plain = search(["xy"], 2e-4), search(["xy"], 0), search([], 0)
    assert len(guided) == len(control) == len(plain) == 40 * 16
    assert list(guided.prompt[:16]) == list(control.prompt[:16])
    assert control.prompt.str.startswith("xy").mean() > 0.5 > 0.1 > plain.prompt.str.startswith("x").mean()
    assert guided.query("step > 30").reward.mean() > control.query("step > 30").reward.mean() + 30
    favourites = train.favourite_words(policy, ["xy"], train.Search(1), 1)
    assert [row["word"] for row in favourites[:2]] == ["x", "y"]


def test_the_probes_error_is_that_of_leaving_each_row_out():
    from sklearn.linear_model import Ridge

    states, labels = np.random.default_rng(0).normal(size=(9, 20)), [0, 1, 2] * 3
    fitted, targets = probe.fit_probe(states, labels), np.eye(3)[labels]
    left_out = [
        Ridge(fitted.alpha_)
        .fit(np.delete(states, row, 0), np.delete(targets, row, 0))
        .predict(states[[row]])[0]
        for row in range(9)
    ]
    assert -fitted.best_score_ == pytest.approx(((left_out - targets) ** 2).mean())
    assert probe.fit_probe(100 * states, labels).best_score_ == pytest.approx(fitted.best_score_)


def test_growing_changes_one_word_at_a_time_and_takes_no_obscene_one(tiny, monkeypatch):
    monkeypatch.setattr(probe, "likely_words", lambda model, texts, count: ["Fucking", "p", "q", "r"])
    task = score.Cloze(models.resolve(tiny("gpt2")), ["a", "b", "c"])
    rows = pd.DataFrame({"text": ["xxxx", "yyyy", "zzzz"] * 4, "label": [0, 1, 2] * 4})
    errors = train.grow_prompts(task, "It was", rows, 2)
    assert errors.is_monotonic_increasing
    assert len(errors) == 6
    assert {"It was p", "It was q"} < set(errors.index)
    assert set(" ".join(errors.index).split()) == {"It", "was", "p", "q"}
    scores = train.probe_scores(task, errors.index[:2], rows, ["zzzz", "xxxx", "yyyy"])
    assert scores.argmax(1).tolist() == [2, 0, 1]


def test_perplexity_is_that_of_transformers(tiny):
    model, texts = models.resolve(tiny("gpt2")), ["It was good.", "It was"]
    network = models.load(model, "generator").float().cpu()
    rows = [torch.tensor([[1, *models.tokenizer(model).encode(text)]]) for text in texts]
    expected = [network(ids, labels=ids).loss.exp().item() for ids in rows]
    assert score.perplexity(model, texts) == pytest.approx(expected, rel=0.02)


def test_the_manual_prompt_scores_what_the_paper_prints_on_cr(mirror):
    task = score.Cloze(models.resolve("distilbert/distilroberta-base"), ["terrible", "great"])
    test = data.few_shot_part(data.load("cr"), "test", 0)
    predicted = score.label_logits(task, ["It was"], test.text)[0].argmax(1)
    assert (predicted == test.label).mean() == pytest.approx(0.844, abs=0.00051)
