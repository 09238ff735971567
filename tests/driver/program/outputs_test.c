// An output appears whole or not at all, and never replaces an input or another output, however a path is spelled.
#include <stdio.h>

#include "base/list.h"
#include "driver/program/byte_store.h"
#include "tests/support/shell.h"

#define COLOUR_H "#define COLOUR 0.25\n"
#define GOOD_HLSL "#include \"colour.h\"\nfloat4 main() : SV_Target { return COLOUR; }\n"
#define COMPILE "hlslc -T ps_6_0 "

static void write_sources(void) {
    enter_scratch_folder();
    write_file("good.hlsl", GOOD_HLSL);
    write_file("colour.h", COLOUR_H);
    write_file("plain.hlsl", "float4 main() : SV_Target { return 1; }\n");
    write_file("bad.hlsl", "float4 main() : SV_Target { return missing; }\n");
    write_file("noisy.hlsl", "#warning careful\nfloat4 main() : SV_Target { return 2; }\n");
    write_file("old", "old");
    write_file("results.py", "import json, sys\n"
                             "(run,) = json.load(open(sys.argv[1]))['runs']\n"
                             "for result in run['results']:\n"
                             "    place = result['locations'][0]['physicalLocation']\n"
                             "    print(place['artifactLocation']['uri'], place.get('region', {}).get('startLine'),\n"
                             "          result['level'], result['message']['text'])\n");
    must_run("mkdir sub && ln -s . here && ln -s ../new sub/dangling && ln -s old soft && ln old hard &&"
             "ln -s colour.h soft.h && ln colour.h hard.h && mkfifo pipe");
}

TestSuite(outputs, .init = write_sources, .fini = leave_scratch_folder);

static const char *list_files(void) {
    return must_run("find . -type f -exec cksum {} + | sort; find . | sort");
}

static void expect_refusal(int status, const char *message, const char *command) {
    const char *before = list_files();
    ShellResult result = run_shell("exec 4<>pipe; %s", command); // so that a wrong write to the pipe does not hang
    cr_expect_eq(result.status, status, "%s: %d, %s", command, result.status, result.errors);
    expect_text(result.errors, message);
    cr_expect_str_eq(list_files(), before, "%s", command);
}

static const char *const output_flags[] = {"-Fo ", "-Fc ", "-Fh ", "--reflect=", "-MF ", "-Fe "};
enum { FLAG_COUNT = COUNT_OF(output_flags), COMMAND_SIZE = 256 };

static const struct {
    const char *first, *second;
} spellings[] = {
    {"new", "./new"},        {"new", "sub/../new"}, {"new", "here/new"}, {"new", "$PWD/new"},
    {"new", "sub/dangling"}, {"old", "soft"},       {"old", "hard"},     {"pipe", "./pipe"},
};

Test(outputs, two_spellings_of_one_file_are_refused_for_every_kind) {
    for (size_t index = 0; index < 2 * COUNT_OF(spellings); index++) {
        char command[COMMAND_SIZE];
        snprintf(command, sizeof command, COMPILE "good.hlsl %s%s %s%s", output_flags[index % FLAG_COUNT],
                 spellings[index / 2].first, output_flags[(index + 1 + index / FLAG_COUNT) % FLAG_COUNT],
                 spellings[index / 2].second);
        expect_refusal(2, "two outputs would be written to one file", command);
    }
    expect_refusal(2, "two outputs", COMPILE "bad.hlsl -Fo old -Fe ./old");
    must_run(COMPILE "good.hlsl -Fo new -Fc sub/new");
}

Test(outputs, no_kind_replaces_an_include_under_another_name) {
    static const char *const names[] = {"soft.h", "hard.h", "here/sub/../colour.h"};
    for (size_t index = 0; index < FLAG_COUNT * COUNT_OF(names); index++) {
        char command[COMMAND_SIZE];
        snprintf(command, sizeof command, COMPILE "good.hlsl %s%s", output_flags[index % FLAG_COUNT],
                 names[index / FLAG_COUNT]);
        expect_refusal(2, "would overwrite the input 'colour.h'", command);
    }
}

Test(outputs, diagnostics_spare_an_include_that_an_error_kept_from_being_read) {
    static const char *const obstacles[] = {
        "#include \"absent.h\"",
        "#version 450",
        "#include \"open.h\"",
        "#include \"deep.h\"",
        "$(for n in $(seq 3000); do echo 'int = ;'; done)",
        "$(for n in $(seq 200); do echo '#error no'; done)",
    };
    write_file("open.h", "/* never closed\n");
    write_file("deep.h", "#include \"deep.h\"\n");
    for (size_t index = 0; index < COUNT_OF(obstacles); index++) {
        must_run("cat - good.hlsl >stops.hlsl <<END\n%s\nEND", obstacles[index]);
        expect_refusal(2, "would overwrite the input 'colour.h'", COMPILE "stops.hlsl -Fe colour.h");
        expect_text(must_run("echo stale >log; " COMPILE "stops.hlsl -Fe log; cat log"), "error: ", "!stale");
    }
}

Test(outputs, redirected_streams_count_as_files) {
    expect_refusal(2, "would overwrite the input '<stdin>'", COMPILE "- -Fo plain.hlsl <plain.hlsl");
    expect_refusal(2, "would overwrite the input 'colour.h'", "hlslc -P good.hlsl >>colour.h");
    expect_refusal(2, "two outputs", COMPILE "good.hlsl -Fo old -Fc - >>old");
    expect_refusal(2, "two outputs", COMPILE "good.hlsl -Fo old -Fc /dev/fd/3 3>>hard");
    cr_expect_eq(run_shell(COMPILE "noisy.hlsl -Fo log 2>log").status, 2);
    expect_text(read_file("log"), "careful", "two outputs");
    expect_text(must_run(COMPILE "noisy.hlsl -Fc - >log 2>&1 && cat log"), "careful", "OpEntryPoint");
}

Test(outputs, streams_and_devices_take_several) {
    expect_text(must_run("{ echo first; " COMPILE "good.hlsl -Fc - -Fh /dev/stdout; echo last; } >all; cat all"),
                "first\n", "OpEntryPoint", "g_main", "};\nlast");
    must_run(COMPILE "good.hlsl -Fo 1 -Fc 2 && cat 1 2 >both && " COMPILE
                     "good.hlsl -Fo /dev/stdout -Fc - | cmp - both");
    must_run(COMPILE "good.hlsl -Fo - -Fc - -Fh /dev/null -Fe /dev/./null >/dev/null");
}

Test(outputs, streams_to_one_file_must_keep_their_order) {
    static const char *const apart[] = {">all 3>all", ">>all 3>all", ">all 3>>./all", "1<>all 3<>all"};
    static const char *const in_order[] = {">all 3>&1", ">>all 3>>all", "3>&1 | cat >all"};
    for (size_t index = 0; index < COUNT_OF(apart); index++) {
        char command[COMMAND_SIZE];
        snprintf(command, sizeof command, COMPILE "good.hlsl -Fo /dev/stdout -Fc /dev/fd/3 %s", apart[index]);
        ShellResult result = run_shell("%s", command);
        cr_expect_eq(result.status, 2, "%s", command);
        expect_text(result.errors, "two outputs would be written to one file");
        must_run("test ! -s all");
    }
    must_run(COMPILE "good.hlsl -Fo 1 -Fc 2 && cat 1 2 >both");
    for (size_t index = 0; index < COUNT_OF(in_order); index++)
        must_run("rm all; " COMPILE "good.hlsl -Fo /dev/stdout -Fc /dev/fd/3 %s && cmp all both", in_order[index]);
}

Test(outputs, a_stream_does_not_overwrite_the_diagnostics) {
    cr_expect_eq(run_shell(COMPILE "noisy.hlsl -Fc - >log 2>log").status, 2);
    expect_text(read_file("log"), "careful", "two outputs", "!OpEntryPoint");
    write_file("jobs", "noisy.hlsl -Fc -\n");
    cr_expect_eq(run_shell(COMPILE "--batch jobs >log 2>log").status, 1);
    must_run(COMPILE "--batch jobs >log 2>&1 && " COMPILE "good.hlsl -Fc - >log 2>log");
}

Test(outputs, a_link_is_followed_to_a_whole_new_file_even_under_dev) {
    must_run(COMPILE "good.hlsl -Fo out.spv -Fc out.txt");
    must_run(COMPILE "good.hlsl -Fo sub/dangling && test -L sub/dangling && cmp new out.spv");
    must_run("folder=$(mktemp -d /dev/shm/hlslc-XXXXXX) && trap 'rm -r $folder' EXIT && echo old >$folder/file &&"
             "ln -s file $folder/link && " COMPILE "good.hlsl -Fo $folder/link && cmp $folder/file out.spv");
    must_run("ln -s loop loop");
    expect_refusal(1, "cannot write 'loop': Too many levels", COMPILE "good.hlsl -Fo loop");
}

Test(outputs, a_name_may_be_as_long_as_the_system_allows) {
    must_run("name=$(printf %%0255d 0); for turn in 1 2; do " COMPILE "good.hlsl -Fo $name -Fc text || exit; done;"
             "spirv-val $name");
}

Test(outputs, a_replaced_file_keeps_its_mode_and_a_new_one_follows_the_umask) {
    cr_expect_str_eq(must_run("chmod 664 old; umask 027; " COMPILE "good.hlsl -Fo soft -Fc new; stat -c %%a old new"),
                     "664\n640\n");
}

Test(outputs, a_pipe_that_does_not_block_is_waited_for) {
    write_file("pipes.py", "import os, subprocess, sys\n"
                           "source, feed = os.pipe()\n"
                           "drain, sink = os.pipe()\n"
                           "os.set_blocking(source, False)\n"
                           "os.set_blocking(sink, False)\n"
                           "child = subprocess.Popen([sys.argv[1], '-P', '-'], stdin=source, stdout=sink)\n"
                           "os.close(source), os.close(sink)\n"
                           "def wait_for_sleep():\n"
                           "    while open(f'/proc/{child.pid}/stat').read().rsplit(') ')[-1][0] in 'RD': pass\n"
                           "wait_for_sleep()\n"
                           "with open(feed, 'w') as stream: stream.write('word\\n' * 100000)\n"
                           "first = os.read(drain, 1)\n"
                           "wait_for_sleep()\n"
                           "print((first + open(drain, 'rb').read()).count(b'word'), child.wait())\n");
    cr_expect_str_eq(must_run("python3 pipes.py \"$HLSLC\""), "100000 0\n");
}

Test(outputs, one_that_fails_holds_back_the_others) {
    expect_refusal(1, "cannot write 'sub': Is a directory", COMPILE "good.hlsl -Fo old -Fc sub");
    expect_refusal(1, "cannot write '/dev/full'", COMPILE "good.hlsl -Fo old -Fh /dev/full");
    expect_refusal(1, "cannot write to standard output", COMPILE "good.hlsl -Fo old -Fc - >/dev/full");
    expect_refusal(1, "cannot write to standard output", COMPILE "good.hlsl -Fo old -Fc - >&-");
    expect_refusal(1, "cannot write 'absent/log'", COMPILE "good.hlsl -Fo old -Fe absent/log");
    expect_refusal(1, "careful", COMPILE "noisy.hlsl -Fo old -Fe /dev/full");
    expect_refusal(1, "careful", COMPILE "noisy.hlsl -Fo old -Fe - >/dev/full");
    cr_expect_eq(run_shell(COMPILE "noisy.hlsl -Fo absent/new -Fe log").status, 1);
    expect_text(read_file("log"), "careful", "cannot write 'absent/new'");
}

// While the program waits for the pipe's reader, a folder takes the place of its last output.
Test(outputs, a_rename_that_fails_undoes_those_before_it) {
    ShellResult result = run_shell(COMPILE "good.hlsl -Fo old -Fc new -Fh pipe --reflect=last &\n"
                                           "until test $(ls -A | grep -c tmp) -ge 3; do kill -0 $! || exit; done\n"
                                           "mkdir last; cat pipe >/dev/null; wait $!");
    cr_expect_eq(result.status, 1);
    expect_text(result.errors, "cannot write 'last'");
    cr_expect_str_eq(read_file("old"), "old");
    expect_text(must_run("ls -A"), "!new", "!.tmp");
    expect_text(must_run(COMPILE "good.hlsl -Fo old -Fc new && ls -A"), "new", "!.tmp");
}

Test(outputs, every_sarif_result_has_a_location) {
#define RESULTS " --diagnostics-format=sarif 2>log; python3 results.py log"
    expect_text(must_run(COMPILE "absent.hlsl" RESULTS), "absent.hlsl None error cannot read");
    expect_text(must_run(COMPILE "good.hlsl -E other" RESULTS), "good.hlsl ");
    expect_text(must_run(COMPILE "good.hlsl -Fo absent/new" RESULTS), "good.hlsl None error cannot write");
    expect_text(must_run(COMPILE "good.hlsl -Fo new -Fe absent/log" RESULTS), "good.hlsl None error cannot write");
    expect_text(must_run("hlslc good.hlsl" RESULTS), "good.hlsl None error no profile");
}

// ---- Batches

Test(outputs, the_first_of_two_jobs_keeps_a_file) {
    must_run(COMPILE "good.hlsl -Fo first.spv");
    for (size_t index = 0; index + 1 < COUNT_OF(spellings); index++) {
        ShellResult result =
            run_shell("rm -f new; ln -f old hard; printf '%%s\\n' \"good.hlsl -Fo %s\" "
                      "\"plain.hlsl %s%s --dump-ast\" | " COMPILE "--batch - -j %zu",
                      spellings[index].first, output_flags[index % FLAG_COUNT], spellings[index].second, 1 + index % 2);
        cr_expect_eq(result.status, 1);
        expect_text(result.errors, "<stdin>:2: error: ", "is also written by <stdin>:1", "failed: 1");
        must_run("cmp first.spv %s", spellings[index].first);
    }
}

Test(outputs, no_job_replaces_what_another_reads_whichever_runs_first) {
    static const struct {
        const char *reader, *file;
    } cases[] = {
        {"good.hlsl", "soft.h"},           {"good.hlsl", "./good.hlsl"}, {"stops.hlsl", "hard.h"},
        {"-bogus good.hlsl", "good.hlsl"}, {"@flags", "here/flags"},     {"good.hlsl", "jobs"},
    };
    write_file("stops.hlsl", "#include \"absent.h\"\n" GOOD_HLSL);
    write_file("flags", "good.hlsl");
    for (size_t index = 0; index < 4 * COUNT_OF(cases); index++) {
        must_run("printf '%%s\\n' '%s -Fo /dev/null' 'plain.hlsl %s%s' | %s >jobs", cases[index / 4].reader,
                 output_flags[index % FLAG_COUNT], cases[index / 4].file, index % 2 ? "tac" : "cat");
        expect_refusal(1, "would overwrite the input",
                       index % 4 < 2 ? COMPILE "--batch jobs -j 1" : COMPILE "--batch - -j 4 <jobs");
    }
}

Test(outputs, no_job_replaces_an_include_of_one_whose_flags_are_wrong) {
    static const char *const refused[] = {
        "-bogus -I sub -DWANTED=2 picky.hlsl",
        "-I sub -DWANTED=2 picky.hlsl -bogus",
        "-bogus plain.hlsl -Isub -HV 1 -bogus pipe picky.hlsl -D WANTED=2 -Fo",
        "-I sub -DWANTED=2 picky.hlsl plain.hlsl",
        "--as=glslc -bogus -x hlsl -I sub -DWANTED=2 picky.hlsl",
        "--as=glslang -bogus -D -V -S frag -Isub -DWANTED=2 picky.hlsl",
    };
    write_file("picky.hlsl", "#if WANTED == 2\n#include \"found.h\"\n#endif\n");
    must_run("echo '// kept' >sub/found.h");
    for (size_t index = 0; index < COUNT_OF(refused); index++) {
        must_run("printf '%%s\\n' '%s' '-T ps_6_0 plain.hlsl -Fo sub/found.h' >jobs", refused[index]);
        expect_refusal(1, "would overwrite the input 'sub/found.h' of jobs:1", "hlslc --batch jobs");
    }
    write_file("jobs", "-bogus -I sub picky.hlsl\nplain.hlsl -Fo sub/found.h\n");
    expect_text(run_shell(COMPILE "--batch jobs").errors, "jobs: 2, failed: 1");
    must_run("spirv-val sub/found.h");
}

#define MIXED_JOBS "bad.hlsl -Fo 1\nnoisy.hlsl -Fo 2\nabsent.hlsl\nplain.hlsl --bogus\nnoisy.hlsl -Fo old/5\n"

Test(outputs, a_shared_log_has_every_jobs_diagnostics_in_order) {
    write_file("jobs", MIXED_JOBS "bad.hlsl -Fe here/log\nnoisy.hlsl -Fo 7 -Fe own\n");
    ShellResult result = run_shell(COMPILE "--batch jobs -j 4 -Fe log");
    cr_expect_eq(result.status, 1);
    expect_text(result.errors, "jobs:5: note: this job failed", "jobs: 7, failed: 5", "!error");
    expect_text(read_file("log"), "'missing'", "careful", "absent.hlsl", "--bogus", "jobs:5: error: cannot write");
    cr_expect_str_eq(must_run("grep -o '^jobs:.: note' log | cut -c6 | tr -d '\\n'"), "123456");
    must_run(COMPILE "noisy.hlsl -Fo 7 2>&1 | cmp - own");
}

Test(outputs, a_batch_writes_one_sarif_document) {
    write_file("jobs", MIXED_JOBS);
    static const char *const routes[] = {"-Fe log", "2>log", "-Fe - >log", "-Fe /dev/stderr 2>log"};
    for (size_t index = 0; index < COUNT_OF(routes); index++) {
        const char *results =
            must_run("rm -f log; " COMPILE "--batch jobs -j 3 --diagnostics-format=sarif %s; python3 results.py log",
                     routes[index]);
        expect_text(results, "bad.hlsl 1 error", "jobs 1 note jobs:1: this job failed", "noisy.hlsl 1 warning",
                    "absent.hlsl None error", "plain.hlsl None error unknown flag");
        if (strstr(routes[index], "-Fe -") == NULL)
            expect_text(results, "jobs 5 error jobs:5: cannot write");
    }
}

Test(outputs, a_shared_log_that_cannot_be_written_holds_back_its_jobs) {
    write_file("jobs", "noisy.hlsl -Fo old\ngood.hlsl -Fo new\n");
    expect_refusal(1, "careful", COMPILE "--batch jobs -Fe old/log");
    expect_refusal(1, "would overwrite the input 'colour.h' of jobs:2", COMPILE "--batch jobs -Fe colour.h");
}

Test(outputs, an_interrupted_batch_changes_nothing) {
    write_file("jobs", "good.hlsl -Fo old\nsource -Fo new\n");
    must_run("mkfifo source");
    expect_refusal(128 + 15, "", COMPILE "--batch jobs -j 1 & exec 3>source; kill $!; wait $!");
}

Test(outputs, what_outgrows_a_batchs_memory_is_written_all_the_same) {
    must_run("{ echo N; for n in 1 2 3 4; do printf '\"%%0250000d\"\\n' $n; done; } >large.hlsl &&"
             "echo \"-P large.hlsl --matrix=N=$(seq -s, 12) --matrix=UNUSED=a,b -Fi {N}{UNUSED}.i\" >jobs");
    must_run("for folder in sub absent; do rm -f *.i; TMPDIR=$folder hlslc --batch jobs || exit;"
             "for n in $(seq 12); do hlslc -P large.hlsl -DN=$n | cmp - ${n}a.i && cmp ${n}a.i ${n}b.i || exit; done;"
             "done; test \"$(ls -A sub)\" = dangling");
}

// Among this many, some have the same 32-bit hash.
Test(outputs, stored_bytes_are_told_apart_by_their_contents) {
    enum { COUNT = 300000 };
    ByteStore store;
    start_byte_store(&store, COUNT * sizeof(uint64_t) / 2);
    uint32_t wrong_count = 0;
    for (uint64_t index = 0; index < 2 * (uint64_t)COUNT; index++) {
        uint64_t value = hash_combine(1, index % COUNT);
        wrong_count += store_bytes(&store, &value, sizeof value)->id != index % COUNT + 1;
    }
    cr_expect_eq(wrong_count, 0);
    cr_expect(store.by_hash.count < COUNT && store.file_size > 0);
    release_byte_store(&store);
}
