// Diagnostics as text, in the form that clang made familiar and that editors parse.
#pragma once

#include "base/context.h"
#include "base/text.h"

// Appends all of the context's diagnostics. This allocates, so `Context.escape` must still be valid.
void render_diagnostics(Context *context, bool colour, Text *output);
