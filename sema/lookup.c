// Looks names up, by C++'s rules.
#include "base/limits.h"
#include "sema/builtins/builtins.h"
#include "sema/declarations/type_syntax.h"
#include "sema/scopes.h"

typedef struct Search {
    Checker *checker;
    const Name *name;
    Wanted wanted;
    uint32_t horizon;
    Overloads *overloads; // if set, functions are collected here, and other symbols of a namespace are passed over
    Symbol *symbol;
    const Symbol *rival; // of another namespace, and as near
} Search;

bool has_overload(const Overloads *overloads, const Overload *wanted) {
    FOR_EACH(overload, *overloads) {
        if (overload->function == wanted->function && overload->template == wanted->template)
            return true;
    }
    return false;
}

static void add_overloads(Checker *checker, const Symbol *symbol, uint32_t horizon, Overloads *overloads) {
    Overloads visible = symbol->overloads;
    while (visible.count > 0 && LIST_LAST(visible).order > horizon)
        visible.count--;
    take_steps(checker, (uint64_t)(symbol->overloads.count - visible.count) * STEPS_OF_CANDIDATE);
    if (overloads->count == 0 || (overloads->items == visible.items && overloads->count <= visible.count)) {
        // The usual case shares the symbol's list. Without spare capacity, adding to it makes a copy.
        *overloads = (Overloads){visible.items, visible.count, visible.count};
        return;
    }
    FOR_EACH(overload, visible) {
        take_steps(checker, (uint64_t)overloads->count * STEPS_OF_CANDIDATE);
        if (!has_overload(overloads, overload))
            LIST_PUSH(checker->arena, *overloads, *overload);
    }
}

// A struct's members see each other wherever they stand, and a block is checked in order.
static uint32_t horizon_in(const Search *search, const Scope *scope) {
    return scope->kind == SCOPE_NAMESPACE ? search->horizon : NO_HORIZON;
}

// A `using` declaration copies its symbol, and functions are told apart when they are called.
static bool are_rivals(const Symbol *one, const Symbol *other) {
    if (one->kind == other->kind &&
        (one->kind == SYMBOL_FUNCTIONS || (one->kind == SYMBOL_TYPE && one->type == other->type)))
        return false;
    return one->owner != other->owner;
}

// Returns whether the scope has the name, which then hides those of the scopes that it includes.
static bool search_own(Search *search, const Scope *scope) {
    Symbol *symbol = find_own_symbol(search->checker, scope, search->name);
    if (symbol == NULL)
        return false;
    uint32_t horizon = horizon_in(search, scope);
    if (symbol->order > horizon || (search->wanted == WANT_TYPE && !names_type(symbol->kind)))
        symbol = symbol->hidden;
    if (symbol == NULL || symbol->order > horizon)
        return false;
    if (search->symbol == NULL)
        search->symbol = symbol;
    else if (scope->kind == SCOPE_NAMESPACE && are_rivals(search->symbol, symbol))
        search->rival = symbol;
    if (search->overloads != NULL && symbol->kind == SYMBOL_FUNCTIONS)
        add_overloads(search->checker, symbol, horizon, search->overloads);
    return true;
}

static bool is_satisfied(const Search *search) {
    return search->overloads != NULL ? search->overloads->count > 0 : search->symbol != NULL;
}

// Returns whether a search should go on into the scopes that this one includes: it visits each once.
static bool enter_included(const Checker *checker, Scope *scope, uint32_t depth) {
    if (scope->included.count == 0 || scope->last_search == checker->search_count)
        return false;
    if (depth > LIMIT_NESTING)
        report_fatal(checker->context, scope->using_location,
                     "using directives are chained deeper than the limit of %d", LIMIT_NESTING);
    take_steps(checker, (uint64_t)scope->included.count * STEPS_OF_CANDIDATE);
    scope->last_search = checker->search_count;
    return true;
}

typedef enum Bases { ALL_BASES, INDEPENDENT_BASES } Bases;

static void search_members(Search *search, Scope *scope, Bases bases, uint32_t depth) {
    if (search_own(search, scope) || !enter_included(search->checker, scope, depth))
        return;
    FOR_EACH(included, scope->included) {
        if (included->order <= horizon_in(search, scope) && !(included->is_dependent && bases == INDEPENDENT_BASES) &&
            (search->overloads != NULL || search->symbol == NULL || scope->kind == SCOPE_NAMESPACE))
            search_members(search, included->scope, ALL_BASES, depth + 1);
    }
}

static Search begin_search(Checker *checker, const Name *name, Wanted wanted, Overloads *overloads) {
    checker->search_count++;
    return (Search){checker, name, wanted, checker->scope->horizon, overloads, NULL, NULL};
}

Symbol *find_member_symbol(Checker *checker, Scope *scope, const Name *name, Wanted wanted) {
    Search search = begin_search(checker, name, wanted, NULL);
    search_members(&search, scope, ALL_BASES, 0);
    return search.symbol;
}

void collect_overloads(Checker *checker, Scope *scope, const Name *name, Overloads *overloads) {
    Search search = begin_search(checker, name, WANT_ANYTHING, overloads);
    search_members(&search, scope, ALL_BASES, 0);
}

// ---- Names without a qualifier

static const Scope *common_ancestor(const Scope *one, const Scope *other) {
    while (one != other) {
        if (one->depth > other->depth)
            one = one->parent;
        else
            other = other->parent;
    }
    return one;
}

// The names of a used namespace appear in the nearest namespace that holds both it and the `using`.
static void nominate(const Search *search, const Scope *user, Scope *scope, uint32_t depth) {
    Checker *checker = search->checker;
    if (!enter_included(checker, scope, depth))
        return;
    FOR_EACH(used, scope->included) {
        if (used->order > horizon_in(search, scope))
            continue;
        if (find_own_symbol(checker, used->scope, search->name) != NULL)
            LIST_PUSH(checker->arena, checker->nominees, (Nominee){used->scope, common_ancestor(user, used->scope)});
        nominate(search, user, used->scope, depth + 1);
    }
}

static void search_level(Search *search, Scope *scope) {
    if (scope->kind == SCOPE_RECORD) {
        search_members(search, scope, INDEPENDENT_BASES, 0);
        return;
    }
    search_own(search, scope);
    if (scope->included.count > 0)
        nominate(search, scope, scope, 0);
    FOR_EACH(nominee, search->checker->nominees) {
        if (nominee->appears_in == scope)
            search_own(search, nominee->scope);
    }
}

// Returns the scope at which the search ended, or NULL. The intrinsics of `vk` are members of it.
static Scope *search_outwards(Search *search) {
    Checker *checker = search->checker;
    checker->nominees.count = 0;
    for (Scope *scope = checker->scope; scope != NULL; scope = scope->parent) {
        search_level(search, scope);
        if (is_satisfied(search) || (scope == checker->vulkan_scope && is_intrinsic(checker, search->name, true)))
            return scope;
    }
    return NULL;
}

void collect_visible_overloads(Checker *checker, const Name *name, Overloads *overloads) {
    Search search = begin_search(checker, name, WANT_ANYTHING, overloads);
    search_outwards(&search);
}

static bool reports_ambiguity(const Search *search, SourceLocation use) {
    if (search->rival == NULL)
        return false;
    Context *context = search->checker->context;
    report_error(context, use, "'%s' is ambiguous", search->name->text);
    report_note(context, search->symbol->location, "it may mean this");
    report_note(context, search->rival->location, "it may mean this too");
    return true;
}

// Most code has no templates, no bases and no `using`, and its names need no search. False if this one may.
static bool look_up_plainly(const Checker *checker, const Name *name, Wanted wanted, Lookup *lookup) {
    *lookup = (Lookup){.may_be_builtin = true};
    for (Scope *scope = checker->scope; scope != NULL; scope = scope->parent) {
        if (scope->included.count > 0 || scope->is_instance || scope == checker->vulkan_scope)
            return false;
        lookup->symbol = find_own_symbol(checker, scope, name);
        if (lookup->symbol != NULL) {
            lookup->scope = scope;
            return lookup->symbol->order <= checker->scope->horizon &&
                   (wanted == WANT_ANYTHING || names_type(lookup->symbol->kind));
        }
    }
    return true;
}

static Lookup look_up_unqualified(Checker *checker, const SyntaxName *name, Wanted wanted) {
    Lookup plain;
    if (look_up_plainly(checker, name->name, wanted, &plain))
        return plain;
    Search search = begin_search(checker, name->name, wanted, NULL);
    Scope *scope = search_outwards(&search);
    if (reports_ambiguity(&search, name->location))
        return (Lookup){.is_error = true};
    if (search.symbol == NULL)
        return (Lookup){.may_be_builtin = true, .is_vulkan = scope != NULL};
    // A symbol of a base tells what it depends on there, not here.
    if (scope->is_instance && find_own_symbol(checker, scope, name->name) != NULL)
        checker->dependence |=
            search.symbol->kind == SYMBOL_VARIABLE ? search.symbol->variable->dependence : search.symbol->dependence;
    return (Lookup){.symbol = search.symbol, .scope = scope, .may_be_builtin = true};
}

Lookup look_up_name(Checker *checker, const SyntaxName *name, Wanted wanted) {
    if (name->qualifier == NULL && !name->is_global)
        return look_up_unqualified(checker, name, wanted);
    checker->depth++;
    Scope *scope = name->qualifier == NULL ? checker->global_scope : resolve_scope(checker, name->qualifier);
    checker->depth--;
    if (scope == NULL)
        return (Lookup){.is_error = true};
    Search search = begin_search(checker, name->name, wanted, NULL);
    search_members(&search, scope, ALL_BASES, 0);
    if (reports_ambiguity(&search, name->location))
        return (Lookup){.is_error = true};
    return (Lookup){.symbol = search.symbol,
                    .scope = scope,
                    .may_be_builtin = scope == checker->global_scope || scope == checker->vulkan_scope,
                    .is_vulkan = scope == checker->vulkan_scope};
}

Scope *resolve_scope(Checker *checker, const SyntaxName *name) {
    Lookup lookup = look_up_name(checker, name, WANT_TYPE);
    if (lookup.symbol != NULL && lookup.symbol->kind == SYMBOL_NAMESPACE)
        return lookup.symbol->namespace;
    const Type *type = type_of_lookup(checker, name, &lookup).type;
    if (type->kind == TYPE_STRUCT) {
        complete_type(checker, type, name->location);
        // One that is being defined has its members so far.
        type = type->record->scope != NULL ? type : require_complete(checker, type, name->location);
    }
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_ENUM)
        return record_scope(checker, type->record);
    if (type->kind != TYPE_ERROR)
        report_error(checker->context, name->location, "'%s' is not a struct, an enum or a namespace",
                     describe(checker, type));
    return NULL;
}

// ---- Functions in the namespaces of a call's arguments

static void search_home(Search *search, const Record *record) {
    if (record->home != NULL)
        search_own(search, enclosing_namespace(record->home));
    take_steps(search->checker, STEPS_OF_CANDIDATE);
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i]->is_base; i++)
        search_home(search, record->fields.items[i]->type->record);
}

static void associate(Checker *checker, const Type *type) {
    type = without_arrays(type);
    if ((type->kind != TYPE_STRUCT && type->kind != TYPE_ENUM) || type->record->last_search == checker->search_count)
        return;
    type->record->last_search = checker->search_count;
    LIST_PUSH(checker->arena, checker->associated, type->record);
}

void collect_associated_overloads(Checker *checker, const Name *name, const ExpressionList *arguments,
                                  bool is_dependent, Overloads *overloads) {
    Search search = begin_search(checker, name, WANT_ANYTHING, overloads);
    search.horizon = is_dependent ? checker->point_of_use : search.horizon;
    checker->associated.count = 0;
    FOR_EACH(argument, *arguments)
        associate(checker, (*argument)->type);
    // Typedefs can nest template arguments to any depth, so this is no recursion.
    for (uint32_t i = 0; i < checker->associated.count; i++) {
        const Record *record = checker->associated.items[i];
        search_home(&search, record);
        FOR_EACH(argument, record->arguments) {
            if (argument->type != NULL)
                associate(checker, argument->type);
        }
    }
}

void collect_late_global_overloads(Checker *checker, const Name *name, const ExpressionList *arguments,
                                   Overloads *overloads) {
    Search search = begin_search(checker, name, WANT_ANYTHING, overloads);
    search.horizon = checker->point_of_use;
    FOR_EACH(argument, *arguments) {
        TypeKind kind = without_arrays((*argument)->type)->kind;
        if (kind == TYPE_VECTOR || kind == TYPE_MATRIX || kind == TYPE_OBJECT)
            search_own(&search, checker->global_scope);
    }
}

// ---- Names that are not found

static void suggest_members(const Checker *checker, const Scope *scope, Suggestion *suggestion) {
    for (const Symbol *symbol = scope->symbols; symbol != NULL; symbol = symbol->next) {
        if (scope->kind != SCOPE_NAMESPACE || symbol->order <= checker->scope->horizon)
            suggestion_consider(suggestion, symbol->name->text);
    }
    if (scope->kind == SCOPE_RECORD) {
        FOR_EACH(base, scope->included)
            suggest_members(checker, base->scope, suggestion);
    }
}

const char *suggestion_text(Checker *checker, const Suggestion *suggestion) {
    return suggestion->best == NULL ? "" : arena_format(checker->arena, "; did you mean '%s'?", suggestion->best);
}

// Points at a declaration that the rules of templates keep out of sight.
static void note_unseen(Checker *checker, const Name *name, Scope *scope, bool searches_outwards) {
    for (; scope != NULL; scope = searches_outwards ? scope->parent : NULL) {
        Search search = begin_search(checker, name, WANT_ANYTHING, NULL);
        search.horizon = NO_HORIZON;
        search_members(&search, scope, ALL_BASES, 0);
        if (search.symbol != NULL && scope->kind == SCOPE_RECORD && search.symbol->owner != scope) {
            report_note(
                checker->context, search.symbol->location,
                "this member of a base that depends on a template's parameter needs 'this.' or the base's name");
            return;
        }
        if (search.symbol != NULL && scope->kind == SCOPE_NAMESPACE && search.symbol->order > checker->scope->horizon) {
            report_note(checker->context, search.symbol->location, "it is declared only later, here");
            return;
        }
    }
}

void report_undeclared(Checker *checker, const SyntaxName *name, const Lookup *lookup, const char *what) {
    if (lookup->is_error)
        return;
    // Trials fail by the thousand, and what they report is withdrawn.
    bool is_explained = !is_in_trial(checker);
    Suggestion suggestion = {.wanted = name->name->text};
    if (lookup->scope != NULL && lookup->scope->name != NULL) {
        const Record *record = lookup->scope->record;
        if (is_explained)
            suggest_members(checker, lookup->scope, &suggestion);
        report_error(checker->context, name->location, "no member named '%s' in '%s'%s", name->name->text,
                     record != NULL && record->origin != NULL ? describe(checker, record->type)
                                                              : lookup->scope->name->text,
                     suggestion_text(checker, &suggestion));
    } else {
        for (const Scope *scope = checker->scope; is_explained && scope != NULL; scope = scope->parent)
            suggest_members(checker, scope, &suggestion);
        if (is_explained && strcmp(what, "type") != 0)
            suggest_intrinsics(&suggestion);
        report_error(checker->context, name->location, "use of undeclared %s '%s'%s", what, name->name->text,
                     suggestion_text(checker, &suggestion));
    }
    if (is_explained)
        note_unseen(checker, name->name, lookup->scope != NULL ? lookup->scope : checker->scope, lookup->scope == NULL);
}
