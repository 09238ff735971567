// Instructions that only some stages allow. They are judged this late because DXC accepts them in code that never runs.
#include "emit/emitter.h"

static const char *const messages[STAGE_LIMIT_COUNT] = {
    [LIMIT_TO_QUADS] = "only pixel, compute, mesh and amplification shaders have derivatives",
    [LIMIT_TO_SYNCHRONIZED] = "only compute, mesh, amplification and hull shaders can wait for their group",
    [LIMIT_TO_SHARING] = "only compute, mesh and amplification shaders have groupshared memory",
};

static StageLimit limit_of(const IrValue *instruction) {
    IrOp op = instruction->op;
    if (op >= IR_IMAGE_LOD && op <= IR_DDY_COARSE)
        return LIMIT_TO_QUADS;
    if (op == IR_CONTROL_BARRIER)
        return LIMIT_TO_SYNCHRONIZED;
    if (op == IR_MEMORY_BARRIER)
        return ir_operand(instruction, 0)->bits == SpvScopeWorkgroup ? LIMIT_TO_SHARING : STAGE_LIMIT_COUNT;
    bool is_access = op == IR_LOAD || op == IR_STORE || ir_is_atomic(op);
    bool is_shared = is_access && ir_operand(instruction, 0)->type->storage == SpvStorageClassWorkgroup;
    return is_shared ? LIMIT_TO_SHARING : STAGE_LIMIT_COUNT;
}

void note_stage_limit(Emitter *emitter, const IrValue *instruction) {
    StageLimit limit = limit_of(instruction);
    if (limit != STAGE_LIMIT_COUNT && emitter->function->limited[limit] == NULL)
        emitter->function->limited[limit] = instruction;
}

static bool allows(SpvExecutionModel model, StageLimit limit) {
    switch (model) {
    case SpvExecutionModelGLCompute:
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelTaskEXT:
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelTaskNV: return true;
    case SpvExecutionModelFragment: return limit == LIMIT_TO_QUADS;
    case SpvExecutionModelTessellationControl: return limit == LIMIT_TO_SYNCHRONIZED;
    default: return false;
    }
}

void check_stage_limits(Emitter *emitter, const IrEntryPoint *entry, const EmittedFunction *function) {
    for (StageLimit limit = 0; limit < STAGE_LIMIT_COUNT; limit++) {
        if (function->limited[limit] != NULL && !allows(entry->model, limit))
            report_error(emitter->context, function->limited[limit]->location, "%s", messages[limit]);
    }
}
