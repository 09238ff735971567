// sink-exits.
#include "tests/support/ir_text.h"

Test(sink_exits, each_arm_returns_its_own_value) {
    expect_pass_result("sink-exits",
                       "function @f(%c: bool, %x: f32): f32 exported {\n"
                       "  %r: f32 = if %c { %y = sin f32 %x; yield %y } else { yield %x }\n"
                       "  return %r\n"
                       "}\n",

                       "function @f(%c: bool, %x: f32): f32 exported {\n"
                       "  if %c { %y = sin f32 %x; return %y } else { return %x }\n"
                       "  unreachable\n"
                       "}\n");
}

Test(sink_exits, invocations_still_meet_before_the_next_barrier) {
    expect_unchanged("sink-exits", "global @g: ptr<workgroup, f32>\n"
                                   "function @f(%c: bool, %done: bool) exported {\n"
                                   "  loop {\n"
                                   "    control_barrier 2, 2, 264\n"
                                   "    if %done { break }\n"
                                   "    if %c { store @g, 1.0; yield }\n"
                                   "    continue\n"
                                   "  }\n"
                                   "  return\n"
                                   "}\n");
}
