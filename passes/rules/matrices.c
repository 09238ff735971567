// Finds dot products and matrix products in sums and constructs, and simplifies those that the source has.
#include "passes/rules/arithmetic.h"

// A summand as `value * weight`, with the weight a scalar.
typedef struct Weighted {
    IrValue *value, *weight;
    Lane key;       // the lane that orders the summands: of the weight, or in a dot product of the value
    uint32_t place; // in the sum
    bool is_product, is_negative;
} Weighted;

// The matrix that the columns were extracted from, or else a new one.
static IrValue *draft_matrix(Rewriter *rewriter, const IrType *type, IrValue *const *columns) {
    IrValue *construct = draft_with_literals(rewriter, IR_CONSTRUCT, type, columns, type->count, NULL, 0);
    IrValue *whole = construct->op == IR_CONSTRUCT ? whole_composite(rewriter, construct) : NULL;
    return whole != NULL ? whole : construct;
}

static Weighted weigh(Rewriter *rewriter, const Sum *sum, uint32_t place, const IrValue *preferred_source) {
    Summand summand = sum->items[place];
    bool is_dot = sum->type->kind != IR_TYPE_VECTOR;
    Weighted term = {.value = summand.value, .place = place, .is_negative = summand.is_negative};
    term.is_product = summand.value->use_count == 1 &&
                      defined_by(rewriter, summand.value, is_dot ? IR_FLOAT_MUL : IR_VECTOR_TIMES_SCALAR) != NULL;
    if (term.is_product) {
        bool is_exchanged = is_dot && trace_lane(rewriter, ir_operand(summand.value, 1), 0).source == preferred_source;
        term.value = ir_operand(summand.value, is_exchanged);
        term.weight = ir_operand(summand.value, !is_exchanged);
    } else {
        term.weight = ir_constant_float(rewriter->module, ir_scalar_type(sum->type), 1);
    }
    term.key = trace_lane(rewriter, is_dot ? term.value : term.weight, 0);
    return term;
}

// Replaces the chosen summands with one product.
static IrValue *contract(Rewriter *rewriter, const Sum *sum, const Weighted *terms, uint32_t count) {
    const IrType *scalar_type = ir_scalar_type(sum->type);
    Lanes values = {.scalar_type = scalar_type, .count = count}, weights = values;
    IrValue *columns[MOST_LANES];
    uint32_t members = 0;
    bool is_negative = true;
    for (uint32_t i = 0; i < count; i++)
        is_negative &= terms[i].is_negative;
    for (uint32_t i = 0; i < count; i++) {
        members |= 1U << terms[i].place;
        columns[i] = terms[i].value;
        values.items[i] = trace_lane(rewriter, terms[i].value, 0);
        IrValue *weight =
            terms[i].is_negative != is_negative ? draft_negation(rewriter, terms[i].weight) : terms[i].weight;
        weights.items[i] = trace_lane(rewriter, weight, 0);
        if (values.items[i].source == NULL || weights.items[i].source == NULL)
            return NULL;
    }
    IrValue *vector = compute_lanes(rewriter, &weights), *product = NULL;
    if (sum->type->kind == IR_TYPE_VECTOR) {
        const IrType *type = ir_matrix_type(rewriter->module, sum->type, count);
        product = DRAFT(rewriter, IR_MATRIX_TIMES_VECTOR, sum->type, draft_matrix(rewriter, type, columns), vector);
    } else {
        product = DRAFT(rewriter, IR_DOT, sum->type, compute_lanes(rewriter, &values), vector);
    }
    Sum result = replace_summands(sum, members, (Summand){product, is_negative});
    return draft_flat_sum(rewriter, &result);
}

// The summands that use lanes of one vector, in the order of those lanes.
static void offer_lanes_of(Rewriter *rewriter, const Sum *sum, const IrValue *source) {
    Weighted by_lane[MOST_LANES] = {0}, terms[MOST_LANES];
    for (uint32_t place = 0; place < sum->count; place++) {
        Weighted term = weigh(rewriter, sum, place, source);
        if (term.key.source == source && by_lane[term.key.index].value == NULL)
            by_lane[term.key.index] = term;
    }
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < MOST_LANES; lane++) {
        if (by_lane[lane].value != NULL)
            terms[count++] = by_lane[lane];
    }
    if (count >= 2)
        offer(rewriter, contract(rewriter, sum, terms, count));
}

// The first summands that are products; then also those that are not, with a weight of 1.
static void offer_in_order(Rewriter *rewriter, const Sum *sum) {
    Weighted terms[MOST_LANES];
    uint32_t count = 0;
    for (uint32_t takes_plain = 0; takes_plain < 2; takes_plain++) {
        uint32_t count_before = count;
        for (uint32_t place = 0; place < sum->count && count < MOST_LANES; place++) {
            Weighted term = weigh(rewriter, sum, place, NULL);
            if (term.is_product != takes_plain)
                terms[count++] = term;
        }
        if (count > count_before && count >= (takes_plain ? 3 : 2))
            offer(rewriter, contract(rewriter, sum, terms, count));
    }
}

// a.x * b.x + a.y * b.y  =>  dot(a, b), and u * w.x + v * w.y  =>  matrix(u, v) * w
static IrValue *find_contraction(Rewriter *rewriter, const Root *root) {
    Sum sum = flatten_sum(rewriter, root);
    if (sum.count < 2)
        return NULL;
    const IrValue *tried[MOST_LANES] = {0};
    for (uint32_t place = 0, count = 0; place + 1 < sum.count && count < MOST_LANES; place++) {
        Weighted term = weigh(rewriter, &sum, place, NULL);
        Lane key = is_from_vector(term.key) ? term.key : trace_lane(rewriter, term.weight, 0);
        if (is_from_vector(key) && key.source != tried[0] && key.source != tried[1] && key.source != tried[2])
            offer_lanes_of(rewriter, &sum, tried[count++] = key.source);
    }
    offer_in_order(rewriter, &sum);
    return NULL;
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

// The matrix of which each column of the construct holds the first lanes of the same column, or NULL.
static IrValue *truncated_matrix(Rewriter *rewriter, const IrValue *construct) {
    IrValue *whole = NULL;
    for (uint32_t column = 0; column < construct->operand_count; column++) {
        Lanes lanes = trace_lanes(rewriter, ir_operand(construct, column));
        for (uint32_t i = 0; i < lanes.count; i++) {
            const IrValue *source = lanes.items[i].source;
            if (source == NULL || source->op != IR_EXTRACT || source->literal_count != 1 ||
                source->literals[0] != column || lanes.items[i].index != i ||
                (whole != NULL && ir_operand(source, 0) != whole))
                return NULL;
            whole = ir_operand(source, 0);
        }
    }
    return whole != NULL && whole->type->kind == IR_TYPE_MATRIX ? whole : NULL;
}

// Drops lanes, or adds zeros.
static IrValue *resize_vector(Rewriter *rewriter, IrValue *vector, uint32_t count) {
    Lanes lanes = trace_lanes(rewriter, vector);
    for (; lanes.count < count; lanes.count++)
        lanes.items[lanes.count] = (Lane){.source = ir_constant_zero(rewriter->module, lanes.scalar_type)};
    lanes.count = count;
    return gather_lanes(rewriter, &lanes);
}

// (float3x3)m * v  =>  (m * float4(v, 0)).xyz. Inexact: the rest of the matrix is taken to be finite.
static IrValue *multiply_untruncated(Rewriter *rewriter, const Root *root) {
    bool is_matrix_first = root->op == IR_MATRIX_TIMES_VECTOR;
    const IrValue *construct = is_matrix_first ? root->left : root->right;
    IrValue *whole = construct->op == IR_CONSTRUCT ? truncated_matrix(rewriter, construct) : NULL;
    if (whole == NULL)
        return NULL;
    const IrType *column = whole->type->element,
                 *row = ir_vector_type(rewriter->module, column->element, whole->type->count);
    IrValue *product = is_matrix_first
                           ? DRAFT(rewriter, root->op, column, whole, resize_vector(rewriter, root->right, row->count))
                           : DRAFT(rewriter, root->op, row, resize_vector(rewriter, root->left, column->count), whole);
    product = resize_vector(rewriter, product, root->type->count);
    IR_FOR_EACH_USE(use, construct) {
        if (use->user->op != root->op || use->user->flags != root->value->flags)
            return product;
    }
    offer_as_one_of_all_users(rewriter, product, construct);
    return NULL;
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

// a.x * b.y - a.y * b.x  =>  determinant(matrix(a, b))
static IrValue *find_determinant(Rewriter *rewriter, const Root *root) {
    const IrValue *diagonal = defined_by(rewriter, root->left, IR_FLOAT_MUL);
    const IrValue *other = defined_by(rewriter, root->right, IR_FLOAT_MUL);
    if (is_vector(root->value) || diagonal == NULL || other == NULL || !moves_lanes(ir_operand(diagonal, 0)))
        return NULL;
    for (uint32_t order = 0; order < 4; order++) {
        IrValue *columns[2];
        for (uint32_t i = 0; i < 2; i++) {
            Lanes lanes = {.scalar_type = root->type, .count = 2};
            lanes.items[i] = trace_lane(rewriter, ir_operand(diagonal, i ^ order % 2), 0);
            lanes.items[1 - i] = trace_lane(rewriter, ir_operand(other, i ^ order / 2), 0);
            columns[i] = gather_lanes(rewriter, &lanes);
        }
        IrValue *matrix = draft_matrix(rewriter, ir_matrix_type(rewriter->module, columns[0]->type, 2), columns);
        offer(rewriter, DRAFT(rewriter, IR_DETERMINANT, root->type, matrix));
    }
    return NULL;
}

const Rule matrix_rules[] = {
    RULE(multiply_untransposed, TIER_SIMPLIFY, RULE_ON_TIE | RULE_INEXACT, IR_MATRIX_TIMES_VECTOR,
         IR_VECTOR_TIMES_MATRIX),
    RULE(scale_whole_matrix, TIER_COMBINE, 0, IR_CONSTRUCT),
    RULE(find_transpose, TIER_COMBINE, 0, IR_CONSTRUCT),
    RULE(find_contraction, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(join_dots, TIER_COMBINE, RULE_INEXACT, IR_CONSTRUCT, IR_INSERT),
    RULE(multiply_untruncated, TIER_COMBINE, RULE_INEXACT, IR_MATRIX_TIMES_VECTOR, IR_VECTOR_TIMES_MATRIX),
    RULE(find_determinant, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_SUB),
    {0},
};
