// What stands between a value and its being known at compile time.
#pragma once

#include "passes/edit/functions.h"

typedef struct Obstacles {
    Optimizer *optimizer;
    ValueTable is_seen;
    IrValueList pending;
    IrValueList loops, calls, statics, parameters;
    IrValueList exact_values; // which are not folded where that rounds
    bool may_vary;            // whatever is inlined, and whichever loops under [unroll] are unrolled
    // A search for constants stops once the value may vary. Where one of several ways would do, it probes them.
    bool seeks_constant, is_probe;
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
// Inlines the functions that use these statics, so that they can become local variables.
bool inline_users_of(Optimizer *optimizer, const CallGraph *graph, IrValueList statics);
// Puts the constant that an operand comes to in its place, even if that takes rounding an exact value. Other users
// of the value keep it as it is.
bool fold_operand(IrModule *module, IrValue *user, IrValue *operand);
