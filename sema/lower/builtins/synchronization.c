// Barriers, atomics and the critical section of rasterizer-ordered views.
#include "sema/lower/builtins/operation.h"

void build_barrier(Lowering *lowering, uint32_t memory, uint32_t semantics) {
    uint32_t fence = 0;
    if (memory & UAV_MEMORY)
        fence |= SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
    if (memory & GROUP_SHARED_MEMORY)
        fence |= SpvMemorySemanticsWorkgroupMemoryMask;
    if (fence != 0)
        fence |= SpvMemorySemanticsAcquireReleaseMask;
    IrValue *scope = word_constant(lowering, semantics & DEVICE_SCOPE ? SpvScopeDevice : SpvScopeWorkgroup);
    IrValue *order = word_constant(lowering, fence);
    if (semantics & GROUP_SYNC)
        IR_BUILD(&lowering->builder, IR_CONTROL_BARRIER, NULL, word_constant(lowering, SpvScopeWorkgroup), scope,
                 order);
    else if (fence != 0)
        IR_BUILD(&lowering->builder, IR_MEMORY_BARRIER, NULL, scope, order);
}

IrValue *expand_barrier(Operation *operation) {
    uint32_t kind = operation->builtin->detail;
    if (operation->count > 0)
        kind = BARRIER_KIND((uint32_t)input(operation, 0)->bits, (uint32_t)input(operation, 1)->bits);
    build_barrier(operation->lowering, kind >> 4, kind & 15);
    return NULL;
}

static IrValue *atomic_scope(Lowering *lowering, const IrValue *pointer) {
    SpvStorageClass storage = pointer->type->storage;
    if (storage == SpvStorageClassWorkgroup || storage == SpvStorageClassTaskPayloadWorkgroupEXT)
        return word_constant(lowering, SpvScopeWorkgroup);
    return word_constant(lowering, lowering->options->vulkan_memory_model ? SpvScopeQueueFamily : SpvScopeDevice);
}

IrValue *build_atomic(Lowering *lowering, IrOp op, IrValue *pointer, IrValue *value) {
    IrValue *scope = atomic_scope(lowering, pointer);
    IrValue *order = word_constant(lowering, SpvMemorySemanticsMaskNone);
    return IR_BUILD(&lowering->builder, op, value->type, pointer, scope, order, value);
}

// NULL after an error.
static IrValue *atomic_target(Operation *operation) {
    if (operation->builtin->domain == DOUBLE_WORD)
        return double_word_pointer(operation->lowering, operation->object, input(operation, 0));
    if (operation->object != NULL)
        return word_pointer(operation->lowering, operation->object, input(operation, 0));
    Place target = operation->operands[0].place;
    if (target.kind == PLACE_TEXEL)
        return texel_pointer(operation->lowering, target);
    SpvStorageClass storage = target.kind == PLACE_POINTER ? target.value->type->storage : SpvStorageClassFunction;
    if (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate && storage != SpvStorageClassOutput)
        return target.value;
    return fail_operation(operation,
                          "the destination of '%s' must be groupshared, a part of a writable buffer, or a texel with "
                          "one channel",
                          operation->builtin->name);
}

// A byte address buffer holds words, so its floats go in and come out as their bits.
IrValue *expand_atomic(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *pointer = atomic_target(operation);
    if (pointer == NULL)
        return NULL;
    const IrType *stored = pointer->type->element->value;
    IrValue *value = reinterpret(lowering, input(operation, 1), stored), *original;
    if (operation->op == IR_ATOMIC_COMPARE_EXCHANGE) {
        IrValue *replacement = reinterpret(lowering, input(operation, 2), stored);
        IrValue *scope = atomic_scope(lowering, pointer);
        IrValue *order = word_constant(lowering, SpvMemorySemanticsMaskNone);
        original =
            IR_BUILD(operation->builder, operation->op, stored, pointer, scope, order, order, replacement, value);
    } else {
        original = build_atomic(lowering, operation->op, pointer, value);
    }
    Operand *last = &operation->operands[operation->count - 1];
    if (slot_has(last->slot, SLOT_OUTPUT))
        last->value = reinterpret(lowering, original, input(operation, 1)->type);
    return NULL;
}

static SpvExecutionMode interlock_mode(const IrEntryPoint *entry) {
    FOR_EACH(variable, entry->interface) {
        const IrDecoration *builtin = ir_find_decoration(&(*variable)->decorations, SpvDecorationBuiltIn);
        if (builtin != NULL && builtin->literals.items[0] == SpvBuiltInSampleId)
            return SpvExecutionModeSampleInterlockOrderedEXT;
        if (builtin != NULL && builtin->literals.items[0] == SpvBuiltInShadingRateKHR)
            return SpvExecutionModeShadingRateInterlockOrderedEXT;
    }
    return SpvExecutionModePixelInterlockOrderedEXT;
}

// The critical section must begin and end exactly once, outside all control flow, so it spans the whole entry
// point until a pass narrows it.
void order_pixels(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrEntryPoint *entry = lowering->entry;
    IrRegion *body = entry->function->body;
    if (lowering->stage != STAGE_PIXEL) {
        fail_operation(operation, "a rasterizer-ordered view can be used only in a pixel shader");
        return;
    }
    uint32_t known_modes = entry->modes.count;
    ir_add_execution_mode(operation->module, entry, interlock_mode(entry), NULL, 0);
    if (entry->modes.count == known_modes)
        return;
    IrValue *first = body->first;
    while (first->op == IR_VARIABLE)
        first = first->next;
    IrBuilder builder = ir_builder_before(operation->module, entry->function, first);
    ir_build(&builder, IR_BEGIN_INTERLOCK, NULL, NULL, 0);
    builder.before = body->last;
    ir_build(&builder, IR_END_INTERLOCK, NULL, NULL, 0);
}
