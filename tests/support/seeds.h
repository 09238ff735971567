// The tests' own inputs are the fuzzers' seeds. tests/fuzz/run collects them by setting $HLSLC_SEED_FOLDER.
#pragma once

// Writes the input for that fuzz target, if the folder is set. `flags` become its first line, unless they are NULL.
void keep_as_seed(const char *target, const char *flags, const char *text);
