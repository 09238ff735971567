// What the language offers without a declaration: intrinsics, object types and their methods, and the vk namespace.
// All of it is static tables. Unless a comment says otherwise, a function here reports what is wrong and then gives
// an error expression or the error type. Arguments are never errors themselves.
#pragma once

#include "base/suggestion.h"
#include "sema/checker.h"

typedef struct Call {
    SourceLocation location;
    const Name *name;
    bool is_vulkan;    // named in the vk namespace
    bool is_dependent; // the type of an argument depends on a template's parameters
    TemplateArguments template_arguments;
    bool has_template_arguments; // even `<>`, which rules out what is no template
    ExpressionList arguments;    // checked, but not converted; they may still have literal types
} Call;

bool is_intrinsic(Checker *checker, const Name *name, bool is_vulkan);
// Whether the call fits an intrinsic that can be used. Reports and changes nothing.
bool intrinsic_accepts(Checker *checker, const Call *call);
Expression *check_intrinsic_call(Checker *checker, const Call *call);
// RAY_FLAG_NONE, vk::DeviceScope, ResourceDescriptorHeap and the like. NULL, without a report, if there is none.
Expression *find_builtin_value(Checker *checker, const Name *name, bool is_vulkan, SourceLocation location);
// Names of types that the parser takes for plain identifiers, such as RAY_FLAG. NULL, without a report, if none.
const Type *find_builtin_type(const Name *name, bool is_vulkan);
// Offers every intrinsic's name.
void suggest_intrinsics(Suggestion *suggestion);

// Fills in default arguments. RayDesc and BuiltInTriangleIntersectionAttributes come back as structs.
const Type *check_object_type(Checker *checker, ObjectKind object, const TemplateArguments *arguments,
                              SourceLocation location);
// Whether shaders can write through an object of this type.
bool is_writable_object(const Type *type);

Expression *check_method_call(Checker *checker, Expression *object, const Call *call);
// `object[index]`, except on a patch.
Expression *check_object_index(Checker *checker, Expression *object, Expression *index, SourceLocation location);
// `texture.mips` and the like. Not asked of an object that has contents.
Expression *check_object_member(Checker *checker, Expression *object, const Name *name, SourceLocation location);
// The T in a ConstantBuffer<T> or TextureBuffer<T>; NULL, without a report, for any other object.
Expression *object_contents(Checker *checker, Expression *object);

// Conversions between two different types of which at least one is an object: a heap's entry to a resource, a
// ConstantBuffer<T> to T, a buffer pointer to an integer. The second is called only where the first says yes.
bool object_converts(const Type *from, const Type *to, bool is_explicit);
Expression *convert_object(Checker *checker, Expression *value, const Type *type);
// `vk::BufferPointer<T>(address)` and the like.
Expression *construct_object(Checker *checker, const Type *type, const Call *call);

// For constant evaluation. If the call works lane by lane and can be folded, computes one lane from that lane of
// each operand.
bool fold_builtin(const Expression *call, const Scalar *operands, Scalar *result);
const char *builtin_name(const Builtin *builtin);
