// Reads the float-control modes, and looks for the tests that depend on a value.
#include "passes/analysis/exactness.h"

#include "passes/analysis/dependents.h"

enum { MODE_FP_FAST_MATH_DEFAULT = 6028 }; // which older headers lack

static const struct {
    uint32_t mode;
    FloatControl control;
} float_modes[] = {
    {SpvExecutionModeDenormPreserve, FLOATS_EXACT},      {SpvExecutionModeSignedZeroInfNanPreserve, FLOATS_EXACT},
    {SpvExecutionModeRoundingModeRTE, FLOATS_EXACT},     {MODE_FP_FAST_MATH_DEFAULT, FLOATS_EXACT},
    {SpvExecutionModeDenormFlushToZero, FLOATS_ALTERED}, {SpvExecutionModeRoundingModeRTZ, FLOATS_ALTERED},
};

static bool holds_floats(const IrValue *value) {
    return ir_scalar_type(value->type)->kind == IR_TYPE_FLOAT;
}

bool computes_with_floats(const IrValue *instruction) {
    return ir_has_trait(instruction, IR_LANEWISE | IR_ROUNDS | IR_EXTENDED) &&
           (holds_floats(instruction) || holds_floats(ir_operand(instruction, 0)));
}

FloatControl float_control_of(const IrModule *module) {
    FloatControl control = module->context->options->ieee_strict ? FLOATS_EXACT : FLOATS_FREE;
    FOR_EACH(entry, module->entry_points) {
        for (size_t i = 0; i < COUNT_OF(float_modes); i++) {
            if (float_modes[i].control > control &&
                ir_find_execution_mode(*entry, (SpvExecutionMode)float_modes[i].mode) != NULL)
                control = float_modes[i].control;
        }
    }
    return control;
}

static bool is_result_memory(SpvStorageClass storage) {
    return storage == SpvStorageClassOutput || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

// A comparison is a test, and so is a look at the bits. What the search cannot follow may lead to one.
static Sighting look_for_test(const IrUse *use) {
    const IrValue *user = use->user;
    switch (user->op) {
    case IR_STORE: return is_result_memory(ir_operand(user, 0)->type->storage) ? SIGHTING_NONE : SIGHTING_FOUND;
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return SIGHTING_NONE; // undefined for both
    case IR_BITCAST:
    case IR_PACK_HALVES:
    case IR_CALL:
    case IR_RETURN:
    case IR_FOREIGN: return SIGHTING_FOUND;
    default:
        if (ir_scalar_type(user->type)->kind == IR_TYPE_BOOL)
            return SIGHTING_FOUND;
        return ir_has_trait(user, IR_GUARDED) ? SIGHTING_NONE : SIGHTING_FURTHER; // a texel is no longer the value
    }
}

bool may_be_tested(const IrValue *value) {
    return !type_holds(value->type, IR_TYPE_FLOAT) || may_flow_into(value, look_for_test);
}
