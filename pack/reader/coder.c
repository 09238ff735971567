// Decisions, and the numbers that are made of them.
#include "coder.h"

enum {
    NAT = 1 << 17, // the unit of a sum of weights
    PRIOR_UNIT = NAT / 16,
    LOGISTIC_STEP = NAT / 4,
    LARGEST_SUM = LOGISTIC_STEPS / 2 * LOGISTIC_STEP,
    LEAST_ERROR = CERTAINTY / 64, // a smaller one teaches too little to be worth the time
    LARGEST_CELL = 30000,
    CELL_SHIFT = 13,
};

#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define UNROLLED
#endif

static uint32_t next_byte(Coder *coder) {
    size_t offset = coder->offset++;
    return offset < coder->size ? coder->input[offset] : 0;
}

static void put_byte(Coder *coder, uint32_t byte) {
    if (coder->offset < coder->size)
        coder->output[coder->offset] = (uint8_t)byte;
    coder->offset++;
}

void spvpack_start_writing(Coder *coder, uint8_t *output, size_t capacity) {
    coder->low = 0;
    coder->high = UINT32_MAX;
    coder->output = output;
    coder->offset = 0;
    coder->size = capacity;
}

void spvpack_start_reading(Coder *coder, const uint8_t *input, size_t size) {
    spvpack_start_writing(coder, NULL, size);
    coder->input = input;
    for (int i = 0; i < 4; i++)
        coder->window = coder->window << 8 | next_byte(coder);
}

// The bounds differ in their first byte, so this one, with zeros after it, lies between them.
size_t spvpack_finish_writing(Coder *coder) {
    put_byte(coder, (coder->low >> 24) + 1);
    return coder->offset;
}

static bool narrow(Coder *coder, uint32_t probability, bool bit) {
    uint32_t middle = coder->low + (uint32_t)((uint64_t)(coder->high - coder->low) * probability >> 16);
    if (coder->output == NULL)
        bit = coder->window <= middle;
    coder->high = bit ? middle : coder->high;
    coder->low = bit ? coder->low : middle + 1;
    while ((coder->low ^ coder->high) >> 24 == 0) {
        if (coder->output == NULL)
            coder->window = coder->window << 8 | next_byte(coder);
        else
            put_byte(coder, coder->low >> 24);
        coder->low <<= 8;
        coder->high = coder->high << 8 | 0xFF;
    }
    return bit;
}

static uint32_t probability_of(int32_t sum) {
    sum = sum < -LARGEST_SUM ? -LARGEST_SUM : sum >= LARGEST_SUM ? LARGEST_SUM - 1 : sum;
    uint32_t step = (uint32_t)(sum + LARGEST_SUM) / LOGISTIC_STEP, rest = (uint32_t)(sum + LARGEST_SUM) % LOGISTIC_STEP;
    uint32_t below = spvpack_logistic[step], above = spvpack_logistic[step + 1];
    return below + (above - below) * rest / LOGISTIC_STEP;
}

static inline uint32_t hash_feature(const Features *features, uint32_t index, uint32_t salt) {
    return (features->keys[index] ^ (salt + index * 0x632BE5ABu)) * 0x9E3779B1u;
}

static void show_decision(const Coder *coder, const Features *features, uint32_t salt, int32_t error) {
    Observation decision = {.topic = features->topic, .error = error};
    for (uint32_t i = 0; i < FEATURE_COUNT; i++) {
        decision.priors[i] = hash_feature(features, i, salt) >> (32 - PRIOR_BITS);
        decision.cells[i] = coder->cells[hash_feature(features, i, salt) >> CELL_SHIFT & coder->cell_mask];
    }
    coder->observe(coder->observer, &decision);
}

// Most of a reader's time is spent here.
bool spvpack_code_bit(Coder *coder, const Features *features, uint32_t node, bool bit) {
    const Weights *weights = coder->weights;
    const uint8_t(*gains)[CELL_COUNTS] = weights->gains[features->topic];
    uint32_t salt = mix(node, features->topic);
    int16_t *cells[FEATURE_COUNT];
    int32_t sum = 0, prior = 0;
    UNROLLED for (uint32_t i = 0; i < FEATURE_COUNT; i++) {
        uint32_t hash = hash_feature(features, i, salt);
        cells[i] = &coder->cells[hash >> CELL_SHIFT & coder->cell_mask];
        sum += *cells[i] * gains[i][(uint32_t)*cells[i] % CELL_COUNTS];
        prior += weights->priors[hash >> (32 - PRIOR_BITS)];
    }
    uint32_t probability = probability_of(sum + prior * PRIOR_UNIT);
    bit = narrow(coder, probability, bit);
    coder->decision_count++;

    int32_t error = (bit ? CERTAINTY : 0) - (int32_t)probability, change = error / 256 * CELL_COUNTS;
    if (coder->observe != NULL)
        show_decision(coder, features, salt, error);
    if (error > -LEAST_ERROR && error < LEAST_ERROR)
        return bit;
    UNROLLED for (uint32_t i = 0; i < FEATURE_COUNT; i++) {
        int32_t next = *cells[i] + change + ((uint32_t)*cells[i] % CELL_COUNTS != CELL_COUNTS - 1);
        if (next >= -LARGEST_CELL && next <= LARGEST_CELL)
            *cells[i] = (int16_t)next;
    }
    return bit;
}

// The key undoes the node's salt, so that one weight learns how good such hints are at all nodes.
static inline bool code_hinted_bit(Coder *coder, Features *features, uint32_t node, bool bit, Hint *hint,
                                   bool hinted_bit) {
    uint32_t key = hint->trust == 0 ? 0 : KEY2(hint->trust, hinted_bit);
    features->keys[0] = key ^ mix(node, features->topic) ^ mix(0, features->topic);
    bit = spvpack_code_bit(coder, features, node, bit);
    hint->trust = bit == hinted_bit ? hint->trust : 0;
    return bit;
}

uint32_t spvpack_code_bits(Coder *coder, Features *features, uint32_t node, uint32_t width, uint32_t value, Hint hint) {
    uint32_t bits = 0;
    for (uint32_t left = width; left-- > 0;) {
        bool bit =
            code_hinted_bit(coder, features, KEY3(node, left, bits), value >> left & 1, &hint, hint.value >> left & 1);
        bits = bits << 1 | bit;
    }
    return bits;
}

// The length in unary, and then the bits below the highest.
uint32_t spvpack_code_number(Coder *coder, Features *features, uint32_t value, Hint hint) {
    uint32_t length = 0, wanted = bit_length(value), hinted = bit_length(hint.value);
    while (length < 32 && code_hinted_bit(coder, features, length, length < wanted, &hint, length < hinted))
        length++;
    return length == 0 ? 0 : 1u << (length - 1) | spvpack_code_bits(coder, features, length, length - 1, value, hint);
}
