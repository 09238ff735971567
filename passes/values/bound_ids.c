// Notes the size of the workgroup, which bounds a thread's id and index for the rules.
#include "passes/analysis/uniformity.h"
#include "passes/pass.h"

bool bound_ids_pass(Optimizer *optimizer) {
    const uint32_t *size = fixed_workgroup_size(optimizer->module);
    if (size != NULL)
        memcpy(optimizer->memory->workgroup_size, size, sizeof optimizer->memory->workgroup_size);
    return size != NULL;
}
