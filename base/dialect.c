// The switches that make the compiler read HLSL as glslang does.
#include "base/dialect.h"

const Dialect glslang_dialect = {
    .layout_qualifiers = true,
    .optional_semantics = true,
};
