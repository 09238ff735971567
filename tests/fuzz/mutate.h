// Changes a text by words and statements, so that far more of the results pass the parser than after a change of bytes.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Makes one change in place, and returns the new size.
size_t mutate_text(char *text, size_t size, size_t capacity, uint64_t seed);
