"""What only Windows asks of the program, under Wine. tests/platforms/run sets $PREFIX, $LINUX and $WINEPREFIX."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

HERE = Path(__file__).absolute().parent
PREFIX = Path(os.environ["PREFIX"])
PROGRAM = PREFIX / "bin/hlslc.exe"
STAND_INS = PREFIX / "libexec/hlslc"
DRIVES = Path(os.environ["WINEPREFIX"]) / "dosdevices"
COMPILE = ["-Vd", "-T", "ps_6_0"]
SHADER = '#include "colour.h"\nfloat4 main() : SV_Target { return COLOUR; }\n'
COLOUR = "#pragma once\nstatic const float COLOUR = asfloat(0x3F1A0D0A);\n"  # its bytes end a line, and a text file
NAME = "é日本🙂"


def write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def list_files() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


class WindowsTest(unittest.TestCase):
    def setUp(self) -> None:
        """The working folder is also the drive S: and the share \\\\server\\shaders."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)
        for link in [DRIVES / "s:", DRIVES / "unc/server/shaders"]:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(folder.name)
            self.addCleanup(link.unlink)
        write("sky.hlsl", SHADER)
        write("colour.h", COLOUR)
        self.module = subprocess.check_output([os.environ["LINUX"], *COMPILE, "sky.hlsl", "-Fo", "-"])

    def start(
        self, program: Path | str, *arguments: str, status: int = 0, source: bytes = b"", **variables: str
    ) -> subprocess.CompletedProcess[bytes]:
        command = ["wine", str(program), *arguments]
        result = subprocess.run(
            command, input=source, capture_output=True, env=os.environ | variables, timeout=60, check=False
        )
        self.assertEqual(result.returncode, status, f"{arguments}: {result.stderr!r}")
        return result

    def compile(self, *arguments: str, status: int = 0) -> str:
        result = self.start(PROGRAM, *COMPILE, *arguments, status=status)
        return (result.stdout + result.stderr).decode()

    def compile_in_shell(self, rest: str, status: int = 0, before: str = "") -> bytes:
        command = f"{before}Z:{PROGRAM} {' '.join(COMPILE)} {rest}".replace("/", "\\")
        return self.start("cmd", "/c", command, status=status).stderr

    def expect_module(self, path: str) -> None:
        self.assertEqual(Path(path).read_bytes(), self.module, path)
        Path(path).unlink()

    def expect_refusal(self, message: str, *arguments: str, status: int) -> None:
        before = list_files()
        self.assertIn(message, self.compile(*arguments, status=status))
        self.assertEqual(list_files(), before)

    def test_arguments_and_paths_are_unicode(self) -> None:
        write(f"{NAME}/{NAME}.hlsl", f'#include "{NAME}.h"\n#pragma message(WORD)\n')
        write(f"{NAME} 2/{NAME}.h", SHADER)
        arguments = [f"{NAME}\\{NAME}.hlsl", "-I", f"{NAME} 2", f'-DWORD="{NAME}!"', "-Fo", f"{NAME}.spv"]
        self.assertRegex(self.compile(*arguments), rf"{NAME}\\{NAME}.hlsl:2:\d+: warning: {NAME}!")
        self.expect_module(f"{NAME}.spv")
        Path(NAME + ".txt").write_text(shlex.join(arguments), encoding="utf-16")
        self.compile(f"@{NAME}.txt")
        self.expect_module(f"{NAME}.spv")

    def test_every_kind_of_path_leads_to_its_file(self) -> None:
        write("a/b/sky.hlsl", '#include "..\\near.h"\n#include <far.h>\n#include "S:\\COLOUR.H"\n' + SHADER)
        write("a/near.h", "")
        write("c/far.h", "")
        for root in ["", ".\\", "S:\\", "s:/", "S:", "\\", "\\\\?\\S:\\", "\\\\server\\shaders\\", "//server/shaders/"]:
            self.compile(root + "a\\b\\sky.hlsl", "-I", root + "c\\", "-Fo", root + "a\\out.spv")
            self.expect_module("a/out.spv")

    def test_a_response_file_is_quoted_as_on_windows(self) -> None:
        write("O'Brien/sky.hlsl", "#include <far.h>\n" + SHADER)
        write("my shaders/far.h", "")
        write("flags", '-I "my shaders\\\\"\r\n' + "O'Brien\\sky.hlsl -Fo O'Brien\\out.spv -DUNUSED='a b'\r\n")
        self.compile("@flags")
        self.expect_module("O'Brien/out.spv")

    def test_a_pack_names_its_modules_alike_from_every_kind_of_path(self) -> None:
        Path("out").mkdir()
        Path("out/a.spv").write_bytes(self.module)
        expected = subprocess.check_output([os.environ["LINUX"], "--pack=-", "out/a.spv"])
        drives = ["S:\\", "S:", "s:out\\..\\", "\\\\?\\S:\\"]
        for root in [*drives, "\\\\server\\shaders\\", "\\\\?\\UNC\\server\\shaders\\"]:
            for arguments in [[root + "out\\a.spv"], ["--pack-root=" + root, "out\\a.spv"]]:
                packed = self.start(PROGRAM, "--pack=-", *arguments)
                self.assertEqual((packed.stdout, packed.stderr), (expected, b""), arguments)

    def test_paths_may_be_long(self) -> None:
        folder = "/".join(["long" * 25] * 5)
        write(f"{folder}/sky.hlsl", SHADER.replace("colour", "../beside"))
        write(f"{Path(folder).parent}/beside.h", COLOUR)
        write(f"{folder}/out.spv", "old")
        spelled = folder.replace("/", "\\")
        self.compile(f"{spelled}\\sky.hlsl", "-Fo", f"S:\\{spelled}\\out.spv", "-MD")
        self.expect_module(f"{folder}/out.spv")
        self.assertEqual(sorted(path.name for path in Path(folder).iterdir()), ["out.d", "sky.hlsl"])

    def test_streams_are_binary(self) -> None:
        source = b"// \x1a\r\n" + SHADER.encode()
        self.assertIn(b"\n\r\x1a", self.module)
        self.assertEqual(self.start(PROGRAM, *COMPILE, "-", "-Fo", "-", source=source).stdout, self.module)
        self.compile_in_shell("- -Fo - >out.spv", before="type sky.hlsl | ")
        self.expect_module("out.spv")

    def test_the_null_device_takes_anything(self) -> None:
        self.expect_refusal("", "sky.hlsl", "-Fo", "NUL", "-Fh", "nul", "-Fe", "\\\\.\\NUL", status=0)

    def test_a_file_is_replaced_and_not_rewritten(self) -> None:
        write("out.spv", "old")
        Path("other").hardlink_to("out.spv")
        self.compile("sky.hlsl", "-Fo", "out.spv", "-Fh", "out.h")
        self.expect_module("out.spv")
        self.assertEqual(Path("other").read_text(), "old")
        self.assertEqual([*Path().glob(".*")], [])

    def test_a_file_that_is_open_holds_back_the_others(self) -> None:
        write("out.spv", "old")
        write("held.h", "old")
        before = list_files()
        errors = self.compile_in_shell("sky.hlsl -Fo out.spv -Fh held.h <held.h", status=1)
        self.assertIn(b"cannot write 'held.h'", errors)
        self.assertEqual(list_files(), before)

    def test_a_file_that_is_read_only_holds_back_the_others(self) -> None:
        write("out.spv", "old")
        write("locked.h", "old")
        Path("locked.h").chmod(0o444)
        self.expect_refusal("read-only", "sky.hlsl", "-Fo", "out.spv", "-Fh", "locked.h", "-MD", status=1)

    def test_no_spelling_replaces_an_input_or_another_output(self) -> None:
        for spelling in ["COLOUR.H", "colour.h.", "S:\\colour.h", "\\\\?\\S:\\colour.h", "absent\\..\\colour.h"]:
            self.expect_refusal("would overwrite the input", "sky.hlsl", "-Fo", spelling, status=2)
        self.expect_refusal("two outputs", "sky.hlsl", "-Fo", "new", "-Fh", "S:\\new", status=2)
        self.expect_refusal("two outputs", "sky.hlsl", "-Fo", "new", "-Fh", "NEW", status=1)

    def test_a_drive_without_file_numbers_keeps_inputs_and_outputs_apart(self) -> None:
        library = Path("without_file_numbers.so").absolute()
        subprocess.run(["cc", "-shared", "-fPIC", HERE / "wine/without_file_numbers.c", "-o", library], check=True)
        Path("other").hardlink_to("colour.h")
        for number in ["0", "-1"]:
            with mock.patch.dict(os.environ, LD_PRELOAD=str(library), FOLDER=str(Path.cwd()), NUMBER=number):
                self.test_no_spelling_replaces_an_input_or_another_output()
                errors = self.compile_in_shell("- -Fo sky.hlsl <sky.hlsl", status=2)
                self.assertIn(b"would overwrite the input", errors)
                self.compile("sky.hlsl", "-Fo", "other", "-Fh", "out.h")  # with numbers, that is an input
            self.expect_module("other")
            self.assertEqual(Path("colour.h").read_text(), COLOUR)
            Path("other").hardlink_to("colour.h")

    def test_a_redirected_stream_counts_as_its_file(self) -> None:
        self.assertIn(b"would overwrite the input", self.compile_in_shell("- -Fo sky.hlsl <sky.hlsl", status=2))
        self.assertIn(b"two outputs", self.compile_in_shell("sky.hlsl -Fo out -Fh - >out", status=2))
        write("noisy.hlsl", "#warning careful\n" + SHADER)
        self.compile_in_shell("noisy.hlsl -Fh - >log 2>&1")
        self.assertRegex(Path("log").read_text(), "(?s)careful.*g_main")

    def test_what_outgrows_a_batchs_memory_is_written_all_the_same(self) -> None:
        write("large.hlsl", "N\n" + f'"{"0" * 250000}"\n' * 4)
        write("jobs", "-P large.hlsl --matrix=N=" + ",".join(map(str, range(12))) + " --matrix=A=a,b -Fi {N}{A}.i")
        self.compile("--batch", "jobs")
        for number in range(12):
            expected = subprocess.check_output([os.environ["LINUX"], "-P", "large.hlsl", f"-DN={number}"])
            self.assertTrue(Path(f"{number}a.i").read_bytes() == expected == Path(f"{number}b.i").read_bytes())

    def test_a_path_that_cannot_be_is_named(self) -> None:
        self.expect_refusal("cannot write 'a?b': Windows allows no such name", "sky.hlsl", "-Fo", "a?b", status=1)
        self.expect_refusal("cannot write 'Q:\\a'", "sky.hlsl", "-Fo", "Q:\\a", status=1)

    def test_a_batch_makes_folders_and_has_stack_for_the_limits(self) -> None:
        write("deep.hlsl", "float4 main() : SV_Target { return " + "(" * 250 + "N" + " + 1" * 700 + ")" * 250 + "; }")
        write("jobs", f"deep.hlsl --matrix=N=1,2,3,4,5,6 -Fo NUL\nsky.hlsl --matrix=N=1,2 -Fo S:\\{NAME}\\{{N}}\\a.spv")
        self.compile("--batch", "jobs", "-j", "4")
        self.expect_module(f"{NAME}/2/a.spv")

    def test_texts_keep_a_path_whole(self) -> None:
        write("my shaders/new.hlsl", '#include "S:\\colour.h"\n#warning here\n' + SHADER)
        source = "S:\\my shaders\\new.hlsl"
        self.compile(source, "-Fo", "S:\\out.spv", "-MD", "--diagnostics-format=sarif", "-Fe", "log")
        self.assertRegex(Path("out.d").read_text(), r"^S:\\out.spv: S:\\my\\ shaders\\new.hlsl S:/colour.h")
        (result,) = json.loads(Path("log").read_text())["runs"][0]["results"]
        place = result["locations"][0]["physicalLocation"]["artifactLocation"]
        self.assertEqual(place["uri"], "file:///S:/my%20shaders/new.hlsl")
        write("my shaders/new.hlsl", "float4 main() : SV_Target { return missing; }")
        self.compile(source, "-P", "-Fi", "flat.hlsl")
        self.assertIn(source + ":1:", self.compile("flat.hlsl", status=1))

    def test_ninja_reads_a_depfile(self) -> None:
        command = shlex.join(["wine", str(PROGRAM), *COMPILE, "S:\\sky.hlsl", "-Fo", "out.spv", "-MD"])
        write("build.ninja", f"rule hlsl\n command = {command}\n depfile = out.d\n deps = gcc\nbuild out.spv: hlsl\n")
        subprocess.run(["ninja"], capture_output=True, check=True)
        listed = subprocess.check_output(["ninja", "-t", "deps"], text=True).splitlines()
        self.assertEqual([line.strip() for line in listed[1:3]], ["S:\\sky.hlsl", "S:\\colour.h"])

    def test_a_console_gets_unicode_and_colours(self) -> None:
        def show(**variables: str) -> str:
            command = shlex.join(["wine", str(PROGRAM), *COMPILE, "é.hlsl"])
            printed = subprocess.run(
                ["script", "-qec", command, "/dev/null"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=os.environ | variables,
                timeout=60,
                check=False,
            )
            return printed.stdout.decode()

        write("é.hlsl", "#error Ω\n")
        red = re.compile(r"\[[0-9;]*31m")
        self.assertRegex(show(), red)
        plain = show(NO_COLOR="1")
        self.assertNotRegex(plain, red)
        self.assertRegex(plain, "é.hlsl:1:.*Ω")
        self.assertNotRegex(self.compile("é.hlsl", status=1), red)

    def test_the_name_chooses_the_command_line(self) -> None:
        self.start(f"Z:{STAND_INS}/DXC.EXE", "/spirv", "/T", "ps_6_0", "/Fo", "out.spv", "sky.hlsl")
        self.expect_module("out.spv")
        glslc = self.start(STAND_INS / "glslc.exe", "-Vd", "-fshader-stage=frag", "-c", "S:\\sky.hlsl")
        self.assertEqual(glslc.stderr, b"")
        self.start(STAND_INS / "glslangValidator.exe", "-D", "-V", "-S", "frag", "-e", "main", "sky.hlsl")
        self.assertEqual(len([*Path().glob("*.spv")]), 2)
        for module in Path().glob("*.spv"):
            subprocess.run(["spirv-val", module], check=True)

    def test_a_call_for_dxil_is_handed_over(self) -> None:
        dxc, arguments = STAND_INS / "dxc.exe", [*COMPILE, "-", "-D", 'UNUSED="a b"', "-Fo", f"{NAME} 1.spv"]
        self.assertIn(b"HLSLC_DXC", self.start(dxc, *arguments, status=2).stderr)
        self.assertIn(b"HLSLC_DXC", self.start(dxc, *arguments, status=2, HLSLC_DXC=f"Z:{dxc}").stderr)
        self.assertIn(b"cannot run", self.start(dxc, *arguments, status=1, HLSLC_DXC="absent.exe").stderr)
        self.start(dxc, *arguments, source=SHADER.encode(), HLSLC_DXC=f"Z:{PROGRAM}")
        self.expect_module(f"{NAME} 1.spv")


if __name__ == "__main__":
    unittest.main()
