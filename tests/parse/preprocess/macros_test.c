// Macro definition and expansion.
#include "tests/parse/harness.h"

Test(macros, a_macro_does_not_expand_within_itself) {
    expect_preprocessed("#define A A + B\n#define B A\nA", "A + A");
    expect_preprocessed("#define F(x) x F(x)\nF(F(1))", "1 F(1) F(1 F(1))");
    expect_preprocessed("#define SELF SELF\n#define ID(x) x\nID(ID(SELF))", "SELF");
}

Test(macros, a_function_like_name_needs_a_parenthesis) {
    expect_preprocessed("#define F(x) [x]\nF + F\n(1) F", "F + [1] F");
    expect_preprocessed("#define F (x)\nF(1)", "(x)(1)");
    expect_preprocessed("#define F(x) [x]\n#define G F\nG(2)", "[2]");
    expect_preprocessed("#define F(x) x\nF\n#define Y 1\n(Y)", "F (1)");
}

Test(macros, arguments_are_split_at_outer_commas_only) {
    expect_preprocessed("#define F(a, b) b|a\nF((1, 2), \",\") F(,) F(x,\ny)", "\",\"|(1, 2) | y|x");
    expect_preprocessed("#define F() 1\nF() F( )", "1 1");
}

Test(macros, directives_may_stand_among_arguments) {
    expect_preprocessed("#define F(a) <a>\nF(\n#if 0\n1\n#else\n2\n#endif\n)", "<2>");
}

Test(macros, stringizing_escapes_and_does_not_expand) {
    expect_preprocessed("#define S(x) #x\n#define X(x) S(x)\n#define N 4\nS(N) X(N) S( a  +\"\\n\" ) S()",
                        "\"N\" \"4\" \"a +\\\"\\\\n\\\"\" \"\"");
}

Test(macros, pasting_forms_one_token_that_is_rescanned) {
    expect_preprocessed(
        "#define J(a, b) a##b\n#define AB 7\n#define A 1\nJ(A, B) J(float, 4) J(, x) J(y, ) J(,) J(<, <=)",
        "7 float4 x y <<=");
    expect_preprocessed("#define J(a, b, c) q a ## b ## c\nJ(1, , 3) J(, , 3) J(x y, 2, z w)", "q 13 q 3 q x y2z w");
    expect_preprocessed("#define T t ## 3\nT", "t3");
    expect_diagnostics("#define J(a, b) a##b\nint J(x, +);", "pasting formed 'x+'");
}

Test(macros, variadic_arguments_and_the_optional_comma) {
    expect_preprocessed("#define P(f, ...) p(f, ##__VA_ARGS__)\nP(1) P(1, 2, 3)", "p(1) p(1,2, 3)");
    expect_preprocessed("#define V(rest...) #rest rest\nV(a, b)", "\"a, b\" a, b");
    expect_preprocessed(
        "#define THIRD(a, b, c, ...) c\n#define COUNT(...) THIRD(__VA_ARGS__, 2, 1)\nCOUNT(x) COUNT(x, y)", "1 2");
}

Test(macros, optional_text_stands_if_the_variadic_arguments_come_to_anything) {
    expect_preprocessed("#define E\n#define F(a, ...) f(a __VA_OPT__(, (a)) __VA_ARGS__)\nF(1) F(1, E) F(1, 2, 3)",
                        "f(1) f(1) f(1 , (1) 2, 3)");
    expect_preprocessed("#define J(a, ...) a ## __VA_OPT__(b c) ## d #__VA_OPT__(a ## a)\nJ(x) J(x, 1)",
                        "xd \"\" xb cd \"xx\"");
    expect_preprocessed("#define F(a) __VA_OPT__(a)\nF(1)", "__VA_OPT__(1)");
    expect_diagnostics("#define F(...) __VA_OPT__(a", "'__VA_OPT__' needs a text in parentheses");
    expect_diagnostics("#define F(...) __VA_OPT__(__VA_OPT__())", "'__VA_OPT__' needs a text in parentheses");
    expect_diagnostics("#define F(...) __VA_OPT__(a ##)", "'__VA_OPT__' needs a text in parentheses");
}

Test(macros, an_argument_is_expanded_once) {
    expect_preprocessed("#define TWICE(x) x x\nTWICE(__COUNTER__) __COUNTER__", "0 0 1");
}

Test(macros, output_keeps_tokens_apart) {
    expect_preprocessed("#define N -1\n#define E\n#define I(x) x\n-N +E+ I(a)I(b) I(/)I(/)", "- -1 + + a b / /");
}

Test(macros, line_and_file_follow_line_directives) {
    expect_preprocessed("#define L __LINE__\nL\n#line 50 \"a\\\\b\"\nL __FILE__\n# 7 \"c\" 1\nL", "2 50 \"a\\\\b\" 7");
    expect_diagnostics("#line 90 \"other.hlsl\"\n\nint 1;", "other.hlsl:91:5: error");
}

Test(macros, the_command_line_defines_and_undefines_in_order) {
    const MacroOption options[] = {{"A", false}, {"B=x y", false}, {"F(a)=a+a", false}, {"E=", false},
                                   {"U", false}, {"U", true},      {"__spirv__", false}};
    for (size_t index = 0; index < COUNT_OF(options); index++)
        LIST_PUSH(&test_arena, test_options.macros, options[index]);
    expect_preprocessed("A B F(2) E U", "1 x y 2+2 U");
}

Test(macros, predefined_macros_describe_the_target) {
    const char *source =
        "__hlslc__ __spirv__ __HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_TARGET_MINOR __SPIRV_MINOR_VERSION__ VULKAN";
    expect_preprocessed(source, "1 1 2021 5 5 3 VULKAN");
    test_options.dialect = glslang_dialect;
    expect_preprocessed("__hlslc__ __hlsl_dx_compiler VULKAN", "1 __hlsl_dx_compiler 100");
}

Test(macros, push_and_pop_restore_a_definition) {
    expect_preprocessed("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1");
}

Test(macros, only_a_different_redefinition_warns) {
    cr_expect_str_empty(parse_diagnostics("#define A(x) x + 1\n#define A(x) x + 1"));
    expect_diagnostics("#define A 1\n#define A 2", "2:9: warning: 'A' macro redefined", "1:9: note: previous");
}

Test(macros, malformed_definitions_and_uses_are_errors) {
    expect_diagnostics("#define", "expected a macro name");
    expect_diagnostics("#define F(a, a)", "duplicate macro parameter 'a'");
    expect_diagnostics("#define F(a b)", "expected ')'");
    expect_diagnostics("#define F(a) #b", "'#' is not followed by a macro parameter");
    expect_diagnostics("#define F(a) a ##", "'##' needs a token on each side");
    expect_diagnostics("#define F(a, b)\nF(1)", "too few arguments");
    expect_diagnostics("#define F(a)\nF(1, 2)", "too many arguments");
    expect_diagnostics("#define F(a)\nF(1", "2:1: error: unterminated invocation of macro 'F'");
}

Test(macros, an_error_shows_the_chain_of_expansions) {
    cr_expect_str_eq(parse_diagnostics("#define INNER 1 + ;\n#define OUTER INNER\nint a = OUTER"),
                     "main.hlsl:3:9: error: expected an expression before ';'\nint a = OUTER\n        ^\n"
                     "main.hlsl:2:15: note: expanded from macro 'OUTER'\n#define OUTER INNER\n              ^\n"
                     "main.hlsl:1:19: note: expanded from macro 'INNER'\n#define INNER 1 + ;\n                  ^\n");
}

// SLOW(x) comes to x, after enough work to be remembered as an argument of SAME.
#define SLOW_MACROS \
    "#define SAME(x) x\n#define FOUR(x) SAME(SAME(SAME(SAME(x))))\n#define SIXTEEN(x) FOUR(FOUR(FOUR(FOUR(x))))\n" \
    "#define DROP(x)\n#define IDLE(x) DROP(x)\n#define SLOW(x) IDLE(SIXTEEN(a b c d e f g h i j)) x\n"

Test(macros, an_argument_that_recurs_is_expanded_as_it_would_be_there) {
    static const struct {
        const char *source, *expected;
    } cases[] = {
        {"SAME(SLOW(1)) SAME(SLOW(1)) SAME(SLOW(2)) SAME(SLOW()) SAME(SLOW()) 3", "1 1 2 3"},
        {"#define V 1\nSAME(SLOW(V))\n#undef V\nSAME(SLOW(V))\n#define V 2\nSAME(SLOW(V))", "1 V 2"},
        {"#define V 1\n#pragma push_macro(\"V\")\n#undef V\nSAME(SLOW(V))\n#pragma pop_macro(\"V\")\nSAME(SLOW(V))",
         "V 1"},
        {"SAME(SLOW(__COUNTER__)) SAME(SLOW(__COUNTER__))", "0 1"},
        {"SAME(SLOW(__LINE__))\nSAME(SLOW(__LINE__))", "7 8"},
        {"#define A SAME(SLOW(B)) a\n#define B SAME(SLOW(A)) b\n#define C SAME(SLOW(B)) c\nA C A",
         "A b a B a b c A b a"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        expect_preprocessed(FORMAT(SLOW_MACROS "%s", cases[index].source), cases[index].expected);
}

Test(macros, an_argument_that_recurs_is_reported_where_it_stands) {
    static const char definitions[] = SLOW_MACROS "#define WRONG SLOW(%)\n";
    const char *alone = parse_diagnostics(FORMAT("%s\n\nint b = SAME(WRONG);", definitions));
    expect_text(alone, "main.hlsl:10:14: error", "macro 'WRONG'");
    const char *both = parse_diagnostics(FORMAT("%sint a =   SAME(WRONG);\n\nint b = SAME(WRONG);", definitions));
    cr_expect(strstr(both, alone) > both, "%s", both);
}

Test(macros, an_argument_that_recurs_passes_the_limit_where_it_is_expanded) {
    Text source = {.arena = &test_arena};
    text_format(&source, "#define SAME(x) x\n#define DROP(x)\n#define A0 DROP(%s)\n", repeated("a ", 1000));
    for (int level = 1; level <= 20; level++)
        text_format(&source, "#define A%d SAME(A%d) SAME(A%d)\n", level, level - 1, level - 1);
    text_append(&source, "A20");
    expect_diagnostics(text_string(&source), "limit of 67108864 tokens", "expanded from macro 'A1'");
}

Test(macros, arguments_that_never_recur_take_bounded_memory) {
    enum { DEPTH = 30, USE_COUNT = 5000 };
    Text source = {.arena = &test_arena};
    text_format(&source, "#define SAME(x) x\n#define DROP(x)\n#define A0 DROP(%s)\n", repeated("a ", 40));
    for (int level = 1; level <= DEPTH; level++)
        text_format(&source, "#define A%d SAME(A%d)\n", level, level - 1);
    for (int use = 0; use < USE_COUNT; use++)
        text_format(&source, "#define B%d A%d\nB%d\n", use, DEPTH, use);
    cr_expect_str_empty(parse_diagnostics(text_string(&source)));
    cr_expect(arena_size(&test_arena) < 40 << 20, "%zu", arena_size(&test_arena));
}
