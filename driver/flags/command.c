// Turns arguments into a Command: picks the spelling, and has its table read them.
#include "driver/flags/command.h"

#include "base/paths.h"
#include "driver/flags/known_names.h"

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
        if (equal_ignoring_case(spellings[i].name, name))
            return spellings[i].line;
    }
    return NULL;
}

// Windows starts DXC.EXE for `dxc`.
static const char *tool_name_of(Arena *arena, const char *program_path) {
    const char *name = file_name_of(program_path), *dot = strrchr(name, '.');
    return dot != NULL && equal_ignoring_case(dot, ".exe") ? replace_extension(arena, name, "") : name;
}

static void select_spelling(FlagReader *reader, const char *program_name, StringList *arguments) {
    static const char as_flag[] = "--as=";
    const char *tool = tool_name_of(reader->context->arena, program_name);
    const CommandLine *line = find_command_line(tool);
    if (arguments->count > 0 && strncmp(arguments->items[0], as_flag, strlen(as_flag)) == 0) {
        const char *name = arguments->items[0] + strlen(as_flag);
        line = find_command_line(name);
        if (line == NULL)
            REJECT(reader, "'--as=' takes dxc, glslang, glslangValidator or glslc, not '%s'", name);
        arguments->items++;
        arguments->count--;
    } else {
        reader->command->wants_dxil = equal_ignoring_case(tool, "dxc");
    }
    if (line != NULL)
        reader->command->line = line;
}

// Before the flags are read: a real DXC may know some that are refused here.
static void look_for_spirv_flag(Command *command) {
    FOR_EACH(argument, command->arguments)
        command->wants_dxil &= strcmp(*argument, "-spirv") != 0 && strcmp(*argument, "/spirv") != 0;
}

static void add_library_request(FlagReader *reader, const char *input) {
    Command *command = reader->command;
    if (command->action != ACTION_COMPILE)
        REJECT(reader, "the library only compiles; that flag is for the program");
    add_input_argument(reader, input);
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
    FlagReader reader = {
        .context = context, .command = command, .invocation = invocation, .options = &command->options};
    StringList arguments = invocation->arguments;
    select_spelling(&reader, invocation->program_name, &arguments);
    if (command->line->set_defaults != NULL)
        command->line->set_defaults(command);
    expand_response_files(&reader, arguments);
    look_for_spirv_flag(command);
    read_flags(&reader);
    if (invocation->library_input != NULL)
        add_library_request(&reader, invocation->library_input);
    if (command->action == ACTION_COMPILE) {
        if (command->wants_dxil)
            REJECT(&reader, "without -spirv, dxc makes DXIL, which hlslc cannot; add the flag, or set " DXC_VARIABLE
                            " to a real DXC for such calls");
        if (command->dump_ast || command->options.dump_ir_after != NULL)
            command->paths[PRODUCT_DUMP] = STANDARD_STREAM;
        if (command->statistics_format != STATISTICS_NONE)
            command->paths[PRODUCT_STATISTICS] = STANDARD_STREAM;
        if (command->reports_size)
            command->paths[PRODUCT_SIZE_REPORT] = STANDARD_STREAM;
        command->options.reflects = command->paths[PRODUCT_REFLECTION] != NULL;
        bool names_target = command->depfile_target != NULL;
        command->line->finish(&reader);
        if (invocation->pack_path != NULL && !names_target)
            command->depfile_target = invocation->pack_path;
        warn_of_unknown_warnings(context);
    }
    command->is_understood = true;
}

bool makes_product(const Command *command, Product product) {
    bool stops_at_text = command->preprocess_only || command->dependencies_only;
    if (command->paths[product] == NULL || command->action != ACTION_COMPILE)
        return false;
    switch (product) {
    case PRODUCT_INCLUDES:
    case PRODUCT_DEPFILE: return true;
    case PRODUCT_PREPROCESSED: return stops_at_text;
    case PRODUCT_DUMP: return !stops_at_text;
    default: return !stops_at_text && !command->syntax_only;
    }
}
