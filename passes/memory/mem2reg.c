// mem2reg: replaces variables by the values that they hold. One walk in program order carries each variable's current
// value; a control instruction gets phis only for the variables that are stored inside it and live outside.
#include "passes/edit/chains.h"
#include "ssa/debug.h"

typedef struct Slot {
    IrValue *variable;
    IrValue *current;
} Slot;

// An edge, with the values that the written slots of its target have there.
typedef struct Arrival {
    IrValue *source;
    IrValue **values;
} Arrival;

typedef LIST(Arrival) Arrivals;

typedef struct Control {
    SourceLocation location;
    LIST(Slot *) written;
    Arrivals at_results, at_continuing;
} Control;

typedef struct Promoter {
    Optimizer *optimizer;
    IrFunction *function;
    ValueTable positions, slots, controls;
    uint32_t position_count;
    IrValueList accesses; // the loads and stores of the variable under study
} Promoter;

static void number_positions(Promoter *promoter) {
    IR_FOR_EACH_INSTRUCTION(instruction, promoter->function->body) {
        if (instruction->op == IR_LOAD || instruction->op == IR_STORE || ir_has_trait(instruction, IR_EXITS))
            value_cell(&promoter->positions, instruction)->number = ++promoter->position_count;
    }
}

// Of a load, a store or an exit. Most runs find no variable that needs these, and never number them.
static uint32_t position_of(Promoter *promoter, const IrValue *instruction) {
    if (promoter->position_count == 0)
        number_positions(promoter);
    return value_lookup(&promoter->positions, instruction).number;
}

// False if the pointer goes anywhere but to loads and stores, directly or through one chain.
static bool collect_accesses(Promoter *promoter, const IrValue *pointer) {
    IR_FOR_EACH_USE(use, pointer) {
        if (use->user->op == IR_LOAD || is_store_to(use))
            LIST_PUSH(promoter->optimizer->scratch, promoter->accesses, use->user);
        else if (use->user->op != IR_CHAIN || pointer->op == IR_CHAIN || !collect_accesses(promoter, use->user))
            return false;
    }
    return true;
}

// An array that is indexed dynamically returns to memory once for each value that it takes, so it is promoted only
// if it is filled in one region before it is read.
static bool is_filled_before_use(Promoter *promoter) {
    const IrRegion *region = NULL;
    uint32_t last_store = 0;
    uint32_t first_load = UINT32_MAX;
    FOR_EACH(access, promoter->accesses) {
        uint32_t position = position_of(promoter, *access);
        if ((*access)->op == IR_LOAD) {
            first_load = position < first_load ? position : first_load;
        } else if (ir_operand(*access, 1)->op != IR_UNDEFINED) {
            if (region != NULL && region != (*access)->region)
                return false;
            region = (*access)->region;
            last_store = position > last_store ? position : last_store;
        }
    }
    return last_store < first_load;
}

static bool can_promote(Promoter *promoter, const IrValue *variable) {
    enum { MOST_ELEMENTS_INSERTED = 1024 };
    promoter->accesses.count = 0;
    if (!collect_accesses(promoter, variable))
        return false;
    const IrType *type = variable->type->element;
    if (!ir_is_composite(type) || type->kind == IR_TYPE_VECTOR)
        return true;
    // A literal index could lie past the end of an array that is specialized, which would make the module invalid.
    if (promoter->optimizer->module->specialized_lengths.count > 0 && ir_holds_specialized_array(type))
        return false;
    uint32_t accesses = accesses_through(variable);
    if ((accesses & ACCESS_DYNAMIC_STORE) != 0)
        return false;
    if ((accesses & ACCESS_PARTIAL_STORE) == 0 || type->is_opaque)
        return true;
    return type->count <= MOST_ELEMENTS_INSERTED &&
           ((accesses & ACCESS_DYNAMIC_LOAD) == 0 || is_filled_before_use(promoter));
}

// The region outside which the variable is dead: the one where it is first stored whole, if it holds all accesses.
static const IrRegion *find_scope(Promoter *promoter, const IrValue *variable) {
    const IrValue *first = NULL;
    uint32_t earliest = UINT32_MAX, last = 0;
    FOR_EACH(access, promoter->accesses) {
        uint32_t position = position_of(promoter, *access);
        first = position < earliest ? *access : first;
        earliest = position < earliest ? position : earliest;
        last = position > last ? position : last;
    }
    bool is_local = first != NULL && first->op == IR_STORE && ir_operand(first, 0) == variable &&
                    last < position_of(promoter, first->region->last);
    return is_local ? first->region : promoter->function->body;
}

static void note_store(Promoter *promoter, Slot *slot, const IrRegion *region, const IrRegion *scope) {
    Arena *scratch = promoter->optimizer->scratch;
    for (; region != scope; region = region->parent->region) {
        ValueCell *cell = value_cell(&promoter->controls, region->parent);
        if (cell->pointer == NULL)
            cell->pointer = arena_copy(scratch, &(Control){.location = region->parent->location}, sizeof(Control));
        Control *control = cell->pointer;
        if (control->written.count > 0 && LIST_LAST(control->written) == slot)
            return;
        ir_count_growth(promoter->optimizer->module, 1, control->location);
        LIST_PUSH(scratch, control->written, slot);
    }
}

static void add_slot(Promoter *promoter, IrValue *variable) {
    Slot *slot = ARENA_NEW(promoter->optimizer->scratch, Slot);
    slot->variable = variable;
    slot->current = variable->operand_count > 0
                        ? ir_operand(variable, 0)
                        : ir_undefined(promoter->optimizer->module, variable->type->element->value);
    value_cell(&promoter->slots, variable)->pointer = slot;
    const IrRegion *scope = find_scope(promoter, variable);
    ir_debug_promote(variable, &slot->current, scope);
    FOR_EACH(access, promoter->accesses) {
        if ((*access)->op == IR_STORE)
            note_store(promoter, slot, (*access)->region, scope);
    }
}

static void rewrite_access(Promoter *promoter, IrValue *access) {
    IrValue *pointer = ir_operand(access, 0);
    bool is_partial = pointer->op == IR_CHAIN;
    Slot *slot = value_lookup(&promoter->slots, is_partial ? ir_operand(pointer, 0) : pointer).pointer;
    if (slot == NULL)
        return;
    IrBuilder builder = ir_builder_before(promoter->optimizer->module, promoter->function, access);
    if (access->op == IR_LOAD) {
        ir_replace(access, is_partial ? build_part(&builder, slot->current, pointer, 1) : slot->current);
        return;
    }
    IrValue *stored = ir_operand(access, 1);
    slot->current = is_partial ? build_with_part(&builder, slot->current, pointer, 1, stored) : stored;
    ir_remove(access);
}

static IrValue **current_values(const Promoter *promoter, const Control *control) {
    ir_count_growth(promoter->optimizer->module, control->written.count, control->location);
    IrValue **values = ARENA_ARRAY(promoter->optimizer->scratch, IrValue *, control->written.count);
    for (uint32_t i = 0; i < control->written.count; i++)
        values[i] = control->written.items[i]->current;
    return values;
}

static void restore_values(const Control *control, IrValue *const *values) {
    for (uint32_t i = 0; i < control->written.count; i++)
        control->written.items[i]->current = values[i];
}

static void add_phis_for_all(const Promoter *promoter, const Control *control, IrJoin *join) {
    FOR_EACH(slot, control->written)
        (*slot)->current = ir_add_phi(promoter->optimizer->module, join, (*slot)->current->type);
}

static void pass_all(const Promoter *promoter, const Control *control, IrValue *source, uint32_t index) {
    ir_insert_operands(promoter->optimizer->module, source, index, current_values(promoter, control),
                       control->written.count);
}

// `outer` holds values that are visible at the join, so that a slot which still has its own needs no phi.
static void merge_arrivals(const Promoter *promoter, const Control *control, IrJoin *join, Arrivals arrivals,
                           IrValue *const *outer) {
    IrModule *module = promoter->optimizer->module;
    uint32_t phi_count = 0;
    for (uint32_t i = 0; i < control->written.count; i++) {
        bool has_changed = false;
        FOR_EACH(arrival, arrivals) {
            has_changed |= arrival->values[i] != outer[i];
            arrival->values[phi_count] = arrival->values[i];
        }
        control->written.items[i]->current = has_changed ? ir_add_phi(module, join, outer[i]->type) : outer[i];
        phi_count += has_changed;
    }
    FOR_EACH(arrival, arrivals)
        ir_insert_operands(module, arrival->source, arrival->source->operand_count, arrival->values, phi_count);
}

static void note_arrival(Promoter *promoter, IrValue *exit) {
    if (exit->op != IR_YIELD && exit->op != IR_BREAK && exit->op != IR_CONTINUE && exit->op != IR_REPEAT_IF)
        return;
    Control *control = value_lookup(&promoter->controls, ir_exit_target(exit)->owner).pointer;
    if (control == NULL)
        return;
    Arrivals *arrivals = exit->op == IR_CONTINUE ? &control->at_continuing : &control->at_results;
    LIST_PUSH(promoter->optimizer->scratch, *arrivals, (Arrival){exit, current_values(promoter, control)});
}

static void walk_region(Promoter *promoter, IrRegion *region);

static void walk_loop(Promoter *promoter, IrValue *loop, Control *control) {
    IrRegion *body = ir_region(loop, IR_BODY);
    IrRegion *continuing = ir_region(loop, IR_CONTINUING);
    uint32_t first = body->entry.phis.count;
    pass_all(promoter, control, loop, first);
    add_phis_for_all(promoter, control, &body->entry);
    IrValue **at_start = current_values(promoter, control);
    walk_region(promoter, body);
    merge_arrivals(promoter, control, &continuing->entry, control->at_continuing, at_start);
    walk_region(promoter, continuing);
    pass_all(promoter, control, continuing->last, first + (continuing->last->op == IR_REPEAT_IF));
}

// A case that is fallen into takes all of the switch's values as phis, so one that had none first gets the old ones.
static void open_case(const Promoter *promoter, IrRegion *region, IrValue *fallthrough, uint32_t old_count) {
    IrModule *module = promoter->optimizer->module;
    for (uint32_t i = region->entry.phis.count; i < old_count; i++) {
        IrValue *value = ir_operand(region->parent, 1 + i);
        ir_add_phi(module, &region->entry, value->type);
        ir_append_operand(module, fallthrough, value);
    }
}

static void walk_alternatives(Promoter *promoter, IrValue *instruction, Control *control, IrValue *const *outer) {
    uint32_t old_count = instruction->operand_count - 1;
    bool takes_values = old_count > 0;
    FOR_EACH(region, instruction->control->regions)
        takes_values |= (*region)->last->op == IR_FALLTHROUGH;
    if (takes_values)
        pass_all(promoter, control, instruction, 1 + old_count);

    IrValue *previous_exit = NULL;
    FOR_EACH(region, instruction->control->regions) {
        bool is_fallen_into = previous_exit != NULL && previous_exit->op == IR_FALLTHROUGH;
        if (is_fallen_into) {
            open_case(promoter, *region, previous_exit, old_count);
            pass_all(promoter, control, previous_exit, old_count);
        }
        restore_values(control, outer);
        if (is_fallen_into || (*region)->entry.phis.count > 0)
            add_phis_for_all(promoter, control, &(*region)->entry);
        walk_region(promoter, *region);
        previous_exit = (*region)->last;
    }
}

static void walk_control(Promoter *promoter, IrValue *instruction) {
    Control *control = value_lookup(&promoter->controls, instruction).pointer;
    if (control == NULL) {
        FOR_EACH(region, instruction->control->regions)
            walk_region(promoter, *region);
        return;
    }
    IrValue **outer = current_values(promoter, control);
    if (instruction->op == IR_LOOP)
        walk_loop(promoter, instruction, control);
    else
        walk_alternatives(promoter, instruction, control, outer);
    merge_arrivals(promoter, control, &instruction->control->results, control->at_results, outer);
}

static void walk_region(Promoter *promoter, IrRegion *region) {
    IrDebug *debug = promoter->optimizer->module->debug;
    IR_FOR_EACH(instruction, region) {
        if (debug != NULL)
            ir_debug_visit(debug, instruction);
        if (instruction->op == IR_LOAD || instruction->op == IR_STORE)
            rewrite_access(promoter, instruction);
        else if (ir_has_trait(instruction, IR_HAS_REGIONS))
            walk_control(promoter, instruction);
    }
    note_arrival(promoter, region->last);
}

bool mem2reg_pass(Optimizer *optimizer, IrFunction *function) {
    if (function->body->first->op != IR_VARIABLE)
        return false;
    ValueTable table = {.arena = optimizer->scratch};
    Promoter promoter = {optimizer, function, .positions = table, .slots = table, .controls = table};
    IrValueList promoted = {0};
    for (IrValue *variable = function->body->first; variable->op == IR_VARIABLE; variable = variable->next) {
        if (can_promote(&promoter, variable)) {
            add_slot(&promoter, variable);
            LIST_PUSH(optimizer->scratch, promoted, variable);
        }
    }
    if (promoted.count == 0)
        return false;
    walk_region(&promoter, function->body);
    FOR_EACH(variable, promoted) {
        while ((*variable)->uses != NULL)
            ir_remove((*variable)->uses->user);
        ir_remove(*variable);
    }
    return true;
}
