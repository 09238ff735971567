// Whether the end of a function's body can be reached. A constant condition rules a path out; no other value does.
#include "sema/constants.h"
#include "sema/statements.h"

// The ways in which running a statement may end, besides returning.
typedef enum Exit { GOES_ON = 1 << 0, BREAKS = 1 << 1, CONTINUES = 1 << 2 } Exit;

static uint8_t exits_of(const Statement *statement);

static bool is_always(const Expression *condition, bool truth) {
    Scalar value;
    if (evaluate_leaf(condition, 0, &value))
        return (value.integer != 0) == truth;
    bool is_decided_by_one = condition->operation == (truth ? OPERATOR_LOGICAL_OR : OPERATOR_LOGICAL_AND);
    return is_decided_by_one && (is_always(condition->operands[0], truth) || is_always(condition->operands[1], truth));
}

// `start` is GOES_ON if the first statement is reached. A label always is.
static uint8_t exits_of_list(const StatementList *statements, uint8_t start) {
    uint8_t exits = start;
    FOR_EACH(item, *statements) {
        if ((*item)->kind == STATEMENT_CASE)
            exits |= GOES_ON;
        else if (exits & GOES_ON)
            exits = (exits & ~GOES_ON) | exits_of(*item);
    }
    return exits;
}

static uint8_t exits_of_if(const Statement *statement) {
    uint8_t then = exits_of(statement->body);
    uint8_t otherwise = statement->otherwise != NULL ? exits_of(statement->otherwise) : GOES_ON;
    if (then == otherwise || is_always(statement->expression, true))
        return then;
    return is_always(statement->expression, false) ? otherwise : then | otherwise;
}

static uint8_t exits_of_loop(const Statement *loop) {
    uint8_t body = exits_of(loop->body);
    bool reaches_test = loop->kind == STATEMENT_LOOP || (body & (GOES_ON | CONTINUES));
    bool fails_test = reaches_test && loop->expression != NULL && !is_always(loop->expression, true);
    return fails_test || (body & BREAKS) ? GOES_ON : 0;
}

// The labels are taken to cover an enum.
static bool may_skip_all_labels(const Statement *statement) {
    const Expression *selector = statement->expression;
    FOR_EACH(item, statement->statements) {
        if ((*item)->kind == STATEMENT_CASE && (*item)->expression == NULL)
            return false;
    }
    while (selector->kind == EXPRESSION_CONVERT)
        selector = selector->operands[0];
    return selector->type->kind != TYPE_ENUM;
}

static uint8_t exits_of_switch(const Statement *statement) {
    uint8_t body = exits_of_list(&statement->statements, 0);
    // Which label a constant picks is not worked out, so it gets the benefit of the doubt.
    if (evaluate_integer(statement->expression, &(int64_t){0}))
        return body & CONTINUES;
    return (body & CONTINUES) | ((body & (GOES_ON | BREAKS)) || may_skip_all_labels(statement) ? GOES_ON : 0);
}

static uint8_t exits_of(const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_BLOCK: return exits_of_list(&statement->statements, GOES_ON);
    case STATEMENT_IF: return exits_of_if(statement);
    case STATEMENT_LOOP:
    case STATEMENT_DO: return exits_of_loop(statement);
    case STATEMENT_SWITCH: return exits_of_switch(statement);
    case STATEMENT_BREAK: return BREAKS;
    case STATEMENT_CONTINUE: return CONTINUES;
    case STATEMENT_RETURN:
    case STATEMENT_DISCARD: return 0;
    default: return GOES_ON;
    }
}

bool can_complete(const Statement *body) {
    const StatementList *statements = &body->statements;
    // Nearly every body ends so, and then needs no walk.
    if (statements->count > 0 && LIST_LAST(*statements)->kind == STATEMENT_RETURN)
        return false;
    return exits_of(body) & GOES_ON;
}
