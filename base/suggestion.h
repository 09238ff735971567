// Finds the best "did you mean" among candidates that are offered one at a time.
#pragma once

#include <stdint.h>

typedef struct Suggestion {
    const char *wanted;
    const char *best; // NULL while nothing is close enough
    uint32_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
