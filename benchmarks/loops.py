"""Times each inner loop beside the code that a user would otherwise run: `./run_all.sh bench [JOB...]`."""

import argparse
import gc
import importlib
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.machine import matrix_rate, peak_mb

JOBS = ("generate", "translate", "classify", "lora", "reward")
RESULTS = Path(__file__).parents[1] / "figures" / "benchmarks.csv"


def timed(entrant: Any) -> tuple[float, Any]:
    work = entrant()
    gc.collect()
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def measure(job: str, large: bool, tuning: bool) -> dict[str, Any]:
    module = importlib.import_module(f"benchmarks.{job}")
    size = module.SIZES[large]
    contest = module.contest(size, tuning)
    with tempfile.TemporaryDirectory() as home:
        os.environ["NURUK_HOME"] = home  # an empty store, so that nothing is reused
        seconds, result = timed(contest.ours)
        peak = peak_mb()
        rivals = {name: timed(entrant) for name, entrant in contest.baselines.items()}
        for name, (taken, _) in rivals.items():
            print(f"{job} {size}: {name}: {taken:.1f} s against {seconds:.1f} s", flush=True)
        best = min(rivals, key=lambda name: rivals[name][0])
        difference, allowed = contest.compare(result, rivals[best][1])
        operations, rate = contest.operations(result), matrix_rate()
    return {
        "job": job,
        "size": size,
        "baseline": best,
        "ratio": round(rivals[best][0] / seconds, 2),
        "peak_mb": peak,
        "seconds": round(seconds, 2),
        "baseline_seconds": round(rivals[best][0], 2),
        "difference": float(f"{difference:.2g}"),
        "allowed": float(f"{allowed:.2g}"),
        "agrees": difference <= allowed,
        "machine_gflops": round(rate / 1e9),
        "matmul_share": round(operations / seconds / rate, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run_all.sh bench", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; all by default")
    parser.add_argument(
        "--tuning", action="store_true", help="use the inputs set aside for tuning; save nothing"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job {', '.join(sorted(unknown))}")
    rows = []
    # A new process for each measurement, so that its peak memory is its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for job in arguments.jobs or JOBS:
            rows += [pool.submit(measure, job, large, arguments.tuning).result() for large in (False, True)]
            if not arguments.tuning:
                save(pd.DataFrame(rows))
    print(pd.DataFrame(rows).to_string(index=False))
    sys.exit(0 if all(row["agrees"] for row in rows) else "Some results differ from the baseline's.")


def save(measured: pd.DataFrame) -> None:
    """Jobs that were not run keep their rows."""
    earlier = [pd.read_csv(RESULTS)] if RESULTS.exists() else []
    rows = pd.concat([*earlier, measured]).drop_duplicates(["job", "size"], keep="last")
    rows.sort_values("job", key=lambda jobs: jobs.map(JOBS.index), kind="stable").to_csv(RESULTS, index=False)
