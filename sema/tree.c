// Questions about the typed tree.
#include "sema/tree.h"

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
