// What DXC does with registers, shifts, system values and the names that reflection tools read.
#include "tests/support/interface.h"

#define MAIN(sum) "\nfloat4 main(uint i : I) : SV_Target { return " sum "; }"
#define PIXEL "-T ps_6_6 "
#define SHIFTED PIXEL "-fvk-auto-shift-bindings -fvk-b-shift 40 all -fvk-t-shift 70 all"

Test(dxc_interface, automatic_bindings_start_at_their_shift) {
    expect_interface(SHIFTED, "float4 loose;" MAIN("loose"), "binding 40");
    expect_interface(SHIFTED, "tbuffer T { float4 a; };" MAIN("a"), "binding 70");
    expect_interface(SHIFTED, "struct S { float4 a; }; TextureBuffer<S> t;" MAIN("t.a"), "binding 0");
    expect_interface(SHIFTED, "[[vk::input_attachment_index(1)]] SubpassInputMS<float4> s;" MAIN("s.SubpassLoad(i)"),
                     "binding 0");
}

Test(dxc_interface, a_register_has_the_class_of_its_resource) {
    expect_error(PIXEL, "Texture3D a[2] : register(u4);" MAIN("1"), 1, "'a' takes a 't' register, not 'u4'");
    expect_error(PIXEL, "RWBuffer<float4> a : register(t0);" MAIN("a[i]"), 1, "takes a 'u' register");
    expect_error(PIXEL, "ByteAddressBuffer a : register(s0);" MAIN("1"), 1, "takes a 't' register");
    expect_error(PIXEL, "SamplerState a : register(b0);" MAIN("1"), 1, "takes a 's' register");
    expect_error(PIXEL, "cbuffer C : register(t0) { float4 a; };" MAIN("a"), 1, "takes a 'b' register");
    expect_compiles(PIXEL,
                    "Texture2D t : register(s0); SamplerState s : register(t1); Buffer b : register(space2);" MAIN(
                        "t.Sample(s, b[i].xy)"));
    expect_compiles(PIXEL "--dialect=glslang", "RWBuffer<float4> a : register(t0);" MAIN("a[i]"));
}

Test(dxc_interface, an_unknown_system_value_is_refused) {
    static const char source[] = "float4 main(float4 p : sv_positon, float v : SVG) : SV_Target { return p * v; }";
    expect_error(PIXEL, source, 1, "'sv_positon' is no system value");
    hlslc_result *result = try_compile(PIXEL, source);
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), "did you mean 'SV_Position'?", "!'SVG'");
    hlslc_result_free(result);
    expect_compiles(PIXEL "--dialect=glslang", source);
}

Test(dxc_interface, names_come_with_their_language) {
    static const char source[] = "struct S { float4 a; }; [[vk::push_constant]] ConstantBuffer<S> s;" MAIN("s.a");
    expect_spirv(PIXEL "-O3", source, "OpSource HLSL 660\n", "\"type.PushConstant.ConstantBuffer\"");
    expect_spirv(PIXEL "-O0", source, "OpSource HLSL 660\n");
    expect_spirv(PIXEL "-Os", source, "!OpSource");
}
