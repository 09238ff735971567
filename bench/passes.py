"""What each pass is worth: how much larger the modules are without it."""

from statistics import geometric_mean

from bench.compare import dxc_command
from bench.harness import CommandFailed, Harness, progress, run
from bench.results import PassWorth
from bench.shaders import Shader


def optional_passes(harness: Harness) -> list[str]:
    lines = run([harness.hlslc, "--list-passes"]).splitlines()
    return [line.split()[0] for line in lines if not line.endswith("(required)")]


def worth_of(harness: Harness, name: str, sizes: dict[Shader, int]) -> PassWorth:
    output = harness.scratch / "without a pass.spv"
    without = {}
    for shader in sizes:
        try:
            run([*dxc_command(harness.hlslc, "-Os", shader, output), f"--disable-pass={name}"], shader.folder)
        except CommandFailed:
            continue
        without[shader] = output.stat().st_size
    return PassWorth(
        name,
        added_bytes=sum(size - sizes[shader] for shader, size in without.items()),
        size_ratio=geometric_mean([size / sizes[shader] for shader, size in without.items()] or [1]),
        failures=len(sizes) - len(without),
    )


def measure_passes(harness: Harness, sizes: dict[Shader, int]) -> list[PassWorth]:
    worths = [worth_of(harness, name, sizes) for name in progress("Leaving out passes", optional_passes(harness))]
    return sorted(worths, key=lambda worth: -worth.size_ratio)
