// Syntax errors, and input that passes a limit.
#include "base/limits.h"
#include "tests/parse/harness.h"

static size_t error_count(const char *source) {
    return count_occurrences(parse_diagnostics(source), "error:");
}

Test(recovery, a_missing_semicolon_is_shown_where_it_belongs) {
    expect_diagnostics("void f() {\n  int a = 10\n  a++;\n}", "2:13: error: expected ';' after '10'");
    expect_diagnostics("struct S { int a; }\nfloat4 main() { return 0; }", "1:20: error: expected ';' after '}'",
                       "!2:");
}

Test(recovery, each_mistake_is_reported_once) {
    const char *source = "void f() {\n a = ;\n if (b +) { c(; }\n int d[2] = {1 2};\n for (int i = 0; i <; i++) "
                         "{}\n}\nint 3;\nvoid g(int a b) {}\nint fine;";
    expect_diagnostics(source, ":2:6:", ":3:9:", ":3:15:", ":4:16:", ":5:21:", ":7:5:", ":8:14:");
    cr_expect(error_count(source) == 7, "%s", parse_diagnostics(source));
    cr_expect(error_count("void f() { if (a) { while (b) {") == 1);
}

Test(recovery, features_of_cpp_are_named) {
    expect_diagnostics("void f(int &a, int *b) { a->x; }", "references are unsupported", "pointers are unsupported",
                       "'->' is unsupported");
    expect_diagnostics("struct S { S() {} };", "no constructors");
    expect_diagnostics("template <typename... T> void f();", "variadic templates");
    expect_diagnostics("int a; }", "extraneous closing brace");
}

Test(recovery, every_truncation_of_a_source_ends_in_an_error_or_a_tree) {
    const char *source =
        "namespace N { template <class T, int K = 2> struct S : B<T> { [a(1)] T operator()(in T x[K] : X = {1}) const {"
        " for (uint i = 0; i < K; ++i) switch (i) { case 1: do { x.template f<T>((T)i ? \"s\" : 'c'); } while (0); } }"
        " enum E { A }; }; cbuffer C : register(b0, space1) { float y : packoffset(c0.x) < int z; >; } using U = "
        "S<int>; }";
    cr_expect(error_count(source) == 0);
    for (int length = 1; source[length] != '\0'; length++)
        cr_expect(error_count(FORMAT("%.*s", length, source)) > 0, "%.*s", length, source);
}

static const char *nested(const char *before, const char *opening, const char *core, const char *closing,
                          const char *after, size_t depth) {
    return FORMAT("%s%s%s%s%s", before, repeated(opening, depth), core, repeated(closing, depth), after);
}

Test(limits, nesting_is_accepted_up_to_its_limit_and_refused_far_beyond) {
    static const struct {
        const char *before, *opening, *core, *closing, *after;
        size_t limit;
    } shapes[] = {
        {"int a = ", "(", "1", ")", ";", LIMIT_NESTING},
        {"int a = ", "1 || 1 < f(", "1", ")", ";", LIMIT_NESTING},
        {"int a = ", "{", "1", "}", ";", LIMIT_NESTING},
        {"int a = ", "a[", "1", "]", ";", LIMIT_NESTING},
        {"", "Buffer<", "int", ">", " a;", LIMIT_NESTING},
        {"void f() ", "{", "", "}", "", LIMIT_NESTING},
        {"", "struct S {", "", "};", "", LIMIT_NESTING},
        {"", "namespace N {", "", "}", "", LIMIT_NESTING},
        {"int a", "[1]", "", "", ";", LIMIT_NESTING},
        {"int a = ", "N::", "x", "", ";", LIMIT_NESTING},
        {"void f() {", "if (a) {} else ", "", "", ";}", LIMIT_STATEMENT_DEPTH - 1},
        {"int a = ", "x + ", "x", "", ";", LIMIT_EXPRESSION_DEPTH - 1},
        {"int a = ", "x = ", "x", "", ";", LIMIT_EXPRESSION_DEPTH - 1},
        {"int a = ", "x ? x : ", "x", "", ";", LIMIT_EXPRESSION_DEPTH - 1},
        {"int a = ", "(int)", "x", "", ";", LIMIT_EXPRESSION_DEPTH - 1},
        {"int a = ", "", "x", ".x", ";", LIMIT_EXPRESSION_DEPTH - 1},
        {"#if ", "(", "1", ")", "\n#endif", LIMIT_NESTING - 1},
        {"#define F(x) x\n#define A 1\nint a = ", "F(", "A", ")", ";", LIMIT_NESTING},
    };
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        const __typeof__(shapes[0]) *shape = &shapes[index];
        const char *within = parse_diagnostics(
            nested(shape->before, shape->opening, shape->core, shape->closing, shape->after, shape->limit));
        cr_expect_str_empty(within, "%s", within);
        expect_diagnostics(nested(shape->before, shape->opening, shape->core, shape->closing, shape->after, 50000),
                           "limit of");
    }
}

// Each of 60 macros or files uses the one before it twice.
static const char *doubling(const char *first, const char *step, const char *use) {
    Text text = {.arena = &test_arena};
    text_append(&text, first);
    for (int level = 1; level <= 60; level++)
        text_format(&text, "#define M%d%s M%d%s M%d%s\n", level, step, level - 1, step, level - 1, step);
    text_append(&text, use);
    return text_string(&text);
}

Test(limits, macro_bombs_are_refused) {
    expect_diagnostics(doubling("#define M0\n", "", "M60"), "macro expansion exceeds the limit");
    expect_diagnostics(doubling("#define M0(x) x\n", "(x)", "M60(;)"), "macro expansion exceeds the limit");
    expect_diagnostics(nested("#define J(a) a##a\n#define D(a) J(a)\n", "D(", "x", ")", "", 60),
                       "macro expansion exceeds the limit");
    expect_diagnostics(nested("#define S(a) #a\n#define D(a) S(a)\n", "D(", "x", ")", "", 60),
                       "macro expansion exceeds the limit");
}

// Libraries such as Boost.Preprocessor pass millions of tokens along to produce a few.
Test(limits, macros_may_read_far_more_tokens_than_they_hold) {
    const char *relay = "#define DROP(x)\n#define PASS(x) DROP(x)\n#define MANY %s\n%s";
    expect_diagnostics(FORMAT(relay, repeated("a ", 1000), repeated("PASS(MANY)", 5000)), "!error");
    expect_diagnostics(FORMAT(relay, repeated("a ", 1000), repeated("PASS(MANY)", 50000)), "limit of 67108864 tokens");
}

Test(limits, macro_parameters_are_limited) {
    Text source = {.arena = &test_arena};
    text_append(&source, "#define F(");
    for (int index = 0; index < LIMIT_MACRO_PARAMETERS; index++)
        text_format(&source, "p%d, ", index);
    expect_diagnostics(FORMAT("%s last)", text_string(&source)), "macro parameters exceed the limit");
}

Test(limits, include_bombs_are_refused) {
    expect_diagnostics("#include \"main.hlsl\"", "#include is nested deeper than the limit");
    add_file("0.h", "");
    for (int level = 1; level <= 60; level++)
        add_file(FORMAT("%d.h", level), repeated(FORMAT("#include \"%d.h\"\n", level - 1), 2));
    expect_diagnostics("#include \"60.h\"", "includes exceed the limit");
    add_file("large.h", FORMAT("//%*s", LIMIT_SOURCE_SIZE / 64, ""));
    expect_diagnostics(repeated("#include \"large.h\"\n", 64), "exceeds the limit of 64 MB");
}
