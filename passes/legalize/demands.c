// Finds what stands between a function and valid SPIR-V.
#include "passes/analysis/uniformity.h"
#include "passes/edit/control.h"
#include "passes/edit/chains.h"
#include "passes/legalize/legality.h"

enum { MOST_STEPS_TO_COMPARISON = 256 };

static const char unresolved_resource[] = "cannot tell at compile time which resource is used here";

static bool may_be_in_memory(const IrType *type) {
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
        if ((user->op >= IR_SAMPLE_COMPARE && user->op <= IR_SPARSE_SAMPLE_COMPARE_LEVEL) ||
            user->op == IR_GATHER_COMPARE || user->op == IR_SPARSE_GATHER_COMPARE)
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
        return !is_compared(argument, &(uint32_t){MOST_STEPS_TO_COMPARISON});
    return !argument->type->is_opaque || argument->op == IR_VARIABLE || argument->op == IR_PARAMETER;
}

static bool is_resolved(const IrValue *value) {
    const IrType *type = value->type;
    switch (value->op) {
    case IR_GLOBAL: return type->storage != SpvStorageClassPrivate || may_be_in_memory(type->element);
    case IR_VARIABLE: return may_be_in_memory(type->element);
    case IR_LOAD:
        return ir_operand(value, 0)->type->storage == SpvStorageClassUniformConstant && !ir_is_aggregate(type);
    case IR_PARAMETER:
    case IR_CHAIN:
    case IR_SAMPLED_IMAGE:
    case IR_IMAGE_OF:
    case IR_TEXEL_POINTER:
    case IR_FOREIGN: return true;
    default: return false;
    }
}

static const char *describe_unresolved(const IrValue *value) {
    if (value->op == IR_COUNTER_OF)
        return "cannot tell at compile time which buffer's counter is used here";
    if (value->op == IR_INPUT_OF)
        return "the argument must be an input of the entry point, unchanged";
    if (type_holds(value->type, IR_TYPE_RAY_QUERY))
        return "a ray query cannot be copied";
    return ir_is_constant(value) ? "a resource is used before one is assigned" : unresolved_resource;
}

// Operands that SPIR-V wants constant.
static const struct {
    IrOp first, last;
    uint32_t operand;
    uint32_t until_version;
    const char *message;
} constant_operands[] = {
    {IR_GATHER, IR_SPARSE_GATHER, 2, UINT32_MAX, "the component to gather must be a constant"},
    {IR_WAVE_BROADCAST, IR_WAVE_BROADCAST, 2, SPIRV_VERSION(1, 5), "the lane must be a constant before Vulkan 1.2"},
    {IR_WAVE_QUAD_BROADCAST, IR_WAVE_QUAD_BROADCAST, 2, SPIRV_VERSION(1, 5),
     "the lane of the quad must be a constant before Vulkan 1.2"},
    {IR_WAVE_QUAD_SWAP, IR_WAVE_QUAD_SWAP, 2, UINT32_MAX, "the direction must be a constant"},
    {IR_EMIT_STREAM_VERTEX, IR_END_STREAM_PRIMITIVE, 0, UINT32_MAX,
     "cannot tell at compile time which stream is meant"},
    {IR_QUERY_TYPE, IR_QUERY_WORLD_TO_OBJECT, 1, UINT32_MAX, "the kind of intersection must be a constant"},
};

static void demand_constant(Arena *scratch, Demands *demands, IrValue *user, uint32_t index, const char *message) {
    IrValue *value = index < user->operand_count ? ir_operand(user, index) : NULL;
    if (value != NULL && !ir_is_constant(value) && value->op != IR_SPECIALIZATION_CONSTANT)
        LIST_PUSH(scratch, *demands, (Demand){user, value, message});
}

static void find_offset_demands(Arena *scratch, Demands *demands, IrValue *access) {
    uint32_t mask = access->literals[0];
    uint32_t index = ir_opcodes[access->op].literals_at + ((mask & SpvImageOperandsBiasMask) != 0) +
                     ((mask & SpvImageOperandsLodMask) != 0) + ((mask & SpvImageOperandsGradMask) != 0 ? 2 : 0);
    bool is_gather = access->op >= IR_GATHER && access->op <= IR_SPARSE_GATHER_COMPARE;
    if ((mask & SpvImageOperandsOffsetMask) != 0 && is_gather)
        demand_constant(scratch, demands, access, index, NULL);
    else if ((mask &
              (SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask | SpvImageOperandsConstOffsetsMask)) != 0)
        demand_constant(scratch, demands, access, index, "the texel offset must be a constant");
}

static void find_constant_demands(const Optimizer *optimizer, Demands *demands, IrValue *instruction) {
    IrOp op = instruction->op;
    if (op >= IR_SAMPLE && op <= IR_IMAGE_WRITE && instruction->literal_count > 0)
        find_offset_demands(optimizer->scratch, demands, instruction);
    for (size_t i = 0; i < COUNT_OF(constant_operands); i++) {
        if (op >= constant_operands[i].first && op <= constant_operands[i].last &&
            optimizer->options->spirv_version < constant_operands[i].until_version)
            demand_constant(optimizer->scratch, demands, instruction, constant_operands[i].operand,
                            constant_operands[i].message);
    }
}

// The opcodes from images onwards, with barriers and atomics for their scopes.
static bool may_need_constant_operands(const IrValue *instruction) {
    IrOp op = instruction->op;
    return op >= IR_SAMPLE || (op >= IR_ATOMIC_LOAD && op <= IR_MEMORY_BARRIER) || op == IR_FOREIGN;
}

bool must_stay_constant(const IrValue *instruction, uint32_t index) {
    if (instruction->op == IR_CHAIN) {
        const IrType *type = ir_operand(instruction, 0)->type->element;
        for (uint32_t i = 1; i < index; i++)
            type = type->kind == IR_TYPE_STRUCT ? ir_part_type(type, constant_index(ir_operand(instruction, i)))
                                                : type->element;
        return index > 0 && (type->kind == IR_TYPE_STRUCT || is_restricted_index(instruction, index));
    }
    IrOp op = instruction->op;
    bool is_coordinate = index == 1 && op >= IR_SAMPLE && op <= IR_TEXEL_POINTER;
    bool is_atomic_value = ir_is_atomic(op) && op != IR_ATOMIC_LOAD && index + 1 == instruction->operand_count;
    return may_need_constant_operands(instruction) && !is_coordinate && !is_atomic_value &&
           ir_scalar_type(ir_operand(instruction, index)->type)->kind != IR_TYPE_FLOAT;
}

Demands find_demands(const Optimizer *optimizer, const IrFunction *function) {
    Demands demands = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue *operand = ir_operand(instruction, i);
            if (operand->type->is_opaque && !is_resolved(operand))
                LIST_PUSH(optimizer->scratch, demands, (Demand){instruction, operand, describe_unresolved(operand)});
        }
        // An exit with a resource feeds a phi, which may be unused.
        bool is_passed_on = feeds_phis(instruction) || ir_has_trait(instruction, IR_HAS_REGIONS);
        for (uint32_t i = 0; is_passed_on && i < instruction->operand_count; i++) {
            if (ir_operand(instruction, i)->type->is_opaque)
                LIST_PUSH(optimizer->scratch, demands,
                          (Demand){instruction, ir_operand(instruction, i), unresolved_resource});
        }
        if (instruction->type->is_opaque && instruction->use_count == 0 && !is_resolved(instruction))
            LIST_PUSH(optimizer->scratch, demands, (Demand){instruction, instruction, unresolved_resource});
        if (may_need_constant_operands(instruction))
            find_constant_demands(optimizer, &demands, instruction);
    }
    return demands;
}
