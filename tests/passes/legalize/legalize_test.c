// Legalization from HLSL, with the results checked on a driver.
#include "tests/support/run.h"

#define TWO_BUFFERS \
    "RWStructuredBuffer<int> a : register(u0); RWStructuredBuffer<int> b : register(u1);" \
    "[numthreads(1, 1, 1)] "

Test(legalize, a_loop_with_early_exits_is_unrolled_to_fill_an_array_of_buffers) {
    expect_compute(TWO_BUFFERS "void main() {"
                               "  RWStructuredBuffer<int> all[3] = {a, a, a};"
                               "  for (int i = 0; i < 3; i++) {"
                               "    switch (a[i]) { case 1: continue; default: break; }"
                               "    if (a[i] == 3) break;"
                               "    all[i] = b;"
                               "  }"
                               "  all[0][3] = 10; all[1][4] = 11; all[2][5] = 12;"
                               "}",
                   .bindings = {{.data = INTS(1, 2, 3, 0, 0, 0), .expect = INTS(1, 2, 3, 10, 0, 12)},
                                {.expect = INTS(0, 0, 0, 0, 11, 0)}});
}

Test(legalize, two_buffers_change_places_in_a_loop) {
    expect_compute(TWO_BUFFERS "void main() {"
                               "  RWStructuredBuffer<int> from = a, to = b;"
                               "  for (int turns = a[1]; turns > 0; turns--) {"
                               "    to[0] = from[0] * 2;"
                               "    RWStructuredBuffer<int> held = from; from = to; to = held;"
                               "  }"
                               "}",
                   .bindings = {{.data = INTS(1, 3), .expect = INTS(4, 3)}, {.expect = INTS(8)}});
}

Test(legalize, a_static_buffer_is_followed_through_calls) {
    expect_compute("static RWStructuredBuffer<int> target;"
                   "[noinline] void put(int at) { target[at] = at + 5; }"
                   "void put_two() { put(0); put(1); }" TWO_BUFFERS
                   "void main() { target = a; put_two(); target = b; put_two(); put(2); }",
                   .bindings = {{.expect = INTS(5, 6, 0)}, {.expect = INTS(5, 6, 7)}});
}

Test(legalize, an_offset_becomes_constant_through_a_table_a_loop_and_a_call) {
    expect_spirv("-T ps_6_0 -O0",
                 "Texture2D t; SamplerState s; static const int2 offsets[2] = {int2(1, 0), int2(0, -1)};"
                 "float4 tap(float2 at, int2 offset) { return t.Sample(s, at, offset); }"
                 "float4 main(float2 at : UV) : SV_Target {"
                 "  float4 sum = 0;"
                 "  for (int i = 0; i < 2; i++) sum += tap(at, offsets[i]);"
                 "  return sum;"
                 "}",
                 "ConstOffset", "!OpLoopMerge");
}

// The verifier must not take that for a loop that has stopped waiting.
Test(legalize, lifting_a_continue_may_drop_a_loop_that_is_never_reached) {
    expect_compiles("-O0", "groupshared int flag; RWBuffer<int> a; [numthreads(1, 1, 1)] void main() {"
                           "  for (int i = 0; i < a[0]; i++) switch (a[i]) { default:"
                           "    switch (a[1]) { default: continue; }"
                           "    while (flag == 0) {} } }");
}
