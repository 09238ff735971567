// The names that -W and -fspv-extension take.
#pragma once

#include "driver/flags/flags.h"

// Refuses a name that is no extension.
void allow_extension(FlagReader *reader);
// Once all flags are read, since some of them govern this warning too.
void warn_of_unknown_warnings(Context *context);
