// Rules that unpack the bytes or halves of a word with one instruction, however its fields were cut out.
#include "passes/values/rules/common.h"

enum { WORD_BITS = 32, MOST_CUTS = 4 };

// `count` bits of a word, from `offset` up.
typedef struct Field {
    Lane word;
    uint64_t offset, count;
} Field;

static bool read_constant(Rewriter *rewriter, IrValue *value, uint32_t index, uint64_t *bits) {
    const IrValue *constant = trace_lane(rewriter, value, index).source;
    *bits = constant != NULL ? constant->bits : 0;
    return constant != NULL && constant->op == IR_CONSTANT;
}

// What the instruction takes from its first operand. False unless that is a field.
static bool read_cut(Rewriter *rewriter, Lane lane, Field *cut) {
    const IrValue *source = lane.source;
    uint64_t bits = 0;
    bool is_cut =
        source->op == IR_BIT_AND || source->op == IR_UNSIGNED_SHIFT_RIGHT || source->op == IR_UNSIGNED_BIT_FIELD;
    if (!is_cut || !may_look_into(rewriter, source) ||
        !read_constant(rewriter, ir_operand(source, 1), lane.index, &bits))
        return false;
    cut->word = trace_lane(rewriter, ir_operand(source, 0), lane.index);
    cut->offset = source->op == IR_BIT_AND ? 0 : bits;
    cut->count = source->op == IR_BIT_AND ? (uint64_t)__builtin_popcountll(bits) : WORD_BITS - bits;
    if (source->op == IR_UNSIGNED_BIT_FIELD && !read_constant(rewriter, ir_operand(source, 2), 0, &cut->count))
        return false;
    return cut->word.source != NULL && (source->op == IR_BIT_AND ? bits == low_bits(cut->count) : bits < WORD_BITS);
}

// The word has no source if the lane is undefined.
static Field field_of(Rewriter *rewriter, IrValue *value, uint32_t index) {
    Field field = {trace_lane(rewriter, value, index), 0, WORD_BITS}, cut;
    for (uint32_t step = 0; step < MOST_CUTS && field.word.source != NULL && read_cut(rewriter, field.word, &cut) &&
                            field.offset < cut.count;
         step++) {
        uint64_t left = cut.count - field.offset;
        field = (Field){cut.word, field.offset + cut.offset, field.count < left ? field.count : left};
    }
    return field;
}

static IrValue *draft_word(Rewriter *rewriter, Field field) {
    return is_from_vector(field.word) ? draft_lane(rewriter, field.word.source, field.word.index) : field.word.source;
}

// float(x >> 8 & 0xFF) / 255  =>  unpack_unorm(x).y, and likewise for several lanes of one word and for 16 bits
static IrValue *unpack_normalized(Rewriter *rewriter, const Root *root) {
    IrValue *integers = operand_of(rewriter, root->left, IR_UNSIGNED_TO_FLOAT);
    double scale = 0;
    if (integers == NULL || width_of(integers) != WORD_BITS || width_of(root->value) != WORD_BITS ||
        !uniform_number(root->right, &scale))
        return NULL;
    Field first = field_of(rewriter, integers, 0);
    if (first.word.source == NULL || (first.count != 8 && first.count != 16) || scale != (double)low_bits(first.count))
        return NULL;
    const IrType *scalar = ir_scalar_type(root->type);
    IrValue *unpacked =
        DRAFT(rewriter, first.count == 8 ? IR_UNPACK_UNORM_BYTES : IR_UNPACK_UNORM_HALVES,
              ir_vector_type(rewriter->module, scalar, WORD_BITS / (uint32_t)first.count), draft_word(rewriter, first));
    Lanes lanes = {.scalar_type = scalar, .count = ir_lane_count(root->type)};
    for (uint32_t i = 0; i < lanes.count; i++) {
        Field field = field_of(rewriter, integers, i);
        if (!is_same_lane(field.word, first.word) || field.count != first.count || field.offset % field.count != 0 ||
            field.offset >= WORD_BITS)
            return NULL;
        lanes.items[i] = trace_lane(rewriter, unpacked, (uint32_t)(field.offset / field.count));
    }
    return gather_lanes(rewriter, &lanes);
}

// f16tof32(x >> 16) is the second half of x, and f16tof32(x & 0xFFFF) is the first.
static IrValue *unpack_half_in_place(Rewriter *rewriter, const Root *root) {
    IrValue *packed = operand_of(rewriter, root->left, IR_UNPACK_HALVES);
    if (packed == NULL || root->value->literals[0] != 0)
        return NULL;
    Field field = field_of(rewriter, packed, 0);
    if (field.count < 16 || field.count == WORD_BITS || (field.offset != 0 && field.offset != 16))
        return NULL;
    IrValue *whole = draft_with_operand(rewriter, root->left, 0, draft_word(rewriter, field));
    return draft_extract(rewriter, whole, field.offset != 0);
}

const Rule field_rules[] = {
    RULE(unpack_half_in_place, TIER_SIMPLIFY, RULE_ON_TIE, IR_EXTRACT),
    RULE(unpack_normalized, TIER_SIMPLIFY, RULE_INEXACT | RULE_ON_TIE, IR_FLOAT_DIV),
    {0},
};
