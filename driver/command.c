// Turns arguments into a Command: picks the spelling, expands response files, and describes the flags.
#include "driver/command.h"

#include "driver/flags.h"
#include "driver/system.h"

enum { RESPONSE_FILE_LIMIT = 256, HELP_COLUMN = 38 };

static const struct {
    const char *name;
    const CommandLine *line;
} spellings[] = {
    {"hlslc", &dxc_command_line},       {"dxc", &dxc_command_line},
    {"glslang", &glslang_command_line}, {"glslangValidator", &glslang_command_line},
    {"glslc", &glslc_command_line},
};

static const CommandLine *find_command_line(const char *name) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcmp(spellings[i].name, name) == 0)
            return spellings[i].line;
    }
    return NULL;
}

static bool is_space(char character) {
    return character == ' ' || character == '\0' || (character >= '\t' && character <= '\r');
}

static bool is_quote(char character) {
    return character == '"' || character == '\'';
}

// Copies one word without its quotes, and returns where it ends.
static const char *copy_word(const char *next, const char *end, char *word) {
    char open_quote = '\0';
    for (; next != end && (open_quote != '\0' || !is_space(*next)); next++) {
        if (*next == '\\' && next + 1 != end && is_quote(next[1]))
            *word++ = *++next;
        else if (open_quote == '\0' && is_quote(*next))
            open_quote = *next;
        else if (*next == open_quote)
            open_quote = '\0';
        else
            *word++ = *next;
    }
    return next;
}

void split_arguments(Arena *arena, const char *text, size_t length, StringList *arguments) {
    const char *next = text, *end = text + length;
    if (length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        next += 3;
    char *words = arena_allocate(arena, length + 1); // each word is copied to its own offset
    while (next != end) {
        if (is_space(*next)) {
            next++;
        } else if (*next == '#') {
            const char *line_end = memchr(next, '\n', (size_t)(end - next));
            next = line_end == NULL ? end : line_end;
        } else {
            char *word = words + (next - text);
            next = copy_word(next, end, word);
            LIST_PUSH(arena, *arguments, word);
        }
    }
}

// `file_count` bounds the work, also where files name each other.
static void expand_response_files(FlagReader *reader, StringList arguments, uint32_t *file_count) {
    Arena *arena = reader->context->arena;
    FOR_EACH(argument, arguments) {
        if ((*argument)[0] != '@') {
            LIST_PUSH(arena, reader->arguments, *argument);
            continue;
        }
        const char *path = *argument + 1;
        if (++*file_count > RESPONSE_FILE_LIMIT)
            REJECT(reader, "more than %d response files; does '%s' name itself?", RESPONSE_FILE_LIMIT, path);
        FileContents contents;
        const char *problem = system_read_file(arena, path, &contents);
        if (problem != NULL)
            REJECT(reader, "cannot read the response file '%s': %s", path, problem);
        StringList words = {0};
        split_arguments(arena, contents.bytes, contents.size, &words);
        expand_response_files(reader, words, file_count);
    }
}

static void select_spelling(FlagReader *reader, const char *program_name, StringList *arguments) {
    static const char as_flag[] = "--as=";
    const CommandLine *line = find_command_line(file_name_of(program_name));
    if (arguments->count > 0 && strncmp(arguments->items[0], as_flag, strlen(as_flag)) == 0) {
        const char *name = arguments->items[0] + strlen(as_flag);
        line = find_command_line(name);
        if (line == NULL)
            REJECT(reader, "'--as=' takes dxc, glslang, glslangValidator or glslc, not '%s'", name);
        arguments->items++;
        arguments->count--;
    }
    if (line != NULL)
        reader->command->line = line;
}

static void add_library_request(FlagReader *reader, const char *input) {
    Command *command = reader->command;
    if (command->action != ACTION_COMPILE)
        REJECT(reader, "the library only compiles; that flag is for the program");
    LIST_PUSH(reader->context->arena, reader->inputs, input);
    command->is_for_library = command->glslang.is_hlsl = true;
    if (command->paths[PRODUCT_MODULE] == NULL)
        command->paths[PRODUCT_MODULE] = replace_extension(reader->context->arena, input, ".spv");
}

void read_command(Context *context, Command *command, const Invocation *invocation) {
    *command = (Command){
        .options =
            {
                .language_version = 2021,
                .stage = STAGE_COUNT,
                .shader_model = 60,
                .entry_point = "main",
                .spirv_version = SPIRV_VERSION(1, 0),
                .level = LEVEL_DEFAULT,
            },
        .line = &dxc_command_line,
        .max_size = UINT32_MAX,
    };
#ifndef NDEBUG
    command->options.verify_ir = true;
#endif
    FlagReader reader = {.context = context, .command = command, .options = &command->options};
    StringList arguments = invocation->arguments;
    select_spelling(&reader, invocation->program_name, &arguments);
    if (command->line->set_defaults != NULL)
        command->line->set_defaults(command);
    uint32_t file_count = 0;
    expand_response_files(&reader, arguments, &file_count);
    read_flags(&reader);
    if (invocation->library_input != NULL)
        add_library_request(&reader, invocation->library_input);
    if (command->action == ACTION_COMPILE) {
        if (command->dump_ast || command->options.dump_ir_after != NULL)
            command->paths[PRODUCT_DUMP] = STANDARD_STREAM;
        if (command->statistics_format != STATISTICS_NONE)
            command->paths[PRODUCT_STATISTICS] = STANDARD_STREAM;
        if (command->reports_size)
            command->paths[PRODUCT_SIZE_REPORT] = STANDARD_STREAM;
        command->options.reflects = command->paths[PRODUCT_REFLECTION] != NULL;
        command->line->finish(&reader);
    }
    command->is_understood = true;
}

static void describe_flags(FlagTable table, Text *help) {
    for (const Flag *flag = table.rows; flag != table.rows + table.count; flag++) {
        if (flag->help == NULL)
            continue;
        const char *gap = flag->form == FLAG_APART || flag->form == FLAG_EITHER ? " " : "";
        const char *spelling =
            arena_format(help->arena, "%s%s%s", flag->name, gap, flag->operands ? flag->operands : "");
        if (strlen(spelling) >= HELP_COLUMN) {
            text_format(help, "  %s\n", spelling);
            spelling = "";
        }
        text_format(help, "  %-*s%s\n", HELP_COLUMN, spelling, flag->help);
    }
}

void describe_command_line(const CommandLine *line, Text *help) {
    text_format(help, "%s\n\nFlags of %s:\n", line->usage, line->name);
    describe_flags(line->flags, help);
    text_append(help, "\nFlags of hlslc:\n");
    describe_flags(common_flags, help);
}
