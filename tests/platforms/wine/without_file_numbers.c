// Preloaded into Wine, it gives every file under $FOLDER the same $NUMBER, as a virtual drive that has none does.
#define _GNU_SOURCE

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int examine(int descriptor, struct stat *status) __asm__("fstat");

int examine(int descriptor, struct stat *status) {
    const char *folder = getenv("FOLDER"), *number = getenv("NUMBER");
    char link[32], path[PATH_MAX] = "";
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    int result = fstatat(descriptor, "", status, AT_EMPTY_PATH);
    if (result == 0 && folder != NULL && number != NULL && readlink(link, path, sizeof path - 1) > 0 &&
        strncmp(path, folder, strlen(folder)) == 0)
        status->st_ino = (ino_t)strtol(number, NULL, 10);
    return result;
}
