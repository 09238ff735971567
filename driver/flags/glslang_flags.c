// The command line of glslang, also known as glslangValidator, as far as it concerns HLSL.
#include "driver/flags/glslang_family.h"

static const Choice spirv_versions[] = {
    {"spirv1.0", SPIRV_VERSION(1, 0)}, {"spirv1.1", SPIRV_VERSION(1, 1)},
    {"spirv1.2", SPIRV_VERSION(1, 2)}, {"spirv1.3", SPIRV_VERSION(1, 3)},
    {"spirv1.4", SPIRV_VERSION(1, 4)}, {"spirv1.5", SPIRV_VERSION(1, 5)},
    {"spirv1.6", SPIRV_VERSION(1, 6)}, {0},
};

static void select_target(FlagReader *reader) {
    if (strncmp(reader->operand, "spirv", strlen("spirv")) == 0) {
        reader->command->glslang.spirv_version = read_choice(reader, spirv_versions, reader->operand);
        return;
    }
    select_vulkan_version(reader);
    reader->command->glslang.generates_code = true;
}

static void select_client(FlagReader *reader) {
    static const Choice clients[] = {{"vulkan100", true}, {0}};
    reader->command->glslang.generates_code = read_choice(reader, clients, reader->operand);
}

static void print_disassembly(FlagReader *reader) {
    reader->command->paths[PRODUCT_DISASSEMBLY] = STANDARD_STREAM;
    reader->command->glslang.generates_code |= reader->flag->value != 0;
}

static void read_standard_input(FlagReader *reader) {
    add_input_argument(reader, STANDARD_STREAM);
}

// Classes of shifts beside those of registers. glslang's HLSL has no acceleration structures.
enum { ACCELERATION_STRUCTURES = 'A', COMBINED_SAMPLERS = 'C' };

// glslang takes most of these under a singular, a plural and a short name.
#define SHIFT_ROWS(kind, short_name, class, text) \
    {APART("--shift-" kind "-binding", "[STAGE] N [SET]...", text " (also " short_name ")"), \
     CALLS_WITH(shift_glslang_bindings, class)}, \
        {APART("--shift-" kind "-bindings", "N", NULL), CALLS_WITH(shift_glslang_bindings, class)}, { \
        APART(short_name, "N", NULL), CALLS_WITH(shift_glslang_bindings, class) \
    }

static void describe_variables(FlagReader *reader) {
    raise_debug_level(reader->options, (DebugLevel)reader->flag->value);
    reader->options->describes_variables = true;
}

static const Flag rows[] = {
    // The source
    {ALONE("-D", "The input is HLSL (implied by .hlsl)"), SETS(glslang.is_hlsl)},
    {APART("-S", "STAGE", "vert, tesc, tese, geom, frag or comp (default: from the file's name)"), CALLS(select_stage)},
    {APART("-e", "NAME", "Entry point (default: main)"), STORES(options.entry_point)},
    {APART("--entry-point", "NAME", NULL), STORES(options.entry_point)},
    {APART("--source-entrypoint", "NAME", "Its name in the source, if that differs (also --sep)"),
     STORES(glslang.source_entry_point)},
    {APART("--sep", "NAME", NULL), STORES(glslang.source_entry_point)},
    {JOINED("-D", "NAME[=VALUE]", "Define a macro"), CALLS(add_macro_definition)},
    {APART("--define-macro", "NAME[=VALUE]", NULL), CALLS(add_macro_definition)},
    {APART("--D", "NAME[=VALUE]", NULL), CALLS(add_macro_definition)},
    {JOINED("-U", "NAME", "Undefine a macro"), CALLS(undefine_macro)},
    {APART("--undef-macro", "NAME", NULL), CALLS(undefine_macro)},
    {APART("--U", "NAME", NULL), CALLS(undefine_macro)},
    {JOINED("-I", "FOLDER", "Look there for included files"), APPENDS(options.include_folders)},
    {JOINED("-P", "TEXT", "Put a line before the source (also --preamble-text)"), APPENDS(options.preamble)},
    {APART("--P", "VALUE", NULL), APPENDS(options.preamble)},
    {APART("--preamble-text", "VALUE", NULL), APPENDS(options.preamble)},
    {ALONE("--stdin", "Read the source from standard input"), CALLS(read_standard_input)},
    {ALONE("--hlsl-enable-16bit-types", "Make half and the min16 types 16 bits wide"),
     SETS(options.enable_16bit_types)},
    {ALONE("--hlsl-dx9-compatible", "Take Direct3D 9's samplers, tex2D and semantics"),
     SETS(options.dialect.direct3d9)},
    {ALONE("--nan-clamp", "Make clamp prefer a number to a NaN"), SETS(options.dialect.clamps_nan_away)},

    // Outputs
    {ALONE("-V", "Make a module; without this, the source is only checked"), SETS(glslang.generates_code)},
    {ALONE("-V100", NULL), SETS(glslang.generates_code)},
    {APART("--client", "vulkan100", NULL), CALLS(select_client)},
    {APART("--target-env", "NAME", "vulkan1.0 to vulkan1.3 (implies -V); spirv1.0 to spirv1.6"), CALLS(select_target)},
    {APART("-o", "FILE", "Write the module there (default: STAGE.spv)"), STORES(glslang.output_path)},
    {ALONE("-x", "Write it as hexadecimal numbers"), SELECTS(module_format, MODULE_NUMBERS)},
    {APART("--vn", "NAME", "Write it as a C array (also --variable-name)"), STORES(variable_name)},
    {APART("--variable-name", "NAME", NULL), STORES(variable_name)},
    {APART("--depfile", "FILE", "Write a Make rule that lists the included files"), STORES(paths[PRODUCT_DEPFILE])},
    {ALONE("-E", "Only preprocess, to standard output"), SETS(preprocess_only)},
    {ALONE("-H", "Print the disassembly (implies -V)"), CALLS_WITH(print_disassembly, true)},
    {ALONE("--spirv-dis", "Print the disassembly"), CALLS(print_disassembly)},
    {ALONE("-i", "Print the typed tree"), SETS(dump_ast)},

    // Optimization
    {ALONE("-Os", "The smallest module that keeps names and whole buffers"), SELECTS(options.level, LEVEL_SIZE)},
    {ALONE("-O", NULL), SELECTS(options.level, LEVEL_DEFAULT)},
    {ALONE("-Od", "Only make the module legal"), SELECTS(options.level, LEVEL_NONE)},
    {ALONE("-g0", "Leave out names"), SETS(glslang.strips_names)},
    {ALONE("-g", "Add the sources and line numbers"), CALLS(keep_debug_information)},
    {ALONE("-gV", "Add source-level debug information, for RenderDoc"), CALLS_WITH(describe_variables, DEBUG_FILES)},
    {ALONE("-gVS", "The same, with the sources"), CALLS_WITH(describe_variables, DEBUG_SOURCE)},

    // The interface
    {ALONE("--auto-map-bindings", "Give resources without a register free bindings (also --amb)"),
     CLEARS(options.no_automatic_bindings)},
    {ALONE("--auto-map-binding", NULL), CLEARS(options.no_automatic_bindings)},
    {ALONE("--amb", NULL), CLEARS(options.no_automatic_bindings)},
    {ALONE("--hlsl-iomap", "Shift by HLSL's register classes"), CLEARS(options.shifts_by_descriptor_type)},
    {ALONE("--hlsl-iomapper", NULL), CLEARS(options.shifts_by_descriptor_type)},
    {ALONE("--hlsl-iomapping", NULL), CLEARS(options.shifts_by_descriptor_type)},
    SHIFT_ROWS("sampler", "--ssb", 's', "Add N to the bindings of samplers"),
    SHIFT_ROWS("combined-sampler", "--scsb", COMBINED_SAMPLERS, "Shift the textures of --auto-sampled-textures"),
    SHIFT_ROWS("texture", "--stb", 't', "Of textures"),
    SHIFT_ROWS("cbuffer", "--scb", 'b', "Of constant buffers"),
    SHIFT_ROWS("ubo", "--sub", 'b', "The same"),
    {APART("--shift-UBO-binding", "N", NULL), CALLS_WITH(shift_glslang_bindings, 'b')},
    SHIFT_ROWS("image", "--sib", 'i', "Of RW textures, without --hlsl-iomap"),
    SHIFT_ROWS("ssbo", "--sbb", 'r', "Of storage buffers, without --hlsl-iomap"),
    SHIFT_ROWS("uav", "--suavb", 'u', "Of RW resources, with --hlsl-iomap"),
    {APART("--resource-set-binding", "[STAGE] SET | STAGE REGISTER SET BINDING...",
           "Choose the default set, or place registers (also --rsb)"),
     CALLS(bind_glslang_registers)},
    {APART("--resource-set-bindings", "SET", NULL), CALLS(bind_glslang_registers)},
    {APART("--rsb", "SET", NULL), CALLS(bind_glslang_registers)},
    {ALONE("--flatten-uniform-arrays", "Give each element of a resource array a binding (also --fua)"),
     SETS(options.flatten_resource_arrays)},
    {ALONE("--flatten-uniform-array", NULL), SETS(options.flatten_resource_arrays)},
    {ALONE("--fua", NULL), SETS(options.flatten_resource_arrays)},
    {ALONE("--invert-y", "Negate the y of an SV_Position output (also --iy)"), SETS(options.invert_y)},
    {ALONE("--iy", NULL), SETS(options.invert_y)},
    {ALONE("--hlsl-dx-position-w", "Give a pixel shader w, not 1/w, in SV_Position"), SETS(options.dx_position_w)},
    {ALONE("--auto-sampled-textures", "Make each texture a combined image sampler, and drop the samplers"),
     SETS(options.dialect.combines_samplers)},
    {ALONE("--no-storage-format", "Give storage images no format (also --nsf)"), SETS(options.unknown_image_format)},
    {ALONE("--nsf", NULL), SETS(options.unknown_image_format)},
    {ALONE("-fhlsl_functionality1", "Decorate with semantics and counters"), SETS(options.reflect_decorations)},

    // Messages
    {ALONE("-w", "Give no warnings"), SETS(options.suppress_warnings)},
    {ALONE("--suppress-warnings", NULL), SETS(options.suppress_warnings)},
    {ALONE("-s", NULL), SETS(options.suppress_warnings)},
    {ALONE("-h", NULL), SELECTS(action, ACTION_SHOW_HELP)},
    {ALONE("-v", NULL), SELECTS(action, ACTION_SHOW_VERSION)},
    {ALONE("-dumpversion", NULL), SELECTS(action, ACTION_SHOW_VERSION)},
    {ALONE("-dumpfullversion", NULL), SELECTS(action, ACTION_SHOW_VERSION)},

    // These would change the result, and we cannot honour them.
    {ALONE("-G", NULL), REFUSED("the only target is Vulkan")},
    {ALONE("-G100", NULL), REFUSED("the only target is Vulkan")},
    {ALONE("-q", NULL), REFUSED("--dump-ast prints the interface")},
    {ALONE("-R", NULL), REFUSED("it concerns GLSL")},
    {ALONE("--bindings-per-resource-type", NULL),
     REFUSED("it is for OpenGL; in Vulkan the resources would share bindings")},
    {ALONE("--no-link", NULL), REFUSED("it concerns GLSL")},
    {ALONE("--set-atomic-counter-block", NULL), REFUSED("it concerns GLSL")},
    {ALONE("--sacb", NULL), REFUSED("it concerns GLSL")},
    {ALONE("--set-block-backing", NULL), REFUSED("it concerns GLSL")},
    {ALONE("--set-default-uniform-block", NULL), REFUSED("it concerns GLSL")},
    {ALONE("--sdub", NULL), REFUSED("it concerns GLSL")},
    {ALONE("-c", NULL), REFUSED("it shows the workings of glslang itself")},
    {ALONE("-m", NULL), REFUSED("it shows the workings of glslang itself")},
    {ALONE("--dump-builtin-symbols", NULL), REFUSED("it shows the workings of glslang itself")},

    // These always hold for HLSL, or concern only how glslang itself works.
    {ALONE("--auto-map-locations", NULL), IGNORED},
    {ALONE("--aml", NULL), IGNORED},
    {ALONE("--hlsl-offsets", NULL), IGNORED},
    {ALONE("--spirv-val", NULL), IGNORED},
    {ALONE("--quiet", NULL), IGNORED},
    {ALONE("--keep-uncalled", NULL), IGNORED},
    {ALONE("--ku", NULL), IGNORED},
    {ALONE("--relaxed-errors", NULL), IGNORED},
    {ALONE("--enhanced-msgs", NULL), IGNORED},
    {ALONE("--error-column", NULL), IGNORED},
    {ALONE("--absolute-path", NULL), IGNORED},
    {ALONE("--relax-set-binding-limits", NULL), IGNORED},
    {ALONE("--discard-is-terminate", NULL), IGNORED},
    {ALONE("--lto", NULL), IGNORED},
    {ALONE("--validate-io", NULL), IGNORED},
    {ALONE("--reflect-all-block-variables", NULL), IGNORED},
    {ALONE("--reflect-basic-array-suffix", NULL), IGNORED},
    {ALONE("--reflect-intermediate-io", NULL), IGNORED},
    {ALONE("--reflect-separate-buffers", NULL), IGNORED},
    {ALONE("--reflect-strict-array-suffix", NULL), IGNORED},
    {ALONE("--reflect-unwrap-io-blocks", NULL), IGNORED},
    {APART("--glsl-version", "VALUE", NULL), IGNORED},
    {APART("--uniform-base", "VALUE", NULL), IGNORED},
    {JOINED("-u", "VALUE", NULL), IGNORED},
    {APART("--shift-as-binding", "VALUE", NULL), CALLS_WITH(shift_glslang_bindings, ACCELERATION_STRUCTURES)},
    {APART("--shift-as-bindings", "VALUE", NULL), CALLS_WITH(shift_glslang_bindings, ACCELERATION_STRUCTURES)},
    {APART("--sab", "VALUE", NULL), CALLS_WITH(shift_glslang_bindings, ACCELERATION_STRUCTURES)},
    {ALONE("-C", NULL), IGNORED},
    {ALONE("-d", NULL), IGNORED},
    {ALONE("-l", NULL), IGNORED},
    {ALONE("-r", NULL), IGNORED},
    {ALONE("-t", NULL), IGNORED},
};

static const char *default_output_path(Arena *arena, Stage stage) {
    const Choice *choice = glslang_stages;
    while (choice->value != stage)
        choice++;
    return arena_format(arena, "%s.spv", choice->name);
}

static void route_outputs(FlagReader *reader) {
    Command *command = reader->command;
    const char *output = command->glslang.output_path;
    if (output != NULL && !command->glslang.generates_code)
        REJECT(reader, "'-o' needs -V");
    if (output == NULL)
        output = default_output_path(reader->context->arena, reader->options->stage);
    command->syntax_only |= !command->glslang.generates_code;
    command->paths[PRODUCT_MODULE] = command->depfile_target = output;
    if (command->preprocess_only)
        command->paths[PRODUCT_PREPROCESSED] = STANDARD_STREAM;
    if (command->variable_name != NULL)
        command->module_format = MODULE_WORD_ARRAY;
}

// glslang links its inputs. Where each is a stage of its own, that leaves only automatic bindings to depend on the
// others.
static void check_combinations(FlagReader *reader) {
    const Command *command = reader->command;
    FOR_EACH(staged, command->glslang.shifts) {
        if (staged->shift.register_class == COMBINED_SAMPLERS && command->options.dialect.direct3d9 &&
            !command->options.dialect.combines_samplers)
            REJECT(reader, "the samplers of --hlsl-dx9-compatible cannot be shifted apart from other textures");
    }
    if (reader->inputs.count < 2 || !command->glslang.generates_code)
        return;
    if (!command->options.no_automatic_bindings)
        REJECT(reader, "several inputs cannot share automatic bindings; compile them one by one, or give registers");
    if (command->glslang.output_path != NULL || command->paths[PRODUCT_DEPFILE] != NULL ||
        command->options.stage != STAGE_COUNT)
        REJECT(reader, "several inputs cannot be linked into one module, so -o, -S and --depfile take only one");
}

static void finish(FlagReader *reader) {
    Options *options = reader->options;
    const GlslangFlags *flags = &reader->command->glslang;
    take_next_input(reader);
    check_combinations(reader);
    finish_glslang_source(reader, "-D");
    settle_stage(reader->context, reader->command, "-S");
    if (flags->source_entry_point != NULL) {
        options->entry_name = options->entry_point;
        options->entry_point = flags->source_entry_point;
    }
    options->dialect.direct3d9 &= !reader->command->preprocess_only; // or -E would print its functions
    options->keep_names |= !flags->strips_names;
    options->keep_bindings = options->keep_interface = options->level == LEVEL_NONE;
    route_outputs(reader);
}

const CommandLine glslang_command_line = {
    .name = "glslang",
    .usage = "Usage: glslang -D -V -S STAGE -e ENTRY [flags] FILE -o OUTPUT\n\n"
             "This is hlslc, taking glslang's command line. It compiles HLSL only.\n"
             "Exit status: 0 success, 1 wrong usage or no such input, 2 other errors.",
    .flags = {rows, COUNT_OF(rows)},
    .set_defaults = set_glslang_defaults,
    .finish = finish,
    .failure_status = 2,
    .usage_status = 1,
    .missing_input_status = 1,
};
