// Follows a pointer through its chains.
#include "passes/analysis/pointers.h"

uint32_t constant_index(const IrValue *index) {
    return index->op == IR_CONSTANT && index->bits < UINT32_MAX ? (uint32_t)index->bits : UINT32_MAX;
}

static bool is_dynamic_chain(const IrValue *chain) {
    const IrType *type = ir_operand(chain, 0)->type->element;
    for (uint32_t i = 1; i < chain->operand_count && type->kind != IR_TYPE_VECTOR; i++) {
        uint32_t index = constant_index(ir_operand(chain, i));
        if (index == UINT32_MAX)
            return true;
        type = ir_part_type(type, index);
    }
    return false;
}

static uint32_t accesses_through_chain(const IrValue *chain) {
    uint32_t accesses = accesses_through(chain);
    if ((accesses & ACCESS_STORE) != 0)
        accesses |= ACCESS_PARTIAL_STORE;
    if (is_dynamic_chain(chain)) {
        accesses |= (accesses & ACCESS_LOAD) != 0 ? ACCESS_DYNAMIC_LOAD : 0;
        accesses |= (accesses & ACCESS_STORE) != 0 ? ACCESS_DYNAMIC_STORE : 0;
    }
    return accesses;
}

uint32_t accesses_through(const IrValue *pointer) {
    uint32_t accesses = 0;
    IR_FOR_EACH_USE(use, pointer) {
        if (use->user->op == IR_LOAD)
            accesses |= ACCESS_LOAD;
        else if (is_store_to(use))
            accesses |= ACCESS_STORE;
        else if (use->user->op == IR_CHAIN)
            accesses |= accesses_through_chain(use->user);
        else
            accesses |= use->user->op == IR_CALL ? ACCESS_CALL : ACCESS_OTHER;
    }
    return accesses;
}
