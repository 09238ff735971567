// The variables behind SPIR-V's built-ins. Entry points of one stage share them.
#include "sema/lower/interface/stages/signature.h"

// Vulkan demands Volatile where the value may change while the shader runs.
static bool is_volatile(const Lowering *lowering, SpvBuiltIn builtin) {
    bool may_be_rescheduled = is_ray_stage(lowering->stage) && lowering->stage != STAGE_ANY_HIT;
    switch (builtin) {
    case SpvBuiltInHelperInvocation: return lowering->options->spirv_version >= SPIRV_VERSION(1, 6);
    case SpvBuiltInRayTmaxKHR: return lowering->stage == STAGE_INTERSECTION;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask: return may_be_rescheduled;
    default: return false;
    }
}

static IrGlobal *create_builtin(Lowering *lowering, SpvBuiltIn builtin, SpvStorageClass storage, const IrType *type) {
    IrModule *module = lowering->module;
    IrGlobal *global = ir_create_global(module, NULL, storage, type, NULL);
    const IrType *scalar = ir_scalar_type(type->kind == IR_TYPE_ARRAY ? type->element : type);
    bool is_input = storage == SpvStorageClassInput, changes = is_volatile(lowering, builtin);
    ir_decorate_with(module, &global->decorations, SpvDecorationBuiltIn, builtin);
    if (is_input && lowering->stage == STAGE_PIXEL && scalar->kind == IR_TYPE_INT && type->kind != IR_TYPE_ARRAY)
        ir_decorate(module, &global->decorations, SpvDecorationFlat);
    if (changes)
        ir_decorate(module, &global->decorations, SpvDecorationVolatile);
    global->is_read_only = is_input && !changes;
    return global;
}

static void add_to_interface(Lowering *lowering, IrGlobal *global) {
    if (lowering->entry == NULL)
        return;
    FOR_EACH(listed, lowering->entry->interface) {
        if (*listed == global)
            return;
    }
    LIST_PUSH(lowering->arena, lowering->entry->interface, global);
}

// A pixel shader's integer inputs are flat, and some inputs are volatile, so those are variables of their own.
static uint64_t builtin_key(const Lowering *lowering, SpvBuiltIn builtin, SpvStorageClass storage, const IrType *type) {
    uint64_t group = is_ray_stage(lowering->stage) && !is_volatile(lowering, builtin) ? STAGE_LIBRARY : lowering->stage;
    return (uint64_t)type->id << 38 | group << 34 | (uint64_t)(storage == SpvStorageClassInput ? 1 : 2) << 32 | builtin;
}

IrGlobal *builtin_variable(Lowering *lowering, SpvBuiltIn builtin, SpvStorageClass storage, const IrType *type) {
    void **slot =
        map_slot(&lowering->interface->builtins, lowering->arena, builtin_key(lowering, builtin, storage, type));
    if (*slot == NULL)
        *slot = create_builtin(lowering, builtin, storage, type);
    add_to_interface(lowering, *slot);
    return *slot;
}

IrGlobal *builtin_variable_at(Lowering *lowering, SpvBuiltIn builtin, Port port, const IrType *type) {
    IrModule *module = lowering->module;
    if (port.vertex_count > 0)
        type = ir_array_type(module, type, port.vertex_count);
    SpvStorageClass storage = port.point & OUTPUT_POINTS ? SpvStorageClassOutput : SpvStorageClassInput;
    IrGlobal *global = builtin_variable(lowering, builtin, storage, type);
    if (port.point == MESH_PRIMITIVE_OUT)
        ir_decorate(module, &global->decorations, SpvDecorationPerPrimitiveEXT);
    if (builtin == SpvBuiltInTessLevelOuter || builtin == SpvBuiltInTessLevelInner)
        ir_decorate(module, &global->decorations, SpvDecorationPatch);
    global->is_kept |= lowering->options->keep_interface;
    return global;
}

IrValue *load_builtin_input(Lowering *lowering, SpvBuiltIn builtin, const Type *type) {
    IrGlobal *global = builtin_variable(lowering, builtin, SpvStorageClassInput, lower_type(lowering, type));
    return ir_build_load(&lowering->builder, global->value);
}
