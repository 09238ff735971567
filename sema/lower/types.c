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

static const IrType *lower_new_type(Lowering *lowering, const Type *type) {
    if (is_numeric(type))
        return lower_numeric(lowering->module, type);
    if (type->kind == TYPE_ARRAY || is_patch(type))
        return ir_array_type(lowering->module, lower_type(lowering, type->element), type->length);
    if (type->kind == TYPE_STRUCT)
        return lower_struct(lowering, type->record);
    return type->kind == TYPE_OBJECT ? lower_object_type(lowering, type) : ir_void_type(lowering->module);
}

const IrType *lower_type(Lowering *lowering, const Type *type) {
    const IrType *lowered = map_find(&lowering->types, pointer_key(type));
    if (lowered == NULL) {
        lowered = lower_new_type(lowering, type);
        *map_slot(&lowering->types, lowering->arena, pointer_key(type)) = (void *)lowered;
    }
    return lowered;
}
