"""Measure hlslc beside whichever of DXC, glslang and spirv-opt are on the PATH."""

import argparse
import json
import os
import re
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from bench.baseline import find_regressions, read_baseline
from bench.batch import measure_batches
from bench.cells import table_as_text
from bench.compare import compare_compilers, find_tools, pipelines_of
from bench.gpu.measure import measure_gpu
from bench.growth import measure_growth
from bench.harness import CommandFailed, Harness, version_of
from bench.lavapipe import measure_driver
from bench.page import page_of
from bench.passes import measure_passes
from bench.phases import measure_phases
from bench.results import OURS, Results, is_ours
from bench.shaders import load_shaders
from bench.shipped import measure_shipped
from bench.tables import tables_of

OWN_SHADERS = Path(__file__).parent / "shaders/manifest.txt"
PARTS = ["peers", "gpu", "passes", "driver", "phases", "growth", "batch"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    add = parser.add_argument
    add("shaders", nargs="?", type=Path, default=OWN_SHADERS, help="a manifest or a folder (default: our own shaders)")
    add("--only", nargs="*", choices=PARTS, default=PARTS, help="what to measure besides hlslc's own modules")
    add("--runs", type=int, default=5, metavar="N", help="a time is the least of this many (default: 5)")
    add("--output", type=Path, default=Path("bench-results"), metavar="FOLDER", help="for results.json and index.html")
    add("--baseline", type=Path, metavar="FILE", help="an earlier results.json; fail if a shader has got worse since")
    add("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    return options


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"


def measure(harness: Harness, source: Path, parts: list[str]) -> Results:
    shaders, tools = load_shaders(source), find_tools(harness)
    if not {"peers", "gpu", "driver"} & set(parts):
        tools = {"hlslc": tools["hlslc"]}
    results = Results(describe_machine(), {name: version_of(path) for name, path in tools.items()})
    results.shaders = compare_compilers(harness, pipelines_of(tools), shaders)
    compiled = {
        shader: result for shader, result in zip(shaders, results.shaders, strict=True) if OURS in result.modules
    }
    results.shipped = measure_shipped(harness, compiled)
    if "gpu" in parts:
        results.gpu = measure_gpu(harness, compiled)
    if "passes" in parts:
        results.passes = measure_passes(
            harness, {shader: result.modules[OURS].size for shader, result in compiled.items()}
        )
    if "driver" in parts and (dispatches := shaders[0].folder / "dispatches.txt").exists():
        results.driver = measure_driver(harness, compiled, dispatches)
    if "phases" in parts and compiled:
        results.phases = measure_phases(harness, list(compiled))
    if "growth" in parts:
        results.growth = measure_growth(harness)
    if "batch" in parts and compiled:
        results.batch = measure_batches(harness, list(compiled))
    return results


def our_failures(results: Results) -> list[str]:
    return [
        f"{shader.name}: {name}: {why}"
        for shader in results.shaders
        for name, why in shader.failures.items()
        if is_ours(name)
    ]


def main() -> int:
    options = parse_arguments()
    baseline = read_baseline(options.baseline) if options.baseline else None
    with tempfile.TemporaryDirectory() as scratch:
        harness = Harness(options.programs.resolve(), Path(scratch), options.runs)
        results = measure(harness, options.shaders, options.only)

    tables = tables_of(results)
    print(*map(table_as_text, tables), sep="\n")
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "results.json").write_text(json.dumps(asdict(results), indent=1) + "\n")
    (options.output / "index.html").write_text(page_of(results, tables))
    print(f"Wrote results.json and index.html in {options.output}")
    problems = our_failures(results) + (find_regressions(results, baseline) if baseline else [])
    for problem in problems:
        print(f"bench: {problem}", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (CommandFailed, OSError) as failure:
        sys.exit(f"bench: {failure}")
