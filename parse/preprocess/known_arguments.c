// Remembers macro arguments that took long to expand and came to little. Libraries such as Boost.Preprocessor compute
// with those, and ask the same few questions thousands of times.
//
// What an argument comes to follows from its tokens, from the definitions, and from which macros are being expanded
// around it, since those stay as they are. A repeated result gets the chains of expansions that diagnostics show, and
// counts against the limits, as if it had been expanded again.
#include "base/limits.h"
#include "parse/preprocess/preprocessor.h"

enum {
    LONGEST_ARGUMENT = 32, // these two bound the time of a search
    MOST_SURROUNDING = 64,
    LEAST_WORK = 60,     // for each token of the result
    WORK_OF_ORIGIN = 16, // to keep and to repeat one takes as long as expanding this many tokens
    BUDGET = 8 << 20,    // in bytes, of all that is remembered, and of what was forgotten again
};

// A macro's body that a token, or the name that led to it, was spelled in.
typedef struct Origin {
    const char *macro_name;
    SourceLocation spelling;
} Origin;

typedef struct KnownToken {
    Token token;
    LIST(Origin) origins; // innermost first
    uint32_t root;        // the argument's token that the outermost came from
} KnownToken;

typedef struct KnownArgument {
    TokenRange written;
    const Macro **surrounding;
    uint32_t surrounding_count;
    uint32_t work, uses;
    uint32_t token_count;
    KnownToken tokens[];
} KnownArgument;

static bool can_be_known(const Preprocessor *preprocessor, TokenRange written) {
    return written.count <= LONGEST_ARGUMENT && preprocessor->replays.count <= MOST_SURROUNDING;
}

static uint64_t key_of(const Preprocessor *preprocessor, TokenRange written) {
    uint64_t key = 0;
    for (uint32_t index = 0; index < written.count; index++)
        key = key * 31 + pointer_key(written.first[index].word) + written.first[index].kind;
    FOR_EACH(replay, preprocessor->replays)
        key = key * 31 + pointer_key(replay->macro);
    return key;
}

// ---- Remembering

Tally take_tally(const Preprocessor *preprocessor) {
    return (Tally){preprocessor->expansion_work, preprocessor->use_count, preprocessor->uses_of_place,
                   count_reports(preprocessor->context)};
}

static void *take_memory(Preprocessor *preprocessor, size_t size) {
    preprocessor->known_bytes += size;
    return arena_allocate(preprocessor->arena, size);
}

// Returns how many of the argument's tokens stand there.
static uint32_t find_root(TokenRange written, SourceLocation location, uint32_t *root) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < written.count; index++) {
        if (written.first[index].location == location) {
            *root = index;
            count++;
        }
    }
    return count;
}

// Returns false if the root is ambiguous, or if the origins are more than the work that is left would pay for.
static bool trace_origins(Preprocessor *preprocessor, TokenRange written, KnownToken *known, uint32_t *work) {
    SourceLocation location = known->token.location;
    for (; *work >= WORK_OF_ORIGIN; *work -= WORK_OF_ORIGIN) {
        uint32_t root_count = find_root(written, location, &known->root);
        if (root_count > 0)
            return root_count == 1;
        const SourceExpansion *expansion = source_expansion(preprocessor->context->sources, location);
        assert(expansion != NULL);
        LIST_PUSH(preprocessor->arena, known->origins,
                  (Origin){expansion->macro_name, expansion->definition + (location - expansion->start)});
        preprocessor->known_bytes += sizeof(Origin);
        location = expansion->use;
    }
    return false;
}

void remember_argument(Preprocessor *preprocessor, TokenRange written, TokenRange expanded, Tally before) {
    Tally after = take_tally(preprocessor);
    uint32_t work = after.work - before.work;
    if (work / (expanded.count + 1) < LEAST_WORK || !can_be_known(preprocessor, written) ||
        after.uses_of_place != before.uses_of_place || after.reports != before.reports ||
        preprocessor->known_bytes > BUDGET)
        return;
    KnownArgument *known = take_memory(preprocessor, sizeof *known + expanded.count * sizeof(KnownToken));
    *known = (KnownArgument){.work = work, .uses = after.uses - before.uses, .token_count = expanded.count};
    for (uint32_t index = 0; index < expanded.count; index++) {
        known->tokens[index].token = expanded.first[index];
        if (!trace_origins(preprocessor, written, &known->tokens[index], &work))
            return;
    }
    size_t written_size = written.count * sizeof(Token);
    known->written =
        (TokenRange){memcpy(take_memory(preprocessor, written_size), written.first, written_size), written.count};
    known->surrounding_count = preprocessor->replays.count;
    known->surrounding = take_memory(preprocessor, known->surrounding_count * sizeof(Macro *));
    for (uint32_t index = 0; index < known->surrounding_count; index++)
        known->surrounding[index] = preprocessor->replays.items[index].macro;
    *map_slot(&preprocessor->known_arguments, preprocessor->arena, key_of(preprocessor, written)) = known;
}

// ---- Repeating

static bool is_same_question(const Preprocessor *preprocessor, const KnownArgument *known, TokenRange written) {
    bool is_same = known->written.count == written.count && known->surrounding_count == preprocessor->replays.count;
    for (uint32_t index = 0; is_same && index < written.count; index++) {
        Token one = known->written.first[index], other = written.first[index];
        is_same = one.kind == other.kind && one.flags == other.flags && one.word == other.word;
    }
    for (uint32_t index = 0; is_same && index < known->surrounding_count; index++)
        is_same = known->surrounding[index] == preprocessor->replays.items[index].macro;
    return is_same;
}

// Otherwise it is expanded again, so that the error points at the macro that passes the limit.
static bool stays_within_limits(const Preprocessor *preprocessor, const KnownArgument *known) {
    return known->work <= LIMIT_MACRO_TOKENS - preprocessor->expansion_work &&
           known->uses <= LIMIT_MACRO_USES - preprocessor->use_count;
}

const KnownArgument *find_known_argument(const Preprocessor *preprocessor, TokenRange written, uint32_t *count) {
    if (preprocessor->known_arguments.count == 0 || !can_be_known(preprocessor, written))
        return NULL;
    const KnownArgument *known = map_find(&preprocessor->known_arguments, key_of(preprocessor, written));
    if (known == NULL || !is_same_question(preprocessor, known, written) || !stays_within_limits(preprocessor, known))
        return NULL;
    *count = known->token_count;
    return known;
}

void repeat_argument(Preprocessor *preprocessor, const KnownArgument *known, TokenRange written, Token *expanded) {
    preprocessor->expansion_work += known->work;
    preprocessor->use_count += known->uses;
    for (const KnownToken *token = known->tokens; token != known->tokens + known->token_count; token++) {
        SourceLocation location = written.first[token->root].location;
        for (uint32_t index = token->origins.count; index-- > 0;) {
            Origin origin = token->origins.items[index];
            location = add_expansion(preprocessor, origin.macro_name, origin.spelling, 1, location);
        }
        *expanded = token->token;
        expanded++->location = location;
    }
}
