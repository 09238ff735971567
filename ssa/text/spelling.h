// The words of the IR's text form, which the printer and the reader share.
#pragma once

#include <stdint.h>

#include "base/text.h"

enum { IR_TEXT_VERSION = 1 };

typedef struct IrSpelling {
    const char *word; // NULL ends a table
    uint32_t value;
} IrSpelling;

// An enumerant that its table lacks is written as a number.
extern const IrSpelling ir_flag_words[], ir_type_words[], ir_storage_words[], ir_dimension_words[],
    ir_decoration_words[], ir_model_words[];
// For listings and reflection; the text form has numbers for these.
extern const IrSpelling ir_built_in_words[];

// NULL if the table lacks the value.
const char *ir_word_for(const IrSpelling *table, uint32_t value);
// The word, or else the number.
void ir_append_word(Text *output, const IrSpelling *table, uint32_t value);
