"""What long runs on a GPU depend on, as far as it can be shown on any machine."""

import gc
import json
import shutil
import weakref
from dataclasses import replace

import pytest
import torch
import transformers

from nuruk import cpu, forward, gpu, llm, models, train
from nuruk.errors import NurukError
from nuruk.train import generators, loop, resuming

PROMPTS, ANSWERS = ["one?", "and two?", "three, then?"], ["yes", "비", "no"]
RECIPE = train.Recipe(steps=12, learning_rate=0.01, batch_size=2)


def generator_losses(tiny, architecture="llama", lora=None, four_bit=False):
    model = models.resolve(tiny(architecture), four_bit=four_bit)
    return train.tune_generator(model, PROMPTS, ANSWERS, RECIPE, lora).losses


def stored_weights(folder):
    from safetensors.torch import load_file

    (file,) = (folder / "store" / "models").glob("*/*.safetensors")
    return load_file(file)


def tune(kind, tiny):
    if kind == "preferences":
        asked = [llm.few_shot(prompt, []) for prompt in PROMPTS]
        answers = [["xx", "yy"], ["zz"], ["a", "b"]]
        train.tune_preferences(models.resolve(tiny("llama")), asked, answers, RECIPE, train.Lora())
    elif kind == "tagger":
        rows = [("go XY go", [[3, 5]]), ("XY no", [[0, 2]]), ("none", [])]
        train.tune_tagger(models.resolve(tiny("bert")), rows, replace(RECIPE, checks=6, patience=3), rows)
    else:
        generator_losses(tiny, kind, train.Lora() if kind == "neox" else None, four_bit=kind == "neox")


@pytest.mark.parametrize("kind", ["neox", "longt5", "preferences", "tagger"])
def test_an_interrupted_tuning_resumes_and_ends_with_the_same_weights(kind, tiny, tmp_path, monkeypatch):
    tune(kind, tiny)
    monkeypatch.setenv("NURUK_HOME", str(tmp_path / "again"))
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)
    begun, share = [], loop.Recipe.rate_share

    def interrupt_once(recipe, step):
        begun.append(step)
        if begun == [0, 1, 2, 3, 4, 5]:
            raise KeyboardInterrupt
        return share(recipe, step)

    monkeypatch.setattr(loop.Recipe, "rate_share", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        tune(kind, tiny)
    tune(kind, tiny)
    assert begun[6] == 5
    exact = {} if torch.cuda.is_available() else {"rtol": 0, "atol": 0}
    torch.testing.assert_close(stored_weights(tmp_path / "again"), stored_weights(tmp_path / "home"), **exact)
    assert list((tmp_path / "again/store/unfinished").iterdir()) == []


@pytest.mark.parametrize("architecture", ["llama", "neox", "longt5"])
def test_checkpointing_on_a_full_gpu_changes_no_loss(architecture, tiny, tmp_path, monkeypatch):
    lora, networks = train.Lora(dropout=0), []
    monkeypatch.setattr(cpu, "quicken_training", networks.append)
    monkeypatch.setattr(gpu, "free_bytes", lambda network: 2**40)
    roomy = generator_losses(tiny, architecture, lora)
    monkeypatch.setenv("NURUK_HOME", str(tmp_path / "again"))
    monkeypatch.setattr(gpu, "free_bytes", lambda network: 1)
    close = pytest.approx(roomy, rel=0.1 if gpu.uses_bf16() else 1e-3)
    assert generator_losses(tiny, architecture, lora) == close
    assert [network.is_activation_checkpointing for network in networks] == [False, True]


@pytest.mark.parametrize("free", [1, 2**40])
@pytest.mark.parametrize("architecture", ["llama", "neox", "longt5", "bert"])
def test_the_papers_architectures_learn_in_bf16(architecture, free, tiny, monkeypatch):
    monkeypatch.setattr(gpu, "uses_bf16", lambda: True)
    monkeypatch.setattr(gpu, "free_bytes", lambda network: free if network.training else 2**30)
    monkeypatch.setattr(cpu, "_onednn_suits", lambda network: False)
    monkeypatch.setattr(cpu, "quicken_training", lambda network: None)
    model = models.resolve(tiny(architecture), four_bit=architecture == "neox")
    recipe, products = train.Recipe(80, 0.01 if architecture != "bert" else 0.003), set()

    def note(layer, _, output):
        if isinstance(layer, torch.nn.Linear) and output.requires_grad:
            products.add(output.dtype)

    with torch.nn.modules.module.register_module_forward_hook(note):
        if architecture == "bert":
            said = train.predict_after_tuning(model, PROMPTS, ANSWERS, PROMPTS, recipe)
        else:
            lora = None if architecture == "longt5" else train.Lora()
            tuned = train.tune_generator(model, PROMPTS, ANSWERS, recipe, lora).model
            said = llm.texts_of(llm.load(tuned).generate(PROMPTS, max_new_tokens=8, temperature=0))
    assert (said, products) == (ANSWERS, {torch.bfloat16})


@pytest.mark.parametrize(("kind", "inner"), [("llama", 2.7), ("gpt_neox", 4), ("qwen3", 3.8)])
def test_the_estimate_covers_what_a_layer_keeps_for_the_backward_pass(
    kind, inner, tiny, tmp_path, monkeypatch
):
    monkeypatch.setattr(gpu, "uses_bf16", lambda: True)
    shape = {"hidden_size": 512, "intermediate_size": int(512 * inner), "num_hidden_layers": 4}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 4}
    config = transformers.AutoConfig.for_model(kind, vocab_size=300, **shape, **heads)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path / kind)
    network = generators.trainable(models.resolve(tmp_path / kind), train.Lora(), seed=0)
    kept, weights = {}, {weight.data_ptr() for weight in network.parameters()}

    def note(tensor):
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    rows = [{"input_ids": [row] * 128, "labels": [5] * 128} for row in range(4)]
    with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
        held = forward.labelled_logits(network, 0, rows)
    measured = sum(size for place, size in kept.items() if place not in weights)
    assert held and 0.5 < measured / gpu.activation_bytes(config, 512, checkpointed=False) <= 1


def test_an_adapter_goes_only_on_the_layers_named(tiny, home):
    generator_losses(tiny, lora=train.Lora(layers=["q_proj", "v_proj"]))
    assert {name.split(".")[-3] for name in stored_weights(home)} == {"q_proj", "v_proj"}
    with pytest.raises(NurukError, match="no layer q_proj"):
        generator_losses(tiny, "neox", train.Lora(layers=["q_proj"]))


def test_a_model_is_gone_before_the_next_one_loads(tiny, monkeypatch):
    loaded, load = [], transformers.PreTrainedModel.from_pretrained.__func__

    def watched(kind, *arguments, **options):
        assert [network() for network in loaded] == [None] * len(loaded)
        network = load(kind, *arguments, **options)
        loaded.append(weakref.ref(network))
        return network

    monkeypatch.setattr(transformers.PreTrainedModel, "from_pretrained", classmethod(watched))
    gc.disable()
    try:
        llm.load(tiny("neox")).generate(PROMPTS, max_new_tokens=2)
        tuned = train.tune_generator(models.resolve(tiny("llama")), PROMPTS, ANSWERS, RECIPE, train.Lora())
        llm.load(tuned.model).generate(PROMPTS, max_new_tokens=2)
        train.predict_after_tuning(models.resolve(tiny("bert")), PROMPTS, ANSWERS, PROMPTS, RECIPE)
    finally:
        gc.enable()
    assert len(loaded) == 4


@pytest.mark.parametrize("kind", ["llama", "homemade"])
def test_no_code_from_a_models_folder_is_run(kind, tiny, tmp_path):
    folder, trace = shutil.copytree(tiny("llama"), tmp_path / "model"), tmp_path / "trace"
    (folder / "own.py").write_text(f"open({str(trace)!r}, 'w').close()")
    own = {"model_type": kind, "auto_map": {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}}
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | own))
    if kind == "llama":
        assert llm.load(folder).generate(["one?"], max_new_tokens=2)[0].error is None
    else:
        with pytest.raises(NurukError, match="never runs"):
            llm.load(folder).generate(["one?"])
    assert not trace.exists()


def test_a_folder_laid_out_like_vicunas_loads(tiny, tmp_path):
    """It has a SentencePiece file for a tokeniser, and weights in PyTorch's own format."""
    import sentencepiece

    network = transformers.AutoModelForCausalLM.from_pretrained(tiny("llama"))
    network.config.save_pretrained(tmp_path)
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "LlamaTokenizer", "legacy": false}')
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(PROMPTS), model_prefix=tmp_path / "tokenizer", vocab_size=24, model_type="bpe"
    )
    words = models.tokenizer(models.resolve(tmp_path))
    assert words.decode(words.encode("and two?"), skip_special_tokens=True) == "and two?"
    assert llm.load(tmp_path).generate(["one?"], max_new_tokens=2)[0].error is None
