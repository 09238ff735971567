// The stages, targets and binding flags that glslang and glslc share.
#include "driver/flags/glslang_family.h"

#include "base/paths.h"

const Choice glslang_stages[] = {
    {"vert", STAGE_VERTEX},
    {"tesc", STAGE_HULL},
    {"tese", STAGE_DOMAIN},
    {"geom", STAGE_GEOMETRY},
    {"frag", STAGE_PIXEL},
    {"comp", STAGE_COMPUTE},
    {"vertex", STAGE_VERTEX},
    {"tesscontrol", STAGE_HULL},
    {"tesseval", STAGE_DOMAIN},
    {"geometry", STAGE_GEOMETRY},
    {"fragment", STAGE_PIXEL},
    {"compute", STAGE_COMPUTE},
    {0},
};

static const Choice vulkan_versions[] = {
    {"vulkan", 0}, {"vulkan1.0", 0}, {"vulkan1.1", 1}, {"vulkan1.2", 2}, {"vulkan1.3", 3}, {"vulkan1.4", 3}, {0},
};

// The newest SPIR-V that each Vulkan 1.N takes.
static const uint32_t newest_spirv[] = {SPIRV_VERSION(1, 0), SPIRV_VERSION(1, 3), SPIRV_VERSION(1, 5),
                                        SPIRV_VERSION(1, 6)};

void set_glslang_defaults(Command *command) {
    command->options.dialect = glslang_dialect;
    command->options.no_automatic_bindings = true;
    command->options.shifts_by_descriptor_type = true;
    command->options.keep_members = true;
}

void select_stage(FlagReader *reader) {
    reader->options->stage = (Stage)read_choice(reader, glslang_stages, reader->operand);
}

void select_vulkan_version(FlagReader *reader) {
    reader->options->vulkan_minor = read_choice(reader, vulkan_versions, reader->operand);
    reader->command->glslang.names_vulkan = true;
}

// Takes the stage, if the first operand is one, and leaves the operand after it as the current one.
static Stage take_optional_stage(FlagReader *reader) {
    const Choice *stage = find_choice(glslang_stages, reader->operand);
    if (stage == NULL)
        return STAGE_COUNT;
    reader->operand = take_operand(reader);
    return (Stage)stage->value;
}

static bool is_number(const char *text) {
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

void shift_glslang_bindings(FlagReader *reader) {
    StageShift staged = {.stage = take_optional_stage(reader), .shift.register_class = (char)reader->flag->value};
    for (const char *amount = reader->operand;; amount = take_operand(reader)) {
        staged.shift.amount = (int32_t)read_number(reader, amount);
        bool names_set = is_number(peek_argument(reader, 0));
        staged.shift.space = names_set ? (int32_t)read_number(reader, take_operand(reader)) : ALL_SPACES;
        LIST_PUSH(reader->context->arena, reader->command->glslang.shifts, staged);
        if (!is_number(peek_argument(reader, 0)) || !is_number(peek_argument(reader, 1)))
            return;
    }
}

void bind_glslang_registers(FlagReader *reader) {
    StageBinding staged = {.stage = take_optional_stage(reader)};
    if (is_number(reader->operand)) {
        staged.binding.set = read_number(reader, reader->operand);
        LIST_PUSH(reader->context->arena, reader->command->glslang.bindings, staged);
        return;
    }
    for (const char *name = reader->operand;; name = take_operand(reader)) {
        staged.binding = read_register(reader, name);
        staged.binding.set = read_number(reader, take_operand(reader));
        staged.binding.binding = read_number(reader, take_operand(reader));
        LIST_PUSH(reader->context->arena, reader->command->glslang.bindings, staged);
        if (peek_argument(reader, 0)[0] == '-' || !is_number(peek_argument(reader, 1)))
            return;
    }
}

void keep_debug_information(FlagReader *reader) {
    reader->options->debug = DEBUG_LINES;
}

static bool is_hlsl_file_name(const char *path) {
    const char *dot = strrchr(file_name_of(path), '.');
    return dot != NULL && strcmp(dot, ".hlsl") == 0;
}

// The stage that the last extension names, or the last but one before .hlsl. STAGE_COUNT if there is none.
static Stage stage_from_file_name(Arena *arena, const char *path) {
    const char *dot = strrchr(file_name_of(is_hlsl_file_name(path) ? replace_extension(arena, path, "") : path), '.');
    const Choice *stage = dot == NULL ? NULL : find_choice(glslang_stages, dot + 1);
    return stage == NULL ? STAGE_COUNT : (Stage)stage->value;
}

static bool takes_spirv(uint32_t vulkan_minor, uint32_t version) {
    return version <= newest_spirv[vulkan_minor] ||
           (vulkan_minor == 1 && version == SPIRV_VERSION(1, 4)); // VK_KHR_spirv_1_4
}

// A version of SPIR-V alone stands for the oldest Vulkan that takes it.
static void settle_target(FlagReader *reader) {
    Options *options = reader->options;
    uint32_t asked = reader->command->glslang.spirv_version;
    while (!reader->command->glslang.names_vulkan && !takes_spirv(options->vulkan_minor, asked))
        options->vulkan_minor++;
    options->spirv_version = asked == 0 ? newest_spirv[options->vulkan_minor] : asked;
    if (!takes_spirv(options->vulkan_minor, asked))
        REJECT(reader, "Vulkan 1.%u does not take SPIR-V 1.%u; name a newer one with --target-env",
               options->vulkan_minor, asked >> 8 & 0xFF);
}

static void settle_bindings(Arena *arena, Command *command) {
    Options *options = &command->options;
    const GlslangFlags *flags = &command->glslang;
    FOR_EACH(staged, flags->shifts) {
        if (staged->stage == STAGE_COUNT || staged->stage == options->stage)
            LIST_PUSH(arena, options->binding_shifts, staged->shift);
    }
    FOR_EACH(staged, flags->bindings) {
        if (staged->stage != STAGE_COUNT && staged->stage != options->stage)
            continue;
        if (staged->binding.register_class == '\0')
            options->default_space = staged->binding.set;
        else
            LIST_PUSH(arena, options->register_bindings, staged->binding);
    }
}

void finish_glslang_source(FlagReader *reader, const char *language_hint) {
    const Options *options = reader->options;
    if (!reader->command->glslang.is_hlsl && !is_hlsl_file_name(options->input_path))
        REJECT(reader, "'%s' would be read as GLSL, which hlslc does not compile; if it is HLSL, say %s",
               options->input_path, language_hint);
    settle_target(reader);
}

void settle_stage(Context *context, Command *command, const char *stage_hint) {
    Options *options = &command->options;
    if (options->stage == STAGE_COUNT)
        options->stage = stage_from_file_name(context->arena, options->input_path);
    if (options->stage == STAGE_COUNT)
        report_fatal(context, 0, "the name '%s' tells no stage; give it with %s", options->input_path, stage_hint);
    settle_bindings(context->arena, command);
}

void settle_declared_stage(Context *context, Command *command, const char *word, SourceLocation location) {
    if (word != NULL) {
        const Choice *stage = find_choice(glslang_stages, word);
        if (stage == NULL)
            report_fatal(context, location,
                         "unknown stage '%s'; it is vertex, tesscontrol, tesseval, geometry, fragment or compute",
                         word);
        command->options.stage = (Stage)stage->value;
    }
    settle_stage(context, command, "-fshader-stage= or #pragma shader_stage");
}
