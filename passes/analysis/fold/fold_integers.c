// Evaluates one lane of an operation on integers or bools.
#include "passes/analysis/fold/fold.h"

static uint64_t reverse_bits(uint64_t bits, uint32_t width) {
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed |= (bits >> i & 1) << (width - 1 - i);
    return reversed;
}

static uint64_t highest_bit(uint64_t bits) {
    return bits == 0 ? UINT64_MAX : (uint64_t)(63 - __builtin_clzll(bits));
}

static uint64_t shift_right_signed(int64_t value, uint64_t count) {
    return value < 0 ? ~(~(uint64_t)value >> count) : (uint64_t)value >> count;
}

static bool is_defined(IrOp op, IrValue *const *operands) {
    uint32_t width = operands[0]->type->width;
    uint64_t second = operands[1]->bits, third = operands[2]->bits;
    switch (op) {
    case IR_SHIFT_LEFT:
    case IR_SIGNED_SHIFT_RIGHT:
    case IR_UNSIGNED_SHIFT_RIGHT: return second < width;
    case IR_UNSIGNED_DIV:
    case IR_UNSIGNED_REM: return second != 0;
    case IR_SIGNED_DIV:
    case IR_SIGNED_REM:
        return second != 0 && (second != low_bits(width) || operands[0]->bits != low_bits(width - 1) + 1);
    case IR_SIGNED_CLAMP: return ir_signed_value(operands[1]) <= ir_signed_value(operands[2]);
    case IR_UNSIGNED_CLAMP: return second <= third;
    case IR_SIGNED_BIT_FIELD:
    case IR_UNSIGNED_BIT_FIELD: return second <= width && third <= width - second;
    case IR_BIT_FIELD_INSERT: return third <= width && operands[3]->bits <= width - third;
    default: return true;
    }
}

static uint64_t evaluate_bit_field(IrOp op, IrValue *const *operands) {
    uint64_t base = operands[0]->bits;
    uint64_t offset = operands[op == IR_BIT_FIELD_INSERT ? 2 : 1]->bits;
    uint64_t count = operands[op == IR_BIT_FIELD_INSERT ? 3 : 2]->bits;
    if (count == 0)
        return op == IR_BIT_FIELD_INSERT ? base : 0;
    if (op == IR_BIT_FIELD_INSERT)
        return (base & ~(low_bits(count) << offset)) | (operands[1]->bits & low_bits(count)) << offset;
    uint64_t sign = op == IR_SIGNED_BIT_FIELD ? UINT64_C(1) << (count - 1) : 0;
    return ((base >> offset & low_bits(count)) ^ sign) - sign;
}

static bool evaluate_unsigned(IrOp op, IrValue *const *operands, uint64_t *result) {
    uint64_t left = operands[0]->bits, right = operands[1]->bits, third = operands[2]->bits;
    switch (op) {
    case IR_INT_ADD: *result = left + right; break;
    case IR_INT_SUB: *result = left - right; break;
    case IR_INT_MUL: *result = left * right; break;
    case IR_INT_NEGATE: *result = 0 - left; break;
    case IR_LOGICAL_AND:
    case IR_BIT_AND: *result = left & right; break;
    case IR_LOGICAL_OR:
    case IR_BIT_OR: *result = left | right; break;
    case IR_BIT_XOR: *result = left ^ right; break;
    case IR_BIT_NOT: *result = ~left; break;
    case IR_LOGICAL_NOT: *result = left == 0; break;
    case IR_LOGICAL_EQUAL:
    case IR_INT_EQUAL: *result = left == right; break;
    case IR_LOGICAL_NOT_EQUAL:
    case IR_INT_NOT_EQUAL: *result = left != right; break;
    case IR_SHIFT_LEFT: *result = left << right; break;
    case IR_UNSIGNED_SHIFT_RIGHT: *result = left >> right; break;
    case IR_BIT_COUNT: *result = (uint64_t)__builtin_popcountll(left); break;
    case IR_BIT_REVERSE: *result = reverse_bits(left, operands[0]->type->width); break;
    case IR_UNSIGNED_LESS: *result = left < right; break;
    case IR_UNSIGNED_LESS_EQUAL: *result = left <= right; break;
    case IR_UNSIGNED_GREATER: *result = left > right; break;
    case IR_UNSIGNED_GREATER_EQUAL: *result = left >= right; break;
    case IR_UNSIGNED_DIV: *result = left / right; break;
    case IR_UNSIGNED_REM: *result = left % right; break;
    case IR_UNSIGNED_MIN: *result = left < right ? left : right; break;
    case IR_UNSIGNED_MAX: *result = left > right ? left : right; break;
    case IR_UNSIGNED_CLAMP: *result = left < right ? right : left > third ? third : left; break;
    case IR_LOWEST_BIT: *result = highest_bit(left & (0 - left)); break;
    case IR_UNSIGNED_HIGHEST_BIT: *result = highest_bit(left); break;
    case IR_UNSIGNED_RESIZE: *result = left; break;
    case IR_BIT_FIELD_INSERT:
    case IR_SIGNED_BIT_FIELD:
    case IR_UNSIGNED_BIT_FIELD: *result = evaluate_bit_field(op, operands); break;
    default: return false;
    }
    return true;
}

static bool evaluate_signed(IrOp op, IrValue *const *operands, uint64_t *bits) {
    int64_t left = ir_signed_value(operands[0]), right = ir_signed_value(operands[1]);
    int64_t third = ir_signed_value(operands[2]), result = 0;
    switch (op) {
    case IR_SIGNED_SHIFT_RIGHT: result = (int64_t)shift_right_signed(left, operands[1]->bits); break;
    case IR_SIGNED_LESS: result = left < right; break;
    case IR_SIGNED_LESS_EQUAL: result = left <= right; break;
    case IR_SIGNED_GREATER: result = left > right; break;
    case IR_SIGNED_GREATER_EQUAL: result = left >= right; break;
    case IR_SIGNED_DIV: result = left / right; break;
    case IR_SIGNED_REM: result = left % right; break;
    case IR_SIGNED_MIN: result = left < right ? left : right; break;
    case IR_SIGNED_MAX: result = left > right ? left : right; break;
    case IR_SIGNED_CLAMP: result = left < right ? right : left > third ? third : left; break;
    case IR_INT_ABS: result = left < 0 ? (int64_t)(0 - (uint64_t)left) : left; break;
    case IR_INT_SIGN: result = (left > 0) - (left < 0); break;
    case IR_SIGNED_HIGHEST_BIT: result = (int64_t)highest_bit(left < 0 ? ~(uint64_t)left : (uint64_t)left); break;
    case IR_SIGNED_RESIZE: result = left; break;
    default: return false;
    }
    *bits = (uint64_t)result;
    return true;
}

// Going through a double would round a 64-bit integer twice.
static IrValue *convert_to_float(IrModule *module, IrOp op, const IrType *type, const IrValue *integer) {
    int64_t value = ir_signed_value(integer);
    if (type->width == 32)
        return ir_constant_float(module, type, op == IR_SIGNED_TO_FLOAT ? (float)value : (float)integer->bits);
    return ir_constant_float(module, type, op == IR_SIGNED_TO_FLOAT ? (double)value : (double)integer->bits);
}

IrValue *fold_integer_lane(IrModule *module, IrOp op, const IrType *type, IrValue *const *operands) {
    if (op == IR_SELECT)
        return operands[operands[0]->bits != 0 ? 1 : 2];
    if (op == IR_SIGNED_TO_FLOAT || op == IR_UNSIGNED_TO_FLOAT)
        return convert_to_float(module, op, type, operands[0]);
    uint64_t bits = 0;
    if (is_defined(op, operands) && (evaluate_unsigned(op, operands, &bits) || evaluate_signed(op, operands, &bits)))
        return ir_constant_bits(module, type, bits);
    return NULL;
}
