// Replaces the use of a macro by its body: arguments, `#`, `##` and `__VA_OPT__`.
#include "base/limits.h"
#include "parse/preprocess/literals.h"
#include "parse/preprocess/preprocessor.h"

enum { SPACING = TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE };
// A pasted token is scanned and interned, which takes as long as copying this many.
enum { TOKENS_OF_PASTE = 24 };

// One use of a macro. Arguments lie one after the other in `written` and `expanded`.
typedef struct Invocation {
    Token name;
    Macro *macro;
    uint32_t location_shift;
    TokenBuffer *written, *expanded, *result;
    TokenBuffer *optional;                   // what the latest __VA_OPT__ came to, or NULL
    uint32_t first_argument, argument_count; // on the preprocessor's stack
} Invocation;

void count_final_tokens(Preprocessor *preprocessor, uint32_t count, SourceLocation location) {
    preprocessor->final_token_count += count;
    if (preprocessor->final_token_count > LIMIT_TOKENS)
        report_fatal(preprocessor->context, location, "the preprocessed source exceeds the limit of %d tokens",
                     LIMIT_TOKENS);
}

void charge_expansion(Preprocessor *preprocessor, size_t tokens, SourceLocation location) {
    if (tokens > LIMIT_MACRO_TOKENS - preprocessor->expansion_work)
        report_fatal(preprocessor->context, location, "macro expansion exceeds the limit of %d tokens",
                     LIMIT_MACRO_TOKENS);
    preprocessor->expansion_work += (uint32_t)tokens;
}

SourceLocation add_expansion(Preprocessor *preprocessor, const char *macro_name, SourceLocation definition,
                             uint32_t size, SourceLocation use) {
    SourceLocation start = source_add_expansion(preprocessor->context->sources, macro_name, definition, size, use);
    if (start == 0)
        report_fatal(preprocessor->context, use, "macro expansion exceeds the limit of 2 GB of text");
    return start;
}

static __attribute__((noinline)) void hold_more(Preprocessor *preprocessor, TokenBuffer *buffer, uint32_t count) {
    preprocessor->held_tokens += count - buffer->most_held;
    buffer->most_held = count;
    if (preprocessor->held_tokens > LIMIT_HELD_TOKENS)
        report_fatal(preprocessor->context, preprocessor->latest_use,
                     "macro expansion exceeds the limit of %d tokens at one time", LIMIT_HELD_TOKENS);
    TokenList *tokens = &buffer->tokens;
    while (tokens->capacity < count)
        tokens->items =
            list_grow(preprocessor->arena, tokens->items, tokens->capacity, &tokens->capacity, sizeof(Token));
}

// Returns the first of the new places.
static inline Token *extend_buffer(Preprocessor *preprocessor, TokenBuffer *buffer, uint32_t added) {
    uint32_t count = buffer->tokens.count;
    if (count + added > buffer->most_held)
        hold_more(preprocessor, buffer, count + added);
    buffer->tokens.count = count + added;
    return buffer->tokens.items + count;
}

static inline void push(Preprocessor *preprocessor, TokenBuffer *buffer, Token token) {
    *extend_buffer(preprocessor, buffer, 1) = token;
}

static Token text_token(Preprocessor *preprocessor, TokenKind kind, const Text *text, Token place) {
    charge_expansion(preprocessor, text->length, place.location);
    place.kind = kind;
    place.word = intern_word(preprocessor->context, text_string(text), text->length);
    return place;
}

static Token number_token(Preprocessor *preprocessor, uint32_t value, Token place) {
    char digits[16];
    char *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    place.kind = TOKEN_NUMBER;
    place.word = intern_word(preprocessor->context, first, (size_t)(digits + sizeof digits - first));
    return place;
}

// ---- Arguments

static void end_argument(Preprocessor *preprocessor, Invocation *invocation, uint32_t start) {
    LIST_PUSH(preprocessor->arena, preprocessor->arguments,
              (MacroArgument){.start = start, .count = invocation->written->tokens.count - start});
    push(preprocessor, invocation->written, (Token){.kind = TOKEN_END}); // so that each counts against the limit
    invocation->argument_count++;
}

// Takes what the innermost expansion has of the argument in one go. Returns the depth of parentheses after that.
static uint32_t read_replayed_part(Preprocessor *preprocessor, Invocation *invocation, uint32_t depth) {
    Replay *source = current_replay(preprocessor);
    if (source == NULL)
        return depth;
    Replay replay = *source;
    const Token *end = replay.next;
    for (; end != replay.end && !kind_is_special(end->kind); end++) {
        if (depth == 0 && (end->kind == TOKEN_RIGHT_PARENTHESIS || end->kind == TOKEN_COMMA))
            break;
        depth += (end->kind == TOKEN_LEFT_PARENTHESIS) - (end->kind == TOKEN_RIGHT_PARENTHESIS);
    }
    uint32_t count = (uint32_t)(end - replay.next);
    if (count == 0)
        return depth;
    charge_expansion(preprocessor, count, invocation->name.location);
    for (Token *copy = extend_buffer(preprocessor, invocation->written, count); replay.next != end; copy++) {
        *copy = take_from_replay(&replay);
        copy->flags &= (uint8_t)~TOKEN_STARTS_LINE;
    }
    source->next = end;
    return depth;
}

static bool read_arguments(Preprocessor *preprocessor, Invocation *invocation) {
    const Macro *macro = invocation->macro;
    for (uint32_t depth = 0, start = 0;;) {
        depth = read_replayed_part(preprocessor, invocation, depth);
        Token token = read_unexpanded(preprocessor);
        if (token.kind == TOKEN_DIRECTIVE) {
            run_directive(preprocessor);
            continue;
        }
        if (ends_input(token) || token.kind == TOKEN_OPEN_COMMENT) {
            report_error(preprocessor->context, invocation->name.location, "unterminated invocation of macro '%s'",
                         token_spelling(invocation->name));
            put_back(preprocessor, token);
            return false;
        }
        charge_expansion(preprocessor, 1, invocation->name.location);
        bool takes_commas = macro->is_variadic && invocation->argument_count + 1 == macro->parameter_count;
        if (depth == 0 && (token.kind == TOKEN_RIGHT_PARENTHESIS || (token.kind == TOKEN_COMMA && !takes_commas))) {
            end_argument(preprocessor, invocation, start);
            if (token.kind == TOKEN_RIGHT_PARENTHESIS)
                return true;
            start = invocation->written->tokens.count;
            continue;
        }
        depth += token.kind == TOKEN_LEFT_PARENTHESIS;
        depth -= token.kind == TOKEN_RIGHT_PARENTHESIS;
        token.flags &= (uint8_t)~TOKEN_STARTS_LINE;
        push(preprocessor, invocation->written, token);
    }
}

static bool check_argument_count(Preprocessor *preprocessor, const Invocation *invocation) {
    const Macro *macro = invocation->macro;
    uint32_t count = invocation->argument_count;
    bool is_empty = invocation->written->tokens.count == 1;
    if (count == macro->parameter_count || (macro->parameter_count == 0 && is_empty) ||
        (macro->is_variadic && count + 1 == macro->parameter_count))
        return true;
    report_error(preprocessor->context, invocation->name.location, "too %s arguments provided to macro '%s'",
                 count > macro->parameter_count ? "many" : "few", token_spelling(invocation->name));
    report_note(preprocessor->context, macro->location, "macro '%s' defined here", token_spelling(invocation->name));
    return false;
}

static MacroArgument *argument_at(const Preprocessor *preprocessor, const Invocation *invocation, size_t parameter) {
    return &preprocessor->arguments.items[invocation->first_argument + parameter];
}

static inline TokenRange written_argument(const Preprocessor *preprocessor, const Invocation *invocation,
                                          size_t parameter) {
    if (parameter >= invocation->argument_count)
        return (TokenRange){0};
    const MacroArgument *argument = argument_at(preprocessor, invocation, parameter);
    return (TokenRange){invocation->written->tokens.items + argument->start, argument->count};
}

static inline bool is_macro_name(Token token) {
    return token.kind == TOKEN_IDENTIFIER && token.word->macro != NULL;
}

static bool mentions_macro(TokenRange range) {
    for (uint32_t index = 0; index < range.count; index++) {
        if (is_macro_name(range.first[index]))
            return true;
    }
    return false;
}

// Passes on the tokens that the innermost expansion has before its next macro, and then reads one more.
static Token expand_next_run(Preprocessor *preprocessor, TokenBuffer *output) {
    Replay *replay = current_replay(preprocessor);
    if (replay == NULL || preprocessor->inherited_flags != 0)
        return read_expanded(preprocessor);
    const Token *first = replay->next, *end = first;
    while (end != replay->end && !kind_is_special(end->kind) && !is_macro_name(*end))
        end++;
    replay->next = end;
    uint32_t shift = replay->location_shift;
    if (first != end) {
        for (Token *copy = extend_buffer(preprocessor, output, (uint32_t)(end - first)); first != end; copy++) {
            *copy = *first++;
            copy->location += shift;
        }
    }
    return read_expanded(preprocessor);
}

static void expand_range(Preprocessor *preprocessor, TokenRange range, TokenBuffer *output) {
    if (++preprocessor->argument_depth > LIMIT_NESTING)
        report_fatal(preprocessor->context, range.first->location,
                     "macro arguments are nested deeper than the limit of %d", LIMIT_NESTING);
    LIST_PUSH(preprocessor->arena, preprocessor->replays,
              (Replay){.next = range.first, .end = range.first + range.count});
    for (Token token; (token = expand_next_run(preprocessor, output)).kind != TOKEN_END;)
        push(preprocessor, output, token);
    preprocessor->replays.count--;
    preprocessor->argument_depth--;
}

static void expand_or_repeat(Preprocessor *preprocessor, TokenRange written, TokenBuffer *output) {
    uint32_t start = output->tokens.count, count = 0;
    const struct KnownArgument *known = find_known_argument(preprocessor, written, &count);
    if (known != NULL) {
        repeat_argument(preprocessor, known, written, count > 0 ? extend_buffer(preprocessor, output, count) : NULL);
        return;
    }
    Tally before = take_tally(preprocessor);
    expand_range(preprocessor, written, output);
    count = output->tokens.count - start;
    remember_argument(preprocessor, written, (TokenRange){count > 0 ? output->tokens.items + start : NULL, count},
                      before);
}

// An argument is expanded once, however often it is used: __COUNTER__ would show the difference.
static TokenRange expanded_argument(Preprocessor *preprocessor, Invocation *invocation, size_t parameter) {
    TokenRange written = written_argument(preprocessor, invocation, parameter);
    if (written.count == 0)
        return written;
    MacroArgument *argument = argument_at(preprocessor, invocation, parameter);
    TokenList *expanded = &invocation->expanded->tokens;
    if (argument->state == ARGUMENT_UNUSED && !mentions_macro(written)) {
        argument->state = ARGUMENT_AS_WRITTEN;
    } else if (argument->state == ARGUMENT_UNUSED) {
        uint32_t start = expanded->count;
        expand_or_repeat(preprocessor, written, invocation->expanded);
        argument = argument_at(preprocessor, invocation, parameter); // the stack may have moved
        argument->state = ARGUMENT_EXPANDED;
        argument->expanded_start = start;
        argument->expanded_count = expanded->count - start;
    }
    if (argument->state == ARGUMENT_AS_WRITTEN)
        return written;
    return (TokenRange){argument->expanded_count > 0 ? expanded->items + argument->expanded_start : NULL,
                        argument->expanded_count};
}

// ---- Operators

static Token stringize(Preprocessor *preprocessor, TokenRange range, Token place) {
    Text text = {.arena = preprocessor->arena};
    text_append(&text, "\"");
    for (uint32_t index = 0; index < range.count; index++) {
        Token token = range.first[index];
        size_t length_before = text.length;
        if (index > 0 && (token.flags & TOKEN_AFTER_SPACE))
            text_append(&text, " ");
        if (token.kind == TOKEN_STRING || token.kind == TOKEN_CHARACTER || token.kind == TOKEN_STRAY)
            append_escaped(&text, token_spelling(token));
        else
            text_append(&text, token_spelling(token));
        charge_expansion(preprocessor, text.length - length_before, place.location);
    }
    text_append(&text, "\"");
    return text_token(preprocessor, TOKEN_STRING, &text, place);
}

// Joins `right` to the result's last token.
static void paste(Preprocessor *preprocessor, Invocation *invocation, Token right, SourceLocation location) {
    Token *left = &LIST_LAST(invocation->result->tokens);
    Text *text = &preprocessor->pasted;
    text->length = 0;
    text_append(text, token_spelling(*left));
    text_append(text, token_spelling(right));
    charge_expansion(preprocessor, TOKENS_OF_PASTE + text->length / 2, location);

    Scanner scanner = scanner_for_fragment(text_string(text), text->length);
    Lexeme lexeme = scan(&scanner);
    if (lexeme.length != text->length || lexeme.kind == TOKEN_END) {
        report_error(preprocessor->context, location, "pasting formed '%s', an invalid preprocessing token",
                     text_string(text));
        push(preprocessor, invocation->result, right);
        return;
    }
    lexeme.flags = left->flags & SPACING;
    *left = token_from_lexeme(preprocessor->context, scanner.start, lexeme, location);
}

// ---- Substitution

static void substitute(Preprocessor *preprocessor, Invocation *invocation, const Token *first, const Token *end);

// From the parenthesis after `__VA_OPT__`: its text, if the variadic arguments come to any token.
static TokenRange read_optional_text(Preprocessor *preprocessor, Invocation *invocation, const Token **cursor) {
    const Token *first = *cursor + 1;
    uint32_t depth = 0;
    do {
        depth += (*cursor)->kind == TOKEN_LEFT_PARENTHESIS;
        depth -= (*cursor)++->kind == TOKEN_RIGHT_PARENTHESIS;
    } while (depth > 0);
    if (expanded_argument(preprocessor, invocation, invocation->macro->parameter_count - 1u).count == 0)
        return (TokenRange){0};
    if (invocation->optional == NULL)
        invocation->optional = take_buffer(preprocessor);
    Invocation inner = *invocation;
    inner.result = invocation->optional;
    inner.result->tokens.count = 0;
    substitute(preprocessor, &inner, first, *cursor - 1);
    return (TokenRange){inner.result->tokens.items, inner.result->tokens.count};
}

// Reads one operand from the body: a token, a stringized argument or an argument. `single` gives room for one token.
static TokenRange read_operand(Preprocessor *preprocessor, Invocation *invocation, const Token **cursor,
                               Token *single) {
    const Macro *macro = invocation->macro;
    const Token *token = (*cursor)++;
    *single = *token;
    single->location += invocation->location_shift;
    if (is_optional_text(macro, *token))
        return read_optional_text(preprocessor, invocation, cursor);
    if (token->kind == TOKEN_HASH && macro->kind == MACRO_FUNCTION) {
        const Token *operand = (*cursor)++;
        *single =
            stringize(preprocessor,
                      operand->kind == TOKEN_PARAMETER ? written_argument(preprocessor, invocation, operand->parameter)
                                                       : read_optional_text(preprocessor, invocation, cursor),
                      *single);
    }
    if (token->kind != TOKEN_PARAMETER)
        return (TokenRange){.first = single, .count = 1};
    bool is_pasted = (token > macro->body && token[-1].kind == TOKEN_PASTE) ||
                     (*cursor < macro->body + macro->body_length && token[1].kind == TOKEN_PASTE);
    bool is_kept = is_pasted && !preprocessor->context->options->dialect.expands_before_pasting;
    return is_kept ? written_argument(preprocessor, invocation, token->parameter)
                   : expanded_argument(preprocessor, invocation, token->parameter);
}

// In `, ## __VA_ARGS__` nothing is pasted: the comma goes if there are no variadic arguments.
static bool is_optional_comma(const Macro *macro, const Token *paste_operator) {
    return macro->is_variadic && paste_operator[-1].kind == TOKEN_COMMA && paste_operator[1].kind == TOKEN_PARAMETER &&
           paste_operator[1].parameter + 1 == macro->parameter_count;
}

static inline bool stands_for_itself(const Macro *macro, Token token) {
    return token.kind != TOKEN_PARAMETER && token.kind != TOKEN_PASTE && token.kind != TOKEN_HASH &&
           !is_optional_text(macro, token);
}

static void substitute(Preprocessor *preprocessor, Invocation *invocation, const Token *first, const Token *end) {
    const Macro *macro = invocation->macro;
    TokenList *result = &invocation->result->tokens;
    uint32_t left_start = 0; // where the left operand of a `##` begins; it may be empty
    for (const Token *cursor = first; cursor < end;) {
        if (stands_for_itself(macro, *cursor)) {
            charge_expansion(preprocessor, 1, invocation->name.location);
            left_start = result->count;
            Token *copy = extend_buffer(preprocessor, invocation->result, 1);
            *copy = *cursor++;
            copy->location += invocation->location_shift;
            continue;
        }
        const Token *paste_operator = cursor->kind == TOKEN_PASTE ? cursor++ : NULL;
        Token single;
        TokenRange operand = read_operand(preprocessor, invocation, &cursor, &single);
        charge_expansion(preprocessor, operand.count, invocation->name.location);

        uint32_t index = 0;
        if (paste_operator == NULL)
            left_start = result->count;
        else if (is_optional_comma(macro, paste_operator))
            result->count -= operand.count == 0;
        else if (result->count > left_start && operand.count > 0)
            paste(preprocessor, invocation, operand.first[index++],
                  paste_operator->location + invocation->location_shift);
        if (index == operand.count)
            continue;
        Token *copies = extend_buffer(preprocessor, invocation->result, operand.count - index);
        memcpy(copies, operand.first + index, (operand.count - index) * sizeof *copies);
        if (index == 0)
            copies->flags = (uint8_t)((copies->flags & ~SPACING) | (single.flags & SPACING));
    }
}

static uint32_t shift_into_expansion(Preprocessor *preprocessor, Token name, const Macro *macro) {
    if (++preprocessor->use_count > LIMIT_MACRO_USES)
        report_fatal(preprocessor->context, name.location, "macro expansion exceeds the limit of %d uses",
                     LIMIT_MACRO_USES);
    charge_expansion(preprocessor, macro->body_length, name.location);
    if (macro->body_length == 0)
        return 0;
    SourceLocation definition = macro->body[0].location;
    uint32_t size = macro->body[macro->body_length - 1].location - definition + 1;
    return add_expansion(preprocessor, token_spelling(name), definition, size, name.location) - definition;
}

static void start_replay(Preprocessor *preprocessor, Token name, Replay replay, uint32_t count) {
    preprocessor->inherited_flags = name.flags & SPACING;
    if (count == 0) {
        release_buffer(preprocessor, replay.buffer);
        return;
    }
    replay.end = replay.next + count;
    replay.macro->is_expanding = true;
    LIST_PUSH(preprocessor->arena, preprocessor->replays, replay);
}

static void invoke(Preprocessor *preprocessor, Token name, Macro *macro) {
    preprocessor->latest_use = name.location;
    Invocation invocation = {
        .name = name,
        .macro = macro,
        .written = take_buffer(preprocessor),
        .expanded = take_buffer(preprocessor),
        .first_argument = preprocessor->arguments.count,
        .result = take_buffer(preprocessor),
    };
    if (macro->kind == MACRO_OBJECT ||
        (read_arguments(preprocessor, &invocation) && check_argument_count(preprocessor, &invocation))) {
        invocation.location_shift = shift_into_expansion(preprocessor, name, macro);
        substitute(preprocessor, &invocation, macro->body, macro->body + macro->body_length);
    }
    release_buffer(preprocessor, invocation.optional);
    preprocessor->arguments.count = invocation.first_argument;
    release_buffer(preprocessor, invocation.expanded);
    release_buffer(preprocessor, invocation.written);
    TokenBuffer *result = invocation.result;
    start_replay(preprocessor, name, (Replay){.next = result->tokens.items, .macro = macro, .buffer = result},
                 result->tokens.count);
}

static bool accept_parenthesis(Preprocessor *preprocessor) {
    Token token = read_unexpanded(preprocessor);
    if (token.kind != TOKEN_LEFT_PARENTHESIS)
        put_back(preprocessor, token);
    return token.kind == TOKEN_LEFT_PARENTHESIS;
}

static Token file_name_token(Preprocessor *preprocessor, Token place) {
    Text text = {.arena = preprocessor->arena};
    text_append(&text, "\"");
    append_escaped(&text, source_mark(preprocessor->context->sources, place.location).path);
    text_append(&text, "\"");
    return text_token(preprocessor, TOKEN_STRING, &text, place);
}

static Token token_for_place(Preprocessor *preprocessor, MacroKind kind, Token place) {
    preprocessor->uses_of_place++;
    if (kind == MACRO_FILE)
        return file_name_token(preprocessor, place);
    if (kind == MACRO_COUNTER)
        return number_token(preprocessor, preprocessor->counter++, place);
    return number_token(preprocessor, source_position(preprocessor->context->sources, place.location).line, place);
}

bool expand_macro(Preprocessor *preprocessor, Token *name) {
    Macro *macro = name->word->macro;
    switch (macro->kind) {
    case MACRO_OBJECT:
        if (macro->has_paste) {
            invoke(preprocessor, *name, macro);
        } else {
            Replay body = {.next = macro->body,
                           .macro = macro,
                           .location_shift = shift_into_expansion(preprocessor, *name, macro)};
            start_replay(preprocessor, *name, body, macro->body_length);
        }
        return true;
    case MACRO_FUNCTION:
        if (!accept_parenthesis(preprocessor))
            return false;
        invoke(preprocessor, *name, macro);
        return true;
    case MACRO_PRAGMA:
        // Within an argument it waits, so that it takes effect where the argument is used.
        if (preprocessor->argument_depth > 0 || preprocessor->in_directive)
            return false;
        run_pragma_operator(preprocessor, *name);
        return true;
    case MACRO_NUMBER: *name = number_token(preprocessor, macro->value, *name); return false;
    case MACRO_COUNTER:
    case MACRO_LINE:
    case MACRO_FILE: *name = token_for_place(preprocessor, macro->kind, *name); return false;
    default: return false; // the operators of #if
    }
}
