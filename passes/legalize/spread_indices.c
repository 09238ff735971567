// A variable that holds resources must be split into its parts, which a varying index into it prevents. Each access
// through such an index becomes a switch, with the index a constant in each case.
#include "passes/edit/chains.h"
#include "passes/legalize/legality.h"
#include "ssa/debug.h"

enum { MOST_CASES = 256 };

// The first operand that varies and chooses among parts with resources; zero if there is none.
static uint32_t find_varying_step(const IrValue *chain, uint32_t *count) {
    const IrType *type = ir_operand(chain, 0)->type->element;
    for (uint32_t step = 1; step < chain->operand_count && type->is_opaque; step++) {
        const IrValue *index = ir_operand(chain, step);
        *count = type->count;
        if (!ir_is_constant(index))
            return type->count <= MOST_CASES && !type_holds(type, IR_TYPE_RAY_QUERY) ? step : 0;
        type = ir_part_type(type, (uint32_t)index->bits);
    }
    return 0;
}

static void spread_access(Optimizer *optimizer, IrFunction *function, IrValue *access, uint32_t step, uint32_t count) {
    IrModule *module = optimizer->module;
    IrValue *chain = ir_operand(access, 0), *index = ir_operand(chain, step);
    IrBuilder builder = ir_builder_before(module, function, access);
    builder.flags = 0;
    IrValue *switch_instruction = ir_build_switch(&builder, index);
    for (uint32_t element = 0; element < count; element++) {
        IrRegion *region = ir_add_case(module, switch_instruction);
        region->is_default = element == 0;
        if (element > 0)
            LIST_PUSH(module->arena, region->case_values, element);
        ir_move_to_end(&builder, region);
        IrCloner cloner = {.builder = &builder, .scratch = optimizer->scratch};
        IrValue *fixed = ir_clone(&cloner, chain);
        ir_forget_sites(fixed, fixed->next);
        ir_set_operand(fixed, step, ir_constant_bits(module, index->type, element));
        IrValue *copy = ir_clone(&cloner, access);
        ir_build(&builder, IR_BREAK, NULL, &copy, access->op == IR_LOAD);
    }
    if (access->op == IR_LOAD)
        ir_replace_uses(access, ir_add_phi(module, &switch_instruction->control->results, access->type));
    ir_remove(access);
}

bool spread_varying_indices(Optimizer *optimizer, IrFunction *function) {
    IrValueList accesses = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if ((instruction->op == IR_LOAD || instruction->op == IR_STORE) && ir_operand(instruction, 0)->op == IR_CHAIN)
            LIST_PUSH(optimizer->scratch, accesses, instruction);
    }
    bool has_changed = false;
    FOR_EACH(access, accesses) {
        IrValue *chain = ir_operand(*access, 0);
        if (pointer_root(chain)->op != IR_VARIABLE || !pointer_root(chain)->type->element->is_opaque)
            continue;
        while (merge_chain(optimizer, chain))
            has_changed = true;
        uint32_t count = 0, step = find_varying_step(chain, &count);
        if (step != 0) {
            spread_access(optimizer, function, *access, step, count);
            has_changed = true;
        }
    }
    return has_changed;
}
