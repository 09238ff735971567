// Follows and extends the trail, and hands a parser from one compilation to another.
#include "parse/trail.h"

#include "parse/parser.h"
#include "parse/preprocess/preprocessor.h"

// A run as this compilation has it.
typedef struct RunAhead {
    TokenRun *run;
    const Token *tokens;
} RunAhead;

struct TrailWalk {
    Trail *trail;
    Context *context;
    Preprocessor *preprocessor;
    LIST(RunAhead) ahead;  // those that were preprocessed before the parser started
    uint32_t taken_count;  // of runs, by the parser
    TokenRun *latest;      // that the parser has taken; NULL once it has reported anything
    uint32_t report_count; // when the preprocessor last ran
};

typedef struct DeclaredWord {
    Name *name;
    WordUse use;
} DeclaredWord;

// ---- The trail

static TokenRun *find_run(Trail *trail, TokenRun *previous, const uint64_t *tokens, uint32_t count) {
    size_t size = count * sizeof *tokens;
    uint64_t key = hash_combine(pointer_key(previous), hash_text((const char *)tokens, size));
    void **slot = map_slot(&trail->runs, trail->arena, key);
    TokenRun *run = *slot;
    if (run != NULL && run->previous == previous && run->count == count && memcmp(run->tokens, tokens, size) == 0)
        return run;
    run = arena_allocate(trail->arena, sizeof *run + size);
    *run = (TokenRun){.previous = previous, .depth = previous != NULL ? previous->depth + 1 : 0, .count = count};
    memcpy(run->tokens, tokens, size);
    return *slot = run;
}

// Sources in different languages have no run in common.
static TokenRun *find_first_run(Trail *trail, Language language) {
    uint64_t words[sizeof language / sizeof(uint64_t) + 1] = {0};
    memcpy(words, &language, sizeof language);
    return find_run(trail, NULL, words, COUNT_OF(words));
}

static TokenRun *find_next_run(Trail *trail, TokenRun *previous, const Token *tokens, uint32_t count) {
    uint64_t spellings[RUN_LENGTH];
    for (uint32_t index = 0; index < count; index++) {
        Token token = tokens[index];
        uint64_t name = token.word != NULL ? token.word->name->id : 0;
        spellings[index] = name << 16 | (uint64_t)token.kind << 8 | token.flags;
    }
    return find_run(trail, previous, spellings, count);
}

// ---- The walk

static uint32_t read_numbered_run(TrailWalk *walk, Token *tokens) {
    uint32_t count = preprocess_run(walk->preprocessor, tokens);
    walk->report_count = count_reports(walk->context);
    SourceMap *sources = walk->context->sources;
    for (Token *token = tokens; token != tokens + count; token++) {
        LIST_PUSH(sources->arena, sources->tokens, token->location);
        token->location = FIRST_TOKEN_LOCATION + sources->tokens.count - 1;
    }
    return count;
}

TrailWalk *follow_trail(Trail *trail, Context *context, const FileReader *reader, TokenRun **last) {
    TrailWalk *walk = ARENA_NEW(context->arena, TrailWalk);
    *walk = (TrailWalk){.trail = trail, .context = context, .preprocessor = start_preprocessor(context, reader)};
    TokenRun *run = find_first_run(trail, language_of(context->options));
    do {
        Token *tokens = ARENA_ARRAY(context->arena, Token, RUN_LENGTH);
        run = find_next_run(trail, run, tokens, read_numbered_run(walk, tokens));
        LIST_PUSH(context->arena, walk->ahead, (RunAhead){run, tokens});
    } while (run->is_quiet && run->count == RUN_LENGTH);
    *last = run;
    return walk;
}

uint32_t take_run(TrailWalk *walk, Token *tokens) {
    if (walk->taken_count < walk->ahead.count) {
        RunAhead next = walk->ahead.items[walk->taken_count++];
        walk->latest = next.run;
        memcpy(tokens, next.tokens, next.run->count * sizeof *tokens);
        return next.run->count;
    }
    // After an error of the preprocessor's, the parser holds some of its own back.
    if (count_reports(walk->context) != walk->report_count || has_errors(walk->context))
        walk->latest = NULL;
    uint32_t count = read_numbered_run(walk, tokens);
    if (walk->latest != NULL) {
        walk->latest->is_quiet = true;
        walk->latest = find_next_run(walk->trail, walk->latest, tokens, count);
    }
    return count;
}

void note_end_of_declaration(TrailWalk *walk) {
    if (walk->latest != NULL)
        walk->latest->ends_declaration = true;
}

// ---- Parsers

static void go_back_to(TrailWalk *walk, uint32_t depth) {
    assert(depth < walk->ahead.count);
    walk->taken_count = depth;
    walk->latest = depth > 0 ? walk->ahead.items[depth - 1].run : NULL;
    for (Word *word = walk->context->latest_word; word != NULL; word = word->earlier)
        word->use = (WordUse){0};
}

Parser *start_parser_on(TrailWalk *walk, Arena *arena) {
    go_back_to(walk, 0);
    return create_parser(walk->context, arena, walk->preprocessor, walk);
}

void parse_up_to(Parser *parser, const TokenRun *run) {
    assert(run->is_quiet && run->ends_declaration);
    while (parse_next_of_unit(parser) && parser->walk->latest != run)
        assert(parser->walk->taken_count < run->depth);
}

void suspend_parser(Parser *parser) {
    parser->declared_words.count = 0;
    for (const Word *word = parser->context->latest_word; word != NULL; word = word->earlier) {
        if (word->use.is_declared)
            LIST_PUSH(parser->arena, parser->declared_words, (DeclaredWord){word->name, word->use});
    }
}

static void renew_word(const TrailWalk *walk, Token *token) {
    uint32_t number = token->location - FIRST_TOKEN_LOCATION;
    token->word = walk->ahead.items[number / RUN_LENGTH].tokens[number % RUN_LENGTH].word;
}

void resume_parser(Parser *parser, TrailWalk *walk, const TokenRun *run) {
    go_back_to(walk, run->depth);
    parser->context = walk->context;
    parser->preprocessor = walk->preprocessor;
    parser->walk = walk;
    renew_word(walk, &parser->previous);
    for (Token *token = parser->token; token != parser->window_end; token++)
        renew_word(walk, token);
    FOR_EACH(declared, parser->declared_words) {
        Word *word = declared->name->word != NULL ? declared->name->word : create_word(walk->context, declared->name);
        word->use = declared->use;
    }
}
