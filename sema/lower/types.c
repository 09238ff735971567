// HLSL's types as the IR's value types.
#include "sema/lower/builtins/builtins.h"
#include "sema/lower/interface/interface.h"

static const IrType *lower_numeric(IrModule *module, const Type *type) {
    const ScalarInfo *info = &scalar_infos[type->scalar];
    const IrType *scalar = type->scalar == SCALAR_BOOL ? ir_bool_type(module)
                           : info->is_float            ? ir_float_type(module, info->width)
                                                       : ir_int_type(module, info->width);
    if (is_long_vector(type))
        return ir_array_type(module, scalar, type->columns);
    if (!has_rows(type))
        return ir_vector_type(module, scalar, type->leaf_count);
    const IrType *row = ir_vector_type(module, scalar, type->columns);
    return info->is_float ? ir_matrix_type(module, row, type->rows) : ir_array_type(module, row, type->rows);
}

static const IrType *lower_struct(Lowering *lowering, const Record *record) {
    const IrType **members = ARENA_ARRAY(lowering->arena, const IrType *, record->members.count);
    for (uint32_t i = 0; i < record->members.count; i++) {
        members[i] = lower_type(lowering, record->members.items[i]->type);
        apply_inline_requirements(lowering, &record->members.items[i]->attributes);
    }
    return ir_struct_type(lowering->module, members, record->members.count);
}

static const IrFormula *new_formula(Lowering *lowering, IrFormula formula) {
    return arena_copy(lowering->module->arena, &formula, sizeof formula);
}

static const IrFormula *lower_formula(Lowering *lowering, const SpecializedLength *length) {
    const Type *type = scalar_type(length->scalar);
    if (length->constant != NULL)
        return new_formula(lowering, (IrFormula){.leaf = external_place(lowering, length->constant).value});
    if (length->operands[0] == NULL)
        return new_formula(
            lowering, (IrFormula){.leaf = lower_constant(lowering, type, (Scalar){.integer = length->by_default})});
    IrFormula formula = {.opcode = SpvOpSelect, .type = lower_type(lowering, type)};
    for (size_t i = 0; i < COUNT_OF(length->operands) && length->operands[i] != NULL; i++)
        formula.operands[i] = lower_formula(lowering, length->operands[i]);
    if (length->operands[2] != NULL)
        return new_formula(lowering, formula);
    if (length->operation == OPERATOR_SHIFT_LEFT || length->operation == OPERATOR_SHIFT_RIGHT) {
        const IrFormula *mask = new_formula(lowering, (IrFormula){.leaf = ir_constant_int32(lowering->module, 31)});
        formula.operands[1] = new_formula(
            lowering,
            (IrFormula){.opcode = SpvOpBitwiseAnd, .type = formula.type, .operands = {formula.operands[1], mask}});
    }
    formula.opcode = (SpvOp)ir_opcodes[op_for(length->operation, length->scalar)].spirv;
    if (operator_class(length->operation) == OPERATORS_COMPARISON)
        formula.type = ir_bool_type(lowering->module);
    return new_formula(lowering, formula);
}

uint32_t lower_length(Lowering *lowering, const Type *array) {
    if (array->kind != TYPE_ARRAY || array->specialized == NULL)
        return array->length;
    const uint32_t *known = map_find(&lowering->lengths, pointer_key(array->specialized));
    if (known != NULL)
        return *known;
    uint32_t count = ir_add_specialized_length(lowering->module,
                                               (IrLength){lower_formula(lowering, array->specialized), array->length});
    *map_slot(&lowering->lengths, lowering->arena, pointer_key(array->specialized)) =
        arena_copy(lowering->arena, &count, sizeof count);
    return count;
}

void require_known_length(Lowering *lowering, const Type *type, SourceLocation location) {
    if (type->holds_specialized)
        report_fatal(
            lowering->context, location,
            "this needs each element of '%s', but specialization constants decide how many there are; use a loop",
            type_name(lowering->arena, type));
}

bool has_zero(const Type *type) {
    type = without_arrays(type);
    if (!type->holds_objects || type->kind != TYPE_STRUCT)
        return !type->holds_objects || is_cooperative_matrix(type);
    FOR_EACH(member, type->record->members) {
        if (!has_zero((*member)->type))
            return false;
    }
    return true;
}

static const IrType *lower_new_type(Lowering *lowering, const Type *type) {
    if (is_numeric(type))
        return lower_numeric(lowering->module, type);
    if (type->kind == TYPE_ARRAY || is_patch(type))
        return ir_array_type(lowering->module, lower_type(lowering, type->element), lower_length(lowering, type));
    if (type->kind == TYPE_STRUCT)
        return lower_struct(lowering, type->record);
    return type->kind == TYPE_OBJECT ? lower_object_type(lowering, type) : ir_void_type(lowering->module);
}

static const IrType *with_sign_of(IrModule *module, const IrType *lowered, const Type *type) {
    if (!is_numeric(type) || !scalar_infos[type->scalar].is_signed || ir_scalar_type(lowered)->kind != IR_TYPE_INT)
        return lowered;
    IrType description = *lowered;
    description.value = NULL;
    if (lowered->kind == IR_TYPE_VECTOR)
        description.element = with_sign_of(module, lowered->element, type);
    else
        description.is_signed = true;
    return ir_intern_type(module, &description);
}

// Makes the memory type that tells the emitter which parts are signed in the source: see emit/source_signs.c.
static void record_signs(Lowering *lowering, const Type *type, const IrType *lowered) {
    IrType description = *lowered;
    description.value = NULL;
    if (type->kind == TYPE_STRUCT) {
        IrMember *members = ARENA_ARRAY(lowering->arena, IrMember, lowered->count);
        for (uint32_t i = 0; i < lowered->count; i++)
            members[i].type =
                with_sign_of(lowering->module, lowered->members[i].type, type->record->members.items[i]->type);
        description.members = members;
    } else {
        description.element = with_sign_of(lowering->module, lowered->element, is_numeric(type) ? type : type->element);
    }
    ir_intern_type(lowering->module, &description);
}

const IrType *lower_type(Lowering *lowering, const Type *type) {
    const IrType *lowered = map_find(&lowering->types, pointer_key(type));
    if (lowered == NULL) {
        lowered = lower_new_type(lowering, type);
        if (lowering->options->level == LEVEL_NONE && ir_is_aggregate(lowered) && type->kind != TYPE_OBJECT)
            record_signs(lowering, type, lowered);
        *map_slot(&lowering->types, lowering->arena, pointer_key(type)) = (void *)lowered;
    }
    return lowered;
}
