// Simplifies switches: their cases, and the wrappers that stand for early returns and for the exits of unrolled loops.
#include "passes/flow/switches.h"
#include "passes/analysis/likeness.h"
#include "passes/edit/control.h"
#include "ssa/debug.h"

// Each break can add a level of nesting, which must stay within SPIR-V's limit.
enum { MOST_BREAKS_UNWRAPPED = 16, MOST_DEPTH_UNWRAPPED = 24 };

// Leaves a wrapper of that case and of those that it falls into.
static void keep_only_case(IrModule *module, IrValue *switch_instruction, uint32_t index) {
    IrControl *control = switch_instruction->control;
    IrRegion *kept = control->regions.items[index];
    resolve_phis(&kept->entry, switch_instruction, 1);
    while (kept->last->op == IR_FALLTHROUGH) {
        IrRegion *next = control->regions.items[++index];
        resolve_phis(&next->entry, kept->last, 0);
        ir_remove(kept->last);
        ir_move_range(next->first, NULL, kept, NULL);
    }
    FOR_EACH(region, control->regions) {
        if (*region != kept)
            ir_remove_from((*region)->first);
    }
    kept->entry.phis.count = kept->case_values.count = 0;
    kept->is_default = true;
    control->regions.items[0] = kept;
    control->regions.count = 1;
    ir_set_operands(module, switch_instruction, (IrValue *[]){ir_constant_int32(module, 0)}, 1);
}

static bool is_fallen_into(const IrValue *switch_instruction, uint32_t index) {
    return index > 0 && ir_region(switch_instruction, index - 1)->last->op == IR_FALLTHROUGH;
}

static bool jump_alike(const IrRegion *one, const IrRegion *other) {
    return is_empty_region(one) && is_empty_region(other) && one->last->op != IR_FALLTHROUGH &&
           is_same_operation(one->last, other->last);
}

// The case that can take over the labels of this one, because entering it has the same effect.
static IrRegion *find_heir(const IrValue *switch_instruction, uint32_t index, IrRegion *default_case) {
    IrRegion *region = ir_region(switch_instruction, index);
    if (!is_empty_region(region))
        return NULL;
    if (region != default_case && jump_alike(region, default_case))
        return default_case;
    if (index + 1 == switch_instruction->control->regions.count)
        return NULL;
    IrRegion *next = ir_region(switch_instruction, index + 1);
    bool only_falls = region->last->op == IR_FALLTHROUGH && region->last->operand_count == 0;
    return only_falls || jump_alike(region, next) ? next : NULL;
}

static bool merge_cases(IrModule *module, IrValue *switch_instruction) {
    IrControl *control = switch_instruction->control;
    IrRegion *default_case = NULL;
    FOR_EACH(region, control->regions)
        default_case = (*region)->is_default ? *region : default_case;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < control->regions.count; i++) {
        IrRegion *region = control->regions.items[i];
        IrRegion *heir =
            is_fallen_into(switch_instruction, kept) ? NULL : find_heir(switch_instruction, i, default_case);
        if (heir == NULL) {
            control->regions.items[kept++] = region;
            continue;
        }
        FOR_EACH(value, region->case_values)
            LIST_PUSH(module->arena, heir->case_values, *value);
        if (region->last->op != IR_FALLTHROUGH)
            ir_forget_sites(heir->first, NULL);
        heir->is_default |= region->is_default;
        default_case = region->is_default ? heir : default_case;
        ir_remove(region->last);
    }
    bool has_changed = kept < control->regions.count || default_case->case_values.count > 0;
    default_case->case_values.count = 0;
    control->regions.count = kept;
    return has_changed;
}

// The cases share their phis, so one goes only if every fallthrough passes on the switch's own value.
static bool simplify_case_phis(Optimizer *optimizer, IrValue *switch_instruction) {
    uint32_t count = switch_instruction->operand_count - 1;
    bool *is_dropped = ARENA_ARRAY(optimizer->scratch, bool, count);
    bool drops_any = false, has_replaced = false;
    for (uint32_t i = 0; i < count; i++) {
        IrValue *value = ir_operand(switch_instruction, 1 + i);
        const IrValue *previous_exit = NULL;
        is_dropped[i] = true;
        FOR_EACH(region, switch_instruction->control->regions) {
            IrValue *phi = (*region)->entry.phis.count > 0 ? (*region)->entry.phis.items[i] : NULL;
            bool is_target = previous_exit != NULL && previous_exit->op == IR_FALLTHROUGH;
            if (phi != NULL && is_target && ir_operand(previous_exit, i) != value) {
                is_dropped[i] = false;
            } else if (phi != NULL && phi->use_count > 0) {
                ir_replace_uses(phi, value);
                has_replaced = true;
            }
            previous_exit = (*region)->last;
        }
        drops_any |= is_dropped[i];
    }
    if (drops_any)
        ir_remove_phis(optimizer->scratch, &ir_region(switch_instruction, 0)->entry, is_dropped);
    return drops_any || has_replaced;
}

bool simplify_cases(Optimizer *optimizer, IrValue *switch_instruction) {
    const IrValue *selector = ir_operand(switch_instruction, 0);
    bool is_plain_wrapper = is_wrapper(switch_instruction) && switch_instruction->operand_count == 1;
    if (ir_is_constant(selector) || is_wrapper(switch_instruction)) {
        if (is_plain_wrapper && ir_is_constant(selector))
            return false;
        uint64_t value = selector->op == IR_CONSTANT ? selector->bits : 0;
        keep_only_case(optimizer->module, switch_instruction, find_case(switch_instruction, value));
        return true;
    }
    bool has_changed = simplify_case_phis(optimizer, switch_instruction);
    return merge_cases(optimizer->module, switch_instruction) || has_changed;
}

// Whether it is an `if` that a break leaves.
static bool holds_break(const IrValue *instruction) {
    if (instruction->op != IR_IF)
        return false;
    FOR_EACH(arm, instruction->control->regions) {
        if ((*arm)->last->op == IR_BREAK)
            return true;
        IR_FOR_EACH_CONTROL(nested, *arm) {
            if (holds_break(nested))
                return true;
        }
    }
    return false;
}

// What follows an `if` that breaks moves into the arm that goes on. If both go on, it must be no more than an exit.
static bool can_lift_breaks(const IrRegion *region, bool is_followed_by_exit) {
    IR_FOR_EACH_CONTROL(instruction, region) {
        if (!holds_break(instruction))
            continue;
        bool only_exit_follows = instruction->next == region->last && (!yields(region) || is_followed_by_exit);
        const IrRegion *then = ir_region(instruction, IR_THEN);
        const IrRegion *otherwise = ir_region(instruction, IR_ELSE);
        if ((yields(then) && yields(otherwise) && !only_exit_follows) || !can_lift_breaks(then, only_exit_follows) ||
            !can_lift_breaks(otherwise, only_exit_follows))
            return false;
    }
    return true;
}

static void move_rest_into_arms(Optimizer *optimizer, IrFunction *function, IrValue *branch) {
    IrJoin *results = &branch->control->results;
    IrRegion *then = ir_region(branch, IR_THEN);
    IrRegion *otherwise = ir_region(branch, IR_ELSE);
    if (yields(then) && yields(otherwise)) {
        IrValue *yield = then->last;
        copy_tail_after(optimizer, function, branch, yield, then);
        ir_remove(yield);
    }
    IrRegion *open = yields(then) ? then : otherwise;
    if (yields(open)) {
        resolve_phis(results, open->last, 0);
        ir_remove(open->last);
        ir_move_range(branch->next, NULL, open, NULL);
    }
    ir_remove_from(branch->next);
    results->phis.count = 0;
}

// Afterwards the region's only break, if any, is its last instruction.
static void lift_breaks(Optimizer *optimizer, IrFunction *function, IrRegion *region, const IrJoin *target) {
    IrValue *branch = region->first;
    while (branch != NULL && !holds_break(branch))
        branch = branch->next;
    if (branch == NULL)
        return;
    move_rest_into_arms(optimizer, function, branch);
    FOR_EACH(arm, branch->control->regions) {
        lift_breaks(optimizer, function, *arm, target);
        if ((*arm)->last->op == IR_BREAK)
            (*arm)->last->op = IR_YIELD;
    }
    IrJoin *results = &branch->control->results;
    FOR_EACH(phi, target->phis)
        ir_add_phi(optimizer->module, results, (*phi)->type)->flags = (*phi)->flags;
    IrBuilder builder = ir_builder_at_end(optimizer->module, function, region);
    builder.location = branch->location;
    ir_build(&builder, IR_BREAK, NULL, results->phis.items, results->phis.count);
}

bool unwrap(Optimizer *optimizer, IrFunction *function, IrValue *wrapper) {
    IrRegion *region = ir_region(wrapper, 0);
    IrJoin *results = &wrapper->control->results;
    uint32_t most_breaks = nesting_depth(region) <= MOST_DEPTH_UNWRAPPED ? MOST_BREAKS_UNWRAPPED : 1;
    if (wrapper->operand_count > 1 || ir_edges_into(optimizer->scratch, results).count > most_breaks ||
        !can_lift_breaks(region, true))
        return false;
    lift_breaks(optimizer, function, region, results);
    splice_region(wrapper, region);
    return true;
}
