// Each buffer is an allocation of its exact size, so that a sanitizer sees every step past it.
#include "tests/pack/property.h"

#include <stdlib.h>
#include <string.h>

#include "pack/reader/format.h"
#include "pack/reader/hlslc_pack.h"
#include "pack/writer/writer.h"

// Only to keep a run short. The time of a read grows with the sizes that the entry states.
enum { MOST_ENTRIES = 40, MOST_READS = 3, LARGEST_READ = 1 << 15, LARGEST_SCRATCH = 1 << 20 };

static uint8_t *allocate(size_t size, int filling) {
    uint8_t *bytes = malloc(size > 0 ? size : 1);
    if (bytes == NULL)
        abort();
    return memset(bytes, filling, size);
}

void seal_pack(uint8_t *bytes, size_t size) {
    size_t index_end = size >= PACK_HEADER_SIZE ? load_word(bytes + AT_INDEX_END) : 0;
    if (index_end < PACK_HEADER_SIZE || index_end > size)
        return;
    size_t start = index_end, table_end = PACK_HEADER_SIZE + 4 * (size_t)load_word(bytes + AT_RECORD_COUNT);
    for (size_t at = PACK_HEADER_SIZE; at < table_end && at + 4 <= index_end; at += 4) {
        size_t end = load_word(bytes + at);
        if (start >= index_end && end <= size && start + 4 <= end)
            store_word(bytes + start, spvpack_checksum(bytes + start + 4, end - start - 4));
        start = end;
    }
    store_word(bytes + AT_CHECKSUM, spvpack_checksum(bytes + AT_ENTRY_COUNT, index_end - AT_ENTRY_COUNT));
}

static bool reads_alike_twice(const hlslc_pack *pack, const hlslc_pack_entry *entry) {
    uint8_t *outputs[2];
    hlslc_pack_status statuses[2];
    for (int turn = 0; turn < 2; turn++) {
        uint8_t *scratch = allocate(entry->scratch_size, turn * 0xFF);
        outputs[turn] = allocate(entry->size, turn);
        statuses[turn] = hlslc_pack_read(pack, entry, outputs[turn], scratch);
        free(scratch);
    }
    bool is_alike = statuses[0] == statuses[1] &&
                    (statuses[0] != HLSLC_PACK_OK || memcmp(outputs[0], outputs[1], entry->size) == 0);
    free(outputs[0]);
    free(outputs[1]);
    return is_alike;
}

static bool reading_holds(const uint8_t *bytes, size_t size) {
    hlslc_pack pack;
    hlslc_pack_entry entry, found;
    if (hlslc_pack_open(&pack, bytes, size) != HLSLC_PACK_OK)
        return true;
    (void)hlslc_pack_check(&pack);
    (void)hlslc_pack_find(&pack, "m", &found);
    for (uint32_t index = 0, read_count = 0; index < pack.entry_count && index < MOST_ENTRIES; index++) {
        if (hlslc_pack_entry_at(&pack, index, &entry) != HLSLC_PACK_OK)
            continue;
        if (entry.scratch_size > HLSLC_PACK_MOST_SCRATCH || entry.name[0] == '/' || strstr(entry.name, "../") != NULL)
            return false;
        if (hlslc_pack_find(&pack, entry.name, &found) == HLSLC_PACK_OK && strcmp(found.name, entry.name) != 0)
            return false;
        if (entry.size <= LARGEST_READ && entry.scratch_size <= LARGEST_SCRATCH && read_count++ < MOST_READS &&
            !reads_alike_twice(&pack, &entry))
            return false;
    }
    return true;
}

static bool comes_back(const hlslc_pack *pack, const PackInput *input) {
    hlslc_pack_entry entry;
    uint8_t *output = allocate(input->size, 0);
    bool is_same = hlslc_pack_find(pack, input->name, &entry) == HLSLC_PACK_OK && entry.size == input->size &&
                   hlslc_pack_read(pack, &entry, output, NULL) == HLSLC_PACK_OK &&
                   memcmp(output, input->bytes, input->size) == 0;
    free(output);
    return is_same;
}

static bool writing_holds(const uint8_t *bytes, size_t size) {
    uint8_t *twin = memcpy(allocate(size, 0), bytes, size);
    if (size > 0)
        twin[spvpack_checksum(bytes, size) % size] ^= 1;
    PackInput inputs[] = {{"one", bytes, size}, {"two", twin, size}};
    WrittenPack written = write_pack(inputs, 2, NULL);
    hlslc_pack pack;
    bool holds = written.problem == NULL && hlslc_pack_open(&pack, written.bytes, written.size) == HLSLC_PACK_OK &&
                 comes_back(&pack, &inputs[0]) && comes_back(&pack, &inputs[1]);
    free(written.bytes);
    free(twin);
    return holds;
}

bool pack_holds(const uint8_t *bytes, size_t size) {
    if (size < AT_VERSION || memcmp(bytes, PACK_MAGIC, AT_VERSION) != 0)
        return writing_holds(bytes, size);
    uint8_t *sealed = memcpy(allocate(size, 0), bytes, size);
    seal_pack(sealed, size);
    bool holds = reading_holds(sealed, size);
    free(sealed);
    return holds;
}
