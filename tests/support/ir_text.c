// Parses, optimizes and prints IR text for tests.
#include "tests/support/ir_text.h"

#include "driver/flags/command.h"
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

Context *create_context_from_flags(const char *flags) {
    Context *context = create_test_context(ir_test_options());
    const char *line = arena_format(context->arena, "-T cs_6_0 --verify-ir %s", flags);
    Invocation invocation = {.program_name = "hlslc", .library_input = "module.ir"};
    split_arguments(context->arena, line, strlen(line), &invocation.arguments);
    Command *command = ARENA_NEW(context->arena, Command);
    context->options = &command->options;
    if (setjmp(context->escape) == 0)
        read_command(context, command, &invocation);
    return context;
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
    StringList names = {0};
    while (*passes != '\0') {
        size_t length = strcspn(passes, ",");
        LIST_PUSH(&keeper, names, arena_copy_text(&keeper, passes, length));
        passes += length + (passes[length] == ',');
    }
    run_only_passes(module, names);
}
