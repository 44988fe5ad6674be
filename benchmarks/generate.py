"""Notebook 04's few-shot paraphrase prompts, answered greedily. The size is the number of prompts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import transformers

from benchmarks.contest import Contest, chunks, draw, matrix_size, share_unequal, stock
from nuruk import data, llm, models
from nuruk.augment.paraphrase import Paraphraser
from nuruk.llm.shared_opening import shared_length

SIZES = (8, 80)
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LIMIT = 72


def contest(size: int, tuning: bool) -> Contest:
    writer = llm.load(MODEL)
    prompts = Paraphraser(writer).prompts_for(draw(data.load("slurp"), size, tuning), count=3)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    encode = partial(tokenizer.apply_chat_template, add_generation_prompt=True, return_dict=True)

    def ours() -> Callable[[], Any]:
        writer.generate(["Warm up."], max_new_tokens=2)
        return lambda: writer.generate(prompts, max_new_tokens=LIMIT, temperature=0)

    def batched(batch_size: int) -> Callable[[], Any]:
        network = stock("AutoModelForCausalLM", MODEL)

        def run() -> list[str]:
            texts = []
            for chunk in chunks(prompts, batch_size):
                batch = encode(chunk, padding=True, return_tensors="pt").to(network.device)
                output = network.generate(**batch, max_new_tokens=LIMIT, do_sample=False)
                texts += tokenizer.batch_decode(
                    output[:, batch.input_ids.shape[1] :], skip_special_tokens=True
                )
            return texts

        return run

    def continuous(requests: int) -> Callable[[], Any]:
        network = stock("AutoModelForCausalLM", MODEL)
        decoding = transformers.GenerationConfig(
            max_new_tokens=LIMIT, do_sample=False, eos_token_id=tokenizer.eos_token_id
        )
        # The default page is longer than the shared opening, which would then not be shared.
        paging = transformers.ContinuousBatchingConfig(
            page_size=16, num_blocks=1024, max_requests_per_batch=requests, max_batch_tokens=128
        )

        def run() -> list[str]:
            outputs = network.generate_batch(encode(prompts)["input_ids"], decoding, paging).values()
            return tokenizer.batch_decode([row.generated_tokens for row in outputs], skip_special_tokens=True)

        return run

    def compare(replies: list[llm.Reply], texts: list[str]) -> tuple[float, float]:
        return share_unequal([reply.text for reply in replies], [text.strip() for text in texts])

    def operations(replies: list[llm.Reply]) -> float:
        network = models.resident(models.resolve(MODEL), "generator")
        written = sum(reply.completion_tokens for reply in replies)
        shared = shared_length(encode(prompts)["input_ids"])
        read = sum(reply.prompt_tokens - 1 for reply in replies) - shared * (size - 1)
        return 2 * (matrix_size(network.model) * read + matrix_size(network) * written)

    baselines = {f"generate, batch {min(size, 40)}": partial(batched, min(size, 40))}
    for requests in sorted({min(size, 32), min(size, 64)}):
        baselines[f"generate_batch, {requests} at once"] = partial(continuous, requests)
    return Contest(ours, baselines, compare, operations)
