// Runs the tests under ThreadSanitizer, one process each. Criterion's own runner maps memory at addresses that the
// sanitizer reserves, so these functions take the place of that part of its library.
#define _POSIX_C_SOURCE 200809L
#include <criterion/criterion.h>

#ifdef __SANITIZE_THREAD__

#include <criterion/stats.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The linker marks the ends of the sections that Test and TestSuite fill. A program may have no suite.
extern struct criterion_test *first_test[] __asm__("__start_cr_tst"), *tests_end[] __asm__("__stop_cr_tst");
extern struct criterion_suite *first_suite[] __asm__("__start_cr_sts") __attribute__((weak));
extern struct criterion_suite *suites_end[] __asm__("__stop_cr_sts") __attribute__((weak));

static const struct criterion_test *running;
static bool has_failed;

// Lavapipe is not instrumented, so the sanitizer cannot see how its threads wait for each other.
__attribute__((visibility("default"))) const char *suppressions(void) __asm__("__tsan_default_suppressions");
const char *suppressions(void) {
    return "race:libvulkan_lvp.so\nmutex:libvulkan_lvp.so\n";
}

static void run_fixtures(bool is_start) {
    const struct criterion_test_extra_data *fixtures = running->data;
    for (struct criterion_suite **suite = first_suite; suite != suites_end; suite++) {
        if (strcmp((*suite)->name, running->category) == 0)
            fixtures = (*suite)->data;
    }
    void (*function)(void) = is_start ? fixtures->init : fixtures->fini;
    if (function != NULL)
        function();
}

void criterion_internal_test_setup(void) {
    run_fixtures(true);
}

void criterion_internal_test_main(void (*body)(void)) {
    body();
}

void criterion_internal_test_teardown(void) {
    run_fixtures(false);
}

void criterion_send_assert(struct criterion_assert_stats *assertion) {
    (void)fprintf(stderr, "%s:%u: %s\n", assertion->file, assertion->line, assertion->message);
    has_failed = true;
}

void criterion_abort_test(void) {
    exit(EXIT_FAILURE);
}

int main(void) {
    int failures = 0;
    for (struct criterion_test **test = first_test; test != tests_end; test++) {
        running = *test;
        pid_t child = fork();
        if (child == 0) {
            running->test();
            exit(has_failed);
        }
        int status = -1;
        if (waitpid(child, &status, 0) != child || status != 0) {
            (void)fprintf(stderr, "[FAIL] %s::%s\n", running->category, running->name);
            failures++;
        }
    }
    (void)fprintf(stderr, "Tested: %td | Failing: %d\n", tests_end - first_test, failures);
    return failures > 0;
}

#endif
