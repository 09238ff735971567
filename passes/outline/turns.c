// Compares the turns, and tells from the values that an operand has in each where it comes from.
#include "passes/outline/turns.h"
#include "passes/analysis/fold/fold.h"
#include "passes/analysis/operands.h"

enum { MOST_ORIGINS = 24, MOST_TURNS_CARRIED = 8 };

static bool have_same_regions(const IrValue *one, const IrValue *other) {
    bool is_same = one->control->regions.count == other->control->regions.count &&
                   one->control->results.phis.count == other->control->results.phis.count;
    for (uint32_t i = 0; is_same && i < one->control->regions.count; i++) {
        const IrRegion *left = ir_region(one, i), *right = ir_region(other, i);
        is_same = left->is_default == right->is_default && left->case_values.count == right->case_values.count;
        for (uint32_t key = 0; is_same && key < left->case_values.count; key++)
            is_same = left->case_values.items[key] == right->case_values.items[key];
    }
    return is_same;
}

static bool repeats(const Listing *listing, uint32_t place, uint32_t period) {
    const ListedStep *step = &listing->steps.items[place], *earlier = step - period;
    return step->form == earlier->form && step->latest_start != 0 && step->instruction->region != NULL &&
           step->end == earlier->end + period && is_alike(step->instruction, earlier->instruction) &&
           (!ir_has_trait(step->instruction, IR_HAS_REGIONS) ||
            have_same_regions(step->instruction, earlier->instruction));
}

uint32_t count_like_turns(const Listing *listing, uint32_t start, uint32_t period, uint32_t most) {
    const ListedStep *steps = listing->steps.items;
    if (steps[start].instruction->region != steps[start + period].instruction->region)
        return 0;
    // Most fail on the forms alone.
    for (uint32_t place = start; place < start + period; place++) {
        if (steps[place].form != steps[place + period].form)
            return 0;
    }
    for (uint32_t place = start; place < start + period; place++) {
        if (!can_hold(listing, start, place) || steps[place].instruction->region == NULL ||
            !repeats(listing, place + period, period))
            return 0;
    }
    uint32_t end = start + 2 * period;
    while (end < start + most * period && repeats(listing, end, period))
        end++;
    return (end - start) / period;
}

// The number of turns for what is not in the run.
static uint32_t turn_of(const Turns *turns, const IrValue *value) {
    uint32_t turn = (place_of(turns->listing, value) - turns->start) / turns->period;
    return place_of(turns->listing, value) >= turns->start && turn < turns->count ? turn : turns->count;
}

static bool are_made_in_their_turns(const Turns *turns, IrValue *const *values, uint32_t count) {
    bool are_made = turn_of(turns, values[0]) == 0;
    for (uint32_t turn = 1; turn < count && are_made; turn++)
        are_made =
            place_of(turns->listing, values[turn]) == place_of(turns->listing, values[0]) + turn * turns->period &&
            is_same_result(values[0], values[turn]) && values[turn]->flags == values[0]->flags;
    return are_made;
}

// NULL unless every driver gets the same.
static IrValue *fold_exactly(IrModule *module, IrOp op, IrValue *left, IrValue *right) {
    IrUse operands[] = {{.value = left}, {.value = right}};
    return fold_instruction(
        module, &(IrValue){.op = op, .flags = IR_EXACT, .type = left->type, .operands = operands, .operand_count = 2});
}

static bool try_stride(IrModule *module, Origin *origin, IrOp op, IrValue *stride) {
    for (uint32_t turn = 1; turn < origin->count; turn++) {
        if (stride == NULL || fold_exactly(module, op, origin->values[turn - 1], stride) != origin->values[turn])
            return false;
    }
    origin->op = op;
    origin->stride = stride;
    return true;
}

// The steps of reductions and sorts halve or double a distance.
static bool find_stride(IrModule *module, Origin *origin) {
    IrValue *first = origin->values[0], *second = origin->values[1];
    if (ir_scalar_type(first->type)->kind == IR_TYPE_FLOAT)
        return try_stride(module, origin, IR_FLOAT_ADD, fold_exactly(module, IR_FLOAT_SUB, second, first));
    if (ir_scalar_type(first->type)->kind != IR_TYPE_INT)
        return false;
    IrValue *one = ir_constant_bits(module, first->type, 1);
    return try_stride(module, origin, IR_INT_ADD, fold_exactly(module, IR_INT_SUB, second, first)) ||
           try_stride(module, origin, IR_SHIFT_LEFT, one) || try_stride(module, origin, IR_UNSIGNED_SHIFT_RIGHT, one);
}

// Numbers and bools, and vectors of them. The format of a printf, for one, must stay a string.
static bool can_be_carried(const IrType *type) {
    IrTypeKind kind = (type->kind == IR_TYPE_VECTOR ? type->element : type)->kind;
    return kind == IR_TYPE_BOOL || kind == IR_TYPE_INT || kind == IR_TYPE_FLOAT;
}

static Origin *find_origin(Turns *turns, IrValue **values, uint32_t count);

// A value that the loop carries is a phi. It starts as the first value, and takes the next one from the turn before.
static bool describe_origin(Turns *turns, Origin *origin) {
    IrValue **values = origin->values;
    bool are_constants = true;
    for (uint32_t turn = 0; turn < origin->count; turn++) {
        if (values[turn]->type != values[0]->type)
            return false;
        are_constants &= ir_is_constant(values[turn]) && values[turn]->op != IR_UNDEFINED;
    }
    if (!can_be_carried(values[0]->type))
        return false;
    if (are_constants) {
        origin->kind = find_stride(turns->module, origin) ? ORIGIN_STRIDE : ORIGIN_TABLE;
        return origin->stride != NULL || origin->count == turns->count;
    }
    origin->kind = ORIGIN_CARRIED;
    if (turn_of(turns, values[0]) < turns->count || origin->count < 3 ||
        turns->count - origin->count == MOST_TURNS_CARRIED)
        return false;
    origin->next = find_origin(turns, values + 1, origin->count - 1);
    return origin->next != NULL;
}

static bool start_alike(IrValue *const *values, IrValue *const *others, uint32_t count) {
    return memcmp((const void *)values, (const void *)others, count * sizeof(IrValue *)) == 0;
}

static Origin *find_origin(Turns *turns, IrValue **values, uint32_t count) {
    FOR_EACH(known, turns->origins) {
        if ((*known)->count >= count && start_alike((*known)->values, values, count))
            return *known;
    }
    Origin *origin = ARENA_NEW(turns->listing->arena, Origin);
    *origin = (Origin){.values = values, .count = count};
    if (start_alike(values, values + 1, count - 1))
        return turn_of(turns, values[0]) == turns->count ? origin : NULL;
    origin->kind = ORIGIN_INSIDE;
    if (are_made_in_their_turns(turns, values, count))
        return origin;
    if (turns->origins.count == MOST_ORIGINS || !describe_origin(turns, origin))
        return NULL;
    LIST_PUSH(turns->listing->arena, turns->origins, origin);
    return origin;
}

// Drivers keep a stage variable in registers only while every index into it is a constant.
static bool may_vary(const IrValue *instruction, uint32_t index) {
    bool is_in_stage_variable = instruction->op == IR_CHAIN && (instruction->type->storage == SpvStorageClassInput ||
                                                                instruction->type->storage == SpvStorageClassOutput);
    return !is_in_stage_variable && !must_stay_constant(instruction, index);
}

static bool add_operand(Turns *turns, uint32_t offset, uint32_t index) {
    IrValue **values = ARENA_ARRAY(turns->listing->arena, IrValue *, turns->count);
    for (uint32_t turn = 0; turn < turns->count; turn++)
        values[turn] = ir_operand(step_of_turn(turns, turn, offset), index);
    Origin *origin = find_origin(turns, values, turns->count);
    if (origin == NULL || origin->kind == ORIGIN_FIXED || origin->kind == ORIGIN_INSIDE)
        return origin != NULL;
    IrValue *user = step_of_turn(turns, 0, offset);
    LIST_PUSH(turns->listing->arena, turns->varyings, (Varying){&user->operands[index], origin});
    return may_vary(user, index);
}

// `model` is the same value of the first turn.
static bool add_survivor(Turns *turns, IrValue *value, IrValue *model) {
    bool survives = false;
    IR_FOR_EACH_USE(use, value)
        survives |= turn_of(turns, use->user) == turns->count;
    if (!survives)
        return true;
    Origin *origin = NULL;
    FOR_EACH(known, turns->origins)
        origin = (*known)->count == turns->count && (*known)->values[turns->count - 1] == value ? *known : origin;
    if (turn_of(turns, value) + 1 == turns->count) {
        origin = ARENA_NEW(turns->listing->arena, Origin);
        *origin =
            (Origin){ORIGIN_INSIDE, .values = arena_copy(turns->listing->arena, (void *)&model, sizeof(IrValue *))};
    }
    LIST_PUSH(turns->listing->arena, turns->survivors, (Survivor){value, origin});
    return origin != NULL && turn_of(turns, value) > 0 && can_be_carried(value->type);
}

static bool add_survivors(Turns *turns, IrValue *instruction, IrValue *model) {
    if (!ir_has_trait(instruction, IR_HAS_REGIONS))
        return add_survivor(turns, instruction, model);
    bool can_add = true;
    for (uint32_t i = 0; can_add && i < model->control->results.phis.count; i++)
        can_add =
            add_survivor(turns, instruction->control->results.phis.items[i], model->control->results.phis.items[i]);
    return can_add;
}

bool find_origins(Turns *turns) {
    bool can_roll = true;
    for (uint32_t offset = 0; offset < turns->period; offset++) {
        for (uint32_t i = 0; can_roll && i < step_of_turn(turns, 0, offset)->operand_count; i++)
            can_roll = add_operand(turns, offset, i);
    }
    for (uint32_t step = 0; can_roll && step < turns->count * turns->period; step++)
        can_roll = add_survivors(turns, step_of_turn(turns, 0, step), step_of_turn(turns, 0, step % turns->period));
    return can_roll;
}

Origin *find_counter(Turns *turns) {
    enum { MOST_STRIDE = 1 << 16 }; // so that no value comes twice
    bool has_table = false;
    FOR_EACH(origin, turns->origins)
        has_table |= (*origin)->kind == ORIGIN_TABLE;
    FOR_EACH(origin, turns->origins) {
        const IrValue *stride = (*origin)->stride;
        if (!has_table && (*origin)->op == IR_INT_ADD && stride->type == ir_int_type(turns->module, 32) &&
            (*origin)->count == turns->count && stride->bits < MOST_STRIDE && (*origin)->values[0]->bits < MOST_STRIDE)
            return *origin;
    }
    IrValue **numbers = ARENA_ARRAY(turns->listing->arena, IrValue *, turns->count);
    for (uint32_t turn = 0; turn < turns->count; turn++)
        numbers[turn] = ir_constant_int32(turns->module, turn);
    return find_origin(turns, numbers, turns->count);
}
