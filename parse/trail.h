// The tokens that earlier compilations have parsed, as a tree of runs. A compilation follows it as far as its own
// tokens agree, and can take over a parser that has read no further.
//
// That parser must have seen nothing that the two compilations do not share. So tokens are known by their numbers, and
// not by their places in the source; all compilations have one table of names; and the parser has reported nothing.
#pragma once

#include "base/map.h"
#include "parse/parse.h"

// RUN_LENGTH tokens, or fewer at the end of a source.
typedef struct TokenRun {
    struct TokenRun *previous; // NULL for the empty one that every source starts with
    uint32_t depth;            // the number of runs that it takes to get here
    bool is_quiet;             // a parser has gone on to the next run without having reported anything
    bool ends_declaration;     // having read no further, a parser stands between two declarations of the file
    void *owner_data;          // for the trail's owner
    uint32_t count;
    uint64_t tokens[];
} TokenRun;

// A zeroed trail with an arena is empty.
typedef struct Trail {
    Arena *arena;
    Map runs; // by a hash of their tokens and of the run before
} Trail;

// One compilation's way along a trail, which it extends as it parses.
typedef struct TrailWalk TrailWalk;

// Preprocesses the source up to the first run that is not known to be quiet, which is stored in `last`.
TrailWalk *follow_trail(Trail *trail, Context *context, const FileReader *reader, TokenRun **last);
// As start_parser does.
Parser *start_parser_on(TrailWalk *walk, Arena *arena);
// Up to the first end of a declaration in a run that the walk has followed.
void parse_up_to(Parser *parser, const TokenRun *run);
// Puts all of the parser's state into its arena, of which an image can then be saved.
void suspend_parser(Parser *parser);
// Once that image is restored, by any compilation whose walk has followed the same runs.
void resume_parser(Parser *parser, TrailWalk *walk, const TokenRun *run);

// ---- For the parser

struct Token;

// As preprocess_run does.
uint32_t take_run(TrailWalk *walk, struct Token *tokens);
void note_end_of_declaration(TrailWalk *walk);
