// Turns Private globals into local variables, where promotion can reach them. That is done for those that only entry
// points use or that never change, and for those that hold resources, whose address is then passed down the calls.
#include "passes/edit/chains.h"
#include "passes/edit/functions.h"

typedef struct Localizer {
    Optimizer *optimizer;
    const CallGraph *graph;
    IrGlobal *global;
    Map stand_ins; // by node: the variable or the parameter
    LIST(CallNode *) users;
} Localizer;

static void remove_stores(const Localizer *localizer) {
    IrValue *address = localizer->global->value;
    IR_FOR_EACH_USE(use, address) {
        if (use->user->op == IR_STORE || localizer->global->value->type->storage == SpvStorageClassWorkgroup) {
            note_change(node_around(localizer->graph, use->user)->function);
            remove_with_users(use->user);
        }
    }
}

// The one value that a load can give: before the first store, a global without an initializer holds anything.
static IrValue *only_value(IrModule *module, const IrValue *address, uint32_t accesses) {
    if ((accesses & ACCESS_PARTIAL_STORE) != 0)
        return NULL;
    IrValue *only = address->operand_count > 0 ? ir_operand(address, 0) : NULL;
    IR_FOR_EACH_USE(use, address) {
        if (use->user->op != IR_STORE)
            continue;
        IrValue *stored = ir_operand(use->user, 1);
        if (!ir_is_constant(stored) || (only != NULL && only != stored))
            return NULL;
        only = stored;
    }
    return only != NULL ? only : ir_undefined(module, address->type->element->value);
}

static void add_user(Localizer *localizer, CallNode *node) {
    void **slot = map_slot(&localizer->stand_ins, localizer->optimizer->scratch, pointer_key(node));
    if (*slot == NULL)
        LIST_PUSH(localizer->optimizer->scratch, localizer->users, node);
    *slot = node;
}

static IrValue *stand_in_at(const Localizer *localizer, const IrValue *instruction) {
    return map_find(&localizer->stand_ins, pointer_key(node_around(localizer->graph, instruction)));
}

static IrValue *add_variable(const Localizer *localizer, IrFunction *function, IrValue *initializer) {
    IrModule *module = localizer->optimizer->module;
    const IrValue *address = localizer->global->value;
    IrBuilder builder = ir_builder_at_end(module, function, function->body);
    builder.flags = address->flags;
    builder.location = address->location;
    IrValue *variable = ir_build_variable(&builder, address->type->element->value, localizer->global->name);
    if (initializer != NULL)
        ir_append_operand(module, variable, initializer);
    return variable;
}

static void replace_global(Localizer *localizer, IrValue *initializer, bool is_shared) {
    IrModule *module = localizer->optimizer->module;
    IrValue *address = localizer->global->value;
    const IrType *pointer = ir_pointer_type(module, SpvStorageClassFunction, address->type->element->value);
    FOR_EACH(node, localizer->users) {
        IrFunction *function = (*node)->function;
        *map_slot(&localizer->stand_ins, localizer->optimizer->scratch, pointer_key(*node)) =
            is_shared && !(*node)->is_entry ? ir_add_parameter(module, function, pointer, localizer->global->name)
                                            : add_variable(localizer, function, initializer);
        note_change(function);
    }
    for (uint32_t i = 0; is_shared && i < localizer->users.count; i++) {
        FOR_EACH(call, localizer->users.items[i]->callers)
            ir_append_operand(module, *call, stand_in_at(localizer, *call));
    }
    while (address->uses != NULL) {
        IrValue *user = address->uses->user;
        ir_set_use(address->uses, stand_in_at(localizer, user));
        if (user->op == IR_CHAIN)
            retype_chain(module, user);
    }
}

static bool localize_global(Localizer *localizer, bool only_resources) {
    IrValue *address = localizer->global->value;
    const IrType *type = address->type->element;
    bool holds_resources = type->is_opaque && !type_holds(type, IR_TYPE_RAY_QUERY);
    uint32_t accesses = accesses_through(address);
    if ((only_resources && !holds_resources) || (accesses & (ACCESS_CALL | ACCESS_OTHER)) != 0)
        return false;
    if (address->type->storage == SpvStorageClassWorkgroup) {
        if ((accesses & ACCESS_LOAD) == 0)
            remove_stores(localizer);
        return (accesses & ACCESS_LOAD) == 0;
    }

    IrValue *constant = only_value(localizer->optimizer->module, address, accesses);
    if (constant != NULL)
        remove_stores(localizer);
    IR_FOR_EACH_USE(use, address)
        add_user(localizer, node_around(localizer->graph, use->user));
    if (constant != NULL || (accesses & ACCESS_LOAD) == 0) {
        replace_global(localizer, constant, false);
        return true;
    }
    for (uint32_t i = 0; i < localizer->users.count; i++) {
        const CallNode *node = localizer->users.items[i];
        if (node->function->is_exported || (!node->is_entry && !holds_resources))
            return false;
        FOR_EACH(call, node->callers)
            add_user(localizer, node_around(localizer->graph, *call));
    }
    replace_global(localizer, address->operand_count > 0 ? ir_operand(address, 0) : NULL, true);
    return true;
}

bool localize_statics(Optimizer *optimizer, const CallGraph *graph, bool only_resources) {
    bool has_changed = false;

    FOR_EACH(global, optimizer->module->globals) {
        const IrValue *address = (*global)->value;
        if (address->op != IR_GLOBAL || address->use_count == 0 || (*global)->is_kept ||
            (address->type->storage != SpvStorageClassPrivate && address->type->storage != SpvStorageClassWorkgroup))
            continue;

        has_changed |=
            localize_global(&(Localizer){.optimizer = optimizer, .graph = graph, .global = *global}, only_resources);
    }
    return has_changed;
}
