// Holds buffers to Vulkan's rules in "Offset and Stride Assignment". Older validators do not look behind a buffer
// pointer, and none can point at the source. It is done this late because only what survives optimization counts.
#include "base/numbers.h"
#include "emit/emitter.h"

enum { REGISTER_SIZE = 16, POINTER_SIZE = 8 };

typedef struct Rules {
    bool is_scalar;      // everything is aligned like its widest scalar
    bool is_extended;    // arrays, matrices and structs are aligned to 16 bytes
    bool is_relaxed;     // a vector is aligned like its scalar, but must not straddle 16 bytes
    bool shares_padding; // a member may lie in the padding of the one before it
} Rules;

typedef struct Fault {
    const IrMember *member; // NULL if it lies in no struct
    const char *problem;    // NULL if there is none
} Fault;

typedef struct Extent {
    uint64_t size; // without the padding at its end
    uint32_t alignment;
    uint16_t straddles;        // bit N: a vector in it straddles 16 bytes if it starts N bytes into them
    const IrMember *straddler; // the innermost member that would straddle in a buffer of just its own struct
    Fault fault;
} Extent;

typedef struct Inspector {
    Emitter *emitter;
    Rules rules;
} Inspector;

static Extent measure(const Inspector *inspector, const IrType *type, const IrMember *holder);

static uint32_t aggregate_alignment(const Inspector *inspector, uint32_t alignment) {
    return inspector->rules.is_extended && alignment < REGISTER_SIZE ? REGISTER_SIZE : alignment;
}

static uint16_t straddles_at(const Extent *part, uint64_t offset) {
    return (uint16_t)(part->straddles * 0x10001U >> offset % REGISTER_SIZE);
}

REPORT_FORMAT(4)
static void note_fault(const Inspector *inspector, Extent *extent, const IrMember *member, const char *format, ...) {
    if (extent->fault.problem != NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    extent->fault = (Fault){member, arena_format_list(inspector->emitter->arena, format, arguments)};
    va_end(arguments);
}

static Extent measure_vector(const Inspector *inspector, const IrType *scalar, uint32_t lanes) {
    uint32_t lane_size = scalar->width > 0 ? scalar->width / 8 : 1, size = lanes * lane_size;
    Extent extent = {.size = size, .alignment = lane_size};
    if (!inspector->rules.is_scalar)
        extent.alignment *= lanes == 3 ? 4 : lanes;
    if (inspector->rules.is_relaxed && lanes > 1)
        extent.straddles = (uint16_t)(size >= REGISTER_SIZE ? 0xFFFE : 0xFFFF << (REGISTER_SIZE + 1 - size));
    return extent;
}

// The member that holds a matrix says how it is stored. A pointer to a bare one says nothing, and it counts as columns.
static Extent measure_matrix(const Inspector *inspector, const IrType *type, const IrMember *holder) {
    bool by_rows = holder != NULL && holder->is_row_major;
    uint32_t rows = type->element->count, stride = holder != NULL ? holder->matrix_stride : 0;
    Extent line = measure_vector(inspector, type->element->element, by_rows ? type->count : rows);
    Extent extent = {.size = by_rows ? (uint64_t)(rows - 1) * stride + line.size : (uint64_t)type->count * stride,
                     .alignment = aggregate_alignment(inspector, line.alignment)};
    if (stride % extent.alignment != 0)
        note_fault(inspector, &extent, holder, "has a stride of %u bytes though it is aligned to %u", stride,
                   extent.alignment);
    return extent;
}

// How many elements a runtime array will have is not known, so only the first is held to the rules.
static Extent measure_array(const Inspector *inspector, const IrType *type, const IrMember *holder) {
    Extent element = measure(inspector, type->element, holder), extent = element;
    extent.alignment = aggregate_alignment(inspector, element.alignment);
    extent.size = type->count > 0 ? (uint64_t)(ir_default_count(type) - 1) * type->stride + element.size : 0;
    if (type->element->kind == IR_TYPE_VECTOR)
        element.straddles = extent.straddles = 0; // each is aligned in full
    for (uint32_t index = 1; index < type->count && index < REGISTER_SIZE; index++)
        extent.straddles |= straddles_at(&element, (uint64_t)index * type->stride);
    if (type->stride % extent.alignment != 0)
        note_fault(inspector, &extent, holder, "has a stride of %u bytes though it is aligned to %u", type->stride,
                   extent.alignment);
    return extent;
}

// Lowering refuses members that overlap.
static void check_padding(const Inspector *inspector, const IrType *type, const IrMember *member, const Extent *part,
                          Extent *whole) {
    uint64_t end = member->offset + part->size, padded_end = round_up(end, part->alignment);
    if (inspector->rules.shares_padding || !ir_is_aggregate(member->type) || padded_end == end)
        return;
    bool has_next = member + 1 != type->members + type->count;
    if (has_next && member[1].offset >= end && member[1].offset < padded_end)
        note_fault(inspector, whole, member + 1, "lies at offset %u, in the padding of the member before it",
                   member[1].offset);
}

static Extent measure_struct(const Inspector *inspector, const IrType *type) {
    Extent whole = {.alignment = aggregate_alignment(inspector, 1)};
    for (const IrMember *member = type->members; member != type->members + type->count; member++) {
        Extent part = measure(inspector, member->type, member);
        bool is_packed = inspector->rules.is_relaxed && member->type->kind == IR_TYPE_VECTOR;
        uint32_t alignment = is_packed ? (uint32_t)(part.size / member->type->count) : part.alignment;
        if (whole.fault.problem == NULL)
            whole.fault = part.fault;
        if (member->offset % alignment != 0)
            note_fault(inspector, &whole, member, "lies at offset %u though it is aligned to %u", member->offset,
                       alignment);
        check_padding(inspector, type, member, &part, &whole);
        if (whole.straddler == NULL && (straddles_at(&part, member->offset) & 1) != 0)
            whole.straddler = part.straddler != NULL ? part.straddler : member;
        whole.straddles |= straddles_at(&part, member->offset);
        whole.size = member->offset + part.size > whole.size ? member->offset + part.size : whole.size;
        whole.alignment = part.alignment > whole.alignment ? part.alignment : whole.alignment;
    }
    return whole;
}

static Extent measure(const Inspector *inspector, const IrType *type, const IrMember *holder) {
    switch (type->kind) {
    case IR_TYPE_VECTOR: return measure_vector(inspector, type->element, type->count);
    case IR_TYPE_MATRIX: return measure_matrix(inspector, type, holder);
    case IR_TYPE_ARRAY: return measure_array(inspector, type, holder);
    case IR_TYPE_STRUCT: return measure_struct(inspector, type);
    case IR_TYPE_POINTER: return (Extent){.size = POINTER_SIZE, .alignment = POINTER_SIZE};
    default: return measure_vector(inspector, type, 1);
    }
}

static Rules choose_rules(const Options *options, SpvStorageClass storage) {
    if (has_scalar_layout(options))
        return (Rules){.is_scalar = true};
    bool is_uniform = storage == SpvStorageClassUniform;
    // As in Direct3D, and so only on a device with scalarBlockLayout. Any other offset would read the wrong data.
    return (Rules){.is_extended = is_uniform,
                   .is_relaxed = options->layout == LAYOUT_DEFAULT || options->vulkan_minor > 0,
                   .shares_padding = is_uniform && has_glslang_layout(options)};
}

static Fault find_fault(Emitter *emitter, const IrType *pointer) {
    const IrType *type = pointer->element;
    if (pointer->storage != SpvStorageClassPhysicalStorageBuffer) {
        type = ir_without_arrays(type);
        if (!type->is_block || pointer->storage == SpvStorageClassShaderRecordBufferKHR) // the rules leave those out
            return (Fault){0};
    }
    Inspector inspector = {emitter, choose_rules(emitter->options, pointer->storage)};
    Extent extent = measure(&inspector, type, NULL);
    if (extent.fault.problem == NULL && (extent.straddles & 1) != 0)
        return (Fault){extent.straddler, "is or holds a vector that straddles 16 bytes"};
    return extent.fault;
}

bool has_legal_layout(Emitter *emitter, const IrType *pointer) {
    return emitter->options->skip_validation || find_fault(emitter, pointer).problem == NULL;
}

void check_layout(Emitter *emitter, const IrType *pointer) {
    Fault fault = emitter->options->skip_validation ? (Fault){0} : find_fault(emitter, pointer);
    if (fault.problem == NULL)
        return;
    bool is_placed = fault.member != NULL && fault.member->location != 0;
    SourceLocation location =
        source_resolve(emitter->context->sources, is_placed ? fault.member->location : emitter->location);
    if (location == emitter->last_layout_fault)
        return;
    emitter->last_layout_fault = location;
    const char *subject = is_placed                                                  ? "this member"
                          : pointer->storage == SpvStorageClassPhysicalStorageBuffer ? "what this points at"
                                                                                     : "a member of this buffer";
    report_error(emitter->context, location, "%s %s, which Vulkan forbids; %s", subject, fault.problem,
                 has_scalar_layout(emitter->options) ? "give it another offset"
                                                     : "add padding, or use -fvk-use-scalar-layout");
}
