// The public interface: a compilation whose products stay in memory.
#include "driver/hlslc.h"

#include <assert.h>
#include <fenv.h>
#include <stdlib.h>

#include "base/limits.h"
#include "driver/compilation.h"
#include "driver/formats.h"

typedef struct Request {
    const char *path;
    FileContents source;
    bool has_source;
    const char *const *arguments;
    size_t argument_count;
    const hlslc_includer *includer;
} Request;

struct hlslc_result {
    Compilation compilation;
    Arena arena;
    const Request *request; // only while compiling
    LIST(hlslc_diagnostic) diagnostics;
};
static_assert(offsetof(hlslc_result, compilation) == 0, "a step finds its result from the compilation");

static const char too_large[] = "it exceeds the limit on the size of the source";

static bool read_through_includer(void *user, const char *path, FileContents *contents) {
    hlslc_result *result = user;
    const hlslc_includer *includer = result->request->includer;
    const char *bytes = NULL;
    size_t size = 0;
    if (!includer->read(includer->user, path, &bytes, &size))
        return false;
    if (bytes == NULL && size > 0) {
        contents->problem = "the includer gave a size but no bytes";
        return false;
    }
    if (size > LIMIT_SOURCE_SIZE) {
        contents->problem = too_large;
        return false;
    }
    *contents = (FileContents){.bytes = arena_copy_text(&result->arena, size == 0 ? "" : bytes, size), .size = size};
    return true;
}

static void add_argument(Arena *arena, StringList *arguments, const char *argument) {
    LIST_PUSH(arena, *arguments, arena_copy_text(arena, argument, strlen(argument)));
}

static void check_request(Context *context, const Request *request) {
    if (request->path == NULL && !request->has_source)
        report_fatal(context, 0, "the path is NULL");
    if (request->has_source && request->source.bytes == NULL)
        report_fatal(context, 0, "the source is NULL, but its size is not zero");
    if (request->includer != NULL && request->includer->read == NULL)
        report_fatal(context, 0, "the includer's function is NULL");
    for (size_t i = 0; i < request->argument_count; i++) {
        if (request->arguments == NULL || request->arguments[i] == NULL)
            report_fatal(context, 0, "argument %zu of %zu is NULL", i + 1, request->argument_count);
    }
}

static void compile_request(Compilation *compilation) {
    const Request *request = ((hlslc_result *)compilation)->request;
    Arena *arena = compilation->arena;
    check_request(compilation->context, request);
    const char *path = request->path != NULL ? request->path : "<source>";
    StringList arguments = {0};
    for (size_t i = 0; i < request->argument_count; i++)
        add_argument(arena, &arguments, request->arguments[i]);
    Invocation invocation = {
        .program_name = "hlslc",
        .arguments = arguments,
        .library_input = arena_copy_text(arena, path, strlen(path)),
    };
    read_command(compilation->context, &compilation->command, &invocation);
    if (request->source.size > LIMIT_SOURCE_SIZE)
        report_fatal(compilation->context, 0, "cannot read '%s': %s", path, too_large);
    if (request->has_source)
        compilation->source = (FileContents){
            .bytes = arena_copy_text(arena, request->source.bytes, request->source.size), .size = request->source.size};
    compile(compilation);
}

static void collect_diagnostics(Compilation *compilation) {
    static const hlslc_severity severities[] = {
        [SEVERITY_NOTE] = HLSLC_NOTE, [SEVERITY_WARNING] = HLSLC_WARNING, [SEVERITY_ERROR] = HLSLC_ERROR};
    hlslc_result *result = (hlslc_result *)compilation;
    Context *context = compilation->context;
    if (compilation->command.diagnostics_format == DIAGNOSTICS_SARIF) {
        Text document = {.arena = &result->arena};
        format_sarif_document(compilation->diagnostics, &document);
        compilation->diagnostics = text_string(&document);
    }
    FOR_EACH(diagnostic, context->diagnostics.list) {
        SourcePosition position = {0};
        if (diagnostic->location != 0)
            position = source_position(context->sources, diagnostic->location);
        LIST_PUSH(&result->arena, result->diagnostics,
                  (hlslc_diagnostic){
                      .severity = severities[diagnostic->severity],
                      .message = diagnostic->message,
                      .path = position.path,
                      .line = position.line,
                      .column = position.column,
                      .warning_name = diagnostic->warning_name,
                  });
    }
}

static hlslc_result *serve_request(const Request *request) {
    hlslc_result *result = calloc(1, sizeof *result);
    if (result == NULL)
        return NULL;
    const FileReader reader = {.read = read_through_includer, .user = result};
    result->request = request;
    result->compilation = (Compilation){.arena = &result->arena, .reader = request->includer ? &reader : NULL};
    // Games often flush denormals or trap on overflow, which would change or stop the folding of constants.
    fenv_t callers_environment;
    fegetenv(&callers_environment);
    fesetenv(FE_DFL_ENV);
    run_compilation(&result->compilation, compile_request, collect_diagnostics);
    fesetenv(&callers_environment);
    result->request = NULL;
    result->compilation.reader = NULL;
    return result;
}

hlslc_result *hlslc_compile(const char *path, const char *source, size_t size, const char *const *arguments,
                            size_t argument_count, const hlslc_includer *includer) {
    return serve_request(
        &(Request){path, {.bytes = size == 0 ? "" : source, .size = size}, true, arguments, argument_count, includer});
}

hlslc_result *hlslc_compile_file(const char *path, const char *const *arguments, size_t argument_count,
                                 const hlslc_includer *includer) {
    return serve_request(&(Request){path, {0}, false, arguments, argument_count, includer});
}

void hlslc_result_free(hlslc_result *result) {
    if (result != NULL)
        arena_release(&result->arena);
    free(result);
}

hlslc_status hlslc_result_status(const hlslc_result *result) {
    return result == NULL ? HLSLC_FAILURE : result->compilation.status;
}

const uint32_t *hlslc_result_spirv(const hlslc_result *result, size_t *word_count) {
    IrWords words = hlslc_result_status(result) == HLSLC_SUCCESS ? result->compilation.words : (IrWords){0};
    if (word_count != NULL)
        *word_count = words.count;
    return words.items;
}

const char *hlslc_result_text(const hlslc_result *result, hlslc_text which) {
    if (result == NULL)
        return which == HLSLC_TEXT_DIAGNOSTICS ? OUT_OF_MEMORY_TEXT : "";
    const Text *products = result->compilation.products;
    switch (which) {
    case HLSLC_TEXT_DIAGNOSTICS: return result->compilation.diagnostics;
    case HLSLC_TEXT_DISASSEMBLY: return text_string(&products[PRODUCT_DISASSEMBLY]);
    case HLSLC_TEXT_PREPROCESSED: return text_string(&products[PRODUCT_PREPROCESSED]);
    case HLSLC_TEXT_STATISTICS: return text_string(&products[PRODUCT_STATISTICS]);
    case HLSLC_TEXT_SIZE_REPORT: return text_string(&products[PRODUCT_SIZE_REPORT]);
    case HLSLC_TEXT_REFLECTION: return text_string(&products[PRODUCT_REFLECTION]);
    case HLSLC_TEXT_DUMP: return text_string(&products[PRODUCT_DUMP]);
    }
    return "";
}

const hlslc_diagnostic *hlslc_result_diagnostic(const hlslc_result *result, size_t index) {
    return result != NULL && index < result->diagnostics.count ? &result->diagnostics.items[index] : NULL;
}

const char *hlslc_result_dependency(const hlslc_result *result, size_t index) {
    if (result == NULL || index >= result->compilation.dependencies.count)
        return NULL;
    return result->compilation.dependencies.items[index];
}

const char *hlslc_version(void) {
    return HLSLC_VERSION;
}
