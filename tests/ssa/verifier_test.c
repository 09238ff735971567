// The verifier. The reader runs it, so most faults can be written as text.
#include "ssa/edit.h"
#include "ssa/text/reader.h"
#include "ssa/verifier.h"
#include "tests/support/ir_text.h"

static void expect_fault(const char *body, const char *message) {
    Context *context = create_test_context(ir_test_options());
    const char *text = arena_format(
        context->arena, "function @f(%%c: bool, %%i: i32, %%v: f32x3, %%p: ptr<function, struct<f32>>) { %s }", body);
    cr_expect_null(ir_read_module(context, text), "%s", body);
    cr_expect(strstr(diagnostics_of(context), message) != NULL, "%s", diagnostics_of(context));
}

Test(verifier, checks_scopes) {
    expect_fault("if %c { %x = int_add i32 %i, 1; yield }; %y = int_add i32 %x, 1; return", "not in scope");
    expect_fault("loop { %x = logical_not bool %c; continue } continuing { repeat_if %x }; return", "not in scope");
    expect_fault("%x = bit_not i32 %i; %y = variable ptr<function, i32>; return", "not at the start");
}

Test(verifier, checks_exits) {
    expect_fault("%x = bit_not i32 %i", "one exit");
    expect_fault("return; return", "one exit");
    expect_fault("break", "nowhere to go");
    expect_fault("loop { yield }; return", "nowhere to go");
    expect_fault("switch %i { default { fallthrough } }; return", "nowhere to go");
    expect_fault("loop { repeat }; return", "misplaced");
    expect_fault("loop { continue } continuing { if %c { return }; repeat }; return", "leaves a continuing region");
    expect_fault("return 1", "does not fit");
}

Test(verifier, checks_edges_against_phis) {
    expect_fault("%x: i32 = if %c { yield 1 }; return", "too few");
    expect_fault("if %c { yield 1 }; return", "too many");
    expect_fault("loop 1.0 with (%x: i32) { break } continuing { repeat %x }; return", "wrong type");
    expect_fault("call @f, %c; return", "too few");
}

Test(verifier, checks_switches) {
    expect_fault("switch %i { case 1 { break } }; return", "one default");
    expect_fault("switch %i { case 0 { break } default 0 { break } }; return", "twice");
    expect_fault("switch %c { default { break } }; return", "integer selector");
}

Test(verifier, checks_types) {
    static const char *const bodies[] = {
        "%x = float_add f32 %i, %i; return",
        "%x = int_add i32 %i; return",
        "%x = float_less bool %v, %v; return",
        "%x = extract f32 %v [3]; return",
        "%x = shuffle f32x2 %v, %v [0, 6]; return",
        "%x = construct f32x4 %v, %v; return",
        "%x = chain ptr<function, f32> %p, %i; return",
        "%x = load f32 %p; return",
        "%x = bitcast i32 %v; return",
        "%x = select f32x3 %i, %v, %v; return",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        expect_fault(bodies[i], "wrong operands or result type");
}

Test(verifier, reports_a_broken_use_list_as_a_compiler_bug) {
    IrModule *module = parse_ir("function @f(%a: i32, %b: i32): i32 { return %a }");
    IrFunction *function = module->functions.items[0];
    cr_assert(ir_verify_module(module, "reading"));
    function->body->first->operands[0].value = function->parameters.items[1];
    cr_expect_not(ir_verify_module(module, "meddling"));
    cr_expect(strstr(diagnostics_of(module->context), "compiler bug: invalid IR after meddling") != NULL);
}

Test(verifier, checks_the_list_of_controls_that_edits_keep_right) {
    IrModule *module = parse_ir("function @f(%c: bool) { if %c { yield }; if %c { yield }; return }");
    IrRegion *body = module->functions.items[0]->body;
    IrValue *first = ir_first_control(body), *second = first->next;
    ir_move_before(second, first);
    cr_expect(ir_first_control(body) == second && second->control->next_control == first);
    ir_remove(second);
    cr_expect(ir_first_control(body) == first && first->control->next_control == NULL);
    cr_assert(ir_verify_module(module, "editing"));
    body->first_control = NULL;
    cr_expect_not(ir_verify_module(module, "meddling"));
}
