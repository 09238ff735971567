// What stands between a value and its being known at compile time.
#pragma once

#include "passes/pass.h"

typedef struct Obstacles {
    Optimizer *optimizer;
    ValueTable is_seen;
    IrValueList pending;
    IrValueList loops, calls, statics, parameters;
    IrValueList exact_values; // which are not folded where that rounds
    bool may_vary;            // whatever is inlined, and whichever loops under [unroll] are unrolled
    bool stops_at_variation;
} Obstacles;

static inline Obstacles start_obstacles(Optimizer *optimizer) {
    return (Obstacles){.optimizer = optimizer, .is_seen = {.arena = optimizer->scratch}};
}

// Adds what the value depends on in its function. Of a call, that is only the call itself.
void add_obstacles(Obstacles *obstacles, IrValue *value);
// All that `user` takes from `whole`: one operand if it extracts from a construct, and otherwise the whole.
IrValue *source_of_part(const IrValue *user, IrValue *whole);
// Unrolls the loops, or else inlines the calls. Returns whether there was one for which that could be done.
bool remove_obstacles(const Obstacles *obstacles, IrFunction *function);
