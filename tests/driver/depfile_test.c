// Depfiles, as Make and Ninja read them.
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/shell.h"

TestSuite(depfile, IN_SCRATCH_FOLDER);

static void write_shader(const char *header) {
    char source[256];
    (void)snprintf(source, sizeof source, "#include \"%s\"\nfloat4 main() : SV_Target { return COLOUR; }\n", header);
    write_file("sky.hlsl", source);
    write_file(header, "#define COLOUR 1\n");
    setenv("HEADER", header, true);
}

// `build` compiles, then has nothing to do, and compiles again once the header is newer.
static void expect_rebuild(const char *build, const char *header) {
    write_shader(header);
    must_run("rm -f sky.spv* sky.d .ninja* && touch -d yesterday sky.hlsl \"./$HEADER\"");
    expect_text(must_run("%s", build), "hlslc -T");
    cr_expect(count_occurrences(must_run("%s", build), "hlslc -T") == 0, "%s is never up to date", header);
    cr_expect(count_occurrences(must_run("touch -d tomorrow \"./$HEADER\"; %s", build), "hlslc -T") == 1,
              "%s is not watched", header);
}

static void expect_recovery_from_a_deleted_header(const char *build) {
    must_run("rm \"./$HEADER\"");
    write_shader("other.h");
    expect_text(must_run("%s", build), "hlslc -T");
}

static const char *const odd_paths[] = {"odd $dir #1/my  colour.h", "c:/100%/a=b.h", "(x86)/[1]{2}/~+,@!.h",
                                        "-caf\xC3\xA9.h"};

#define COPY_FROM_MANUAL(language) \
    "sed -n '/^```" language "$/,/^```$/{/```/!p}' \"$SOURCE_ROOT\"/docs/build-integration.md"

Test(depfile, the_manuals_make_rule_follows_odd_paths) {
    must_run(COPY_FROM_MANUAL("make") " >Makefile");
    expect_rebuild("make sky.spv", "a;b|c&d.h");
    for (size_t i = 0; i < sizeof odd_paths / sizeof odd_paths[0]; i++)
        expect_rebuild("make sky.spv", odd_paths[i]);
    expect_recovery_from_a_deleted_header("make sky.spv");
}

Test(depfile, the_manuals_ninja_rule_follows_odd_paths) {
    must_run(COPY_FROM_MANUAL("ninja") " >build.ninja");
    for (size_t i = 0; i < sizeof odd_paths / sizeof odd_paths[0]; i++)
        expect_rebuild("ninja", odd_paths[i]);
    expect_recovery_from_a_deleted_header("ninja");
}

Test(depfile, names_the_output_and_each_file_once) {
    write_shader("a b.h");
    cr_expect_str_eq(must_run("hlslc -M sky.hlsl -MT all -MP"), "all: sky.hlsl a\\ b.h\na\\ b.h:\n");
    cr_expect_str_eq(must_run("hlslc -T ps_6_0 sky.hlsl -Fh 'my $.h' -MD && cat my*.d"),
                     "my\\ $$.h: sky.hlsl a\\ b.h\n");
    cr_expect_str_eq(must_run("hlslc -T ps_6_0 sky.hlsl -Fo - -MD >/dev/null && cat sky.d"),
                     "sky.spv: sky.hlsl a\\ b.h\n");
    cr_expect_str_eq(must_run("hlslc -T ps_6_0 - --reflect=r.json -MF - <sky.hlsl"), "r.json: a\\ b.h\n");
}
