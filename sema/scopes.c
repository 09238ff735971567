// Declares names and looks them up.
#include "sema/scopes.h"

#include "base/limits.h"
#include "sema/builtins/builtins.h"
#include "sema/type_syntax.h"

// Most scopes are blocks with a few names, for which a list is faster than a map.
enum { MOST_UNINDEXED_SYMBOLS = 8 };

Scope *new_scope(Checker *checker, ScopeKind kind, Scope *parent) {
    Scope *scope = ARENA_NEW(checker->arena, Scope);
    scope->kind = kind;
    scope->id = ++checker->scope_count;
    scope->parent = parent;
    return scope;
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

Symbol *add_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location) {
    count_creation(checker, STEPS_OF_NAME, location);
    Symbol *symbol = ARENA_NEW(checker->arena, Symbol);
    *symbol = (Symbol){.kind = kind, .name = name, .location = location, .owner = scope, .next = scope->symbols};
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

static bool names_type(SymbolKind kind) {
    return kind >= SYMBOL_TYPE;
}

Symbol *declare_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location) {
    Symbol *previous = find_own_symbol(checker, scope, name);
    if (previous != NULL && kind == SYMBOL_TYPE && !names_type(previous->kind) && previous->hidden == NULL) {
        previous->hidden = ARENA_NEW(checker->arena, Symbol);
        *previous->hidden = (Symbol){.kind = kind, .name = name, .location = location, .owner = scope};
        return previous->hidden;
    }
    Symbol *symbol = add_symbol(checker, scope, kind, name, location);
    if (previous != NULL && previous->kind == SYMBOL_TYPE && !names_type(kind))
        symbol->hidden = previous;
    else if (previous != NULL && !previous->may_be_redeclared &&
             !(scope->kind == SCOPE_RECORD && checker->options->dialect.loose_declarations))
        report_redefinition(checker, name, location, previous->location);
    return symbol;
}

// Returns whether a search should go on into the scopes that this one includes. Depth zero starts a new search.
static bool enter_included(const Checker *checker, Scope *scope, uint32_t depth) {
    if (scope->included.count == 0)
        return false;
    if (depth > LIMIT_NESTING)
        report_fatal(checker->context, scope->using_location,
                     "using directives are chained deeper than the limit of %d", LIMIT_NESTING);
    take_steps(checker, (uint64_t)scope->included.count * STEPS_OF_CANDIDATE);
    checker->global_scope->search_count += depth == 0;
    bool is_new = scope->last_search != checker->global_scope->search_count;
    scope->last_search = checker->global_scope->search_count;
    return is_new;
}

static Symbol *search_symbol(const Checker *checker, Scope *scope, const Name *name, Wanted wanted, uint32_t depth) {
    Symbol *symbol = find_own_symbol(checker, scope, name);
    if (symbol != NULL && wanted == WANT_TYPE && !names_type(symbol->kind))
        symbol = symbol->hidden;
    if (symbol != NULL || !enter_included(checker, scope, depth))
        return symbol;
    for (uint32_t i = 0; i < scope->included.count && symbol == NULL; i++)
        symbol = search_symbol(checker, scope->included.items[i], name, wanted, depth + 1);
    return symbol;
}

Symbol *find_member_symbol(const Checker *checker, Scope *scope, const Name *name, Wanted wanted) {
    return search_symbol(checker, scope, name, wanted, 0);
}

static bool has_overload(const Overloads *overloads, Overload wanted) {
    FOR_EACH(overload, *overloads) {
        if (overload->function == wanted.function && overload->template == wanted.template)
            return true;
    }
    return false;
}

static void search_overloads(Checker *checker, Scope *scope, const Name *name, Overloads *overloads, uint32_t depth) {
    const Symbol *symbol = find_own_symbol(checker, scope, name);
    if (symbol != NULL && symbol->kind == SYMBOL_FUNCTIONS) {
        if (overloads->count == 0) {
            // The usual case shares the symbol's list. Without spare capacity, adding to it makes a copy.
            *overloads = symbol->overloads;
            overloads->capacity = overloads->count;
        } else if (overloads->items != symbol->overloads.items || overloads->count != symbol->overloads.count) {
            FOR_EACH(overload, symbol->overloads) {
                take_steps(checker, (uint64_t)overloads->count * STEPS_OF_CANDIDATE);
                if (!has_overload(overloads, *overload))
                    LIST_PUSH(checker->arena, *overloads, *overload);
            }
        }
    }
    // A method hides those of the base classes.
    if ((symbol != NULL && scope->kind == SCOPE_RECORD) || !enter_included(checker, scope, depth))
        return;
    FOR_EACH(included, scope->included)
        search_overloads(checker, *included, name, overloads, depth + 1);
}

void collect_overloads(Checker *checker, Scope *scope, const Name *name, Overloads *overloads) {
    search_overloads(checker, scope, name, overloads, 0);
}

Lookup look_up_name(Checker *checker, const SyntaxName *name, Wanted wanted) {
    if (name->qualifier == NULL && !name->is_global) {
        for (Scope *scope = checker->scope; scope != NULL; scope = scope->parent) {
            Symbol *symbol = find_member_symbol(checker, scope, name->name, wanted);
            if (symbol != NULL)
                return (Lookup){.symbol = symbol, .scope = scope, .may_be_builtin = true};
            if (scope == checker->vulkan_scope && is_intrinsic(checker, name->name, true))
                return (Lookup){.may_be_builtin = true, .is_vulkan = true};
        }
        return (Lookup){.may_be_builtin = true};
    }
    Scope *scope = name->qualifier == NULL ? checker->global_scope : resolve_scope(checker, name->qualifier);
    if (scope == NULL)
        return (Lookup){.is_error = true};
    return (Lookup){.symbol = find_member_symbol(checker, scope, name->name, wanted),
                    .scope = scope,
                    .may_be_builtin = scope == checker->global_scope || scope == checker->vulkan_scope,
                    .is_vulkan = scope == checker->vulkan_scope};
}

Scope *resolve_scope(Checker *checker, const SyntaxName *name) {
    Lookup lookup = look_up_name(checker, name, WANT_TYPE);
    if (lookup.symbol != NULL && lookup.symbol->kind == SYMBOL_NAMESPACE)
        return lookup.symbol->namespace;
    const Type *type = type_of_lookup(checker, name, &lookup).type;
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_ENUM)
        return record_scope(checker, type->record);
    if (type->kind != TYPE_ERROR)
        report_error(checker->context, name->location, "'%s' is not a struct, an enum or a namespace",
                     describe(checker, type));
    return NULL;
}

void suggest_members(const Scope *scope, Suggestion *suggestion) {
    for (const Symbol *symbol = scope->symbols; symbol != NULL; symbol = symbol->next)
        suggestion_consider(suggestion, symbol->name->text);
    if (scope->kind == SCOPE_RECORD) {
        FOR_EACH(base, scope->included)
            suggest_members(*base, suggestion);
    }
}

const char *suggestion_text(Checker *checker, const Suggestion *suggestion) {
    return suggestion->best == NULL ? "" : arena_format(checker->arena, "; did you mean '%s'?", suggestion->best);
}

void report_undeclared(Checker *checker, const SyntaxName *name, const Lookup *lookup, const char *what) {
    if (lookup->is_error)
        return;
    Suggestion suggestion = {.wanted = name->name->text};
    if (lookup->scope != NULL && lookup->scope->name != NULL) {
        suggest_members(lookup->scope, &suggestion);
        report_error(checker->context, name->location, "no member named '%s' in '%s'%s", name->name->text,
                     lookup->scope->name->text, suggestion_text(checker, &suggestion));
        return;
    }
    for (const Scope *scope = checker->scope; scope != NULL; scope = scope->parent)
        suggest_members(scope, &suggestion);
    suggest_intrinsics(&suggestion);
    report_error(checker->context, name->location, "use of undeclared %s '%s'%s", what, name->name->text,
                 suggestion_text(checker, &suggestion));
}

const char *qualified_name(Arena *arena, const Scope *scope, const Name *name) {
    const char *text = name->text;
    for (; scope != NULL && scope->kind != SCOPE_BLOCK; scope = scope->parent) {
        if (scope->name != NULL)
            text = arena_format(arena, "%s::%s", scope->name->text, text);
    }
    return text;
}

const Scope *record_home(const Record *record) {
    return record->scope == NULL ? NULL : record->scope->parent;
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
