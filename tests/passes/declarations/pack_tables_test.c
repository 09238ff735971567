// Tables of small integers are packed, and read the same.
#include "tests/support/run.h"

#define EIGHT(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
#define SPELLED(...) #__VA_ARGS__
#define TEXT_OF(...) SPELLED(__VA_ARGS__)
#define THIRTY_TWO(n) TEXT_OF(EIGHT(n), EIGHT(n + 8), EIGHT(n + 16), EIGHT(n + 24))
#define SHADER(table, body) \
    table "RWStructuredBuffer<uint> data; [numthreads(1, 1, 1)] void main() { uint i = data[0], j = data[1];" body "}"

static void expect_packed(const char *source, Values result) {
    expect_spirv("-Os", source, "OpBitFieldUExtract");
    expect_spirv("-O3", source, "!OpBitFieldUExtract");
    expect_compute(source, .bindings = {{.data = UINTS(29, 1), .expect = result}});
}

Test(pack_tables, bytes_share_a_word) {
    expect_packed(SHADER("static const uint table[] = {" THIRTY_TWO(200) "};", "data[0] = table[i];"), UINTS(229));
}

Test(pack_tables, rows_follow_each_other) {
    expect_packed(SHADER("static const uint table[2][32] = {" THIRTY_TWO(300) "," THIRTY_TWO(900) "};",
                         "data[0] = table[j][i]; data[1] = table[j][3];"),
                  UINTS(929, 903));
}

Test(pack_tables, lanes_share_an_entry) {
    expect_packed(SHADER("static const uint2 table[] = {" THIRTY_TWO(10) "," THIRTY_TWO(60) "};",
                         "uint2 entry = table[i]; data[0] = entry.x; data[1] = entry.y;"),
                  UINTS(86, 87));
}

Test(pack_tables, wide_and_negative_entries_stay) {
    expect_spirv("-Os", SHADER("static const int table[] = {" THIRTY_TWO(-5) "};", "data[0] = table[i];"),
                 "!OpBitFieldUExtract");
}
