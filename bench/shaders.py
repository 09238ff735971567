"""Finds the shaders to measure, in a manifest or a folder."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

# DXC's names of the stages that glslang compiles too, with glslang's names.
CLASSIC_STAGES = {"vs": "vert", "hs": "tesc", "ds": "tese", "gs": "geom", "ps": "frag", "cs": "comp"}


@dataclass(frozen=True)
class Shader:
    name: str
    folder: Path  # where it is compiled from
    arguments: tuple[str, ...]  # in DXC's spelling, with the file

    def operands(self, flag: str) -> list[str]:
        """What follows each use of a flag, joined to it or apart."""
        following = (*self.arguments[1:], "")
        pairs = zip(self.arguments, following, strict=True)
        return [argument.removeprefix(flag) or after for argument, after in pairs if argument.startswith(flag)]

    def operand(self, flag: str, default: str) -> str:
        return (self.operands(flag) or [default])[-1]

    @property
    def stage(self) -> str:
        return self.operand("-T", "").partition("_")[0]

    @property
    def entry_point(self) -> str:
        return self.operand("-E", "main")

    @property
    def environment(self) -> str:
        return self.operand("-fspv-target-env=", "vulkan1.0")

    @property
    def file(self) -> str:
        files = [argument for argument in self.arguments if (self.folder / argument).is_file()]
        if not files:
            raise SystemExit(f"bench: no file under {self.folder} is named in: {shlex.join(self.arguments)}")
        return files[-1]


def read_lines(path: Path) -> list[list[str]]:
    """The words of each line that is neither empty nor a comment."""
    return [words for line in path.read_text().splitlines() if (words := shlex.split(line, comments=True))]


def command_lines_in_folder(folder: Path) -> list[list[str]]:
    """For each file whose name ends in a stage: sky.ps.hlsl, sky_ps.hlsl, sky.frag.hlsl."""
    stages = {stage: stage for stage in CLASSIC_STAGES} | {name: stage for stage, name in CLASSIC_STAGES.items()}
    endings = {path: re.split(r"[._]", path.stem)[-1].lower() for path in sorted(folder.rglob("*.hlsl"))}
    return [
        ["-T", f"{stages[ending]}_6_0", str(path.relative_to(folder))]
        for path, ending in endings.items()
        if ending in stages
    ]


def short_name(shader: Shader) -> str:
    macros = shader.operands("-D")
    entry_point = [shader.entry_point] if shader.entry_point != "main" else []
    return " ".join([Path(shader.file).stem, *entry_point, *(macros if len(macros) == 1 else [])])


def load_shaders(source: Path) -> list[Shader]:
    folder = (source if source.is_dir() else source.parent).resolve()
    lines = command_lines_in_folder(folder) if source.is_dir() else read_lines(source)
    if not lines:
        raise SystemExit(f"bench: no shaders in {source}; in a folder, name them as in sky.ps.hlsl")
    shaders = []
    uses: Counter[str] = Counter()
    for line in lines:
        shader = Shader("", folder, tuple(line))
        name = short_name(shader)
        uses[name] += 1
        shaders.append(replace(shader, name=name if uses[name] == 1 else f"{name} ({uses[name]})"))
    return shaders
