"""Where the time of a compilation goes. Flags stop the compiler after each phase."""

from statistics import fmean, geometric_mean

from bench.harness import Command, Harness, progress
from bench.results import PhaseResult
from bench.shaders import Shader

# Each includes the ones before it.
STOPS = {
    "Loading hlslc": ["--version"],
    "Preprocessing, parsing, checking and lowering": ["-fsyntax-only"],
    "Optimizing, emitting and writing": ["-Vd"],
    "Validating": [],
}


def commands_of(harness: Harness, shader: Shader) -> list[Command]:
    whole: Command = [*shader.arguments, "-Os", "-Fo", harness.scratch / "phases.spv"]
    # Told to run nothing, the measuring program is as empty as a static one can be.
    empty: Command = [harness.programs / "bench/measure", "0", "nothing"]
    stopped: list[Command] = [[harness.hlslc, *flags, *whole] for flags in STOPS.values()]
    return [empty, *stopped]


def measure_phases(harness: Harness, shaders: list[Shader]) -> list[PhaseResult]:
    rows = [
        [harness.measure(command, shader.folder).seconds for command in commands_of(harness, shader)]
        for shader in progress("Stopping after each phase", shaders)
    ]
    return [
        PhaseResult(name, geometric_mean(times), fmean(times))
        for name, times in zip(["Starting any static process", *STOPS], zip(*rows, strict=True), strict=True)
    ]
