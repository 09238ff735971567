// A `continue` may leave any number of switches, but after two, Mesa 26.2 can go on with the rest of the loop's body.
#include "passes/edit/control.h"

static void lift_continues_in(Optimizer *optimizer, IrFunction *function, const IrRegion *region, bool is_in_switch) {
    IR_FOR_EACH_CONTROL(control, region) {
        FOR_EACH(nested, control->control->regions) {
            if (control->op == IR_SWITCH && !is_in_switch)
                lift_exits(optimizer, function, *nested, IR_CONTINUE);
            lift_continues_in(optimizer, function, *nested,
                              control->op == IR_IF ? is_in_switch : control->op == IR_SWITCH);
        }
    }
}

bool lift_continues_pass(Optimizer *optimizer, IrFunction *function) {
    uint32_t value_count = optimizer->module->value_count;
    lift_continues_in(optimizer, function, function->body, false);
    return optimizer->module->value_count > value_count;
}
