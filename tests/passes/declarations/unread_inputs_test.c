// Which inputs a module has at -O0.
#include "tests/support/compile.h"

#define INPUTS "struct Inner { float a : A; float b : B; }; struct In { float c : C; Inner inner; float d[2] : D; };"

Test(unread_inputs, those_that_the_source_only_copies_go) {
    const char *source = INPUTS "static In saved;"
                                "In same(In x) { return x; }"
                                "float pick(inout Inner inner) { inner.a += 1; return inner.a; }"
                                "float4 main(In x, float e : E, uint id : SV_VertexID) : SV_Position {"
                                "    In all[2] = {x, same(x)}; saved = all[id];"
                                "    return pick(saved.inner);"
                                "}";
    expect_spirv("-T vs_6_0 -O0", source, "Location 1", "VertexIndex", "!Location 0", "!Location 2", "!Location 3",
                 "!Location 5");
    expect_spirv("-T vs_6_0 -O0 -fspv-preserve-interface", source, "Location 0", "Location 2", "Location 3",
                 "Location 5");
}

Test(unread_inputs, one_that_reaches_anything_but_a_copy_stays) {
    static const char *const sources[] = {
        INPUTS "float main(In x) : SV_Target { float unused = sin(x.inner.b); return 0; }",
        INPUTS "float main(In x) : SV_Target { if (x.inner.b) discard; return 0; }",
        INPUTS "float main(In x) : SV_Target { return EvaluateAttributeCentroid(x.inner.b); }",
        INPUTS "RWStructuredBuffer<Inner> all; void main(In x) { all[0] = x.inner; }",
        INPUTS "void copy(Inner from, out Inner to) { to = from; }"
               "float main(In x) : SV_Target { Inner y; copy(x.inner, y); return y.b; }",
        INPUTS "float main(In x) : SV_Target { In y = (In)0; y.d[1] = x.inner.b; return y.d[(int)x.c]; }",
    };
    for (size_t i = 0; i < sizeof sources / sizeof sources[0]; i++)
        expect_spirv("-T ps_6_0 -O0", sources[i], "Location 2", "!Location 3");
}

Test(unread_inputs, a_member_of_each_vertex_goes) {
    expect_spirv("-T gs_6_0 -O0",
                 "struct V { float4 p : P; float4 unread : U; }; struct G { float4 p : SV_Position; };"
                 "[maxvertexcount(1)] void main(triangle V all[3], uint i : SV_PrimitiveID, inout PointStream<G> s) {"
                 "    V v = all[i]; G g = {v.p}; s.Append(g);"
                 "}",
                 "Location 0", "!Location 1");
}
