// Lowers expressions to places and values.
#include "sema/lower/builtins/builtins.h"
#include "sema/lower/core.h"

typedef struct OperatorOps {
    IrOp on_floats, on_signed, on_unsigned, on_bools;
} OperatorOps;

static const OperatorOps operator_ops[OPERATOR_COUNT] = {
    [OPERATOR_ADD] = {.on_floats = IR_FLOAT_ADD, IR_INT_ADD, IR_INT_ADD},
    [OPERATOR_SUBTRACT] = {.on_floats = IR_FLOAT_SUB, IR_INT_SUB, IR_INT_SUB},
    [OPERATOR_MULTIPLY] = {.on_floats = IR_FLOAT_MUL, IR_INT_MUL, IR_INT_MUL},
    [OPERATOR_DIVIDE] = {.on_floats = IR_FLOAT_DIV, IR_SIGNED_DIV, IR_UNSIGNED_DIV},
    [OPERATOR_REMAINDER] = {.on_floats = IR_FLOAT_REM, IR_SIGNED_REM, IR_UNSIGNED_REM},
    [OPERATOR_SHIFT_LEFT] = {.on_signed = IR_SHIFT_LEFT, IR_SHIFT_LEFT},
    [OPERATOR_SHIFT_RIGHT] = {.on_signed = IR_SIGNED_SHIFT_RIGHT, IR_UNSIGNED_SHIFT_RIGHT},
    [OPERATOR_BIT_AND] = {.on_signed = IR_BIT_AND, IR_BIT_AND, IR_LOGICAL_AND},
    [OPERATOR_BIT_OR] = {.on_signed = IR_BIT_OR, IR_BIT_OR, IR_LOGICAL_OR},
    [OPERATOR_BIT_XOR] = {.on_signed = IR_BIT_XOR, IR_BIT_XOR, IR_LOGICAL_NOT_EQUAL},
    [OPERATOR_LESS] = {.on_floats = IR_FLOAT_LESS, IR_SIGNED_LESS, IR_UNSIGNED_LESS},
    [OPERATOR_GREATER] = {.on_floats = IR_FLOAT_GREATER, IR_SIGNED_GREATER, IR_UNSIGNED_GREATER},
    [OPERATOR_LESS_EQUAL] = {.on_floats = IR_FLOAT_LESS_EQUAL, IR_SIGNED_LESS_EQUAL, IR_UNSIGNED_LESS_EQUAL},
    [OPERATOR_GREATER_EQUAL] = {.on_floats = IR_FLOAT_GREATER_EQUAL,
                                IR_SIGNED_GREATER_EQUAL,
                                IR_UNSIGNED_GREATER_EQUAL},
    [OPERATOR_EQUAL] = {IR_FLOAT_EQUAL, IR_INT_EQUAL, IR_INT_EQUAL, IR_LOGICAL_EQUAL},
    // Unordered, so that `x != x` finds a NaN.
    [OPERATOR_NOT_EQUAL] = {IR_UNORDERED_NOT_EQUAL, IR_INT_NOT_EQUAL, IR_INT_NOT_EQUAL, IR_LOGICAL_NOT_EQUAL},
    [OPERATOR_LOGICAL_AND] = {.on_bools = IR_LOGICAL_AND},
    [OPERATOR_LOGICAL_OR] = {.on_bools = IR_LOGICAL_OR},
    [OPERATOR_NEGATE] = {.on_floats = IR_FLOAT_NEGATE, IR_INT_NEGATE, IR_INT_NEGATE},
    [OPERATOR_LOGICAL_NOT] = {.on_bools = IR_LOGICAL_NOT},
    [OPERATOR_BIT_NOT] = {.on_signed = IR_BIT_NOT, IR_BIT_NOT},
};

IrOp op_for(Operator operation, ScalarKind scalar) {
    const OperatorOps *ops = &operator_ops[operation];
    if (scalar == SCALAR_BOOL)
        return ops->on_bools;
    return is_float_scalar(scalar)          ? ops->on_floats
           : scalar_infos[scalar].is_signed ? ops->on_signed
                                            : ops->on_unsigned;
}

// HLSL takes a shift's count modulo the width; in SPIR-V a larger count is undefined.
static IrValue *mask_shift_count(Lowering *lowering, const Type *type, IrValue *count) {
    uint64_t mask = scalar_infos[type->scalar].width - 1u;
    if (count->op == IR_CONSTANT)
        return ir_constant_bits(lowering->module, count->type, count->bits & mask);
    return build_lanewise(lowering, IR_BIT_AND, type,
                          (IrValue *[]){count, ir_constant_bits(lowering->module, count->type, mask)}, 2);
}

IrValue *lower_binary(Lowering *lowering, Operator operation, const Type *type, IrValue *left, IrValue *right) {
    if (operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT)
        right = mask_shift_count(lowering, type, right);
    bool compares = operator_class(operation) == OPERATORS_COMPARISON;
    return build_lanewise(lowering, op_for(operation, type->scalar), compares ? with_scalar(type, SCALAR_BOOL) : type,
                          (IrValue *[]){left, right}, 2);
}

// The scalar that a conversion spreads over a float vector or matrix, or NULL.
static const Expression *spread_scalar(const Expression *expression) {
    bool spreads = expression->kind == EXPRESSION_CONVERT && expression->type->leaf_count > 1 &&
                   !is_long_vector(expression->type) && expression->operands[0]->type->leaf_count == 1 &&
                   is_float_scalar(expression->type->scalar);
    return spreads ? expression->operands[0] : NULL;
}

static IrValue *lower_factor(Lowering *lowering, const Expression *factor) {
    const Expression *scalar = spread_scalar(factor);
    if (scalar == NULL)
        return lower_value(lowering, factor);
    return convert_value(lowering, lower_value(lowering, scalar), scalar->type, scalar_type(factor->type->scalar));
}

static bool reads_target(const Expression *operand) {
    return operand->kind == EXPRESSION_CURRENT ||
           (operand->kind == EXPRESSION_CONVERT && reads_target(operand->operands[0]));
}

static IrValue *compare_aggregates(Lowering *lowering, const Expression *comparison) {
    const Type *type = comparison->operands[0]->type;
    IrValue **leaves = ARENA_ARRAY(lowering->arena, IrValue *, 2 * (size_t)type->leaf_count);
    split_into_leaves(lowering, lower_value(lowering, comparison->operands[0]), type, leaves);
    split_into_leaves(lowering, lower_value(lowering, comparison->operands[1]), type, leaves + type->leaf_count);
    bool tests_equality = comparison->operation == OPERATOR_EQUAL;
    IrValue *result = ir_constant_bool(lowering->module, tests_equality);
    for (uint32_t leaf = 0; leaf < type->leaf_count; leaf++) {
        IrValue *test = lower_binary(lowering, comparison->operation, leaf_type(type, leaf), leaves[leaf],
                                     leaves[type->leaf_count + leaf]);
        result = lower_binary(lowering, tests_equality ? OPERATOR_LOGICAL_AND : OPERATOR_LOGICAL_OR, comparison->type,
                              result, test);
    }
    return result;
}

static IrValue *lower_binary_expression(Lowering *lowering, const Expression *expression) {
    Expression *const *operands = expression->operands;
    const Type *type = operands[0]->type;
    if (!is_numeric(type))
        return compare_aggregates(lowering, expression);
    bool scales =
        expression->operation == OPERATOR_MULTIPLY && !spread_scalar(operands[0]) != !spread_scalar(operands[1]);
    // In `a += b`, b is computed before a is read.
    uint32_t first = reads_target(operands[0]);
    IrValue *values[2];
    values[first] = scales ? lower_factor(lowering, operands[first]) : lower_value(lowering, operands[first]);
    values[!first] = scales ? lower_factor(lowering, operands[!first]) : lower_value(lowering, operands[!first]);
    if (!scales)
        return lower_binary(lowering, expression->operation, type, values[0], values[1]);
    uint32_t whole = spread_scalar(operands[0]) != NULL;
    return IR_BUILD(&lowering->builder, has_rows(type) ? IR_MATRIX_TIMES_SCALAR : IR_VECTOR_TIMES_SCALAR,
                    values[whole]->type, values[whole], values[!whole]);
}

static void lower_arm(Lowering *lowering, IrRegion *region, const Expression *arm, IrValue *known) {
    IrBuilder outer = lowering->builder;
    ir_move_to_end(&lowering->builder, region);
    IrValue *value = arm != NULL ? lower_value(lowering, arm) : known;
    ir_build(&lowering->builder, IR_YIELD, NULL, &value, arm == NULL || arm->type->kind != TYPE_VOID);
    lowering->builder = outer;
}

// A NULL arm gives the condition's own value.
static IrValue *lower_branches(Lowering *lowering, const Type *type, IrValue *condition, const Expression *then,
                               const Expression *otherwise) {
    if (condition->op == IR_CONSTANT) {
        const Expression *taken = condition->bits ? then : otherwise;
        return taken != NULL ? lower_value(lowering, taken) : condition;
    }
    IrValue *branch = ir_build_if(&lowering->builder, condition);
    lower_arm(lowering, ir_region(branch, IR_THEN), then, ir_constant_bool(lowering->module, true));
    lower_arm(lowering, ir_region(branch, IR_ELSE), otherwise, ir_constant_bool(lowering->module, false));
    return type->kind == TYPE_VOID
               ? NULL
               : ir_add_phi(lowering->module, &branch->control->results, lower_type(lowering, type));
}

// Whether evaluating it needlessly is harmless and as good as free.
static bool is_trivial(const Expression *expression) {
    if (expression->kind == EXPRESSION_VARIABLE)
        return is_numeric(expression->type) &&
               (expression->variable->storage == STORAGE_LOCAL || expression->variable->storage == STORAGE_PARAMETER);
    if (expression->kind == EXPRESSION_CONVERT || expression->kind == EXPRESSION_SWIZZLE ||
        expression->kind == EXPRESSION_UNARY)
        return expression->type->kind != TYPE_VOID && is_trivial(expression->operands[0]);
    return expression->kind == EXPRESSION_CONSTANT;
}

static IrValue *lower_logical(Lowering *lowering, const Expression *expression) {
    const Expression *right = expression->operands[1];
    if (is_trivial(right))
        return lower_binary_expression(lowering, expression);
    bool is_and = expression->operation == OPERATOR_LOGICAL_AND;
    return lower_branches(lowering, expression->type, lower_value(lowering, expression->operands[0]),
                          is_and ? right : NULL, is_and ? NULL : right);
}

static IrValue *lower_choice(Lowering *lowering, const Expression *expression) {
    Expression *const *operands = expression->operands;
    IrValue *values[3] = {lower_value(lowering, operands[0])};
    if (expression->kind == EXPRESSION_CONDITIONAL && !(is_trivial(operands[1]) && is_trivial(operands[2])))
        return lower_branches(lowering, expression->type, values[0], operands[1], operands[2]);
    values[1] = lower_value(lowering, operands[1]);
    values[2] = lower_value(lowering, operands[2]);
    if (operands[0]->type->leaf_count > 1)
        return build_lanewise(lowering, IR_SELECT, expression->type, values, 3);
    return ir_build(&lowering->builder, IR_SELECT, values[1]->type, values, 3);
}

// What a place holds after the value was stored in it, without reading memory again.
static IrValue *stored_value(Lowering *lowering, Place place, IrValue *value) {
    if (place.kind != PLACE_PART || place.part->kind != PART_BITS || place.type->scalar == SCALAR_BOOL)
        return value;
    Variable lowest_bits = *place.part->field;
    lowest_bits.bit_offset = 0;
    return read_bits(lowering, value, &lowest_bits);
}

// An assignment or an update. Gives the target, and the expression's value in `result`.
static Place lower_write(Lowering *lowering, const Expression *expression, IrValue **result) {
    struct Frame *frame = lowering->frame;
    bool updates = expression->kind == EXPRESSION_UPDATE;
    IrValue *value = updates ? NULL : lower_value(lowering, expression->operands[1]);
    Place target = lower_place(lowering, expression->operands[0]);
    if (updates) {
        const Place *outer = frame->target;
        frame->target = &target;
        value = lower_value(lowering, expression->operands[1]);
        frame->target = outer;
    }
    if (holds_ray_query(expression->type))
        report_error(lowering->context, expression->location, "a RayQuery cannot be copied");
    store_place(lowering, target, value);
    *result = operator_class(expression->operation) == OPERATORS_POSTFIX_STEP ? frame->old_value
                                                                              : stored_value(lowering, target, value);
    return target;
}

static IrValue *lower_construction(Lowering *lowering, const Expression *expression) {
    Piece *pieces = ARENA_ARRAY(lowering->arena, Piece, expression->operand_count);
    for (uint32_t i = 0; i < expression->operand_count; i++)
        pieces[i] = (Piece){expression->operands[i]->type, lower_value(lowering, expression->operands[i])};
    return assemble(lowering, expression->type, pieces, expression->operand_count);
}

static IrValue *lower_conversion(Lowering *lowering, const Expression *expression) {
    const Expression *operand = expression->operands[0];
    if (expression->type->kind != TYPE_VOID)
        return convert_value(lowering, lower_value(lowering, operand), operand->type, expression->type);
    lower_place(lowering, operand);
    return NULL;
}

static IrValue *compute(Lowering *lowering, const Expression *expression) {
    const Type *type = expression->type;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT: return lower_constant(lowering, type, expression->constant);
    case EXPRESSION_STRING: return ir_string(lowering->module, expression->string);
    case EXPRESSION_UNARY: {
        IrValue *operand = lower_value(lowering, expression->operands[0]);
        return build_lanewise(lowering, op_for(expression->operation, type->scalar), type, &operand, 1);
    }
    case EXPRESSION_BINARY: return lower_binary_expression(lowering, expression);
    case EXPRESSION_LOGICAL: return lower_logical(lowering, expression);
    case EXPRESSION_SELECT:
    case EXPRESSION_CONDITIONAL: return lower_choice(lowering, expression);
    case EXPRESSION_COMMA:
        lower_place(lowering, expression->operands[0]);
        return lower_value(lowering, expression->operands[1]);
    case EXPRESSION_ASSIGN:
    case EXPRESSION_UPDATE: {
        IrValue *result;
        lower_write(lowering, expression, &result);
        return result;
    }
    case EXPRESSION_CURRENT: return lowering->frame->old_value = load_place(lowering, *lowering->frame->target);
    case EXPRESSION_CONVERT: return lower_conversion(lowering, expression);
    case EXPRESSION_CONSTRUCT: return lower_construction(lowering, expression);
    case EXPRESSION_VIEW: return lower_value(lowering, expression->operands[0]);
    case EXPRESSION_FILL: return fill(lowering, type, expression->operands[0]);
    default: return NULL;
    }
}

static bool designates_place(const Expression *expression) {
    return is_part(expression) || expression->kind == EXPRESSION_VARIABLE || expression->kind == EXPRESSION_CALL ||
           expression->kind == EXPRESSION_BUILTIN;
}

static Place designate(Lowering *lowering, const Expression *expression) {
    if (expression->kind == EXPRESSION_VARIABLE)
        return variable_place(lowering, expression->variable);
    if (expression->kind == EXPRESSION_CALL)
        return lower_call(lowering, expression);
    if (expression->kind == EXPRESSION_BUILTIN)
        return lower_builtin(lowering, expression);
    if (expression->kind == EXPRESSION_ASSIGN || expression->kind == EXPRESSION_UPDATE)
        return lower_write(lowering, expression, &(IrValue *){NULL});
    Place whole = lower_place(lowering, expression->operands[0]);
    switch (expression->kind) {
    case EXPRESSION_FIELD: return field_place(lowering, whole, expression->variable);
    case EXPRESSION_INDEX: return element_place(lowering, whole, lower_value(lowering, expression->operands[1]));
    case EXPRESSION_SWIZZLE: return swizzle_place(lowering, whole, expression->swizzle, expression->type);
    default: return converted_place(lowering, whole, expression->type);
    }
}

typedef struct Stamp {
    SourceLocation location;
    uint16_t flags;
} Stamp;

// SPIR-V has no strings at run time.
static void require_known_string(Lowering *lowering, const Expression *string) {
    if (string->kind != EXPRESSION_STRING &&
        !(string->kind == EXPRESSION_VARIABLE && is_named_constant(string->variable)))
        report_fatal(lowering->context, string->location, "a string must be a literal, or a name that one initializes");
}

static Stamp enter(Lowering *lowering, const Expression *expression) {
    if (expression->type->kind == TYPE_STRING)
        require_known_string(lowering, expression);
    IrBuilder *builder = &lowering->builder;
    Stamp outer = {builder->location, builder->flags};
    builder->location = expression->location;
    builder->flags = is_numeric(expression->type) && scalar_infos[expression->type->scalar].is_relaxed ? IR_RELAXED : 0;
    lowering->frame->depth++;
    return outer;
}

static void leave(Lowering *lowering, Stamp outer) {
    lowering->builder.location = outer.location;
    lowering->builder.flags = outer.flags;
    lowering->frame->depth--;
}

Place lower_place(Lowering *lowering, const Expression *expression) {
    Stamp outer = enter(lowering, expression);
    Place place = designates_place(expression) || expression->is_writable
                      ? designate(lowering, expression)
                      : value_place(expression->type, compute(lowering, expression));
    leave(lowering, outer);
    return place;
}

IrValue *lower_value(Lowering *lowering, const Expression *expression) {
    Stamp outer = enter(lowering, expression);
    IrValue *value = designates_place(expression) ? load_place(lowering, designate(lowering, expression))
                                                  : compute(lowering, expression);
    leave(lowering, outer);
    return value;
}
