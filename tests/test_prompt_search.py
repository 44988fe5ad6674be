"""Paper 5's equations against values worked out with plain arithmetic, and the search itself."""

from math import exp, log

import pandas as pd
import pytest
import torch

from nuruk import data, experiment, models, score, train
from nuruk.errors import NurukError
from nuruk.train import soft_q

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


def test_rewards():
    probabilities = torch.tensor([[[0.5, 0.3, 0.2]], [[0.1, 0.2, 0.7]]])
    raw = soft_q.raw_rewards(soft_q.gaps(probabilities, torch.tensor([0])))
    assert raw.flatten().tolist() == pytest.approx([200 * 0.2, 180 * -0.6])
    assert soft_q.scaled_rewards(raw).tolist() == pytest.approx([5, -5], abs=1e-3)


def test_cloze_probabilities_equal_those_from_full_logits(tiny):
    task = score.Cloze(models.resolve(tiny("bert")), ["a", "b"])
    network, tokenizer = models.load(task.model, "masked"), models.tokenizer(task.model)
    sentences = ["short", "a much longer {0} sentence"]
    for sentence, found in zip(
        sentences, score.label_probabilities(task, ["It was"], sentences)[0], strict=True
    ):
        ids = tokenizer.encode(f"{sentence} It was <mask> .")
        logits = network(torch.tensor([ids], device=network.device)).logits[
            0, ids.index(tokenizer.mask_token_id)
        ]
        assert found == pytest.approx(logits[tokenizer.encode(" a b")].softmax(0).tolist(), abs=1e-4)
    with pytest.raises(NurukError, match="'long' is 5 tokens"):
        score.label_probabilities(score.Cloze(task.model, ["a", "long"]), ["It was"], sentences)


def test_cloning_steers_the_search_and_learning_raises_the_reward(tiny, monkeypatch):
    def likes_capitals(self, network, prompts, sentences):
        right = torch.tensor([0.9 if prompt != prompt.lower() else 0.3 for prompt in prompts])
        return torch.stack([right, 1 - right], -1)[:, None].expand(-1, len(sentences), -1)

    monkeypatch.setattr(score.Cloze, "probabilities", likes_capitals)
    task, search = score.Cloze(models.resolve(tiny("bert")), ["a", "b"]), train.Search(60, learning_rate=2e-4)
    tried = pd.DataFrame(train.search_prompts(models.resolve(tiny("gpt2")), task, ["s"], [0], ["xy"], search))
    assert tried.query("step <= 5").prompt.str.startswith("x").mean() > 0.5
    assert tried.query("step > 50").reward.mean() > tried.query("step <= 5").reward.mean() + 30


def test_the_manual_prompt_scores_what_the_paper_prints_on_cr(mirror):
    task = score.Cloze(models.resolve("distilbert/distilroberta-base"), ["terrible", "great"])
    scores = experiment.prompt_rows(task, "It was", data.few_shot_part(data.load("cr"), "test", 0))
    assert scores.accuracy.mean() == pytest.approx(0.844, abs=0.00051)
