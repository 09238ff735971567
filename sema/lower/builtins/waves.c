// Wave and quad intrinsics.
#include "sema/lower/builtins/operation.h"

// `first` and `second` may be NULL.
static IrValue *build_in_wave(Lowering *lowering, IrOp op, const IrType *type, IrValue *first, IrValue *second) {
    IrValue *operands[] = {word_constant(lowering, SpvScopeSubgroup), first, second};
    return ir_build(&lowering->builder, op, type, operands, 1U + (first != NULL) + (second != NULL));
}

// Which lanes take part is the row's `detail`.
static IrValue *build_reduction(Operation *operation, IrOp op, IrValue *value, IrValue *mask) {
    IrValue *operands[] = {word_constant(operation->lowering, SpvScopeSubgroup), value, mask};
    return ir_build_with_literals(operation->builder, op, operation->result_type, operands, mask != NULL ? 3 : 2,
                                  &operation->builtin->detail, 1);
}

static IrValue *optional_input(const Operation *operation, uint32_t index) {
    return index < operation->count ? input(operation, index) : NULL;
}

IrValue *expand_wave(Operation *operation) {
    return build_in_wave(operation->lowering, operation->op, operation->result_type, optional_input(operation, 0),
                         NULL);
}

IrValue *expand_wave_reduce(Operation *operation) {
    return build_reduction(operation, operation->op, input(operation, 0), optional_input(operation, 1));
}

IrValue *expand_wave_count(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *ballot = build_in_wave(lowering, IR_WAVE_BALLOT, words_type(lowering, 4), input(operation, 0), NULL);
    if (operation->count > 1)
        ballot = combine(lowering, IR_BIT_AND, ballot, input(operation, 1));
    return build_reduction(operation, IR_WAVE_BALLOT_COUNT, ballot, NULL);
}

// Only scalars and vectors can cross lanes. An address goes as two words, since 64 bits would need device features.
static IrValue *move_between_lanes(Lowering *lowering, IrOp op, IrValue *value, IrValue *source) {
    const IrType *type = value->type;
    if (type->kind == IR_TYPE_POINTER) {
        IrValue *words = reinterpret(lowering, value, words_type(lowering, 2));
        return reinterpret(lowering, move_between_lanes(lowering, op, words, source), type);
    }
    if (!ir_is_composite(type) || type->kind == IR_TYPE_VECTOR)
        return build_in_wave(lowering, op, type, value, source);
    IrValue **parts = ARENA_ARRAY(lowering->arena, IrValue *, type->count);
    for (uint32_t index = 0; index < type->count; index++)
        parts[index] = move_between_lanes(lowering, op, lane_of(lowering, value, index), source);
    return ir_build_construct(&lowering->builder, type, parts, type->count);
}

IrValue *expand_wave_move(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *source = optional_input(operation, 1);
    if (operation->op == IR_WAVE_QUAD_SWAP)
        source = word_constant(lowering, operation->builtin->detail);
    return move_between_lanes(lowering, operation->op, input(operation, 0), source);
}

IrValue *expand_wave_match(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *value = input(operation, 0), *matches = NULL;
    bool is_split = has_parts(operation->operands[0].type);
    for (uint32_t row = 0; row < (is_split ? value->type->count : 1); row++) {
        IrValue *part = is_split ? lane_of(lowering, value, row) : value;
        IrValue *mask = IR_BUILD(operation->builder, IR_WAVE_PARTITION, operation->result_type, part);
        matches = matches != NULL ? combine(lowering, IR_BIT_AND, matches, mask) : mask;
    }
    return matches;
}

// Two swaps reach all four lanes, and need no extension.
IrValue *expand_quad_vote(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *vote = input(operation, 0);
    for (uint32_t direction = 0; direction < 2; direction++) {
        IrValue *other = move_between_lanes(lowering, IR_WAVE_QUAD_SWAP, vote, word_constant(lowering, direction));
        vote = combine(lowering, operation->op, vote, other);
    }
    return vote;
}
