// Vectors of more than four lanes.
#include <stdio.h>

#include "tests/support/run.h"

#define FLAGS "-T cs_6_9"
#define MAIN(body) "[numthreads(1, 1, 1)] void main() { " body " }"

// `ramp` counts from 1 to 7, and cannot be folded.
static void expect_from_ramp(const char *declarations, const char *body, Values output) {
    char source[2048];
    snprintf(source, sizeof source,
             "typedef vector<float, 7> F7; typedef vector<int, 7> I7; RWStructuredBuffer<float> output; "
             "StructuredBuffer<F7> input; %s" MAIN("F7 ramp = input[0]; %s"),
             declarations, body);
    expect_compute(source, .flags = FLAGS " -fspv-target-env=vulkan1.1",
                   .bindings = {{.expect = output}, {.data = FLOATS(1, 2, 3, 4, 5, 6, 7)}});
}

Test(long_vectors, operators_work_lane_by_lane) {
    expect_from_ramp("",
                     "F7 v = -ramp * 2 + ramp / ramp; v -= 0.5; v++; output[0] = v[6]; I7 n = (I7(1, 1, 1, 1, 1, 1, 1) "
                     "<< (I7)ramp) % 5;"
                     "output[1] = n[4]; output[2] = (~n)[0]; output[3] = select(ramp > 5, ramp, 0)[5] + select(!(ramp "
                     "> 5), 1, 2)[6];"
                     "output[4] = (ramp[0] == 1 ? ramp : v)[4];",
                     FLOATS(-12.5f, 2, -3, 8, 5));
}

Test(long_vectors, lanes_are_indexed) {
    expect_from_ramp(
        "groupshared I7 counts; static const I7 table = {9, 8, 7, 6, 5, 4, 3}; void bump(inout F7 v) { v[5] += 10; }",
        "F7 v = ramp; v[ramp[3]] = 50; bump(v); counts = 1; InterlockedAdd(counts[6], 4); int sized[table[6]];"
        "output[0] = v[4]; output[1] = v[ramp[4]]; output[2] = counts[6]; output[3] = table[ramp[4]]; output[4] = "
        "sizeof(sized) + sizeof(v);",
        FLOATS(50, 16, 5, 4, 40));
}

Test(long_vectors, they_convert_and_are_constructed) {
    expect_from_ramp(
        "struct Split { float3 a; float4 b; }; template <typename T, int N> T last(vector<T, N> v) { return v[N - 1]; "
        "}",
        "vector<float, 9> wide = vector<float, 9>(ramp, float2(8, 9)); output[0] = last(wide); output[1] = "
        "last((float3)ramp);"
        "output[2] = last((vector<int, 5>)ramp); output[3] = ((Split)ramp).b.y; output[4] = ((float3x3)wide)._32;"
        "output[5] = last((vector<float, 9>)(float3x3)wide); output[6] = (float)ramp; output[7] = last((vector<bool, "
        "7>)(ramp - 7));",
        FLOATS(9, 3, 5, 5, 8, 9, 1, 0));
}

Test(long_vectors, intrinsics_take_them) {
    expect_from_ramp(
        "",
        "F7 whole; output[0] = dot(ramp, ramp); output[1] = dot((I7)ramp, 2); output[2] = all(ramp) + 2 * any(ramp > "
        "6) + 4 * any(ramp > 7);"
        "output[3] = clamp(ramp, 2, 5)[6] + sqrt(ramp)[3]; output[4] = modf(ramp / 4, whole)[6] + 10 * whole[6];"
        "output[5] = countbits((I7)ramp)[6]; output[6] = f16tof32(f32tof16(ramp))[5]; output[7] = "
        "WaveActiveSum(ramp)[4] + WaveReadLaneFirst(ramp)[6];",
        FLOATS(140, 56, 3, 7, 10.75f, 3, 6, 12));
}

Test(long_vectors, their_lanes_lie_without_gaps) {
    expect_compute(
        "struct Row { uint first; vector<uint, 5> lanes; uint last; }; RWStructuredBuffer<Row> rows; "
        "RWByteAddressBuffer bytes;" MAIN(
            "rows[1].lanes = bytes.Load<vector<uint, 5> >(4) * 10; bytes.Store(8, rows[0].lanes + rows[0].last);"),
        .flags = FLAGS,
        .bindings = {{.data = UINTS(1, 2, 3, 4, 5, 6, 100, 0, 0, 0, 0, 0, 0, 0),
                      .expect = UINTS(1, 2, 3, 4, 5, 6, 100, 0, 20, 30, 40, 50, 60, 0)},
                     {.data = UINTS(1, 2, 3, 4, 5, 6, 7, 8), .expect = UINTS(1, 2, 102, 103, 104, 105, 106, 8)}});
}

Test(long_vectors, the_longest_compiles) {
    expect_compiles(FLAGS,
                    "RWStructuredBuffer<vector<float, 1024> > data;" MAIN("data[0] = max(data[1] * data[2], 0);"));
}

Test(long_vectors, misuse_is_refused) {
    expect_error("-T cs_6_8", MAIN("vector<float, 5> v;"), 1, "need Shader Model 6.9");
    expect_error(FLAGS, MAIN("vector<float, 1025> v;"), 1, "from 1 to 1024");
    expect_error(FLAGS, MAIN("vector<float, 5> v = 0; v.x;"), 1, "no swizzles");
    expect_error(FLAGS, MAIN("vector<float, 5> v = 0; length(v);"), 1, "at most four lanes");
    expect_error(FLAGS, MAIN("vector<float, 5> v = 0; mul(v, v);"), 1, "vector<float, 5>");
    expect_error(FLAGS, MAIN("vector<float, 5> v = float4(1, 2, 3, 4);"), 1, "cannot convert");
    expect_error(FLAGS, "Buffer<vector<float, 5> > b;" MAIN(""), 1, "must fit");
    expect_error(FLAGS, "cbuffer C { vector<float, 5> v; }; RWBuffer<float> o;" MAIN("o[0] = v[0];"), 1,
                 "cannot hold the long vector");
    expect_error("-T ps_6_9", "float main(vector<float, 5> v : V) : SV_Target { return v[0]; }", 1, "vector<float, 5>");
}
