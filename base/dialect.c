// The switches that make the compiler read HLSL as glslang does.
#include "base/dialect.h"

const Dialect glslang_dialect = {
    .layout_qualifiers = true,
    .effect_syntax = true,
    .type_names_as_variables = true,
    .loose_declarations = true,
    .expands_before_pasting = true,
    .glslang_macros = true,
    .glslang_intrinsics = true,
    .only_pixels_derive = true,
    .eager_logic = true,
    .loose_constructors = true,
    .padded_initializers = true,
    .aggregate_equality = true,
    .constant_globals = true,
    .optional_semantics = true,
    .fields_keep_builtins = true,
    .optional_attributes = true,
    .domain_repeats_modes = true,
    .counted_locations = true,
    .aligned_distances = true,
    .uniform_parameters = true,
    .binds_used_resources = true,
    .glslang_layout = true,
    .glslang_names = true,
    .full_precision_images = true,
};
