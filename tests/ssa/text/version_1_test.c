// The proof that version 1 of the text still opens. The compiler that was released with it wrote each file in
// version-1/, given the flags in the file's first line. So they are never edited, and never written anew.
#define _POSIX_C_SOURCE 200809L

#include <glob.h>

#include "emit/emit.h"
#include "passes/passes.h"
#include "ssa/text/reader.h"
#include "tests/support/ir_text.h"
#include "tests/support/shell.h"

static const char flags_start[] = "// hlslc ";

static void compile_and_validate(IrModule *module) {
    Context *context = module->context;
    if (setjmp(context->escape) != 0)
        return;
    // Only the final IR is legal.
    if (context->options->dump_ir_after[0] != '\0')
        optimize_module(module, &(Text){.arena = context->arena}, STATISTICS_NONE, NULL);
    if (has_errors(context))
        return;
    IrWords words = emit_module(module, NULL);
    if (!has_errors(context))
        validate_spirv(module, words);
}

static void expect_to_open(Arena *arena, const char *path) {
    const char *text = read_file(path);
    cr_assert(text != NULL && strncmp(text, flags_start, strlen(flags_start)) == 0, "%s", path);
    const char *flags = text + strlen(flags_start), *dump = strchr(text, '\n') + 1;
    Context *context = create_context_from_flags(arena_copy_text(arena, flags, (size_t)(dump - flags)));
    IrModule *module = has_errors(context) ? NULL : ir_read_module(context, text);
    if (module != NULL) {
        cr_expect(strcmp(print_ir(module), dump) == 0, "%s is printed as\n%s", path, print_ir(module));
        compile_and_validate(module);
    }
    cr_expect(module != NULL && !has_errors(context), "%s: %s", path, diagnostics_of(context));
}

Test(ir_text, version_1_is_read_printed_back_and_compiled) {
    glob_t files;
    cr_assert(glob("tests/ssa/text/version-1/*.ir", 0, NULL, &files) == 0, "found no files");
    Arena arena = {0};
    for (size_t i = 0; i < files.gl_pathc; i++)
        expect_to_open(&arena, files.gl_pathv[i]);
    arena_release(&arena);
    globfree(&files);
}
