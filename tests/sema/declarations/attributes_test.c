// Mistakes in attributes, missing returns, and coherence that a copy loses.
#include "tests/support/compile.h"

#define MAIN(body) "[numthreads(1, 1, 1)] void main() { " body " }"

Test(attributes, an_unknown_one_gets_a_warning_with_the_nearest_name) {
    expect_warning("", "[[vk::bindng(undeclared)]] Texture2D t;" MAIN(""), 1, "did you mean 'vk::binding'");
    expect_warning("", "[[binding(3)]] Texture2D t;" MAIN(""), 1, "did you mean 'vk::binding'");
    expect_warning("", MAIN("\n[unrol] for (int i = 0; i < 2; i++) {}"), 2, "did you mean 'unroll'");
    expect_warning("", "template <typename T> void f(\n[[vk::ext_referenc]] T t) {}" MAIN(""), 2,
                   "'vk::ext_reference'");
    expect_warning("--dialect=glslang", "layout(std430) cbuffer C { float x; };" MAIN(""), 1,
                   "'std430' is not supported");
}

Test(attributes, a_template_is_warned_of_once) {
    hlslc_result *result = must_compile(
        "", "template <typename T> [nolnline] void f(); template <typename T> void f() { [brnch] if (true) {} }" MAIN(
                "f<int>(); f<uint>();"));
    cr_expect_eq(count_occurrences(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), "warning: unknown attribute"), 2);
    hlslc_result_free(result);
}

Test(attributes, a_nodiscard_result_must_be_used) {
    expect_compiles("-WX", "[[nodiscard]] int f() { return 1; }" MAIN("int used = f(); (void)f();"));
    expect_warning("", "[[nodiscard(\"why\")]] int f() { return 1; }" MAIN("\nf();"), 2, "is not used");
    expect_warning("", "struct [[nodiscard]] S { int x; }; S f() { return (S)0; }" MAIN("\nf();"), 2, "is not used");
}

Test(attributes, what_dxc_takes_in_silence_passes) {
    expect_compiles("-WX -verbose", MAIN("[loop(2)] for (int i = 0; i < 2; i++) { [branch(1)] if (i) {} }"));
    expect_compiles("-WX", "RaytracingAccelerationStructure scene : register(u0);" MAIN(""));
    expect_spirv("", "RWBuffer<int> b : register(u3[2]);" MAIN("b[0] = 1;"), "Binding 3");
}

Test(attributes, one_out_of_place_is_reported) {
    expect_error("", "[[vk::image_format(\"r8\")]] typedef RWBuffer<float> B;" MAIN(""), 1, "applies only to");
    expect_warning("", MAIN("[unroll] if (true) {}"), 1, "applies only to loops");
    expect_warning("", MAIN("[branch] for (int i = 0; i < 2; i++) {}"), 1, "applies only to 'if' and 'switch'");
    expect_warning("", "[noinline] static int x;" MAIN(""), 1, "applies only to functions");
    expect_error("", "struct S { [[vk::binding(1)]] Texture2D t; };" MAIN(""), 1, "only to globals and cbuffers");
    expect_error("", "[[vk::location(1)]] Texture2D t;" MAIN(""), 1, "only to functions, parameters and fields");
    expect_warning("-T lib_6_3", "[numthreads(1, 1, 1)] void f() {} [shader(\"compute\")]" MAIN(""), 1,
                   "is no entry point");
}

Test(attributes, arguments_are_checked_though_nothing_uses_them) {
    expect_error("", "[[vk::binding(1, 2, 3)]] Texture2D t;" MAIN(""), 1, "takes at most 2 arguments");
    expect_error("", "[numthreads(1, 1)] void f() {}" MAIN(""), 1, "needs at least 3 arguments");
    expect_error("", "[[vk::binding(\"one\")]] Texture2D t;" MAIN(""), 1, "must be a constant integer");
    expect_error("", "[domain(3)] void f() {}" MAIN(""), 1, "must be a string");
}

Test(attributes, one_that_dxc_drops_too_gets_a_warning_on_request) {
    expect_compiles("", "[RootSignature(\"\")]" MAIN(""));
    expect_warning("-Wdropped-attributes", "[RootSignature(\"\")]" MAIN(""), 1, "no effect");
}

Test(attributes, one_for_another_stage_gets_a_warning_on_request) {
    expect_compiles("-WX", "[earlydepthstencil]" MAIN(""));
    expect_compiles("-WX -Wdropped-attributes", "[noinline]" MAIN(""));
    expect_warning("-Wdropped-attributes", "[earlydepthstencil]" MAIN(""), 1, "no effect on compute shaders");
    expect_warning("-Wdropped-attributes", "[patchconstantfunc(\"f\")]" MAIN(""), 1, "no effect on compute shaders");
    expect_warning("-T ps_6_0 -Wdropped-attributes", MAIN(""), 1, "'numthreads' has no effect on pixel shaders");
}

Test(attributes, a_built_in_variable_must_be_static) {
    expect_error("", "[[vk::ext_builtin_input(24)]] const uint3 groups;" MAIN(""), 1, "must be static");
}

#define RETURNS(body) "enum E { A, B }; static const int one = 1; int f(int x, E e) { " body "\n}" MAIN("")

Test(returns, a_path_without_one_is_an_error) {
    static const char *const sources[] = {
        RETURNS(""),
        RETURNS("if (x > 0) return 1;"),
        RETURNS("for (int i = 0; i < 2; i++) return 1;"),
        RETURNS("while (true) { if (x > 0) break; return 1; }"),
        RETURNS("do { if (x > 0) continue; return 1; } while (false);"),
        RETURNS("switch (x) { case 0: return 1; }"),
        RETURNS("switch (x) { case 0: break; default: return 1; }"),
    };
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        expect_error("-no-warnings", sources[i], 2, "'f' must return a value");
    expect_compiles("-Wno-return-type", sources[1]);
    expect_warning("-Wno-error=return-type", sources[1], 2, "'f' must return a value");
    expect_warning("--dialect=glslang", "int f(int x) { if (x > 0) return 1;\n}" MAIN(""), 2,
                   "'f' must return a value");
}

Test(returns, a_path_that_cannot_be_taken_needs_none) {
    expect_compiles("", RETURNS("if (x > 0) return 1; else return 2;"));
    expect_compiles("", RETURNS("if (one > 0 || x > 0) return 1;"));
    expect_compiles("", RETURNS("while (one) { switch (x) { case 0: break; } if (x++ > 0) return 1; }"));
    expect_compiles("", RETURNS("do { return 1; } while (x > 0);"));
    expect_compiles("", RETURNS("switch (e) { case A: return 1; case B: return 2; }"));
    expect_compiles("", RETURNS("switch (x) { case 0: return 1; break; default: return 2; }"));
}

#define COHERENT "globallycoherent RWByteAddressBuffer kept[2];\n"

Test(coherence, a_copy_that_loses_it_gets_a_warning) {
    expect_warning("", COHERENT MAIN("RWByteAddressBuffer copy = kept[0];"), 2, "loses 'globallycoherent'");
    expect_warning("", COHERENT MAIN("RWByteAddressBuffer copy; copy = kept[0];"), 2, "loses");
    expect_warning("", COHERENT "void f(RWByteAddressBuffer b) {}" MAIN("f(kept[1]);"), 2, "loses");
    expect_warning("", COHERENT "RWByteAddressBuffer f() { return kept[0]; }" MAIN(""), 2, "loses");
    expect_compiles("", COHERENT "void f(globallycoherent RWByteAddressBuffer b) {}" MAIN("f(kept[1]);"));
}

Test(attributes, what_dxc_takes_silently_gets_no_warning_by_default) {
    expect_compiles("-WX", "[[gnu::always_inline]] void f(int x) { [[vk::ext_capability(11)]] if (x) {} }" MAIN(""));
    expect_warning("-Wdropped-attributes", "[[clang::fallthrough]]" MAIN(""), 1, "no effect");
}
