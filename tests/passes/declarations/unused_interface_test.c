// Which unused stage variables go.
#include "tests/support/compile.h"

Test(unused_interface, inputs_go_and_outputs_for_the_next_stage_stay) {
    const char *source = "void main(float4 unused : A, out float4 p : SV_Position, out float2 unset : B) { p = 1; }";
    expect_spirv("-T vs_6_0 -Os", source, "!Input", "Location 0");
    expect_spirv("-T vs_6_0 -Os -fspv-preserve-interface", source, "Input");
}
