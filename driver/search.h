// `--search`: settles the optimizer's close decisions by compiling both ways.
#pragma once

#include "driver/compilation.h"

// Once the source is read. `reader` gives its includes again. The result is for `Options.decisions`.
struct Decisions *search_decisions(const Compilation *compilation, const FileReader *reader);
