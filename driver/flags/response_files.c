// Arguments that stand in a file.
#include "base/names.h"
#include "base/paths.h"
#include "driver/flags/flags.h"
#include "driver/system/system.h"

enum { RESPONSE_FILE_LIMIT = 256 };

static bool is_space(char character) {
    return character == ' ' || character == '\0' || (character >= '\t' && character <= '\r');
}

static bool is_quote(char character) {
    return character == '"' || character == '\'';
}

// On Windows, the one in C:\Users\O'Brien is no quote.
static bool is_apostrophe(const char *next, const char *start) {
    if (!HAS_WINDOWS_PATHS || *next != '\'' || next == start)
        return false;
    return (to_lower_case(next[-1]) >= 'a' && to_lower_case(next[-1]) <= 'z') || (unsigned char)next[-1] >= 0x80;
}

// Windows doubles the backslashes before a quote, as in "C:\my shaders\\".
static bool is_doubled_backslash(const char *next, const char *end) {
    enum { LONGEST_RUN = 64 }; // or a file of backslashes would take quadratic time
    const char *after = next;
    while (HAS_WINDOWS_PATHS && after != end && after - next < LONGEST_RUN && *after == '\\')
        after++;
    return after - next >= 2 && after != end && *after == '"';
}

// Copies one word without its quotes, and returns where it ends. `*open_quote` is NULL, and so again unless one
// stays open.
static const char *copy_word(const char *start, const char *end, char *word, const char **open_quote) {
    const char *next = start;
    for (; next != end && (*open_quote != NULL || !is_space(*next)); next++) {
        if (*next == '\\' && next + 1 != end && (is_quote(next[1]) || is_doubled_backslash(next, end)))
            *word++ = *++next;
        else if (*open_quote == NULL && is_quote(*next) && !is_apostrophe(next, start))
            *open_quote = next;
        else if (*open_quote != NULL && *next == **open_quote)
            *open_quote = NULL;
        else
            *word++ = *next;
    }
    return next;
}

static bool holds_several_words(const char *next, const char *end) {
    while (next != end && !is_space(*next))
        next++;
    while (next != end && is_space(*next))
        next++;
    return next != end;
}

const char *split_arguments(Arena *arena, const char *text, size_t length, StringList *arguments) {
    const char *next = text, *end = text + length, *open_quote = NULL;
    if (length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        next += 3;
    char *words = arena_allocate(arena, length + 1); // each word is copied to its own offset
    while (next != end) {
        if (is_space(*next)) {
            next++;
        } else if (*next == '#') {
            const char *line_end = memchr(next, '\n', (size_t)(end - next));
            next = line_end == NULL ? end : line_end;
        } else {
            char *word = words + (next - text);
            next = copy_word(next, end, word, &open_quote);
            LIST_PUSH(arena, *arguments, word);
        }
    }
    return open_quote != NULL && holds_several_words(open_quote, end) ? open_quote : NULL;
}

const char *describe_open_quote(Arena *arena, const char *quote, const char *end) {
    enum { MOST_SHOWN = 60 };
    int length = 0;
    bool has_escape = false; // as in "C:\shaders\"
    for (; quote + length != end && quote[length] != '\r' && quote[length] != '\n'; length++) {
        if (length >= MOST_SHOWN && (quote[length] & 0xC0) != 0x80)
            break;
        has_escape |= quote[length] == *quote && length > 0;
    }
    return arena_format(arena, "the quote that starts %.*s is never closed%s", length, quote,
                        has_escape ? "; a backslash escapes the quote after it" : "");
}

const char *split_response_file(Arena *arena, const char *path, FileContents contents, StringList *arguments) {
    contents = decode_text(arena, contents);
    const char *quote = split_arguments(arena, contents.bytes, contents.size, arguments);
    if (quote == NULL)
        return NULL;
    uint32_t line = 1;
    for (const char *next = contents.bytes; next != quote; next++)
        line += *next == '\n';
    return arena_format(arena, "in line %u of the response file '%s', %s", line, path,
                        describe_open_quote(arena, quote, contents.bytes + contents.size));
}

void expand_response_files(FlagReader *reader, StringList arguments) {
    StringList *files = &reader->command->response_files;
    Arena *arena = reader->context->arena;
    FOR_EACH(argument, arguments) {
        if ((*argument)[0] != '@') {
            LIST_PUSH(arena, reader->command->arguments, *argument);
            continue;
        }
        const char *path = *argument + 1;
        LIST_PUSH(arena, *files, path);
        if (files->count > RESPONSE_FILE_LIMIT) // also where files name each other
            REJECT(reader, "more than %d response files; does '%s' name itself?", RESPONSE_FILE_LIMIT, path);
        FileContents contents;
        const char *problem = system_read_file(arena, path, &contents);
        if (problem != NULL)
            REJECT(reader, "cannot read the response file '%s': %s", path, problem);
        StringList words = {0};
        problem = split_response_file(arena, path, contents, &words);
        if (problem != NULL)
            REJECT(reader, "%s", problem);
        expand_response_files(reader, words);
    }
}
