// Checks every rewrite rule against evaluation. A rule must keep every bit, on edge values too. Only two things may
// change a value that is not exact, and are checked on tame values: fusing, and dropping a zero.
#include <math.h>

#include "base/text.h"
#include "passes/values/rule_index.h"
#include "ssa/verifier.h"
#include "tests/passes/expressions.h"

enum { SAMPLES = 200, SAMPLES_OF_RANDOM_EXPRESSIONS = 12, RANDOM_EXPRESSIONS = 1500 };

static const char *const examples[] = {
#include "tests/passes/values/rule_examples.def"
};

static void expect_same_values(IrModule *before, IrModule *after, Inputs inputs, uint32_t samples, const char *what) {
    cr_assert(ir_verify_module(after, what), "%s%s", diagnostics_of(after->context), print_ir(after));
    for (uint32_t seed = 0; seed < samples; seed++) {
        IrValue *expected = evaluate_expression(before, inputs, seed),
                *actual = evaluate_expression(after, inputs, seed);
        if (expected != NULL &&
            (actual == NULL || !constants_agree(before, expected, after, actual, inputs == INPUTS_EDGES ? 0 : 1e-5))) {
            cr_expect_fail("%s differs with seed %u:\n%s", what, seed, strstr(print_ir(after), "{\n"));
            return;
        }
    }
}

static Inputs inputs_for(const char *example, uint16_t flags, bool may_fuse) {
    bool has_zero = strstr(example, "0.0") != NULL || strstr(example, "null") != NULL;
    return flags != 0 || !(has_zero || may_fuse) ? INPUTS_EDGES : INPUTS_TAME;
}

static bool has_root_for(const IrModule *module, const Rule *rule) {
    IR_FOR_EACH(instruction, module->functions.items[0]->body) {
        for (uint32_t i = 0; i < MOST_ROOTS; i++) {
            if (instruction->op == rule->roots[i] || ir_has_trait(instruction, rule->root_traits))
                return true;
        }
    }
    return false;
}

// Returns how often the rule applied.
static uint32_t try_rule(const Rule *rule, IrModule *before, const char *example, uint16_t flags) {
    IrModule *after = build_expression(*before->context->options, example, flags);
    Optimizer optimizer = {.module = after,
                           .scratch = after->arena,
                           .tuning = &(Tuning){0},
                           .memory = ARENA_NEW(after->arena, OptimizerMemory)};
    uint32_t count = force_rule(&optimizer, after->functions.items[0], rule);
    if (count > 0)
        expect_same_values(before, after, inputs_for(example, flags, strcmp(rule->name, "fuse_product") == 0), SAMPLES,
                           arena_format(after->arena, "%s on %s", rule->name, example));
    release_expression(after);
    return count;
}

Test(rules, each_applies_somewhere_and_keeps_the_value) {
    Options options = ir_test_options();
    options.spirv_version = SPIRV_VERSION(1, 4);
    IrModule *originals[COUNT_OF(examples)];
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        originals[i] = build_expression(options, examples[i], 0);
    for (const Rule *const *table = rule_tables; *table != NULL; table++) {
        for (const Rule *rule = *table; rule->rewrite != NULL; rule++) {
            uint32_t count = 0;
            for (size_t i = 0; i < COUNT_OF(examples); i++) {
                if (has_root_for(originals[i], rule) && try_rule(rule, originals[i], examples[i], 0) > 0) {
                    try_rule(rule, originals[i], examples[i], IR_EXACT);
                    count++;
                }
            }
            cr_expect(count > 0, "no example exercises %s", rule->name);
        }
    }
}

static void expect_passes_keep_value(const char *text, uint16_t flags, uint32_t minor_version, uint32_t samples) {
    Options options = ir_test_options();
    options.spirv_version = SPIRV_VERSION(1, minor_version);
    IrModule *before = build_expression(options, text, 0), *after = build_expression(options, text, flags);
    run_each_pass(after, "simplify,combine,combine,fuse");
    cr_assert(!has_errors(after->context), "%s\n%s", text, diagnostics_of(after->context));
    expect_same_values(before, after, inputs_for(text, flags, true), samples, text);
    release_expression(before);
    release_expression(after);
}

Test(rules, together_they_keep_the_value_of_each_example) {
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        expect_passes_keep_value(examples[i], 0, 0, SAMPLES);
        expect_passes_keep_value(examples[i], IR_EXACT, 0, SAMPLES);
    }
}

// A grammar of expressions that small multiples of a quarter go through without rounding. In a form, a capital is a
// part: F, V and W are 1, 3 and 4 floats, I an integer, and B a bool. The forms without parts come first.
typedef struct Production {
    char symbol;
    uint32_t leaf_count;
    const char *forms[40];
} Production;

static const Production grammar[] = {
    {'F',
     13,
     {"a",
      "b",
      "c",
      "u.x",
      "u.y",
      "u.z",
      "x.x",
      "x.w",
      "0.0",
      "1.0",
      "-1.0",
      "2.0",
      "0.5",
      "float_add(F, F)",
      "float_add(F, F)",
      "float_add(F, float_mul(F, F))",
      "float_sub(F, F)",
      "float_sub(1.0, F)",
      "float_mul(F, F)",
      "float_negate(F)",
      "float_div(F, 4.0)",
      "float_abs(F)",
      "number_max(F, 1.0)",
      "number_min(F, 2.0)",
      "dot(V, V)",
      "extract(V [1])",
      "extract(W [3])",
      "select(B, F, F)",
      "select(B, 1.0, 0.0)",
      "floor(F)",
      "mix(F, F, 0.5)",
      "float_mul(float_sub(1.0, F), F)",
      "float_sub(float_mul(F, F), float_mul(F, F))",
      "fma(F, F, F)"}},
    {'V',
     8,
     {"u",
      "v",
      "w",
      "x.xyz",
      "y.xyz",
      "y.wzx",
      "f32x3(2.0)",
      "f32x3(1.0, 0.0, -1.0)",
      "float_add(V, V)",
      "float_add(V, vector_times_scalar(V, F))",
      "float_sub(V, V)",
      "float_mul(V, V)",
      "float_negate(V)",
      "vector_times_scalar(V, F)",
      "construct(F, F, F)",
      "construct(a, a, a)",
      "insert(F, V [2])",
      "shuffle(W, W [0, 1, 2])",
      "shuffle(V, W [4, 0, 2])",
      "select(float_less(V, V), V, V)",
      "float_abs(V)",
      "select(construct(p, p, p), V, V)",
      "matrix_times_vector:f32x3(construct:f32x3x2(V, V), construct(F, F))"}},
    {'W',
     3,
     {"x", "y", "f32x4(0.5)", "float_add(W, W)", "float_mul(W, W)", "construct(V, F)", "construct(F, F, s)",
      "construct(F, F, F, F)", "insert(F, W [3])", "shuffle(W, V [4, 5, 6, 3])"}},
    {'I',
     12,
     {"i",
      "i",
      "j",
      "n.x",
      "n.y",
      "0",
      "1",
      "-1",
      "3",
      "4",
      "255",
      "0xff00",
      "int_add(I, I)",
      "int_sub(I, I)",
      "int_mul(I, I)",
      "int_negate(I)",
      "bit_and(I, I)",
      "bit_and(I, 255)",
      "bit_or(I, I)",
      "bit_xor(I, I)",
      "shift_left(I, 8)",
      "shift_left(I, 2)",
      "unsigned_shift_right(I, 8)",
      "unsigned_shift_right(I, 24)",
      "signed_shift_right(I, 8)",
      "unsigned_min(I, I)",
      "signed_max(I, I)",
      "unsigned_rem(I, 16)",
      "select(B, I, I)",
      "int_mul(I, 4)",
      "unsigned_shift_right(I, 2)",
      "unsigned_div(I, 8)",
      "extract(bit_xor(construct(I, I), n) [1])"}},
    {'B',
     4,
     {"p", "q", "true", "false", "logical_and(B, B)", "logical_or(B, B)", "logical_not(B)", "logical_equal(B, B)",
      "select(B, B, B)", "int_equal(I, I)", "int_not_equal(I, 0)", "signed_less(I, I)", "unsigned_greater(I, I)",
      "signed_greater_equal(i, I)", "float_less(F, F)", "float_greater_equal(F, F)", "any(float_less(V, V))"}},
};

// Parts share one of a few seeds, so that equal ones recur, as they do in shaders.
static void generate(Text *text, char symbol, uint32_t depth, uint64_t seed, uint64_t state) {
    const Production *production = grammar;
    while (production->symbol != symbol)
        production++;
    uint32_t count = production->leaf_count;
    while (depth > 0 && production->forms[count] != NULL)
        count++;
    uint32_t first = depth > 2 ? production->leaf_count : 0;
    for (const char *letter = production->forms[first + next_random(&state) % (count - first)]; *letter != '\0';
         letter++) {
        if (strchr("FVWIB", *letter) == NULL) {
            text_append_bytes(text, letter, 1);
            continue;
        }
        uint32_t choice = next_random(&state);
        bool recurs = depth > 1 && choice % 4 == 0;
        generate(text, *letter, recurs ? 1 : depth - 1, seed, hash_combine(seed, recurs ? choice % 8 : choice));
    }
}

Test(rules, together_they_keep_the_value_of_random_expressions) {
    Arena arena = {0};
    for (uint32_t seed = 0; seed < RANDOM_EXPRESSIONS; seed++) {
        Text text = {.arena = &arena};
        generate(&text, grammar[seed % COUNT_OF(grammar)].symbol, 3 + seed % 2, seed, hash_combine(seed, 1));
        expect_passes_keep_value(text_string(&text), 0, seed % 7, SAMPLES_OF_RANDOM_EXPRESSIONS);
        expect_passes_keep_value(text_string(&text), IR_EXACT, seed % 7, SAMPLES_OF_RANDOM_EXPRESSIONS);
    }
    arena_release(&arena);
}
