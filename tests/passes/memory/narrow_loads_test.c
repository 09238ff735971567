// Where the parts of a struct in a buffer are read.
#include "tests/support/run.h"

#define TINTS \
    "struct Tint { float4 first, second; float4 apply(bool has, float4 colour) { if (has) colour *= second; return " \
    "colour; } };\n" \
    "cbuffer Block { Tint tints[4]; uint index; };\n"

Test(narrow_loads, a_method_reads_its_object_only_under_the_guard) {
    expect_spirv("-O3 -T ps_6_0",
                 TINTS "float4 main(float4 c : C) : SV_Target { return tints[index].apply(index < 4, c); }",
                 "OpBranchConditional");
}

Test(narrow_loads, a_copy_is_read_where_the_source_makes_it) {
    expect_spirv("-O3 -T ps_6_0",
                 TINTS
                 "float4 main(float4 c : C) : SV_Target { Tint copy = tints[index]; return copy.apply(c.x < 4, c); }",
                 "!OpBranchConditional");
}
