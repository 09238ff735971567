// Decides which instructions a pattern may hold, and which it may end in.
#include "passes/outline/expression_graph.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/likeness.h"
#include "passes/analysis/operands.h"
#include "passes/outline/numbering.h"

enum { MOST_OPERANDS = 16 };

typedef struct GraphBuilder {
    Arena *scratch;
    ExpressionGraph graph;
    Numbering indexes; // of the values' nodes; node zero stands for all values that have none yet
    Map groups_by_kind;
    uint32_t function, stretch;
} GraphBuilder;

static uint32_t add_node(GraphBuilder *builder, IrValue *value) {
    LIST_PUSH(builder->scratch, builder->graph.nodes, (ExpressionNode){0});
    ExpressionNode *node = &LIST_LAST(builder->graph.nodes);
    node->value = value;
    node->use_count = value->use_count < UINT8_MAX ? (uint8_t)value->use_count : UINT8_MAX;
    node->is_fixed = value->region == NULL && ir_is_among(value->op, IR_MODULE_VALUES);
    node->kind = node->is_fixed ? value->id : 0;
    node->is_constant = ir_is_constant(value);
    node->is_opaque = value->type->is_opaque;
    node->is_copied = !is_plain_type(value->type);
    node->is_passable = value->type->kind != IR_TYPE_MATRIX && !ir_is_aggregate(value->type) &&
                        (!node->is_copied || is_legal_argument(value));
    return give_number(&builder->indexes, value);
}

static uint32_t index_of(GraphBuilder *builder, IrValue *value) {
    uint32_t index = number_of(&builder->indexes, value);
    return index != 0 ? index : add_node(builder, value);
}

static bool can_be_made_anew(const GraphBuilder *builder, const IrValue *value) {
    const ExpressionNode *node = &builder->graph.nodes.items[number_of(&builder->indexes, value)];
    return value->op == IR_GLOBAL || (!node->is_fixed && node->kind != 0);
}

// Zero unless a function could hold the instruction. It can make a resource anew, but cannot be passed one.
static uint32_t classify(const GraphBuilder *builder, const IrValue *instruction) {
    IrOp op = instruction->op;
    bool is_plain_write = op == IR_STORE || op == IR_IMAGE_WRITE || op == IR_CALL || ir_is_among(op, IR_ATOMICS);
    if (ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS) || op == IR_VARIABLE ||
        (ir_is_aggregate(instruction->type) && op != IR_CONSTRUCT) ||
        (ir_has_trait(instruction, IR_WRITES) && !is_plain_write) || instruction->operand_count > MOST_OPERANDS)
        return 0;
    uint64_t hash = hash_combine(hash_form(instruction), instruction->flags);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        bool is_table = i == 0 && is_lookup(instruction);
        if (!is_table &&
            (ir_is_aggregate(operand->type) || (!is_plain_type(operand->type) && !can_be_made_anew(builder, operand))))
            return 0;
        hash = hash_combine(hash, is_table ? operand->id : operand->type->id);
        // Chains into one buffer may pass an array or a struct at the same step, and only the first takes a parameter.
        if (op == IR_CHAIN && i > 1)
            hash = hash_combine(hash, must_stay_constant(instruction, i));
    }
    bool is_spilled = op == IR_EXTRACT_DYNAMIC && ir_operand(instruction, 0)->type->kind == IR_TYPE_MATRIX;
    return is_spilled ? 0 : (uint32_t)hash | 1;
}

static Reach reach_of(const IrValue *instruction, Effects effects) {
    if (!is_plain_type(instruction->type))
        return is_ordered(effects) ? REACH_NOWHERE : REACH_ANYWHERE;
    if (can_sink(effects))
        return REACH_IN_LOOP;
    return (effects & IR_WRITES) == 0 ? REACH_IN_STRETCH : REACH_NOWHERE;
}

// A stored struct is built in its memory's layout. As a result it would have to be converted, which costs words, and
// which older versions of Mesa refuse for a whole block.
static bool is_stored(const IrValue *aggregate) {
    IR_FOR_EACH_USE(use, aggregate) {
        if (use->user->op == IR_STORE)
            return true;
    }
    return false;
}

static bool can_be_root(const ExpressionGraph *graph, const ExpressionNode *root) {
    const IrValue *instruction = root->value;
    if (instruction->type->is_opaque || instruction->type->kind == IR_TYPE_POINTER ||
        (ir_is_aggregate(instruction->type) && is_stored(instruction)))
        return false;
    const uint32_t *operands = operands_of(graph, root);
    uint32_t references = root->operand_count > 1 && operands[0] == operands[1] ? 2 : 1;
    for (uint32_t i = 0; i < root->operand_count; i++) {
        const ExpressionNode *operand = &graph->nodes.items[operands[i]];
        if (reaches_root(operand, root) && (operand->is_copied || operand->use_count == references))
            return true;
    }
    // Alone, an instruction can pay only if it is longer than a call with one argument.
    return cost_of_instruction(instruction) > COST_CALL + 2;
}

static void add_root(GraphBuilder *builder, uint32_t kind, uint32_t index) {
    void **slot = map_slot(&builder->groups_by_kind, builder->scratch, kind);
    RootGroup *group = *slot;
    if (group == NULL) {
        *slot = group = ARENA_NEW(builder->scratch, RootGroup);
        group->first = index;
        LIST_PUSH(builder->scratch, builder->graph.root_groups, group);
    } else {
        builder->graph.nodes.items[group->last].next_root = index;
    }
    group->last = index;
    group->count++;
}

static void add_instruction(GraphBuilder *builder, IrValue *instruction, Effects effects, uint16_t loop_depth) {
    uint32_t kind = classify(builder, instruction), first_operand = builder->graph.operands.count;
    if (kind == 0)
        return;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        LIST_PUSH(builder->scratch, builder->graph.operands, index_of(builder, ir_operand(instruction, i)));
    uint32_t index = add_node(builder, instruction);
    ExpressionNode *node = &builder->graph.nodes.items[index];
    node->kind = kind;
    node->function = builder->function;
    node->stretch = builder->stretch;
    node->first_operand = first_operand;
    node->loop_depth = loop_depth;
    node->operand_count = (uint8_t)instruction->operand_count;
    node->reach = reach_of(instruction, effects);
    if (can_be_root(&builder->graph, node))
        add_root(builder, kind, index);
}

static void add_region(GraphBuilder *builder, const IrRegion *region, uint16_t loop_depth) {
    IR_FOR_EACH(instruction, region) {
        Effects effects = effects_of(instruction);
        add_instruction(builder, instruction, effects, loop_depth);
        builder->stretch += ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS) || (effects & IR_WRITES) != 0;
        if (!ir_has_trait(instruction, IR_HAS_REGIONS))
            continue;
        FOR_EACH(nested, instruction->control->regions)
            add_region(builder, *nested, loop_depth + (instruction->op == IR_LOOP));
    }
}

ExpressionGraph build_expression_graph(Arena *scratch, IrModule *module) {
    GraphBuilder builder = {scratch, .indexes = start_numbering(module), .groups_by_kind = map_with_room(scratch)};
    LIST_PUSH(scratch, builder.graph.nodes, (ExpressionNode){0});
    LIST_PUSH(scratch, builder.graph.operands, 0); // so that the list has an address
    for (; builder.function < module->functions.count; builder.function++)
        add_region(&builder, module->functions.items[builder.function]->body, 0);
    return builder.graph;
}
