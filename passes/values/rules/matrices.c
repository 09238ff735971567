// Finds dot products and matrix products in sums and constructs, and simplifies those that the source has.
#include "passes/values/rules/common.h"

// Products with a scalar weight, in the order in which they are added. A negative one is subtracted.
typedef struct Terms {
    IrValue *products[MOST_LANES];
    bool is_negative[MOST_LANES];
    uint32_t count;
} Terms;

// The matrix that the columns were extracted from, or else a new one.
static IrValue *draft_matrix(Rewriter *rewriter, const IrType *type, IrValue *const *columns) {
    IrValue *construct = draft_with_literals(rewriter, IR_CONSTRUCT, type, columns, type->count, NULL, 0);
    IrValue *whole = construct->op == IR_CONSTRUCT ? whole_composite(rewriter, construct) : NULL;
    return whole != NULL ? whole : construct;
}

static bool is_sum(const IrValue *value) {
    return value->op == IR_FLOAT_ADD || value->op == IR_FLOAT_SUB;
}

static bool is_term(const IrValue *value) {
    return value->use_count == 1 && value->op == (is_vector(value) ? IR_VECTOR_TIMES_SCALAR : IR_FLOAT_MUL);
}

// False unless the sum adds at most `room` products one by one. Any other grouping would be lost in a dot product.
static bool list_terms(Rewriter *rewriter, IrValue *sum, uint32_t room, Terms *terms) {
    if (room == 0 || !may_look_into(rewriter, sum))
        return false;
    IrValue *last = sum;
    if (is_sum(sum) && (sum == rewriter->root || sum->use_count == 1)) {
        uint32_t side = sum->op == IR_FLOAT_SUB || is_term(ir_operand(sum, 1));
        last = ir_operand(sum, side);
        if (!list_terms(rewriter, ir_operand(sum, 1 - side), room - 1, terms))
            return false;
    }
    terms->is_negative[terms->count] = sum->op == IR_FLOAT_SUB;
    terms->products[terms->count++] = last;
    return is_term(last) && may_look_into(rewriter, last);
}

// Bit N of `exchanged` makes the first factor of term N its weight. The first two terms may change places.
static IrValue *contract(Rewriter *rewriter, const IrType *type, const Terms *terms, uint32_t exchanged,
                         bool is_turned) {
    Lanes values = {.scalar_type = ir_scalar_type(type), .count = terms->count}, weights = values;
    IrValue *columns[MOST_LANES];
    for (uint32_t i = 0; i < terms->count; i++) {
        uint32_t place = is_turned && i < 2 ? 1 - i : i, side = exchanged >> i & 1;
        IrValue *weight = ir_operand(terms->products[i], 1 - side);
        columns[place] = ir_operand(terms->products[i], side);
        values.items[place] = trace_lane(rewriter, columns[place], 0);
        weights.items[place] =
            trace_lane(rewriter, terms->is_negative[i] ? draft_negation(rewriter, weight) : weight, 0);
        if (values.items[place].source == NULL || weights.items[place].source == NULL)
            return NULL;
    }
    IrValue *vector = compute_lanes(rewriter, &weights);
    if (type->kind != IR_TYPE_VECTOR)
        return DRAFT(rewriter, IR_DOT, type, compute_lanes(rewriter, &values), vector);
    IrValue *matrix = draft_matrix(rewriter, ir_matrix_type(rewriter->module, type, terms->count), columns);
    return DRAFT(rewriter, IR_MATRIX_TIMES_VECTOR, type, matrix, vector);
}

// The terms of a dot product whose factors stand the other way round than those of the first.
static uint32_t find_exchanged_terms(Rewriter *rewriter, const Terms *terms) {
    const IrValue *value = trace_lane(rewriter, ir_operand(terms->products[0], 0), 0).source;
    const IrValue *weight = trace_lane(rewriter, ir_operand(terms->products[0], 1), 0).source;
    uint32_t exchanged = 0;
    for (uint32_t i = 1; i < terms->count; i++) {
        if (trace_lane(rewriter, ir_operand(terms->products[i], 1), 0).source == value ||
            trace_lane(rewriter, ir_operand(terms->products[i], 0), 0).source == weight)
            exchanged |= 1U << i;
    }
    return exchanged;
}

bool is_accumulated(const IrValue *sum) {
    const IrValue *user = sole_user(sum);
    for (uint32_t step = 0; step < MOST_LANES && user != NULL && moves_lanes(user); step++)
        user = user->uses != NULL ? user->uses->user : NULL;
    return user != NULL && (is_sum(user) || user->op == IR_RETURN);
}

// a.x * b.x + a.y * b.y  =>  dot(a, b), and u * w.x + v * w.y  =>  matrix(u, v) * w
static IrValue *find_contraction(Rewriter *rewriter, const Root *root) {
    Terms terms = {0};
    if (!list_terms(rewriter, root->value, MOST_LANES, &terms))
        return NULL;
    const IrValue *user = sole_user(root->value);
    bool goes_on = user != NULL && is_sum(user) && is_term(other_operand(user, root->value));
    if (goes_on && terms.count < MOST_LANES && (user->op == IR_FLOAT_ADD || ir_operand(user, 0) == root->value))
        return NULL;
    rewriter->hidden_work = is_accumulated(root->value) ? registers_for(root->type) : 0;
    uint32_t exchanged = is_vector(root->value) ? 0 : find_exchanged_terms(rewriter, &terms);
    offer(rewriter, contract(rewriter, root->type, &terms, exchanged, false));
    return contract(rewriter, root->type, &terms, exchanged, true);
}

// construct(dot(a, v), dot(b, v))  =>  v * matrix(a, b)
static IrValue *join_dots(Rewriter *rewriter, const Root *root) {
    if (!is_vector(root->value) || !holds(root->value, IR_TYPE_FLOAT))
        return NULL;
    Lanes lanes = trace_lanes(rewriter, root->value);
    const IrValue *first = defined_by(rewriter, lanes.items[0].source, IR_DOT);
    for (uint32_t side = 0; first != NULL && side < 2; side++) {
        IrValue *vector = ir_operand(first, side), *columns[MOST_LANES] = {0};
        uint32_t count = 0;
        while (count < lanes.count && (columns[count] = other_operand(
                                           defined_by(rewriter, lanes.items[count].source, IR_DOT), vector)) != NULL)
            count++;
        if (count < 2)
            continue;
        IrValue *matrix = draft_matrix(rewriter, ir_matrix_type(rewriter->module, vector->type, count), columns);
        IrValue *product = DRAFT(rewriter, IR_VECTOR_TIMES_MATRIX,
                                 ir_vector_type(rewriter->module, lanes.scalar_type, count), vector, matrix);
        Lanes joined = lanes;
        for (uint32_t i = 0; i < count; i++)
            joined.items[i] = trace_lane(rewriter, product, i);
        offer(rewriter, gather_lanes(rewriter, &joined));
    }
    return NULL;
}

// transpose(m) * v  =>  v * m
static IrValue *multiply_untransposed(Rewriter *rewriter, const Root *root) {
    if (root->op == IR_MATRIX_TIMES_VECTOR)
        return DRAFT(rewriter, IR_VECTOR_TIMES_MATRIX, root->type, root->right,
                     operand_of(rewriter, root->left, IR_TRANSPOSE));
    return DRAFT(rewriter, IR_MATRIX_TIMES_VECTOR, root->type, operand_of(rewriter, root->right, IR_TRANSPOSE),
                 root->left);
}

// The scalar that a vector is multiplied with, or NULL.
static IrValue *scale_of(Rewriter *rewriter, IrValue *column) {
    if (defined_by(rewriter, column, IR_FLOAT_NEGATE) != NULL)
        return ir_constant_float(rewriter->module, column->type->element, -1);
    return defined_by(rewriter, column, IR_VECTOR_TIMES_SCALAR) != NULL ? ir_operand(column, 1) : NULL;
}

// matrix(m[0] * s, m[1] * s)  =>  m * s
static IrValue *scale_whole_matrix(Rewriter *rewriter, const Root *root) {
    IrValue *scalar = root->type->kind == IR_TYPE_MATRIX ? scale_of(rewriter, root->left) : NULL;
    IrValue *columns[MOST_LANES];
    for (uint32_t i = 0; i < root->type->count; i++) {
        if (scalar == NULL || scale_of(rewriter, ir_operand(root->value, i)) != scalar)
            return NULL;
        columns[i] = ir_operand(ir_operand(root->value, i), 0);
    }
    return DRAFT(rewriter, IR_MATRIX_TIMES_SCALAR, root->type, draft_matrix(rewriter, root->type, columns), scalar);
}

// A matrix that is put together lane by lane from the columns of another is its transpose.
static IrValue *find_transpose(Rewriter *rewriter, const Root *root) {
    if (root->type->kind != IR_TYPE_MATRIX || !moves_lanes(root->left) ||
        trace_lane(rewriter, root->left, 0).source == trace_lane(rewriter, root->left, 1).source)
        return NULL;
    IrValue *rows[MOST_LANES] = {0};
    uint32_t row_count = root->type->element->count;
    for (uint32_t row = 0; row < row_count; row++) {
        Lanes lanes = {.scalar_type = ir_scalar_type(root->type), .count = root->type->count};
        for (uint32_t column = 0; column < lanes.count; column++)
            lanes.items[column] = trace_lane(rewriter, ir_operand(root->value, column), row);
        rows[row] = gather_lanes(rewriter, &lanes);
    }
    IrValue *matrix = draft_matrix(rewriter, ir_matrix_type(rewriter->module, rows[0]->type, row_count), rows);
    return DRAFT(rewriter, IR_TRANSPOSE, root->type, matrix);
}

const Rule matrix_rules[] = {
    RULE(multiply_untransposed, TIER_SIMPLIFY, RULE_ON_TIE | RULE_INEXACT, IR_MATRIX_TIMES_VECTOR,
         IR_VECTOR_TIMES_MATRIX),
    RULE(scale_whole_matrix, TIER_COMBINE, 0, IR_CONSTRUCT),
    RULE(find_transpose, TIER_COMBINE, 0, IR_CONSTRUCT),
    RULE(find_contraction, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(join_dots, TIER_COMBINE, RULE_INEXACT, IR_CONSTRUCT, IR_INSERT),
    {0},
};
