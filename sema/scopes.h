// Scopes, and what names mean in them.
#pragma once

#include "base/suggestion.h"
#include "sema/checker.h"

typedef struct Template Template;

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
    uint32_t order; // the count of declarations before it
} Overload;

typedef LIST(Overload) Overloads;

typedef struct Symbol {
    SymbolKind kind;
    SourceLocation location;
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

struct Scope {
    ScopeKind kind;
    uint32_t id;
    uint32_t symbol_count;
    Scope *parent;
    const Name *name; // of a namespace or a record
    Record *record;
    LIST(Scope *) included;        // base classes, and namespaces made visible by `using`
    SourceLocation using_location; // of its latest `using namespace`
    Symbol *symbols;
    uint32_t horizon;      // of a template: the count of declarations where it was written; 0 in a struct template
    uint32_t last_search;  // a search visits a scope once, though `using` may lead to it by many routes
    uint32_t search_count; // of the global scope: numbers the searches
};

Scope *new_scope(Checker *checker, ScopeKind kind, Scope *parent);
void open_record_scope(Checker *checker, Record *record, Scope *parent);
Scope *record_scope(Checker *checker, Record *record);
// Adds a symbol to a scope, hiding any of the same name.
Symbol *add_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location);
// Likewise, but reports a clash.
Symbol *declare_symbol(Checker *checker, Scope *scope, SymbolKind kind, const Name *name, SourceLocation location);
void report_redefinition(Checker *checker, const Name *name, SourceLocation location, SourceLocation previous);

bool symbol_is_type(const Symbol *symbol);

// Where a type is wanted, a variable or function of the same name does not hide it.
typedef enum Wanted { WANT_ANYTHING, WANT_TYPE } Wanted;

// In this scope alone.
Symbol *find_own_symbol(const Checker *checker, const Scope *scope, const Name *name);
// In this scope and those that it includes.
Symbol *find_member_symbol(const Checker *checker, Scope *scope, const Name *name, Wanted wanted);
// Adds the overloads of a name in a scope and in the namespaces that it includes.
void collect_overloads(Checker *checker, Scope *scope, const Name *name, Overloads *overloads);

typedef struct Lookup {
    Symbol *symbol; // NULL if the name is not declared
    Scope *scope;   // where the search succeeded, or the scope that the qualifier names
    bool is_error;  // the qualifier is wrong, which has been reported
    bool may_be_builtin, is_vulkan;
} Lookup;

Lookup look_up_name(Checker *checker, const SyntaxName *name, Wanted wanted);
// The namespace or record that a name stands for; NULL after a report.
Scope *resolve_scope(Checker *checker, const SyntaxName *name);
// `what` is "identifier" or "type". Suggests a similar name.
void report_undeclared(Checker *checker, const SyntaxName *name, const Lookup *lookup, const char *what);
void suggest_members(const Scope *scope, Suggestion *suggestion);
// "; did you mean 'x'?", or nothing.
const char *suggestion_text(Checker *checker, const Suggestion *suggestion);
