// Rules for integer arithmetic. Sums wrap around, so a sum of multiples may be regrouped at will.
#include "passes/analysis/effects.h"
#include "passes/values/rules/common.h"

enum { MOST_TERMS = 8, DEEPEST_TERM = 6 };

typedef struct Multiple {
    IrValue *value;
    uint64_t factor;
} Multiple;

typedef struct LinearForm {
    const IrValue *root;
    bool expands_shared; // looks into instructions that have other uses too
    Multiple terms[MOST_TERMS];
    uint32_t count;
    uint64_t constant;
} LinearForm;

static bool add_term(LinearForm *form, IrValue *value, uint64_t factor) {
    uint32_t place = 0;
    while (place < form->count && form->terms[place].value != value)
        place++;
    if (place == MOST_TERMS)
        return false;
    form->count += place == form->count;
    form->terms[place] = (Multiple){value, form->terms[place].factor + factor};
    return true;
}

// False if there are too many terms.
static bool expand(LinearForm *form, IrValue *value, uint64_t factor, uint32_t depth) {
    uint64_t bits = 0;
    if (uniform_bits(value, &bits)) {
        form->constant += bits * factor;
        return true;
    }
    bool is_open = depth < DEEPEST_TERM && (form->expands_shared || value == form->root || value->use_count == 1);
    if (is_open && (value->op == IR_INT_ADD || value->op == IR_INT_SUB)) {
        return expand(form, ir_operand(value, 0), factor, depth + 1) &&
               expand(form, ir_operand(value, 1), value->op == IR_INT_ADD ? factor : 0 - factor, depth + 1);
    }
    if (is_open && value->op == IR_INT_NEGATE)
        return expand(form, ir_operand(value, 0), 0 - factor, depth + 1);
    if (is_open && value->op == IR_INT_MUL && uniform_bits(ir_operand(value, 1), &bits))
        return expand(form, ir_operand(value, 0), factor * bits, depth + 1);
    if (is_open && value->op == IR_SHIFT_LEFT && uniform_bits(ir_operand(value, 1), &bits) && bits < width_of(value))
        return expand(form, ir_operand(value, 0), factor << bits, depth + 1);
    return add_term(form, value, factor);
}

static IrValue *draft_multiple(Rewriter *rewriter, IrValue *value, uint64_t factor) {
    IrValue *product = draft_binary(rewriter, IR_INT_MUL, value, bits_like(rewriter, value, factor));
    if (__builtin_popcountll(factor) != 1 || !is_draft(product))
        return product;
    IrValue *count = bits_like(rewriter, value, (uint64_t)__builtin_ctzll(factor));
    IrValue *shift = draft_binary(rewriter, IR_SHIFT_LEFT, value, count);
    return is_draft(shift) ? product : shift;
}

// Adds up the terms from `first` on whose factor is that of the first or its negation, and clears them.
static IrValue *take_like_terms(Rewriter *rewriter, LinearForm *form, uint32_t first, uint64_t mask) {
    uint64_t factor = form->terms[first].factor & mask;
    IrValue *sum = form->terms[first].value;
    form->terms[first].factor = 0;
    for (uint32_t i = first + 1; i < form->count; i++) {
        bool is_same = (form->terms[i].factor & mask) == factor;
        if (is_same || ((form->terms[i].factor + factor) & mask) == 0) {
            sum = draft_binary(rewriter, is_same ? IR_INT_ADD : IR_INT_SUB, sum, form->terms[i].value);
            form->terms[i].factor = 0;
        }
    }
    return sum;
}

// The constant comes last, so that sums which differ only in it share the rest.
static IrValue *draft_linear_form(Rewriter *rewriter, LinearForm form) {
    uint64_t mask = low_bits(width_of(form.root));
    IrValue *sum = NULL;
    for (uint32_t subtracts = 0; subtracts < 2; subtracts++) {
        for (uint32_t i = 0; i < form.count; i++) {
            uint64_t factor = form.terms[i].factor & mask;
            if (factor == 0 || (factor > mask / 2) != subtracts)
                continue;
            if (sum == NULL && subtracts) {
                sum = bits_like(rewriter, form.root, form.constant);
                form.constant = 0;
            }
            IrValue *term = draft_multiple(rewriter, take_like_terms(rewriter, &form, i, mask),
                                           subtracts ? (0 - factor) & mask : factor);
            sum = sum == NULL ? term : draft_binary(rewriter, subtracts ? IR_INT_SUB : IR_INT_ADD, sum, term);
        }
    }
    IrValue *constant = bits_like(rewriter, form.root, form.constant);
    if (sum == NULL)
        return constant;
    IrValue *added = draft_binary(rewriter, IR_INT_ADD, sum, constant);
    return cheaper(rewriter, added,
                   draft_binary(rewriter, IR_INT_SUB, sum, bits_like(rewriter, form.root, 0 - form.constant)));
}

static bool is_linear(const IrValue *value) {
    return value->op == IR_INT_ADD || value->op == IR_INT_SUB || value->op == IR_INT_NEGATE ||
           ((value->op == IR_INT_MUL || value->op == IR_SHIFT_LEFT) && ir_is_constant(ir_operand(value, 1)));
}

// Collects like terms and constants: (x + 1) * 4 - x - 4  =>  x * 3
static IrValue *regroup_multiples(Rewriter *rewriter, const Root *root) {
    if (!is_linear(root->value) || !(is_linear(root->left) || (root->right != NULL && is_linear(root->right))))
        return NULL;
    for (uint32_t expands_shared = 0; expands_shared < 2; expands_shared++) {
        LinearForm form = {.root = root->value, .expands_shared = expands_shared};
        if (expand(&form, root->value, 1, 0) && (form.count != 1 || form.terms[0].value != root->value))
            offer(rewriter, draft_linear_form(rewriter, form));
    }
    return NULL;
}

static bool is_only_an_index(const IrValue *value, uint32_t depth) {
    IR_FOR_EACH_USE(use, value) {
        const IrValue *user = use->user;
        if (user->op != IR_CHAIN && !(depth > 0 && user->op == IR_INT_ADD && is_only_an_index(user, depth - 1)))
            return false;
    }
    return true;
}

// Whether the value numbers invocations or vertices, of which there are too few for an address to wrap around.
static bool is_invocation_number(const IrValue *value) {
    if (value->op == IR_EXTRACT)
        value = ir_operand(value, 0);
    const IrValue *variable = value->op == IR_LOAD ? pointer_root(ir_operand(value, 0)) : value;
    return variable->op == IR_GLOBAL && variable->type->storage == SpvStorageClassInput &&
           ir_find_decoration(&variable->global->decorations, SpvDecorationBuiltIn) != NULL;
}

static bool cannot_wrap(const Rewriter *rewriter, const LinearForm *form, bool is_index) {
    uint64_t largest = (uint32_t)form->constant;
    for (uint32_t i = 0; i < form->count && largest <= UINT32_MAX; i++) {
        const IrValue *value = form->terms[i].value;
        largest += (uint32_t)form->terms[i].factor *
                   (is_index && is_invocation_number(value) ? 1 : possible_bits(rewriter, value));
    }
    return largest <= UINT32_MAX;
}

// (i * 16 + 8) >> 2  =>  i * 4 + 2, as for the address of a word. A mask stands for the bits that the product loses.
static IrValue *divide_address(Rewriter *rewriter, const Root *root) {
    LinearForm form = {.root = root->left, .expands_shared = true};
    if (!is_number(root->right, 2) || !is_linear(root->left) || width_of(root->value) != 32 ||
        !expand(&form, root->left, 1, 0) || form.constant % 4 != 0)
        return NULL;
    uint32_t mask = cannot_wrap(rewriter, &form, is_only_an_index(root->value, 2)) ? UINT32_MAX : UINT32_MAX / 4;
    form.constant = (uint64_t)((int32_t)form.constant / 4);
    for (uint32_t i = 0; i < form.count; i++) {
        if (form.terms[i].factor % 4 != 0)
            return NULL;
        form.terms[i].factor = (uint64_t)((int32_t)form.terms[i].factor / 4);
    }
    return draft_binary(rewriter, IR_BIT_AND, draft_linear_form(rewriter, form),
                        bits_like(rewriter, root->value, mask));
}

// x - x / d * d  =>  x % d
static IrValue *find_remainder(Rewriter *rewriter, const Root *root) {
    if (root->right->op != IR_INT_MUL)
        return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        const IrValue *quotient = ir_operand(root->right, i);
        IrValue *divisor = ir_operand(root->right, 1 - i);
        if (quotient->op == IR_UNSIGNED_DIV && ir_operand(quotient, 0) == root->left &&
            ir_operand(quotient, 1) == divisor)
            return draft_binary(rewriter, IR_UNSIGNED_REM, root->left, divisor);
    }
    return NULL;
}

// clamp(x, 0, high)  =>  min(x, high) for unsigned integers
static IrValue *clamp_from_zero(Rewriter *rewriter, const Root *root) {
    return is_number(root->right, 0) ? draft_binary(rewriter, IR_UNSIGNED_MIN, root->left, root->third) : NULL;
}

const Rule integer_rules[] = {
    RULE(divide_address, TIER_COMBINE, 0, IR_UNSIGNED_SHIFT_RIGHT),
    RULE(regroup_multiples, TIER_COMBINE, 0, IR_INT_ADD, IR_INT_SUB, IR_INT_MUL, IR_INT_NEGATE, IR_SHIFT_LEFT),
    RULE(find_remainder, TIER_SIMPLIFY, RULE_ON_TIE, IR_INT_SUB),
    RULE(clamp_from_zero, TIER_SIMPLIFY, RULE_ALWAYS, IR_UNSIGNED_CLAMP),
    {0},
};
