"""Local generation, against `model.generate` on tiny models of each architecture."""

import shutil

import pytest
import torch

from nuruk import llm, models, packing
from nuruk.errors import NurukError
from nuruk.llm import choice, decoding, formatting
from nuruk.llm.types import Sampling, as_messages
from tiny_models import WINDOW

ARCHITECTURES = ["llama", "neox", "gpt2", "sliding", "t5"]
PROMPTS = [f"A shared opening, and then {end}" for end in ("x", "a longer ending than that", "오늘 비", "x")]


def texts(replies):
    return [reply.text for reply in replies]


def reference(folder, prompt, **options):
    model = models.resolve(folder)
    network, tokenizer = models.load(model, "generator"), models.tokenizer(model)
    ids = torch.tensor([formatting.prompt_ids(tokenizer, as_messages(prompt, 0))], device=network.device)
    output = network.generate(ids, attention_mask=torch.ones_like(ids), do_sample=False, **options)[0]
    new = output[1:] if network.config.is_encoder_decoder else output[ids.shape[1] :]
    return tokenizer.decode(new, skip_special_tokens=True).rstrip("\ufffd").strip()


@pytest.mark.parametrize(
    ("architecture", "no_repeat"),
    [(name, 0) for name in (*packing.DECODERS, "sliding", "t5", "longt5") if name != "gpt_neox"]
    + [("neox", 0)]
    + [(name, 2) for name in ARCHITECTURES],
)
def test_greedy_text_equals_that_of_transformers(tiny, exact, architecture, no_repeat):
    options = {"max_new_tokens": 20, "no_repeat_ngram_size": no_repeat}
    ours = llm.load(tiny(architecture)).generate(PROMPTS, temperature=0, **options)
    assert texts(ours) == [reference(tiny(architecture), prompt, **options) for prompt in PROMPTS]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_sample_does_not_depend_on_its_batch(tiny, exact, architecture, monkeypatch, tmp_path):
    options = {"max_new_tokens": 24, "temperature": 1.5, "stop": list("abcdefghijkl")}
    # The draws differ with the model's folder, and four rows alone would sometimes all end together.
    prompts = PROMPTS * 4
    together = llm.load(tiny(architecture)).generate(prompts, **options)
    monkeypatch.setenv("NURUK_HOME", str(tmp_path / "other"))
    model = llm.load(tiny(architecture))
    resumed = [model.generate(prompts[: count + 1], **options)[-1] for count in range(len(prompts))]
    assert resumed == together
    assert len({reply.completion_tokens for reply in together}) > 1


@pytest.mark.parametrize("temperature", [0, 1])
def test_guesses_save_steps_and_change_no_text(tiny, exact, monkeypatch, tmp_path, temperature):
    def generate(guess, home):
        steps = []
        monkeypatch.setenv("NURUK_HOME", str(tmp_path / home))
        monkeypatch.setattr(decoding, "_guess", guess)
        monkeypatch.setattr(
            decoding, "choose", lambda *given: steps.append(given[1]) or choice.choose(*given)
        )
        return llm.load(tiny("llama")).generate(PROMPTS, max_new_tokens=20, temperature=temperature), steps

    plain, plain_steps = generate(lambda row, most: [], "plain")
    written = {row.position: row.written for step in plain_steps for row in step}

    def two_right_then_wrong(row, most):
        return [*written[row.position][len(row.written) :][:2], 7, 7][:most]

    guessed, steps = generate(two_right_then_wrong, "guessed")
    assert guessed == plain
    assert len(steps) < len(plain_steps) / 2


def test_a_guess_is_what_followed_the_longest_match():
    assert decoding._guess(choice.Row(0, [1, 2, 3, 4, 5, 9, 2, 8, 1], 0, 9, (), [2]), 5) == [3, 4, 5]
    assert decoding._guess(choice.Row(0, [1, 2, 3], 0, 9, (), [4]), 5) == []


def test_top_p_reaches_past_the_likeliest_few_hundred_words():
    rows = [choice.Row(0, [], seed, 1, ()) for seed in range(500)]
    logits = torch.linspace(0, -1e-3, 5000).repeat(500, 1)
    chosen = choice.choose(logits, rows, Sampling(1, 1.0, 0.6, 0, 0, ()), start_id=None)
    assert 2900 < max(chosen) < 3010


def test_sampling_follows_the_probabilities_within_top_p():
    logits = torch.tensor([0.1, 0.5, 0.15, 0.25]).log().repeat(4000, 1)
    rows = [choice.Row(0, [], seed, 1, ()) for seed in range(4000)]
    chosen = choice.choose(logits, rows, Sampling(1, 1.0, 0.7, 0, 0, ()), start_id=None)
    assert set(chosen) == {1, 3}
    assert chosen.count(1) / 4000 == pytest.approx(2 / 3, abs=0.03)


def test_a_rerun_loads_no_model_and_more_samples_add_to_the_old(tiny, monkeypatch):
    model = llm.load(tiny("llama"))
    five = model.generate(["same"] * 5, temperature=1, max_new_tokens=8)
    assert len(set(texts(five))) == 5
    assert model.generate(["same"] * 7, temperature=1, max_new_tokens=8)[:5] == five
    assert (model.last_counts["done"], model.last_counts["reused"]) == (2, 5)
    monkeypatch.setattr(models, "resident", None)
    assert llm.load(tiny("llama")).generate(["same"] * 5, temperature=1, max_new_tokens=8) == five


@pytest.mark.parametrize("architecture", ["gpt2", "t5"])
def test_a_prompt_over_the_window_fails_alone(tiny, architecture):
    long, short = llm.load(tiny(architecture)).generate(["x" * (WINDOW + 1), "short"], max_new_tokens=4)
    assert long.text is None
    assert "context length" in long.error
    assert short.text is not None


def test_a_reply_stops_at_the_edge_of_the_window(tiny):
    edge, _ = llm.load(tiny("gpt2")).generate(["x" * (WINDOW - 2), "y"], max_new_tokens=9, temperature=0)
    assert (edge.finish_reason, edge.completion_tokens) == ("length", 2)


def test_new_weights_in_the_same_folder_are_not_answered_from_the_store(tiny, tmp_path):
    folder = shutil.copytree(tiny("llama"), tmp_path / "model")
    llm.load(folder).generate(["a"], max_new_tokens=2)
    shutil.copytree(tiny("sliding"), folder, dirs_exist_ok=True)
    model = llm.load(folder)
    model.generate(["a"], max_new_tokens=2)
    assert model.last_counts["reused"] == 0


def test_an_interrupt_keeps_the_rows_that_had_ended(tiny, monkeypatch):
    choose = decoding.choose

    def interrupted(logits, rows, *rest):
        if len({row.position for row in rows}) < 3:
            raise KeyboardInterrupt
        return choose(logits, rows, *rest)

    model, options = llm.load(tiny("llama")), {"temperature": 2, "stop": list("abcdefghijkl")}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(decoding, "choose", interrupted)
        model.generate(["same"] * 8, **options)
    model.generate(["same"] * 8, **options)
    assert 6 <= model.last_counts["reused"] < 8


def test_the_environment_cannot_send_a_local_model_to_a_server(tiny, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert llm.load(tiny("llama")).generate(["a"], max_new_tokens=2)[0].error is None
    assert not server.bodies


def test_bad_options_are_named(tiny, tmp_path):
    with pytest.raises(NurukError, match="concurrency"):
        llm.load(tiny("llama"), concurrency=4)
    with pytest.raises(NurukError, match="top_p"):
        llm.load(tiny("llama")).generate(["a"], top_p=0)
    with pytest.raises(TypeError, match="min_p"):
        llm.load(tiny("llama")).generate(["a"], min_p=0.1)
    with pytest.raises(NurukError, match=r"no config\.json"):
        llm.load(tmp_path)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_rating_is_the_mean_of_the_numbers_by_their_probabilities(tiny, architecture, exact):
    model = models.resolve(tiny(architecture))
    network, tokenizer = models.load(model, "generator"), models.tokenizer(model)

    def chance(prompt, number):
        asked, answer = (
            formatting.prompt_ids(tokenizer, as_messages(prompt, 0)),
            tokenizer(number)["input_ids"],
        )
        if network.config.is_encoder_decoder:
            ids, labels = asked, answer
        else:
            ids, labels = asked + answer, [-100] * len(asked) + answer
        ids, labels = (torch.tensor([row], device=network.device) for row in (ids, labels))
        return (-network(ids, labels=labels).loss * len(answer)).exp().item()

    def mean(prompt):
        chances = [chance(prompt, str(number)) for number in range(11)]
        chances[1] -= chances[10]
        return sum(number * weight for number, weight in enumerate(chances)) / sum(chances)

    *rated, too_long = llm.rate(llm.load(model), [*PROMPTS[:3], "x" * WINDOW])
    assert (rated, too_long) == (pytest.approx([mean(prompt) for prompt in PROMPTS[:3]], abs=2e-3), None)
