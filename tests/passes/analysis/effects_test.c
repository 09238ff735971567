// Memory is touched as the source touches it, and nothing stands in a loop's step that may not.
#include <stdio.h>

#include "base/list.h"
#include "tests/support/run.h"

static const char *optimized(const char *declarations, const char *body) {
    char source[2048];
    (void)snprintf(source, sizeof source,
                   "RWStructuredBuffer<uint> data; %s\n[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { %s }",
                   declarations, body);
    return disassembly_of("-Os", source);
}

Test(effects, a_loop_that_waits_stays) {
    const char *const flags[] = {"globallycoherent RWBuffer<uint> flags;", "globallycoherent RWTexture1D<uint> flags;",
                                 "globallycoherent RWStructuredBuffer<uint> flags;", "groupshared uint flags[8];"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        expect_text(optimized(flags[i], "flags[i] = 0; while (flags[i] == 0) {} data[0] = 1;"), "OpLoopMerge",
                    "OpIEqual");
        expect_text(optimized(flags[i], "flags[i] = 0; uint seen; do seen = flags[i] + 1; while (seen == 1);"),
                    "OpLoopMerge");
    }
}

Test(effects, a_wait_stays_in_and_through_a_function) {
    const char *functions =
        "globallycoherent RWBuffer<uint> flags;\n"
        "[noinline] bool is_set(globallycoherent RWBuffer<uint> b, uint at) { return b[at] != 0; }\n"
        "[noinline] void await(uint at) { while (!is_set(flags, at)) {} }\n"
        "[noinline] void await_two(uint at) { await(at); await(at + 1); }\n";
    expect_text(optimized(functions, "await_two(i); await_two(i * 2);"), "OpLoopMerge", "OpImageRead");
}

#define BUFFER "RWStructuredBuffer<uint> "
#define AWAIT "void await(globallycoherent " BUFFER "b) { while (b[0] == 0) {} }"
#define HOLDER "struct Holder { uint n; " BUFFER "plain; globallycoherent " BUFFER "b; };"

// Without the decoration, a driver could drop the loop as well.
Test(effects, a_resource_that_is_awaited_as_coherent_becomes_so) {
    static const char *const cases[][2] = {
        {AWAIT, "await(flags);"},
        {"[noinline] " AWAIT, "await(flags);"},
        {AWAIT "void pass(" BUFFER "b) { await(b); }", "pass(flags);"},
        {AWAIT "template <typename T> void pass(T b) { await(b); }", "pass(flags);"},
        {AWAIT "void pass(" BUFFER "); void first() { pass(flags); } void pass(" BUFFER "b) { await(b); }", "first();"},
        {AWAIT, BUFFER "all[2] = {flags, flags}; await(i > 0 ? all[0] : flags);"},
        {AWAIT "void give(out " BUFFER "b) { b = flags; }", BUFFER "got; give(got); await(got);"},
        {"void await(globallycoherent " BUFFER "b = flags) { while (b[0] == 0) {} }", "await();"},
        {"globallycoherent " BUFFER "give() { return flags; }", "while (give()[0] == 0) {}"},
        {"", "globallycoherent " BUFFER "b = flags; while (b[0] == 0) {}"},
        {HOLDER, "Holder h = {1, data, flags}; while (h.b[0] == 0) {} h.plain[1] = 1;"},
        {HOLDER, "Holder h; h.plain = data; h.b = flags; while (h.b[0] == 0) {} h.plain[1] = 1;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[1024];
        (void)snprintf(source, sizeof source,
                       BUFFER "data, flags; %s\n"
                              "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { %s data[0] = 1; }",
                       cases[i][0], cases[i][1]);
        expect_text(disassembly_of("-O3", source), "OpLoopMerge", "%flags Coherent", "!%data Coherent");
    }
    expect_text(optimized("RWBuffer<uint> flags; void await(globallycoherent RWBuffer<uint> b) { while (!b[0]) {} }",
                          "await(flags);"),
                "OpLoopMerge", "Coherent");
    expect_text(disassembly_of("-T cs_6_6", HOLDER "[numthreads(1, 1, 1)] void main() {\n"
                                                   "Holder h; h.b = ResourceDescriptorHeap[0]; while (!h.b[0]) {} }"),
                "OpLoopMerge", "Coherent");
}

Test(effects, a_loop_that_only_reads_goes) {
    expect_text(
        optimized("groupshared uint s[8];", "s[i] = i; uint sum = 0; for (uint k = 0; k < i; k++) sum += s[k];"),
        "!OpLoopMerge");
    expect_text(optimized("RWBuffer<uint> plain;", "while (plain[i] == 0) {}"), "!OpLoopMerge");
}

Test(effects, a_store_after_a_wait_is_not_taken_for_a_repetition) {
    cr_expect_eq(
        count_occurrences(optimized("groupshared uint s;", "s = 1; while (s == 1) {} s = 1; GroupMemoryBarrier();"),
                          "OpStore"),
        2);
}

Test(effects, volatile_shared_memory_is_read_each_time) {
    const char *module = optimized("volatile groupshared uint s;", "s = i; data[0] = s; data[1] = s;");
    cr_expect_eq(count_occurrences(module, " Volatile"), 3);
    cr_expect_eq(count_occurrences(module, "OpLoad"), 3);
    module = optimized("volatile groupshared uint s; [noinline] void twice(inout uint v) { v = 1; v = 2; }",
                       "twice(s); data[0] = s;");
    cr_expect_eq(count_occurrences(module, " Volatile"), 3);
}

Test(effects, the_length_of_a_buffer_is_asked_only_under_its_guard) {
    const char *module =
        optimized("ByteAddressBuffer bytes;", "uint size = 0; if (i > 3) bytes.GetDimensions(size); data[0] = size;");
    cr_assert_not_null(strstr(module, "OpSelectionMerge"));
    expect_text(strstr(module, "OpSelectionMerge"), "OpArrayLength");
}

Test(effects, shared_memory_is_passed_by_reference) {
    const char *source = "RWStructuredBuffer<uint4> data; groupshared uint4 lanes;\n"
                         "void set(inout uint4 v, uint i) { v[i] = i + 5; }\n"
                         "void set_through(inout uint4 v, uint i) { set(v, i); }\n"
                         "[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                         "    set_through(lanes, i);\n"
                         "    set(data[1], i);\n"
                         "    GroupMemoryBarrierWithGroupSync();\n"
                         "    data[0][i] = lanes[3 - i];\n"
                         "}";
    expect_output(source, UINTS(8, 7, 6, 5, 5, 6, 7, 8));
}

Test(effects, parts_that_lie_apart_are_passed_by_reference) {
    const char *source =
        "RWStructuredBuffer<uint2> data; struct Pair { uint low, high, step; }; groupshared Pair pair;\n"
        "void note(inout uint low, inout uint high, uint i) { if (i == 0) low = pair.step; if (i == 1) high = 9; }\n"
        "void put(inout uint2 v, uint i) { v[i] = data[1].x + i; }\n"
        "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
        "    pair.low = pair.high = 0; pair.step = 4;\n"
        "    GroupMemoryBarrierWithGroupSync();\n"
        "    note(pair.low, pair.high, i);\n"
        "    GroupMemoryBarrierWithGroupSync();\n"
        "    data[1] = uint2(pair.low, pair.high);\n"
        "    put(data[0], i);\n"
        "}";
    expect_output(source, UINTS(4, 5, 4, 9));
    expect_text(optimized("groupshared uint s[2]; void await(inout uint flag) { while (flag == 0) {} s[1] = 1; }",
                          "await(s[0]);"),
                "OpLoopMerge");
}

Test(effects, shared_memory_is_copied_where_the_callee_could_tell) {
    expect_body("groupshared uint s; uint peek() { return s; } uint bump(inout uint v) { v++; return peek(); }",
                "s = input[0]; output[0] = bump(s); output[1] = s;", UINTS(4), UINTS(4, 5));
    expect_body("groupshared uint s; void both(inout uint a, inout uint b) { a += 1; b += 10; }",
                "s = input[0]; both(s, s); output[0] = s;", UINTS(4), UINTS(14));
    expect_body("uint bump(inout uint v, RWStructuredBuffer<uint> b) { v++; return b[1]; }",
                "output[1] = input[0]; output[0] = bump(output[1], output);", UINTS(4), UINTS(4, 5));
}

Test(effects, a_method_reads_its_object_and_no_copy) {
    const char *source = "struct Cell { uint n; uint after_write(); }; STORAGE Cell cell;\n"
                         "uint Cell::after_write() { cell.n += 2; return n; }\n"
                         "RWStructuredBuffer<uint> data;\n"
                         "[numthreads(1, 1, 1)] void main() { cell.n = data[0] + 1; data[0] = cell.after_write(); }";
    expect_compute(source, .flags = "-DSTORAGE=static", .bindings = {{.expect = UINTS(3)}});
    expect_compute(source, .flags = "-DSTORAGE=groupshared", .bindings = {{.expect = UINTS(3)}});
    expect_text(optimized("struct Flag { uint n; void await() { while (n == 0) {} } }; groupshared Flag flag;",
                          "flag.n = i; flag.await();"),
                "OpLoopMerge");
}

Test(effects, an_object_by_reference_leaves_the_other_arguments_copies) {
    const char *source =
        "struct Cell { uint n; uint swap_in(out Cell other); void hand_on(); };\n"
        "RWStructuredBuffer<Cell> cells;\n"
        "uint Cell::swap_in(out Cell other) { other.n = 7; return n; }\n"
        "void ignore(inout uint n) { cells[2].n = 9; }\n"
        "void Cell::hand_on() { ignore(n); }\n"
        "[numthreads(1, 1, 1)] void main() { cells[1].n = cells[0].swap_in(cells[0]); cells[2].hand_on(); }";
    expect_compute(source, .bindings = {{.data = UINTS(1, 2, 3), .expect = UINTS(7, 1, 3)}});
}

Test(effects, a_step_may_discard) {
    const char *source = "bool alive(float x, float limit) { if (x > limit) discard; return x < 2; }\n"
                         "float4 main(float4 p : SV_Position) : SV_Target {\n"
                         "    float a = 0, b = 0;\n"
                         "    for (; a < 2; clip(3 - a - floor(p.x))) { a++; if (p.y > 9) continue; }\n"
                         "    do b++; while (alive(b, 5 - p.y));\n"
                         "    return a + b;\n"
                         "}";
    expect_render(source, .probes = {{0, 0, FLOATS(4)}, {1, 2, FLOATS(4)}, {2, 0, FLOATS(0)}, {0, 3, FLOATS(0)}});
    expect_compiles("-T ps_6_0 --inline=always", source);
}

Test(effects, a_step_may_never_end) {
    expect_compiles("",
                    "RWStructuredBuffer<uint> data; uint forever() { while (true) data[0]++; return 1; }\n"
                    "[numthreads(1, 1, 1)] void main() { for (uint i = 0; i < data[1]; i += forever()) data[2] = i; }");
}

Test(effects, a_loop_in_a_step_keeps_its_values) {
    expect_body("uint digits(uint n) { uint count = 1; while ((n /= 10) > 0) count++; return count; }",
                "uint sum = 0, i = 8; for (; i < input[0]; i += digits(i)) { if (i == 9) continue; if (i > 15) break; "
                "sum += i; }"
                "output[0] = sum; output[1] = i;",
                UINTS(100), UINTS(44, 16));
}

Test(effects, inlining_by_choice_stops_short_of_the_limit) {
    expect_compiles("", "RWStructuredBuffer<float4> data;\n"
                        "#define FOUR(M, n) M(n) M(n + 1) M(n + 2) M(n + 3)\n"
                        "#define SIXTEEN(M, n) FOUR(M, n) FOUR(M, n + 4) FOUR(M, n + 8) FOUR(M, n + 12)\n"
                        "#define MANY(M, n) SIXTEEN(M, n) SIXTEEN(M, n + 16) SIXTEEN(M, n + 32) SIXTEEN(M, n + 48)\n"
                        "#define ALL(M) MANY(M, 0) MANY(M, 64) MANY(M, 128) MANY(M, 192)\n"
                        "#define ARM(n) case n: return exp(v + (n)) * log(v.yzwx * (n)) - v;\n"
                        "#define USE(n) v = pick(n, v);\n"
                        "float4 pick(int which, float4 v) { switch (which) { ALL(ARM) } return v; }\n"
                        "[numthreads(1, 1, 1)] void main() { float4 v = data[0]; ALL(USE) data[0] = v; }");
}

Test(effects, an_unoptimized_access_has_one_chain) {
    const char *source = "RWStructuredBuffer<uint> data; [numthreads(1, 1, 1)] void main() { data[3] = 1; }";
    cr_expect_eq(count_occurrences(disassembly_of("-O0", source), "OpAccessChain"), 1);
}
