from dataclasses import replace

import pytest
import torch

from nuruk import batching, llm, models, score, train
from nuruk.errors import NurukError
from nuruk.llm import answers, formatting
from nuruk.score import spans
from nuruk.train import generators, loop
from nuruk.train.checkpoints import BestCheckpoint

PROMPTS, ANSWERS = ["one?", "and two?"], ["yes", "비"]
RECIPE = train.Recipe(steps=80, learning_rate=0.01)


def answers_of(model):
    return llm.load(model).generate(PROMPTS, max_new_tokens=12, temperature=0)


def turns(*contents):
    return [
        {"role": ("user", "assistant")[at % 2], "content": content} for at, content in enumerate(contents)
    ]


@pytest.mark.parametrize(
    ("architecture", "lora"),
    [
        ("llama", train.Lora()),
        ("neox", train.Lora()),
        ("gpt2", train.Lora()),
        ("t5", train.Lora()),
        ("t5", None),
    ],
)
def test_a_tuned_model_gives_its_answers_and_stops(tiny, architecture, lora):
    """The causal tokenisers pad with the end token, and GPT-NeoX's hands out token types."""
    recipe = replace(RECIPE, steps=250) if (architecture, bool(lora)) == ("t5", True) else RECIPE
    tuned = train.tune_generator(models.resolve(tiny(architecture)), PROMPTS, ANSWERS, recipe, lora)
    assert [(reply.text, reply.finish_reason) for reply in answers_of(tuned.model)] == [
        (a, "stop") for a in ANSWERS
    ]


def test_the_loss_is_that_of_transformers_on_the_answers_only(tiny, exact, monkeypatch):
    model = models.resolve(tiny("llama"))
    tokenizer, network = models.tokenizer(model), models.load(model, "generator").float()
    whole = []
    for prompt, answer in zip(PROMPTS, ANSWERS, strict=True):
        asked, said = formatting.prompt_ids(tokenizer, turns(prompt)), tokenizer.encode(answer + "</s>")
        whole.append({"input_ids": asked + said, "labels": [-100] * len(asked) + said})
    expected = network(**batching.collate(whole, tokenizer.pad_token_id, network.device)).loss.item()
    monkeypatch.setattr(batching, "token_budget", lambda network: 1)  # so that the step has several parts
    tuned = train.tune_generator(model, PROMPTS, ANSWERS, replace(RECIPE, steps=1), None)
    assert tuned.losses == [pytest.approx(expected, rel=1e-3)]


def test_an_adapter_on_four_bits_reloads_with_the_same_outputs_and_is_not_merged(tiny, monkeypatch):
    trained = []
    monkeypatch.setattr(generators, "fit", lambda net, *rest: trained.append(net) or loop.fit(net, *rest))
    base = models.resolve(tiny("llama"), four_bit=True)
    tuned = train.tune_generator(base, PROMPTS, ANSWERS, RECIPE, train.Lora()).model
    reloaded = models.load(tuned, "generator")
    ids = torch.tensor([[5, 6, 7, 8]], device=reloaded.device)
    torch.testing.assert_close(reloaded(input_ids=ids).logits, trained[0](input_ids=ids).logits)
    layer = reloaded.get_submodule("base_model.model.model.layers.0.mlp.up_proj")
    assert (type(layer.base_layer).__name__, layer.merged) == ("Linear4bit", False)
    by_name = llm.load(tiny("llama"), adapter=tuned.adapter.source, four_bit=True)
    assert [reply.text for reply in by_name.generate(PROMPTS, temperature=0)] == ANSWERS


def test_tuning_again_goes_on_from_the_adapter(tiny):
    first = train.tune_generator(models.resolve(tiny("llama")), PROMPTS, ANSWERS, RECIPE, train.Lora())
    second = train.tune_generator(first.model, PROMPTS, ANSWERS, replace(RECIPE, steps=1), train.Lora())
    assert second.losses[0] < first.losses[0] / 10


def test_a_long_dialogue_loses_its_oldest_turns_and_is_counted(tiny, capsys):
    model = models.resolve(tiny("llama"))
    tokenizer, long = models.tokenizer(model), turns("old " * 30, "older reply", "recent", "reply", "newest")
    row, shortened = answers.encode(tokenizer, long, "answer", 60, seq2seq=False)
    assert tokenizer.decode(row["input_ids"]) == "u:recent</s>a:reply</s>u:newest</s>a:answer"
    assert tokenizer.decode([label for label in row["labels"] if label >= 0]) == "answer</s>"
    recipe = replace(RECIPE, steps=1, max_length=60)
    tuned = train.tune_generator(model, [long, "short", "x" * 70], ["answer"] * 3, recipe, train.Lora())
    assert (shortened, tuned.shortened, tuned.skipped) == (True, 1, 1)
    assert "1 lost their oldest turns" in "".join(capsys.readouterr())


def test_tuning_is_repeatable_from_its_seed(tiny, monkeypatch, tmp_path):
    def losses(seed, home):
        monkeypatch.setenv("NURUK_HOME", str(tmp_path / home))
        recipe = train.Recipe(4, 0.01, batch_size=1, seed=seed)
        return train.tune_generator(
            models.resolve(tiny("gpt2")), PROMPTS, ANSWERS, recipe, train.Lora()
        ).losses

    assert losses(0, "a") == losses(0, "b") != losses(1, "a")


def test_batches_use_every_row_before_any_twice():
    batches = loop.shuffled_batches(5, 2, seed=0)
    drawn = [row for _ in range(5) for row in next(batches)]
    assert sorted(drawn[:5]) == sorted(drawn[5:]) == [0, 1, 2, 3, 4]
    with pytest.raises(NurukError, match="no rows"):
        next(loop.shuffled_batches(0, 2, seed=0))


def test_a_classifier_learns_its_labels(tiny):
    texts, labels = ["xxxx", "yy", "zzzzzz"], ["007", "비", "None"]
    recipe = train.Recipe(40, 0.003)
    assert (
        train.predict_after_tuning(models.resolve(tiny("bert")), texts, labels, texts[::-1], recipe)
        == labels[::-1]
    )


def test_a_tagger_learns_its_spans(tiny):
    texts, marked = ["go XY go", "XY no", "none"], [[[3, 5]], [[0, 2]], []]
    rows = list(zip(texts, marked, strict=True))
    tagger = train.tune_tagger(models.resolve(tiny("bert")), rows, train.Recipe(60, 0.003), validation=rows)
    assert score.tagged_spans(tagger, texts) == marked


def test_neighbouring_keywords_stay_apart_in_tags():
    offsets, marked = [(0, 0), (0, 3), (4, 8), (9, 12), (13, 15), (0, 0)], [(0, 8), (9, 12)]
    tags = spans.to_tags(offsets, marked)
    assert [spans.TAGS[tag] for tag in tags[1:-1]] == ["KB", "KI", "KB", "O"]
    assert spans.to_spans(offsets, tags) == marked


def test_validation_rows_may_hold_tokens_and_labels_that_training_lacks(tiny):
    model, texts, recipe = models.resolve(tiny("bert")), ["xxxx", "yy"], train.Recipe(30, 0.003)
    validation = [("xxxx", "a"), ("yy", "b"), ("오늘", "a"), ("q", "c")]
    assert train.predict_after_tuning(model, texts, ["a", "b"], texts, recipe, validation) == ["a", "b"]


@pytest.mark.parametrize(("biases", "expected"), [([5, 7, -5, -7], 7), ([5, -5, -7, 9], 9)])
def test_the_last_of_the_best_checkpoints_is_restored(tiny, biases, expected):
    network = models.load(models.resolve(tiny("bert")), "classifier", labels=["a", "b"])
    best = BestCheckpoint(network, 0, [{"input_ids": [5, 6], "labels": [0]}])
    for bias in biases:
        network.classifier.bias.detach()[0] = bias
        best.check()
    best.restore()
    assert network.classifier.bias[0] == expected


def test_training_stops_after_as_many_checks_without_a_gain_as_its_patience(tiny):
    network = models.load(models.resolve(tiny("bert")), "classifier", labels=["a", "b"])
    network.classifier.bias.detach()[0] = 5
    rows = [{"input_ids": [5, 6], "labels": [0]}]
    recipe = train.Recipe(200, 1e-6, checks=100, patience=3)
    # The first check sets the mark, and three more fail to pass it.
    assert len(loop.fit(network, 0, rows, recipe, "tuning", rows)) == 4 * 2
