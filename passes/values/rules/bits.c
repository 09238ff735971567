// Rules for masks, shifts and bit fields.
#include "passes/values/rules/common.h"

static bool is_low_mask(uint64_t bits) {
    return bits != 0 && (bits & (bits + 1)) == 0;
}

// The constant count of a shift by this opcode.
static bool is_shift(const IrValue *value, IrOp op, uint64_t *count) {
    return value->op == op && uniform_bits(ir_operand(value, 1), count) && *count < width_of(value);
}

// Also takes a product or an unsigned quotient with a power of two for a shift.
static bool shifts_by_constant(const IrValue *value, IrOp op, uint64_t *count) {
    uint64_t power = 0;
    if (value->op != (op == IR_SHIFT_LEFT ? IR_INT_MUL : IR_UNSIGNED_DIV))
        return is_shift(value, op, count);
    if (!uniform_bits(ir_operand(value, 1), &power) || __builtin_popcountll(power) != 1)
        return false;
    *count = (uint64_t)__builtin_ctzll(power);
    return true;
}

static bool is_masked(const IrValue *value, uint64_t *mask) {
    uint64_t divisor = 0;
    if (value->op != IR_UNSIGNED_REM)
        return value->op == IR_BIT_AND && uniform_bits(ir_operand(value, 1), mask);
    if (!uniform_bits(ir_operand(value, 1), &divisor) || __builtin_popcountll(divisor) != 1)
        return false;
    *mask = divisor - 1;
    return true;
}

static IrValue *with_constant(Rewriter *rewriter, IrOp op, IrValue *value, uint64_t bits) {
    return value != NULL ? draft_binary(rewriter, op, value, bits_like(rewriter, value, bits)) : NULL;
}

// A mask, a bound or a divisor that the operand cannot reach does nothing.
static IrValue *drop_idle_limit(Rewriter *rewriter, const Root *root) {
    uint64_t limit = 0;
    if (!uniform_bits(root->right, &limit))
        return NULL;
    uint64_t bits = possible_bits(rewriter, root->left);
    switch (root->op) {
    case IR_BIT_AND:
        return (bits & limit) == 0 ? bits_like(rewriter, root->value, 0) : (bits & ~limit) == 0 ? root->left : NULL;
    case IR_UNSIGNED_MIN: return bits <= limit ? root->left : NULL;
    case IR_UNSIGNED_REM: return bits < limit ? root->left : NULL;
    case IR_UNSIGNED_DIV: return bits < limit ? bits_like(rewriter, root->value, 0) : NULL;
    case IR_SIGNED_MAX: return limit == 0 && bits >> (width_of(root->left) - 1) == 0 ? root->left : NULL;
    default: return limit < width_of(root->left) && bits >> limit == 0 ? bits_like(rewriter, root->value, 0) : NULL;
    }
}

// The bits of its left operand that an operation with a constant depends on.
static uint64_t demanded_bits(const Root *root, uint64_t constant) {
    uint64_t all = low_bits(width_of(root->left));
    if (root->op == IR_BIT_AND)
        return constant;
    if (constant >= width_of(root->left))
        return all;
    return (root->op == IR_SHIFT_LEFT ? all >> constant : all << constant) & all;
}

// (x & 0xFF000000) >> 24  =>  x >> 24, and (x | y << 16) & 0xFF  =>  x & 0xFF
static IrValue *drop_unused_bits(Rewriter *rewriter, const Root *root) {
    uint64_t constant = 0, mask = 0;
    if (!uniform_bits(root->right, &constant))
        return NULL;
    uint64_t demanded = demanded_bits(root, constant);
    if (is_masked(root->left, &mask) && (demanded & ~mask) == 0)
        return draft_with_operand(rewriter, root->value, 0, ir_operand(root->left, 0));
    for (uint32_t i = 0; i < 2 && (root->left->op == IR_BIT_OR || root->left->op == IR_BIT_XOR); i++) {
        if ((possible_bits(rewriter, ir_operand(root->left, i)) & demanded) == 0)
            return draft_with_operand(rewriter, root->value, 0, ir_operand(root->left, 1 - i));
    }
    return NULL;
}

// (x << a) << b  =>  x << (a + b), and (x << a) >> b is one shift and a mask.
static IrValue *join_shifts(Rewriter *rewriter, const Root *root) {
    uint64_t outer = 0, inner = 0, width = width_of(root->value);
    if (!is_shift(root->value, root->op, &outer))
        return NULL;
    if (is_shift(root->left, root->op, &inner))
        return inner + outer < width ? with_constant(rewriter, root->op, ir_operand(root->left, 0), inner + outer)
                                     : NULL;
    IrOp opposite = root->op == IR_SHIFT_LEFT ? IR_UNSIGNED_SHIFT_RIGHT : IR_SHIFT_LEFT;
    if (root->op == IR_SIGNED_SHIFT_RIGHT || !is_shift(root->left, opposite, &inner))
        return NULL;
    IrValue *shifted = inner > outer ? with_constant(rewriter, opposite, ir_operand(root->left, 0), inner - outer)
                                     : with_constant(rewriter, root->op, ir_operand(root->left, 0), outer - inner);
    uint64_t all = low_bits(width);
    uint64_t mask = (root->op == IR_SHIFT_LEFT ? all >> inner << outer : (all << inner & all) >> outer) & all;
    return (possible_bits(rewriter, shifted) & ~mask) == 0 ? shifted
                                                           : with_constant(rewriter, IR_BIT_AND, shifted, mask);
}

// Vulkan has bit-field instructions for 32 bits only.
static IrValue *draft_bit_field(Rewriter *rewriter, IrOp op, IrValue *base, uint64_t offset, uint64_t count) {
    if (width_of(base) != 32 || offset + count > 32)
        return NULL;
    IrValue *first = ir_constant_int32(rewriter->module, (uint32_t)offset);
    return DRAFT(rewriter, op, base->type, base, first, ir_constant_int32(rewriter->module, (uint32_t)count));
}

// (x >> a) & mask, (x & mask) >> a and (x << a) >> b  =>  a bit field of x
static IrValue *extract_bit_field(Rewriter *rewriter, const Root *root) {
    uint64_t mask = 0, offset = 0, raised = 0;
    if (root->op == IR_BIT_AND || root->op == IR_UNSIGNED_REM) {
        if (!is_masked(root->value, &mask) || !(shifts_by_constant(root->left, IR_UNSIGNED_SHIFT_RIGHT, &offset) ||
                                                is_shift(root->left, IR_SIGNED_SHIFT_RIGHT, &offset)))
            return NULL;
    } else if (!is_shift(root->value, root->op, &offset)) {
        return NULL;
    } else if (is_shift(root->left, IR_SHIFT_LEFT, &raised) && raised <= offset) {
        return draft_bit_field(rewriter,
                               root->op == IR_SIGNED_SHIFT_RIGHT ? IR_SIGNED_BIT_FIELD : IR_UNSIGNED_BIT_FIELD,
                               ir_operand(root->left, 0), offset - raised, width_of(root->value) - offset);
    } else if (is_masked(root->left, &mask) && (root->op == IR_UNSIGNED_SHIFT_RIGHT || mask <= INT32_MAX)) {
        mask >>= offset;
    } else {
        return NULL;
    }
    if (!is_low_mask(mask))
        return NULL;
    return draft_bit_field(rewriter, IR_UNSIGNED_BIT_FIELD, ir_operand(root->left, 0), offset,
                           (uint64_t)__builtin_popcountll(mask));
}

// (base & ~field) | (x & mask) << a  =>  x inserted into base
static IrValue *insert_bit_field(Rewriter *rewriter, const Root *root) {
    IrValue *base = root->left, *part = root->right;
    uint64_t field = UINT32_MAX, offset = 0, mask = 0;
    if (width_of(root->value) != 32)
        return NULL;
    if (is_masked(part, &field))
        part = ir_operand(part, 0);
    if (shifts_by_constant(part, IR_SHIFT_LEFT, &offset))
        part = ir_operand(part, 0);
    else
        offset = 0;
    field &= UINT32_MAX << offset;
    if (is_masked(part, &mask)) {
        field &= mask << offset;
        part = ir_operand(part, 0);
    }
    if (part == root->right || !is_low_mask(field >> offset) || (possible_bits(rewriter, base) & field) != 0)
        return NULL;
    if (is_masked(base, &mask) && (mask | field) == UINT32_MAX)
        base = ir_operand(base, 0);
    IrValue *first = ir_constant_int32(rewriter->module, (uint32_t)offset);
    return DRAFT(rewriter, IR_BIT_FIELD_INSERT, root->type, base, part, first,
                 ir_constant_int32(rewriter->module, (uint32_t)__builtin_popcountll(field)));
}

// (x >> a & mask) != 0  =>  (x & mask << a) != 0
static IrValue *test_bits_in_place(Rewriter *rewriter, const Root *root) {
    uint64_t mask = 0, offset = 0;
    if (!is_number(root->right, 0) || !is_masked(root->left, &mask) ||
        !is_shift(ir_operand(root->left, 0), IR_UNSIGNED_SHIFT_RIGHT, &offset))
        return NULL;
    IrValue *subject = ir_operand(ir_operand(root->left, 0), 0);
    return draft_with_operand(rewriter, root->value, 0, with_constant(rewriter, IR_BIT_AND, subject, mask << offset));
}

// The scalar that a conversion between a float and the low half of an integer works on, or NULL.
static IrValue *packed_low_half(Rewriter *rewriter, IrValue *value) {
    uint64_t mask = 0;
    if (is_masked(value, &mask) && mask == UINT16_MAX)
        value = ir_operand(value, 0);
    else if (possible_bits(rewriter, value) > UINT16_MAX)
        return NULL;
    return operand_of(rewriter, value, IR_PACK_HALVES);
}

// f32tof16(a) | f32tof16(b) << 16 is one instruction.
static IrValue *pack_both_halves(Rewriter *rewriter, const Root *root) {
    uint64_t offset = 0;
    if (!is_shift(root->right, IR_SHIFT_LEFT, &offset) || offset != 16)
        return NULL;
    IrValue *low = packed_low_half(rewriter, root->left), *high = packed_low_half(rewriter, ir_operand(root->right, 0));
    if (low == NULL || high == NULL)
        return NULL;
    Lanes lanes = trace_lanes(rewriter, low);
    lanes.items[1] = trace_lane(rewriter, high, 0);
    return DRAFT(rewriter, IR_PACK_HALVES, root->type, gather_lanes(rewriter, &lanes));
}

// -(x >> 31)  =>  x >> 31 with the sign
static IrValue *spread_sign_bit(Rewriter *rewriter, const Root *root) {
    uint64_t count = 0;
    if (!is_shift(root->left, IR_UNSIGNED_SHIFT_RIGHT, &count) || count != width_of(root->value) - 1)
        return NULL;
    return draft_binary(rewriter, IR_SIGNED_SHIFT_RIGHT, ir_operand(root->left, 0), ir_operand(root->left, 1));
}

const Rule bit_rules[] = {
    RULE(drop_idle_limit, TIER_SIMPLIFY, RULE_ALWAYS, IR_BIT_AND, IR_UNSIGNED_MIN, IR_UNSIGNED_REM, IR_UNSIGNED_DIV,
         IR_SIGNED_MAX, IR_UNSIGNED_SHIFT_RIGHT),
    RULE(drop_unused_bits, TIER_SIMPLIFY, RULE_ON_TIE, IR_BIT_AND, IR_SHIFT_LEFT, IR_UNSIGNED_SHIFT_RIGHT,
         IR_SIGNED_SHIFT_RIGHT),
    RULE(pack_both_halves, TIER_SIMPLIFY, RULE_EITHER_ORDER, IR_BIT_OR, IR_INT_ADD),
    RULE(join_shifts, TIER_COMBINE, 0, IR_SHIFT_LEFT, IR_UNSIGNED_SHIFT_RIGHT, IR_SIGNED_SHIFT_RIGHT),
    RULE(test_bits_in_place, TIER_COMBINE, 0, IR_INT_EQUAL, IR_INT_NOT_EQUAL),
    RULE(extract_bit_field, TIER_FUSE, 0, IR_BIT_AND, IR_UNSIGNED_REM, IR_UNSIGNED_SHIFT_RIGHT, IR_SIGNED_SHIFT_RIGHT),
    RULE(insert_bit_field, TIER_FUSE, RULE_EITHER_ORDER, IR_BIT_OR, IR_INT_ADD),
    RULE(spread_sign_bit, TIER_COMBINE, 0, IR_INT_NEGATE),
    {0},
};
