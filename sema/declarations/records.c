// Defines structs, with their base classes, and enums.
#include "sema/declarations/records.h"

#include "base/limits.h"
#include "sema/constants.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/expressions.h"

Record *create_record(Context *context, const Name *name, SourceLocation location) {
    Record *record = ARENA_NEW(context->type_arena, Record);
    *record = (Record){.name = name, .location = location, .type = &record->own_type, .extent = {0, 1}};
    record->own_type = (Type){.kind = TYPE_STRUCT, .record = record};
    return record;
}

Variable *add_plain_field(Context *context, Record *record, const Name *name, const Type *type) {
    Variable *field = ARENA_NEW(context->type_arena, Variable);
    *field = (Variable){.name = name,
                        .location = record->location,
                        .storage = STORAGE_FIELD,
                        .type = type,
                        .annotations = &no_annotations,
                        .scope = record->scope};
    LIST_PUSH(context->type_arena, record->fields, field);
    return field;
}

// Of the integer that holds a bit-field.
static ScalarKind storage_of(const Variable *field) {
    return field->type->scalar == SCALAR_BOOL ? SCALAR_UINT : field->type->scalar;
}

// A bit-field joins the one before it if both have one type and the integer has room. Under DXC, unlike in C, so does
// one of width zero.
static bool shares_integer(const Variable *previous, const Variable *field) {
    if (previous == NULL || !previous->is_bit_field || !field->is_bit_field)
        return false;
    return storage_of(field) == storage_of(previous) &&
           (uint32_t)(previous->bit_offset + previous->bit_width + field->bit_width) <=
               scalar_infos[storage_of(field)].width;
}

// What stands for the field among the record's members.
static Variable *member_for(Context *context, Variable *field) {
    if (!field->is_bit_field || field->type->scalar != SCALAR_BOOL)
        return field;
    Variable *member = arena_copy(context->type_arena, field, sizeof *field);
    member->type = scalar_type(SCALAR_UINT);
    return member;
}

void complete_record(Context *context, Record *record) {
    assert(!record->is_complete);
    uint64_t leaf_count = 0, member_total = 0;
    const Variable *previous = NULL;
    FOR_EACH(each, record->fields) {
        Variable *field = *each;
        bool shares = shares_integer(previous, field);
        field->member = record->members.count - shares;
        field->first_leaf = (uint32_t)leaf_count;
        if (shares)
            field->bit_offset = previous->bit_offset + previous->bit_width;
        else
            LIST_PUSH(context->type_arena, record->members, member_for(context, field));
        leaf_count += field->type->leaf_count;
        const Type *element = without_arrays(field->type);
        member_total += 1 + (element->kind == TYPE_STRUCT ? element->record->member_total : 0);
        record->holds_bit_fields |=
            field->is_bit_field || (element->kind == TYPE_STRUCT && element->record->holds_bit_fields);
        record->own_type.holds_specialized |= field->type->holds_specialized;
        record->own_type.holds_objects |= field->type->holds_objects;
        if (type_depth(field->type) >= record->depth)
            record->depth = type_depth(field->type) + 1;
        previous = field;
    }
    if (leaf_count > LIMIT_TYPE_SCALARS)
        report_fatal(context, record->location, "struct holds more than the limit of %d scalars", LIMIT_TYPE_SCALARS);
    if (record->depth > LIMIT_TYPE_DEPTH)
        report_fatal(context, record->location, "types are nested deeper than the limit of %d", LIMIT_TYPE_DEPTH);
    if (member_total > LIMIT_TYPE_MEMBERS)
        report_fatal(context, record->location, "struct and the structs in it have more than the limit of %d members",
                     LIMIT_TYPE_MEMBERS);
    record->member_total = (uint32_t)member_total;
    record->extent = extent_of_members(record);
    record->own_type.leaf_count = (uint32_t)leaf_count;
    record->is_complete = true;
}

static void add_base(Checker *checker, Record *record, const SyntaxType *syntax) {
    QualifiedType written = resolve_type(checker, syntax);
    const Type *base = require_complete(checker, written.type, syntax->location);
    if (base->kind == TYPE_STRUCT) {
        LIST_PUSH(checker->arena, record->scope->included,
                  (Included){.scope = record_scope(checker, base->record), .is_dependent = written.is_dependent});
        add_plain_field(checker->context, record, NULL, base)->is_base = true;
    } else if (base->kind != TYPE_ERROR) {
        report_error(checker->context, syntax->location, "a base must be a struct, not '%s'", describe(checker, base));
    }
}

void define_struct(Checker *checker, Record *record, const SyntaxDeclaration *syntax, Scope *parent) {
    Scope *outer = checker->scope;
    Variable *outer_buffer = checker->buffer;
    checker->depth++;
    open_record_scope(checker, record, parent);
    checker->scope = parent;
    checker->buffer = NULL;
    record->attributes = check_attributes(checker, &syntax->attributes, ON_TYPE);
    FOR_EACH(base, syntax->bases)
        add_base(checker, record, *base);
    checker->scope = record->scope;
    if (record->name != NULL)
        add_symbol(checker, record->scope, SYMBOL_TYPE, record->name, record->location)->type = record->type;
    FOR_EACH(member, syntax->members)
        check_declaration(checker, *member);
    checker->scope = outer;
    checker->buffer = outer_buffer;
    checker->depth--;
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
        bool is_defined = kind == TYPE_ENUM ? record->is_complete : record->scope != NULL || record->postponed != NULL;
        if (!is_defined || (kind == TYPE_STRUCT && !syntax->is_definition))
            return record;
    }
    Record *record = create_record(checker->context, name, syntax->location);
    record->home = home;
    if (name != NULL)
        declare_symbol(checker, home, SYMBOL_TYPE, name, syntax->name->location)->type = record->type;
    return record;
}

const Type *announce_struct(Checker *checker, const SyntaxName *name) {
    Scope *home = enclosing_namespace(checker->scope);
    // It may be declared already, past the horizon.
    Symbol *later = find_own_symbol(checker, home, name->name);
    if (later != NULL && later->kind == SYMBOL_TYPE) {
        later->order = current_horizon(checker);
        return later->type;
    }
    Record *record = create_record(checker->context, name->name, name->location);
    record->home = home;
    declare_symbol(checker, home, SYMBOL_TYPE, name->name, name->location)->type = record->type;
    return record->type;
}

const Type *declare_record(Checker *checker, const SyntaxDeclaration *syntax) {
    const SyntaxName *qualifier = syntax->name != NULL ? syntax->name->qualifier : NULL;
    Scope *home = qualifier != NULL ? resolve_scope(checker, qualifier) : checker->scope;
    if (home == NULL)
        return &error_type;
    Record *record = find_or_add_record(checker, syntax, home);
    if (syntax->kind == SYNTAX_ENUM)
        define_enum(checker, record, syntax);
    else if (syntax->is_definition && home->kind == SCOPE_RECORD && home->is_instance && record->name != NULL)
        record->postponed =
            arena_copy(checker->arena, &(Postponed){.syntax = syntax, .scope = home}, sizeof(Postponed));
    else if (syntax->is_definition)
        define_struct(checker, record, syntax, reopen_scope(checker, home));
    return record->type;
}
