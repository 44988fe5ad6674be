"""Notebook 03's translation of documents from its eight sources. The size is the number of documents."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import transformers

from benchmarks.contest import Contest, chunks, draw, matrix_size, share_unequal, stock
from nuruk import data, llm, models
from nuruk.augment import instructions, translation

SIZES = (8, 80)
MODEL = "google-t5/t5-small"
REQUEST = "translate English to German: {text}"
MAX_WORDS = 200


def contest(size: int, tuning: bool) -> Contest:
    # Rows are drawn one by one, so an article is hardly ever repeated, and little is gained from that.
    pools = [data.load(source) for source in instructions.FIELDS]
    short = [pool[pool.text.str.split().map(len) <= MAX_WORDS] for pool in pools]
    texts = pd.concat(draw(pool, size // len(pools), tuning) for pool in short).text
    documents = [translation.pieces(text) for text in texts]
    translator = translation.Translator(llm.load(MODEL), REQUEST)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)

    def ours() -> Callable[[], Any]:
        translator.model.generate(["Warm up."], max_new_tokens=2)
        return lambda: translator.documents(documents)

    def batched(batch_size: int) -> Callable[[], Any]:
        network = stock("AutoModelForSeq2SeqLM", MODEL)

        def run() -> list[str | None]:
            asked = [REQUEST.format(text=piece) for parts in documents for piece, wanted in parts if wanted]
            done: list[str | None] = []
            for chunk in chunks(asked, batch_size):
                batch = tokenizer(chunk, padding=True, return_tensors="pt").to(network.device)
                for row in network.generate(
                    **batch, max_new_tokens=translation.MAX_NEW_TOKENS, do_sample=False
                ):
                    ended = tokenizer.eos_token_id in row
                    done.append(tokenizer.decode(row, skip_special_tokens=True).strip() if ended else None)
            translated = iter(done)
            filled = [
                [next(translated) if wanted else piece for piece, wanted in parts] for parts in documents
            ]
            return ["".join(parts) if all(parts) else None for parts in filled]

        return run

    def operations(_: Any) -> float:
        network, counts = models.resident(models.resolve(MODEL), "generator"), translator.model.last_counts
        crossing = [block.layer[1].EncDecAttention for block in network.decoder.block]
        once = sum(matrix_size(attention.k) + matrix_size(attention.v) for attention in crossing)
        reading = matrix_size(network.encoder) + once
        writing = matrix_size(network) - reading
        return 2 * (reading * counts["prompt_tokens"] + writing * counts["completion_tokens"])

    baselines = {f"generate, batch {n}": partial(batched, n) for n in (16, 32, 64)}
    return Contest(ours, baselines, share_unequal, operations)
