"""What batch mode saves over one process a shader, and whether its memory stays flat."""

import shlex
from itertools import cycle, islice

from bench.harness import Harness, progress
from bench.results import BatchResult, Cost
from bench.shaders import Shader

WAYS = ("one process a shader", "batch, 1 thread", "batch, 2 threads")
LONG_BATCHES = (1_000, 10_000)


def job_arguments(harness: Harness, shaders: list[Shader], count: int) -> list[list[str]]:
    return [
        [*shader.arguments, "-Os", "-Fo", str(harness.scratch / f"job {index}.spv")]
        for index, shader in enumerate(islice(cycle(shaders), count))
    ]


def cost_of_processes(harness: Harness, shaders: list[Shader]) -> Cost:
    jobs = job_arguments(harness, shaders, len(shaders))
    costs = [harness.measure([harness.hlslc, *job], shaders[0].folder, runs=1) for job in jobs]
    return Cost(sum(cost.seconds for cost in costs), max(cost.peak_kilobytes for cost in costs))


def cost_of_batch(harness: Harness, shaders: list[Shader], count: int, threads: int) -> Cost:
    batch_file = harness.scratch / "batch.txt"
    batch_file.write_text("".join(shlex.join(job) + "\n" for job in job_arguments(harness, shaders, count)))
    return harness.measure([harness.hlslc, "--batch", batch_file, "-j", str(threads)], shaders[0].folder, runs=1)


def measure_batches(harness: Harness, shaders: list[Shader]) -> list[BatchResult]:
    # The ways take turns, so that a change in the machine's speed falls on all of them.
    rounds = [
        [cost_of_processes(harness, shaders), *(cost_of_batch(harness, shaders, len(shaders), j) for j in (1, 2))]
        for _ in progress("Running batches", range(harness.runs))
    ]
    return [
        BatchResult(way, len(shaders), min(costs, key=lambda cost: cost.seconds))
        for way, costs in zip(WAYS, zip(*rounds, strict=True), strict=True)
    ] + [
        BatchResult("the same shaders repeated, 2 threads", count, cost_of_batch(harness, shaders, count, 2))
        for count in progress("Running long batches", LONG_BATCHES)
    ]
