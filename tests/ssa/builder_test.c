// Interning of types and constants, and what the builder folds.
#include <math.h>

#include "ssa/builder.h"
#include "tests/support/ir_text.h"

static IrModule *new_module(void) {
    return ir_create_module(create_test_context(ir_test_options()));
}

Test(types, a_memory_type_has_the_value_type_without_its_sign_layout_and_names) {
    IrModule *module = new_module();
    const IrType *plain = ir_int_type(module, 32);
    const IrType *with_sign = ir_intern_type(module, &(IrType){.kind = IR_TYPE_INT, .width = 32, .is_signed = true});
    IrMember member = {.type = ir_vector_type(module, with_sign, 2), .name = "size", .has_offset = true, .offset = 8};
    IrType description = {.kind = IR_TYPE_STRUCT, .count = 1, .members = &member, .name = "Frame"};
    const IrType *frame = ir_intern_type(module, &description);
    const IrType *pair = ir_vector_type(module, plain, 2);
    cr_expect_eq(frame->value, ir_struct_type(module, &pair, 1));
    cr_expect_eq(frame, ir_intern_type(module, &description));
    member.offset = 16;
    cr_expect_neq(frame, ir_intern_type(module, &description));
}

Test(types, a_bool_kept_as_an_integer_is_not_that_integer) {
    IrModule *module = new_module();
    const IrType *kept =
        ir_intern_type(module, &(IrType){.kind = IR_TYPE_INT, .width = 32, .value = ir_bool_type(module)});
    cr_expect_neq(kept, ir_int_type(module, 32));
    cr_expect_eq(ir_vector_type(module, kept, 3)->value, ir_vector_type(module, ir_bool_type(module), 3));
}

Test(constants, halves_round_to_nearest_even) {
    IrModule *module = new_module();
    static const struct {
        double value;
        uint64_t bits;
    } cases[] = {{1, 0x3C00},  {-2, 0xC000},   {65504, 0x7BFF},       {65520, 0x7C00},       {0x1p-24, 1},
                 {0x1p-25, 0}, {-0.0, 0x8000}, {1 + 0x1p-11, 0x3C00}, {1 + 0x3p-11, 0x3C02}, {0x1p-14, 0x0400}};
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        cr_expect_eq(ir_constant_float(module, ir_float_type(module, 16), cases[index].value)->bits, cases[index].bits);
    cr_expect_eq(ir_float_value(ir_constant_bits(module, ir_float_type(module, 16), 0x3555)), 0x1.554p-2);
    cr_expect(isnan(ir_float_value(ir_constant_float(module, ir_float_type(module, 16), NAN))));
}

Test(constants, zeros_make_a_null_but_negative_zeros_do_not) {
    IrModule *module = new_module();
    const IrType *vector = ir_vector_type(module, ir_float_type(module, 32), 2);
    IrValue *zero = ir_constant_zero(module, vector->element);
    cr_expect_eq(ir_constant_composite(module, vector, (IrValue *[]){zero, zero}), ir_constant_zero(module, vector));
    cr_expect_eq((IrOp)ir_constant_float(module, vector, -0.0)->op, IR_CONSTANT_COMPOSITE);
    cr_expect_eq(ir_signed_value(ir_constant_bits(module, ir_int_type(module, 16), 0x1FFFE)), -2);
}

Test(builder, an_extract_looks_through_constructs_shuffles_and_inserts) {
    IrModule *module = new_module();
    const IrType *scalar = ir_float_type(module, 32);
    IrFunction *function = ir_create_function(module, "f", NULL);
    IrValue *x = ir_add_parameter(module, function, scalar, "x");
    IrValue *pair = ir_add_parameter(module, function, ir_vector_type(module, scalar, 2), "pair");
    IrBuilder builder = ir_builder_at_end(module, function, function->body);
    IrValue *three = ir_build_construct(&builder, ir_vector_type(module, scalar, 3), (IrValue *[]){pair, x}, 2);
    IrValue *swapped = ir_build_swizzle(&builder, three, (uint32_t[]){2, 1}, 2);
    cr_expect_eq(ir_build_extract(&builder, swapped, 0), x);
    cr_expect_eq(ir_operand(ir_build_extract(&builder, swapped, 1), 0), pair);
    cr_expect_eq(ir_build_extract(&builder, ir_build_insert(&builder, pair, 1, x), 1), x);
    cr_expect_eq(ir_build_swizzle(&builder, pair, (uint32_t[]){0, 1}, 2), pair);
}
