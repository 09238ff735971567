// Methods, inheritance, bit-fields, enums, operators and templates, run against known values.
#include "tests/support/run.h"

Test(structs, methods_change_their_object_wherever_it_is) {
    expect_body("struct Counter { int n; int twice() { bump(); return bump(); } int bump() { return ++this.n; } };"
                "static Counter global; groupshared Counter shared_one;",
                "Counter many[2] = {0, input[0]}; many[1].twice(); global.bump(); shared_one.n = 5; shared_one.twice();"
                "output[0] = many[1].n; output[1] = global.n; output[2] = shared_one.n;",
                INTS(1), INTS(3, 1, 7));
}

Test(structs, methods_take_const_arguments_for_out_parameters) {
    expect_body("struct S { static int bump(inout int v) { return ++v; } void get(out int v) { v = 7; } };",
                "const int filled; S s; s.get(filled); output[0] = filled; static const int fixed[1] = {4};"
                "output[1] = S::bump(fixed[0]); output[2] = fixed[0];",
                INTS(0), INTS(7, 5, 4));
}

Test(structs, members_may_be_static_or_defined_outside) {
    expect_body("struct S { static const int K = 4; static int count; int x; int get(); static int make(int a) { "
                "return a + K; } };"
                "int S::count = 2; int S::get() { return x + count; }",
                "S s = {S::make(input[0])}; S::count++; output[0] = s.get();", INTS(1), INTS(8));
}

Test(structs, are_declared_by_their_first_mention) {
    expect_body(
        "int twice(struct Later value); struct Later { int a; }; int twice(Later value) { return value.a * 2; }",
        "struct Later later = {input[0]}; output[0] = twice(later);", INTS(4), INTS(8));
}

Test(structs, inherit_fields_and_methods) {
    expect_body("struct Base { int a; void set(int v) { a = v; } int id() { return 1; } };"
                "struct Derived : Base { int b; int id() { return Base::id() + 10; } }; void clear(inout Base base) { "
                "base.a = -1; }",
                "Derived d = {1, 2}; d.set(input[0]); Base copy = d; clear(d);"
                "output[0] = copy.a; output[1] = d.id(); output[2] = d.a; output[3] = d.b;",
                INTS(5), INTS(5, 11, -1, 2));
}

Test(structs, may_have_an_interface_beside_their_base) {
    expect_body("interface Shape { int area(); }; struct Sized { int side; }; class Square : Shape, Sized { int area() "
                "{ return side * side; } };",
                "Square square = {input[0]}; Sized sized = square; output[0] = square.area() + sized.side;", INTS(3),
                INTS(12));
}

Test(structs, bit_fields_share_a_word_and_keep_their_sign) {
    expect_body(
        "struct Bits { int low : 6; int middle : 4; uint next_word : 30; };",
        "Bits b = {input[0], -1, 3}; b.middle -= 1; output[0] = b.low; output[1] = b.middle; output[2] = b.next_word;"
        "output[3] = sizeof(Bits);",
        INTS(0x4F), INTS(15, -2, 3, 8));
}

Test(structs, wide_bit_fields_shift_and_mask) {
    expect_body(
        "struct Bits { uint64_t low : 36; int64_t high : 8; };",
        "Bits b = (Bits)0; b.low = -1; b.high = input[0]; output[0] = int(b.low >> 32); output[1] = int(b.high);",
        INTS(-3), INTS(15, -3));
}

Test(structs, overload_operators) {
    expect_body(
        "struct V { int x; V operator+(V o) { V r = {x + o.x}; return r; } bool operator<(int y) { return x < y; }"
        "int operator[](int i) { return x * i; } int operator()(int a, int b) { return a + b + x; } };",
        "V v = {input[0]}; output[0] = (v + v).x; output[1] = v < 3; output[2] = v[5]; output[3] = v(1, 2);", INTS(2),
        INTS(4, 1, 10, 5));
}

Test(enums, count_on_and_may_be_scoped) {
    expect_body("enum Plain { A = 2, B, C = B * 2 }; enum class Scoped : uint { X = 7, Y };",
                "Scoped s = (Scoped)input[0]; output[0] = C + 1; switch (s) { case Scoped::Y: output[1] = (int)s; }",
                INTS(8), INTS(7, 8));
}

Test(templates, deduce_types_sizes_and_lengths) {
    expect_body(
        "template <typename T> T twice(T x, T y) { return x + y; }"
        "template <typename T, int N> int lanes(vector<T, N> v) { return N; }"
        "template <typename T, uint N> T last(T a[N]) { return a[N - 1]; }",
        "float a[3] = {1, 2, 3}; output[0] = twice(input[0], 1); output[1] = lanes(int3(1, 2, 3)); output[2] = last(a);"
        "output[3] = twice<int>(1.75, 1.75);",
        FLOATS(0.5f), FLOATS(1.5f, 3, 3, 2));
}

Test(templates, choose_the_most_specialized) {
    expect_body("template <typename T, int N = 2> struct Kind { static const int value = 0; };"
                "template <typename T, int M> struct Kind<vector<T, M>, 2> { static const int value = M; };"
                "template <> struct Kind<float4> { static const int value = 9; };"
                "template <int N> int factorial() { return N * factorial<N - 1>(); } template <> int factorial<0>() { "
                "return 1; }",
                "output[0] = Kind<int>::value; output[1] = Kind<int3>::value; output[2] = Kind<float4>::value;"
                "output[3] = Kind<int3, 1>::value; output[4] = factorial<4>();",
                INTS(0), INTS(0, 3, 9, 0, 24));
}

Test(templates, drop_a_candidate_whose_substitution_fails) {
    expect_body("template <bool B, typename T> struct Enable {}; template <typename T> struct Enable<true, T> { "
                "typedef T type; };"
                "template <typename T> typename Enable<sizeof(T) == 4, int>::type size(T) { return 4; }"
                "template <typename T> typename Enable<sizeof(T) != 4, int>::type size(T) { return 0; }",
                "output[0] = size(1.0f); output[1] = size(int2(1, 2)) + 1;", INTS(0), INTS(4, 1));
}

Test(templates, check_a_method_only_when_it_is_called) {
    expect_body(
        "template <typename T> struct Box { T item; T get(); T broken() { return item.missing; }"
        "template <typename U> U as() { return (U)item; } }; template <typename V> V Box<V>::get() { return item; }"
        "template <typename T> using Pair = vector<T, 2>;",
        "Box<Pair<float> > box = {input[0], 2}; output[0] = box.get().x; output[1] = box.as<int>();", FLOATS(1.5f),
        FLOATS(1.5f, 1));
}

Test(templates, take_templates_as_arguments) {
    expect_body(
        "template <typename T> struct Size { static const int value = sizeof(T); };"
        "template <template <typename> class Trait, typename T> struct Twice { static const int value = 2 * "
        "Trait<T>::value; };"
        "template <template <typename> class Trait, typename T> int inner(Trait<T> t) { return Trait<T[3]>::value; }",
        "Size<int> s; output[0] = Twice<Size, float2>::value; output[1] = inner(s);", INTS(0), INTS(16, 12));
}

Test(templates, do_not_see_later_functions) {
    expect_body("namespace n { template <typename T> T inner(T x) { return abs(x); } template <typename T> T abs(T x) "
                "{ return inner(x) + 1; } }",
                "output[0] = n::abs(input[0]);", INTS(-4), INTS(5));
}

Test(templates, are_not_instantiated_by_sizeof) {
    expect_body("template <typename T> T broken() { return T::missing; }", "output[0] = sizeof(broken<float2>());",
                INTS(0), INTS(8));
}
