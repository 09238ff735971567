// Runs the preprocessor or the parser alone, on files in memory. Results last until the test ends.
#pragma once

#include "parse/parse.h"
#include "tests/support/compile.h"

extern Arena test_arena;
extern Options test_options;

// The source under test is "main.hlsl".
void add_file(const char *path, const char *text);
void add_bytes(const char *path, const char *bytes, size_t size);
unsigned count_reads(void);

// What -P writes.
const char *preprocessed_text(const char *source);
// The same on one line, without #line directives and with single spaces. It checks that there is no diagnostic, and
// that files which were scanned beforehand give the same.
const char *preprocessed(const char *source);
// The rendered diagnostics of parsing, which runs on a 1 MB stack.
const char *parse_diagnostics(const char *source);
// It checks that there is no error.
const SyntaxUnit *parsed(const char *source);

// The tree in a compact notation that shows its structure: `(+ a (* b c))`.
const char *tree_of(const char *source);
// The statements of `body`, in a function that follows `declarations`.
const char *statements_of(const char *declarations, const char *body);

const char *repeated(const char *text, size_t count);

#define FORMAT(...) arena_format(&test_arena, __VA_ARGS__)
#define expect_preprocessed(source, expected) \
    cr_expect_str_eq(preprocessed(source), expected, "got: %s", preprocessed(source))
#define expect_tree(source, expected) cr_expect_str_eq(tree_of(source), expected, "got: %s", tree_of(source))
#define expect_statements(declarations, body, expected) \
    cr_expect_str_eq(statements_of(declarations, body), expected, "got: %s", statements_of(declarations, body))
#define expect_diagnostics(source, ...) expect_text(parse_diagnostics(source), __VA_ARGS__)
