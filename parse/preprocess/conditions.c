// Conditional inclusion: the stack of open #ifs, the skipping of inactive text, and the spotting of include guards.
#include "parse/preprocess/preprocessor.h"

// After `#` and the directive's name.
enum { TOKENS_IN_FIRST_DIRECTIVE = 2 };

static bool is_outermost_condition(const Preprocessor *preprocessor) {
    return preprocessor->conditions.count == preprocessor->file.outer_conditions + 1;
}

static void skip_directive(OpenFile *file) {
    if (file->stored.next != NULL)
        skip_stored_rest_of_directive(&file->stored);
    else
        skip_rest_of_directive(&file->scanner);
}

// Passes over inactive text and returns the name of the #elif, #else or #endif that ends it, or else the file's end.
static Token skip_inactive_group(Preprocessor *preprocessor) {
    OpenFile *file = &preprocessor->file;
    for (uint32_t depth = 0;;) {
        if (file->stored.next != NULL)
            skip_stored_to_directive(&file->stored);
        else
            skip_to_directive(&file->scanner);
        Token token = read_unexpanded(preprocessor);
        if (token.kind != TOKEN_DIRECTIVE)
            return token;
        token = read_unexpanded(preprocessor);
        switch (token.kind == TOKEN_IDENTIFIER ? token.word->keyword : TOKEN_END) {
        case KEYWORD_IF:
        case KEYWORD_IFDEF:
        case KEYWORD_IFNDEF: depth++; break;
        case KEYWORD_ELIF:
        case KEYWORD_ELSE:
            if (depth == 0)
                return token;
            break;
        case KEYWORD_ENDIF:
            if (depth-- == 0)
                return token;
            break;
        default: break;
        }
        if (!ends_input(token))
            skip_directive(file);
    }
}

static bool test_macro(Preprocessor *preprocessor, Token directive, const Word **negated_macro) {
    SourceLocation location = 0;
    const Word *word = read_macro_name(preprocessor, &location);
    if (word == NULL)
        return false;
    expect_end_of_line(preprocessor, token_spelling(directive));
    if (directive.word->keyword == KEYWORD_IFDEF)
        return word->macro != NULL;
    *negated_macro = word;
    return word->macro == NULL;
}

// This and the next two return whether the text after the directive is active.
static bool open_condition(Preprocessor *preprocessor, Token directive) {
    OpenFile *file = &preprocessor->file;
    bool is_first = file->token_count == TOKENS_IN_FIRST_DIRECTIVE;
    const Word *negated_macro = NULL;
    bool is_taken = directive.word->keyword == KEYWORD_IF ? evaluate_condition(preprocessor, &negated_macro)
                                                          : test_macro(preprocessor, directive, &negated_macro);
    if (is_first)
        file->guard = negated_macro;
    LIST_PUSH(preprocessor->arena, preprocessor->conditions,
              (Condition){.location = directive.location, .was_taken = is_taken});
    return is_taken;
}

static bool continue_condition(Preprocessor *preprocessor, Token directive) {
    Condition *condition = &LIST_LAST(preprocessor->conditions);
    if (is_outermost_condition(preprocessor))
        preprocessor->file.guard = NULL;
    if (condition->has_else)
        report_error(preprocessor->context, directive.location, "#%s after #else", token_spelling(directive));
    condition->has_else |= directive.word->keyword == KEYWORD_ELSE;
    if (condition->was_taken) {
        skip_directive(&preprocessor->file);
        return false;
    }
    if (directive.word->keyword == KEYWORD_ELSE) {
        expect_end_of_line(preprocessor, "else");
        condition->was_taken = true;
    } else {
        const Word *negated_macro = NULL;
        condition->was_taken = evaluate_condition(preprocessor, &negated_macro);
    }
    return condition->was_taken;
}

static bool run_one_conditional(Preprocessor *preprocessor, Token directive) {
    TokenKind keyword = directive.word->keyword;
    if (keyword == KEYWORD_IF || keyword == KEYWORD_IFDEF || keyword == KEYWORD_IFNDEF)
        return open_condition(preprocessor, directive);
    OpenFile *file = &preprocessor->file;
    if (preprocessor->conditions.count == file->outer_conditions) {
        report_error(preprocessor->context, directive.location, "#%s without #if", token_spelling(directive));
        skip_line(preprocessor);
        return true;
    }
    if (keyword != KEYWORD_ENDIF)
        return continue_condition(preprocessor, directive);
    expect_end_of_line(preprocessor, "endif");
    if (is_outermost_condition(preprocessor) && file->token_count_after_guard == 0)
        file->token_count_after_guard = file->token_count;
    preprocessor->conditions.count--;
    return true;
}

void run_conditional(Preprocessor *preprocessor, Token directive) {
    while (!run_one_conditional(preprocessor, directive)) {
        directive = skip_inactive_group(preprocessor);
        if (directive.kind != TOKEN_IDENTIFIER) {
            put_back(preprocessor, directive);
            return;
        }
    }
}

void report_open_conditions(Preprocessor *preprocessor) {
    for (; preprocessor->conditions.count > preprocessor->file.outer_conditions; preprocessor->conditions.count--)
        report_error(preprocessor->context, LIST_LAST(preprocessor->conditions).location,
                     "unterminated conditional directive");
}
