// Signs, layouts and the conversions between them.
#include "tests/emit/emitted.h"
#include "tests/support/run.h"

Test(forms, arithmetic_changes_the_sign_for_free) {
    expect_text(
        emitted(COMPUTE("%sum = int_add i32 %s, %u; store %ps, %sum\n%twice = int_add i32 %s, %s; store %pu, %twice")),
        "!OpBitcast");
}

Test(forms, a_copy_between_signs_is_cast_once) {
    const char *listing = emitted(COMPUTE("store %pu, %s\n%q = unsigned_div i32 %s, %u\nstore %pu, %q"));
    cr_expect_eq(count_occurrences(listing, "OpBitcast"), 1, "%s", listing);
}

Test(forms, a_cast_in_one_arm_is_not_used_after_it) {
    const char *listing = emitted(COMPUTE("if %c { store %pu, %s; yield }\nstore %pu, %s"));
    cr_expect_eq(count_occurrences(listing, "OpBitcast"), 2, "%s", listing);
}

Test(forms, a_module_with_signed_memory_alone_has_no_unsigned_type) {
    expect_text(emitted(PIXEL("global @in: ptr<input, s32x2> [location 1, flat]",
                              "%v = load i32x2 @in; %x = extract i32 %v [0]; %y = int_add i32 %x, 3\n"
                              "%r = signed_to_float f32 %y; %all = construct f32x4 %r, %r, %uv; store @colour, %all")),
                "!OpTypeInt 32 0");
}

Test(forms, a_call_has_the_sign_of_its_callee) {
    expect_text(emitted(COMPUTE_WITH("function @same(%x: i32): i32 { return %x }",
                                     "%a = call i32 @same, %s; store %ps, %a\n%b = call i32 @same, %u; store %pu, %b")),
                "OpFunctionCall");
}

#define PAIR_BUFFER \
    "type $pair = struct<f32 offset 0, i32 as bool offset 4>\n" \
    "global @pairs: ptr<storage_buffer, struct<$pair offset 0, $pair offset 16> block> [descriptor_set 0, binding 1]"

#define COPIED_PAIR(second, value) \
    COMPUTE_WITH( \
        "type $pair = struct<f32 offset 0, " second " offset 4>\n" \
        "global @pairs: ptr<storage_buffer, struct<$pair offset 0, $pair offset 16> block> " \
        "[descriptor_set 0, binding 1]", \
        "%from = chain ptr<storage_buffer, $pair> @pairs, 0; %to = chain ptr<storage_buffer, $pair> @pairs, 1\n" \
        "%pair = load struct<f32, " value "> %from; store %to, %pair")

Test(forms, a_copy_within_one_layout_converts_only_to_make_bools_zero_or_one) {
    expect_text(emitted(COPIED_PAIR("s32", "i32")), "!OpCompositeExtract");
    expect_text(emitted(COPIED_PAIR("i32 as bool", "bool")), "OpINotEqual", "OpSelect");
}

Test(forms, a_stored_struct_is_built_in_its_layout_with_bools_as_integers) {
    const char *listing =
        emitted(COMPUTE_WITH(PAIR_BUFFER, "%to = chain ptr<storage_buffer, $pair> @pairs, 1\n"
                                          "%pair = construct struct<f32, bool> %f, %c; store %to, %pair"));
    expect_text(listing, "OpSelect", "!OpCompositeExtract");
}

#define COPY_TO_LOCAL \
    COMPUTE_WITH("type $row = array<f32, 2> stride 16\n" \
                 "global @rows: ptr<uniform, struct<$row offset 0> block> [descriptor_set 0, binding 1]\n" \
                 "global @local: ptr<private, array<f32, 2>>", \
                 "%from = chain ptr<uniform, $row> @rows, 0; %row = load array<f32, 2> %from; store @local, %row")

Test(forms, layouts_are_converted_logically_where_the_target_can) {
    expect_text(emitted(COPY_TO_LOCAL), "OpCompositeConstruct", "!OpCopyLogical");
    expect_text(emitted_with(spirv_options(4), COPY_TO_LOCAL), "OpCopyLogical", "!OpCompositeConstruct");
}

Test(forms, an_undefined_value_is_a_zero) {
    expect_text(emitted(PIXEL("", "store @colour, f32x4(undefined)")), "OpConstantNull", "!OpUndef");
}

Test(forms, narrow_signed_constants_are_sign_extended) {
    expect_text(emitted(COMPUTE_WITH(
                    "global @small: ptr<storage_buffer, struct<s16 offset 0> block> [descriptor_set 0, binding 1]",
                    "%p = chain ptr<storage_buffer, s16> @small, 0; store %p, i16(-2)")),
                "OpConstant %short -2", "StorageBuffer16BitAccess", "SPV_KHR_16bit_storage");
}

Test(forms, a_negative_index_is_written_unsigned) {
    expect_spirv("-Os",
                 "RWStructuredBuffer<int> data; [numthreads(1, 1, 1)] void main() { if (data[0]) data[-1] = 1; }",
                 "OpConstant %uint 4294967295", "!OpConstant %int -1");
}

Test(forms, bools_in_a_copied_struct_become_zero_or_one) {
    expect_compute(
        "struct Flags { bool a; bool b[2]; }; struct Both { Flags flags; int n; };"
        "RWStructuredBuffer<Flags> copies; RWStructuredBuffer<Both> wrapped; StructuredBuffer<Flags> source;"
        "[numthreads(1, 1, 1)] void main() { copies[0] = source[0]; Both both = {source[1], 7}; wrapped[0] = both; }",
        .bindings = {{.expect = UINTS(1, 0, 1)}, {.expect = UINTS(0, 1, 1, 7)}, {.data = UINTS(5, 0, 9, 0, 2, 3)}});
}
