// Intrinsics that work on a number's bits. Vulkan counts, finds and reverses bits only in 32-bit integers.
#include "sema/lower/builtins/operation.h"

static const uint32_t byte_shifts[4] = {0, 8, 16, 24};

IrValue *expand_bitcast(Operation *operation) {
    return reinterpret(operation->lowering, input(operation, 0), operation->result_type);
}

IrValue *expand_join_double(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *halves[] = {input(operation, 0), input(operation, 1)};
    IrValue *words = ir_build_construct(operation->builder, words_type(lowering, 2), halves, 2);
    return reinterpret(lowering, words, operation->result_type);
}

IrValue *expand_split_double(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *words = reinterpret(lowering, input(operation, 0), words_type(lowering, 2));
    operation->operands[1].value = lane_of(lowering, words, 0);
    operation->operands[2].value = lane_of(lowering, words, 1);
    return NULL;
}

IrValue *expand_from_half(Operation *operation) {
    const IrType *pair = ir_vector_type(operation->module, operation->result_type, 2);
    return lane_of(operation->lowering, IR_BUILD(operation->builder, IR_UNPACK_HALVES, pair, input(operation, 0)), 0);
}

IrValue *expand_to_half(Operation *operation) {
    IrValue *value = input(operation, 0);
    IrValue *lanes[] = {value, ir_constant_zero(operation->module, value->type)};
    IrValue *pair = ir_build_construct(operation->builder, ir_vector_type(operation->module, value->type, 2), lanes, 2);
    return IR_BUILD(operation->builder, IR_PACK_HALVES, operation->result_type, pair);
}

static bool is_wide(const IrValue *value) {
    return ir_scalar_type(value->type)->width == 64;
}

static IrValue *apply_to_low_word(Lowering *lowering, IrOp op, IrValue *value) {
    return apply(lowering, op, resize_integer(lowering, value, 32, op == IR_SIGNED_HIGHEST_BIT));
}

static IrValue *apply_to_high_word(Lowering *lowering, IrOp op, IrValue *value) {
    return apply_to_low_word(lowering, op, combine_with_bits(lowering, IR_UNSIGNED_SHIFT_RIGHT, value, 32));
}

IrValue *expand_count_bits(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *value = input(operation, 0);
    IrValue *count = apply_to_low_word(lowering, IR_BIT_COUNT, value);
    return is_wide(value) ? combine(lowering, IR_INT_ADD, count, apply_to_high_word(lowering, IR_BIT_COUNT, value))
                          : count;
}

// "No bit" is -1, which survives the OR and loses both the unsigned minimum and the signed maximum.
IrValue *expand_find_bit(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *value = input(operation, 0);
    IrOp op = operation->op;
    if (!is_wide(value))
        return apply_to_low_word(lowering, op, value);
    if (op == IR_SIGNED_HIGHEST_BIT) {
        value = combine(lowering, IR_BIT_XOR, value, combine_with_bits(lowering, IR_SIGNED_SHIFT_RIGHT, value, 63));
        op = IR_UNSIGNED_HIGHEST_BIT;
    }
    IrValue *low = apply_to_low_word(lowering, op, value);
    IrValue *high = combine_with_bits(lowering, IR_BIT_OR, apply_to_high_word(lowering, op, value), 32);
    return combine(lowering, op == IR_LOWEST_BIT ? IR_UNSIGNED_MIN : IR_SIGNED_MAX, low, high);
}

IrValue *expand_reverse_bits(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *value = input(operation, 0);
    IrValue *low = apply_to_low_word(lowering, IR_BIT_REVERSE, value);
    if (ir_scalar_type(value->type)->width == 16)
        return resize_integer(lowering, combine_with_bits(lowering, IR_UNSIGNED_SHIFT_RIGHT, low, 16), 16, false);
    if (!is_wide(value))
        return low;
    IrValue *top = combine_with_bits(lowering, IR_SHIFT_LEFT, resize_integer(lowering, low, 64, false), 32);
    IrValue *high = apply_to_high_word(lowering, IR_BIT_REVERSE, value);
    return combine(lowering, IR_BIT_OR, top, resize_integer(lowering, high, 64, false));
}

// Packing and unpacking shift, since a vector of bytes would need the optional Int8. `detail` is the clamp's upper end.
IrValue *expand_pack(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *lanes = resize_integer(lowering, input(operation, 0), 32, true);
    uint32_t most = operation->builtin->detail;
    if (most != 0) {
        IrValue *low = ir_constant_bits(operation->module, lanes->type, most - UINT8_MAX);
        IrValue *high = ir_constant_bits(operation->module, lanes->type, most);
        lanes = IR_BUILD(operation->builder, operation->op, lanes->type, lanes, low, high);
    }
    lanes = combine_with_bits(lowering, IR_BIT_AND, lanes, UINT8_MAX);
    return reduce_lanes(lowering, IR_BIT_OR,
                        combine(lowering, IR_SHIFT_LEFT, lanes, word_vector(lowering, byte_shifts)));
}

static IrValue *unpack_bytes(Lowering *lowering, IrOp shift_right, IrValue *word) {
    IrValue *shifts = word_vector(lowering, (const uint32_t[]){24, 16, 8, 0});
    IrValue *on_top = combine(lowering, IR_SHIFT_LEFT, ir_build_splat(&lowering->builder, word, 4), shifts);
    return combine_with_bits(lowering, shift_right, on_top, 24);
}

IrValue *expand_unpack(Operation *operation) {
    IrValue *lanes = unpack_bytes(operation->lowering, operation->op, input(operation, 0));
    return resize_integer(operation->lowering, lanes, operation->result_type->element->width, false);
}

IrValue *expand_dot4_add(Operation *operation) {
    IrValue *factors[] = {input(operation, 0), input(operation, 1)};
    uint32_t format = SpvPackedVectorFormatPackedVectorFormat4x8Bit;
    IrValue *dot =
        ir_build_with_literals(operation->builder, operation->op, operation->result_type, factors, 2, &format, 1);
    return combine(operation->lowering, IR_INT_ADD, dot, input(operation, 2));
}

// Lane N sums the differences between the reference's bytes that are not zero and the source's bytes from N on.
IrValue *expand_msad4(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *reference = unpack_bytes(lowering, IR_UNSIGNED_SHIFT_RIGHT, input(operation, 0));
    IrValue *source[2], *sum = input(operation, 2);
    for (uint32_t word = 0; word < 2; word++)
        source[word] = unpack_bytes(lowering, IR_UNSIGNED_SHIFT_RIGHT, lane_of(lowering, input(operation, 1), word));
    IrValue *zero = ir_constant_zero(operation->module, sum->type);
    for (uint32_t byte = 0; byte < 4; byte++) {
        uint32_t window[] = {byte, byte + 1, byte + 2, byte + 3};
        IrValue *seen = ir_build_with_literals(operation->builder, IR_SHUFFLE, sum->type, source, 2, window, 4);
        IrValue *wanted =
            ir_build_swizzle(operation->builder, reference, (const uint32_t[]){byte, byte, byte, byte}, 4);
        IrValue *distance = apply(lowering, IR_INT_ABS, combine(lowering, IR_INT_SUB, wanted, seen));
        IrValue *is_masked = compare(lowering, IR_INT_EQUAL, wanted, zero);
        sum = combine(lowering, IR_INT_ADD, sum,
                      IR_BUILD(operation->builder, IR_SELECT, sum->type, is_masked, zero, distance));
    }
    return sum;
}

// Each pair of lanes is one number, with its low word first.
IrValue *expand_add_uint64(Operation *operation) {
    Lowering *lowering = operation->lowering;
    const IrType *type = operation->result_type;
    IrValue *sum = combine(lowering, IR_INT_ADD, input(operation, 0), input(operation, 1));
    IrValue *wrapped = compare(lowering, IR_UNSIGNED_LESS, sum, input(operation, 0));
    wrapped = ir_build_swizzle(operation->builder, wrapped, (const uint32_t[]){0, 0, 2, 2}, type->count);
    IrValue *ones = first_lanes(lowering, word_vector(lowering, (const uint32_t[]){0, 1, 0, 1}), type->count);
    IrValue *zero = ir_constant_zero(operation->module, type);
    return combine(lowering, IR_INT_ADD, sum, IR_BUILD(operation->builder, IR_SELECT, type, wrapped, ones, zero));
}
