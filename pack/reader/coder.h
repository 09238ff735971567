// A binary arithmetic coder, and the predictor that gives it probabilities: a logistic regression over hashed features,
// whose weights are the sum of a learned prior and of what the pack has shown so far. All of it is integer arithmetic.
//
// Every function that codes serves both directions. It takes the value to write, which a reader's coder ignores, and
// returns the value that the stream holds. So the model exists once, and the two sides cannot drift apart.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a decision is about. Each has weights of its own.
typedef enum Topic {
    TOPIC_COPY,
    TOPIC_FAMILY,
    TOPIC_ROW,
    TOPIC_MORE,
    TOPIC_NUMBER,
    TOPIC_CONSTANT,
    TOPIC_GUESS,
    TOPIC_UNUSED,
    TOPIC_CLASS,
    TOPIC_LOCAL,
    TOPIC_GLOBAL,
    TOPIC_TYPE,
    TOPIC_PLACE,
    TOPIC_NEW,
    TOPIC_ESCAPE,
    TOPIC_TEXT_MATCH,
    TOPIC_TEXT,
    TOPIC_NUMBERING,
    TOPIC_COUNT,
} Topic;

enum { FEATURE_COUNT = 5, PRIOR_BITS = 16, CELL_COUNTS = 8, LOGISTIC_STEPS = 96, CERTAINTY = 1 << 16 };

typedef struct Weights {
    int8_t priors[1 << PRIOR_BITS];                         // in sixteenths of a nat
    uint8_t gains[TOPIC_COUNT][FEATURE_COUNT][CELL_COUNTS]; // how far to trust a cell, in 64ths
} Weights;

extern const Weights spvpack_weights;
extern const uint16_t spvpack_logistic[LOGISTIC_STEPS + 1];

typedef struct Features {
    Topic topic;
    uint32_t keys[FEATURE_COUNT];
} Features;

// For the trainer: one decision, before the cells have learned from it.
typedef struct Observation {
    Topic topic;
    uint32_t priors[FEATURE_COUNT]; // indices
    int32_t cells[FEATURE_COUNT];
    int32_t error; // the bit less its probability, over CERTAINTY
} Observation;

typedef struct Coder {
    uint32_t low, high, window;
    const uint8_t *input;
    uint8_t *output;     // NULL in a reader
    size_t offset, size; // the offset goes on past the size, where nothing is read or written

    const Weights *weights;
    int16_t *cells; // each is eight times a sum of errors, plus how many those were, up to seven
    uint32_t cell_mask;
    uint64_t decision_count;
    void (*observe)(void *observer, const Observation *decision);
    void *observer;
} Coder;

// A key is a polynomial in its parts. Only its first part may be a key itself: a later one could cancel another.
#define KEY2(a, b) ((uint32_t)(a)*0x2F0B4C47u + (uint32_t)(b))
#define KEY3(a, b, c) KEY2(KEY2(a, b), c)
#define KEY4(a, b, c, d) KEY2(KEY3(a, b, c), d)
#define KEY5(a, b, c, d, e) KEY2(KEY4(a, b, c, d), e)

// Unlike a key, this can be any part of one.
static inline uint32_t mix(uint32_t hash, uint32_t word) {
    hash = (KEY2(hash, word) + 1) * 0x9E3779B1u;
    return hash ^ hash >> 15;
}

static inline uint32_t at_most(uint32_t value, uint32_t limit) {
    return value < limit ? value : limit;
}

static inline uint32_t bit_length(uint32_t value) {
#ifdef __GNUC__
    return value == 0 ? 0 : 32 - (uint32_t)__builtin_clz(value);
#else
    uint32_t length = 0;
    for (; value != 0; value >>= 1)
        length++;
    return length;
#endif
}

// Small differences of either sign become small numbers.
static inline uint32_t fold_sign(uint32_t difference) {
    return difference << 1 ^ (0 - (difference >> 31));
}

static inline uint32_t unfold_sign(uint32_t number) {
    return number >> 1 ^ (0 - (number & 1));
}

// A likely value. Whether it still agrees with the bits so far, and its next bit, are one more feature.
typedef struct Hint {
    uint32_t trust; // zero if there is none; else a key for how it came about
    uint32_t value;
} Hint;

void spvpack_start_reading(Coder *coder, const uint8_t *input, size_t size);
void spvpack_start_writing(Coder *coder, uint8_t *output, size_t capacity);
// Returns the size of the output. If that exceeds the capacity, the output is of no use.
size_t spvpack_finish_writing(Coder *coder);

// A reader that is right looks exactly three bytes past the end.
static inline bool has_overrun(const Coder *coder) {
    return coder->offset > coder->size + 3;
}

// `node` tells apart the decisions that share their features.
bool spvpack_code_bit(Coder *coder, const Features *features, uint32_t node, bool bit);
// These two put the hint in the place of the first feature.
uint32_t spvpack_code_bits(Coder *coder, Features *features, uint32_t node, uint32_t width, uint32_t value, Hint hint);
uint32_t spvpack_code_number(Coder *coder, Features *features, uint32_t value, Hint hint);
