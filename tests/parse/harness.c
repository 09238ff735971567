// The in-memory file system and the runs behind harness.h.
#include "tests/parse/harness.h"

#include <pthread.h>

#include "driver/render.h"
#include "tests/support/seeds.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { STACK_SIZE = 8 << 20 }; // a sanitizer takes several times as much
#else
enum { STACK_SIZE = 1 << 20 };
#endif

typedef struct MemoryFile {
    const char *path;
    FileContents contents;
} MemoryFile;

typedef struct Run {
    bool only_preprocesses, scans_beforehand;
    const SyntaxUnit *unit;
    Text text, diagnostics;
    Context *context;
} Run;

Arena test_arena;
Options test_options = {.input_path = "main.hlsl",
                        .language_version = 2021,
                        .shader_model = 65,
                        .stage = STAGE_COMPUTE,
                        .spirv_version = SPIRV_VERSION(1, 3)};
static LIST(MemoryFile) files;
static unsigned read_count;

void add_bytes(const char *path, const char *bytes, size_t size) {
    LIST_PUSH(&test_arena, files, (MemoryFile){path, {.bytes = bytes, .size = size}});
}

void add_file(const char *path, const char *text) {
    add_bytes(path, text, strlen(text));
}

unsigned count_reads(void) {
    return read_count;
}

static bool read_memory_file(void *user, const char *path, FileContents *contents) {
    const Run *run = user;
    for (uint32_t index = files.count; index-- > 0;) {
        if (strcmp(files.items[index].path, path) != 0)
            continue;
        read_count++;
        *contents = files.items[index].contents;
        contents->scanned = run->scans_beforehand ? scan_file(&test_arena, *contents, &(size_t){0}) : NULL;
        return true;
    }
    return false;
}

static void *run_on_thread(void *argument) {
    Run *run = argument;
    if (setjmp(run->context->escape) != 0)
        return NULL;
    FileReader reader = {.read = read_memory_file, .user = run};
    if (run->only_preprocesses)
        preprocess_source(run->context, &reader, &run->text);
    else
        run->unit = finish_parsing(start_parser(run->context, &reader, &test_arena));
    return NULL;
}

static Run run_source(const char *source, Run run) {
    keep_as_seed(run.only_preprocesses ? "preprocessor" : "compiler", "-T lib_6_5", source);
    add_file("main.hlsl", source);
    read_count = 0;
    run.text = run.diagnostics = (Text){.arena = &test_arena};
    run.context = context_create(&test_arena, &test_options);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    cr_assert(pthread_create(&thread, &attributes, run_on_thread, &run) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    context_release(run.context);
    render_diagnostics(run.context, false, &run.diagnostics);
    return run;
}

const char *preprocessed_text(const char *source) {
    Run shared = run_source(source, (Run){.only_preprocesses = true, .scans_beforehand = true});
    Run run = run_source(source, (Run){.only_preprocesses = true});
    cr_expect(run.diagnostics.length == 0, "%s", text_string(&run.diagnostics));
    cr_expect_str_eq(text_string(&shared.text), text_string(&run.text));
    return text_string(&run.text);
}

const char *preprocessed(const char *source) {
    Text line = {.arena = &test_arena};
    for (const char *text = preprocessed_text(source); *(text += strspn(text, " \n")) != '\0';) {
        bool is_marker = strncmp(text, "#line ", strlen("#line ")) == 0;
        size_t length = strcspn(text, is_marker ? "\n" : " \n");
        if (!is_marker)
            text_format(&line, "%s%.*s", line.length > 0 ? " " : "", (int)length, text);
        text += length;
    }
    return text_string(&line);
}

const char *parse_diagnostics(const char *source) {
    Run run = run_source(source, (Run){0});
    return text_string(&run.diagnostics);
}

const SyntaxUnit *parsed(const char *source) {
    Run run = run_source(source, (Run){0});
    cr_assert(!has_errors(run.context), "%s", text_string(&run.diagnostics));
    return run.unit;
}

const char *repeated(const char *text, size_t count) {
    Text result = {.arena = &test_arena};
    while (count-- > 0)
        text_append(&result, text);
    return text_string(&result);
}
