"""Whether small is slow: pipeline creation and run time of compute shaders on lavapipe, beside the best peer's."""

from pathlib import Path

from bench.compare import module_path
from bench.harness import Harness, progress, run
from bench.results import OURS, DriverResult, DriverTimes, ShaderResult
from bench.shaders import Shader, read_lines

# Without Mesa's disk cache, each run generates its code anew. One thread gives the steadiest times.
SETTINGS = ["env", "MESA_SHADER_CACHE_DISABLE=true", "LP_NUM_THREADS=1"]


def time_modules(harness: Harness, modules: list[Path], arguments: list[str]) -> list[DriverTimes]:
    """The modules take turns, so that a busy moment of the machine does not fall on one alone."""
    samples: dict[Path, list[list[float]]] = {module: [] for module in modules}
    for module in modules * harness.runs:
        output = run([*SETTINGS, harness.programs / "bench/time_dispatch", module, *arguments])
        samples[module].append([float(number) for number in output.split()])
    return [DriverTimes(*map(min, zip(*samples[module], strict=True))) for module in modules]


def measure_driver(harness: Harness, compiled: dict[Shader, ShaderResult], dispatch_file: Path) -> list[DriverResult]:
    dispatches = {name: arguments for name, *arguments in read_lines(dispatch_file)}
    rivals = [(shader, result.best_peer) for shader, result in compiled.items() if shader.name in dispatches]
    results = []
    for shader, peer in progress("Running on lavapipe", rivals):
        if peer is not None:
            modules = [module_path(harness, shader, pipeline) for pipeline in (OURS, peer)]
            times = time_modules(harness, modules, [shader.entry_point, *dispatches[shader.name]])
            results.append(DriverResult(shader.name, *times))
    return results
