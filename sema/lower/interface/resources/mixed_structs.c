// Tells the resources in a type from its data. In a global, the first become descriptors and the rest lies in a block.
#include "sema/lower/interface/resources/resources.h"

static Contents contents_of_struct(Lowering *lowering, const Type *type) {
    Contents *contents = map_find(&lowering->interface->contents, pointer_key(type));
    if (contents != NULL)
        return *contents;
    contents = ARENA_NEW(lowering->arena, Contents);
    FOR_EACH(member, type->record->members) {
        Contents inner = contents_of(lowering, (*member)->type);
        contents->has_data |= inner.has_data;
        contents->resource_count += inner.resource_count;
    }
    *map_slot(&lowering->interface->contents, lowering->arena, pointer_key(type)) = contents;
    return *contents;
}

Contents contents_of(Lowering *lowering, const Type *type) {
    if (type->kind == TYPE_ARRAY) {
        Contents contents = contents_of(lowering, type->element);
        contents.resource_count *= type->length > 0 ? type->length : 1;
        return contents;
    }
    if (type->kind == TYPE_STRUCT && type->holds_objects)
        return contents_of_struct(lowering, type);
    return register_class_of(type) != 0 ? (Contents){.resource_count = 1}
                                        : (Contents){.has_data = type->leaf_count > 0};
}

const Type *data_type_of(Lowering *lowering, const Type *type) {
    if (contents_of(lowering, type).resource_count == 0)
        return type;
    if (type->kind == TYPE_ARRAY)
        return array_type(&lowering->program->types, data_type_of(lowering, type->element), type->length);
    Record *data = map_find(&lowering->interface->data_types, pointer_key(type));
    if (data != NULL)
        return data->type;
    data = create_record(lowering->context, type->record->name, type->record->location);
    FOR_EACH(member, type->record->members) {
        if (!contents_of(lowering, (*member)->type).has_data)
            continue;
        Variable *field = arena_copy(lowering->arena, *member, sizeof **member);
        field->type = data_type_of(lowering, field->type);
        field->is_bit_field = false;
        LIST_PUSH(lowering->arena, data->fields, field);
    }
    complete_record(lowering->context, data);
    *map_slot(&lowering->interface->data_types, lowering->arena, pointer_key(type)) = data;
    return data->type;
}
