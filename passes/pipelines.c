// The pipelines, and what each level makes of them. The reasons for their order are in order.c.
#include "passes/pipelines.h"

const Step cleaning_step = {
    12,
    {PASS_SPLIT_VARIABLES, PASS_MEM2REG, PASS_SIMPLIFY, PASS_SIMPLIFY_FLOW, PASS_NARROW_LOADS, PASS_NUMBER_VALUES,
     PASS_FORWARD_MEMORY, PASS_DCE, PASS_SPLIT_CHOICES, PASS_HOIST, PASS_IF_CONVERT, PASS_THREAD_JUMPS},
};

const Step resolving_step = {
    32,
    {PASS_SPLIT_VARIABLES, PASS_MEM2REG, PASS_FOLD, PASS_SIMPLIFY_FLOW, PASS_NARROW_LOADS, PASS_RESOLVE_POINTERS,
     PASS_DCE, PASS_SPLIT_CHOICES},
};

const Step preparing_steps[] = {
    {1, {PASS_RESOLVE_POINTERS, PASS_SPREAD_FLAGS}},
    {0},
};

const Step optimizing_steps[] = {
    {1,
     {PASS_BOUND_IDS, PASS_MERGE_FUNCTIONS, PASS_INLINE_SINGLE, PASS_POINTER_PARAMETERS, PASS_INLINE_TINY,
      PASS_LOCALIZE_GLOBALS}},
    {8,
     {PASS_POINTER_PARAMETERS, PASS_SUMMARIZE, PASS_CLEAN_UP, PASS_LOCALIZE_GLOBALS, PASS_DEAD_ARGUMENTS,
      PASS_TRIM_SIGNATURES, PASS_SPECIALIZE, PASS_MERGE_FUNCTIONS, PASS_INLINE, PASS_CLEAN_UP, PASS_UNROLL}},
    {0},
};

const Step legalizing_steps[] = {
    {1, {PASS_NARROW_LOADS, PASS_LEGALIZE, PASS_PER_VERTEX, PASS_UNREAD_INPUTS}},
    {0},
};

const Step polishing_steps[] = {
    {4, {PASS_CLEAN_UP, PASS_MERGE_TAILS}},
    {2, {PASS_TRIM_VARIABLES, PASS_TRIM_TABLES, PASS_CLEAN_UP}},
    {1, {PASS_PACK_TABLES, PASS_SPLIT_TABLES}},
    {1, {PASS_SHARE_LOADS, PASS_DCE, PASS_TRIM_BUFFERS, PASS_CLEAN_UP}},
    {1, {PASS_COMBINE, PASS_CLEAN_UP}},
    // Last, since a clean-up would narrow the loads again.
    {1, {PASS_NARROW_INTERLOCK, PASS_GATHER_ACCESSES, PASS_INITIALIZERS, PASS_UNUSED_INTERFACE}},
    {1, {PASS_FUSE, PASS_NUMBER_VALUES, PASS_DCE, PASS_REROLL}},
    // A table has fewer lookups once they are outlined.
    {2, {PASS_OUTLINE_REGIONS, PASS_PACK_TABLES, PASS_DCE}},
    {2, {PASS_OUTLINE, PASS_DCE, PASS_INLINE_SINGLE, PASS_SIMPLIFY_FLOW}},
    {2, {PASS_OUTLINE_SEQUENCES, PASS_DCE, PASS_INLINE_SINGLE, PASS_SIMPLIFY_FLOW}},
    {2, {PASS_TIGHTEN_CALLS, PASS_NUMBER_VALUES, PASS_DCE}},
    {1, {PASS_RELAX_PARAMETERS, PASS_SINK, PASS_HOIST_INVARIANTS}},
    {1, {PASS_FLATTEN_EXITS, PASS_ROTATE_LOOPS, PASS_IFS_AS_SWITCHES, PASS_DCE, PASS_DEMOTE_PHIS, PASS_INITIALIZERS}},
    {0},
};

const Step finishing_steps[] = {
    {1, {PASS_LIFT_CONTINUES, PASS_COMBINE_SAMPLERS, PASS_FIT_INSTRUCTIONS, PASS_EXPAND_MEMORY, PASS_MATRIX_ARGUMENTS}},
    {0},
};

const Level levels[] = {
    [LEVEL_NONE] = {.tuning = {.most_speculated = 12}},
    [LEVEL_DEFAULT] = {.optimizes = true,
                       .tuning = {.words_per_operation = 64, .most_speculated = 12},
                       .left_out = {PASS_FLATTEN_EXITS, PASS_PACK_TABLES, PASS_SPLIT_TABLES, PASS_REROLL,
                                    PASS_OUTLINE_REGIONS, PASS_OUTLINE, PASS_OUTLINE_SEQUENCES, PASS_IFS_AS_SWITCHES,
                                    PASS_DEMOTE_PHIS, PASS_UNREAD_INPUTS}},
    [LEVEL_SIZE] = {.optimizes = true,
                    .tuning = {.words_per_operation = 2,
                               .most_speculated = 32,

                               .initializes_outputs = true},
                    .left_out = {PASS_UNREAD_INPUTS}},
};

// Each takes apart what a later pass may fail to put together again. So does `narrow-loads`, but without it a
// module reads members that the source does not.
const PassId doubtful_passes[] = {PASS_SIMPLIFY, PASS_POINTER_PARAMETERS, PASS_NONE};
