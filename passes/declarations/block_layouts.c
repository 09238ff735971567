// Tells which rule a block's layout follows, and keeps a struct to it after members have gone.
#include "passes/declarations/block_layouts.h"

#include "base/numbers.h"

// An array needs a type, a stride and a length, which is as much as two more members.
enum { MOST_PLAIN_FILLERS = 2, MOST_LANES = 4 };

typedef struct Span {
    uint64_t size; // 0 if the rule does not give the strides and offsets inside
    uint32_t alignment;
} Span;

static Span vector_span(const IrType *scalar, uint32_t lanes, Packing rule) {
    uint32_t lane_size = scalar->kind == IR_TYPE_POINTER ? sizeof(uint64_t) : scalar->width / 8;
    uint32_t aligned_lanes = rule == PACKING_SCALAR ? 1 : lanes + (lanes == 3);
    return (Span){(uint64_t)lanes * lane_size, lane_size > 0 ? aligned_lanes * lane_size : 1};
}

static uint32_t aggregate_alignment(uint32_t of_parts, Packing rule) {
    return rule == PACKING_STD140 && of_parts < REGISTER_SIZE ? REGISTER_SIZE : of_parts;
}

static Span repeated_span(Span part, uint32_t count, uint32_t stride, Packing rule) {
    uint32_t alignment = aggregate_alignment(part.alignment, rule);
    return (Span){stride == round_up(part.size, alignment) ? (uint64_t)count * stride : 0, alignment};
}

static Span span_of(const IrType *type, const IrMember *member, Packing rule);

static Span struct_span(const IrType *type, Packing rule) {
    Span whole = {0, aggregate_alignment(1, rule)};
    for (const IrMember *member = type->members; member != type->members + type->count; member++) {
        Span part = span_of(member->type, member, rule);
        uint64_t next = round_up(whole.size, part.alignment);
        bool is_placed =
            type->is_block ? member->offset >= next && member->offset % part.alignment == 0 : member->offset == next;
        if (part.size == 0 || !is_placed)
            return (Span){0, 1};
        whole.size = member->offset + part.size;
        whole.alignment = part.alignment > whole.alignment ? part.alignment : whole.alignment;
    }
    return (Span){round_up(whole.size, whole.alignment), whole.alignment};
}

// `member` is, or is an array of, the type. A runtime array counts as one element.
static Span span_of(const IrType *type, const IrMember *member, Packing rule) {
    switch (type->kind) {
    case IR_TYPE_STRUCT: return struct_span(type, rule);
    case IR_TYPE_ARRAY:
        return repeated_span(span_of(type->element, member, rule), type->count + (type->count == 0), type->stride,
                             rule);
    case IR_TYPE_MATRIX: {
        uint32_t rows = type->element->count, columns = type->count;
        Span vector = vector_span(ir_scalar_type(type), member->is_row_major ? columns : rows, rule);
        return repeated_span(vector, member->is_row_major ? rows : columns, member->matrix_stride, rule);
    }
    default: return vector_span(ir_scalar_type(type), ir_lane_count(type), rule);
    }
}

// What suits the strictest rule suits Direct3D's constant buffers too, which is what most irregular blocks are.
static Packing nearest_packing(Packing rule) {
    return rule != PACKING_IRREGULAR ? rule : PACKING_STD140;
}

bool follows_packing(const IrMember *member, Packing rule) {
    return span_of(member->type, member, nearest_packing(rule)).size != 0;
}

// Where several fit, the one that needs no extension of GLSL comes first.
Placement placement_of_block(const IrType *block, SpvStorageClass storage) {
    bool is_uniform = storage == SpvStorageClassUniform;
    const Packing rules[] = {is_uniform ? PACKING_STD140 : PACKING_STD430, is_uniform ? PACKING_STD430 : PACKING_STD140,
                             PACKING_SCALAR, PACKING_IRREGULAR};
    const Packing *rule = rules;
    while (*rule != PACKING_IRREGULAR && struct_span(block, *rule).size == 0)
        rule++;
    return (Placement){.rule = *rule, .has_registers = is_uniform || storage == SpvStorageClassPushConstant};
}

// ---- Fillers

typedef struct Filler {
    IrModule *module;
    Arena *scratch;
    Placement placement;
    const IrType *word, *half; // scalars of 32 and 16 bits; the module has the second if a gap needs it
    bool takes_words;          // a struct of halves may lie between words
    Members members;
    uint32_t end, alignment; // of those members
} Filler;

static void add_member(Filler *filler, IrMember member) {
    Span span = span_of(member.type, &member, filler->placement.rule);
    LIST_PUSH(filler->scratch, filler->members, member);
    filler->end = member.offset + (uint32_t)span.size;
    filler->alignment = span.alignment > filler->alignment ? span.alignment : filler->alignment;
}

static void add_filler(Filler *filler, const IrType *type) {
    add_member(filler, (IrMember){.type = type, .has_offset = true, .offset = filler->end});
}

// The longest vector or scalar that starts at `offset`, aligned, and ends by `end`.
static const IrType *plain_filler(const Filler *filler, uint32_t offset, uint32_t end) {
    if (offset % WORD_SIZE != 0 || end - offset < WORD_SIZE || !filler->takes_words)
        return filler->half;
    uint32_t address = offset | filler->placement.alignment, words = (end - offset) / WORD_SIZE;
    uint32_t most = address % REGISTER_SIZE == 0 ? MOST_LANES : address % (2 * WORD_SIZE) == 0 ? 2 : 1;
    return ir_vector_type(filler->module, filler->word, words < most ? words : most);
}

static uint32_t size_of_plain(const IrType *type) {
    return ir_lane_count(type) * ir_scalar_type(type)->width / 8;
}

// NULL where plain fillers are shorter, or no array may start.
static const IrType *array_filler(const Filler *filler, uint32_t end) {
    const Placement *placement = &filler->placement;
    bool takes_registers =
        placement->rule == PACKING_STD140 || (placement->has_registers && placement->alignment % REGISTER_SIZE == 0);
    const IrType *scalar = filler->takes_words ? filler->word : filler->half;
    uint32_t stride = takes_registers ? REGISTER_SIZE : size_of_plain(scalar), count = (end - filler->end) / stride;
    uint32_t offset = filler->end, array_end = offset + count * stride;
    for (uint32_t plain = 0; plain < MOST_PLAIN_FILLERS && offset < array_end; plain++)
        offset += size_of_plain(plain_filler(filler, offset, array_end));
    if (filler->end % stride != 0 || offset == array_end)
        return NULL;
    const IrType *element = ir_vector_type(filler->module, scalar, stride / size_of_plain(scalar));
    return ir_intern_type(filler->module,
                          &(IrType){.kind = IR_TYPE_ARRAY, .element = element, .count = count, .stride = stride});
}

// Fills until rounding up to `alignment` gives `end`.
static void fill_up_to(Filler *filler, uint32_t end, uint32_t alignment) {
    while (round_up(filler->end, alignment) < end) {
        const IrType *array = array_filler(filler, end);
        add_filler(filler, array != NULL ? array : plain_filler(filler, filler->end, end));
    }
}

// Within a register HLSL leaves no gap before a vector, where GLSL aligns it.
static uint32_t implied_alignment(const Filler *filler, const IrMember *member) {
    bool is_packed = filler->placement.has_registers && member->type->kind == IR_TYPE_VECTOR &&
                     size_of_plain(member->type) % REGISTER_SIZE != 0;
    return is_packed ? 1 : span_of(member->type, member, filler->placement.rule).alignment;
}

// A scalar of this width that the type holds, or NULL. Another might need a declaration, or a device feature.
static const IrType *scalar_within(const IrType *type, uint32_t width) {
    if (type->kind != IR_TYPE_STRUCT && ir_is_composite(type))
        return scalar_within(type->element, width);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++) {
        const IrType *found = scalar_within(type->members[index].type, width);
        if (found != NULL)
            return found;
    }
    return type->width == width && type->value->kind == type->kind ? type : NULL;
}

static const IrType *word_for(IrModule *module, const IrType *neighbours) {
    const IrType *word = scalar_within(neighbours, 32);
    return word != NULL ? word : ir_int_type(module, 32);
}

Members fill_element(IrModule *module, Arena *scratch, Members members, Placement placement, uint32_t stride,
                     uint32_t *indices) {
    const IrType kept = {.kind = IR_TYPE_STRUCT, .count = members.count, .members = members.items};
    Filler filler = {.module = module,
                     .scratch = scratch,
                     .placement = placement,
                     .word = word_for(module, &kept),
                     .half = scalar_within(&kept, 16),
                     .alignment = aggregate_alignment(1, placement.rule)};
    filler.takes_words = placement.alignment % WORD_SIZE == 0 || filler.half == NULL;
    FOR_EACH(member, members) {
        fill_up_to(&filler, member->offset, implied_alignment(&filler, member));
        *indices++ = filler.members.count;
        add_member(&filler, *member);
    }
    fill_up_to(&filler, stride, filler.alignment);
    return filler.members;
}

// Where the last scalar of a member that holds no struct ends. The strides need not be whole registers.
static uint32_t end_of_member(const IrMember *member) {
    const IrType *type = member->type;
    uint32_t start = member->offset;
    for (; type->kind == IR_TYPE_ARRAY; type = type->element)
        start += (type->count - 1) * type->stride;
    if (type->kind != IR_TYPE_MATRIX)
        return start + size_of_plain(type);
    uint32_t lanes = (member->is_row_major ? type : type->element)->count;
    uint32_t vectors = (member->is_row_major ? type->element : type)->count;
    return start + (vectors - 1) * member->matrix_stride + lanes * ir_scalar_type(type)->width / 8;
}

static bool straddles(uint32_t offset, uint32_t size) {
    return offset % REGISTER_SIZE + size > REGISTER_SIZE;
}

// SPIRV-Cross aligns a member as if it followed the one before without a gap: to a register if it would straddle one
// in HLSL, and like a struct after a struct. 1 if neither holds.
static uint32_t presumed_alignment(const IrMember *before, const IrMember *member, Placement placement) {
    if (ir_without_arrays(before->type)->kind == IR_TYPE_STRUCT) {
        Span span = span_of(before->type, before, nearest_packing(placement.rule));
        uint32_t alignment = placement.has_registers && span.alignment < REGISTER_SIZE ? REGISTER_SIZE : span.alignment;
        return span.size != 0 && round_up(before->offset + span.size, alignment) < member->offset ? alignment : 1;
    }
    if (!placement.has_registers || member->type->kind != IR_TYPE_VECTOR || before->offset > member->offset)
        return 1;
    uint32_t size = size_of_plain(member->type);
    return straddles(end_of_member(before), size) && !straddles(member->offset, size) ? REGISTER_SIZE : 1;
}

Members fill_block(IrModule *module, Arena *scratch, Members members, Placement placement, uint32_t *indices) {
    Members filled = {0};
    FOR_EACH(member, members) {
        uint32_t gap = member == members.items ? 0 : member->offset % presumed_alignment(member - 1, member, placement);
        const IrType *scalar = gap < WORD_SIZE ? scalar_within(member->type, 16) : word_for(module, member->type);
        if (gap != 0)
            LIST_PUSH(scratch, filled, (IrMember){.type = scalar, .has_offset = true, .offset = member->offset - gap});
        *indices++ = filled.count;
        LIST_PUSH(scratch, filled, *member);
    }
    return filled;
}
