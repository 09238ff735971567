// -Zi and -fspv-debug. What source-level debug information says of variables is held by tests/random/debugging_test.c.
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/shell.h"
#include "tests/support/stripped.h"

TestSuite(debug, IN_SCRATCH_FOLDER);

static const char *const levels[] = {"-O0", "-O3", "-Os"};

// Each module is validated as it is written. A line must exist in the file that it names.
Test(debug, lines_of_real_shaders_lie_in_their_files) {
    write_file("lines.awk", "$3 == \"OpString\" { path = substr($4, 2, length($4) - 2); lines[$1] = 0\n"
                            "                   while ((getline text < path) > 0) lines[$1]++\n"
                            "                   close(path) }\n"
                            "$1 == \"OpLine\" { seen++; wrong += $3 < 1 || $3 > lines[$2] }\n"
                            "END { exit wrong > 0 || seen == 0 }\n");
    must_run("cp \"$SOURCE_ROOT\"/bench/shaders/* .");
    for (size_t i = 0; i < sizeof levels / sizeof levels[0]; i++)
        must_run("grep -v '^#' manifest.txt | while read -r arguments; do\n"
                 "    hlslc $arguments %s -Zi | awk -f lines.awk || { echo $arguments; exit 1; }\n"
                 "done",
                 levels[i]);
}

Test(debug, each_part_includes_those_before_it_at_every_level) {
    write_file("shade.h", "// a header\nfloat shade(float x) {\n    return sin(x);\n}\n");
    write_file("a.hlsl",
               "#include \"shade.h\"\nfloat4 main(float x : X) : SV_Target {\n    return cos(shade(x));\n}\n");
    for (size_t i = 0; i < sizeof levels / sizeof levels[0]; i++) {
#define COMPILE_WITH(flags) must_run("hlslc -T ps_6_2 a.hlsl %s " flags, levels[i])
        expect_text(COMPILE_WITH(""), "!OpString", "!OpLine");
        expect_text(COMPILE_WITH("-fspv-debug=file"), "OpSource HLSL 620", "\"a.hlsl\"", "\"shade.h\"", "OpName %main",
                    "!a header", "!OpLine");
        expect_text(COMPILE_WITH("-fspv-debug=source -fspv-debug=file"), "a header", "return cos", "!OpLine");
        expect_text(COMPILE_WITH("-fspv-debug=line"), "a header");
        cr_expect_str_eq(COMPILE_WITH("-Zi | awk '/OpString/ { path[$1] = $4 } /OpLine/ { place = path[$2] $3 } "
                                      "/ Sin | Cos / { print $6, place }' | sort"),
                         "Cos \"a.hlsl\"3\nSin \"shade.h\"3\n");
    }
}

Test(debug, a_source_larger_than_one_instruction_is_kept_whole) {
    must_run(
        "{ yes '// \xC3\xA9\xC3\xA9\xC3\xA9' | head -n 70000; echo '[numthreads(1, 1, 1)] void main() {}'; } >a.hlsl");
    must_run("hlslc -T cs_6_0 a.hlsl -Zi -Fo a.spv && spirv-val a.spv && spirv-dis a.spv | grep OpSourceContinued");
    cr_expect_str_eq(must_run("grep -ao '\xC3\xA9' a.spv | wc -l"), "210000\n");
}

Test(debug, a_zero_byte_in_a_comment_does_not_cut_the_source_short) {
    must_run("printf '// a\\0b\\n[numthreads(1, 1, 1)] void main() {} // the end\\n' >a.hlsl");
    expect_text(must_run("hlslc -T cs_6_0 a.hlsl -Zi"), "// a b", "the end");
}

// ---- Source-level debug information

#define RICH "-fspv-debug=vulkan-with-source"

static ModuleWords read_module(const char *stem, unsigned number, uint32_t *room, size_t room_count) {
    char path[64];
    (void)snprintf(path, sizeof path, "%s%u.spv", stem, number);
    FILE *file = fopen(path, "rb");
    cr_assert(file != NULL, "%s is missing", path);
    size_t count = fread(room, sizeof *room, room_count, file);
    cr_assert(fclose(file) == 0 && count > 0 && count < room_count);
    return (ModuleWords){room, count};
}

static size_t find_change(const char *stem, unsigned number) {
    static uint32_t rooms[2][1 << 20];
    ModuleWords plain = read_module("plain", number, rooms[0], sizeof rooms[0] / sizeof(uint32_t));
    return find_change_by_debug_information(plain,
                                            read_module(stem, number, rooms[1], sizeof rooms[1] / sizeof(uint32_t)));
}

// Validates the module with debug information, and returns it as text.
static const char *describe_unchanged(const char *arguments) {
    must_run("hlslc %s -Fo plain1.spv && hlslc %s " RICH " -Fo rich1.spv", arguments, arguments);
    cr_expect_eq(find_change("rich", 1), 0, "%s", arguments);
    return must_run("spirv-dis rich1.spv");
}

Test(debug, real_shaders_strip_to_the_plain_module) {
    must_run("cp \"$SOURCE_ROOT\"/bench/shaders/* .");
    for (size_t i = 0; i < sizeof levels / sizeof levels[0]; i++) {
        must_run("grep -v '^#' manifest.txt | grep . | awk '{ print $0, \"%s -Fo plain\" NR \".spv\";"
                 " print $0, \"%s -Zi -Fo lines\" NR \".spv\"; print $0, \"%s " RICH " -Fo rich\" NR \".spv\" }' >jobs"
                 " && hlslc --batch jobs -j1",
                 levels[i], levels[i], levels[i]);
        unsigned count = (unsigned)strtoul(must_run("grep -c plain jobs"), NULL, 10);
        cr_assert(count > 30);
        for (unsigned number = 1; number <= count; number++) {
            cr_expect_eq(find_change("lines", number), 0, "shader %u with %s -Zi", number, levels[i]);
            cr_expect_eq(find_change("rich", number), 0, "shader %u with %s " RICH, number, levels[i]);
        }
    }
}

Test(debug, the_comparison_of_stripped_modules_sees_a_changed_operand) {
    write_file("a.hlsl", "float main(float x : X, float y : Y) : SV_Target { return x * y + Z; }\n");
    must_run("hlslc -T ps_6_0 a.hlsl -DZ=x -Fo plain1.spv && hlslc -T ps_6_0 a.hlsl -DZ=y " RICH " -Fo rich1.spv");
    cr_expect_neq(find_change("rich", 1), 0);
}

Test(debug, each_spelling_describes_variables_and_only_some_embed_the_source) {
    write_file("a.hlsl",
               "// a remark\nfloat4 main(float x : X) : SV_Target {\n    float y = x * x;\n    return y;\n}\n");
    static const struct {
        const char *arguments;
        bool embeds;
    } spellings[] = {
        {"-T ps_6_0 -fspv-debug=vulkan -Fo a.spv", false},
        {"-T ps_6_0 -fspv-debug=rich -Fo a.spv", false},
        {"-T ps_6_0 -fspv-debug=vulkan-with-source -Fo a.spv", true},
        {"-T ps_6_0 -fspv-debug=rich-with-source -Fo a.spv", true},
        {"-T ps_6_0 -fspv-debug=vulkan -Zi -Fo a.spv", true},
        {"--as=glslang -D -V -S frag -e main -gV -o a.spv", false},
        {"--as=glslang -D -V -S frag -e main -gVS -o a.spv", true},
    };
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++)
        expect_text(must_run("hlslc %s a.hlsl && spirv-dis a.spv", spellings[i].arguments),
                    "\"NonSemantic.Shader.DebugInfo.100\"", "DebugEntryPoint", "DebugFunctionDefinition",
                    "DebugLexicalBlock", "DebugLocalVariable", "OpString \"y\"", "DebugValue", "DebugLine", "!OpLine",
                    spellings[i].embeds ? "a remark" : "!a remark");
}

Test(debug, the_module_names_the_flags_to_compile_it_again_but_no_output) {
    write_file("a.hlsl", "float4 shade() : SV_Target { return X; }\n");
    must_run("hlslc -T ps_6_0 -E shade '-DX=1 + 2' " RICH " a.hlsl -Fo one.spv");
    must_run("hlslc -T ps_6_0 -E shade '-DX=1 + 2' " RICH " a.hlsl -Fo two.spv -Fe log && cmp one.spv two.spv");
    expect_text(must_run("spirv-dis one.spv"), "\"-T ps_6_0 -E shade " RICH " \\\"-DX=1 + 2\\\"\"");
}

Test(debug, a_named_flag_keeps_its_quotation_marks_and_backslashes) {
    write_file("a.hlsl", "float4 main() : SV_Target { return 1; }\n");
    must_run("hlslc -T ps_6_0 -I 'a\\b c\\' '-DFILE=\"x.h\"' " RICH " a.hlsl -Fo a.spv");
    expect_text(must_run("tr -d '\\0' <a.spv | grep -a -o -e '-I .*'"), "-I \"a\\b c\\\\\"", "\"-DFILE=\\\"x.h\\\"\"");
}

// Prints the line of each Sin, and those of the calls that it is inlined at.
static const char call_chain_script[] = "$3 == \"OpConstant\" { number[$1] = $5 }\n"
                                        "$6 == \"DebugInlinedAt\" { chain[$1] = \" \" number[$7] chain[$9] }\n"
                                        "$6 == \"DebugScope\" { calls = chain[$8] }\n"
                                        "$6 == \"DebugLine\" { line = number[$8] }\n"
                                        "$6 == \"Sin\" { print line calls }\n";

Test(debug, inlined_code_names_its_chain_of_calls) {
    write_file("chain.awk", call_chain_script);
    write_file("a.hlsl", "float inner(float x) {\n    return sin(x);\n}\n"
                         "float outer(float x) {\n    return inner(x + 1);\n}\n"
                         "float main(float x : X, float y : Y) : SV_Target {\n"
                         "    float first = outer(x);\n"
                         "    return first + inner(y);\n}\n");
    cr_expect_str_eq(must_run("hlslc -T ps_6_0 a.hlsl --inline=always -fspv-debug=vulkan | awk -f chain.awk"),
                     "2 5 8 7\n2 9 7\n");
}

Test(debug, the_members_of_a_local_struct_are_named_unless_another_has_its_layout) {
    write_file("a.hlsl", "struct Ray { float3 origin; float reach; };\n"
                         "struct Pair { int first, second; };\nstruct Span { int from, to; };\n"
                         "float main(int i : I) : SV_Target {\n"
                         "    Ray ray; ray.reach = i; Pair pair; pair.first = i; Span span; span.to = i;\n"
                         "    return ray.reach + pair.first + span.to;\n}\n");
    expect_text(describe_unchanged("-T ps_6_0 -O0 a.hlsl"), "OpMemberName %Ray 1 \"reach\"", "!OpName %Pair",
                "!OpName %Span", "OpString \"second\"");
}

Test(debug, what_only_a_debugger_needs_asks_for_no_capability) {
    write_file("a.hlsl", "struct Wide { double d; int64_t i; half h; float f; };\n"
                         "float main(float x : X) : SV_Target {\n"
                         "    Wide wide = {1, 2, 3, x};\n"
                         "    for (int i = 0; i < x; i++) { double unused = i; wide.f = sin(wide.f); }\n"
                         "    return wide.f;\n}\n");
    expect_text(describe_unchanged("-T ps_6_2 -enable-16bit-types a.hlsl"), "OpString \"double\"", "!Float64", "!Int64",
                "!Float16");
}

Test(debug, it_is_taken_wherever_the_plain_module_is) {
    write_file("lines.hlsl", "float4 main(float x : X) : SV_Target {\n#line 2000000000\n    float y = x * x;\n"
                             "#line 0 \"elsewhere.h\"\n    float z = y * y;\n    return z;\n}\n");
    write_file("library.hlsl",
               "RWStructuredBuffer<float> b;\nfloat f(float x) { float y = x * x; return y + sin(y); }\n"
               "[shader(\"compute\")] [numthreads(1, 1, 1)] void one() { b[0] = f(b[1]) + f(b[2]); }\n"
               "[shader(\"compute\")] [numthreads(1, 1, 1)] void two() { b[3] = f(b[4]) + f(b[5]); }\n"
               "export float three(float x) { return f(x); }\n");
    must_run("{ yes '// \xC3\xA9\xC3\xA9\xC3\xA9' | head -n 20000; name=$(head -c 70000 /dev/zero | tr '\\0' n);"
             " echo \"float main(float $name : X) : SV_Target { return $name; }\"; } >long.hlsl");
    static const char *const cases[] = {"-T ps_6_0 lines.hlsl",
                                        "-T ps_6_0 lines.hlsl -fspv-extension=SPV_KHR_multiview",
                                        "-T lib_6_3 library.hlsl -fspv-target-env=universal1.5", "-T ps_6_0 long.hlsl"};
    for (size_t level = 0; level < sizeof levels / sizeof levels[0]; level++) {
        for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
            char arguments[128];
            (void)snprintf(arguments, sizeof arguments, "%s %s", cases[i], levels[level]);
            describe_unchanged(arguments);
        }
    }
}

static const char named_buffers[] =
    "struct Light { float3 direction; float power; };\n"
    "cbuffer Frame { float4x4 view; float a, b, c, d; Light sun; };\n"
    "cbuffer Warm { float4 tint; };\ncbuffer Cold { float4 fog; };\n"
    "StructuredBuffer<Light> lights;\nRWStructuredBuffer<Light> copies;\n"
    "float4 main(float4 p : P) : SV_Target {\n"
    "    Light light = lights[0];\n    if (p.x > 0) light = copies[1];\n    copies[0] = light;\n"
    "    return mul(view, p) * a * b + c * d + sun.power + tint + fog;\n}\n";

Test(debug, the_smallest_module_gets_the_names_of_its_structs_and_members) {
    write_file("a.hlsl", named_buffers);
    expect_text(describe_unchanged("-T ps_6_0 -Os a.hlsl"), "\"type.Frame\"", "0 \"view\"", "1 \"a..d\"",
                "2 \"sun.power\"", "\"type.Warm|type.Cold\"", "0 \"tint|fog\"", "1 \"power\"");
    expect_text(must_run("hlslc -T ps_6_0 -Os --keep-members -Zi a.hlsl"), "2 \"b\"", "5 \"sun\"", "\"Light\"");
    expect_text(must_run("hlslc -T ps_6_0 -Os a.hlsl"), "!Name");
}

// Mesa 22 refuses the copy otherwise.
Test(debug, both_sides_of_a_logical_copy_are_named_alike) {
    write_file("a.hlsl", "struct Light { float3 direction; float power; };\n"
                         "RWStructuredBuffer<Light> lights;\ngroupshared Light cache[8];\n"
                         "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                         "    cache[i] = lights[i];\n    GroupMemoryBarrierWithGroupSync();\n"
                         "    lights[i] = cache[7 - i];\n}\n");
    const char *text = describe_unchanged("-T cs_6_0 -Os --keep-members -fspv-target-env=vulkan1.2 a.hlsl");
    expect_text(text, "OpCopyLogical");
    cr_expect_eq(count_occurrences(text, "1 \"power\""), 2, "%s", text);
}

Test(debug, without_optimization_the_parts_of_variables_have_the_signs_of_the_source) {
    write_file("a.hlsl", "struct Pair { int2 offset; uint mask; };\n"
                         "uint main(uint x : X) : SV_Target {\n"
                         "    Pair pair; int steps[3]; uint words[5];\n"
                         "    pair.offset = x; steps[x] = -1; words[x] = x;\n"
                         "    return pair.offset.x + steps[0] + words[0];\n}\n");
    expect_text(describe_unchanged("-T ps_6_0 -O0 a.hlsl"), "OpTypeStruct %v2int %uint", "OpTypeArray %int %uint_3",
                "OpTypeArray %uint %uint_5");
}

Test(debug, no_variable_is_shown_through_a_type_with_other_signs) {
    write_file("shown.awk", "$3 == \"OpString\" { text[$1] = $4 }\n"
                            "$6 == \"DebugInfoNone\" { none = $1 }\n"
                            "$6 == \"DebugGlobalVariable\" && $14 != none { print \"global\", text[$7] }\n"
                            "$6 == \"DebugLocalVariable\" { name[$1] = text[$7] }\n"
                            "$6 == \"DebugDeclare\" { print \"local\", name[$7] }\n");
    write_file("a.hlsl", "static int balance, debts[3]; static uint count;\n"
                         "[noinline] void owe(uint x) { balance -= x; debts[x] -= 1; count += x; }\n"
                         "uint main(uint x : X) : SV_Target {\n"
                         "    int steps[4]; uint words[4];\n"
                         "    steps[x] = -1; words[x] = x; owe(x); owe(x + 1);\n"
                         "    return steps[x / 2] + words[x / 3] + balance + debts[x / 4] + count;\n}\n");
#define LIST_SHOWN(level) must_run("hlslc -T ps_6_0 a.hlsl -fspv-debug=vulkan " level " | awk -f shown.awk")
    expect_text(LIST_SHOWN("-O0"), "local \"balance", "!global \"balance", "global \"count", "debts", "steps",
                "!words");
    expect_text(LIST_SHOWN("-O3"), "!global \"balance", "!debts", "!steps", "words");
}

// Were the unused `b` made one constant with the zero in `a`, the whole struct would be shown as zeros.
Test(debug, a_dropped_part_of_an_argument_or_a_result_is_not_shown_as_zero) {
    write_file("a.hlsl", "struct Pair { float a, b; };\nRWStructuredBuffer<float> data;\n"
                         "[noinline] void take(Pair given) { data[0] = given.a; }\n"
                         "[noinline] Pair give() { data[1] += 1; Pair made = {0, data[2]}; return made; }\n"
                         "[numthreads(1, 1, 1)] void main() {\n"
                         "#ifdef ARGUMENT\n    Pair one = {0, data[2]}, two = {0, data[3]};\n"
                         "    take(one);\n    take(two);\n"
                         "#else\n    Pair one = give(), two = give();\n"
                         "    data[4] = one.a;\n    data[5] = two.a;\n#endif\n}\n");
    expect_text(describe_unchanged("-T cs_6_0 a.hlsl -DARGUMENT"), "OpFunctionCall", "!OpConstantNull %Pair");
    expect_text(describe_unchanged("-T cs_6_0 a.hlsl"), "OpFunctionCall", "!OpConstantNull %Pair");
}

Test(debug, a_dropped_part_is_not_shown_as_zero_however_deep_it_lies) {
    write_file("shown.awk", "$3 == \"OpConstantNull\" { is_null[$1] }\n"
                            "$6 == \"DebugValue\" && $8 in is_null && NF == 9 { print \"whole\" }\n");
    write_file("a.hlsl", "struct A { float kept, dropped, also; }; struct B { A a; }; struct C { B b; };\n"
                         "struct D { C c; }; struct E { D d; }; RWStructuredBuffer<float> data;\n"
                         "[noinline] E give() { data[1] += 1; E e = {0, data[2], data[3]}; return e; }\n"
                         "[numthreads(1, 1, 1)] void main() {\n"
                         "    E one = give(); D two = give().d;\n"
                         "    data[4] = one.d.c.b.a.kept;\n    data[5] = two.c.b.a.kept;\n}\n");
    cr_expect_str_empty(must_run("hlslc -T cs_6_0 a.hlsl -fspv-debug=vulkan | awk -f shown.awk"));
}

// The address of `chosen[0]` is computed again for the store, in each case of a switch.
Test(debug, an_address_that_legalization_repeats_does_not_lead_back_to_its_line) {
    write_file("lines.awk", "$3 == \"OpConstant\" { number[$1] = $5 }\n"
                            "$6 == \"DebugLine\" && number[$8] > 2 { print number[$8] }\n");
    write_file("a.hlsl", "struct Pair { float a, b; }; RWStructuredBuffer<Pair> one, other; RWBuffer<float> data;\n"
                         "[numthreads(1, 1, 1)] void main() {\n"
                         "    RWStructuredBuffer<Pair> chosen = data[0] > 0 ? one : other;\n"
                         "    float x = chosen[0].a;\n"
                         "    data[1] = x;\n"
                         "    if (data[2] > 0) chosen[0] = (Pair)0; }\n");
    cr_expect_str_eq(must_run("hlslc -T cs_6_0 a.hlsl -fspv-debug=vulkan | awk -f lines.awk | uniq"), "3\n4\n5\n6\n");
}

// The first store goes while `this` is still a parameter, and with it the value that `counter` has at the second.
Test(debug, a_static_is_not_shown_once_a_store_through_a_parameter_has_gone) {
    write_file("a.hlsl", "RWStructuredBuffer<uint> data;\n"
                         "struct Counter { uint n; [noinline] void set(uint x) {\n"
                         "#ifdef OVERWRITTEN\n    n = x;\n#endif\n    n = x * x; } };\n"
                         "static Counter counter;\n"
                         "[noinline] void report() { data[counter.n] = 1; }\n"
                         "[numthreads(1, 1, 1)] void main() {\n"
                         "    counter.set(data[0]); report(); counter.set(data[1]); report(); }\n");
#define LIST_GLOBALS(flags) \
    must_run("hlslc -T cs_6_0 a.hlsl -fspv-debug=vulkan --passes=number-values,forward-memory " flags \
             " | grep DebugGlobalVariable")
    expect_text(LIST_GLOBALS(""), "%counter");
    expect_text(LIST_GLOBALS("-DOVERWRITTEN"), "!%counter");
}

Test(debug, an_unused_part_of_a_trimmed_result_has_no_value) {
    write_file("shown.awk", "$3 == \"OpString\" { text[$1] = $4 }\n"
                            "$6 == \"DebugLocalVariable\" { name[$1] = text[$7] }\n"
                            "$6 == \"DebugValue\" { print name[$7] }\n");
    write_file("a.hlsl",
               "struct Trio { float a, b, c; };\nRWStructuredBuffer<float> data;\n"
               "Trio give() { Trio made = {data[0], data[1], data[2]}; return made; }\n"
               "void ignore(float x) { data[4] += 1; }\n"
               "[numthreads(1, 1, 1)] void main() {\n"
               "    float unused = give().b, used = give().a;\n    ignore(unused);\n    data[3] = used;\n}\n");
    expect_text(must_run("hlslc -T cs_6_0 a.hlsl -O0 --passes=specialize -fspv-debug=vulkan | awk -f shown.awk"),
                "\"used\"", "!\"unused\"");
}

Test(debug, a_label_leads_past_the_declarations_of_the_case_before_it) {
    write_file("lines.awk", "$3 == \"OpConstant\" { number[$1] = $5 }\n"
                            "$6 == \"DebugLine\" && number[$8] > 2 { print number[$8] }\n");
    write_file("a.hlsl", "RWBuffer<uint> data;\n"
                         "[numthreads(1, 1, 1)] void main() { switch (data[0]) {\n"
                         "case 0: { float idle = 1; }\n"
                         "case 1: data[1] = 2; } }\n");
    cr_expect_str_eq(must_run("hlslc -T cs_6_0 a.hlsl -O0 -fspv-debug=vulkan | awk -f lines.awk | uniq"), "4\n");
}

// The two conditions become one, and the empty arm of the second is then also taken where the first is false.
Test(debug, an_arm_that_two_conditions_share_has_no_line) {
    write_file("lines.awk", "$3 == \"OpConstant\" { number[$1] = $5 }\n"
                            "$6 == \"DebugLine\" { print \"line\", number[$8] }\n");
    write_file("a.hlsl", "RWBuffer<uint> data;\n"
                         "[noinline] float f(bool b) { data[1] = 1; if (data[0]) switch (0) {\n"
                         "case 0: if (b) {} else\n"
                         "    break;\n"
                         "case 1: return 0; }\n"
                         "return 0; }\n"
                         "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { f(i > 1); f(i > 2); }\n");
    expect_text(must_run("hlslc -T cs_6_0 a.hlsl -fspv-debug=vulkan | tee text | awk -f lines.awk"), "line 5",
                "!line 4");
    expect_text(read_file("text"), "OpLogical");
}

// The call has the first line of the code that it stands for, and may have changed any variable in memory.
Test(debug, the_results_of_outlined_code_do_not_lead_back_to_its_first_line) {
#define MIX "switch (n & 3) { case 0: data[1] = sin(a); case 1: a = exp(a) * data[n]; n = log(a) + tan(a); }\n"
    write_file("a.hlsl", "RWStructuredBuffer<float> data;\n"
                         "[numthreads(1, 1, 1)] void main() {\n"
                         "float a = data[0]; int n = data[1];\n" MIX "if (a > data[3])\n" MIX "data[n] = a; }\n");
    cr_expect_str_eq(must_run("hlslc -T cs_6_0 a.hlsl -Os -fspv-debug=vulkan | grep -A1 'OpFunctionCall %%_struct' | "
                              "grep -oE 'Debug[A-Za-z]+|OpCompositeExtract' | sort -u"),
                     "OpCompositeExtract\n");
}

// Splitting takes `inner` out of the rebuilt result, and no pass folds that.
Test(debug, a_struct_with_a_dropped_member_is_not_shown_whole) {
    write_file("shown.awk", "$4 == \"OpCompositeExtract\" || $3 == \"OpCompositeExtract\" { type[$1] = $4 }\n"
                            "$6 == \"DebugValue\" && $8 in type { print type[$8] }\n");
    write_file("a.hlsl", "struct Inner { float a, b, c; }; struct Outer { Inner inner; float x, y; };\n"
                         "RWStructuredBuffer<float> data;\n"
                         "Outer give() { Outer made = {data[0], data[1], data[2], 1, 2}; return made; }\n"
                         "[numthreads(1, 1, 1)] void main() {\n"
                         "    Outer kept = give();\n    kept.x = data[5];\n    data[3] = kept.inner.a + kept.x;\n}\n");
    expect_text(must_run("hlslc -T cs_6_0 a.hlsl -O0 --passes=split-variables,mem2reg,specialize -fspv-debug=vulkan | "
                         "awk -f shown.awk"),
                "!struct", "!Inner");
}

Test(debug, an_object_follows_a_write_under_its_own_name) {
    write_file("shown.awk", "$3 == \"OpConstant\" { number[$1] = $5 }\n"
                            "$6 == \"DebugValue\" && number[$8] > 4 { shown = number[$8] }\n"
                            "$1 == \"OpImageWrite\" { print shown }\n");
    write_file("a.hlsl", "RWBuffer<uint> data;\nstruct Counter { uint n, m; void run(inout uint x); };\n"
                         "struct Pair : Counter { uint z; void reset() { n = 5; } };\nstatic Pair pair = {77, 1, 2};\n"
                         "void Counter::run(inout uint x) {\n    data[1] = 2;\n    pair.reset();\n    data[0] = 1;\n}\n"
                         "[numthreads(1, 1, 1)] void main() { pair.run(pair.m); }\n");
    cr_expect_str_eq(must_run("hlslc -T cs_6_0 a.hlsl -fspv-debug=vulkan | awk -f shown.awk"), "77\n5\n");
}

// The two insertions become one after the join, and one of them is kept for that.
Test(debug, merged_tails_do_not_show_the_part_of_one_arm) {
    write_file("shown.awk", "$3 == \"OpConstant\" { number[$1] = $5 }\n"
                            "$3 == \"OpPhi\" { is_joined = 1 }\n"
                            "$6 == \"DebugValue\" && is_joined { print \"shown\", number[$8] }\n");
    write_file("a.hlsl", "RWStructuredBuffer<uint3> data;\n[numthreads(1, 1, 1)] void main() {\n"
                         "    uint3 v = data[0];\n"
                         "    if (v.x > 0) { v.z = 77; data[1] = 0; } else { v.z = 55; }\n"
                         "    data[2].x = v.x + v.y;\n    data[3].x = v.z;\n    data[4].x = 0;\n}\n");
    expect_text(must_run("hlslc -T cs_6_0 a.hlsl -Os -fspv-debug=vulkan | "
                         "awk -f shown.awk"),
                "shown", "!shown 77", "!shown 55");
}
