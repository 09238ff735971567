// Gives the calls of a function to an earlier one with the same code. Overloads for `int` and `uint`, instances of a
// template, and copies made for different resources often come out the same.
#include "passes/analysis/likeness.h"
#include "passes/edit/functions.h"
#include "ssa/debug.h"

static Shape shape_of(Arena *scratch, const IrFunction *function) {
    Shape shape = {.arena = scratch};
    add_word(&shape, (uint64_t)function->result_type->id << 1 | function->never_inline);
    describe_definitions(&shape, function->parameters);
    IR_FOR_EACH(instruction, function->body)
        describe_instruction(&shape, instruction);
    return shape;
}

static bool functions_match(Arena *scratch, const IrFunction *one, const IrFunction *other) {
    Shape shapes[] = {shape_of(scratch, one), shape_of(scratch, other)};
    return is_same_shape(&shapes[0], &shapes[1]);
}

static uint64_t hash_function(const IrFunction *function) {
    uint64_t hash = function->parameters.count;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        hash = hash_combine(hash, hash_form(instruction) + instruction->flags);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            hash += ir_is_among(ir_operand(instruction, i)->op, IR_MODULE_VALUES) ? ir_operand(instruction, i)->id : 0;
    }
    return hash;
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
        ir_debug_merge(optimizer->module, twin, node->function);
    }
    return remove_uncalled_functions(optimizer->module, graph);
}
