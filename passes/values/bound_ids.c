// Notes the size of the workgroup, which bounds a thread's id and index for the rules.
#include "passes/pass.h"

bool bound_ids_pass(Optimizer *optimizer) {
    // Several entry points may share a variable, and differ in size.
    const IrModule *module = optimizer->module;
    const IrExecutionMode *mode = module->entry_points.count == 1
                                      ? ir_find_execution_mode(module->entry_points.items[0], SpvExecutionModeLocalSize)
                                      : NULL;
    if (mode == NULL || mode->literals.count != 3)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++)
        optimizer->memory->workgroup_size[axis] = mode->literals.items[axis];
    return true;
}
