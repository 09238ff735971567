// What can be done with an object other than calling a method: indexing, `.mips`, conversion and construction.
#include "sema/builtins/internal.h"

// Lowering asks a row with `families` for its object. Which ones they are has been checked here.
#define OPERATION(text, ...) \
    { .name = (text), .families = (Family)~0U, __VA_ARGS__ }

static const Builtin texel_index = OPERATION("operator[]", .parameters = {POSITION}, .expansion = EXPAND_TEXEL);
static const Builtin sample_index =
    OPERATION("sample[][]", .parameters = {SAMPLE_INDEX, POSITION}, .expansion = EXPAND_TEXEL);
static const Builtin mip_index = OPERATION("mips[][]", .parameters = {MIP, POSITION}, .expansion = EXPAND_FETCH);
static const Builtin slices = OPERATION("slices", .parameters = {UINT}, .expansion = EXPAND_OPERAND);
static const Builtin element_index =
    OPERATION("operator[]", .parameters = {UINT}, .expansion = EXPAND_ELEMENT, .traits = POINTS);
static const Builtin contents = OPERATION("contents", .expansion = EXPAND_OPERAND, .traits = POINTS);
static const Builtin heap_index = OPERATION("operator[]", .parameters = {UINT}, .expansion = EXPAND_HEAP_INDEX);
static const Builtin heap_conversion = OPERATION("resource", .expansion = EXPAND_HEAP_RESOURCE);
static const Builtin pointer_conversion = OPERATION("pointer_cast", .expansion = EXPAND_POINTER_CAST);
static const Builtin plain_conversion = OPERATION("cast", .expansion = EXPAND_OPERAND);

static const Builtin new_query = {.name = "RayQuery", .expansion = EXPAND_NEW_QUERY, .traits = POINTS};

// Operands that are NULL are left out.
static Expression *operate(Checker *checker, const Builtin *builtin, const Type *type, SourceLocation location,
                           Expression *object, Expression *first, Expression *second) {
    Expression *operands[] = {object, first, second};
    uint32_t count = 1U + (first != NULL) + (second != NULL);
    Expression *result = new_expression(checker, EXPRESSION_BUILTIN, type, location, count);
    result->builtin = builtin;
    for (uint32_t index = 0; index < count; index++) {
        if (is_error(operands[index]))
            return operands[index];
        result->operands[index] = operands[index];
    }
    return result;
}

static Expression *designate(Checker *checker, const Builtin *builtin, SourceLocation location, Expression *object,
                             Expression *first, Expression *second) {
    Expression *element = operate(checker, builtin, object->type->element, location, object, first, second);
    if (!is_error(element) && is_writable_object(object->type)) {
        element->is_writable = true;
        checker->effects |= EFFECT_READS_STATE;
    }
    return element;
}

static const Type *derived_type(Checker *checker, ObjectKind object, const Type *element, uint32_t length) {
    return object_type(&checker->program->types, &(Type){.object = object, .element = element, .length = length});
}

static Expression *to_index(Checker *checker, Expression *index) {
    return convert_implicitly(checker, index, scalar_type(SCALAR_UINT));
}

// A scalar spreads, but DXC truncates no vector here.
static Expression *to_position(Checker *checker, const Type *image, Expression *index) {
    uint32_t lanes = coordinate_count(image);
    const Type *type = lanes_type(SCALAR_UINT, lanes);
    uint32_t given = index->type->leaf_count;
    bool fits = given == lanes || given == 1 || (given > lanes && checker->language.dialect.glslang_intrinsics);
    if (!is_numeric(index->type) || !fits)
        return fail_expression(checker, index->location, "'%s' is indexed with '%s', not with '%s'",
                               describe(checker, image), describe(checker, type), describe(checker, index->type));
    return convert_implicitly(checker, index, type);
}

// `texture.mips[level][position]` becomes one operation once it is complete.
static Expression *index_slices(Checker *checker, Expression *object, Expression *index, SourceLocation location) {
    if (object->kind != EXPRESSION_BUILTIN || object->builtin != &slices)
        return fail_expression(checker, location, "'mips' and 'sample' must be indexed where they are named");
    Expression *image = object->operands[0];
    if (object->operand_count == 1)
        return operate(checker, &slices, object->type, location, image, to_index(checker, index), NULL);
    const Builtin *builtin = is_in_family(image->type, FAMILIES_MULTISAMPLED) ? &sample_index : &mip_index;
    return designate(checker, builtin, location, image, object->operands[1], to_position(checker, image->type, index));
}

Expression *check_object_index(Checker *checker, Expression *object, Expression *index, SourceLocation location) {
    const Type *type = object->type;
    if (is_in_family(type, FAMILIES_INDEXED_BUFFER))
        return designate(checker, &element_index, location, object, to_index(checker, index), NULL);
    if (is_in_family(type, FAMILIES_INDEXED_IMAGE))
        return designate(checker, &texel_index, location, object, to_position(checker, type, index), NULL);
    if (type->object == OBJECT_IMAGE_SLICES)
        return index_slices(checker, object, index, location);
    if (type->object == OBJECT_HEAP) {
        const Type *entry = derived_type(checker, OBJECT_HEAP_ENTRY, NULL, type->length);
        return operate(checker, &heap_index, entry, location, object, to_index(checker, index), NULL);
    }
    return fail_expression(checker, location, "type '%s' does not provide a subscript operator",
                           describe(checker, type));
}

Expression *check_object_member(Checker *checker, Expression *object, const Name *name, SourceLocation location) {
    const Type *type = object->type;
    if ((name_is(name, "mips") && is_in_family(type, FAMILIES_FLAT)) ||
        (name_is(name, "sample") && is_in_family(type, FAMILIES_MULTISAMPLED)))
        return operate(checker, &slices, derived_type(checker, OBJECT_IMAGE_SLICES, type, 0), location, object, NULL,
                       NULL);
    return fail_expression(checker, location, "no member named '%s' in '%s'", name->text, describe(checker, type));
}

Expression *object_contents(Checker *checker, Expression *object) {
    if (!is_in_family(object->type, FAMILY_BLOCK))
        return NULL;
    return designate(checker, &contents, object->location, object, NULL, NULL);
}

static bool is_address(const Type *type) {
    return type->kind == TYPE_SCALAR && is_integer_scalar(type->scalar);
}

bool object_converts(const Type *from, const Type *to, bool is_explicit) {
    if (is_object(from, OBJECT_HEAP_ENTRY))
        return is_in_family(to, from->length == HEAP_OF_SAMPLERS ? FAMILY_SAMPLER
                                                                 : FAMILIES_IMAGE | FAMILIES_BUFFER | FAMILY_SCENE);
    if (is_in_family(from, FAMILY_BLOCK) || is_object(from, OBJECT_SPIRV_RESULT_ID))
        return from->element == to;
    if (is_object(to, OBJECT_BUFFER_POINTER) && is_object(from, OBJECT_BUFFER_POINTER))
        return from->element == to->element && (is_explicit || to->length <= from->length);
    if (is_object(from, OBJECT_BUFFER_POINTER))
        return is_explicit && to->kind == TYPE_SCALAR && !is_float_scalar(to->scalar);
    if (is_object(to, OBJECT_BUFFER_POINTER))
        return is_explicit && is_address(from);
    // The sample count is no part of the type in SPIR-V.
    return is_in_family(from, FAMILIES_MULTISAMPLED) && is_object(to, from->object) && from->element == to->element &&
           (from->length == 0 || to->length == 0);
}

Expression *convert_object(Checker *checker, Expression *value, const Type *type) {
    const Type *address = scalar_type(SCALAR_UINT64);
    SourceLocation location = value->location;
    if (is_in_family(value->type, FAMILY_BLOCK))
        return object_contents(checker, value);
    if (is_object(value->type, OBJECT_HEAP_ENTRY))
        return operate(checker, &heap_conversion, type, location, value, NULL, NULL);
    if (is_object(type, OBJECT_BUFFER_POINTER)) {
        value = is_numeric(value->type) ? convert_explicitly(checker, value, address, location) : value;
        return operate(checker, &pointer_conversion, type, location, value, NULL, NULL);
    }
    if (is_object(value->type, OBJECT_BUFFER_POINTER)) {
        value = operate(checker, &pointer_conversion, address, location, value, NULL, NULL);
        return convert_explicitly(checker, value, type, location);
    }
    return operate(checker, &plain_conversion, type, location, value, NULL, NULL);
}

Expression *construct_object(Checker *checker, const Type *type, const Call *call) {
    if (call->arguments.count == 0 && type->object == OBJECT_RAY_QUERY) {
        Expression *query = new_expression(checker, EXPRESSION_BUILTIN, type, call->location, 0);
        query->builtin = &new_query;
        return query;
    }
    if (call->arguments.count != 1)
        return fail_expression(checker, call->location, "'%s' can be constructed from one argument only",
                               describe(checker, type));
    return convert_explicitly(checker, call->arguments.items[0], type, call->location);
}
