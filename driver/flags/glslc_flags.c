// The command line of shaderc's glslc, as far as it concerns HLSL.
#include "base/paths.h"
#include "driver/flags/glslang_family.h"

static const Choice spirv_versions[] = {
    {"spv1.0", SPIRV_VERSION(1, 0)}, {"spv1.1", SPIRV_VERSION(1, 1)},
    {"spv1.2", SPIRV_VERSION(1, 2)}, {"spv1.3", SPIRV_VERSION(1, 3)},
    {"spv1.4", SPIRV_VERSION(1, 4)}, {"spv1.5", SPIRV_VERSION(1, 5)},
    {"spv1.6", SPIRV_VERSION(1, 6)}, {0},
};

static const Choice module_formats[] = {
    {"bin", MODULE_BINARY}, {"num", MODULE_NUMBERS}, {"c", MODULE_INITIALIZER}, {0}};

static void select_language(FlagReader *reader) {
    if (strcmp(reader->operand, "hlsl") != 0)
        REJECT(reader, "'-x %s' is not supported: hlslc compiles only HLSL", reader->operand);
    reader->command->glslang.is_hlsl = true;
}

// Even at -O0, glslc optimizes HLSL to make it legal. Unused inputs go then, and pipelines count on that.
static void select_level(FlagReader *reader) {
    reader->command->glslang.optimizes = reader->flag->value != LEVEL_NONE;
    reader->options->level = reader->flag->value == LEVEL_SIZE ? LEVEL_SIZE : LEVEL_DEFAULT;
}

#define SHIFT_ROW(kind, class, text) \
    { APART("-f" kind "-binding-base", "[STAGE] N", text), CALLS_WITH(shift_glslang_bindings, class) }

static const Flag rows[] = {
    // The source
    {EITHER("-x", "hlsl", "The input is HLSL (implied by .hlsl)"), CALLS(select_language)},
    {JOINED("-fshader-stage=", "STAGE", "vert, tesc, tese, geom, frag or comp (default: from the file's name)"),
     CALLS(select_stage)},
    {JOINED("-fentry-point=", "NAME", "Entry point (default: main)"), STORES(options.entry_point)},
    {JOINED("-D", "NAME[=VALUE]", "Define a macro"), CALLS(add_macro_definition)},
    {EITHER("-I", "FOLDER", "Look there for included files"), APPENDS(options.include_folders)},
    {ALONE("-fhlsl-16bit-types", "Make half and the min16 types 16 bits wide"), SETS(options.enable_16bit_types)},
    {ALONE("-fnan-clamp", "Make clamp prefer a number to a NaN"), SETS(options.dialect.clamps_nan_away)},

    // Outputs
    {EITHER("-o", "FILE", "Write the result there (default: a.spv); - is standard output"),
     STORES(glslang.output_path)},
    {ALONE("-c", "Name the module after the source"), SETS(glslang.is_separate_step)},
    {ALONE("-S", "Write the disassembly, not the module"), SETS(glslang.writes_assembly)},
    {ALONE("-E", "Only preprocess"), SETS(preprocess_only)},
    {JOINED("-mfmt=", "FORMAT", "Write the module as bin (default), num or c"), CHOOSES(module_format, module_formats)},
    {ALONE("-M", "Only list the files that the source includes, as a Make rule"), SETS(dependencies_only)},
    {ALONE("-MM", NULL), SETS(dependencies_only)},
    {ALONE("-MD", "Write that rule while compiling, to the output's name with .d"), SETS(wants_depfile)},
    {APART("-MF", "FILE", "Write that rule there"), STORES(paths[PRODUCT_DEPFILE])},
    {APART("-MT", "TARGET", "The rule's target"), STORES(depfile_target)},
    {JOINED("--target-env=", "NAME", "vulkan1.0 (default) to vulkan1.3"), CALLS(select_vulkan_version)},
    {JOINED("--target-spv=", "NAME", "spv1.0 to spv1.6"), CHOOSES(glslang.spirv_version, spirv_versions)},

    // Optimization
    {ALONE("-O0", "Optimize, and keep names (default)"), CALLS_WITH(select_level, LEVEL_NONE)},
    {ALONE("-O", "Optimize, and leave out names"), CALLS_WITH(select_level, LEVEL_DEFAULT)},
    {ALONE("-Os", "The smallest module that keeps whole buffers"), CALLS_WITH(select_level, LEVEL_SIZE)},
    {ALONE("-g", "Keep names, and add debug information"), CALLS(keep_debug_information)},

    // The interface
    {ALONE("-fauto-bind-uniforms", "Give resources without a register free bindings"),
     CLEARS(options.no_automatic_bindings)},
    {ALONE("-fhlsl-iomap", "Shift by HLSL's register classes"), CLEARS(options.shifts_by_descriptor_type)},
    SHIFT_ROW("sampler", 's', "Add N to the bindings of samplers"),
    SHIFT_ROW("texture", 't', "Of textures"),
    SHIFT_ROW("cbuffer", 'b', "Of constant buffers"),
    SHIFT_ROW("ubo", 'b', "The same"),
    SHIFT_ROW("image", 'i', "Of RW textures, without -fhlsl-iomap"),
    SHIFT_ROW("ssbo", 'r', "Of storage buffers, without -fhlsl-iomap"),
    SHIFT_ROW("uav", 'u', "Of RW resources, with -fhlsl-iomap"),
    {APART("-fresource-set-binding", "[STAGE] REGISTER SET BINDING...", "Place registers"),
     CALLS(bind_glslang_registers)},
    {ALONE("-fpreserve-bindings", "Keep unused resources"), SETS(options.keep_bindings)},
    {ALONE("-fauto-combined-image-sampler", "Make each texture a combined image sampler, and drop the samplers"),
     SETS(options.dialect.combines_samplers)},
    {ALONE("-finvert-y", "Negate the y of an SV_Position output"), SETS(options.invert_y)},
    {ALONE("-fhlsl-functionality1", "Decorate with semantics and counters"), SETS(options.reflect_decorations)},
    {ALONE("-fhlsl_functionality1", NULL), SETS(options.reflect_decorations)},

    // Messages
    {ALONE("-Werror", "Treat warnings as errors"), SETS(options.warnings_are_errors)},
    {ALONE("-w", "Give no warnings"), SETS(options.suppress_warnings)},
    {ALONE("-h", NULL), SELECTS(action, ACTION_SHOW_HELP)},

    {ALONE("--show-limits", NULL), REFUSED("those limits concern GLSL")},

    // These always hold for HLSL, or concern only GLSL.
    {ALONE("-fauto-map-locations", NULL), IGNORED},
    {ALONE("-fhlsl-offsets", NULL), IGNORED},
    {JOINED("-std=", "VERSION", NULL), IGNORED},
    {JOINED("-flimit=", "SETTINGS", NULL), IGNORED},
    {APART("-flimit-file", "FILE", NULL), IGNORED},
};

static void set_defaults(Command *command) {
    set_glslang_defaults(command);
    command->options.prefers_include_folders = true;
}

// In the working folder. .hlsl gives way to the new extension; a stage's extension stays.
static const char *path_after_source(FlagReader *reader) {
    Arena *arena = reader->context->arena;
    const char *name = file_name_of(reader->options->input_path), *dot = strrchr(name, '.');
    const char *extension = reader->command->glslang.writes_assembly ? ".spvasm" : ".spv";
    if (dot != NULL && find_choice(glslang_stages, dot + 1) != NULL)
        return arena_format(arena, "%s%s", name, extension);
    return replace_extension(arena, name, extension);
}

static void route_depfile(FlagReader *reader) {
    Command *command = reader->command;
    const char *output = command->glslang.output_path, **path = &command->paths[PRODUCT_DEPFILE];
    if (!command->dependencies_only && !command->wants_depfile) {
        if (*path != NULL || command->depfile_target != NULL)
            REJECT(reader, "'-MF' and '-MT' need -M or -MD");
        return;
    }
    const char *target = output != NULL ? output : path_after_source(reader);
    if (command->depfile_target == NULL)
        command->depfile_target = target;
    if (*path == NULL && command->dependencies_only)
        *path = output != NULL ? output : STANDARD_STREAM;
    if (*path == NULL)
        *path = arena_format(reader->context->arena, "%s.d", target);
}

static void route_output(FlagReader *reader) {
    Command *command = reader->command;
    const GlslangFlags *flags = &command->glslang;
    const char *output = flags->output_path;
    if (command->preprocess_only)
        command->paths[PRODUCT_PREPROCESSED] = output != NULL ? output : STANDARD_STREAM;
    else if (flags->writes_assembly)
        command->paths[PRODUCT_DISASSEMBLY] = output != NULL ? output : path_after_source(reader);
    else if (output != NULL)
        command->paths[PRODUCT_MODULE] = output;
    else
        command->paths[PRODUCT_MODULE] = flags->is_separate_step ? path_after_source(reader) : "a.spv";
}

static void take_one_of_several(FlagReader *reader, const InputArgument *input) {
    const Command *command = reader->command;
    const GlslangFlags *flags = &command->glslang;
    if (!flags->is_separate_step && !flags->writes_assembly && !command->preprocess_only && !command->dependencies_only)
        REJECT(reader, "several inputs cannot be linked into one module; -c compiles each by itself");
    if ((flags->output_path != NULL && strcmp(flags->output_path, STANDARD_STREAM) != 0) ||
        command->paths[PRODUCT_DEPFILE] != NULL || command->depfile_target != NULL)
        REJECT(reader, "'-o', '-MF' and '-MT' take only one input");
    reader->options->stage = input->stage;
    reader->options->entry_point = input->entry_point;
}

static void finish(FlagReader *reader) {
    Options *options = reader->options;
    const InputArgument *input = take_next_input(reader);
    if (reader->inputs.count > 1)
        take_one_of_several(reader, input);
    finish_glslang_source(reader, "-x hlsl");
    options->reads_stage_pragma = options->stage == STAGE_COUNT;
    if (!options->reads_stage_pragma)
        settle_stage(reader->context, reader->command, NULL);
    options->keep_names |= !reader->command->glslang.optimizes || options->debug != DEBUG_NONE;
    route_depfile(reader);
    if (!reader->command->dependencies_only)
        route_output(reader);
}

const CommandLine glslc_command_line = {
    .name = "glslc",
    .usage = "Usage: glslc -fshader-stage=STAGE [flags] FILE -o OUTPUT\n\n"
             "This is hlslc, taking glslc's command line. It compiles HLSL only.\n"
             "Exit status: 0 success, 1 any error.",
    .flags = {rows, COUNT_OF(rows)},
    .set_defaults = set_defaults,
    .finish = finish,
    .failure_status = 1,
    .usage_status = 1,
    .missing_input_status = 1,
};
