// What the flags of DXC's command line put into the options.
#include "driver/flags/command.h"
#include "tests/support/shell.h"

TestSuite(arguments, IN_SCRATCH_FOLDER);

static Arena arena;
static Command command;
static const Options *const options = &command.options;

// Returns the usage error, or "".
static const char *read_line(const char *line) {
    Invocation invocation = {.program_name = "hlslc"};
    split_arguments(&arena, line, strlen(line), &invocation.arguments);
    Context *context = context_create(&arena, options);
    if (setjmp(context->escape) != 0)
        return context->diagnostics.list.items[0].message;
    read_command(context, &command, &invocation);
    return "";
}

#define must_read(line) cr_assert_str_eq(read_line(line), "")

Test(arguments, the_defaults_are_those_of_dxc) {
    must_read("-T ps_6_0 a.hlsl");
    cr_expect_str_eq(options->entry_point, "main");
    cr_expect(options->language_version == 2021 && options->level == LEVEL_DEFAULT);
    cr_expect(options->vulkan_minor == 0 && options->spirv_version == SPIRV_VERSION(1, 0));
    cr_expect_str_eq(command.paths[PRODUCT_DISASSEMBLY], STANDARD_STREAM);
}

Test(arguments, an_operand_is_joined_or_apart_after_a_dash_or_a_slash) {
    const char *lines[] = {"-T cs_6_5 -E run -D A=1 -Fo o.spv a.hlsl", "-Tcs_6_5 -Erun -DA=1 -Foo.spv a.hlsl",
                           "a.hlsl /T cs_6_5 /Erun /DA=1 /Fo o.spv"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        must_read(lines[i]);
        cr_expect(options->stage == STAGE_COMPUTE && options->shader_model == 65);
        cr_expect_str_eq(options->entry_point, "run");
        cr_expect_str_eq(options->macros.items[0].text, "A=1");
        cr_expect_str_eq(options->input_path, "a.hlsl");
        cr_expect_str_eq(command.paths[PRODUCT_MODULE], "o.spv");
    }
}

Test(arguments, an_absolute_path_is_not_a_flag) {
    must_read("-T ps_6_0 /source/a.hlsl /Ishaders/include");
    cr_expect_str_eq(options->input_path, "/source/a.hlsl");
    cr_expect_str_eq(options->include_folders.items[0], "shaders/include");
}

Test(arguments, a_path_that_starts_like_a_flag_need_not_exist) {
    const char *paths[] = {"/Users/none/a.hlsl", "/Work/none.hlsl", "/Data/none.hlsl", "/Engine/none.usf",
                           "/Temp/none"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        must_read(arena_format(&arena, "-T ps_6_0 /DHALF=1/2 %s /Foout/a.spv", paths[i]));
        cr_expect_str_eq(options->input_path, paths[i]);
        cr_expect_str_eq(options->macros.items[0].text, "HALF=1/2");
        cr_expect_str_eq(command.paths[PRODUCT_MODULE], "out/a.spv");
    }
}

Test(arguments, an_empty_entry_point_is_the_default) {
    must_read("-T ps_6_0 -E '' a.hlsl");
    cr_expect_str_eq(options->entry_point, "main");
}

Test(arguments, the_longest_name_wins) {
    must_read("-T ps_6_0 a.hlsl -WX -Wno-conversion -HV 2018 -H");
    cr_expect(options->warnings_are_errors && options->language_version == 2018);
    cr_assert(options->warning_flags.count == 1);
    cr_expect_str_eq(options->warning_flags.items[0], "no-conversion");
}

Test(arguments, the_level_decides_what_is_kept) {
    must_read("-T ps_6_0 a.hlsl -Os");
    cr_expect(!options->keep_names && !options->keep_members && !options->keep_bindings && !options->keep_interface);
    must_read("-T ps_6_0 a.hlsl --keep-names -fspv-preserve-bindings -Os");
    cr_expect(options->keep_names && !options->keep_members && options->keep_bindings && !options->keep_interface);
    must_read("-T ps_6_0 a.hlsl -Os -O3");
    cr_expect(options->keep_names && options->keep_members && !options->keep_bindings);
}

Test(arguments, a_target_environment_sets_both_versions) {
    must_read("-T ps_6_0 a.hlsl -fspv-target-env=vulkan1.1spirv1.4");
    cr_expect(options->vulkan_minor == 1 && options->spirv_version == SPIRV_VERSION(1, 4));
    must_read("-T ps_6_0 a.hlsl -fspv-target-env=universal1.5");
    cr_expect(options->universal_environment && options->spirv_version == SPIRV_VERSION(1, 5));
}

Test(arguments, binding_flags_take_several_operands) {
    must_read("-T ps_6_0 -fvk-t-shift 100 all -fvk-u-shift 7 2 -fvk-bind-globals 3 1 a.hlsl");
    const BindingShift *shifts = options->binding_shifts.items;
    cr_expect(shifts[0].register_class == 't' && shifts[0].amount == 100 && shifts[0].space == ALL_SPACES);
    cr_expect(shifts[1].register_class == 'u' && shifts[1].amount == 7 && shifts[1].space == 2);
    cr_expect(options->globals_binding.binding == 3 && options->globals_binding.set == 1);

    must_read("-T ps_6_0 -vkbr s10 1 2 3 a.hlsl");
    RegisterBinding bound = options->register_bindings.items[0];
    cr_expect(bound.register_class == 's' && bound.number == 10 && bound.space == 1);
    cr_expect(bound.binding == 2 && bound.set == 3);
}

Test(arguments, flags_for_dxil_are_accepted) {
    must_read("-spirv -T ps_5_0 a.hlsl -nologo -Qstrip_reflect -all_resources_bound -validator-version 1.7 -Fd a.pdb");
    cr_expect(options->shader_model == 60);
}

Test(arguments, passes_are_separated_by_commas) {
    must_read("-T ps_6_0 a.hlsl --passes=dce,dce --disable-pass=dce --disable-pass=dce");
    cr_assert(options->passes.count == 2 && options->disabled_passes.count == 2);
    cr_expect_str_eq(options->passes.items[1], "dce");
}

Test(arguments, response_files_hold_quotes_comments_and_other_response_files) {
    write_file("outer", "\xEF\xBB\xBF-T vs_6_0 # -Os\r\n\"my shader.hlsl\" @inner");
    write_file("inner", "-I C:\\shaders -DNAME=\\\"x\\\" -DPAIR='1 2' \"-DOPEN");
    must_read("@outer");
    cr_expect(options->stage == STAGE_VERTEX && options->level == LEVEL_DEFAULT);
    cr_expect_str_eq(options->input_path, "my shader.hlsl");
    cr_expect_str_eq(options->include_folders.items[0], "C:\\shaders");
    cr_expect_str_eq(options->macros.items[0].text, "NAME=\"x\"");
    cr_expect_str_eq(options->macros.items[1].text, "PAIR=1 2");
    cr_expect_str_eq(options->macros.items[2].text, "OPEN");
}

Test(arguments, wrong_usage_says_what_is_wrong) {
    write_file("loop", "@loop");
    write_file("open", "-T ps_6_0 # it's no quote\r\n-DA='1 a.hlsl\r\n-Os");
    write_file("escaped", "-I \"my shaders\\\" a.hlsl");
    static const char *const cases[][2] = {
        {"-T ps_6_0", "no input file"},
        {"a.hlsl", "no profile"},
        {"-T ps_6_0 a.hlsl b.hlsl", "more than one input"},
        {"-P a.i a.hlsl", "name its output with -Fi"},
        {"-T xs_6_0 a.hlsl", "unknown profile 'xs_6_0'"},
        {"-T ps a.hlsl", "unknown profile 'ps'"},
        {"-T ps_6_0 a.hlsl -E", "'-E' must be followed by NAME"},
        {"-T ps_6_0 a.hlsl -HV 2020", "choose from 2016"},
        {"-T ps_6_0 a.hlsl -fvk-invert-x", "did you mean '-fvk-invert-y'"},
        {"-T ps_6_0 a.hlsl -fspv-extension=", "must be joined to NAME"},
        {"-T ps_6_0 a.hlsl -fvk-b-shift -1 0", "takes a number"},
        {"-T ps_6_0 a.hlsl -fvk-b-shift 99999999999 0", "takes a number"},
        {"-T ps_6_0 a.hlsl -vkbr x1 0 0 0", "takes a register"},
        {"-T ps_6_0 a.hlsl -vkbr t1 0 0 0 -fvk-t-shift 1 0", "cannot be combined"},
        {"-T ps_6_0 a.hlsl -Oconfig=--merge-blocks", "is not supported"},
        {"-T ps_6_0 a.hlsl --as=dxc", "must be the first"},
        {"-T ps_6_0 a.hlsl --passes=dce,magic", "unknown pass 'magic'"},
        {"--as=fxc", "not 'fxc'"},
        {"@absent", "cannot read the response file 'absent'"},
        {"@loop", "name itself"},
        {"@open", "in line 2 of the response file 'open', the quote that starts '1 a.hlsl is never closed"},
        {"@escaped", "is never closed; a backslash escapes the quote after it"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_text(read_line(cases[i][0]), cases[i][1]);
}
