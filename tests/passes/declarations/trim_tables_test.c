// Constant tables lose columns, and read the same.
#include "tests/support/run.h"

Test(trim_tables, a_constant_table_keeps_the_column_that_is_read) {
    const char *source = "struct Row { uint a, b; }; static const Row rows[] = {{11, 12}, {13, 14}, {15, 16}};\n"
                         "RWStructuredBuffer<uint> output;\n"
                         "[numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = rows[i].b; }";
    expect_spirv("-Os", source, "!uint_13");
    expect_output(source, UINTS(12, 14, 16));
}

Test(trim_tables, a_column_of_one_value_is_put_back_after_the_lookup) {
    const char *source =
        "#define FOUR(n) uint3(n, 7, n + 1), uint3(n + 2, 7, n + 3), uint3(n + 4, 7, n), uint3(n, 7, n)\n"
        "static const uint3 rows[] = {FOUR(100010), FOUR(200020), FOUR(300030), FOUR(400040)};\n"
        "RWStructuredBuffer<uint4> output;\n"
        "[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = uint4(rows[i + 5], 1); }";
    expect_spirv("-Os --disable-pass=split-tables", source, "OpTypeArray %v2uint");
    expect_output(source, UINTS(200022, 7, 200023, 1));
}
