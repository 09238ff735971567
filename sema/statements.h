// Checks statements.
#pragma once

#include "sema/checker.h"

// Checks a block's statements in the current scope, as a function's body needs.
Statement *check_block_contents(Checker *checker, const SyntaxStatement *block);

// sema/reachability.c
// Whether running a function's body may reach its end.
bool can_complete(const Statement *body);
