// DXC's command line, which is also hlslc's own.
#include "base/limits.h"
#include "driver/flags/known_names.h"
#include "driver/hlslc.h"

static const Choice denormal_modes[] = {
    {"any", DENORMALS_ANY}, {"preserve", DENORMALS_PRESERVE}, {"ftz", DENORMALS_FLUSH}, {0}};
static const Choice profile_stages[] = {
    {"ps", STAGE_PIXEL},    {"vs", STAGE_VERTEX},
    {"gs", STAGE_GEOMETRY}, {"hs", STAGE_HULL},
    {"ds", STAGE_DOMAIN},   {"cs", STAGE_COMPUTE},
    {"ms", STAGE_MESH},     {"as", STAGE_AMPLIFICATION},
    {"lib", STAGE_LIBRARY}, {0},
};

// DXC promotes the models before 6.0. 6.10 counts as 70, which keeps the order.
static const Choice shader_models[] = {
    {"4_0", 60}, {"4_1", 60}, {"5_0", 60},  {"5_1", 60}, {"6_0", 60}, {"6_1", 61},
    {"6_2", 62}, {"6_3", 63}, {"6_4", 64},  {"6_5", 65}, {"6_6", 66}, {"6_7", 67},
    {"6_8", 68}, {"6_9", 69}, {"6_10", 70}, {"6_x", 69}, {0},
};

static const Choice language_versions[] = {
    {"2016", 2016}, {"2017", 2017}, {"2018", 2018}, {"2021", 2021}, {"202x", HLSL_202X}, {0},
};

// A module's version leaves its low byte free, which here holds Vulkan's minor version.
enum { VULKAN_MINOR_MASK = 0x7F, UNIVERSAL = 0x80 };
static const Choice target_environments[] = {
    {"vulkan1.0", SPIRV_VERSION(1, 0) | 0},
    {"vulkan1.1", SPIRV_VERSION(1, 3) | 1},
    {"vulkan1.1spirv1.4", SPIRV_VERSION(1, 4) | 1},
    {"vulkan1.2", SPIRV_VERSION(1, 5) | 2},
    {"vulkan1.3", SPIRV_VERSION(1, 6) | 3},
    {"vulkan1.4", SPIRV_VERSION(1, 6) | 3},
    {"universal1.5", SPIRV_VERSION(1, 5) | 2 | UNIVERSAL},
    {0},
};

enum { DESCRIBES_VARIABLES = 1 << 8 };

static const Choice debug_categories[] = {
    {"file", DEBUG_FILES},
    {"source", DEBUG_SOURCE},
    {"line", DEBUG_LINES},
    {"tool", DEBUG_NONE},
    {"vulkan", DEBUG_FILES | DESCRIBES_VARIABLES},
    {"vulkan-with-source", DEBUG_SOURCE | DESCRIBES_VARIABLES},
    {"rich-with-source", DEBUG_SOURCE | DESCRIBES_VARIABLES},
    {"rich", DEBUG_FILES | DESCRIBES_VARIABLES},
    {0},
};

static const Choice diagnostics_formats[] = {{"clang", DIAGNOSTICS_TEXT}, {"msvc", DIAGNOSTICS_MSVC}, {0}};

static void select_profile(FlagReader *reader) {
    const char *profile = reader->operand;
    size_t length = strcspn(profile, "_");
    const Choice *stage = find_choice(profile_stages, arena_copy_text(reader->context->arena, profile, length));
    const Choice *model = profile[length] == '\0' ? NULL : find_choice(shader_models, profile + length + 1);
    if (stage == NULL || model == NULL)
        REJECT(reader, "unknown profile '%s'; it is ps, vs, gs, hs, ds, cs, ms, as or lib with a model, as in ps_6_0",
               profile);
    reader->options->stage = (Stage)stage->value;
    reader->options->shader_model = model->value;
}

static void select_target_environment(FlagReader *reader) {
    uint32_t environment = read_choice(reader, target_environments, reader->operand);
    reader->options->vulkan_minor = environment & VULKAN_MINOR_MASK;
    reader->options->universal_environment = (environment & UNIVERSAL) != 0;
    reader->options->spirv_version = environment & ~(uint32_t)(VULKAN_MINOR_MASK | UNIVERSAL);
}

static void select_dialect(FlagReader *reader) {
    static const Choice dialects[] = {{"dxc", false}, {"glslang", true}, {0}};
    reader->options->dialect = read_choice(reader, dialects, reader->operand) ? glslang_dialect : (Dialect){0};
}

static void add_debug_information(FlagReader *reader) {
    uint32_t category = reader->operand == NULL ? DEBUG_LINES : read_choice(reader, debug_categories, reader->operand);
    raise_debug_level(reader->options, (DebugLevel)(category & ~(uint32_t)DESCRIBES_VARIABLES));
    reader->options->describes_variables |= (category & DESCRIBES_VARIABLES) != 0;
}

// Given several, DXC takes the strongest, in whatever order they come.
static void select_layout(FlagReader *reader) {
    static const int strengths[] = {[LAYOUT_DEFAULT] = 0, [LAYOUT_SCALAR] = 1, [LAYOUT_GL] = 2, [LAYOUT_DX] = 3};
    if (strengths[reader->flag->value] > strengths[reader->options->layout])
        reader->options->layout = (BufferLayout)reader->flag->value;
}

static void limit_errors(FlagReader *reader) {
    uint32_t limit = read_number(reader, reader->operand);
    reader->options->error_limit = limit == 0 || limit > LIMIT_REQUESTED_ERRORS ? LIMIT_REQUESTED_ERRORS : limit;
}

static void print_includes(FlagReader *reader) {
    reader->command->paths[PRODUCT_INCLUDES] = STANDARD_STREAM;
}

static void preprocess_to_file(FlagReader *reader) {
    reader->command->preprocess_only = true;
    reader->command->paths[PRODUCT_PREPROCESSED] = reader->operand;
}

static void shift_bindings(FlagReader *reader) {
    BindingShift shift = {.register_class = (char)reader->flag->value};
    shift.amount = (int32_t)read_number(reader, reader->operand);
    const char *space = take_operand(reader);
    shift.space = strcmp(space, "all") == 0 ? ALL_SPACES : (int32_t)read_number(reader, space);
    LIST_PUSH(reader->context->arena, reader->options->binding_shifts, shift);
}

static void bind_register(FlagReader *reader) {
    RegisterBinding binding = read_register(reader, reader->operand);
    binding.space = read_number(reader, take_operand(reader));
    binding.binding = read_number(reader, take_operand(reader));
    binding.set = read_number(reader, take_operand(reader));
    LIST_PUSH(reader->context->arena, reader->options->register_bindings, binding);
}

static void fix_binding(FlagReader *reader) {
    FixedBinding *fixed = flag_field(reader);
    fixed->is_given = true;
    fixed->binding = read_number(reader, reader->operand);
    fixed->set = read_number(reader, take_operand(reader));
}

#define FIXES(member) .apply = fix_binding, .field = offsetof(Command, member)

static const char needs_container[] = "it works on a DXIL container";
static const char needs_rewriter[] = "it belongs to DXC's rewriter of source text";

static const Flag rows[] = {
    // The source
    {EITHER("-T", "PROFILE", "Stage and shader model: ps_6_0, vs_6_6, cs_6_2, lib_6_3..."), CALLS(select_profile)},
    {EITHER("-E", "NAME", "Entry point (default: main)"), STORES(options.entry_point)},
    {EITHER("-D", "NAME[=VALUE]", "Define a macro"), CALLS(add_macro_definition)},
    {EITHER("-U", "NAME", "Undefine a macro"), CALLS(undefine_macro)},
    {EITHER("-I", "FOLDER", "Look there for included files"), APPENDS(options.include_folders)},
    {EITHER("-HV", "VERSION", "HLSL 2016, 2017, 2018, 2021 (default) or 202x"),
     CHOOSES(options.language_version, language_versions)},
    {JOINED("--dialect=", "NAME", "The language and conventions of dxc (default) or glslang"), CALLS(select_dialect)},
    {ALONE("-enable-16bit-types", "Make half and the min16 types 16 bits wide"), SETS(options.enable_16bit_types)},
    {ALONE("-Zpr", "Store matrices by rows"), SETS(options.row_major_default)},
    {ALONE("-Zpc", "Store matrices by columns (default)"), CLEARS(options.row_major_default)},
    {ALONE("-no-min-precision", NULL), SETS(options.enable_16bit_types)},
    {ALONE("-ignore-line-directives", "Number lines as they stand in their files"),
     SETS(options.ignores_line_directives)},
    {ALONE("-Ges", "Refuse legacy syntax"), SETS(options.strict)},
    {ALONE("-flegacy-macro-expansion", "Expand the operands of ## first, as FXC does"),
     SETS(options.dialect.expands_before_pasting)},
    {ALONE("-Gis", "Keep floating-point arithmetic exactly as written"), SETS(options.ieee_strict)},
    {APART("-denorm", "MODE", "Treat 32-bit denormals as any, preserve or ftz says"),
     CHOOSES(options.denormals, denormal_modes)},
    {ALONE("-ffinite-math-only", "Assume that no value is NaN or infinite"), SETS(options.finite_math_only)},
    {ALONE("-fno-finite-math-only", NULL), CLEARS(options.finite_math_only)},

    // Outputs
    {EITHER("-Fo", "FILE", "Write the module; - is standard output"), STORES(paths[PRODUCT_MODULE])},
    {EITHER("-Fc", "FILE", "Write the disassembly, which is printed if nothing else is asked for"),
     STORES(paths[PRODUCT_DISASSEMBLY])},
    {EITHER("-Fh", "FILE", "Write the module as a C header"), STORES(paths[PRODUCT_HEADER])},
    {EITHER("-Vn", "NAME", "The array's name in that header (default: g_ and the entry point)"), STORES(variable_name)},
    {ALONE("-P", "Only preprocess, to -Fi, -Fo or standard output"), SETS(preprocess_only)},
    {EITHER("-Fi", "FILE", "Where -P writes"), STORES(paths[PRODUCT_PREPROCESSED])},
    {APART("-Po", "FILE", "The same as -P -Fi FILE"), CALLS(preprocess_to_file)},
    {ALONE("-M", "Only list the files that the source includes, as a Make rule"), SETS(dependencies_only)},
    {ALONE("-MD", "Write that rule while compiling, beside the output as .d"), SETS(wants_depfile)},
    {EITHER("-MF", "FILE", "Write that rule there"), STORES(paths[PRODUCT_DEPFILE])},
    {EITHER("-MT", "TARGET", "The rule's target (default: the output)"), STORES(depfile_target)},
    {ALONE("-MP", "Add an empty rule for each included file, so that it may be deleted"), SETS(wants_header_rules)},
    {ALONE("-H", "Print each included file (also -Vi)"), CALLS(print_includes)},
    {ALONE("-Vi", NULL), CALLS(print_includes)},
    {ALONE("-ast-dump", NULL), SETS(dump_ast)},

    // Optimization
    {ALONE("-Os", "The smallest module: no names, nothing unused"), SELECTS(options.level, LEVEL_SIZE)},
    {ALONE("-O3", "Optimize, keeping what reflection needs (default; also -O1, -O2)"),
     SELECTS(options.level, LEVEL_DEFAULT)},
    {ALONE("-O2", NULL), SELECTS(options.level, LEVEL_DEFAULT)},
    {ALONE("-O1", NULL), SELECTS(options.level, LEVEL_DEFAULT)},
    {ALONE("-O", NULL), SELECTS(options.level, LEVEL_DEFAULT)},
    {ALONE("-O0", "Only make the module legal (also -Od)"), SELECTS(options.level, LEVEL_NONE)},
    {ALONE("-Od", NULL), SELECTS(options.level, LEVEL_NONE)},
    {ALONE("-fcgl", NULL), SELECTS(options.level, LEVEL_NONE)},
    {ALONE("-fspv-preserve-bindings", "Keep unused resources"), SETS(options.keep_bindings)},
    {ALONE("-fspv-preserve-interface", "Keep unused stage inputs and outputs"), SETS(options.keep_interface)},
    {ALONE("-Zi", "Add the sources and line numbers"), CALLS(add_debug_information)},
    {JOINED("-fspv-debug=", "PART", "file, source or line; vulkan or vulkan-with-source, for RenderDoc"),
     CALLS(add_debug_information)},

    // The target
    {JOINED("-fspv-target-env=", "NAME", "vulkan1.0 (default) to vulkan1.3, vulkan1.1spirv1.4, universal1.5"),
     CALLS(select_target_environment)},
    {JOINED("-fspv-extension=", "NAME", "Use only the extensions so named; KHR names a family"),
     CALLS(allow_extension)},
    {JOINED("-fspv-entrypoint-name=", "NAME", "The entry point's name in the module"), STORES(options.entry_name)},
    {ALONE("-fspv-use-vulkan-memory-model", "Use the Vulkan memory model"), SETS(options.vulkan_memory_model)},
    {ALONE("-fspv-enable-maximal-reconvergence", "Ask for maximal reconvergence"), SETS(options.maximal_reconvergence)},
    {ALONE("-fspv-reflect", "Decorate with semantics, HLSL types and counters"), SETS(options.reflect_decorations)},
    {ALONE("-fspv-use-unknown-image-format", "Give storage images no format"), SETS(options.unknown_image_format)},

    // Layouts and bindings
    {ALONE("-fvk-use-dx-layout", "Lay buffers out as Direct3D does"), CALLS_WITH(select_layout, LAYOUT_DX)},
    {ALONE("-fvk-use-gl-layout", "Lay buffers out as std140 and std430"), CALLS_WITH(select_layout, LAYOUT_GL)},
    {ALONE("-fvk-use-scalar-layout", "Align buffer members as scalars"), CALLS_WITH(select_layout, LAYOUT_SCALAR)},
    {ALONE("-fspv-use-legacy-buffer-matrix-order", "Matrices in byte-address buffers are stored by rows"),
     SETS(options.legacy_buffer_matrix_order)},
    {APART("-fvk-b-shift", "N SPACE", "Add N to the b registers of a space, or of all"),
     CALLS_WITH(shift_bindings, 'b')},
    {APART("-fvk-t-shift", "N SPACE", "The same for t registers"), CALLS_WITH(shift_bindings, 't')},
    {APART("-fvk-s-shift", "N SPACE", "The same for s registers"), CALLS_WITH(shift_bindings, 's')},
    {APART("-fvk-u-shift", "N SPACE", "The same for u registers"), CALLS_WITH(shift_bindings, 'u')},
    {ALONE("-fvk-auto-shift-bindings", "Also shift resources without a register"), SETS(options.auto_shift_bindings)},
    {APART("-fvk-bind-register", "REGISTER SPACE BINDING SET", "Place one register (also -vkbr)"),
     CALLS(bind_register)},
    {APART("-vkbr", "REGISTER SPACE BINDING SET", NULL), CALLS(bind_register)},
    {APART("-fvk-bind-globals", "BINDING SET", "Place $Globals"), FIXES(options.globals_binding)},
    {ALONE("-fspv-use-descriptor-heap", "Read the heaps through SPV_EXT_descriptor_heap"), SETS(options.native_heaps)},
    {APART("-fvk-bind-resource-heap", "BINDING SET", "Place ResourceDescriptorHeap"), FIXES(options.resource_heap)},
    {APART("-fvk-bind-sampler-heap", "BINDING SET", "Place SamplerDescriptorHeap"), FIXES(options.sampler_heap)},
    {APART("-fvk-bind-counter-heap", "BINDING SET", "Place the heap's counters"), FIXES(options.counter_heap)},
    {APART("-auto-binding-space", "SET", "The set of resources that name none"), STORES_NUMBER(options.default_space)},
    {ALONE("-fspv-flatten-resource-arrays", "Give each element of a resource array a binding"),
     SETS(options.flatten_resource_arrays)},

    // Stage variables
    {ALONE("-fvk-invert-y", "Negate the y of an SV_Position output"), SETS(options.invert_y)},
    {ALONE("-fvk-use-dx-position-w", "Give a pixel shader w, not 1/w, in SV_Position"), SETS(options.dx_position_w)},
    {ALONE("-fvk-support-nonzero-base-instance", "Count SV_InstanceID from the first instance"),
     SETS(options.nonzero_base_instance)},
    {ALONE("-fvk-support-nonzero-base-vertex", "Count SV_VertexID from the first vertex"),
     SETS(options.nonzero_base_vertex)},
    {ALONE("-fvk-stage-io-order=alpha", "Assign locations by semantic, alphabetically"),
     SETS(options.alphabetical_stage_order)},
    {ALONE("-fvk-stage-io-order=decl", "Assign locations in declaration order (default)"),
     CLEARS(options.alphabetical_stage_order)},

    // Diagnostics
    {ALONE("-WX", "Treat warnings as errors (also -Werror)"), SETS(options.warnings_are_errors)},
    {ALONE("-Werror", NULL), SETS(options.warnings_are_errors)},
    {ALONE("-no-warnings", "Give no warnings (also -w)"), SETS(options.suppress_warnings)},
    {ALONE("-w", NULL), SETS(options.suppress_warnings)},
    {JOINED("-W", "[no-]NAME", "Turn one warning on or off"), APPENDS(options.warning_flags)},
    {JOINED("-ferror-limit=", "N", "Stop after N errors (default: 50)"), CALLS(limit_errors)},
    {APART("-ferror-limit", "N", NULL), CALLS(limit_errors)},
    {JOINED("-fdiagnostics-format=", "FORMAT", NULL), CHOOSES(diagnostics_format, diagnostics_formats)},
    {ALONE("-help", NULL), SELECTS(action, ACTION_SHOW_HELP)},
    {ALONE("-h", NULL), SELECTS(action, ACTION_SHOW_HELP)},
    {ALONE("-?", NULL), SELECTS(action, ACTION_SHOW_HELP)},

    // These would change the result, and we cannot honour them.
    {JOINED("-Oconfig=", "PASSES", NULL), REFUSED("it names passes of spirv-opt; see --passes")},
    {ALONE("-pack-optimized", NULL), REFUSED("each stage variable has locations of its own")},
    {ALONE("-pack_optimized", NULL), REFUSED("each stage variable has locations of its own")},
    {ALONE("-metal", NULL), REFUSED("the only target is SPIR-V")},
    {ALONE("-dumpbin", NULL), REFUSED("the only input is HLSL; see spirv-dis")},
    {ALONE("-link", NULL), REFUSED("the only input is HLSL; see spirv-link")},
    {ALONE("-recompile", NULL), REFUSED("the only input is HLSL")},
    {ALONE("-Odump", NULL), REFUSED("it lists DXC's own passes; see --list-passes")},
    {ALONE("-fspv-print-all", NULL), REFUSED("it shows the passes of spirv-opt; see --dump-ir=PASS")},
    {ALONE("-verify", NULL), REFUSED("it tests DXC's own messages")},
    {ALONE("-extractrootsignature", NULL), REFUSED(needs_container)},
    {ALONE("-verifyrootsignature", NULL), REFUSED(needs_container)},
    {ALONE("-getprivate", NULL), REFUSED(needs_container)},
    {ALONE("-setprivate", NULL), REFUSED(needs_container)},
    {ALONE("-decl-global-cb", NULL), REFUSED(needs_rewriter)},
    {ALONE("-extract-entry-uniforms", NULL), REFUSED(needs_rewriter)},
    {ALONE("-global-extern-by-default", NULL), REFUSED(needs_rewriter)},
    {ALONE("-keep-user-macro", NULL), REFUSED(needs_rewriter)},
    {ALONE("-line-directive", NULL), REFUSED(needs_rewriter)},
    {ALONE("-remove-unused-functions", NULL), REFUSED(needs_rewriter)},
    {ALONE("-remove-unused-globals", NULL), REFUSED(needs_rewriter)},
    {ALONE("-skip-fn-body", NULL), REFUSED(needs_rewriter)},
    {ALONE("-skip-static", NULL), REFUSED(needs_rewriter)},
    {ALONE("-unchanged", NULL), REFUSED(needs_rewriter)},

    // These are implied, steer DXC's own optimizer or listings, or mean something only for DXIL.
    {ALONE("-spirv", NULL), IGNORED},
    {ALONE("-nologo", NULL), IGNORED},
    {ALONE("-verbose", NULL), IGNORED},
    {ALONE("-v", NULL), IGNORED},
    {ALONE("-all-resources-bound", NULL), IGNORED},
    {ALONE("-all_resources_bound", NULL), IGNORED},
    {ALONE("-res-may-alias", NULL), IGNORED},
    {ALONE("-res_may_alias", NULL), IGNORED},
    {ALONE("-enable-payload-qualifiers", NULL), IGNORED},
    {ALONE("-disable-payload-qualifiers", NULL), IGNORED},
    {ALONE("-enable-lifetime-markers", NULL), IGNORED},
    {ALONE("-disable-lifetime-markers", NULL), IGNORED},
    {ALONE("-export-shaders-only", NULL), IGNORED},
    {ALONE("-flegacy-resource-reservation", NULL), IGNORED},
    {ALONE("-no-legacy-cbuf-layout", NULL), IGNORED},
    {ALONE("-not_use_legacy_cbuf_load", NULL), IGNORED},
    {ALONE("-pack-prefix-stable", NULL), IGNORED},
    {ALONE("-pack_prefix_stable", NULL), IGNORED},
    {ALONE("-fdisable-loc-tracking", NULL), IGNORED},
    {ALONE("-fdiagnostics-show-option", NULL), IGNORED},
    {ALONE("-fno-diagnostics-show-option", NULL), IGNORED},
    {ALONE("-fnew-inlining-behavior", NULL), IGNORED},
    {ALONE("-ftime-report", NULL), IGNORED},
    {ALONE("-ftime-trace", NULL), IGNORED},
    {JOINED("-ftime-trace=", "FILE", NULL), IGNORED},
    {JOINED("-ftime-trace-granularity=", "N", NULL), IGNORED},
    {ALONE("-Gec", NULL), IGNORED},
    {ALONE("-Gfa", NULL), IGNORED},
    {ALONE("-Gfp", NULL), IGNORED},
    {ALONE("-Cc", NULL), IGNORED},
    {ALONE("-Lx", NULL), IGNORED},
    {ALONE("-Ni", NULL), IGNORED},
    {ALONE("-No", NULL), IGNORED},
    {ALONE("-Zs", NULL), IGNORED},
    {ALONE("-Zsb", NULL), IGNORED},
    {ALONE("-Zss", NULL), IGNORED},
    {ALONE("-Qembed_debug", NULL), IGNORED},
    {ALONE("-Qkeep_reflect_in_dxil", NULL), IGNORED},
    {ALONE("-Qstrip_reflect_from_dxil", NULL), IGNORED},
    {ALONE("-Qsource_in_debug_module", NULL), IGNORED},
    {ALONE("-Qstrip_debug", NULL), IGNORED},
    {ALONE("-Qstrip_priv", NULL), IGNORED},
    {ALONE("-Qstrip_reflect", NULL), IGNORED},
    {ALONE("-Qstrip_rootsignature", NULL), IGNORED},
    {ALONE("-Qunused-arguments", NULL), IGNORED},
    {ALONE("-fspv-reduce-load-size", NULL), IGNORED},
    {ALONE("-fspv-fix-func-call-arguments", NULL), IGNORED},
    {ALONE("-fspv-use-emulated-heap", NULL), IGNORED},
    {ALONE("-fvk-allow-rwstructuredbuffer-arrays", NULL), IGNORED},
    {EITHER("-Fd", "FILE", NULL), IGNORED},
    {EITHER("-Fre", "FILE", NULL), IGNORED},
    {EITHER("-Frs", "FILE", NULL), IGNORED},
    {EITHER("-Fsh", "FILE", NULL), IGNORED},
    {APART("-default-linkage", "KIND", NULL), IGNORED},
    {APART("-encoding", "NAME", NULL), IGNORED},
    {APART("-exports", "NAMES", NULL), IGNORED},
    {APART("-force-rootsig-ver", "VERSION", NULL), IGNORED},
    {APART("-force_rootsig_ver", "VERSION", NULL), IGNORED},
    {APART("-fspv-max-id", "N", NULL), IGNORED},
    {APART("-opt-disable", "NAME", NULL), IGNORED},
    {APART("-opt-enable", "NAME", NULL), IGNORED},
    {APART("-rootsig-define", "NAME", NULL), IGNORED},
    {APART("-select-validator", "NAME", NULL), IGNORED},
    {APART("-setrootsignature", "FILE", NULL), IGNORED},
    {APART("-validator-version", "VERSION", NULL), IGNORED},
};

static void derive_what_is_kept(Options *options) {
    options->keep_names |= options->level != LEVEL_SIZE;
    options->keep_members |= options->level != LEVEL_SIZE;
    options->keep_bindings |= options->level == LEVEL_NONE;
}

static void route_depfile(Arena *arena, Command *command) {
    const char **paths = command->paths;
    const char *output = replace_extension(arena, command->options.input_path, ".spv");
    static const Product targets[] = {PRODUCT_REFLECTION, PRODUCT_DISASSEMBLY, PRODUCT_PREPROCESSED, PRODUCT_HEADER,
                                      PRODUCT_MODULE}; // the last one that is a file wins
    for (const Product *target = targets; target != targets + COUNT_OF(targets); target++) {
        if (paths[*target] != NULL && strcmp(paths[*target], STANDARD_STREAM) != 0)
            output = paths[*target];
    }
    if (command->depfile_target == NULL)
        command->depfile_target = output;
    if (paths[PRODUCT_DEPFILE] == NULL)
        paths[PRODUCT_DEPFILE] = command->dependencies_only ? STANDARD_STREAM : replace_extension(arena, output, ".d");
}

static void route_outputs(FlagReader *reader) {
    Command *command = reader->command;
    const char **paths = command->paths;
    if (command->dependencies_only || command->wants_depfile || paths[PRODUCT_DEPFILE] != NULL)
        route_depfile(reader->context->arena, command);
    if (paths[PRODUCT_PREPROCESSED] != NULL && !command->preprocess_only)
        REJECT(reader, "'-Fi' needs -P");
    if (command->preprocess_only && paths[PRODUCT_PREPROCESSED] == NULL)
        paths[PRODUCT_PREPROCESSED] = paths[PRODUCT_MODULE] ? paths[PRODUCT_MODULE] : STANDARD_STREAM;
    bool is_idle = true;
    for (Product product = PRODUCT_DUMP; product < PRODUCT_DEPFILE; product++)
        is_idle &= paths[product] == NULL;
    if (is_idle)
        paths[PRODUCT_DISASSEMBLY] = STANDARD_STREAM;
}

static void finish(FlagReader *reader) {
    Command *command = reader->command;
    Options *options = reader->options;
    if (command->preprocess_only && reader->inputs.count == 2)
        REJECT(reader, "more than one input file; '-P' takes no operand, so name its output with -Fi");
    take_only_input(reader);
    if (options->entry_point[0] == '\0')
        options->entry_point = "main";
    if (options->stage == STAGE_COUNT) {
        if (!command->preprocess_only && !command->dependencies_only && !command->syntax_only)
            REJECT(reader, "no profile; name the stage and shader model, as in -T ps_6_0");
        options->stage = STAGE_LIBRARY;
        command->checks_header = command->syntax_only;
        if (command->checks_header)
            options->shader_model = find_choice(shader_models, "6_x")->value;
    }
    if (options->register_bindings.count > 0 && options->binding_shifts.count > 0)
        REJECT(reader, "'-fvk-bind-register' cannot be combined with the -fvk-*-shift flags");
    derive_what_is_kept(options);
    route_outputs(reader);
}

const CommandLine dxc_command_line = {
    .name = "DXC",
    .usage = "Usage: hlslc -T PROFILE [flags] FILE -Fo OUTPUT\n\n"
             "Compiles HLSL to SPIR-V for Vulkan. A FILE of - is standard input; @FILE holds more arguments.\n"
             "Exit status: 0 success, 1 errors in the source or with files, 2 wrong usage.",
    .flags = {rows, COUNT_OF(rows)},
    .allows_slash = true,
    .finish = finish,
    .failure_status = HLSLC_FAILURE,
    .missing_input_status = HLSLC_FAILURE,
    .usage_status = HLSLC_WRONG_USAGE,
};
