"""`transformers.Trainer`, set to the same batches, schedule and optimiser as a nuruk recipe."""

import tempfile
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

import transformers

from nuruk.train.loop import Recipe, shuffled_batches


def in_training_order(rows: Sequence[Any], recipe: Recipe) -> list[Any]:
    batches = islice(shuffled_batches(len(rows), recipe.batch_size, recipe.seed), recipe.steps)
    return [rows[index] for index in chain.from_iterable(batches)]


def trained(network: Any, rows: Sequence[Any], collator: Any, recipe: Recipe, rows_a_pass: int) -> Any:
    class SameSchedule(transformers.Trainer):
        def create_scheduler(self, *_: Any, **__: Any) -> Any:
            from torch.optim.lr_scheduler import LambdaLR

            self.lr_scheduler = LambdaLR(self.optimizer, recipe.rate_share)
            return self.lr_scheduler

    with tempfile.TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            max_steps=recipe.steps,
            learning_rate=recipe.learning_rate,
            weight_decay=0.01,
            per_device_train_batch_size=rows_a_pass,
            gradient_accumulation_steps=recipe.batch_size // rows_a_pass,
            per_device_eval_batch_size=32,
            train_sampling_strategy="sequential",
            dataloader_pin_memory=False,
            logging_steps=1,
            save_strategy="no",
            disable_tqdm=True,
        )
        trainer = SameSchedule(network, arguments, collator, in_training_order(rows, recipe))
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
    return trainer
