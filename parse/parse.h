// Text to syntax tree: the entry points of the preprocessor and the parser.
#pragma once

#include "base/context.h"
#include "base/file_identity.h"
#include "base/text.h"
#include "parse/syntax.h"

typedef struct ScannedFile ScannedFile;

typedef struct FileContents {
    const char *bytes;
    size_t size;
    const ScannedFile *scanned; // optional: what scan_file made of these bytes
    const char *problem;        // optional, in place of the rest: why a file that exists cannot be read
    FileIdentity identity;      // optional
} FileContents;

// The only way in which the compiler reads files. `read` returns false if it has no bytes to give; those must
// outlive the compilation.
typedef struct FileReader {
    bool (*read)(void *user, const char *path, FileContents *contents);
    void *user;
    // Optional, and only for the file system: what a path leads to, and the files whose paths differ from it at most in
    // letter case.
    FileIdentity (*identify)(const char *path);
    StringList (*find_in_any_case)(Arena *arena, const char *path);
} FileReader;

typedef struct Parser Parser;

// Both read `options->input_path` and report problems to the context. The parser and its tree lie in `arena`, as the
// typed tree will, so the IR must not point into either.
Parser *start_parser(Context *context, const FileReader *reader, Arena *arena);
void preprocess_source(Context *context, const FileReader *reader, Text *output);
const SyntaxUnit *unit_so_far(const Parser *parser);
// After errors, the tree holds what was recovered.
const SyntaxUnit *finish_parsing(Parser *parser);
// Makes the context's names fit for another compilation.
void forget_words(Context *context);
// Reads every file that the source includes, going on after any error, and reports nothing of use.
void read_all_includes(Context *context, const FileReader *reader);

// ---- preprocess/idle_macros.c

// Of a -D or -U that can have no effect unless its name is spelled elsewhere. Zero for any other.
size_t length_of_plain_macro_name(MacroOption option);
// Once the source is parsed: the hash_text of each spelling that was read, but for the names of such idle macros.
typedef LIST(uint32_t) HashList;
HashList list_consulted_spellings(const Context *context, Arena *arena);
// Whether a diagnostic points at a -D or -U, or into the expansion of one.
bool has_diagnostics_on_command_line(const Context *context);

// ---- Files

// The same text as UTF-8, if it is marked as UTF-16, and with LF for each line break that is a CR alone.
FileContents decode_text(Arena *arena, FileContents contents);

// Tokenizes a file ahead of time, into `size` bytes that hold no address and never change. So they can be copied, and
// compilations on any thread can share them.
enum { LARGEST_SCANNED_FILE = 4 << 20 };
const ScannedFile *scan_file(Arena *arena, FileContents contents, size_t *size);
