// The rules of SPIR-V, and of the tools that read it, for arguments and for constant operands.
#include "passes/analysis/operands.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/pointers.h"
#include "passes/analysis/uniformity.h"

enum { MOST_STEPS_TO_COMPARISON = 256 };

bool may_be_in_memory(const IrType *type) {
    type = ir_without_arrays(type);
    return !type->is_opaque || type->kind == IR_TYPE_RAY_QUERY;
}

static bool is_legal_parameter_type(const IrType *type) {
    if (type->kind != IR_TYPE_POINTER || !type->is_opaque)
        return !type->is_opaque;
    // A parameter has no format or qualifiers in GLSL, and Naga writes only to an image that it can name.
    if (type->storage == SpvStorageClassUniformConstant)
        return !ir_is_aggregate(type->element) && !type->element->image.is_storage;
    return type->storage == SpvStorageClassFunction && may_be_in_memory(type->element);
}

// Whether a texture or a sampler comes to be used for a depth comparison, as far as so many steps can tell.
static bool is_compared(const IrValue *resource, uint32_t *steps_left) {
    IR_FOR_EACH_USE(use, resource) {
        const IrValue *user = use->user;
        if (*steps_left == 0)
            return false;
        --*steps_left;
        if (ir_is_among(user->op, IR_COMPARING_SAMPLES) || ir_is_among(user->op, IR_COMPARING_GATHERS))
            return true;
        const IrValue *next = user->op == IR_CALL ? user->callee->parameters.items[ir_use_index(use)] : user;
        if (next->type->is_opaque && is_compared(next, steps_left))
            return true;
    }
    return false;
}

bool is_legal_argument(const IrValue *argument) {
    if (!is_legal_parameter_type(argument->type))
        return false;
    // Naga tells a depth texture and a comparison sampler by the uses of the variable itself.
    if (argument->op == IR_GLOBAL)
        return argument->global->heap == IR_NO_HEAP && !is_compared(argument, &(uint32_t){MOST_STEPS_TO_COMPARISON});
    return !argument->type->is_opaque || argument->op == IR_VARIABLE || argument->op == IR_PARAMETER;
}

static bool may_need_constant_operands(const IrValue *instruction) {
    IrOp op = instruction->op;
    return ir_is_among(op, IR_HARDWARE_OPERATIONS) || ir_is_among(op, IR_SCOPED_OPERATIONS) || op == IR_FOREIGN;
}

// Naga picks a column of a RowMajor matrix only by a constant. A chain that starts inside a member does not show its
// order.
static bool index_must_stay_constant(const IrValue *chain, uint32_t index) {
    const IrType *type = ir_operand(chain, 0)->type->element;
    bool may_be_row_major = ir_operand(chain, 0)->op == IR_CHAIN && !is_own_memory(chain);
    for (uint32_t i = 1; i < index; i++) {
        if (type->kind != IR_TYPE_STRUCT) {
            type = type->element;
            continue;
        }
        const IrMember *member = &type->members[constant_index(ir_operand(chain, i))];
        may_be_row_major = member->is_row_major;
        type = member->type;
    }
    return type->kind == IR_TYPE_STRUCT || (type->kind == IR_TYPE_MATRIX && may_be_row_major) ||
           is_restricted_index(chain, index);
}

bool must_stay_constant(const IrValue *instruction, uint32_t index) {
    if (instruction->op == IR_CHAIN)
        return index > 0 && index_must_stay_constant(instruction, index);
    IrOp op = instruction->op;
    bool is_coordinate = index == 1 && ir_is_among(op, IR_COORDINATE_TAKERS);
    bool is_atomic_value =
        ir_is_among(op, IR_ATOMICS) && op != IR_ATOMIC_LOAD && index + 1 == instruction->operand_count;
    return may_need_constant_operands(instruction) && !is_coordinate && !is_atomic_value &&
           ir_scalar_type(ir_operand(instruction, index)->type)->kind != IR_TYPE_FLOAT;
}
