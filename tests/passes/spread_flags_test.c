// The spreading of exactness and non-uniformity.
#include "base/text.h"
#include "tests/support/ir_text.h"

// In the text, `+flag` is what the pass must add, and a line from `~` on is what it must remove.
static void expect_spread_with(Options options, const char *text) {
    Arena *arena = create_test_context(options)->arena;
    Text sides[2] = {{.arena = arena}, {.arena = arena}};
    for (const char *cursor = text; *cursor != '\0'; cursor++) {
        if (*cursor == '+' || *cursor == '~') {
            size_t length = strcspn(cursor + 1, *cursor == '+' ? " " : "\n");
            text_append_bytes(&sides[*cursor == '+'], cursor + 1, length);
            cursor += length;
        } else {
            text_append_bytes(&sides[0], cursor, 1);
            text_append_bytes(&sides[1], cursor, 1);
        }
    }
    expect_pass_result_with(options, "spread-flags", text_string(&sides[0]), text_string(&sides[1]));
}

static void expect_spread(const char *text) {
    expect_spread_with(ir_test_options(), text);
}

Test(spread_flags, precise_goes_back_through_variables_phis_and_calls) {
    expect_spread("function @square(%a: f32): f32 { %b = float_mul +precise f32 %a, %a; return %b }\n"
                  "function @f(%c: bool, %x: f32): f32 {\n"
                  "  %v = variable ptr<function, f32>\n"
                  "  %sum = float_add +precise f32 %x, 1.0\n"
                  "  %joined: f32 = if %c { yield %sum } else { yield %x }\n"
                  "  store %v, %joined\n"
                  "  %loaded = load f32 %v\n"
                  "  %squared = call f32 @square, %loaded\n"
                  "  ~%squared = mark precise f32 %squared\n"
                  "  %after = float_add f32 %squared, %x\n"
                  "  return %after }");
}

Test(spread_flags, a_precise_variable_covers_what_a_callee_stores) {
    expect_spread(
        "function @set(%p: ptr<function, f32>, %a: f32) { %b = float_mul +precise f32 %a, %a; store %p, %b; return }\n"
        "function @f(%x: f32) { %v = variable precise ptr<function, f32>; call @set, %v, %x; return }");
}

Test(spread_flags, only_the_member_that_is_the_position_is_exact) {
    expect_spread("type $out = struct<f32x4, f32x4>\n"
                  "global @position: ptr<output, f32x4> [built_in 0]; global @colour: ptr<output, f32x4> [location 0]\n"
                  "function @shade(%x: f32x4, %depth: f32): $out {\n"
                  "  %v = variable ptr<function, $out>\n"
                  "  %tint = float_add f32x4 %x, %x\n"
                  "  %first = chain ptr<function, f32x4> %v, 0; store %first, %tint\n"
                  "  %is_near = float_less +exact bool %depth, 1.0\n"
                  "  %moved = float_mul +exact f32x4 %x, %x\n"
                  "  if %is_near { %second = chain ptr<function, f32x4> %v, 1; store %second, %moved; yield }\n"
                  "  %whole = load $out %v; return %whole }\n"
                  "function @main() {\n"
                  "  %out = call $out @shade, f32x4(2.0), 0.5\n"
                  "  %c = extract f32x4 %out [0]; store @colour, %c\n"
                  "  %p = extract f32x4 %out [1]; store @position, %p; return }");
}

Test(spread_flags, strict_ieee_makes_all_float_arithmetic_precise) {
    Options options = ir_test_options();
    options.ieee_strict = true;
    expect_spread_with(
        options,
        "function @f(%a: f32, %i: i32) { %x = float_add +precise +exact f32 %a, %a; %y = int_add i32 %i, 1; return }");
}

Test(spread_flags, non_uniformity_reaches_handles_through_a_function) {
    expect_spread(
        "type $image = image<f32, 2d>\n"
        "global @textures: ptr<uniform_constant, array<$image, 8>>; global @sampler: ptr<uniform_constant, sampler>\n"
        "function @fetch(%i: i32): f32x4 {\n"
        "  %pointer = chain +non_uniform ptr<uniform_constant, $image> @textures, %i\n"
        "  %image = load +non_uniform $image %pointer\n"
        "  %sampler = load sampler @sampler\n"
        "  %both = sampled_image +non_uniform sampled_image<$image> %image, %sampler\n"
        "  %texel = sample f32x4 %both, f32x2(0.5); return %texel }\n"
        "function @f(%i: i32) {\n"
        "  %uniform = chain ptr<uniform_constant, $image> @textures, %i\n"
        "  ~%i = mark non_uniform i32 %i\n"
        "  loop %i with (%j: i32) { %texel = call f32x4 @fetch, %j; continue } continuing { repeat 0 }\n"
        "  return }");
}
