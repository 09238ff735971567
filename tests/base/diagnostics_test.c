// Locations, the control of warnings, and rendering.
#include "base/limits.h"
#include "driver/render.h"
#include "tests/support/compile.h"

static Arena arena;
static Options options;
static Context *context;
static SourceFile *file;

static void start(void) {
    static const char text[] = "first\r\n\tsecond line\nlast";
    context = context_create(&arena, &options);
    file = source_add_file(context->sources, "a.hlsl", text, strlen(text), 0);
}

static void finish(void) {
    context_release(context);
    arena_release(&arena);
}

TestSuite(diagnostics, .init = start, .fini = finish);

static const char *rendered(bool colour) {
    Text text = {.arena = &arena};
    render_diagnostics(context, colour, &text);
    return text_string(&text);
}

// The severity that a warning ends up with under these -W flags, or -1.
static int severity_under(const char *name, const char *first_flag, const char *second_flag) {
    const char *flags[] = {first_flag, second_flag};
    options.warning_flags = (StringList){.items = flags, .count = 2};
    context->diagnostics.list.count = 0;
    report_warning(context, name, file->start, "warned");
    report_note(context, file->start, "noted");
    cr_expect(context->diagnostics.list.count != 1, "the note must share the warning's fate");
    return context->diagnostics.list.count > 0 ? (int)context->diagnostics.list.items[0].severity : -1;
}

Test(diagnostics, the_caret_lines_up_under_tabs) {
    report_error(context, file->start + 15, "bad %s", "word");
    report_note(context, 0, "nowhere");
    cr_expect_str_eq(rendered(false), "a.hlsl:2:9: error: bad word\n\tsecond line\n\t       ^\nhlslc: note: nowhere\n");
    expect_text(rendered(true), "\033[1;31merror: ");
}

Test(diagnostics, the_end_of_a_file_has_a_position) {
    SourcePosition position = source_position(context->sources, file->start + file->size);
    cr_expect(position.line == 3 && position.column == 5);
}

Test(diagnostics, a_long_line_is_cut_around_the_caret) {
    const char *text = arena_format(&arena, "%5000s%5000s", "here", "end");
    report_error(context, source_add_file(context->sources, "b.hlsl", text, strlen(text), 0)->start + 4996, "long");
    expect_text(rendered(false), "b.hlsl:1:4997:", "here", "!end");
    cr_expect(strlen(rendered(false)) < 500);
}

Test(diagnostics, later_flags_override_earlier_ones) {
    cr_expect(severity_under("conversion", "other", "no-other") == SEVERITY_WARNING);
    cr_expect(severity_under("conversion", "conversion", "no-conversion") == -1);
    cr_expect(severity_under("conversion", "no-everything", "conversion") == SEVERITY_WARNING);
    cr_expect(severity_under("conversion", "no-conversion", "error=conversion") == SEVERITY_ERROR);
    cr_expect(severity_under("conversion", "error", "no-error=conversion") == SEVERITY_WARNING);
    cr_expect(severity_under("unused-result", "error", "no-unused") == -1);
}

Test(diagnostics, optional_warnings_need_asking_for) {
    options.warnings_are_errors = true;
    cr_expect(severity_under("unknown-pragmas", "", "") == -1);
    cr_expect(severity_under("unknown-pragmas", "all", "") == SEVERITY_ERROR);
    options.suppress_warnings = true;
    cr_expect(severity_under("unknown-pragmas", "all", "") == -1);
}

Test(diagnostics, errors_and_warnings_are_limited) {
    for (int count = 0; count < 2 * LIMIT_WARNINGS; count++)
        report_warning(context, "conversion", 0, "again");
    cr_expect(context->diagnostics.warning_count == LIMIT_WARNINGS);
    if (setjmp(context->escape) == 0) {
        for (;;)
            report_error(context, 0, "again");
    }
    cr_expect(context->diagnostics.error_count == LIMIT_ERRORS + 1);
    expect_text(rendered(false), "too many errors");
}

Test(diagnostics, exhausted_memory_is_an_error) {
    if (setjmp(context->escape) == 0)
        arena_allocate(context_create_arena(context), SIZE_MAX / 2);
    cr_expect_str_eq(rendered(false), "hlslc: error: out of memory\n");
}
