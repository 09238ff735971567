// Spares a job the parsing and checking of tokens that earlier jobs began with too, which are mostly their headers.
//
// A checkpoint is an image of the parser's and the checker's memory between two declarations. Each job preprocesses its
// own source, so no assumption about files or macros is needed. It then takes the latest checkpoint within the tokens
// that it has in common with others. An image is restored at its own addresses, so each thread has its own.
#pragma once

#include "driver/compilation.h"
#include "parse/trail.h"

// Zeroed, but for the budget, it is empty. It must not move.
typedef struct Checkpoints {
    size_t budget; // in bytes, of `arena` and the images together
    Arena arena;   // for the names, the trail and the checkpoints on it
    NameTable names;
    Trail trail;
    struct Checkpoint *saved; // those with an image, the most recently used first
    Arena trees;              // the current job's, of which the images are taken
} Checkpoints;

// As in Shortcuts.
FrontEnd start_from_checkpoint(Checkpoints *checkpoints, Context *context, const FileReader *reader);
// After every job, once nothing of its compilation is needed but the products and the rendered diagnostics.
void leave_checkpoints(Checkpoints *checkpoints, Context *context);
void release_checkpoints(Checkpoints *checkpoints);
