// The values of number, character and string tokens.
#pragma once

#include "base/text.h"
#include "parse/token.h"

typedef struct Literal {
    ScalarKind scalar;
    bool is_real;
    uint64_t integer;
    double real;
} Literal;

// For a TOKEN_NUMBER or a TOKEN_CHARACTER. A malformed one is reported, and reads as zero.
Literal read_literal(Context *context, Token token);
// Appends what stands between the quotes, with escapes resolved.
void append_unquoted(Text *output, Token token);
// Appends text so that it can stand between double quotes.
void append_escaped(Text *output, const char *text);
// Says why a TOKEN_STRAY is no token.
void report_stray_token(Context *context, Token token);
