// Measures how far apart two spellings are.
#include "base/suggestion.h"

#include "base/names.h"

enum { LONGEST_SUGGESTION = 63 };

static uint32_t smaller(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

// Counts in half edits: a change of letter case costs one; any other change, or a swap of neighbours, costs two.
static uint32_t edit_distance(const char *left, size_t left_length, const char *right, size_t right_length) {
    uint32_t rows[3][LONGEST_SUGGESTION + 1] = {0};
    for (uint32_t column = 0; column <= right_length; column++)
        rows[0][column] = 2 * column;
    for (uint32_t row = 1; row <= left_length; row++) {
        uint32_t *current = rows[row % 3];
        const uint32_t *above = rows[(row + 2) % 3];
        current[0] = 2 * row;
        for (uint32_t column = 1; column <= right_length; column++) {
            char from = left[row - 1];
            char to = right[column - 1];
            uint32_t change = (uint32_t)(from != to) + (uint32_t)(to_lower_case(from) != to_lower_case(to));
            current[column] = smaller(above[column - 1] + change, smaller(above[column], current[column - 1]) + 2);
            if (row > 1 && column > 1 && from == right[column - 2] && to == left[row - 2])
                current[column] = smaller(current[column], rows[(row + 1) % 3][column - 2] + 2);
        }
    }
    return rows[left_length % 3][right_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t wanted_length = strlen(suggestion->wanted);
    size_t length = strlen(candidate);
    size_t allowed_edits = wanted_length / 3;
    if (wanted_length > LONGEST_SUGGESTION || length > LONGEST_SUGGESTION || length > wanted_length + allowed_edits ||
        wanted_length > length + allowed_edits)
        return;
    uint32_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    if (distance == 0 || (distance > 2 * allowed_edits && !equal_ignoring_case(suggestion->wanted, candidate)))
        return;
    if (suggestion->best == NULL || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
