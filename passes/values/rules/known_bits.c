// Finds which bits of an integer may be set, by looking a few instructions back.
#include "passes/values/rules/common.h"

enum { DEEPEST_ANALYSIS = 5 };

static uint64_t possible_bits_within(const Rewriter *rewriter, const IrValue *value, uint32_t depth);

// All bits up to the highest one.
static uint64_t smear(uint64_t bits) {
    return bits == 0 ? 0 : low_bits(64 - (uint64_t)__builtin_clzll(bits));
}

static uint64_t trailing_zeros(uint64_t bits) {
    return bits == 0 ? 64 : (uint64_t)__builtin_ctzll(bits);
}

static uint64_t bits_of_binary(const IrValue *value, uint64_t left, uint64_t right) {
    uint64_t count = 0, bound = 0;
    bool has_count = uniform_bits(ir_operand(value, 1), &count) && count < width_of(value);
    switch (value->op) {
    case IR_BIT_AND: return left & right;
    case IR_UNSIGNED_MIN: return smear(left) & smear(right);
    case IR_SHIFT_LEFT: return has_count ? left << count : ~low_bits(trailing_zeros(left));
    case IR_SIGNED_SHIFT_RIGHT: return left >> (width_of(value) - 1) == 0 && has_count ? left >> count : UINT64_MAX;
    case IR_UNSIGNED_SHIFT_RIGHT: return has_count ? left >> count : smear(left);
    case IR_UNSIGNED_DIV:
        return uniform_bits(ir_operand(value, 1), &bound) && bound != 0 ? smear(left / bound) : UINT64_MAX;
    case IR_UNSIGNED_REM: return uniform_bits(ir_operand(value, 1), &bound) ? smear(bound - 1) : UINT64_MAX;
    case IR_INT_ADD:
        if ((left & right) == 0)
            return left | right;
        return (__builtin_add_overflow(left, right, &bound) ? UINT64_MAX : smear(bound)) &
               ~low_bits(trailing_zeros(left | right));
    case IR_INT_SUB: return ~low_bits(trailing_zeros(left | right));
    case IR_INT_MUL:
        return (__builtin_mul_overflow(left, right, &bound) ? UINT64_MAX : smear(bound)) &
               ~low_bits(trailing_zeros(left) + trailing_zeros(right));
    default: return left | right;
    }
}

static uint64_t bits_of_operands(const Rewriter *rewriter, const IrValue *value, uint32_t first, uint32_t depth) {
    uint64_t bits = 0;
    for (uint32_t i = first; i < value->operand_count; i++)
        bits |= possible_bits_within(rewriter, ir_operand(value, i), depth);
    return bits;
}

// Of the lanes from `first` to `last`. Vulkan's subgroups have at most 128 invocations.
static uint64_t bits_of_input(const Rewriter *rewriter, const IrValue *load, uint32_t first, uint32_t last) {
    const IrValue *variable = ir_operand(load, 0);
    const uint32_t *size = rewriter->workgroup_size;
    uint32_t largest = 0;
    const IrDecoration *built_in =
        variable->op == IR_GLOBAL ? ir_find_decoration(&variable->global->decorations, SpvDecorationBuiltIn) : NULL;
    switch (built_in != NULL && built_in->literals.count > 0 ? built_in->literals.items[0] : SpvBuiltInMax) {
    case SpvBuiltInLocalInvocationIndex: return smear(size[0] * size[1] * size[2] - 1);
    case SpvBuiltInLocalInvocationId:
        for (uint32_t lane = first; lane <= last; lane++)
            largest |= lane < 3 ? size[lane] - 1 : UINT32_MAX;
        return smear(largest);
    case SpvBuiltInSubgroupLocalInvocationId: return 127;
    case SpvBuiltInSubgroupSize: return 255;
    default: return UINT64_MAX;
    }
}

// The comparison without which the body breaks before it can reach any other exit, or NULL.
static const IrValue *guard_of(const IrRegion *body) {
    enum { MOST_INSTRUCTIONS_PASSED = 8 };
    const IrValue *first = body->first;
    for (uint32_t i = 0; i < MOST_INSTRUCTIONS_PASSED && !ir_has_trait(first, IR_EXITS | IR_HAS_REGIONS); i++)
        first = first->next;
    return first->op == IR_IF && ir_region(first, IR_ELSE)->first->op == IR_BREAK ? ir_operand(first, 0) : NULL;
}

// The counter of `for (i = start; i < bound; i += step)` passes the bound by less than one step.
static uint64_t bits_of_counter(const Rewriter *rewriter, const IrValue *phi, uint32_t depth) {
    const IrValue *loop = phi->join->owner;
    if (loop->op != IR_LOOP || phi->join->region != ir_region(loop, IR_BODY))
        return UINT64_MAX;
    const IrValue *guard = guard_of(phi->join->region), *repeat = ir_region(loop, IR_CONTINUING)->last;
    if (guard == NULL || (guard->op != IR_SIGNED_LESS && guard->op != IR_UNSIGNED_LESS) ||
        ir_operand(guard, 0) != phi || repeat->op != IR_REPEAT)
        return UINT64_MAX;
    const IrValue *next = ir_operand(repeat, ir_phi_index(phi));
    uint64_t step = 0, bound = 0;
    if (next->op != IR_INT_ADD || ir_operand(next, 0) != phi || !uniform_bits(ir_operand(next, 1), &step) ||
        !uniform_bits(ir_operand(guard, 1), &bound))
        return UINT64_MAX;
    uint64_t start = possible_bits_within(rewriter, ir_operand(loop, ir_phi_index(phi)), depth);
    if ((start | step | bound) >> (width_of(phi) - 2) != 0)
        return UINT64_MAX;
    return smear(start | (bound + step - 1)) & ~low_bits(trailing_zeros(start | step));
}

static uint64_t bits_of_instruction(const Rewriter *rewriter, const IrValue *value, uint32_t depth) {
    uint64_t count = 0;
    switch (value->op) {
    case IR_BIT_AND:
    case IR_BIT_OR:
    case IR_BIT_XOR:
    case IR_INT_ADD:
    case IR_INT_SUB:
    case IR_INT_MUL:
    case IR_SHIFT_LEFT:
    case IR_SIGNED_SHIFT_RIGHT:
    case IR_UNSIGNED_SHIFT_RIGHT:
    case IR_UNSIGNED_DIV:
    case IR_UNSIGNED_REM:
    case IR_UNSIGNED_MIN:
    case IR_UNSIGNED_MAX:
        return bits_of_binary(value, possible_bits_within(rewriter, ir_operand(value, 0), depth),
                              possible_bits_within(rewriter, ir_operand(value, 1), depth));
    case IR_UNSIGNED_BIT_FIELD: return uniform_bits(ir_operand(value, 2), &count) ? low_bits(count) : UINT64_MAX;
    case IR_PHI: return bits_of_counter(rewriter, value, depth);
    case IR_LOAD: return bits_of_input(rewriter, value, 0, ir_lane_count(value->type) - 1);
    case IR_BIT_COUNT: return smear(width_of(ir_operand(value, 0)));
    case IR_SELECT: return bits_of_operands(rewriter, value, 1, depth);
    case IR_PACK_HALVES: {
        const IrValue *pair = ir_operand(value, 0);
        bool has_zero_above =
            pair->op == IR_CONSTRUCT && ir_operand(pair, 1)->op == IR_CONSTANT && ir_operand(pair, 1)->bits == 0;
        return has_zero_above ? UINT16_MAX : UINT64_MAX;
    }
    case IR_EXTRACT:
        if (!is_vector(ir_operand(value, 0)))
            return UINT64_MAX;
        if (ir_operand(value, 0)->op == IR_LOAD)
            return bits_of_input(rewriter, ir_operand(value, 0), value->literals[0], value->literals[0]);
        return bits_of_operands(rewriter, value, 0, depth);
    case IR_SHUFFLE:
    case IR_CONSTRUCT:
    case IR_UNSIGNED_RESIZE: return bits_of_operands(rewriter, value, 0, depth);
    default: return UINT64_MAX;
    }
}

static uint64_t possible_bits_within(const Rewriter *rewriter, const IrValue *value, uint32_t depth) {
    if (ir_is_constant(value))
        return value->operand_count > 0 ? bits_of_operands(rewriter, value, 0, depth) : value->bits;
    return (depth > 0 ? bits_of_instruction(rewriter, value, depth - 1) : UINT64_MAX) & low_bits(width_of(value));
}

uint64_t possible_bits(const Rewriter *rewriter, const IrValue *value) {
    return possible_bits_within(rewriter, value, DEEPEST_ANALYSIS);
}
