// The pipelines.
#include "passes/pipelines.h"

const Step cleaning_step = {
    12,
    {PASS_SPLIT_VARIABLES, PASS_PROMOTE, PASS_SIMPLIFY, PASS_FLOW, PASS_NARROW_LOADS, PASS_NUMBER, PASS_FORWARD,
     PASS_DEAD_CODE, PASS_SPLIT_CHOICES, PASS_HOIST, PASS_CONVERT_IFS},
};

const Step resolving_step = {
    32,
    {PASS_SPLIT_VARIABLES, PASS_PROMOTE, PASS_FOLD, PASS_FLOW, PASS_NARROW_LOADS, PASS_ABSTRACT_POINTERS,
     PASS_DEAD_CODE, PASS_SPLIT_CHOICES},
};

const Step preparing_steps[] = {
    {1, {PASS_ABSTRACT_POINTERS, PASS_SPREAD_FLAGS}},
    {0},
};

const Step optimizing_steps[] = {
    {1, {PASS_INLINE_SINGLE, PASS_POINTER_PARAMETERS, PASS_INLINE_TINY, PASS_LOCALIZE}},
    {8,
     {PASS_POINTER_PARAMETERS, PASS_SUMMARIZE, PASS_CLEAN_UP, PASS_LOCALIZE, PASS_TRIM_SIGNATURES, PASS_SPECIALIZE,
      PASS_INLINE, PASS_CLEAN_UP, PASS_UNROLL}},
    {0},
};

const Step legalizing_steps[] = {
    {1, {PASS_NARROW_LOADS, PASS_LEGALIZE, PASS_PER_VERTEX}},
    {0},
};

const Step polishing_steps[] = {
    {4, {PASS_CLEAN_UP, PASS_MERGE_TAILS}},
    {1, {PASS_TRIM_BUFFERS, PASS_CLEAN_UP}},
    {3, {PASS_COMBINE, PASS_NUMBER}},
    {1, {PASS_FUSE, PASS_NUMBER, PASS_DEAD_CODE}},
    // Last, since a clean-up would narrow the loads again.
    {1, {PASS_GATHER_LOADS, PASS_UNUSED_INTERFACE}},
    {0},
};

const Step finishing_steps[] = {
    {1, {PASS_FIT, PASS_EXPAND_MEMORY, PASS_MATRIX_ARGUMENTS}},
    {0},
};
