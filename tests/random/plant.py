#!/usr/bin/env python3
"""Plants each fault of faults.txt in turn, and says which program catches it.

Arguments choose faults, by their pass or by the test that is to catch them.
The faults go into a temporary copy of the checkout. Fails if a fault goes unnoticed or no longer fits.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
MOST_SEEDS = 3000
FILTERS = {"": "differential/*", "rare": "rare/*"}
SETTINGS = {"HLSLC_DRIVER_EVERY": "0", "HLSLC_REDUCE": "0"}


class Fault(NamedTuple):
    name: str
    path: str
    test: str
    piece: str
    replacement: str


def read_faults() -> list[Fault]:
    text = (ROOT / "tests/random/faults.txt").read_text()
    pattern = r"^(\S+) (\S+) ?(\w*)\n- (.*)\n((?:\+ .*\n)+)"
    return [
        Fault(name, path, test, piece, re.sub(r"^\+ ", "", lines, flags=re.MULTILINE).rstrip())
        for name, path, test, piece, lines in re.findall(pattern, text, re.MULTILINE)
    ]


def copy_checkout(folder: Path) -> None:
    ignored = shutil.ignore_patterns(".git", "bazel-*", "bench-results", "dist")
    shutil.copytree(ROOT, folder / "checkout", symlinks=True, ignore=ignored)


def bazel(folder: Path, *arguments: str) -> None:
    command = ["bazel", f"--output_base={folder / 'output'}", *arguments]
    run = subprocess.run(command, cwd=folder / "checkout", capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(run.stderr)


def build(folder: Path, name: str) -> Path:
    bazel(folder, "build", "--copt=-O1", "--copt=-w", "//tests:random_test")
    (folder / name).unlink(missing_ok=True)
    return Path(shutil.copy(folder / "checkout/bazel-bin/tests/random_test", folder / name))


def first_failure(program: Path, test: str, first_seed: int, seed_count: int) -> str | None:
    settings = SETTINGS | {"HLSLC_FIRST_SEED": str(first_seed), "HLSLC_SEEDS": str(seed_count)}
    command = [str(program), f"--filter={FILTERS.get(test, f'levels/{test}')}"]
    run = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    failure = re.search(r"^\[FAIL\] (rare::\w+)" if test == "rare" else r"^(Seed .*?) with ", run.stderr, re.MULTILINE)
    if failure is None:
        return None
    return failure[1] if test == "rare" else f"{failure[1]}: {run.stderr.splitlines()[0][:100]}"


def plant(fault: Fault, folder: Path) -> str:
    source = folder / "checkout" / fault.path
    text = source.read_text()
    if text.count(fault.piece) != 1:
        return f"FAILED: its piece occurs {text.count(fault.piece)} times in {fault.path}"
    source.write_text(text.replace(fault.piece, fault.replacement))
    faulty = build(folder, "faulty")
    source.write_text(text)
    failure = first_failure(faulty, fault.test, 1, MOST_SEEDS)
    if failure is None:
        return "FAILED: no program notices"
    seed = 1 if fault.test == "rare" else int(failure.split()[1])
    fails_anyway = first_failure(folder / "sound", fault.test, seed, 1)
    return f"FAILED: {fails_anyway} without the fault too" if fails_anyway else failure


def main() -> int:
    chosen = set(sys.argv[1:])
    faults = [fault for fault in read_faults() if {fault.name, fault.test} & chosen or not chosen]
    results = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_checkout(folder)
        try:
            build(folder, "sound")
            for fault in faults:
                results.append(plant(fault, folder))
                print(f"{fault.name:20} {fault.test:12} {results[-1]}", flush=True)
        finally:
            bazel(folder, "clean", "--expunge")  # which also ends its server
    return any(result.startswith("FAILED") for result in results)


if __name__ == "__main__":
    sys.exit(main())
