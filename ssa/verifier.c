// Checks the structure of a module. The types of single instructions are checked in signatures.c.
#include "ssa/verifier.h"

#include "ssa/constants.h"
#include "ssa/signatures.h"

typedef struct Verifier {
    IrModule *module;
    Arena *arena;
    IrFault fault;
    const IrFunction *function;
    bool *is_visible;              // by value id
    bool *is_defined;              // by value id
    uint32_t *uses_seen;           // by value id
    LIST(const IrValue *) local;   // the values in scope
    LIST(const IrValue *) defined; // all values of the current function
    Map functions;
} Verifier;

// Where the exits of a region lead. A join is NULL where that exit is not allowed.
typedef struct Targets {
    const IrJoin *on_break, *on_continue, *on_fallthrough;
    bool may_leave_function;
} Targets;

static void verify_region(Verifier *verifier, const IrRegion *region, Targets targets);

static bool require(Verifier *verifier, bool condition, const IrValue *culprit, const char *complaint) {
    if (condition || verifier->fault.message != NULL)
        return condition;
    const IrFunction *function = verifier->function;
    const char *place = function != NULL && function->name != NULL ? function->name : "the module";
    const char *what = culprit != NULL ? ir_opcodes[culprit->op].name : "a declaration";
    verifier->fault.message = arena_format(verifier->module->arena, "%s in %s %s", what, place, complaint);
    verifier->fault.location = culprit != NULL ? culprit->location : function != NULL ? function->location : 0;
    return false;
}

static void define(Verifier *verifier, const IrValue *value) {
    require(verifier, !verifier->is_defined[value->id], value, "is defined twice");
    verifier->is_defined[value->id] = verifier->is_visible[value->id] = true;
    LIST_PUSH(verifier->arena, verifier->local, value);
    LIST_PUSH(verifier->arena, verifier->defined, value);
}

static void define_phis(Verifier *verifier, const IrJoin *join, const IrValue *owner, const IrRegion *region) {
    require(verifier, join->phis.count == 0 || (join->owner == owner && join->region == region), owner,
            "has a join that belongs elsewhere");
    FOR_EACH(phi, join->phis) {
        require(verifier, (*phi)->op == IR_PHI && (*phi)->join == join, owner, "has a phi that belongs elsewhere");
        define(verifier, *phi);
    }
}

static void set_visible(Verifier *verifier, const IrValueList *values, bool is_visible) {
    FOR_EACH(value, *values)
        verifier->is_visible[(*value)->id] = is_visible;
}

static bool verify_operands(Verifier *verifier, const IrValue *user) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrUse *use = &user->operands[i];
        const IrValue *value = use->value;
        if (!require(verifier, value != NULL, user, "lacks an operand"))
            return false;
        require(verifier, use->user == user && use->link != NULL && *use->link == use, user,
                "has an operand that is not in its value's use list");
        require(verifier, ir_is_constant(value) || value->op == IR_STRING || verifier->is_visible[value->id], user,
                "uses a value that is not in scope");
        require(verifier, value->op == IR_STRING || value->type->kind != IR_TYPE_VOID, user, "uses a void value");
        verifier->uses_seen[value->id]++;
    }
    return verifier->fault.message == NULL;
}

static void verify_use_list(Verifier *verifier, const IrValue *value) {
    uint32_t count = 0;
    for (const IrUse *use = value->uses; use != NULL && count <= value->use_count; use = use->next, count++)
        require(verifier, use->value == value, value, "has another value's use in its list");
    require(verifier, count == value->use_count, value, "has a wrong use count");
    require(verifier, count == verifier->uses_seen[value->id], value,
            "is used by an instruction that is not in its function");
}

// The operands from `first` on must start with one for each of the values. Returns the next operand's index.
static uint32_t match_operands(Verifier *verifier, const IrValue *user, uint32_t first, const IrValueList *values) {
    if (!require(verifier, first + values->count <= user->operand_count, user, "passes too few values"))
        return first;
    for (uint32_t i = 0; i < values->count; i++) {
        require(verifier, ir_types_agree(ir_operand(user, first + i)->type, values->items[i]->type), user,
                "passes a value of the wrong type");
    }
    return first + values->count;
}

static void match_all_operands(Verifier *verifier, const IrValue *user, uint32_t first, const IrValueList *values) {
    require(verifier, match_operands(verifier, user, first, values) == user->operand_count, user,
            "passes too many values");
}

static void verify_edge(Verifier *verifier, const IrValue *exit, uint32_t first, const IrJoin *target) {
    if (require(verifier, target != NULL, exit, "has nowhere to go"))
        match_all_operands(verifier, exit, first, &target->phis);
}

static bool starts_with_scalar(const IrValue *user, IrTypeKind kind) {
    return user->operand_count > 0 && ir_operand(user, 0)->type->kind == kind;
}

static void verify_back_edge(Verifier *verifier, const IrValue *exit) {
    const IrValue *loop = exit->region->parent;
    const IrJoin *head = &ir_region(loop, IR_BODY)->entry;
    if (exit->op == IR_REPEAT)
        verify_edge(verifier, exit, 0, head);
    else if (require(verifier, starts_with_scalar(exit, IR_TYPE_BOOL), exit, "needs a condition"))
        verify_edge(verifier, exit, match_operands(verifier, exit, 1, &head->phis), &loop->control->results);
}

static void verify_return(Verifier *verifier, const IrValue *exit) {
    const IrType *result = verifier->function->result_type;
    bool fits = result->kind == IR_TYPE_VOID
                    ? exit->operand_count == 0
                    : exit->operand_count == 1 && ir_types_agree(ir_operand(exit, 0)->type, result);
    require(verifier, fits, exit, "does not fit the function's result");
}

static void verify_exit(Verifier *verifier, const IrValue *exit, Targets targets) {
    const IrValue *parent = exit->region->parent;
    bool ends_continuing = parent != NULL && parent->op == IR_LOOP && ir_region(parent, IR_CONTINUING) == exit->region;
    bool repeats = exit->op == IR_REPEAT || exit->op == IR_REPEAT_IF;
    if (!require(verifier, repeats == ends_continuing, exit, "is misplaced: a repeat ends a continuing region"))
        return;
    switch (exit->op) {
    case IR_YIELD:
        verify_edge(verifier, exit, 0, parent != NULL && parent->op == IR_IF ? &parent->control->results : NULL);
        break;
    case IR_BREAK: verify_edge(verifier, exit, 0, targets.on_break); break;
    case IR_CONTINUE: verify_edge(verifier, exit, 0, targets.on_continue); break;
    case IR_FALLTHROUGH: verify_edge(verifier, exit, 0, targets.on_fallthrough); break;
    case IR_REPEAT:
    case IR_REPEAT_IF: verify_back_edge(verifier, exit); break;
    default:
        require(verifier, targets.may_leave_function, exit, "leaves a continuing region");
        if (exit->op == IR_RETURN)
            verify_return(verifier, exit);
    }
}

static void verify_if(Verifier *verifier, const IrValue *instruction, Targets targets) {
    require(verifier, instruction->operand_count == 1 && starts_with_scalar(instruction, IR_TYPE_BOOL), instruction,
            "needs one condition");
    FOR_EACH(arm, instruction->control->regions) {
        require(verifier, (*arm)->entry.phis.count == 0, instruction, "has an arm with phis");
        verify_region(verifier, *arm, targets);
    }
}

static void verify_loop(Verifier *verifier, const IrValue *loop, Targets outer) {
    const IrRegion *body = ir_region(loop, IR_BODY);
    const IrRegion *continuing = ir_region(loop, IR_CONTINUING);
    verify_edge(verifier, loop, 0, &body->entry);
    verify_region(verifier, body,
                  (Targets){.on_break = &loop->control->results,
                            .on_continue = &continuing->entry,
                            .may_leave_function = outer.may_leave_function});
    set_visible(verifier, &body->entry.phis, true);
    verify_region(verifier, continuing, (Targets){0});
    set_visible(verifier, &body->entry.phis, false);
}

static void verify_case_values(Verifier *verifier, const IrValue *instruction) {
    Map seen = {0};
    bool has_zero = false;
    uint32_t default_count = 0;
    FOR_EACH(region, instruction->control->regions) {
        default_count += (*region)->is_default;
        FOR_EACH(value, (*region)->case_values) {
            bool is_repeated = *value == 0 ? has_zero : map_find(&seen, *value) != NULL;
            require(verifier, !is_repeated, instruction, "has a case value twice");
            if (*value == 0)
                has_zero = true;
            else
                *map_slot(&seen, verifier->arena, *value) = *region;
        }
    }
    require(verifier, default_count == 1, instruction, "needs exactly one default case");
}

static void verify_switch(Verifier *verifier, const IrValue *instruction, Targets targets) {
    if (!require(verifier, starts_with_scalar(instruction, IR_TYPE_INT), instruction, "needs an integer selector"))
        return;
    verify_case_values(verifier, instruction);
    targets.on_break = &instruction->control->results;
    uint32_t count = instruction->control->regions.count;
    for (uint32_t i = 0; i < count; i++) {
        const IrRegion *region = ir_region(instruction, i);
        if (region->entry.phis.count > 0)
            verify_edge(verifier, instruction, 1, &region->entry);
        targets.on_fallthrough = i + 1 < count ? &ir_region(instruction, i + 1)->entry : NULL;
        verify_region(verifier, region, targets);
    }
}

static void verify_control(Verifier *verifier, const IrValue *instruction, Targets targets) {
    FOR_EACH(region, instruction->control->regions)
        require(verifier, (*region)->parent == instruction, instruction, "has a region that belongs elsewhere");
    require(verifier, instruction->op == IR_SWITCH || instruction->control->regions.count == 2, instruction,
            "needs two regions");
    if (verifier->fault.message != NULL)
        return;
    if (instruction->op == IR_IF)
        verify_if(verifier, instruction, targets);
    else if (instruction->op == IR_LOOP)
        verify_loop(verifier, instruction, targets);
    else
        verify_switch(verifier, instruction, targets);
    define_phis(verifier, &instruction->control->results, instruction, NULL);
}

static void verify_call(Verifier *verifier, const IrValue *call) {
    if (!require(verifier, map_find(&verifier->functions, pointer_key(call->callee)) != NULL, call,
                 "calls a function that is not in the module"))
        return;
    match_all_operands(verifier, call, 0, &call->callee->parameters);
    require(verifier, ir_types_agree(call->type, call->callee->result_type), call, "has the wrong result type");
}

static void verify_instruction(Verifier *verifier, const IrValue *instruction, Targets targets) {
    const IrValue *previous = instruction->previous;
    require(verifier, ir_has_trait(instruction, IR_EXITS) == (instruction->next == NULL), instruction,
            "is misplaced: a region has one exit, at its end");
    require(verifier, ir_is_among(instruction->op, IR_INSTRUCTIONS), instruction, "cannot stand in a region");
    if (instruction->op == IR_VARIABLE) {
        require(verifier, instruction->region->parent == NULL && (previous == NULL || previous->op == IR_VARIABLE),
                instruction, "is not at the start of its function");
    }
    if (!verify_operands(verifier, instruction))
        return;
    if (ir_has_trait(instruction, IR_EXITS))
        verify_exit(verifier, instruction, targets);
    else if (ir_has_trait(instruction, IR_HAS_REGIONS))
        verify_control(verifier, instruction, targets);
    else if (instruction->op == IR_CALL)
        verify_call(verifier, instruction);
    else
        require(verifier, ir_is_well_typed(instruction), instruction, "has the wrong operands or result type");
    define(verifier, instruction);
}

static void verify_region(Verifier *verifier, const IrRegion *region, Targets targets) {
    uint32_t first_local = verifier->local.count;
    require(verifier, region->first != NULL, region->parent, "has an empty region");
    define_phis(verifier, &region->entry, region->parent, region);
    const IrValue *previous = NULL, *control = region->first_control;
    IR_FOR_EACH(instruction, region) {
        if (!require(verifier, instruction->region == region && instruction->previous == previous, instruction,
                     "is not linked into its region") ||
            verifier->fault.message != NULL)
            return;
        verify_instruction(verifier, instruction, targets);
        if (region->knows_controls && instruction == control)
            control = control->control->next_control;
        else
            require(verifier, !region->knows_controls || !ir_has_trait(instruction, IR_HAS_REGIONS), instruction,
                    "is missing from the controls of its region");
        previous = instruction;
    }
    require(verifier, region->last == previous, previous, "is not known as the last of its region");
    require(verifier, !region->knows_controls || control == NULL, region->parent, "lists a control that it lacks");
    for (; verifier->local.count > first_local; verifier->local.count--)
        verifier->is_visible[LIST_LAST(verifier->local)->id] = false;
}

static void verify_function(Verifier *verifier, const IrFunction *function) {
    verifier->function = function;
    require(verifier, function->body->function == function, NULL, "has a body that belongs elsewhere");
    require(verifier, function->body->entry.phis.count == 0, NULL, "has phis at its start");
    set_visible(verifier, &function->parameters, true);
    verify_region(verifier, function->body, (Targets){.may_leave_function = true});
    set_visible(verifier, &function->parameters, false);
    FOR_EACH(parameter, function->parameters)
        verify_use_list(verifier, *parameter);
    FOR_EACH(value, verifier->defined)
        verify_use_list(verifier, *value);
    verifier->defined.count = 0;
}

static void verify_entry_point(Verifier *verifier, const IrEntryPoint *entry) {
    const IrFunction *function = entry->function;
    require(verifier, map_find(&verifier->functions, pointer_key(function)) != NULL, NULL,
            "names an entry point's function that is not in the module");
    require(verifier, function->parameters.count == 0 && function->result_type->kind == IR_TYPE_VOID, NULL,
            "names an entry point with parameters or a result");
    FOR_EACH(global, entry->interface) {
        require(verifier, verifier->is_visible[(*global)->value->id], (*global)->value,
                "is in an interface, but not in the module");
    }
}

IrFault ir_find_fault(IrModule *module) {
    Arena *arena = context_create_arena(module->context);
    Verifier verifier = {
        .module = module,
        .arena = arena,
        .is_visible = ARENA_ARRAY(arena, bool, module->value_count),
        .is_defined = ARENA_ARRAY(arena, bool, module->value_count),
        .uses_seen = ARENA_ARRAY(arena, uint32_t, module->value_count),
    };
    FOR_EACH(global, module->globals) {
        const IrValue *value = (*global)->value;
        verifier.is_visible[value->id] = true;
        require(&verifier, ir_is_well_typed(value), value, "has the wrong initializer");
    }
    FOR_EACH(function, module->functions)
        *map_slot(&verifier.functions, arena, pointer_key(*function)) = *function;
    FOR_EACH(entry, module->entry_points)
        verify_entry_point(&verifier, *entry);
    FOR_EACH(function, module->functions)
        verify_function(&verifier, *function);
    arena_release(arena);
    return verifier.fault;
}

bool ir_verify_module(IrModule *module, const char *after) {
    IrFault fault = ir_find_fault(module);
    if (fault.message != NULL)
        report_error(module->context, fault.location, "compiler bug: invalid IR after %s: %s", after, fault.message);
    return fault.message == NULL;
}
