// Finds out how a loop could give each operand of a run that is written out several times in a row.
#pragma once

#include "passes/outline/steps.h"

typedef enum OriginKind {
    ORIGIN_FIXED,   // the same value in every turn
    ORIGIN_INSIDE,  // a value of the turn itself
    ORIGIN_STRIDE,  // constants, each of which is exactly what `op` makes of the one before and `stride`
    ORIGIN_TABLE,   // any other constants
    ORIGIN_CARRIED, // what `next` was in the turn before
} OriginKind;

typedef struct Origin {
    OriginKind kind;
    IrValue **values; // by turn
    uint32_t count;   // of the turns for which it is needed, from the first on
    IrOp op;
    IrValue *stride;
    struct Origin *next;
    IrValue *in_loop; // for whoever builds the loop
} Origin;

// An operand of the first turn that is another in the loop.
typedef struct Varying {
    IrUse *use;
    Origin *origin;
} Varying;

// A value that is used after the run, and its origin, which gives it in the last turn.
typedef struct Survivor {
    IrValue *value;
    Origin *origin;
} Survivor;

typedef struct Turns {
    IrModule *module;
    const Listing *listing;
    uint32_t start, period, count;
    LIST(Origin *) origins; // those that need a phi or a lookup
    LIST(Varying) varyings;
    LIST(Survivor) survivors;
} Turns;

static inline IrValue *step_of_turn(const Turns *turns, uint32_t turn, uint32_t offset) {
    return turns->listing->steps.items[turns->start + turn * turns->period + offset].instruction;
}

// How many like turns of that length follow each other from `start` on, as far as their forms tell.
uint32_t count_like_turns(const Listing *listing, uint32_t start, uint32_t period, uint32_t most);
// Fills the lists. False if no loop can do the turns.
bool find_origins(Turns *turns);
// An origin that counts the turns: one of those with a stride if it will do, or else a new one from zero.
Origin *find_counter(Turns *turns);
