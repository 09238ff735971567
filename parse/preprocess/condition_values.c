// Evaluates the expression of an #if, in 64-bit integers as C does.
#include "base/limits.h"
#include "parse/preprocess/literals.h"
#include "parse/preprocess/preprocessor.h"

typedef struct Value {
    uint64_t bits;
    bool is_unsigned;
    const Word *tested_macro; // X, if the value is that of `defined(X)` or `!defined(X)` alone
    bool is_negated;
} Value;

typedef struct Evaluator {
    Preprocessor *preprocessor;
    Token token;
    uint32_t depth;
    uint32_t unevaluated; // above zero in an operand that short-circuiting passes over
    bool has_failed;
} Evaluator;

static Value evaluate_conditional(Evaluator *evaluator);

static void advance(Evaluator *evaluator) {
    if (ends_input(evaluator->token))
        return;
    count_final_tokens(evaluator->preprocessor, 1, evaluator->token.location);
    evaluator->token = read_expanded(evaluator->preprocessor);
}

static Value fail(Evaluator *evaluator, const char *message) {
    Context *context = evaluator->preprocessor->context;
    if (!evaluator->has_failed && evaluator->token.kind == TOKEN_STRAY)
        report_stray_token(context, evaluator->token);
    else if (!evaluator->has_failed)
        report_error(context, evaluator->token.location, "%s in preprocessor expression", message);
    evaluator->has_failed = true;
    return (Value){0};
}

static void expect(Evaluator *evaluator, TokenKind kind, const char *message) {
    if (evaluator->token.kind == kind)
        advance(evaluator);
    else
        fail(evaluator, message);
}

static void descend(Evaluator *evaluator) {
    if (++evaluator->depth > 2 * LIMIT_NESTING)
        report_fatal(evaluator->preprocessor->context, evaluator->token.location,
                     "preprocessor expression is nested deeper than the limit of %d", LIMIT_NESTING);
}

static Value evaluate_defined(Evaluator *evaluator) {
    evaluator->token = read_unexpanded(evaluator->preprocessor);
    bool has_parentheses = evaluator->token.kind == TOKEN_LEFT_PARENTHESIS;
    if (has_parentheses)
        evaluator->token = read_unexpanded(evaluator->preprocessor);
    if (evaluator->token.kind != TOKEN_IDENTIFIER)
        return fail(evaluator, "expected a macro name after 'defined'");
    const Word *word = evaluator->token.word;
    advance(evaluator);
    if (has_parentheses)
        expect(evaluator, TOKEN_RIGHT_PARENTHESIS, "expected ')'");
    return (Value){.bits = word->macro != NULL, .tested_macro = word};
}

static Value evaluate_query(Evaluator *evaluator, MacroKind kind) {
    advance(evaluator);
    if (evaluator->token.kind != TOKEN_LEFT_PARENTHESIS)
        return fail(evaluator, "expected '('");
    Value answer = {.bits = kind == MACRO_HAS_INCLUDE && has_include(evaluator->preprocessor)};
    do {
        advance(evaluator);
    } while (kind == MACRO_HAS_FEATURE &&
             (evaluator->token.kind == TOKEN_IDENTIFIER || evaluator->token.kind == TOKEN_SCOPE));
    expect(evaluator, TOKEN_RIGHT_PARENTHESIS, "expected ')'");
    return answer;
}

static Value evaluate_identifier(Evaluator *evaluator) {
    Token token = evaluator->token;
    const Macro *macro = token.word->macro;
    if (token.word->keyword == KEYWORD_DEFINED)
        return evaluate_defined(evaluator);
    if (macro != NULL && (macro->kind == MACRO_HAS_INCLUDE || macro->kind == MACRO_HAS_FEATURE))
        return evaluate_query(evaluator, macro->kind);
    if (token.word->keyword != KEYWORD_TRUE && token.word->keyword != KEYWORD_FALSE && evaluator->unevaluated == 0)
        report_warning(evaluator->preprocessor->context, "undef", token.location, "'%s' is not defined, evaluates to 0",
                       token_spelling(token));
    advance(evaluator);
    return (Value){.bits = token.word->keyword == KEYWORD_TRUE};
}

static Value evaluate_primary(Evaluator *evaluator) {
    Token token = evaluator->token;
    if (token.kind == TOKEN_IDENTIFIER)
        return evaluate_identifier(evaluator);
    if (token.kind == TOKEN_LEFT_PARENTHESIS) {
        advance(evaluator);
        Value value = evaluate_conditional(evaluator);
        expect(evaluator, TOKEN_RIGHT_PARENTHESIS, "expected ')'");
        return value;
    }
    if (token.kind != TOKEN_NUMBER && token.kind != TOKEN_CHARACTER)
        return fail(evaluator, "expected a value");
    Literal literal = read_literal(evaluator->preprocessor->context, token);
    if (literal.is_real)
        return fail(evaluator, "floating-point literal");
    advance(evaluator);
    bool has_suffix = token.kind == TOKEN_NUMBER && (literal.scalar == SCALAR_UINT || literal.scalar == SCALAR_UINT64);
    return (Value){.bits = literal.integer, .is_unsigned = has_suffix || literal.integer > INT64_MAX};
}

static Value evaluate_unary(Evaluator *evaluator) {
    TokenKind kind = evaluator->token.kind;
    if (kind != TOKEN_NOT && kind != TOKEN_MINUS && kind != TOKEN_PLUS && kind != TOKEN_TILDE)
        return evaluate_primary(evaluator);
    advance(evaluator);
    descend(evaluator);
    Value operand = evaluate_unary(evaluator);
    evaluator->depth--;
    if (kind == TOKEN_NOT)
        return (Value){
            .bits = operand.bits == 0, .tested_macro = operand.tested_macro, .is_negated = !operand.is_negated};
    if (kind != TOKEN_PLUS)
        operand.bits = ~operand.bits + (kind == TOKEN_MINUS);
    operand.tested_macro = NULL;
    return operand;
}

static bool is_less(Value left, Value right) {
    return left.is_unsigned || right.is_unsigned ? left.bits < right.bits : (int64_t)left.bits < (int64_t)right.bits;
}

static uint64_t divide(Evaluator *evaluator, Operator operation, Value left, Value right) {
    bool wants_quotient = operation == OPERATOR_DIVIDE;
    if (right.bits == 0)
        return evaluator->unevaluated > 0 ? 0 : fail(evaluator, "division by zero").bits;
    if (left.is_unsigned || right.is_unsigned)
        return wants_quotient ? left.bits / right.bits : left.bits % right.bits;
    if (right.bits == UINT64_MAX) // the smallest number divided by -1 would trap
        return wants_quotient ? 0 - left.bits : 0;
    return (uint64_t)(wants_quotient ? (int64_t)left.bits / (int64_t)right.bits
                                     : (int64_t)left.bits % (int64_t)right.bits);
}

static Value shift(Operator operation, Value value, uint64_t count) {
    uint64_t fill = operation == OPERATOR_SHIFT_RIGHT && is_less(value, (Value){0}) ? UINT64_MAX : 0;
    uint64_t bits = fill;
    if (count < 64)
        bits = operation == OPERATOR_SHIFT_LEFT ? value.bits << count : ((value.bits ^ fill) >> count) ^ fill;
    return (Value){.bits = bits, .is_unsigned = value.is_unsigned};
}

static Value apply(Evaluator *evaluator, Operator operation, Value left, Value right) {
    Value result = {.is_unsigned = left.is_unsigned || right.is_unsigned};
    switch (operation) {
    case OPERATOR_ADD: result.bits = left.bits + right.bits; return result;
    case OPERATOR_SUBTRACT: result.bits = left.bits - right.bits; return result;
    case OPERATOR_MULTIPLY: result.bits = left.bits * right.bits; return result;
    case OPERATOR_BIT_AND: result.bits = left.bits & right.bits; return result;
    case OPERATOR_BIT_OR: result.bits = left.bits | right.bits; return result;
    case OPERATOR_BIT_XOR: result.bits = left.bits ^ right.bits; return result;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER: result.bits = divide(evaluator, operation, left, right); return result;
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT: return shift(operation, left, right.bits);
    case OPERATOR_LESS: return (Value){.bits = is_less(left, right)};
    case OPERATOR_GREATER: return (Value){.bits = is_less(right, left)};
    case OPERATOR_LESS_EQUAL: return (Value){.bits = !is_less(right, left)};
    case OPERATOR_GREATER_EQUAL: return (Value){.bits = !is_less(left, right)};
    case OPERATOR_EQUAL: return (Value){.bits = left.bits == right.bits};
    case OPERATOR_NOT_EQUAL: return (Value){.bits = left.bits != right.bits};
    case OPERATOR_LOGICAL_AND: return (Value){.bits = left.bits != 0 && right.bits != 0};
    default: return (Value){.bits = left.bits != 0 || right.bits != 0};
    }
}

static Value evaluate_binary(Evaluator *evaluator, uint32_t lowest_precedence) {
    descend(evaluator);
    Value left = evaluate_unary(evaluator);
    while (binary_operators[evaluator->token.kind].precedence >= lowest_precedence) {
        BinaryOperator binary = binary_operators[evaluator->token.kind];
        bool is_decided = binary.operation == (left.bits != 0 ? OPERATOR_LOGICAL_OR : OPERATOR_LOGICAL_AND);
        advance(evaluator);
        evaluator->unevaluated += is_decided;
        Value right = evaluate_binary(evaluator, binary.precedence + 1U);
        evaluator->unevaluated -= is_decided;
        left = apply(evaluator, binary.operation, left, right);
    }
    evaluator->depth--;
    return left;
}

static Value evaluate_branch(Evaluator *evaluator, bool is_chosen) {
    evaluator->unevaluated += !is_chosen;
    Value value = evaluate_conditional(evaluator);
    evaluator->unevaluated -= !is_chosen;
    return value;
}

static Value evaluate_conditional(Evaluator *evaluator) {
    descend(evaluator);
    Value value = evaluate_binary(evaluator, 1);
    if (evaluator->token.kind == TOKEN_QUESTION) {
        advance(evaluator);
        Value first = evaluate_branch(evaluator, value.bits != 0);
        expect(evaluator, TOKEN_COLON, "expected ':'");
        Value second = evaluate_branch(evaluator, value.bits == 0);
        value = (Value){.bits = value.bits != 0 ? first.bits : second.bits,
                        .is_unsigned = first.is_unsigned || second.is_unsigned};
    }
    evaluator->depth--;
    return value;
}

bool evaluate_condition(Preprocessor *preprocessor, const Word **negated_macro) {
    uint32_t uses_before = preprocessor->use_count;
    Evaluator evaluator = {.preprocessor = preprocessor, .token = read_expanded(preprocessor)};
    Value value = evaluate_conditional(&evaluator);
    if (!ends_input(evaluator.token)) {
        fail(&evaluator, "expected an operator");
        skip_line(preprocessor);
    }
    if (value.is_negated && preprocessor->use_count == uses_before)
        *negated_macro = value.tested_macro;
    return value.bits != 0 && !evaluator.has_failed;
}
