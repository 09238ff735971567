// Statements, their scopes and their hints.
#include "sema/statements.h"

#include "sema/coherence.h"
#include "sema/constants.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/conversions.h"
#include "sema/expressions/expressions.h"

static Statement *check_statement(Checker *checker, const SyntaxStatement *syntax);

static Statement *new_statement(Checker *checker, StatementKind kind, SourceLocation location) {
    count_creation(checker, STEPS_OF_NODE, location);
    Statement *statement = ARENA_NEW(checker->arena, Statement);
    statement->kind = kind;
    statement->location = location;
    return statement;
}

static void enter_block(Checker *checker) {
    checker->scope = new_scope(checker, SCOPE_BLOCK, checker->scope);
}

static void leave_block(Checker *checker) {
    checker->scope = checker->scope->parent;
}

static Statement *check_in_own_scope(Checker *checker, const SyntaxStatement *syntax) {
    if (syntax->kind != SYNTAX_DECLARATION)
        return check_statement(checker, syntax);
    enter_block(checker);
    Statement *statement = check_statement(checker, syntax);
    leave_block(checker);
    return statement;
}

static Hint hint_of(const SyntaxStatement *syntax, bool is_loop) {
    static const struct {
        const char *name;
        Hint hint;
        bool is_for_loops;
    } hints[] = {
        {"unroll", HINT_UNROLL, true},    {"loop", HINT_LOOP, true},      {"fastopt", HINT_LOOP, true},
        {"flatten", HINT_FLATTEN, false}, {"branch", HINT_BRANCH, false},
    };
    FOR_EACH(attribute, syntax->attributes) {
        for (size_t i = 0; i < COUNT_OF(hints); i++) {
            if (hints[i].is_for_loops == is_loop && name_is(attribute->name, hints[i].name))
                return hints[i].hint;
        }
    }
    return HINT_NONE;
}

// Appends a statement for each variable.
static void add_declaration(Checker *checker, const SyntaxDeclaration *syntax, StatementList *statements) {
    VariableList variables = {0};
    check_local_declaration(checker, syntax, &variables);
    FOR_EACH(variable, variables) {
        LIST_PUSH(checker->arena, *statements, new_statement(checker, STATEMENT_VARIABLE, (*variable)->location));
        LIST_LAST(*statements)->variable = *variable;
    }
}

static void add_statement(Checker *checker, const SyntaxStatement *syntax, StatementList *statements) {
    if (syntax->kind == SYNTAX_DECLARATION)
        add_declaration(checker, syntax->declaration, statements);
    else
        LIST_PUSH(checker->arena, *statements, check_statement(checker, syntax));
}

Statement *check_block_contents(Checker *checker, const SyntaxStatement *block) {
    Statement *statement = new_statement(checker, STATEMENT_BLOCK, block->location);
    statement->statements.capacity = block->statements.count;
    statement->statements.items = ARENA_ARRAY(checker->arena, Statement *, block->statements.count);
    FOR_EACH(item, block->statements)
        add_statement(checker, *item, &statement->statements);
    return statement;
}

// What an `if`, a loop or a `switch` tests. If that declares a variable, the declaration is added to `prelude`.
static Expression *check_subject(Checker *checker, const SyntaxStatement *syntax, Statement *prelude) {
    if (syntax->declaration == NULL)
        return check_expression(checker, syntax->expression);
    uint32_t count = prelude->statements.count;
    add_declaration(checker, syntax->declaration, &prelude->statements);
    if (prelude->statements.count == count)
        return error_expression(checker, syntax->location);
    return variable_expression(checker, LIST_LAST(prelude->statements)->variable, syntax->location);
}

static Statement *after_prelude(Checker *checker, Statement *prelude, Statement *statement) {
    if (prelude == NULL)
        return statement;
    LIST_PUSH(checker->arena, prelude->statements, statement);
    return prelude;
}

static Statement *open_prelude(Checker *checker, const SyntaxStatement *syntax) {
    if (syntax->declaration == NULL)
        return NULL;
    enter_block(checker);
    return new_statement(checker, STATEMENT_BLOCK, syntax->location);
}

static Statement *check_if(Checker *checker, const SyntaxStatement *syntax) {
    Scope *outer = checker->scope;
    Statement *prelude = open_prelude(checker, syntax);
    Statement *statement = new_statement(checker, STATEMENT_IF, syntax->location);
    statement->hint = hint_of(syntax, false);
    statement->expression = convert_condition(checker, check_subject(checker, syntax, prelude));
    statement->body = check_in_own_scope(checker, syntax->body);
    if (syntax->otherwise != NULL)
        statement->otherwise = check_in_own_scope(checker, syntax->otherwise);
    checker->scope = outer;
    return after_prelude(checker, prelude, statement);
}

static Statement *check_loop_body(Checker *checker, const SyntaxStatement *syntax) {
    checker->loop_depth++;
    Statement *body = check_in_own_scope(checker, syntax);
    checker->loop_depth--;
    return body;
}

// Before HLSL 2021 a loop's variables outlive it, and a later loop may declare them again.
static void leak_variables(Checker *checker, const Scope *loop_scope) {
    for (const Symbol *symbol = loop_scope->symbols; symbol != NULL; symbol = symbol->next) {
        if (symbol->kind != SYMBOL_VARIABLE)
            continue;
        Symbol *leaked = add_symbol(checker, checker->scope, SYMBOL_VARIABLE, symbol->name, symbol->location);
        leaked->variable = symbol->variable;
        leaked->may_be_redeclared = true;
        // It may now be named outside the region that declares it, so it cannot be a plain value.
        leaked->variable->is_assigned = true;
    }
}

static Statement *check_loop(Checker *checker, const SyntaxStatement *syntax) {
    Scope *outer = checker->scope;
    enter_block(checker);
    const Scope *own = checker->scope;
    Statement *start = NULL, *loop = new_statement(checker, STATEMENT_LOOP, syntax->location);
    if (syntax->kind == SYNTAX_FOR && syntax->initializer != NULL) {
        start = new_statement(checker, STATEMENT_BLOCK, syntax->location);
        add_statement(checker, syntax->initializer, &start->statements);
    }
    loop->hint = hint_of(syntax, true);
    loop->prelude = open_prelude(checker, syntax);
    if (syntax->expression != NULL || syntax->declaration != NULL)
        loop->expression = convert_condition(checker, check_subject(checker, syntax, loop->prelude));
    // The step cannot see a value that the loop's body defines.
    if (loop->prelude != NULL && loop->prelude->statements.count > 0)
        LIST_LAST(loop->prelude->statements)->variable->is_assigned = true;
    if (syntax->kind == SYNTAX_FOR && syntax->step != NULL)
        loop->step = make_concrete(checker, check_expression(checker, syntax->step));
    loop->body = check_loop_body(checker, syntax->body);
    checker->scope = outer;
    if (!checker->language.is_2021_or_later)
        leak_variables(checker, own);
    return after_prelude(checker, start, loop);
}

static Statement *check_do(Checker *checker, const SyntaxStatement *syntax) {
    Statement *loop = new_statement(checker, STATEMENT_DO, syntax->location);
    loop->hint = hint_of(syntax, true);
    loop->body = check_loop_body(checker, syntax->body);
    loop->expression = convert_condition(checker, check_expression(checker, syntax->expression));
    return loop;
}

// ---- switch

typedef struct Labels {
    const Type *type;
    Map seen;
    bool has_zero, has_default; // a map has no key zero
} Labels;

static bool is_new_label(Checker *checker, Labels *labels, Statement *label) {
    if (label->expression != NULL && label->expression->constant.integer != 0) {
        void **slot = map_slot(&labels->seen, checker->arena, (uint64_t)label->expression->constant.integer);
        bool is_new = *slot == NULL;
        *slot = label;
        return is_new;
    }
    bool *seen = label->expression == NULL ? &labels->has_default : &labels->has_zero;
    bool is_new = !*seen;
    *seen = true;
    return is_new;
}

static Statement *check_label(Checker *checker, const SyntaxStatement *syntax, Labels *labels) {
    Statement *label = new_statement(checker, STATEMENT_CASE, syntax->location);
    if (syntax->expression != NULL) {
        Expression *value = check_expression(checker, syntax->expression);
        Scalar constant;
        if (is_error(value) || labels->type->kind == TYPE_ERROR)
            return label;
        if (is_float_scalar(value->type->scalar) || !evaluate_integer(value, &constant.integer)) {
            report_error(checker->context, value->location, "case value is not a constant integer");
            return label;
        }
        constant = convert_scalar(constant, SCALAR_INT64, labels->type->scalar);
        label->expression = constant_expression(checker, labels->type, constant, value->location);
    }
    if (!is_new_label(checker, labels, label))
        report_error(checker->context, syntax->location, "duplicate %s",
                     label->expression ? "case value" : "default label");
    return label;
}

static bool holds_label(const SyntaxStatement *syntax) {
    if (syntax->kind != SYNTAX_BLOCK)
        return syntax->kind == SYNTAX_CASE;
    FOR_EACH(item, syntax->statements) {
        if (holds_label(*item))
            return true;
    }
    return false;
}

// Blocks that hold labels are dissolved, so that every label stands directly in the switch.
static void add_to_switch(Checker *checker, const SyntaxStatement *syntax, Labels *labels, StatementList *statements) {
    if (syntax->kind == SYNTAX_CASE) {
        LIST_PUSH(checker->arena, *statements, check_label(checker, syntax, labels));
    } else if (holds_label(syntax)) {
        enter_block(checker);
        FOR_EACH(item, syntax->statements)
            add_to_switch(checker, *item, labels, statements);
        leave_block(checker);
    } else {
        add_statement(checker, syntax, statements);
    }
}

static Expression *convert_selector(Checker *checker, Expression *selector) {
    selector = make_concrete(checker, selector);
    const Type *type = selector->type;
    if (is_error(selector))
        return selector;
    if (!is_numeric(type) || type->leaf_count > 1)
        return fail_expression(checker, selector->location, "a switch needs an integer, not '%s'",
                               describe(checker, type));
    return convert_numeric(
        checker, selector,
        scalar_type(is_float_scalar(type->scalar) ? SCALAR_INT : common_scalar(type->scalar, SCALAR_INT)));
}

static Statement *check_switch(Checker *checker, const SyntaxStatement *syntax) {
    Scope *outer = checker->scope;
    Statement *prelude = open_prelude(checker, syntax);
    Statement *statement = new_statement(checker, STATEMENT_SWITCH, syntax->location);
    statement->hint = hint_of(syntax, false);
    statement->expression = convert_selector(checker, check_subject(checker, syntax, prelude));
    Labels labels = {.type = statement->expression->type};
    checker->switch_depth++;
    add_to_switch(checker, syntax->body, &labels, &statement->statements);
    checker->switch_depth--;
    // A later case sees the variable, but not the value that an earlier case gave it.
    FOR_EACH(item, statement->statements) {
        if ((*item)->kind == STATEMENT_VARIABLE)
            (*item)->variable->is_assigned = true;
    }
    checker->scope = outer;
    return after_prelude(checker, prelude, statement);
}

// ---- Exits

static Statement *check_return(Checker *checker, const SyntaxStatement *syntax) {
    Statement *statement = new_statement(checker, STATEMENT_RETURN, syntax->location);
    Function *function = checker->function;
    const Type *type = function->result.type;
    if (syntax->expression == NULL) {
        if (type->kind != TYPE_VOID && type->kind != TYPE_ERROR)
            report_error(checker->context, syntax->location, "'%s' must return a value", function->name->text);
    } else if (type->kind != TYPE_VOID) {
        statement->expression = check_initializer(checker, syntax->expression, type);
        check_coherence(checker, statement->expression, &function->result);
    } else {
        statement->expression = check_expression(checker, syntax->expression);
        if (statement->expression->type->kind != TYPE_VOID && !is_error(statement->expression))
            report_error(checker->context, syntax->location, "void function '%s' must not return a value",
                         function->name->text);
    }
    return statement;
}

static Statement *check_jump(Checker *checker, const SyntaxStatement *syntax) {
    bool breaks = syntax->kind == SYNTAX_BREAK;
    if (checker->loop_depth == 0 && !(breaks && checker->switch_depth > 0))
        report_error(checker->context, syntax->location,
                     breaks ? "'break' is not in a loop or a switch" : "'continue' is not in a loop");
    return new_statement(checker, breaks ? STATEMENT_BREAK : STATEMENT_CONTINUE, syntax->location);
}

static Expression *check_discarded(Checker *checker, const SyntaxExpression *syntax) {
    Expression *value = make_concrete(checker, check_expression(checker, syntax));
    if (value->kind == EXPRESSION_CALL && value->type->kind != TYPE_VOID &&
        (find_attribute(&value->function->attributes, "nodiscard") != NULL ||
         (value->type->kind == TYPE_STRUCT && find_attribute(&value->type->record->attributes, "nodiscard") != NULL)))
        report_warning(checker->context, "unused-result", value->location,
                       "the result of '%s' is [[nodiscard]], and is not used", value->function->name->text);
    return value;
}

static Statement *check_by_kind(Checker *checker, const SyntaxStatement *syntax) {
    Statement *statement;
    switch (syntax->kind) {
    case SYNTAX_BLOCK:
        enter_block(checker);
        statement = check_block_contents(checker, syntax);
        leave_block(checker);
        return statement;
    case SYNTAX_EXPRESSION:
        statement = new_statement(checker, STATEMENT_EXPRESSION, syntax->location);
        statement->expression = check_discarded(checker, syntax->expression);
        return statement;
    case SYNTAX_DECLARATION:
        statement = new_statement(checker, STATEMENT_BLOCK, syntax->location);
        add_declaration(checker, syntax->declaration, &statement->statements);
        return statement;
    case SYNTAX_IF: return check_if(checker, syntax);
    case SYNTAX_FOR:
    case SYNTAX_WHILE: return check_loop(checker, syntax);
    case SYNTAX_DO: return check_do(checker, syntax);
    case SYNTAX_SWITCH: return check_switch(checker, syntax);
    case SYNTAX_BREAK:
    case SYNTAX_CONTINUE: return check_jump(checker, syntax);
    case SYNTAX_RETURN: return check_return(checker, syntax);
    case SYNTAX_DISCARD:
        checker->effects |= EFFECT_WRITES_STATE;
        return new_statement(checker, STATEMENT_DISCARD, syntax->location);
    case SYNTAX_CASE:
        report_error(checker->context, syntax->location,
                     checker->switch_depth > 0 ? "a label inside other control flow of its switch is not supported"
                                               : "label is not in a switch");
        break;
    case SYNTAX_EMPTY: break;
    }
    return new_statement(checker, STATEMENT_BLOCK, syntax->location);
}

static Subject subject_of(const SyntaxStatement *syntax) {
    switch (syntax->kind) {
    case SYNTAX_FOR:
    case SYNTAX_WHILE:
    case SYNTAX_DO: return ON_LOOP;
    case SYNTAX_IF: return ON_IF;
    case SYNTAX_SWITCH: return ON_SWITCH;
    default: return ON_OTHER;
    }
}

static Statement *check_statement(Checker *checker, const SyntaxStatement *syntax) {
    if (syntax->attributes.count > 0 && syntax->kind != SYNTAX_DECLARATION)
        review_attributes(checker, &syntax->attributes, subject_of(syntax));
    checker->depth++;
    Statement *statement = check_by_kind(checker, syntax);
    checker->depth--;
    return statement;
}
