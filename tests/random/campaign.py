#!/usr/bin/env python3
"""Runs many random programs with an optimized build, goes on past failures, and lists each seed that fails.

Without --drivers they run on the interpreter alone. Each lavapipe has faults of its own, so a program that fails on
the first is run again on the second, and counts only if it fails there too.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
SEEDS_AT_ONCE = 250
# Each test's share of a suite's programs, in percent.
SUITES = {
    "levels": {"levels/floats": 50, "levels/waves": 20, "levels/descriptors": 20, "levels/waits": 10},
    "differential": {"differential/*": 100},
}
# The programs have one thread there, for which lavapipe's own threads and wide vectors only cost time.
DRIVER_SETTINGS = {"HLSLC_DRIVER_EVERY": "1", "LP_NUM_THREADS": "0", "LP_NATIVE_VECTOR_WIDTH": "128"}


class Chunk(NamedTuple):
    test: str
    seeds: range

    @property
    def name(self) -> str:
        return f"{self.test} {self.seeds.start} {len(self.seeds)}"


def first_failure(program: Path, chunk: Chunk, driver: Path | None) -> tuple[int, str] | None:
    settings = {"HLSLC_FIRST_SEED": str(chunk.seeds.start), "HLSLC_SEEDS": str(len(chunk.seeds)), "HLSLC_REDUCE": "0"}
    settings |= DRIVER_SETTINGS | {"VK_ICD_FILENAMES": str(driver)} if driver else {"HLSLC_DRIVER_EVERY": "0"}
    command = [str(program), f"--filter={chunk.test}"]
    run = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    if "Passing: 1 " in run.stderr:
        return None
    seed = re.search(r"seed (\d+) fails", run.stderr)
    if seed is None:
        sys.exit(run.stderr)
    verdict = re.search(r"^Seed \d+ (.*?) with ", run.stderr, re.MULTILINE)
    return int(seed[1]), f"{verdict[1] if verdict else 'fails, but not by itself'}: {run.stderr.splitlines()[0]}"


def run_chunk(program: Path, chunk: Chunk, drivers: list[Path]) -> list[str]:
    """A line for each program that fails."""
    failures = []
    while chunk.seeds and (failure := first_failure(program, chunk, drivers[0] if drivers else None)):
        seed, verdict = failure
        line = f"{chunk.test}: seed {seed} {verdict}"
        if drivers and not first_failure(program, Chunk(chunk.test, range(seed, seed + 1)), drivers[1]):
            print(f"{line}; on the second driver it is right", flush=True)
        else:
            failures.append(line)
        chunk = Chunk(chunk.test, range(seed + 1, chunk.seeds.stop))
    return failures


def plan_chunks(suite: str, first_seed: int, count: int) -> list[Chunk]:
    """The tests take turns, so that a run that is cut short has seen some of each."""
    chunks = []
    for test, share in SUITES[suite].items():
        seeds = range(first_seed, first_seed + count * share // 100)
        chunks += [Chunk(test, seeds[start : start + SEEDS_AT_ONCE]) for start in range(0, len(seeds), SEEDS_AT_ONCE)]
    return sorted(chunks, key=lambda chunk: (chunk.seeds.start - first_seed) / SUITES[suite][chunk.test])


def run_campaign(program: Path, chunks: list[Chunk], options: argparse.Namespace, record: Path) -> list[str]:
    record.touch()
    finished = dict(json.loads(line) for line in record.read_text().splitlines())

    def failures_of(chunk: Chunk) -> list[str]:
        if chunk.name not in finished:
            finished[chunk.name] = run_chunk(program, chunk, options.drivers)
            with record.open("a") as file:
                file.write(json.dumps([chunk.name, finished[chunk.name]]) + "\n")
        print("".join(f"{line}\n" for line in finished[chunk.name]), end="", flush=True)
        return list(finished[chunk.name])

    with ThreadPoolExecutor(options.jobs) as pool:
        return [line for lines in pool.map(failures_of, chunks) for line in lines]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("count", type=int)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--record", type=Path, help="a file of finished chunks, which a second run does not repeat")
    parser.add_argument("--drivers", type=Path, nargs=2, default=[], help="the lvp_icd JSON files of two lavapipes")
    options = parser.parse_args()

    subprocess.run(["bazel", "build", "-c", "opt", "//tests:random_test"], cwd=ROOT, check=True)
    chunks = plan_chunks(options.suite, options.first_seed, options.count)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(shutil.copy(ROOT / "bazel-bin/tests/random_test", folder))  # out of a later build's reach
        failures = run_campaign(program, chunks, options, options.record or Path(folder, "record"))
    print(f"{sum(len(chunk.seeds) for chunk in chunks)} programs: {len(failures)} fail")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
