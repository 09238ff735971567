// Batch mode, through the program.
#include "tests/support/shell.h"

static void start(void) {
    enter_scratch_folder();
    write_file("common.h", "#pragma once\nRWBuffer<uint> results;\n#ifndef B\n#define B 9\n#endif\n");
    write_file("a.hlsl", "#include \"common.h\"\n[numthreads(1, 1, 1)] void main() { results[0] = A * 100 + B; }\n");
}

TestSuite(batch, .init = start, .fini = leave_scratch_folder);

Test(batch, modules_equal_those_of_single_runs_on_any_number_of_threads) {
    write_file(
        "jobs",
        "hlslc-batch 1\r\n# A comment\r\n\r\nhlslc a.hlsl --matrix=A=1,2,3 --matrix=B=-,4 -Fo \"out {A}{B}.spv\"");
    for (int threads = 1; threads <= 7; threads += 3) {
        ShellResult result = run_shell("rm -f out*; hlslc --batch jobs -j %d -T cs_6_0 -Os", threads);
        cr_assert(result.status == 0, "%s", result.errors);
        cr_expect_str_empty(result.errors);
        must_run(
            "for a in 1 2 3; do hlslc -T cs_6_0 -Os a.hlsl -DA=$a -Fo one.spv && cmp one.spv \"out $a-.spv\" &&"
            " hlslc -T cs_6_0 -Os a.hlsl -DA=$a -DB=4 -Fo one.spv && cmp one.spv \"out ${a}4.spv\" || exit 1; done");
    }
}

Test(batch, a_failed_job_stops_no_other) {
    write_file("jobs", "a.hlsl -DA=oops -Fo 1.spv\nabsent.hlsl -Fo 2.spv\na.hlsl --bogus\na.hlsl -DA=1 -Fo 4.spv\n");
    ShellResult result = run_shell("hlslc -T cs_6_0 --batch=jobs -j2");
    cr_expect(result.status == 1);
    expect_text(result.errors, "'oops'", "jobs:1: note: this job failed", "absent.hlsl", "--bogus",
                "jobs: 4, failed: 3", "!jobs:4");
    cr_expect(read_file("1.spv") == NULL && read_file("4.spv") != NULL);
}

Test(batch, what_is_printed_is_in_job_order_even_beyond_the_window) {
    write_file("echo.hlsl", "#warning careful\nX Y Z W\n");
    write_file("jobs", "-P -Fi - echo.hlsl --matrix=X=0,1,2,3,4,5,6,7 --matrix=Y=0,1,2,3,4,5,6,7 "
                       "--matrix=Z=0,1,2,3,4,5,6,7 --matrix=W=0,1,2,3,4\n");
    must_run("hlslc --batch jobs -j 1 >one.out 2>one.errors && hlslc --batch jobs -j 8 >many.out 2>many.errors");
    must_run("cmp one.out many.out && cmp one.errors many.errors && grep -v line many.out | sort -c");
    cr_expect(count_occurrences(read_file("many.errors"), "warning: careful") == 8 * 8 * 8 * 5);
    expect_text(read_file("many.errors"), "jobs:1 [X=7 Y=0 Z=1 W=4]: note: in this job");
}

Test(batch, a_duplicate_is_written_and_counted) {
    write_file("jobs", "a.hlsl -DA=1 -Fo 1.spv\na.hlsl -DA=2 -Fo 2.spv\na.hlsl -DA=0x1 -Fo 3.spv\n");
    ShellResult result = run_shell("hlslc --batch - -j 3 -T cs_6_0 <jobs && cmp 1.spv 3.spv");
    cr_expect(result.status == 0);
    cr_expect_str_eq(result.errors, "hlslc: jobs: 3, failed: 0, duplicates: 1\n");
}

Test(batch, two_jobs_may_not_write_one_file) {
    write_file("jobs", "-T cs_6_0 a.hlsl --matrix=A=1,2 -Fo same.spv\n");
    ShellResult result = run_shell("hlslc --batch jobs");
    cr_expect(result.status == 1);
    expect_text(result.errors, "jobs:1 [A=2]: error: 'same.spv' is also written by jobs:1 [A=1]");
}

Test(batch, a_job_may_use_another_spelling_and_write_a_depfile) {
    write_file("jobs", "--as=glslc -x hlsl -fshader-stage=comp -c a.hlsl --matrix=A=1,2,3 -o {A}.spv -MD -MF {A}.d\n");
    must_run("hlslc --batch jobs -j 1 -w");
    expect_text(read_file("3.d"), "3.spv:", "a.hlsl", "common.h");
}

Test(batch, jobs_share_a_depfile) {
    write_file("b.hlsl", "#if A == 2\n#include \"other.h\"\n#endif\n#include \"a.hlsl\"\n");
    write_file("other.h", "\n");
    write_file("jobs", "-T cs_6_0 b.hlsl --matrix=A=1,2,3 -Fo {A}.spv\n");
    cr_expect_str_eq(must_run("hlslc --batch jobs -j 3 -MF all.d && cat all.d"),
                     "1.spv: b.hlsl a.hlsl common.h\n2.spv: b.hlsl other.h a.hlsl common.h\n"
                     "3.spv: b.hlsl a.hlsl common.h\n");
    const char *rules = must_run("hlslc --batch jobs -j 3 -MF all.d -MT all && cat all.d");
    cr_expect_str_eq(rules, "all: b.hlsl a.hlsl common.h\nall: b.hlsl other.h a.hlsl common.h\n");

    write_file("other.h", "#error broken\n");
    cr_expect(run_shell("rm ./*.spv; hlslc --batch jobs -MF all.d").status == 1);
    cr_expect_str_eq(read_file("all.d"), rules);
    cr_expect(read_file("1.spv") != NULL && read_file("3.spv") != NULL);

    write_file("other.h", "\n");
    expect_text(run_shell("hlslc --batch jobs -MF other.h").errors, "would overwrite the input 'other.h'");
    cr_expect_str_eq(read_file("other.h"), "\n");
}

Test(batch, a_refused_job_holds_back_the_depfile_that_it_shares_and_no_other) {
    static const char *const mistakes[] = {"-wrong", "-Fo same -Fh same"};
    for (int index = 0; index < 2; index++) {
        must_run("printf '%%s\\n' '-Fo 1.spv' '%s' '-Fo 3.spv -MF own.d' >jobs; echo old >all.d; rm -f own.d",
                 mistakes[index]);
        expect_text(run_shell("hlslc --batch jobs -T cs_6_0 a.hlsl -DA=1 -MF all.d").errors, "failed: 1");
        cr_expect_str_eq(must_run("cat all.d own.d"), "old\n3.spv: a.hlsl common.h\n");
    }
}

Test(batch, a_source_that_cannot_be_read_gets_a_single_runs_reason) {
    write_file("jobs", "hlslc -T cs_6_0 absent.hlsl\nhlslc -T cs_6_0 .\nhlslc -T cs_6_0 a.hlsl/below\n");
    cr_expect_str_eq(must_run("cat jobs jobs jobs | hlslc --batch - 2>&1 | grep error:"),
                     run_shell("cat jobs jobs jobs | sh").errors);
}

Test(batch, the_manuals_ninja_rule_watches_every_jobs_headers) {
    write_file("b.hlsl", "#if A == 2\n#include \"other.h\"\n#endif\n#include \"a.hlsl\"\n");
    write_file("other.h", "\n");
    write_file("jobs.txt", "-T cs_6_0 b.hlsl --matrix=A=1,2,3 -Fo out/{A}.spv\n");
    must_run("sed -n '/^```ninja$/,/^```$/{/```/!p}' \"$SOURCE_ROOT\"/docs/batch.md >build.ninja");
    expect_text(must_run("touch -d yesterday ./*.h ./*.hlsl jobs.txt && ninja && ls out"), "hlslc --batch", "3.spv");
    expect_text(must_run("ninja"), "no work to do");
    expect_text(must_run("touch -d tomorrow other.h && ninja"), "hlslc --batch");
}

Test(batch, missing_folders_are_created_for_what_is_written) {
    write_file("jobs", "a.hlsl --matrix=A=1,2,oops -Fo out/{A}//deep/a.spv -Fe logs/all.txt -MF rules/{A}.d\n");
    cr_expect(run_shell("hlslc -T cs_6_0 --batch jobs").status == 1);
    cr_expect_str_eq(must_run("ls -d out/* out/*/*/* logs/* rules/* | LC_ALL=C sort | xargs"),
                     "logs/all.txt out/1 out/1/deep/a.spv out/2 out/2/deep/a.spv rules/1.d rules/2.d\n");
}

Test(batch, a_pack_gets_its_folder_and_the_names_in_it_get_none) {
    write_file("jobs", "-T cs_6_0 a.hlsl --matrix=A=1,2 -Fo inside/{A}.spv\n");
    expect_text(must_run("hlslc --batch jobs --pack=out/all.pack -MF out/all.d && test ! -e inside && cat out/all.d"),
                "a.hlsl common.h");
    expect_text(must_run("hlslc --list-pack=out/all.pack"), "inside/2.spv");
}

Test(batch, a_new_folder_hides_no_clash) {
    write_file("jobs", "-Fo new/a.spv\n-Fo ./new/b/../a.spv\n-Fo other/../common.h\n-Fo common.h/x/a.spv\n-Fo last/\n");
    expect_text(run_shell("hlslc -T cs_6_0 a.hlsl -DA=1 --batch jobs").errors, "is also written by jobs:1",
                "would overwrite the input 'common.h'", "'common.h/x/a.spv': Not a directory", "failed: 4");
    expect_text(read_file("common.h"), "#pragma once");
    must_run("test -f new/a.spv -a ! -e last");
}

Test(batch, spellings_of_one_log_in_a_new_folder_share_it_in_job_order) {
    write_file("noisy.hlsl", "#pragma message(WORD)\n[numthreads(1, 1, 1)] void main() {}\n");
    write_file("jobs", "-Fe new//log -nonsense\n"
                       "-DWORD='\"one\"' -Fo 1.spv -Fe new/log\n"
                       "-DWORD='\"two\"' -Fo 2.spv -Fe ./new/../new/log\n"
                       "-DWORD='\"three\"' -Fo 3.spv -Fe new/log\n");
    expect_text(run_shell("hlslc -T cs_6_0 noisy.hlsl --batch jobs").errors, "failed: 1");
    cr_expect_str_eq(must_run("grep -oE 'nonsense|one|two|three|jobs:.' new/log | uniq | xargs && ls ?.spv | wc -l"),
                     "nonsense jobs:1 one jobs:2 two jobs:3 three jobs:4\n3\n");
}

Test(batch, a_header_that_is_shared_by_two_paths_is_named_by_each_jobs_own) {
    must_run("mkdir a b && echo '#warning here' >common.h && for folder in a b; do\n"
             "    echo '#include \"../common.h\"' >$folder/s.hlsl\n"
             "    for turn in 1 2; do echo \"-P $folder/s.hlsl -Fi $folder/$turn.i\"; done\n"
             "done >jobs.txt");
    const char *printed = must_run("hlslc --batch jobs.txt -j 1 2>&1");
    cr_expect_eq(count_occurrences(printed, "a/../common.h:1:"), 2, "%s", printed);
    cr_expect_eq(count_occurrences(printed, "b/../common.h:1:"), 2, "%s", printed);
}

Test(batch, a_wrong_file_or_command_line_runs_nothing) {
    static const struct {
        const char *line, *flags, *message;
    } cases[] = {
        {"hlslc-batch 2", "", "jobs:2: error: unknown version"},
        {"a.hlsl --matrix=A", "", "jobs:2: error: a matrix is written as"},
        {"a.hlsl $(for axis in $(seq 70); do printf -- '--matrix=A=0,1 '; done)", "", "the jobs exceed the limit"},
        {"", "-j 0", "'-j' takes a number"},
        {"", "--batch jobs", "'--batch' takes one file"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
        ShellResult result = run_shell("echo \"-T cs_6_0 a.hlsl -DA=1 -Fo 1.spv\n%s\" >jobs; hlslc --batch jobs %s",
                                       cases[index].line, cases[index].flags);
        cr_expect(result.status == 2);
        expect_text(result.errors, cases[index].message);
    }
    cr_expect_null(read_file("1.spv"));
    cr_expect(run_shell("hlslc --batch absent").status == 1);
}

Test(batch, progress_shows_on_a_terminal) {
    write_file("jobs", "-T cs_6_0 a.hlsl --matrix=A=1,2 -Fo {A}.spv\n");
    expect_text(must_run("script -qec \"$HLSLC --batch jobs\" /dev/null </dev/null"), "[1/2] 0 failed",
                "jobs: 2, failed: 0");
}

Test(batch, jobs_share_a_header_that_was_saved_on_windows) {
    write_file("Shared/plain.h", "// a comment\rfloat4 main() : SV_Target { return N; }\r\n");
    write_file("b.hlsl", "#include \"shared\\lights.h\"\n");
    must_run("iconv -t UTF-16 Shared/plain.h >Shared/Lights.h && hlslc -T ps_6_0 -DN=4 Shared/plain.h -Fo plain.spv");
    must_run("echo '-T ps_6_0 b.hlsl --matrix=N=1,2,3,4 -Fo {N}.spv' | iconv -t UTF-16 >jobs");
    must_run("hlslc --batch jobs -j 1 && cmp 4.spv plain.spv");
}

Test(batch, a_quote_that_stays_open_ends_with_its_line) {
    write_file("plain.hlsl", "[numthreads(1, 1, 1)] void main() {}\n");
    write_file("jobs", "-T cs_6_0 plain.hlsl -Fo \"my first.spv\n-T cs_6_0 plain.hlsl -Fo second.spv\n");
    must_run("hlslc --batch jobs && cmp 'my first.spv' second.spv");
}
