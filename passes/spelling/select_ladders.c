// Spells a ladder of selects that compare one integer with constants as a switch, at -Os, where that is shorter. The
// switch asks to be flattened again.
#include "passes/analysis/cost.h"
#include "passes/edit/control.h"

enum { COST_RUNG = 2 + COST_LABEL + COST_BRANCH + 2 }; // its case, its block and its edge in the phi

typedef struct Rung {
    IrValue *selector; // NULL if the value is no rung
    uint64_t key;
    IrValue *chosen, *rest;
    uint32_t words; // that go with it
} Rung;

static Rung rung_of(const Optimizer *optimizer, const IrValue *select) {
    if (select->op != IR_SELECT)
        return (Rung){0};
    const IrValue *test = ir_operand(select, 0);
    if (test->op != IR_INT_EQUAL || ir_operand(test, 1)->op != IR_CONSTANT || ir_operand(test, 1)->type->width != 32)
        return (Rung){0};
    const IrValue *key = ir_operand(test, 1);
    uint32_t words = cost_of_instruction(select);
    if (test->use_count == 1) {
        words += cost_of_instruction(test) + (key->use_count == 1 ? cost_of_constant(key) : 0);
        if (select->type->kind == IR_TYPE_VECTOR && optimizer->options->spirv_version < SPIRV_VERSION(1, 4))
            words += cost_of_operation(IR_CONSTRUCT, select->type->count);
    }
    return (Rung){ir_operand(test, 0), key->bits, ir_operand(select, 1), ir_operand(select, 2), words};
}

static void build_case(IrBuilder *builder, IrRegion *region, IrValue *value) {
    ir_move_to_end(builder, region);
    IR_BUILD(builder, IR_BREAK, NULL, value);
}

static bool climb_down(Optimizer *optimizer, IrFunction *function, IrValue *top) {
    LIST(Rung) rungs = {0};
    Map keys = {0};
    int32_t gain =
        -(int32_t)(COST_SWITCH + cost_of_phi(2) - 2 + ((top->flags & IR_RELAXED) != 0 ? COST_DECORATION : 0));
    for (const IrValue *select = top; select->region == top->region; select = LIST_LAST(rungs).rest) {
        Rung rung = rung_of(optimizer, select);
        if (rung.selector == NULL ||
            (select != top && (select->use_count > 1 || rung.selector != rungs.items[0].selector)) ||
            rung.words < COST_RUNG || map_find(&keys, rung.key + 1) != NULL)
            break;
        *map_slot(&keys, optimizer->scratch, rung.key + 1) = top;
        LIST_PUSH(optimizer->scratch, rungs, rung);
        gain += (int32_t)rung.words - COST_RUNG;
    }
    if (gain <= 0 || rungs.count < 2)
        return false;
    IrModule *module = optimizer->module;
    IrBuilder builder = ir_builder_before(module, function, top);
    builder.flags = 0;
    IrValue *choice = ir_build_switch(&builder, rungs.items[0].selector);
    choice->flags = IR_HINT_FLATTEN;
    IrRegion *otherwise = ir_add_case(module, choice);
    otherwise->is_default = true;
    build_case(&builder, otherwise, LIST_LAST(rungs).rest);
    FOR_EACH(rung, rungs) {
        IrRegion *region = ir_add_case(module, choice);
        LIST_PUSH(module->arena, region->case_values, rung->key);
        build_case(&builder, region, rung->chosen);
    }
    IrValue *phi = ir_add_phi(module, &choice->control->results, top->type);
    phi->flags = top->flags;
    ir_replace_uses(top, phi);
    for (uint32_t i = 0; i < rungs.count; i++) {
        ir_remove(top);
        top = rungs.items[i].rest;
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
