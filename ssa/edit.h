// Changes to existing IR. Every function here keeps the lists of uses right, and the debug information (debug.h).
#pragma once

#include "ssa/builder.h"

// Operands

static inline uint32_t ir_use_index(const IrUse *use) {
    return (uint32_t)(use - use->user->operands);
}

// A NULL value leaves the operand empty, to be set later.
void ir_set_use(IrUse *use, IrValue *value);

static inline void ir_set_operand(IrValue *user, uint32_t index, IrValue *value) {
    assert(index < user->operand_count);
    ir_set_use(&user->operands[index], value);
}

// The use keeps its place in its value's list. `to` must be empty, and `from` becomes so.
void ir_relocate_use(IrUse *to, IrUse *from);

// These five may move the user's IrUse records, so they must not run inside IR_FOR_EACH_USE of one of its operands.
void ir_set_operands(IrModule *module, IrValue *user, IrValue *const *values, uint32_t count);
// NULL `values` inserts empty operands.
void ir_insert_operands(IrModule *module, IrValue *user, uint32_t index, IrValue *const *values, uint32_t count);
void ir_append_operand(IrModule *module, IrValue *user, IrValue *value);
void ir_remove_operands(IrValue *user, uint32_t index, uint32_t count);
// Of the `count` operands from `first` on, removes those whose entry in `is_dropped` is set.
void ir_filter_operands(IrValue *user, uint32_t first, const bool *is_dropped, uint32_t count);

// A copy of the operands' values.
IrValue **ir_operand_values(Arena *arena, const IrValue *user);
void ir_set_literals(IrModule *module, IrValue *instruction, const uint32_t *literals, uint32_t count);
void ir_replace_uses(IrValue *old, IrValue *replacement);

// Instructions and regions

// Also places an instruction that is in no region. A NULL `before` appends.
void ir_move(IrValue *instruction, IrRegion *region, IrValue *before);

static inline void ir_move_before(IrValue *instruction, IrValue *before) {
    ir_move(instruction, before->region, before);
}

// Moves `first` and what follows it, up to but without `end`; a NULL `end` means the rest of the region. The code
// keeps its sites, so it must run when it did before.
void ir_move_range(IrValue *first, const IrValue *end, IrRegion *region, IrValue *before);
// Takes the instruction out of its region and drops its operands, and likewise for all that it owns. The caller sees
// to it that what uses them goes too.
void ir_remove(IrValue *instruction);
// The same for a store without which memory holds what it did, so that a debugger may still show that memory.
void ir_remove_redundant(IrValue *instruction);
// Removes `first`, which may be NULL, and the rest of its region.
void ir_remove_from(IrValue *first);
// Replaces the uses, then removes the instruction.
void ir_replace(IrValue *instruction, IrValue *replacement);

// The region from whose start or from some point in which the value is visible; NULL for constants, globals and
// parameters.
IrRegion *ir_defining_region(const IrValue *value);
// Whether `inner` is `outer` or lies below it.
bool ir_region_contains(const IrRegion *outer, const IrRegion *inner);

// A cursor at the first place where the value is visible and an instruction other than a variable may stand.
IrBuilder ir_builder_after(IrModule *module, IrFunction *function, const IrValue *value);

// Moves the function's body to the end of the module's `code_arena`. Only addresses change.
void ir_move_code(IrModule *module, IrFunction *function);

// Copies

// `copies` maps a value, by pointer_key, to what stands for it in the copy. Values without an entry stay themselves.
typedef struct IrCloner {
    IrBuilder *builder;
    Arena *scratch;
    Map copies;
    bool maps_unused; // so that the copy of a store or an exit can be found too
    struct IrDebugCopies *debug;
} IrCloner;

void ir_map_value(IrCloner *cloner, const IrValue *original, IrValue *copy);
IrValue *ir_mapped_value(const IrCloner *cloner, IrValue *original);
// Copies the instruction, with all that it owns, to the builder's cursor. A variable goes to the start of the function.
IrValue *ir_clone(IrCloner *cloner, const IrValue *instruction);
// The same for `first` and what follows it, up to but without `end`, which may be NULL.
void ir_clone_range(IrCloner *cloner, const IrValue *first, const IrValue *end);
// Adds the copy to the module.
IrFunction *ir_clone_function(IrModule *module, Arena *scratch, const IrFunction *function);

// Joins

// One way into a join: the join's phi N takes operand `first + N` of `source`.
typedef struct IrEdge {
    IrValue *source; // an exit, or the loop or switch itself
    uint32_t first;
} IrEdge;

typedef LIST(IrEdge) IrEdges;

static inline IrValue *ir_edge_value(IrEdge edge, uint32_t phi_index) {
    return ir_operand(edge.source, edge.first + phi_index);
}

static inline void ir_set_edge_value(IrEdge edge, uint32_t phi_index, IrValue *value) {
    ir_set_operand(edge.source, edge.first + phi_index, value);
}

// In program order. For the results of a loop or a switch, and for a continuing region, this walks the regions.
// A switch is an edge into each case that has a label; its values belong to all cases that have phis.
IrEdges ir_edges_into(Arena *arena, const IrJoin *join);
// The same, found once for each join, while the control flow stays as it is.
const IrEdges *ir_cached_edges_into(Arena *arena, Map *cache, const IrJoin *join);
// Where an exit leads; NULL for one that leaves the function. For `repeat_if` this is the body's entry.
IrJoin *ir_exit_target(const IrValue *exit);
// Adds the exits of kind `op` that leave `region`: those in it and in its `if`s, and for `continue` in its switches.
void ir_collect_exits(Arena *arena, IrEdges *edges, const IrRegion *region, IrOp op);
// Appends a phi for each type, and on each of `edges` an empty operand for it. Returns the first one's index.
uint32_t ir_add_phis(IrModule *module, IrJoin *join, IrEdges edges, const IrType *const *types, uint32_t count);
uint32_t ir_phi_index(const IrValue *phi);
// Removes the phis whose entry in `is_dropped` is set, and their operands on every edge. For a case, this removes
// the same phis from every case of the switch.
void ir_remove_phis(Arena *scratch, IrJoin *join, const bool *is_dropped);
void ir_remove_phi(Arena *scratch, IrValue *phi);
