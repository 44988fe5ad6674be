"""Generation through a server, with the store on, against a local mock: `python -m benchmarks.server`."""

import asyncio
import math
import multiprocessing
import os
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import openai
import pandas as pd

from benchmarks.machine import peak_mb
from nuruk import llm
from tests.mock_server import MockServer, completion, error, prompt_of

IN_FLIGHT = 64
RESULTS = Path(__file__).parents[1] / "figures" / "server_benchmark.csv"
MEDIAN, P99 = 0.2, 2.0
SIGMA = math.log(P99 / MEDIAN) / 2.326
FILLER = "다음 문장과 뜻이 같은 문장을 다섯 개 써 줘: 내일 아침 서울에 비가 올까? " * 5
REPLY = "1. 내일 아침에 서울에 비 와?\n" * 5


def serve(pipe: Connection) -> None:
    """The model's name chooses the behaviour. A prompt's delay is the same for whoever asks."""
    chance = random.Random(0)

    async def answer(body: dict[str, Any]) -> Any:
        if body["model"] != "instant":
            await asyncio.sleep(random.Random(prompt_of(body)).lognormvariate(math.log(MEDIAN), SIGMA))
        faults = (
            [error(429, Retry_After="1"), error(500), completion(None)] if body["model"] == "faulty" else []
        )
        return chance.choices([*faults, completion(REPLY)], [10, 3, 1, 86] if faults else [1])[0]

    with MockServer(answer, record=False) as server:
        pipe.send(server.url)
        pipe.recv()


def bare_loop(url: str, model: str, prompts: list[str]) -> list[str | None]:
    async def ask_all() -> list[str | None]:
        slots = asyncio.Semaphore(IN_FLIGHT)

        async def ask(prompt: str) -> str | None:
            async with slots:
                messages: Any = [{"role": "user", "content": prompt}]
                reply = await client.chat.completions.create(model=model, messages=messages, max_tokens=64)
            return reply.choices[0].message.content

        async with openai.AsyncOpenAI(base_url=url, api_key="none") as client:
            return await asyncio.gather(*map(ask, prompts))

    return asyncio.run(ask_all())


def nuruk(url: str, model: str, prompts: list[str]) -> list[str | None]:
    return [reply.text for reply in llm.load(model, base_url=url, concurrency=IN_FLIGHT).generate(prompts)]


def measure(client: Callable[..., list[str | None]], url: str, job: str, rows: int) -> dict[str, Any]:
    prompts = [f"{number} {FILLER}" for number in range(rows)]
    with tempfile.TemporaryDirectory() as home:
        os.environ["NURUK_HOME"] = home
        client(url, "instant", ["warm up"])
        started = time.perf_counter()
        texts = client(url, job, prompts)
        seconds = time.perf_counter() - started
    counts = {
        "job": job,
        "rows": rows,
        "client": client.__name__,
        "with_text": sum(map(bool, texts)),
    }
    return counts | {"rows_per_second": round(rows / seconds, 1), "peak_mb": peak_mb()}


def main() -> None:
    jobs = [(bare_loop, "delayed", 2000), (nuruk, "delayed", 2000), (nuruk, "faulty", 500)]
    jobs += [(nuruk, "instant", 10_000), (nuruk, "instant", 100_000)]
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    spawn.Process(target=serve, args=(theirs,), daemon=True).start()
    url = ours.recv()
    # A new process for each measurement, so that its peak memory is its own.
    results = []
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        for client, *job in jobs:
            results.append(pool.submit(measure, client, url, *job).result())
            pd.DataFrame(results).to_csv(RESULTS, index=False)
    ours.send("stop")
    print(RESULTS.read_text())


if __name__ == "__main__":
    main()
