"""Each driver names its statistics in its own way. This picks those that say what a shader costs."""

import re
from collections.abc import Iterable

# Whole names, in any letter case. They come in the order of the tables' columns.
OCCUPANCY = r"subgroups per simd|max wa(ves|rps).*"
COSTS = [
    r"instructions|instruction count",
    r"inverse throughput|(static )?cycle count",
    r"[sv]gprs|numused[sv]gprs|number of gprs|register count|registers used",
    OCCUPANCY,
    r"spill.*",
    r"scratch.*|(stack|local memory) size",
    r"(code|binary) size",
]


def main_figures(names: Iterable[str]) -> list[str]:
    known = list(dict.fromkeys(names))
    return [name for pattern in COSTS for name in known if re.fullmatch(pattern, name, re.IGNORECASE)]


def is_higher_better(name: str) -> bool:
    return re.fullmatch(OCCUPANCY, name, re.IGNORECASE) is not None


def is_worse(name: str, value: float, other: float) -> bool:
    return value < other if is_higher_better(name) else value > other
