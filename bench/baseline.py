"""Holds a run to an earlier results.json."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.gpu.figures import is_worse, main_figures
from bench.results import FORMAT_VERSION, OURS, GpuResult, GpuResults, Results, is_ours


@dataclass(frozen=True)
class Baseline:
    sizes: dict[str, int]  # ours, by shader
    device: str | None
    statistics: dict[str, dict[str, dict[str, float]]]  # by shader, pipeline and name


def read_baseline(path: Path) -> Baseline:
    try:
        results = json.loads(path.read_bytes())
        if results["version"] == FORMAT_VERSION:
            modules = {shader["name"]: shader["modules"] for shader in results["shaders"]}
            gpu = results.get("gpu") or {"device": None, "shaders": []}
            return Baseline(
                {name: each[OURS]["size"] for name, each in modules.items() if OURS in each},
                gpu["device"],
                {shader["name"]: shader["statistics"] for shader in gpu["shaders"]},
            )
    except (ValueError, KeyError, TypeError):
        pass
    raise SystemExit(f"bench: {path} is not a results file of version {FORMAT_VERSION}")


def grown_modules(results: Results, baseline: Baseline) -> Iterator[str]:
    for shader in results.shaders:
        if OURS in shader.modules and (size := shader.modules[OURS].size) > baseline.sizes.get(shader.name, size):
            yield f"{shader.name}: grew from {baseline.sizes[shader.name]} to {size} bytes"


def worse_statistics(result: GpuResult, pipeline: str, before: dict[str, float]) -> Iterator[str]:
    if pipeline in result.not_measured:
        yield f"{result.name}: {pipeline}: no longer measured, because {result.not_measured[pipeline]}"
    now = result.statistics.get(pipeline, {})
    for name in main_figures(now):
        if name in before and is_worse(name, now[name], before[name]):
            yield f"{result.name}: {pipeline}: {name} went from {before[name]} to {now[name]}"


def worse_machine_code(results: GpuResults, baseline: Baseline) -> Iterator[str]:
    if results.device != baseline.device:
        devices = f"the baseline has {baseline.device or 'no device'}, and this run {results.device or 'none'}"
        print(f"bench: note: the machine code is not compared, because {devices}", file=sys.stderr)
        return
    for result in results.shaders:
        for pipeline, before in baseline.statistics.get(result.name, {}).items():
            yield from worse_statistics(result, pipeline, before) if is_ours(pipeline) else ()


def find_regressions(results: Results, baseline: Baseline) -> list[str]:
    return [*grown_modules(results, baseline), *(worse_machine_code(results.gpu, baseline) if results.gpu else ())]
