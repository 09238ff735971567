// Splits a phi or a select of a struct or an array into one for each part, where that is smaller or where the parts
// are resources, which must be resolved one by one.
#include "passes/analysis/cost.h"
#include "passes/edit/chains.h"
#include "passes/edit/control.h"

// How many of the parts are needed. `*is_used_whole` tells whether the aggregate would have to be rebuilt.
static uint32_t count_used_parts(Arena *scratch, const IrValue *choice, bool *is_used_whole) {
    bool *is_used = ARENA_ARRAY(scratch, bool, choice->type->count);
    uint32_t count = 0;
    IR_FOR_EACH_USE(use, choice) {
        const IrValue *user = use->user;
        if (user->op == IR_EXTRACT) {
            count += !is_used[user->literals[0]];
            is_used[user->literals[0]] = true;
        } else if (!feeds_phis(user) && user->op != IR_INSERT) {
            *is_used_whole = true;
        }
    }
    return *is_used_whole ? choice->type->count : count;
}

static bool pays_to_split(Arena *scratch, const IrValue *choice, IrValue *const *sources, uint32_t source_count) {
    const IrType *type = choice->type;
    if (type->is_opaque || type->kind != IR_TYPE_STRUCT)
        return type->is_opaque && type->count > 0;
    bool is_used_whole = false;
    uint32_t parts = count_used_parts(scratch, choice, &is_used_whole);
    uint32_t construct = cost_of_operation(IR_CONSTRUCT, type->count);
    uint32_t extracts = parts * cost_of_operation(IR_EXTRACT, 2);
    uint32_t split = parts * cost_of_phi(source_count) + (is_used_whole ? construct : 0);
    uint32_t whole = cost_of_phi(source_count) + (is_used_whole ? 0 : extracts);
    for (uint32_t i = 0; i < source_count; i++) {
        if (sources[i]->op == IR_CONSTRUCT || sources[i]->op == IR_INSERT)
            whole += construct;
        else if (sources[i]->op == IR_LOAD && ir_operand(sources[i], 0)->type->element != type)
            whole += 5 * (type->count - parts); // what has a layout is copied member by member either way
        else if (!ir_is_constant(sources[i]) && sources[i]->op != IR_PHI)
            split += extracts;
    }
    return parts > 0 && split < whole;
}

static void split_phi(Optimizer *optimizer, IrFunction *function, IrValue *phi, IrEdges edges) {
    IrModule *module = optimizer->module;
    IrJoin *join = phi->join;
    uint32_t count = phi->type->count;
    const IrType **types = ARENA_ARRAY(optimizer->scratch, const IrType *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = ir_part_type(phi->type, i);
    uint32_t first = ir_add_phis(module, join, edges, types, count);
    IrBuilder after = ir_builder_after(module, function, phi);
    if (join->region != NULL && join->owner->op == IR_LOOP) {
        // The continuing region sees the body's phis, but not what the body builds from them.
        IR_FOR_EACH_USE(use, phi) {
            if (!ir_region_contains(join->region, use->user->region)) {
                IrBuilder at_use = ir_builder_before(module, function, use->user);
                ir_set_use(use, ir_build_construct(&at_use, phi->type, join->phis.items + first, count));
            }
        }
    }
    ir_replace_uses(phi, ir_build_construct(&after, phi->type, join->phis.items + first, count));

    uint32_t index = ir_phi_index(phi);
    FOR_EACH(edge, edges) {
        IrBuilder builder = ir_builder_before(module, function, edge->source);
        builder.flags = 0;
        for (uint32_t i = 0; i < count; i++)
            ir_set_edge_value(*edge, first + i, ir_build_extract(&builder, ir_edge_value(*edge, index), i));
    }
    ir_remove_phi(optimizer->scratch, phi);
}

static bool split_join(Optimizer *optimizer, IrFunction *function, IrJoin *join) {
    bool has_changed = false;
    IrEdges edges = {0};
    for (uint32_t i = 0; i < join->phis.count; i++) {
        IrValue *phi = join->phis.items[i];
        if (!ir_is_aggregate(phi->type))
            continue;
        if (edges.count == 0)
            edges = ir_edges_into(optimizer->scratch, join);
        IrValue **sources = ARENA_ARRAY(optimizer->scratch, IrValue *, edges.count);
        for (uint32_t edge = 0; edge < edges.count; edge++)
            sources[edge] = ir_edge_value(edges.items[edge], i);
        if (pays_to_split(optimizer->scratch, phi, sources, edges.count)) {
            split_phi(optimizer, function, phi, edges);
            has_changed = true;
            i--;
        }
    }
    return has_changed;
}

static bool split_select(Optimizer *optimizer, IrFunction *function, IrValue *select) {
    IrValue **operands = ir_operand_values(optimizer->scratch, select);
    if (!pays_to_split(optimizer->scratch, select, operands + 1, 2))
        return false;
    IrBuilder builder = ir_builder_before(optimizer->module, function, select);
    IrValue **parts = ARENA_ARRAY(optimizer->scratch, IrValue *, select->type->count);
    for (uint32_t i = 0; i < select->type->count; i++) {
        IrValue *if_true = ir_build_extract(&builder, operands[1], i);
        IrValue *if_false = ir_build_extract(&builder, operands[2], i);
        parts[i] = IR_BUILD(&builder, IR_SELECT, if_true->type, operands[0], if_true, if_false);
    }
    ir_replace(select, ir_build_construct(&builder, select->type, parts, select->type->count));
    return true;
}

bool split_choices_pass(Optimizer *optimizer, IrFunction *function) {
    bool has_changed = false;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == IR_SELECT && ir_is_aggregate(instruction->type))
            has_changed |= split_select(optimizer, function, instruction);
        if (!ir_has_trait(instruction, IR_HAS_REGIONS))
            continue;
        has_changed |= split_join(optimizer, function, &instruction->control->results);
        if (instruction->op == IR_LOOP) {
            has_changed |= split_join(optimizer, function, &ir_region(instruction, IR_BODY)->entry);
            has_changed |= split_join(optimizer, function, &ir_region(instruction, IR_CONTINUING)->entry);
        }
    }
    return has_changed;
}
