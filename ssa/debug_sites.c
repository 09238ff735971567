// The sites of instructions, and what becomes of them when code moves or is inlined.
#include "ssa/debug.h"

IrDebugNote *ir_note(IrDebug *debug, const IrValue *value) {
    while (debug->notes.count <= value->id)
        LIST_PUSH(debug->arena, debug->notes, (IrDebugNote){0});
    return &debug->notes.items[value->id];
}

static uint32_t depth_of(const IrBinding *binding) {
    return binding != NULL ? binding->depth : 0;
}

IrBinding *ir_bind(IrDebug *debug, IrBinding *previous, IrLocal *local, IrWatch *watch) {
    ir_spend(debug, IR_EFFORT_TO_ALLOCATE);
    IrBinding *binding = ARENA_NEW(debug->arena, IrBinding);
    *binding = (IrBinding){.previous = previous, .local = local, .watch = watch, .depth = depth_of(previous) + 1};
    return binding;
}

static void move_to_binding(IrDebug *debug, IrScope *function, IrBinding *binding) {
    IrBinding *left = function->sought, *entered = binding;
    debug->path.count = 0;
    for (; left != entered; debug->effort--) {
        if (left != NULL && left->depth > depth_of(entered)) {
            left->local->binding = left->overridden;
            left = left->previous;
        } else if (entered != NULL) {
            LIST_PUSH(debug->arena, debug->path, entered);
            entered = entered->previous;
        }
    }
    for (uint32_t i = debug->path.count; i-- > 0;) {
        entered = debug->path.items[i];
        entered->overridden = entered->local->binding;
        entered->local->binding = entered;
    }
    function->sought = binding;
}

bool ir_seek(IrDebug *debug, IrScope *function, IrBinding *binding) {
    if (!ir_spend(debug, 1))
        return false;
    if (!function->is_sought)
        LIST_PUSH(debug->arena, debug->sought_functions, function);
    function->is_sought = true;
    move_to_binding(debug, function, binding);
    return true;
}

void ir_rewind(IrDebug *debug) {
    FOR_EACH(function, debug->sought_functions) {
        move_to_binding(debug, *function, NULL);
        (*function)->is_sought = false;
    }
    debug->sought_functions.count = 0;
}

static void forget_site(IrDebug *debug, const IrValue *instruction) {
    if (ir_find_note(debug, instruction).site != NULL)
        ir_note(debug, instruction)->site = NULL;
}

void ir_forget_sites(const IrValue *first, const IrValue *end) {
    IrDebug *debug = ir_debug_of(first);
    for (; debug != NULL && first != end; first = first->next)
        forget_site(debug, first);
}

void ir_forget_sites_within(IrModule *module, const IrRegion *region) {
    if (module->debug == NULL)
        return;
    IR_FOR_EACH_INSTRUCTION(instruction, region)
        forget_site(module->debug, instruction);
}

// ---- Moving

static bool may_write_variables(const IrValue *instruction) {
    if (instruction->op != IR_STORE)
        return ir_has_trait(instruction, IR_WRITES) && !ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS);
    return ir_is_watched_storage(ir_operand(instruction, 0)->type->storage);
}

// Whether the instruction would run no more often than it does, and with memory as its site has it.
static bool only_sinks(const IrValue *instruction, const IrRegion *region, const IrValue *before) {
    enum { MOST_STEPS = 512 };
    for (; region != instruction->region; region = region->parent->region) {
        if (region->parent == NULL || region->parent->op == IR_LOOP)
            return false;
    }
    const IrValue *passed = instruction;
    for (uint32_t step = 0; step < MOST_STEPS && passed != NULL && passed != before; step++) {
        if (may_write_variables(passed))
            return false;
        passed = ir_next_instruction(passed, region);
    }
    return passed == before && before != NULL;
}

void ir_debug_move(IrDebug *debug, IrValue *instruction, const IrRegion *region, const IrValue *before) {
    if (instruction->op == IR_VARIABLE || ir_has_trait(instruction, IR_HAS_REGIONS))
        return;
    IrWatch *watch = ir_find_note(debug, instruction).watch;
    if (watch != NULL)
        watch->is_sunk |= region == instruction->region || !ir_region_contains(region, instruction->region);
    if (only_sinks(instruction, region, before))
        return;
    forget_site(debug, instruction);
    ir_debug_remove(debug, instruction);
}

// ---- Functions

void ir_debug_merge(IrModule *module, IrFunction *function, const IrFunction *other) {
    if (function->scope == NULL)
        return;
    // Two copies of one function of the source differ only in what their callers have put in for parameters.
    bool is_same = other->scope != NULL && other->scope->signature.items == function->scope->signature.items;
    if (is_same && !module->debug->has_replaced_parameters)
        return;
    function->scope = NULL;
    ir_forget_sites_within(module, function->body);
}

static IrInlining *with_outermost(IrDebug *debug, IrInlining *inlining, IrInlining *outermost) {
    IrInlining *first = NULL, **link = &first;
    for (; inlining != NULL && inlining->stamp != debug->stamp; inlining = inlining->outer) {
        ir_spend(debug, IR_EFFORT_TO_ALLOCATE);
        inlining->stamp = debug->stamp;
        inlining->copy = *link = ARENA_NEW(debug->arena, IrInlining);
        **link = (IrInlining){.scope = inlining->scope, .location = inlining->location};
        link = &(*link)->outer;
    }
    *link = inlining != NULL ? inlining->copy : outermost;
    return first;
}

void ir_debug_inline(const IrFunction *caller, const IrValue *call, const IrRegion *region) {
    IrDebug *debug = ir_debug_of(call);
    if (debug == NULL)
        return;
    const IrSite *at_call = ir_find_note(debug, call).site;
    IrInlining *inlining = ARENA_NEW(debug->arena, IrInlining);
    *inlining = at_call != NULL
                    ? (IrInlining){.scope = at_call->scope, .outer = at_call->inlining, .location = at_call->location}
                    : (IrInlining){.scope = caller->scope, .location = caller->location};
    debug->stamp++;
    IR_FOR_EACH_INSTRUCTION(instruction, region) {
        const IrSite *site = ir_find_note(debug, instruction).site;
        IrSite *inlined = NULL;
        if (site != NULL && caller->scope != NULL && ir_spend(debug, IR_EFFORT_TO_ALLOCATE / 2)) {
            inlined = arena_copy(debug->arena, site, sizeof *site);
            inlined->inlining = with_outermost(debug, site->inlining, inlining);
        }
        ir_note(debug, instruction)->site = inlined;
    }
}
