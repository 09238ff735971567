// Conditions, includes, pragmas, and files as people save them.
#include "tests/parse/harness.h"

static bool holds(const char *condition) {
    return strcmp(preprocessed(FORMAT("#define ONE 1\n#define HAS defined(ONE)\n#if %s\nyes\n#endif", condition)),
                  "yes") == 0;
}

Test(conditions, arithmetic_follows_c) {
    static const char *const truths[] = {
        "1 + 2 * 3 == 7",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "-1 < 0",
        "-1 > 0u",
        "(1 << 40) >> 39 == 2",
        "-8 >> 1 == -4",
        "~0 == -1",
        "(6 & 3 | 8 ^ 1) == 11",
        "0x10 == 020",
        "'a' == 97",
        "true && !false",
        "UNKNOWN == 0",
        "defined ONE && !defined(TWO)",
        "HAS",
        "1 || 1 / 0",
        "0 ? 1 % 0 : 2 >= 2",
        "(-9223372036854775807 - 1) / -1 != 0",
        "!__has_attribute(vk::thing)",
        "2 <= 3 != 0",
    };
    for (size_t index = 0; index < COUNT_OF(truths); index++) {
        cr_expect(holds(truths[index]), "%s", truths[index]);
        cr_expect(!holds(FORMAT("!(%s)", truths[index])), "%s", truths[index]);
    }
}

Test(conditions, only_the_first_true_group_is_taken) {
    expect_preprocessed("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b");
    expect_preprocessed("#ifdef X\n#if 1\na\n#else\nb\n#endif\n#else\nc\n#endif", "c");
}

Test(conditions, inactive_text_may_hold_anything_but_comments_still_count) {
    expect_preprocessed(
        "#if 0\nit's @ \"open\n#bogus\n/*\n#endif\n*/ \"/*\" // \\\n#endif\nx \\\n#endif\n/* */ # /* */ endif\nend",
        "end");
}

Test(conditions, malformed_conditions_are_errors) {
    expect_diagnostics("#if 1 / 0\n#endif", "division by zero");
    expect_diagnostics("#if\n#endif", "expected a value");
    expect_diagnostics("#if 1 2\n#endif", "expected an operator");
    expect_diagnostics("#if 1.5\n#endif", "floating-point literal");
    expect_diagnostics("\n#ifdef A\n", "2:2: error: unterminated conditional directive");
    expect_diagnostics("#endif", "#endif without #if");
    expect_diagnostics("#if 1\n#else\n#else\n#endif", "#else after #else");
    expect_diagnostics("#error it is  wrong\n#warning odd", "1:2: error: it is wrong", "2:2: warning: odd");
    expect_diagnostics("#version 450", "GLSL");
}

Test(includes, quotes_search_beside_the_including_files_before_the_folders) {
    LIST_PUSH(&test_arena, test_options.include_folders, "folder");
    add_file("sub/outer.h", "#include \"near.h\"\n#include \"top.h\"\n#include <near.h>\n#include \"far.h\"");
    add_file("sub/near.h", "near");
    add_file("top.h", "top");
    add_file("folder/near.h", "angled");
    add_file("folder/top.h", "wrong");
    add_file("folder/far.h", "far");
    expect_preprocessed("#include \"sub\\outer.h\"", "near top angled far");
}

Test(includes, a_name_may_come_from_a_macro_and_can_be_tested) {
    add_file("a b/\xC3\xA9.h", "found");
    add_file("x.h", "x");
    expect_preprocessed("#define NAME \"a b/\xC3\xA9.h\"\n#include NAME\n#define ANGLED <x.h>\n#include ANGLED\n"
                        "#if __has_include(NAME) && !__has_include(<none.h>)\nyes\n#endif",
                        "found x yes");
}

Test(includes, pragma_once_knows_a_file_by_any_route) {
    add_file("once.h", "#pragma once\nonce");
    expect_preprocessed("#include \"once.h\"\n#include \"./sub/../once.h\"", "once");
    cr_expect(count_reads() == 2);
}

Test(includes, only_a_guard_around_the_whole_file_skips_it) {
    const char *twice = "#include \"a.h\"\n#include \"a.h\"\n#undef G\n#include \"a.h\"";
    add_file("a.h", "// guard\n#if !defined(G)\n#define G\nin\n#endif\n");
    expect_preprocessed(twice, "in in");
    add_file("a.h", "#ifndef G\n#define G\nin\n#endif\nafter");
    expect_preprocessed(twice, "in after after in after");
    add_file("a.h", "#ifndef G\n#define G\nin\n#else\nagain\n#endif");
    expect_preprocessed(twice, "in again in");
    add_file("a.h", "#if !defined(G) || 1\n#define G\nin\n#endif");
    expect_preprocessed(twice, "in in in");
}

Test(includes, an_error_shows_the_chain_of_includes) {
    add_file("a.h", "\n#include \"b.h\"");
    add_file("b.h", "#include \"missing.h\"");
    expect_diagnostics("#include \"a.h\"", "In file included from main.hlsl:1:\nIn file included from "
                                           "a.h:2:\nb.h:1:10: error: 'missing.h' file not found");
}

Test(includes, preprocessed_text_keeps_lines_and_pragmas) {
    add_file("a.h", "#pragma once\nint a;");
    cr_expect_str_eq(preprocessed_text("#include \"a.h\"\n  int b;\n\nc _Pragma(\"pack_matrix(row_major)\")"),
                     "#line 2 \"a.h\"\nint a;\n#line 2 \"main.hlsl\"\n  int b;\n\nc\n#line 4 \"main.hlsl\"\n#pragma "
                     "pack_matrix(row_major)\n");
}

Test(pragmas, pack_matrix_holds_from_where_it_stands) {
    const SyntaxUnit *unit = parsed(
        "float2x2 a;\n#pragma pack_matrix(row_major)\nfloat2x2 b; _Pragma(\"pack_matrix(column_major)\") float2x2 c;");
    cr_expect(unit->declarations.items[0]->type->pragma_order == 0);
    cr_expect(unit->declarations.items[1]->type->pragma_order == MODIFIER_ROW_MAJOR);
    cr_expect(unit->declarations.items[2]->type->pragma_order == MODIFIER_COLUMN_MAJOR);
}

Test(pragmas, diagnostic_pragmas_apply_by_place_and_across_files) {
    add_file("a.h", "int;\n#pragma dxc diagnostic error \"-Wmissing-declarations\"\n");
    expect_diagnostics("#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wmissing-declarations\"\nint;\n"
                       "#include \"a.h\"\nint;\n#pragma dxc diagnostic pop\nint;",
                       "!main.hlsl:3:", "!a.h:", "main.hlsl:5:1: error", "main.hlsl:7:1: warning");
}

Test(pragmas, unknown_pragmas_and_messages_fail_no_build) {
    test_options.warnings_are_errors = true;
    expect_diagnostics("#pragma warning(disable : 3571)\n#pragma message(\"hello\")", "2:9: warning: hello", "!error",
                       "!1:");
}

Test(files, byte_order_marks_line_endings_and_foreign_comments_change_nothing) {
    add_file("a.h", "\xEF\xBB\xBF#define A 1 \\\r\n + 2\r\n");
    expect_preprocessed("\xEF\xBB\xBF#include \"a.h\"\r\n// caf\xE9 \x83\x65\r\nA /* \xFF */ end", "1 + 2 end");
}

Test(files, a_splice_may_fall_anywhere) {
    expect_preprocessed("#def\\\nine A 1\\\n2\nA na\\ \r\nme +\\\n= \"a\\\nb\" /\\\n* c *\\\n/ z",
                        "12 name += \"ab\" z");
}

Test(files, what_cannot_be_read_is_named) {
    add_bytes("marked.h", "\xFF\xFEi\0n", 5);
    add_bytes("bare.h", "i\0n\0t\0", 6);
    expect_diagnostics("#include \"marked.h\"", "marked.h:1:1: error", "UTF-16");
    expect_diagnostics("#include \"bare.h\"", "UTF-16");
    expect_diagnostics("int\xC2\xA0x;", "1:4: error: stray non-breaking space");
    expect_diagnostics("int x = 1 @ 2;", "stray '@'");
    expect_diagnostics("string s = \"open;", "missing terminating \" character");
    expect_diagnostics("int x;\n/* open", "2:1: error: unterminated /* comment");
}

Test(includes, the_built_in_header_gives_pointers_to_groupshared_memory) {
    expect_spirv("-fspv-target-env=vulkan1.3",
                 "#include <vk/spirv.h>\n#include <vk/spirv.h>\ngroupshared uint counts[4]; RWBuffer<uint> results;\n"
                 "[[vk::ext_instruction(230)]] uint exchange(vk::WorkgroupSpirvPointer<uint> place, uint scope, uint "
                 "order, uint equal_order, uint value, uint expected);\n"
                 "[numthreads(4, 1, 1)] void main() { results[0] = exchange(vk::GetGroupSharedAddress(counts[1]), "
                 "vk::ScopeWorkgroup, 0, 0, 1, 0); }",
                 "OpAtomicCompareExchange");
}
