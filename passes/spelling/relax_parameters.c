// Gives a parameter RelaxedPrecision if only relaxed operations read it, which may drop its precision anyway. The
// decoration is shorter than the copy that the emitter puts between a parameter and an operation of another precision.
#include "passes/pass.h"

static bool has_only_relaxed_readers(const IrValue *parameter) {
    IR_FOR_EACH_USE(use, parameter) {
        const IrValue *user = use->user;
        if ((user->flags & IR_RELAXED) == 0 || !ir_has_trait(user, IR_LANEWISE | IR_EXTENDED | IR_ROUNDS) ||
            ir_scalar_type(user->type) != ir_scalar_type(parameter->type))
            return false;
    }
    return parameter->use_count > 0;
}

bool relax_parameters_pass(Optimizer *optimizer, IrFunction *function) {
    (void)optimizer;
    // Whoever imports it declares the parameters too.
    if (function->is_exported)
        return false;
    bool has_changed = false;
    FOR_EACH(parameter, function->parameters) {
        if (((*parameter)->flags & IR_RELAXED) != 0 || !has_only_relaxed_readers(*parameter))
            continue;
        (*parameter)->flags |= IR_RELAXED;
        has_changed = true;
    }
    return has_changed;
}
