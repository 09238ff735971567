// run_packed PACK NAME: maps a pack, reads one compute shader from it, and runs that on Vulkan. No compiler is linked.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "dispatch.h"
#include "hlslc_pack.h"

static void require(hlslc_pack_status status) {
    if (status != HLSLC_PACK_OK) {
        fprintf(stderr, "run_packed: %s\n", hlslc_pack_describe(status));
        exit(EXIT_FAILURE);
    }
}

int main(int argument_count, char **arguments) {
    if (argument_count != 3) {
        fputs("usage: run_packed PACK NAME\n", stderr);
        return EXIT_FAILURE;
    }
    struct stat file;
    int descriptor = open(arguments[1], O_RDONLY);
    void *bytes = descriptor >= 0 && fstat(descriptor, &file) == 0
                      ? mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        perror(arguments[1]);
        return EXIT_FAILURE;
    }

    hlslc_pack pack;
    hlslc_pack_entry entry;
    require(hlslc_pack_open(&pack, bytes, (size_t)file.st_size));
    require(hlslc_pack_find(&pack, arguments[2], &entry));
    uint32_t *code = malloc(entry.size);
    require(code != NULL ? hlslc_pack_read(&pack, &entry, code, NULL) : HLSLC_PACK_OUT_OF_MEMORY);

    run_and_print(code, entry.size);
    free(code);
    return EXIT_SUCCESS;
}
