// Codes the words that are no ids and no text.
#include "model.h"

typedef enum Series { SERIES_OFFSET, SERIES_BINDING, SERIES_LOCATION, SERIES_LINE } Series;

enum { MOST_DECIMALS = 10, DECIMAL_LIMIT = 1 << 20, FRACTION_BITS = 23, EXPONENT_BIAS = 127 };

uint32_t *spvpack_series_of(Model *model) {
    const Instruction *current = &model->current;
    uint32_t opcode = current->row->opcode, *series = model->module.last_numbers;
    uint32_t decoration = model->words[model->position - 1];
    if (opcode == OP_MEMBER_DECORATE && current->slot == 3 && decoration == DECORATION_OFFSET)
        return &series[SERIES_OFFSET];
    if (opcode == OP_DECORATE && current->slot == 2 && decoration == DECORATION_BINDING)
        return &series[SERIES_BINDING];
    if (opcode == OP_DECORATE && current->slot == 2 && decoration == DECORATION_LOCATION)
        return &series[SERIES_LOCATION];
    return opcode == OP_LINE && current->slot == 1 ? &series[SERIES_LINE] : NULL;
}

// ---- Floats, which people write in decimal

// `digits` over ten to the power of `decimals`.
typedef struct Decimal {
    uint32_t decimals; // above MOST_DECIMALS if the float has no short form
    uint32_t digits;
} Decimal;

static uint64_t power_of_ten(uint32_t exponent) {
    uint64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

// The nearest float; halves round up. The digits are not zero, and below the limit.
static uint32_t float_of(Decimal decimal) {
    uint32_t shift = 63 - bit_length(decimal.digits);
    uint64_t quotient = ((uint64_t)decimal.digits << shift) / power_of_ten(decimal.decimals);
    uint32_t length =
        quotient >> 32 != 0 ? 32 + bit_length((uint32_t)(quotient >> 32)) : bit_length((uint32_t)quotient);
    uint32_t significand = (uint32_t)((quotient >> (length - FRACTION_BITS - 2)) + 1) >> 1;
    return ((length - shift + EXPONENT_BIAS - 2) << FRACTION_BITS) + significand;
}

// Only a writer needs this.
static Decimal shortest_decimal(uint32_t magnitude) {
    uint64_t significand = magnitude % (1 << FRACTION_BITS) + (1 << FRACTION_BITS);
    uint32_t shift = EXPONENT_BIAS + FRACTION_BITS - (magnitude >> FRACTION_BITS);
    for (uint32_t decimals = 0; decimals <= MOST_DECIMALS && shift >= 1 && shift < 63; decimals++) {
        uint64_t digits = ((significand * power_of_ten(decimals) >> (shift - 1)) + 1) >> 1;
        if (digits != 0 && digits < DECIMAL_LIMIT && float_of((Decimal){decimals, (uint32_t)digits}) == magnitude)
            return (Decimal){decimals, (uint32_t)digits};
    }
    return (Decimal){MOST_DECIMALS + 1, 0};
}

typedef enum ConstantPart { PART_TWIN, PART_NUMBER, PART_FORM, PART_FRACTION, PART_DIGITS } ConstantPart;

static Features constant_features(const Model *model, uint32_t part) {
    const Module *module = &model->module;
    uint32_t kind = KEY2(part, model->ids[model->current.type].shape);
    return (Features){TOPIC_CONSTANT, {0, part, kind, KEY2(kind, module->actions[0]), KEY2(kind, module->outlines[0])}};
}

static uint32_t code_float(Model *model, uint32_t wanted) {
    Coder *coder = &model->coder;
    uint32_t magnitude = wanted & INT32_MAX;
    Decimal decimal = model->stream != NULL ? shortest_decimal(magnitude) : (Decimal){0};
    Features features = constant_features(model, PART_FORM);
    uint32_t sign = spvpack_code_bits(coder, &features, 0, 1, wanted >> 31, (Hint){0}) << 31;
    decimal.decimals = spvpack_code_bits(coder, &features, 1, 4, decimal.decimals, (Hint){0});
    features = constant_features(model, PART_DIGITS + decimal.decimals);
    if (decimal.decimals > MOST_DECIMALS) {
        uint32_t exponent = spvpack_code_bits(coder, &features, 0, 8, magnitude >> FRACTION_BITS, (Hint){0});
        features = constant_features(model, PART_FRACTION);
        return sign | exponent << FRACTION_BITS |
               spvpack_code_bits(coder, &features, 0, FRACTION_BITS, magnitude, (Hint){0});
    }
    decimal.digits = spvpack_code_number(coder, &features, decimal.digits - 1, (Hint){0}) + 1;
    model->is_damaged |= decimal.digits == 0 || decimal.digits >= DECIMAL_LIMIT;
    return model->is_damaged ? 0 : sign | float_of(decimal);
}

static uint32_t code_constant(Model *model, uint32_t wanted, Hint twin) {
    Features features = constant_features(model, PART_TWIN);
    if (twin.trust != 0 &&
        spvpack_code_bits(&model->coder, &features, 0, 1, wanted == twin.value, (Hint){twin.trust, 1}))
        return twin.value;
    features = constant_features(model, PART_NUMBER);
    if (model->ids[model->current.type].shape == SHAPE_FLOAT)
        return code_float(model, wanted);
    return spvpack_code_number(&model->coder, &features, wanted, (Hint){0});
}

// ---- Numbers

// What is known of a number before it is coded.
typedef struct Clues {
    uint32_t type, use; // keys: what it applies to, and what has been done with that
    uint32_t earlier;   // a hash of the instruction's numbers so far
    bool is_relative;
    uint32_t base;
} Clues;

// An offset follows from the one before and from that member's type.
static void find_member_clues(const Model *model, Clues *clues) {
    const Instruction *current = &model->current;
    uint32_t member = model->module.last_member;
    const Id *type = &model->ids[spvpack_member_type(model, current->first, member)];
    clues->earlier = member == 0;
    if (clues->is_relative) {
        clues->base = member == 0 ? 0 : clues->base;
        clues->type = model->ids[spvpack_member_type(model, current->first, member - 1)].hash;
        clues->use = KEY2(clues->base % 16, type->shape);
        return;
    }
    clues->type = type->hash;
    clues->use = model->module.actions[0];
    clues->is_relative = current->slot == 1;
    clues->base = clues->is_relative ? member : 0;
}

static void find_decoration_clues(const Model *model, Clues *clues) {
    uint32_t target = model->current.first;
    bool is_type = model->ids[target].class == CLASS_TYPE;
    uint32_t kind = KEY2(model->ids[target].action, operand_of(model, target, 1, ROLE_NUMBER));
    clues->type =
        KEY2(kind, model->ids[is_type ? spvpack_member_type(model, target, 0) : pointee_of(model, target)].hash);
    clues->use = KEY3(kind, model->module.actions[0], clues->base);
}

static void find_extended_clues(Model *model, Clues *clues) {
    uint32_t newest = newest_unused(model);
    const Id *first = &model->ids[newest], *second = &model->ids[spvpack_find_unused(model, first->unused.older)];
    clues->type = KEY3(first->class, second->class, model->ids[model->module.set].hash);
    clues->use = KEY2(first->action, second->action);
}

static Clues find_clues(Model *model) {
    const Instruction *current = &model->current;
    const Id *first = &model->ids[current->first], *newest = &model->ids[model->id_count - 1];
    const uint32_t *series = spvpack_series_of(model);
    Clues clues = {type_hash_of(model, current->first), first->last_site, current->numbers, series != NULL,
                   series != NULL ? *series : 0};
    switch (current->row->opcode) {
    case OP_MEMBER_DECORATE:
    case OP_MEMBER_NAME: find_member_clues(model, &clues); break;
    case OP_DECORATE: find_decoration_clues(model, &clues); break;
    case OP_EXT_INST: find_extended_clues(model, &clues); break;
    case OP_VARIABLE: clues.type = operand_of(model, current->type, 0, ROLE_NUMBER); break;
    case OP_TYPE_POINTER:
        clues.type = newest->hash;
        clues.use = newest->action;
        break;
    case OP_COMPOSITE_EXTRACT:
    case OP_VECTOR_SHUFFLE:
        clues.type = KEY2(clues.type, current->first == current->previous ? 0 : type_hash_of(model, current->previous));
        clues.use = KEY2(first->shape, first->last_numbers);
        break;
    default: break;
    }
    return clues;
}

uint32_t spvpack_code_literal(Model *model, Role role) {
    uint32_t wanted = wanted_word(model, model->position), at = spvpack_twin_word(model, role);
    Hint hint = {at != 0 ? trust_of(&model->module.twin) : 0, model->words[at]};
    if (role == ROLE_CONSTANT)
        return code_constant(model, wanted, hint);
    const Instruction *current = &model->current;
    const Id *first = &model->ids[current->first];
    Clues clues = find_clues(model);
    uint32_t site = mix(KEY2(current->action, at_most(current->slot, 8)), clues.earlier);
    Features features = {
        TOPIC_NUMBER,
        {0, site, KEY2(clues.type, site), KEY2(clues.use, site), KEY3(first->action, first->shape, site)}};
    if (!clues.is_relative)
        return spvpack_code_number(&model->coder, &features, wanted, hint);
    hint.value = fold_sign(hint.value - clues.base);
    return clues.base +
           unfold_sign(spvpack_code_number(&model->coder, &features, fold_sign(wanted - clues.base), hint));
}
