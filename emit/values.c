// The ids of operands, converted where a user needs another form, and the decorations of results.
#include "base/limits.h"
#include "emit/emitter.h"

Section *begin_value(Emitter *emitter, SpvOp opcode, const IrType *form, Id *result) {
    Id type = type_id(emitter, form);
    Section *section = writer_begin(&emitter->writer, SECTION_BLOCKS, opcode);
    *result = writer_new_id(&emitter->writer);
    put_id(section, type);
    put_result(section, *result);
    return section;
}

static Id write_value(Emitter *emitter, SpvOp opcode, const IrType *form, const Id *operands, uint32_t count) {
    Id result;
    put_ids(begin_value(emitter, opcode, form, &result), operands, count);
    return result;
}

// OpCopyLogical sees through layouts and nothing else. Both types are canonical.
static bool match_logically(const IrType *from, const IrType *to) {
    if (from == to)
        return true;
    if (from->kind != to->kind || (from->kind != IR_TYPE_ARRAY && from->kind != IR_TYPE_STRUCT))
        return false;
    uint32_t distinct_parts = from->kind == IR_TYPE_ARRAY ? 1 : from->count;
    for (uint32_t index = 0; index < distinct_parts; index++) {
        // Mesa 22 refuses the copy if the members' names differ.
        if (from->kind == IR_TYPE_STRUCT && from->members[index].name != to->members[index].name)
            return false;
        if (!match_logically(ir_part_type(from, index), ir_part_type(to, index)))
            return false;
    }
    return true;
}

static Id convert_parts(Emitter *emitter, Id id, const IrType *from, const IrType *to) {
    // Here one instruction becomes any number, so the check of the finished module could come too late.
    if (emitter->writer.aliases.count + (uint64_t)to->count > LIMIT_IDS)
        report_fatal(emitter->context, emitter->location, "the module passes SPIR-V's limit of %d ids", LIMIT_IDS);
    Id *parts = ARENA_ARRAY(emitter->arena, Id, to->count);
    for (uint32_t index = 0; index < to->count; index++) {
        Section *section = begin_value(emitter, SpvOpCompositeExtract, ir_part_type(from, index), &parts[index]);
        put_id(section, id);
        put_literal(section, index);
        parts[index] = convert_form(emitter, parts[index], ir_part_type(from, index), ir_part_type(to, index));
    }
    return write_value(emitter, SpvOpCompositeConstruct, to, parts, to->count);
}

static Id filled_id(Emitter *emitter, const IrType *form, uint64_t bits) {
    return constant_id(emitter, ir_constant_bits(emitter->module, form, bits), form);
}

static Id convert_lanes(Emitter *emitter, Id id, const IrType *from, const IrType *to) {
    if (ir_scalar_type(to)->kind == IR_TYPE_BOOL)
        return write_value(emitter, SpvOpINotEqual, to, (Id[]){id, filled_id(emitter, from, 0)}, 2);
    if (ir_scalar_type(from)->kind != IR_TYPE_BOOL)
        return write_value(emitter, SpvOpBitcast, to, &id, 1);
    Id one = filled_id(emitter, to, 1);
    return write_value(emitter, SpvOpSelect, to, (Id[]){id, one, filled_id(emitter, to, 0)}, 3);
}

static void note_logical_copy(Emitter *emitter, const IrType *type) {
    type = ir_without_arrays(type);
    if (type->kind != IR_TYPE_STRUCT || emitted_type(emitter, type)->is_copied_logically)
        return;
    emitted_type(emitter, type)->is_copied_logically = true;
    for (uint32_t index = 0; index < type->count; index++)
        note_logical_copy(emitter, type->members[index].type);
}

Id convert_form(Emitter *emitter, Id id, const IrType *from, const IrType *to) {
    from = canonical_type(emitter, from);
    to = canonical_type(emitter, to);
    if (from == to)
        return id;
    if (from->is_opaque) {
        report_error(emitter->context, emitter->location, "resources of different formats or layouts meet here");
        return id;
    }
    if (!ir_is_composite(from) || (from->kind == IR_TYPE_VECTOR && to->kind == IR_TYPE_VECTOR))
        return convert_lanes(emitter, id, from, to);
    if (!targets_at_least(emitter, 4) || !match_logically(from, to))
        return convert_parts(emitter, id, from, to);
    note_logical_copy(emitter, from->value);
    return write_value(emitter, SpvOpCopyLogical, to, &id, 1);
}

// SPIR-V wants a sampled image made in the block that uses it.
static Id sampled_image_id(Emitter *emitter, const IrValue *value) {
    EmittedValue *emitted = &emitter->values[value->id];
    if (emitted->block != emitter->block) {
        emitted->id = write_value(emitter, SpvOpSampledImage, form_of(emitter, value), operand_ids(emitter, value), 2);
        emitted->block = emitter->block;
        decorate_value(emitter, value, emitted->id);
    }
    return emitted->id;
}

static Id unconverted_id(Emitter *emitter, const IrValue *value) {
    switch (value->op) {
    case IR_STRING: return string_id(emitter, value->text);
    case IR_GLOBAL:
    case IR_SPECIALIZATION_CONSTANT: return global_id(emitter, value);
    case IR_SAMPLED_IMAGE: return sampled_image_id(emitter, value);
    default: return emitter->values[value->id].id;
    }
}

// It serves until the current region ends.
static Id remember_conversion(Emitter *emitter, uint64_t key, Id converted) {
    *map_slot(&emitter->conversions, emitter->arena, key) = arena_copy(emitter->arena, &converted, sizeof converted);
    LIST_PUSH(emitter->arena, emitter->conversion_keys, key);
    return converted;
}

Id value_id(Emitter *emitter, const IrValue *value, const IrType *form) {
    while (value->op == IR_MARK && value->type->is_opaque)
        value = ir_operand(value, 0);
    if (ir_is_constant(value) && value->type->is_opaque)
        report_error(emitter->context, emitter->location, "a resource is used before it has a value");
    if (ir_is_constant(value))
        return constant_id(emitter, value, form);
    Id id = unconverted_id(emitter, value);
    if (form == NULL || form == form_of(emitter, value))
        return id;
    uint64_t key = (uint64_t)id << 32 | canonical_type(emitter, form)->id;
    const Id *converted = map_find(&emitter->conversions, key);
    return converted != NULL
               ? *converted
               : remember_conversion(emitter, key, convert_form(emitter, id, form_of(emitter, value), form));
}

static bool has_precision(const IrValue *value) {
    return ir_scalar_type(value->type)->width == 32;
}

// GLSL takes an operation's precision from its operands, so SPIRV-Cross declares a twin of each one whose precision
// differs. It forgets the twin of a parameter, and puts that of a loop's phi out of scope; that of a copy is right.
static bool needs_copy_for_precision(const IrValue *instruction, const IrValue *operand) {
    if (((instruction->flags ^ operand->flags) & IR_RELAXED) == 0)
        return false;
    bool is_misplaced = operand->op == IR_PARAMETER || (operand->op == IR_PHI && operand->join->owner->op == IR_LOOP);
    return is_misplaced && has_precision(instruction) && has_precision(operand) &&
           ir_has_trait(instruction, IR_LANEWISE | IR_EXTENDED | IR_ROUNDS);
}

Id operand_id(Emitter *emitter, const IrValue *instruction, uint32_t index) {
    const IrValue *operand = ir_operand(instruction, index);
    Id id = value_id(emitter, operand, operand_form(emitter, instruction, index));
    if (!needs_copy_for_precision(instruction, operand) || id != unconverted_id(emitter, operand))
        return id;
    uint64_t key = (uint64_t)id << 32 | UINT32_MAX;
    const Id *copy = map_find(&emitter->conversions, key);
    return copy != NULL ? *copy
                        : remember_conversion(emitter, key,
                                              write_value(emitter, SpvOpCopyObject, form_of(emitter, operand), &id, 1));
}

void forget_conversions_after(Emitter *emitter, uint32_t count) {
    for (; emitter->conversion_keys.count > count; emitter->conversion_keys.count--)
        *map_slot(&emitter->conversions, emitter->arena, LIST_LAST(emitter->conversion_keys)) = NULL;
}

const IrValue *root_of(const IrValue *value) {
    while (value->op == IR_CHAIN || value->op == IR_MARK || value->op == IR_SAMPLED_IMAGE || value->op == IR_IMAGE_OF ||
           value->op == IR_TEXEL_POINTER || (value->op == IR_LOAD && value->type->is_opaque))
        value = ir_operand(value, 0);
    return value;
}

// Vulkan asks for NonUniform on the way from an array of descriptors to the access, and has no use for it elsewhere.
static bool picks_descriptor(Emitter *emitter, const IrValue *value) {
    const IrValue *root = root_of(value);
    if (root->op != IR_GLOBAL) {
        bool is_passed_in = root->op == IR_PARAMETER && (root->type->kind != IR_TYPE_POINTER ||
                                                         root->type->storage == SpvStorageClassUniformConstant);
        if (is_passed_in)
            require_capability(emitter, SpvCapabilityShaderNonUniform);
        return is_passed_in;
    }
    bool is_array =
        root->type->element->kind == IR_TYPE_ARRAY &&
        (is_heap_view(root) || ir_find_decoration(&root->global->decorations, SpvDecorationBinding) != NULL);
    if (is_array)
        require_for_non_uniform_index(emitter, root->type);
    return is_array || (value->op == IR_SAMPLED_IMAGE && picks_descriptor(emitter, ir_operand(value, 1)));
}

void decorate_value(Emitter *emitter, const IrValue *value, Id id) {
    if (value->flags == 0)
        return;
    if ((value->flags & IR_PRECISE) && (ir_has_trait(value, IR_ROUNDS) || value->op == IR_FMA))
        begin_decoration(emitter, id, SpvDecorationNoContraction);
    const IrType *type = value->op == IR_VARIABLE ? value->type->element : value->type;
    if ((value->flags & IR_RELAXED) && ir_scalar_type(type)->width == 32)
        begin_decoration(emitter, id, SpvDecorationRelaxedPrecision);
    if ((value->flags & IR_NON_UNIFORM) && value->type->is_opaque && picks_descriptor(emitter, value))
        begin_decoration(emitter, id, SpvDecorationNonUniform);
}
