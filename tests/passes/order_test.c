// The constraints on the order of passes hold, and would notice another order.
#include <criterion/criterion.h>

#include "passes/pipelines.h"

static const char *complaint_with(const Step *last) {
    return find_broken_order((const Step *[]){preparing_steps, optimizing_steps, legalizing_steps, polishing_steps,
                                              finishing_steps, last, NULL});
}

Test(order, the_pipeline_keeps_every_constraint) {
    cr_expect_null(complaint_with(NULL), "%s", complaint_with(NULL));
}

Test(order, a_pass_that_comes_too_late_is_named_by_its_reason) {
    cr_expect_str_eq(complaint_with((const Step[]){{1, {PASS_COMBINE}}, {0}}),
                     "an Fma or a bit field hides the patterns of the other rules");
    cr_expect_str_eq(complaint_with((const Step[]){{1, {PASS_DEMOTE_PHIS}}, {0}}), "its variables start with a store");
    cr_expect_not_null(complaint_with((const Step[]){{1, {PASS_CLEAN_UP}}, {0}}));
}
