// Moves the test of a loop that surely runs from its top to its bottom. A body without branches is then one block.
#include "passes/analysis/estimate.h"
#include "passes/edit/control.h"

// The one `if` of a body that begins `c = compare(...); if (c) { break }` and ends in `continue`; otherwise NULL.
static IrValue *find_top_test(const IrRegion *body) {
    IrValue *comparison = body->first;
    IrValue *test = comparison->next;
    if (test == NULL || test->op != IR_IF || ir_operand(test, 0) != comparison || comparison->use_count != 1 ||
        test->flags != 0 || !ir_has_trait(comparison, IR_LANEWISE) || body->last->op != IR_CONTINUE)
        return NULL;
    for (const IrValue *instruction = test->next; instruction != NULL; instruction = instruction->next) {
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            return NULL;
    }
    return test;
}

static IrValue *value_in_next_turn(const IrValue *loop, IrValue *value) {
    bool is_carried = value->op == IR_PHI && value->join == &ir_region(loop, IR_BODY)->entry;
    return is_carried ? ir_operand(ir_region(loop, IR_CONTINUING)->last, ir_phi_index(value)) : value;
}

static bool rotate_loop(Optimizer *optimizer, IrValue *loop) {
    const IrRegion *body = ir_region(loop, IR_BODY);
    IrValue *repeat = ir_region(loop, IR_CONTINUING)->last;
    IrValue *test = find_top_test(body);
    if (test == NULL || repeat->op != IR_REPEAT || ir_region(test, IR_THEN)->first->op != IR_YIELD ||
        ir_region(test, IR_ELSE)->first->op != IR_BREAK || test->control->results.phis.count > 0)
        return false;
    IrValue *comparison = body->first;
    Estimate first_turn = start_estimate(optimizer);
    assume_edge(&first_turn, &body->entry, loop, 0);
    estimate_instruction(&first_turn, comparison);
    const IrValue *runs = estimated_constant(&first_turn, comparison);
    if (runs == NULL || runs->op != IR_CONSTANT || runs->bits == 0)
        return false;

    const IrValue *exit = ir_region(test, IR_ELSE)->first;
    IrValue **results = ir_operand_values(optimizer->scratch, exit);
    for (uint32_t i = 0; i < exit->operand_count; i++)
        results[i] = value_in_next_turn(loop, results[i]);
    for (uint32_t i = 0; i < comparison->operand_count; i++)
        ir_set_operand(comparison, i, value_in_next_turn(loop, ir_operand(comparison, i)));
    ir_move_before(comparison, repeat);
    repeat->op = IR_REPEAT_IF;
    ir_insert_operands(optimizer->module, repeat, repeat->operand_count, results, exit->operand_count);
    ir_insert_operands(optimizer->module, repeat, 0, &comparison, 1);
    ir_remove(test);
    return true;
}

bool rotate_loops_pass(Optimizer *optimizer, IrFunction *function) {
    IrValueList controls = {0};
    list_controls(optimizer->scratch, &controls, function->body);
    bool has_changed = false;
    FOR_EACH(control, controls)
        has_changed |= (*control)->op == IR_LOOP && rotate_loop(optimizer, *control);
    return has_changed;
}
