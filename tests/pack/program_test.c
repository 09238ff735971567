// Packs as users make and read them.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pack/writer/writer.h"
#include "tests/support/shell.h"

#define STORED "\"$SOURCE_ROOT\"/tests/pack/version_1"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define WITHIN_64_MIB "" // a sanitizer needs far more
#else
#define WITHIN_64_MIB "ulimit -v 65536; "
#endif

static void start_with_jobs(void) {
    enter_scratch_folder();
    must_run("cp \"$SOURCE_ROOT\"/examples/powers.hlsl .");
    write_file("jobs", "-T cs_6_0 powers.hlsl --matrix=POWER=1,2,3 --matrix=IDLE=0,1 -Fo out/{POWER}_{IDLE}.spv\n"
                       "-T cs_6_0 powers.hlsl -DPOWER=4 -Fo top.spv --reflect=top.json -Fh top.h\n");
}

TestSuite(program, .init = start_with_jobs, .fini = leave_scratch_folder);

static void expect_refusal(int status, const char *command, const char *message) {
    ShellResult result = run_shell("%s", command);
    cr_expect_eq(result.status, status, "%s: %s", command, result.errors);
    expect_text(result.errors, message);
}

// Neither of the two files may ever change. The pack holds our own shaders as hlslc, DXC and glslang have compiled
// them.
Test(program, a_version_1_pack_opens) {
    must_run("hlslc --unpack=" STORED ".spvpack && sha256sum --check " STORED ".sha256");
}

Test(program, the_specification_is_a_reader) {
    must_run("python3 \"$SOURCE_ROOT\"/tests/pack/read_by_specification.py \"$SOURCE_ROOT\" " STORED
             ".spvpack | diff - " STORED ".sha256");
}

Test(program, a_batch_packs_modules_and_reflection_in_place_of_writing_them) {
    must_run("hlslc --batch jobs --pack=made/all.spvpack");
    cr_expect_str_eq(must_run("ls"), "jobs\nmade\npowers.hlsl\ntop.h\n");
    must_run("mkdir loose unpacked && cp jobs powers.hlsl loose && cd loose && hlslc --batch jobs && rm jobs "
             "powers.hlsl top.h");
    must_run("cd unpacked && hlslc --unpack=../made/all.spvpack && diff -r . ../loose");
    must_run("cd loose && hlslc --pack=../files.spvpack top.* ./out/* && cmp ../files.spvpack ../made/all.spvpack");
    must_run("hlslc --batch jobs -j 1 --pack=1 && hlslc --batch jobs -j 7 --pack=7 && cmp 1 7");
}

Test(program, named_entries_are_unpacked_alone) {
    must_run("hlslc --batch jobs --pack=p && mkdir to && cd to && hlslc --unpack=- out/2_0.spv 'out\\3_1.spv' "
             "./out/2_0.spv <../p");
    cr_expect_str_eq(must_run("find to -type f | sort"), "to/out/2_0.spv\nto/out/3_1.spv\n");
    expect_refusal(1, "hlslc --unpack=p top.spv absent.spv", "'p' has no entry named 'absent.spv'");
    must_run(": >none && hlslc --unpack=p @none && test ! -e top.spv");
}

Test(program, the_list_shows_twins_and_accounts_for_every_byte) {
    const char *list = must_run("hlslc --batch jobs --pack=p && hlslc --list-pack=p | tee list");
    expect_text(list, " 0  out/2_1.spv  equals out/2_0.spv\n", "top.spv  near ", " 3 equal to another\n",
                " 8 in all\n");
    cr_expect_str_eq(must_run("awk '/spv|json/ { sum += $2 } /header/ { print sum + $1 }' list"), must_run("wc -c <p"));
}

// Each line repeats the first name, so the list has more bytes than the program may take.
Test(program, a_long_list_is_not_held_in_memory) {
    enum { NAME_COUNT = 100000, LONG_NAME = 1000 };
    static char names[NAME_COUNT][16], first[LONG_NAME + 1];
    static PackInput inputs[NAME_COUNT];
    for (int index = 0; index < NAME_COUNT; index++) {
        (void)snprintf(names[index], sizeof names[index], "b%d", index);
        inputs[index] = (PackInput){index > 0 ? names[index] : memset(first, 'a', LONG_NAME), (const uint8_t *)"{}", 2};
    }
    WrittenPack pack = write_pack(inputs, NAME_COUNT, NULL);
    FILE *file = fopen("p", "wb");
    cr_assert(file != NULL && fwrite(pack.bytes, 1, pack.size, file) == pack.size && fclose(file) == 0);
    free(pack.bytes);
    expect_text(must_run(WITHIN_64_MIB "hlslc --list-pack=p | tail -1"), " 100000 in all\n");
    expect_refusal(1, "hlslc --list-pack=p >/dev/full", "No space left");
    expect_refusal(2, "hlslc --list-pack=p >>p", "would overwrite the input");
    must_run("test $(wc -c <p) = %zu", pack.size);
}

Test(program, a_failed_job_or_a_passed_limit_leaves_the_old_pack) {
    must_run("hlslc --batch jobs --pack=p && cp p old && hlslc --batch jobs --pack=p --max-size=$(wc -c <old)");
    expect_refusal(1, "hlslc --batch jobs --pack=p --max-size=$(($(wc -c <old) - 1))",
                   "bytes, 1 more than --max-size allows");
    expect_refusal(1, "(cat jobs; echo -T cs_6_0 absent.hlsl -Fo x) | hlslc --batch - --pack=p", "failed: 1");
    expect_refusal(1, "(cat jobs; tail -1 jobs) | hlslc --batch - --pack=p",
                   "<stdin>:3: error: the pack already has the name 'top.spv', from <stdin>:2");
    expect_refusal(1, "sed s,top.h,/dev/full, jobs | hlslc --batch - --pack=p -Os", "No space left");
    expect_refusal(1, "sed s,top.h,powers.hlsl, jobs | hlslc --batch - --pack=p -Os", "would overwrite the input");
    must_run("cmp p old");
    // On the command line the limit is the pack's alone, and on a job's line the module's.
    must_run("head -1 jobs | hlslc --batch - --pack=p --max-size=500 && hlslc --unpack=p && test $(wc -c <out/3_0.spv) "
             "-gt 500");
    expect_refusal(1, "sed 's/$/ --max-size=500/' jobs | hlslc --batch - --pack=p", "the module has");
}

Test(program, no_output_replaces_an_input) {
    must_run("hlslc --batch jobs && cksum top.spv jobs powers.hlsl >before && echo top.spv >list");
    expect_refusal(2, "hlslc --pack=./top.spv top.spv", "would overwrite the input");
    expect_refusal(2, "hlslc --pack=list @list", "would overwrite the input");
    expect_refusal(1, "hlslc --batch jobs --pack=jobs", "would overwrite the input");
    expect_refusal(1, "hlslc --batch jobs --pack=powers.hlsl", "would overwrite the input");
    expect_refusal(1, "hlslc --batch jobs --pack=top.h", "is also written by");
    must_run("cksum top.spv jobs powers.hlsl | cmp - before && hlslc --pack=p top.spv && cp p top.spv");
    expect_refusal(2, "hlslc --unpack=top.spv", "would overwrite the input");
    must_run("cmp p top.spv");
}

Test(program, the_pack_is_the_target_of_the_depfile) {
    must_run("hlslc --batch jobs --pack=p -MF p.d && hlslc --batch jobs --pack=p -MF q.d -MT q");
    cr_expect_str_eq(must_run("cat p.d q.d"), "p: powers.hlsl\nq: powers.hlsl\n");
}

static const char *name_of(const char *path, const char *flags) {
    return must_run("mkdir -p in && cd in && printf '%%s\\n' \"-T cs_6_0 ../powers.hlsl -DPOWER=1 -Fo %s\" | hlslc "
                    "--batch - --pack=- %s 2>../said"
                    " | hlslc --list-pack=- | awk 'NR == 2 { printf $3 }'",
                    path, flags);
}

Test(program, names_are_relative_paths_with_slashes) {
    cr_expect_str_eq(name_of("./a//b/../c.spv", ""), "a/c.spv");
    cr_expect_str_eq(name_of("a\\c.spv", ""), "a/c.spv");
    cr_expect_str_eq(name_of("$PWD/a/c.spv", ""), "a/c.spv");
    cr_expect_str_eq(name_of("../in/c.spv", ""), "c.spv");
    cr_expect_str_eq(name_of("a/b/c.spv", "--pack-root=a/"), "b/c.spv");
    cr_expect_str_eq(name_of("$PWD/c.spv", "--pack-root=.."), "in/c.spv");
    cr_expect_str_eq(name_of("/absent/b/c.spv", "--pack-root=/absent"), "b/c.spv");
    cr_expect_str_eq(name_of("c.spv", "--pack-root=.."), "in/c.spv");
    cr_expect_str_eq(name_of("new/b/c.spv", "--pack-root=$PWD/new"), "b/c.spv");
    cr_expect_str_eq(name_of("$PWD/new/b/c.spv", "--pack-root=new/b"), "c.spv");
    must_run("ln -s in link");
    cr_expect_str_eq(name_of("new/b/c.spv", "--pack-root=../link/new/b"), "c.spv");
    cr_expect_str_eq(name_of("a/b/c.spv", "--pack-root=. --pack-root=a --pack-root=other --pack-root=.."), "b/c.spv");
    cr_expect_str_eq(read_file("said"), "");
    static const char *const outside[] = {"/absent/c.spv", "../../absent/c.spv", "C:\\absent\\c.spv"};
    for (int index = 0; index < 3; index++) {
        cr_expect_str_eq(name_of(outside[index], ""), "absent/c.spv");
        expect_text(read_file("said"), "warning: ", "its name in the pack is 'absent/c.spv'");
    }
    expect_refusal(1, "hlslc --batch jobs --pack=p --pack-root=out", "jobs:2: error: 'top.spv' is not under 'out'");
    expect_refusal(1, "hlslc --batch jobs --pack=p --pack-root=in/out --pack-root=x", "is not under 'in/out' or 'x'");
    expect_refusal(1, "sed s,top.spv,top/, jobs | hlslc --batch - --pack=p", "it names a folder");
    expect_refusal(1, "sed s/top.spv/aux.spv/ jobs | hlslc --batch - --pack=p", "names a device on Windows");
    expect_refusal(1, "sed s/top.spv/out/ jobs | hlslc --batch - --pack=p",
                   "one of its folders is the name of another entry");
}

Test(program, a_list_that_was_saved_on_windows_gives_the_same_pack) {
    write_file("list", "\xEF\xBB\xBFout\\1_0.spv\r\n\".\\out\\caf\xC3\xA9 2.spv\"\r\n");
    must_run("hlslc --batch jobs && mv out/2_0.spv 'out/caf\xC3\xA9 2.spv' && hlslc --pack=p @list && "
             "hlslc --pack=q out/1_0.spv out/caf* && cmp p q");
}

Test(program, unpacking_follows_no_link_and_then_writes_nothing) {
    must_run("hlslc --batch jobs --pack=p && mkdir to outside && echo kept >outside/file && ln -s ../outside to/out");
    expect_refusal(1, "cd to && hlslc --unpack=../p", "'out' is a symbolic link");
    must_run("rm to/out && ln -s ../outside/file to/top.spv");
    expect_refusal(1, "cd to && hlslc --unpack=../p", "'top.spv' is a symbolic link");
    must_run("ln -sf ../outside/new to/top.spv");
    expect_refusal(1, "cd to && hlslc --unpack=../p", "'top.spv' is a symbolic link");
    must_run("rm to/top.spv && mkfifo to/top.spv");
    expect_refusal(1, "cd to && hlslc --unpack=../p", "'top.spv' is not a regular file");
    cr_expect_str_eq(must_run("ls to"), "top.spv\n");
    must_run("rm to/top.spv && ln outside/file to/top.spv && cd to && hlslc --unpack=../p");
    cr_expect_str_eq(must_run("cat outside/*"), "kept\n");
}

Test(program, a_damaged_pack_is_named_and_nothing_is_written) {
    must_run(
        "hlslc --batch jobs --pack=p && head -c -1 p >short && (head -c -4 p; printf 1234) >changed && cat p p >long");
    expect_refusal(1, "hlslc --unpack=short", "cannot read 'short': the pack is cut short");
    expect_refusal(1, "hlslc --unpack=changed", "cannot read 'changed': the pack is damaged");
    expect_refusal(1, "hlslc --list-pack=changed", "the pack is damaged");
    expect_refusal(1, "hlslc --unpack=long", "other bytes follow the pack");
    expect_refusal(1, "hlslc --unpack=jobs", "the file is not a pack");
    expect_refusal(1, "hlslc --list-pack=absent", "cannot read 'absent'");
    must_run("test ! -e out && test ! -e top.spv");
}

Test(program, wrong_files_and_wrong_usage_are_refused) {
    must_run("hlslc --batch jobs && head -c 30 top.spv >short.spv");
    expect_refusal(1, "hlslc --pack=p top.spv powers.hlsl", "neither a SPIR-V module nor a .json file");
    expect_refusal(1, "hlslc --pack=p short.spv", "the module is cut short or damaged");
    expect_refusal(1, "hlslc --pack=p top.spv absent.spv", "cannot read 'absent.spv'");
    expect_refusal(2, "echo \"'top.spv other.spv\" >list && hlslc --pack=p @list", "is never closed");
    expect_refusal(2, "hlslc --pack=p", "needs modules");
    expect_refusal(2, "hlslc --pack p top.spv", "after a '='");
    expect_refusal(2, "hlslc --pack=p -T cs_6_0 powers.hlsl", "use --batch");
    expect_refusal(2, "hlslc --pack=p --unpack=p", "exclude each other");
    expect_refusal(2, "hlslc --pack=p --max-size=1k top.spv", "takes a number");
    expect_refusal(2, "hlslc --unpack=p --pack-root=x", "no effect");
    expect_refusal(2, "hlslc --list-pack=p top.spv", "no other argument");
    expect_refusal(2, "hlslc --batch jobs --unpack=p", "a batch cannot");
    expect_refusal(1, "echo --pack=p | hlslc --batch -", "only the program's own command line");
    must_run("test ! -e p");
}

Test(program, the_example_runs_a_packed_shader_on_lavapipe) {
    must_run("hlslc --batch jobs --pack=p");
    // The example leaves Vulkan to the exit, and the sanitizers cannot see into the driver.
    setenv("ASAN_OPTIONS", "detect_leaks=0", true);
    setenv("TSAN_OPTIONS", "report_bugs=0", true);
    cr_expect_str_eq(must_run("VK_ICD_FILENAMES=$(ls /usr/share/vulkan/icd.d/lvp_icd*) "
                              "\"$SOURCE_ROOT\"/examples/run_packed p out/3_1.spv"),
                     "0 1 8 27 64 125 216 343\n");
    expect_refusal(1, "\"$SOURCE_ROOT\"/examples/run_packed p absent", "no entry of that name");
}

Test(program, a_copy_of_the_reader_builds_alone_and_keeps_to_itself) {
    must_run("cp -rL \"$SOURCE_ROOT\"/pack/reader . && cd reader && cc -std=c11 -pedantic -Wall -Wextra -Werror "
             "-DNDEBUG -r *.c -o ../all.o");
    cr_expect_str_eq(must_run("nm -g --defined-only all.o | grep -vE ' (hlslc_pack|spvpack)_' | wc -l"), "0\n");
    cr_expect_str_eq(must_run("nm -u all.o | grep -vE ' (mem[a-z]+|str(cmp|len)|malloc|free|_.*)$' | wc -l"), "0\n");
    cr_expect_str_eq(must_run("size all.o | awk 'NR == 2 { print ($1 < 200000), $2 + $3 }'"), "1 0\n");
}

Test(program, the_reader_suits_an_engines_unity_build_and_strict_flags) {
    must_run(
        "cp -rL \"$SOURCE_ROOT\"/pack/reader . && cat reader/*.c | cc -x c -std=c11 -Ireader -fsyntax-only -Werror "
        "-Wconversion -Wshadow -Wcast-align -Wcast-qual -Wundef -Wvla -Wmissing-prototypes -");
}

Test(program, the_trainer_writes_other_weights_that_compile) {
    must_run("hlslc --batch jobs && cp -rL \"$SOURCE_ROOT\"/pack/reader . && \"$SOURCE_ROOT\"/pack/train out "
             ">reader/weights.def");
    must_run("cc -Wall -Werror -c reader/tables.c && grep -q ,-1, reader/weights.def");
}
