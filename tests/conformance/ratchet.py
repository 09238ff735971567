#!/usr/bin/env python3
"""Run the conformance suites that need no clones, and fail on any failure that known_failures.txt does not list.

That list may only shrink: nothing here adds to it, and no crash may be on it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

KNOWN_FAILURES = Path(__file__).with_name("known_failures.txt")
SUITES = ["seeds", "samples", "dxc", "language", "errors", "execution", "reports", "glslang", "frontier"]
# A case of `frontier` may be refused in these words: for work graphs, or for allowing only NVIDIA's extension.
FRONTIER_REFUSALS = ["work graphs", "NVIDIA's older extension", "-fspv-extension does not allow"]
FAULT_LEVELS = "03s"
# Shaders of our own that need a newer lavapipe or validator than Debian's, which `check` brings along.
OWN_SUITE = Path(__file__).resolve().with_name("own") / "own.jsonl"
CONSUMER_LEVELS = "3s"


class Outcome(NamedTuple):
    case: str  # as known_failures.txt names it
    step: str  # that failed, or nothing
    detail: str


def case_of(line: str) -> str:
    """The `suite id` of a `suite id: reason` line, or nothing for a comment."""
    return "" if line.startswith("#") else line.partition(": ")[0]


def run_tool(tool: Path, compiler: Path, suites: list[str], level: str) -> Any:
    """The tool's report. Its exit status says only that something failed, which the report tells better."""
    print(f"== {tool.name} at -O{level}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "results.json"
        command = [sys.executable, str(tool), str(compiler), *suites]
        subprocess.run([*command, "--level", level, "--show", "0", "--json", str(report)], check=False)
        return json.loads(report.read_text())


def is_beyond_limits(suite: str, result: Any) -> bool:
    is_refused = suite == "frontier" and result["failed"] == "compile"
    return is_refused and any(words in result["detail"] for words in FRONTIER_REFUSALS)


def run_suites(folder: Path, compiler: Path) -> list[Outcome]:
    report = run_tool(folder / "check", compiler, SUITES, "s")
    return [
        Outcome(f"{suite} {result['id']}", result["failed"], result["detail"])
        for suite in SUITES
        for result in report[suite]
        if not is_beyond_limits(suite, result)
    ]


def run_faults(folder: Path, compiler: Path) -> list[Outcome]:
    return [
        Outcome(f"faults {result['id']}", result["failed"], f"at -O{level}: {result['detail']}")
        for level in FAULT_LEVELS
        for result in run_tool(folder / "check", compiler, ["faults"], level)["faults"]
    ]


def run_own(folder: Path, compiler: Path) -> list[Outcome]:
    return [
        Outcome(f"own {result['id']}", result["failed"], f"at -O{level}: {result['detail']}")
        for level in FAULT_LEVELS
        for result in run_tool(folder / "check", compiler, [str(OWN_SUITE)], level)["own"]
    ]


def run_consumers(folder: Path, compiler: Path) -> list[Outcome]:
    return [
        Outcome(f"{consumer} {case}", "refused" if reason else "", f"at -O{level}: {reason}")
        for level in CONSUMER_LEVELS
        for case, answers in run_tool(folder / "consume", compiler, ["samples"], level)["samples"].items()
        for consumer, reason in answers.items()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="that holds the programs `check` and `consume`")
    parser.add_argument("compiler", type=Path)
    parser.add_argument("--prune", action="store_true", help="take the cases that now pass off the list")
    options = parser.parse_args()

    lines = KNOWN_FAILURES.read_text().splitlines()
    known = {case_of(line) for line in lines}
    runs = (run_suites, run_faults, run_own, run_consumers)
    outcomes = [outcome for run in runs for outcome in run(options.folder, options.compiler)]
    failures = [outcome for outcome in outcomes if outcome.step]
    new = [failure for failure in failures if failure.step == "crash" or failure.case not in known]
    mended = known & {outcome.case for outcome in outcomes} - {failure.case for failure in failures}
    for failure in new:
        print(f"{failure.case}: {failure.step}: {failure.detail}")
    if options.prune:
        KNOWN_FAILURES.write_text("".join(f"{line}\n" for line in lines if case_of(line) not in mended))
    elif mended:
        print(f"Now passing; --prune takes them off the list: {', '.join(sorted(mended))}")
    print(f"Conformance: {len(new)} failures are not in {KNOWN_FAILURES.name}")
    return 1 if new else 0


if __name__ == "__main__":
    sys.exit(main())
