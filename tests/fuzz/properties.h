// What must hold for any input. Each function returns whether it does, and otherwise says why on standard error.
#pragma once

#include "driver/hlslc.h"

// The input's first line holds its flags. Returns false, without a result, if there is no such line.
bool compile_input(const char *last_flag, const char *data, size_t size, hlslc_result **result);

// A valid module, or an error that has a place.
bool compiler_holds(const char *data, size_t size);
// Text, or an error that has a place.
bool preprocessor_holds(const char *data, size_t size);
// An error, or a module whose printed form reads back as itself.
bool ir_holds(const char *data, size_t size);
