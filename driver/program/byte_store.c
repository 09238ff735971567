// A hash only finds the candidates. Whether two strings are equal is decided by their bytes.
#include "driver/program/byte_store.h"

#include <assert.h>

#include "driver/program/program.h"
#include "driver/system/system.h"

enum { COMPARED_AT_ONCE = 16 << 10 };

void start_byte_store(ByteStore *store, size_t memory_budget) {
    *store = (ByteStore){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .arena = {.on_exhausted = end_without_memory},
                         .budget_left = memory_budget,
                         .file = -1};
}

void release_byte_store(ByteStore *store) {
    if (store->file >= 0)
        system_close(store->file);
    arena_release(&store->arena);
}

static bool holds(const ByteStore *store, const StoredBytes *stored, const char *bytes, size_t size) {
    if (stored->size != size)
        return false;
    if (stored->bytes != NULL)
        return size == 0 || memcmp(stored->bytes, bytes, size) == 0;
    char part[COMPARED_AT_ONCE];
    for (size_t done = 0; done < size; done += sizeof part) {
        size_t length = size - done < sizeof part ? size - done : sizeof part;
        if (system_read_at(store->file, stored->offset + done, part, length) != NULL ||
            memcmp(part, bytes + done, length) != 0)
            return false;
    }
    return true;
}

// If the temporary folder is missing or full, memory has to do from then on.
static bool put_in_file(ByteStore *store, const char *bytes, size_t size) {
    if (store->file < 0)
        store->file = system_create_scratch_file(&store->arena);
    if (store->file < 0 || system_write_at(store->file, store->file_size, bytes, size) != NULL) {
        store->budget_left = SIZE_MAX;
        return false;
    }
    store->file_size += size;
    return true;
}

static StoredBytes *add(ByteStore *store, const char *bytes, size_t size, const StoredBytes *next) {
    StoredBytes *stored = ARENA_NEW(&store->arena, StoredBytes);
    *stored = (StoredBytes){.offset = store->file_size, .size = size, .id = ++store->count, .next = next};
    if (size <= store->budget_left || !put_in_file(store, bytes, size)) {
        stored->bytes = arena_copy_text(&store->arena, bytes, size);
        store->budget_left -= size;
    }
    return stored;
}

const StoredBytes *store_bytes(ByteStore *store, const void *bytes, size_t size) {
    uint64_t key = (uint64_t)hash_text(bytes, size) + 1;
    pthread_mutex_lock(&store->lock);
    void **first = map_slot(&store->by_hash, &store->arena, key);
    const StoredBytes *stored = *first;
    while (stored != NULL && !holds(store, stored, bytes, size))
        stored = stored->next;
    if (stored == NULL)
        stored = *first = add(store, bytes, size, *first);
    pthread_mutex_unlock(&store->lock);
    return stored;
}

const char *load_bytes(const ByteStore *store, Arena *arena, const StoredBytes *stored, const char **bytes) {
    *bytes = stored->bytes;
    if (stored->bytes != NULL || stored->size == 0)
        return NULL;
    assert(store != NULL && stored->offset + stored->size <= store->file_size);
    char *loaded = arena_allocate(arena, stored->size);
    *bytes = loaded;
    return system_read_at(store->file, stored->offset, loaded, stored->size);
}
