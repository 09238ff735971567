// The check after each pass notices what no pass may do. Each test plays a faulty pass by hand.
#include "passes/promises.h"

#include "passes/analysis/effects.h"
#include "passes/edit/control.h"
#include "tests/support/ir_text.h"

#define DECLARATIONS \
    "global @flag: ptr<workgroup, i32>\n" \
    "global @lists: ptr<storage_buffer, array<struct<i32 offset 0> block, 4>> read_only\n"

static IrValue *first_of(const IrFunction *function, IrOp op) {
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == op)
            return instruction;
    }
    cr_assert_fail("no %s", ir_opcodes[op].name);
    return NULL;
}

typedef void Fault(IrModule *module, IrFunction *function);

static void expect_complaint(const char *text, Fault *fault, const char *complaint) {
    IrModule *module = parse_ir(text);
    IrFunction *function = module->functions.items[0];
    const Placements *before = record_placements(module->arena, function);
    cr_expect_null(find_misplacement(module->arena, before, function, false).message);
    fault(module, function);
    const char *message = find_misplacement(module->arena, before, function, false).message;
    cr_expect(message != NULL && strstr(message, complaint) != NULL, "%s", message != NULL ? message : "no complaint");
}

static void move_out_of_branch(IrModule *module, IrFunction *function) {
    (void)module;
    IrValue *branch = first_of(function, IR_IF);
    ir_move_before(ir_region(branch, IR_THEN)->last->previous, branch);
}

static void drop_branch(IrModule *module, IrFunction *function) {
    (void)module;
    IrValue *branch = first_of(function, IR_IF);
    splice_region(branch, ir_region(branch, IR_THEN));
}

static void respell_as_switch(IrModule *module, IrFunction *function) {
    (void)module;
    first_of(function, IR_IF)->op = IR_SWITCH;
}

static void copy_derivative(IrModule *module, IrFunction *function) {
    IrBuilder builder = ir_builder_before(module, function, first_of(function, IR_DDX));
    ir_clone(&(IrCloner){.builder = &builder, .scratch = module->arena}, builder.before);
}

static void drop_loop(IrModule *module, IrFunction *function) {
    (void)module;
    ir_remove(first_of(function, IR_LOOP));
}

static void forward_load(IrModule *module, IrFunction *function) {
    ir_replace(first_of(function, IR_LOAD), ir_constant_int32(module, 0));
}

Test(promises, a_convergent_instruction_keeps_its_branch) {
    const char *text = "function @f(%c: bool, %x: f32) { if %c { %d = ddx f32 %x; yield }\n return }";
    expect_complaint(text, move_out_of_branch, "has left it");
    expect_complaint(text, respell_as_switch, "under a switch");
    expect_complaint(text, copy_derivative, "copied");
}

Test(promises, an_access_keeps_its_guard_and_its_uniform_index) {
    expect_complaint(DECLARATIONS "function @f(%c: bool) { if %c { %x = load i32 @flag; yield }\n return }",
                     drop_branch, "speculated");
    expect_complaint(DECLARATIONS
                     "function @f(%c: bool, %i: i32) {\n"
                     "  if %c { %p = chain ptr<storage_buffer, i32> @lists, %i, 0; %x = load i32 %p; yield }\n"
                     "  return }",
                     move_out_of_branch, "has left it");
}

Test(promises, a_loop_keeps_waiting) {
    const char *text =
        DECLARATIONS "function @f() {\n"
                     "  loop { %x = load i32 @flag; %set = int_equal bool %x, 1; if %set { break }\n continue }\n"
                     "  return }";
    expect_complaint(text, drop_loop, "no longer waits");
    expect_complaint(text, forward_load, "no longer waits");
}

Test(promises, dynamic_indices_are_counted_and_summaries_are_true) {
    IrModule *module =
        parse_ir(DECLARATIONS
                 "function @f(%i: i32) { %p = chain ptr<storage_buffer, i32> @lists, 2, 0; %x = load i32 %p; return }");
    IrFunction *function = module->functions.items[0];
    set_summary(function, visible_effects(function));
    cr_expect_eq(count_dynamically_indexed(module), 0);
    cr_expect_null(find_false_summary(module).message);
    ir_set_operand(first_of(function, IR_CHAIN), 1, function->parameters.items[0]);
    cr_expect_eq(count_dynamically_indexed(module), 1);
    cr_expect_not_null(find_false_summary(module).message);
}

Test(promises, a_change_to_an_operand_a_flag_or_the_order_changes_the_hash) {
    IrFunction *function =
        parse_ir("function @f(%x: i32, %y: i32) { %a = bit_not i32 %x; %b = bit_not i32 %y; return }")
            ->functions.items[0];
    IrValue *first = function->body->first;
    uint64_t hashes[4] = {hash_code(function)};
    ir_set_operand(first, 0, function->parameters.items[1]);
    hashes[1] = hash_code(function);
    first->flags |= IR_RELAXED;
    hashes[2] = hash_code(function);
    ir_move_before(first, function->body->last);
    hashes[3] = hash_code(function);
    cr_expect(hashes[0] != hashes[1] && hashes[1] != hashes[2] && hashes[2] != hashes[3]);
}
