// Compares and hashes instructions, and describes larger pieces of code.
#include "passes/analysis/likeness.h"

// What an instruction refers to beside its operands.
static uint64_t target_of(const IrValue *instruction) {
    return instruction->op == IR_CALL      ? pointer_key(instruction->callee)
           : instruction->op == IR_FOREIGN ? pointer_key(instruction->foreign)
                                           : 0;
}

bool has_same_form(const IrValue *one, const IrValue *other) {
    bool is_same = one->op == other->op && one->type == other->type && one->operand_count == other->operand_count &&
                   one->literal_count == other->literal_count && target_of(one) == target_of(other);
    for (uint32_t i = 0; is_same && i < one->literal_count; i++)
        is_same = one->literals[i] == other->literals[i];
    return is_same;
}

uint64_t hash_form(const IrValue *instruction) {
    uint64_t hash =
        hash_combine(hash_combine(instruction->op, (uint64_t)instruction->type->id << 32), instruction->operand_count);
    for (uint32_t i = 0; i < instruction->literal_count; i++)
        hash = hash_combine(hash, instruction->literals[i]);
    return instruction->op == IR_CALL ? hash_combine(hash, instruction->callee->body->last->id) : hash;
}

bool operands_start_alike(const IrValue *one, const IrValue *other, uint32_t count) {
    bool is_same = one->operand_count >= count;
    for (uint32_t i = 0; is_same && i < count; i++)
        is_same = ir_operand(one, i) == ir_operand(other, i);
    return is_same;
}

bool is_same_operation(const IrValue *one, const IrValue *other) {
    bool is_same = has_same_form(one, other);
    bool is_exchanged = is_same && ir_has_trait(one, IR_COMMUTES) && ir_operand(one, 0) != ir_operand(other, 0);
    for (uint32_t i = 0; is_same && i < one->operand_count; i++)
        is_same = ir_operand(one, i) == ir_operand(other, is_exchanged && i < 2 ? 1 - i : i);
    return is_same;
}

// Ids take half a word, so two operands are hashed at once.
uint64_t hash_operation(const IrValue *instruction) {
    uint32_t count = instruction->operand_count;
    uint64_t hash = hash_combine((uint64_t)instruction->type->id << 32, (uint64_t)count << 16 | instruction->op);
    for (uint32_t i = 0; i < count; i += 2) {
        uint64_t one = ir_operand(instruction, i)->id, other = i + 1 < count ? ir_operand(instruction, i + 1)->id : 0;
        bool is_exchanged = i == 0 && ir_has_trait(instruction, IR_COMMUTES) && one < other;
        hash = hash_combine(hash, is_exchanged ? other << 32 | one : one << 32 | other);
    }
    for (uint32_t i = 0; i < instruction->literal_count; i++)
        hash = hash_combine(hash, instruction->literals[i]);
    return instruction->op == IR_CALL ? hash_combine(hash, instruction->callee->body->last->id) : hash;
}

static void define(Shape *shape, const IrValue *value) {
    add_word(shape, (uint64_t)value->type->id << 32 | (uint64_t)value->op << 16 | value->flags);
    shape->numbers.arena = shape->arena;
    value_cell(&shape->numbers, value)->number = ++shape->count;
}

void describe_definitions(Shape *shape, IrValueList values) {
    add_word(shape, values.count);
    FOR_EACH(value, values)
        define(shape, *value);
}

static void describe_regions(Shape *shape, const IrControl *control) {
    add_word(shape, control->regions.count);
    FOR_EACH(region, control->regions) {
        add_word(shape, (uint64_t)(*region)->case_values.count << 1 | (*region)->is_default);
        FOR_EACH(value, (*region)->case_values)
            add_word(shape, *value);
        describe_definitions(shape, (*region)->entry.phis);
        IR_FOR_EACH(instruction, *region)
            describe_instruction(shape, instruction);
    }
    describe_definitions(shape, control->results.phis);
}

void describe_instruction(Shape *shape, IrValue *instruction) {
    shape->is_refused = shape->is_refused || (shape->admits != NULL && !shape->admits(shape, instruction));
    if (shape->is_refused)
        return;
    define(shape, instruction);
    add_word(shape, target_of(instruction));
    add_word(shape, (uint64_t)instruction->operand_count << 32 | instruction->literal_count);
    for (uint32_t i = 0; i < instruction->literal_count; i++)
        add_word(shape, instruction->literals[i]);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        if (number_in(shape, operand) != 0)
            add_word(shape, (uint64_t)number_in(shape, operand) << SHAPE_KIND_BITS | SHAPE_INSIDER);
        else if (shape->describe_outsider != NULL)
            shape->describe_outsider(shape, &instruction->operands[i]);
        else
            add_word(shape, (uint64_t)operand->id << SHAPE_KIND_BITS | SHAPE_FIXED);
    }
    if (ir_has_trait(instruction, IR_HAS_REGIONS))
        describe_regions(shape, instruction->control);
}

bool is_same_shape(const Shape *one, const Shape *other) {
    return one->words.count == other->words.count &&
           memcmp(one->words.items, other->words.items, one->words.count * sizeof(uint64_t)) == 0;
}
