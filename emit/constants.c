// Constants and strings. Each is written when it is first needed, or once its sign is settled.
#include "emit/emitter.h"

void put_number(Section *section, const IrType *form, uint64_t bits) {
    uint64_t sign = form->is_signed ? UINT64_C(1) << (form->width - 1) : 0;
    bits = (bits ^ sign) - sign;
    put_literal(section, (uint32_t)bits);
    if (form->width > 32)
        put_literal(section, (uint32_t)(bits >> 32));
}

Section *begin_declaration(Emitter *emitter, SpvOp opcode, const IrType *form, Id id) {
    Id type = type_id(emitter, form);
    Section *section = writer_begin(&emitter->writer, SECTION_DECLARATIONS, opcode);
    put_id(section, type);
    put_result(section, id);
    return section;
}

// OpConstantNull is a word shorter, but only OpConstant may select a member, name a scope, and the like.
static bool needs_literal(const IrValue *zero) {
    IR_FOR_EACH_USE(use, zero) {
        const IrValue *user = use->user;
        bool is_plain = ir_has_trait(user, IR_LANEWISE | IR_EXITS | IR_HAS_REGIONS | IR_IS_CONSTANT) ||
                        user->op == IR_CALL || user->op == IR_CONSTRUCT || user->op == IR_INSERT ||
                        user->op == IR_STORE || user->op == IR_FETCH || user->op == IR_IMAGE_LEVEL_SIZE;
        if (!is_plain)
            return true;
    }
    return zero->use_count == 0;
}

static void write_composite(Emitter *emitter, const IrValue *constant, const IrType *form, Id id) {
    Id *parts = ARENA_ARRAY(emitter->arena, Id, form->count);
    for (uint32_t index = 0; index < form->count; index++)
        parts[index] = constant_id(emitter, ir_constant_part(emitter->module, (IrValue *)constant, index),
                                   ir_part_type(form, index));
    put_ids(begin_declaration(emitter, SpvOpConstantComposite, form, id), parts, form->count);
}

static void write_constant(Emitter *emitter, const IrValue *constant, const IrType *form, Id id) {
    // A pointer has no null constant. Lowering makes no use of one, so this stands for a pointer that is never set.
    if (form->kind == IR_TYPE_POINTER) {
        begin_declaration(emitter, SpvOpUndef, form, id);
    } else if (constant->op == IR_CONSTANT_COMPOSITE || type_holds(form, IR_TYPE_POINTER)) {
        write_composite(emitter, constant, form, id);
    } else if (form->kind == IR_TYPE_BOOL) {
        begin_declaration(emitter, constant->bits != 0 ? SpvOpConstantTrue : SpvOpConstantFalse, form, id);
    } else if (constant->bits != 0 || (form->kind == IR_TYPE_INT && needs_literal(constant))) {
        put_number(begin_declaration(emitter, SpvOpConstant, form, id), form, constant->bits);
    } else {
        begin_declaration(emitter, SpvOpConstantNull, form, id);
    }
}

static uint64_t constant_key(const IrValue *constant, const IrType *form) {
    return (uint64_t)(constant->id + 1) << 32 | (form != NULL ? form->id + 1 : 0);
}

static Id find_id(const Map *map, uint64_t key) {
    const Id *id = map_find(map, key);
    return id != NULL ? *id : 0;
}

static Id add_id(Emitter *emitter, Map *map, uint64_t key) {
    Id id = writer_new_id(&emitter->writer);
    *map_slot(map, emitter->arena, key) = arena_copy(emitter->arena, &id, sizeof id);
    return id;
}

Id constant_id(Emitter *emitter, const IrValue *constant, const IrType *form) {
    if (constant->op == IR_UNDEFINED)
        constant = ir_constant_zero(emitter->module, constant->type);
    if (form == NULL && ir_scalar_type(constant->type)->kind != IR_TYPE_INT)
        form = form_of(emitter, constant);
    if (form != NULL)
        form = canonical_type(emitter, form);
    if (form != NULL && form->kind == IR_TYPE_INT && constant->type->kind == IR_TYPE_BOOL)
        constant = ir_constant_bits(emitter->module, form, constant->bits);
    Id id = find_id(&emitter->constants, constant_key(constant, form));
    if (id != 0)
        return id;
    id = add_id(emitter, &emitter->constants, constant_key(constant, form));
    if (form != NULL)
        write_constant(emitter, constant, form, id);
    else
        LIST_PUSH(emitter->arena, emitter->unsettled_constants, (IrValue *)constant);
    return id;
}

void spell_out_constant(Emitter *emitter, const IrValue *constant, const IrType *form) {
    if (constant->op == IR_UNDEFINED)
        constant = ir_constant_zero(emitter->module, constant->type);
    form = canonical_type(emitter, form);
    if (find_id(&emitter->constants, constant_key(constant, form)) != 0)
        return;
    for (uint32_t index = 0; ir_is_composite(form) && index < form->count; index++)
        spell_out_constant(emitter, ir_constant_part(emitter->module, (IrValue *)constant, index), form->element);
    Id id = add_id(emitter, &emitter->constants, constant_key(constant, form));
    if (ir_is_composite(form))
        write_composite(emitter, constant, form, id);
    else
        put_number(begin_declaration(emitter, SpvOpConstant, form, id), form, constant->bits);
}

Id number_id(Emitter *emitter, uint32_t number) {
    return constant_id(emitter, ir_constant_int32(emitter->module, number), NULL);
}

// Roughly the words that writing the constant in this form would add.
static uint32_t missing_words(Emitter *emitter, const IrValue *constant, const IrType *form) {
    if (find_id(&emitter->constants, constant_key(constant, form)) != 0)
        return 0;
    uint32_t words = emitted_type(emitter, form)->id != 0 ? 4 : 8;
    for (uint32_t index = 0; index < constant->operand_count; index++)
        words += missing_words(emitter, ir_operand(constant, index), form->element);
    return words;
}

static void settle_constant(Emitter *emitter, const IrValue *constant) {
    const IrType *preferred = with_spirv_sign(emitter, constant->type, emitter->prefers_signed);
    const IrType *other = with_spirv_sign(emitter, constant->type, !emitter->prefers_signed);
    bool is_other_cheaper = missing_words(emitter, constant, other) < missing_words(emitter, constant, preferred);
    Id id = constant_id(emitter, constant, is_other_cheaper ? other : preferred);
    writer_alias(&emitter->writer, find_id(&emitter->constants, constant_key(constant, NULL)), id);
}

// Vectors go first, since they fix the signs of their lanes.
void settle_constants(Emitter *emitter) {
    FOR_EACH(constant, emitter->unsettled_constants) {
        if ((*constant)->op != IR_CONSTANT)
            settle_constant(emitter, *constant);
    }
    FOR_EACH(constant, emitter->unsettled_constants) {
        if ((*constant)->op == IR_CONSTANT)
            settle_constant(emitter, *constant);
    }
}

Id string_id(Emitter *emitter, const char *text) {
    uint64_t key = intern(emitter->context, text)->id;
    Id id = find_id(&emitter->strings, key);
    if (id == 0) {
        id = add_id(emitter, &emitter->strings, key);
        Section *section = writer_begin(&emitter->writer, SECTION_STRINGS, SpvOpString);
        put_result(section, id);
        put_string(section, text);
    }
    return id;
}
