// Which file an #include means, and whether that is one that was read before.
#include "parse/preprocess/include_search.h"

#include "base/limits.h"
#include "base/paths.h"

// Drops `.`, `folder/..` and doubled slashes, and ends in a slash. Where a folder is a link, the result may be another
// file.
static const Name *normalize_path(Preprocessor *preprocessor, const char *path) {
    Text *result = &preprocessor->normalized_path;
    result->length = 0;
    for (const char *root_end = path + root_length(path); path != root_end; path++)
        text_append_bytes(result, is_path_separator(*path) ? "/" : path, 1);
    size_t fixed_length = result->length; // the root, and any leading `..`
    while (*path != '\0') {
        size_t length = strcspn(path, PATH_SEPARATORS);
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
        path += length + is_path_separator(path[length]);
    }
    return intern_text(preprocessor->context, result->data, result->length);
}

static void **slot_of(Preprocessor *preprocessor, uint32_t key) {
    return map_slot(&preprocessor->known_files, preprocessor->arena, key);
}

// NULL if there is no such file.
static KnownFile *read_file(Preprocessor *preprocessor, const char *path, SourceLocation use) {
    const FileReader *reader = preprocessor->reader;
    FileContents contents = {0};
    bool is_read = reader->read(reader->user, path, &contents);
    // To search on could find another header of the same name.
    if (contents.problem != NULL)
        report_fatal(preprocessor->context, use, "cannot read '%s': %s", path, contents.problem);
    if (!read_builtin_header(path, is_read, &contents) && !is_read)
        return NULL;
    KnownFile *file = ARENA_NEW(preprocessor->arena, KnownFile);
    file->path = arena_copy_text(preprocessor->arena, path, strlen(path));
    file->contents = decode_text(preprocessor->arena, contents);
    if (contents.scanned != NULL)
        file->first_stored = start_stored_cursor(preprocessor->arena, contents.scanned);
    file->original = file;
    if (contents.identity.number != 0) {
        Context *context = preprocessor->context;
        void **first = slot_of(preprocessor, intern_identity(&context->names, context->name_arena, contents.identity));
        file->original = *first = *first != NULL ? *first : file;
    }
    return file;
}

// Where files have no identity, as those of a library's includer, the normalized path has to stand for it.
static bool leads_to(const FileReader *reader, const char *path, const KnownFile *file) {
    return reader->identify == NULL || file->contents.identity.number == 0 || strcmp(path, file->path) == 0 ||
           is_same_file(reader->identify(path), file->contents.identity);
}

// Only files that exist are remembered: `a/../b` can be missing where `b` is not.
KnownFile *find_file(Preprocessor *preprocessor, const char *path, SourceLocation use) {
    uint32_t key = normalize_path(preprocessor, path)->id;
    KnownFile *file = map_find(&preprocessor->known_files, key);
    if (file != NULL && !leads_to(preprocessor->reader, path, file)) {
        if (path[strlen(path) - 1] == '/')
            return NULL;
        key = intern(preprocessor->context, path)->id;
        file = map_find(&preprocessor->known_files, key);
    }
    if (file == NULL && (file = read_file(preprocessor, path, use)) != NULL)
        *slot_of(preprocessor, key) = file;
    return file;
}

// As a file system that ignores letter case would, for sources that were written on one.
static KnownFile *find_file_in_any_case(Preprocessor *preprocessor, const char *path, HeaderName header) {
    Arena *arena = preprocessor->arena;
    void **slot = map_slot(&preprocessor->other_cases, arena, intern(preprocessor->context, path)->id);
    if (*slot == NULL) {
        StringList found = preprocessor->reader->find_in_any_case(arena, path);
        *slot = arena_copy(arena, &found, sizeof found);
    }
    const StringList *found = *slot;
    if (found->count <= 1)
        return found->count == 1 ? find_file(preprocessor, found->items[0], header.location) : NULL;
    Text names = {.arena = arena};
    FOR_EACH(name, *found)
        text_format(&names, "%s'%s'", names.length > 0 ? ", " : "", *name);
    report_fatal(preprocessor->context, header.location,
                 "'%s' file not found, and several differ from it only in letter case: %s", header.path,
                 text_string(&names));
}

// The places of the search are numbered: first the open files, innermost first, and then the -I folders.
static uint32_t place_of_step(const Options *options, HeaderName header, uint32_t step, uint32_t file_count) {
    uint32_t folder_count = options->include_folders.count;
    if (header.is_angled)
        return (step + file_count) % (file_count + folder_count);
    if (!options->prefers_include_folders || step == 0)
        return step;
    return step <= folder_count ? file_count + step - 1 : step - folder_count;
}

// The path that the search tries at a step, or NULL after the last. A quoted name is sought beside each open file,
// innermost first, and then in the -I folders; an angled name the other way round. The working folder comes last.
static const char *candidate_path(Preprocessor *preprocessor, HeaderName header, uint32_t step) {
    const StringList *folders = &preprocessor->context->options->include_folders;
    uint32_t file_count = preprocessor->including_files.count + 1;
    uint32_t step_count = root_length(header.path) > 0 ? 0 : file_count + folders->count;
    if (step >= step_count)
        return step == step_count ? header.path : NULL;

    Text *path = &preprocessor->path;
    path->length = 0;
    uint32_t place = place_of_step(preprocessor->context->options, header, step, file_count);
    if (place < file_count) {
        const OpenFile *file =
            place == 0 ? &preprocessor->file : &preprocessor->including_files.items[file_count - 1 - place];
        text_append_bytes(path, file->known->path, (size_t)(file_name_of(file->known->path) - file->known->path));
    } else {
        text_append(path, folders->items[place - file_count]);
        text_append(path, path->length > 0 && !is_path_separator(path->data[path->length - 1]) ? "/" : "");
    }
    text_append(path, header.path);
    for (size_t index = path->length - strlen(header.path); !HAS_WINDOWS_PATHS && place >= file_count && index-- > 0;) {
        if (path->data[index] == '\\')
            path->data[index] = '/';
    }
    return text_string(path);
}

KnownFile *find_header(Preprocessor *preprocessor, HeaderName header) {
    if (++preprocessor->include_count > LIMIT_INCLUDES)
        report_fatal(preprocessor->context, header.location, "includes exceed the limit of %d", LIMIT_INCLUDES);
    const char *path = NULL;
    for (uint32_t step = 0; (path = candidate_path(preprocessor, header, step)) != NULL; step++) {
        KnownFile *file = find_file(preprocessor, path, header.location);
        if (file != NULL)
            return file;
    }
    bool knows_cases = preprocessor->reader->find_in_any_case != NULL;
    for (uint32_t step = 0; knows_cases && (path = candidate_path(preprocessor, header, step)) != NULL; step++) {
        KnownFile *file = find_file_in_any_case(preprocessor, path, header);
        if (file != NULL)
            return file;
    }
    return NULL;
}

void report_missing_header(Preprocessor *preprocessor, HeaderName header) {
    Context *context = preprocessor->context;
    if (strcmp(header.path, "dx/linalg.h") == 0)
        report_fatal(context, header.location,
                     "Direct3D's linear algebra is not supported; see vk/khr/cooperative_matrix.h");
    report_fatal(context, header.location, "'%s' file not found", header.path);
}
