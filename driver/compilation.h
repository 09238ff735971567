// One compilation, from arguments to products in memory. The library and the program both stand on this.
#pragma once

#include "driver/flags/command.h"
#include "driver/hlslc.h"
#include "parse/parse.h"
#include "ssa/types.h"

#define OUT_OF_MEMORY_TEXT "hlslc: error: out of memory\n"

typedef struct InputFile {
    const char *path;
    FileIdentity identity;
} InputFile;

typedef struct Compilation Compilation;

// A parser and its checker, which may have done the first declarations already.
typedef struct FrontEnd {
    Parser *parser;
    struct Checker *checker;
    DiagnosticList held_warnings; // of the checker's, which follow all of the parser's
} FrontEnd;

// How a batch spares a compilation what another has done. To recall is to fill in the words, the reflection and the
// disassembly; for `recall_all`, also the inputs, the dependencies and the diagnostics.
typedef struct Shortcuts {
    bool (*recall_all)(Compilation *compilation);
    FrontEnd (*start_front_end)(Compilation *compilation, const FileReader *reader);
    bool (*recall_back_end)(Compilation *compilation); // once the module is lowered
    bool (*validate)(Compilation *compilation, IrWords words);
} Shortcuts;

struct Compilation {
    // What the caller fills in
    Arena *arena;
    const FileReader *reader; // NULL for the file system
    FileContents source;      // if it has bytes, the input is not read
    bool is_on_terminal;
    const Shortcuts *shortcuts;   // or NULL
    void (*on_large_input)(void); // or NULL; called, perhaps often, once it is clear that megabytes will be needed

    // What comes of it
    Context *context;
    Command command;
    hlslc_status status;
    bool is_memory_exhausted;
    StringList dependencies;
    NameTable dependency_names;
    size_t dependency_bytes;
    Map contents;                  // of the dependencies, by the numbers of those names
    LIST(InputFile) inputs;        // also standard input, and files that could not be read
    bool has_read_includes;        // false if an error stopped the preprocessor
    const struct IrModule *module; // once it is lowered
    IrWords words;
    Text products[PRODUCT_COUNT]; // without an arena where it was not made
    const char *diagnostics;      // rendered; for SARIF, only the results
};

typedef void CompilationStep(Compilation *compilation);

// Creates the context and runs `work`, which may end in a fatal error. Then renders the diagnostics, runs
// `conclude` (if there is one; it reports nothing) and sets the status. Exhausted memory is a failure at any point.
void run_compilation(Compilation *compilation, CompilationStep *work, CompilationStep *conclude);

// Runs the phases that the command needs, until one leaves errors, and makes the products that it wants.
void compile(Compilation *compilation);
// Once the compilation has ended early: adds the includes that it did not reach to its inputs.
void find_remaining_inputs(Compilation *compilation);
// Adds the source and the includes of another command, without compiling it.
void add_inputs_of(Compilation *compilation, const Command *command);
void add_input(Compilation *compilation, const char *path, FileIdentity identity);
// What a diagnostic without a place in the source is about.
const char *subject_of(const Compilation *compilation);
