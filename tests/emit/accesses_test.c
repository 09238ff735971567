// What loads and stores say about memory: coherence, volatility and alignment.
#include "tests/emit/emitted.h"

#define MEMORY_MODEL "-fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model"

Test(accesses, a_coherent_image_stays_so_in_a_function) {
    expect_always(MEMORY_MODEL,
                  "globallycoherent RWTexture2D<float> a, b;\n"
                  "[noinline] void add(globallycoherent RWTexture2D<float> w, uint i) { w[i.xx] += i; }\n"
                  "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { add(a, i); add(b, i + 1); }",
                  "MakeTexelAvailable", "MakeTexelVisible", "! NonPrivateTexel");
}

#define IMAGE "image<f32, 2d storage format 3>"
#define PASSES_IMAGES \
    COMPUTE_WITH("global @plain: ptr<uniform_constant, " IMAGE "> [descriptor_set 0, binding 1]\n" \
                 "global @shared: ptr<uniform_constant, " IMAGE \
                 "> [descriptor_set 0, binding 2, coherent, volatile]\n" \
                 "function @inner(%p: ptr<uniform_constant, " IMAGE ">) {\n" \
                 "%image = load image<f32, 2d storage> %p; image_write %image, i32x2(2), 1.0; return }\n" \
                 "function @outer(%p: ptr<uniform_constant, " IMAGE ">) { call @inner, %p; return }", \
                 "call @outer, @plain; call @outer, @shared")

Test(accesses, a_parameter_has_the_qualifiers_of_any_of_its_arguments) {
    Options options = spirv_options(5);
    cr_expect_eq(count_occurrences(emitted_with(options, PASSES_IMAGES), " Coherent"), 3);
    options.vulkan_memory_model = true;
    expect_text(emitted_with(options, PASSES_IMAGES), "MakeTexelAvailable|NonPrivateTexel|VolatileTexel", "!Coherent");
}

Test(accesses, a_rasterizer_ordered_view_is_coherent_in_the_vulkan_model) {
    const char *source = "RasterizerOrderedTexture2D<float> t; RasterizerOrderedStructuredBuffer<float> b;\n"
                         "void main(uint2 p : P) { t[p] += 1; b[p.x] += 1; }";
    expect_always("-T ps_6_0", source, "!Coherent");
    expect_always("-T ps_6_0 " MEMORY_MODEL, source, "MakeTexelAvailable", "MakePointerVisible");
}

Test(accesses, a_built_in_that_changes_is_loaded_as_volatile) {
    const char *source =
        "RWStructuredBuffer<uint> o; struct Data { uint x; };\n"
        "[shader(\"raygeneration\")] void main() {\n"
        "    Data data = {0}; o[0] = WaveGetLaneCount(); CallShader(0, data); o[1] = WaveGetLaneCount();\n"
        "}";
    cr_expect_eq(count_occurrences(disassembly_of("-T lib_6_6 -Os " MEMORY_MODEL, source), " Volatile"), 2);
}

#define WITH_ADDRESSES(body) \
    "struct S { float a, b; float2 c; float4 d; float e[8]; }; struct Node { float4 v; vk::BufferPointer<S, 8> next; " \
    "};\n" \
    "struct Push { uint64_t to, from; uint i; }; [[vk::push_constant]] Push push;\n" \
    "[noinline] float4 get(vk::BufferPointer<S, 32> p) { return p.Get().d; }\n" \
    "[numthreads(1, 1, 1)] void main() { vk::BufferPointer<S, 32> s = vk::BufferPointer<S, 32>(push.from);\n" \
    "    vk::RawBufferStore<float4>(push.to, " body ", 64); }"

Test(accesses, a_part_keeps_what_its_offset_leaves_of_a_stated_alignment) {
    expect_always("", WITH_ADDRESSES("s.Get().a"), "Aligned 32", "Aligned 64");
    expect_always("", WITH_ADDRESSES("s.Get().b"), "Aligned 4\n", "!Aligned 32");
    expect_always("", WITH_ADDRESSES("s.Get().c.x"), "Aligned 8\n", "!Aligned 32");
    expect_always("", WITH_ADDRESSES("s.Get().e[4]"), "Aligned 16", "!Aligned 32");
    expect_always("", WITH_ADDRESSES("s.Get().e[push.i]"), "Aligned 4\n", "!Aligned 32");
    expect_always("", WITH_ADDRESSES("get(s) * get(vk::BufferPointer<S, 32>(push.to))"), "Aligned 16");
    expect_always("", WITH_ADDRESSES("(vk::BufferPointer<Node, 32>(push.from).Get().next.Get().a)"), "Aligned 16",
                  "Aligned 8\n");
    expect_always("", WITH_ADDRESSES("(vk::BufferPointer<S, 8>(s).Get().a)"), "Aligned 8\n", "!OpBitcast");
}

Test(accesses, barriers_order_what_an_address_reaches) {
    expect_always(MEMORY_MODEL, WITH_ADDRESSES("1"), "Aligned|NonPrivatePointer 64");
}
