#!/usr/bin/env python3
"""Tests bench/run as its users call it. Nothing here depends on a time."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PIXEL_SHADER = "float4 main(float4 colour : COLOR) : SV_Target { return colour * 2; }\n"


class BenchTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def bench(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(ROOT / "bench/run"), "--runs", "1", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def results_of(self, *arguments: str) -> Any:
        done = self.bench(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads((self.folder / "bench-results/results.json").read_text())

    def test_our_own_shaders_of_every_stage_are_valid_and_run(self) -> None:
        results = self.results_of("--only", "driver", "batch")
        self.assertEqual(results["version"], 1)
        self.assertEqual(
            {shader["stage"] for shader in results["shaders"]}, {"vs", "hs", "ds", "gs", "ps", "cs", "as", "ms", "lib"}
        )
        self.assertEqual(len(results["driver"]), 12)
        self.assertEqual(results["batch"][-1]["jobs"], 10_000)

    def test_a_folder_is_measured_beside_the_peers(self) -> None:
        (self.folder / "<a>_ps.hlsl").write_text(PIXEL_SHADER)
        (self.folder / "helpers.hlsl").write_text("not a shader")
        results = self.results_of(".", "--only", "peers", "passes", "phases")
        [shader] = results["shaders"]
        self.assertLess(shader["modules"]["hlslc -Os"]["size"], shader["modules"]["hlslc -O3"]["size"])
        self.assertIn("glslang -Os", shader["modules"])
        self.assertIn("dce", [worth["name"] for worth in results["passes"]])
        self.assertEqual(results["phases"][-1]["name"], "Validating")
        self.assertIn("<td>&lt;a&gt;_ps</td>", (self.folder / "bench-results/index.html").read_text())

    def test_a_module_that_outgrows_the_baseline_fails(self) -> None:
        (self.folder / "manifest.txt").write_text("# A comment\n-T ps_6_0 'my shader.hlsl'\n")
        (self.folder / "my shader.hlsl").write_text(PIXEL_SHADER)
        self.results_of("manifest.txt", "--only")
        (self.folder / "bench-results/results.json").rename(self.folder / "baseline.json")
        self.results_of("manifest.txt", "--baseline", "baseline.json", "--only")
        (self.folder / "my shader.hlsl").write_text(PIXEL_SHADER.replace("* 2", "* sin(colour) + 2"))
        done = self.bench("manifest.txt", "--baseline", "baseline.json", "--only")
        self.assertEqual(done.returncode, 1)
        self.assertIn("my shader: grew from", done.stderr)

    def test_a_shader_that_does_not_compile_fails(self) -> None:
        (self.folder / "bad.frag.hlsl").write_text(PIXEL_SHADER.replace("* 2", "* missing"))
        done = self.bench(".", "--only", "peers", "passes", "batch")
        self.assertEqual(done.returncode, 1)
        self.assertIn("bad.frag.hlsl:1:", done.stderr)


if __name__ == "__main__":
    unittest.main()
