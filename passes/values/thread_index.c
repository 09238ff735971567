// In a workgroup of one row, the id is the index followed by zeros, so one variable does for both. A shader that has
// only the id keeps it, so that a module names no built-in that its source does not.
#include "passes/analysis/uniformity.h"
#include "passes/pass.h"

static IrGlobal *find_built_in(const IrEntryPoint *entry, SpvBuiltIn built_in) {
    FOR_EACH(global, entry->interface) {
        const IrDecoration *decoration = ir_find_decoration(&(*global)->decorations, SpvDecorationBuiltIn);
        if (decoration != NULL && decoration->literals.count > 0 && decoration->literals.items[0] == built_in)
            return *global;
    }
    return NULL;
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

bool thread_index_pass(Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    const uint32_t *size = fixed_workgroup_size(module);
    if (size == NULL || size[1] != 1 || size[2] != 1)
        return false;
    const IrEntryPoint *entry = module->entry_points.items[0];
    const IrGlobal *id = find_built_in(entry, SpvBuiltInLocalInvocationId);
    if (id == NULL || id->is_kept || !is_read_by_lanes(id->value))
        return false;
    IrGlobal *index = find_built_in(entry, SpvBuiltInLocalInvocationIndex);
    if (index == NULL)
        return false;

    IR_FOR_EACH_USE(use, id->value) {
        IrValue *load = use->user;
        IrBuilder builder = ir_builder_before(module, NULL, load);
        IrValue *x = ir_build_load(&builder, index->value), *zero = ir_constant_int32(module, 0);
        ir_replace(load, IR_BUILD(&builder, IR_CONSTRUCT, load->type, x, zero, zero));
    }
    return true;
}
