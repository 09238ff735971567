#!/usr/bin/env python3
"""Runs many random programs, each of their four modules on the interpreter and on lavapipe, and goes on past failures.

Each lavapipe has faults of its own, so a program that fails is run again on a second one. Fails if it fails there too.
"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "bazel-bin/tests/random_test"
SEEDS_AT_ONCE = 250
# The programs have one thread, for which lavapipe's own threads and wide vectors only cost time.
SETTINGS = {"HLSLC_DRIVER_EVERY": "1", "HLSLC_REDUCE": "0", "LP_NUM_THREADS": "0", "LP_NATIVE_VECTOR_WIDTH": "128"}


def first_failure(driver: Path, seeds: range) -> tuple[int, str] | None:
    chosen = {"VK_ICD_FILENAMES": str(driver), "HLSLC_FIRST_SEED": str(seeds.start), "HLSLC_SEEDS": str(len(seeds))}
    command = [str(PROGRAM), "--filter=differential/*"]
    run = subprocess.run(command, env=os.environ | SETTINGS | chosen, capture_output=True, text=True, check=False)
    if "Passing: 1 " in run.stderr:
        return None
    seed = re.search(r"seed (\d+) fails", run.stderr)
    if seed is None:
        sys.exit(run.stderr)
    verdict = re.search(r"^Seed \d+ (.*?) with ", run.stderr, re.MULTILINE)
    return int(seed[1]), verdict[1] if verdict else "fails, but not by itself"


def run_seeds(seeds: range, driver: Path, second_driver: Path) -> list[bool]:
    """For each program that fails on the first driver, whether it fails on the second as well."""
    outcomes = []
    while seeds and (failure := first_failure(driver, seeds)):
        seed, verdict = failure
        again = first_failure(second_driver, range(seed, seed + 1))
        print(f"Seed {seed} {verdict}; on the second driver it {again[1] if again else 'is right'}", flush=True)
        outcomes.append(again is not None)
        seeds = range(seed + 1, seeds.stop)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("driver", type=Path, help="the lvp_icd JSON file of a lavapipe")
    parser.add_argument("second_driver", type=Path)
    options = parser.parse_args()

    subprocess.run(["bazel", "build", "-c", "opt", "//tests:random_test"], cwd=ROOT, check=True)
    seeds = range(options.first_seed, options.first_seed + options.count)
    parts = [seeds[start : start + SEEDS_AT_ONCE] for start in range(0, len(seeds), SEEDS_AT_ONCE)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda part: run_seeds(part, options.driver, options.second_driver), parts)
        outcomes = [outcome for part in results for outcome in part]
    print(f"{len(seeds)} programs: {len(outcomes)} fail on the first driver, {sum(outcomes)} of them on both")
    return any(outcomes)


if __name__ == "__main__":
    sys.exit(main())
