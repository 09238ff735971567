// Spells a ladder of selects that compare one integer with constants as a switch, at -Os, where that is shorter. The
// switch asks to be flattened again.
#include "passes/analysis/cost.h"
#include "passes/spelling/ladders.h"

enum { COST_RUNG = 2 + COST_LABEL + COST_BRANCH + 2 }; // its case, its block and its edge in the phi

// The words that go if the select becomes a case; zero if it cannot.
static uint32_t words_of_select(const Optimizer *optimizer, const IrValue *select, Rung rung) {
    if (rung.selector == NULL || rung.is_bound || !rung.outcome)
        return 0;
    bool needs_splat = rung.words > 0 && select->type->kind == IR_TYPE_VECTOR &&
                       optimizer->options->spirv_version < SPIRV_VERSION(1, 4);
    return cost_of_instruction(select) + rung.words +
           (needs_splat ? cost_of_operation(IR_CONSTRUCT, select->type->count) : 0);
}

static void build_case(IrBuilder *builder, IrRegion *region, IrValue *value) {
    ir_move_to_end(builder, region);
    IR_BUILD(builder, IR_BREAK, NULL, value);
}

static bool climb_down(Optimizer *optimizer, IrFunction *function, IrValue *top) {
    Ladder ladder = {.arena = optimizer->scratch};
    int32_t gain =
        -(int32_t)(COST_SWITCH + cost_of_phi(2) - 2 + ((top->flags & IR_RELAXED) != 0 ? COST_DECORATION : 0));
    IrValue *rest = top;
    for (; rest->op == IR_SELECT && rest->region == top->region && (rest == top || rest->use_count == 1);
         rest = ir_operand(rest, 2)) {
        Rung rung = rung_of(ir_operand(rest, 0));
        uint32_t words = words_of_select(optimizer, rest, rung);
        if (words < COST_RUNG || !add_rung(&ladder, rung))
            break;
        gain += (int32_t)words - COST_RUNG;
    }
    if (gain <= 0 || ladder.keys.count < 2)
        return false;

    IrModule *module = optimizer->module;
    IrBuilder builder = ir_builder_before(module, function, top);
    builder.flags = 0;
    IrValue *choice = ir_build_switch(&builder, ladder.selector);
    choice->flags = IR_HINT_FLATTEN;
    IrRegion *otherwise = ir_add_case(module, choice);
    otherwise->is_default = true;
    build_case(&builder, otherwise, rest);
    IrValue *phi = ir_add_phi(module, &choice->control->results, top->type);
    phi->flags = top->flags;
    ir_replace_uses(top, phi);
    FOR_EACH(key, ladder.keys) {
        IrValue *select = top;
        IrRegion *region = ir_add_case(module, choice);
        LIST_PUSH(module->arena, region->case_values, *key);
        build_case(&builder, region, ir_operand(select, 1));
        top = ir_operand(select, 2);
        ir_remove(select);
    }
    return true;
}

bool select_ladders_pass(Optimizer *optimizer, IrFunction *function) {

    IrValueList selects = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == IR_SELECT && ir_operand(instruction, 2)->op == IR_SELECT)
            LIST_PUSH(optimizer->scratch, selects, instruction);
    }
    bool has_changed = false;
    for (uint32_t i = selects.count; i-- > 0;)
        has_changed |= selects.items[i]->region != NULL && climb_down(optimizer, function, selects.items[i]);
    return has_changed;
}
