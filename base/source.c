// Hands out locations, and finds the file, line and macro use behind one. Files take the first quarter of all
// locations, numbered tokens the second and macro expansions the upper half, each in rising order.
#include "base/source.h"

#include <string.h>

#define FIRST_EXPANSION_LOCATION 0x80000000u

enum { EXPANSIONS_IN_PAGE = 128 };

// Counts the leading items of a sorted list whose `key`, an expression of `item`, is at most `limit`.
#define COUNT_UP_TO(count_so_far, list, key, limit) \
    for (uint32_t beyond = (list).count; (count_so_far) < beyond;) { \
        uint32_t middle = (count_so_far) + (beyond - (count_so_far)) / 2; \
        __typeof__(*(list).items) item = (list).items[middle]; \
        if ((key) <= (limit)) \
            (count_so_far) = middle + 1; \
        else \
            beyond = middle; \
    }

SourceFile *source_add_file(SourceMap *sources, const char *path, const char *text, size_t size,
                            SourceLocation included_at) {
    if (size >= FIRST_TOKEN_LOCATION - 1 - sources->file_bytes)
        return NULL;
    SourceFile *file = ARENA_NEW(sources->arena, SourceFile);
    *file = (SourceFile){.path = path,
                         .text = text,
                         .size = (uint32_t)size,
                         .start = sources->file_bytes + 1,
                         .included_at = included_at};
    sources->file_bytes += file->size + 1; // the end of the file has a location too
    LIST_PUSH(sources->arena, sources->files, file);
    return file;
}

SourceLocation source_add_expansion(SourceMap *sources, const char *macro_name, SourceLocation definition,
                                    uint32_t size, SourceLocation use) {
    if (size >= FIRST_EXPANSION_LOCATION - sources->expansion_bytes)
        return 0;
    SourceLocation start = FIRST_EXPANSION_LOCATION + sources->expansion_bytes;
    sources->expansion_bytes += size;
    if (sources->expansion_pages.count == 0 || LIST_LAST(sources->expansion_pages).count == EXPANSIONS_IN_PAGE)
        LIST_PUSH(sources->arena, sources->expansion_pages,
                  (SourceExpansions){.items = ARENA_ARRAY(sources->arena, SourceExpansion, EXPANSIONS_IN_PAGE),
                                     .capacity = EXPANSIONS_IN_PAGE});
    LIST_PUSH(sources->arena, LIST_LAST(sources->expansion_pages),
              (SourceExpansion){.start = start, .definition = definition, .use = use, .macro_name = macro_name});
    return start;
}

void source_add_mark(SourceMap *sources, SourceFile *file, SourceMark mark) {
    LIST_PUSH(sources->arena, file->marks, mark);
}

SourceLocation source_resolve(const SourceMap *sources, SourceLocation location) {
    bool is_numbered = location >= FIRST_TOKEN_LOCATION && location < FIRST_EXPANSION_LOCATION;
    return is_numbered ? sources->tokens.items[location - FIRST_TOKEN_LOCATION] : location;
}

const SourceExpansion *source_expansion(const SourceMap *sources, SourceLocation location) {
    if (location < FIRST_EXPANSION_LOCATION)
        return NULL;
    uint32_t page_count = 0, count = 0;
    COUNT_UP_TO(page_count, sources->expansion_pages, item.items[0].start, location)
    assert(page_count > 0);
    SourceExpansions page = sources->expansion_pages.items[page_count - 1];
    COUNT_UP_TO(count, page, item.start, location)
    return &page.items[count - 1];
}

static SourceLocation outermost_use(const SourceMap *sources, SourceLocation location) {
    location = source_resolve(sources, location);
    while (location >= FIRST_EXPANSION_LOCATION)
        location = source_expansion(sources, location)->use;
    return location;
}

SourceFile *source_file(const SourceMap *sources, SourceLocation location) {
    location = outermost_use(sources, location);
    uint32_t count = 0;
    COUNT_UP_TO(count, sources->files, item->start, location)
    return count > 0 ? sources->files.items[count - 1] : NULL;
}

SourceMark source_mark(const SourceMap *sources, SourceLocation location) {
    location = outermost_use(sources, location);
    const SourceFile *file = source_file(sources, location);
    if (file == NULL)
        return (SourceMark){0};
    uint32_t count = 0;
    COUNT_UP_TO(count, file->marks, item.location, location)
    return count > 0 ? file->marks.items[count - 1] : (SourceMark){.location = file->start, .path = file->path};
}

static void find_line_starts(Arena *arena, SourceFile *file) {
    const char *end = file->text + file->size;
    for (const char *line = file->text; line != NULL;) {
        LIST_PUSH(arena, file->line_starts, (uint32_t)(line - file->text));
        const char *line_break = line < end ? memchr(line, '\n', (size_t)(end - line)) : NULL;
        line = line_break != NULL ? line_break + 1 : NULL;
    }
}

SourceLine source_line(SourceMap *sources, SourceLocation location) {
    location = outermost_use(sources, location);
    SourceFile *file = source_file(sources, location);
    assert(file != NULL && location - file->start <= file->size);
    if (file->line_starts.count == 0)
        find_line_starts(sources->arena, file);
    uint32_t offset = location - file->start;
    uint32_t number = 0;
    COUNT_UP_TO(number, file->line_starts, item, offset)
    uint32_t start = file->line_starts.items[number - 1];
    uint32_t end = number < file->line_starts.count ? file->line_starts.items[number] - 1 : file->size;
    if (end > start && file->text[end - 1] == '\r')
        end--;
    return (SourceLine){
        .text = file->text + start, .length = end - start, .number = number, .column = offset - start + 1};
}

SourcePosition source_position(SourceMap *sources, SourceLocation location) {
    if (source_file(sources, location) == NULL)
        return (SourcePosition){.path = ""};
    SourceMark mark = source_mark(sources, location);
    SourceLine line = source_line(sources, location);
    return (SourcePosition){.path = mark.path, .line = line.number + mark.line_shift, .column = line.column};
}
