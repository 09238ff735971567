// Runs every .ir file under tests/passes; cases.h gives their form. To take what the passes now give as expected:
//
//     HLSLC_REWRITE=1 bazel run //tests:passes_test -- --filter='cases/*'
//
// That changes only what follows `; after`, and only where it differs. Bazel's files are links to the checkout.
#define _POSIX_C_SOURCE 200809L

#include "tests/passes/cases.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "tests/support/shell.h"

TestSuite(cases, IN_SCRATCH_FOLDER);
TestSuite(passes, IN_SCRATCH_FOLDER);

static Arena arena;
static sigjmp_buf crash;

static StringList lines_of(const char *text) {
    StringList lines = {0};
    for (const char *end; (end = strchr(text, '\n')) != NULL; text = end + 1)
        LIST_PUSH(&arena, lines, arena_copy_text(&arena, text, (size_t)(end - text)));
    cr_assert(lines.count > 0, "found nothing to test");
    return lines;
}

static StringList find_cases(void) {
    return lines_of(must_run("cd \"$SOURCE_ROOT\" && find -L tests/passes -name '*.ir' | sort"));
}

static const char *in_source(const char *path) {
    return arena_format(&arena, "%s/%s", getenv("SOURCE_ROOT"), path);
}

static const char *text_of(const char *path) {
    const char *text = read_file(in_source(path));
    cr_assert(text != NULL, "cannot read %s", path);
    return text;
}

static const char *folder_name_of(const char *path) {
    char *folder = arena_format(&arena, "%s", path);
    *strrchr(folder, '/') = '\0';
    return strrchr(folder, '/') + 1;
}

static void leave_crashed_case(int number) {
    siglongjmp(crash, number);
}

// A compilation shares no state with the next, so the other cases can still run after a failed assertion.
static CaseResult run_file(const char *path) {
    struct sigaction action = {.sa_handler = leave_crashed_case}, on_abort, on_fault;
    static CaseResult result;
    result = (CaseResult){.complaint = "it crashes"};
    const char *text = text_of(path);
    sigaction(SIGABRT, &action, &on_abort);
    sigaction(SIGSEGV, &action, &on_fault);
    if (sigsetjmp(crash, true) == 0)
        result = run_case(&arena, folder_name_of(path), text);
    sigaction(SIGABRT, &on_abort, NULL);
    sigaction(SIGSEGV, &on_fault, NULL);
    return result;
}

static const char *difference_in(CaseResult result) {
    if (result.expected == NULL)
        return "";
    write_file("expected", result.expected);
    write_file("actual", result.actual);
    return run_shell("diff -u --label expected --label actual expected actual").output;
}

Test(cases, each_gives_what_it_expects) {
    StringList paths = find_cases();
    FOR_EACH(path, paths) {
        CaseResult result = run_file(*path);
        if (result.rewritten != NULL && getenv("HLSLC_REWRITE") != NULL) {
            write_file(in_source(*path), result.rewritten);
            (void)fprintf(stderr, "rewrote %s\n", *path);
        } else if (result.complaint != NULL) {
            cr_expect_fail("%s: %s\n%s", *path, result.complaint, difference_in(result));
        }
    }
}

Test(passes, each_has_a_case_that_it_changes) {
    StringList paths = find_cases(), passes = lines_of(must_run("hlslc --list-passes | cut -d ' ' -f 1"));
    FOR_EACH(pass, passes) {
        bool is_shown = false;
        FOR_EACH(path, paths)
            is_shown |= strcmp(folder_name_of(*path), *pass) == 0 && case_shows_a_change(&arena, text_of(*path));
        cr_expect(is_shown, "no file in tests/passes/ROOM/%s has a line `; after %s`", *pass, *pass);
    }
}

#define LIVE "function @f(%x: i32) { return }\n"
#define DEAD "function @f(%x: i32) { %y = bit_not i32 %x; return }\n"

Test(case_runner, a_false_or_malformed_case_fails) {
    static const struct {
        const char *text, *complaint;
        bool is_rewritten;
    } faults[] = {
        {DEAD "; after dce\n" DEAD, "differs", true},
        {DEAD "; after dce\n; warning: none\n" LIVE, "differs", true},
        {DEAD "; after dce\nfunction @f() { return 1 }", "module.ir:3:", true},
        {DEAD "; unchanged by dce\n", "differs", false},
        {DEAD "; refused by dce\n", "differs", false},
        {LIVE "; after dce\n" LIVE, "changes nothing", false},
        {DEAD "; after clean-up,dce\n" LIVE, "changes nothing", false},
        {LIVE "; unchanged by hoist\n", "does not run dce", false},
        {DEAD "; after dce,nothing\n" LIVE, "unknown pass", false},
        {LIVE "; unchanged by dce\n" LIVE, "followed by IR", false},
        {"; options: --nothing\n" LIVE "; unchanged by dce\n", "--nothing", false},
        {"; option: -O3\n" LIVE "; unchanged by dce\n", "means nothing", false},
        {"\nfunction @f() { return 1 }\n; unchanged by dce\n", "module.ir:2:", false},
        {LIVE, "no line starts", false},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        CaseResult result = run_case(&arena, "dce", faults[i].text);
        cr_assert_not_null(result.complaint, "%s", faults[i].text);
        expect_text(result.complaint, faults[i].complaint);
        cr_expect_eq(result.rewritten != NULL, faults[i].is_rewritten, "%s", faults[i].text);
    }
}

Test(case_runner, a_rewritten_case_keeps_its_head_and_passes) {
    const char *rewritten = run_case(&arena, "dce", "// Why.\n" DEAD "; after dce").rewritten;
    cr_assert_str_eq(rewritten, "// Why.\n" DEAD "; after dce\nfunction @f(%1: i32) {\n  return\n}\n");
    cr_expect_null(run_case(&arena, "dce", rewritten).complaint);
}
