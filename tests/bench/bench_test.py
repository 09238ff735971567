#!/usr/bin/env python3
"""Tests bench/run as its users call it. Nothing here depends on a time."""

import json
import math
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PIXEL_SHADER = "float4 main(float4 colour : COLOR) : SV_Target { return colour * 2; }\n"


class InScratchFolder(unittest.TestCase):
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

    def row_of(self, printed: str, title: str, name: str) -> list[str]:
        """The cells after the first, in a row of a printed table."""
        lines = printed.partition(f"{title}. ")[2].split("\n\n")[1].splitlines()
        return next(cells[1:] for line in lines if (cells := re.split(r"  +", line))[0] == name)


class BenchTest(InScratchFolder):
    def test_our_own_shaders_of_every_stage_are_valid_and_run(self) -> None:
        results = self.results_of("--only", "driver", "batch")
        self.assertEqual(results["version"], 1)
        self.assertEqual(
            {shader["stage"] for shader in results["shaders"]}, {"vs", "hs", "ds", "gs", "ps", "cs", "as", "ms", "lib"}
        )
        self.assertEqual(len(results["driver"]), 12)
        self.assertEqual(results["batch"][-1]["jobs"], 10_000)
        shipped = results["shipped"][0]
        self.assertEqual(shipped["loose"], sum(shader["modules"]["hlslc -Os"]["size"] for shader in results["shaders"]))
        self.assertLess(0, shipped["packed"])
        self.assertLess(shipped["packed"], shipped["archived"] / 2)

    def test_a_folder_is_measured_beside_the_peers(self) -> None:
        (self.folder / "<a>_ps.hlsl").write_text(PIXEL_SHADER)
        (self.folder / "helpers.hlsl").write_text("not a shader")
        results = self.results_of(".", "--only", "peers", "passes", "phases")
        [shader] = results["shaders"]
        self.assertLess(shader["modules"]["hlslc -Os"]["size"], shader["modules"]["hlslc -O3"]["size"])
        self.assertIn("glslang -Os", shader["modules"])
        self.assertIn("dce", [worth["name"] for worth in results["passes"]])
        self.assertEqual(results["phases"][-1]["name"], "Validating")
        self.assertIn(">&lt;a&gt;_ps</td>", (self.folder / "bench-results/index.html").read_text())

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
        # Well below the recorded size, so that this does not depend on what the optimizer makes of the product.
        (self.folder / "tint_ps.hlsl").write_text(PIXEL_SHADER.replace(" * 2", ""))
        self.results_of(".", "--baseline", baseline, "--only", "gpu")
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

    def test_a_baseline_that_is_none_is_refused(self) -> None:
        for text in ("[]", '{"version": 2}', '{"version": 1}', "no JSON"):
            (self.folder / "baseline.json").write_text(text)
            self.assertIn("is not a results file", self.bench("--baseline", "baseline.json").stderr)

    def test_a_shader_that_does_not_compile_fails(self) -> None:
        (self.folder / "bad.frag.hlsl").write_text(PIXEL_SHADER.replace("* 2", "* missing"))
        done = self.bench(".", "--only", "peers", "passes", "batch")
        self.assertEqual(done.returncode, 1)
        self.assertIn("bad.frag.hlsl:1:", done.stderr)


class MachineCodeTest(InScratchFolder):
    def setUp(self) -> None:
        super().setUp()
        self.use_driver("radeon")

    def use_driver(self, name: str) -> None:
        [driver] = Path("/usr/share/vulkan/icd.d").glob(f"{name}_icd*{os.uname().machine}.json")
        self.environment |= {"VK_ICD_FILENAMES": str(driver), "VK_DRIVER_FILES": str(driver)}

    def measure(self, *command_lines: str) -> list[Any]:
        """Each line is compiled with machine_code.hlsl."""
        shutil.copy(Path(__file__).with_name("machine_code.hlsl"), self.folder)
        (self.folder / "manifest.txt").write_text("".join(f"{line} machine_code.hlsl\n" for line in command_lines))
        self.printed = self.bench("manifest.txt", "--only", "gpu")
        self.assertEqual(self.printed.returncode, 0, self.printed.stderr)
        return list(self.written_results()["gpu"]["shaders"])

    def test_the_work_of_each_stage_shows_beside_the_peers(self) -> None:
        stages = ["-T vs_6_0 -E vertexMain", "-T ps_6_0 -E pixelMain", "-T cs_6_0 -E computeMain"]
        shaders = self.measure(*(f"{stage} -DTURNS={turns}" for turns in (1, 9) for stage in stages))
        for light, heavy in zip(shaders[:3], shaders[3:], strict=True):
            self.assertEqual(set(heavy["statistics"]), {"hlslc -Os", "hlslc -O3", heavy["peer"]})
            for pipeline, figures in heavy["statistics"].items():
                # Eight more sines in each of four lanes, which a neighbour that ignored the result would remove.
                self.assertGreaterEqual(figures["Instructions"], light["statistics"][pipeline]["Instructions"] + 32)
        ours = [shader["statistics"]["hlslc -Os"]["Instructions"] for shader in shaders]
        peer = [shader["statistics"][shader["peer"]]["Instructions"] for shader in shaders]
        summary = self.row_of(self.printed.stdout, "Machine code of hlslc -Os", "Instructions")
        self.assertEqual(summary[:3], ["6", f"{sum(ours):,}", f"{sum(peer):,}"])
        self.assertIn(f">{ours[-1]} / {peer[-1]}</td>", (self.folder / "bench-results/index.html").read_text())

    def test_scratch_memory_shows(self) -> None:
        plain, indexed = self.measure("-T cs_6_0 -E computeMain -DTURNS=1", "-T cs_6_0 -E scratchMain -DTURNS=1")
        self.assertEqual(plain["statistics"]["hlslc -Os"]["Scratch size"], 0)
        self.assertGreater(indexed["statistics"]["hlslc -Os"]["Scratch size"], 0)

    def test_every_kind_of_descriptor_and_stage_variable_gets_its_place(self) -> None:
        flags = "-DTURNS=1 -DUNUSUAL -enable-16bit-types -fspv-target-env=vulkan1.2 -fspv-entrypoint-name=renamed"
        for shader in self.measure(f"-T vs_6_6 -E wideMain {flags}", f"-T ps_6_6 -E resourceMain {flags}"):
            self.assertEqual(shader["not_measured"], {})
            self.assertGreater(shader["statistics"]["hlslc -Os"]["Instructions"], 30)

    def test_what_is_not_measured_has_its_reason(self) -> None:
        flags = "-DTURNS=1 -DUNUSUAL -enable-16bit-types -fspv-target-env=vulkan1.1"
        shaders = self.measure("-T gs_6_0 -E geometryMain -DTURNS=1", f"-T cs_6_6 -E matchMain {flags}")
        reasons = ["it is no compute, vertex or pixel shader", "the device lacks VK_NV_shader_subgroup_partitioned"]
        for shader, reason in zip(shaders, reasons, strict=True):
            self.assertEqual((shader["statistics"], shader["not_measured"]["hlslc -Os"]), ({}, reason))
            self.assertEqual(
                self.row_of(self.printed.stdout, "Machine code not measured", reason), ["1", shader["name"]]
            )
        self.use_driver("lvp")
        [shader] = self.measure("-T cs_6_0 -E computeMain -DTURNS=1")
        self.assertIn("VK_KHR_pipeline_executable_properties", shader["not_measured"]["hlslc -Os"])

    def test_machine_code_that_is_worse_than_the_baseline_fails(self) -> None:
        self.measure("-T cs_6_0 -E computeMain -DTURNS=1")
        original = json.dumps(self.written_results())

        def compare(pipeline: str, figure: str, change: int, device: str = "") -> tuple[int, str]:
            baseline = json.loads(original)
            baseline["gpu"]["device"] += device
            [shader] = baseline["gpu"]["shaders"]
            shader["statistics"][pipeline or shader["peer"]][figure] += change
            (self.folder / "baseline.json").write_text(json.dumps(baseline))
            done = self.bench("manifest.txt", "--only", "gpu", "--baseline", "baseline.json")
            return done.returncode, done.stderr

        for pipeline, figure, change in [("hlslc -Os", "Instructions", -1), ("hlslc -O3", "Subgroups per SIMD", 1)]:
            status, errors = compare(pipeline, figure, change)
            self.assertEqual(status, 1)
            self.assertIn(f"{pipeline}: {figure} went from", errors)
            self.assertEqual(compare(pipeline, figure, -change)[0], 0)
        self.assertEqual(compare("", "Instructions", -1)[0], 0)
        status, errors = compare("hlslc -Os", "Instructions", -1, device=", but another")
        self.assertEqual(status, 0)
        self.assertIn("the machine code is not compared", errors)


if __name__ == "__main__":
    unittest.main()
