// One compilation, from arguments to products in memory. The library and the program both stand on this.
#pragma once

#include "driver/command.h"
#include "driver/hlslc.h"
#include "parse/parse.h"
#include "ssa/types.h"

#define OUT_OF_MEMORY_TEXT "hlslc: error: out of memory\n"

typedef struct Compilation {
    // What the caller fills in
    Arena *arena;
    const FileReader *reader; // NULL for the file system
    FileContents source;      // if it has bytes, the input is not read
    bool is_on_terminal;
    bool (*validate)(struct Compilation *compilation, IrWords words); // in place of validate_spirv, or NULL

    // What comes of it
    Context *context;
    Command command;
    hlslc_status status;
    StringList dependencies;
    NameTable dependency_names;
    IrWords words;
    Text products[PRODUCT_COUNT]; // without an arena where it was not made
    const char *diagnostics;      // rendered
} Compilation;

typedef void CompilationStep(Compilation *compilation);

// Creates the context and runs `work`, which may end in a fatal error. Then renders the diagnostics, runs
// `conclude` (if there is one; it reports nothing) and sets the status. Exhausted memory is a failure at any point.
void run_compilation(Compilation *compilation, CompilationStep *work, CompilationStep *conclude);

// Runs the phases that the command needs, until one leaves errors, and makes the products that it wants.
void compile(Compilation *compilation);
