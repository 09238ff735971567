#!/usr/bin/env python3
"""Plants each fault of faults.txt in turn, and says which program catches it.

Arguments choose faults, by their pass or by the test that is to catch them.
The faulty files are copies, built with $CC in a temporary folder. Fails if a fault goes unnoticed or no longer fits.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["base", "parse", "sema", "ssa", "passes", "emit", "driver", "tests/support", "tests/random"]
COMPILER = shlex.split(os.environ.get("CC", "cc"))
LIBRARIES = ["-lcriterion", "-lvulkan", "-lSPIRV-Tools", "-lstdc++", "-lm", "-lpthread"]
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


def compile_file(source: Path, folder: Path) -> Path:
    output = folder / (str(source).replace("/", "-") + ".o")
    subprocess.run([*COMPILER, "-std=c17", "-I.", "-O1", "-w", "-c", source, "-o", output], cwd=ROOT, check=True)
    return output


def link(objects: dict[Path, Path], program: Path) -> Path:
    subprocess.run([*COMPILER, *objects.values(), *LIBRARIES, "-o", program], check=True)
    return program


def first_failure(program: Path, test: str, first_seed: int, seed_count: int) -> str | None:
    settings = SETTINGS | {"HLSLC_FIRST_SEED": str(first_seed), "HLSLC_SEEDS": str(seed_count)}
    command = [str(program), f"--filter={FILTERS.get(test, f'levels/{test}')}"]
    run = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    failure = re.search(r"^\[FAIL\] (rare::\w+)" if test == "rare" else r"^(Seed .*?) with ", run.stderr, re.MULTILINE)
    if failure is None:
        return None
    return failure[1] if test == "rare" else f"{failure[1]}: {run.stderr.splitlines()[0][:100]}"


def plant(fault: Fault, objects: dict[Path, Path], folder: Path) -> str:
    text = (ROOT / fault.path).read_text()
    if text.count(fault.piece) != 1:
        return f"FAILED: its piece occurs {text.count(fault.piece)} times in {fault.path}"
    copy = folder / "faulty.c"
    copy.write_text(text.replace(fault.piece, fault.replacement))
    faulty = link(objects | {Path(fault.path): compile_file(copy, folder)}, folder / "faulty")
    failure = first_failure(faulty, fault.test, 1, MOST_SEEDS)
    if failure is None:
        return "FAILED: no program notices"
    seed = 1 if fault.test == "rare" else int(failure.split()[1])
    fails_anyway = first_failure(folder / "sound", fault.test, seed, 1)
    return f"FAILED: {fails_anyway} without the fault too" if fails_anyway else failure


def main() -> int:
    chosen = set(sys.argv[1:])
    faults = [fault for fault in read_faults() if {fault.name, fault.test} & chosen or not chosen]
    sources = [path.relative_to(ROOT) for name in FOLDERS for path in sorted((ROOT / name).rglob("*.c"))]
    sources.remove(Path("driver/program/main.c"))
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = Path(name)
        objects = dict(zip(sources, pool.map(lambda source: compile_file(source, folder), sources), strict=True))
        link(objects, folder / "sound")
        results = []
        for fault in faults:
            results.append(plant(fault, objects, folder))
            print(f"{fault.name:20} {fault.test:12} {results[-1]}", flush=True)
    return any(result.startswith("FAILED") for result in results)


if __name__ == "__main__":
    sys.exit(main())
