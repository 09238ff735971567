// Finds what stands between a function and valid SPIR-V.
#include "passes/analysis/regions.h"
#include "passes/legalize/legality.h"

static const char unresolved_resource[] = "cannot tell at compile time which resource is used here";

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
    {IR_STREAM_OPERATIONS, 0, UINT32_MAX, "cannot tell at compile time which stream is meant"},
    {IR_INTERSECTION_QUERIES, 1, UINT32_MAX, "the kind of intersection must be a constant"},
};

// The demand's value is that operand of its user.
static void demand_constant(Arena *scratch, Demands *demands, Demand demand, uint32_t index) {
    demand.value = index < demand.user->operand_count ? ir_operand(demand.user, index) : NULL;
    if (demand.value != NULL && !ir_is_constant(demand.value) && demand.value->op != IR_SPECIALIZATION_CONSTANT)
        LIST_PUSH(scratch, *demands, demand);
}

static void find_offset_demands(Arena *scratch, Demands *demands, IrValue *access) {
    uint32_t mask = access->literals[0];
    uint32_t index = ir_opcodes[access->op].literals_at + ((mask & SpvImageOperandsBiasMask) != 0) +
                     ((mask & SpvImageOperandsLodMask) != 0) + ((mask & SpvImageOperandsGradMask) != 0 ? 2 : 0);
    bool is_gather = ir_is_among(access->op, IR_GATHERS);
    if ((mask & SpvImageOperandsOffsetMask) != 0 && is_gather)
        demand_constant(scratch, demands, (Demand){.user = access}, index);
    else if ((mask &
              (SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask | SpvImageOperandsConstOffsetsMask)) != 0)
        demand_constant(scratch, demands,
                        (Demand){access, .message = "the texel offset must be a constant", .is_waivable = true}, index);
}

static void find_constant_demands(const Optimizer *optimizer, Demands *demands, IrValue *instruction) {
    IrOp op = instruction->op;
    if (ir_is_among(op, IR_IMAGE_ACCESSES) && instruction->literal_count > 0)
        find_offset_demands(optimizer->scratch, demands, instruction);
    for (size_t i = 0; i < COUNT_OF(constant_operands); i++) {
        if (op >= constant_operands[i].first && op <= constant_operands[i].last &&
            optimizer->options->spirv_version < constant_operands[i].until_version)
            demand_constant(optimizer->scratch, demands, (Demand){instruction, .message = constant_operands[i].message},
                            constant_operands[i].operand);
    }
}

Demands find_demands(const Optimizer *optimizer, const IrFunction *function) {
    Demands demands = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue *operand = ir_operand(instruction, i);
            if (operand->type->is_opaque && !is_resolved(operand))
                LIST_PUSH(optimizer->scratch, demands,
                          (Demand){instruction, operand, .message = describe_unresolved(operand)});
        }
        // An exit with a resource feeds a phi, which may be unused.
        bool is_passed_on = feeds_phis(instruction) || ir_has_trait(instruction, IR_HAS_REGIONS);
        for (uint32_t i = 0; is_passed_on && i < instruction->operand_count; i++) {
            if (ir_operand(instruction, i)->type->is_opaque)
                LIST_PUSH(optimizer->scratch, demands,
                          (Demand){instruction, ir_operand(instruction, i), .message = unresolved_resource});
        }
        if (instruction->type->is_opaque && instruction->use_count == 0 && !is_resolved(instruction))
            LIST_PUSH(optimizer->scratch, demands, (Demand){instruction, instruction, .message = unresolved_resource});
        if (ir_is_among(instruction->op, IR_HARDWARE_OPERATIONS))
            find_constant_demands(optimizer, &demands, instruction);
    }
    return demands;
}
