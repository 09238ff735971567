// Parses, optimizes and compares IR text for tests.
#include "tests/support/ir_text.h"

#include "driver/render.h"
#include "passes/passes.h"
#include "ssa/text/printer.h"
#include "ssa/text/reader.h"
#include "tests/support/seeds.h"

// Criterion runs each test in a process of its own, which keeps these to its end.
static Arena keeper;
static LIST(Arena *) arenas;

Options ir_test_options(void) {
    return (Options){.level = LEVEL_SIZE, .spirv_version = SPIRV_VERSION(1, 0), .verify_ir = true};
}

Context *create_test_context(Options options) {
    Arena *arena = ARENA_NEW(&keeper, Arena);
    LIST_PUSH(&keeper, arenas, arena);
    return context_create(arena, arena_copy(arena, &options, sizeof options));
}

const char *diagnostics_of(Context *context) {
    Text text = {.arena = context->arena};
    render_diagnostics(context, false, &text);
    return text_string(&text);
}

IrModule *parse_ir_with(Options options, const char *text) {
    Context *context = create_test_context(options);
    keep_as_seed("ir", NULL, text);
    IrModule *module = ir_read_module(context, text);
    cr_assert(module != NULL, "%s", diagnostics_of(context));
    return module;
}

IrModule *parse_ir(const char *text) {
    return parse_ir_with(ir_test_options(), text);
}

const char *print_ir(const IrModule *module) {
    Text text = {.arena = module->arena};
    ir_print_module(module, &text);
    return text_string(&text);
}

void run_each_pass(IrModule *module, const char *passes) {
    while (*passes != '\0' && !has_errors(module->context)) {
        size_t length = strcspn(passes, ",");
        run_pass_by_name(module, arena_copy_text(&keeper, passes, length));
        passes += length + (passes[length] == ',');
    }
}

IrModule *run_passes_with(Options options, const char *passes, const char *text) {
    IrModule *module = parse_ir_with(options, text);
    if (setjmp(module->context->escape) == 0)
        run_each_pass(module, passes);
    return module;
}

static const char *result_of(Options options, const char *passes, const char *text) {
    IrModule *module = run_passes_with(options, passes, text);
    cr_assert(!has_errors(module->context), "%s\n%s", diagnostics_of(module->context), print_ir(module));
    return print_ir(module);
}

const char *ir_after_passes(const char *passes, const char *text) {
    return result_of(ir_test_options(), passes, text);
}

void expect_pass_result_with(Options options, const char *passes, const char *before, const char *after) {
    const char *actual = result_of(options, passes, before);
    const char *expected = print_ir(parse_ir(after));
    cr_expect(strcmp(actual, expected) == 0, "%s gave\n%s\ninstead of\n%s", passes, actual, expected);
}

void expect_pass_result(const char *passes, const char *before, const char *after) {
    expect_pass_result_with(ir_test_options(), passes, before, after);
}

void expect_unchanged(const char *passes, const char *text) {
    expect_pass_result(passes, text, text);
}

void expect_pass_error(const char *passes, const char *text, const char *message) {
    const char *diagnostics = diagnostics_of(run_passes_with(ir_test_options(), passes, text)->context);
    cr_expect(strstr(diagnostics, message) != NULL, "expected \"%s\" in:\n%s", message, diagnostics);
}
