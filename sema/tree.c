// Questions about the typed tree, and the layout of a record's fields into members.
#include "sema/tree.h"

#include "base/limits.h"
#include "sema/constants.h"

const Annotations no_annotations;

const Attribute *find_attribute(const Attributes *attributes, const char *name) {
    FOR_EACH(attribute, *attributes) {
        if (name_is(attribute->name, name))
            return attribute;
    }
    return NULL;
}

static void report_argument(Context *context, const Attribute *attribute, uint32_t index, const char *kind) {
    if (index >= attribute->arguments.count)
        report_error(context, attribute->location, "'%s' attribute needs at least %u argument%s", attribute->name->text,
                     index + 1, index > 0 ? "s" : "");
    else if (attribute->arguments.items[index]->type->kind != TYPE_ERROR)
        report_error(context, attribute->arguments.items[index]->location, "argument %u of '%s' attribute must be %s",
                     index + 1, attribute->name->text, kind);
}

int64_t attribute_integer(Context *context, const Attribute *attribute, uint32_t index) {
    int64_t value;
    if (index < attribute->arguments.count && evaluate_integer(attribute->arguments.items[index], &value))
        return value;
    report_argument(context, attribute, index, "a constant integer");
    return 0;
}

const char *attribute_string(Context *context, const Attribute *attribute, uint32_t index) {
    if (index < attribute->arguments.count && attribute->arguments.items[index]->kind == EXPRESSION_STRING)
        return attribute->arguments.items[index]->string;
    report_argument(context, attribute, index, "a string");
    return "";
}

bool is_foreign_variable(const Variable *variable) {
    const Attributes *attributes = &variable->attributes;
    return attributes->count > 0 && (find_attribute(attributes, "vk::ext_storage_class") ||
                                     find_attribute(attributes, "vk::ext_builtin_input") ||
                                     find_attribute(attributes, "vk::ext_builtin_output"));
}

Variable *root_variable(const Expression *expression) {
    while (is_part(expression))
        expression = expression->operands[0];
    return expression->kind == EXPRESSION_VARIABLE ? expression->variable : NULL;
}

Record *create_record(Context *context, const Name *name, SourceLocation location) {
    Record *record = ARENA_NEW(context->arena, Record);
    *record = (Record){.name = name, .location = location, .type = &record->own_type};
    record->own_type = (Type){.kind = TYPE_STRUCT, .record = record};
    return record;
}

Variable *add_plain_field(Context *context, Record *record, const Name *name, const Type *type) {
    Variable *field = ARENA_NEW(context->arena, Variable);
    *field = (Variable){.name = name,
                        .location = record->location,
                        .storage = STORAGE_FIELD,
                        .type = type,
                        .annotations = &no_annotations,
                        .scope = record->scope};
    LIST_PUSH(context->arena, record->fields, field);
    return field;
}

// A bit-field joins the one before it if both have one type and the integer has room.
static bool shares_integer(const Variable *previous, const Variable *field) {
    if (previous == NULL || !previous->is_bit_field || !field->is_bit_field)
        return false;
    uint32_t width = scalar_infos[field->type->scalar].width;
    return field->type->scalar == previous->type->scalar && field->bit_width > 0 &&
           (uint32_t)(previous->bit_offset + previous->bit_width + field->bit_width) <= width;
}

void complete_record(Context *context, Record *record) {
    uint64_t leaf_count = 0, member_total = 0;
    const Variable *previous = NULL;
    FOR_EACH(each, record->fields) {
        Variable *field = *each;
        if (shares_integer(previous, field))
            field->bit_offset = previous->bit_offset + previous->bit_width;
        else
            LIST_PUSH(context->arena, record->members, field);
        field->member = record->members.count - 1;
        field->first_leaf = (uint32_t)leaf_count;
        leaf_count += field->type->leaf_count;
        const Type *element = without_arrays(field->type);
        member_total += 1 + (element->kind == TYPE_STRUCT ? element->record->member_total : 0);
        record->own_type.holds_objects |= field->type->holds_objects;
        if (type_depth(field->type) >= record->depth)
            record->depth = type_depth(field->type) + 1;
        previous = field;
    }
    if (leaf_count > LIMIT_TYPE_SCALARS)
        report_fatal(context, record->location, "struct holds more than the limit of %d scalars", LIMIT_TYPE_SCALARS);
    if (record->depth > LIMIT_TYPE_DEPTH)
        report_fatal(context, record->location, "types are nested deeper than the limit of %d", LIMIT_TYPE_DEPTH);
    if (member_total > LIMIT_TYPE_MEMBERS)
        report_fatal(context, record->location, "struct and the structs in it have more than the limit of %d members",
                     LIMIT_TYPE_MEMBERS);
    record->member_total = (uint32_t)member_total;
    record->own_type.leaf_count = (uint32_t)leaf_count;
    record->is_complete = true;
}

uint32_t type_depth(const Type *type) {
    uint32_t depth = 0;
    for (; type->element != NULL; type = type->element)
        depth++;
    return depth + (type->kind == TYPE_STRUCT ? type->record->depth : 0);
}

bool holds_ray_query(const Type *type) {
    type = without_arrays(type);
    if (type->kind != TYPE_STRUCT || !type->holds_objects)
        return is_object(type, OBJECT_RAY_QUERY);
    FOR_EACH(field, type->record->fields) {
        if (holds_ray_query((*field)->type))
            return true;
    }
    return false;
}
