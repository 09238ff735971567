// Entering and leaving files.
#include "base/limits.h"
#include "parse/preprocess/include_search.h"
#include "parse/preprocess/literals.h"

enum { LONGEST_PATH = 4096, MOST_RESUMPTIONS = 1000 };

// ---- Header names

// A backslash in a header name is a separator and starts no escape.
static const char *with_forward_slashes(Arena *arena, const char *text, size_t length) {
    char *path = arena_copy_text(arena, text, length);
    for (char *backslash = path; (backslash = strchr(backslash, '\\')) != NULL;)
        *backslash = '/';
    return path;
}

static HeaderName read_header_name(Preprocessor *preprocessor) {
    Token token = read_expanded(preprocessor);
    HeaderName header = {.location = token.location, .is_angled = token.kind == TOKEN_LESS};
    Text text = {.arena = preprocessor->arena};
    if (token.kind == TOKEN_STRING)
        text_append_bytes(&text, token.word->name->text + 1, token.word->name->length - 2);
    // Macros in an angled name are expanded only if the name itself came from a macro.
    bool is_from_macro = preprocessor->replays.count > 0;
    while (header.is_angled && !ends_input(token) && text.length <= LONGEST_PATH) {
        token = is_from_macro ? read_expanded(preprocessor) : read_unexpanded(preprocessor);
        if (token.kind == TOKEN_GREATER)
            break;
        text_append(&text, text.length > 0 && (token.flags & TOKEN_AFTER_SPACE) ? " " : "");
        text_append(&text, token_spelling(token));
    }
    if (text.length == 0 || text.length > LONGEST_PATH || ends_input(token)) {
        if (token.kind == TOKEN_STRAY)
            report_stray_token(preprocessor->context, token);
        else
            report_error(preprocessor->context, header.location, "expected \"FILENAME\" or <FILENAME>");
        put_back(preprocessor, token);
        return header;
    }
    header.path = with_forward_slashes(preprocessor->arena, text.data, text.length);
    return header;
}

bool has_include(Preprocessor *preprocessor) {
    HeaderName header = read_header_name(preprocessor);
    return header.path != NULL && find_header(preprocessor, header) != NULL;
}

// ---- The stack of open files

// What decode_text has left. Source text starts with ASCII, so half of its first bytes are then zero.
static bool is_wide_text(FileContents contents) {
    const unsigned char *bytes = (const unsigned char *)contents.bytes;
    if (contents.size >= 2 && ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] == 0xFE && bytes[1] == 0xFF)))
        return true;
    return contents.size >= 4 && ((bytes[0] == 0 && bytes[2] == 0) || (bytes[1] == 0 && bytes[3] == 0));
}

static void enter_file(Preprocessor *preprocessor, KnownFile *known, SourceLocation included_at) {
    Context *context = preprocessor->context;
    FileContents contents = without_byte_order_mark(known->contents);
    bool is_wide = is_wide_text(contents);
    bool is_too_large = contents.size + context->sources->file_bytes > LIMIT_SOURCE_SIZE;
    SourceFile *source = source_add_file(context->sources, known->path, contents.bytes,
                                         is_wide || is_too_large ? 0 : contents.size, included_at);
    if (is_wide)
        report_fatal(context, source->start,
                     "the file is UTF-32, or UTF-16 that is cut short or has no byte order mark; save it as UTF-8");
    if (is_too_large)
        report_fatal(context, source->start, "the source, with its includes, exceeds the limit of %d MB",
                     LIMIT_SOURCE_SIZE >> 20);

    if (preprocessor->file.source != NULL)
        LIST_PUSH(preprocessor->arena, preprocessor->including_files, preprocessor->file);
    preprocessor->file = (OpenFile){
        .scanner = scanner_for_file(known->contents),
        .stored = known->first_stored,
        .start = source->start,
        .source = source,
        .known = known,
        .outer_conditions = preprocessor->conditions.count,
    };
    mark_warning_rules(preprocessor);
}

// It is read before what is open already.
static void enter_own_text(Preprocessor *preprocessor, const char *name, FileContents contents) {
    KnownFile *file = ARENA_NEW(preprocessor->arena, KnownFile);
    *file = (KnownFile){.path = name, .contents = contents, .original = file};
    enter_file(preprocessor, file, 0);
}

void open_main_file(Preprocessor *preprocessor) {
    const char *path = preprocessor->context->options->input_path;
    KnownFile *file = find_file(preprocessor, path, 0);
    if (file == NULL)
        report_fatal(preprocessor->context, 0, "cannot read '%s'", path);
    enter_file(preprocessor, file, 0);
    preprocessor->main_start = preprocessor->file.start;

    Text preamble = {.arena = preprocessor->arena};
    FOR_EACH(line, preprocessor->context->options->preamble)
        text_format(&preamble, "%s\n", *line);
    if (preamble.length > 0)
        enter_own_text(preprocessor, "<preamble>", (FileContents){.bytes = preamble.data, .size = preamble.length});
    if (preprocessor->context->options->macros.count > 0)
        enter_own_text(preprocessor, COMMAND_LINE_PATH, command_line_macros(preprocessor));
    if (preprocessor->context->options->dialect.direct3d9)
        enter_own_text(preprocessor, "<built-in>", direct3d9_prelude());
}

void run_include(Preprocessor *preprocessor, Token directive) {
    HeaderName header = read_header_name(preprocessor);
    if (header.path == NULL) {
        skip_line(preprocessor);
        return;
    }
    expect_end_of_line(preprocessor, "include");
    KnownFile *file = find_header(preprocessor, header);
    if (file == NULL)
        report_missing_header(preprocessor, header);
    if (file->original->is_included_once || (file->guard != NULL && file->guard->macro != NULL))
        return;
    if (preprocessor->including_files.count >= LIMIT_INCLUDE_DEPTH)
        report_fatal(preprocessor->context, header.location, "#include is nested deeper than the limit of %d",
                     LIMIT_INCLUDE_DEPTH);
    enter_file(preprocessor, file, directive.location);
}

bool leave_file(Preprocessor *preprocessor) {
    const OpenFile *file = &preprocessor->file;
    report_open_conditions(preprocessor);
    if (preprocessor->including_files.count == 0)
        return false;
    if (file->token_count == file->token_count_after_guard + 1)
        file->known->guard = file->guard;
    preprocessor->file = preprocessor->including_files.items[--preprocessor->including_files.count];
    mark_warning_rules(preprocessor);
    return true;
}

// ---- The files that a compilation would have read, had no error stopped it

// Returns false after a fatal error, with the preprocessor ready to go on from the next token of the file.
static bool read_to_end(Context *context, const FileReader *reader, Preprocessor **started) {
    if (setjmp(context->escape) == 0) {
        if (*started == NULL)
            *started = start_preprocessor(context, reader);
        while (read_expanded(*started).kind != TOKEN_END)
            count_final_tokens(*started, 1, 0);
        return true;
    }
    Preprocessor *preprocessor = *started;
    if (preprocessor == NULL)
        return true;
    preprocessor->replays.count = preprocessor->arguments.count = preprocessor->argument_depth = 0;
    preprocessor->has_pending = preprocessor->in_directive = false;
    context->diagnostics.list.count = context->diagnostics.error_count = 0;
    return false;
}

void read_all_includes(Context *context, const FileReader *reader) {
    Preprocessor *preprocessor = NULL;
    for (uint32_t turn = 0; turn < MOST_RESUMPTIONS && !read_to_end(context, reader, &preprocessor); turn++) {
    }
}
