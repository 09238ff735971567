// Narrowing and forwarding of loads and stores.
#include "tests/support/ir_text.h"

#define BUFFERS \
    "type $pair = struct<f32 offset 0, array<f32, 4> stride 4 offset 4> block\n" \
    "global @a: ptr<storage_buffer, $pair>\n" \
    "global @b: ptr<storage_buffer, $pair>\n" \
    "global @constants: ptr<uniform, $pair> read_only\n" \
    "global @shared: ptr<workgroup, f32>\n"

Test(memory, a_part_of_a_constant_buffer_is_loaded_where_it_is_used) {
    expect_pass_result("narrow-loads,dce",
                       BUFFERS "function @f(%c: bool, %i: i32): f32 {\n"
                               "  %all = load struct<f32, array<f32, 4>> @constants\n"
                               "  if %c {\n"
                               "    %array = extract array<f32, 4> %all [1]\n"
                               "    %x = extract_dynamic f32 %array, %i\n"
                               "    return %x\n"
                               "  }\n"
                               "  return 0.0\n"
                               "}\n",

                       BUFFERS "function @f(%c: bool, %i: i32): f32 {\n"
                               "  if %c {\n"
                               "    %p = chain ptr<uniform, f32> @constants, 1, %i\n"
                               "    %x = load f32 %p\n"
                               "    return %x\n"
                               "  }\n"
                               "  return 0.0\n"
                               "}\n");
}

Test(memory, a_narrowed_load_stays_before_a_store) {
    expect_pass_result("narrow-loads,dce",
                       BUFFERS "function @f(): f32 {\n"
                               "  %all = load struct<f32, array<f32, 4>> @a\n"
                               "  %p = chain ptr<storage_buffer, f32> @a, 0\n"
                               "  store %p, 1.0\n"
                               "  %x = extract f32 %all [0]\n"
                               "  return %x\n"
                               "}\n",

                       BUFFERS "function @f(): f32 {\n"
                               "  %q = chain ptr<storage_buffer, f32> @a, 0\n"
                               "  %x = load f32 %q\n"
                               "  %p = chain ptr<storage_buffer, f32> @a, 0\n"
                               "  store %p, 1.0\n"
                               "  return %x\n"
                               "}\n");
}

Test(memory, a_load_takes_the_last_store_and_an_overwritten_store_goes) {
    expect_pass_result("forward-memory",
                       BUFFERS "function @f(%x: f32): f32 {\n"
                               "  store @shared, 1.0\n"
                               "  store @shared, %x\n"
                               "  %y = load f32 @shared\n"
                               "  return %y\n"
                               "}\n",

                       BUFFERS "function @f(%x: f32): f32 { store @shared, %x; return %x }\n");
}

Test(memory, nothing_crosses_a_barrier) {
    expect_unchanged("forward-memory,dce", BUFFERS "function @f(): f32 {\n"
                                                   "  store @shared, 1.0\n"
                                                   "  control_barrier 2, 2, 264\n"
                                                   "  %y = load f32 @shared\n"
                                                   "  store @shared, 2.0\n"
                                                   "  return %y\n"
                                                   "}\n");
}

Test(memory, two_buffers_may_be_one) {
    expect_unchanged("forward-memory", BUFFERS "function @f(): f32 {\n"
                                               "  %p = chain ptr<storage_buffer, f32> @a, 0\n"
                                               "  %q = chain ptr<storage_buffer, f32> @b, 1, 0\n"
                                               "  store %p, 1.0\n"
                                               "  store %q, 2.0\n"
                                               "  %x = load f32 %p\n"
                                               "  return %x\n"
                                               "}\n");
}

Test(memory, a_later_turn_sees_the_stores_of_the_loop) {
    expect_unchanged("forward-memory", BUFFERS "function @f() {\n"
                                               "  store @shared, 1.0\n"
                                               "  loop {\n"
                                               "    %x = load f32 @shared\n"
                                               "    %done = float_greater bool %x, 8.0\n"
                                               "    if %done { break }\n"
                                               "    %twice = float_add f32 %x, %x\n"
                                               "    store @shared, %twice\n"
                                               "    continue\n"
                                               "  }\n"
                                               "  return\n"
                                               "}\n");
}

Test(memory, a_store_before_an_early_return_stays) {
    expect_unchanged("forward-memory", BUFFERS "function @f(%c: bool) {\n"
                                               "  store @shared, 1.0\n"
                                               "  if %c { return }\n"
                                               "  store @shared, 2.0\n"
                                               "  return\n"
                                               "}\n");
}
