// Matches arguments against the flag tables, and applies the regular rows.
#include "driver/flags/flags.h"

#include <errno.h>
#include <stdlib.h>

#include "base/paths.h"
#include "base/suggestion.h"
#include "driver/hlslc.h"
#include "driver/system/system.h"

static const char blanks[] = " \t";

void *flag_field(const FlagReader *reader) {
    return (char *)reader->command + reader->flag->field;
}

const char *take_operand(FlagReader *reader) {
    if (reader->next == reader->command->arguments.count)
        REJECT(reader, "'%s' must be followed by %s", reader->flag->name, reader->flag->operands);
    return reader->command->arguments.items[reader->next++];
}

const char *peek_argument(const FlagReader *reader, uint32_t distance) {
    return reader->next + distance < reader->command->arguments.count
               ? reader->command->arguments.items[reader->next + distance]
               : "";
}

uint32_t read_number(FlagReader *reader, const char *text) {
    char *end;
    errno = 0;
    unsigned long number = strtoul(text, &end, 10);
    if (text[0] < '0' || text[0] > '9' || *end != '\0' || errno != 0 || number > INT32_MAX)
        REJECT(reader, "'%s' takes a number from 0 to %d, not '%s'", reader->flag->name, INT32_MAX, text);
    return (uint32_t)number;
}

RegisterBinding read_register(FlagReader *reader, const char *name) {
    if (name[0] == '\0' || strchr("bstu", name[0]) == NULL)
        REJECT(reader, "'%s' takes a register such as t3, not '%s'", reader->flag->name, name);
    return (RegisterBinding){.register_class = name[0], .number = read_number(reader, name + 1)};
}

const Choice *find_choice(const Choice *choices, const char *name) {
    for (const Choice *choice = choices; choice->name != NULL; choice++) {
        if (strcmp(choice->name, name) == 0)
            return choice;
    }
    return NULL;
}

uint32_t read_choice(FlagReader *reader, const Choice *choices, const char *name) {
    const Choice *chosen = find_choice(choices, name);
    if (chosen != NULL)
        return chosen->value;
    Text names = {.arena = reader->context->arena};
    for (const Choice *choice = choices; choice->name != NULL; choice++)
        text_format(&names, "%s%s", choice == choices ? "" : ", ", choice->name);
    REJECT(reader, "'%s' does not take '%s'; choose from %s", reader->flag->name, name, text_string(&names));
}

void set_switch(FlagReader *reader) {
    *(bool *)flag_field(reader) = reader->flag->value != 0;
}

static void write_number(FlagReader *reader, uint32_t number) {
    _Static_assert(sizeof(Action) == sizeof number, "enumerations are written as 32-bit numbers");
    memcpy(flag_field(reader), &number, sizeof number);
}

void set_number(FlagReader *reader) {
    write_number(reader, reader->flag->value);
}

void store_choice(FlagReader *reader) {
    write_number(reader, read_choice(reader, reader->flag->choices, reader->operand));
}

void store_number(FlagReader *reader) {
    write_number(reader, read_number(reader, reader->operand));
}

void store_text(FlagReader *reader) {
    *(const char **)flag_field(reader) = reader->operand;
}

void append_text(FlagReader *reader) {
    StringList *list = flag_field(reader);
    LIST_PUSH(reader->context->arena, *list, reader->operand);
}

void refuse_flag(FlagReader *reader) {
    REJECT(reader, "'%s' is not supported: %s", reader->flag->name, reader->flag->refusal);
}

void add_macro_definition(FlagReader *reader) {
    if (reader->operand[0] != '\0')
        LIST_PUSH(reader->context->arena, reader->options->macros, (MacroOption){.text = reader->operand});
}

void undefine_macro(FlagReader *reader) {
    LIST_PUSH(reader->context->arena, reader->options->macros,
              (MacroOption){.text = reader->operand, .undefines = true});
}

void raise_debug_level(Options *options, DebugLevel level) {
    options->debug = level > options->debug ? level : options->debug;
}

// The first character is not compared, because it may be a slash.
static bool flag_matches(const Flag *flag, const char *argument) {
    size_t length = 1;
    for (; flag->name[length] != '\0'; length++) {
        if (flag->name[length] != argument[length])
            return false;
    }
    if (argument[length] == '\0')
        return flag->form != FLAG_JOINED;
    return flag->form == FLAG_JOINED || flag->form == FLAG_EITHER;
}

static const Flag *longest_match(FlagTable table, const char *argument, const Flag *best) {
    for (const Flag *flag = table.rows; flag != table.rows + table.count; flag++) {
        if (flag_matches(flag, argument) && (best == NULL || strlen(flag->name) > strlen(best->name)))
            best = flag;
    }
    return best;
}

static const Flag *match_flag(const CommandLine *line, const char *argument) {
    return longest_match(common_flags, argument, longest_match(line->flags, argument, NULL));
}

static _Noreturn void reject_unknown_flag(FlagReader *reader, const char *argument) {
    size_t length = strcspn(argument, "=");
    Suggestion suggestion = {
        .wanted = arena_copy_text(reader->context->arena, argument, length + (argument[length] == '=')),
    };
    const FlagTable tables[] = {reader->command->line->flags, common_flags};
    for (const FlagTable *table = tables; table != tables + COUNT_OF(tables); table++) {
        for (const Flag *flag = table->rows; flag != table->rows + table->count; flag++) {
            if (strcmp(flag->name, argument) == 0)
                REJECT(reader, "'%s' must be joined to %s", argument, flag->operands);
            suggestion_consider(&suggestion, flag->name);
        }
    }
    if (suggestion.best != NULL)
        REJECT(reader, "unknown flag '%s'; did you mean '%s'?", argument, suggestion.best);
    REJECT(reader, "unknown flag '%s'; --help lists the flags", argument);
}

// Whether an argument that starts with a slash and a flag's name is a path all the same, as /Users/sky.hlsl is. A
// library's source need not exist, but no macro, warning, profile or entry point has a slash in its name.
static bool is_path(const Flag *flag, const char *argument) {
    if (strchr(argument + 1, '/') == NULL)
        return false;
    bool takes_name = strchr("DETUW", flag->name[1]) != NULL;
    if (takes_name && argument[1 + strcspn(argument + 1, "/=( ")] == '/')
        return true;
    return system_identify_file(argument).kind != FILE_ABSENT;
}

// NULL for an input.
static const Flag *find_flag(FlagReader *reader, const char *argument) {
    const CommandLine *line = reader->command->line;
    bool has_dash = argument[0] == '-', has_slash = argument[0] == '/' && line->allows_slash;
    if (!(has_dash || has_slash) || argument[1] == '\0')
        return NULL;
    const Flag *flag = match_flag(line, argument);
    if (flag == NULL && has_dash)
        reject_unknown_flag(reader, argument);
    return flag != NULL && has_slash && is_path(flag, argument) ? NULL : flag;
}

static void apply_flag(FlagReader *reader, const Flag *flag, const char *argument) {
    const char *joined = argument + strlen(flag->name);
    joined += strspn(joined, blanks); // "-T ps_6_0" as one argument
    reader->flag = flag;
    reader->operand = NULL;
    if (flag->form != FLAG_ALONE)
        reader->operand = joined[0] != '\0' ? joined : take_operand(reader);
    if (flag->apply != NULL)
        flag->apply(reader);
}

// Scripts also pass a flag with several operands, such as "-fvk-b-shift 10 all", as one argument.
static void split_next_argument(FlagReader *reader) {
    Arena *arena = reader->context->arena;
    StringList *arguments = &reader->command->arguments;
    const char *argument = arguments->items[reader->next];
    size_t length = strcspn(argument, blanks);
    if (argument[0] != '-' || length < 2 || argument[length] == '\0')
        return;
    const Flag *flag = match_flag(reader->command->line, arena_copy_text(arena, argument, length));
    if (flag == NULL || flag->form != FLAG_APART)
        return;
    StringList split = {.items = arguments->items, .count = reader->next, .capacity = reader->next};
    split_arguments(arena, argument, strlen(argument), &split);
    for (uint32_t index = reader->next + 1; index < arguments->count; index++)
        LIST_PUSH(arena, split, arguments->items[index]);
    *arguments = split;
}

void add_input_argument(FlagReader *reader, const char *path) {
    LIST_PUSH(reader->context->arena, reader->inputs,
              (InputArgument){path, reader->options->entry_point, reader->options->stage});
}

// Whether the flag is a macro, or only says what an output is called.
static bool is_incidental(const Flag *flag) {
    static const size_t names[] = {offsetof(Command, glslang.output_path), offsetof(Command, diagnostics_path),
                                   offsetof(Command, variable_name), offsetof(Command, depfile_target)};
    bool is_name = flag->field - offsetof(Command, paths) < PRODUCT_COUNT * sizeof(const char *);
    for (size_t index = 0; index < COUNT_OF(names); index++)
        is_name |= flag->field == names[index];
    return flag->apply == store_text ? is_name : flag->apply == add_macro_definition || flag->apply == undefine_macro;
}

// `flag` is NULL for an input.
static void note_setting(FlagReader *reader, const Flag *flag, uint32_t first) {
    Command *command = reader->command;
    if (flag != NULL && is_incidental(flag))
        return;
    for (uint32_t index = first; index < reader->next; index++)
        LIST_PUSH(reader->context->arena, command->settings, flag != NULL ? command->arguments.items[index] : "");
}

// Quoted as Windows reads a command line, which RenderDoc follows for a quotation mark on other systems too.
static void record_argument(Text *recorded, const char *prefix, const char *argument) {
    if (argument[0] == '\0')
        return;
    const char *quote = strpbrk(argument, " \t\"'") != NULL ? "\"" : "";
    text_format(recorded, "%s%s%s", recorded->length > 0 ? " " : "", quote, prefix);
    while (*argument != '\0') {
        size_t backslashes = strspn(argument, "\\");
        char next = argument[backslashes];
        text_append_bytes(recorded, argument, backslashes);
        if (next == '"' || (next == '\0' && *quote != '\0'))
            text_append_bytes(recorded, argument, backslashes);
        argument += backslashes;
        if (next != '\0')
            text_format(recorded, "%s%c", next == '"' ? "\\" : "", *argument++);
    }
    text_format(recorded, "%s", quote);
}

// RenderDoc compiles an edited shader with the flags that its module names. It chooses the files itself.
static void record_flags(FlagReader *reader) {
    Text recorded = {.arena = reader->context->arena};
    FOR_EACH(setting, reader->command->settings)
        record_argument(&recorded, "", *setting);
    FOR_EACH(macro, reader->options->macros)
        record_argument(&recorded, macro->undefines ? "-U" : "-D", macro->text);
    reader->options->compiler_name = "hlslc " HLSLC_VERSION;
    reader->options->recorded_flags = text_string(&recorded);
}

void read_flags(FlagReader *reader) {
    bool flags_have_ended = false;
    while (reader->next < reader->command->arguments.count) {
        if (!flags_have_ended)
            split_next_argument(reader);
        uint32_t first = reader->next++;
        const char *argument = reader->command->arguments.items[first];
        if (argument[0] == '\0') // a script's variable for flags that this shader does not need
            continue;
        if (!flags_have_ended && strcmp(argument, "--") == 0) {
            flags_have_ended = true;
            continue;
        }
        const Flag *flag = flags_have_ended ? NULL : find_flag(reader, argument);
        if (flag != NULL)
            apply_flag(reader, flag, argument);
        else
            add_input_argument(reader, argument);
        note_setting(reader, flag, first);
    }
    if (reader->options->describes_variables)
        record_flags(reader);
}

StringList list_possible_inputs(Arena *arena, const Command *command) {
    StringList inputs = {0};
    for (uint32_t index = 0; index < command->arguments.count; index++) {
        const char *argument = command->arguments.items[index];
        const Flag *flag = argument[0] == '-' ? match_flag(command->line, argument) : NULL;
        if (flag != NULL)
            index += flag->form != FLAG_ALONE && argument[strlen(flag->name)] == '\0';
        else if (argument[0] != '-' && argument[0] != '\0')
            LIST_PUSH(arena, inputs, argument);
    }
    return inputs;
}

void take_only_input(FlagReader *reader) {
    if (reader->inputs.count == 0)
        REJECT(reader, "no input file; --help shows the usage");
    if (reader->inputs.count > 1)
        REJECT(reader, "more than one input file: '%s' and '%s'", reader->inputs.items[0].path,
               reader->inputs.items[1].path);
    reader->options->input_path = reader->inputs.items[0].path;
}

const InputArgument *take_next_input(FlagReader *reader) {
    if (reader->inputs.count < 2 || !reader->invocation->takes_several_inputs)
        take_only_input(reader);
    if (reader->invocation->input_index >= reader->inputs.count)
        REJECT(reader, "a response file has changed");
    const InputArgument *input = &reader->inputs.items[reader->invocation->input_index];
    reader->command->input_count = reader->inputs.count;
    reader->options->input_path = input->path;
    return input;
}

const char *replace_extension(Arena *arena, const char *path, const char *extension) {
    const char *dot = strrchr(file_name_of(path), '.');
    int length = (int)(dot == NULL ? strlen(path) : (size_t)(dot - path));
    return arena_format(arena, "%.*s%s", length, path, extension);
}
