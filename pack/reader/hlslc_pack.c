// The container: the header, the index of names, and the chains of records. Every number that it holds is distrusted.
#include "hlslc_pack.h"

#include <stdlib.h>
#include <string.h>

#include "model.h"

typedef struct Bytes {
    const uint8_t *next, *end;
    bool is_damaged;
} Bytes;

// Seven bits to a byte, the lowest first.
static uint32_t take_varint(Bytes *bytes) {
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 35 && bytes->next < bytes->end; shift += 7) {
        number |= (uint64_t)(*bytes->next & 0x7F) << shift;
        if (*bytes->next++ < 0x80 && number <= UINT32_MAX)
            return (uint32_t)number;
    }
    bytes->is_damaged = true;
    return 0;
}

static uint32_t count_groups(const hlslc_pack *pack) {
    return pack->entry_count / NAMES_IN_GROUP + (pack->entry_count % NAMES_IN_GROUP != 0);
}

// After the header stand the ends of the records, and then the starts of the groups of names.
static uint32_t offset_at(const hlslc_pack *pack, uint32_t index) {
    return load_word(pack->bytes + PACK_HEADER_SIZE + 4 * (size_t)index);
}

hlslc_pack_status hlslc_pack_open(hlslc_pack *pack, const void *bytes, size_t size) {
    const uint8_t *header = bytes;
    *pack = (hlslc_pack){0};
    if (size < AT_VERSION || memcmp(header, PACK_MAGIC, AT_VERSION) != 0)
        return HLSLC_PACK_NOT_A_PACK;
    if (size >= AT_CHECKSUM && load_word(header + AT_VERSION) != PACK_VERSION)
        return HLSLC_PACK_UNKNOWN_VERSION;
    if (size < PACK_HEADER_SIZE || size < load_word(header + AT_INDEX_END))
        return HLSLC_PACK_TRUNCATED;
    hlslc_pack opened = {.bytes = header,
                         .index_size = load_word(header + AT_INDEX_END),
                         .entry_count = load_word(header + AT_ENTRY_COUNT),
                         .record_count = load_word(header + AT_RECORD_COUNT)};
    uint64_t least_size =
        PACK_HEADER_SIZE + 4 * ((uint64_t)opened.record_count + count_groups(&opened)) + opened.entry_count;
    if (opened.index_size < least_size ||
        load_word(header + AT_CHECKSUM) !=
            spvpack_checksum(header + AT_ENTRY_COUNT, opened.index_size - AT_ENTRY_COUNT))
        return HLSLC_PACK_DAMAGED;
    opened.size = opened.record_count == 0 ? opened.index_size : offset_at(&opened, opened.record_count - 1);
    if (opened.size < opened.index_size)
        return HLSLC_PACK_DAMAGED;
    if (size < opened.size)
        return HLSLC_PACK_TRUNCATED;
    *pack = opened;
    return HLSLC_PACK_OK;
}

// ---- Records

typedef struct Chain {
    Record records[LONGEST_CHAIN]; // the last ancestor last
    const uint8_t *starts[LONGEST_CHAIN];
    uint32_t length, word_count, id_count;
} Chain;

static bool add_record(const hlslc_pack *pack, uint32_t index, Chain *chain) {
    if (index >= pack->record_count || chain->length == LONGEST_CHAIN)
        return false;
    size_t start = index == 0 ? pack->index_size : offset_at(pack, index - 1), end = offset_at(pack, index);
    if (start < pack->index_size || end > pack->size || start > end || end - start < 4)
        return false;
    Bytes bytes = {pack->bytes + start + 4, pack->bytes + end, false};
    Record record = {.size = take_varint(&bytes)};
    record.parent_distance = take_varint(&bytes);
    uint32_t form = take_varint(&bytes); // zero for plain bytes; else one more than the count of unknown instructions
    if (form != 0) {
        record.id_count = take_varint(&bytes);
        record.word_count = record.size / 4 - SPIRV_HEADER_WORDS + form - 1;
    }
    record.code = bytes.next;
    record.code_size = (size_t)(bytes.end - bytes.next);
    // The size must bound the work: each unknown instruction has a word in the file, and each id one in the stream.
    bool fits_size =
        form == 0 || (record.size / 4 > SPIRV_HEADER_WORDS && form - 1 <= record.size / 4 - SPIRV_HEADER_WORDS &&
                      record.id_count <= record.word_count);
    if (bytes.is_damaged || record.size > LARGEST_ENTRY || record.parent_distance > index || !fits_size)
        return false;
    chain->starts[chain->length] = pack->bytes + start;
    chain->records[chain->length++] = record;
    chain->word_count += words_of(&record);
    chain->id_count += record.id_count;
    return (form == 0) == (chain->records[0].word_count == 0);
}

// Only plain bytes without a parent may exceed the history.
static bool find_chain(const hlslc_pack *pack, uint32_t index, Chain *chain) {
    chain->length = chain->word_count = chain->id_count = 0;
    for (uint32_t distance = 1; distance != 0; index -= distance) {
        if (!add_record(pack, index, chain))
            return false;
        distance = chain->records[chain->length - 1].parent_distance;
    }
    bool is_alone = chain->length == 1 && chain->records[0].word_count == 0;
    return (is_alone || chain->word_count < MOST_CHAIN_WORDS) && chain->id_count <= MOST_CHAIN_IDS &&
           chain->word_count <= CHAIN_WORDS_PER_WORD * words_of(&chain->records[0]);
}

static size_t stored_size_of(const Chain *chain, uint32_t link) {
    return (size_t)(chain->records[link].code - chain->starts[link]) + chain->records[link].code_size;
}

static bool is_intact(const Chain *chain, uint32_t link) {
    return load_word(chain->starts[link]) == spvpack_checksum(chain->starts[link] + 4, stored_size_of(chain, link) - 4);
}

hlslc_pack_status hlslc_pack_check(const hlslc_pack *pack) {
    Chain chain;
    for (uint32_t index = 0; index < pack->record_count; index++) {
        if (!find_chain(pack, index, &chain) || !is_intact(&chain, 0))
            return HLSLC_PACK_DAMAGED;
    }
    return HLSLC_PACK_OK;
}

hlslc_pack_status hlslc_pack_read(const hlslc_pack *pack, const hlslc_pack_entry *entry, void *output, void *scratch) {
    Chain chain;
    if (!find_chain(pack, entry->record, &chain) || chain.records[0].size != entry->size ||
        spvpack_model_size(chain.word_count, chain.id_count) != entry->scratch_size)
        return HLSLC_PACK_DAMAGED;
    for (uint32_t link = 0; link < chain.length; link++) {
        if (!is_intact(&chain, link))
            return HLSLC_PACK_DAMAGED;
    }
    void *memory = scratch != NULL ? scratch : malloc(entry->scratch_size);
    if (memory == NULL)
        return HLSLC_PACK_OUT_OF_MEMORY;
    Model *model = spvpack_start_model(memory, chain.word_count, chain.id_count);
    bool is_whole = true;
    for (uint32_t link = chain.length; link-- > 0 && is_whole;)
        is_whole = spvpack_read_record(model, &chain.records[link], link == 0 ? output : NULL);
    if (scratch == NULL)
        free(memory);
    return is_whole ? HLSLC_PACK_OK : HLSLC_PACK_DAMAGED;
}

// ---- Names

// A name keeps the start and the end of the one before it in its group.
typedef struct NameCursor {
    Bytes bytes;
    uint32_t length, kept_start, kept_end, added;
} NameCursor;

static NameCursor start_group(const hlslc_pack *pack, uint32_t group) {
    size_t offset = offset_at(pack, pack->record_count + group);
    bool is_inside = offset <= pack->index_size;
    return (NameCursor){.bytes = {pack->bytes + (is_inside ? offset : 0), pack->bytes + pack->index_size, !is_inside}};
}

static bool take_name(NameCursor *cursor, hlslc_pack_entry *entry) {
    Bytes *bytes = &cursor->bytes;
    uint32_t first = take_varint(bytes);
    entry->record = first / 2;
    if (first % 2 != 0) {
        cursor->kept_start = take_varint(bytes);
        cursor->kept_end = take_varint(bytes);
        cursor->added = take_varint(bytes);
    }
    uint64_t kept = (uint64_t)cursor->kept_start + cursor->kept_end;
    if (bytes->is_damaged || kept > cursor->length || kept + cursor->added > HLSLC_PACK_LONGEST_NAME ||
        cursor->added > (size_t)(bytes->end - bytes->next))
        return false;
    char *middle = entry->name + cursor->kept_start;
    memmove(middle + cursor->added, entry->name + cursor->length - cursor->kept_end, cursor->kept_end);
    memcpy(middle, bytes->next, cursor->added);
    bytes->next += cursor->added;
    cursor->length = (uint32_t)kept + cursor->added;
    entry->name[cursor->length] = '\0';
    return true;
}

static hlslc_pack_status complete_entry(const hlslc_pack *pack, const NameCursor *cursor, hlslc_pack_entry *entry) {
    Chain chain;
    if (spvpack_fault_of_name(entry->name, cursor->length) != NULL)
        return HLSLC_PACK_UNSAFE_NAME;
    if (!find_chain(pack, entry->record, &chain))
        return HLSLC_PACK_DAMAGED;
    entry->size = chain.records[0].size;
    entry->scratch_size = spvpack_model_size(chain.word_count, chain.id_count);
    entry->parent = entry->record - chain.records[0].parent_distance;
    entry->stored_size = stored_size_of(&chain, 0);
    return HLSLC_PACK_OK;
}

hlslc_pack_status hlslc_pack_entry_at(const hlslc_pack *pack, uint32_t index, hlslc_pack_entry *entry) {
    if (index >= pack->entry_count)
        return HLSLC_PACK_NOT_FOUND;
    NameCursor cursor = start_group(pack, index / NAMES_IN_GROUP);
    for (uint32_t step = 0; step <= index % NAMES_IN_GROUP; step++) {
        if (!take_name(&cursor, entry))
            return HLSLC_PACK_DAMAGED;
    }
    return complete_entry(pack, &cursor, entry);
}

hlslc_pack_status hlslc_pack_find(const hlslc_pack *pack, const char *name, hlslc_pack_entry *entry) {
    // The name may be the entry's own, from an earlier call.
    char wanted[HLSLC_PACK_LONGEST_NAME + 1];
    size_t length = strlen(name);
    if (pack->entry_count == 0 || length > HLSLC_PACK_LONGEST_NAME)
        return HLSLC_PACK_NOT_FOUND;
    memcpy(wanted, name, length + 1);
    uint32_t low = 0;
    for (uint32_t high = count_groups(pack); high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        NameCursor cursor = start_group(pack, middle);
        if (!take_name(&cursor, entry))
            return HLSLC_PACK_DAMAGED;
        *(strcmp(entry->name, wanted) <= 0 ? &low : &high) = middle;
    }
    NameCursor cursor = start_group(pack, low);
    for (uint32_t left = at_most(pack->entry_count - low * NAMES_IN_GROUP, NAMES_IN_GROUP); left > 0; left--) {
        if (!take_name(&cursor, entry))
            return HLSLC_PACK_DAMAGED;
        if (strcmp(entry->name, wanted) == 0)
            return complete_entry(pack, &cursor, entry);
    }
    return HLSLC_PACK_NOT_FOUND;
}

const char *hlslc_pack_describe(hlslc_pack_status status) {
    switch (status) {
    case HLSLC_PACK_OK: return "no error";
    case HLSLC_PACK_NOT_FOUND: return "the pack has no entry of that name";
    case HLSLC_PACK_NOT_A_PACK: return "the file is not a pack";
    case HLSLC_PACK_UNKNOWN_VERSION: return "the pack has a version of the format other than 1";
    case HLSLC_PACK_TRUNCATED: return "the pack is cut short";
    case HLSLC_PACK_DAMAGED: return "the pack is damaged";
    case HLSLC_PACK_UNSAFE_NAME: return "the pack holds a name that is not a plain relative path";
    case HLSLC_PACK_OUT_OF_MEMORY: return "memory has run out";
    }
    return "unknown status";
}
