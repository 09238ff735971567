// The flags that are hlslc's own. Every spelling of the command line takes them.
#include "driver/flags/flags.h"

enum { DEFAULT_SEARCH_TRIALS = 200 };

static const Choice diagnostics_formats[] = {
    {"text", DIAGNOSTICS_TEXT}, {"msvc", DIAGNOSTICS_MSVC}, {"sarif", DIAGNOSTICS_SARIF}, {0}};
static const Choice statistics_formats[] = {{"text", STATISTICS_TEXT}, {"json", STATISTICS_JSON}, {0}};
static const Choice colourings[] = {
    {"auto", COLOUR_ON_TERMINAL}, {"always", COLOUR_ALWAYS}, {"never", COLOUR_NEVER}, {0}};

static const char *known_pass(FlagReader *reader, const char *name) {
    if (!is_pass_name(name))
        REJECT(reader, "unknown pass '%s'; --list-passes lists them", name);
    return name;
}

static void append_pass_names(FlagReader *reader, StringList *names) {
    Arena *arena = reader->context->arena;
    for (const char *next = reader->operand;; next++) {
        size_t length = strcspn(next, ",");
        LIST_PUSH(arena, *names, known_pass(reader, arena_copy_text(arena, next, length)));
        next += length;
        if (*next == '\0')
            return;
    }
}

static void select_passes(FlagReader *reader) {
    append_pass_names(reader, &reader->options->passes);
}

static void disable_passes(FlagReader *reader) {
    append_pass_names(reader, &reader->options->disabled_passes);
    FOR_EACH(name, reader->options->disabled_passes) {
        if (is_required_pass(*name))
            REJECT(reader, "the pass '%s' cannot be disabled: no module is legal without it", *name);
    }
}

static void disable_rule(FlagReader *reader) {
    uint32_t number = 0;
    while (rule_name(number) != NULL && strcmp(rule_name(number), reader->operand) != 0)
        number++;
    if (rule_name(number) == NULL)
        REJECT(reader, "unknown rule '%s'; --list-rules lists them", reader->operand);
    LIST_PUSH(reader->context->arena, reader->options->disabled_rules, reader->operand);
}

static void dump_ir(FlagReader *reader) {
    reader->options->dump_ir_after = reader->operand == NULL ? "" : known_pass(reader, reader->operand);
}

#define FOR_PACKS REFUSED("only the program's own command line can make or read a pack")

static const Flag rows[] = {
    {ALONE("--help", "Show this text"), SELECTS(action, ACTION_SHOW_HELP)},
    {ALONE("--version", "Show the version"), SELECTS(action, ACTION_SHOW_VERSION)},
    {JOINED("--as=", "TOOL", "As the first argument: take the command line of dxc, glslang or glslc"),
     REFUSED("it must be the first argument")},
    {APART("--batch", "FILE", "Run one command line for each line of the file; -j N sets the number of threads"),
     REFUSED("only the program's own command line can start a batch")},
    {JOINED("--matrix=", "NAME=A,B", "In a batch file: one job for each value of the macro"),
     REFUSED("it belongs on a line of a batch file")},
    {JOINED("--pack=", "FILE", "Put the modules of a batch, or the modules named, into one compressed file"),
     FOR_PACKS},
    {JOINED("--pack-root=", "FOLDER", "With --pack: name the modules from this folder on, not from the working one"),
     REFUSED("it needs --pack beside it, on the program's own command line")},
    {JOINED("--unpack=", "FILE", "Write a pack's modules, or those named, under the working folder"), FOR_PACKS},
    {JOINED("--list-pack=", "FILE", "Show a pack's names, sizes and twins"), FOR_PACKS},
    {ALONE("--keep-names", "Keep names at -Os"), SETS(options.keep_names)},
    {ALONE("--keep-members", "Keep unused buffer members at -Os"), SETS(options.keep_members)},
    {ALONE("--inline=always", "Leave no function calls in the module"), SETS(options.inline_always)},
    {ALONE("--inline=auto", "Inline only where that is likely to be smaller (default)"), CLEARS(options.inline_always)},
    {ALONE("--search", "Settle close choices by compiling both ways: smaller, and many times slower"),
     SELECTS(search_trials, DEFAULT_SEARCH_TRIALS)},
    {JOINED("--search=", "TRIALS", "The same, with at most so many compilations more (default 200)"),
     STORES_NUMBER(search_trials)},
    {JOINED("--max-size=", "BYTES", "Fail if the module, or the pack, is larger"), STORES_NUMBER(max_size)},
    {JOINED("--reflect=", "FILE", "Write the interface and the buffer layouts as JSON"),
     STORES(paths[PRODUCT_REFLECTION])},
    {ALONE("-Vd", "Do not validate the module"), SETS(options.skip_validation)},
    {ALONE("-fsyntax-only", "Check the source, and make no module"), SETS(syntax_only)},
    {EITHER("-Fe", "FILE", "Write the diagnostics there, not to standard error"), STORES(diagnostics_path)},
    {JOINED("--diagnostics-format=", "FORMAT", "text (default), msvc or sarif"),
     CHOOSES(diagnostics_format, diagnostics_formats)},
    {JOINED("--color=", "WHEN", "Colour the diagnostics: auto (default), always or never"),
     CHOOSES(colouring, colourings)},
    {ALONE("--dump-ast", "Print the typed tree and the linked interface"), SETS(dump_ast)},
    {ALONE("--dump-ir", "Print the final IR"), CALLS(dump_ir)},
    {JOINED("--dump-ir=", "PASS", "Print the IR after that pass"), CALLS(dump_ir)},
    {JOINED("--passes=", "A,B,C", "Run these passes in place of the level's own"), CALLS(select_passes)},
    {JOINED("--disable-pass=", "NAME", "Leave a pass out"), CALLS(disable_passes)},
    {ALONE("--list-passes", "Name and describe the passes"), SELECTS(action, ACTION_LIST_PASSES)},
    {JOINED("--disable-rule=", "NAME", "Leave a rewrite rule out"), CALLS(disable_rule)},
    {ALONE("--list-rules", "Name the rewrite rules"), SELECTS(action, ACTION_LIST_RULES)},
    {ALONE("--stats", "Print instructions, words and time after each pass"),
     SELECTS(statistics_format, STATISTICS_TEXT)},
    {JOINED("--stats=", "FORMAT", "The same, as text or json"), CHOOSES(statistics_format, statistics_formats)},
    {ALONE("--size-report", "Print the module's bytes by section, function and source line"), SETS(reports_size)},
    {ALONE("--verify-ir", "Check the IR after every pass"), SETS(options.verify_ir)},
};

const FlagTable common_flags = {rows, COUNT_OF(rows)};
