// The pipelines.
#include "passes/pipelines.h"

const Step cleaning_step = {12, {PASS_DEAD_CODE}};

const Step resolving_step = {32, {PASS_DEAD_CODE}};

const Step preparing_steps[] = {
    {0},
};

const Step optimizing_steps[] = {
    {1, {PASS_CLEAN_UP}},
    {0},
};

const Step legalizing_steps[] = {
    {0},
};

const Step polishing_steps[] = {
    {1, {PASS_CLEAN_UP}},
    {0},
};

const Step finishing_steps[] = {
    {0},
};
