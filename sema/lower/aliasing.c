// Whether a call can reach the memory behind one of its arguments in another way. If not, one invocation alone cannot
// tell a reference from a copy that is written back, but the others can: the copy undoes what they wrote meanwhile.
#include "sema/lower/core.h"

typedef struct Search {
    Arena *arena;
    const Expression *argument;
    const Variable *target; // that it lies in
    const Variable *self;   // of the calling method, or NULL
    Map seen_functions;
    LIST(const Function *) pending;
} Search;

// The groupshared variable, the buffer or the parameter that an argument lies in, or NULL.
static const Variable *variable_behind(const Expression *argument) {
    while (is_part(argument) || (argument->kind == EXPRESSION_BUILTIN && argument->operand_count > 0))
        argument = argument->operands[0];
    return argument->kind == EXPRESSION_VARIABLE ? argument->variable : NULL;
}

static bool is_local(const Variable *variable) {
    return variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER;
}

// A buffer in a static, a local or a parameter may be any of its type. A method's object may lie in any memory.
static bool may_be_same_memory(const Search *search, const Variable *one) {
    const Variable *other = search->target;
    if (one == search->self || other == search->self) {
        const Variable *rest = one == search->self ? other : one;
        if (!is_local(rest) || rest->type->holds_objects)
            return true;
    }
    bool is_alias =
        is_local(one) || is_local(other) || one->storage == STORAGE_STATIC || other->storage == STORAGE_STATIC;
    return one == other ||
           (is_alias && one->type->holds_objects && without_arrays(one->type) == without_arrays(other->type));
}

// Into a struct, an array, a vector, or a buffer by its operator [].
static bool is_step(const Expression *expression) {
    return is_part(expression) || (expression->kind == EXPRESSION_BUILTIN && expression->is_writable &&
                                   expression->operand_count == 2 && expression->operands[0]->type->holds_objects);
}

// 0 if the steps do not start at a variable.
static uint32_t count_steps(const Expression *expression) {
    uint32_t count = 0;
    for (; is_step(expression); expression = expression->operands[0])
        count++;
    return expression->kind == EXPRESSION_VARIABLE ? count : 0;
}

static bool is_constant_index(const Expression *step) {
    return step->operand_count == 2 && step->operands[1]->kind == EXPRESSION_CONSTANT;
}

static bool steps_differ(const Expression *one, const Expression *other) {
    bool follows_swizzle =
        one->operands[0]->kind == EXPRESSION_SWIZZLE || other->operands[0]->kind == EXPRESSION_SWIZZLE;
    if (one->kind != other->kind || one->operands[0]->type != other->operands[0]->type || follows_swizzle)
        return false;
    if (one->kind == EXPRESSION_FIELD)
        return one->variable->member != other->variable->member;
    if (one->kind == EXPRESSION_SWIZZLE)
        return one->swizzle.count == 1 && other->swizzle.count == 1 && one->swizzle.lanes[0] != other->swizzle.lanes[0];
    return is_constant_index(one) && is_constant_index(other) &&
           one->operands[1]->constant.integer != other->operands[1]->constant.integer;
}

// Whether two parts of one variable lie in different members, or in elements with different constant indices.
static bool are_apart(const Expression *one, const Expression *other) {
    uint32_t count = count_steps(one), other_count = count_steps(other);
    for (; count > other_count; count--)
        one = one->operands[0];
    for (; other_count > count; other_count--)
        other = other->operands[0];
    for (; count > 0; count--, one = one->operands[0], other = other->operands[0]) {
        if (steps_differ(one, other))
            return true;
    }
    return false;
}

static bool expression_mentions(Search *search, const Expression *expression, bool counts_locals) {
    if (expression == NULL)
        return false;
    if (variable_behind(expression) == search->target && are_apart(expression, search->argument)) {
        for (; is_step(expression); expression = expression->operands[0]) {
            if (expression->operand_count == 2 && expression_mentions(search, expression->operands[1], counts_locals))
                return true;
        }
        return false;
    }
    if (expression->kind == EXPRESSION_VARIABLE)
        return (counts_locals || !is_local(expression->variable)) && may_be_same_memory(search, expression->variable);
    if (expression->kind == EXPRESSION_CALL) {
        void **seen = map_slot(&search->seen_functions, search->arena, pointer_key(expression->function));
        if (*seen == NULL)
            LIST_PUSH(search->arena, search->pending, expression->function);
        *seen = search;
    }
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (expression_mentions(search, expression->operands[i], counts_locals))
            return true;
    }
    return false;
}

static bool statement_mentions(Search *search, const Statement *statement) {
    if (statement == NULL)
        return false;
    if (expression_mentions(search, statement->expression, false))
        return true;
    switch (statement->kind) {
    case STATEMENT_BLOCK:
    case STATEMENT_SWITCH:
        FOR_EACH(item, statement->statements) {
            if (statement_mentions(search, *item))
                return true;
        }
        return false;
    case STATEMENT_VARIABLE: return expression_mentions(search, statement->variable->initializer, false);
    case STATEMENT_IF:
        return statement_mentions(search, statement->body) || statement_mentions(search, statement->otherwise);
    case STATEMENT_LOOP:
    case STATEMENT_DO:
        return statement_mentions(search, statement->prelude) || statement_mentions(search, statement->body) ||
               expression_mentions(search, statement->step, false);
    default: return false;
    }
}

static bool may_write(const Expression *expression) {
    bool writes = expression->kind == EXPRESSION_ASSIGN || expression->kind == EXPRESSION_UPDATE ||
                  expression->kind == EXPRESSION_CALL;
    for (uint32_t i = 0; i < expression->operand_count && !writes; i++)
        writes = may_write(expression->operands[i]);
    return writes;
}

// An argument that only reads the memory has done so before the call starts, unless it is a method's object.
static bool other_argument_reaches(Search *search, const Expression *call, uint32_t index) {
    const Expression *argument = call->operands[index];
    const Variable *parameter = parameter_at(call->function, index);
    if (parameter == call->function->self || changes_argument(call->function, parameter)) {
        const Variable *other = variable_behind(argument);
        bool is_apart = other == search->target && are_apart(argument, search->argument);
        if (other != NULL ? may_be_same_memory(search, other) && !is_apart : argument->is_writable)
            return true;
    }
    return (argument->type->holds_objects || may_write(argument)) && expression_mentions(search, argument, true);
}

bool is_only_way_to_memory(Lowering *lowering, const Expression *call, uint32_t index) {
    Search search = {
        .arena = lowering->arena, .argument = call->operands[index], .target = variable_behind(call->operands[index])};
    if (search.target == NULL)
        return false;
    search.self = lowering->frame->instance != NULL ? lowering->frame->instance->function->self : NULL;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (i != index && other_argument_reaches(&search, call, i))
            return false;
    }
    LIST_PUSH(search.arena, search.pending, call->function);
    while (search.pending.count > 0) {
        if (statement_mentions(&search, search.pending.items[--search.pending.count]->body))
            return false;
    }
    return true;
}
