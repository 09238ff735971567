// Tests for a few integers become switches.
#include "tests/support/ir_text.h"

#define FUNCTION(body) "function @f(%x: i32, %y: i32) exported {\n" body "\n  return\n}\n"

Test(ifs_as_switches, a_comparison_becomes_a_case) {
    expect_pass_result("ifs-as-switches,dce", FUNCTION("%c = int_equal bool %x, 5; if %c { demote; yield }"),
                       FUNCTION("switch %x { case 5 { demote; break } default { break } }"));
    expect_pass_result("ifs-as-switches,dce", FUNCTION("%c = unsigned_greater bool %x, 1; if %c { return }"),
                       FUNCTION("switch %x { default { return } case 0, 1 { break } }"));
}

Test(ifs_as_switches, alternatives_share_a_case_and_appear_once) {
    expect_pass_result("ifs-as-switches,dce",
                       FUNCTION("%a = unsigned_less bool %x, 2; %b = int_equal bool %x, 1; %c = int_equal bool %x, 9\n"
                                "%d = logical_or bool %a, %b; %e = logical_or bool %d, %c; if %e { demote; yield }"),
                       FUNCTION("switch %x { case 0, 1, 9 { demote; break } default { break } }"));
}

Test(ifs_as_switches, other_conditions_stay) {
    expect_unchanged("ifs-as-switches", FUNCTION("%a = int_equal bool %x, 1; %b = int_equal bool %y, 2\n"
                                                 "%c = logical_or bool %a, %b; if %c { demote; yield }"));
    expect_unchanged("ifs-as-switches", FUNCTION("%a = int_equal bool %x, 1; %b = int_equal bool %x, 2\n"
                                                 "%c = logical_and bool %a, %b; if %c { demote; yield }"));
    expect_unchanged("ifs-as-switches", FUNCTION("%c = signed_less bool %x, 1; if %c { demote; yield }"));
    expect_unchanged("ifs-as-switches", FUNCTION("%c = unsigned_less bool %x, 7; if %c { demote; yield }"));
}

Test(ifs_as_switches, a_hint_a_break_or_a_wave_operation_keeps_the_if) {
    expect_unchanged("ifs-as-switches", FUNCTION("%c = int_equal bool %x, 5; if hint_branch %c { demote; yield }"));
    expect_unchanged("ifs-as-switches",
                     FUNCTION("loop { %c = int_equal bool %x, 5; if %c { demote; break }; continue }"));
    expect_unchanged("ifs-as-switches",
                     FUNCTION("%c = int_not_equal bool %x, 5; if %c { %first = wave_elect bool 3; yield }"));
}
