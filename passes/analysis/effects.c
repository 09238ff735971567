// The effects of instructions, regions and functions.
#include "passes/analysis/effects.h"
#include "passes/analysis/dependents.h"
#include "passes/analysis/uniformity.h"

IrValue *pointer_root(const IrValue *pointer) {
    while (pointer->op == IR_CHAIN || pointer->op == IR_MARK)
        pointer = ir_operand(pointer, 0);
    return (IrValue *)pointer;
}

static bool changes_by_itself(SpvBuiltIn built_in) {
    return built_in == SpvBuiltInHelperInvocation || built_in == SpvBuiltInRayTmaxKHR;
}

bool is_volatile_pointer(const IrValue *pointer) {
    const IrValue *root = pointer_root(pointer);
    SpvStorageClass storage = root->type->storage;
    // Legalization puts the variable in the place of such a parameter.
    if (root->op != IR_GLOBAL)
        return root->op == IR_PARAMETER &&
               (storage == SpvStorageClassWorkgroup || storage == SpvStorageClassStorageBuffer);
    FOR_EACH(decoration, root->global->decorations) {
        if (decoration->kind == SpvDecorationVolatile || decoration->kind == SpvDecorationCoherent ||
            (decoration->kind == SpvDecorationBuiltIn && changes_by_itself(decoration->literals.items[0])))
            return true;
    }
    return false;
}

bool is_read_only_pointer(const IrValue *pointer) {
    const IrValue *root = pointer_root(pointer);
    if (root->op == IR_GLOBAL && root->global->is_read_only)
        return true;
    switch (pointer->type->storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR: return true;
    case SpvStorageClassInput: return !is_volatile_pointer(root);
    default: return false;
    }
}

bool is_own_memory(const IrValue *pointer) {
    SpvStorageClass storage = pointer->type->storage;
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate || storage == SpvStorageClassInput ||
           storage == SpvStorageClassOutput;
}

// An image is judged by the variable that it was loaded from. What comes as a parameter may be coherent.
static bool is_shared_memory(const IrValue *source) {
    if (source->op == IR_LOAD && source->type->kind == IR_TYPE_IMAGE)
        source = ir_operand(source, 0);
    if (source->type->kind != IR_TYPE_POINTER)
        return true;
    switch (source->type->storage) {
    case SpvStorageClassWorkgroup:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassPhysicalStorageBuffer: return true;
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate: return source->type->element->kind == IR_TYPE_IMAGE;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassStorageBuffer: return pointer_root(source)->op != IR_GLOBAL || is_volatile_pointer(source);
    default: return false;
    }
}

static Effects effects_of_load(const IrValue *load) {
    const IrValue *pointer = ir_operand(load, 0);
    if (is_read_only_pointer(pointer))
        return IR_GUARDED;
    return IR_GUARDED | IR_READS | (!load->type->is_opaque && is_shared_memory(pointer) ? EFFECT_POLLS : 0);
}

static Effects own_effects(const IrValue *instruction, Effects traits) {
    switch (instruction->op) {
    case IR_CALL: return ALL_EFFECTS & ~instruction->callee->absent_effects;
    case IR_LOAD: return effects_of_load(instruction);
    case IR_IMAGE_READ:
    case IR_SPARSE_IMAGE_READ: return traits | (is_shared_memory(ir_operand(instruction, 0)) ? EFFECT_POLLS : 0);
    default: return traits | (ir_has_trait(instruction, IR_EXITS) ? EFFECT_ENDS_INVOCATION : 0);
    }
}

Effects refine_effects(const IrValue *instruction, Effects traits) {
    Effects effects = own_effects(instruction, traits);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (ir_operand(instruction, i)->op == IR_CHAIN && needs_uniform_index(ir_operand(instruction, i)))
            return effects | EFFECT_NEEDS_UNIFORM_INDEX;
    }
    return effects;
}

Effects effects_within(const IrValue *instruction) {
    if (!ir_has_trait(instruction, IR_HAS_REGIONS))
        return effects_of(instruction);
    Effects effects = 0;
    FOR_EACH(region, instruction->control->regions) {
        IR_FOR_EACH_INSTRUCTION(nested, *region)
            effects |= effects_of(nested);
    }
    return effects;
}

bool holds_convergent(const IrRegion *region) {
    IR_FOR_EACH_INSTRUCTION(instruction, region) {
        if (needs_invocations_together(instruction))
            return true;
    }
    return false;
}

static bool accesses_own_variable(const IrValue *instruction) {
    return (instruction->op == IR_LOAD || instruction->op == IR_STORE) &&
           pointer_root(ir_operand(instruction, 0))->op == IR_VARIABLE;
}

// Such an index may yet turn out to be one into descriptors.
static bool picks_from_copied_resources(const IrValue *instruction) {
    return instruction->op == IR_EXTRACT_DYNAMIC
               ? instruction->type->is_opaque
               : instruction->op == IR_CHAIN && is_own_memory(instruction) && instruction->type->element->is_opaque;
}

Effects visible_effects(const IrFunction *function) {
    Effects effects = IR_GUARDED;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        Effects own = accesses_own_variable(instruction) ? 0 : effects_of(instruction);
        effects |= own | (picks_from_copied_resources(instruction) ? EFFECT_NEEDS_UNIFORM_INDEX : 0);
        if ((own & EFFECT_POLLS) != 0 && (effects & IR_WRITES) == 0 && may_be_awaited(instruction))
            effects |= IR_WRITES;
    }
    return effects;
}

// Loading a whole stage input or a lone descriptor touches no memory that a branch could be guarding.
static bool is_harmless_load(const IrValue *load) {
    const IrValue *pointer = ir_operand(load, 0);
    SpvStorageClass storage = pointer->type->storage;
    return pointer->op == IR_GLOBAL && !is_volatile_pointer(pointer) &&
           (storage == SpvStorageClassInput || storage == SpvStorageClassUniformConstant);
}

bool can_speculate(const IrValue *instruction) {
    if (instruction->op == IR_LOAD)
        return is_harmless_load(instruction);
    if (instruction->op == IR_EXTRACT_DYNAMIC || instruction->op == IR_INSERT_DYNAMIC)
        return false; // an index out of range is undefined behaviour, even if the result goes unused
    return !ir_has_trait(instruction, (IrTrait)(TRAIT_EFFECTS | IR_EXITS | IR_HAS_REGIONS)) &&
           instruction->op != IR_VARIABLE;
}

// SPIR-V wants some of these in the entry point itself, and nothing is known of inline SPIR-V.
bool can_be_outlined(const IrValue *instruction) {
    switch (instruction->op) {
    case IR_VARIABLE:
    case IR_FOREIGN:
    case IR_BEGIN_INTERLOCK:
    case IR_END_INTERLOCK:
    case IR_SET_MESH_OUTPUTS: return false;
    default: return true;
    }
}

// A derivative depends on the quad, which is whole wherever it is defined; so the result of an earlier one is as good.
// A wave operation depends on which lanes are active, and any branch or discard in between may change that.
bool depends_on_active_lanes(const IrValue *instruction, Effects effects) {
    return (effects & IR_CONVERGENT) != 0 &&
           (instruction->op == IR_CALL || !ir_has_trait(instruction, IR_GUARDED | IR_LANEWISE | IR_EXTENDED));
}

bool has_lasting_effect(const IrValue *instruction) {
    return ir_has_trait(instruction, IR_WRITES) && !accesses_own_variable(instruction) &&
           (instruction->op != IR_CALL || (effects_of(instruction) & IR_WRITES) != 0);
}

bool fences_loads(const IrValue *instruction) {
    return has_lasting_effect(instruction) &&
           !(instruction->op == IR_STORE && is_own_memory(ir_operand(instruction, 0)));
}

static bool is_in_loop(const IrValue *instruction) {
    const IrValue *parent = instruction->region->parent;
    while (parent != NULL && parent->op != IR_LOOP)
        parent = parent->region->parent;
    return parent != NULL;
}

// The search cannot follow a value through a variable.
static Sighting look_for_loop_condition(const IrUse *use) {
    const IrValue *user = use->user;
    if (!is_in_loop(user))
        return SIGHTING_NONE;
    bool decides = (user->op == IR_IF || user->op == IR_SWITCH || user->op == IR_REPEAT_IF) && ir_use_index(use) == 0;
    return decides || (user->op == IR_STORE && accesses_own_variable(user)) ? SIGHTING_FOUND : SIGHTING_FURTHER;
}

bool may_be_awaited(const IrValue *instruction) {
    return has_effect(instruction, EFFECT_POLLS) && is_in_loop(instruction) &&
           may_flow_into(instruction, look_for_loop_condition);
}
