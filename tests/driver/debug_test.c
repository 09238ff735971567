// -Zi and -fspv-debug.
#include "tests/support/shell.h"

TestSuite(debug, IN_SCRATCH_FOLDER);

static const char *const levels[] = {"-O0", "-O3", "-Os"};

// Each module is validated as it is written. A line must exist in the file that it names.
Test(debug, lines_of_real_shaders_lie_in_their_files) {
    write_file("lines.awk", "$3 == \"OpString\" { path = substr($4, 2, length($4) - 2); lines[$1] = 0\n"
                            "                   while ((getline text < path) > 0) lines[$1]++\n"
                            "                   close(path) }\n"
                            "$1 == \"OpLine\" { seen++; wrong += $3 < 1 || $3 > lines[$2] }\n"
                            "END { exit wrong > 0 || seen == 0 }\n");
    must_run("cp \"$SOURCE_ROOT\"/bench/shaders/* .");
    for (size_t i = 0; i < sizeof levels / sizeof levels[0]; i++)
        must_run("grep -v '^#' manifest.txt | while read -r arguments; do\n"
                 "    hlslc $arguments %s -Zi | awk -f lines.awk || { echo $arguments; exit 1; }\n"
                 "done",
                 levels[i]);
}

Test(debug, each_part_includes_those_before_it_at_every_level) {
    write_file("shade.h", "// a header\nfloat shade(float x) {\n    return sin(x);\n}\n");
    write_file("a.hlsl",
               "#include \"shade.h\"\nfloat4 main(float x : X) : SV_Target {\n    return cos(shade(x));\n}\n");
    for (size_t i = 0; i < sizeof levels / sizeof levels[0]; i++) {
#define COMPILE_WITH(flags) must_run("hlslc -T ps_6_2 a.hlsl %s " flags, levels[i])
        expect_text(COMPILE_WITH(""), "!OpString", "!OpLine");
        expect_text(COMPILE_WITH("-fspv-debug=file"), "OpSource HLSL 620", "\"a.hlsl\"", "\"shade.h\"", "OpName %main",
                    "!a header", "!OpLine");
        expect_text(COMPILE_WITH("-fspv-debug=source -fspv-debug=file"), "a header", "return cos", "!OpLine");
        expect_text(COMPILE_WITH("-fspv-debug=line"), "a header");
        cr_expect_str_eq(COMPILE_WITH("-Zi | awk '/OpString/ { path[$1] = $4 } /OpLine/ { place = path[$2] $3 } "
                                      "/ Sin | Cos / { print $6, place }' | sort"),
                         "Cos \"a.hlsl\"3\nSin \"shade.h\"3\n");
    }
}

Test(debug, a_source_larger_than_one_instruction_is_kept_whole) {
    must_run(
        "{ yes '// \xC3\xA9\xC3\xA9\xC3\xA9' | head -n 70000; echo '[numthreads(1, 1, 1)] void main() {}'; } >a.hlsl");
    must_run("hlslc -T cs_6_0 a.hlsl -Zi -Fo a.spv && spirv-val a.spv && spirv-dis a.spv | grep OpSourceContinued");
    cr_expect_str_eq(must_run("grep -ao '\xC3\xA9' a.spv | wc -l"), "210000\n");
}
