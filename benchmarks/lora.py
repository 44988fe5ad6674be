"""Answer-only LoRA tuning on DailyDialog's replies. The size is the number of steps."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import peft
import transformers

from benchmarks.contest import Contest, chunks, draw, matrix_size, stock
from benchmarks.trainer import in_training_order, trained
from nuruk import batching, data, models, train
from nuruk.augment import dialogue
from nuruk.llm.answers import encode
from nuruk.train import generators, loop

SIZES = (1, 10)
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BATCH_SIZE = 8
LORA = train.Lora()
# The two sides draw different dropout masks.
ALLOWED_LOSS_GAP = 0.01


def contest(size: int, tuning: bool) -> Contest:
    rows = draw(dialogue.exchanges(data.load("dailydialog").turns), size * BATCH_SIZE, tuning)
    prompts, answers = dialogue.prompts_for(rows.context), list(rows.reply)
    model = models.resolve(MODEL)
    tokenizer = models.tokenizer(model)
    recipe = train.Recipe(size, 2e-4, BATCH_SIZE, max_length=512)

    def ours() -> Callable[[], Any]:
        train.tune_generator(model, ["Warm"], ["up."], replace(recipe, steps=1), LORA)
        network = generators.trainable(model, LORA, recipe.seed)

        def run() -> list[float]:
            encoded = partial(encode, tokenizer, max_length=recipe.max_length, seq2seq=False)
            rows = [row for row, _ in map(encoded, prompts, answers, strict=True)]
            return loop.fit(network, tokenizer.pad_token_id, rows, recipe, "tuning")

        return run

    def encoded() -> list[batching.Encoded]:
        asked = tokenizer.apply_chat_template(prompts, add_generation_prompt=True, return_dict=False)
        said = tokenizer([answer + tokenizer.eos_token for answer in answers])["input_ids"]
        return [
            {"input_ids": prompt + answer, "labels": [batching.IGNORED] * len(prompt) + answer}
            for prompt, answer in zip(asked, said, strict=True)
        ]

    def with_trainer(rows_a_pass: int) -> Callable[[], Any]:
        transformers.set_seed(recipe.seed)
        config = peft.LoraConfig(
            task_type="CAUSAL_LM",
            r=LORA.rank,
            lora_alpha=LORA.alpha,
            lora_dropout=LORA.dropout,
            target_modules="all-linear",
        )
        network = peft.get_peft_model(stock("AutoModelForCausalLM", MODEL), config)

        def run() -> list[float]:
            trainer = trained(
                network, encoded(), transformers.DataCollatorForSeq2Seq(tokenizer), recipe, rows_a_pass
            )
            return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]

        return run

    def compare(ours: list[float], theirs: list[float]) -> tuple[float, float]:
        return max(abs(a - b) / b for a, b in zip(ours, theirs, strict=True)), ALLOWED_LOSS_GAP

    def operations(_: Any) -> float:
        network = models.load(model, "generator")
        beginnings = [
            {tuple(row["input_ids"][:end]) for row in batch for end in range(1, len(row["input_ids"]))}
            for batch in chunks(in_training_order(encoded(), recipe), BATCH_SIZE)
        ]
        tokens = sum(map(len, beginnings))
        labels = sum(map(batching.count_labels, encoded()))
        return 4 * (matrix_size(network.model) * tokens + matrix_size(network.lm_head) * labels)

    baselines = {f"Trainer, {n} rows a pass": partial(with_trainer, n) for n in (2, 8)}
    return Contest(ours, baselines, compare, operations)
