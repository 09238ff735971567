// What the size of the workgroup tells about a thread's id and index within it.
#include <string.h>

#include "passes/pass.h"

static IrGlobal *find_built_in(const IrEntryPoint *entry, SpvBuiltIn built_in) {
    FOR_EACH(global, entry->interface) {
        const IrDecoration *decoration = ir_find_decoration(&(*global)->decorations, SpvDecorationBuiltIn);
        if (decoration != NULL && decoration->literals.count > 0 && decoration->literals.items[0] == built_in)
            return *global;
    }
    return NULL;
}

// Three numbers, or NULL. Several entry points may share a variable, and differ in size.
static const uint32_t *workgroup_size(const IrModule *module) {
    if (module->entry_points.count != 1)
        return NULL;
    const IrExecutionMode *mode = ir_find_execution_mode(module->entry_points.items[0], SpvExecutionModeLocalSize);
    return mode != NULL && mode->literals.count == 3 ? mode->literals.items : NULL;
}

bool bound_thread_ids(Optimizer *optimizer) {
    const uint32_t *size = workgroup_size(optimizer->module);
    if (size == NULL)
        return false;
    const IrEntryPoint *entry = optimizer->module->entry_points.items[0];
    IrGlobal *id = find_built_in(entry, SpvBuiltInLocalInvocationId);
    IrGlobal *index = find_built_in(entry, SpvBuiltInLocalInvocationIndex);
    if (id != NULL)
        memcpy(id->bounds, size, sizeof id->bounds);
    if (index != NULL)
        index->bounds[0] = size[0] * size[1] * size[2];
    return id != NULL || index != NULL;
}

static bool is_read_by_lanes(const IrValue *variable) {
    IR_FOR_EACH_USE(load, variable) {
        if (load->user->op != IR_LOAD)
            return false;
        IR_FOR_EACH_USE(use, load->user) {
            if (use->user->op != IR_EXTRACT)
                return false;
        }
    }
    return variable->use_count > 0;
}

// In a workgroup of one row, the id is the index followed by zeros, so one variable does for both.
// A shader that has only the id keeps it, so that a module names no built-in that its source does not.
bool use_thread_index(Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    const uint32_t *size = workgroup_size(module);
    if (size == NULL || size[1] != 1 || size[2] != 1 || optimizer->options->level != LEVEL_SIZE)
        return false;
    const IrEntryPoint *entry = module->entry_points.items[0];
    const IrGlobal *id = find_built_in(entry, SpvBuiltInLocalInvocationId);
    if (id == NULL || id->is_kept || !is_read_by_lanes(id->value))
        return false;
    IrGlobal *index = find_built_in(entry, SpvBuiltInLocalInvocationIndex);
    if (index == NULL)
        return false;
    index->bounds[0] = size[0];
    IR_FOR_EACH_USE(use, id->value) {
        IrValue *load = use->user;
        IrBuilder builder = ir_builder_before(module, NULL, load);
        IrValue *x = ir_build_load(&builder, index->value), *zero = ir_constant_int32(module, 0);
        ir_replace(load, IR_BUILD(&builder, IR_CONSTRUCT, load->type, x, zero, zero));
    }
    return true;
}
