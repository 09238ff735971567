// measure RUNS PROGRAM [ARGUMENT...]: prints the least seconds and the most kilobytes that a run of the program took.
// Linux counts a parent's memory towards its child's peak, so the parent must be smaller than Python is.
#define _DEFAULT_SOURCE

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int argument_count, char **arguments) {
    if (argument_count < 3)
        return EXIT_FAILURE;
    posix_spawn_file_actions_t redirection;
    posix_spawn_file_actions_init(&redirection);
    posix_spawn_file_actions_adddup2(&redirection, STDERR_FILENO, STDOUT_FILENO);

    double least_seconds = 0;
    long most_kilobytes = 0;
    for (long run = 0; run < strtol(arguments[1], NULL, 10); run++) {
        double start = seconds_now();
        pid_t child;
        int status;
        struct rusage usage;
        if (posix_spawn(&child, arguments[2], &redirection, NULL, arguments + 2, environ) != 0 ||
            wait4(child, &status, 0, &usage) != child)
            return EXIT_FAILURE;
        if (WIFSIGNALED(status))
            fprintf(stderr, "error: ended by signal %d\n", WTERMSIG(status));
        if (status != 0)
            return EXIT_FAILURE;
        double seconds = seconds_now() - start;
        if (run == 0 || seconds < least_seconds)
            least_seconds = seconds;
        if (usage.ru_maxrss > most_kilobytes)
            most_kilobytes = usage.ru_maxrss;
    }
    printf("%.6f %ld\n", least_seconds, most_kilobytes);
    return EXIT_SUCCESS;
}
