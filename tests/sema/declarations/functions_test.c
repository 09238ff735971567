// Statements, calls, overloads and statics, run against known values.
#include "tests/support/run.h"

Test(statements, a_switch_falls_through) {
    expect_body(
        "int pick(int x) { int r = 0; switch (x) { case 0: r += 1; default: r += 10; case 2: case -3: r += 100; break;"
        "case 4: { return 7; } } return r; }",
        "for (int i = 0; i < 5; i++) output[i] = pick(input[i]);", INTS(0, 1, 2, -3, 4), INTS(111, 110, 100, 100, 7));
}

Test(statements, continue_in_a_switch_continues_the_loop) {
    expect_body("",
                "int sum = 0; for (int i = 0; i < input[0]; i++) { switch (i) { case 1: continue; case 2: break; } sum "
                "+= i; } output[0] = sum;",
                INTS(4), INTS(5));
}

Test(statements, a_later_case_sees_an_earlier_declaration) {
    expect_body("", "switch (input[0]) { case 0: int x = 1; break; case 1: x = 5; output[0] = x; }", INTS(1), INTS(5));
}

Test(statements, do_runs_once_and_continue_reaches_its_test) {
    expect_body("", "int n = 0; do { n++; if (n < 3) continue; n += 10; } while (n < input[0]); output[0] = n;",
                INTS(2), INTS(2));
}

Test(statements, a_condition_may_declare) {
    expect_body("",
                "int n = input[0]; while (int left = n--) output[left - 1] = left; if (int x = n + 1) output[2] = 9; "
                "else output[2] = x + 3;",
                INTS(2), INTS(1, 2, 3));
}

Test(statements, a_loop_variable_outlives_its_loop_before_2021) {
    const char *source = "RWStructuredBuffer<int> output; [numthreads(1, 1, 1)] void main() {\n"
                         "for (int i = 0; i < 3; i++) {} output[0] = i; }";
    expect_compute(source, .flags = "-HV 2018", .bindings = {{.expect = INTS(3)}});
    expect_error("-HV 2021", source, 2, "undeclared identifier 'i'");
}

Test(calls, inout_copies_in_and_out) {
    expect_body("static int global; void f(inout int a, inout int b) { a += 1; b += 10; } void g(inout int a) { a = 1; "
                "global = 5; a += global; }",
                "int x = input[0]; f(x, x); output[0] = x; g(global); output[1] = global;", INTS(1), INTS(11, 6));
}

Test(calls, out_arguments_are_converted_and_may_be_parts) {
    expect_body("void f(out float2 v, inout int i) { v = float2(1.5, 2.5); i++; }",
                "int4 v = 0; float x = input[0]; f(v.wy, x); f(v.xz, output[3]); output[0] = v.w; output[1] = v.y; "
                "output[2] = x;",
                FLOATS(4.75f), FLOATS(1, 2, 5, 1));
}

Test(calls, an_in_parameter_is_a_copy) {
    expect_body("int f(int a[2]) { a[0] += 5; return a[0]; }",
                "int a[2] = {input[0], 0}; output[0] = f(a); output[1] = a[0];", INTS(1), INTS(6, 1));
}

Test(calls, an_atomic_reaches_through_a_parameter) {
    expect_output("RWStructuredBuffer<uint> output; void bump(inout uint cell) { InterlockedAdd(cell, 1); }"
                  "[numthreads(8, 1, 1)] void main() { bump(output[0]); }",
                  UINTS(8));
}

Test(calls, default_arguments_come_from_the_prototype) {
    expect_body("int f(int a, int b = 7); int f(int a, int b) { return a + b; }", "output[0] = f(input[0]);", INTS(1),
                INTS(8));
}

Test(overloads, prefer_exact_then_promotion_then_conversion_then_truncation) {
    expect_body(
        "int f(int) { return 1; } int f(float) { return 2; } int f(float2) { return 3; }"
        "int g(double) { return 4; } int g(half) { return 5; } int h(float2) { return 6; } int h(int3) { return 7; }",
        "output[0] = f(1); output[1] = f(1.0); output[2] = f(1u); output[3] = f(int2(1, 2));"
        "output[4] = g(1.0f); output[5] = h(float3(1, 2, 3));",
        INTS(0), INTS(1, 2, 1, 3, 4, 7));
}

Test(overloads, may_extend_an_intrinsic) {
    expect_body("struct S { int x; }; int max(S a, S b) { return 42; } int max(int a, int b, int c) { return "
                "max(max(a, b), c); }",
                "S s = {0}; output[0] = max(s, s); output[1] = max(1, input[0], 2);", INTS(9), INTS(42, 9));
}

Test(overloads, are_found_through_namespaces_and_arguments) {
    expect_body("namespace a { struct S { int x; }; int f(S s) { return s.x; } int g(int) { return 2; } }"
                "namespace b { int g(float) { return 3; } } using namespace b; using a::g;",
                "a::S s = {input[0]}; output[0] = f(s); output[1] = g(1); output[2] = g(1.5);"
                "output[3] = ::g(1.5);",
                INTS(1), INTS(1, 2, 3, 2));
}

Test(statics, are_initialized_in_order_and_default_to_zero) {
    expect_body("static int zero; static int first = input[0]; static const int second = first * 2; static int third = "
                "++first;",
                "first += 10; output[0] = zero; output[1] = first; output[2] = second;", INTS(3), INTS(0, 14, 6));
}

Test(statics, in_a_function_are_initialized_once) {
    expect_body(
        "int next(int start) { static int count = start; static int calls = 0; calls++; return count++ * 10 + calls; }",
        "output[0] = next(input[0]); output[1] = next(50);", INTS(2), INTS(21, 32));
}

Test(statics, in_a_function_see_a_constant_member_that_is_defined_later) {
    expect_body("struct S { static const int start; }; int next() { static int count = S::start; return count++; }"
                "const int S::start = input[0];",
                "output[0] = next(); output[1] = next();", INTS(5), INTS(5, 6));
}

Test(statics, that_are_computed_are_visible_in_every_branch) {
    expect_body("static const float root = sqrt(16.0f); static const float table[] = {root, 2, root * 2};",
                "if (input[0] > 5) output[0] = table[0]; output[1] = table[input[0]];", FLOATS(2), FLOATS(0, 8));
}

Test(overloads, tell_the_minimum_precision_types_apart) {
    const char *source = "int f(half) { return 1; } int f(min16float) { return 2; } int f(min10float) { return 3; }"
                         "RWStructuredBuffer<int3> output; [numthreads(1, 1, 1)] void main() {"
                         "  output[0] = int3(f((half)1), f((min16float)1 * 2), f((min10float)1)); }";
    expect_compute(source, .bindings = {{.expect = INTS(1, 2, 3)}});
    expect_compute(source, .flags = "-T cs_6_2 -enable-16bit-types", .bindings = {{.expect = INTS(1, 2, 3)}});
}

Test(calls, a_global_resource_may_be_passed_as_inout) {
    expect_body("void put(inout RWStructuredBuffer<int> buffer) { buffer[0] = 4; }", "put(output);", INTS(0), INTS(4));
}

Test(calls, a_prototype_in_a_method_declares_a_free_function) {
    expect_body("struct S { int f() { int g(int); return g(2); } }; int g(int x) { return 3 * x; }",
                "S s; output[0] = s.f();", INTS(0), INTS(6));
}

Test(calls, may_return_a_ray_query) {
    const char *source = "RaytracingAccelerationStructure scene; RWStructuredBuffer<float> output;"
                         "RayQuery<0> trace(RayDesc ray) { RayQuery<0> query; query.TraceRayInline(scene, 0, 255, "
                         "ray); query.Proceed(); return query; }"
                         "[numthreads(1, 1, 1)] void main() { RayQuery<0> query = trace((RayDesc)1); output[0] = "
                         "query.CommittedRayT(); }";
    expect_spirv("-T cs_6_5 -fspv-target-env=vulkan1.2 -O0", source, "OpRayQueryInitializeKHR %query",
                 "OpRayQueryGetIntersectionTKHR %float %query");
}

Test(statements, an_endless_loop_stays_only_if_it_has_an_effect) {
    expect_spirv("-Os", "[numthreads(1, 1, 1)] void main() { for (int i = 0;; i++) {} }", "!OpLoopMerge", "OpReturn");
    expect_spirv("-Os", "RWBuffer<int> b; [numthreads(1, 1, 1)] void main() { for (int i = 0;; i++) b[0] = i; }",
                 "OpLoopMerge");
}

Test(functions, an_inout_parameter_may_be_const) {
    expect_body("int twice(const inout int x) { return 2 * x; }",
                "int n = input[0]; output[0] = twice(n); output[1] = n;", INTS(3), INTS(6, 3));
}
