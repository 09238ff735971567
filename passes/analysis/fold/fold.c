// Folds composites and bit casts, and takes lanewise operations apart for fold_integers.c and fold_floats.c.
#include "passes/analysis/fold/fold.h"

#include "passes/analysis/exactness.h"
#include "ssa/signatures.h"

// Inserting into a constant copies it, which must not make a long run of inserts quadratic.
enum { MOST_PARTS_COPIED = 64, MOST_LANEWISE_OPERANDS = 4 };

static bool may_differ_on_driver(IrModule *module, const IrValue *instruction, IrValue *const *operands,
                                 const IrValue *result) {
    if (is_exact(instruction) && computes_with_floats(instruction))
        return !is_certain_result(instruction->op, operands, result);
    return instruction->op == IR_FMA && !is_same_unfused(module, operands, result);
}

static IrValue *fold_lanes(IrModule *module, const IrValue *instruction, bool is_forced) {
    const IrType *scalar = ir_scalar_type(instruction->type);
    bool takes_floats = ir_scalar_type(ir_operand(instruction, 0)->type)->kind == IR_TYPE_FLOAT;
    IrValue *lanes[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < ir_lane_count(instruction->type); lane++) {
        IrValue *operands[MOST_LANEWISE_OPERANDS];
        for (uint32_t i = 0; i < MOST_LANEWISE_OPERANDS; i++) {
            operands[i] =
                i < instruction->operand_count ? constant_lane(module, ir_operand(instruction, i), lane) : operands[0];
        }
        lanes[lane] = (takes_floats ? fold_float_lane : fold_integer_lane)(module, instruction->op, scalar, operands);
        if (lanes[lane] == NULL || (!is_forced && may_differ_on_driver(module, instruction, operands, lanes[lane])))
            return NULL;
    }
    return constant_from_parts(module, instruction->type, lanes);
}

// Lists the lanes of all operands in order.
static void spread_lanes(IrModule *module, const IrValue *instruction, IrValue **lanes) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue *operand = ir_operand(instruction, i);
        for (uint32_t lane = 0; lane < ir_lane_count(operand->type); lane++)
            *lanes++ = constant_lane(module, operand, lane);
    }
}

static IrValue *fold_construct(IrModule *module, const IrValue *construct) {
    IrValue *lanes[MOST_LANES];
    IrValue **parts = lanes;
    if (construct->type->kind == IR_TYPE_VECTOR) {
        spread_lanes(module, construct, lanes);
    } else {
        parts = ARENA_ARRAY(module->arena, IrValue *, construct->operand_count);
        for (uint32_t i = 0; i < construct->operand_count; i++)
            parts[i] = ir_operand(construct, i);
    }
    return ir_constant_composite(module, construct->type, parts);
}

static IrValue *fold_shuffle(IrModule *module, const IrValue *shuffle) {
    IrValue *sources[2 * MOST_LANES], *lanes[MOST_LANES];
    spread_lanes(module, shuffle, sources);
    for (uint32_t lane = 0; lane < shuffle->literal_count; lane++)
        lanes[lane] = sources[shuffle->literals[lane]];
    return ir_constant_composite(module, shuffle->type, lanes);
}

static IrValue *fold_extract(IrModule *module, const IrValue *extract) {
    IrValue *part = ir_operand(extract, 0);
    for (uint32_t i = 0; i < extract->literal_count; i++)
        part = ir_constant_part(module, part, extract->literals[i]);
    return part;
}

static IrValue *with_part(IrModule *module, IrValue *composite, const uint32_t *path, uint32_t length, IrValue *part) {
    if (length == 0)
        return part;
    if (composite->type->count > MOST_PARTS_COPIED)
        return NULL;
    part = with_part(module, ir_constant_part(module, composite, *path), path + 1, length - 1, part);
    if (part == NULL)
        return NULL;
    IrValue *parts[MOST_PARTS_COPIED];
    for (uint32_t i = 0; i < composite->type->count; i++)
        parts[i] = i == *path ? part : ir_constant_part(module, composite, i);
    return ir_constant_composite(module, composite->type, parts);
}

static IrValue *fold_dynamic_access(IrModule *module, const IrValue *access) {
    IrValue *composite = ir_operand(access, 0);
    uint64_t index = ir_operand(access, access->operand_count - 1)->bits;
    if (index >= composite->type->count)
        return NULL;
    if (access->op == IR_EXTRACT_DYNAMIC)
        return ir_constant_part(module, composite, (uint32_t)index);
    return with_part(module, composite, &(uint32_t){(uint32_t)index}, 1, ir_operand(access, 1));
}

static IrValue *fold_select(IrModule *module, const IrValue *select) {
    IrValue *condition = ir_operand(select, 0);
    if (condition->type->kind == IR_TYPE_BOOL)
        return ir_operand(select, condition->bits != 0 ? 1 : 2);
    return fold_lanes(module, select, true);
}

static IrValue *fold_any_or_all(IrModule *module, const IrValue *instruction) {
    IrValue *vector = ir_operand(instruction, 0);
    uint32_t true_count = 0;
    for (uint32_t lane = 0; lane < vector->type->count; lane++)
        true_count += constant_lane(module, vector, lane)->bits != 0;
    return ir_constant_bool(module, instruction->op == IR_ANY ? true_count > 0 : true_count == vector->type->count);
}

// Lower lanes hold the less significant bits.
static IrValue *fold_bitcast(IrModule *module, const IrValue *bitcast) {
    IrValue *source = ir_operand(bitcast, 0);
    const IrType *from = ir_scalar_type(source->type), *to = ir_scalar_type(bitcast->type);
    if (from->kind == IR_TYPE_POINTER || to->kind == IR_TYPE_POINTER)
        return NULL;
    uint64_t words[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < ir_lane_count(source->type); lane++)
        words[lane * from->width / 64] |= constant_lane(module, source, lane)->bits << (lane * from->width % 64);
    IrValue *lanes[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < ir_lane_count(bitcast->type); lane++)
        lanes[lane] = ir_constant_bits(module, to, words[lane * to->width / 64] >> (lane * to->width % 64));
    return constant_from_parts(module, bitcast->type, lanes);
}

static IrValue *fold_integer_dot(IrModule *module, const IrValue *dot) {
    if (ir_operand(dot, 0)->type->kind != IR_TYPE_VECTOR)
        return NULL;
    uint64_t sum = 0;
    for (uint32_t lane = 0; lane < ir_operand(dot, 0)->type->count; lane++) {
        const IrValue *left = constant_lane(module, ir_operand(dot, 0), lane);
        const IrValue *right = constant_lane(module, ir_operand(dot, 1), lane);
        sum += dot->op == IR_SIGNED_DOT ? (uint64_t)ir_signed_value(left) * (uint64_t)ir_signed_value(right)
                                        : left->bits * right->bits;
    }
    return ir_constant_bits(module, dot->type, sum);
}

IrValue *fold_constants(IrModule *module, const IrValue *instruction, bool is_forced) {
    if (ir_has_trait(instruction, IR_CONVERGENT))
        return NULL;
    switch (instruction->op) {
    case IR_CONSTRUCT: return fold_construct(module, instruction);
    case IR_SHUFFLE: return fold_shuffle(module, instruction);
    case IR_EXTRACT: return fold_extract(module, instruction);
    case IR_INSERT:
        return with_part(module, ir_operand(instruction, 1), instruction->literals, instruction->literal_count,
                         ir_operand(instruction, 0));
    case IR_EXTRACT_DYNAMIC:
    case IR_INSERT_DYNAMIC: return fold_dynamic_access(module, instruction);
    case IR_SELECT: return fold_select(module, instruction);
    case IR_ANY:
    case IR_ALL: return fold_any_or_all(module, instruction);
    case IR_BITCAST: return fold_bitcast(module, instruction);
    case IR_SIGNED_DOT:
    case IR_UNSIGNED_DOT: return fold_integer_dot(module, instruction);
    case IR_VECTOR_TIMES_SCALAR:
    case IR_BIT_FIELD_INSERT:
    case IR_SIGNED_BIT_FIELD:
    case IR_UNSIGNED_BIT_FIELD: return fold_lanes(module, instruction, is_forced);
    default:
        if (ir_has_trait(instruction, IR_LANEWISE))
            return fold_lanes(module, instruction, is_forced);
        if (ir_signature(instruction->op) == NULL ||
            (!is_forced && is_exact(instruction) && computes_with_floats(instruction)))
            return NULL;
        return fold_float_vectors(module, instruction);
    }
}
