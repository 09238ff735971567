// Packs runs of like members. The result keeps to the buffer's layout rule, and to the strictest, std140.
#include "passes/declarations/pack_members.h"

#include "ssa/constants.h"

// An array needs a type, a stride and a length. A vector's type is mostly there already.
enum { WORDS_OF_NEW_ARRAY = 14, WORDS_OF_NEW_VECTOR = 2, MOST_LANES = 4 };

typedef struct Candidates {
    const IrMember *members;
    const PackedMember *places;
    uint32_t count;
    Placement placement;
} Candidates;

static bool are_alike(const IrMember *left, const IrMember *right) {
    bool is_alike = left->type == right->type && left->is_row_major == right->is_row_major &&
                    left->matrix_stride == right->matrix_stride && left->decorations.count == right->decorations.count;
    FOR_EACH(decoration, left->decorations)
        is_alike &=
            decoration->literals.count == 0 && ir_find_decoration(&right->decorations, decoration->kind) != NULL;
    return is_alike;
}

static uint32_t run_length(const Candidates *candidates, uint32_t stride, uint32_t limit) {
    const IrMember *members = candidates->members;
    uint32_t length = 1;
    while (length < limit && length < candidates->count && are_alike(members, &members[length]) &&
           members[length].offset == members->offset + length * stride)
        length++;
    return length;
}

// Each access takes one more index.
static bool pays(const Candidates *candidates, uint32_t length, uint32_t new_words) {
    for (uint32_t index = 0; index < length; index++)
        new_words += candidates->places[index].accesses;
    uint32_t words = candidates->members->matrix_stride != 0 ? WORDS_OF_MATRIX_MEMBER : WORDS_OF_MEMBER;
    return (length - 1) * words > new_words;
}

static bool is_aligned(const Candidates *candidates, uint32_t alignment) {
    return (candidates->members->offset | candidates->placement.alignment) % alignment == 0;
}

static const IrType *as_vector(IrModule *module, const Candidates *candidates) {
    const IrType *scalar = candidates->members->type;
    if (scalar->width != 32 || !is_aligned(candidates, 2 * WORD_SIZE))
        return NULL;
    uint32_t lanes = run_length(candidates, WORD_SIZE, is_aligned(candidates, REGISTER_SIZE) ? MOST_LANES : 2);
    return pays(candidates, lanes, WORDS_OF_NEW_VECTOR) ? ir_vector_type(module, scalar, lanes) : NULL;
}

static const IrType *as_array(IrModule *module, const Candidates *candidates) {
    const IrMember *members = candidates->members;
    if (candidates->count < 2 || ir_scalar_type(members->type)->width != 32 || !is_aligned(candidates, REGISTER_SIZE))
        return NULL;
    uint32_t stride = members[1].offset - members->offset;
    if (stride % REGISTER_SIZE != 0)
        return NULL;
    uint32_t length = run_length(candidates, stride, UINT32_MAX);
    // Nothing may lie in the last element's padding. Only a run without gaps has none beyond its last register.
    uint32_t end = length < candidates->count ? members[length].offset : members[length - 1].offset + REGISTER_SIZE;
    const IrType *type = members->type;
    if (length == candidates->count && type->kind == IR_TYPE_MATRIX)
        end =
            members[length - 1].offset + members->matrix_stride * (members->is_row_major ? type->element : type)->count;
    length -= end < members->offset + length * stride;
    if (length < 2 || !pays(candidates, length, WORDS_OF_NEW_ARRAY))
        return NULL;
    IrMember array = *members;
    array.type =
        ir_intern_type(module, &(IrType){.kind = IR_TYPE_ARRAY, .element = type, .count = length, .stride = stride});
    return follows_packing(&array, candidates->placement.rule) ? array.type : NULL;
}

static const char *name_of_run(Arena *arena, const IrMember *run, uint32_t length) {
    const char *first = run[0].name, *last = run[length - 1].name;
    return first != NULL && last != NULL ? arena_format(arena, "%s..%s", first, last) : NULL;
}

void pack_members(IrModule *module, Members *members, Placement placement, PackedMember *places) {
    bool is_ascending = true;
    for (uint32_t index = 1; index < members->count; index++)
        is_ascending &= members->items[index - 1].offset < members->items[index].offset;
    uint32_t count = 0;
    for (uint32_t index = 0; index < members->count; count++) {
        Candidates candidates = {&members->items[index], &places[index], members->count - index, placement};
        const IrType *packed = is_ascending ? as_vector(module, &candidates) : NULL;
        if (packed == NULL && is_ascending)
            packed = as_array(module, &candidates);
        members->items[count] = members->items[index];
        if (packed != NULL) {
            members->items[count].type = packed;
            members->items[count].name = name_of_run(module->arena, &members->items[index], packed->count);
        }
        for (uint32_t part = 0; part < (packed != NULL ? packed->count : 1); part++, index++) {
            places[index].member = count;
            places[index].part = packed != NULL ? ir_constant_int32(module, part) : NULL;
        }
    }
    members->count = count;
}
