#!/usr/bin/env python3
"""Writes template programs as shaders, with what a C++ compiler ($CXX, or g++) makes of them.

    answers.py FIRST_SEED COUNT

The current folder receives `accepted.hlsl`, which holds every program that C++ takes, and `accepted.txt` with the
values that it must write. Each program that C++ refuses for an ambiguous call or specialization becomes
`refused-SEED.hlsl`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from programs import COMMON_PRELUDE, CPP_PRELUDE, HLSL_PRELUDE, PROBES, Program

# DXC descends from a compiler of C++14, and C++17 matches template template arguments more freely.
COMPILER = [os.environ.get("CXX", "g++"), "-std=c++14", "-w", "-x", "c++", "-"]


def probes(seeds: list[int]) -> list[str]:
    return [f"p{seed}::probe{index}()" for seed in seeds for index in range(PROBES)]


def shader(programs: dict[int, str]) -> str:
    stores = "".join(f"    output[{index}] = {probe};\n" for index, probe in enumerate(probes(list(programs))))
    main = f"RWStructuredBuffer<uint> output;\n[numthreads(1, 1, 1)] void main() {{\n{stores}}}\n"
    return HLSL_PRELUDE + COMMON_PRELUDE + "".join(programs.values()) + main


def compile_as_cpp(programs: dict[int, str], *flags: str) -> str:
    """Gives the errors. All programs share one translation unit, in which each is a file named after its seed."""
    units = "".join(f'#line 1 "seed{seed}"\n{text}' for seed, text in programs.items())
    prints = "".join(f'__builtin_printf("%u\\n", {probe});\n' for probe in probes(list(programs)))
    source = f'{CPP_PRELUDE}{COMMON_PRELUDE}{units}#line 1 "main"\nint main() {{\n{prints}}}\n'
    environment = {**os.environ, "LC_ALL": "C"}
    run = subprocess.run([*COMPILER, *flags], input=source, capture_output=True, text=True, env=environment)
    return run.stderr if run.returncode != 0 else ""


def must_be_refused(errors: str, seed: int, text: str) -> bool:
    """hlslc checks a template only in its instances, so a probe has to lead to the mistake."""
    place = rf"seed{seed}:\d+:\d+:"
    mistake = r" error: .*(?:ambiguous template instantiation|call of overloaded)"
    reports = re.findall(rf"^seed{seed}:(\d+):\d+:(?: +required from here\n{place})?{mistake}", errors, re.MULTILINE)
    return any(text.splitlines()[int(line) - 1].startswith("uint probe") for line in reports)


def main() -> None:
    first, count = map(int, sys.argv[1:])
    programs = {seed: Program(seed).text() for seed in range(first, first + count)}
    while errors := compile_as_cpp(programs, "-o", "answers"):
        refused = {
            int(seed)
            for seed in re.findall(r"^seed(\d+):[\d:]+ +(?:error|required from here|note: in expansion)", errors, re.M)
        }
        if not refused:
            sys.exit(errors)
        for seed in refused:
            program = {seed: programs.pop(seed)}
            if must_be_refused(errors, seed, program[seed]):
                Path(f"refused-{seed}.hlsl").write_text(shader(program))
    Path("accepted.hlsl").write_text(shader(programs))
    Path("accepted.txt").write_bytes(subprocess.check_output("./answers"))


if __name__ == "__main__":
    main()
