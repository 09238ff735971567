// Shapes that random programs seldom have. Each catches a fault of faults.txt that those miss.
#include "tests/support/run.h"

Test(rare, both_arms_load_before_they_store) {
    expect_compute("RWStructuredBuffer<int> data; [numthreads(1, 1, 1)] void main() {"
                   "int k = data[5], v;"
                   "if (data[6] > 0) { data[1] = 1; v = data[k]; data[0] = 5; }"
                   "else { data[2] = 2; v = data[k]; data[3] = 6; }"
                   "data[4] = v; }",
                   .bindings = {{.data = INTS(9, 0, 0, 0, 0, 0, 1), .expect = INTS(5, 1, 0, 0, 9)}});
}

Test(rare, a_column_of_a_table_varies_only_in_its_last_row) {
    expect_body("static const float2 table[] = {1, 9, 2, 9, 3, 9, 4, 9, 5, 9, 6, 9, 7, 9, 8, 9,"
                "                               9, 9, 8, 9, 7, 9, 6, 9, 5, 9, 4, 9, 3, 9, 2, 0.5};",
                "float2 row = table[input[0]]; output[0] = row.x; output[1] = row.y;", FLOATS(15), FLOATS(2, 0.5f));
}

Test(rare, each_turn_starts_from_a_choice_made_before_the_loop) {
    expect_body("\n#define CHOOSE(v, k) if (input[0] > k) { output[4]++; if (input[1] > k) { output[5]++;"
                "    if (input[2] > k) { output[6]++; if (input[3] > k) { output[7]++; v = input[4 + k]; } } } }\n",
                "int first = 7; CHOOSE(first, 1)"
                "for (int i = 0; i < input[0] + 1; i++) { int own = first; CHOOSE(own, i) output[i] = own; }",
                INTS(1, 1, 1, 1, 30, 40), INTS(30, 7, 0, 0, 1, 1, 1, 1));
}

// Before HLSL 2021, `?:` is no branch.
Test(rare, a_select_chooses_between_two_structs) {
    expect_compute("struct Pair { int a, b; }; RWStructuredBuffer<int> data; [numthreads(1, 1, 1)] void main() {"
                   "Pair one = {data[0], data[1]}, other = {data[2], data[3]};"
                   "Pair chosen = data[4] > 0 ? one : other; data[0] = chosen.b; data[1] = chosen.a; }",
                   .flags = "-HV 2018", .bindings = {{.data = INTS(1, 2, 3, 4, 1), .expect = INTS(2, 1)}});
}

Test(rare, no_rung_of_a_ladder_of_selects_is_taken) {
    expect_compute("RWStructuredBuffer<int2> data; [numthreads(1, 1, 1)] void main() {"
                   "int k = data[0].x; int2 a = data[1], b = data[2], c = data[3];"
                   "data[0] = select(k == 11, a, select(k == 12, b, c)) + a * b * c; }",
                   .bindings = {{.data = INTS(5, 0, 1, 2, 3, 4, 10, 20), .expect = INTS(40, 180)}});
}
