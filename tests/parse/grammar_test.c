// The trees that expressions, statements and declarations become.
#include "tests/parse/harness.h"

Test(expressions, precedence_and_associativity_follow_c) {
    expect_statements("", "a = b += c || d && e | f ^ g & h == i < j << k + l * -m++;",
                      "(= a (+= b (|| c (&& d (| e (^ f (& g (== h (< i (<< j (+ k (* l (- (m ++))))))))))))))");
    expect_statements("", "a - b - c, d ? e : f ? g : h = 1;", "(, (- (- a b) c) (? d e (? f g (= h 1))))");
}

Test(expressions, suffixes_give_literals_their_type) {
    expect_statements("", "f(1, 1u, 1l, 1ull, 0xFFFFFFFFFu, 017, 0b11, 'A', true);",
                      "f(1 1uint 1int 1uint64 68719476735uint64 15 3 65uint 1bool)");
    expect_statements("", "f(1., .5f, 2e1h, 1.5L, 0x1.8p1, 1.#INF, \"a\\x41\" \"\\101\");",
                      "f(1.00 0.500float 20.0half 1.50double 3.00 inf 'aAA')");
    expect_diagnostics("int a = 1q, b = 09, c = 99999999999999999999;", "invalid suffix 'q'", "invalid digit '9'",
                       "too large");
}

Test(expressions, floats_are_rounded_correctly) {
    const SyntaxUnit *unit =
        parsed("double a = 0.1, b = 3.14159265358979323846, c = 1.17549435e-38, d = 123456.789e3;");
    const double expected[] = {0.1, 3.14159265358979323846, 1.17549435e-38, 123456.789e3};
    for (size_t index = 0; index < COUNT_OF(expected); index++)
        cr_expect(unit->declarations.items[0]->declarators.items[index].initializer->literal.real == expected[index]);
}

Test(expressions, a_literal_can_be_swizzled) {
    expect_statements("", "f(1.xxx, 1..rr, 0.5f.xx, 2u.x);", "f(1.xxx 1.00.rr 0.500float.xx 2uint.x)");
}

Test(expressions, parentheses_cast_only_around_a_type) {
    expect_statements("struct S {};",
                      "(S)-a; (b)-a; (float2(a, b)).x; (const int[2])a; (RAY_FLAG)a; static_cast<S>(a);",
                      "(cast `named S` (- a)); (- b a); `float2`(a b).x; (cast `int[2]` a); (cast `named RAY_FLAG` a); "
                      "(cast `named S` a)");
    expect_statements("struct S {};", "sizeof(S) + sizeof(a) + sizeof a;",
                      "(+ (+ (sizeof `named S`) (sizeof a)) (sizeof a))");
}

Test(names, a_variable_hides_a_type_until_its_block_ends) {
    expect_statements("typedef int T;", "{ int T; (T)-1; } (T)-1;", "{`int`T; (- T 1)}; (cast `named T` (- 1))");
    expect_statements("", "float3 vector; vector.x < 1; matrix m;", "`float3`vector; (< vector.x 1); `matrix`m");
}

Test(names, types_are_found_through_namespaces_bases_and_aliases) {
    const char *declarations = "namespace N { struct B { typedef int T; }; } struct D : N::B {}; using E = D;";
    expect_statements(declarations, "(E::T)-1; (B)-1; using namespace N; (B)-1;",
                      "(cast `named E::T` (- 1)); (- B 1); using namespace N; (cast `named B` (- 1))");
    expect_statements("", "vk::BufferPointer<int> p; Literal < 1;", "`vk::BufferPointer<`int`>`p; (< Literal 1)");
}

Test(names, an_angle_opens_arguments_only_after_a_template) {
    const char *declarations = "template <int N> int f(int x); struct S { template <int A, int B> void m(int); };";
    expect_statements(declarations, "f<1>(2); g(a < b, c > (d)); f<(1 > 2)>(3); s.m<1, 2>(3);",
                      "f<1>(2); g((< a b) (> c d)); f<(> 1 2)>(3); s.m<1,2>(3)");
    expect_statements("", "b.Load<float2>(0); v.x < float(1); t.template get<N>(); vk::RawBufferLoad<uint>(a);",
                      "b.Load<`float2`>(0); (< v.x `float`(1)); t.get<N>(); vk::RawBufferLoad<`uint`>(a)");
    expect_tree("Buffer<vector<unorm float, 2>> b;", "`Buffer<`vector<`float`,2>`>`b");
}

Test(names, modifier_words_can_be_names) {
    expect_statements("", "float sample, point = line; sample = linear + center; precise float precise;",
                      "`float`sample,point=line; (= sample (+ linear center)); `float`precise");
    const SyntaxUnit *unit = parsed(
        "struct payload {}; void f(inout payload p, in payload payload payload, out vertices float4 vertices[3]);");
    const SyntaxDeclarationList *parameters = &unit->declarations.items[1]->members;
    cr_expect(parameters->items[0]->type->modifiers == (MODIFIER_IN | MODIFIER_OUT));
    cr_expect(parameters->items[1]->type->modifiers == (MODIFIER_IN | MODIFIER_PAYLOAD));
    cr_expect(parameters->items[2]->type->modifiers == (MODIFIER_OUT | MODIFIER_VERTICES));
}

Test(types, built_in_names_have_many_spellings) {
    expect_tree("uint3 a; uint b; dword2 c; uint32_t4x3 d; min16float e; sampler f; float5 g; int const h;",
                "`uint3`a; `uint`b; `uint2`c; `uint4x3`d; `min16float`e; `SamplerState`f; `named float5`g; `int`h");
}

Test(statements, every_kind_keeps_its_parts) {
    expect_statements("", "[Unroll(2)] for (int i = 0; i < 2; i++) continue; for (;;) {}",
                      "@unroll(2) (for `int`i=0 (< i 2) (i ++) continue); (for _ _ _ {})");
    expect_statements("", "if (a) if (int b = c) discard; else return 1;", "(if a (if `int`b=c discard return 1) _)");
    expect_statements("", "do a; while (b); while (c) ;", "(do a b); (while c _)");
    expect_statements("", "switch (a) { case 1: default: break; } switch (a) case 2: b;",
                      "(switch a {case 1; case _; break}); (switch a {case 2; b})");
}

Test(declarations, annotations_follow_colons) {
    expect_tree("Texture2D t[] : register(T3[2], space1), u : register(space2); cbuffer C : register(ps, b1) { float x "
                ": packoffset(c2.z) : X; }",
                "`Texture2D`t[_]:t3/1,u:_0/2; cbuffer C:b1/0{`float`x:X:+40}");
    expect_tree("struct [raypayload] P { int a : read(caller) : write(miss); uint b : 3, : 2; };",
                "`@raypayload() struct P{`int`a; `uint`b:bits 3,_:bits 2}`");
    expect_tree("[[vk::binding(1, 2), X]] static [[y]] int a[2] = {1, {2},};",
                "@vk::binding(1 2) @x() @y() `int`a[2]={1 {2}}");
}

Test(declarations, records_enums_and_methods) {
    expect_tree(
        "struct A; interface I { void f(); }; class B : I { int operator[](int) const; } b; void B::f(void) {}",
        "`struct A`; `struct I{`void`f()_}`; `struct B`named I`{`int`operator[](`int`_)const_}`b; `void`B::f(){}");
    expect_tree("enum class E : uint { A = 1, B, }; typedef struct { int x; } T[2]; static_assert(1, \"m\");",
                "`enum class E`uint`{A=1,B}`; typedef `struct _{`int`x}`T[2]; assert 1 m");
}

Test(declarations, templates_and_specializations) {
    expect_tree("template <typename T = int, int N = 2> struct S { T a : N; }; template <> struct S<int, 1> {};",
                "template<T=`int`,`int`N=2> `struct S{`named T`a:bits N}`; template<> `struct S<`int`,1>{}`");
    expect_tree(
        "template <class T> struct S; template <class T> template <class U> typename T::V S<T>::f(U u = U(1)) {}",
        "template<T=_> `struct S`; template<T=_> template<U=_> `named T::V`S<`named T`>::f(`named U`u=`named U`(1)){}");
    test_options.language_version = 2018;
    expect_diagnostics("template <class T> struct S { int a : 1; int operator+(int); };", "templates need HLSL 2021",
                       "bit-fields need", "operators need");
}

Test(declarations, effects_and_subobjects_are_skipped) {
    const char *source = "SamplerState s { Filter = A; }; sampler t = sampler_state { Texture = <x>; }; float f < "
                         "string a = \"b\"; > = 1;\n"
                         "BlendState b { E[0] = true; }; technique10 T { pass { X(1); } } TriangleHitGroup g = { "
                         "\"a\", \"b\" }; int last;";
    expect_tree(source, "`SamplerState`s; `SamplerState`t; `float`f=1; `int`last");
    expect_diagnostics(source, "warning: effect state block ignored", "warning: effect technique ignored");
    expect_diagnostics("void f(NodeOutput<int> o) {}", "work graphs");
    expect_diagnostics("#include <dx/linalg.h>", "linear algebra is not supported");
}

Test(dialect, glslang_takes_looser_syntax) {
    const char *source = "layout(set = 1, push_constant) cbuffer { float float; } uniform sampler2D s { A = B; };";
    expect_diagnostics(source, "error");
    test_options.dialect = glslang_dialect;
    expect_tree(source, "@layout::set(1) @vk::push_constant() cbuffer {`float`float}; `SamplerState`s");
    cr_expect_str_empty(parse_diagnostics(source));
    expect_statements("", "int int; int = int(int) + (int);", "`int`int; (= int (+ `int`(int) int))");
}
