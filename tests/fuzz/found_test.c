// Faults that fuzzing has found, reduced and pinned.
#include <stdio.h>

#include "tests/support/compile.h"

#define COMPUTE "\n[numthreads(1, 1, 1)] void main() "

Test(found, an_invalid_module_is_traced_to_inline_spirv) {
    expect_error("-O0",
                 "RWBuffer<int4> result;\n[[vk::ext_builtin_input(24)]] static const int4 groups;" COMPUTE
                 "{ result[0] = groups; }",
                 2, "perhaps through inline SPIR-V");
    expect_error("-T ps_6_0", "[[vk::ext_decorate(20)]] float gain;\nfloat main() : SV_Target { return gain; }", 1,
                 "perhaps through inline SPIR-V");
}

Test(found, an_opcode_cannot_spill_into_the_length) {
    expect_error("", "[[vk::ext_instruction(-1)]] void odd(int a);" COMPUTE "{ odd(1); }", 1, "between 0 and 65535");
    expect_error("", "typedef vk::SpirvOpaqueType<65536> Odd;" COMPUTE "{ Odd odd; }", 1, "between 0 and 65535");
}

Test(found, a_buffer_pointer_may_be_unset_or_zero) {
    const char *holder = "struct Holder { vk::BufferPointer<uint> pointers[2]; uint count; }; RWBuffer<uint> result;";
    static const char *const bodies[] = {
        "{ Holder holder; holder.pointers[0].Get() = 1; }",
        "{ static Holder holder; result[0] = holder.count + holder.pointers[result[1]].Get(); }",
        "{ Holder holder = (Holder)0; result[0] = (uint64_t)holder.pointers[result[1]] == 0; }",
    };
    for (size_t i = 0; i < sizeof bodies / sizeof bodies[0]; i++) {
        char source[400];
        (void)snprintf(source, sizeof source, "%s" COMPUTE "%s", holder, bodies[i]);
        expect_compiles("", source);
        if (i == 2)
            expect_spirv("-Os", source, "OpConvertUToPtr", "!OpUndef");
    }
}

Test(found, a_pointer_to_a_matrix_of_integers_has_its_columns) {
    expect_spirv("-Os",
                 "cbuffer Pointers { vk::BufferPointer<uint3x2> pointer; };" COMPUTE
                 "{ pointer.Get() = uint3x2(1, 2, 3, 4, 5, 6); }",
                 "%v3uint %uint_1 %uint_3 %uint_5", "%v3uint %uint_2 %uint_4 %uint_6");
}

Test(found, wrong_declarations_get_an_error_with_a_place) {

    expect_error("", "RWStructuredBuffer<float4[]> rows;", 1, "must be a complete type");
    expect_error("-T vs_6_0", "\n[[vk::spvexecutionmode(15)]] void main() {}", 2, "through inline SPIR-V");
    expect_error("", "groupshared string s = \"a\";" COMPUTE "{\nprintf(s); }", 3, "must be a literal");
    expect_error("", "void say(string s) {}" COMPUTE "{\nsay(\"a\"); }", 3, "cannot be passed");
    expect_error("", "string name() { return \"a\"; }" COMPUTE "{\nname(); }", 3, "must be a literal");
    expect_error("", "struct S { auto member; };", 1, "cannot be 'auto'");
    expect_error("-T ps_6_0", "void main([[vk::location(0), vk::index(2)]] out float4 c : SV_Target) { c = 0; }", 1,
                 "must be 0 or 1");
    expect_error("-T lib_6_6", "[shader(\"pixel\")] void f() {}\n[shader(\"pixel\")] void f(float a : A) {}", 2,
                 "also called 'f'");
}
