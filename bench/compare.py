"""Compiles each shader through hlslc and through every peer's pipeline that is installed."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.harness import Command, CommandFailed, Harness, find_program, progress, run, version_of
from bench.results import Cost, Module, ShaderResult, Size, is_ours
from bench.shaders import CLASSIC_STAGES, Shader
from bench.spirv import without_names, without_sources

VALIDATOR_ENVIRONMENTS = {"vulkan1.1spirv1.4": "vulkan1.1spv1.4", "universal1.5": "spv1.5"}


@dataclass(frozen=True)
class Pipeline:
    name: str
    compile: Callable[[Shader, Path], Command]
    optimize: Command = ()  # a second program, which rewrites the module
    keeps_members: bool = True  # those of buffers that are unused, which reflection needs as it needs names


def dxc_command(program: Path, level: str, shader: Shader, output: Path) -> Command:
    return [program, "-spirv", *shader.arguments, level, "-Fo", output]


def glslang_command(program: Path, shader: Shader, output: Path) -> Command:
    if shader.stage not in CLASSIC_STAGES:
        raise CommandFailed("glslang has no such stage for HLSL")
    flags = ["-D", "-V", "-Os", "--auto-map-bindings", "--auto-map-locations", "--quiet"]
    flags += ["-S", CLASSIC_STAGES[shader.stage], "-e", shader.entry_point]
    flags += ["--target-env", shader.environment[: len("vulkan1.0")]]
    flags += [flag + operand for flag in ("-D", "-I") for operand in shader.operands(flag)]
    flags += ["--hlsl-enable-16bit-types"] if "-enable-16bit-types" in shader.arguments else []
    return [program, *flags, shader.file, "-o", output]


def find_tools(harness: Harness) -> dict[str, Path]:
    found = {
        "dxc": find_program("dxc"),
        "glslang": find_program("glslang", "glslangValidator"),
        "spirv-opt": find_program("spirv-opt"),
    }
    # The packages hold links to hlslc under the peers' names.
    peers = {name: path for name, path in found.items() if path and not version_of(path).startswith("hlslc")}
    return {"hlslc": harness.hlslc} | peers


def pipelines_of(tools: dict[str, Path]) -> list[Pipeline]:
    pipelines = [
        Pipeline(f"hlslc {level}", partial(dxc_command, tools["hlslc"], level), keeps_members=level != "-Os")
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
            pipelines.append(Pipeline(f"{peer.name}, spirv-opt {level}", peer.compile, optimize, level != "-Os"))
    return pipelines


def size_of(module: bytes) -> Size:
    return Size(len(module), len(zlib.compress(module, 9)))


def validate(shader: Shader, module: Path) -> None:
    is_packed = {"-fvk-use-dx-layout", "-fvk-use-scalar-layout"} & set(shader.arguments)
    layout = "--scalar-block-layout" if is_packed else "--relax-block-layout"
    environment = VALIDATOR_ENVIRONMENTS.get(shader.environment, shader.environment)
    try:
        run(["spirv-val", "--target-env", environment, layout, module])
    except CommandFailed as failure:
        raise CommandFailed(f"the spirv-val on the PATH refuses the module: {failure}") from None


def module_path(harness: Harness, shader: Shader, pipeline_name: str) -> Path:
    return harness.scratch / f"{shader.name}, {pipeline_name}.spv"


def compile_through(harness: Harness, pipeline: Pipeline, shader: Shader) -> Module:
    output = module_path(harness, shader, pipeline.name)
    first_output = harness.scratch / "unoptimized.spv" if pipeline.optimize else output
    costs = [harness.measure(pipeline.compile(shader, first_output), shader.folder)]
    if pipeline.optimize:
        costs.append(harness.measure([*pipeline.optimize, first_output, "-o", output], shader.folder))
    validate(shader, output)
    named = without_sources(output.read_bytes())
    stripped = size_of(without_names(named))
    counted = size_of(output.read_bytes()) if is_ours(pipeline.name) else stripped
    cost = Cost(sum(cost.seconds for cost in costs), max(cost.peak_kilobytes for cost in costs))
    return Module(counted.raw, counted.deflated, cost, stripped, size_of(named) if pipeline.keeps_members else None)


def compare_shader(harness: Harness, pipelines: list[Pipeline], shader: Shader) -> ShaderResult:
    result = ShaderResult(shader.name, shader.stage)
    for pipeline in pipelines:
        try:
            result.modules[pipeline.name] = compile_through(harness, pipeline, shader)
        except CommandFailed as failure:
            result.failures[pipeline.name] = str(failure)
    peers = [name for name in result.modules if not is_ours(name)]
    result.best_peer = min(peers, key=lambda name: result.modules[name].size, default=None)
    return result


def compare_compilers(harness: Harness, pipelines: list[Pipeline], shaders: list[Shader]) -> list[ShaderResult]:
    return [compare_shader(harness, pipelines, shader) for shader in progress("Compiling", shaders)]
