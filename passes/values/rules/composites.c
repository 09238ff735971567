// Rules for structs, arrays and matrices as values, and for the accesses that legalization must see resolved.
#include "passes/values/rules/common.h"

enum { MOST_INSERTS_PASSED = 4096, MOST_PARTS_LISTED = 16, LONGEST_PATH = 8 };

static IrValue *draft_path(Rewriter *rewriter, const IrType *type, IrValue *composite, const uint32_t *path,
                           uint32_t length) {
    return length == 0 ? composite : draft_with_literals(rewriter, IR_EXTRACT, type, &composite, 1, path, length);
}

static uint32_t common_path_length(const IrValue *left, const IrValue *right) {
    uint32_t length = 0;
    while (length < left->literal_count && length < right->literal_count &&
           left->literals[length] == right->literals[length])
        length++;
    return length;
}

static bool paths_diverge(const IrValue *left, const IrValue *right) {
    uint32_t length = common_path_length(left, right);
    return length < left->literal_count && length < right->literal_count;
}

// The part of a construct or an insert is the value that was put there.
static IrValue *forward_part(Rewriter *rewriter, const Root *root) {
    const uint32_t *path = root->value->literals;
    uint32_t length = root->value->literal_count;
    IrValue *composite = root->left;
    for (uint32_t passed = 0; composite->op == IR_INSERT && paths_diverge(composite, root->value); passed++) {
        if (passed == MOST_INSERTS_PASSED)
            return NULL;
        composite = ir_operand(composite, 1);
    }
    if (composite->op == IR_INSERT && composite->literal_count <= length) {
        uint32_t done = composite->literal_count;
        return draft_path(rewriter, root->type, ir_operand(composite, 0), path + done, length - done);
    }
    if (composite->op == IR_INSERT) {
        IrValue *operands[] = {ir_operand(composite, 0),
                               draft_path(rewriter, root->type, ir_operand(composite, 1), path, length)};
        return draft_with_literals(rewriter, IR_INSERT, root->type, operands, 2, composite->literals + length,
                                   composite->literal_count - length);
    }
    if (is_vector(composite) && (composite->op == IR_CONSTRUCT || composite->op == IR_SHUFFLE))
        return draft_lane(rewriter, composite, *path);
    if (composite->op == IR_CONSTRUCT)
        return draft_path(rewriter, root->type, ir_operand(composite, *path), path + 1, length - 1);
    return composite != root->left ? draft_path(rewriter, root->type, composite, path, length) : NULL;
}

// A constant index needs no dynamic access. Out of range, any value will do, and a write may be lost.
static IrValue *resolve_constant_index(Rewriter *rewriter, const Root *root) {
    const IrValue *index = root->op == IR_EXTRACT_DYNAMIC ? root->right : root->third;
    if (!ir_is_constant(index))
        return NULL;
    if (index->bits >= root->left->type->count)
        return root->op == IR_EXTRACT_DYNAMIC ? ir_undefined(rewriter->module, root->type) : root->left;
    uint32_t literal = (uint32_t)index->bits;
    if (root->op == IR_EXTRACT_DYNAMIC)
        return draft_extract(rewriter, root->left, literal);
    return draft_with_literals(rewriter, IR_INSERT, root->type, (IrValue *[]){root->right, root->left}, 2, &literal, 1);
}

IrValue *whole_composite(Rewriter *rewriter, const IrValue *construct) {
    const IrValue *first = ir_operand(construct, 0);
    if (first->op != IR_EXTRACT || construct->operand_count != construct->type->count)
        return NULL;
    IrValue *source = ir_operand(first, 0);
    uint32_t length = first->literal_count - 1;
    const IrType *whole = source->type;
    for (uint32_t i = 0; i < length; i++)
        whole = ir_part_type(whole, first->literals[i]);
    for (uint32_t i = 0; i < construct->type->count; i++) {
        const IrValue *part = ir_operand(construct, i);
        if (part->op != IR_EXTRACT || ir_operand(part, 0) != source || part->literal_count != length + 1 ||
            common_path_length(part, first) < length || part->literals[length] != i)
            return NULL;
    }
    return whole == construct->type ? draft_path(rewriter, whole, source, first->literals, length) : NULL;
}

// construct(x[0], x[1], ...)  =>  x
static IrValue *reuse_whole_composite(Rewriter *rewriter, const Root *root) {
    return whole_composite(rewriter, root->value);
}

// A run of inserts becomes one construct.
static IrValue *construct_from_inserts(Rewriter *rewriter, const Root *root) {
    const IrValue *user = sole_user(root->value);
    if (is_vector(root->value) || root->type->count > MOST_PARTS_LISTED ||
        (user != NULL && user->op == IR_INSERT && user->literal_count == 1 && user->type == root->type))
        return NULL;
    IrValue *parts[MOST_PARTS_LISTED] = {0};
    IrValue *base = root->value;
    for (uint32_t i = 0; i < 2 * MOST_PARTS_LISTED && base->op == IR_INSERT && base->literal_count == 1; i++) {
        if (parts[base->literals[0]] == NULL)
            parts[base->literals[0]] = ir_operand(base, 0);
        base = ir_operand(base, 1);
    }
    if (base == root->value)
        return NULL;
    for (uint32_t i = 0; i < root->type->count; i++) {
        if (parts[i] == NULL)
            parts[i] = base->op == IR_CONSTRUCT ? ir_operand(base, i) : draft_extract(rewriter, base, i);
    }
    return draft_with_literals(rewriter, IR_CONSTRUCT, root->type, parts, root->type->count, NULL, 0);
}

// x[i][j] in one instruction takes a word more than the second step, so up to four of them cost less than the first.
static IrValue *join_extracts(Rewriter *rewriter, const Root *root) {
    const IrValue *first = root->left;
    if (first->op != IR_EXTRACT || first->literal_count + root->value->literal_count > LONGEST_PATH ||
        first->use_count * first->literal_count >= 4 + first->literal_count)
        return NULL;
    IR_FOR_EACH_USE(use, first) {
        if (use->user->op != IR_EXTRACT)
            return NULL;
    }
    uint32_t path[LONGEST_PATH];
    memcpy(path, first->literals, first->literal_count * sizeof *path);
    memcpy(path + first->literal_count, root->value->literals, root->value->literal_count * sizeof *path);
    return draft_path(rewriter, root->type, ir_operand(first, 0), path,
                      first->literal_count + root->value->literal_count);
}

// An array of a few scalars that is made only to be indexed can be a vector, which needs no variable.
static IrValue *index_as_vector(Rewriter *rewriter, const Root *root) {
    const IrValue *array = root->left;
    if (array->op != IR_CONSTRUCT || array->type->kind != IR_TYPE_ARRAY || root->type->kind >= IR_TYPE_VECTOR ||
        array->operand_count < 2 || array->operand_count > MOST_LANES)
        return NULL;
    IR_FOR_EACH_USE(use, array) {
        if (use->user->op != IR_EXTRACT_DYNAMIC)
            return NULL;
    }
    Lanes lanes = {.scalar_type = root->type, .count = array->operand_count};
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] = trace_lane(rewriter, ir_operand(array, i), 0);
    return draft_with_operand(rewriter, root->value, 0, gather_lanes(rewriter, &lanes));
}

const Rule composite_rules[] = {
    RULE(forward_part, TIER_FOLD, RULE_ALWAYS, IR_EXTRACT),
    RULE(resolve_constant_index, TIER_FOLD, RULE_ALWAYS, IR_EXTRACT_DYNAMIC, IR_INSERT_DYNAMIC),
    RULE(reuse_whole_composite, TIER_FOLD, RULE_ALWAYS, IR_CONSTRUCT),
    RULE(construct_from_inserts, TIER_SIMPLIFY, 0, IR_INSERT),
    RULE(index_as_vector, TIER_COMBINE, RULE_ALWAYS, IR_EXTRACT_DYNAMIC),
    RULE(join_extracts, TIER_FUSE, RULE_ALWAYS, IR_EXTRACT),
    {0},
};
