// Takes the stage variables that nothing uses, and that need not be kept, off the entry points.
#include "passes/pass.h"

bool remove_unused_interface(Optimizer *optimizer) {
    bool has_changed = false;
    FOR_EACH(item, optimizer->module->entry_points) {
        IrEntryPoint *entry = *item;
        uint32_t kept = 0;
        FOR_EACH(global, entry->interface) {
            if ((*global)->is_kept || (*global)->value->use_count > 0)
                entry->interface.items[kept++] = *global;
        }
        has_changed |= kept < entry->interface.count;
        entry->interface.count = kept;
    }
    return has_changed;
}
