// Gives the calls of a function to an earlier one with the same code. Overloads for `int` and `uint`, instances of a
// template, and copies made for different resources often come out the same.
#include "passes/analysis/likeness.h"
#include "passes/edit/functions.h"
#include "ssa/debug.h"

enum { HASHED_AT_END = 4 };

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

// Equal functions end alike, and most others do not.
static uint64_t hash_ends(const IrFunction *function) {
    uint64_t hash = hash_combine(function->parameters.count + 1, (uint64_t)function->body->first->type->id << 32);
    const IrValue *instruction = function->body->last;
    for (uint32_t i = 0; i < HASHED_AT_END && instruction != NULL; i++, instruction = instruction->previous)
        hash = hash_combine(hash, (uint64_t)instruction->type->id << 32 | instruction->op);
    return hash;
}

// Callees come first, so that their callers can turn out equal in the same run.
bool merge_functions_pass(Optimizer *optimizer, CallGraph *graph) {
    if (graph->nodes.count <= 2)
        return false;
    Map by_ends = {0}; // the one node that ends so, or the graph where several do
    Map by_hash = {0};
    FOR_EACH(node, graph->nodes) {
        void **slot = map_slot(&by_ends, optimizer->scratch, hash_ends((*node)->function));
        *slot = *slot == NULL ? (void *)*node : graph;
    }
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        CallNode *node = graph->nodes.items[i];
        bool is_unique = map_find(&by_ends, hash_ends(node->function)) == node;
        if (is_unique || !is_internal(node))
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
