// Descriptor sets and binding numbers.
#pragma once

#include "sema/lower/interface/number_set.h"
#include "sema/lower/interface/resources/resources.h"

void assign_bindings(Lowering *lowering);

// ---- What the two dialects' rules share

typedef struct Binder {
    Lowering *lowering;
    const Options *options;
    NumberSet taken; // the set is the upper half of each number
} Binder;

// Both give NULL if there is none. The variable may be NULL.
const Register *find_register(const Binder *binder, const Variable *variable);
const Attribute *find_own_attribute(const Resource *resource, const char *name);
uint32_t shift_of(const Binder *binder, char register_class, uint32_t space);
void decorate_binding(Lowering *lowering, IrGlobal *global, uint32_t set, uint32_t binding);

// glslang's rules.
void bind_used_resources(Binder *binder);
