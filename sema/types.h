// HLSL's types. They are interned, so equal types are one pointer. Qualifiers belong to declarations, not to types.
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "parse/syntax.h"

typedef struct Type Type;
typedef struct Record Record;

typedef enum TypeKind {
    TYPE_ERROR, // of something already reported; it silences follow-on errors
    TYPE_VOID,
    TYPE_STRING,
    TYPE_SCALAR,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ENUM,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_OBJECT,
    TYPE_TEMPLATE, // a template that is another template's argument; no value has this type
} TypeKind;

// HLSL cannot write a reference, but decltype gives one for an element or a swizzle, and templates can tell.
#define MODIFIER_REFERENCE ((Modifiers)1 << 31)
// The modifiers that are part of a template's argument.
#define QUALIFIERS (MODIFIER_CONST | MODIFIER_VOLATILE | MODIFIER_REFERENCE)

// A type with its qualifiers, or else an integer of the kind `scalar`.
typedef struct TemplateArgument {
    const Type *type;
    int64_t value;
    ScalarKind scalar;
    Modifiers qualifiers;
    bool is_own_name; // written as a struct's name within its template, which it means where a template is wanted
} TemplateArgument;

typedef LIST(TemplateArgument) TemplateArguments;

struct Type {
    TypeKind kind : 8;
    ScalarKind scalar : 8; // of a scalar, vector, matrix or enum
    ObjectKind object : 8;
    bool holds_objects;     // is an object, or has one among its elements or fields
    bool holds_specialized; // is or has an array whose length specialization constants give
    uint16_t rows, columns; // a scalar or an enum is 1 by 1, a vector 1 by N
    uint32_t length;        // of an array, 0 if unbounded; an object's number: control points, samples, alignment
    uint32_t leaf_count;    // scalars and objects, when flattened as for an initializer list
    const Type *element;    // of an array; an object's type argument
    union {
        struct Template *template;
        Record *record;                              // of a struct or an enum
        const struct SpecializedLength *specialized; // of an array, or NULL. Its `length` is then the default.
        const TemplateArguments *arguments; // of an object that needs more than `element` and `length`; or NULL
    };
};

typedef struct TypeTable {
    Arena *arena;
    Map interned, long_vectors;
} TypeTable;

extern const Type error_type, void_type, string_type;

const Type *scalar_type(ScalarKind scalar);
const Type *vector_type(ScalarKind scalar, uint32_t lanes);
// Of more than four lanes.
const Type *long_vector_type(TypeTable *table, ScalarKind scalar, uint32_t lanes);
// A scalar for one lane.
const Type *lanes_type(ScalarKind scalar, uint32_t lanes);
const Type *matrix_type(ScalarKind scalar, uint32_t rows, uint32_t columns);
// The same shape with other scalars. An enum's shape is a scalar's.
const Type *with_scalar(const Type *numeric, ScalarKind scalar);
const Type *array_type(TypeTable *table, const Type *element, uint32_t length);
const Type *specialized_array_type(TypeTable *table, const Type *element, uint32_t length,
                                   const struct SpecializedLength *specialized);
// Reads `object`, `element`, `length` and `arguments` of the description.
const Type *object_type(TypeTable *table, const Type *description);

uint64_t hash_template_arguments(uint64_t hash, const TemplateArguments *arguments);
bool same_template_arguments(const TemplateArguments *left, const TemplateArguments *right);

typedef struct ScalarInfo {
    const char *name;
    uint8_t width; // in SPIR-V; for a literal, the width that it gets when context gives none
    bool is_float, is_signed, is_literal, is_relaxed;
} ScalarInfo;

extern const ScalarInfo scalar_infos[SCALAR_KIND_COUNT];

static inline bool is_numeric(const Type *type) {
    return type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX ||
           type->kind == TYPE_ENUM;
}

static inline bool is_long_vector(const Type *type) {
    return type->kind == TYPE_VECTOR && type->columns > 4;
}

static inline bool is_float_scalar(ScalarKind scalar) {
    return scalar_infos[scalar].is_float;
}

static inline bool is_integer_scalar(ScalarKind scalar) {
    return scalar != SCALAR_BOOL && !scalar_infos[scalar].is_float;
}

static inline bool is_object(const Type *type, ObjectKind object) {
    return type->kind == TYPE_OBJECT && type->object == object;
}

// An InputPatch or OutputPatch, which is indexed and lowered like an array of `length` elements.
static inline bool is_patch(const Type *type) {
    return is_object(type, OBJECT_INPUT_PATCH) || is_object(type, OBJECT_OUTPUT_PATCH);
}

// An object that is data rather than a resource, and can lie in a buffer.
static inline bool is_plain_object(const Type *type) {
    return is_object(type, OBJECT_BUFFER_POINTER) || is_object(type, OBJECT_SPIRV_TYPE);
}

static inline bool is_open_array(const Type *type) {
    return type->kind == TYPE_ARRAY && type->length == 0;
}

static inline const Type *without_arrays(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

// What `[]` gives on an array, a patch, a matrix or a vector.
const Type *indexed_type(const Type *type);
// The type of one of the scalars or objects that make up a type.
const Type *leaf_type(const Type *type, uint32_t leaf);
// The same, but the vector or matrix that holds such a scalar.
const Type *leaf_holder(const Type *type, uint32_t leaf);
// The scalar in which a binary operator works on these two. Literals give way to typed operands.
ScalarKind common_scalar(ScalarKind left, ScalarKind right);
// The shape in which it works, with the scalars of `left`: scalars spread, and the longer operand is truncated.
// NULL if there is none.
const Type *common_shape(const Type *left, const Type *right);
// The signed or unsigned twin of an integer kind.
ScalarKind integer_with_sign(ScalarKind integer, bool is_signed);
// `int` or `float` in place of a literal's scalar; any other type as it is.
const Type *concrete_type(const Type *type);

typedef struct Extent {
    uint64_t size, alignment;
} Extent;

// Packed as in C, each scalar aligned to its own size: the layout of `sizeof` and of byte address buffers.
Extent packed_extent(const Type *type);
// Measures a struct once, when it is completed.
Extent extent_of_members(const Record *record);

// As the user would write it.
const char *type_name(Arena *arena, const Type *type);
