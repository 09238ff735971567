// Defines structs, with their base classes, and enums.
#include "sema/records.h"

#include "sema/constants.h"
#include "sema/declarations.h"
#include "sema/expressions.h"

static void open_record_scope(Checker *checker, Record *record, Scope *parent) {
    record->scope = new_scope(checker, SCOPE_RECORD, parent);
    record->scope->record = record;
    record->scope->name = record->name;
}

static void add_base(Checker *checker, Record *record, const SyntaxType *syntax) {
    const Type *base = require_complete(checker, resolve_type(checker, syntax).type, syntax->location);
    if (base->kind == TYPE_STRUCT) {
        LIST_PUSH(checker->arena, record->scope->included, record_scope(checker, base->record));
        add_plain_field(checker->context, record, NULL, base)->is_base = true;
    } else if (base->kind != TYPE_ERROR) {
        report_error(checker->context, syntax->location, "a base must be a struct, not '%s'", describe(checker, base));
    }
}

void define_struct(Checker *checker, Record *record, const SyntaxDeclaration *syntax, Scope *parent) {
    Scope *outer = checker->scope;
    Variable *outer_buffer = checker->buffer;
    open_record_scope(checker, record, parent);
    checker->scope = parent;
    checker->buffer = NULL;
    record->attributes = check_attributes(checker, &syntax->attributes);
    FOR_EACH(base, syntax->bases)
        add_base(checker, record, *base);
    checker->scope = record->scope;
    if (record->name != NULL)
        add_symbol(checker, record->scope, SYMBOL_TYPE, record->name, record->location)->type = record->type;
    FOR_EACH(member, syntax->members)
        check_declaration(checker, *member);
    checker->scope = outer;
    checker->buffer = outer_buffer;
    complete_record(checker->context, record);
}

static ScalarKind underlying_scalar(Checker *checker, const SyntaxType *syntax) {
    const Type *type = syntax != NULL ? resolve_type(checker, syntax).type : &error_type;
    if (type->kind == TYPE_SCALAR && !is_float_scalar(type->scalar))
        return type->scalar;
    if (type->kind != TYPE_ERROR)
        report_error(checker->context, syntax->location, "an enum's type must be an integer, not '%s'",
                     describe(checker, type));
    return SCALAR_INT;
}

static void declare_enumerator(Checker *checker, Scope *scope, const SyntaxDeclarator *declarator, const Type *type,
                               Scalar value) {
    Symbol *symbol = declare_symbol(checker, scope, SYMBOL_CONSTANT, declarator->name->name, declarator->location);
    symbol->type = type;
    symbol->constant = value;
}

static void define_enum(Checker *checker, Record *record, const SyntaxDeclaration *syntax) {
    ScalarKind scalar = underlying_scalar(checker, syntax->type);
    record->own_type =
        (Type){.kind = TYPE_ENUM, .scalar = scalar, .rows = 1, .columns = 1, .leaf_count = 1, .record = record};
    Scope *outer = checker->scope;
    open_record_scope(checker, record, outer);
    checker->scope = record->scope;
    Scalar value = {.integer = 0};
    FOR_EACH(declarator, syntax->declarators) {
        if (declarator->initializer != NULL) {
            Expression *given = check_expression(checker, declarator->initializer);
            if (!is_error(given) && (is_float_scalar(given->type->scalar) || !evaluate_integer(given, &value.integer)))
                report_error(checker->context, given->location, "enumerator's value is not a constant integer");
        }
        value = convert_scalar(value, SCALAR_INT64, scalar);
        declare_enumerator(checker, record->scope, declarator, record->type, value);
        if (!syntax->is_scoped)
            declare_enumerator(checker, outer, declarator, record->type, value);
        value.integer = (int64_t)((uint64_t)value.integer + 1);
    }
    checker->scope = outer;
    // Set last, since the enumerators of even a scoped enum are plain integers inside its braces.
    record->is_scoped_enum = syntax->is_scoped;
    record->is_complete = syntax->declarators.count > 0;
}

static Record *find_or_add_record(Checker *checker, const SyntaxDeclaration *syntax, Scope *home) {
    const Name *name = syntax->name != NULL ? syntax->name->name : NULL;
    const Symbol *previous = name != NULL ? find_own_symbol(checker, home, name) : NULL;
    TypeKind kind = syntax->kind == SYNTAX_ENUM ? TYPE_ENUM : TYPE_STRUCT;
    if (previous != NULL && previous->kind == SYMBOL_TYPE && previous->type->kind == kind) {
        Record *record = previous->type->record;
        bool is_defined = kind == TYPE_ENUM ? record->is_complete : record->scope != NULL;
        if (!is_defined || (kind == TYPE_STRUCT && !syntax->is_definition))
            return record;
    }
    Record *record = create_record(checker->context, name, syntax->location);
    if (name != NULL)
        declare_symbol(checker, home, SYMBOL_TYPE, name, syntax->name->location)->type = record->type;
    return record;
}

const Type *declare_record(Checker *checker, const SyntaxDeclaration *syntax) {
    const SyntaxName *qualifier = syntax->name != NULL ? syntax->name->qualifier : NULL;
    Scope *home = qualifier != NULL ? resolve_scope(checker, qualifier) : checker->scope;
    if (home == NULL)
        return &error_type;
    Record *record = find_or_add_record(checker, syntax, home);
    if (syntax->kind == SYNTAX_ENUM)
        define_enum(checker, record, syntax);
    else if (syntax->is_definition)
        define_struct(checker, record, syntax, home);
    return record->type;
}
