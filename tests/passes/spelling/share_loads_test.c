// The parts of a read-only vector share one load.
#include "tests/support/compile.h"

Test(share_loads, the_lanes_of_a_vector_are_loaded_once) {
    const char *listing =
        disassembly_of("-T ps_6_0 -O3", "float4 v, unused; float main() : SV_Target { return v.x / v.w - v.y; }");
    cr_expect_eq(count_occurrences(listing, "OpLoad"), 1, "%s", listing);
}

Test(share_loads, a_load_is_not_widened_to_a_matrix_or_for_a_guarded_lane) {
    expect_spirv("-T ps_6_0 -O3", "float4x4 m; float main() : SV_Target { return m._11 / m._23; }", "!OpLoad %mat");
    expect_spirv("-T ps_6_0 -O3", "float4 v; float main() : SV_Target { [branch] if (v.x > 0) return 1; return v.w; }",
                 "!OpLoad %v4float");
}
