"""Runs and measures programs, and shows progress."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bench.results import Cost

Item = TypeVar("Item")
Command = Sequence[str | Path]


class CommandFailed(Exception):
    """Holds the command's first error."""


def run(command: Command, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        lines = done.stderr.splitlines()
        ending = f"by signal {-done.returncode}" if done.returncode < 0 else "without a message"
        raise CommandFailed(next((line for line in lines if "error" in line.lower()), f"ended {ending}"))
    return done.stdout


def version_of(program: Path) -> str:
    done = subprocess.run(
        [program, "--version"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    return done.stdout.partition("\n")[0]


def progress(title: str, items: Sequence[Item]) -> Iterator[Item]:
    for index, item in enumerate(items):
        if sys.stderr.isatty():
            print(f"\r{title}: {index}/{len(items)}", end="", file=sys.stderr, flush=True)
        yield item
    print(f"\r{title}: {len(items)}/{len(items)}", file=sys.stderr, flush=True)


def fastest_of(rounds: list[list[Cost]]) -> list[Cost]:
    """For commands that take turns, so that a change in the machine's speed falls on all of them."""
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]


def find_program(*names: str) -> Path | None:
    return next((Path(path) for name in names if (path := shutil.which(name))), None)


@dataclass(frozen=True)
class Harness:
    programs: Path  # Bazel's output folder
    scratch: Path
    runs: int

    @property
    def hlslc(self) -> Path:
        return self.programs / "hlslc"

    def measure(self, command: Command, folder: Path, runs: int | None = None) -> Cost:
        """The fastest of the runs, and the most memory."""
        seconds, kilobytes = run([self.programs / "bench/measure", str(runs or self.runs), *command], folder).split()
        return Cost(float(seconds), int(kilobytes))
