// Chooses the record that each is coded against: one whose chain has much in common with it, and is quick to read.
#pragma once

#include "pack/writer/stream.h"

// Sums over a record and its ancestors.
typedef struct ChainSize {
    uint32_t length, word_count, id_count;
    uint64_t work; // of reading them, as work_of counts it
} ChainSize;

typedef struct Candidate {
    uint32_t *sketch; // a sample of the hashes of its phrases
    uint32_t sketch_count;
    bool is_module;
    uint32_t parent; // one more than its index, or zero
    ChainSize chain;
    uint32_t votes;
} Candidate;

typedef struct Parents {
    Candidate *candidates;
    uint32_t count;
    struct Holders *holders; // by a phrase's hash
    uint32_t holder_count;
} Parents;

// Those that return a bool return false if memory has run out. Whatever comes of it, release_parents must follow.
bool start_parents(Parents *parents, uint32_t record_count, size_t total_size);
// Adds the next record, and chooses its parent. Its chain lacks only its own work.
bool add_candidate(Parents *parents, const uint8_t *bytes, const Record *record, const Stream *stream);
void release_parents(Parents *parents);

// Time, in a measure that is the same on every machine.
static inline uint64_t work_of(uint64_t decision_count, uint32_t word_count) {
    return decision_count + word_count / 2;
}
