// Gives the calls of a function to an earlier one with the same code. Overloads for `int` and `uint`, instances of a
// template, and copies made for different resources often come out the same.
#include <string.h>

#include "passes/analysis/likeness.h"
#include "passes/edit/functions.h"

// Pairs the values of one function with those of the other, as the two are walked side by side.
static bool pair_values(ValueTable *partners, IrValueList one, IrValueList other) {
    for (uint32_t i = 0; i < one.count && one.count == other.count; i++) {
        if (one.items[i]->type != other.items[i]->type || one.items[i]->flags != other.items[i]->flags)
            return false;
        value_cell(partners, one.items[i])->value = other.items[i];
    }
    return one.count == other.count;
}

static bool regions_match(ValueTable *partners, const IrRegion *one, const IrRegion *other);

static bool instructions_match(ValueTable *partners, const IrValue *one, IrValue *other) {
    if (!is_alike(one, other))
        return false;
    for (uint32_t i = 0; i < one->operand_count; i++) {
        const IrValue *partner = value_lookup(partners, ir_operand(one, i)).value;
        if ((partner != NULL ? partner : ir_operand(one, i)) != ir_operand(other, i))
            return false;
    }
    value_cell(partners, one)->value = other;
    if (!ir_has_trait(one, IR_HAS_REGIONS))
        return true;
    if (one->control->regions.count != other->control->regions.count)
        return false;
    for (uint32_t i = 0; i < one->control->regions.count; i++) {
        if (!regions_match(partners, ir_region(one, i), ir_region(other, i)))
            return false;
    }
    return pair_values(partners, one->control->results.phis, other->control->results.phis);
}

static bool regions_match(ValueTable *partners, const IrRegion *one, const IrRegion *other) {
    uint32_t count = one->case_values.count;
    if (one->is_default != other->is_default || count != other->case_values.count ||
        (count > 0 && memcmp(one->case_values.items, other->case_values.items, count * sizeof(uint64_t)) != 0) ||
        !pair_values(partners, one->entry.phis, other->entry.phis))
        return false;
    // Only the last instruction is an exit, so the two end together or differ before.
    IrValue *counterpart = other->first;
    IR_FOR_EACH(instruction, one) {
        if (!instructions_match(partners, instruction, counterpart))
            return false;
        counterpart = counterpart->next;
    }
    return true;
}

static bool functions_match(Arena *scratch, const IrFunction *one, const IrFunction *other) {
    ValueTable partners = {.arena = scratch};
    return one->result_type == other->result_type && one->never_inline == other->never_inline &&
           pair_values(&partners, one->parameters, other->parameters) &&
           regions_match(&partners, one->body, other->body);
}

static uint64_t hash_function(const IrFunction *function) {
    uint64_t hash = function->parameters.count;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        hash = hash_combine(hash, hash_likeness(instruction) + instruction->flags);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            hash += ir_is_among(ir_operand(instruction, i)->op, IR_MODULE_VALUES) ? ir_operand(instruction, i)->id : 0;
    }
    return hash | 1;
}

// Callees come first, so that their callers can turn out equal in the same run.
bool merge_functions_pass(Optimizer *optimizer, CallGraph *graph) {

    Map by_hash = {0};
    for (uint32_t i = 0; i < graph->nodes.count && graph->nodes.count > 2; i++) {
        CallNode *node = graph->nodes.items[i];
        if (!is_internal(node))
            continue;
        void **slot = map_slot(&by_hash, optimizer->scratch, hash_function(node->function));
        IrFunction *twin = *slot;
        if (twin == NULL || !functions_match(optimizer->scratch, node->function, twin)) {
            *slot = node->function;
            continue;
        }
        FOR_EACH(call, node->callers) {
            (*call)->callee = twin;
            note_change(node_around(graph, *call)->function);
        }
        node->callers.count = 0;
    }
    return remove_uncalled_functions(optimizer->module, graph);
}
