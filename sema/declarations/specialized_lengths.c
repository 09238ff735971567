// Turns an expression into a formula of specialization constants. Formulas are interned, so that two arrays whose
// lengths are written alike have one type.
#include "sema/declarations/specialized_lengths.h"

#include "sema/constants.h"

// Named constants can make a formula's tree grow exponentially.
enum { MOST_NODES = 256 };

typedef struct Translator {
    Checker *checker;
    uint32_t node_count;
} Translator;

static const SpecializedLength *intern_length(Checker *checker, SpecializedLength wanted) {
    uint64_t hash = hash_combine(pointer_key(wanted.constant), (uint64_t)wanted.by_default);
    for (size_t i = 0; i < COUNT_OF(wanted.operands); i++)
        hash = hash_combine(hash, pointer_key(wanted.operands[i]));
    for (;; hash++) {
        void **slot = map_slot(&checker->specialized_lengths, checker->arena, hash);
        const SpecializedLength *known = *slot;
        if (known == NULL)
            return *slot = arena_copy(checker->arena, &wanted, sizeof wanted);
        if (known->constant == wanted.constant && known->by_default == wanted.by_default &&
            known->operation == wanted.operation && known->scalar == wanted.scalar &&
            memcmp(known->operands, wanted.operands, sizeof wanted.operands) == 0)
            return known;
    }
}

static const SpecializedLength *number(Checker *checker, ScalarKind scalar, int64_t value) {
    return intern_length(checker, (SpecializedLength){.scalar = scalar, .by_default = value});
}

static const SpecializedLength *choice(Checker *checker, const SpecializedLength *const *operands, ScalarKind scalar) {
    return intern_length(checker,
                         (SpecializedLength){.scalar = scalar,
                                             .operands = {operands[0], operands[1], operands[2]},
                                             .by_default = operands[operands[0]->by_default ? 1 : 2]->by_default});
}

// `right` is NULL for a unary one. An operand may have the other sign, since such a conversion leaves no node.
static const SpecializedLength *apply(Checker *checker, Operator operation, ScalarKind scalar,
                                      const SpecializedLength *left, const SpecializedLength *right) {
    Scalar result, first = convert_scalar((Scalar){.integer = left->by_default}, SCALAR_INT64, scalar);
    Scalar second = convert_scalar((Scalar){.integer = right != NULL ? right->by_default : 0}, SCALAR_INT64, scalar);
    if (right != NULL ? !fold_binary(operation, scalar, first, second, &result)
                      : !fold_unary(operation, scalar, first, &result))
        return NULL;
    return intern_length(checker, (SpecializedLength){.operation = operation,
                                                      .scalar = scalar,
                                                      .operands = {left, right},
                                                      .by_default = result.integer});
}

static const SpecializedLength *conversion(Checker *checker, const SpecializedLength *value, ScalarKind from,
                                           ScalarKind to) {
    if ((from == SCALAR_BOOL) == (to == SCALAR_BOOL))
        return value;
    if (to == SCALAR_BOOL)
        return apply(checker, OPERATOR_NOT_EQUAL, from, value, number(checker, from, 0));
    return choice(checker, (const SpecializedLength *[]){value, number(checker, to, 1), number(checker, to, 0)}, to);
}

static const SpecializedLength *translate(Translator *translator, const Expression *expression);

static const SpecializedLength *translate_variable(Translator *translator, const Variable *variable) {
    if (is_named_constant(variable))
        return translate(translator, variable->initializer);
    SpecializedLength leaf = {.constant = variable, .scalar = variable->type->scalar};
    if (variable->storage != STORAGE_EXTERNAL || find_attribute(&variable->attributes, "vk::constant_id") == NULL ||
        variable->initializer == NULL || !evaluate_integer(variable->initializer, &leaf.by_default))
        return NULL;
    return intern_length(translator->checker, leaf);
}

static const SpecializedLength *translate(Translator *translator, const Expression *expression) {
    Checker *checker = translator->checker;
    const Type *type = concrete_type(expression->type);
    const SpecializedLength *operands[3] = {0};
    int64_t value;
    if (!is_numeric(type) || type->leaf_count != 1 || is_float_scalar(type->scalar) ||
        scalar_infos[type->scalar].width != 32 || expression->operand_count > COUNT_OF(operands) ||
        translator->node_count++ == MOST_NODES)
        return NULL;
    if (evaluate_integer(expression, &value))
        return number(checker, type->scalar, value);
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if ((operands[i] = translate(translator, expression->operands[i])) == NULL)
            return NULL;
    }
    ScalarKind scalar =
        expression->operand_count > 0 ? concrete_type(expression->operands[0]->type)->scalar : type->scalar;
    switch (expression->kind) {
    case EXPRESSION_VARIABLE: return translate_variable(translator, expression->variable);
    case EXPRESSION_CONVERT: return conversion(checker, operands[0], scalar, type->scalar);
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
    case EXPRESSION_LOGICAL: return apply(checker, expression->operation, scalar, operands[0], operands[1]);
    case EXPRESSION_SELECT:
    case EXPRESSION_CONDITIONAL: return choice(checker, operands, type->scalar);
    default: return NULL;
    }
}

const SpecializedLength *specialized_length(Checker *checker, const Expression *expression) {
    const SpecializedLength *length = translate(&(Translator){.checker = checker}, expression);
    return length != NULL ? conversion(checker, length, expression->type->scalar, SCALAR_UINT) : NULL;
}
