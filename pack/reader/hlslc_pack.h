// Reads the packs that `hlslc --pack` writes: many SPIR-V modules in one file, any of which can be had alone.
//
//     hlslc_pack pack;
//     hlslc_pack_entry entry;
//     hlslc_pack_status status = hlslc_pack_open(&pack, bytes, size);
//     if (status == HLSLC_PACK_OK)
//         status = hlslc_pack_find(&pack, "sky.spv", &entry);
//     if (status == HLSLC_PACK_OK)
//         status = hlslc_pack_read(&pack, &entry, code, NULL); // `code` has room for entry.size bytes
//
// It needs only C11 and its library, and keeps no state: any number of threads may use one pack at once. A damaged or
// hostile pack gives a status, and never a crash. docs/pack.md is the manual.
#ifndef HLSLC_PACK_H
#define HLSLC_PACK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HLSLC_PACK_LONGEST_NAME = 1023, HLSLC_PACK_MOST_SCRATCH = 8000000 };

typedef enum hlslc_pack_status {
    HLSLC_PACK_OK,
    HLSLC_PACK_NOT_FOUND,
    HLSLC_PACK_NOT_A_PACK,
    HLSLC_PACK_UNKNOWN_VERSION,
    HLSLC_PACK_TRUNCATED,
    HLSLC_PACK_DAMAGED,
    HLSLC_PACK_UNSAFE_NAME,
    HLSLC_PACK_OUT_OF_MEMORY,
} hlslc_pack_status;

// A view of the caller's bytes, which must stay as they are while it is used. There is nothing to close.
typedef struct hlslc_pack {
    const uint8_t *bytes;
    size_t size;       // of the pack itself. Whatever follows it is ignored
    size_t index_size; // of the header and the names
    uint32_t entry_count;
    uint32_t record_count; // of different contents
} hlslc_pack;

typedef struct hlslc_pack_entry {
    size_t size;
    size_t scratch_size;                    // that reading it takes; at most HLSLC_PACK_MOST_SCRATCH
    uint32_t record;                        // entries have the same record if they have the same bytes
    uint32_t parent;                        // the record that this one is coded against, or else `record` itself
    size_t stored_size;                     // of the record in the pack
    char name[HLSLC_PACK_LONGEST_NAME + 1]; // a relative path with slashes, which cannot lead out of a folder
} hlslc_pack_entry;

// Checks the header and the index, and touches nothing else. The bytes need no alignment.
hlslc_pack_status hlslc_pack_open(hlslc_pack *pack, const void *bytes, size_t size);

// Checks all of the pack's other checksums. That is optional: each read checks those that it relies on.
hlslc_pack_status hlslc_pack_check(const hlslc_pack *pack);

// Names are compared byte for byte.
hlslc_pack_status hlslc_pack_find(const hlslc_pack *pack, const char *name, hlslc_pack_entry *entry);
// The entries are in the order of their names, from zero to `entry_count`.
hlslc_pack_status hlslc_pack_entry_at(const hlslc_pack *pack, uint32_t index, hlslc_pack_entry *entry);

// Writes `entry->size` bytes. `scratch` has `entry->scratch_size` bytes, aligned as by malloc. If it is NULL, this
// calls malloc and free once each; nothing else here allocates.
hlslc_pack_status hlslc_pack_read(const hlslc_pack *pack, const hlslc_pack_entry *entry, void *output, void *scratch);

// In lower case and without a full stop, such as "the pack is cut short".
const char *hlslc_pack_describe(hlslc_pack_status status);

#ifdef __cplusplus
}
#endif

#endif
