// Variables of every storage, fields, and cbuffers.
#include "sema/coherence.h"
#include "sema/constants.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/conversions.h"
#include "sema/expressions/expressions.h"

void describe_variable(Checker *checker, Variable *variable, const SyntaxDeclarator *declarator, QualifiedType type,
                       Storage storage) {
    type = resolve_declared_type(checker, type, declarator);
    *variable = (Variable){
        .name = declarator->name != NULL ? declarator->name->name : NULL,
        .location = declarator->location,
        .storage = storage,
        .type = type.type,
        // No variable is a reference: it holds a copy.
        .modifiers = type.modifiers & ~(type.modifiers & MODIFIER_REFERENCE ? QUALIFIERS : 0),
        .dependence = type.is_dependent ? DEPENDS_IN_TYPE : 0,
        .annotations = declarator->annotations != NULL ? declarator->annotations : &no_annotations,
        .scope = checker->scope,
        .order = ++checker->declaration_count,
    };
}

static bool is_constant_global(const Checker *checker, const Variable *variable) {
    return checker->language.dialect.constant_globals && (variable->modifiers & MODIFIER_CONST) &&
           checker->scope->kind == SCOPE_NAMESPACE && checker->buffer == NULL && !variable->type->holds_objects &&
           find_attribute(&variable->attributes, "vk::constant_id") == NULL;
}

static Storage storage_of(const Checker *checker, const Variable *variable) {
    if (variable->modifiers & MODIFIER_GROUPSHARED)
        return STORAGE_GROUPSHARED;
    bool is_static = (variable->modifiers & MODIFIER_STATIC) || variable->type->kind == TYPE_STRING;
    if (checker->scope->kind == SCOPE_RECORD && !is_static)
        return STORAGE_FIELD;
    if (is_foreign_variable(variable))
        return STORAGE_EXTERNAL;
    if (is_static || checker->scope->kind == SCOPE_TEMPLATE || is_constant_global(checker, variable))
        return STORAGE_STATIC;
    return checker->scope->kind == SCOPE_BLOCK ? STORAGE_LOCAL : STORAGE_EXTERNAL;
}

static void set_initializer(Checker *checker, Variable *variable, const SyntaxExpression *syntax, bool is_auto) {
    uint8_t outer_effects = checker->effects;
    bool was_unevaluated = checker->is_unevaluated;
    EarlyInitializer early = {.variable = variable};
    FunctionList *outer_callees = checker->early_callees;
    checker->effects = 0;
    checker->is_unevaluated = false;
    checker->early_callees = must_callees_wait(checker) ? &early.callees : NULL;
    uint8_t outer_dependence = watch_dependence(checker);
    Expression *value = is_auto ? make_concrete(checker, check_expression(checker, syntax))
                                : check_initializer(checker, syntax, variable->type);
    if (checker->dependence != 0 && (is_auto || (variable->modifiers & MODIFIER_CONST)))
        variable->dependence |= is_auto ? checker->dependence : DEPENDS_IN_VALUE;
    end_dependence(checker, outer_dependence, 0);
    checker->early_callees = outer_callees;
    // Statics are put in order at the end, once any has to be.
    if (must_callees_wait(checker) || (checker->postpones_bodies && variable->storage == STORAGE_STATIC))
        LIST_PUSH(checker->arena, checker->early_initializers, early);
    // The statics of the instances that it has brought about are initialized first.
    if (variable->storage == STORAGE_STATIC)
        variable->order = ++checker->declaration_count;
    variable->initializer_effects = checker->effects;
    checker->effects |= outer_effects;
    checker->is_unevaluated = was_unevaluated;
    check_coherence(checker, value, variable);
    if (is_auto || is_open_array(variable->type))
        variable->type = require_complete(checker, value->type, variable->location);
    Scalar constant;
    if (variable->storage != STORAGE_LOCAL && value->type->kind == TYPE_SCALAR && evaluate_leaf(value, 0, &constant))
        value = constant_expression(checker, value->type, constant, value->location);
    variable->initializer = is_error(value) ? NULL : value;
    if (variable->type->kind == TYPE_STRING)
        variable->modifiers |= MODIFIER_CONST;
}

static void check_missing_initializer(Checker *checker, Variable *variable, bool is_auto) {
    const Type *type = variable->type;
    bool is_member = checker->scope->kind == SCOPE_RECORD;
    if (is_auto)
        report_error(checker->context, variable->location, "an 'auto' variable needs an initializer");
    else if (is_open_array(type) && !is_member && !(variable->storage == STORAGE_EXTERNAL && type->holds_objects))
        report_error(checker->context, variable->location, "an array needs a size or an initializer");
}

static void set_bit_width(Checker *checker, Variable *field, const SyntaxExpression *syntax) {
    Expression *expression = check_expression(checker, syntax);
    const Type *type = field->type;
    int64_t width;
    if (is_error(expression) || type->kind == TYPE_ERROR)
        return;
    if (!checker->language.is_2021_or_later)
        report_error(checker->context, field->location, "bit-fields need HLSL 2021");
    else if ((type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) || is_float_scalar(type->scalar))
        report_error(checker->context, field->location, "a bit-field must be an integer, not '%s'",
                     describe(checker, type));
    else if (!evaluate_integer(expression, &width) || width < (field->name != NULL) ||
             width > scalar_infos[type->scalar].width)
        report_error(checker->context, expression->location, "a bit-field's width must be a constant from 1 to %u",
                     scalar_infos[type->scalar].width);
    else {
        field->is_bit_field = true;
        field->bit_width = (uint8_t)width;
    }
}

static void add_field(Checker *checker, Variable *field, const SyntaxDeclarator *declarator, bool is_auto) {
    if (is_auto)
        report_error(checker->context, field->location, "a field cannot be 'auto'");
    if (declarator->bit_width != NULL)
        set_bit_width(checker, field, declarator->bit_width);
    if (declarator->initializer != NULL)
        report_error(checker->context, field->location, "a field cannot have an initializer unless it is static");
    if (is_open_array(field->type) && !field->type->holds_objects)
        report_error(checker->context, field->location, "an array in a struct needs a size");
    LIST_PUSH(checker->arena, checker->scope->record->fields, field);
}

static void add_global(Checker *checker, Variable *variable) {
    bool is_resource =
        without_arrays(variable->type)->kind == TYPE_OBJECT && !is_plain_object(without_arrays(variable->type));
    if (variable->storage == STORAGE_EXTERNAL && checker->buffer != NULL && !is_resource) {
        variable->block = checker->buffer;
        LIST_PUSH(checker->arena, checker->buffer->type->record->fields, variable);
    } else {
        LIST_PUSH(checker->arena, checker->program->globals, variable);
    }
}

static Variable *declare_variable(Checker *checker, const SyntaxDeclarator *declarator, QualifiedType type,
                                  Attributes attributes, bool is_auto) {
    Variable *variable = ARENA_NEW(checker->arena, Variable);
    describe_variable(checker, variable, declarator, type, STORAGE_LOCAL);
    variable->attributes = attributes;
    variable->storage = storage_of(checker, variable);
    if (variable->storage != STORAGE_STATIC || checker->scope->kind != SCOPE_RECORD)
        variable->type = require_complete(checker, variable->type, variable->location);
    check_modifiers(checker, variable);
    check_attributes_of_variable(checker, variable);
    // Inside a variable template's initializer, the name still means the template.
    if (variable->name != NULL && checker->scope->kind != SCOPE_TEMPLATE)
        declare_symbol(checker, checker->scope, SYMBOL_VARIABLE, variable->name, variable->location)->variable =
            variable;
    if (variable->storage == STORAGE_FIELD) {
        add_field(checker, variable, declarator, is_auto);
        return variable;
    }
    if (declarator->initializer != NULL)
        set_initializer(checker, variable, declarator->initializer, is_auto);
    else
        check_missing_initializer(checker, variable, is_auto);
    if (variable->storage != STORAGE_LOCAL)
        add_global(checker, variable);
    return variable;
}

void define_static_member(Checker *checker, const SyntaxDeclaration *syntax, const SyntaxDeclarator *declarator) {
    const Name *name = declarator->name->name;
    const Symbol *symbol = find_own_symbol(checker, past_templates(checker->scope), name);
    if (symbol == NULL || symbol->kind != SYMBOL_VARIABLE || symbol->variable->storage == STORAGE_FIELD) {
        report_error(checker->context, declarator->location, "'%s' is not a static member", name->text);
    } else if (declarator->initializer != NULL && symbol->variable->initializer != NULL) {
        report_redefinition(checker, name, declarator->location, symbol->location);
    } else if (declarator->initializer != NULL) {
        Variable *variable = symbol->variable;
        if (is_open_array(variable->type))
            variable->type = resolve_declared_type(checker, resolve_type(checker, syntax->type), declarator).type;
        set_initializer(checker, variable, declarator->initializer, false);
    }
}

static void define_qualified(Checker *checker, const SyntaxDeclaration *syntax, const SyntaxDeclarator *declarator) {
    Scope *outer = checker->scope, *home = resolve_scope(checker, declarator->name->qualifier);
    if (home == NULL)
        return;
    checker->scope = reopen_scope(checker, home);
    define_static_member(checker, syntax, declarator);
    checker->scope = outer;
}

static QualifiedType type_of_variables(Checker *checker, const SyntaxType *syntax) {
    return syntax->kind == SYNTAX_TYPE_AUTO ? (QualifiedType){.type = &error_type, .modifiers = syntax->modifiers}
                                            : resolve_type(checker, syntax);
}

Variable *declare_variable_instance(Checker *checker, const SyntaxDeclaration *syntax) {
    QualifiedType type = type_of_variables(checker, syntax->type);
    return declare_variable(checker, &syntax->declarators.items[0], type,
                            check_attributes(checker, &syntax->attributes, ON_GLOBAL),
                            syntax->type->kind == SYNTAX_TYPE_AUTO);
}

static Subject subject_of(const Checker *checker, const SyntaxDeclaration *syntax) {
    if (syntax->declarators.count == 0)
        return ON_TYPE;
    if (checker->scope->kind == SCOPE_RECORD && !(syntax->type->modifiers & MODIFIER_STATIC))
        return ON_FIELD;
    return checker->scope->kind == SCOPE_BLOCK ? ON_LOCAL : ON_GLOBAL;
}

void declare_variables(Checker *checker, const SyntaxDeclaration *syntax, VariableList *locals) {
    bool is_auto = syntax->type->kind == SYNTAX_TYPE_AUTO;
    QualifiedType type = type_of_variables(checker, syntax->type);
    Attributes attributes = check_attributes(checker, &syntax->attributes, subject_of(checker, syntax));
    FOR_EACH(declarator, syntax->declarators) {
        if (declarator->name != NULL && declarator->name->qualifier != NULL) {
            define_qualified(checker, syntax, declarator);
            continue;
        }
        Variable *variable = declare_variable(checker, declarator, type, attributes, is_auto);
        if (locals != NULL)
            LIST_PUSH(checker->arena, *locals, variable);
    }
}

void declare_buffer(Checker *checker, const SyntaxDeclaration *syntax) {
    if (checker->scope->kind != SCOPE_NAMESPACE) {
        report_error(checker->context, syntax->location, "a cbuffer or tbuffer must be declared at global scope");
        return;
    }
    const SyntaxDeclarator *declarator = &syntax->declarators.items[0];
    Record *record =
        create_record(checker->context, declarator->name ? declarator->name->name : NULL, syntax->location);
    Variable *buffer = ARENA_NEW(checker->arena, Variable), *outer = checker->buffer;
    describe_variable(checker, buffer, declarator,
                      (QualifiedType){.type = record->type, .modifiers = syntax->type ? syntax->type->modifiers : 0},
                      syntax->is_texture_buffer ? STORAGE_TBUFFER : STORAGE_CBUFFER);
    buffer->attributes = check_attributes(checker, &syntax->attributes, ON_BUFFER);
    checker->buffer = buffer;
    FOR_EACH(member, syntax->members)
        check_declaration(checker, *member);
    checker->buffer = outer;
    complete_record(checker->context, record);
    LIST_PUSH(checker->arena, checker->program->globals, buffer);
}
