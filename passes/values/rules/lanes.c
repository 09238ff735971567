// Follows the lanes of a vector back to where they were computed, and moves them from there in the fewest words.
#include "passes/values/rules/common.h"

enum { LONGEST_TRACE = 32 };

IrValue *draft_extract(Rewriter *rewriter, IrValue *composite, uint32_t index) {
    if (composite == NULL)
        return NULL;
    return draft_with_literals(rewriter, IR_EXTRACT, ir_part_type(composite->type, index), &composite, 1, &index, 1);
}

// The vector that an extract takes a lane of; NULL if it takes a member or an element.
static IrValue *extracted_vector(Rewriter *rewriter, const IrValue *extract) {
    IrValue *composite = ir_operand(extract, 0);
    const IrType *type = composite->type;
    for (uint32_t i = 0; i + 1 < extract->literal_count; i++)
        type = ir_part_type(type, extract->literals[i]);
    if (type->kind != IR_TYPE_VECTOR)
        return NULL;
    if (extract->literal_count == 1)
        return composite;
    return draft_with_literals(rewriter, IR_EXTRACT, type, &composite, 1, extract->literals,
                               extract->literal_count - 1);
}

// Returns false where the lane is computed.
static bool step_back(Rewriter *rewriter, Lane *lane) {
    IrValue *value = lane->source;
    if (!is_vector(value)) {
        lane->scalar = value;
        IrValue *vector = value->op == IR_EXTRACT ? extracted_vector(rewriter, value) : NULL;
        if (vector != NULL)
            *lane = (Lane){vector, value->literals[value->literal_count - 1], value};
        return vector != NULL;
    }
    if (ir_is_constant(value)) {
        lane->source = ir_constant_part(rewriter->module, value, lane->index);
    } else if (value->op == IR_INSERT) {
        lane->source = ir_operand(value, value->literals[0] != lane->index);
    } else if (value->op == IR_SHUFFLE || value->op == IR_CONSTRUCT) {
        if (value->op == IR_SHUFFLE)
            lane->index = value->literals[lane->index];
        uint32_t operand = 0;
        for (; lane->index >= ir_lane_count(ir_operand(value, operand)->type); operand++)
            lane->index -= ir_lane_count(ir_operand(value, operand)->type);
        lane->source = ir_operand(value, operand);
    } else {
        return false;
    }
    return true;
}

Lane trace_lane(Rewriter *rewriter, IrValue *value, uint32_t index) {
    Lane lane = {.source = value, .index = index};
    uint32_t steps = 0;
    while ((steps < LONGEST_TRACE || !is_vector(lane.source) || ir_is_constant(lane.source)) &&
           step_back(rewriter, &lane))
        steps++;
    if (lane.source->op == IR_UNDEFINED)
        return (Lane){0};
    if (!is_vector(lane.source))
        lane.index = 0;
    return lane;
}

Lanes trace_lanes(Rewriter *rewriter, IrValue *value) {
    Lanes lanes = {.scalar_type = ir_scalar_type(value->type), .count = ir_lane_count(value->type)};
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] = trace_lane(rewriter, value, i);
    return lanes;
}

static const IrType *type_of_lanes(Rewriter *rewriter, const Lanes *lanes) {
    return ir_vector_type(rewriter->module, lanes->scalar_type, lanes->count);
}

static bool is_constant_lane(Lane lane) {
    return lane.source != NULL && ir_is_constant(lane.source);
}

static IrValue *scalar_of(Rewriter *rewriter, Lane lane) {
    return lane.scalar != NULL    ? lane.scalar
           : is_from_vector(lane) ? draft_extract(rewriter, lane.source, lane.index)
                                  : lane.source;
}

// A free lane repeats a scalar that is needed anyway.
static IrValue *scalar_at(Rewriter *rewriter, const Lanes *lanes, uint32_t place) {
    if (lanes->items[place].source != NULL)
        return scalar_of(rewriter, lanes->items[place]);
    for (uint32_t i = 0; i < lanes->count; i++) {
        if (lanes->items[i].source != NULL && !is_from_vector(lanes->items[i]))
            return lanes->items[i].source;
    }
    return ir_constant_zero(rewriter->module, lanes->scalar_type);
}

// The vector that holds exactly these lanes, or NULL.
static IrValue *whole_source(const Lane *lanes, uint32_t count) {
    IrValue *source = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (lanes[i].source == NULL)
            continue;
        if (lanes[i].index != i || (source != NULL && lanes[i].source != source))
            return NULL;
        source = lanes[i].source;
    }
    return source != NULL && ir_lane_count(source->type) == count ? source : NULL;
}

// The constant lanes, each in its place; the others repeat one of them. NULL if there are none.
static IrValue *constant_source(Rewriter *rewriter, const Lanes *lanes) {
    IrValue *parts[MOST_LANES], *filler = NULL;
    for (uint32_t i = 0; i < lanes->count && filler == NULL; i++)
        filler = is_constant_lane(lanes->items[i]) ? lanes->items[i].source : NULL;
    for (uint32_t i = 0; i < lanes->count; i++)
        parts[i] = is_constant_lane(lanes->items[i]) ? lanes->items[i].source : filler;
    return filler != NULL ? ir_constant_composite(rewriter->module, type_of_lanes(rewriter, lanes), parts) : NULL;
}

static IrValue *encode_as_shuffle(Rewriter *rewriter, const Lanes *lanes) {
    for (uint32_t i = 0; i < lanes->count; i++) {
        if (lanes->items[i].source != NULL && !is_from_vector(lanes->items[i]) && !is_constant_lane(lanes->items[i]))
            return NULL;
    }
    IrValue *constants = constant_source(rewriter, lanes);
    IrValue *sources[2] = {0};
    uint32_t picks[MOST_LANES] = {0};
    for (uint32_t i = 0; i < lanes->count; i++) {
        Lane lane = is_constant_lane(lanes->items[i]) ? (Lane){.source = constants, .index = i} : lanes->items[i];
        if (lane.source == NULL)
            continue;
        uint32_t side = sources[0] != NULL && sources[0] != lane.source;
        if (sources[side] != NULL && sources[side] != lane.source)
            return NULL;
        sources[side] = lane.source;
        picks[i] = lane.index + (side == 1 ? sources[0]->type->count : 0);
    }
    sources[1] = sources[1] != NULL ? sources[1] : sources[0];
    return draft_with_literals(rewriter, IR_SHUFFLE, type_of_lanes(rewriter, lanes), sources, 2, picks, lanes->count);
}

// The longest part of a construct that can start at `first` and is a vector, or NULL.
static IrValue *vector_part(Rewriter *rewriter, const Lanes *lanes, uint32_t first, bool may_shuffle) {
    uint32_t longest = lanes->count - (first > 0 ? first : 1);
    for (uint32_t length = longest; length >= 2; length--) {
        IrValue *whole = whole_source(lanes->items + first, length);
        if (whole != NULL)
            return whole;
    }
    Lanes run = {.scalar_type = lanes->scalar_type};
    for (; may_shuffle && run.count < longest && is_from_vector(lanes->items[first + run.count]); run.count++)
        run.items[run.count] = lanes->items[first + run.count];
    for (; run.count >= 2; run.count--) {
        IrValue *shuffle = encode_as_shuffle(rewriter, &run);
        if (shuffle != NULL)
            return shuffle;
    }
    return NULL;
}

static IrValue *encode_as_construct(Rewriter *rewriter, const Lanes *lanes, bool may_shuffle) {
    IrValue *parts[MOST_LANES];
    uint32_t count = 0;
    for (uint32_t first = 0; first < lanes->count; first += ir_lane_count(parts[count++]->type)) {
        parts[count] = vector_part(rewriter, lanes, first, may_shuffle);
        if (parts[count] == NULL)
            parts[count] = scalar_at(rewriter, lanes, first);
    }
    return draft_with_literals(rewriter, IR_CONSTRUCT, type_of_lanes(rewriter, lanes), parts, count, NULL, 0);
}

static IrValue *insert_lane(Rewriter *rewriter, IrValue *vector, const Lanes *lanes, uint32_t place) {
    if (vector == NULL)
        return NULL;
    IrValue *operands[] = {scalar_at(rewriter, lanes, place), vector};
    return draft_with_literals(rewriter, IR_INSERT, vector->type, operands, 2, &place, 1);
}

// Inserts, into the source of the lane `kept`, the lanes that it lacks.
static IrValue *encode_as_inserts(Rewriter *rewriter, const Lanes *lanes, uint32_t kept) {
    IrValue *base = lanes->items[kept].source, *vector = base;
    if (base == NULL || ir_lane_count(base->type) != lanes->count || lanes->items[kept].index != kept)
        return NULL;
    for (uint32_t i = 0; i < lanes->count; i++) {
        Lane lane = lanes->items[i];
        if (lane.source == base && lane.index == i && i < kept)
            return NULL;
        if (lane.source != NULL && (lane.source != base || lane.index != i))
            vector = insert_lane(rewriter, vector, lanes, i);
    }
    return vector;
}

// The first on a tie. The second may be NULL.
static IrValue *shorter(Rewriter *rewriter, IrValue *first, IrValue *second) {
    if (second == NULL || second == first)
        return first;
    Ledger *ledger = ledger_on_trial(rewriter);
    return words_in(ledger_price_of_moves(ledger, second)) < words_in(ledger_price_of_moves(ledger, first)) ? second
                                                                                                            : first;
}

IrValue *gather_lanes(Rewriter *rewriter, const Lanes *lanes) {
    if (lanes->count == 1)
        return scalar_at(rewriter, lanes, 0);
    IrValue *best = whole_source(lanes->items, lanes->count);
    if (best != NULL)
        return best;
    uint32_t vector_lanes = 0, unextracted_lanes = 0;
    for (uint32_t i = 0; i < lanes->count; i++) {
        vector_lanes += is_from_vector(lanes->items[i]);
        unextracted_lanes += is_from_vector(lanes->items[i]) && lanes->items[i].scalar == NULL;
    }
    IrValue *shuffle = vector_lanes > 0 ? encode_as_shuffle(rewriter, lanes) : NULL;
    // A construct could beat a narrowing shuffle only with scalars that are there already.
    if (shuffle != NULL && shuffle->op == IR_SHUFFLE && unextracted_lanes == lanes->count &&
        ir_operand(shuffle, 0)->type->count > lanes->count)
        return shuffle;
    best = encode_as_construct(rewriter, lanes, false);
    if (vector_lanes == 0)
        return best;
    best = shorter(rewriter, best, shuffle);
    if (vector_lanes >= 2 && lanes->count > 2 && shuffle == NULL)
        best = shorter(rewriter, best, encode_as_construct(rewriter, lanes, true));
    for (uint32_t i = 0; i < lanes->count; i++)
        best = shorter(rewriter, best, encode_as_inserts(rewriter, lanes, i));
    return best;
}

IrValue *draft_lane(Rewriter *rewriter, IrValue *value, uint32_t index) {
    return scalar_at(rewriter, &(Lanes){ir_scalar_type(value->type), 1, {trace_lane(rewriter, value, index)}}, 0);
}

IrValue *splatted_scalar(Rewriter *rewriter, IrValue *value) {
    if (value == NULL || !is_vector(value))
        return value;
    if (!moves_lanes(value) && !ir_is_constant(value))
        return NULL;
    Lane first = trace_lane(rewriter, value, 0);
    for (uint32_t i = 1; i < value->type->count; i++) {
        if (!is_same_lane(trace_lane(rewriter, value, i), first))
            return NULL;
    }
    return scalar_of(rewriter, first);
}

IrValue *draft_splat(Rewriter *rewriter, IrValue *scalar, uint32_t count) {
    if (scalar == NULL || is_vector(scalar) || count == 1)
        return scalar;
    Lane lane = trace_lane(rewriter, scalar, 0);
    return gather_lanes(rewriter, &(Lanes){scalar->type, count, {lane, lane, lane, lane}});
}

// Any tree of extracts, inserts, shuffles and constructs is encoded anew at its top.
static IrValue *regather_lanes(Rewriter *rewriter, const Root *root) {
    const IrValue *user = sole_user(root->value);
    if (!is_vector(root->value) || (user != NULL && user->op == IR_INSERT && is_vector(user)))
        return NULL;
    Lanes lanes = trace_lanes(rewriter, root->value);
    bool has_depth = rewriter->tier >= TIER_COMBINE;
    for (uint32_t i = 0; i < root->value->operand_count; i++)
        has_depth |= moves_lanes(ir_operand(root->value, i)) || ir_is_constant(ir_operand(root->value, i));
    return has_depth ? gather_lanes(rewriter, &lanes) : whole_source(lanes.items, lanes.count);
}

const Rule lane_rules[] = {
    RULE(regather_lanes, TIER_SIMPLIFY, 0, IR_CONSTRUCT, IR_INSERT, IR_SHUFFLE),
    {0},
};
