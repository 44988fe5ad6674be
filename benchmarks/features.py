"""Times each feature as users call it, on a small input and on one ten times as large."""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from benchmarks.contest import draw
from nuruk import data, evaluate, filters, llm, paths, text
from nuruk.augment import swap

RESULTS = Path(__file__).parents[1] / "figures" / "features.csv"
NOTEBOOKS = yaml.safe_load(Path(__file__).with_name("notebooks.yaml").read_text())
type Work = Callable[[], Any]


def sample(name: str, size: int) -> pd.DataFrame:
    rows = draw(data.load(name), size, tuning=False).rename(columns={"target": "label"})
    return rows[["text", "label"]].reset_index(drop=True)


def as_file(name: str, size: int, ending: str = "csv") -> str:
    rows = sample(name, size)
    (rows.to_csv if ending == "csv" else rows.to_excel)(f"rows.{ending}", index=False)
    return f"rows.{ending}"


def command(*words: str) -> Work:
    program = Path(sys.executable).with_name("nuruk")
    return partial(subprocess.run, [program, *words], check=True, stdout=subprocess.DEVNULL)


def notebook(number: str, scale: int) -> Work:
    values = NOTEBOOKS[number]["fixed"] | {"beyond": False}
    for name, value in NOTEBOOKS[number]["scaled"].items():
        values[name] = [one * scale for one in value] if isinstance(value, list) else value * scale
    Path("timed.yaml").write_text(yaml.safe_dump(values))
    return command("run", "timed.yaml", number)


def halves(size: int) -> tuple[list[str], list[str]]:
    texts = list(sample("ynat", 2 * size).text)
    return texts[:size], texts[size:]


def keywords_found(size: int) -> Work:
    texts = sample("ynat", size).text
    return lambda: [text.has_keywords(one, one.split()[:2], ordered=True) for one in texts]


def lists_parsed(size: int) -> Work:
    replies = [f"문장입니다:\n1. {one}\n2. **{other}**" for one, other in zip(*halves(size), strict=True)]
    return lambda: list(map(llm.parse_list, replies))


def swapped_and_filtered(size: int) -> Work:
    rows = sample("ynat", size).assign(source=lambda rows: rows.text)
    return lambda: filters.mark_paraphrases(
        swap.swap_keywords(data.with_keywords(rows), 3, seed=0), "ko", keyword_control=False
    )


# Each feature's small size, and what prepares its work outside the timing.
FEATURES: dict[str, tuple[int, Callable[[int], Work]]] = {
    "read_table, CSV": (2000, lambda n: partial(data.read_table, as_file("ynat", n))),
    "read_table, xlsx": (2000, lambda n: partial(data.read_table, as_file("ynat", n, "xlsx"))),
    "near_duplicates": (1000, lambda n: partial(data.near_duplicates, *halves(n))),
    "has_keywords": (1000, keywords_found),
    "parse_list": (1000, lists_parsed),
    "overlap_scores": (1000, lambda n: partial(evaluate.overlap_scores, *halves(n), language="ko")),
    "swap_keywords, filtered": (500, swapped_and_filtered),
    "nuruk check, CSV": (2000, lambda n: command("check", as_file("ynat", n))),
    "nuruk check, xlsx": (2000, lambda n: command("check", as_file("ynat", n, "xlsx"))),
    "nuruk augment --dry-run": (200, lambda n: command("augment", as_file("trec", n), "--dry-run")),
    "nuruk augment --no-llm": (60, lambda n: command("augment", as_file("trec", n), "--no-llm")),
    **{f"nuruk run {number}": (1, partial(notebook, number)) for number in NOTEBOOKS},
}


def seconds(feature: str, size: int) -> float:
    downloads = paths.home() / "downloads"
    downloads.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["NURUK_HOME"] = folder  # an empty store, so that nothing is reused
        Path("downloads").symlink_to(downloads)
        work = FEATURES[feature][1](size)
        started = time.perf_counter()
        work()
        return round(time.perf_counter() - started, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the features whose names hold one")
    words = parser.parse_args().words or [""]
    table = pd.read_csv(RESULTS).set_index("feature").to_dict("index") if RESULTS.exists() else {}
    # A new process for each timing, so that each pays for its own imports and dictionaries.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for feature, (size, _) in FEATURES.items():
            if any(word in feature for word in words):
                small, large = (pool.submit(seconds, feature, n).result() for n in (size, 10 * size))
                table[feature] = {"size": size, "seconds": small, "seconds_at_ten_times": large}
                print(feature, table[feature], flush=True)
                rows = [{"feature": name, **table[name]} for name in FEATURES if name in table]
                pd.DataFrame(rows).to_csv(RESULTS, index=False)


if __name__ == "__main__":
    main()
