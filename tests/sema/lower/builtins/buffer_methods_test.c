// Structured and byte address buffers, atomics, barriers and device addresses.
#include "tests/support/run.h"

Test(buffer_methods, dimensions) {
    expect_compute(
        "RWStructuredBuffer<uint> output; StructuredBuffer<float2> pairs; ByteAddressBuffer bytes;"
        "[numthreads(1, 1, 1)] void main() {"
        "    pairs.GetDimensions(output[0], output[1]); bytes.GetDimensions(output[2]); output[3] = pairs.Load(1).y; }",
        .bindings = {{.expect = UINTS(3, 8, 20, 4)}, {.data = FLOATS(1, 2, 3, 4, 5, 6)}, {.data = ZEROS(5)}});
}

Test(buffer_methods, counters_give_the_index_of_an_element) {
    expect_compute("[[vk::binding(0), vk::counter_binding(1)]] RWStructuredBuffer<uint> data;"
                   "[numthreads(1, 1, 1)] void main() { data[0] = data.IncrementCounter(); data.IncrementCounter();"
                   "    data[1] = data.DecrementCounter(); }",
                   .bindings = {{.expect = UINTS(5, 6)}, {.data = UINTS(5), .expect = UINTS(6)}});
    expect_compute(
        "[[vk::binding(0), vk::counter_binding(1)]] AppendStructuredBuffer<float> target;"
        "[[vk::binding(2), vk::counter_binding(3)]] ConsumeStructuredBuffer<int> source;"
        "[numthreads(1, 1, 1)] void main() { target.Append(source.Consume()); target.Append(source.Consume()); }",
        .bindings = {{.expect = FLOATS(0, 30, 20)},
                     {.data = UINTS(1), .expect = UINTS(3)},
                     {.data = INTS(10, 20, 30)},
                     {.data = UINTS(3), .expect = UINTS(1)}});
}

Test(buffer_methods, words) {
    expect_compute("RWByteAddressBuffer data; [numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {"
                   "    uint3 three = data.Load3(id + 4); data.Store2(id, three.zx); data.Store(8, data.Load(0) + 1);"
                   "    data.Store(12, 1.0); }",
                   .bindings = {{.data = UINTS(1, 2, 3, 4), .expect = UINTS(4, 2, 5, 0x3F800000)}});
}

Test(buffer_methods, structs_are_packed_as_in_c) {
    expect_compute(
        "struct Inner { uint64_t wide; bool flag; }; struct Outer { uint first; Inner inner[2]; float3 last; };"
        "RWStructuredBuffer<uint> output; RWByteAddressBuffer data;"
        "[numthreads(1, 1, 1)] void main() { Outer o = data.Load<Outer>(0);"
        "    output[0] = (uint)(o.inner[1].wide >> 32); output[1] = o.inner[0].flag; output[2] = asuint(o.last.z);"
        "    data.Store(0, o.inner[1]); }",
        .bindings = {
            {.expect = UINTS(7, 1, 0x3F800000)},
            {.data = UINTS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0x3F800000, 13), .expect = UINTS(6, 7, 1, 3)}});
}

Test(buffer_methods, matrices_lie_by_columns) {
    const char *source = "RWByteAddressBuffer data; [numthreads(1, 1, 1)] void main() {"
                         "    int2x3 m = data.Load<int2x3>(0); data.Store<int3>(0, m[1]); }";
    expect_compute(source, .bindings = {{.data = INTS(0, 1, 2, 3, 4, 5), .expect = INTS(1, 3, 5)}});
    expect_compute(source, .flags = "-fspv-use-legacy-buffer-matrix-order",
                   .bindings = {{.data = INTS(0, 1, 2, 3, 4, 5), .expect = INTS(3, 4, 5)}});
}

Test(buffer_methods, neighbouring_threads_can_store_the_halves_of_a_word) {
    expect_compute("RWByteAddressBuffer data; [numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {"
                   "    data.Store<uint16_t>(2 * id, data.Load<uint16_t>(2 * id) + 1);"
                   "    if (id == 0) data.Store<uint16_t3>(8, data.Load<uint16_t3>(id + 14).zyx); }",
                   .flags = "-T cs_6_2 -enable-16bit-types",
                   .bindings = {{.data = UINTS(0x00200010, 0xFFFF0030, 0, 0x000AEEEE, 0x000C000B),
                                 .expect = UINTS(0x00210011, 0x00000031, 0x000B000C, 0x000A000A)}});
}

Test(buffer_methods, the_destination_decides_the_sign_of_an_atomic) {
    expect_compute("RWStructuredBuffer<int> s; RWStructuredBuffer<uint> u; RWByteAddressBuffer bytes;"
                   "[numthreads(1, 1, 1)] void main() { InterlockedMin(s[0], 0xFFFFFFFFu); InterlockedMin(u[0], -1);"
                   "    int negative = -1; bytes.InterlockedMin(0, negative); bytes.InterlockedMax(4, 7); }",
                   .bindings = {{.data = INTS(5), .expect = INTS(-1)},
                                {.data = UINTS(5), .expect = UINTS(5)},
                                {.data = INTS(5, -2), .expect = INTS(-1, -2)}});
}

Test(buffer_methods, atomics_give_the_original_value) {
    expect_compute("RWStructuredBuffer<uint> data; RWTexture2D<int> image; RWByteAddressBuffer bytes;"
                   "[numthreads(1, 1, 1)] void main() { float old;"
                   "    InterlockedCompareExchange(data[0], 1, 10, data[2]); InterlockedCompareStore(data[1], 1, 10);"
                   "    InterlockedAdd(image[uint2(0, 0)].r, -3, old); data[3] = old;"
                   "    bytes.InterlockedCompareExchangeFloatBitwise(0, 1.5, 2.5, old); "
                   "bytes.InterlockedExchangeFloat(4, old, old); }",
                   .flags = "-T cs_6_6",
                   .bindings = {{.data = UINTS(1, 2, 0, 0), .expect = UINTS(10, 2, 1, 8)},
                                {BIND_RW_TEXTURE, .data = INTS(8), .expect = INTS(5)},
                                {.data = FLOATS(1.5f, 0), .expect = FLOATS(2.5f, 1.5f)}});
}

Test(buffer_methods, an_atomic_on_a_parameter_reaches_the_callers_memory) {
    expect_output("RWStructuredBuffer<uint> output; groupshared uint2 total;"
                  "void count(inout uint sum, uint amount) { InterlockedAdd(sum, amount); }"
                  "[numthreads(16, 1, 1)] void main(uint id : SV_GroupIndex) {"
                  "    if (id == 0) total = 0; GroupMemoryBarrierWithGroupSync();"
                  "    count(total.y, id); count(output[1], 2); GroupMemoryBarrierWithGroupSync();"
                  "    if (id == 0) output[0] = total.y; }",
                  UINTS(120, 32));
}

Test(buffer_methods, barriers_keep_their_fences) {
#define CALLING(call) "RWBuffer<uint> b; [numthreads(2, 1, 1)] void main() { b[0] = 1; " call "; b[2] = b[1]; }"
    expect_spirv("-O0", CALLING("GroupMemoryBarrier()"), "OpMemoryBarrier", " 264\n");
    expect_spirv("-O0", CALLING("DeviceMemoryBarrierWithGroupSync()"), "OpControlBarrier", " 2120\n");
    expect_spirv("-O0", CALLING("AllMemoryBarrier()"), "OpMemoryBarrier", " 2376\n");
    expect_spirv("-O0 -T cs_6_8", CALLING("Barrier(b, GROUP_SYNC | DEVICE_SCOPE)"), "OpControlBarrier", " 2120\n");
}

Test(buffer_methods, raw_accesses_carry_their_alignment) {
    expect_spirv("-T cs_6_0",
                 "uint64_t address; [numthreads(1, 1, 1)] void main() {"
                 "    vk::RawBufferStore(address, vk::RawBufferLoad<float2x2>(address + 16, 16)); }",
                 "PhysicalStorageBuffer64", "Aligned 16", "Aligned 4", "MatrixStride");
}

Test(buffer_methods, buffer_pointers_can_form_a_list) {
    expect_compiles(
        "-T cs_6_0",
        "struct Node; typedef vk::BufferPointer<Node> Link; struct Node { float value; Link next; };"
        "struct Roots { Link first; }; [[vk::push_constant]] Roots roots;"
        "[numthreads(1, 1, 1)] void main() {"
        "    for (Link link = roots.first; (uint64_t)link != 0; link = link.Get().next) link.Get().value += 1;"
        "    vk::reinterpret_pointer_cast<uint, 4>(roots.first).Get() = 0; }");
}

Test(buffer_methods, buffers_count_as_mapped) {
    expect_body("", "uint status = 0; output[0] = input.Load(0, status); output[1] = CheckAccessFullyMapped(status);",
                UINTS(7), UINTS(7, 1));
}

Test(buffer_methods, heap_entries_become_what_they_are_assigned_to) {
    expect_spirv("-T ps_6_6",
                 "float4 main(float2 p : P, uint i : I) : SV_Target {"
                 "    Texture2D t = ResourceDescriptorHeap[NonUniformResourceIndex(i)];"
                 "    return t.Sample(SamplerDescriptorHeap[1], p); }",
                 "OpTypeRuntimeArray", "OpTypeSampler", "NonUniform");
}

Test(buffer_methods, byte_buffers_have_64_bit_atomics) {
    expect_compute(
        "RWByteAddressBuffer data; void add(RWByteAddressBuffer to) { to.InterlockedAdd64(0, 1); }"
        "[numthreads(1, 1, 1)] void main() { data.Store(0, 0xFFFFFFFF); add(data); int64_t old;"
        "    data.InterlockedMin64(8, -2, old); data.InterlockedMax64(16, old); data.Store(24, data.Load(4)); }",
        .flags = "-T cs_6_6",
        .bindings = {
            {.data = UINT64S(0, 0x500000000, 7, 0), .expect = UINT64S(0x100000000, UINT64_MAX - 1, 0x500000000, 1)}});
}

Test(buffer_methods, the_address_of_a_member_wraps_around) {
    expect_compute("struct Pair { uint first, second; }; RWByteAddressBuffer data;"
                   "[numthreads(1, 1, 1)] void main() { data.Store(4, data.Load<Pair>(data.Load(4)).second); }",
                   .bindings = {{.data = INTS(7, -4), .expect = INTS(7, 7)}});
}
