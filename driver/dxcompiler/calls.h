// What the compiler's methods do for SPIR-V. Each makes a result, and hands out its interface `id`.
#pragma once

#include "driver/dxcompiler/arguments.h"
#include "driver/dxcompiler/result.h"

// `handler` may be NULL.
Status compile_to_result(EncodedBytes source, Arguments arguments, Interface *handler, const Guid *id,
                         Interface **result);

// Of the flags that the environment adds to every call, with those in its response files. Zero if there are none.
uint64_t hash_added_flags(void);

bool is_spirv(Bytes bytes);
Status disassemble_to_result(Bytes module, const Guid *id, Interface **result);
