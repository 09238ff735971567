#!/usr/bin/env python3
"""Tests bench/run as its users call it. Nothing here depends on a time."""

import json
import math
import os
import re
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
        self.environment = dict(os.environ)

    def bench(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(ROOT / "bench/run"), "--runs", "1", *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )

    def results_of(self, *arguments: str) -> Any:
        done = self.bench(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.written_results()

    def written_results(self) -> Any:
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

    def row_of(self, printed: str, title: str, name: str) -> list[str]:
        """The cells after the first, in a row of a printed table."""
        lines = printed.partition(f"{title}. ")[2].split("\n\n")[1].splitlines()
        return next(cells[1:] for line in lines if (cells := re.split(r"  +", line))[0] == name)

    def test_sizes_compare_like_with_like(self) -> None:
        (self.folder / "manifest.txt").write_text("-T ps_6_0 a.hlsl\n-T ps_6_0 a.hlsl -Zi\n-T ps_6_0 b.hlsl\n")
        (self.folder / "a.hlsl").write_text(PIXEL_SHADER)
        (self.folder / "b.hlsl").write_text(PIXEL_SHADER.replace("* 2", "* colour.wzyx * sin(colour.x) + 0.5"))
        printed = self.bench("manifest.txt", "--only", "peers").stdout
        shaders = [shader["modules"] for shader in self.written_results()["shaders"]]
        plain, debug, _ = (modules["hlslc -Os"] for modules in shaders)
        self.assertGreater(debug["size"], plain["size"] + len(PIXEL_SHADER))
        self.assertEqual(debug["stripped"]["raw"], plain["size"])
        for title, pipeline, form in [("stripped", "hlslc -Os", "stripped"), ("with names", "hlslc -O3", "named")]:
            ours, peer = ([modules[name][form]["raw"] for modules in shaders] for name in (pipeline, "glslang -Os"))
            mean = math.prod(own / other for own, other in zip(ours, peer, strict=True)) ** (1 / 3)
            expected = ["3", f"{sum(ours):,}", f"{sum(peer):,}", f"{sum(ours) / sum(peer):.3f}", f"{mean:.3f}"]
            self.assertEqual(self.row_of(printed, f"Size, both {title}", "glslang -Os")[:5], expected)
        for module in (shaders[0]["hlslc -O3"], shaders[0]["glslang -Os"]):
            self.assertGreater(module["named"]["raw"], module["stripped"]["raw"])
        self.assertIsNone(shaders[0]["glslang -Os, spirv-opt -Os"]["named"])

    def test_hlslc_under_the_name_of_a_peer_is_no_peer(self) -> None:
        (self.folder / "a_ps.hlsl").write_text(PIXEL_SHADER)
        (self.folder / "dxc").symlink_to(ROOT / "bazel-bin/hlslc")
        self.environment["PATH"] = f"{self.folder}:{os.environ['PATH']}"
        self.assertEqual(list(self.results_of(".", "--only", "peers")["tools"]), ["hlslc", "glslang", "spirv-opt"])

    def test_the_results_of_the_first_release_serve_as_a_baseline(self) -> None:
        baseline = str(Path(__file__).with_name("results_version_1.json"))
        (self.folder / "tint_ps.hlsl").write_text(PIXEL_SHADER)
        self.results_of(".", "--baseline", baseline, "--only")
        (self.folder / "tint_ps.hlsl").write_text(PIXEL_SHADER.replace("* 2", "* sin(colour) + 2"))
        self.assertIn("tint_ps: grew from 308 to", self.bench(".", "--baseline", baseline, "--only").stderr)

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
