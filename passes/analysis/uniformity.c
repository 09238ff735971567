// The rules for indices, and a search back from a value for anything that differs between invocations.
#include "passes/analysis/uniformity.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/pointers.h"
#include "passes/analysis/regions.h"
#include "passes/pass.h"

static bool is_descriptor_storage(SpvStorageClass storage) {
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer;
}

bool points_at_descriptor_array(const IrType *pointer) {
    const IrType *element = ir_without_arrays(pointer->element);
    return is_descriptor_storage(pointer->storage) && element != pointer->element &&
           (element->is_opaque || element->is_block);
}

bool is_restricted_index(const IrValue *chain, uint32_t operand) {
    const IrType *base = ir_operand(chain, 0)->type, *type = base->element;
    bool is_pushed = base->storage == SpvStorageClassPushConstant;
    if (operand == 0 || (!is_pushed && !points_at_descriptor_array(base)))
        return false;
    for (uint32_t i = 1; i < operand; i++) {
        if (!is_pushed && type->kind != IR_TYPE_ARRAY)
            return false;
        type = ir_part_type(type, constant_index(ir_operand(chain, i)));
    }
    return is_pushed ? type->kind != IR_TYPE_STRUCT : type->kind == IR_TYPE_ARRAY;
}

bool needs_uniform_index(const IrValue *pointer) {
    for (const IrValue *chain = pointer; chain->op == IR_CHAIN; chain = ir_operand(chain, 0)) {
        if ((chain->flags & IR_NON_UNIFORM) != 0 && chain->type->storage != SpvStorageClassPushConstant)
            return false;
        for (uint32_t i = 1; i < chain->operand_count; i++) {
            const IrValue *index = ir_operand(chain, i);
            if (!ir_is_constant(index) && index->op != IR_SPECIALIZATION_CONSTANT && is_restricted_index(chain, i))
                return true;
        }
    }
    return false;
}

// Given that its operands are uniform.
static bool keeps_uniformity(const IrValue *value) {
    if (value->op == IR_PARAMETER || value->op == IR_VARIABLE || value->op == IR_CALL)
        return false;
    if (value->op == IR_LOAD) {
        SpvStorageClass storage = ir_operand(value, 0)->type->storage;
        return (is_descriptor_storage(storage) || storage == SpvStorageClassPushConstant) &&
               can_sink(effects_of(value));
    }
    return can_sink(effects_of(value));
}

bool is_uniform(Arena *scratch, IrValue *value) {
    ValueTable is_seen = {.arena = scratch};
    IrValueList pending = {0};
    LIST_PUSH(scratch, pending, value);
    while (pending.count > 0) {
        const IrValue *next = pending.items[--pending.count];
        if (value_lookup(&is_seen, next).is_set)
            continue;
        value_cell(&is_seen, next)->is_set = true;
        if (!keeps_uniformity(next))
            return false;
        for (uint32_t i = 0; i < next->operand_count; i++)
            LIST_PUSH(scratch, pending, ir_operand(next, i));
        IrEdges edges = next->op == IR_PHI ? ir_edges_into(scratch, next->join) : (IrEdges){0};
        FOR_EACH(edge, edges) {
            LIST_PUSH(scratch, pending, ir_edge_value(*edge, ir_phi_index(next)));
            list_conditions_of_exit(scratch, &pending, edge->source, next->join->owner);
        }
    }
    return true;
}
