// Stores of constants become initializers where the stage allows it.
#include "tests/support/run.h"

Test(initializers, a_constant_output_needs_no_store) {
    const char *source = "float4 main() : SV_Target { return float4(1, 0, 0.5, 1); }";
    expect_spirv("-T ps_6_0 -Os", source, "!OpStore");
    expect_render(source, .probes = {{1, 2, FLOATS(1, 0, 0.5f, 1)}});
}

Test(initializers, a_geometry_shader_stores_each_vertex) {
    expect_spirv("-T gs_6_0 -Os",
                 "struct V { float4 c : C; };\n"
                 "[maxvertexcount(3)] void main(point V v[1], inout PointStream<V> s) {\n"
                 "    V one = {1, 1, 1, 1}; [loop] for (int i = 0; i < v[0].c.x; i++) s.Append(one);\n"
                 "}",
                 "OpStore");
}
