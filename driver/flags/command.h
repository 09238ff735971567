// What one command line asks for: the compiler's options, and which results go where.
#pragma once

#include "base/context.h"
#include "base/text.h"
#include "driver/system/system.h"
#include "passes/passes.h"

typedef struct CommandLine CommandLine;

typedef enum Action {
    ACTION_COMPILE,
    ACTION_SHOW_HELP,
    ACTION_SHOW_VERSION,
    ACTION_LIST_PASSES,
    ACTION_LIST_RULES
} Action;

typedef enum Product {
    PRODUCT_INCLUDES,
    PRODUCT_DUMP,
    PRODUCT_STATISTICS,
    PRODUCT_SIZE_REPORT,
    PRODUCT_PREPROCESSED,
    PRODUCT_MODULE,
    PRODUCT_DISASSEMBLY,
    PRODUCT_HEADER,
    PRODUCT_REFLECTION,
    PRODUCT_DEPFILE,
    PRODUCT_COUNT,
} Product;

typedef enum ModuleFormat { MODULE_BINARY, MODULE_NUMBERS, MODULE_INITIALIZER, MODULE_WORD_ARRAY } ModuleFormat;
typedef enum DiagnosticsFormat { DIAGNOSTICS_TEXT, DIAGNOSTICS_MSVC, DIAGNOSTICS_SARIF } DiagnosticsFormat;
typedef enum Colouring { COLOUR_ON_TERMINAL, COLOUR_ALWAYS, COLOUR_NEVER } Colouring;

// As a path, it names standard input or standard output.
#define STANDARD_STREAM "-"

// Names the program that gets the calls for DXIL.
#define DXC_VARIABLE "HLSLC_DXC"

// glslang and glslc can confine a binding flag to one stage, which they may learn only later. STAGE_COUNT is any.
typedef struct StageShift {
    Stage stage;
    BindingShift shift;
} StageShift;

typedef struct StageBinding {
    Stage stage;
    RegisterBinding binding; // without a register class, its set is the default one
} StageBinding;

// What the flags of glslang and glslc say, where that has a meaning only together with other flags.
typedef struct GlslangFlags {
    bool is_hlsl;
    bool generates_code;   // glslang -V
    bool is_separate_step; // glslc -c
    bool writes_assembly;  // glslc -S
    bool strips_names;
    bool names_vulkan;
    bool optimizes; // glslc -O or -Os
    const char *output_path, *source_entry_point;
    uint32_t spirv_version; // zero for that of the Vulkan version
    LIST(StageShift) shifts;
    LIST(StageBinding) bindings;
} GlslangFlags;

typedef struct Command {
    Options options;
    const CommandLine *line; // whose spelling this is
    GlslangFlags glslang;
    Action action;
    StringList arguments; // with the words of response files in their places
    // Those that can sway a module: all but macros and the names of outputs. An input stands here as "".
    StringList settings;
    StringList response_files;
    uint32_t input_count; // each takes a reading of its own, where the spelling allows several
    bool wants_dxil;      // the program was started as dxc, without -spirv
    bool is_for_library;
    bool is_understood; // false while the arguments are being read, and if they are wrong

    // Where it ends
    bool preprocess_only, dependencies_only, syntax_only;
    bool checks_header; // which has no stage and no entry point
    bool dump_ast, reports_size;
    StatisticsFormat statistics_format;
    uint32_t max_size;      // in bytes
    uint32_t search_trials; // zero without --search

    // What it writes
    const char *paths[PRODUCT_COUNT]; // NULL for what is not wanted
    const char *diagnostics_path;
    ModuleFormat module_format;
    const char *variable_name;
    bool wants_depfile, wants_header_rules;
    const char *depfile_target;
    DiagnosticsFormat diagnostics_format;
    Colouring colouring;
} Command;

typedef struct Invocation {
    const char *program_name; // selects the spelling, unless the first argument is --as=NAME
    StringList arguments;
    const char *library_input; // the source's path where the library is the caller, which also implies a module
    bool takes_several_inputs; // the caller then reads the command once for each `input_index`
    uint32_t input_index;
    const char *pack_path; // of the pack that the module goes into, which is then a depfile's target
} Invocation;

// Fills `command`, whose options are the context's. Wrong usage is a fatal error.
void read_command(Context *context, Command *command, const Invocation *invocation);

// Whether the product is asked for, and the compilation goes far enough to make it.
bool makes_product(const Command *command, Product product);
// Of a command that was not understood: the arguments that are neither a flag nor a flag's first operand.
StringList list_possible_inputs(Arena *arena, const Command *command);

// Appends the words of `text`, as a response file separates them: by white space, except inside quotes. A backslash
// escapes only a quote, and a word that starts with # is a comment up to the end of its line. A quote that is never
// closed reaches to the end. It is returned if it takes in further words, and otherwise NULL is.
const char *split_arguments(Arena *arena, const char *text, size_t length, StringList *arguments);
// The same for a file, whose contents are not yet decoded. Returns the message of an error, or NULL.
const char *split_response_file(Arena *arena, const char *path, FileContents contents, StringList *arguments);
// For a quote that is never closed in a text that ends at `end`.
const char *describe_open_quote(Arena *arena, const char *quote, const char *end);

void describe_command_line(const CommandLine *line, Text *help);
