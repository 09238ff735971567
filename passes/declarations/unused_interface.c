// Takes the stage variables that nothing uses, and that need not be kept, off the entry points.
#include "passes/pass.h"

// An output is undefined until it is written, so writing an undefined value is no use of it.
static bool remove_undefined_stores(const IrValue *pointer) {
    bool has_changed = false;
    IR_FOR_EACH_USE(use, pointer) {
        IrValue *user = use->user;
        has_changed |= user->op == IR_CHAIN && remove_undefined_stores(user);
        if (user->op == IR_CHAIN ? user->use_count == 0
                                 : user->op == IR_STORE && ir_operand(user, 1)->op == IR_UNDEFINED) {
            ir_remove(user);
            has_changed = true;
        }
    }
    return has_changed;
}

bool unused_interface_pass(Optimizer *optimizer) {
    bool has_changed = false;
    FOR_EACH(item, optimizer->module->entry_points) {
        IrEntryPoint *entry = *item;
        uint32_t kept = 0;
        FOR_EACH(global, entry->interface) {
            has_changed |= remove_undefined_stores((*global)->value);
            if ((*global)->is_kept || (*global)->value->use_count > 0)
                entry->interface.items[kept++] = *global;
        }
        has_changed |= kept < entry->interface.count;
        entry->interface.count = kept;
    }
    return has_changed;
}
