// Predicts how many words the emitter writes for a piece of IR.
#include "passes/analysis/cost.h"

#include "base/limits.h"
#include "ssa/constants.h"

uint32_t cost_of_constant(const IrValue *constant) {
    if (constant->op != IR_CONSTANT)
        return 3 + constant->operand_count;
    if (constant->type->kind == IR_TYPE_BOOL || constant->bits == 0)
        return 3;
    return constant->type->width > 32 ? 5 : 4;
}

uint32_t cost_of_first_use(const IrValue *value) {
    if (!ir_is_constant(value) || value->use_count > 0)
        return 0;
    uint32_t cost = cost_of_constant(value);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        // The composite is itself a user of its parts, so a part is new if it has no other.
        const IrValue *part = ir_operand(value, i);
        bool is_new = i == 0 || part != ir_operand(value, i - 1);
        for (const IrUse *use = part->uses; use != NULL && is_new; use = use->next)
            is_new = use->user == value;
        cost += is_new ? cost_of_constant(part) : 0;
    }
    return cost;
}

// A region that only jumps needs no block: the branch into it goes straight to the target.
static bool only_jumps(const IrRegion *region) {
    IrOp op = region->first->op;
    return op == IR_YIELD || op == IR_BREAK || op == IR_CONTINUE || op == IR_FALLTHROUGH;
}

// The words of a phi are shared out: three to the join, and two to each operand of an edge.
static uint32_t cost_of_control(const IrValue *control) {
    uint32_t cost = 3 * control->control->results.phis.count;
    FOR_EACH(region, control->control->regions) {
        cost += 3 * (*region)->entry.phis.count + 2 * (*region)->case_values.count;
        if (control->op != IR_LOOP && !only_jumps(*region))
            cost += COST_LABEL;
    }
    if (control->op == IR_LOOP)
        return cost + COST_LOOP + 2 * control->operand_count;
    return cost + (control->op == IR_IF ? COST_IF : COST_SWITCH + 2 * (control->operand_count - 1));
}

static uint32_t cost_of_exit(const IrValue *exit) {
    switch (ir_opcodes[exit->op].spirv) {
    case SpvOpBranch:
        return (exit->previous == NULL && only_jumps(exit->region) ? 0 : COST_BRANCH) + 2 * exit->operand_count;
    case SpvOpBranchConditional: return 2 + 2 * exit->operand_count;
    default: return 1 + exit->operand_count;
    }
}

uint32_t cost_of_instruction(const IrValue *instruction) {
    if (ir_has_trait(instruction, IR_HAS_REGIONS))
        return cost_of_control(instruction);
    if (ir_has_trait(instruction, IR_EXITS))
        return cost_of_exit(instruction);
    if (instruction->op == IR_CALL)
        return COST_CALL + instruction->operand_count;

    uint32_t words = instruction->operand_count + instruction->literal_count + (instruction->op == IR_VARIABLE);
    if (instruction->type->kind == IR_TYPE_VOID)
        return 1 + words;
    uint32_t decorations = ((instruction->flags & IR_PRECISE) != 0 && ir_has_trait(instruction, IR_ROUNDS)) +
                           ((instruction->flags & IR_NON_UNIFORM) != 0) + ((instruction->flags & IR_RELAXED) != 0);
    return cost_of_operation(instruction->op, words) + decorations * COST_DECORATION;
}

uint32_t cost_of_tree(const IrValue *instruction) {
    uint32_t cost = cost_of_instruction(instruction);
    if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
        FOR_EACH(region, instruction->control->regions)
            cost += cost_of_region(*region);
    }
    return cost;
}

uint32_t cost_of_region(const IrRegion *region) {
    uint32_t cost = 0;
    IR_FOR_EACH(instruction, region)
        cost += cost_of_tree(instruction);
    return cost;
}

uint32_t cost_of_parameter(const IrType *type, uint32_t call_count) {
    enum { VARIABLE_AND_LOAD = 12, STORE = 3 };
    uint32_t cost = COST_PARAMETER + call_count;
    return type_holds(type, IR_TYPE_MATRIX) ? cost + VARIABLE_AND_LOAD + STORE * call_count : cost;
}

uint32_t cost_of_function(const IrFunction *function) {
    return COST_FUNCTION + COST_PARAMETER * function->parameters.count + cost_of_region(function->body);
}

bool has_room_for(const IrModule *module, uint64_t words) {
    enum { WORDS_PER_INSTRUCTION = 4 };
    return words <= LIMIT_INLINED_WORDS &&
           module->value_count + words / WORDS_PER_INSTRUCTION <= LIMIT_INSTRUCTIONS / 2;
}
