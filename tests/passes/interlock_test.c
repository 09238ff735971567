// Narrowing of the critical section of rasterizer-ordered views.
#include "tests/support/ir_text.h"

Test(interlock, arithmetic_moves_out_of_the_section) {
    expect_pass_result("narrow-interlock",
                       "function @f(%c: bool, %a: i32): i32 {\n"
                       "  begin_interlock\n"
                       "  %twice = int_add i32 %a, %a\n"
                       "  if %c {\n"
                       "    memory_barrier 1, 72\n"
                       "    yield\n"
                       "  }\n"
                       "  %square = int_mul i32 %twice, %twice\n"
                       "  end_interlock\n"
                       "  return %square\n"
                       "}\n",

                       "function @f(%c: bool, %a: i32): i32 {\n"
                       "  %twice = int_add i32 %a, %a\n"
                       "  begin_interlock\n"
                       "  if %c {\n"
                       "    memory_barrier 1, 72\n"
                       "    yield\n"
                       "  }\n"
                       "  end_interlock\n"
                       "  %square = int_mul i32 %twice, %twice\n"
                       "  return %square\n"
                       "}\n");
}

Test(interlock, what_lies_between_two_accesses_stays) {
    expect_unchanged("narrow-interlock", "function @f(%a: i32): i32 {\n"
                                         "  begin_interlock\n"
                                         "  memory_barrier 1, 72\n"
                                         "  %twice = int_add i32 %a, %a\n"
                                         "  memory_barrier 1, 72\n"
                                         "  end_interlock\n"
                                         "  return %twice\n"
                                         "}\n");
}
