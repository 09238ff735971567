// All comparisons of code, for the passes that turn several pieces into one.
#pragma once

#include "passes/pass.h"

// The same opcode, type, literals and callee. Neither the flags nor the values of operands are compared.
bool has_same_form(const IrValue *one, const IrValue *other);
// Equal for those of the same form.
uint64_t hash_form(const IrValue *instruction);

static inline bool is_alike(const IrValue *one, const IrValue *other) {
    return one->flags == other->flags && has_same_form(one, other);
}

// Whether `one` has the first `count` operands of `other`.
bool operands_start_alike(const IrValue *one, const IrValue *other, uint32_t count);
// The same form and operands, in either order if they commute. Flags and effects are not compared.
bool is_same_operation(const IrValue *one, const IrValue *other);
// Equal for those that are the same operation.
uint64_t hash_operation(const IrValue *instruction);

// A piece of code as a list of words, in which the values that it defines are numbered. Two pieces with the same words
// differ at most in what `describe_outsider` leaves out.
typedef struct Shape {
    Arena *arena;
    // Adds words for an operand that the piece does not define. NULL tells them all apart.
    void (*describe_outsider)(struct Shape *shape, IrUse *use);
    // NULL admits all. The first instruction that is refused ends the description.
    bool (*admits)(const struct Shape *shape, const IrValue *instruction);
    bool is_refused;
    LIST(uint64_t) words;
    ValueTable numbers;
    uint32_t count;
} Shape;

// The low bits of the word for an operand.
enum { SHAPE_INSIDER, SHAPE_FIXED, SHAPE_OPEN, SHAPE_KIND_BITS = 2 };

static inline void add_word(Shape *shape, uint64_t word) {
    LIST_PUSH(shape->arena, shape->words, word);
}

// Zero unless the piece defines the value.
static inline uint32_t number_in(const Shape *shape, const IrValue *value) {
    return value_lookup(&shape->numbers, value).number;
}

// For the parameters of a function, or the phis of a join.
void describe_definitions(Shape *shape, IrValueList values);
// With all that it owns.
void describe_instruction(Shape *shape, IrValue *instruction);
bool is_same_shape(const Shape *one, const Shape *other);
