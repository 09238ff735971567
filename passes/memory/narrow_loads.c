// Loads only what is used: a part extracted from a loaded struct or array becomes a chain and a small load. HLSL
// passes whole constant buffers and arrays of textures around, and none of that may be loaded as written.
#include "passes/edit/chains.h"

enum { MOST_STEPS_WITHOUT_WRITE = 64, MOST_IN_SHORT_ARM = 40 };

static bool is_extract_of(const IrUse *use) {
    return use->user->op == IR_EXTRACT || (use->user->op == IR_EXTRACT_DYNAMIC && ir_use_index(use) == 0);
}

// Where the whole is needed anyway, and in the same form as in memory, an extract is cheaper than a load.
static bool narrows_constant_extracts(const IrValue *load) {
    if (!ir_is_aggregate(load->type))
        return false;
    if (load->type->is_opaque || ir_operand(load, 0)->type->element != load->type)
        return true;
    IR_FOR_EACH_USE(use, load) {
        if (!is_extract_of(use))
            return false;
    }
    return true;
}

static bool follows_without_write(const IrValue *load, const IrValue *user) {
    const IrValue *between = load->next;
    for (uint32_t step = 0; step < MOST_STEPS_WITHOUT_WRITE && between != NULL && between != user; step++) {
        if (ir_has_trait(between, IR_HAS_REGIONS) || (effects_of(between) & IR_WRITES) != 0)
            return false;
        between = between->next;
    }
    return between == user;
}

// An arm that a driver can flatten, unless it holds a load.
static bool is_short_arm(const IrRegion *region) {
    const IrValue *instruction = region->first;
    for (uint32_t count = 0;
         count < MOST_IN_SHORT_ARM && !ir_has_trait(instruction, IR_HAS_REGIONS | IR_WRITES | IR_EXITS); count++)
        instruction = instruction->next;
    return instruction == region->last && region->parent != NULL && region->parent->op == IR_IF;
}

static bool enters_loop(const IrValue *load, const IrValue *extract) {
    for (const IrRegion *region = extract->region; region != load->region; region = region->parent->region) {
        if (region->parent->op == IR_LOOP)
            return true;
    }
    return false;
}

// Such a load is done once for a whole wave, and its value takes no register of each invocation.
static bool is_scalar_load(const IrValue *load) {
    const IrValue *pointer = ir_operand(load, 0);
    bool is_fixed = !load->type->is_opaque && chain_base(pointer)->op == IR_GLOBAL;
    for (uint32_t i = 1; pointer->op == IR_CHAIN && i < pointer->operand_count; i++)
        is_fixed &= ir_is_constant(ir_operand(pointer, i));
    return is_fixed || pointer->type->storage == SpvStorageClassUniform;
}

// Where the narrow load can stand; NULL if nowhere.
static IrValue *place_for(IrValue *load, IrValue *extract) {
    // A copy of an array takes any index, but the array in push constants only a uniform one.
    if (extract->op == IR_EXTRACT_DYNAMIC && load->type->kind == IR_TYPE_ARRAY &&
        ir_operand(load, 0)->type->storage == SpvStorageClassPushConstant)
        return NULL;
    // A scalar load is cheaper than the branch that it would keep, or than one in each turn.
    bool stays_outside = extract->op == IR_EXTRACT && (load->flags & IR_LAZY) == 0 && load->region != extract->region &&
                         is_scalar_load(load) && (is_short_arm(extract->region) || enters_loop(load, extract));
    if (is_read_only_pointer(ir_operand(load, 0)) && !stays_outside)
        return extract;
    if (extract->op == IR_EXTRACT || ir_operand(extract, 1)->op == IR_PARAMETER)
        return load;
    if (follows_without_write(load, extract))
        return extract;
    const IrRegion *index_region = ir_defining_region(ir_operand(extract, 1));
    // Both are visible at the extract, so an index from an outer region or an earlier place is visible at the load.
    if (index_region != load->region)
        return index_region == NULL || !ir_region_contains(load->region, index_region) ? load : NULL;
    return NULL;
}

static bool narrow_load(Optimizer *optimizer, IrFunction *function, IrValue *load) {
    if (!ir_is_aggregate(load->type) && load->type->kind != IR_TYPE_MATRIX)
        return false;
    bool narrows_all = narrows_constant_extracts(load);
    bool has_changed = false;
    IR_FOR_EACH_USE(use, load) {
        IrValue *extract = use->user;
        if (!is_extract_of(use) || (extract->op == IR_EXTRACT && !narrows_all))
            continue;
        IrValue *place = place_for(load, extract);
        if (place == NULL)
            continue;
        IrBuilder builder = ir_builder_before(optimizer->module, function, place);
        builder.flags = load->flags & ~IR_LAZY;
        IrValue *part = load_instead_of_extract(&builder, extract, ir_operand(load, 0));

        part->flags |= ir_is_aggregate(part->type) ? load->flags & IR_LAZY : 0;
        narrow_load(optimizer, function, part);
        has_changed = true;
    }
    if (has_changed && load->use_count == 0)
        ir_remove(load);
    return has_changed;
}

bool narrow_loads_pass(Optimizer *optimizer, IrFunction *function) {
    IrValueList loads = {0};
    bool has_changed = false;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == IR_CHAIN)
            has_changed |= merge_chain(optimizer, instruction);
        // A load with memory operands promises an alignment, which its parts need not have.
        else if (instruction->op == IR_LOAD && instruction->literal_count == 0 && ir_is_composite(instruction->type))
            LIST_PUSH(optimizer->scratch, loads, instruction);
    }
    FOR_EACH(load, loads)
        has_changed |= narrow_load(optimizer, function, *load);
    return has_changed;
}
