// The growth of a table of operations.
#include "passes/analysis/operations.h"

enum { FIRST_BUCKET_COUNT = 128, MANY_BUCKETS = 8192 };

Operations start_operations(Arena *arena) {
    Operations operations = {.arena = arena, .bucket_count = FIRST_BUCKET_COUNT};
    operations.buckets = ARENA_ARRAY(arena, Operation *, operations.bucket_count);
    return operations;
}

void add_buckets(Operations *operations) {
    operations->bucket_count *= operations->bucket_count < MANY_BUCKETS ? 8 : 2;
    operations->buckets = ARENA_ARRAY(operations->arena, Operation *, operations->bucket_count);
    for (Operation *operation = operations->newest; operation != NULL; operation = operation->older) {
        Operation **bucket = &operations->buckets[operation->key & (operations->bucket_count - 1)];
        operation->next = *bucket;
        *bucket = operation;
    }
}
