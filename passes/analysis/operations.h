// The last instruction that a walk has met for each hash. Nearly every search in it is for a new key, and in lists that
// are mostly empty the processor foresees that, as it does not in a Map.
#pragma once

#include "ssa/ir.h"

typedef struct Operation {
    uint64_t key;
    IrValue *instruction;
    struct Operation *next, *older; // in its bucket, and in the table
} Operation;

typedef struct Operations {
    Arena *arena;
    Operation **buckets, *newest;
    uint32_t count, bucket_count;
} Operations;

Operations start_operations(Arena *arena);
void add_buckets(Operations *operations);

// The key's cell, NULL when new. Keys must be hashes.
static inline IrValue **operation_slot(Operations *operations, uint64_t key) {
    enum { BUCKETS_PER_OPERATION = 4 };
    Operation **bucket = &operations->buckets[key & (operations->bucket_count - 1)];
    for (Operation *operation = *bucket; operation != NULL; operation = operation->next) {
        if (operation->key == key)
            return &operation->instruction;
    }
    Operation *added = ARENA_NEW(operations->arena, Operation);
    *added = (Operation){.key = key, .next = *bucket, .older = operations->newest};
    operations->newest = *bucket = added;
    if (++operations->count * BUCKETS_PER_OPERATION > operations->bucket_count)
        add_buckets(operations);
    return &added->instruction;
}
