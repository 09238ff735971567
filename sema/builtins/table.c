// The tables of intrinsics and methods, and how rows are found in them.
#include "sema/builtins/internal.h"
#include "ssa/spirv.h"

const SlotInfo slot_infos[] = {
#define SLOT(enumerator, shape, scalar, rows, columns, traits) {shape, scalar, rows, columns, traits},
#include "sema/builtins/slots.def"
#undef SLOT
};

#define IN(stage) (1 << STAGE_##stage)

enum {
    HIT_GROUP = IN(INTERSECTION) | IN(ANY_HIT) | IN(CLOSEST_HIT),
    TRACING = IN(RAY_GENERATION) | IN(CLOSEST_HIT) | IN(MISS),
    ANY_RAY_STAGE = HIT_GROUP | TRACING | IN(CALLABLE),
    GROUPED = IN(COMPUTE) | IN(MESH) | IN(AMPLIFICATION),
};

#define NO_EQUIVALENT "Vulkan has no equivalent"
#define OLD_SAMPLING "Direct3D 9 sampling is not supported; use a texture object and a sampler"
#define NO_FLOAT_COMPARISON "Vulkan compares only integers atomically; use an RWByteAddressBuffer"
#define ONLY_RED "Vulkan compares only the red channel"

#define SPREAD(...) __VA_ARGS__
#define ROW(text, gives, takes, ...) {.name = (text), .result = (gives), .parameters = {SPREAD takes}, __VA_ARGS__},
#define METHOD(text, on, gives, takes, ...) ROW(text, gives, takes, .families = (on), __VA_ARGS__)

#define MATH(text, takes, ...) ROW(text, SAME, takes, .domain = NARROW_FLOAT, __VA_ARGS__)
#define DERIVATIVE(text, code) MATH(text, (SAME), .expansion = EXPAND_DERIVATIVE, .op = (code), .traits = DERIVES)
#define REFUSED_METHOD(text, on, gives, reason) \
    METHOD(text, on, gives, (THE_REST), .expansion = EXPAND_REFUSAL, .traits = WRITES, .refusal = (reason))
#define REFUSED(text, gives, reason) REFUSED_METHOD(text, 0, gives, reason)
#define BARRIER(text, memory, semantics) \
    ROW(text, NOTHING, (NOTHING), .expansion = EXPAND_BARRIER, .traits = READS | WRITES, \
        .detail = BARRIER_KIND(memory, semantics))
#define ATOMIC(text, takes, scalars, ...) \
    ROW(text, NOTHING, takes, .domain = (scalars), .expansion = EXPAND_ATOMIC, .traits = READS | WRITES, \
        .finish = finish_atomic, __VA_ARGS__)
#define BYTE_ATOMIC(text, takes, scalars, ...) \
    METHOD(text, FAMILY_WRITABLE_BYTES, NOTHING, takes, .domain = (scalars), .expansion = EXPAND_ATOMIC, \
           .traits = READS | WRITES, __VA_ARGS__)
#define INPUT(text, gives, input, allowed) \
    ROW(text, gives, (NOTHING), .expansion = EXPAND_INPUT, .detail = SpvBuiltIn##input, .stages = (allowed), \
        .traits = READS)
#define WAVE(text, gives, takes, ...) ROW(text, gives, takes, .traits = IN_WAVE | READS, __VA_ARGS__)
#define QUAD(text, gives, takes, ...) ROW(text, gives, takes, .traits = IN_WAVE | READS | DERIVES, __VA_ARGS__)
#define WAVE_INPUT(text, input, allowed) \
    WAVE(text, UINT, (NOTHING), .expansion = EXPAND_INPUT, .detail = SpvBuiltIn##input, .stages = (allowed))
#define REDUCE(text, takes, scalars, lanes, ...) \
    WAVE(text, SAME, takes, .domain = (scalars), .expansion = EXPAND_WAVE_REDUCE, .detail = SpvGroupOperation##lanes, \
         __VA_ARGS__)
#define IMPLICIT(text, on, gives, takes, code) \
    METHOD(text, on, gives, takes, .expansion = EXPAND_SAMPLE, .op = (code), .traits = DERIVES)
#define EXPLICIT(text, on, gives, takes, code) METHOD(text, on, gives, takes, .expansion = EXPAND_SAMPLE, .op = (code))
#define GATHER(text, takes, ...) \
    METHOD(text, FAMILIES_GATHERED, GATHERED, (SPREAD takes, OFFSET, STATUS), .expansion = EXPAND_GATHER, __VA_ARGS__) \
    METHOD(text, FAMILY_TEXTURE_2D, GATHERED, (SPREAD takes, CORNER, CORNER, CORNER, CORNER, STATUS), \
           .expansion = EXPAND_GATHER, __VA_ARGS__)
#define QUERY(text, gives, takes, ...) METHOD(text, FAMILY_QUERY, gives, takes, .traits = READS | WRITES, __VA_ARGS__)
#define INTERSECTION(text, gives, code, which) \
    METHOD(text, FAMILY_QUERY, gives, (NOTHING), .expansion = EXPAND_INTERSECTION, .op = (code), .detail = (which), \
           .traits = READS)

static const Builtin intrinsics[] = {
#include "sema/builtins/intrinsics.def"
};

static const Builtin vulkan_intrinsics[] = {
#include "sema/builtins/vulkan.def"
};

static const Builtin glslang_intrinsics[] = {
#include "sema/builtins/glslang.def"
};

static const Builtin methods[] = {
#include "sema/builtins/methods.def"
};

const Overloads intrinsic_table = {intrinsics, COUNT_OF(intrinsics)};
const Overloads vulkan_table = {vulkan_intrinsics, COUNT_OF(vulkan_intrinsics)};
const Overloads glslang_table = {glslang_intrinsics, COUNT_OF(glslang_intrinsics)};
const Overloads method_table = {methods, COUNT_OF(methods)};

Overloads find_overloads(Overloads table, const char *name) {
    uint32_t first = 0;
    for (uint32_t end = table.count; first < end;) {
        uint32_t middle = (first + end) / 2;
        const char *candidate = table.rows[middle].name;
        if (candidate[0] != name[0] ? candidate[0] < name[0] : strcmp(candidate, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    Overloads found = {.rows = table.rows + first};
    while (first + found.count < table.count && strcmp(found.rows[found.count].name, name) == 0)
        found.count++;
    return found;
}

Overloads find_intrinsic(Checker *checker, const Name *name, bool is_vulkan) {
    if (is_vulkan)
        return find_overloads(vulkan_table, name->text);
    void **known = map_slot(&checker->intrinsics, checker->arena, name->id);
    if (*known == NULL) {
        Overloads found = {0};
        if (checker->language.dialect.glslang_intrinsics)
            found = find_overloads(glslang_table, name->text);
        found = found.count > 0 ? found : find_overloads(intrinsic_table, name->text);
        *known = arena_copy(checker->arena, &found, sizeof found);
    }
    return *(const Overloads *)*known;
}

bool is_intrinsic(Checker *checker, const Name *name, bool is_vulkan) {
    return find_intrinsic(checker, name, is_vulkan).count > 0;
}

void suggest_intrinsics(Suggestion *suggestion) {
    for (uint32_t index = 0; index < COUNT_OF(intrinsics); index++)
        suggestion_consider(suggestion, intrinsics[index].name);
}

const char *builtin_name(const Builtin *builtin) {
    return builtin->name;
}

static bool object_has_slot(const Type *object, Slot slot) {
    switch (slot) {
    case SAMPLER:
    case COMPARER: return !object_infos[object->object].has_sampler;
    case OFFSET: return !is_in_family(object, FAMILY_CUBE);
    case HEIGHT: return extent_count(object) >= 2;
    case DEPTH: return extent_count(object) >= 3;
    default: return true;
    }
}

SlotList list_slots(const Builtin *builtin, const Type *object) {
    SlotList list = {0};
    for (uint32_t index = 0; index < MOST_SLOTS && builtin->parameters[index] != NOTHING; index++) {
        if (object == NULL || object_has_slot(object, builtin->parameters[index]))
            list.slots[list.count++] = builtin->parameters[index];
    }
    return list;
}

IrOp builtin_op(const Builtin *builtin, ScalarKind scalar) {
    if (is_float_scalar(scalar))
        return builtin->op;
    if (!scalar_infos[scalar].is_signed && builtin->unsigned_op != 0)
        return builtin->unsigned_op;
    return builtin->integer_op != 0 ? builtin->integer_op : builtin->op;
}
