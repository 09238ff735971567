// Tracks which names are types and templates. A value is recorded only if it hides one of those, so most words
// never enter a table.
#include "parse/parser.h"

static uint64_t symbol_key(const Scope *scope, const Word *word) {
    return (uint64_t)scope->id << 32 | word->name->id;
}

Scope *create_scope(Parser *parser) {
    Scope *scope = ARENA_NEW(parser->arena, Scope);
    scope->id = ++parser->scope_count;
    return scope;
}

void open_scope(Parser *parser, Scope *scope) {
    LIST_PUSH(parser->arena, parser->open_scopes, scope);
}

void close_scopes(Parser *parser, uint32_t remaining) {
    assert(remaining > 0 && remaining <= parser->open_scopes.count);
    parser->open_scopes.count = remaining;
}

void open_global_scope(Parser *parser) {
    parser->global_scope = create_scope(parser);
    parser->vk_scope = create_scope(parser);
    open_scope(parser, parser->global_scope);
    declare(parser, intern_word(parser->context, "vk", strlen("vk")),
            (Symbol){.kind = SYMBOL_NAMESPACE, .members = parser->vk_scope});
}

static Scope *scope_at(Parser *parser, uint32_t level) {
    if (parser->open_scopes.items[level] == NULL)
        parser->open_scopes.items[level] = create_scope(parser);
    return parser->open_scopes.items[level];
}

void declare_at(Parser *parser, uint32_t level, Word *word, Symbol symbol) {
    word->use.is_declared = true;
    if (level == parser->namespace_level)
        LIST_PUSH(parser->arena, parser->declared_here, word);
    bool is_plain_value = symbol.kind == SYMBOL_VALUE && !symbol.is_template;
    if (is_plain_value && !word->use.has_symbols && !word->type.exists)
        return;
    bool is_only_global =
        level == 0 && (!word->use.has_symbols || word->use.global_symbol != NULL) && !word->type.exists;
    word->use.has_symbols = true;
    word->use.names_template |= symbol.is_template;
    void **slot = map_slot(&parser->symbols, parser->arena, symbol_key(scope_at(parser, level), word));
    const Symbol *earlier = *slot;
    // An ordinary overload does not hide a function template.
    if (!(is_plain_value && earlier != NULL && earlier->kind == SYMBOL_VALUE))
        *slot = arena_copy(parser->arena, &symbol, sizeof symbol);
    word->use.global_symbol = is_only_global ? *slot : NULL;
}

void declare(Parser *parser, Word *word, Symbol symbol) {
    declare_at(parser, parser->open_scopes.count - 1, word, symbol);
}

void expect_declaration(Parser *parser, const SyntaxName *name) {
    if (parser->template_depth > 0 && name->qualifier == NULL && !name->name->word->use.is_declared)
        LIST_PUSH(parser->arena, parser->undeclared_names, name);
}

SyntaxNameList names_never_declared(Parser *parser) {
    SyntaxNameList names = {0};
    FOR_EACH(name, parser->undeclared_names) {
        const Word *word = (*name)->name->word; // an operator's is made by the parser, which may have started later
        if (word == NULL || !word->use.is_declared)
            LIST_PUSH(parser->arena, names, *name);
    }
    return names;
}

// The specializations of a template share one scope, and hundreds of them may name the same base.
void import_scope(Parser *parser, Import import) {
    Scope *importer = scope_at(parser, parser->open_scopes.count - 1);
    if (import.scope == NULL)
        return;
    uint64_t key = (uint64_t)importer->id << 32 | import.scope->id << 1 | import.is_dependent;
    void **is_known = map_slot(&parser->imports, parser->arena, key);
    if (*is_known == NULL)
        LIST_PUSH(parser->arena, importer->imports, import);
    *is_known = importer;
}

static Symbol own_symbol(const Parser *parser, const Scope *scope, const Word *word) {
    const Symbol *symbol = word->use.has_symbols ? map_find(&parser->symbols, symbol_key(scope, word)) : NULL;
    if (symbol != NULL)
        return *symbol;
    if (!word->type.exists ||
        !(scope == parser->vk_scope || (scope == parser->global_scope && !word->type.needs_vk_scope)))
        return (Symbol){.kind = SYMBOL_UNKNOWN};
    return (Symbol){.kind = SYMBOL_BUILTIN_TYPE};
}

static Symbol search(Parser *parser, Scope *scope, const Word *word, bool is_qualified, uint32_t depth) {
    if (scope == NULL || scope->last_search == parser->search_count || depth > LIMIT_NESTING)
        return (Symbol){.kind = SYMBOL_UNKNOWN};
    scope->last_search = parser->search_count;
    Symbol symbol = own_symbol(parser, scope, word);
    for (uint32_t index = 0; symbol.kind == SYMBOL_UNKNOWN && index < scope->imports.count; index++) {
        if (++parser->searched_imports > LIMIT_CHECKING_STEPS)
            report_fatal(parser->context, here(parser), "looking up names takes more than the limit of %d steps",
                         LIMIT_CHECKING_STEPS);
        if (is_qualified || !scope->imports.items[index].is_dependent)
            symbol = search(parser, scope->imports.items[index].scope, word, true, depth + 1);
    }
    return symbol;
}

Symbol find_symbol(Parser *parser, const Word *word) {
    if (!word->use.has_symbols && !word->type.needs_vk_scope)
        return (Symbol){.kind = word->type.exists ? SYMBOL_BUILTIN_TYPE : SYMBOL_UNKNOWN};
    parser->search_count++;
    Symbol symbol =
        word->use.global_symbol != NULL ? *(const Symbol *)word->use.global_symbol : (Symbol){.kind = SYMBOL_UNKNOWN};
    for (uint32_t level = parser->open_scopes.count; symbol.kind == SYMBOL_UNKNOWN && level-- > 0;) {
        if (parser->open_scopes.items[level] != NULL)
            symbol = search(parser, parser->open_scopes.items[level], word, false, 0);
    }
    parser->parameter_uses += symbol.is_parameter;
    return symbol;
}

Symbol find_symbol_in(Parser *parser, Scope *scope, const Word *word) {
    parser->search_count++;
    return search(parser, scope, word, true, 0);
}

Symbol find_symbol_at(Parser *parser, uint32_t level, const Word *word) {
    const Scope *scope = parser->open_scopes.items[level];
    return scope != NULL ? own_symbol(parser, scope, word) : (Symbol){.kind = SYMBOL_UNKNOWN};
}
