// Unpacks and lists. A pack may come from anyone, so nothing is written until all of it has been read and found safe.
#include <inttypes.h>

#include "driver/program/pack.h"
#include "pack/reader/hlslc_pack.h"

// A few bytes of a pack can stand for a great many.
static const uint64_t most_unpacked_bytes = UINT64_C(4) << 30;

typedef struct Item {
    const char *name;
    size_t size, stored_size;
    uint32_t record, parent;
} Item;

typedef struct Contents {
    Errand errand;
    const char *path;
    hlslc_pack pack;
    LIST(Item) items;
} Contents;

static bool has_failed(const Contents *contents) {
    return contents->errand.job->status != HLSLC_SUCCESS;
}

static bool succeeds(Contents *contents, hlslc_pack_status status) {
    if (status != HLSLC_PACK_OK)
        remark_on(&contents->errand, SEVERITY_ERROR, NULL, "cannot read '%s': %s", contents->path,
                  hlslc_pack_describe(status));
    return status == HLSLC_PACK_OK;
}

static Contents open_contents(Delivery *delivery, const char *path) {
    Contents contents = {.errand = start_errand(delivery, path), .path = path};
    FileContents file = read_for_errand(&contents.errand, path);
    if (file.bytes != NULL && succeeds(&contents, hlslc_pack_open(&contents.pack, file.bytes, file.size)) &&
        contents.pack.size != file.size)
        remark_on(&contents.errand, SEVERITY_ERROR, NULL, "cannot read '%s': other bytes follow the pack", path);
    return contents;
}

static void add_item(Contents *contents, const hlslc_pack_entry *entry) {
    Arena *arena = contents->errand.delivery->arena;
    const char *name = arena_copy_text(arena, entry->name, strlen(entry->name));
    LIST_PUSH(arena, contents->items, (Item){name, entry->size, entry->stored_size, entry->record, entry->parent});
}

// Each name takes a byte or two of the pack, but up to a kilobyte here.
static void add_all_items(Contents *contents) {
    hlslc_pack_entry entry;
    size_t name_bytes = 0;
    for (uint32_t index = 0; index < contents->pack.entry_count && !has_failed(contents); index++) {
        if (!succeeds(contents, hlslc_pack_entry_at(&contents->pack, index, &entry)))
            return;
        name_bytes += strlen(entry.name);
        if (index > 0 && strcmp(LIST_LAST(contents->items).name, entry.name) >= 0)
            succeeds(contents, HLSLC_PACK_DAMAGED);
        else if (name_bytes >= FILE_SIZE_LIMIT / 4 || index == 1 << 20)
            remark_on(&contents->errand, SEVERITY_ERROR, NULL,
                      "'%s' exceeds the limit of 1,048,576 names, or 64 MiB of them", contents->path);
        add_item(contents, &entry);
    }
}

static void add_named_items(Contents *contents, StringList names) {
    Arena *arena = contents->errand.delivery->arena;
    NameTable seen = {0};
    Map is_added = {0};
    hlslc_pack_entry entry;
    FOR_EACH(given, names) {
        const char *name = tidy_path(arena, *given);
        void **slot = map_slot(&is_added, arena, names_intern(&seen, arena, name, strlen(name))->id);
        hlslc_pack_status status = hlslc_pack_find(&contents->pack, name, &entry);
        if (status == HLSLC_PACK_NOT_FOUND)
            remark_on(&contents->errand, SEVERITY_ERROR, NULL, "'%s' has no entry named '%s'", contents->path, *given);
        else if (*slot == NULL && succeeds(contents, status))
            add_item(contents, &entry);
        *slot = contents;
    }
}

// ---- Unpacking

// The reader vouches for the name's spelling, but a link on its way could still lead anywhere.
static void check_place(Contents *contents, const char *name) {
    Arena *scratch = &contents->errand.delivery->scratch;
    for (size_t length = strcspn(name, "/");; length += 1 + strcspn(name + length + 1, "/")) {
        const char *part = arena_copy_text(scratch, name, length);
        bool is_last = name[length] == '\0', is_link = system_is_link(part);
        FileKind kind = system_identify_file(part).kind;
        const char *fault = is_link ? "is a symbolic link"
                            : kind == FILE_ABSENT || kind == (is_last ? FILE_REGULAR : FILE_FOLDER) ? NULL
                            : is_last ? "is not a regular file"
                                      : "is not a folder";
        if (fault != NULL)
            remark_on(&contents->errand, SEVERITY_ERROR, NULL, "cannot unpack '%s': '%s' %s", name, part, fault);
        if (fault != NULL || is_last || kind == FILE_ABSENT)
            break;
    }
    arena_reset(scratch);
}

static void check_items(Contents *contents) {
    uint64_t total = 0;
    FOR_EACH(item, contents->items)
        total += item->size;
    if (total > most_unpacked_bytes)
        remark_on(&contents->errand, SEVERITY_ERROR, NULL,
                  "the entries have %" PRIu64 " bytes, which exceeds the limit of 4 GiB; name fewer of them", total);
    for (uint32_t index = 0; index < contents->items.count && !has_failed(contents); index++)
        check_place(contents, contents->items.items[index].name);
}

// NULL after an error.
static const StoredBytes *decode(Contents *contents, const Item *item) {
    Delivery *delivery = contents->errand.delivery;
    hlslc_pack_entry entry;
    const StoredBytes *stored = NULL;
    if (!succeeds(contents, hlslc_pack_find(&contents->pack, item->name, &entry)))
        return NULL;
    void *bytes = arena_allocate(&delivery->scratch, entry.size);
    if (succeeds(contents, hlslc_pack_read(&contents->pack, &entry, bytes, NULL)))
        stored = store_bytes(&delivery->store, bytes, entry.size);
    arena_reset(&delivery->scratch);
    return stored;
}

// Each file is an errand of its own, since the outputs of one would all be in memory at once.
static void write_item(Delivery *delivery, const Item *item, const StoredBytes *bytes) {
    Errand errand = start_errand(delivery, item->name);
    const char *problem = system_create_folders(&delivery->scratch, item->name);
    if (problem != NULL)
        remark_on(&errand, SEVERITY_ERROR, NULL, "%s", describe_write_failure(&delivery->scratch, item->name, problem));
    else
        add_errand_output(&errand, strcmp(item->name, STANDARD_STREAM) == 0 ? "./-" : item->name, bytes);
    finish_errand(&errand);
    arena_reset(&delivery->scratch);
}

void unpack(Delivery *delivery, const char *path, StringList names) {
    Contents contents = open_contents(delivery, path);
    if (!has_failed(&contents) && names.count == 0)
        add_all_items(&contents);
    else if (!has_failed(&contents))
        add_named_items(&contents, names);
    if (!has_failed(&contents))
        check_items(&contents);
    Map decoded = {0};
    FOR_EACH(item, contents.items) {
        void **slot = map_slot(&decoded, delivery->arena, item->record);
        if (*slot == NULL && !has_failed(&contents))
            *slot = (void *)decode(&contents, item);
    }
    finish_errand(&contents.errand);
    for (uint32_t index = 0; index < contents.items.count && !has_failed(&contents); index++)
        write_item(delivery, &contents.items.items[index], map_find(&decoded, contents.items.items[index].record));
}

// ---- Listing

typedef enum Kinship { KINSHIP_NONE, KINSHIP_NEAR, KINSHIP_EQUAL, KINSHIP_COUNT } Kinship;

typedef struct Total {
    uint32_t count;
    uint64_t size, stored_size;
} Total;

static void list_total(Text *text, Total total, const char *what) {
    text_format(text, "%10" PRIu64 " %9" PRIu64 "  %u %s\n", total.size, total.stored_size, total.count, what);
}

static void print_lines(Contents *contents, Text *text) {
    if (!has_failed(contents))
        print_job_output(contents->errand.delivery, contents->errand.job, text->data, text->length);
    text->length = 0;
}

// A record's bytes count for the first of its names. Every line may repeat a long one, so the list is never held whole.
static void list_items(Contents *contents, Text *text) {
    enum { PRINTED_AT_ONCE = 64 << 10 };
    static const char *const relations[] = {"", "  near ", "  equals "};
    static const char *const kinds[] = {"coded alone", "coded against a near one", "equal to another"};
    Map firsts = {0};
    FOR_EACH(item, contents->items) {
        void **first = map_slot(&firsts, text->arena, item->record);
        *first = *first != NULL ? *first : item;
    }
    Total totals[KINSHIP_COUNT] = {0}, all = {contents->items.count, 0, contents->pack.size};
    text_format(text, "%10s %9s  %s\n", "Bytes", "Packed", "Name");
    FOR_EACH(item, contents->items) {
        const Item *first = map_find(&firsts, item->record), *parent = map_find(&firsts, item->parent);
        Kinship kinship = first != item                      ? KINSHIP_EQUAL
                          : parent != item && parent != NULL ? KINSHIP_NEAR
                                                             : KINSHIP_NONE;
        size_t stored_size = kinship == KINSHIP_EQUAL ? 0 : item->stored_size;
        text_format(text, "%10zu %9zu  %s%s%s\n", item->size, stored_size, item->name, relations[kinship],
                    kinship == KINSHIP_EQUAL  ? first->name
                    : kinship == KINSHIP_NEAR ? parent->name
                                              : "");
        Total *total = &totals[kinship];
        *total = (Total){total->count + 1, total->size + item->size, total->stored_size + stored_size};
        all.size += item->size;
        if (text->length >= PRINTED_AT_ONCE)
            print_lines(contents, text);
    }
    text_append(text, "\n");
    for (Kinship kinship = 0; kinship < KINSHIP_COUNT; kinship++)
        list_total(text, totals[kinship], kinds[kinship]);
    text_format(text, "%10s %9zu  header and names\n", "", contents->pack.index_size);
    list_total(text, all, "in all");
    print_lines(contents, text);
}

void list_pack(Delivery *delivery, const char *path) {
    Contents contents = open_contents(delivery, path);
    if (!has_failed(&contents) && succeeds(&contents, hlslc_pack_check(&contents.pack)))
        add_all_items(&contents);
    add_errand_output(&contents.errand, STANDARD_STREAM, NULL);
    finish_errand(&contents.errand);
    // The shell may have sent the list to the pack itself. The delivery tells of that.
    if (!has_failed(&contents) && claim_output(&delivery->claims, contents.errand.job->outputs.items) == NULL)
        list_items(&contents, &(Text){.arena = delivery->arena});
}
