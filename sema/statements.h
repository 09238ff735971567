// Checks statements.
#pragma once

#include "sema/checker.h"

// Checks a block's statements in the current scope, as a function's body needs.
Statement *check_block_contents(Checker *checker, const SyntaxStatement *block);
// Whether running the statement may reach its end.
bool can_complete(const Statement *statement);
