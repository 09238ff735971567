// Opens scopes and declares names in them.
#include "sema/scopes.h"

// Most scopes are blocks with a few names, for which a list is faster than a map.
enum { MOST_UNINDEXED_SYMBOLS = 8 };

Scope *new_scope(Checker *checker, ScopeKind kind, Scope *parent) {
    Scope *scope = ARENA_NEW(checker->arena, Scope);
    scope->kind = kind;
    scope->id = ++checker->scope_count;
    scope->parent = parent;
    scope->horizon = NO_HORIZON;
    if (parent != NULL) {
        scope->depth = parent->depth + 1;
        scope->horizon = parent->horizon;
        scope->is_instance = parent->is_instance;
    }
    return scope;
}

Scope *scope_with_horizon(Checker *checker, Scope *parent, uint32_t horizon) {
    Scope *scope = new_scope(checker, SCOPE_TEMPLATE, parent);
    scope->horizon = horizon;
    return scope;
}

Scope *reopen_scope(Checker *checker, Scope *home) {
    return home->horizon == checker->scope->horizon ? home
                                                    : scope_with_horizon(checker, home, current_horizon(checker));
}

const Scope *past_templates(const Scope *scope) {
    return scope->kind == SCOPE_TEMPLATE ? past_templates(scope->parent) : scope;
}

Scope *enclosing_namespace(Scope *scope) {
    while (scope->kind != SCOPE_NAMESPACE)
        scope = scope->parent;
    return scope;
}

uint32_t current_horizon(const Checker *checker) {
    return checker->scope->horizon != NO_HORIZON ? checker->scope->horizon : checker->declaration_count;
}

uint32_t next_order(Checker *checker) {
    checker->declaration_count++;
    return current_horizon(checker);
}

static uint64_t symbol_key(const Scope *scope, const Name *name) {
    return (uint64_t)scope->id << 32 | name->id;
}

Symbol *find_own_symbol(const Checker *checker, const Scope *scope, const Name *name) {
    if (scope->symbol_count > MOST_UNINDEXED_SYMBOLS)
        return map_find(&checker->symbols, symbol_key(scope, name));
    Symbol *symbol = scope->symbols;
    while (symbol != NULL && symbol->name != name)
        symbol = symbol->next;
    return symbol;
}

static void index_all_symbols(Checker *checker, const Scope *scope) {
    for (Symbol *symbol = scope->symbols; symbol != NULL; symbol = symbol->next) {
        void **slot = map_slot(&checker->symbols, checker->arena, symbol_key(scope, symbol->name));
        if (*slot == NULL)
            *slot = symbol;
    }
}

static Symbol *new_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location) {
    count_creation(checker, STEPS_OF_NAME, location);
    Symbol *symbol = ARENA_NEW(checker->arena, Symbol);
    *symbol = (Symbol){.kind = kind,
                       .name = name,
                       .location = location,
                       .owner = scope,
                       .order = next_order(checker),
                       .dependence = scope->is_instance ? DEPENDS_IN_TYPE : 0};
    return symbol;
}

Symbol *add_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location) {
    Symbol *symbol = new_symbol(checker, scope, kind, name, location);
    symbol->next = scope->symbols;
    scope->symbols = symbol;
    if (++scope->symbol_count == MOST_UNINDEXED_SYMBOLS + 1)
        index_all_symbols(checker, scope);
    else if (scope->symbol_count > MOST_UNINDEXED_SYMBOLS)
        *map_slot(&checker->symbols, checker->arena, symbol_key(scope, name)) = symbol;
    return symbol;
}

void report_redefinition(Checker *checker, const Name *name, SourceLocation location, SourceLocation previous) {
    report_error(checker->context, location, "redefinition of '%s'", name->text);
    report_note(checker->context, previous, "previous definition is here");
}

Symbol *declare_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location) {
    Symbol *previous = find_own_symbol(checker, scope, name);
    if (previous != NULL && kind == SYMBOL_TYPE && !names_type(previous->kind) && previous->hidden == NULL)
        return previous->hidden = new_symbol(checker, scope, kind, name, location);
    Symbol *symbol = add_symbol(checker, scope, kind, name, location);
    if (previous != NULL && previous->kind == SYMBOL_TYPE && !names_type(kind))
        symbol->hidden = previous;
    else if (previous != NULL && !previous->may_be_redeclared &&
             !(scope->kind == SCOPE_RECORD && checker->language.dialect.loose_declarations))
        report_redefinition(checker, name, location, previous->location);
    return symbol;
}

void copy_symbol(Checker *checker, Scope *scope, const Symbol *original, SourceLocation location) {
    const Symbol *previous = find_own_symbol(checker, scope, original->name);
    Symbol *copy = add_symbol(checker, scope, original->kind, original->name, location);
    Symbol added = *copy;
    *copy = *original;
    copy->next = added.next;
    copy->order = previous != NULL ? previous->order : added.order;
    copy->dependence = added.dependence;
}

void add_overload(Checker *checker, Symbol *symbol, Overload overload) {
    overload.order = next_order(checker);
    LIST_PUSH(checker->arena, symbol->overloads, overload);
}

const char *qualified_name(Arena *arena, const Scope *scope, const Name *name) {
    const char *text = name->text;
    for (; scope != NULL && scope->kind != SCOPE_BLOCK; scope = scope->parent) {
        if (scope->name != NULL)
            text = arena_format(arena, "%s::%s", scope->name->text, text);
    }
    return text;
}

void open_record_scope(Checker *checker, Record *record, Scope *parent) {
    record->scope = new_scope(checker, SCOPE_RECORD, parent);
    record->scope->record = record;
    record->scope->name = record->name;
}

Scope *record_scope(Checker *checker, Record *record) {
    if (record->scope != NULL)
        return record->scope;
    // A built-in struct comes without one.
    open_record_scope(checker, record, NULL);
    FOR_EACH(field, record->fields)
        add_symbol(checker, record->scope, SYMBOL_VARIABLE, (*field)->name, record->location)->variable = *field;
    return record->scope;
}
