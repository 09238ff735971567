// SPIRV-Cross spells our modules in MSL, HLSL and GLSL, and glslang compiles that GLSL. Naga is no dependency of the
// tests, so what it needs is checked in the disassembly.
#include "tests/emit/emitted.h"
#include "tests/support/run.h"
#include "tests/support/shell.h"

TestSuite(consumers, IN_SCRATCH_FOLDER);

static void expect_taken(const char *flags, const char *source) {
    write_file("shader.hlsl", source);
    must_run("for level in 0 3 s; do hlslc -T cs_6_2 -O$level %s shader.hlsl -Fo out.spv &&"
             " spirv-cross out.spv --msl --msl-version 30000 >out.msl &&"
             " spirv-cross out.spv --hlsl --shader-model 66 --hlsl-enable-16bit-types >out.hlsl &&"
             " spirv-cross out.spv -V --version 460 >out.comp && glslangValidator -V out.comp -o back.spv >&2 ||"
             " exit 1; done",
             flags);
}

#define KERNEL(declarations, value) \
    declarations "\nRWStructuredBuffer<float4> output;\n" \
                 "[numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) { uint i = id.x; output[i] = " value \
                 "; }"
#define ITEM "struct Item { float3 a; float b; float4x4 c; float2 d, e; float4 f[3]; uint g, h, j, k; };\n"

Test(consumers, elements_that_lose_members) {
    expect_taken("", KERNEL(ITEM "StructuredBuffer<Item> items;", "items[i].b"));
    expect_taken("", KERNEL(ITEM "StructuredBuffer<Item> items;", "items[i].a.z + items[i].e.y + items[i].f[i].w"));
    expect_taken("", KERNEL(ITEM "cbuffer Frame { Item items[4]; };", "items[i].a.x * items[i].e.xyxy + items[i].j"));
    expect_taken("", KERNEL("StructuredBuffer<float4> colours;", "colours[i].y"));
}

Test(consumers, elements_of_halves_and_of_odd_sizes) {
    const char *source = KERNEL("struct Item { half a, b, c, d; float e, f, g; }; StructuredBuffer<Item> items;",
                                "items[i].c * items[i].f");
    expect_taken("-enable-16bit-types", source);
    expect_taken("-enable-16bit-types -fvk-use-scalar-layout", source);
}

Test(consumers, a_constant_between_two_words) {
    expect_taken("-enable-16bit-types", KERNEL("cbuffer Frame { half4 a; };", "a.y"));
    expect_taken("-enable-16bit-types", KERNEL("struct S { half a, b; }; cbuffer Frame { S s; };", "s.b"));
}

Test(consumers, members_that_lie_far_apart) {
    expect_taken("", KERNEL("cbuffer Frame { float4 a, x, b, y, c, z, d, w, e; };", "a / b - c / d + sin(e)"));
    expect_taken("", KERNEL("cbuffer Frame { float3 a; float x; float2 y, b; };", "a.xyzz / b.xyxy"));
    expect_taken("",
                 KERNEL("struct P { float4 a, b; }; cbuffer Frame { P p[4]; float x, y; };", "p[i].a / p[i].b + y"));
}

Test(consumers, images_with_narrow_coordinates_and_in_functions) {
    expect_taken("",
                 KERNEL("RWTexture2D<float4> a, b;\n"
                        "[noinline] float4 swap(RWTexture2D<float4> w, uint2 p) { w[p] = w[p.yx]; return w[p + 1]; }",
                        "swap(a, id.xy) + swap(b, id.xy)"));
}

Test(consumers, relaxed_precision_on_parameters_and_in_loops) {
    expect_taken("", KERNEL("[noinline] float shade(float x) { return x * sin((min16float)x); }\n"
                            "float total(uint count) {\n"
                            "    float sum = 0;\n"
                            "    for (uint n = 0; n < count; n++) sum = (min16float)sum * (min16float)shade(n);\n"
                            "    return (min16float)sum / (min16float)count;\n"
                            "}",
                            "total(i) + shade(id.y)"));
}

Test(consumers, only_a_signed_integer_is_negated) {
    expect_text(emitted(COMPUTE("%n = int_negate i32 %u; store %pu, %n")), "OpISub %uint", "!OpSNegate");
    expect_text(emitted(COMPUTE("%n = int_negate i32 %s; store %ps, %n")), "OpSNegate %int");
}

Test(consumers, an_operation_has_the_sign_that_its_opcode_implies) {
    expect_text(emitted(COMPUTE("%n = signed_min i32 %u, 3; store %pu, %n")), "OpExtInst %int", "%int_3");
    expect_text(emitted(COMPUTE("%n = unsigned_max i32 %s, 3; store %ps, %n")), "OpExtInst %uint", "OpBitcast %uint");
    expect_text(emitted(COMPUTE("%n = signed_shift_right i32 %u, 3; store %pu, %n")), "OpShiftRightArithmetic %int");
    expect_text(emitted(COMPUTE("%n = unsigned_shift_right i32 %s, 3; store %ps, %n")), "OpShiftRightLogical %uint");
    expect_text(emitted(COMPUTE("%n = shift_left i32 %s, 3; store %pu, %n")), "OpShiftLeftLogical %int");
    expect_text(emitted(COMPUTE("%n = signed_div i32 %u, 3; store %pu, %n")), "OpSDiv %int");
    expect_text(emitted(COMPUTE("%n = signed_to_float f32 %u; store %pf, %n")), "OpBitcast %int");
}

Test(consumers, vectors_of_bools_are_joined_by_selects) {
    const char *source = "RWStructuredBuffer<uint4> data; [numthreads(1, 1, 1)] void main() {\n"
                         "    bool4 p = data[0], q = data[1]; data[0] = and(p, q); data[1] = or(p, q);\n"
                         "}";
    expect_always("", source, "!OpLogicalAnd", "!OpLogicalOr");
    expect_compute(source,
                   .bindings = {{.data = UINTS(0, 0, 1, 1, 0, 1, 0, 1), .expect = UINTS(0, 0, 0, 1, 0, 1, 1, 1)}});
}

Test(consumers, a_non_uniform_index_declares_its_own_capability) {
    expect_spirv(
        "-Os -T ps_6_0",
        "Texture2D maps[8]; float4 main(uint i : I) : SV_Target { return maps[NonUniformResourceIndex(i)].Load(0); }",
        "OpCapability ShaderNonUniform");
}

Test(consumers, an_array_of_constant_buffers_starts_at_offset_zero) {
    expect_spirv("-Os -T ps_6_0",
                 "struct Pair { float4 unused, used; }; ConstantBuffer<Pair> pairs[2]; float4 main() : SV_Target { "
                 "return pairs[1].used; }",
                 "0 Offset 0", "1 Offset 16");
}
