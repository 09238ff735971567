// Rules of Vulkan's "Standalone SPIR-V Validation" that a source can break, and that the oldest validator that we link
// either lacks or cannot trace to the source.
#include "emit/emitter.h"

// ---- Variables

// An entry point may use one variable of each.
static const struct {
    SpvStorageClass storage;
    const char *message;
} single_variables[] = {
    {SpvStorageClassPushConstant, "an entry point can use only one block of push constants"},
    {SpvStorageClassTaskPayloadWorkgroupEXT,
     "the shader uses two variables that are passed to 'DispatchMesh'; Vulkan allows one"},
    {SpvStorageClassHitAttributeKHR, "the shader uses two types of hit attributes; Vulkan allows one"},
    {SpvStorageClassIncomingRayPayloadKHR, "the shader has two incoming payloads; Vulkan allows one"},
    {SpvStorageClassIncomingCallableDataKHR, "the shader has two variables of callable data; Vulkan allows one"},
};

static bool is_built_in(const IrValue *global, SpvBuiltIn built_in) {
    const IrDecoration *decoration = ir_find_decoration(&global->global->decorations, SpvDecorationBuiltIn);
    return decoration != NULL && decoration->literals.count > 0 && decoration->literals.items[0] == built_in;
}

static bool holds_cooperative_matrix(const IrType *type) {
    type = ir_without_arrays(type);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++) {
        if (holds_cooperative_matrix(type->members[index].type))
            return true;
    }
    return ir_is_cooperative_matrix(type);
}

static const char *find_variable_fault(const IrEntryPoint *entry, const IrValue *global) {
    const IrType *type = global->type->element;
    SpvStorageClass storage = global->type->storage;
    bool traces_rays =
        entry->model >= SpvExecutionModelRayGenerationKHR && entry->model <= SpvExecutionModelCallableKHR;
    if (storage == SpvStorageClassWorkgroup && type->is_opaque && !type_holds(type, IR_TYPE_FOREIGN))
        return "a resource cannot live in groupshared memory; keep its index there";
    if (storage != SpvStorageClassPrivate && holds_cooperative_matrix(type))
        return "a cooperative matrix can only be a local or a static; share its values through Load and Store";
    if (storage == SpvStorageClassShaderRecordBufferKHR && !traces_rays)
        return "only ray-tracing shaders have a shader record";
    if (is_built_in(global, SpvBuiltInLocalInvocationIndex) &&
        (type->kind != IR_TYPE_INT || type->width != 32 || storage != SpvStorageClassInput))
        return "the built-in LocalInvocationIndex is an input of one 32-bit integer";
    return NULL;
}

void check_entry_variable(Emitter *emitter, const IrEntryPoint *entry, const IrValue *global, uint32_t *met_storages) {
    const char *fault = find_variable_fault(entry, global);
    for (uint32_t row = 0; row < COUNT_OF(single_variables); row++) {
        if (single_variables[row].storage != global->type->storage)
            continue;
        if (*met_storages & 1U << row)
            fault = single_variables[row].message;
        *met_storages |= 1U << row;
    }
    if (fault != NULL)
        report_error(emitter->context, global->location != 0 ? global->location : entry->function->location, "%s",
                     fault);
}

// ---- Execution modes

void check_derivative_groups(Emitter *emitter, const IrEntryPoint *entry) {
    const IrExecutionMode *size = ir_find_execution_mode(entry, SpvExecutionModeLocalSize);
    if (size == NULL || size->literals.count != 3)
        return;
    const uint32_t *threads = size->literals.items;
    if (ir_find_execution_mode(entry, SpvExecutionModeDerivativeGroupQuadsNV) != NULL &&
        (threads[0] % 2 != 0 || threads[1] % 2 != 0))
        report_error(emitter->context, entry->function->location,
                     "to take derivatives in quads, 'numthreads' must be even in X and Y");
    if (ir_find_execution_mode(entry, SpvExecutionModeDerivativeGroupLinearNV) != NULL &&
        threads[0] * threads[1] * threads[2] % 4 != 0)
        report_error(emitter->context, entry->function->location,
                     "to take derivatives along a row, the number of threads must be a multiple of 4");
}

// ---- Memory semantics

enum {
    ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask,
    MEMORIES = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
               SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
};

static const struct {
    SpvOp first, last;
    uint32_t operand;
} semantics_operands[] = {
    {SpvOpMemoryBarrier, SpvOpMemoryBarrier, 1}, {SpvOpControlBarrier, SpvOpControlBarrier, 2},
    {SpvOpAtomicLoad, SpvOpAtomicXor, 2},        {SpvOpAtomicFMinEXT, SpvOpAtomicFMaxEXT, 2},
    {SpvOpAtomicFAddEXT, SpvOpAtomicFAddEXT, 2},
};

static const char *find_semantics_fault(uint64_t semantics) {
    if (semantics & SpvMemorySemanticsSequentiallyConsistentMask)
        return "Vulkan has no sequentially consistent memory order";
    if ((semantics & ORDERS) != 0 && (semantics & MEMORIES) == 0)
        return "memory semantics that acquire or release must name a kind of memory";
    if ((semantics & ORDERS) == 0 && (semantics & MEMORIES) != 0)
        return "memory semantics that name a kind of memory must acquire or release";
    return NULL;
}

void check_inline_instruction(Emitter *emitter, const IrValue *instruction) {
    const IrForeign *foreign = instruction->foreign;
    if (foreign->instruction_set != NULL || emitter->options->universal_environment ||
        emitter->options->skip_validation)
        return;
    // Before that a storage buffer is written as a BufferBlock, which these do not take.
    bool accesses_matrix =
        foreign->opcode == SpvOpCooperativeMatrixLoadKHR || foreign->opcode == SpvOpCooperativeMatrixStoreKHR;
    if (accesses_matrix && instruction->operand_count > 0 && !targets_at_least(emitter, 4) &&
        ir_operand(instruction, 0)->type->storage == SpvStorageClassStorageBuffer)
        report_error(emitter->context, emitter->location,
                     "a cooperative matrix in a buffer needs -fspv-target-env=vulkan1.1spirv1.4 or later");
    for (size_t row = 0; row < COUNT_OF(semantics_operands); row++) {
        uint32_t index = semantics_operands[row].operand;
        if (foreign->opcode < semantics_operands[row].first || foreign->opcode > semantics_operands[row].last ||
            index >= instruction->operand_count || ir_operand(instruction, index)->op != IR_CONSTANT)
            continue;
        const char *fault = find_semantics_fault(ir_operand(instruction, index)->bits);
        if (fault != NULL)
            report_error(emitter->context, emitter->location, "%s", fault);
    }
}
