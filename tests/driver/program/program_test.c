// The program as a build system sees it: exit statuses, streams and files.
#include <signal.h>

#include "tests/support/shell.h"

static void write_sources(void) {
    enter_scratch_folder();
    write_file("good.hlsl", "#include \"colour.h\"\nfloat4 main() : SV_Target { return COLOUR; }\n");
    write_file("colour.h", "#define COLOUR 0.25\n");
    write_file("bad.hlsl", "float4 main() : SV_Target {\n    return missing;\n}\n");
}

TestSuite(program, .init = write_sources, .fini = leave_scratch_folder);

#define COMPILE "hlslc -T ps_6_0 "
#define SOURCES "bad.hlsl\ncolour.h\ngood.hlsl\n"

static void expect_failure(ShellResult result, int status, const char *text) {
    cr_expect(result.status == status, "status %d, not %d: %s", result.status, status, result.errors);
    expect_text(result.errors, text);
}

Test(program, writes_a_valid_module_and_nothing_else) {
    ShellResult result = run_shell(COMPILE "good.hlsl -Fo out.spv && spirv-val --target-env vulkan1.0 out.spv");
    cr_expect(result.status == 0 && result.output[0] == '\0' && result.errors[0] == '\0', "%s", result.errors);
    cr_expect_str_eq(must_run("ls"), SOURCES "out.spv\n");
}

Test(program, prints_the_disassembly_if_nothing_else_is_asked_for) {
    expect_text(must_run(COMPILE "good.hlsl"), "OpEntryPoint Fragment", "0.25");
    cr_expect_str_eq(must_run(COMPILE "good.hlsl -Fc out.txt"), "");
    expect_text(read_file("out.txt"), "OpEntryPoint Fragment");
}

Test(program, answers_help_version_and_list_passes) {
    expect_text(must_run("hlslc --help"), "Usage: hlslc", "-fvk-b-shift N SPACE", "--dump-ir=PASS", "!-nologo");
    expect_text(must_run("hlslc --version"), "hlslc " HLSLC_VERSION " (SPIRV-Tools ", "!not linked");
    expect_text(must_run("hlslc --list-passes"), "dce");
}

Test(program, an_error_in_the_source_leaves_the_old_output) {
    write_file("out.spv", "old");
    expect_failure(run_shell(COMPILE "bad.hlsl -Fo out.spv -Fc out.txt"), 1, "bad.hlsl:2:12: error: ");
    cr_expect_str_eq(read_file("out.spv"), "old");
    cr_expect_str_eq(must_run("ls"), SOURCES "out.spv\n");
}

Test(program, wrong_usage_ends_with_two_and_file_trouble_with_one) {
    expect_failure(run_shell(COMPILE "good.hlsl -frobnicate"), 2, "hlslc: error: unknown flag '-frobnicate'");
    expect_failure(run_shell("hlslc"), 2, "no input file");
    expect_failure(run_shell(COMPILE "absent.hlsl"), 1, "cannot read 'absent.hlsl': No such file");
    expect_failure(run_shell(COMPILE "."), 1, "cannot read '.': Is a directory");
    expect_failure(run_shell(COMPILE "good.hlsl -Fo absent/out.spv"), 1, "cannot write 'absent/out.spv'");
}

Test(program, one_output_that_cannot_be_written_holds_back_the_others) {
    expect_failure(run_shell(COMPILE "good.hlsl -Fo out.spv -Fc absent/out.txt"), 1, "cannot write 'absent/out.txt'");
    cr_expect_str_eq(must_run("ls"), SOURCES);
}

Test(program, a_write_that_stops_midway_leaves_the_old_output) {
    write_file("out.h", "old");
    // ThreadSanitizer would write a large file of its own, if it had a folder for it.
    expect_failure(run_shell("ulimit -f 1; TMPDIR=absent " COMPILE "good.hlsl -Fh out.h"), 1, "File too large");
    cr_expect_str_eq(read_file("out.h"), "old");
    cr_expect_str_eq(must_run("ls"), SOURCES "out.h\n");
    expect_failure(run_shell(COMPILE "good.hlsl -Fo - >/dev/full"), 1, "cannot write to standard output");
}

// Nobody reads the pipe, so the program falls asleep with its first output staged.
static int signal_while_writing(const char *name) {
    write_file("out.spv", "old");
    return run_shell("mkfifo pipe; " COMPILE "good.hlsl -Fo out.spv -Fc pipe &\n"
                     "until test -s .hlslc-$!-0.tmp && grep -q 'State:.S' /proc/$!/status; do\n"
                     "    grep -q 'State:.[RSD]' /proc/$!/status || exit\n"
                     "done\n"
                     "kill -%s $!; wait $!",
                     name)
        .status;
}

Test(program, a_request_to_end_leaves_the_old_output_and_nothing_else) {
    cr_expect_eq(signal_while_writing("TERM"), 128 + SIGTERM);
    cr_expect_str_eq(read_file("out.spv"), "old");
    cr_expect_str_eq(must_run("ls -A"), SOURCES "out.spv\npipe\n");
}

Test(program, a_kill_leaves_the_old_output) {
    cr_expect_eq(signal_while_writing("KILL"), 128 + SIGKILL);
    cr_expect_str_eq(read_file("out.spv"), "old");
}

Test(program, an_include_that_cannot_be_read_is_not_passed_over) {
    must_run("mkdir other && mv colour.h other && truncate -s 300M colour.h");
    expect_failure(run_shell(COMPILE "good.hlsl -I other"), 1,
                   "good.hlsl:1:10: error: cannot read 'colour.h': File too");
    write_file("jobs", "good.hlsl\ngood.hlsl\ngood.hlsl\n");
    ShellResult batch = run_shell(COMPILE "-I other --batch jobs");
    cr_expect_eq(count_occurrences(batch.errors, "cannot read 'colour.h'"), 3, "%s", batch.errors);
    must_run("rm colour.h && mkdir colour.h && " COMPILE "good.hlsl -I other");
}

Test(program, an_output_that_is_an_input_is_refused) {
    must_run("ln -s good.hlsl link");
    expect_failure(run_shell(COMPILE "good.hlsl -Fo ./good.hlsl"), 2, "would overwrite the input 'good.hlsl'");
    expect_failure(run_shell(COMPILE "good.hlsl -Fc link"), 2, "would overwrite the input 'good.hlsl'");
    expect_failure(run_shell(COMPILE "good.hlsl -Fo colour.h"), 2, "would overwrite the input");
    expect_failure(run_shell(COMPILE "bad.hlsl -Fe bad.hlsl"), 2, "would overwrite the input");
    write_file("flags", "-T ps_6_0 good.hlsl -Fo flags");
    expect_failure(run_shell("hlslc @flags"), 2, "would overwrite the input 'flags'");
    expect_text(run_shell("hlslc --batch flags").errors, "would overwrite the input 'flags'");
    expect_text(read_file("flags"), "good.hlsl");
    expect_text(read_file("good.hlsl"), "COLOUR");
    expect_text(read_file("colour.h"), "COLOUR");
    expect_text(read_file("bad.hlsl"), "return missing;\n}");
}

Test(program, two_outputs_cannot_share_a_file) {
    expect_failure(run_shell(COMPILE "good.hlsl -Fo out --reflect=out"), 2, "two outputs would be written to 'out'");
    expect_failure(run_shell(COMPILE "good.hlsl -Fo out -Fe out"), 2, "two outputs");
    expect_failure(run_shell(COMPILE "good.hlsl -Fo out.d -MD"), 2, "two outputs");
    must_run(COMPILE "good.hlsl -Fo /dev/null -Fc /dev/null");
    cr_expect_str_eq(must_run("ls"), SOURCES);
}

Test(program, streams_pipes_and_links_get_the_same_bytes) {
    must_run(COMPILE "good.hlsl -Fo out.spv");
    must_run(COMPILE "- -I . -Fo - <good.hlsl | cmp - out.spv");
    must_run("mkfifo pipe && { " COMPILE "good.hlsl -Fo pipe & cmp pipe out.spv; } && test -p pipe");
    must_run("echo old >target && ln -s target link && " COMPILE
             "good.hlsl -Fo link && test -L link && cmp target out.spv");
}

Test(program, only_preprocesses) {
    expect_text(must_run("hlslc -P good.hlsl"), "return 0.25", "!COLOUR");
    must_run("hlslc -P -Fi out.i good.hlsl");
    expect_text(read_file("out.i"), "return 0.25");
}

Test(program, dumps_the_tree_the_ir_and_statistics) {
    expect_text(must_run(COMPILE "good.hlsl --dump-ast"), "main", "SV_Target", "!OpCapability");
    expect_text(must_run(COMPILE "good.hlsl --dump-ir"), "function", "!OpCapability");
    must_run(COMPILE "good.hlsl --stats=json | python3 -m json.tool");
}

Test(program, only_checks_the_syntax) {
    cr_expect_str_eq(must_run(COMPILE "good.hlsl -fsyntax-only -Fo out.spv"), "");
    cr_expect_str_eq(must_run("ls"), SOURCES);
    expect_failure(run_shell(COMPILE "bad.hlsl -fsyntax-only"), 1, "missing");
}

Test(program, holds_a_module_to_its_budget) {
    must_run(COMPILE "good.hlsl -Fo out.spv && " COMPILE "good.hlsl -Fo fits.spv --max-size=$(wc -c <out.spv)");
    expect_failure(run_shell(COMPILE "good.hlsl -Fo over.spv --max-size=$(($(wc -c <out.spv) - 4))"), 1,
                   "4 more than --max-size allows");
    expect_failure(run_shell(COMPILE "good.hlsl -Fo over.spv --max-size=0"), 1, "good.hlsl:2:8: error: the module has");
    cr_expect_null(read_file("over.spv"));
}

Test(program, a_header_holds_the_module_for_c_and_cpp) {
    write_file("dump.c", "#include <stdio.h>\n#include \"a.h\"\n#include \"b.h\"\n"
                         "int main(void) { fwrite(g_main, sizeof named, 1, stdout); }\n");
    must_run(COMPILE "good.hlsl -Fo out.spv -Fh a.h && " COMPILE "good.hlsl -Fh b.h -Vn named");
    must_run("cc dump.c && ./a.out | cmp - out.spv && c++ -fsyntax-only -x c++ dump.c");
    write_file("nested.hlsl", "namespace sky { float4 shade() : SV_Target { return 1; } }\n");
    expect_text(must_run(COMPILE "nested.hlsl -E sky::shade -Fh -"), " g_sky__shade[]");
}

Test(program, diagnostics_come_in_other_formats_and_files) {
    expect_failure(run_shell(COMPILE "bad.hlsl --diagnostics-format=msvc"), 1, "bad.hlsl(2,12): error: ");
    expect_failure(run_shell(COMPILE "bad.hlsl --color=always"), 1, "\033[");
    ShellResult result = run_shell(COMPILE "bad.hlsl -Fe log");
    cr_expect(result.status == 1 && result.errors[0] == '\0');
    expect_text(read_file("log"), "bad.hlsl:2:12: error: ", "!\033[");
}

Test(program, sarif_is_json_whatever_the_source_holds) {
    write_file("my file.hlsl", "void f(int a);\nvoid main() { f(); }\n");
    write_file("bytes.hlsl", "#error \"caf\xE9\" \\ caf\xC3\xA9\n");
    write_file("read.py", "import json, sys\n"
                          "for result in json.load(open('log', encoding='utf-8'))['runs'][0]['results']:\n"
                          "    place = result['locations'][0]['physicalLocation']\n"
                          "    print(result['level'], place['artifactLocation']['uri'], place['region']['startLine'],\n"
                          "          len(result['relatedLocations']), ascii(result['message']['text']))\n");
#define SARIF " --diagnostics-format=sarif -Fe log; python3 read.py"
    expect_text(must_run(COMPILE "'my file.hlsl'" SARIF), "error my%20file.hlsl 2 1 ");
    expect_text(must_run(COMPILE "bytes.hlsl" SARIF), "\"caf\\xe9\" \\\\ caf\\xe9");
    cr_expect_str_eq(must_run(COMPILE "good.hlsl -Fo out.spv" SARIF), "");
}

Test(program, sarif_counts_characters_and_escapes_braces) {
    write_file("wide.hlsl", "/* \xC3\xA9\xC3\xA9 */ #error {0}\n");
    expect_text(run_shell(COMPILE "wide.hlsl --diagnostics-format=sarif").errors, "\"$schema\"",
                "\"columnKind\": \"unicodeCodePoints\"", "\"startColumn\": 11\n", "{{0}}");
}
