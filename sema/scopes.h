// Scopes, and what names mean in them.
//
// Lookup has C++'s two phases. Declarations are numbered, and whatever is checked later than it was written has a
// horizon: the number that had been reached there. It sees no name of a namespace past that, and no member of a base
// that depends on a template's parameter. Only qualified members, and the functions in the namespaces of dependent
// arguments, are left to the second phase.
#pragma once

#include "base/suggestion.h"
#include "sema/checker.h"

typedef struct Template Template;

#define NO_HORIZON UINT32_MAX

typedef enum ScopeKind { SCOPE_NAMESPACE, SCOPE_RECORD, SCOPE_BLOCK, SCOPE_TEMPLATE } ScopeKind;

typedef enum SymbolKind {
    SYMBOL_VARIABLE,
    SYMBOL_CONSTANT, // an enumerator or a template's value parameter
    SYMBOL_FUNCTIONS,
    SYMBOL_TYPE,
    SYMBOL_TEMPLATE, // of a struct, an alias or a variable
    SYMBOL_NAMESPACE,
} SymbolKind;

// A function, or else a template.
typedef struct Overload {
    Function *function;
    Template *template;
    uint32_t order;       // rises along a symbol's list
    uint32_t using_count; // the `using` declarations that brought it from a base
} Overload;

typedef LIST(Overload) Overloads;

typedef struct Symbol {
    SymbolKind kind;
    SourceLocation location;
    uint32_t order;     // the count of declarations with it
    uint8_t dependence; // a variable has its own
    bool may_be_redeclared;
    const Name *name;
    Scope *owner;
    struct Symbol *next;   // the one declared before it in its scope
    struct Symbol *hidden; // a type of the same name in the same scope
    union {
        Variable *variable;
        Overloads overloads;
        Template *template;
        Scope *namespace;
        struct {
            const Type *type;
            union {
                Modifiers modifiers; // that a typedef carries
                Scalar constant;
            };
        };
    };
} Symbol;

// A base class, or a namespace made visible by `using`.
typedef struct Included {
    Scope *scope;
    uint32_t order;
    bool is_dependent;
} Included;

struct Scope {
    ScopeKind kind;
    uint32_t id;
    uint32_t symbol_count;
    uint32_t depth;
    Scope *parent;
    const Name *name; // of a namespace or a record
    Record *record;
    LIST(Included) included;
    SourceLocation using_location; // of its latest `using namespace`
    uint32_t horizon;
    Symbol *symbols;
    uint32_t last_search; // a search visits a scope once, though `using` may lead to it by many routes
    bool is_instance;     // lies in a scope that binds a template's parameters
};

// ---- scopes.c

// It has its parent's horizon.
Scope *new_scope(Checker *checker, ScopeKind kind, Scope *parent);
// An empty scope, for checking something in `parent` that was written elsewhere.
Scope *scope_with_horizon(Checker *checker, Scope *parent, uint32_t horizon);
// The scope for a member's definition that stands here, outside its `home`.
Scope *reopen_scope(Checker *checker, Scope *home);
// The nearest scope, itself or around it, that holds more than a template's parameters.
const Scope *past_templates(const Scope *scope);
Scope *enclosing_namespace(Scope *scope);
// That of what is written at this point.
uint32_t current_horizon(const Checker *checker);
// For something that is declared at this point: it lies past every horizon so far.
uint32_t next_order(Checker *checker);
void open_record_scope(Checker *checker, Record *record, Scope *parent);
Scope *record_scope(Checker *checker, Record *record);
// Adds a symbol to a scope, hiding any of the same name.
Symbol *add_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location);
// Likewise, but reports a clash.
Symbol *declare_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location);
// Gives a scope a name with the meaning that it has elsewhere.
void copy_symbol(Checker *checker, Scope *scope, const Symbol *original, SourceLocation location);
void add_overload(Checker *checker, Symbol *symbol, Overload overload);
void report_redefinition(Checker *checker, const Name *name, SourceLocation location, SourceLocation previous);

// In this scope alone, whatever the horizon.
Symbol *find_own_symbol(const Checker *checker, const Scope *scope, const Name *name);

bool symbol_is_type(const Symbol *symbol);

// Whether such a symbol may stand before `::`.
static inline bool names_type(SymbolKind kind) {
    return kind == SYMBOL_TYPE || kind == SYMBOL_TEMPLATE || kind == SYMBOL_NAMESPACE;
}

// ---- lookup.c

// Where a type is wanted, a variable or function of the same name does not hide it.
typedef enum Wanted { WANT_ANYTHING, WANT_TYPE } Wanted;

bool has_overload(const Overloads *overloads, const Overload *wanted);
// In this scope, or else in those that it includes.
Symbol *find_member_symbol(Checker *checker, Scope *scope, const Name *name, Wanted wanted);
void collect_overloads(Checker *checker, Scope *scope, const Name *name, Overloads *overloads);
// From the current scope outwards. A variable does not hide a function here, so that `float length = length(v)` works.
void collect_visible_overloads(Checker *checker, const Name *name, Overloads *overloads);
// In the namespaces of the arguments' types, their bases and their template arguments.
void collect_associated_overloads(Checker *checker, const Name *name, const ExpressionList *arguments,
                                  bool is_dependent, Overloads *overloads);
// The last resort of a dependent call: vectors, matrices and objects count as types of the global namespace.
void collect_late_global_overloads(Checker *checker, const Name *name, const ExpressionList *arguments,
                                   Overloads *overloads);

typedef struct Lookup {
    Symbol *symbol; // NULL if the name is not declared
    Scope *scope;   // where the search succeeded, or the scope that the qualifier names
    bool is_error;  // the qualifier is wrong or the name ambiguous, which has been reported
    bool may_be_builtin, is_vulkan;
} Lookup;

Lookup look_up_name(Checker *checker, const SyntaxName *name, Wanted wanted);
// The namespace or record that a name stands for; NULL after a report.
Scope *resolve_scope(Checker *checker, const SyntaxName *name);
// `what` is "identifier" or "type". Suggests a similar name.
void report_undeclared(Checker *checker, const SyntaxName *name, const Lookup *lookup, const char *what);
// "; did you mean 'x'?", or nothing.
const char *suggestion_text(Checker *checker, const Suggestion *suggestion);
