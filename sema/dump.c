// Prints the typed tree: one node a line, behind its source line, indented by depth.
#include <inttypes.h>

#include "sema/builtins/builtins.h"
#include "sema/sema.h"

typedef struct Dump {
    Context *context;
    Text *output;
    int depth;
} Dump;

static void dump_real(Text *output, double value) {
    text_append(output, " ");
    text_append_decimal(output, arena_format(output->arena, "%.9g", value));
}

static const char *const storage_names[] = {
    [STORAGE_LOCAL] = "local",   [STORAGE_PARAMETER] = "parameter",     [STORAGE_RESULT] = "result",
    [STORAGE_FIELD] = "field",   [STORAGE_GROUPSHARED] = "groupshared", [STORAGE_EXTERNAL] = "uniform",
    [STORAGE_STATIC] = "static", [STORAGE_CBUFFER] = "cbuffer",         [STORAGE_TBUFFER] = "tbuffer",
};

static const char *const expression_names[] = {
    [EXPRESSION_ERROR] = "error",       [EXPRESSION_CONSTANT] = "constant",   [EXPRESSION_STRING] = "string",
    [EXPRESSION_VARIABLE] = "variable", [EXPRESSION_FIELD] = "field",         [EXPRESSION_INDEX] = "index",
    [EXPRESSION_SWIZZLE] = "swizzle",   [EXPRESSION_UNARY] = "unary",         [EXPRESSION_BINARY] = "binary",
    [EXPRESSION_LOGICAL] = "logical",   [EXPRESSION_SELECT] = "select",       [EXPRESSION_CONDITIONAL] = "conditional",
    [EXPRESSION_COMMA] = "comma",       [EXPRESSION_ASSIGN] = "assign",       [EXPRESSION_UPDATE] = "update",
    [EXPRESSION_CURRENT] = "old value", [EXPRESSION_CONVERT] = "convert",     [EXPRESSION_FILL] = "fill",
    [EXPRESSION_VIEW] = "view",         [EXPRESSION_CONSTRUCT] = "construct", [EXPRESSION_CALL] = "call",
    [EXPRESSION_BUILTIN] = "built-in",
};

static const char *const statement_names[] = {
    [STATEMENT_BLOCK] = "block",   [STATEMENT_IF] = "if",
    [STATEMENT_LOOP] = "loop",     [STATEMENT_DO] = "do",
    [STATEMENT_SWITCH] = "switch", [STATEMENT_CASE] = "case",
    [STATEMENT_BREAK] = "break",   [STATEMENT_DISCARD] = "discard",
    [STATEMENT_RETURN] = "return", [STATEMENT_CONTINUE] = "continue",
};

static const char *const hint_names[] = {
    [HINT_NONE] = "",
    [HINT_UNROLL] = " [unroll]",
    [HINT_LOOP] = " [loop]",
    [HINT_FLATTEN] = " [flatten]",
    [HINT_BRANCH] = " [branch]",
};

static void begin_line(Dump *dump, SourceLocation location, const char *kind) {
    text_format(dump->output, "%5u  %*s%s", source_position(dump->context->sources, location).line, 2 * dump->depth, "",
                kind);
}

static const char *text_of(const Name *name) {
    return name != NULL ? name->text : "(unnamed)";
}

static void append_detail(Text *output, const Expression *expression) {
    if (expression->operation != OPERATOR_NONE)
        text_format(output, " %s%s", operator_class(expression->operation) == OPERATORS_POSTFIX_STEP ? "postfix " : "",
                    operator_spelling(expression->operation));
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        if (is_float_scalar(expression->type->scalar))
            dump_real(output, expression->constant.real);
        else
            text_format(output, " %" PRId64, expression->constant.integer);
        break;
    case EXPRESSION_STRING:
        text_format(output, " \"%.*s\"", (int)strcspn(expression->string, "\r\n"), expression->string);
        break;
    case EXPRESSION_VARIABLE:
    case EXPRESSION_FIELD: text_format(output, " %s", text_of(expression->variable->name)); break;
    case EXPRESSION_CALL: text_format(output, " %s", expression->function->name->text); break;
    case EXPRESSION_BUILTIN: text_format(output, " %s", builtin_name(expression->builtin)); break;
    case EXPRESSION_SWIZZLE:
        for (uint32_t i = 0; i < expression->swizzle.count; i++)
            text_format(output, " %u", expression->swizzle.lanes[i]);
        break;
    default: break;
    }
}

static void dump_expression(Dump *dump, const Expression *expression) {
    if (expression == NULL)
        return;
    dump->depth++;
    begin_line(dump, expression->location, expression_names[expression->kind]);
    append_detail(dump->output, expression);
    text_format(dump->output, " : %s\n", type_name(dump->context->arena, expression->type));
    for (uint32_t i = 0; i < expression->operand_count; i++)
        dump_expression(dump, expression->operands[i]);
    dump->depth--;
}

static void dump_attributes(Dump *dump, const Attributes *attributes) {
    dump->depth++;
    FOR_EACH(attribute, *attributes) {
        begin_line(dump, attribute->location, "attribute");
        text_format(dump->output, " %s\n", attribute->name->text);
        FOR_EACH(argument, attribute->arguments)
            dump_expression(dump, *argument);
    }
    dump->depth--;
}

static void append_declared(Dump *dump, const Variable *variable) {
    text_format(dump->output, " : %s%s", variable->modifiers & MODIFIER_CONST ? "const " : "",
                type_name(dump->context->arena, variable->type));
    if (variable->annotations->semantic != NULL)
        text_format(dump->output, " : %s", variable->annotations->semantic->text);
    text_append(dump->output, "\n");
    dump_attributes(dump, &variable->attributes);
}

static void dump_variable(Dump *dump, const Variable *variable) {
    Modifiers direction = variable->modifiers & (MODIFIER_IN | MODIFIER_OUT);
    begin_line(dump, variable->location, direction == MODIFIER_OUT ? "out " : direction > MODIFIER_OUT ? "inout " : "");
    text_format(dump->output, "%s %s", storage_names[variable->storage], text_of(variable->name));
    append_declared(dump, variable);
    dump_expression(dump, variable->initializer);
    if (variable->storage == STORAGE_CBUFFER || variable->storage == STORAGE_TBUFFER) {
        dump->depth++;
        FOR_EACH(member, variable->type->record->fields)
            dump_variable(dump, *member);
        dump->depth--;
    }
}

static void dump_statement(Dump *dump, const Statement *statement) {
    if (statement == NULL)
        return;
    if (statement->kind == STATEMENT_EXPRESSION) {
        dump_expression(dump, statement->expression);
        return;
    }
    dump->depth++;
    if (statement->kind == STATEMENT_VARIABLE) {
        dump_variable(dump, statement->variable);
    } else {
        bool is_default = statement->kind == STATEMENT_CASE && statement->expression == NULL;
        begin_line(dump, statement->location, is_default ? "default" : statement_names[statement->kind]);
        text_format(dump->output, "%s\n", hint_names[statement->hint]);
        dump_expression(dump, statement->expression);
    }
    if (statement->kind == STATEMENT_BLOCK || statement->kind == STATEMENT_SWITCH) {
        FOR_EACH(item, statement->statements)
            dump_statement(dump, *item);
    } else if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_LOOP ||
               statement->kind == STATEMENT_DO) {
        dump_statement(dump, statement->body);
        dump_statement(dump, statement->otherwise);
        dump_expression(dump, statement->step);
    }
    dump->depth--;
}

static void dump_function(Dump *dump, const Function *function) {
    begin_line(dump, function->location, "function ");
    text_append(dump->output, qualified_name(dump->context->arena, function->scope, function->name));
    append_declared(dump, &function->result);
    dump->depth++;
    FOR_EACH(parameter, function->parameters)
        dump_variable(dump, *parameter);
    dump->depth--;
    dump_statement(dump, function->body);
}

void dump_program(const Program *program, Text *output) {
    Dump dump = {.context = program->context, .output = output};
    FOR_EACH(global, program->globals)
        dump_variable(&dump, *global);
    FOR_EACH(function, program->functions)
        dump_function(&dump, *function);
}
