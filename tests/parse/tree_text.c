// Writes syntax trees in the notation of the tests. A type stands between backquotes, to set it apart from a name.
#include "tests/parse/harness.h"

static const char *const scalars[SCALAR_KIND_COUNT] = {
    [SCALAR_BOOL] = "bool",      [SCALAR_LITERAL_INT] = "",
    [SCALAR_INT] = "int",        [SCALAR_UINT] = "uint",
    [SCALAR_INT64] = "int64",    [SCALAR_UINT64] = "uint64",
    [SCALAR_LITERAL_FLOAT] = "", [SCALAR_MIN16_FLOAT] = "min16float",
    [SCALAR_HALF] = "half",      [SCALAR_FLOAT] = "float",
    [SCALAR_DOUBLE] = "double",
};

static const char *expression_text(const SyntaxExpression *expression);
static const char *declaration_text(const SyntaxDeclaration *declaration);
static const char *statement_text(const SyntaxStatement *statement);
static const char *type_text(const SyntaxType *type);

// Sets `result` to the texts of a list's items, each of which is `*item`.
#define JOIN(result, list, separator, item_text) \
    const char *result = ""; \
    FOR_EACH(item, list) \
    result = FORMAT("%s%s%s", result, item == (list).items ? "" : (separator), item_text)

static const char *argument_text(SyntaxTemplateArgument argument) {
    return argument.type != NULL ? type_text(argument.type) : expression_text(argument.value);
}

static const char *arguments_text(SyntaxTemplateArguments arguments, bool is_written) {
    JOIN(text, arguments, ",", argument_text(*item));
    return is_written || arguments.count > 0 ? FORMAT("<%s>", text) : "";
}

static const char *name_text(const SyntaxName *name) {
    if (name == NULL)
        return "_";
    return FORMAT("%s%s%s%s", name->qualifier != NULL ? name_text(name->qualifier) : "",
                  name->qualifier != NULL || name->is_global ? "::" : "", name->name->text,
                  arguments_text(name->arguments, name->has_arguments));
}

static const char *dimensions_text(SyntaxExpressionList dimensions) {
    JOIN(text, dimensions, "", FORMAT("[%s]", expression_text(*item)));
    return text;
}

static const char *specifier_text(const SyntaxType *type) {
    switch (type->kind) {
    case SYNTAX_TYPE_VOID: return "void";
    case SYNTAX_TYPE_AUTO: return "auto";
    case SYNTAX_TYPE_STRING: return "string";
    case SYNTAX_TYPE_VECTOR: return "vector";
    case SYNTAX_TYPE_MATRIX: return "matrix";
    case SYNTAX_TYPE_OBJECT: return object_spelling(type->object);
    case SYNTAX_TYPE_NAMED: return FORMAT("named %s", name_text(type->name));
    case SYNTAX_TYPE_DEFINITION: return declaration_text(type->definition);
    case SYNTAX_TYPE_DECLTYPE: return FORMAT("decltype %s", expression_text(type->expression));
    default: return FORMAT("%s%.0d%s%.0d", scalars[type->scalar], type->rows, type->rows > 0 ? "x" : "", type->columns);
    }
}

static const char *type_text(const SyntaxType *type) {
    return FORMAT("`%s%s%s`", specifier_text(type), arguments_text(type->arguments, false),
                  dimensions_text(type->dimensions));
}

static const char *list_text(SyntaxExpressionList expressions) {
    JOIN(text, expressions, " ", expression_text(*item));
    return text;
}

static const char *literal_text(const SyntaxExpression *expression) {
    ScalarKind scalar = expression->literal.scalar;
    const char *value = scalar >= SCALAR_LITERAL_FLOAT
                            ? FORMAT("%#.3g", expression->literal.real)
                            : FORMAT("%llu", (unsigned long long)expression->literal.integer);
    return FORMAT("%s%s", value, scalars[scalar]);
}

static const char *expression_text(const SyntaxExpression *expression) {
    if (expression == NULL)
        return "_";
    const char *left = expression_text(expression->left);
    const char *operation = operator_spelling(expression->operation);
    switch (expression->kind) {
    case SYNTAX_LITERAL: return literal_text(expression);
    case SYNTAX_STRING: return FORMAT("'%s'", expression->string);
    case SYNTAX_NAME: return name_text(expression->name);
    case SYNTAX_THIS: return "this";
    case SYNTAX_UNARY:
        return expression->operation >= OPERATOR_POST_INCREMENT ? FORMAT("(%s %s)", left, operation)
                                                                : FORMAT("(%s %s)", operation, left);
    case SYNTAX_BINARY: return FORMAT("(%s %s %s)", operation, left, expression_text(expression->right));
    case SYNTAX_ASSIGN: return FORMAT("(%s= %s %s)", operation, left, expression_text(expression->right));
    case SYNTAX_CONDITIONAL:
        return FORMAT("(? %s %s %s)", expression_text(expression->condition), left, expression_text(expression->right));
    case SYNTAX_MEMBER: return FORMAT("%s.%s", left, name_text(expression->name));
    case SYNTAX_INDEX: return FORMAT("%s[%s]", left, expression_text(expression->right));
    case SYNTAX_CALL: return FORMAT("%s(%s)", left, list_text(expression->arguments));
    case SYNTAX_CONSTRUCT: return FORMAT("%s(%s)", type_text(expression->type), list_text(expression->arguments));
    case SYNTAX_CAST: return FORMAT("(cast %s %s)", type_text(expression->type), left);
    case SYNTAX_SIZEOF: return FORMAT("(sizeof %s)", expression->type != NULL ? type_text(expression->type) : left);
    case SYNTAX_LIST: return FORMAT("{%s}", list_text(expression->arguments));
    default: return "error";
    }
}

static const char *attributes_text(SyntaxAttributes attributes) {
    JOIN(text, attributes, "", FORMAT("@%s(%s) ", item->name->text, list_text(item->arguments)));
    return text;
}

static const char *bare_statement_text(const SyntaxStatement *statement) {
    const char *value = statement->declaration != NULL ? declaration_text(statement->declaration)
                                                       : expression_text(statement->expression);
    const char *body = statement_text(statement->body);
    switch (statement->kind) {
    case SYNTAX_BLOCK: {
        JOIN(text, statement->statements, "; ", statement_text(*item));
        return FORMAT("{%s}", text);
    }
    case SYNTAX_IF: return FORMAT("(if %s %s %s)", value, body, statement_text(statement->otherwise));
    case SYNTAX_FOR:
        return FORMAT("(for %s %s %s %s)", statement_text(statement->initializer), value,
                      expression_text(statement->step), body);
    case SYNTAX_WHILE: return FORMAT("(while %s %s)", value, body);
    case SYNTAX_DO: return FORMAT("(do %s %s)", body, value);
    case SYNTAX_SWITCH: return FORMAT("(switch %s %s)", value, body);
    case SYNTAX_CASE: return FORMAT("case %s", value);
    case SYNTAX_BREAK: return "break";
    case SYNTAX_CONTINUE: return "continue";
    case SYNTAX_DISCARD: return "discard";
    case SYNTAX_RETURN: return FORMAT("return %s", value);
    default: return value;
    }
}

static const char *statement_text(const SyntaxStatement *statement) {
    return statement != NULL ? FORMAT("%s%s", attributes_text(statement->attributes), bare_statement_text(statement))
                             : "_";
}

static const char *annotations_text(const Annotations *annotations) {
    if (annotations == NULL)
        return "";
    JOIN(registers, annotations->registers, "",
         FORMAT(":%c%u/%u", item->register_class != 0 ? item->register_class : '_', item->number, item->space));
    return FORMAT("%s%s%s", annotations->semantic != NULL ? FORMAT(":%s", annotations->semantic->text) : "", registers,
                  annotations->has_pack_offset ? FORMAT(":+%u", annotations->pack_offset) : "");
}

static const char *declarator_text(const SyntaxDeclarator *declarator) {
    return FORMAT("%s%s%s%s%s", name_text(declarator->name), dimensions_text(declarator->dimensions),
                  annotations_text(declarator->annotations),
                  declarator->bit_width != NULL ? FORMAT(":bits %s", expression_text(declarator->bit_width)) : "",
                  declarator->initializer != NULL ? FORMAT("=%s", expression_text(declarator->initializer)) : "");
}

static const char *head_text(const SyntaxTemplateHead *head) {
    if (head == NULL)
        return "";
    JOIN(text, head->parameters, ",",
         FORMAT("%s%s=%s", item->value_type != NULL ? type_text(item->value_type) : "", item->name->text,
                argument_text(item->default_argument)));
    return FORMAT("%stemplate<%s> ", head_text(head->outer), text);
}

static const char *bare_declaration_text(const SyntaxDeclaration *declaration) {
    JOIN(declarators, declaration->declarators, ",", declarator_text(item));
    JOIN(members, declaration->members, "; ", declaration_text(*item));
    JOIN(bases, declaration->bases, "", type_text(*item));
    const char *type = declaration->type != NULL ? type_text(declaration->type) : "";
    const char *name = name_text(declaration->name);
    switch (declaration->kind) {
    case SYNTAX_TYPEDEF: return FORMAT("typedef %s%s", type, declarators);
    case SYNTAX_FUNCTION:
        return FORMAT("%s%s(%s)%s%s", type, declarators, members, declaration->is_const_method ? "const" : "",
                      statement_text(declaration->body));
    case SYNTAX_RECORD:
        return FORMAT("struct %s%s%s", name, bases, declaration->is_definition ? FORMAT("{%s}", members) : "");
    case SYNTAX_ENUM: return FORMAT("enum%s %s%s{%s}", declaration->is_scoped ? " class" : "", name, type, declarators);
    case SYNTAX_BUFFER:
        return FORMAT("%cbuffer %s{%s}", declaration->is_texture_buffer ? 't' : 'c', declarators, members);
    case SYNTAX_NAMESPACE: return FORMAT("namespace %s{%s}", name, members);
    case SYNTAX_USING_NAMESPACE: return FORMAT("using namespace %s", name);
    case SYNTAX_USING: return FORMAT("using %s", name);
    case SYNTAX_STATIC_ASSERT:
        return FORMAT("assert %s %s", expression_text(declaration->condition), declaration->message);
    default: return FORMAT("%s%s", type, declarators);
    }
}

static const char *declaration_text(const SyntaxDeclaration *declaration) {
    return FORMAT("%s%s%s", head_text(declaration->template_head), attributes_text(declaration->attributes),
                  bare_declaration_text(declaration));
}

const char *tree_of(const char *source) {
    const SyntaxUnit *unit = parsed(source);
    JOIN(text, unit->declarations, "; ", declaration_text(*item));
    return text;
}

const char *statements_of(const char *declarations, const char *body) {
    const SyntaxUnit *unit = parsed(FORMAT("%s\nvoid test() { %s }", declarations, body));
    JOIN(text, LIST_LAST(unit->declarations)->body->statements, "; ", statement_text(*item));
    return text;
}
