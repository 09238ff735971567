// The built-in object types, and the template arguments that each takes.
#include "sema/builtins/internal.h"

#define SAMPLED .has_sampler = true
#define ARRAYED .is_arrayed = true
#define ORDERED .is_ordered = true

const ObjectInfo object_infos[OBJECT_KIND_COUNT] = {
    [OBJECT_SAMPLER] = {.family = FAMILY_SAMPLER},
    [OBJECT_COMPARISON_SAMPLER] = {.family = FAMILY_SAMPLER},
    [OBJECT_TEXTURE_1D] = {.family = FAMILY_TEXTURE_1D, .axes = 1},
    [OBJECT_TEXTURE_1D_ARRAY] = {.family = FAMILY_TEXTURE_1D, .axes = 1, ARRAYED},
    [OBJECT_TEXTURE_2D] = {.family = FAMILY_TEXTURE_2D, .axes = 2},
    [OBJECT_TEXTURE_2D_ARRAY] = {.family = FAMILY_TEXTURE_2D, .axes = 2, ARRAYED},
    [OBJECT_TEXTURE_2D_MS] = {.family = FAMILY_MULTISAMPLED, .axes = 2},
    [OBJECT_TEXTURE_2D_MS_ARRAY] = {.family = FAMILY_MULTISAMPLED, .axes = 2, ARRAYED},
    [OBJECT_TEXTURE_3D] = {.family = FAMILY_TEXTURE_3D, .axes = 3},
    [OBJECT_TEXTURE_CUBE] = {.family = FAMILY_CUBE, .axes = 3},
    [OBJECT_TEXTURE_CUBE_ARRAY] = {.family = FAMILY_CUBE, .axes = 3, ARRAYED},
    [OBJECT_BUFFER] = {.family = FAMILY_TEXEL_BUFFER, .axes = 1, .is_texel_buffer = true},
    [OBJECT_SAMPLED_TEXTURE_1D] = {.family = FAMILY_TEXTURE_1D, .axes = 1, SAMPLED},
    [OBJECT_SAMPLED_TEXTURE_1D_ARRAY] = {.family = FAMILY_TEXTURE_1D, .axes = 1, ARRAYED, SAMPLED},
    [OBJECT_SAMPLED_TEXTURE_2D] = {.family = FAMILY_TEXTURE_2D, .axes = 2, SAMPLED},
    [OBJECT_SAMPLED_TEXTURE_2D_ARRAY] = {.family = FAMILY_TEXTURE_2D, .axes = 2, ARRAYED, SAMPLED},
    [OBJECT_SAMPLED_TEXTURE_2D_MS] = {.family = FAMILY_MULTISAMPLED, .axes = 2, SAMPLED},
    [OBJECT_SAMPLED_TEXTURE_2D_MS_ARRAY] = {.family = FAMILY_MULTISAMPLED, .axes = 2, ARRAYED, SAMPLED},
    [OBJECT_SAMPLED_TEXTURE_3D] = {.family = FAMILY_TEXTURE_3D, .axes = 3, SAMPLED},
    [OBJECT_SAMPLED_TEXTURE_CUBE] = {.family = FAMILY_CUBE, .axes = 3, SAMPLED},
    [OBJECT_SAMPLED_TEXTURE_CUBE_ARRAY] = {.family = FAMILY_CUBE, .axes = 3, ARRAYED, SAMPLED},
    [OBJECT_RW_TEXTURE_1D] = {.family = FAMILY_STORAGE_IMAGE, .axes = 1},
    [OBJECT_RW_TEXTURE_1D_ARRAY] = {.family = FAMILY_STORAGE_IMAGE, .axes = 1, ARRAYED},
    [OBJECT_RW_TEXTURE_2D] = {.family = FAMILY_STORAGE_IMAGE, .axes = 2},
    [OBJECT_RW_TEXTURE_2D_ARRAY] = {.family = FAMILY_STORAGE_IMAGE, .axes = 2, ARRAYED},
    [OBJECT_RW_TEXTURE_2D_MS] = {.family = FAMILY_STORAGE_MULTISAMPLED, .axes = 2},
    [OBJECT_RW_TEXTURE_2D_MS_ARRAY] = {.family = FAMILY_STORAGE_MULTISAMPLED, .axes = 2, ARRAYED},
    [OBJECT_RW_TEXTURE_3D] = {.family = FAMILY_STORAGE_IMAGE, .axes = 3},
    [OBJECT_RW_BUFFER] = {.family = FAMILY_STORAGE_IMAGE, .axes = 1, .is_texel_buffer = true},
    [OBJECT_ORDERED_TEXTURE_1D] = {.family = FAMILY_STORAGE_IMAGE, .axes = 1, ORDERED},
    [OBJECT_ORDERED_TEXTURE_1D_ARRAY] = {.family = FAMILY_STORAGE_IMAGE, .axes = 1, ARRAYED, ORDERED},
    [OBJECT_ORDERED_TEXTURE_2D] = {.family = FAMILY_STORAGE_IMAGE, .axes = 2, ORDERED},
    [OBJECT_ORDERED_TEXTURE_2D_ARRAY] = {.family = FAMILY_STORAGE_IMAGE, .axes = 2, ARRAYED, ORDERED},
    [OBJECT_ORDERED_TEXTURE_3D] = {.family = FAMILY_STORAGE_IMAGE, .axes = 3, ORDERED},
    [OBJECT_ORDERED_BUFFER] = {.family = FAMILY_STORAGE_IMAGE, .axes = 1, .is_texel_buffer = true, ORDERED},
    [OBJECT_FEEDBACK_TEXTURE_2D] = {.family = FAMILY_FEEDBACK, .axes = 2},
    [OBJECT_FEEDBACK_TEXTURE_2D_ARRAY] = {.family = FAMILY_FEEDBACK, .axes = 2, ARRAYED},
    [OBJECT_SUBPASS_INPUT] = {.family = FAMILY_SUBPASS, .axes = 2},
    [OBJECT_SUBPASS_INPUT_MS] = {.family = FAMILY_SUBPASS_MULTISAMPLED, .axes = 2},
    [OBJECT_STRUCTURED_BUFFER] = {.family = FAMILY_STRUCTURED},
    [OBJECT_RW_STRUCTURED_BUFFER] = {.family = FAMILY_WRITABLE_STRUCTURED},
    [OBJECT_ORDERED_STRUCTURED_BUFFER] = {.family = FAMILY_WRITABLE_STRUCTURED, ORDERED},
    [OBJECT_APPEND_BUFFER] = {.family = FAMILY_APPEND},
    [OBJECT_CONSUME_BUFFER] = {.family = FAMILY_CONSUME},
    [OBJECT_BYTE_BUFFER] = {.family = FAMILY_BYTES},
    [OBJECT_RW_BYTE_BUFFER] = {.family = FAMILY_WRITABLE_BYTES},
    [OBJECT_ORDERED_BYTE_BUFFER] = {.family = FAMILY_WRITABLE_BYTES, ORDERED},
    [OBJECT_CONSTANT_BUFFER] = {.family = FAMILY_BLOCK},
    [OBJECT_TEXTURE_BUFFER] = {.family = FAMILY_BLOCK},
    [OBJECT_INPUT_PATCH] = {.family = FAMILY_PATCH},
    [OBJECT_OUTPUT_PATCH] = {.family = FAMILY_PATCH},
    [OBJECT_POINT_STREAM] = {.family = FAMILY_STREAM},
    [OBJECT_LINE_STREAM] = {.family = FAMILY_STREAM},
    [OBJECT_TRIANGLE_STREAM] = {.family = FAMILY_STREAM},
    [OBJECT_ACCELERATION_STRUCTURE] = {.family = FAMILY_SCENE},
    [OBJECT_RAY_QUERY] = {.family = FAMILY_QUERY},
    [OBJECT_BUFFER_POINTER] = {.family = FAMILY_POINTER},
};

enum { MOST_CONTROL_POINTS = 32, MOST_CHANNELS = 4, MOST_TEXEL_BITS = 128 };

typedef struct BuiltinState {
    const Type *ray_description, *triangle_attributes;
} BuiltinState;

bool is_writable_object(const Type *type) {
    return is_in_family(type, FAMILIES_WRITABLE);
}

typedef struct BuiltinField {
    const char *name;
    uint32_t lanes;
} BuiltinField;

static const Type *struct_of_floats(Checker *checker, ObjectKind object, const BuiltinField *fields, uint32_t count) {
    Context *context = checker->context;
    Record *record = create_record(context, intern(context, object_spelling(object)), 0);
    for (uint32_t index = 0; index < count; index++) {
        const Type *type = lanes_type(SCALAR_FLOAT, fields[index].lanes);
        add_plain_field(context, record, intern(context, fields[index].name), type);
    }
    complete_record(context, record);
    return record->type;
}

static const Type *builtin_struct(Checker *checker, ObjectKind object) {
    static const BuiltinField ray[] = {{"Origin", 3}, {"TMin", 1}, {"Direction", 3}, {"TMax", 1}};
    static const BuiltinField attributes[] = {{"barycentrics", 2}};
    if (checker->builtins == NULL) {
        BuiltinState *state = checker->builtins = ARENA_NEW(checker->arena, BuiltinState);
        state->ray_description = struct_of_floats(checker, OBJECT_RAY_DESCRIPTION, ray, COUNT_OF(ray));
        state->triangle_attributes = struct_of_floats(checker, OBJECT_TRIANGLE_ATTRIBUTES, attributes, 1);
    }
    return object == OBJECT_RAY_DESCRIPTION ? checker->builtins->ray_description
                                            : checker->builtins->triangle_attributes;
}

// A letter for each template argument: T for a type and N for a number, in lower case if it may be left out. A star
// allows any further arguments.
static const char *argument_pattern(ObjectKind object) {
    switch (object) {
    case OBJECT_RAY_QUERY: return "Nn";
    case OBJECT_BUFFER_POINTER: return "Tn";
    case OBJECT_SPIRV_TYPE: return "NNN*";
    case OBJECT_SPIRV_OPAQUE_TYPE: return "N*";
    case OBJECT_SPIRV_DEFINED_TYPE: return "N";
    case OBJECT_INTEGRAL_CONSTANT: return "TN";
    case OBJECT_SPIRV_LITERAL:
    case OBJECT_SPIRV_RESULT_ID: return "T";
    default: break;
    }
    Family family = object_infos[object].family;
    if (family & FAMILIES_IMAGE)
        return family & FAMILIES_MULTISAMPLED ? "tn" : "t";
    if (family & FAMILY_PATCH)
        return "TN";
    if (family & FAMILY_FEEDBACK)
        return "*";
    return family & (FAMILIES_STRUCTURED | FAMILY_BLOCK | FAMILY_STREAM) ? "T" : "";
}

// Fills in `element` and `length`. Gives what is wrong, or NULL.
static const char *read_arguments(Checker *checker, const TemplateArguments *arguments, Type *description) {
    const char *pattern = argument_pattern(description->object);
    bool has_length = false;
    uint32_t index = 0;
    for (; index < arguments->count && pattern[index] != '*'; index++) {
        const TemplateArgument *argument = &arguments->items[index];
        bool wants_type = to_lower_case(pattern[index]) == 't';
        if (pattern[index] == '\0')
            return "too many template arguments";
        if (wants_type != (argument->type != NULL))
            return arena_format(checker->arena, "template argument %u must be %s", index + 1,
                                wants_type ? "a type" : "an integer constant");
        if (wants_type)
            description->element = argument->type;
        else if (!has_length)
            description->length = (uint32_t)argument->value;
        has_length |= !wants_type;
    }
    return pattern[index] == 'T' || pattern[index] == 'N' ? "too few template arguments" : NULL;
}

static const char *struct_texel_fault(const Record *record) {
    FOR_EACH(field, record->fields) {
        const Type *type = (*field)->type;
        if ((type->kind != TYPE_SCALAR && type->kind != TYPE_VECTOR) || (*field)->is_bit_field ||
            type->scalar != record->fields.items[0]->type->scalar)
            return "the fields of a texel must be scalars or vectors of one scalar type";
    }
    return record->fields.count == 0 ? "a texel needs a field" : NULL;
}

static const char *texel_fault(const Checker *checker, const Type *image) {
    const Type *texel = image->element;
    if (texel->kind == TYPE_STRUCT && checker->language.dialect.struct_texels && !is_writable_object(image)) {
        const char *fault = struct_texel_fault(texel->record);
        if (fault != NULL)
            return fault;
    } else if (!is_numeric(texel) || texel->kind == TYPE_MATRIX) {
        return "the elements of typed buffers and textures must be scalars or vectors";
    }
    if (texel->leaf_count > MOST_CHANNELS ||
        texel->leaf_count * scalar_infos[texel_scalar(image)].width > MOST_TEXEL_BITS)
        return "the elements of typed buffers and textures must fit in four 32-bit quantities";
    return NULL;
}

static const char *element_fault(const Checker *checker, const Type *description) {
    const Type *element = description->element;
    Family family = object_infos[description->object].family;
    if (family & FAMILIES_IMAGE)
        return texel_fault(checker, description);
    if ((family & FAMILY_BLOCK) && element->kind != TYPE_STRUCT)
        return "its template argument must be a struct";
    if (element != NULL && element->holds_specialized)
        return family & FAMILY_BLOCK ? NULL : "the size of its element cannot depend on specialization constants";
    // DXC lets these be declared. Their layout refuses a use.
    if ((family & FAMILY_BLOCK) ? element->holds_objects
                                : (family & FAMILIES_STRUCTURED) && element->kind == TYPE_OBJECT)
        return NULL;
    if ((family & (FAMILIES_STRUCTURED | FAMILY_BLOCK | FAMILY_STREAM | FAMILY_PATCH)) && !is_plain_data(element))
        return "its element must be a complete type without resources";
    if ((family & FAMILY_PATCH) && (description->length < 1 || description->length > MOST_CONTROL_POINTS))
        return "a patch has 1 to 32 control points";
    if ((family & FAMILY_POINTER) && (description->length & (description->length - 1)) != 0)
        return "the alignment must be a power of two";
    if (description->object == OBJECT_INTEGRAL_CONSTANT && element->kind != TYPE_SCALAR)
        return "its first template argument must be an integer type or 'bool'";
    return NULL;
}

static const char *extent_fault(const TemplateArguments *arguments) {
    int64_t size = arguments->items[1].value, alignment = arguments->items[2].value;
    if (size < 0 || size > INT32_MAX || alignment < 0 || alignment > INT32_MAX || (alignment & (alignment - 1)) != 0)
        return "the size must not be negative, and the alignment must be a power of two";
    return NULL;
}

static const TemplateArguments *keep_arguments(Checker *checker, const TemplateArguments *arguments) {
    TemplateArguments *kept = ARENA_NEW(checker->arena, TemplateArguments);
    FOR_EACH(argument, *arguments) {
        LIST_PUSH(checker->arena, *kept, *argument);
        LIST_LAST(*kept).qualifiers = 0;
    }
    return kept;
}

const Type *check_object_type(Checker *checker, ObjectKind object, const TemplateArguments *arguments,
                              SourceLocation location) {
    FOR_EACH(argument, *arguments) {
        if (argument->type != NULL && argument->type->kind == TYPE_ERROR)
            return &error_type;
        // A pointer may lead back to the struct that holds it.
        if (argument->type != NULL && object != OBJECT_BUFFER_POINTER)
            complete_type(checker, argument->type, location);
    }
    Type description = {.kind = TYPE_OBJECT, .object = object};
    if (is_in_family(&description, FAMILIES_IMAGE | FAMILY_FEEDBACK))
        description.element = vector_type(SCALAR_FLOAT, 4);
    const char *fault = read_arguments(checker, arguments, &description);
    if (fault == NULL)
        fault = object == OBJECT_SPIRV_TYPE ? extent_fault(arguments) : element_fault(checker, &description);
    if (fault != NULL) {
        report_error(checker->context, location, "invalid '%s': %s", object_spelling(object), fault);
        return &error_type;
    }
    if (object == OBJECT_RAY_DESCRIPTION || object == OBJECT_TRIANGLE_ATTRIBUTES)
        return builtin_struct(checker, object);
    if (object == OBJECT_SPIRV_TYPE || object == OBJECT_SPIRV_OPAQUE_TYPE)
        checker->program->inline_spirv = location;
    if (object == OBJECT_SPIRV_TYPE || object == OBJECT_SPIRV_OPAQUE_TYPE || object == OBJECT_INTEGRAL_CONSTANT)
        description.arguments = keep_arguments(checker, arguments);
    return object_type(&checker->program->types, &description);
}
