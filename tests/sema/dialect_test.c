// The language that only --dialect=glslang accepts, or reads differently.
#include "tests/support/run.h"

#define SHADER(declarations, body) \
    "RWStructuredBuffer<float> o : register(u0);\n" declarations "\nvoid main() { float x = o[0]; " body " }"
#define expect_values(declarations, body, ...) \
    expect_compute(SHADER(declarations, body), .flags = "--dialect=glslang", \
                   .bindings = {{.data = FLOATS(2, 9, 9, 9), .expect = FLOATS(__VA_ARGS__)}})

Test(dialect, logic_evaluates_every_operand_and_works_on_vectors) {
    expect_values(
        "",
        "int n = 0; bool b = x < 0 && ++n > 0; o[0] = x > 0 ? 5 : ++n; o[1] = n; o[2] = (float2(x, 0) > 1 ? 7 : 8).y;",
        5, 2, 8);
}

Test(dialect, constructors_spread_and_truncate) {
    expect_values("", "float4 v = float4(x); o[0] = v.w; o[1] = float2(v + 1).y; o[2] = float3(1, v.xyz * 2).z;", 2, 3,
                  4);
    expect_values("", "float3x3 m = {1, 2, 3, 4, x, 6, 7, 8, 9}; o[0] = float2x2(m)._21;", 4);
}

Test(dialect, structs_have_constructors) {
    expect_values("struct S { float2 a; int b; };", "S s = S(float2(1, x), 3.5); o[0] = s.a.y; o[1] = s.b;", 2, 3);
}

Test(dialect, short_lists_are_padded_member_by_member) {
    expect_values("struct S { float2 a; int b; float c[2]; };",
                  "S s = {x, 6}; o[0] = s.a.x; o[1] = s.a.y; o[2] = s.b; o[3] = s.c[1];", 2, 0, 6, 0);
    expect_values(
        "",
        "float2 a[] = {x, {3, 4}, {5}}; float4 none = {}; o[0] = a[1].y; o[1] = a[2].x; o[2] = a[2].y; o[3] = none.w;",
        4, 5, 0, 0);
    expect_error("--dialect=glslang", SHADER("", "float2 v = {1, 2, 3};"), 3, "too many elements");
}

Test(dialect, structs_and_arrays_can_be_compared) {
    expect_values("struct S { float2 a; bool b; };",
                  "S s = {x, 1, true}, t = s; t.a.y = x; float a[2] = {x, 1}, b[2] = {2, 1}; o[0] = s == t; o[1] = s "
                  "!= t; o[2] = a == b;",
                  0, 1, 1);
}

Test(dialect, const_globals_keep_their_initializers) {
    expect_values("const int count = 2; const float scale[count] = {3, 4}; const float zero;",
                  "o[0] = x * scale[1]; o[1] = zero;", 8, 0);
}

Test(dialect, none_of_this_is_accepted_otherwise) {
    expect_error("", SHADER("", "float4 v = float4(x);"), 3, "too few elements");
    expect_error("", SHADER("", "float4 v = {x};"), 3, "too few elements");
    expect_error("", SHADER("struct S { float a; };", "S s = {x}; o[0] = s == s;"), 3, "invalid operands");
}

Test(dialect, arguments_are_expanded_before_they_are_pasted) {
    expect_values("#define NAME two\n#define SCALED(a) a##_times\nstatic float two_times = 7;", "o[0] = SCALED(NAME);",
                  7);
}

Test(dialect, a_star_between_matrices_gets_a_warning) {
    expect_warning("--dialect=glslang", SHADER("", "float2x2 m = x; o[0] = (m * m)._11;"), 3, "use 'mul'");
}
