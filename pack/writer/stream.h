// Turns a module into the stream that the model codes.
#pragma once

#include "pack/reader/model.h"

typedef struct OwnedStream {
    Stream stream;
    uint32_t word_count; // zero if the bytes are no module, or one that exceeds the model
    uint32_t id_count, unknown_count;
    void *memory; // to be freed
} OwnedStream;

// Returns false if memory has run out.
bool make_stream(const uint8_t *bytes, size_t size, OwnedStream *result);
