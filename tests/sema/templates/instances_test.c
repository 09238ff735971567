// When instances are made, what their arguments are, and which definition they get.
#include <stdio.h>

#include "tests/support/run.h"

#define SAME \
    "template <typename A, typename B> struct Same { static const int v = 0; };" \
    "template <typename A> struct Same<A, A> { static const int v = 1; };"
#define WHEN \
    "template <bool B, typename T = void> struct When {}; template <typename T> struct When<true, T> { typedef T " \
    "type; };"
#define MAIN(body) "[numthreads(1, 1, 1)] void main() { " body " }"

Test(instances, are_made_only_when_they_must_be_complete) {
    expect_body(SAME
                "template <typename T> struct Broken { typename T::missing m; }; typedef Broken<int> Named;"
                "Named declared(Named n); template <typename T> Broken<T> make();"
                "template <typename T> struct Outer { struct Inner { typename T::missing m; }; static const int v = 2;"
                "static const int w; }; template <typename T> const int Outer<T>::w = T::missing;",
                "output[0] = Same<Named, __decltype(make<int>())>::v; output[1] = Outer<int>::v;", INTS(0), INTS(1, 2));
}

Test(instances, may_be_named_before_they_are_specialized) {
    expect_body("template <typename T> struct S { static const int v = 1; }; typedef S<int> A; typedef S<int2> B;"
                "template <> struct S<int> { static const int v = 2; };"
                "template <int N> struct S<vector<int, N> > { static const int v = 3; };",
                "output[0] = A::v; output[1] = B::v;", INTS(0), INTS(2, 3));
}

Test(instances, are_completed_for_the_built_ins) {
    expect_compute(
        "template <typename T> struct A { T x, y; }; template <typename T> struct B { T x, y; };"
        "RWStructuredBuffer<A<int> > output; ByteAddressBuffer input;" MAIN("output[0].y = input.Load<B<int> >(0).y;"),
        .bindings = {{.expect = INTS(0, 4)}, {.data = INTS(3, 4)}});
    expect_compiles("", "template <typename T> struct Node { vk::BufferPointer<Node<T> > next; T value; };"
                        "vk::BufferPointer<Node<int> > head;" MAIN("head.Get().next.Get().value = 1;"));
}

Test(instances, tell_const_from_plain) {
    expect_body(
        SAME "template <typename T> struct Strip { typedef T type; };"
             "template <typename T> struct Strip<const T> { typedef T type; };"
             "template <typename T> using Fixed = const T; template <typename T> int deduced(const T t) { return "
             "Same<T, int>::v; }",
        "const int c = 1; output[0] = Same<const int, int>::v; output[1] = Same<Fixed<const int>, const int>::v;"
        "output[2] = Same<Strip<const int[2]>::type, int[2]>::v; output[3] = deduced(c);",
        INTS(0), INTS(0, 1, 1, 1));
    expect_error("", "template <typename T> void set(int v) { T x = v;\nx = 1; }" MAIN("set<const int>(0);"), 2,
                 "const");
}

Test(instances, decltype_gives_the_declared_type_or_a_reference) {
    expect_body(SAME "struct S { int plain; static const int fixed = 1; };",
                "const S s = {0}; int a[2]; __decltype(a[0]) copy = 5; output[0] = Same<__decltype(s), const S>::v;"
                "output[1] = Same<__decltype(s.plain), int>::v; output[2] = Same<__decltype(S::fixed), const int>::v;"
                "output[3] = Same<__decltype(a[0]), int>::v; output[4] = Same<__decltype(a[0]), __decltype((copy))>::v;"
                "output[5] = Same<__decltype(S::plain), __decltype(S::fixed + copy)>::v; output[6] = copy;",
                INTS(0), INTS(1, 1, 1, 0, 1, 1, 5));
}

Test(instances, decltype_of_a_lane_is_a_reference) {
    expect_body(SAME,
                "int2 v; int a[1]; output[0] = Same<__decltype(v.x), __decltype(a[0])>::v;"
                "output[1] = Same<__decltype(v[0]), int>::v; output[2] = Same<__decltype(v.xx), int2>::v;",
                INTS(0), INTS(1, 0, 1));
}

Test(instances, take_the_most_specialized_definition_in_any_order) {
    expect_body(
        "template <typename T> struct Box {}; template <typename T> using Boxed = Box<T>;"
        "template <typename A, typename B> struct K { static const int v = 0; };"
        "template <typename A> struct K<Boxed<A>, Box<A> > { static const int v = 1; };"
        "template <typename A> struct K<A, A> { static const int v = 2; };"
        "template <typename A, typename B> struct K<Box<A>, B> { static const int v = 3; };"
        "template <typename A, typename B> static const int k = 0; template <typename A> static const int k<A, A> = 4;",
        "output[0] = K<Box<int>, Box<int> >::v; output[1] = K<int, int>::v; output[2] = K<Box<int>, int>::v;"
        "output[3] = k<int, int>;",
        INTS(0), INTS(1, 2, 3, 4));
}

Test(instances, take_the_outside_members_of_their_own_definition) {
    expect_body("template <typename T> struct S { static int f(); static const int k; struct In; };"
                "template <typename T> struct S<T[2]> { static int f(); };"
                "template <typename U> int S<U>::f() { return 1; } template <typename U> int S<U[2]>::f() { return 2; }"
                "template <typename U> const int S<U>::k = sizeof(U); template <> const int S<float>::k = 9;"
                "template <typename U> struct S<U>::In { static int g(); };"
                "template <typename U> int S<U>::In::g() { return sizeof(U); }",
                "output[0] = S<int>::f(); output[1] = S<int[2]>::f(); output[2] = S<int>::k; output[3] = S<float>::k;"
                "output[4] = S<int2>::In::g();",
                INTS(0), INTS(1, 2, 4, 9, 8));
}

Test(instances, take_the_outside_members_of_nested_templates) {
    expect_body("template <typename T> struct A { template <typename U> struct B { template <int N> static int f(); };"
                "template <typename U> static int g(U) { return 1; } };"
                "template <typename V> template <typename W> template <int M> int A<V>::B<W>::f() { return sizeof(V) * "
                "M + sizeof(W); }"
                "template <> template <typename U> int A<int>::g(U) { return 2; }",
                "output[0] = A<int>::B<int2>::f<10>(); output[1] = A<int>::g(0); output[2] = A<uint>::g(0);", INTS(0),
                INTS(48, 2, 1));
}

Test(instances, prototypes_find_their_own_definitions) {
    expect_body(WHEN "template <typename T> typename When<sizeof(T) == 4, int>::type f(T);"
                     "template <typename T> typename When<sizeof(T) != 4, int>::type f(T);"
                     "template <typename U> typename When<sizeof(U) != 4, int>::type f(U) { return 2; }"
                     "template <typename U> typename When<sizeof(U) == 4, int>::type f(U) { return 1; }",
                "output[0] = f(1u); output[1] = f(int2(1, 2));", INTS(0), INTS(1, 2));
}

Test(instances, duplicate_specializations_are_refused) {
    static const char *const duplicates[][2] = {
        {"template <> struct S<int> {};", "template <> struct S<int, void> {};"},
        {"template <typename T> struct S<T[2]> {};", "template <typename U> struct S<U[1 + 1], void> {};"},
        {"template <> int f<int>(int) { return 1; }", "template <> int f(int) { return 2; }"},
        {"template <> static const int v<int> = 1;", "template <> static const int v<int> = 2;"},
        {"", "template <typename U> int f(U) { return 3; }"},
    };
    for (size_t i = 0; i < sizeof duplicates / sizeof *duplicates; i++) {
        char source[512];
        (void)snprintf(source, sizeof source,
                       "template <typename T, typename = void> struct S; template <typename T> int f(T) { return 0; }"
                       "template <typename T> static const int v = 0; %s\n%s",
                       duplicates[i][0], duplicates[i][1]);
        expect_error("", source, 2, "redefinition");
    }
}

Test(instances, a_duplicate_is_seen_through_an_alias_in_its_condition) {
    expect_error("",
                 SAME WHEN
                 "template <typename T> struct Box {}; template <typename T> using Boxed = Box<T>;"
                 "template <typename T, typename U, typename = void> struct S;"
                 "template <typename T, typename U> struct S<T, U, typename When<Same<Box<T>, U>::v>::type> {};\n"
                 "template <typename A, typename B> struct S<A, B, typename When<Same<Boxed<A>, B>::v>::type> {};",
                 2, "redefinition");
}

Test(instances, a_definition_may_spell_its_condition_through_an_alias) {
    expect_body(SAME WHEN
                "template <typename T> struct Box {}; template <typename T> using Boxed = Box<T>;"
                "template <typename T> typename When<Same<Box<T>, Box<int> >::v, T>::type f(T x);"
                "template <typename U> typename When<Same<Boxed<U>, Box<int> >::v, U>::type f(U x) { return x + 1; }",
                "output[0] = f(input[0]);", INTS(4), INTS(5));
}

Test(instances, conditions_that_only_look_alike_are_no_duplicates) {
    expect_body(SAME WHEN
                "namespace a { template <typename T> static const bool is = Same<T, int>::v;"
                "template <typename T> using Only = typename When<is<T> >::type; }"
                "namespace b { template <typename T> static const bool is = Same<T, uint>::v;"
                "template <typename T> using Only = typename When<is<T> >::type; }"
                "template <typename T, typename = void> struct S;"
                "template <typename T> struct S<T, a::Only<T> > { static const int v = 1; };"
                "template <typename T> struct S<T, b::Only<T> > { static const int v = 2; };"
                "template <typename T> struct S<T, typename When<Same<T, float>::v>::type> { static const int v = 3; };"
                "template <typename T> struct S<T, typename When<Same<T, bool>::v>::type> { static const int v = 4; };",
                "output[0] = S<int>::v; output[1] = S<uint>::v; output[2] = S<float>::v; output[3] = S<bool>::v;",
                INTS(0), INTS(1, 2, 3, 4));
}

Test(instances, ambiguous_specializations_are_refused) {
    expect_error("",
                 WHEN "template <typename T, typename = void> struct S;"
                      "template <typename T> struct S<T, typename When<sizeof(T) == 4>::type> {};"
                      "template <typename T> struct S<T, typename When<sizeof(T) != 8>::type> {};\nstatic S<int> s;",
                 2, "ambiguous");
    expect_error("",
                 "template <typename T, int N> void f(vector<T, N>, float) {} template <typename T, typename U> void "
                 "f(T, U) {} template <typename T> void f(int2, T) {}\n" MAIN("f(int2(1, 2), 1.0f);"),
                 2, "ambiguous");
}

// Both specializations match `S<Box<int> >`.
static const char *with_conditions(const char *general, const char *special) {
    static char source[1024];
    (void)snprintf(source, sizeof source,
                   WHEN
                   "template <bool B> using If = typename When<B>::type; template <typename T> struct Box {};"
                   "namespace n { template <typename T> struct Is { static const bool v = true; }; } using namespace n;"
                   "template <typename T, typename = void> struct S; template <typename U> struct S<U, %s> {};"
                   "template <typename T> struct S<Box<T>, %s> { static const int v = 2; };\n"
                   "_Static_assert(S<Box<int> >::v == 2, \"\");" MAIN(""),
                   general, special);
    return source;
}

Test(instances, specializations_are_ordered_only_under_one_condition) {
    expect_error("", with_conditions("If<sizeof(U) != 9>", "If<sizeof(T) == 4>"), 2, "ambiguous");
    expect_error("", with_conditions("If<Is<U>::v>", "If<Is<T>::v>"), 2, "ambiguous");
    expect_compiles("", with_conditions("If<sizeof(U) != 9>", "If<sizeof(Box<T>) != 9>"));
    expect_compiles("", with_conditions("If<Is<U>::v>", "typename When<n::Is<Box<T> >::v, void>::type"));
    expect_compiles("", with_conditions("If<!!Is<const U>::v>", "If<(!!::n::Is<const Box<T> >::v)>"));
}

Test(instances, a_struct_passes_its_own_name_as_a_template_or_a_type) {
    expect_compiles(
        "", "template <template <typename> class X> struct Of { static const int v = X<double>::size; };"
            "template <typename X> struct Is { static const int v = X::size; };"
            "template <template <typename> class X> int f() { return X<int>::size; }"
            "template <typename T> struct S { static const int size = sizeof(T); int g() {"
            "_Static_assert(Of<S>::v == 8 && Is<S>::v == 4, \"\"); return f<S>(); } };" MAIN("S<float> s; s.g();"));
    expect_error("",
                 "template <template <typename> class X> struct Of {}; template <typename T> struct S {"
                 "typedef Of<S> A;\ntypedef Of<S<T> > B; }; static S<int> s;",
                 2, "must be a template");
}

Test(instances, a_specialization_comes_before_its_uses) {
    expect_error("", "template <typename T> struct S {}; static S<int> s;\ntemplate <> struct S<int> {};", 2,
                 "specialized after");
    expect_error("", "template <typename T> void f() {}\n" MAIN("f<int>();") "\ntemplate <> void f<int>() {}", 2,
                 "specialized after");
}

Test(instances, a_failed_deduction_leaves_no_trace) {
    expect_compute("RWStructuredBuffer<int> output; float narrow(float x) { return x; }"
                   "template <typename T> T make(); template <typename T, typename = float> struct Fits { static const "
                   "int v = 0; };"
                   "template <typename T> struct Fits<T, __decltype(narrow(make<T>()))> { static const int v = 1; };"
                   "struct S { int x; };" MAIN("output[0] = Fits<float4>::v; output[1] = Fits<S>::v;"),
                   .flags = "-WX", .bindings = {{.expect = INTS(1, 0)}});
}

Test(instances, failed_deductions_do_not_count_as_errors) {
    expect_compiles("-ferror-limit=1", "template <typename T> void f(typename T::a, typename T::b, typename T::c);"
                                       "template <typename T> void f(T, T, T) {}" MAIN("f<int>(1, 2, 3);"));
}

Test(instances, an_error_in_an_instance_stands_though_a_deduction_asked_for_it) {
    hlslc_result *result = try_compile("", "template <typename T> struct Cell { T none[-1]; typedef T type; };"
                                           "template <typename T> typename Cell<T>::type f(T t);" MAIN("f(1u);"));
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), "error: array size must be positive",
                "an instance that it needs has errors");
    hlslc_result_free(result);
}

Test(instances, a_failed_call_says_why_each_template_dropped_out) {
    hlslc_result *result =
        try_compile("", WHEN "template <typename T> typename When<sizeof(T) == 8>::type f(T);" MAIN("f(1u);"));
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS),
                "does not fit these arguments: no member named 'type' in 'When<0, void>'");
    hlslc_result_free(result);
}

Test(instances, keep_their_warnings_when_the_trial_that_made_them_fails) {
    expect_warning("",
                   "template <typename T> struct S { static const float v = float2(1, 2); };\n"
                   "template <typename T> typename S<T>::type f(T a) { return 1; } float f(float a) { return 2; }\n"
                   "static float x = f(1); [numthreads(1, 1, 1)] void main() {}",
                   1, "implicit truncation");
}
