// Notes the size of the workgroup, which bounds a thread's id and index for the rules.
#include "passes/pass.h"

bool bound_ids_pass(Optimizer *optimizer) {
    // Several entry points may share a variable, and differ in size.
    if (optimizer->module->entry_points.count != 1)
        return false;
    const IrExecutionMode *mode =
        ir_find_execution_mode(optimizer->module->entry_points.items[0], SpvExecutionModeLocalSize);
    if (mode == NULL || mode->literals.count != 3)
        return false;
    memcpy(optimizer->memory->workgroup_size, mode->literals.items, sizeof optimizer->memory->workgroup_size);
    return true;
}
