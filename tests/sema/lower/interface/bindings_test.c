// Descriptor sets, binding numbers and descriptor types.
#include <string.h>

#include "tests/support/interface.h"
#include "tests/support/run.h"

#define MAIN(sum) "\nfloat4 main(uint i : I) : SV_Target { return " sum "; }"
#define PIXEL "-T ps_6_6 "

Test(bindings, fixed_numbers_come_first_and_unused_resources_keep_theirs) {
    expect_interface(PIXEL,
                     "Buffer unused; Buffer a; Buffer b : register(t1); [[vk::binding(2)]] Buffer c : register(t7);"
                     "Buffer d : register(space3);" MAIN("a[0] + b[0] + c[0] + d[0]"),
                     "a: image buffer of float32, descriptor_set 0, binding 3",
                     "b: image buffer of float32, descriptor_set 0, binding 1",
                     "c: image buffer of float32, descriptor_set 0, binding 2",
                     "d: image buffer of float32, descriptor_set 3, binding 0", "!unused");
}

Test(bindings, shifts_apply_to_registers_of_their_class_and_space) {
    const char *source =
        "Buffer a : register(t1); Buffer b : register(t1, space1); Buffer c;" MAIN("a[0] + b[0] + c[0]");
    expect_interface(PIXEL "-fvk-t-shift 10 0 -fvk-t-shift 20 1 -fvk-u-shift 30 0", source, "set 0, binding 11",
                     "set 1, binding 21", "set 0, binding 0");
    expect_interface(PIXEL "-fvk-t-shift 10 all -fvk-auto-shift-bindings", source, "set 0, binding 11",
                     "set 1, binding 11", "set 0, binding 10");
}

Test(bindings, the_command_line_can_place_everything) {
    const char *source = "Buffer a : register(t5); float4 loose;" MAIN("a[0] + loose");
    expect_interface(PIXEL "-fvk-bind-register t5 0 1 2 -fvk-bind-globals 3 4", source, "set 2, binding 1",
                     "$Globals, descriptor_set 4, binding 3");
    expect_error(PIXEL "-fvk-bind-register t6 0 1 2 -fvk-bind-globals 3 4", source, 1, "register t5");
}

Test(bindings, resources_in_a_cbuffer_come_before_it) {
    expect_interface(PIXEL, "cbuffer Empty { Buffer a; }; cbuffer C { float4 x; Buffer b; };" MAIN("a[0] + b[0] + x"),
                     "b: image buffer of float32, descriptor_set 0, binding 1", "type.C, descriptor_set 0, binding 2",
                     "!Empty");
}

Test(bindings, a_counter_takes_a_number_once_it_is_needed) {
    expect_interface(PIXEL,
                     "RWStructuredBuffer<uint> plain, counted; AppendStructuredBuffer<uint> unused; Buffer last;" MAIN(
                         "plain[0] + counted.IncrementCounter() + last[0]"),
                     "last: image buffer of float32, descriptor_set 0, binding 4",
                     "counter.var.counted: type.ACSBuffer.counter, descriptor_set 0, binding 5", "!counter.var.plain");
}

Test(bindings, a_counter_follows_its_buffer_through_a_call) {
    expect_compute("RWStructuredBuffer<uint> o; void add(RWStructuredBuffer<uint> b) { b[b.IncrementCounter()] = 7; }"
                   "[numthreads(1, 1, 1)] void main() { add(o); }",
                   .bindings = {{.expect = UINTS(0, 7)}, {.data = UINTS(1), .expect = UINTS(2)}});
}

Test(bindings, a_struct_of_resources_makes_every_array_take_a_number_for_each_element) {
    expect_interface(PIXEL, "Buffer list[3]; struct S { Buffer a[2]; Buffer b; }; S s;" MAIN("list[i][0] + s.b[0]"),
                     "list: [3] image buffer of float32, descriptor_set 0, binding 0",
                     "s.b: image buffer of float32, descriptor_set 0, binding 5");
}

Test(bindings, flattened_arrays_are_single_resources) {
    expect_interface(PIXEL "-fspv-flatten-resource-arrays",
                     "Buffer list[3] : register(t1); Buffer pair[2];" MAIN("list[2][0] + pair[0][0]"),
                     "list[2]: image buffer of float32, descriptor_set 0, binding 3",
                     "pair[0]: image buffer of float32, descriptor_set 0, binding 4");
}

Test(bindings, an_array_of_two_dimensions_is_one_array) {
    expect_compute(
        "RWStructuredBuffer<uint> o[2][2]; [numthreads(1, 1, 1)] void main() { o[1][0][0] = 5; o[0][1][0] = 3; }",
        .bindings = {{.count = 4, .expect = UINTS(0, 3, 5, 0)}});
}

Test(bindings, heaps_take_the_last_free_numbers) {
    const char *source = "Buffer a : register(t1); float4 main() : SV_Target { Texture2D t = ResourceDescriptorHeap[0];"
                         "Buffer b = ResourceDescriptorHeap[1]; SamplerState s = SamplerDescriptorHeap[0]; return "
                         "t.Sample(s, 0) + b[0]; }";
    expect_interface(PIXEL, source, "[] image 2d of float32, descriptor_set 0, binding 0",
                     "[] image buffer of float32, descriptor_set 0, binding 0",
                     "[] sampler, descriptor_set 0, binding 2");
    expect_interface(PIXEL "-fvk-bind-sampler-heap 5 6", source, "[] sampler, descriptor_set 6, binding 5");
}

Test(bindings, unused_resources_stay_on_request) {
    expect_spirv(PIXEL "-Os -fspv-preserve-bindings", "Buffer unused : register(t9);" MAIN("0"), "Binding 9");
}

Test(bindings, storage_images_take_their_format_from_the_texel_or_the_attribute) {
    const char *source =
        "RWBuffer<half2> a; RWBuffer<uint3> b; [[vk::image_format(\"rgba8\")]] RWBuffer<float4> c;" MAIN(
            "a[0].x + b[0].x + c[0]");
    expect_spirv(PIXEL, source, "Rg16f", "2 Unknown", "Rgba8");
    expect_spirv(PIXEL "--dialect=glslang", source, "Rg32f", "Rgba32ui");
    expect_error(PIXEL, "[[vk::image_format(\"r32i\")]] RWBuffer<float> a;" MAIN("0"), 1, "cannot be read as 'float'");
}

Test(bindings, a_combined_texture_and_sampler_are_one_variable) {
    expect_compute("RWStructuredBuffer<float> o; [[vk::combinedImageSampler]] Texture2D<float> t : register(t1);"
                   "[[vk::combinedImageSampler]] SamplerState s : register(s1); float fetch(Texture2D<float> a, "
                   "SamplerState b) { return a.SampleLevel(b, 0, 0); }"
                   "[numthreads(1, 1, 1)] void main() { o[0] = fetch(t, s); o[1] = t[uint2(0, 0)]; }",
                   .bindings = {{.expect = FLOATS(4, 4)}, {BIND_COMBINED_SAMPLER, .data = FLOATS(4)}});
    expect_spirv(PIXEL,
                 "[[vk::combinedImageSampler]] Texture2D t : register(t1); [[vk::combinedImageSampler]] SamplerState s "
                 ": register(s1);" MAIN("t.Sample(s, 0)"),
                 "OpTypeSampledImage", "!OpTypeSampler", "!OpSampledImage");
}

Test(bindings, push_and_specialization_constants_take_none) {
    expect_compute("struct P { uint a; }; [[vk::push_constant]] P p; [[vk::constant_id(0)]] const uint k = 1; "
                   "RWStructuredBuffer<uint> o;"
                   "[numthreads(1, 1, 1)] void main() { o[0] = p.a * k; }",
                   .push_constants = UINTS(6), .specialization = UINTS(7), .bindings = {{.expect = UINTS(42)}});
}

Test(bindings, wrong_declarations_are_refused) {
    expect_error(PIXEL, "[[vk::binding(1)]] float4 loose;" MAIN("0"), 1, "$Globals");
    expect_error(PIXEL, "struct S { float f; }; [[vk::push_constant, vk::binding(1)]] S s;" MAIN("0"), 1,
                 "vk::binding");
    expect_error(PIXEL, "[[vk::counter_binding(1)]] Buffer b;" MAIN("0"), 1, "counter");
    expect_error(PIXEL, "[[vk::constant_id(1)]] const float2 k = 1;" MAIN("0"), 1, "scalar");
}

Test(bindings, glslang_gives_free_numbers_only_to_what_is_used) {
    expect_interface(
        PIXEL "--dialect=glslang",
        "Buffer unused; Buffer reserved : register(t1); RWStructuredBuffer<uint> a; Buffer list[3]; Buffer last;" MAIN(
            "last[0] + list[i][0] + a[a.IncrementCounter()]"),
        "a@count: type.ACSBuffer.counter, descriptor_set 0, binding 2",
        "last: image buffer of float32, descriptor_set 0, binding 4");
}

Test(bindings, glslang_does_not_count_a_use_behind_a_constant_condition) {
    expect_interface(
        PIXEL "--dialect=glslang",
        "Buffer a, b, c; static const bool on = false; float4 main() : SV_Target { if (on) return a[0]; return c[0]; }",
        "c: image buffer of float32, descriptor_set 0, binding 0");
}

Test(bindings, glslang_takes_layout_qualifiers_and_uniform_parameters) {
    expect_interface(
        PIXEL "--dialect=glslang",
        "layout(set = 2, binding = 3) Buffer a : register(t9); [[vk::global_cbuffer_binding(5, 1)]] float x;"
        "float4 main(uniform float4 y) : SV_Target { return a[0] + x + y; }",
        "descriptor_set 2, binding 3", "$Global, descriptor_set 1, binding 5", "y: float32x4, offset 16");
}

Test(bindings, a_coherent_variable_makes_the_heap_coherent) {
    expect_interface(
        PIXEL,
        "float4 main() : SV_Target { globallycoherent RWBuffer<float> b = ResourceDescriptorHeap[0]; return b[0]; }",
        "storage image buffer of float32, coherent");
}

Test(bindings, there_is_one_block_of_push_constants) {
#define TWO_BLOCKS "struct S { float f; }; [[vk::push_constant]] S a, b;"
    expect_error(PIXEL, TWO_BLOCKS MAIN("b.f"), 1, "declare only one block");
    expect_compiles(PIXEL "--dialect=glslang", TWO_BLOCKS MAIN("b.f"));
    expect_error(PIXEL "--dialect=glslang", TWO_BLOCKS MAIN("a.f + b.f"), 1, "use only one block");
}

Test(bindings, a_reflected_counter_is_declared_before_its_buffer) {
    const char *text =
        disassembly_of(PIXEL "-fspv-reflect", "RWStructuredBuffer<uint> b;" MAIN("b[0] + b.IncrementCounter()"));
    expect_text(text, "CounterBuffer %counter_var_b");
    cr_expect_lt(strstr(text, "%counter_var_b = "), strstr(text, "%b = "));
}

// tests/conformance/own has the current validator judge every kind of resource.
Test(bindings, a_native_heap_takes_no_binding) {
#define NATIVE "-T ps_6_6 -fspv-use-descriptor-heap -fspv-target-env=vulkan1.3"
#define FROM_HEAP(type, use) \
    "float4 main(uint i : I) : SV_Target { " type " r = ResourceDescriptorHeap[i];" \
    "SamplerState s = SamplerDescriptorHeap[0]; return " use "; }"
    expect_compiles(NATIVE, FROM_HEAP("Texture2D", "r.Sample(s, 0)"));
    expect_spirv(NATIVE, FROM_HEAP("StructuredBuffer<float>", "r[i]"), "SPV_EXT_descriptor_heap",
                 "SPV_KHR_untyped_pointers", "!Binding");
    expect_spirv(NATIVE, FROM_HEAP("RWStructuredBuffer<float>", "r.IncrementCounter()"), "Binding 0", "!Binding 1");
    expect_error(NATIVE, FROM_HEAP("vk::SampledTexture2D<float4>", "r.Sample(0)"), 1, "no combined samplers");
    expect_error(NATIVE " -fspv-target-env=vulkan1.1", FROM_HEAP("Texture2D", "r.Load(0)"), 1, "needs SPIR-V 1.4");
}
