// Splits struct and array variables that are written in parts into one variable for each part, so that each can be
// promoted, or stay in memory, by itself.
#include "passes/edit/chains.h"
#include "ssa/debug.h"

// Every access to the whole becomes one access for each part.
enum { MOST_ELEMENTS = 1024, MOST_ELEMENTS_COPIED_WHOLE = 16 };

static bool should_split(const IrValue *variable) {
    const IrType *type = variable->type->element;
    if (!ir_is_aggregate(type) || type->count > MOST_ELEMENTS || type->count == 0)
        return false;
    bool is_long = type->kind == IR_TYPE_ARRAY && type->count > MOST_ELEMENTS_COPIED_WHOLE;
    IR_FOR_EACH_USE(use, variable) {
        const IrValue *user = use->user;
        if (user->op == IR_CHAIN) {
            if (user->operand_count < 2 || constant_index(ir_operand(user, 1)) >= type->count)
                return false;
        } else if (is_store_to(use)) {
            if (is_long && !ir_is_constant(ir_operand(user, 1)))
                return false;
        } else if (user->op != IR_LOAD || is_long) {
            return false;
        }
    }
    return (accesses_through(variable) & (ACCESS_PARTIAL_STORE | ACCESS_CALL | ACCESS_OTHER)) != 0;
}

static void split_access(Optimizer *optimizer, IrBuilder *builder, IrValue *user, IrValue **parts, uint32_t count) {
    if (user->op == IR_CHAIN) {
        IrValue *part = parts[constant_index(ir_operand(user, 1))];
        ir_remove_operands(user, 1, 1);
        ir_set_operand(user, 0, part);
        if (user->operand_count == 1)
            ir_replace(user, part);
    } else if (user->op == IR_LOAD) {
        IrValue **values = ARENA_ARRAY(optimizer->scratch, IrValue *, count);
        for (uint32_t i = 0; i < count; i++)
            values[i] = ir_build_load(builder, parts[i]);
        ir_replace(user, ir_build_construct(builder, user->type, values, count));
    } else {
        for (uint32_t i = 0; i < count; i++)
            ir_build_store(builder, parts[i], ir_build_extract(builder, ir_operand(user, 1), i));
        ir_remove(user);
    }
}

static void split_variable(Optimizer *optimizer, IrFunction *function, IrValue *variable, IrValueList *pending) {
    IrModule *module = optimizer->module;
    const IrType *type = variable->type->element;
    IrBuilder builder = ir_builder_before(module, function, variable);
    IrValue **parts = ARENA_ARRAY(optimizer->scratch, IrValue *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        parts[i] = ir_build_variable(&builder, ir_part_type(type, i), variable->text);
        if (variable->operand_count > 0)
            ir_append_operand(module, parts[i], ir_constant_part(module, ir_operand(variable, 0), i));
        LIST_PUSH(optimizer->scratch, *pending, parts[i]);
    }
    ir_debug_split(variable, parts);
    while (variable->uses != NULL) {
        IrValue *user = variable->uses->user;
        builder = ir_builder_before(module, function, user);
        split_access(optimizer, &builder, user, parts, type->count);
    }
    ir_remove(variable);
}

bool split_variables_pass(Optimizer *optimizer, IrFunction *function) {
    IrValueList pending = {0};
    for (IrValue *variable = function->body->first; variable->op == IR_VARIABLE; variable = variable->next)
        LIST_PUSH(optimizer->scratch, pending, variable);
    bool has_changed = false;
    while (pending.count > 0) {
        IrValue *variable = pending.items[--pending.count];
        if (should_split(variable)) {
            split_variable(optimizer, function, variable, &pending);
            has_changed = true;
        }
    }
    return has_changed;
}
