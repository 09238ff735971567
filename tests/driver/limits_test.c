// The limits of docs/limits.md that lie beyond the parser. The program runs with a 1 MB stack and 2 GB of memory.
#include "base/limits.h"
#include "base/text.h"
#include "tests/support/shell.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CONFINE "" // a sanitizer needs far more of both
#else
#define CONFINE "ulimit -s 1024; ulimit -v 2097152; "
#endif

TestSuite(limits, IN_SCRATCH_FOLDER);

static Arena arena;

#define FORMAT(...) arena_format(&arena, __VA_ARGS__)

// `pattern`, `count` times, with the turn's number from 1 in place of each '#', and the one before in place of '@'.
static const char *series(const char *pattern, int count) {
    Text text = {.arena = &arena};
    for (int turn = 1; turn <= count; turn++) {
        for (const char *next = pattern; *next != '\0'; next++) {
            if (*next == '#' || *next == '@')
                text_format(&text, "%d", *next == '#' ? turn : turn - 1);
            else
                text_append_bytes(&text, next, 1);
        }
    }
    return text_string(&text);
}

static ShellResult compile_confined(const char *flags, const char *declarations, const char *body) {
    write_file(
        "a.hlsl",
        FORMAT("RWStructuredBuffer<float> data;\n%s\n[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {\n"
               "float x = data[id];\n%s\ndata[id] = x; }\n",
               declarations, body));
    return run_shell(CONFINE "hlslc -T cs_6_0 -Os %s a.hlsl -Fo a.spv", flags);
}

static void expect_within(const char *flags, const char *declarations, const char *body) {
    ShellResult result = compile_confined(flags, declarations, body);
    cr_expect(result.status == 0, "status %d: %.300s", result.status, result.errors);
}

static void expect_beyond(const char *flags, const char *declarations, const char *body, const char *message) {
    ShellResult result = compile_confined(flags, declarations, body);
    cr_expect(strstr(result.errors, "hlslc: error") == NULL, "no place: %.300s", result.errors);
    cr_expect(result.status == 1 && strstr(result.errors, message) != NULL, "no '%s'; status %d: %.300s", message,
              result.status, result.errors);
}

Test(limits, the_deepest_expressions_compile) {
    expect_within("", "", FORMAT("x = %s x;", series("data[#] + ", LIMIT_EXPRESSION_DEPTH - 4)));
    expect_within("", "", FORMAT("%s x;", series("x += ", LIMIT_EXPRESSION_DEPTH - 4)));
    expect_within("", "", FORMAT("x = %s x %s;", series("sin(", LIMIT_NESTING - 1), series(")", LIMIT_NESTING - 1)));
    expect_beyond("", "", FORMAT("x = %s x;", series("x + ", 500000)), "deeper than the limit");
}

Test(limits, the_deepest_statements_compile) {
    expect_within("-Vd", "",
                  FORMAT("%s ;", series("if (data[#] > 0) data[id + #] = 0; else ", LIMIT_STATEMENT_DEPTH - 1)));
}

Test(limits, deep_control_flow_is_validated) {
    const char *chain = FORMAT("%s x = wrong(1, 2);", series("if (data[#] > 0) data[id + #] = 0; else ", 200));
    const char *nest = FORMAT("%s x += wrong(1, 2);", series("while (data[#] > x) ", 200));
    const char *wrong = "[[vk::ext_instruction(129)]] float wrong(uint a, uint b);"; // OpFAdd
    expect_beyond("-O0", wrong, chain, "the generated SPIR-V is invalid");
    expect_beyond("", wrong, nest, "the generated SPIR-V is invalid");
    expect_within("-O0", "float wrong(uint a, uint b) { return a + b; }", chain);
}

Test(limits, what_spirv_cannot_hold_is_an_error_in_the_source) {
    expect_beyond("-O0", FORMAT("float f(%s float last) { return last; }", series("float p#, ", 255)),
                  FORMAT("x = f(%s x) + f(%s x);", series("x, ", 255), series("#, ", 255)), "limit of 255 parameters");
    expect_beyond("-O0", FORMAT("cbuffer Wide { %s };", series("float m#; ", 16384)), "x = m1;",
                  "limit of 16383 members");
    expect_beyond("-O0", "", FORMAT("switch (id) { %s x++; }", series("case #: ", 16384)), "limit of 16383 cases");
    expect_beyond("", "", "float a[70000] = (float[70000])x; x = a[id];", "limit of 65535 words");
    expect_beyond("-O0", "",
                  FORMAT("%s x = %s x;", series("if (data[#] > 0) ", 200), series("data[#] > 0 ? data[id] : ", 900)),
                  "limit of 1023 branches");
}

Test(limits, templates_and_namespaces) {
    const char *countdown = "template <int N> float f() { return f<N - 1>(); } template <> float f<0>() { return 1; }";
    expect_within("", countdown, FORMAT("x = f<%d>();", LIMIT_TEMPLATE_DEPTH - 1));
    expect_beyond("", countdown, "x = f<-1>();", "templates are nested deeper");
    expect_beyond(
        "",
        "template <int N, int M> struct S { static const int v = S<N - 1, 2 * M>::v + S<N - 1, 2 * M + 1>::v; };"
        "template <int M> struct S<0, M> { static const int v = 1; };",
        "x = S<30, 0>::v;", "limit of 33554432 steps");
    const char *diamond =
        "namespace L# { using namespace N@; } namespace N# { using namespace N@; using namespace L#; }";
    expect_beyond("", FORMAT("namespace N0 {} %s", series(diamond, 100)), "x = N100::absent;", "'absent'");
    expect_beyond("", FORMAT("namespace N0 {} %s", series(diamond, 1000)), "x = N1000::absent;", "chained deeper");
}

Test(limits, deep_types_count_against_the_depth_of_templates) {
    const char *box = "template <typename T> struct B { typedef B self; };";
    const char *opening = series("B<", 250), *closing = series(" >", 250);
    expect_beyond("", FORMAT("%s template <int N> struct F : %s typename F<N + 1>::self %s {};", box, opening, closing),
                  "F<0> f;", "templates are nested deeper");
    expect_beyond("", FORMAT("template <int N> struct F { typedef typename F<N + 1>%s type; };", series("::self", 250)),
                  "F<0> f;", "templates are nested deeper");
    expect_within(
        "", FORMAT("%s typedef int T0; %s template <typename T> void f(T) {}", box, series("typedef B<T@> T#;", 30000)),
        "T29999 deep; f(deep);");
}

Test(limits, a_small_template_has_many_instances_and_a_large_one_few) {
    expect_within("", "template <int N> struct S { static const int v = N; };", series("S<#>::v;", 50000));
    const char *function = FORMAT("template <int N> float f(float v) { %s return v; }", series("v = v * v + N;", 1000));
    expect_within("", FORMAT("%s void unused(float x) { %s }", function, series("x = f<#>(x);", 100)), "");
    expect_beyond("", function, series("x = f<#>(x);", 20000), "limit of 33554432 steps");
    expect_beyond("", FORMAT("template <int N> struct S { %s };", series("float m#;", 10000)),
                  series("S<#> s#;", 20000), "limit of 33554432 steps");
}

Test(limits, lookups_among_thousands_of_candidates_are_few) {
    const char *overload = "struct S# { float v; }; float f(S# s) { return s.v; }";
    expect_within("", series(overload, 1000), series("x = f((S#)x);", 1000));
    expect_beyond("", series(overload, 20000), "", "limit of 33554432 steps");
    expect_beyond("",
                  FORMAT("template <int N, typename T> struct S; %s",
                         series("template <typename T> struct S<#, T> { T v; };", 5000)),
                  series("S<#, int> s#;", 5000), "limit of 33554432 steps");
    expect_beyond("",
                  FORMAT("namespace N { %s struct All : %s B0 {}; }", series("struct B@ { float m#; };", 20001),
                         series("B#, ", 20000)),
                  "", "limit of 33554432 steps");
}

Test(limits, an_error_stays_short) {
    const char *overloads = series("struct S# { float v; }; float f(S# s) { return s.v; }", 100);
    const char *errors = compile_confined("", overloads, "x = f(x);").errors;
    cr_expect_eq(count_occurrences(errors, "is not viable"), LIMIT_LISTED_CANDIDATES);
    expect_text(errors, "note: 36 more candidates");
    errors = compile_confined("", "", FORMAT("x = %s;", series("name", 100000))).errors;
    cr_expect_lt(strlen(errors), LIMIT_MESSAGE_SIZE + 1000);
    expect_text(errors, "error: use of undeclared identifier 'name", "...\n");
}

Test(limits, tokens_parameters_and_entry_points) {
    expect_beyond("", series(";;;;;;;;", LIMIT_TOKENS / 8), "", "limit of 8388608 tokens");
    const char *function = "float f(%s float last) { return last; }";
    expect_within("", FORMAT(function, series("float p#, ", LIMIT_PARAMETERS - 1)),
                  FORMAT("x = f(%s x);", series("x, ", LIMIT_PARAMETERS - 1)));
    expect_beyond("", FORMAT(function, series("float p#, ", LIMIT_PARAMETERS)), "", "limit of 1024 parameters");
    write_file("many.hlsl", series("[shader(\"compute\")] [numthreads(1, 1, 1)] void e#() {}", LIMIT_ENTRY_POINTS + 1));
    expect_text(run_shell("hlslc -T lib_6_3 many.hlsl").errors, "limit of 4096 entry points");
}

Test(limits, few_instructions_with_many_operands) {
    expect_beyond("", "struct S { float a[1000000]; };", series("{ S s = (S)x; x += s.a[#]; }", 200),
                  "limit of 16777216 operands");
    expect_beyond("", "",
                  FORMAT("%s switch (id) { %s } %s", series("float v# = 0;", 15000),
                         series("case #: v# = x; break;", 15000), series("x += v#;", 15000)),
                  "limit of 16777216 operands");
}

Test(limits, wide_structs_in_many_places) {
    const char *wide = FORMAT("struct S { %s };", series("float m#;", 10000));
    expect_beyond("-O3", FORMAT("%s RWStructuredBuffer<S> b;", wide),
                  FORMAT("S s = b[0]; %s", series("s.m# += x; b[#] = s;", 1000)), "limit of 4194303 ids");
    expect_beyond("", FORMAT("%s %s", wide, series("StructuredBuffer<S> b#;", 100)), "", "limit of 524288 members");
}

Test(limits, types_and_values) {
    const char *doubled = FORMAT("struct S0 { float a[1000]; }; %s", series("struct S# { S@ a, b; };", 14));
    expect_within("", doubled, FORMAT("S14 s = (S14)0; x = s%s[0];", series(".a", 15)));
    expect_beyond("", doubled, "S14 s = (S14)x;", "is built from more than the limit");
    expect_beyond("", FORMAT("struct S0 {}; %s", series("struct S# { S@ a, b; };", 60)), "", "limit of 65536 members");
    expect_within("", "struct Empty {}; struct S { Empty a[200000000]; };", "S s = (S)x;");
    expect_within("-O0",
                  FORMAT("struct S0 { float2x2 a; }; %s RWStructuredBuffer<S%d> deep;",
                         series("struct S# { S@ a; };", LIMIT_TYPE_DEPTH - 3), LIMIT_TYPE_DEPTH - 3),
                  FORMAT("deep[id]%s[1][0] = x;", series(".a", LIMIT_TYPE_DEPTH - 2)));
    expect_within("", "", "float a[100000000]; a[id] = x; x = a[id / 2];");
    expect_beyond("", "", "float a[2000000000][2000000000];", "array holds more than the limit");
    expect_beyond("", FORMAT("struct S0 { float a; }; %s", series("struct S# : S@ {};", 1000)), "",
                  "types are nested deeper");
    expect_beyond("", "struct S { float a[70000]; }; ByteAddressBuffer b;", "x = b.Load<S>(0).a[id];",
                  "can move at most 65536");
    expect_beyond("", "struct S { Texture2D t; SamplerState s; } r[70000];", "x = r[0].t.SampleLevel(r[0].s, x, 0).x;",
                  "too many parts");
    write_file("wide.hlsl", FORMAT("struct V { %s }; void main(V v) {}", series("float a# : A#; ", 5000)));
    expect_text(run_shell("hlslc -T vs_6_0 wide.hlsl").errors, "more than 4096 stage variables");
}

Test(limits, calls_that_double_stay_calls_unless_they_must_be_inlined) {
    const char *functions =
        FORMAT("float f0(float v) { return sin(v); } %s", series("float f#(float v) { return f@(f@(v)); }", 50));
    expect_within("", functions, "x = f50(x);");
    expect_beyond("--inline=always", functions, "x = f50(x);", "would take more than");
}

Test(limits, chains_of_calls) {
    const char *functions = FORMAT("float f0(float v) { return sin(v); } %s",
                                   series("[noinline] float f#(float v) { return f@(v) + #; }", 2 * LIMIT_CALL_DEPTH));
    expect_within("", functions, FORMAT("x = f%d(x);", LIMIT_CALL_DEPTH - 1));
    expect_beyond("", functions, FORMAT("x = f%d(x);", LIMIT_CALL_DEPTH), "calls are nested deeper");
}

Test(limits, default_arguments_that_double_are_refused) {
    const char *functions = series("float f#(float v = f@() + f@()) { return v; }", 50);
    expect_beyond("", FORMAT("float f0() { return 1; } %s", functions), "x = f50();", "grows past the limit");
}

Test(limits, a_long_loop_stays_a_loop_unless_it_must_be_unrolled) {
    expect_within("", "", "[unroll] for (uint i = 0; i < 2000000000; i++) x = sin(x);");
    const char *loop = "[unroll] for (int i = 0; i < %d; i++) x += t.Load(id, int2(i & 3, 0));";
    expect_within("", "Texture2D<float> t;", FORMAT(loop, LIMIT_UNROLLED_TURNS));
    expect_beyond("", "Texture2D<float> t;", FORMAT(loop, 2000000000), "must be a constant");
    expect_beyond(
        "", "Texture2D<float> t;",
        FORMAT("%s x += t.Load(id, (%s 0) & 3);", series("for (int i# = 0; i# < 2; i#++) ", 40), series("i# + ", 40)),
        "must be a constant");
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
// From the least memory in which the program starts, through each phase and SPIRV-Tools, to enough.
Test(limits, running_out_of_memory_is_an_error_wherever_it_happens) {
    compile_confined("", "", series("data[id + #] = sin(data[#]);", 1000));
    const char *outcomes = must_run("size=4000; until (ulimit -v $size; hlslc --version) >/dev/null 2>&1; do\n"
                                    "    size=$((size + 1000))\n"
                                    "done\n"
                                    "until (ulimit -v $size; hlslc -T cs_6_0 -O0 a.hlsl -Fc a.txt 2>&1); do\n"
                                    "    echo status $?; test ! -e a.txt && size=$((size + 1000)) || exit\n"
                                    "done");
    size_t failures = count_occurrences(outcomes, "status");
    cr_expect(failures > 4 && count_occurrences(outcomes, "out of memory\nstatus 1\n") == failures, "%s", outcomes);
}
#endif

Test(limits, a_response_file_may_not_name_itself) {
    write_file("flags", "@flags");
    expect_text(run_shell("hlslc @flags").errors, "more than 256 response files");
}
