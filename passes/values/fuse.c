// Applies the rules that choose the final instructions.
#include "passes/values/rewriter.h"

// No single fusion saves as much as the import of GLSL.std.450 costs.
enum { FUSIONS_THAT_PAY_THE_IMPORT = 4 };

static uint32_t count_fusible_products(const IrModule *module) {
    uint32_t count = 0;
    FOR_EACH(function, module->functions) {
        IR_FOR_EACH_INSTRUCTION(instruction, (*function)->body) {
            const IrValue *user = instruction->op == IR_FLOAT_MUL ? sole_user(instruction) : NULL;
            count += user != NULL && user->op == IR_FLOAT_ADD && !is_exact(user);
        }
    }
    return count;
}

bool fuse_pass(Optimizer *optimizer) {
    return rewrite_module(optimizer, TIER_FUSE,
                          count_fusible_products(optimizer->module) >= FUSIONS_THAT_PAY_THE_IMPORT);
}
