// Text to syntax tree: the entry points of the preprocessor and the parser.
#pragma once

#include "base/context.h"
#include "base/text.h"
#include "parse/syntax.h"

typedef struct FileContents {
    const char *bytes;
    size_t size;
} FileContents;

// The only way in which the compiler reads files. `read` returns false if there is no such file; the bytes must
// outlive the compilation.
typedef struct FileReader {
    bool (*read)(void *user, const char *path, FileContents *contents);
    void *user;
} FileReader;

// Both read `options->input_path` and report problems to the context. After errors, the tree holds what was recovered.
const SyntaxUnit *parse_source(Context *context, const FileReader *reader);
void preprocess_source(Context *context, const FileReader *reader, Text *output);
