"""What batch mode saves over one process a shader, and whether its memory stays flat."""

import shlex
from itertools import cycle, islice

from bench.harness import Harness, progress
from bench.results import OURS, BatchResult, Cost, ShaderResult
from bench.shaders import Shader

LONG_BATCHES = (1_000, 10_000)


def cost_of_batch(harness: Harness, shaders: list[Shader], jobs: int, threads: int) -> Cost:
    lines = [
        shlex.join([*shader.arguments, "-Os", "-Fo", str(harness.scratch / f"job {index}.spv")])
        for index, shader in enumerate(islice(cycle(shaders), jobs))
    ]
    batch_file = harness.scratch / "batch.txt"
    batch_file.write_text("\n".join(lines) + "\n")
    runs = 1 if jobs > len(shaders) else harness.runs
    return harness.measure([harness.hlslc, "--batch", batch_file, "-j", str(threads)], shaders[0].folder, runs)


def measure_batches(harness: Harness, compiled: dict[Shader, ShaderResult]) -> list[BatchResult]:
    shaders, costs = list(compiled), [result.modules[OURS].cost for result in compiled.values()]
    apart = Cost(sum(cost.seconds for cost in costs), max(cost.peak_kilobytes for cost in costs))
    batches = [("batch, 1 thread", len(shaders), 1), ("batch, 2 threads", len(shaders), 2)]
    batches += [("the same shaders repeated, 2 threads", jobs, 2) for jobs in LONG_BATCHES]
    return [BatchResult("one process a shader", len(shaders), apart)] + [
        BatchResult(name, jobs, cost_of_batch(harness, shaders, jobs, threads))
        for name, jobs, threads in progress("Running batches", batches)
    ]
