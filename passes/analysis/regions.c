// Walks up and down the tree of regions.
#include "passes/analysis/regions.h"

uint32_t find_case(const IrValue *switch_instruction, uint64_t selector) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < switch_instruction->control->regions.count; i++) {
        const IrRegion *region = ir_region(switch_instruction, i);
        FOR_EACH(value, region->case_values) {
            if (*value == selector)
                return i;
        }
        if (region->is_default)
            found = i;
    }
    return found;
}

bool is_defined_outside(const IrValue *value, const IrValue *control) {
    const IrRegion *region = ir_defining_region(value);
    return region == NULL || (region->parent != control && ir_region_contains(region, control->region));
}

IrValue *loop_continued_by(const IrRegion *region) {
    for (; region->parent != NULL; region = region->parent->region) {
        if (region->parent->op == IR_LOOP && region == ir_region(region->parent, IR_CONTINUING))
            return region->parent;
    }
    return NULL;
}

uint32_t nesting_depth(const IrRegion *region) {
    uint32_t depth = 0;
    for (; region->parent != NULL; region = region->parent->region)
        depth++;
    return depth;
}

uint32_t deepest_nesting(const IrRegion *region) {
    uint32_t deepest = 0;
    IR_FOR_EACH_CONTROL(control, region) {
        FOR_EACH(nested, control->control->regions) {
            uint32_t depth = 1 + deepest_nesting(*nested);
            deepest = depth > deepest ? depth : deepest;
        }
    }
    return deepest;
}

void list_controls(Arena *arena, IrValueList *controls, const IrRegion *region) {
    IR_FOR_EACH_CONTROL(control, region) {
        LIST_PUSH(arena, *controls, control);
        FOR_EACH(nested, control->control->regions)
            list_controls(arena, controls, *nested);
    }
}

void list_conditions_of_exit(Arena *arena, IrValueList *conditions, const IrValue *exit, const IrValue *owner) {
    if (exit->op == IR_REPEAT_IF || exit->op == IR_SWITCH)
        LIST_PUSH(arena, *conditions, ir_operand(exit, 0));
    for (const IrValue *inner = exit; inner != owner;) {
        inner = inner->region->parent;
        if (inner->op != IR_LOOP)
            LIST_PUSH(arena, *conditions, ir_operand(inner, 0));
    }
}
