// What the files for POSIX share.
#pragma once

#include "driver/system/native.h"

enum { LONGEST_PATH = 4096 };

// After a read or a write has failed: whether to try again. If the descriptor would block, this waits for it.
bool posix_may_retry(int descriptor, bool writes);
// Of a call that returns a negative number and sets errno.
const char *posix_problem(long result);
