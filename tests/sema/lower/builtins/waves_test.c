// Wave and quad intrinsics. The groups have four threads, so that they are one wave on any device.
#include <stdio.h>

#include "tests/support/run.h"

// Runs `body`, which sets the int `result`, in four lanes that are numbered by `id`.
static void expect_in_lanes(const char *body, Values results) {
    char source[1024];
    snprintf(source, sizeof source,
             "RWStructuredBuffer<int> output; struct Pair { bool flag; float2x2 numbers; };"
             "[numthreads(4, 1, 1)] void main(int id : SV_GroupIndex) { int result; %s output[id] = result; }",
             body);
    expect_compute(source, .flags = "-fspv-target-env=vulkan1.1", .bindings = {{.expect = results}});
}

Test(waves, reductions) {
    expect_in_lanes("result = WaveActiveSum(id) * 100 + WaveActiveProduct(id + 1.0);", INTS(624, 624, 624, 624));
    expect_in_lanes("result = WaveActiveMin(id - 2) * 10 + WaveActiveMin(uint(id - 2));", INTS(-20, -20, -20, -20));
    expect_in_lanes("result = WaveActiveBitOr(1u << id) - WaveActiveMax(float2x2(0, id, 0, 0))._12;",
                    INTS(12, 12, 12, 12));
}

Test(waves, prefixes_leave_out_their_own_lane) {
    expect_in_lanes("result = WavePrefixSum(id + 1) * 10 + WavePrefixCountBits(id != 1);", INTS(0, 11, 31, 62));
    expect_in_lanes("result = WaveMultiPrefixCountBits(true, uint4(id % 2 ? 10 : 5, 0, 0, 0));", INTS(0, 0, 1, 1));
}

Test(waves, votes_count_active_lanes_only) {
    expect_in_lanes(
        "result = -1; if (id > 0) result = WaveActiveBallot(id != 2).x * 100 + WaveActiveCountBits(true) * 10"
        " + WaveIsFirstLane();",
        INTS(-1, 1031, 1030, 1030));
    expect_in_lanes("bool2 same = WaveActiveAllEqual(int2(id, 7)); result = same.x * 10 + same.y;", INTS(1, 1, 1, 1));
}

Test(waves, whole_structs_cross_lanes) {
    expect_in_lanes("Pair mine = {id == 3, 0, 0, id, 0}; Pair other = WaveReadLaneAt(mine, 3 - WaveGetLaneIndex());"
                    "result = other.flag * 10 + other.numbers._21 + WaveReadLaneFirst(id + 100);",
                    INTS(113, 102, 101, 100));
}

Test(waves, quads) {
    expect_in_lanes("result = QuadReadAcrossX(id) * 100 + QuadReadAcrossY(id) * 10 + QuadReadAcrossDiagonal(id);",
                    INTS(123, 32, 301, 210));
    expect_in_lanes("result = QuadAny(id == 3) * 100 + QuadAll(id != 2) * 10 + QuadReadLaneAt(id, 2);",
                    INTS(102, 102, 102, 102));
}

Test(waves, partitions) {
    expect_spirv("-T ps_6_5 -fspv-target-env=vulkan1.1",
                 "float main(float x : X, uint key : K) : SV_Target { return WaveMultiPrefixSum(x, WaveMatch(key)); }",
                 "OpGroupNonUniformPartition", "PartitionedExclusiveScan");
}

Test(waves, need_vulkan_1_1_only_where_they_are_reached) {
    const char *source =
        "float sum(float x) {\n return WaveActiveSum(x); }\n"
        "float used(float x : X) : SV_Target { return sum(x); } float unused() : SV_Target { return 1; }";
    expect_error("-T ps_6_0 -E used", source, 2, "needs Vulkan 1.1");
    expect_compiles("-T ps_6_0 -E unused", source);
}
