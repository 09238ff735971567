"""Compiles each shader through hlslc and through every peer's pipeline that is installed."""

import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.harness import Command, CommandFailed, Harness, find_program, progress, run
from bench.results import Cost, Module, ShaderResult
from bench.shaders import CLASSIC_STAGES, Shader

HEADER_WORDS = 5
# OpSourceContinued to OpLine, OpNoLine and OpModuleProcessed
DEBUG_OPCODES = {2, 3, 4, 5, 6, 7, 8, 317, 330}
VALIDATOR_ENVIRONMENTS = {"vulkan1.1spirv1.4": "vulkan1.1spv1.4", "universal1.5": "spv1.5"}


@dataclass(frozen=True)
class Pipeline:
    name: str
    compile: Callable[[Shader, Path], Command]
    optimize: Command = ()  # a second program, which rewrites the module
    is_peer: bool = True


def dxc_command(program: Path, level: str, shader: Shader, output: Path) -> Command:
    return [program, "-spirv", *shader.arguments, level, "-Fo", output]


def glslang_command(program: Path, shader: Shader, output: Path) -> Command:
    if shader.stage not in CLASSIC_STAGES:
        raise CommandFailed("glslang has no such stage for HLSL")
    flags = ["-D", "-V", "-Os", "-g0", "--auto-map-bindings", "--auto-map-locations", "--quiet"]
    flags += ["-S", CLASSIC_STAGES[shader.stage], "-e", shader.entry_point]
    flags += ["--target-env", shader.environment[: len("vulkan1.0")]]
    flags += [flag + operand for flag in ("-D", "-I") for operand in shader.operands(flag)]
    flags += ["--hlsl-enable-16bit-types"] if "-enable-16bit-types" in shader.arguments else []
    return [program, *flags, shader.file, "-o", output]


def find_tools(harness: Harness) -> dict[str, Path]:
    tools = {
        "hlslc": harness.hlslc,
        "dxc": find_program("dxc"),
        "glslang": find_program("glslang", "glslangValidator"),
        "spirv-opt": find_program("spirv-opt"),
    }
    return {name: path for name, path in tools.items() if path}


def pipelines_of(tools: dict[str, Path]) -> list[Pipeline]:
    pipelines = [
        Pipeline(f"hlslc {level}", partial(dxc_command, tools["hlslc"], level), is_peer=False)
        for level in ("-Os", "-O3")
    ]
    peers = []
    if "dxc" in tools:
        peers.append(Pipeline("dxc -O3", partial(dxc_command, tools["dxc"], "-O3")))
    if "glslang" in tools:
        peers.append(Pipeline("glslang -Os", partial(glslang_command, tools["glslang"])))
    for peer in peers:
        pipelines.append(peer)
        for level in ("-Os", "-O") if "spirv-opt" in tools else ():
            optimize: Command = [tools["spirv-opt"], "--skip-validation", level]
            pipelines.append(Pipeline(f"{peer.name}, spirv-opt {level}", peer.compile, optimize))
    return pipelines


def without_debug_instructions(module: bytes) -> bytes:
    words = struct.unpack(f"<{len(module) // 4}I", module)
    kept, start = list(words[:HEADER_WORDS]), HEADER_WORDS
    while start < len(words):
        end = start + (words[start] >> 16)
        if words[start] & 0xFFFF not in DEBUG_OPCODES:
            kept += words[start:end]
        start = end
    return struct.pack(f"<{len(kept)}I", *kept)


def validate(shader: Shader, module: Path) -> None:
    is_packed = {"-fvk-use-dx-layout", "-fvk-use-scalar-layout"} & set(shader.arguments)
    layout = "--scalar-block-layout" if is_packed else "--relax-block-layout"
    environment = VALIDATOR_ENVIRONMENTS.get(shader.environment, shader.environment)
    run(["spirv-val", "--target-env", environment, layout, module])


def module_path(harness: Harness, shader: Shader, pipeline_name: str) -> Path:
    return harness.scratch / f"{shader.name}, {pipeline_name}.spv"


def compile_through(harness: Harness, pipeline: Pipeline, shader: Shader) -> Module:
    output = module_path(harness, shader, pipeline.name)
    first_output = harness.scratch / "unoptimized.spv" if pipeline.optimize else output
    costs = [harness.measure(pipeline.compile(shader, first_output), shader.folder)]
    if pipeline.optimize:
        costs.append(harness.measure([*pipeline.optimize, first_output, "-o", output], shader.folder))
    validate(shader, output)
    data = without_debug_instructions(output.read_bytes()) if pipeline.is_peer else output.read_bytes()
    cost = Cost(sum(cost.seconds for cost in costs), max(cost.peak_kilobytes for cost in costs))
    return Module(len(data), len(zlib.compress(data, 9)), cost)


def compare_shader(harness: Harness, pipelines: list[Pipeline], shader: Shader) -> ShaderResult:
    result = ShaderResult(shader.name, shader.stage)
    for pipeline in pipelines:
        try:
            result.modules[pipeline.name] = compile_through(harness, pipeline, shader)
        except CommandFailed as failure:
            result.failures[pipeline.name] = str(failure)
    peers = [pipeline.name for pipeline in pipelines if pipeline.is_peer and pipeline.name in result.modules]
    result.best_peer = min(peers, key=lambda name: result.modules[name].size, default=None)
    return result


def compare_compilers(harness: Harness, pipelines: list[Pipeline], shaders: list[Shader]) -> list[ShaderResult]:
    return [compare_shader(harness, pipelines, shader) for shader in progress("Compiling", shaders)]
