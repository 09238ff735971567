// The switches that make the compiler read HLSL as glslang does.
#include "base/dialect.h"

const Dialect glslang_dialect = {
    .layout_qualifiers = true,
    .effect_syntax = true,
    .type_names_as_variables = true,
    .loose_declarations = true,
    .glslang_macros = true,
    .optional_semantics = true,
};
