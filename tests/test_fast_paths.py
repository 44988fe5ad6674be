"""Each shortcut gives what transformers gives on one row at a time."""

import copy
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nuruk import batching, cpu, forward, models, packing, train
from nuruk.dropout import dropout
from nuruk.train import adapters, embeddings, loop

TOKENS = [[5, 6, 7, 8, 9, 10, 11, 12, 13, 14], [5, 6, 7, 20], [30, 6, 7, 8, 9], [5, 6, 7, 20]]
WANTED = [[1, 9], [1, 3], [], [2]]
HEADS = ("classifier", "tagger", "masked")
NETWORKS = [(name, head) for name in (*packing.ENCODERS, "mpnet") for head in HEADS]
NETWORKS += [(name.replace("gpt_", ""), "generator") for name in (*packing.DECODERS, "sliding")]
NETWORKS += [("gpt2", "classifier")]


@pytest.fixture(autouse=True)
def exact_and_quick(exact, monkeypatch):
    monkeypatch.setattr(models.gc, "collect", lambda: None)


def labelled(head):
    if head == "classifier":
        return [{"input_ids": ids, "labels": [1]} for ids in TOKENS]
    return [
        {"input_ids": ids, "labels": [1 if at in wanted else batching.IGNORED for at in range(len(ids))]}
        for ids, wanted in zip(TOKENS, WANTED, strict=True)
    ]


def row_by_row(network, head):
    logits = [network(input_ids=torch.tensor([ids], device=network.device)).logits for ids in TOKENS]
    if head == "classifier":
        return torch.cat(logits)
    return torch.cat([row[0, wanted] for row, wanted in zip(logits, WANTED, strict=True)])


def gradients(network, logits):
    return torch.autograd.grad(logits.sin().sum(), [p for p in network.parameters() if p.requires_grad])


def assert_same(network, ours, expected):
    torch.testing.assert_close(ours, expected, atol=1e-4, rtol=1e-3)
    torch.testing.assert_close(gradients(network, ours), gradients(network, expected), atol=2e-3, rtol=1e-2)


@pytest.mark.parametrize(("architecture", "head"), NETWORKS)
def test_logits_and_gradients_are_those_of_single_rows(tiny, architecture, head):
    network = models.load(models.resolve(tiny(architecture)), head)
    assert packing.suits(network) == (
        architecture not in ("mpnet", "sliding") and (architecture, head) != NETWORKS[-1]
    )
    ours, _ = forward.labelled_logits(network, network.config.pad_token_id, labelled(head))
    assert_same(network, ours, row_by_row(network, head))


def test_attention_with_dropout_is_the_same_attention(tiny):
    network = models.load(models.resolve(tiny("roberta")), "tagger")
    expected = row_by_row(network, "tagger")
    for layer in network.base_model.encoder.layer:
        layer.attention.self.train().dropout.p = 1e-9
    assert_same(network, forward.labelled_logits(network, 0, labelled("tagger"))[0], expected)


@pytest.mark.parametrize(
    ("architecture", "head"), [("roberta", "masked"), ("mpnet", "masked"), ("gpt2", "generator")]
)
def test_a_resident_network_gives_the_same_columns_and_then_all_again(tiny, architecture, head):
    model = models.resolve(tiny(architecture))
    expected = row_by_row(models.load(model, head), head).cpu()
    network = models.resident(model, head)
    for words in ([9, 4], None):
        rows = forward.read(network, network.config.pad_token_id, labelled(head), words=words)
        assert list(map(len, rows)) == list(map(len, WANTED))
        torch.testing.assert_close(torch.cat(rows), expected[:, words or slice(None)], atol=1e-4, rtol=1e-3)


def test_rows_that_begin_alike_hold_their_beginning_once():
    batch = batching.collate([{"input_ids": ids} for ids in TOKENS], 0, "cpu")
    layout = packing.Layout(batch["attention_mask"], batch["input_ids"])
    assert layout.pack(batch["input_ids"]).tolist() == [[*TOKENS[0], 20, *TOKENS[2]]]


@pytest.mark.parametrize("architecture", ["llama", "gpt2"])
def test_an_adapter_added_in_place_is_pefts(tiny, architecture):
    network = models.load(models.resolve(tiny(architecture)), "generator")
    network = adapters.with_adapter(network, train.Lora(dropout=0))
    for weight in network.parameters():
        if weight.requires_grad:
            torch.nn.init.normal_(weight, std=0.1)
    expected = row_by_row(network.eval(), "generator")
    adapters.add_in_place(network)
    assert_same(network, row_by_row(network, "generator"), expected)


@pytest.mark.parametrize(
    ("architecture", "head", "lora"),
    [
        ("bert", "tagger", False),
        ("llama", "generator", True),
        ("gpt2", "generator", True),
        ("gpt2", "generator", False),
    ],
)
def test_quickened_layers_give_the_same_gradients_after_an_update(
    tiny, monkeypatch, architecture, head, lora
):
    monkeypatch.setattr(cpu, "_MIN_WIDTH", 1)
    plain = models.load(models.resolve(tiny(architecture)), head)
    plain = adapters.with_adapter(plain, train.Lora(dropout=0)).eval() if lora else plain
    quick = copy.deepcopy(plain)
    adapters.add_in_place(quick)
    cpu.quicken_training(quick)
    for network in (plain, quick):
        for weight in network.parameters():
            if weight.requires_grad:
                weight.detach().add_(0.01)
    ours, expected = row_by_row(quick, head), row_by_row(plain, head)
    torch.testing.assert_close(ours, expected, atol=1e-4, rtol=1e-3)
    torch.testing.assert_close(gradients(quick, ours), gradients(plain, expected), atol=2e-3, rtol=1e-2)


def test_training_only_the_used_embeddings_trains_them_the_same_and_puts_all_back(tiny, monkeypatch):
    def table_after_training():
        loop.seed_everything(0)
        network = models.load(models.resolve(tiny("roberta")), "classifier")
        loop.fit(network, 0, labelled("classifier"), train.Recipe(3, 1e-3), "tuning")
        return network.get_input_embeddings().weight.detach().cpu()

    before = models.load(models.resolve(tiny("roberta")), "classifier").get_input_embeddings().weight.cpu()
    ours = table_after_training()
    monkeypatch.setattr(loop, "used_rows_only", lambda *_: torch.enable_grad())
    used = sorted({token for ids in TOKENS for token in ids})
    torch.testing.assert_close(ours[used], table_after_training()[used])
    assert (ours != before).any(1).nonzero()[:, 0].tolist() == used


def test_the_table_is_small_while_training_unless_it_also_writes_the_output(tiny):
    for head, size in [("classifier", 13), ("masked", 261)]:
        network = models.load(models.resolve(tiny("bert")), head)
        with embeddings.used_rows_only(network, labelled(head), 0):
            assert len(network.get_input_embeddings().weight) == size


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_dropout_drops_each_unit_alike_and_alone(share):
    torch.manual_seed(0)
    ones = torch.ones(20, requires_grad=True)
    outputs = torch.stack([dropout(ones.view(4, 5).T, share).flatten() for _ in range(4000)])
    assert outputs.unique().tolist() == pytest.approx([0, 1 / (1 - share)])
    dropped = (outputs == 0).float()
    assert dropped.mean(0).tolist() == pytest.approx([share] * 20, abs=4 * (share / 4000) ** 0.5)
    assert (dropped.T.corrcoef() - torch.eye(20)).abs().max() < 0.08
    assert torch.autograd.grad(outputs.sum(), ones)[0].sum().item() == pytest.approx(
        outputs.sum().item(), 1e-3
    )


@given(st.lists(st.integers(1, 300), max_size=60))
def test_packed_batches_hold_every_row_once_within_their_bounds(lengths):
    batches = list(batching.by_total(lengths, 100))
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    for batch in batches:
        assert sum(lengths[row] for row in batch[:-1]) < 100
        assert (len(batch) - 1) * lengths[batch[0]] <= 300


def test_the_command_line_starts_without_the_slow_libraries():
    script = "import sys, nuruk.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "typer" in loaded.split()
    assert not {"torch", "transformers", "pandas", "numpy", "papermill"} & set(loaded.split())


def test_a_four_bit_model_asks_the_hub_for_no_kernel(tiny):
    script = (
        "import kernels, sys; from nuruk import models; kernels.get_kernel = lambda *_, **__: sys.exit(3);"
        "sys.exit(models.load(models.resolve(sys.argv[1], four_bit=True), 'generator').use_kernels)"
    )
    done = subprocess.run([sys.executable, "-c", script, tiny("llama")], capture_output=True, text=True)
    assert (done.returncode, "kernel" in done.stderr) == (0, False), done.stderr
