// Interns constants, and converts between doubles and the encodings of floats.
#include "ssa/constants.h"

#include <math.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_QUIET_NAN = 0x7E00, HALF_FRACTION_BITS = 10 };
enum { HALF_LEAST_EXPONENT = -14, HALF_OVERFLOW = 65520 };

static uint64_t encode_half(double value) {
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    double magnitude = fabs(value);
    if (isnan(value))
        return sign | HALF_QUIET_NAN;
    if (magnitude >= HALF_OVERFLOW)
        return sign | HALF_INFINITY;
    int exponent = magnitude < ldexp(1, HALF_LEAST_EXPONENT) ? HALF_LEAST_EXPONENT : ilogb(magnitude);
    // The leading one, and a carry out of the rounding, both add themselves to the exponent field.
    uint64_t significand = (uint64_t)nearbyint(ldexp(magnitude, HALF_FRACTION_BITS - exponent));
    return sign | (((uint64_t)(exponent - HALF_LEAST_EXPONENT) << HALF_FRACTION_BITS) + significand);
}

static double decode_half(uint64_t bits) {
    int exponent = (int)((bits & HALF_INFINITY) >> HALF_FRACTION_BITS);
    int fraction = (int)(bits & ((1 << HALF_FRACTION_BITS) - 1));
    double magnitude;
    if ((bits & HALF_INFINITY) == HALF_INFINITY)
        magnitude = fraction != 0 ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = ldexp(fraction, HALF_LEAST_EXPONENT - HALF_FRACTION_BITS);
    else
        magnitude =
            ldexp(fraction + (1 << HALF_FRACTION_BITS), exponent - 1 + HALF_LEAST_EXPONENT - HALF_FRACTION_BITS);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

typedef union Single {
    float value;
    uint32_t bits;
} Single;

typedef union Double {
    double value;
    uint64_t bits;
} Double;

static uint64_t encode_float(double value, uint32_t width) {
    if (width == 16)
        return encode_half(value);
    return width == 32 ? (Single){.value = (float)value}.bits : (Double){.value = value}.bits;
}

double ir_float_value(const IrValue *constant) {
    if (constant->type->width == 16)
        return decode_half(constant->bits);
    if (constant->type->width == 32)
        return (Single){.bits = (uint32_t)constant->bits}.value;
    return (Double){.bits = constant->bits}.value;
}

int64_t ir_signed_value(const IrValue *constant) {
    if (constant->type->kind == IR_TYPE_BOOL)
        return (int64_t)constant->bits;
    uint64_t sign = UINT64_C(1) << (constant->type->width - 1);
    return (int64_t)((constant->bits ^ sign) - sign);
}

static bool has_parts(const IrValue *constant, IrValue *const *parts) {
    for (uint32_t index = 0; index < constant->operand_count; index++) {
        if (ir_operand(constant, index) != parts[index])
            return false;
    }
    return true;
}

static IrValue *intern_constant(IrModule *module, IrOp op, const IrType *type, uint64_t bits, IrValue *const *parts) {
    uint32_t count = parts != NULL ? type->count : 0;
    uint64_t hash = hash_combine(hash_combine(op, pointer_key(type)), bits);
    for (uint32_t index = 0; index < count; index++)
        hash = hash_combine(hash, parts[index]->id);
    for (;; hash++) {
        void **slot = map_slot(&module->constants, module->arena, hash);
        IrValue *found = *slot;
        if (found == NULL) {
            found = *slot = ir_create_value(module, op, type, parts, count);
            found->bits = bits;
            LIST_PUSH(module->arena, module->all_constants, found);
            return found;
        }
        if (found->op == op && found->type == type && found->bits == bits && (!parts || has_parts(found, parts)))
            return found;
    }
}

IrValue *ir_constant_zero(IrModule *module, const IrType *type) {
    return intern_constant(module, ir_is_scalar(type) ? IR_CONSTANT : IR_CONSTANT_NULL, type->value, 0, NULL);
}

IrValue *ir_undefined(IrModule *module, const IrType *type) {
    return intern_constant(module, IR_UNDEFINED, type->value, 0, NULL);
}

IrValue *ir_constant_composite(IrModule *module, const IrType *type, IrValue *const *parts) {
    bool is_zero = true, is_undefined = type->count > 0;
    for (uint32_t index = 0; index < type->count; index++) {
        is_zero &= parts[index]->op != IR_CONSTANT_COMPOSITE && parts[index]->bits == 0;
        is_undefined &= parts[index]->op == IR_UNDEFINED;
    }
    if (is_zero)
        return is_undefined ? ir_undefined(module, type) : ir_constant_zero(module, type);
    return intern_constant(module, IR_CONSTANT_COMPOSITE, type->value, 0, parts);
}

// Floats take `*number` if there is one; every other scalar takes `bits`.
static IrValue *fill(IrModule *module, const IrType *type, uint64_t bits, const double *number) {
    if (type->kind == IR_TYPE_BOOL)
        return intern_constant(module, IR_CONSTANT, type, number != NULL ? *number != 0 : bits != 0, NULL);
    if (ir_is_scalar(type)) {
        if (number != NULL && type->kind == IR_TYPE_FLOAT)
            bits = encode_float(*number, type->width);
        return intern_constant(module, IR_CONSTANT, type, bits & UINT64_MAX >> (64 - type->width), NULL);
    }
    if (!ir_is_composite(type) || (bits == 0 && (number == NULL || encode_float(*number, 64) == 0)))
        return ir_constant_zero(module, type);
    IrValue *few[4];
    IrValue **parts = type->count <= COUNT_OF(few) ? few : ARENA_ARRAY(module->arena, IrValue *, type->count);
    for (uint32_t index = 0; index < type->count; index++) {
        bool repeats = index > 0 && type->kind != IR_TYPE_STRUCT;
        parts[index] = repeats ? parts[0] : fill(module, ir_part_type(type, index), bits, number);
    }
    return ir_constant_composite(module, type, parts);
}

IrValue *ir_constant_bits(IrModule *module, const IrType *type, uint64_t bits) {
    return fill(module, type->value, bits, NULL);
}

IrValue *ir_constant_float(IrModule *module, const IrType *type, double value) {
    uint64_t whole = fabs(value) < 0x1p63 ? (uint64_t)(int64_t)value : 0;
    return fill(module, type->value, whole, &value);
}

IrValue *ir_constant_bool(IrModule *module, bool value) {
    return intern_constant(module, IR_CONSTANT, module->bool_type, value, NULL);
}

IrValue *ir_constant_int32(IrModule *module, uint32_t value) {
    return intern_constant(module, IR_CONSTANT, ir_int_type(module, 32), value, NULL);
}

// Even keys, which no other constant has.
IrValue *ir_string(IrModule *module, const char *text) {
    const Name *name = intern(module->context, text);
    void **slot = map_slot(&module->constants, module->arena, (uint64_t)name->id * 2);
    if (*slot == NULL) {
        IrValue *string = *slot = ir_create_value(module, IR_STRING, module->void_type, NULL, 0);
        string->text = name->text;
        LIST_PUSH(module->arena, module->all_constants, string);
    }
    return *slot;
}

IrValue *ir_constant_part(IrModule *module, const IrValue *constant, uint32_t index) {
    assert(ir_is_constant(constant));
    if (constant->op == IR_CONSTANT_COMPOSITE)
        return ir_operand(constant, index);
    const IrType *type = ir_part_type(constant->type, index);
    return constant->op == IR_UNDEFINED ? ir_undefined(module, type) : ir_constant_zero(module, type);
}
