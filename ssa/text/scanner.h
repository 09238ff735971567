// What the files of the IR reader share: its state, its tokens, and the reading of types and constants.
#pragma once

#include "ssa/builder.h"
#include "ssa/text/spelling.h"

typedef struct IrReader {
    Context *context;
    IrModule *module;
    const char *text, *next; // `next` never rests on a blank or a comment
    SourceLocation start;
    uint32_t depth;
    jmp_buf escape;
    // From the id of a name
    Map aliases, globals, functions, locals;
} IrReader;

SourceLocation scan_location(const IrReader *reader);
// Reports an error and leaves through `escape`.
_Noreturn void scan_fail_at(IrReader *reader, SourceLocation location, const char *message);
void scan_require(IrReader *reader, bool condition, const char *message);
// Bounds recursion. The caller lowers `depth` again.
void scan_descend(IrReader *reader);

void scan_advance(IrReader *reader, size_t length);
// A token is a word or a sign.
bool scan_accept(IrReader *reader, const char *token);
void scan_expect(IrReader *reader, const char *token);
// Line breaks and semicolons. Returns whether there were any.
bool scan_separators(IrReader *reader);
size_t scan_word_length(const char *text);
bool scan_at_digit(const IrReader *reader);
uint64_t scan_number(IrReader *reader);
double scan_real(IrReader *reader);
uint32_t scan_literal(IrReader *reader);
// NULL if no string follows.
const char *scan_optional_string(IrReader *reader);
const char *scan_string(IrReader *reader);
// What follows the sigil. The result is a key for the maps.
uint32_t scan_name(IrReader *reader, const char *sigil);
bool scan_accept_word_of(IrReader *reader, const IrSpelling *table, uint32_t *value);
// A word of the table, or a number.
uint32_t scan_enumerant(IrReader *reader, const IrSpelling *table);

IrWords ir_read_literals(IrReader *reader);
IrDecorations ir_read_decorations(IrReader *reader);
const IrType *ir_read_type(IrReader *reader);
// A bare number takes the `expected` type, or if that is NULL one of 32 bits.
IrValue *ir_read_constant(IrReader *reader, const IrType *expected);
