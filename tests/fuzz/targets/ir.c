// Fuzzes the IR's reader. The property: an error, or a module whose printed form reads back as itself.
#include <stdio.h>
#include <stdlib.h>

#include "ssa/printer.h"
#include "ssa/reader.h"

static const char *reprint(Context *context, const char *text) {
    const IrModule *module = ir_read_module(context, text);
    Text printed = {.arena = context->arena};
    if (module == NULL)
        return NULL;
    ir_print_module(module, &printed);
    return text_string(&printed);
}

static void check(Context *context, const char *text) {
    const char *once = reprint(context, text);
    if (once == NULL && has_errors(context))
        return;
    const char *twice = once != NULL ? reprint(context, once) : NULL;
    if (twice == NULL || strcmp(once, twice) != 0) {
        (void)fprintf(stderr, "printed as:\n%s\nand then as:\n%s\n", once ? once : "nothing",
                      twice ? twice : "nothing");
        abort();
    }
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    Arena arena = {0};
    Context *context = context_create(&arena, &(Options){.spirv_version = SPIRV_VERSION(1, 0)});
    if (setjmp(context->escape) == 0)
        check(context, arena_copy_text(&arena, data, size));
    context_release(context);
    arena_release(&arena);
    return 0;
}
