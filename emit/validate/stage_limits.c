// Instructions that only some entry points allow. They are judged this late because DXC accepts them in code that never
// runs.
#include "emit/emitter.h"

static const char *const messages[STAGE_LIMIT_COUNT] = {
    [LIMIT_TO_QUADS] = "only pixel, compute, mesh and amplification shaders have derivatives",
    [LIMIT_TO_SYNCHRONIZED] = "only compute, mesh, amplification and hull shaders can wait for their group",
    [LIMIT_TO_SHARING] = "only compute, mesh and amplification shaders have groupshared memory",
    [LIMIT_TO_OWN_OUTPUTS] = "a mesh shader cannot read its outputs; keep the value in a variable",
    [LIMIT_TO_DECLARED_COUNTS] = "the count is larger than the mesh shader's array of vertices or of indices",
    [LIMIT_TO_FREE_RECONVERGENCE] = "Vulkan forbids -fspv-enable-maximal-reconvergence in a shader that invokes others",
};

static StageLimit limit_of(const IrValue *instruction) {
    IrOp op = instruction->op;
    if (ir_is_among(op, IR_DERIVATIVES))
        return LIMIT_TO_QUADS;
    if (op == IR_SET_MESH_OUTPUTS)
        return LIMIT_TO_DECLARED_COUNTS;
    if (ir_is_among(op, IR_RAY_CALLS))
        return LIMIT_TO_FREE_RECONVERGENCE;
    if (op == IR_CONTROL_BARRIER)
        return LIMIT_TO_SYNCHRONIZED;
    if (op == IR_MEMORY_BARRIER)
        return ir_operand(instruction, 0)->bits == SpvScopeWorkgroup ? LIMIT_TO_SHARING : STAGE_LIMIT_COUNT;
    if (op == IR_LOAD && ir_operand(instruction, 0)->type->storage == SpvStorageClassOutput)
        return LIMIT_TO_OWN_OUTPUTS;
    bool is_access = op == IR_LOAD || op == IR_STORE || ir_is_among(op, IR_ATOMICS);
    bool is_shared = is_access && ir_operand(instruction, 0)->type->storage == SpvStorageClassWorkgroup;
    return is_shared ? LIMIT_TO_SHARING : STAGE_LIMIT_COUNT;
}

void note_stage_limit(Emitter *emitter, const IrValue *instruction) {
    StageLimit limit = limit_of(instruction);
    if (limit != STAGE_LIMIT_COUNT && emitter->function->limited[limit] == NULL)
        emitter->function->limited[limit] = instruction;
}

static bool exceeds_mode(const IrEntryPoint *entry, SpvExecutionMode kind, const IrValue *count) {
    const IrExecutionMode *mode = ir_find_execution_mode(entry, kind);
    return mode != NULL && count->op == IR_CONSTANT && count->bits > mode->literals.items[0];
}

static bool has_workgroups(SpvExecutionModel model) {
    return model == SpvExecutionModelGLCompute || model == SpvExecutionModelMeshEXT ||
           model == SpvExecutionModelTaskEXT || model == SpvExecutionModelMeshNV || model == SpvExecutionModelTaskNV;
}

static bool allows(const IrEntryPoint *entry, StageLimit limit, const IrValue *instruction) {
    SpvExecutionModel model = entry->model;
    switch (limit) {
    case LIMIT_TO_QUADS: return has_workgroups(model) || model == SpvExecutionModelFragment;
    case LIMIT_TO_SYNCHRONIZED: return has_workgroups(model) || model == SpvExecutionModelTessellationControl;
    case LIMIT_TO_SHARING: return has_workgroups(model);
    case LIMIT_TO_OWN_OUTPUTS: return model != SpvExecutionModelMeshEXT;
    case LIMIT_TO_DECLARED_COUNTS:
        return !exceeds_mode(entry, SpvExecutionModeOutputVertices, ir_operand(instruction, 0)) &&
               !exceeds_mode(entry, SpvExecutionModeOutputPrimitivesEXT, ir_operand(instruction, 1));
    default: return ir_find_execution_mode(entry, SpvExecutionModeMaximallyReconvergesKHR) == NULL;
    }
}

void check_stage_limits(Emitter *emitter, const IrEntryPoint *entry, const EmittedFunction *function) {
    for (StageLimit limit = 0; limit < STAGE_LIMIT_COUNT; limit++) {
        const IrValue *instruction = function->limited[limit];
        if (instruction != NULL && !allows(entry, limit, instruction))
            report_error(emitter->context, instruction->location, "%s", messages[limit]);
    }
}
