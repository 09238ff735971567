// Keeps one copy of each string of bytes that it is given: in memory up to a budget, and then in a scratch file.
#pragma once

#include <pthread.h>

#include "base/map.h"

// Equal bytes have the same one of these.
typedef struct StoredBytes {
    const char *bytes; // NULL if they are in the file
    uint64_t offset;
    size_t size;
    uint32_t id;                    // from 1
    const struct StoredBytes *next; // with the same hash
} StoredBytes;

typedef struct ByteStore {
    pthread_mutex_t lock; // for all below
    Arena arena;
    Map by_hash;
    uint32_t count;
    size_t budget_left;
    int file; // negative until it is needed
    uint64_t file_size;
} ByteStore;

void start_byte_store(ByteStore *store, size_t memory_budget);
void release_byte_store(ByteStore *store);
// Any thread may call it.
const StoredBytes *store_bytes(ByteStore *store, const void *bytes, size_t size);
// Returns what went wrong, or NULL. The store is needed only for bytes that are in its file.
const char *load_bytes(const ByteStore *store, Arena *arena, const StoredBytes *stored, const char **bytes);
