"""What batch mode saves over one process a shader, and whether its memory stays flat."""

import shlex
from itertools import cycle, islice
from pathlib import Path

from bench.harness import Harness, fastest_of, progress
from bench.results import BatchResult, Cost
from bench.shaders import Shader

# Each with how often it compiles every shader.
WAYS = {"one process a shader": 1, "batch, 1 thread": 1, "batch, 2 threads": 1, "2 batches at once, 1 thread each": 2}
LONG_BATCHES = (1_000, 10_000)
AMPLE_SIZE = 1 << 30


def job_arguments(harness: Harness, shaders: list[Shader], count: int, name: str = "job") -> list[list[str]]:
    """Each repetition has a limit of its own, which keeps its jobs from being the twins of earlier ones."""
    return [
        [
            *shader.arguments,
            "-Os",
            f"--max-size={AMPLE_SIZE + index // len(shaders)}",
            *("-Fo", str(harness.scratch / f"{name} {index}.spv")),
        ]
        for index, shader in enumerate(islice(cycle(shaders), count))
    ]


def cost_of_processes(harness: Harness, shaders: list[Shader]) -> Cost:
    jobs = job_arguments(harness, shaders, len(shaders))
    costs = [harness.measure([harness.hlslc, *job], shaders[0].folder, runs=1) for job in jobs]
    return Cost(sum(cost.seconds for cost in costs), max(cost.peak_kilobytes for cost in costs))


def write_batch_file(harness: Harness, shaders: list[Shader], count: int, name: str) -> Path:
    path = harness.scratch / f"{name}.txt"
    path.write_text("".join(shlex.join(job) + "\n" for job in job_arguments(harness, shaders, count, name)))
    return path


def cost_of_batch(harness: Harness, shaders: list[Shader], count: int, threads: int) -> Cost:
    batch_file = write_batch_file(harness, shaders, count, "job")
    return harness.measure([harness.hlslc, "--batch", batch_file, "-j", str(threads)], shaders[0].folder, runs=1)


def cost_of_two_batches(harness: Harness, shaders: list[Shader]) -> Cost:
    """They share nothing but the machine, and so show what a second processor is worth on it."""
    files = [write_batch_file(harness, shaders, len(shaders), name) for name in ("job", "twin")]
    script = '"$0" --batch "$1" -j 1 & "$0" --batch "$2" -j 1 && wait $!'
    return harness.measure(["/bin/sh", "-c", script, harness.hlslc, *files], shaders[0].folder, runs=1)


def measure_batches(harness: Harness, shaders: list[Shader]) -> list[BatchResult]:
    rounds = [
        [
            cost_of_processes(harness, shaders),
            *(cost_of_batch(harness, shaders, len(shaders), threads) for threads in (1, 2)),
            cost_of_two_batches(harness, shaders),
        ]
        for _ in progress("Running batches", range(harness.runs))
    ]
    return [
        BatchResult(way, WAYS[way] * len(shaders), cost) for way, cost in zip(WAYS, fastest_of(rounds), strict=True)
    ] + [
        BatchResult("the same shaders repeated, 2 threads", count, cost_of_batch(harness, shaders, count, 2))
        for count in progress("Running long batches", LONG_BATCHES)
    ]
