// Finding the files of a compilation.
#pragma once

#include "parse/preprocess/preprocessor.h"

typedef struct HeaderName {
    const char *path; // with forward slashes; NULL if it was malformed
    SourceLocation location;
    bool is_angled;
} HeaderName;

// These return NULL if there is no such file.
KnownFile *find_file(Preprocessor *preprocessor, const char *path, SourceLocation use);
KnownFile *find_header(Preprocessor *preprocessor, HeaderName header);
_Noreturn void report_missing_header(Preprocessor *preprocessor, HeaderName header);
