// Any order of instructions will do that keeps that of each section, and so will any words as ids: the choices made
// here decide only how small the result is.
#include "pack/writer/stream.h"

#include <stdlib.h>
#include <string.h>

#include "pack/writer/writer.h"

enum { ROW_TABLE_SIZE = 1024 };

// An id as the file has it.
typedef struct FileId {
    uint32_t number;
    uint32_t definition; // one more than the index of the instruction, or zero
    uint32_t id;         // in the stream, once it is mentioned there
    uint8_t awaited;     // its class, while it is awaited
    bool is_taken;
} FileId;

// The instructions are first parsed in the file's order. An id is then the index of its FileId.
typedef struct Builder {
    const uint8_t *bytes;
    uint32_t file_words;
    uint16_t rows_by_opcode[ROW_TABLE_SIZE]; // a hash table of row numbers plus one

    uint32_t *parsed, *heads;
    uint8_t *parsed_roles;
    uint32_t parsed_count, instruction_count;
    uint32_t next[SECTION_COUNT], ends[SECTION_COUNT]; // instructions
    FileId *file_ids;
    uint32_t file_id_count;

    uint32_t *words, *numbers;
    uint8_t *roles;
    OwnedStream *result;
} Builder;

static uint32_t word_at(const Builder *builder, uint32_t index) {
    return load_word(builder->bytes + 4 * (size_t)index);
}

// ---- Parsing

static void index_rows(Builder *builder) {
    for (uint32_t row = 0; row < FIRST_UNKNOWN_ROW; row++) {
        uint32_t slot = mix(0, spvpack_rows[row].opcode) % ROW_TABLE_SIZE;
        while (builder->rows_by_opcode[slot] != 0)
            slot = (slot + 1) % ROW_TABLE_SIZE;
        builder->rows_by_opcode[slot] = (uint16_t)(row + 1);
    }
}

// The opcode's row in the earliest section that is not yet past, or else the row for unknown instructions.
static uint32_t find_row(const Builder *builder, uint32_t opcode, uint32_t section) {
    uint32_t best = FIRST_UNKNOWN_ROW + section, best_section = SECTION_COUNT;
    for (uint32_t slot = mix(0, opcode) % ROW_TABLE_SIZE; builder->rows_by_opcode[slot] != 0;
         slot = (slot + 1) % ROW_TABLE_SIZE) {
        const Row *row = &spvpack_rows[builder->rows_by_opcode[slot] - 1];
        if (row->opcode == opcode && row->section >= section && row->section < best_section) {
            best = builder->rows_by_opcode[slot] - 1u;
            best_section = row->section;
        }
    }
    return best;
}

static void add_parsed(Builder *builder, Role role, uint32_t word) {
    builder->parsed_roles[builder->parsed_count] = (uint8_t)role;
    builder->parsed[builder->parsed_count++] = word;
}

// Returns the index after the string, or zero unless it ends in time and is padded with zeros.
static uint32_t parse_string(Builder *builder, uint32_t at, uint32_t end) {
    const uint8_t *start = builder->bytes + 4 * (size_t)at, *zero = memchr(start, 0, 4 * (size_t)(end - at));
    if (zero == NULL)
        return 0;
    uint32_t length = (uint32_t)(zero - start);
    for (end = at + length / 4 + 1; at < end; at++)
        add_parsed(builder, ROLE_STRING, word_at(builder, at));
    return word_at(builder, end - 1) >> length % 4 * 8 == 0 ? end : 0;
}

// Returns false if the words do not fit the row.
static bool parse_operands(Builder *builder, const Row *row, uint32_t start, uint32_t end) {
    uint32_t result = start + (row->form == FORM_TYPE_FIRST || row->form == FORM_TYPE_LAST);
    uint32_t at = result + (row->form != FORM_NO_RESULT);
    if (at > end)
        return false;
    if (row->form == FORM_TYPE_FIRST)
        add_parsed(builder, ROLE_RESULT_TYPE, word_at(builder, start));
    RoleCursor cursor = {.next = row->operands};
    Role role = next_role(&cursor);
    for (; role != ROLE_NONE && at < end && at != 0; role = next_role(&cursor)) {
        if (role == ROLE_STRING)
            at = parse_string(builder, at, end);
        else
            add_parsed(builder, role, word_at(builder, at++));
    }
    if (row->form == FORM_TYPE_LAST)
        add_parsed(builder, ROLE_RESULT_TYPE, word_at(builder, start));
    if (row->form != FORM_NO_RESULT)
        add_parsed(builder, ROLE_RESULT, word_at(builder, result));
    return at == end && (role == ROLE_NONE || cursor.is_optional);
}

// Returns the instruction's section.
static uint32_t parse_instruction(Builder *builder, uint32_t start, uint32_t section) {
    uint32_t opcode = word_at(builder, start) & 0xFFFF, end = start + (word_at(builder, start) >> 16);
    uint32_t row = find_row(builder, opcode, section), head = builder->parsed_count;
    builder->heads[builder->instruction_count++] = head;
    add_parsed(builder, ROLE_NONE, 0);
    if (row >= FIRST_UNKNOWN_ROW || !parse_operands(builder, &spvpack_rows[row], start + 1, end)) {
        row = FIRST_UNKNOWN_ROW + section;
        builder->parsed_count = head + 1;
        builder->result->unknown_count++;
        for (uint32_t at = start; at < end; at++)
            add_parsed(builder, ROLE_NUMBER, at == start ? opcode : word_at(builder, at));
    }
    builder->parsed[head] = make_head(row, builder->parsed_count - head - 1);
    return spvpack_rows[row].section;
}

static uint32_t intern_id(Builder *builder, uint32_t number) {
    uint32_t slot = mix(0, number) % builder->file_id_count;
    while (builder->file_ids[slot].is_taken && builder->file_ids[slot].number != number)
        slot = (slot + 1) % builder->file_id_count;
    builder->file_ids[slot].is_taken = true;
    builder->file_ids[slot].number = number;
    return slot;
}

static bool is_id_at(const Builder *builder, uint32_t at) {
    return builder->parsed_roles[at] != ROLE_NONE && is_id_role(builder->parsed_roles[at]);
}

static void parse(Builder *builder) {
    uint32_t section = 0;
    for (uint32_t start = SPIRV_HEADER_WORDS; start < builder->file_words; start += word_at(builder, start) >> 16) {
        uint32_t head = builder->parsed_count;
        section = parse_instruction(builder, start, section);
        builder->ends[section] = builder->instruction_count;
        for (uint32_t at = head; at < builder->parsed_count; at++) {
            if (is_id_at(builder, at))
                builder->parsed[at] = intern_id(builder, builder->parsed[at]);
            if (builder->parsed_roles[at] == ROLE_RESULT)
                builder->file_ids[builder->parsed[at]].definition = builder->instruction_count;
        }
    }
    for (section = 1; section < SECTION_COUNT; section++) {
        builder->next[section] = builder->ends[section - 1];
        if (builder->ends[section] == 0)
            builder->ends[section] = builder->next[section];
    }
}

// ---- Ordering

// A result that is not awaited as such is a new id, even if its number has been seen.
static uint32_t mention(Builder *builder, FileId *id, Role role, uint32_t opcode) {
    uint32_t class = awaited_class_of(role, opcode);
    if (id->id == 0 || (role == ROLE_RESULT && id->awaited != class)) {
        id->id = ++builder->result->id_count;
        id->awaited = (uint8_t) class;
        builder->numbers[id->id] = id->number;
    }
    if (role == ROLE_RESULT)
        id->awaited = CLASS_NONE;
    return id->id;
}

static void emit_next(Builder *builder, Section section) {
    uint32_t head = builder->heads[builder->next[section]++], opcode = row_in(builder->parsed[head])->opcode;
    for (uint32_t at = head; at <= head + count_in(builder->parsed[head]); at++) {
        uint32_t word = builder->parsed[at];
        Role role = builder->parsed_roles[at];
        builder->roles[builder->result->word_count] = (uint8_t)role;
        builder->words[builder->result->word_count++] =
            is_id_at(builder, at) ? mention(builder, &builder->file_ids[word], role, opcode) : word;
    }
}

static bool has_next(const Builder *builder, Section section) {
    return builder->next[section] < builder->ends[section];
}

static void emit_rest(Builder *builder, Section section) {
    while (has_next(builder, section))
        emit_next(builder, section);
}

// A function's name does not wait: it often stands first, and would hold up all others.
static bool waits_for_target(const Builder *builder, Section section) {
    uint32_t head = builder->heads[builder->next[section]];
    if (count_in(builder->parsed[head]) == 0 || builder->parsed_roles[head + 1] != ROLE_TARGET)
        return false;
    const FileId *target = &builder->file_ids[builder->parsed[head + 1]];
    return target->id == 0 && target->definition != 0 &&
           row_in(builder->parsed[builder->heads[target->definition - 1]])->opcode != OP_FUNCTION;
}

static void emit_described(Builder *builder, Section section) {
    emit_next(builder, section);
    for (Section other = SECTION_ANNOTATIONS; other >= SECTION_NAMES; other--) {
        while (has_next(builder, other) && !waits_for_target(builder, other))
            emit_next(builder, other);
    }
}

static void emit_needed_globals(Builder *builder) {
    uint32_t head = builder->heads[builder->next[SECTION_CODE]];
    for (uint32_t at = head; at <= head + count_in(builder->parsed[head]); at++) {
        uint32_t definition = is_id_at(builder, at) ? builder->file_ids[builder->parsed[at]].definition : 0;
        while (definition <= builder->ends[SECTION_GLOBALS] && builder->next[SECTION_GLOBALS] < definition)
            emit_described(builder, SECTION_GLOBALS);
    }
}

static void emit_all(Builder *builder) {
    emit_rest(builder, SECTION_PREAMBLE);
    emit_rest(builder, SECTION_SOURCES);
    while (has_next(builder, SECTION_CODE)) {
        emit_needed_globals(builder);
        emit_described(builder, SECTION_CODE);
    }
    while (has_next(builder, SECTION_GLOBALS))
        emit_described(builder, SECTION_GLOBALS);
    emit_rest(builder, SECTION_ANNOTATIONS);
    emit_rest(builder, SECTION_NAMES);
    emit_rest(builder, SECTION_ENTRIES);
}

// ---- Numbering

static Numbering find_numbering(const Builder *builder) {
    uint32_t defined = 0, mentioned = 0;
    bool is_by_definition = true, is_by_mention = true;
    for (uint32_t index = 0; index < builder->instruction_count; index++) {
        uint32_t head = builder->heads[index];
        for (uint32_t word = 0; word < count_in(builder->parsed[head]); word++) {
            uint32_t at = head + place_in_stream(builder->parsed[head], word);
            if (!is_id_at(builder, at))
                continue;
            uint32_t number = builder->file_ids[builder->parsed[at]].number;
            if (builder->parsed_roles[at] == ROLE_RESULT)
                is_by_definition &= number == ++defined;
            is_by_mention &= number != 0 && number <= mentioned + 1;
            mentioned += number == mentioned + 1;
        }
    }
    if (is_by_definition && defined == builder->result->id_count)
        return NUMBERED_BY_DEFINITION;
    return is_by_mention && mentioned == builder->result->id_count ? NUMBERED_BY_MENTION : NUMBERED_FREELY;
}

// ---- The whole

bool is_whole_module(const uint8_t *bytes, size_t size) {
    size_t at = sizeof(uint32_t) * SPIRV_HEADER_WORDS;
    if (size % 4 != 0 || size <= at || load_word(bytes) != SPIRV_MAGIC)
        return false;
    while (at < size && load_word(bytes + at) >> 16 != 0)
        at += 4 * (size_t)(load_word(bytes + at) >> 16);
    return at == size;
}

bool make_stream(const uint8_t *bytes, size_t size, OwnedStream *result) {
    *result = (OwnedStream){0};
    if (size / 4 > MOST_CHAIN_WORDS || !is_whole_module(bytes, size))
        return true;
    Builder builder = {.bytes = bytes, .file_words = (uint32_t)(size / 4), .result = result};
    size_t most_words = 2 * (size_t)builder.file_words; // if every instruction is an unknown one of one word
    builder.file_id_count = builder.file_words + builder.file_words / 4;
    builder.file_ids = calloc(builder.file_id_count, sizeof *builder.file_ids);
    builder.parsed = malloc(most_words * (2 * sizeof(uint32_t) + 1));
    builder.words = result->memory = malloc(most_words * (2 * sizeof(uint32_t) + 1));
    bool has_memory = builder.file_ids != NULL && builder.parsed != NULL && builder.words != NULL;
    if (has_memory) {
        builder.heads = builder.parsed + most_words;
        builder.parsed_roles = (uint8_t *)(builder.heads + most_words);
        builder.numbers = builder.words + most_words;
        builder.roles = (uint8_t *)(builder.numbers + most_words);
        index_rows(&builder);
        parse(&builder);
        emit_all(&builder);
        ModuleHeader header = {word_at(&builder, 1), word_at(&builder, 2), word_at(&builder, 3), word_at(&builder, 4)};
        result->stream = (Stream){builder.words, builder.roles, header, find_numbering(&builder), builder.numbers};
    }
    if (result->word_count >= MOST_CHAIN_WORDS || result->id_count > MOST_CHAIN_IDS)
        result->word_count = result->id_count = 0;
    free(builder.file_ids);
    free(builder.parsed);
    return has_memory;
}
