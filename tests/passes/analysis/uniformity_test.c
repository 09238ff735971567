// Indices keep their uniformity, and invocations stay together, from the source to the driver.
#include <stdio.h>

#include "base/list.h"
#include "tests/support/run.h"

#define expect_at_each_level(flags, source, ...) \
    expect_parts_at_each_level(flags, source, (const char *const[]){__VA_ARGS__, NULL})

static void expect_parts_at_each_level(const char *flags, const char *source, const char *const *parts) {
    const char *const levels[] = {"-O0", "-O3", "-Os"};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        char all[256];
        (void)snprintf(all, sizeof all, "%s %s", flags, levels[i]);
        expect_parts(disassembly_of(all, source), parts);
    }
}

// How many chains into arrays of images have an index that is no constant.
static size_t count_computed_indices(const char *flags, const char *source) {
    static const char chain[] = "OpAccessChain %_ptr_UniformConstant";
    size_t count = 0;
    for (const char *at = strstr(disassembly_of(flags, source), chain); at != NULL; at = strstr(at + 1, chain)) {
        const char *index = strchr(at, '\n');
        while (*index != '%')
            index--;
        count += strncmp(index, "%uint_", 6) != 0 && strncmp(index, "%int_", 5) != 0;
    }
    return count;
}

static void expect_computed_indices(const char *source, size_t count) {
    cr_expect_eq(count_computed_indices("-T ps_6_0 -O0", source), count, "%s", source);
    cr_expect_eq(count_computed_indices("-T ps_6_0 -O3", source), count, "%s", source);
    cr_expect_eq(count_computed_indices("-T ps_6_0 -Os", source), count, "%s", source);
}

#define MAPS \
    "Texture2D maps[6]; SamplerState point_sampler;\n" \
    "float4 tone(float4 c) { return exp(c) / (1 + log(c * c + 2)) + sin(c.wzyx) * cos(c.yxwz); }\n" \
    "float4 at(uint i, float2 uv) { return tone(maps[i].SampleLevel(point_sampler, uv * uv.yx, 0)); }\n"
#define MAIN "float4 main(float2 uv : UV, nointerpolation uint n : N) : SV_Target"

Test(uniformity, an_index_that_inlining_makes_constant_is_one) {
    expect_computed_indices(MAPS MAIN "{ return at(0, uv) + at(3, uv) * at(5, uv); }", 0);
    expect_computed_indices(MAPS "float4 two(uint i, float2 uv) { return at(i, uv) * at(i + 1, uv.yx); }\n" MAIN
                                 "{ return two(0, uv) + two(2, uv) + two(4, uv); }",
                            0);
    expect_computed_indices(MAPS "[noinline] uint next(uint i) { return (i + 1) % 6; }\n" MAIN
                                 "{ return at(next(1), uv) + at(next(5), uv); }",
                            0);
    expect_computed_indices(MAPS "struct Tap { float2 uv; uint map; };\n"
                                 "float4 tap(Tap t) { return at(t.map, t.uv); }\n" MAIN
                                 "{ Tap a = {uv, 1}, b = {uv.yx, 2}; return tap(a) + tap(b); }",
                            0);
}

Test(uniformity, an_index_under_unroll_is_constant_and_other_loops_stay) {
    expect_computed_indices(
        MAPS MAIN "{ float4 c = 0; [unroll] for (int i = 0; i < 6; i++) c += at(i, uv); return c; }", 0);
    expect_computed_indices(MAPS MAIN "{ float4 c = 0; for (int i = 0; i < 6; i++) c += at(i, uv); return c; }", 1);
    expect_at_each_level(
        "-T ps_6_0", MAPS MAIN "{ float4 c = 0; [unroll] for (int i = 0; i < 6; i++) c += at(n + i, uv); return c; }",
        "OpLoopMerge");
}

Test(uniformity, an_unrolled_loop_may_have_other_exits) {
    expect_computed_indices(
        MAPS MAIN "{ float4 c = 0; [unroll] for (int i = 0; c.a < 1 && i < 6; i++) c += at(i, uv); return c; }", 0);
    expect_computed_indices(
        MAPS MAIN
        "{ float4 c = 0; int i = 0; [unroll] do { if (c.x > 2) break; c += at(i, uv); } while (++i < 6); return c; }",
        0);
}

Test(uniformity, an_index_is_followed_through_flags_statics_and_exact_floats) {
    expect_computed_indices(
        MAPS "float4 pick(uint i, bool varies, float2 uv) { return at(varies ? uv.x : i, uv) * uv.y; }\n" MAIN
             "{ return pick(1, false, uv) + pick(2, false, uv.yx) + pick(3, false, uv * uv); }",
        0);
    expect_computed_indices(
        MAPS
        "static uint current; float4 now(float2 uv) { return tone(maps[current++].Sample(point_sampler, uv)); }\n" MAIN
        "{ current = 1; float4 c = now(uv); c += now(c.xy); return c + now(c.zw); }",
        0);
    expect_computed_indices(
        MAPS MAIN "{ precise float4 c = 0; [unroll] for (int i = 0; i < 6; i++) c += at(i * 0.7, uv); return c; }", 0);
}

Test(uniformity, an_index_is_constant_in_a_variable_that_also_holds_other_values) {
    expect_computed_indices(MAPS MAIN "{ uint i = n; float4 c = i; i = 2; return c * at(i, uv); }", 0);
    expect_computed_indices(MAPS MAIN "{ uint2 i; i.x = n; i.y = 2; return i.x * at(i.y, uv); }", 0);
}

Test(uniformity, a_resource_of_a_depth_comparison_is_no_parameter) {
    const char *source =
        "Texture2D<float> near, far; SamplerComparisonState s;\n"
        "[noinline] float lit(Texture2D<float> map, float3 p) { return map.SampleCmp(s, p.xy, p.z); }\n"
        "float main(float3 p : P) : SV_Target { return lit(near, p) * lit(far, p); }";
    expect_at_each_level("-T ps_6_0", source, "!OpFunctionParameter %_ptr_UniformConstant");
}

Test(uniformity, a_function_stays_for_the_calls_with_a_computed_index) {
    expect_computed_indices(MAPS MAIN "{ return at(n, uv) + at(n + 1, uv) * at(n + 2, uv) + at(4, uv); }", 1);
}

Test(uniformity, outlining_passes_no_index) {
    expect_computed_indices(MAPS
                            "#define TAP(i) c = exp(c + maps[i].Sample(point_sampler, sin(uv) * c.xy)) * c.wzyx;\n"
                            "#define TEST(i) if (c.x > i) { TAP(i) c = log(c); }\n" MAIN
                            "{ float4 c = 1; TAP(0) TAP(1) TAP(2) TAP(3) TEST(2) TEST(3) TEST(4) TEST(5) return c; }",
                            0);
}

Test(uniformity, calls_with_uniform_indices_are_not_merged) {
    const char *source = MAPS "cbuffer C { uint first, second; }\n" MAIN
                              "{ float4 c; if (uv.x > 0) c = at(first, uv); else c = at(second, uv); return c; }";
    cr_expect_eq(count_occurrences(disassembly_of("-T ps_6_0 -Os", source), "OpFunctionCall"), 2);
}

Test(uniformity, an_index_that_each_branch_makes_uniform_is_not_hoisted) {
    const char *source = "StructuredBuffer<float> lists[2];\n" MAIN
                         "{ if (n == 0) return sin(lists[n][0]); else return cos(lists[n][0]); }";
    cr_expect_eq(count_occurrences(disassembly_of("-T ps_6_0 -Os", source), "OpLoad %float"), 2);
}

#define LISTS \
    "RWStructuredBuffer<uint> results : register(u0); Buffer<uint> lists[2] : register(t1);\n" \
    "uint total(Buffer<uint> list, uint count) { uint sum = 0; while (count-- > 0) sum += list[count]; return sum; " \
    "}\n" \
    "[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)"

static void expect_totals(const char *source) {
    expect_compute(source, .bindings = {{.expect = UINTS(10, 3, 60, 10)},
                                        {BIND_TEXEL_BUFFER, .count = 2, .data = UINTS(1, 2, 3, 4, 10, 20, 30, 40)}});
}

Test(uniformity, each_invocation_reads_the_resource_that_it_chose) {
    expect_totals(
        LISTS
        "{ uint sum; if (i % 2) sum = total(lists[0], i + 1); else sum = total(lists[1], i + 1); results[i] = sum; }");
    expect_totals(LISTS
                  "{ Buffer<uint> list = lists[1]; if (i % 2) list = lists[0]; results[i] = total(list, i + 1); }");
}

Test(uniformity, a_uniform_choice_is_one_of_index) {
    expect_at_each_level("-T ps_6_0",
                         MAPS "cbuffer C { bool flag; }\n" MAIN
                              "{ Texture2D t = maps[1]; if (flag) t = maps[2]; return t.Sample(point_sampler, uv); }",
                         "!NonUniform", "!OpDPdx");
}

// The level follows from the derivatives: with two texels a pixel it is 1.
Test(uniformity, a_sample_from_a_chosen_texture_has_its_whole_quad) {
    const char *source = "Texture2D<float> one : register(t0), other : register(t1); SamplerState s : register(s2);\n"
                         "float4 main(float4 p : SV_Position) : SV_Target {\n"
                         "    Texture2D<float> t = one;\n"
                         "    if ((uint)(p.x + p.y) % 2) t = other;\n"
                         "    return t.Sample(s, p.xy);\n"
                         "}";
    expect_at_each_level("-T ps_6_0", source, "OpDPdxFine", "OpDPdyFine", "!OpSwitch");
    expect_render(source,
                  .bindings = {{BIND_TEXTURE, .width = 2, .height = 2, .mips = 2, .data = FLOATS(0, 0, 0, 0, 1)},
                               {BIND_TEXTURE, .width = 2, .height = 2, .mips = 2, .data = FLOATS(0, 0, 0, 0, 2)},
                               {.kind = BIND_SAMPLER}},
                  .probes = {{0, 0, FLOATS(2)}, {1, 0, FLOATS(1)}, {0, 1, FLOATS(1)}, {3, 3, FLOATS(2)}});
}

Test(uniformity, a_copy_of_push_constants_takes_any_index) {
    const char *source = "struct P { float weights[3]; }; [[vk::push_constant]] P p;\n" MAIN
                         "{ float copy[3] = p.weights; return copy[n]; }";
    expect_at_each_level("-T ps_6_0", source, "OpAccessChain %_ptr_Function_float");
    expect_at_each_level("-T ps_6_0",
                         "struct P { float weights[30]; }; [[vk::push_constant]] P p;\n" MAIN
                         "{ float copy[30] = p.weights; return copy[n]; }",
                         "!OpLoopMerge");
}

Test(uniformity, non_uniformity_passes_through_a_buffer_and_marks_only_descriptors) {
    const char *source = MAPS "StructuredBuffer<uint> slots;\n" MAIN "{ return RESULT; }";
    expect_at_each_level("-T ps_6_0 -DRESULT=at(slots[NonUniformResourceIndex(n)],uv)", source,
                         "SampledImageArrayNonUniformIndexing");
    expect_at_each_level("-T ps_6_0 -DRESULT=slots[NonUniformResourceIndex(n)]", source, "!NonUniform");
}

Test(uniformity, an_operand_of_inline_spirv_is_constant_through_calls) {
    expect_compiles("-fspv-target-env=vulkan1.1",
                    "[[vk::ext_capability(63)]] [[vk::ext_instruction(354)]] uint least(uint scope, "
                    "[[vk::ext_literal]] uint how, uint v);\n"
                    "RWStructuredBuffer<uint> data;\n"
                    "[noinline] uint over(uint scope, uint v) { return least(scope, 0, v); }\n"
                    "[numthreads(8, 1, 1)] void main() { data[0] = over(3, data[1]) + over(1 + 2, data[2]); }");
}

Test(uniformity, no_switch_stands_around_or_before_a_wave_operation) {
    const char *source = "RWStructuredBuffer<uint> data;\n"
                         "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                         "    uint kind = data[i];\n"
                         "    if (kind == 4) data[9] = 1;\n"
                         "    else if (kind == 5) data[i + 10] = kind * i;\n"
                         "    else if (kind == 6) data[i * 3] += 2;\n"
                         "    else data[i] = LAST(kind);\n"
                         "}";
    expect_spirv("-fspv-target-env=vulkan1.1 -Os -DLAST=~", source, "OpSwitch");
    expect_at_each_level("-fspv-target-env=vulkan1.1 -DLAST=WaveActiveMax", source, "!OpSwitch");
}
