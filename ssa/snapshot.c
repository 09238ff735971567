// Every list starts with its length, and what may be absent with a zero or a one, so that no two modules give the same
// bytes. A field that is added to the IR must be added here; tests/ssa/snapshot_test.c notices one.
#include "ssa/snapshot.h"

enum { BUFFER_SIZE = 4096, LONGEST_NUMBER = 11 };

typedef struct Writer {
    Text *snapshot;
    Map function_places; // in the module's list
    const IrModule *module;
    size_t length;
    char buffer[BUFFER_SIZE];
} Writer;

static void flush(Writer *writer) {
    text_append_bytes(writer->snapshot, writer->buffer, writer->length);
    writer->length = 0;
}

// Seven bits to a byte. Most numbers take one or two, and which is hard to predict.
static inline void put(Writer *writer, uint64_t number) {
    if (writer->length > BUFFER_SIZE - LONGEST_NUMBER)
        flush(writer);
    size_t length = writer->length;
    for (; number >= 0x4000; number >>= 7)
        writer->buffer[length++] = (char)(number | 0x80);
    bool takes_two = number >= 0x80;
    writer->buffer[length] = (char)((number & 0x7F) | (uint64_t)takes_two << 7);
    writer->buffer[length + 1] = (char)(number >> 7);
    writer->length = length + 1 + takes_two;
}

static inline void put_distance(Writer *writer, uint32_t from, const IrValue *to) {
    uint32_t distance = (to != NULL ? to->id + 1 : 0) - from;
    put(writer, distance << 1 ^ (0 - (distance >> 31))); // with the sign in the lowest bit
}

static void put_numbers(Writer *writer, const uint32_t *numbers, uint32_t count) {
    put(writer, count);
    for (uint32_t index = 0; index < count; index++)
        put(writer, numbers[index]);
}

#define PUT_FIELDS(writer, ...) \
    put_numbers(writer, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static void put_text(Writer *writer, const char *text) {
    put(writer, text != NULL);
    if (text == NULL)
        return;
    flush(writer);
    text_append_bytes(writer->snapshot, text, strlen(text) + 1);
}

static uint32_t type_number(const IrType *type) {
    return type != NULL ? type->id + 1 : 0;
}

static uint32_t value_number(const IrValue *value) {
    return value != NULL ? value->id + 1 : 0;
}

static uint32_t global_number(const IrGlobal *global) {
    return global != NULL ? value_number(global->value) : 0;
}

static void put_function_number(Writer *writer, const IrFunction *function) {
    IrFunction *const *place = map_find(&writer->function_places, pointer_key(function));
    assert(place != NULL);
    put(writer, (uint64_t)(place - writer->module->functions.items));
}

// ---- Types

static void put_decorations(Writer *writer, IrDecorations decorations) {
    put(writer, decorations.count);
    FOR_EACH(decoration, decorations) {
        PUT_FIELDS(writer, decoration->kind, decoration->takes_ids);
        put_numbers(writer, decoration->literals.items, decoration->literals.count);
        put_text(writer, decoration->text);
    }
}

static void put_member(Writer *writer, const IrMember *member) {
    PUT_FIELDS(writer, type_number(member->type), member->has_offset, member->is_row_major, member->offset,
               member->matrix_stride);
    put_text(writer, member->name);
    put_decorations(writer, member->decorations);
}

static void put_type(Writer *writer, const IrType *type) {
    const IrImage *image = &type->image;
    PUT_FIELDS(writer, type->kind, type->width, type->count, type_number(type->element), type->storage, type->alignment,
               image->dimension, image->is_arrayed, image->is_multisampled, image->is_storage, image->format,
               type->foreign_opcode, type->is_signed, type->is_block, type->stride, type_number(type->value));
    put_text(writer, type->name);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++)
        put_member(writer, &type->members[index]);
    for (uint32_t index = 0; type->kind == IR_TYPE_FOREIGN && index < type->count; index++) {
        const IrForeignOperand *operand = &type->foreign_operands[index];
        PUT_FIELDS(writer, type_number(operand->type), value_number(operand->constant), operand->literal);
    }
}

// ---- Values

static void put_value(Writer *writer, const IrValue *value);

static void put_values(Writer *writer, IrValueList values) {
    put(writer, values.count);
    FOR_EACH(value, values)
        put_value(writer, *value);
}

static void put_region(Writer *writer, const IrRegion *region) {
    put_values(writer, region->entry.phis);
    put(writer, (uint64_t)region->case_values.count << 1 | region->is_default);
    FOR_EACH(value, region->case_values)
        put(writer, *value);
    IR_FOR_EACH(instruction, region)
        put_value(writer, instruction);
    put(writer, value_number(NULL));
}

static void put_foreign(Writer *writer, const IrValue *instruction) {
    put(writer, instruction->foreign->opcode);
    put_text(writer, instruction->foreign->instruction_set);
    for (uint32_t index = 0; index < instruction->operand_count + instruction->literal_count; index++)
        put(writer, instruction->foreign->is_literal[index]);
}

static void put_payload(Writer *writer, const IrValue *value) {
    switch (value->op) {
    case IR_GLOBAL:
    case IR_SPECIALIZATION_CONSTANT:
    case IR_PHI: break; // they point back at what holds them
    case IR_CALL: put_function_number(writer, value->callee); break;
    case IR_FOREIGN: put_foreign(writer, value); break;
    case IR_STRING:
    case IR_VARIABLE:
    case IR_PARAMETER: put_text(writer, value->text); break;
    case IR_IF:
    case IR_LOOP:
    case IR_SWITCH:
        put_values(writer, value->control->results.phis);
        put(writer, value->control->regions.count);
        FOR_EACH(region, value->control->regions)
            put_region(writer, *region);
        break;
    default: assert(value->op == IR_CONSTANT || value->bits == 0); put(writer, value->bits);
    }
}

// Other values are written as their distances from this one, which are short.
static void put_value(Writer *writer, const IrValue *value) {
    uint32_t number = value_number(value);
    put(writer, number);
    put(writer, (uint64_t)value->flags << 16 | value->op);
    put(writer, type_number(value->type));
    put(writer, value->operand_count);
    for (uint32_t index = 0; index < value->operand_count; index++)
        put_distance(writer, number, value->operands[index].value);
    put(writer, value->use_count);
    for (const IrUse *use = value->uses; use != NULL; use = use->next) {
        put_distance(writer, number, use->user);
        put(writer, (uint64_t)(use - use->user->operands));
    }
    put_numbers(writer, value->literals, value->literal_count);
    put_payload(writer, value);
}

// ---- The module

static void put_global(Writer *writer, const IrGlobal *global) {
    put_value(writer, global->value);
    put_text(writer, global->name);
    put_text(writer, global->semantic);
    put_decorations(writer, global->decorations);
    PUT_FIELDS(writer, type_number(global->declared_type), global_number(global->counter),
               global_number(global->wide_view), global->heap, global->is_kept, global->is_read_only);
}

static void put_function(Writer *writer, const IrFunction *function) {
    put_text(writer, function->name);
    PUT_FIELDS(writer, type_number(function->result_type), function->is_exported, function->never_inline,
               function->absent_effects);
    put_values(writer, function->parameters);
    put_region(writer, function->body);
}

static void put_entry_point(Writer *writer, const IrEntryPoint *entry) {
    put_text(writer, entry->name);
    put_function_number(writer, entry->function);
    PUT_FIELDS(writer, entry->model, entry->modes.count, entry->interface.count);
    FOR_EACH(mode, entry->modes) {
        PUT_FIELDS(writer, mode->mode, mode->operands.count);
        put_numbers(writer, mode->literals.items, mode->literals.count);
        FOR_EACH(operand, mode->operands)
            put(writer, value_number(*operand));
    }
    FOR_EACH(global, entry->interface)
        put(writer, global_number(*global));
}

static void put_formula(Writer *writer, const IrFormula *formula) {
    put(writer, formula != NULL);
    if (formula == NULL)
        return;
    PUT_FIELDS(writer, value_number(formula->leaf), formula->opcode, type_number(formula->type));
    for (size_t index = 0; index < COUNT_OF(formula->operands); index++)
        put_formula(writer, formula->operands[index]);
}

void ir_take_snapshot(const IrModule *module, Text *snapshot) {
    Writer writer = {.snapshot = snapshot, .module = module};
    FOR_EACH(function, module->functions)
        *map_slot(&writer.function_places, snapshot->arena, pointer_key(*function)) = function;
    put(&writer, module->operand_count);
    PUT_FIELDS(&writer, module->value_count, module->all_types.count, module->extensions.count, module->globals.count,
               module->functions.count, module->entry_points.count);
    put_numbers(&writer, module->capabilities.items, module->capabilities.count);
    FOR_EACH(extension, module->extensions)
        put_text(&writer, *extension);
    put(&writer, module->specialized_lengths.count);
    FOR_EACH(length, module->specialized_lengths)
        put_formula(&writer, (*length)->formula);
    FOR_EACH(type, module->all_types)
        put_type(&writer, *type);
    put_values(&writer, module->all_constants);
    FOR_EACH(global, module->globals)
        put_global(&writer, *global);
    FOR_EACH(function, module->functions)
        put_function(&writer, *function);
    FOR_EACH(entry, module->entry_points)
        put_entry_point(&writer, *entry);
    flush(&writer);
}
