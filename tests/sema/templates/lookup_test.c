// What names mean in templates, and in other code that is checked later than it was written.
#include "tests/support/run.h"

Test(lookup, a_template_does_not_see_later_names) {
    expect_body("static const int k = 1; typedef int Word; namespace unit { static const int k = 2; }"
                "namespace far { static const int other = 30; } static const int other = 3;"
                "namespace n { template <typename T> struct S { static const int a = k, b = unit::k, c = other;"
                "static const int d = sizeof(Word); };"
                "static const int k = 10; typedef int2 Word; namespace unit { static const int k = 20; }"
                "using far::other; }",
                "typedef n::S<int> S; output[0] = S::a; output[1] = S::b; output[2] = S::c; output[3] = S::d;", INTS(0),
                INTS(1, 2, 3, 4));
}

Test(lookup, later_overloads_are_found_only_through_dependent_arguments) {
    expect_body("namespace n { struct S { int x; }; template <typename T> int f(T) { return 1; } }"
                "template <typename T> int dependent(T t) { return f(t); }"
                "template <typename T> int qualified(T t) { return n::f(t); }"
                "template <int N> int independent() { n::S s = {N}; return f(s) + f((n::S)N); }"
                "int plain(n::S s) { return f(s); } namespace n { int f(S) { return 5; } }",
                "n::S s = {0}; output[0] = dependent(s); output[1] = qualified(s); output[2] = independent<1>();"
                "output[3] = plain(s);",
                INTS(0), INTS(5, 1, 2, 1));
}

Test(lookup, arguments_bring_the_namespaces_of_their_bases_and_template_arguments) {
    expect_body("template <typename T> struct Box { T item; };"
                "namespace n { struct S { int x; }; int f(S s) { return 1; } int f(Box<S> b) { return 2; } }"
                "struct D : n::S {};",
                "output[0] = f((D)0); output[1] = f((Box<n::S>)0);", INTS(0), INTS(1, 2));
}

Test(lookup, only_a_dependent_base_is_passed_over) {
    expect_body(
        "static const int k = 1; template <typename T> struct Base { static const int k = 2; typedef int T2; };"
        "template <typename T> using Named = Base<T>;"
        "template <typename T> struct A : Named<T> { int f() { return k * 100 + this.k * 10 + A::k; } };"
        "template <typename T> struct B : Base<int> { static int f() { return k; } };"
        "template <int N> struct C { static const int m = N; struct In : Base<int[m]> { static const int v = k; }; };"
        "template <> struct A<float> : Base<float> { static int f() { return k; } };",
        "A<int> a; output[0] = a.f(); output[1] = B<int>::f(); output[2] = C<1>::In::v; output[3] = A<float>::f();",
        INTS(0), INTS(122, 2, 1, 2));
}

Test(lookup, the_parser_passes_over_a_dependent_base_too) {
    expect_body("static const int size = 6; template <typename T> struct Base { typedef int size; };"
                "template <typename T> struct Derived : Base<T> { static int f() { return (size) - 2; } };",
                "output[0] = Derived<int>::f();", INTS(0), INTS(4));
}

Test(lookup, an_unseen_declaration_is_pointed_out) {
    hlslc_result *result =
        try_compile("", "template <typename T> struct Base { int x; };"
                        "template <typename T> struct D : Base<T> { int f() { return x + later(T(1)); } };"
                        "int later(int v) { return v; } [numthreads(1, 1, 1)] void main() { D<int> d; d.f(); }");
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), "undeclared identifier 'x'", "needs 'this.'",
                "undeclared identifier 'later'", "declared only later");
    hlslc_result_free(result);
}

Test(lookup, the_bodies_of_instances_see_later_specializations) {
    expect_body(
        "template <typename T> struct Helper; template <typename T> int call(T t) { return Helper<T>::get(); }"
        "int early() { return call(1.0f); } static int initialized = call(1u) + input[0];"
        "template <> struct Helper<float> { static int get() { return 7; } };"
        "template <> struct Helper<uint> { static int get() { static int count = input[0]; return ++count; } };",
        "output[0] = early(); output[1] = initialized;", INTS(3), INTS(7, 7));
}

Test(lookup, a_plain_body_sees_nothing_later) {
    expect_body("template <typename T> struct Kind { static const int v = 1; }; static const int k = 2;"
                "namespace n { int f() { int g(); return Kind<int[2]>::v * 100 + k * 10 + g(); }"
                "static const int k = 9; int g() { return 3; } }"
                "template <typename T> struct Kind<T[2]> { static const int v = 9; };",
                "output[0] = n::f();", INTS(0), INTS(123));
}

// Some of these bodies are checked in place, and others at the end of the unit.
Test(lookup, statics_keep_their_order_among_templates) {
    expect_body(
        "static int count = input[0]; template <typename T> T next() { return ++count; }"
        "static const int first = next<int>(); int plain() { return ++count; } static const int second = plain();"
        "int kept() { static int copy = second * 10; return copy++; } static int third = kept() + next<int>();",
        "output[0] = first; output[1] = second; output[2] = third; output[3] = kept();", INTS(3), INTS(4, 5, 56, 51));
}

Test(lookup, a_body_waits_for_a_template_of_its_buffer) {
    expect_body("template <typename T> struct Kind { static const int v = 1; };"
                "cbuffer Frame { template <typename T> int get() { return Kind<T>::v; }"
                "namespace n { int plain() { return get<int>(); } } }"
                "template <> struct Kind<int> { static const int v = 2; };",
                "output[0] = n::plain();", INTS(0), INTS(2));
}

Test(lookup, a_body_learns_what_a_later_definition_does) {
    expect_body(
        "template <typename T> struct Unused {}; groupshared uint total;"
        "struct Adder { void add(inout uint sum); }; void twice(inout uint sum) { Adder a; a.add(sum); a.add(sum); }"
        "void again(inout uint sum) { twice(sum); } void Adder::add(inout uint sum) { InterlockedAdd(sum, 2); }",
        "total = input[0]; again(total); output[0] = total;", INTS(3), INTS(7));
}

Test(lookup, a_default_argument_means_what_it_meant_where_it_was_written) {
    expect_body("static const int k = 1; namespace n { int f(int x = k) { return x; } static const int k = 2; }"
                "template <typename T> T g(T x = T(3)); template <typename U> U g(U x) { return x; }",
                "output[0] = n::f(); output[1] = g<int>();", INTS(0), INTS(1, 3));
}

Test(lookup, a_parameter_sees_those_before_it) {
    expect_body("static int4 a; template <typename T> int f(T a, __decltype(a) b) { return sizeof(b); }",
                "output[0] = f(int2(1, 2), 3);", INTS(0), INTS(8));
}

Test(lookup, a_used_namespace_appears_where_it_meets_its_user) {
    expect_body("namespace a { static const int k = 1, only = 3; }"
                "namespace b { static const int k = 2; int f() { using namespace a; return k * 10 + only; } }",
                "output[0] = b::f();", INTS(0), INTS(23));
    expect_error("", "namespace a { static int k; } static int k; using namespace a;\nint f() { return k; }", 2,
                 "'k' is ambiguous");
}

Test(lookup, an_alias_does_not_see_itself) {
    expect_body("template <typename T, int N> using Row = vector<T, N>;"
                "namespace n { template <typename T> using Row = Row<T, 3>; }",
                "output[0] = sizeof(n::Row<int>);", INTS(0), INTS(12));
}

Test(lookup, empty_template_arguments_rule_out_plain_functions) {
    expect_body("template <typename T> int f(T) { return 1; } int f(int) { return 2; }"
                "struct S { template <typename T> int m(T) { return 3; } int m(int) { return 4; } };",
                "S s; int x = 0; output[0] = f<>(x); output[1] = f(x); output[2] = s.m<>(x); output[3] = s.m(x);",
                INTS(0), INTS(1, 2, 3, 4));
}

Test(lookup, a_name_in_parentheses_is_not_sought_through_arguments) {
    expect_body(
        "namespace n { struct S { int x; }; int f(S) { return 1; } } template <typename T> int f(T) { return 2; }",
        "n::S s = {0}; output[0] = f(s); output[1] = (f)(s); output[2] = (max)(3, 4);", INTS(0), INTS(1, 2, 4));
}

Test(lookup, a_method_hides_its_twin_that_using_brings_from_a_base) {
    expect_body(
        "struct A { int f(int); int f(float) { return 5; } }; struct B : A { using A::f; int f(int) { return 2; } };"
        "struct C : B { int f(float) { return 3; } using B::f; }; int A::f(int) { return 1; }",
        "B b; C c; int x = 0; output[0] = b.f(x); output[1] = b.A::f(x); output[2] = b.f(1.0f);"
        "output[3] = c.f(x); output[4] = c.f(1.0f);",
        INTS(0), INTS(2, 1, 5, 2, 3));
}

Test(lookup, a_name_that_nothing_declares_is_reported_without_an_instance) {
    expect_error("-T lib_6_3", "static const float gain = 2;\ntemplate <typename T> T f(T x) { return x * gian; }", 2,
                 "did you mean 'gain'");
    expect_error("-T lib_6_3", "template <typename T> struct S {\nColour c; };", 2, "undeclared");
    expect_compiles("", "template <typename T> struct S : T { using T::inherited; uint f(struct Later a, T x) {"
                        "RAY_FLAG flags = RAY_FLAG_NONE; return found_by_argument(x) + inherited + below + x.any +"
                        "T::other; } uint below; }; [numthreads(1, 1, 1)] void main() {}");
}
