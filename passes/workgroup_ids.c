// In a workgroup of one row, a thread's id within the group is its index followed by zeros, so one variable does for
// both built-ins.
#include "passes/pass.h"

static IrGlobal *find_built_in(const IrEntryPoint *entry, SpvBuiltIn built_in) {
    FOR_EACH(global, entry->interface) {
        const IrDecoration *decoration = ir_find_decoration(&(*global)->decorations, SpvDecorationBuiltIn);
        if (decoration != NULL && decoration->literals.count > 0 && decoration->literals.items[0] == built_in)
            return *global;
    }
    return NULL;
}

static bool has_one_row(const IrEntryPoint *entry) {
    FOR_EACH(mode, entry->modes) {
        if (mode->mode == SpvExecutionModeLocalSize && mode->literals.count == 3)
            return mode->literals.items[1] == 1 && mode->literals.items[2] == 1;
    }
    return false;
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

static IrGlobal *add_index_variable(IrModule *module, IrEntryPoint *entry) {
    IrGlobal *index = ir_create_global(module, NULL, SpvStorageClassInput, ir_int_type(module, 32), NULL);
    index->is_read_only = true;
    ir_decorate_with(module, &index->decorations, SpvDecorationBuiltIn, SpvBuiltInLocalInvocationIndex);
    LIST_PUSH(module->arena, entry->interface, index);
    return index;
}

bool use_thread_index(Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    if (module->entry_points.count != 1 || optimizer->options->level != LEVEL_SIZE ||
        !has_one_row(module->entry_points.items[0]))
        return false;
    IrEntryPoint *entry = module->entry_points.items[0];
    const IrGlobal *id = find_built_in(entry, SpvBuiltInLocalInvocationId);
    if (id == NULL || id->is_kept || !is_read_by_lanes(id->value))
        return false;
    IrGlobal *index = find_built_in(entry, SpvBuiltInLocalInvocationIndex);
    if (index == NULL)
        index = add_index_variable(module, entry);
    IR_FOR_EACH_USE(use, id->value) {
        IrValue *load = use->user;
        IrBuilder builder = ir_builder_before(module, NULL, load);
        IrValue *x = ir_build_load(&builder, index->value), *zero = ir_constant_int32(module, 0);
        ir_replace(load, IR_BUILD(&builder, IR_CONSTRUCT, load->type, x, zero, zero));
    }
    return true;
}
