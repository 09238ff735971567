// Legalization: resources, constant operands, and what older targets lack.
#include "tests/support/ir_text.h"

#define TEXTURES \
    "type $image = image<f32, 2d>\n" \
    "global @a: ptr<uniform_constant, $image> read_only\n" \
    "global @b: ptr<uniform_constant, $image> read_only\n" \
    "global @many: ptr<uniform_constant, array<$image, 8>> read_only\n"

Test(legalize, a_legal_function_is_not_touched) {
    expect_unchanged("legalize", "function @f(): i32 exported {\n"
                                 "  %v = variable ptr<function, i32>\n"
                                 "  store %v, 1\n"
                                 "  %x = load i32 %v\n"
                                 "  return %x\n"
                                 "}\n");
}

Test(legalize, a_texture_is_followed_through_a_call_and_a_variable) {
    expect_pass_result(
        "legalize",
        TEXTURES "function @levels(%t: $image): i32 {\n"
                 "  %v = variable ptr<function, $image>\n"
                 "  store %v, %t\n"
                 "  %again = load $image %v\n"
                 "  %x = image_levels i32 %again\n"
                 "  return %x\n"
                 "}\n"
                 "function @f(): i32 exported { %t = load $image @a; %x = call i32 @levels, %t; return %x }\n",

        TEXTURES "function @f(): i32 exported { %t = load $image @a; %x = image_levels i32 %t; return %x }\n");
}

Test(legalize, a_choice_within_an_array_becomes_a_non_uniform_index) {
    expect_pass_result("legalize",
                       TEXTURES "function @f(%c: bool, %i: i32, %j: i32): i32 exported {\n"
                                "  %p = chain ptr<uniform_constant, $image> @many, %i\n"
                                "  %q = chain ptr<uniform_constant, $image> @many, %j\n"
                                "  %one = load $image %p\n"
                                "  %other = load $image %q\n"
                                "  %t = select $image %c, %one, %other\n"
                                "  %x = image_levels i32 %t\n"
                                "  return %x\n"
                                "}\n",

                       TEXTURES "function @f(%c: bool, %i: i32, %j: i32): i32 exported {\n"
                                "  %index = select i32 %c, %i, %j\n"
                                "  %p = chain non_uniform ptr<uniform_constant, $image> @many, %index\n"
                                "  %t = load non_uniform $image %p\n"
                                "  %x = image_levels i32 %t\n"
                                "  return %x\n"
                                "}\n");
}

Test(legalize, a_choice_of_texture_becomes_a_switch_around_its_use) {
    expect_pass_result(
        "legalize",
        TEXTURES
        "function @f(%c: bool): i32 exported {\n"
        "  %t: $image = if %c { %one = load $image @a; yield %one } else { %other = load $image @b; yield %other }\n"
        "  %x = image_levels i32 %t\n"
        "  return %x\n"
        "}\n",

        TEXTURES "function @f(%c: bool): i32 exported {\n"
                 "  %tag: i32 = if %c { yield 0 } else { yield 1 }\n"
                 "  %x: i32 = switch %tag {\n"
                 "    default { %one = load $image @a; %y = image_levels i32 %one; break %y }\n"
                 "    case 1 { %other = load $image @b; %z = image_levels i32 %other; break %z }\n"
                 "  }\n"
                 "  return %x\n"
                 "}\n");
}

Test(legalize, an_unassigned_texture_gives_an_undefined_result_and_a_warning) {
    IrModule *module = run_passes_with(ir_test_options(), "legalize",
                                       TEXTURES "function @f(): i32 exported {\n"
                                                "  %v = variable ptr<function, $image>\n"
                                                "  %t = load $image %v\n"
                                                "  %x = image_levels i32 %t\n"
                                                "  return %x\n"
                                                "}\n");
    cr_expect_eq(ir_operand(module->functions.items[0]->body->last, 0)->op, IR_UNDEFINED);
    cr_expect_not_null(strstr(diagnostics_of(module->context), "warning: a resource is used before one is assigned"));
}

Test(legalize, a_varying_offset_is_an_error) {
    expect_pass_error("legalize",
                      TEXTURES "function @f(%at: i32x2): f32x4 exported {\n"
                               "  %t = load $image @a\n"
                               "  %x = fetch f32x4 %t, %at, 0, %at [18]\n"
                               "  return %x\n"
                               "}\n",
                      "the texel offset must be a constant");
}

Test(legalize, a_constant_table_gets_one_initialized_variable) {
    expect_pass_result("fit-instructions",
                       "function @f(%i: i32): i32 {\n"
                       "  %j = extract_dynamic i32 array<i32, 2>(1, 0), %i\n"
                       "  %k = extract_dynamic i32 array<i32, 2>(1, 0), %j\n"
                       "  return %k\n"
                       "}\n",

                       "function @f(%i: i32): i32 {\n"
                       "  %table = variable ptr<function, array<i32, 2>> array<i32, 2>(1, 0)\n"
                       "  %p = chain ptr<function, i32> %table, %i\n"
                       "  %j = load i32 %p\n"
                       "  %q = chain ptr<function, i32> %table, %j\n"
                       "  %k = load i32 %q\n"
                       "  return %k\n"
                       "}\n");
}

Test(legalize, selects_are_fitted_to_the_first_version) {
    expect_pass_result("fit-instructions",
                       "function @f(%c: bool, %v: f32x2, %m: f32x2x2) {\n"
                       "  %vector = select f32x2 %c, %v, f32x2(null)\n"
                       "  %matrix = select f32x2x2 %c, %m, f32x2x2(null)\n"
                       "  return\n"
                       "}\n",

                       "function @f(%c: bool, %v: f32x2, %m: f32x2x2) {\n"
                       "  %both = construct vector<bool, 2> %c, %c\n"
                       "  %vector = select f32x2 %both, %v, f32x2(null)\n"
                       "  %matrix: f32x2x2 = if %c { yield %m } else { yield f32x2x2(null) }\n"
                       "  return\n"
                       "}\n");
}
