// The flags that are hlslc's own. Every spelling of the command line takes them.
#include "driver/flags.h"

static const Choice diagnostics_formats[] = {
    {"text", DIAGNOSTICS_TEXT}, {"msvc", DIAGNOSTICS_MSVC}, {"sarif", DIAGNOSTICS_SARIF}, {0}};
static const Choice colourings[] = {
    {"auto", COLOUR_ON_TERMINAL}, {"always", COLOUR_ALWAYS}, {"never", COLOUR_NEVER}, {0}};

static void append_pass_names(FlagReader *reader) {
    Arena *arena = reader->context->arena;
    StringList *names = flag_field(reader);
    for (const char *next = reader->operand;; next++) {
        size_t length = strcspn(next, ",");
        LIST_PUSH(arena, *names, arena_copy_text(arena, next, length));
        next += length;
        if (*next == '\0')
            return;
    }
}

static void dump_final_ir(FlagReader *reader) {
    reader->options->dump_ir_after = "";
}

#define APPENDS_PASSES(member) .apply = append_pass_names, .field = offsetof(Command, member)

static const Flag rows[] = {
    {ALONE("--help", "Show this text"), SELECTS(action, ACTION_SHOW_HELP)},
    {ALONE("--version", "Show the version"), SELECTS(action, ACTION_SHOW_VERSION)},
    {JOINED("--as=", "TOOL", "As the first argument: take the command line of dxc, glslang or glslc"),
     REFUSED("it must be the first argument")},
    {ALONE("--keep-names", "Keep names at -Os"), SETS(options.keep_names)},
    {ALONE("--keep-members", "Keep unused buffer members at -Os"), SETS(options.keep_members)},
    {ALONE("--inline=always", "Leave no function calls in the module"), SETS(options.inline_always)},
    {ALONE("--inline=auto", "Keep a function where that is smaller (default)"), CLEARS(options.inline_always)},
    {JOINED("--max-size=", "BYTES", "Fail if the module is larger"), STORES_NUMBER(max_size)},
    {ALONE("-fsyntax-only", "Check the source, and make no module"), SETS(syntax_only)},
    {JOINED("--diagnostics-format=", "FORMAT", "text (default), msvc or sarif"),
     CHOOSES(diagnostics_format, diagnostics_formats)},
    {JOINED("--color=", "WHEN", "Colour the diagnostics: auto (default), always or never"),
     CHOOSES(colouring, colourings)},
    {ALONE("--dump-ast", "Print the typed tree and the linked interface"), SETS(dump_ast)},
    {ALONE("--dump-ir", "Print the final IR"), CALLS(dump_final_ir)},
    {JOINED("--dump-ir=", "PASS", "Print the IR after that pass"), STORES(options.dump_ir_after)},
    {JOINED("--passes=", "A,B,C", "Run these passes in place of the level's own"), APPENDS_PASSES(options.passes)},
    {JOINED("--disable-pass=", "NAME", "Leave a pass out"), APPENDS_PASSES(options.disabled_passes)},
    {ALONE("--verify-ir", "Check the IR after every pass"), SETS(options.verify_ir)},
};

const FlagTable common_flags = {rows, COUNT_OF(rows)};
