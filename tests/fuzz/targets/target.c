// What libFuzzer calls. PROPERTY names one of the functions in properties.h.
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/mutate.h"
#include "tests/fuzz/properties.h"

#ifndef PROPERTY
#define PROPERTY compiler_holds
#endif

enum { STARVED_INPUTS = 16 }; // one in this many

size_t LLVMFuzzerMutate(char *data, size_t size, size_t capacity);

// The linker sends the arena's calls of calloc here. Under AddressSanitizer, it makes one for each allocation.
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
static size_t allocation_count, failing_allocation;

void *failing_calloc(size_t count, size_t size) {
    return ++allocation_count == failing_allocation ? NULL : real_calloc(count, size);
}

// Compiles again, and lets one of the allocations of the first time fail.
static bool survives_starving(const char *data, size_t size) {
    size_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + (unsigned char)data[i];
    if (hash % STARVED_INPUTS != 0 || allocation_count == 0)
        return true;
    failing_allocation = 1 + hash / STARVED_INPUTS % allocation_count;
    allocation_count = 0;
    hlslc_result *result = NULL;
    compile_input("--verify-ir", data, size, &result);
    bool is_refused = hlslc_result_status(result) != HLSLC_SUCCESS &&
                      strstr(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), "out of memory") != NULL;
    hlslc_result_free(result);
    failing_allocation = 0;
    return is_refused;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    bool (*holds)(const char *, size_t) = PROPERTY;
    allocation_count = 0;
    if (!holds(data, size) || (holds == compiler_holds && !survives_starving(data, size)))
        abort();
    return 0;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t capacity, unsigned seed) {
    return seed % 4 == 0 ? LLVMFuzzerMutate(data, size, capacity) : mutate_text(data, size, capacity, seed);
}
