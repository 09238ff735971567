// Emits modules that are given as IR text.
#include "tests/emit/emitted.h"

#include <stdio.h>

#include "emit/emit.h"

Options spirv_options(uint32_t minor) {
    static const uint32_t vulkan_minors[] = {0, 1, 1, 1, 1, 2, 3};
    Options options = ir_test_options();
    options.spirv_version = SPIRV_VERSION(1, minor);
    options.vulkan_minor = vulkan_minors[minor];
    return options;
}

const char *emitted_with(Options options, const char *text) {
    IrModule *module = parse_ir_with(options, text);
    IrWords words = emit_module(module, NULL);
    Text listing = {.arena = module->arena};
    if (!has_errors(module->context) && disassemble_spirv(module, words, &listing))
        validate_spirv(module, words);
    cr_assert(!has_errors(module->context), "%s\n%s", diagnostics_of(module->context), text_string(&listing));
    return text_string(&listing);
}

const char *emitted(const char *text) {
    return emitted_with(spirv_options(0), text);
}

void expect_emit_error(Options options, const char *text, const char *message) {
    IrModule *module = parse_ir_with(options, text);
    emit_module(module, NULL);
    expect_text(diagnostics_of(module->context), "error", message);
}

void expect_at_each_level(const char *flags, const char *source, const char *const *parts) {
    const char *levels[] = {"-O0", "-O3", "-Os"};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        char line[128];
        snprintf(line, sizeof line, "%s %s", flags, levels[i]);
        expect_parts(disassembly_of(line, source), parts);
    }
}
