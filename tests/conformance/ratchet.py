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

KNOWN_FAILURES = Path(__file__).with_name("known_failures.txt")
SUITES = ["seeds", "samples", "dxc", "language", "errors", "execution", "reports", "glslang"]
# These ask for features that we do not have. They may be refused, but must not crash.
CRASH_ONLY_SUITES = ["frontier"]


def case_of(line: str) -> str:
    """The `suite id` of a `suite id: reason` line, or nothing for a comment."""
    return "" if line.startswith("#") else line.partition(": ")[0]


def run_suites(check: Path, compiler: Path) -> dict[str, dict[str, str]]:
    """Every case's result, by `suite id`."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "results.json"
        command = [sys.executable, str(check), str(compiler), *SUITES, *CRASH_ONLY_SUITES]
        subprocess.run([*command, "--show", "0", "--json", str(report)], check=False)
        suites = json.loads(report.read_text())
    return {f"{suite} {result['id']}": result for suite in SUITES + CRASH_ONLY_SUITES for result in suites[suite]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", type=Path, help="the suites' `check` program")
    parser.add_argument("compiler", type=Path)
    parser.add_argument("--prune", action="store_true", help="take the cases that now pass off the list")
    options = parser.parse_args()

    lines = KNOWN_FAILURES.read_text().splitlines()
    known = {case_of(line) for line in lines}
    results = run_suites(options.check, options.compiler)

    def is_excused(case: str) -> bool:
        return results[case]["failed"] != "crash" and (case in known or case.split()[0] in CRASH_ONLY_SUITES)

    new = [case for case, result in results.items() if result["failed"] and not is_excused(case)]
    mended = [case for case, result in results.items() if not result["failed"] and case in known]
    for case in new:
        print(f"{case}: {results[case]['failed']}: {results[case]['detail']}")
    if options.prune:
        KNOWN_FAILURES.write_text("".join(f"{line}\n" for line in lines if case_of(line) not in mended))
    elif mended:
        print(f"Now passing; --prune takes them off the list: {', '.join(mended)}")
    print(f"Conformance: {len(new)} failures are not in {KNOWN_FAILURES.name}")
    return 1 if new else 0


if __name__ == "__main__":
    sys.exit(main())
