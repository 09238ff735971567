// Syntax tree to typed tree.
#pragma once

#include "base/text.h"
#include "sema/tree.h"

// It reports problems to the context. All of its state lies in the unit's arena and the context's arena of types.
typedef struct Checker Checker;

Checker *start_checker(Context *context, const SyntaxUnit *unit);
// Hands a checker to another compilation, once an image has brought back those arenas.
void resume_checker(Checker *checker, Context *context);
// Checks what the parser has added to the unit since the last call.
void check_new_declarations(Checker *checker, const SyntaxUnit *unit);
// Checks all that remains. The program is fit for lowering only if there were no errors.
Program *finish_checking(Checker *checker, const SyntaxUnit *unit);
// The typed tree, with source lines.
void dump_program(const Program *program, Text *output);
