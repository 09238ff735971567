"""What players would download: all modules of a pipeline together, in a general archive and in a pack."""

import lzma

from bench.compare import module_path
from bench.harness import Harness, run
from bench.results import ShaderResult, ShippedResult, is_ours
from bench.shaders import Shader
from bench.spirv import without_names, without_sources


def ship(harness: Harness, pipeline: str, modules: list[bytes]) -> ShippedResult:
    folder = harness.scratch / f"shipped by {pipeline}"
    folder.mkdir()
    for index, module in enumerate(modules):
        (folder / f"{index}.spv").write_bytes(module)
    (folder / "list").write_text("".join(f"{index}.spv\n" for index in range(len(modules))))
    run([harness.hlslc, "--pack=pack", "@list"], folder)
    archive = lzma.compress(b"".join(dict.fromkeys(modules)), preset=9)
    return ShippedResult(pipeline, len(modules), sum(map(len, modules)), len(archive), (folder / "pack").stat().st_size)


def measure_shipped(harness: Harness, compiled: dict[Shader, ShaderResult]) -> list[ShippedResult]:
    """A peer's modules are stripped, and ours are as they are written."""
    modules: dict[str, list[bytes]] = {}
    for shader, result in compiled.items():
        for pipeline in result.modules:
            module = module_path(harness, shader, pipeline).read_bytes()
            modules.setdefault(pipeline, []).append(
                module if is_ours(pipeline) else without_names(without_sources(module))
            )
    return [ship(harness, pipeline, each) for pipeline, each in modules.items()]
