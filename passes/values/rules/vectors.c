// Changes the shape in which lanewise operations are done. One search serves all cases: it joins scalar operations into
// one on vectors, does only the lanes that are used, and works on whole vectors where that spares narrowing each.
#include "passes/values/rules/common.h"

enum { DEEPEST_SEARCH = 6, MOST_STEPS = 24, MOST_OPERANDS = 3 };

typedef struct Search {
    Rewriter *rewriter;
    uint32_t steps_left;
} Search;

// Zero for what is not computed lane by lane. A spare lane could make a division of integers fault.
static IrOp lane_operation(const IrValue *value) {
    if (value == NULL)
        return 0;
    if (value->op == IR_VECTOR_TIMES_SCALAR)
        return IR_FLOAT_MUL;
    if (value->op == IR_BITCAST)
        return !value->type->is_opaque && width_of(value) == width_of(ir_operand(value, 0)) ? IR_BITCAST : 0;
    bool is_plain = ir_has_lanes(value->type) && can_sink(ir_opcodes[value->op].traits);
    return is_plain && ir_has_trait(value, IR_LANEWISE) ? value->op : 0;
}

static bool is_like(const IrValue *value, const IrValue *model) {
    if (lane_operation(value) != lane_operation(model))
        return false;
    for (uint32_t i = 0; i < model->operand_count; i++) {
        if (ir_scalar_type(ir_operand(value, i)->type) != ir_scalar_type(ir_operand(model, i)->type))
            return false;
    }
    return true;
}

// Arithmetic may flush a denormal or change a NaN, and a float that is only moved may hold the bits of an integer.
static bool may_pass_through_arithmetic(const IrValue *value) {
    if (!holds(value, IR_TYPE_FLOAT) || is_number(value, 0) || is_number(value, 1))
        return true;
    return ir_has_trait(value, IR_ROUNDS) && !is_exact(value);
}

// The right operand that leaves a lane as it is, or NULL.
static IrValue *neutral_operand(Rewriter *rewriter, const IrValue *model) {
    const IrType *type = ir_scalar_type(ir_operand(model, model->operand_count - 1)->type);
    switch (lane_operation(model)) {
    case IR_FLOAT_ADD: return ir_constant_float(rewriter->module, type, -0.0); // adding +0 would turn a -0 into +0
    case IR_FLOAT_SUB:
    case IR_INT_ADD:
    case IR_INT_SUB:
    case IR_BIT_OR:
    case IR_BIT_XOR:
    case IR_SHIFT_LEFT:
    case IR_SIGNED_SHIFT_RIGHT:
    case IR_UNSIGNED_SHIFT_RIGHT: return ir_constant_zero(rewriter->module, type);
    case IR_FLOAT_MUL:
    case IR_INT_MUL: return ir_constant_float(rewriter->module, type, 1);
    case IR_BIT_AND: return ir_constant_bits(rewriter->module, type, UINT64_MAX);
    default: return NULL;
    }
}

static uint32_t likeness(Lane left, Lane right) {
    if (left.source == NULL || right.source == NULL)
        return 0;
    return left.source == right.source ? 2 : left.source->op == right.source->op;
}

// Orders the operands of a commuting operation like those in an earlier lane.
static void align_operands(Lanes *operands, uint32_t place, uint32_t earlier) {
    Lane *left = &operands[0].items[place], *right = &operands[1].items[place];
    Lane first = operands[0].items[earlier], second = operands[1].items[earlier];
    if (likeness(*right, first) + likeness(*left, second) > likeness(*left, first) + likeness(*right, second)) {
        Lane exchanged = *left;
        *left = *right;
        *right = exchanged;
    }
}

// Finds the lanes of each operand, for an operation like `model` that gives all of `lanes`.
static bool split_operands(Rewriter *rewriter, const Lanes *lanes, const IrValue *model, Lanes *operands) {
    for (uint32_t i = 0; i < model->operand_count; i++)
        operands[i] = (Lanes){.scalar_type = ir_scalar_type(ir_operand(model, i)->type), .count = lanes->count};
    uint32_t earlier = MOST_LANES;
    for (uint32_t place = 0; place < lanes->count; place++) {
        Lane lane = lanes->items[place];
        if (lane.source == NULL) {
            if (!can_speculate(model))
                return false;
        } else if (is_like(lane.source, model) && may_look_into(rewriter, lane.source)) {
            for (uint32_t i = 0; i < model->operand_count; i++)
                operands[i].items[place] = trace_lane(rewriter, ir_operand(lane.source, i), lane.index);
            if (earlier < place && (ir_opcodes[lane_operation(model)].traits & IR_COMMUTES) != 0)
                align_operands(operands, place, earlier);
            earlier = place;
        } else {
            IrValue *neutral = neutral_operand(rewriter, model);
            if (neutral == NULL || !may_pass_through_arithmetic(lane.source))
                return false;
            operands[0].items[place] = lane;
            operands[1].items[place] = (Lane){.source = neutral};
        }
    }
    return earlier < MOST_LANES;
}

static IrValue *search_lanes(Search *search, const Lanes *lanes, uint32_t depth);

// Reduces the lanes to one if they are all the same.
static bool reduce_to_scalar(Lanes *lanes) {
    Lane common = {0};
    for (uint32_t i = 0; i < lanes->count; i++) {
        Lane lane = lanes->items[i];
        if (common.source == NULL)
            common = lane;
        else if (lane.source != NULL && !is_same_lane(lane, common))
            return false;
    }
    *lanes = (Lanes){lanes->scalar_type, 1, {common}};
    return true;
}

// One operation like `model` that gives all the lanes, or NULL.
static IrValue *redo_operation(Search *search, const Lanes *lanes, const IrValue *model, uint32_t depth) {
    Rewriter *rewriter = search->rewriter;
    Lanes operands[MOST_OPERANDS] = {0};
    if (search->steps_left == 0 || !split_operands(rewriter, lanes, model, operands))
        return NULL;
    search->steps_left--;
    IrOp op = lane_operation(model);
    if (op == IR_FLOAT_MUL && !reduce_to_scalar(&operands[1]))
        reduce_to_scalar(&operands[0]);
    if (op == IR_SELECT && allows_scalar_condition(rewriter))
        reduce_to_scalar(&operands[0]);
    IrValue *values[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < model->operand_count; i++)
        values[i] = search_lanes(search, &operands[i], depth + 1);
    if (op == IR_FLOAT_MUL)
        return draft_product(rewriter, values[0], values[1]);
    const IrType *type = ir_vector_type(rewriter->module, lanes->scalar_type, lanes->count);
    return draft_with_literals(rewriter, op, type, values, model->operand_count, NULL, 0);
}

// Whether this is the first of the lanes to come from an operation of its kind that would die.
static bool leads_group(Rewriter *rewriter, const Lanes *lanes, uint32_t place) {
    const IrValue *model = lanes->items[place].source;
    if (lane_operation(model) == 0 || !dies_with_root(rewriter, model))
        return false;
    for (uint32_t i = 0; i < place; i++) {
        if (is_like(lanes->items[i].source, model) && dies_with_root(rewriter, lanes->items[i].source))
            return false;
    }
    return true;
}

// The lanes from `first` to `last` that are like the model become one operation; the others are moved as they are.
static IrValue *redo_group(Search *search, Lanes lanes, const IrValue *model, uint32_t first, uint32_t last,
                           uint32_t depth) {
    Lanes group = {.scalar_type = lanes.scalar_type, .count = last - first + 1};
    for (uint32_t i = first; i <= last; i++) {
        if (is_like(lanes.items[i].source, model))
            group.items[i - first] = lanes.items[i];
    }
    IrValue *redone = redo_operation(search, &group, model, depth);
    if (redone == NULL)
        return NULL;
    for (uint32_t i = first; i <= last; i++) {
        if (group.items[i - first].source != NULL)
            lanes.items[i] = trace_lane(search->rewriter, redone, i - first);
    }
    return gather_lanes(search->rewriter, &lanes);
}

static IrValue *search_group(Search *search, const Lanes *lanes, uint32_t first, uint32_t depth) {
    const IrValue *model = lanes->items[first].source;
    uint32_t last = first, members = 0, wanted = 0;
    bool is_as_computed = true;
    for (uint32_t i = 0; i < lanes->count; i++) {
        wanted += lanes->items[i].source != NULL;
        if (is_like(lanes->items[i].source, model)) {
            is_as_computed &= lanes->items[i].source == model && lanes->items[i].index == i - first;
            last = i;
            members++;
        }
    }
    Rewriter *rewriter = search->rewriter;
    IrValue *best = NULL;
    if (members == wanted || depth <= 2)
        best = redo_operation(search, lanes, model, depth);
    if (members == wanted || depth > 1 || last == first)
        return best;
    if (!is_as_computed || members != ir_lane_count(model->type))
        best = cheaper(rewriter, best, redo_group(search, *lanes, model, first, last, depth));
    if (last - first + 1 < lanes->count)
        best = cheaper(rewriter, best, redo_group(search, *lanes, model, 0, lanes->count - 1, depth));
    return best;
}

static IrValue *search_lanes(Search *search, const Lanes *lanes, uint32_t depth) {
    IrValue *best = gather_lanes(search->rewriter, lanes);
    if (!moves_lanes(best))
        return best;
    for (uint32_t place = 0; place < lanes->count && depth < DEEPEST_SEARCH; place++) {
        if (leads_group(search->rewriter, lanes, place))
            best = cheaper(search->rewriter, best, search_group(search, lanes, place, depth));
    }
    return best;
}

IrValue *compute_lanes(Rewriter *rewriter, const Lanes *lanes) {
    return search_lanes(&(Search){rewriter, MOST_STEPS}, lanes, 1);
}

// construct(a.x + b.x, a.y + b.y)  =>  a + b, and (a + splat(s)).x  =>  a.x + s
static IrValue *compute_in_result_shape(Rewriter *rewriter, const Root *root) {
    const IrValue *user = sole_user(root->value);
    if (!ir_has_lanes(root->type) || (user != NULL && user->op == IR_INSERT && is_vector(user)))
        return NULL;
    Lanes lanes = trace_lanes(rewriter, root->value);
    bool has_operation = false;
    for (uint32_t i = 0; i < lanes.count; i++)
        has_operation |= lane_operation(lanes.items[i].source) != 0 && lanes.items[i].source->use_count <= lanes.count;
    return has_operation ? search_lanes(&(Search){rewriter, MOST_STEPS}, &lanes, 0) : NULL;
}

// A shuffle of one vector among the operands that only the root needs, or NULL.
static const IrValue *find_swizzle(Rewriter *rewriter, const IrValue *operation, uint32_t depth) {
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const IrValue *operand = ir_operand(operation, i);
        if (operand->op == IR_SHUFFLE && ir_operand(operand, 0) == ir_operand(operand, 1) &&
            dies_with_root(rewriter, operand))
            return operand;
        bool may_descend = depth > 0 && is_vector(operand) && lane_operation(operand) != 0 && operand->use_count == 1;
        const IrValue *deeper = may_descend ? find_swizzle(rewriter, operand, depth - 1) : NULL;
        if (deeper != NULL)
            return deeper;
    }
    return NULL;
}

// a.xyz * b.xyz  =>  (a * b).xyz
static IrValue *compute_wide(Rewriter *rewriter, const Root *root) {
    if (!is_vector(root->value) || lane_operation(root->value) == 0)
        return NULL;
    const IrValue *swizzle = find_swizzle(rewriter, root->value, DEEPEST_SEARCH - 1);
    if (swizzle == NULL)
        return NULL;
    Lanes wide = {.scalar_type = root->type->element, .count = ir_operand(swizzle, 0)->type->count};
    for (uint32_t i = 0; i < root->type->count; i++) {
        Lane *lane = &wide.items[swizzle->literals[i] % wide.count];
        if (lane->source != NULL)
            return NULL;
        *lane = (Lane){.source = root->value, .index = i};
    }
    IrValue *result = redo_operation(&(Search){rewriter, MOST_STEPS}, &wide, root->value, 0);
    return draft_with_literals(rewriter, IR_SHUFFLE, root->type, (IrValue *[]){result, result}, 2, swizzle->literals,
                               swizzle->literal_count);
}

// f(splat(a), splat(b))  =>  splat(f(a, b))
static IrValue *compute_before_splat(Rewriter *rewriter, const Root *root) {
    if (!is_vector(root->value) || lane_operation(root->value) == 0)
        return NULL;
    IrValue *scalars[MOST_OPERANDS];
    for (uint32_t i = 0; i < root->value->operand_count; i++) {
        scalars[i] = splatted_scalar(rewriter, ir_operand(root->value, i));
        if (scalars[i] == NULL)
            return NULL;
    }
    IrValue *scalar = draft_with_literals(rewriter, lane_operation(root->value), root->type->element, scalars,
                                          root->value->operand_count, NULL, 0);
    return draft_splat(rewriter, scalar, root->type->count);
}

// What one lane of the operation gives if that takes no instruction, or NULL.
static IrValue *trivial_lane(Rewriter *rewriter, const IrValue *operation, uint32_t index) {
    IrValue *scalars[MOST_OPERANDS];
    for (uint32_t i = 0; i < operation->operand_count; i++)
        scalars[i] = draft_lane(rewriter, ir_operand(operation, i), index);
    IrValue *result = draft_with_literals(rewriter, lane_operation(operation), operation->type->element, scalars,
                                          operation->operand_count, NULL, 0);
    return ir_is_constant(result) || result == scalars[0] || result == scalars[operation->operand_count - 1] ? result
                                                                                                             : NULL;
}

static bool have_same_operands(Rewriter *rewriter, const IrValue *operation, uint32_t first, uint32_t second) {
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        IrValue *operand = ir_operand(operation, i);
        if (!is_same_lane(trace_lane(rewriter, operand, first), trace_lane(rewriter, operand, second)))
            return false;
    }
    return true;
}

// construct(v, 1) * construct(w, 2)  =>  construct(v * w, 2): lanes that fold or repeat are not computed.
static IrValue *compute_needed_lanes(Rewriter *rewriter, const Root *root) {
    if (!is_vector(root->value) || lane_operation(root->value) == 0 ||
        !(moves_lanes(root->left) || (root->right != NULL && moves_lanes(root->right))) ||
        (root->left->use_count > 1 && (root->right == NULL || root->right->use_count > 1)))
        return NULL;
    Lanes result = {.scalar_type = root->type->element, .count = root->type->count};
    Lanes needed = {.scalar_type = result.scalar_type};
    uint32_t places[MOST_LANES];
    for (uint32_t i = 0; i < result.count; i++) {
        IrValue *trivial = trivial_lane(rewriter, root->value, i);
        places[i] = trivial != NULL ? MOST_LANES : 0;
        if (trivial != NULL)
            result.items[i] = trace_lane(rewriter, trivial, 0);
        while (places[i] < needed.count && !have_same_operands(rewriter, root->value, needed.items[places[i]].index, i))
            places[i]++;
        if (places[i] == needed.count)
            needed.items[needed.count++] = (Lane){.source = root->value, .index = i};
    }
    if (needed.count == result.count)
        return NULL;
    IrValue *computed = redo_operation(&(Search){rewriter, MOST_STEPS}, &needed, root->value, 1);
    for (uint32_t i = 0; i < result.count; i++) {
        if (places[i] == MOST_LANES)
            continue;
        if (computed == NULL)
            return NULL;
        result.items[i] = trace_lane(rewriter, computed, places[i]);
    }
    return gather_lanes(rewriter, &result);
}

const Rule vector_rules[] = {
    RULE_FOR_TRAITS(compute_before_splat, TIER_SIMPLIFY, RULE_ON_TIE, IR_LANEWISE | IR_ROUNDS),
    RULE(compute_in_result_shape, TIER_COMBINE, RULE_RESHAPES, IR_CONSTRUCT, IR_INSERT, IR_SHUFFLE, IR_EXTRACT),
    RULE_FOR_TRAITS(compute_wide, TIER_COMBINE, RULE_ON_TIE | RULE_RESHAPES, IR_LANEWISE | IR_ROUNDS),
    RULE_FOR_TRAITS(compute_needed_lanes, TIER_COMBINE, RULE_RESHAPES, IR_LANEWISE | IR_ROUNDS),
    {0},
};
