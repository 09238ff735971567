// Reads a case, runs its passes and compares.
#include "tests/passes/cases.h"

#include "base/text.h"
#include "ssa/text/reader.h"
#include "tests/support/ir_text.h"
#include "tests/support/seeds.h"

typedef enum Claim { CLAIM_NONE, CLAIM_CHANGED, CLAIM_UNCHANGED, CLAIM_REFUSED, CLAIM_COUNT } Claim;

static const char *const claim_starts[CLAIM_COUNT] = {
    [CLAIM_CHANGED] = "; after ", [CLAIM_UNCHANGED] = "; unchanged by ", [CLAIM_REFUSED] = "; refused by "};
static const char *const diagnostic_starts[] = {
    [SEVERITY_NOTE] = "; note: ", [SEVERITY_WARNING] = "; warning: ", [SEVERITY_ERROR] = "; error: "};
static const char options_start[] = "; options: ";

typedef struct Case {
    Arena *arena;
    const char *flags, *passes;
    Claim claim;
    Text before, after; // with an empty line for each that is not theirs, so that an error has the file's line number
    Text diagnostics;
    size_t head_length; // up to the end of the claim's line
    const char *fault;
} Case;

// NULL unless the line has that start.
static const char *rest_after(const char *start, const char *line) {
    return strncmp(line, start, strlen(start)) == 0 ? line + strlen(start) : NULL;
}

static bool read_directive(Case *test, const char *line) {
    if (test->claim != CLAIM_NONE) {
        text_format(&test->diagnostics, "%s\n", line);
        return true;
    }
    if (test->flags == NULL && (test->flags = rest_after(options_start, line)) != NULL)
        return true;
    for (Claim claim = CLAIM_CHANGED; claim < CLAIM_COUNT && test->claim == CLAIM_NONE; claim++) {
        if ((test->passes = rest_after(claim_starts[claim], line)) != NULL)
            test->claim = claim;
    }
    return test->claim != CLAIM_NONE;
}

static Case read_case(Arena *arena, const char *text) {
    Case test = {.arena = arena, .before.arena = arena, .after.arena = arena, .diagnostics.arena = arena};
    for (const char *next = text; *next != '\0' && test.fault == NULL;) {
        size_t length = strcspn(next, "\n");
        const char *line = arena_copy_text(arena, next, length);
        next += length + (next[length] == '\n');
        if (test.claim == CLAIM_NONE)
            test.head_length = (size_t)(next - text) - (next[-1] == '\n');
        if (line[0] == ';' && !read_directive(&test, line))
            test.fault = arena_format(arena, "this line means nothing here: %s", line);
        const char *code = line[0] == ';' ? "" : line;
        if (test.claim > CLAIM_CHANGED && code[0] != '\0')
            test.fault = "only `; after` is followed by IR";
        text_format(&test.before, "%s\n", test.claim == CLAIM_NONE ? code : "");
        text_format(&test.after, "%s\n", test.claim == CLAIM_NONE ? "" : code);
    }
    if (test.fault == NULL && test.claim == CLAIM_NONE)
        test.fault = "no line starts with `; after`, `; unchanged by` or `; refused by`";
    return test;
}

bool case_shows_a_change(Arena *arena, const char *text) {
    return read_case(arena, text).claim == CLAIM_CHANGED;
}

// NULL with a fault in the case.
static IrModule *read_side(Case *test, const Text *side) {
    Context *context = create_context_from_flags(arena_format(test->arena, "-Os %s", test->flags ? test->flags : ""));
    IrModule *module = has_errors(context) ? NULL : ir_read_module(context, text_string(side));
    if (module == NULL)
        test->fault = diagnostics_of(context);
    return module;
}

static void run_passes(IrModule *module, const char *passes) {
    if (setjmp(module->context->escape) == 0)
        run_each_pass(module, passes);
}

static const char *other_passes(const Case *test, const char *own) {
    Text others = {.arena = test->arena};
    for (const char *next = test->passes; *next != '\0';) {
        size_t length = strcspn(next, ","), step = length + (next[length] == ',');
        if (length != strlen(own) || strncmp(next, own, length) != 0)
            text_append_bytes(&others, next, step);
        next += step;
    }
    return text_string(&others);
}

static const char *describe_outcome(Arena *arena, const IrModule *module) {
    Text outcome = {.arena = arena};
    FOR_EACH(diagnostic, module->context->diagnostics.list)
        text_format(&outcome, "%s%s\n", diagnostic_starts[diagnostic->severity], diagnostic->message);
    text_append(&outcome, has_errors(module->context) ? "" : print_ir(module));
    return text_string(&outcome);
}

// NULL with a fault in the case.
static const char *describe_expectation(Case *test) {
    const char *diagnostics = text_string(&test->diagnostics);
    if (test->claim == CLAIM_REFUSED)
        return diagnostics;
    const IrModule *module = read_side(test, test->claim == CLAIM_CHANGED ? &test->after : &test->before);
    return module != NULL ? arena_format(test->arena, "%s%s", diagnostics, print_ir(module)) : NULL;
}

static const char *without_version(Arena *arena, const char *outcome) {
    const char *version = outcome;
    while (*version == ';')
        version = strchr(version, '\n') + 1;
    const char *rest = version + strcspn(version, "\n");
    return arena_format(arena, "%.*s%s", (int)(version - outcome), outcome, rest + strspn(rest, "\n"));
}

CaseResult run_case(Arena *arena, const char *pass, const char *text) {
    Case test = read_case(arena, text);
    IrModule *module = test.fault == NULL ? read_side(&test, &test.before) : NULL;
    if (module == NULL)
        return (CaseResult){.complaint = test.fault};
    keep_as_seed("ir", NULL, text_string(&test.before));

    const char *others = other_passes(&test, pass);
    if (strcmp(others, test.passes) == 0)
        return (CaseResult){.complaint = arena_format(arena, "it does not run %s, the pass of its folder", pass)};
    run_passes(module, test.passes);
    if (has_errors(module->context) && test.claim != CLAIM_REFUSED)
        return (CaseResult){.complaint =
                                arena_format(arena, "%s%s", diagnostics_of(module->context), print_ir(module))};
    const char *actual = describe_outcome(arena, module);
    if (test.claim == CLAIM_CHANGED) {
        IrModule *control = read_side(&test, &test.before);
        run_passes(control, others);
        if (strcmp(describe_outcome(arena, control), actual) == 0)
            return (CaseResult){.complaint = arena_format(arena, "%s changes nothing", pass)};
    }

    CaseResult result = {.expected = describe_expectation(&test), .actual = actual};
    if (result.expected != NULL && strcmp(result.expected, result.actual) == 0)
        return (CaseResult){0};
    result.complaint = result.expected != NULL ? "the result differs" : test.fault;
    if (test.claim == CLAIM_CHANGED)
        result.rewritten =
            arena_format(arena, "%.*s\n%s", (int)test.head_length, text, without_version(arena, result.actual));
    return result;
}
