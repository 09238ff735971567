// All that the parser and the checker know of the options. Compilations that agree on it can share their work.
#pragma once

#include "base/options.h"

// It holds only bytes, so that it has no padding and can be compared as a whole.
typedef struct Language {
    Dialect dialect;
    bool is_2016, is_2021_or_later, is_202x;
    bool has_16bit_types, has_long_vectors;
    bool is_row_major; // by default
    bool is_library;
} Language;
static_assert(_Alignof(Language) == 1, "a language has no padding");

static inline Language language_of(const Options *options) {
    return (Language){.dialect = options->dialect,
                      .is_2016 = options->language_version == 2016,
                      .is_2021_or_later = options->language_version >= 2021,
                      .is_202x = options->language_version >= HLSL_202X,
                      .has_16bit_types = options->enable_16bit_types,
                      .has_long_vectors = options->shader_model >= 69,
                      .is_row_major = options->row_major_default,
                      .is_library = options->stage == STAGE_LIBRARY};
}
