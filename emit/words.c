// Collects instructions in sections, and joins those into a module with dense ids.
#include "emit/words.h"

#include <string.h>

#include "base/text.h"

// Words that a small module has, which spare its sections their first growths.
static const uint16_t first_capacities[SECTION_COUNT] = {
    [SECTION_IMPORTS] = 16,       [SECTION_ENTRY_POINTS] = 32, [SECTION_DECORATIONS] = 128,
    [SECTION_DECLARATIONS] = 256, [SECTION_FUNCTIONS] = 256,   [SECTION_BLOCKS] = 256,
};

static void make_room(Section *section, uint32_t capacity) {
    Word *words = ARENA_ARRAY(section->arena, Word, capacity);
    if (section->words.count > 0)
        memcpy(words, section->words.items, section->words.count * sizeof *words);
    section->words.items = words;
    section->words.capacity = capacity;
}

void writer_start(Writer *writer, Arena *arena) {
    writer->arena = arena;
    for (SectionId section = 0; section < SECTION_COUNT; section++) {
        writer->sections[section].arena = arena;
        make_room(&writer->sections[section], first_capacities[section]);
    }
    writer_new_id(writer); // zero is no id
}

Id writer_new_id(Writer *writer) {
    LIST_PUSH(writer->arena, writer->aliases, writer->aliases.count);
    return LIST_LAST(writer->aliases);
}

Id writer_resolve(const Writer *writer, Id id) {
    while (writer->aliases.items[id] != id)
        id = writer->aliases.items[id];
    return id;
}

void writer_alias(Writer *writer, Id alias, Id target) {
    writer->aliases.items[alias] = writer_resolve(writer, target);
}

void put_text(Section *section, const char *text, size_t length) {
    for (size_t start = 0; start <= length; start += 4) {
        uint32_t word = 0;
        for (size_t at = start; at < length && at < start + 4; at++)
            word |= (uint32_t)(uint8_t)text[at] << (at - start) * 8;
        put_literal(section, word);
    }
}

void put_string(Section *section, const char *text) {
    text = as_utf8(section->arena, text);
    put_text(section, text, strlen(text));
}

void put_instructions(Section *section, const Section *source, uint32_t start, uint32_t end) {
    uint32_t count = end - start;
    if (count == 0)
        return;
    if (section->words.capacity - section->words.count < count)
        make_room(section, 2 * section->words.count + count);
    memcpy(section->words.items + section->words.count, source->words.items + start, count * sizeof(Word));
    section->words.count += count;
}

// The final number of each id. Here and below, masks stand for branches on roles, which no processor could predict.
static Id *number_ids(const Writer *writer, uint32_t *bound) {
    Id *numbers = ARENA_ARRAY(writer->arena, Id, writer->aliases.count);
    uint32_t next = 1;
    for (SectionId section = 0; section < SECTION_COUNT; section++) {
        FOR_EACH(word, writer->sections[section].words) {
            uint32_t is_result = word->role == WORD_RESULT;
            numbers[word->value & (0 - is_result)] = next;
            next += is_result;
        }
    }
    numbers[0] = 0;
    for (Id id = 1; id < writer->aliases.count; id++)
        numbers[id] = numbers[writer_resolve(writer, id)];
    *bound = next;
    return numbers;
}

IrWords writer_finish(Writer *writer, Arena *arena, uint32_t version) {
    uint32_t size = HEADER_WORDS;
    for (SectionId section = 0; section < SECTION_COUNT; section++) {
        if (writer->sections[section].has_overlong_instruction)
            return (IrWords){0};
        size += writer->sections[section].words.count;
    }
    uint32_t *words = ARENA_ARRAY(arena, uint32_t, size), *next = words + HEADER_WORDS;
    words[0] = SpvMagicNumber;
    words[1] = version;
    const Id *numbers = number_ids(writer, &words[HEADER_BOUND]);
    for (SectionId section = 0; section < SECTION_COUNT; section++) {
        FOR_EACH(word, writer->sections[section].words) {
            uint32_t id_mask = 0 - (uint32_t)(word->role != WORD_LITERAL);
            *next++ = numbers[word->value & id_mask] | (word->value & ~id_mask);
        }
    }
    return (IrWords){words, size, size};
}
