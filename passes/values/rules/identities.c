// Identities that a table can state: neutral and absorbing operands, and operations that undo or repeat each other.
#include <math.h>

#include "passes/values/rules/common.h"

typedef enum Outcome {
    UNCHANGED,
    GIVES_LEFT,
    GIVES_RIGHT,
    GIVES_ZERO,
    GIVES_ONE,
    NEGATES, // the operand that is not the constant
    INEXACT = 1 << 3,
} Outcome;

// What `x op 0`, `x op 1`, `x op -1`, `x op x` and `0 op x` give. For bools, true is 1.
typedef struct Identity {
    uint8_t with_zero, with_one, with_minus_one, with_itself, from_zero;
} Identity;

static const Identity identities[IR_OP_COUNT] = {
    [IR_INT_ADD] = {.with_zero = GIVES_LEFT},
    [IR_INT_SUB] = {.with_zero = GIVES_LEFT, .with_itself = GIVES_ZERO, .from_zero = NEGATES},
    [IR_INT_MUL] = {.with_zero = GIVES_ZERO, .with_one = GIVES_LEFT, .with_minus_one = NEGATES},
    [IR_SIGNED_DIV] = {.with_one = GIVES_LEFT, .with_minus_one = NEGATES},
    [IR_UNSIGNED_DIV] = {.with_one = GIVES_LEFT},
    [IR_SIGNED_REM] = {.with_one = GIVES_ZERO},
    [IR_UNSIGNED_REM] = {.with_one = GIVES_ZERO},
    [IR_BIT_AND] = {.with_zero = GIVES_ZERO, .with_minus_one = GIVES_LEFT, .with_itself = GIVES_LEFT},
    [IR_BIT_OR] = {.with_zero = GIVES_LEFT, .with_minus_one = GIVES_RIGHT, .with_itself = GIVES_LEFT},
    [IR_BIT_XOR] = {.with_zero = GIVES_LEFT, .with_minus_one = NEGATES, .with_itself = GIVES_ZERO},
    [IR_SHIFT_LEFT] = {.with_zero = GIVES_LEFT, .from_zero = GIVES_ZERO},
    [IR_SIGNED_SHIFT_RIGHT] = {.with_zero = GIVES_LEFT, .from_zero = GIVES_ZERO},
    [IR_UNSIGNED_SHIFT_RIGHT] = {.with_zero = GIVES_LEFT, .from_zero = GIVES_ZERO},
    [IR_SIGNED_MIN] = {.with_itself = GIVES_LEFT},
    [IR_SIGNED_MAX] = {.with_itself = GIVES_LEFT},
    [IR_UNSIGNED_MIN] = {.with_zero = GIVES_ZERO, .with_minus_one = GIVES_LEFT, .with_itself = GIVES_LEFT},
    [IR_UNSIGNED_MAX] = {.with_zero = GIVES_LEFT, .with_minus_one = GIVES_RIGHT, .with_itself = GIVES_LEFT},
    [IR_INT_EQUAL] = {.with_itself = GIVES_ONE},
    [IR_INT_NOT_EQUAL] = {.with_itself = GIVES_ZERO},
    [IR_SIGNED_LESS] = {.with_itself = GIVES_ZERO},
    [IR_SIGNED_LESS_EQUAL] = {.with_itself = GIVES_ONE},
    [IR_UNSIGNED_LESS] = {.with_zero = GIVES_ZERO, .with_itself = GIVES_ZERO},
    [IR_UNSIGNED_LESS_EQUAL] = {.with_minus_one = GIVES_ONE, .with_itself = GIVES_ONE},
    [IR_UNSIGNED_GREATER_EQUAL] = {.with_zero = GIVES_ONE},
    [IR_LOGICAL_AND] = {.with_zero = GIVES_ZERO, .with_one = GIVES_LEFT, .with_itself = GIVES_LEFT},
    [IR_LOGICAL_OR] = {.with_zero = GIVES_LEFT, .with_one = GIVES_ONE, .with_itself = GIVES_LEFT},
    [IR_LOGICAL_EQUAL] = {.with_zero = NEGATES, .with_one = GIVES_LEFT, .with_itself = GIVES_ONE},
    [IR_LOGICAL_NOT_EQUAL] = {.with_zero = GIVES_LEFT, .with_one = NEGATES, .with_itself = GIVES_ZERO},
    [IR_FLOAT_ADD] = {.with_zero = GIVES_LEFT | INEXACT},
    [IR_FLOAT_SUB] = {.with_zero = GIVES_LEFT},
    [IR_FLOAT_MUL] = {.with_zero = GIVES_ZERO | INEXACT, .with_one = GIVES_LEFT, .with_minus_one = NEGATES},
    [IR_FLOAT_DIV] = {.with_one = GIVES_LEFT, .with_minus_one = NEGATES},
    [IR_VECTOR_TIMES_SCALAR] = {.with_zero = GIVES_ZERO | INEXACT,
                                .with_one = GIVES_LEFT,
                                .with_minus_one = NEGATES,
                                .from_zero = GIVES_ZERO | INEXACT},
    [IR_MATRIX_TIMES_SCALAR] = {.with_zero = GIVES_ZERO | INEXACT, .with_one = GIVES_LEFT},
    [IR_MATRIX_TIMES_VECTOR] = {.with_zero = GIVES_ZERO | INEXACT},
    [IR_VECTOR_TIMES_MATRIX] = {.from_zero = GIVES_ZERO | INEXACT},
    [IR_DOT] = {.with_zero = GIVES_ZERO | INEXACT},
    [IR_FLOAT_MIN] = {.with_itself = GIVES_LEFT},
    [IR_FLOAT_MAX] = {.with_itself = GIVES_LEFT},
    [IR_NUMBER_MIN] = {.with_itself = GIVES_LEFT},
    [IR_NUMBER_MAX] = {.with_itself = GIVES_LEFT},

};

static uint8_t find_outcome(const Identity *identity, const IrValue *left, const IrValue *right) {
    double number = 0;
    if (left == right)
        return identity->with_itself;
    if (!uniform_number(right, &number))
        return identity->from_zero != UNCHANGED && is_number(left, 0) ? identity->from_zero : UNCHANGED;
    if (number == 0)
        return identity->with_zero | (signbit(number) ? INEXACT : 0);
    return number == 1 ? identity->with_one : number == -1 ? identity->with_minus_one : UNCHANGED;
}

static IrOp negation_for(const IrValue *instruction) {
    if (holds(instruction, IR_TYPE_INT))
        return instruction->op == IR_BIT_XOR ? IR_BIT_NOT : IR_INT_NEGATE;
    return holds(instruction, IR_TYPE_BOOL) ? IR_LOGICAL_NOT : IR_FLOAT_NEGATE;
}

IrValue *apply_identity(Rewriter *rewriter, const IrValue *instruction) {
    IrValue *left = ir_operand(instruction, 0), *right = ir_operand(instruction, 1);
    if (left != right && !ir_is_constant(left) && !ir_is_constant(right))
        return NULL;
    uint8_t outcome = find_outcome(&identities[instruction->op], left, right);
    if ((outcome & INEXACT) != 0 && !may_round(rewriter))
        return NULL;
    switch (outcome & ~INEXACT) {
    case GIVES_LEFT: return left;
    case GIVES_RIGHT: return right;
    case GIVES_ZERO:
        return (outcome & INEXACT) != 0 && may_be_tested(rewriter->root) ? NULL : number_like(rewriter, instruction, 0);
    case GIVES_ONE: return number_like(rewriter, instruction, 1);
    case NEGATES: return draft_unary(rewriter, negation_for(instruction), ir_is_constant(right) ? left : right);
    default: return NULL;
    }
}

// The inexact rows of the table check for themselves.
static IrValue *use_identity(Rewriter *rewriter, const Root *root) {
    return root->value->operand_count == 2 ? apply_identity(rewriter, root->value) : NULL;
}

// The other rules look for constants on the right, and value numbering needs a > b and b < a spelled alike.
static IrValue *order_operands(Rewriter *rewriter, const Root *root) {
    if (root->value->operand_count != 2 || ir_is_constant(root->right))
        return NULL;
    IrOp mirrored = ir_has_trait(root->value, IR_COMMUTES) ? root->op : mirrored_comparison(root->op);
    if (mirrored == 0 || (!ir_is_constant(root->left) && mirrored >= root->op))
        return NULL;
    return DRAFT(rewriter, mirrored, root->type, root->right, root->left);
}

// saturate(saturate(x))  =>  saturate(x). What either makes of a NaN is up to the driver.
static IrValue *drop_repeated_clamp(Rewriter *rewriter, const Root *root) {
    IrValue *inner = defined_by(rewriter, root->left, root->op);
    return inner != NULL && ir_operand(inner, 1) == root->right && ir_operand(inner, 2) == root->third ? inner : NULL;
}

// A cast of a cast starts from the original.
static IrValue *join_bitcasts(Rewriter *rewriter, const Root *root) {
    if (root->left->type == root->type)
        return root->left;
    IrValue *original = root->left->op == IR_BITCAST ? ir_operand(root->left, 0) : NULL;
    if (original == NULL || original->type->kind == IR_TYPE_POINTER || root->type->kind == IR_TYPE_POINTER)
        return NULL;
    return original->type == root->type ? original : DRAFT(rewriter, IR_BITCAST, root->type, original);
}

// Widening loses nothing, so narrowing again gives the original.
static IrValue *cancel_widening(Rewriter *rewriter, const Root *root) {
    bool is_resize =
        root->left->op == IR_SIGNED_RESIZE || root->left->op == IR_UNSIGNED_RESIZE || root->left->op == IR_FLOAT_RESIZE;
    IrValue *original = is_resize ? operand_of(rewriter, root->left, root->left->op) : NULL;
    return original != NULL && original->type == root->type && width_of(original) < width_of(root->left) ? original
                                                                                                         : NULL;
}

// (x op c) op d  =>  x op (c op d)
static IrValue *join_constant_operands(Rewriter *rewriter, const Root *root) {
    const IrValue *inner = defined_by(rewriter, root->left, root->op);
    if (inner == NULL || !ir_is_constant(root->right) || !ir_is_constant(ir_operand(inner, 1)))
        return NULL;
    IrValue *constant = draft_binary(rewriter, root->op, ir_operand(inner, 1), root->right);
    return draft_binary(rewriter, root->op, ir_operand(inner, 0), constant);
}

const Rule identity_rules[] = {
    RULE_FOR_TRAITS(order_operands, TIER_SIMPLIFY, RULE_ALWAYS, IR_LANEWISE | IR_COMMUTES),
    RULE_FOR_TRAITS(use_identity, TIER_SIMPLIFY, RULE_ALWAYS, IR_LANEWISE | IR_ROUNDS),
    RULE(drop_repeated_clamp, TIER_SIMPLIFY, RULE_ALWAYS, IR_FLOAT_CLAMP, IR_NUMBER_CLAMP, IR_SIGNED_CLAMP,
         IR_UNSIGNED_CLAMP),
    RULE(join_bitcasts, TIER_SIMPLIFY, RULE_ALWAYS, IR_BITCAST),
    RULE(cancel_widening, TIER_SIMPLIFY, RULE_ALWAYS, IR_SIGNED_RESIZE, IR_UNSIGNED_RESIZE, IR_FLOAT_RESIZE),
    RULE(join_constant_operands, TIER_SIMPLIFY, RULE_ON_TIE, IR_INT_ADD, IR_INT_MUL, IR_BIT_AND, IR_BIT_OR, IR_BIT_XOR,
         IR_SIGNED_MIN, IR_SIGNED_MAX, IR_UNSIGNED_MIN, IR_UNSIGNED_MAX),
    RULE(join_constant_operands, TIER_SIMPLIFY, 0, IR_FLOAT_MIN, IR_FLOAT_MAX, IR_NUMBER_MIN, IR_NUMBER_MAX),
    {0},
};
