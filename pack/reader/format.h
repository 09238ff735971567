// The container, as the reader and the writer both know it. docs/pack-format.md specifies it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PACK_MAGIC "SPVPACK\x1A"

enum {
    PACK_VERSION = 1,
    // Offsets in the header
    AT_VERSION = 8,
    AT_CHECKSUM = 12, // of the rest of the header, and the index
    AT_ENTRY_COUNT = 16,
    AT_RECORD_COUNT = 20,
    AT_INDEX_END = 24,
    PACK_HEADER_SIZE = 28,

    NAMES_IN_GROUP = 32,
    LARGEST_ENTRY = 64 << 20,
    // A chain is a record with all of its ancestors. These bound the reader's time and memory.
    LONGEST_CHAIN = 32,
    MOST_CHAIN_WORDS = 1 << 19,
    MOST_CHAIN_IDS = 0xFFFF,
    CHAIN_WORDS_PER_WORD = 32, // of the record itself, so that the size of an entry tells how long it can take
};

// The bytes that one or more names stand for.
typedef struct Record {
    uint32_t size;
    uint32_t parent_distance;      // zero for none
    uint32_t word_count, id_count; // of a module's stream; no words if it is coded as plain bytes
    const uint8_t *code;
    size_t code_size;
} Record;

// What the record takes of the model's history.
static inline uint32_t words_of(const Record *record) {
    return record->word_count != 0 ? record->word_count : (record->size + 3) / 4;
}

static inline uint32_t load_word(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void store_word(uint8_t *bytes, uint32_t word) {
    bytes[0] = (uint8_t)word;
    bytes[1] = (uint8_t)(word >> 8);
    bytes[2] = (uint8_t)(word >> 16);
    bytes[3] = (uint8_t)(word >> 24);
}

uint32_t spvpack_checksum(const uint8_t *bytes, size_t size);
// Why the name could lead out of a folder, or be no file's on some system. NULL if it is fine.
const char *spvpack_fault_of_name(const char *name, size_t length);
