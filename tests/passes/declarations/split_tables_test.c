// Tables of vectors are split by lane, and read the same.
#include "tests/support/run.h"

#define SHADER(table, body) \
    table "RWStructuredBuffer<float> data; [numthreads(1, 1, 1)] void main() { uint i = data[0];" body "}"
#define BOTH_LANES "data[0] = table[i].x; data[1] = table[i].y;"

Test(split_tables, a_long_table_becomes_one_for_each_lane) {
    const char *source =
        SHADER("static const float2 table[] = {1, 2, 2, 1, 1, 3, 3, 1, 2, 3, 3, 2, 4, 1, 1, 4};", BOTH_LANES);
    expect_spirv("-Os", source, "!OpTypeVector");
    expect_spirv("-O3", source, "OpTypeVector");
    expect_compute(source, .bindings = {{.data = FLOATS(5, 0), .expect = FLOATS(3, 2)}});
}

Test(split_tables, a_short_table_needs_no_variable) {
    const char *source = SHADER("static const float2 table[] = {-1, 5, 3, 6, 4, 7};", BOTH_LANES);
    expect_spirv("-Os", source, "OpVectorExtractDynamic", "!OpTypePointer Function");
    expect_compute(source, .bindings = {{.data = FLOATS(2, 0), .expect = FLOATS(4, 7)}});
}

Test(split_tables, rows_that_repeat_stay_whole) {
    expect_spirv("-Os",
                 SHADER("static const float2 a = {1, 2}, b = {3, 4};"
                        "static const float2 table[] = {a, b, b, a, b, a, a, b, a, b, b, a, b, a, a, b};",
                        BOTH_LANES),
                 "_arr_v2float");
}
