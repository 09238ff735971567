// Spells types as the user would, for diagnostics and for the names in a module.
#include <inttypes.h>

#include "base/text.h"
#include "sema/tree.h"

static void append_type(Text *text, const Type *type);

static void append_arguments(Text *text, const TemplateArguments *arguments) {
    FOR_EACH(argument, *arguments) {
        text_append(text, argument == arguments->items ? "<" : ", ");
        text_append(text, argument->qualifiers & MODIFIER_CONST ? "const " : "");
        text_append(text, argument->qualifiers & MODIFIER_VOLATILE ? "volatile " : "");
        if (argument->type != NULL)
            append_type(text, argument->type);
        else
            text_format(text, "%" PRId64, argument->value);
        text_append(text, argument->qualifiers & MODIFIER_REFERENCE ? " &" : "");
    }
    text_append(text, arguments->count > 0 ? ">" : "");
}

static void append_object(Text *text, const Type *type) {
    text_append(text, object_spelling(type->object));
    if (type->element != NULL) {
        text_append(text, "<");
        append_type(text, type->element);
        text_format(text, is_patch(type) ? ", %u>" : ">", type->length);
    } else if (type->arguments != NULL) {
        append_arguments(text, type->arguments);
    }
}

static void append_record(Text *text, const Record *record) {
    if (record->name == NULL)
        text_append(text, "(unnamed)");
    else
        text_append(text, qualified_name(text->arena, record->home, record->name));
    append_arguments(text, &record->arguments);
}

static void append_type(Text *text, const Type *type) {
    // Nested template arguments can double a name's length at each level.
    enum { LONGEST_USEFUL_NAME = 1000 };
    if (text->length > LONGEST_USEFUL_NAME)
        return;
    const char *scalar = scalar_infos[type->scalar].name;
    switch (type->kind) {
    case TYPE_ERROR: text_append(text, "(error)"); break;
    case TYPE_VOID: text_append(text, "void"); break;
    case TYPE_STRING: text_append(text, "string"); break;
    case TYPE_SCALAR: text_append(text, scalar); break;
    case TYPE_VECTOR: text_format(text, is_long_vector(type) ? "vector<%s, %u>" : "%s%u", scalar, type->columns); break;
    case TYPE_MATRIX: text_format(text, "%s%ux%u", scalar, type->rows, type->columns); break;
    case TYPE_TEMPLATE: text_append(text, "template"); break;
    case TYPE_OBJECT: append_object(text, type); break;
    case TYPE_ENUM:
    case TYPE_STRUCT: append_record(text, type->record); break;
    case TYPE_ARRAY:
        append_type(text, without_arrays(type));
        for (; type->kind == TYPE_ARRAY; type = type->element)
            text_format(text,
                        type->specialized != NULL ? "[specialized %u]"
                        : type->length > 0        ? "[%u]"
                                                  : "[]",
                        type->length);
        break;
    }
}

const char *type_name(Arena *arena, const Type *type) {
    Text text = {.arena = arena};
    append_type(&text, type);
    return text_string(&text);
}
