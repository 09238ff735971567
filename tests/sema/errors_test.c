// What the checker refuses, where it points, and what it says.
#include <stdio.h>

#include "tests/support/compile.h"

typedef struct Mistake {
    const char *declarations, *statement, *message;
} Mistake;

// The declarations stand on line 1 and the statement on line 2; the error is on line 2 if there is a statement.
static void expect_mistakes(const Mistake *mistakes, size_t count) {
    for (const Mistake *mistake = mistakes; mistake < mistakes + count; mistake++) {
        char source[1024];
        (void)snprintf(source, sizeof source, "%s [numthreads(1, 1, 1)] void main() {\n%s }", mistake->declarations,
                       mistake->statement);
        expect_error("", source, mistake->statement[0] != '\0' ? 2 : 1, mistake->message);
    }
}

#define EXPECT_MISTAKES(...) \
    expect_mistakes((const Mistake[]){__VA_ARGS__}, sizeof((const Mistake[]){__VA_ARGS__}) / sizeof(Mistake))

Test(sema_errors, names) {
    EXPECT_MISTAKES(
        {"static int counter;", "countr = 1;", "did you mean 'counter'"},
        {"", "float3 v = normalise(float3(1, 2, 3));", "did you mean 'normalize'"},
        {"struct S { int colour; };", "S s; s.color = 1;", "no member named 'color' in 'S'; did you mean 'colour'"},
        {"", "int a; float a;", "redefinition of 'a'"}, {"void f() {} void f() {}", "", "redefinition of 'f'"},
        {"int f(); float f();", "", "differ only in their result"},
        {"struct S { int a; static int f() { return a; } };", "", "not a non-static method"},
        {"void f();", "f();", "never defined"});
}

Test(sema_errors, types) {
    EXPECT_MISTAKES(
        {"", "float3 v = float2(1, 2);", "cannot convert from 'float2' to 'float3'"},
        {"", "float4 v = float4(1, 2, 3);", "too few elements"}, {"", "int a[2] = {1, 2, 3};", "too many elements"},
        {"", "int n = 2; int a[n];", "not a constant"}, {"", "int a[2]; a[2] = 0;", "out of bounds"},
        {"", "float2 v; v.z = 1;", "out of range"}, {"", "float x = 1; x = x << 1;", "invalid operands"},
        {"", "bool2 b = true; b = b && b;", "use 'and'"}, {"", "bool2 b = true; if (b) {}", "must be a scalar"},
        {"struct A { int x; }; struct B { int x; };", "A a; B b = a;", "cannot convert"},
        {"enum class E { X };", "int i = E::X;", "cannot convert"}, {"struct S { S inner; };", "", "incomplete"},
        {"struct S { float f : 3; };", "", "must be an integer"}, {"", "float16_t h;", "-enable-16bit-types"});
}

Test(sema_errors, modifiers) {
    EXPECT_MISTAKES(
        {"", "row_major float x;", "only to matrices"}, {"", "unorm int x;", "only to floats"},
        {"", "groupshared int x;", "only on globals"}, {"void f(const out int x) { x = 1; }", "", "const here"},
        {"void f(out int x = 1) {}", "", "default argument"}, {"globallycoherent Texture2D t;", "", "can be written"});
}

Test(sema_errors, writes) {
    EXPECT_MISTAKES(
        {"", "const float2 a = 1; a.x = 2;", "const"}, {"float scale;", "scale = 2;", "set by the application"},
        {"", "float2 v; v.xx = 1;", "repeats a component"}, {"void f(out int a) { a = 1; }", "f(1);", "read-only"},
        {"struct S { int a; void f() const { a = 1; } };", "", "const"});
}

Test(sema_errors, control_flow) {
    EXPECT_MISTAKES({"", "break;", "not in a loop"}, {"", "switch (1) { case 1: continue; }", "not in a loop"},
                    {"", "switch (1) { case 1: case 2 - 1: break; }", "duplicate case"},
                    {"", "return 1;", "must not return a value"}, {"int f() {}", "", "must return a value"},
                    {"", "discard;", "only a pixel shader"});
    expect_error("",
                 "int f(int x);\nint g(int x) { return f(x); }\nint f(int x) { return g(x); }\n"
                 "[numthreads(1, 1, 1)] void main() { f(1); }",
                 3, "recursive");
}

Test(sema_errors, a_failed_call_lists_its_candidates) {
    hlslc_result *result = try_compile("", "struct S { int x; }; void f(float3 v) {} void f(S s, int i) {}\n"
                                           "[numthreads(1, 1, 1)] void main() { f(float2(1, 2)); }");
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), "no matching function for call to 'f'",
                "no conversion between 'float2' and 'float3' for argument 1", "it takes 2 arguments, not 1");
    hlslc_result_free(result);
    EXPECT_MISTAKES({"void f(int a, float b) {} void f(float a, int b) {}", "f(1, 1);", "ambiguous"});
}

Test(sema_errors, templates) {
    EXPECT_MISTAKES({"template <typename T> struct B { T x; };", "B<1> b;", "must be a type"},
                    {"template <typename T> void f(T a, T b) {}", "f(1u, 1.0f);", "no matching function"},
                    {"template <int N> struct Deep { Deep<N + 1> next; }; Deep<0> d;", "", "limit"},
                    {"_Static_assert(sizeof(int) == 8, \"wide\");", "", "static assertion failed: wide"});
}

Test(sema_errors, a_decoration_that_cannot_be_kept_gets_a_warning) {
    expect_warning("", "[numthreads(1, 1, 1)] void main() {\n[[vk::ext_decorate(0)]] float x = 1; }", 2, "is ignored");
}

Test(sema_errors, lines_that_end_in_cr_alone_are_named_as_the_cause) {
    expect_error("", "// comment\r[numthreads(1, 1, 1)] void main() { missing; }\r", 2, "missing");
}
