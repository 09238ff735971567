// Resolves written types, array dimensions and template arguments.
#include "sema/declarations/type_syntax.h"

#include "base/limits.h"
#include "sema/builtins/builtins.h"
#include "sema/builtins/objects.h"
#include "sema/constants.h"
#include "sema/declarations/records.h"
#include "sema/declarations/specialized_lengths.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/templates.h"

enum {
    MATRIX_ORDERS = MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR,
    // What a type passes on to a declaration that uses it through a typedef or as an object's argument.
    CARRIED_MODIFIERS = MATRIX_ORDERS | MODIFIER_SNORM | MODIFIER_UNORM,
};

ScalarKind effective_scalar(const Checker *checker, ScalarKind spelled) {
    if (!checker->language.has_16bit_types)
        return spelled;
    switch (spelled) {
    case SCALAR_HALF: return SCALAR_FLOAT16;
    case SCALAR_MIN10_FLOAT: return SCALAR_NARROW_MIN10_FLOAT;
    case SCALAR_MIN16_FLOAT: return SCALAR_NARROW_MIN16_FLOAT;
    case SCALAR_MIN12_INT: return SCALAR_NARROW_MIN12_INT;
    case SCALAR_MIN16_INT: return SCALAR_NARROW_MIN16_INT;
    case SCALAR_MIN16_UINT: return SCALAR_NARROW_MIN16_UINT;
    default: return spelled;
    }
}

static const Type *resolve_numeric(Checker *checker, const SyntaxType *syntax) {
    ScalarKind scalar = effective_scalar(checker, syntax->scalar);
    if (scalar_infos[scalar].width == 16 && !checker->language.has_16bit_types) {
        report_error(checker->context, syntax->location, "16-bit types need -enable-16bit-types");
        return &error_type;
    }
    if (syntax->rows > 0)
        return matrix_type(scalar, syntax->rows, syntax->columns);
    return syntax->columns > 0 ? vector_type(scalar, syntax->columns) : scalar_type(scalar);
}

const Type *type_named_by(Checker *checker, const SyntaxExpression *syntax) {
    if (syntax->kind != SYNTAX_NAME)
        return NULL;
    Lookup lookup = look_up_name(checker, syntax->name, WANT_ANYTHING);
    if (lookup.is_error)
        return &error_type;
    if (lookup.symbol == NULL)
        return lookup.may_be_builtin ? find_builtin_type(syntax->name->name, lookup.is_vulkan) : NULL;
    return symbol_is_type(lookup.symbol) ? type_of_lookup(checker, syntax->name, &lookup).type : NULL;
}

static void note_buffer_order(Checker *checker, QualifiedType resolved) {
    Modifiers other = checker->language.is_row_major ? MODIFIER_COLUMN_MAJOR : MODIFIER_ROW_MAJOR;
    if ((resolved.modifiers & other) && is_in_family(resolved.type, FAMILIES_STRUCTURED))
        *map_slot(&checker->program->reordered_buffers, checker->arena, pointer_key(resolved.type)) = checker->program;
}

static QualifiedType with_pragma_order(QualifiedType resolved, const SyntaxType *syntax) {
    if (!(resolved.modifiers & MATRIX_ORDERS) && without_arrays(resolved.type)->kind == TYPE_MATRIX)
        resolved.modifiers |= syntax->pragma_order;
    return resolved;
}

// The parser cannot always tell what a name among the arguments is, so this goes by its meaning.
// Returns whether it is a struct's name within its own template.
static bool resolve_named_argument(Checker *checker, const SyntaxName *name, QualifiedType *type, Expression **value) {
    Lookup lookup = look_up_name(checker, name, WANT_ANYTHING);
    const Symbol *symbol = lookup.symbol;
    if (symbol != NULL && symbol->kind == SYMBOL_TEMPLATE && symbol_is_type(symbol) && !name->has_arguments)
        type->type = &symbol->template->as_argument;
    else if (symbol != NULL ? symbol_is_type(symbol)
                            : lookup.may_be_builtin && find_builtin_type(name->name, lookup.is_vulkan))
        *type = type_of_lookup(checker, name, &lookup);
    else
        *value = name_expression(checker, name, &lookup);
    return symbol != NULL && symbol->kind == SYMBOL_TYPE && !name->has_arguments && template_of(symbol) != NULL;
}

const SyntaxName *lone_name(const SyntaxTemplateArgument *syntax) {
    const SyntaxType *type = syntax->type;
    if (type == NULL)
        return syntax->value->kind == SYNTAX_NAME ? syntax->value->name : NULL;
    bool is_lone =
        type->kind == SYNTAX_TYPE_NAMED && type->modifiers == 0 && type->dimensions.count == 0 && !type->follows_struct;
    return is_lone ? type->name : NULL;
}

static bool evaluate_argument(Checker *checker, Expression *value, TemplateArgument *argument) {
    value = make_concrete(checker, value);
    *argument = (TemplateArgument){.scalar = value->type->scalar};
    if (!is_float_scalar(argument->scalar) && evaluate_integer(value, &argument->value))
        return true;
    if (!is_error(value))
        report_error(checker->context, value->location, "template argument is neither a type nor a constant integer");
    return false;
}

static bool resolve_argument(Checker *checker, const SyntaxTemplateArgument *syntax, TemplateArgument *argument,
                             Modifiers *modifiers) {
    QualifiedType resolved = {0};
    Expression *value = NULL;
    const SyntaxName *name = lone_name(syntax);
    bool is_own_name = false;
    if (name != NULL)
        is_own_name = resolve_named_argument(checker, name, &resolved, &value);
    else if (syntax->type != NULL)
        resolved = resolve_type(checker, syntax->type);
    else
        value = check_expression(checker, syntax->value);
    if (value != NULL)
        return evaluate_argument(checker, value, argument);
    if (syntax->type != NULL)
        *modifiers |= with_pragma_order(resolved, syntax->type).modifiers & CARRIED_MODIFIERS;
    *argument = (TemplateArgument){
        .type = resolved.type, .qualifiers = resolved.modifiers & QUALIFIERS, .is_own_name = is_own_name};
    return resolved.type->kind != TYPE_ERROR;
}

static bool resolve_arguments(Checker *checker, const SyntaxTemplateArguments *syntax, TemplateArguments *arguments,
                              Modifiers *modifiers) {
    *arguments = (TemplateArguments){.count = syntax->count, .capacity = syntax->count};
    if (syntax->count > 0)
        arguments->items = ARENA_ARRAY(checker->arena, TemplateArgument, syntax->count);
    uint8_t outer = watch_dependence(checker);
    bool is_resolved = true;
    checker->depth += DEPTH_OF_TYPE;
    for (uint32_t i = 0; is_resolved && i < syntax->count; i++)
        is_resolved = resolve_argument(checker, &syntax->items[i], &arguments->items[i], modifiers);
    checker->depth -= DEPTH_OF_TYPE;
    end_dependence(checker, outer, DEPENDS_IN_TYPE);
    return is_resolved;
}

bool resolve_template_argument(Checker *checker, const SyntaxTemplateArgument *syntax, TemplateArgument *argument) {
    return resolve_argument(checker, syntax, argument, &(Modifiers){0});
}

bool resolve_template_arguments(Checker *checker, const SyntaxTemplateArguments *syntax, TemplateArguments *arguments) {
    return resolve_arguments(checker, syntax, arguments, &(Modifiers){0});
}

// vector<T, N> and matrix<T, R, C>, whose defaults are float and 4.
static const Type *resolve_shape(Checker *checker, const SyntaxType *syntax, const TemplateArguments *arguments) {
    bool is_matrix = syntax->kind == SYNTAX_TYPE_MATRIX;
    const char *name = is_matrix ? "matrix" : "vector";
    const Type *element = arguments->count > 0 ? arguments->items[0].type : scalar_type(SCALAR_FLOAT);
    uint32_t sizes[2] = {4, 4};
    int most = !is_matrix && checker->language.has_long_vectors ? LIMIT_VECTOR_LANES : 4;
    if (arguments->count > (is_matrix ? 3u : 2u) || element == NULL ||
        (element->kind != TYPE_SCALAR && element->kind != TYPE_ENUM)) {
        report_error(checker->context, syntax->location, "%s takes a scalar type and %s", name,
                     is_matrix ? "two sizes" : "a size");
        return &error_type;
    }
    for (uint32_t i = 1; i < arguments->count; i++) {
        const TemplateArgument *size = &arguments->items[i];
        if (size->type != NULL || size->value < 1 || size->value > most) {
            report_error(checker->context, syntax->location, "a %s's size must be from 1 to %d%s", name, most,
                         !is_matrix && most == 4 && size->value > 4 ? "; long vectors need Shader Model 6.9" : "");
            return &error_type;
        }
        sizes[i - 1] = (uint32_t)size->value;
    }
    if (sizes[0] > 4)
        return long_vector_type(&checker->program->types, element->scalar, sizes[0]);
    return is_matrix ? matrix_type(element->scalar, sizes[0], sizes[1]) : vector_type(element->scalar, sizes[0]);
}

static QualifiedType resolve_builtin_template(Checker *checker, const SyntaxType *syntax) {
    QualifiedType resolved = {.type = &error_type};
    TemplateArguments arguments;
    if (!resolve_arguments(checker, &syntax->arguments, &arguments, &resolved.modifiers))
        return resolved;
    resolved.type = syntax->kind == SYNTAX_TYPE_OBJECT
                        ? check_object_type(checker, syntax->object, &arguments, syntax->location)
                        : resolve_shape(checker, syntax, &arguments);
    return resolved;
}

QualifiedType type_of_lookup(Checker *checker, const SyntaxName *name, const Lookup *lookup) {
    const Symbol *symbol = lookup->symbol;
    if (symbol == NULL) {
        const Type *type = lookup->may_be_builtin ? find_builtin_type(name->name, lookup->is_vulkan) : NULL;
        if (type == NULL)
            report_undeclared(checker, name, lookup, "type");
        return (QualifiedType){.type = type != NULL ? type : &error_type};
    }
    if (!symbol_is_type(symbol)) {
        report_error(checker->context, name->location, "'%s' is not a type", name->name->text);
        return (QualifiedType){.type = &error_type};
    }
    if (symbol->kind == SYMBOL_TEMPLATE)
        return instantiate_type(checker, symbol->template, name);
    if (!name->has_arguments)
        return (QualifiedType){.type = symbol->type, .modifiers = symbol->modifiers};
    // Inside an instance its name means the instance, unless arguments follow.
    if (template_of(symbol) != NULL)
        return instantiate_type(checker, template_of(symbol), name);
    report_error(checker->context, name->location, "'%s' is not a template", name->name->text);
    return (QualifiedType){.type = &error_type};
}

static QualifiedType resolve_named(Checker *checker, const SyntaxType *syntax) {
    const SyntaxName *name = syntax->name;
    Lookup lookup = look_up_name(checker, name, WANT_TYPE);
    bool is_plain = name->qualifier == NULL && !name->is_global && !name->has_arguments;
    if (syntax->follows_struct && is_plain && lookup.symbol == NULL &&
        find_builtin_type(name->name, lookup.is_vulkan) == NULL)
        return (QualifiedType){.type = announce_struct(checker, name)};
    return type_of_lookup(checker, name, &lookup);
}

static QualifiedType resolve_by_kind(Checker *checker, const SyntaxType *syntax) {
    switch (syntax->kind) {
    case SYNTAX_TYPE_VOID: return (QualifiedType){.type = &void_type};
    case SYNTAX_TYPE_STRING: return (QualifiedType){.type = &string_type};
    case SYNTAX_TYPE_NUMERIC: return (QualifiedType){.type = resolve_numeric(checker, syntax)};
    case SYNTAX_TYPE_VECTOR:
    case SYNTAX_TYPE_MATRIX:
    case SYNTAX_TYPE_OBJECT: return resolve_builtin_template(checker, syntax);
    case SYNTAX_TYPE_DEFINITION: return (QualifiedType){.type = declare_record(checker, syntax->definition)};
    case SYNTAX_TYPE_DECLTYPE: return resolve_decltype(checker, syntax);
    case SYNTAX_TYPE_NAMED: return resolve_named(checker, syntax);
    default:
        report_error(checker->context, syntax->location, "'auto' is not allowed here");
        return (QualifiedType){.type = &error_type};
    }
}

static const Type *make_unsigned(Checker *checker, const Type *type, SourceLocation location) {
    if (is_numeric(type) && is_integer_scalar(type->scalar))
        return with_scalar(type, integer_with_sign(type->scalar, false));
    if (type->kind != TYPE_ERROR)
        report_error(checker->context, location, "'%s' cannot be unsigned", describe(checker, type));
    return &error_type;
}

static const Type *apply_dimensions(Checker *checker, const Type *element, const SyntaxExpressionList *dimensions,
                                    SourceLocation location);

QualifiedType resolve_type(Checker *checker, const SyntaxType *syntax) {
    uint8_t outer = watch_dependence(checker);
    QualifiedType resolved = resolve_by_kind(checker, syntax);
    if (syntax->modifiers & MODIFIER_UNSIGNED)
        resolved.type = make_unsigned(checker, resolved.type, syntax->location);
    if (syntax->dimensions.count > 0 && (resolved.modifiers & MODIFIER_REFERENCE)) {
        report_error(checker->context, syntax->location, "an array's elements cannot be references");
        resolved.type = &error_type;
    }
    resolved.type = apply_dimensions(checker, resolved.type, &syntax->dimensions, syntax->location);
    if (syntax->modifiers & MATRIX_ORDERS)
        resolved.modifiers &= ~(Modifiers)MATRIX_ORDERS;
    resolved.modifiers |= syntax->modifiers & ~(resolved.modifiers & MODIFIER_REFERENCE ? QUALIFIERS : 0);
    resolved.is_dependent = end_dependence(checker, outer, DEPENDS_IN_TYPE);
    note_buffer_order(checker, resolved);
    return with_pragma_order(resolved, syntax);
}

QualifiedType resolve_declared_type(Checker *checker, QualifiedType element, const SyntaxDeclarator *declarator) {
    if (declarator->dimensions.count == 0)
        return element;
    uint8_t outer = watch_dependence(checker);
    element.type = apply_dimensions(checker, element.type, &declarator->dimensions, declarator->location);
    element.is_dependent |= end_dependence(checker, outer, DEPENDS_IN_TYPE);
    return element;
}

void complete_type(Checker *checker, const Type *type, SourceLocation use) {
    if (type->kind == TYPE_STRUCT && (!type->record->is_complete || type->record->specialization_order != 0))
        instantiate_record(checker, type->record, use);
}

const Type *require_complete(Checker *checker, const Type *type, SourceLocation location) {
    const Type *element = without_arrays(type);
    complete_type(checker, element, location);
    if (element->kind != TYPE_VOID && (element->kind != TYPE_STRUCT || element->record->is_complete))
        return type;
    report_error(checker->context, location, "type '%s' is incomplete", describe(checker, element));
    return &error_type;
}

const Type *checked_array_type(Checker *checker, const Type *element, uint64_t length, SourceLocation location) {
    element = require_complete(checker, element, location);
    if (element->kind == TYPE_ERROR)
        return element;
    if (is_open_array(element))
        report_error(checker->context, location, "only the first dimension of an array may be left open");
    else if (length > LIMIT_TYPE_SCALARS || length * element->leaf_count > LIMIT_TYPE_SCALARS)
        report_error(checker->context, location, "array holds more than the limit of %d scalars", LIMIT_TYPE_SCALARS);
    else if (type_depth(element) >= LIMIT_TYPE_DEPTH)
        report_error(checker->context, location, "types are nested deeper than the limit of %d", LIMIT_TYPE_DEPTH);
    else
        return array_type(&checker->program->types, element, (uint32_t)length);
    return &error_type;
}

// SPIR-V has no array of length zero, so an empty struct stands for it.
static const Type *empty_array_type(Checker *checker, const Type *element, SourceLocation location) {
    if (checked_array_type(checker, element, 1, location)->kind == TYPE_ERROR)
        return &error_type;
    Record *record = map_find(&checker->empty_arrays, pointer_key(element));
    if (record == NULL) {
        const char *name = arena_format(checker->arena, "%s[0]", describe(checker, element));
        record = create_record(checker->context, intern(checker->context, name), location);
        record->absent_element = element;
        record->depth = type_depth(element) + 1;
        complete_record(checker->context, record);
        *map_slot(&checker->empty_arrays, checker->arena, pointer_key(element)) = record;
    }
    return record->type;
}

static const Type *apply_dimension(Checker *checker, const Type *element, const SyntaxExpression *syntax,
                                   SourceLocation location) {
    Expression *size = check_expression(checker, syntax);
    if (is_error(size))
        return &error_type;
    int64_t length = 0;
    const SpecializedLength *specialized = NULL;
    if (!evaluate_integer(size, &length)) {
        specialized = specialized_length(checker, size);
        if (specialized == NULL) {
            report_error(checker->context, size->location,
                         "array size is not a constant integer, nor one that operators compute from 32-bit "
                         "specialization constants");
            return &error_type;
        }
        length = specialized->by_default;
    }
    // As in C++, a length of zero makes a substitution fail.
    if (length == 0 && specialized == NULL && !is_in_trial(checker) && !element->holds_objects)
        return empty_array_type(checker, element, location);
    if (length <= 0) {
        report_error(checker->context, size->location, "array size must be positive");
        return &error_type;
    }
    const Type *type = checked_array_type(checker, element, (uint64_t)length, location);
    if (specialized == NULL || type->kind == TYPE_ERROR)
        return type;
    return specialized_array_type(&checker->program->types, element, type->length, specialized);
}

static const Type *apply_dimensions(Checker *checker, const Type *element, const SyntaxExpressionList *dimensions,
                                    SourceLocation location) {
    for (uint32_t i = dimensions->count; i-- > 0;) {
        const SyntaxExpression *size = dimensions->items[i];
        element = size != NULL ? apply_dimension(checker, element, size, location)
                               : checked_array_type(checker, element, 0, location);
    }
    return element;
}
