// The printer and the reader.
#include "ssa/edit.h"
#include "ssa/text/reader.h"
#include "ssa/verifier.h"
#include "tests/support/ir_text.h"

static const char every_form[] =
    "version 1\n"
    "type $1 = struct<f32x4x3 \"m\" offset 0 matrix_stride 16 row_major, vector<i32 as bool, 2> offset 48 "
    "[non_writable], array<s32, 3> stride 16 as i32x3> block named \"type.Frame\"\n"
    "type $2 = struct<f16, array<i64, 2>>\n"
    "capability 9\n"
    "extension \"SPV_\\22x\"\n"
    "global @frame: ptr<uniform, $1> [binding 1, 5635 \"text\"] kept read_only counter @frame#2\n"
    "global @frame#2: relaxed ptr<private, $2> = $2(1.5, array<i64, 2>(-1, i64(undefined)))\n"
    "global @\"a b\": ptr<uniform_constant, sampled_image<image<s32, 2d arrayed storage format 21>>>\n"
    "global @address: ptr<private, ptr<physical_storage_buffer, f32> aligned 16>\n"
    "global @#1: ptr<5338, foreign<21, type sampler, constant 4, 7>>\n"
    "specialization @gain: f32 = f32(0x7fc00001) [spec_id 3]\n"
    "\n"
    "function @main() {\n"
    "  %1 = variable ptr<function, f32x2> \"v\" f32x2(0.1, -0.0)\n"
    "  %2 = call f32 @pick, 7, @gain\n"
    "  %3 = foreign f64 opcode 12 of \"set\" \"olo\" %2, f64(1e+300) [3]\n"
    "  print \"%f\\0a\", %3, f32x3(null), true\n"
    "  return\n"
    "}\n"
    "\n"
    "function @pick(%1: non_uniform i32 \"key\", %2: f32): f32 exported never_inline {\n"
    "  %3: precise f32 = loop hint_unroll %2 with (%4: f32) {\n"
    "    %5: f32 = switch %1, 1.0 {\n"
    "      case 1, 2 {\n"
    "        fallthrough %4\n"
    "      }\n"
    "      default 3 with (%6: f32) {\n"
    "        break %6\n"
    "      }\n"
    "    }\n"
    "    if false {\n"
    "      break 0.0\n"
    "    } else {\n"
    "      yield\n"
    "    }\n"
    "    continue %5\n"
    "  } continuing with (%7: f32) {\n"
    "    %8 = float_less exact bool %7, %4\n"
    "    repeat_if %8, %7, %4\n"
    "  }\n"
    "  return %3\n"
    "}\n"
    "\n"
    "entry compute \"main\" @main, @#1 mode 17 [8, 8, 1] mode 38, 1, @gain\n";

static void expect_refusal(const char *text, const char *message) {
    Context *context = create_test_context(ir_test_options());
    cr_expect_null(ir_read_module(context, text));
    cr_expect(strstr(diagnostics_of(context), message) != NULL, "%s", diagnostics_of(context));
}

Test(ir_text, prints_every_form_as_it_was_read) {
    cr_expect_str_eq(print_ir(parse_ir(every_form)), every_form);
}

Test(ir_text, is_the_same_once_the_code_has_left_its_arena) {
    IrModule *module = parse_ir(every_form);
    Arena *old = module->code_arena;
    const IrValue *first = module->functions.items[0]->body->first;
    module->code_arena = context_create_arena(module->context);
    FOR_EACH(function, module->functions)
        ir_move_code(module, *function);
    cr_expect_neq(module->functions.items[0]->body->first, first);
    arena_release(old);
    cr_expect_null(ir_find_fault(module).message);
    cr_expect_str_eq(print_ir(module), every_form);
}

Test(ir_text, accepts_short_forms) {
    cr_expect_str_eq(
        print_ir(parse_ir("function @f(%c: bool): f32x2 { if %c { return f32x2(2.0) }; // comment\n"
                          "loop { continue }; unreachable }")),
        print_ir(parse_ir("function @f(%x: bool): f32x2 { if %x { return f32x2(2.0, 2.0) } else { yield }\n"
                          "loop { continue } continuing { repeat }\nunreachable\n}")));
}

Test(ir_text, locates_errors) {
    expect_refusal("function @f() {\n  store %nothing, 1\n}", "module.ir:2:9: error: undefined value");
    expect_refusal("function @f() {\n  jump\n}", "module.ir:2:3: error: expected an instruction");
    expect_refusal("function @f() {\n  call @g\n  return\n}", "module.ir:2:8: error: undefined function");
    expect_refusal("global @g: ptr<private, f32x5>", "2 to 4 parts");
    expect_refusal("global @g: ptr<private, f32x2> = f32x2(1.0, i32(2))", "wrong type");
    expect_refusal("version 2", "unknown version");
}

Test(ir_text, refuses_deep_nesting) {
    char text[8192] = "type $deep = ";
    for (size_t length = strlen(text); length + 7 < sizeof text; length += 6)
        memcpy(text + length, "array<", 7);
    expect_refusal(text, "nested too deeply");
}

Test(ir_text, reads_or_refuses_every_damaged_text) {
    static const char damages[] = {'\0', ' ', '1'};
    for (size_t place = 0; place + 1 < sizeof every_form; place++) {
        for (size_t i = 0; i < sizeof damages; i++) {
            char text[sizeof every_form];
            memcpy(text, every_form, sizeof text);
            text[place] = damages[i];
            Arena arena = {0};
            Options options = ir_test_options();
            Context *context = context_create(&arena, &options);
            cr_assert_eq(ir_read_module(context, text) == NULL, has_errors(context));
            context_release(context);
            arena_release(&arena);
        }
    }
}
