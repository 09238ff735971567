// Drops equal contents, codes each of the others after its ancestors, and puts the index in front.
#include "pack/writer/writer.h"

#include <stdlib.h>
#include <string.h>

#include "pack/reader/hlslc_pack.h"
#include "pack/writer/parents.h"

static const char no_memory[] = "memory has run out";
static const char misread[] = "it does not read back as it was written, which is a bug in hlslc";

typedef struct Buffer {
    uint8_t *bytes;
    size_t size, capacity;
    bool is_lost; // for want of memory
} Buffer;

typedef struct Entry {
    const PackInput *input;
    uint32_t record;
} Entry;

typedef struct Written {
    Record record; // without its code, which moves as `coded` grows
    size_t end;    // in `coded`
    const uint8_t *bytes;
} Written;

typedef struct Writer {
    const PackTrial *trial;
    Entry *entries;
    uint32_t entry_count, record_count;
    Written *written;
    Buffer coded;
    Parents parents;
    Buffer model, saved_model, code, decoded;
} Writer;

// NULL if memory has run out.
static uint8_t *extend(Buffer *buffer, size_t size) {
    if (!buffer->is_lost && size >= buffer->capacity - buffer->size) {
        size_t capacity = buffer->size + size + buffer->capacity / 2 + 1;
        uint8_t *bytes = realloc(buffer->bytes, capacity);
        *buffer = bytes != NULL ? (Buffer){bytes, buffer->size, capacity, false}
                                : (Buffer){.bytes = buffer->bytes, .is_lost = true};
    }
    if (buffer->is_lost)
        return NULL;
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

static uint8_t *reuse(Buffer *buffer, size_t size) {
    buffer->size = 0;
    return extend(buffer, size);
}

static void put_bytes(Buffer *buffer, const void *bytes, size_t size) {
    uint8_t *room = extend(buffer, size);
    if (room != NULL && size > 0)
        memcpy(room, bytes, size);
}

static void put_number(Buffer *buffer, size_t number) {
    for (; number >= 0x80; number >>= 7)
        put_bytes(buffer, &(uint8_t){(uint8_t)(number | 0x80)}, 1);
    put_bytes(buffer, &(uint8_t){(uint8_t)number}, 1);
}

// ---- Records

// Returns the size of the code, which is there only if it fits.
static size_t encode(Writer *writer, Model *model, const Record *record, const uint8_t *bytes, const Stream *stream) {

    spvpack_grow_tables(model, record);
    spvpack_start_writing(&model->coder, writer->code.bytes, writer->code.size);
    model->stream = stream;
    if (record->word_count == 0)
        spvpack_code_bytes(model, bytes, NULL, record->size);
    else
        spvpack_code_module(model, record);
    return spvpack_finish_writing(&model->coder);
}

// The writer gets the model into the state that a reader will have it in by being one. In a trial the weights have
// moved on since the code was written, so it is written again.
static bool go_through_chain(Writer *writer, Model *model, uint32_t link) {
    if (link == 0)
        return true;
    if (!go_through_chain(writer, model, writer->parents.candidates[link - 1].parent))
        return false;
    const Written *written = &writer->written[link - 1];
    Record record = written->record;
    record.code = writer->coded.bytes + written->end - record.code_size;
    if (writer->trial == NULL)
        return spvpack_read_record(model, &record, NULL);
    OwnedStream owned;
    bool is_made = make_stream(written->bytes, record.size, &owned);
    if (is_made)
        encode(writer, model, &record, written->bytes, &owned.stream);
    free(owned.memory);
    return is_made;
}

static const char *code_record(Writer *writer, Record *record, const uint8_t *bytes, const Stream *stream) {
    Candidate *candidate = &writer->parents.candidates[writer->record_count];
    size_t model_size = spvpack_model_size(candidate->chain.word_count, candidate->chain.id_count);
    uint8_t *memory = reuse(&writer->model, model_size), *saved = reuse(&writer->saved_model, model_size);
    if (memory == NULL || saved == NULL || reuse(&writer->decoded, record->size) == NULL)
        return no_memory;
    Model *model = spvpack_start_model(memory, candidate->chain.word_count, candidate->chain.id_count);
    const PackTrial *trial = writer->trial != NULL ? writer->trial : &(PackTrial){.weights = &spvpack_weights};
    model->coder.weights = trial->weights;
    if (!go_through_chain(writer, model, candidate->parent))
        return misread;
    model->coder.observe = trial->observe;
    model->coder.observer = trial->observer;
    memcpy(saved, memory, model_size);
    record->code_size = record->size;
    do {
        if (reuse(&writer->code, record->code_size) == NULL)
            return no_memory;
        record->code_size = encode(writer, model, record, bytes, stream);
        candidate->chain.work = work_of(model->coder.decision_count, candidate->chain.word_count);
        memcpy(memory, saved, model_size);
    } while (record->code_size > writer->code.size);
    record->code = writer->code.bytes;
    if (writer->trial != NULL)
        return NULL;
    bool is_right = spvpack_read_record(model, record, writer->decoded.bytes) &&
                    (record->size == 0 || memcmp(writer->decoded.bytes, bytes, record->size) == 0);
    return is_right ? NULL : misread;
}

static void put_record(Writer *writer, const Record *record, const uint8_t *bytes, uint32_t unknown_count) {
    Buffer *coded = &writer->coded;
    size_t start = coded->size;
    extend(coded, 4);
    put_number(coded, record->size);
    put_number(coded, record->parent_distance);
    put_number(coded, record->word_count != 0 ? unknown_count + 1 : 0);
    if (record->word_count != 0)
        put_number(coded, record->id_count);
    put_bytes(coded, record->code, record->code_size);
    if (!coded->is_lost)
        store_word(coded->bytes + start, spvpack_checksum(coded->bytes + start + 4, coded->size - start - 4));
    writer->written[writer->record_count++] = (Written){*record, coded->size, bytes};
}

static const char *add_record(Writer *writer, const PackInput *input) {
    OwnedStream owned;
    const char *problem = no_memory;
    bool has_stream = make_stream(input->bytes, input->size, &owned);
    Record record = {.size = (uint32_t)input->size, .word_count = owned.word_count, .id_count = owned.id_count};
    if (has_stream && add_candidate(&writer->parents, input->bytes, &record, &owned.stream)) {
        uint32_t parent = writer->parents.candidates[writer->record_count].parent;
        record.parent_distance = parent != 0 ? writer->record_count + 1 - parent : 0;
        problem = code_record(writer, &record, input->bytes, &owned.stream);
    }
    if (problem == NULL)
        put_record(writer, &record, input->bytes, owned.unknown_count);
    free(owned.memory);
    return writer->coded.is_lost ? no_memory : problem;
}

// ---- The index

static int compare_names(const void *first, const void *second) {
    return strcmp(((const Entry *)first)->input->name, ((const Entry *)second)->input->name);
}

// Small ones come first, since they can be parents of large ones, but not the other way round.
static int compare_contents(const void *first, const void *second) {
    const PackInput *a = ((const Entry *)first)->input, *b = ((const Entry *)second)->input;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->bytes == b->bytes || a->size == 0 ? 0 : memcmp(a->bytes, b->bytes, a->size);
}

typedef struct NameEdit {
    size_t kept_start, kept_end, added;
} NameEdit;

static NameEdit find_edit(const char *before, const char *name) {
    size_t old_length = strlen(before), length = strlen(name), shorter = old_length < length ? old_length : length;
    NameEdit edit = {0};
    while (edit.kept_start < shorter && before[edit.kept_start] == name[edit.kept_start])
        edit.kept_start++;
    while (edit.kept_start + edit.kept_end < shorter &&
           before[old_length - edit.kept_end - 1] == name[length - edit.kept_end - 1])
        edit.kept_end++;
    edit.added = length - edit.kept_start - edit.kept_end;
    return edit;
}

// The last edit is used again if that takes fewer bytes than stating the best one.
static void put_name(Buffer *pack, const Entry *entry, const char *before, NameEdit *last) {
    const char *name = entry->input->name;
    NameEdit edit = find_edit(before, name);
    bool repeats = last->kept_start <= edit.kept_start && last->kept_end <= edit.kept_end &&
                   last->added < edit.added + 3 && last->kept_start + last->added + last->kept_end == strlen(name);
    put_number(pack, 2 * (size_t)entry->record + !repeats);
    if (!repeats) {
        *last = edit;
        put_number(pack, edit.kept_start);
        put_number(pack, edit.kept_end);
        put_number(pack, edit.added);
    }
    put_bytes(pack, name + last->kept_start, last->added);
}

static const char *put_pack(const Writer *writer, Buffer *pack) {
    size_t group_count = (writer->entry_count + NAMES_IN_GROUP - 1) / NAMES_IN_GROUP;
    size_t groups = PACK_HEADER_SIZE + 4 * (size_t)writer->record_count;
    extend(pack, groups + 4 * group_count);
    NameEdit edit = {0};
    for (size_t index = 0; index < writer->entry_count && !pack->is_lost; index++) {
        bool starts_group = index % NAMES_IN_GROUP == 0;
        if (starts_group) {
            store_word(pack->bytes + groups + 4 * (index / NAMES_IN_GROUP), (uint32_t)pack->size);
            edit = (NameEdit){0};
        }
        put_name(pack, &writer->entries[index], starts_group ? "" : writer->entries[index - 1].input->name, &edit);
    }
    size_t index_end = pack->size;
    if ((uint64_t)index_end + writer->coded.size > UINT32_MAX)
        return "the pack would exceed the limit of 4 GiB";
    put_bytes(pack, writer->coded.bytes, writer->coded.size);
    if (pack->is_lost)
        return no_memory;
    for (size_t index = 0; index < writer->record_count; index++)
        store_word(pack->bytes + PACK_HEADER_SIZE + 4 * index, (uint32_t)(index_end + writer->written[index].end));
    memcpy(pack->bytes, PACK_MAGIC, AT_VERSION);
    store_word(pack->bytes + AT_VERSION, PACK_VERSION);
    store_word(pack->bytes + AT_ENTRY_COUNT, writer->entry_count);
    store_word(pack->bytes + AT_RECORD_COUNT, writer->record_count);
    store_word(pack->bytes + AT_INDEX_END, (uint32_t)index_end);
    store_word(pack->bytes + AT_CHECKSUM, spvpack_checksum(pack->bytes + AT_ENTRY_COUNT, index_end - AT_ENTRY_COUNT));
    return NULL;
}

// ---- The whole

// The entries are in the order of their names, and this one is no longer than a name may be.
static bool lies_in_a_file(const Writer *writer, const char *name) {
    char folder[HLSLC_PACK_LONGEST_NAME + 1];
    for (const char *end = strchr(name, '/'); end != NULL; end = strchr(end + 1, '/')) {
        memcpy(folder, name, (size_t)(end - name));
        folder[end - name] = '\0';
        if (bsearch(&(Entry){.input = &(PackInput){.name = folder}}, writer->entries, writer->entry_count,
                    sizeof(Entry), compare_names) != NULL)
            return true;
    }
    return false;
}

static WrittenPack check_entries(Writer *writer) {
    qsort(writer->entries, writer->entry_count, sizeof *writer->entries, compare_names);
    for (uint32_t index = 0; index < writer->entry_count; index++) {
        const Entry *entry = &writer->entries[index];
        const char *problem = spvpack_fault_of_name(entry->input->name, strlen(entry->input->name));
        if (problem == NULL && lies_in_a_file(writer, entry->input->name))
            problem = "one of its folders is the name of another entry";
        if (index > 0 && compare_names(entry - 1, entry) == 0)
            problem = "two entries have this name";
        if (entry->input->size > LARGEST_ENTRY)
            problem = "it exceeds the limit of 64 MiB";
        if (problem != NULL)
            return (WrittenPack){.problem = problem, .name = entry->input->name};
    }
    return (WrittenPack){0};
}

static WrittenPack add_records(Writer *writer) {
    Entry *entries = writer->entries;
    qsort(entries, writer->entry_count, sizeof *entries, compare_contents);
    size_t total_size = 0;
    for (uint32_t index = 0, count = 0; index < writer->entry_count; index++) {
        bool is_new = index == 0 || compare_contents(&entries[index - 1], &entries[index]) != 0;
        count += is_new;
        total_size += is_new ? entries[index].input->size : 0;
        entries[index].record = count - 1;
    }
    if (!start_parents(&writer->parents, writer->entry_count, total_size))
        return (WrittenPack){.problem = no_memory};
    for (uint32_t index = 0; index < writer->entry_count; index++) {
        const char *problem =
            entries[index].record == writer->record_count ? add_record(writer, entries[index].input) : NULL;
        if (problem != NULL)
            return (WrittenPack){.problem = problem, .name = entries[index].input->name};
    }
    qsort(entries, writer->entry_count, sizeof *entries, compare_names);
    return (WrittenPack){0};
}

static WrittenPack write_entries(Writer *writer) {
    WrittenPack result = check_entries(writer);
    if (result.problem == NULL)
        result = add_records(writer);
    if (result.problem != NULL)
        return result;
    Buffer pack = {0};
    result.problem = put_pack(writer, &pack);
    if (result.problem == NULL)
        return (WrittenPack){.bytes = pack.bytes, .size = pack.size};
    free(pack.bytes);
    return result;
}

WrittenPack write_pack(const PackInput *inputs, size_t count, const PackTrial *trial) {
    if (count > INT32_MAX)
        return (WrittenPack){.problem = "there are too many entries"};
    Writer writer = {.trial = trial,
                     .entry_count = (uint32_t)count,
                     .entries = calloc(count + 1, sizeof(Entry)),
                     .written = calloc(count + 1, sizeof(Written))};
    WrittenPack result = {.problem = no_memory};
    if (writer.entries != NULL && writer.written != NULL) {
        for (size_t index = 0; index < count; index++)
            writer.entries[index].input = &inputs[index];
        result = write_entries(&writer);
    }
    release_parents(&writer.parents);
    void *owned[] = {writer.entries,           writer.written,    writer.coded.bytes,  writer.model.bytes,
                     writer.saved_model.bytes, writer.code.bytes, writer.decoded.bytes};
    for (size_t index = 0; index < sizeof owned / sizeof *owned; index++)
        free(owned[index]);
    return result;
}
