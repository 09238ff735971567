// Finding, entering and leaving files.
#include "base/limits.h"
#include "parse/literals.h"
#include "parse/preprocessor.h"

enum { LONGEST_PATH = 4096, MOST_RESUMPTIONS = 1000 };

typedef struct HeaderName {
    const char *path; // with forward slashes; NULL if it was malformed
    SourceLocation location;
    bool is_angled;
} HeaderName;

// Headers that come with DXC, for features that this compiler lacks.
static const struct {
    const char *path, *feature;
} unsupported_headers[] = {
    {"vk/khr/cooperative_matrix.h", "cooperative matrices"},
    {"vk/opcode_selector.h", "cooperative matrices and their helpers"},
    {"dx/linalg.h", "cooperative vectors and matrices"},
};

// ---- Paths

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (size_t)(slash + 1 - path) : 0;
}

// Drops `.`, `folder/..` and doubled slashes, so that #pragma once knows a file by any route.
static const Name *normalize_path(Preprocessor *preprocessor, const char *path) {
    Text *result = &preprocessor->normalized_path;
    result->length = 0;
    text_append(result, path[0] == '/' ? "/" : "");
    size_t fixed_length = result->length; // the root, and any leading `..`
    while (*path != '\0') {
        size_t length = strcspn(path, "/");
        bool is_parent = length == 2 && path[0] == '.' && path[1] == '.';
        if (is_parent && result->length > fixed_length) {
            do {
                result->length--;
            } while (result->length > fixed_length && result->data[result->length - 1] != '/');
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            text_append_bytes(result, path, length);
            text_append(result, "/");
            fixed_length = is_parent ? result->length : fixed_length;
        }
        path += length + (path[length] == '/');
    }
    return names_intern(&preprocessor->context->names, preprocessor->arena, result->data, result->length);
}

// NULL if there is no such file. Only files that exist are remembered: `a/../b` can be missing where `b` is not.
static KnownFile *find_file(Preprocessor *preprocessor, const char *path, SourceLocation use) {
    uint32_t key = normalize_path(preprocessor, path)->id;
    KnownFile *file = map_find(&preprocessor->known_files, key);
    FileContents contents = {0};
    const FileReader *reader = preprocessor->reader;
    if (file != NULL)
        return file;
    bool is_read = reader->read(reader->user, path, &contents);
    // To search on could find another header of the same name.
    if (contents.problem != NULL)
        report_fatal(preprocessor->context, use, "cannot read '%s': %s", path, contents.problem);
    if (!is_read && !read_builtin_header(path, &contents))
        return NULL;
    file = ARENA_NEW(preprocessor->arena, KnownFile);
    file->path = arena_copy_text(preprocessor->arena, path, strlen(path));
    file->contents = contents;
    if (contents.scanned != NULL)
        file->first_stored = start_stored_cursor(preprocessor->arena, contents.scanned);
    *map_slot(&preprocessor->known_files, preprocessor->arena, key) = file;
    return file;
}

// The path that the search tries at a step, or NULL after the last. A quoted name is sought beside each open file,
// innermost first, and then in the -I folders; an angled name the other way round. The working folder comes last.
static const char *candidate_path(Preprocessor *preprocessor, HeaderName header, uint32_t step) {
    const StringList *folders = &preprocessor->context->options->include_folders;
    uint32_t file_count = preprocessor->including_files.count + 1;
    uint32_t step_count = header.path[0] == '/' ? 0 : file_count + folders->count;
    if (step >= step_count)
        return step == step_count ? header.path : NULL;

    Text *path = &preprocessor->path;
    path->length = 0;
    uint32_t place = header.is_angled ? (step + file_count) % step_count : step;
    if (place < file_count) {
        const OpenFile *file =
            place == 0 ? &preprocessor->file : &preprocessor->including_files.items[file_count - 1 - place];
        text_append_bytes(path, file->known->path, folder_length(file->known->path));
    } else {
        text_append(path, folders->items[place - file_count]);
        text_append(path, path->length > 0 && path->data[path->length - 1] != '/' ? "/" : "");
    }
    text_append(path, header.path);
    for (size_t index = path->length - strlen(header.path); place >= file_count && index-- > 0;) {
        if (path->data[index] == '\\')
            path->data[index] = '/';
    }
    return text_string(path);
}

static KnownFile *search(Preprocessor *preprocessor, HeaderName header) {
    if (++preprocessor->include_count > LIMIT_INCLUDES)
        report_fatal(preprocessor->context, header.location, "includes exceed the limit of %d", LIMIT_INCLUDES);
    const char *path = NULL;
    for (uint32_t step = 0; (path = candidate_path(preprocessor, header, step)) != NULL; step++) {
        KnownFile *file = find_file(preprocessor, path, header.location);
        if (file != NULL)
            return file;
    }
    return NULL;
}

static _Noreturn void report_missing(Preprocessor *preprocessor, HeaderName header) {
    Context *context = preprocessor->context;
    for (size_t index = 0; index < COUNT_OF(unsupported_headers); index++) {
        if (strcmp(unsupported_headers[index].path, header.path) == 0)
            report_fatal(context, header.location, "%s are not supported", unsupported_headers[index].feature);
    }
    const FileReader *reader = preprocessor->reader;
    const char *path = NULL;
    for (uint32_t step = 0;
         reader->find_other_case != NULL && (path = candidate_path(preprocessor, header, step)) != NULL; step++) {
        const char *other = reader->find_other_case(reader->user, preprocessor->arena, path);
        if (other != NULL)
            report_fatal(context, header.location, "'%s' file not found; '%s' differs only in letter case", header.path,
                         other);
    }
    report_fatal(context, header.location, "'%s' file not found", header.path);
}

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
    return header.path != NULL && search(preprocessor, header) != NULL;
}

// ---- The stack of open files

// With or without a byte order mark. Source text starts with ASCII, so half of its first bytes are then zero.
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
        report_fatal(context, source->start, "the file is encoded as UTF-16 or UTF-32; save it as UTF-8");
    // Read as they are, such lines would all be one, and the first comment would swallow the rest.
    if (contents.size > 1 && memchr(contents.bytes, '\n', contents.size) == NULL &&
        memchr(contents.bytes, '\r', contents.size - 1) != NULL)
        report_fatal(context, source->start, "the file's lines end in CR alone; save it with LF or CRLF");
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
    *file = (KnownFile){.path = name, .contents = contents};
    enter_file(preprocessor, file, 0);
}

void open_main_file(Preprocessor *preprocessor) {
    const char *path = preprocessor->context->options->input_path;
    KnownFile *file = find_file(preprocessor, path, 0);
    if (file == NULL)
        report_fatal(preprocessor->context, 0, "cannot read '%s'", path);
    enter_file(preprocessor, file, 0);
    preprocessor->main_start = preprocessor->file.start;

    if (preprocessor->context->options->macros.count > 0)
        enter_own_text(preprocessor, "<command line>", command_line_macros(preprocessor));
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
    KnownFile *file = search(preprocessor, header);
    if (file == NULL)
        report_missing(preprocessor, header);
    if (file->is_included_once || (file->guard != NULL && file->guard->macro != NULL))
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
    preprocessor->replays.count = preprocessor->argument_depth = 0;
    preprocessor->has_pending = preprocessor->in_directive = false;
    context->diagnostics.list.count = context->diagnostics.error_count = 0;
    return false;
}

void read_all_includes(Context *context, const FileReader *reader) {
    Preprocessor *preprocessor = NULL;
    for (uint32_t turn = 0; turn < MOST_RESUMPTIONS && !read_to_end(context, reader, &preprocessor); turn++) {
    }
}
