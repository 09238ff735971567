// HLSL's types as a debugger is to show them. Each has the structure of its IR type, with the source's names and signs.
#include "sema/lower/debug.h"

// A debugger finds a member by its number, so bit-fields are shown as the integer that they share: "a:3 b:5".
static const char *member_name(Arena *arena, const Record *record, uint32_t member, uint32_t *next_field) {
    const char *name = NULL;
    for (; *next_field < record->fields.count && record->fields.items[*next_field]->member <= member; ++*next_field) {
        const Variable *field = record->fields.items[*next_field];
        const char *own = field->is_base ? type_name(arena, field->type) : field->name ? field->name->text : "";
        if (field->is_bit_field)
            own = arena_format(arena, "%s:%u", own, field->bit_width);
        if (field->bit_width > 0 || name == NULL)
            name = name != NULL ? arena_format(arena, "%s %s", name, own) : own;
    }
    return name;
}

static IrType describe_struct(Arena *arena, Map *known, const Type *type) {
    const Record *record = type->record;
    IrMember *members = ARENA_ARRAY(arena, IrMember, record->members.count);
    for (uint32_t i = 0, next_field = 0; i < record->members.count; i++)
        members[i] = (IrMember){.type = describe_type(arena, known, record->members.items[i]->type),
                                .name = member_name(arena, record, i, &next_field),
                                .location = record->members.items[i]->location};
    return (IrType){
        .kind = IR_TYPE_STRUCT, .count = record->members.count, .members = members, .name = type_name(arena, type)};
}

static IrType describe_numeric(Arena *arena, Map *known, const Type *type) {
    const ScalarInfo *info = &scalar_infos[type->scalar];
    if (has_rows(type))
        return (IrType){.kind = info->is_float ? IR_TYPE_MATRIX : IR_TYPE_ARRAY,
                        .count = type->rows,
                        .element = describe_type(arena, known, vector_type(type->scalar, type->columns))};
    if (type->leaf_count > 1)
        return (IrType){.kind = IR_TYPE_VECTOR,
                        .count = type->leaf_count,
                        .element = describe_type(arena, known, scalar_type(type->scalar))};
    IrTypeKind kind = type->scalar == SCALAR_BOOL ? IR_TYPE_BOOL : info->is_float ? IR_TYPE_FLOAT : IR_TYPE_INT;
    return (IrType){.kind = kind, .width = info->width, .is_signed = info->is_signed, .name = info->name};
}

static IrType describe_new_type(Arena *arena, Map *known, const Type *type) {
    if (is_numeric(type))
        return describe_numeric(arena, known, type);
    if (type->kind == TYPE_ARRAY || is_patch(type))
        return (IrType){
            .kind = IR_TYPE_ARRAY, .count = type->length, .element = describe_type(arena, known, type->element)};
    if (type->kind == TYPE_STRUCT)
        return describe_struct(arena, known, type);
    return (IrType){.kind = type->kind == TYPE_VOID ? IR_TYPE_VOID : IR_TYPE_FOREIGN, .name = type_name(arena, type)};
}

const IrType *describe_type(Arena *arena, Map *known, const Type *type) {
    IrType *description = map_find(known, pointer_key(type));
    if (description == NULL) {
        description = ARENA_NEW(arena, IrType);
        *description = describe_new_type(arena, known, type);
        *map_slot(known, arena, pointer_key(type)) = description;
    }
    return description;
}
