// Collects instructions in sections, and joins those into a module with dense ids.
#include "emit/words.h"

#include <string.h>

#include "base/text.h"

void writer_start(Writer *writer, Arena *arena) {
    writer->arena = arena;
    for (SectionId section = 0; section < SECTION_COUNT; section++)
        writer->sections[section].arena = arena;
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

Section *writer_begin(Writer *writer, SectionId section_id, SpvOp opcode) {
    Section *section = &writer->sections[section_id];
    section->last_instruction = section->words.count;
    put_literal(section, opcode);
    return section;
}

void put_word(Section *section, Word word) {
    LIST_PUSH(section->arena, section->words, word);
    section->words.items[section->last_instruction].value += 1 << SpvWordCountShift;
    section->has_overlong_instruction |= section->words.count - section->last_instruction > UINT16_MAX;
}

void put_literals(Section *section, const uint32_t *literals, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        put_literal(section, literals[index]);
}

void put_ids(Section *section, const Id *ids, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        put_id(section, ids[index]);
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
    for (uint32_t at = start; at < end; at++)
        LIST_PUSH(section->arena, section->words, source->words.items[at]);
}

IrWords writer_finish(Writer *writer, Arena *arena, uint32_t version) {
    Id *numbers = ARENA_ARRAY(writer->arena, Id, writer->aliases.count);
    uint32_t bound = 1, size = HEADER_WORDS;
    for (SectionId section = 0; section < SECTION_COUNT; section++) {
        if (writer->sections[section].has_overlong_instruction)
            return (IrWords){0};
        size += writer->sections[section].words.count;
        FOR_EACH(word, writer->sections[section].words) {
            if (word->role == WORD_RESULT)
                numbers[word->value] = bound++;
        }
    }
    IrWords module = {.items = ARENA_ARRAY(arena, uint32_t, size), .count = HEADER_WORDS, .capacity = size};
    module.items[0] = SpvMagicNumber;
    module.items[1] = version;
    module.items[HEADER_BOUND] = bound;
    for (SectionId section = 0; section < SECTION_COUNT; section++) {
        FOR_EACH(word, writer->sections[section].words) {
            bool is_literal = word->role == WORD_LITERAL;
            module.items[module.count++] = is_literal ? word->value : numbers[writer_resolve(writer, word->value)];
        }
    }
    return module;
}
