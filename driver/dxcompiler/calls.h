// What the compiler's methods do for SPIR-V. Each makes a result, and hands out its interface `id`.
#pragma once

#include "driver/dxcompiler/arguments.h"
#include "driver/dxcompiler/result.h"

// `handler` may be NULL.
Status compile_to_result(EncodedBytes source, Arguments arguments, Interface *handler, const Guid *id,
                         Interface **result);

bool is_spirv(Bytes bytes);
Status disassemble_to_result(Bytes module, const Guid *id, Interface **result);
