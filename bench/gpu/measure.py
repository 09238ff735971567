"""Builds a pipeline round each module, and asks the driver for its statistics."""

import json
import math
import os
from dataclasses import dataclass

from bench.compare import module_path
from bench.gpu.neighbours import pixel_shader_that_reads, vertex_shader_that_writes
from bench.gpu.reflection import Descriptor, Interface, Numbers, interface_of, rebound
from bench.harness import Command, CommandFailed, Harness, progress, run
from bench.results import OURS, OURS_WITH_NAMES, GpuResult, GpuResults, ShaderResult
from bench.shaders import Shader

STAGE_BITS = {"vs": 0x1, "ps": 0x10, "cs": 0x20}
R32_UINT, R64_UINT = 98, 110  # in VkFormat, each is followed by its signed and float forms, and then by more lanes
PREFERRED_PEERS = ["dxc -O3", "glslang -Os"]

# The user's own settings win. RADV's culling of primitives would add its own code to every vertex shader.
SETTINGS = {"MESA_SHADER_CACHE_DISABLE": "true", "RADV_DEBUG": "nonggc"}
# RADV then compiles for a Radeon RX 6800 that is not there. Mesa's layer that orders the devices has nothing to do.
NULL_DEVICE = {"RADV_FORCE_FAMILY": "navi21", "NODEVICE_SELECT": "1"}


@dataclass(frozen=True)
class Device:
    command: Command
    name: str
    most_sets: int


def ask(command: Command) -> dict[str, float]:
    """The answers of pipeline_statistics, by name."""
    lines = [line.split(" ", 2) for line in run(command).splitlines() if line.startswith("= ")]
    return {name: json.loads(value) for _, value, name in lines if math.isfinite(float(value))}


def probe(harness: Harness, settings: dict[str, str]) -> Device:
    assignments = [f"{name}={value}" for name, value in settings.items() if name not in os.environ]
    command: Command = ["env", *assignments, harness.programs / "bench/pipeline_statistics"]
    [(name, most_sets)] = ask(command).items()
    return Device(command, name, int(most_sets))


def find_device(harness: Harness) -> Device:
    try:
        return probe(harness, SETTINGS)
    except CommandFailed:
        return probe(harness, SETTINGS | NULL_DEVICE)


@dataclass(frozen=True)
class Layout:
    """One for all modules of a shader, since where a descriptor lies can change the code that loads it."""

    moved: dict[Descriptor, Descriptor]
    counts: dict[Descriptor, int]


def common_layout(interfaces: list[Interface], most_sets: int) -> Layout:
    """HLSL's registers collide, as t0 and s0 do, and its spaces may outnumber the sets. So both are numbered anew."""
    counts: dict[Descriptor, int] = {}
    for interface in interfaces:
        for variable, descriptor in interface.descriptors.items():
            counts[descriptor] = max(counts.get(descriptor, 0), interface.counts[variable])
    sets = sorted({descriptor.set for descriptor in counts})
    moved = {
        descriptor: Descriptor(min(sets.index(descriptor.set), most_sets - 1), binding, descriptor.type)
        for binding, descriptor in enumerate(sorted(counts))
    }
    return Layout(moved, {moved[descriptor]: count for descriptor, count in counts.items()})


def format_clauses(clause: str, by_location: dict[int, Numbers], lanes: int | None = None) -> list[object]:
    words: list[object] = []
    for location, numbers in by_location.items():
        first = R64_UINT if numbers.bits == 64 else R32_UINT
        kind = ["uint", "int", "float"].index(numbers.kind)
        words += [clause, location, first + 3 * ((lanes or numbers.lanes) - 1) + kind]
    return words


def neighbour_clause(harness: Harness, stage: str, source: str) -> list[object]:
    text, module = harness.scratch / "neighbour.hlsl", harness.scratch / "neighbour.spv"
    text.write_text(source)
    run([harness.hlslc, "-T", f"{stage}_6_2", "-enable-16bit-types", text, "-Fo", module])
    return ["stage", STAGE_BITS[stage], "main", module]


def graphics_clauses(harness: Harness, stage: str, interface: Interface) -> list[object]:
    if stage == "vs":
        return [
            *neighbour_clause(harness, "ps", pixel_shader_that_reads(interface.outputs)),
            *format_clauses("attribute", interface.inputs),
            *format_clauses("target", {0: Numbers("float", 32, 4)}),
        ]
    return [
        *neighbour_clause(harness, "vs", vertex_shader_that_writes(interface.inputs)),
        *format_clauses("target", interface.outputs, lanes=4),
        *format_clauses("subpass-input", interface.subpass_inputs, lanes=4),
    ]


def statistics_of(harness: Harness, device: Device, stage: str, module: bytes, layout: Layout) -> dict[str, float]:
    interface, path = interface_of(module), harness.scratch / "rebound.spv"
    path.write_bytes(rebound(module, {variable: layout.moved[old] for variable, old in interface.descriptors.items()}))
    words: list[object] = ["stage", STAGE_BITS[stage], interface.entry_point, path]
    words += graphics_clauses(harness, stage, interface) if stage != "cs" else []
    for descriptor, count in layout.counts.items():
        words += ["descriptor", *descriptor, count]
    for extension in interface.extensions:
        words += ["extension", extension]
    statistics = ask([*device.command, *map(str, words)])
    return {name: value for name, value in statistics.items() if "hash" not in name.lower()}


def reason_of(failure: CommandFailed) -> str:
    return str(failure).removeprefix("error: ")


def measure_shader(harness: Harness, device: Device, shader: Shader, compiled: ShaderResult) -> GpuResult:
    if shader.stage not in STAGE_BITS:
        return GpuResult(shader.name, not_measured={OURS: "it is no compute, vertex or pixel shader"})
    peer = next((name for name in PREFERRED_PEERS if name in compiled.modules), compiled.best_peer)
    result = GpuResult(shader.name, peer)
    pipelines = [name for name in compiled.modules if name in (OURS, OURS_WITH_NAMES, result.peer)]
    modules = {name: module_path(harness, shader, name).read_bytes() for name in pipelines}
    layout = common_layout([interface_of(module) for module in modules.values()], device.most_sets)
    for name, module in modules.items():
        try:
            result.statistics[name] = statistics_of(harness, device, shader.stage, module, layout)
        except CommandFailed as failure:
            result.not_measured[name] = reason_of(failure)
    return result


def measure_gpu(harness: Harness, compiled: dict[Shader, ShaderResult]) -> GpuResults:
    try:
        device = find_device(harness)
    except CommandFailed as failure:
        reason = f"{reason_of(failure)}, and Mesa's RADV is not at hand"
        return GpuResults(None, [GpuResult(shader.name, not_measured={OURS: reason}) for shader in compiled])
    shaders = progress("Asking the GPU's driver", list(compiled))
    return GpuResults(device.name, [measure_shader(harness, device, shader, compiled[shader]) for shader in shaders])
