// The estimate of an invocation's work, and the choices that it sways.
#include "passes/analysis/work.h"

#include "tests/support/ir_text.h"
#include "tests/support/run.h"

static Workload workload_of(const char *text) {
    IrModule *module = parse_ir(text);
    LIST_LAST(module->functions)->is_exported = true;
    return workload_of_module(
        &(Optimizer){.module = module, .scratch = module->arena, .memory = &(OptimizerMemory){0}});
}

Test(work, counts_lanes_and_not_moves) {
    Workload work = workload_of("function @f(%a: f32x4, %b: f32x4): f32x2 {\n"
                                "  %product = float_mul f32x4 %a, %b; %sum = float_add f32x4 %product, %a\n"
                                "  %half = shuffle f32x2 %sum, %sum [0, 1]; return %half }");
    cr_expect(work.code == 4 && work.run == 4 && work.most_alive == 8);
}

Test(work, counts_each_call_and_weighs_a_loop) {
    Workload work = workload_of("function @g(%x: f32): f32 { %y = sqrt f32 %x; return %y }\n"
                                "function @f(%x: f32, %c: bool): f32 { %first = call f32 @g, %x\n"
                                "  %r: f32 = loop %first with (%v: f32) { continue } "
                                "  continuing { %w = call f32 @g, %v; repeat_if %c, %w, %w }\n"
                                "  return %r }");
    cr_expect(work.run - work.code == 7, "%f in a run and %f in the code", work.run, work.code);
}

Test(work, keeps_the_product_that_hardware_folds_into_its_neighbour) {
    const char *source = "float4 main(float4 v : V) : SV_Target { return v * 2 - v.wzyx; }";
    expect_spirv("-O3 -T ps_6_0", source, "OpConstant %float 2");
}

Test(work, leaves_the_products_of_an_accumulated_sum_apart) {
    const char *source =
        "float main(float4 v : V, float sum : S) : SV_Target { return sum + (v.x * v.z + v.y * v.w); }";
    expect_spirv("-O3 -T ps_6_0", source, "!OpDot");
}

Test(work, keeps_an_exclusive_or_with_a_mask) {
    const char *source = "uint main(uint x : X, uint y : Y) : SV_Target { return (x > 9 ? 0 : 0xFFFFFFFF) ^ y; }";
    expect_spirv("-Os -T ps_6_0", source, "OpBitwiseXor", "!OpNot");
}
