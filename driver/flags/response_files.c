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

// Copies one word without its quotes, and returns where it ends.
static const char *copy_word(const char *start, const char *end, char *word) {
    char open_quote = '\0';
    const char *next = start;
    for (; next != end && (open_quote != '\0' || !is_space(*next)); next++) {
        if (*next == '\\' && next + 1 != end && (is_quote(next[1]) || is_doubled_backslash(next, end)))
            *word++ = *++next;
        else if (open_quote == '\0' && is_quote(*next) && !is_apostrophe(next, start))
            open_quote = *next;
        else if (*next == open_quote)
            open_quote = '\0';
        else
            *word++ = *next;
    }
    return next;
}

void split_arguments(Arena *arena, const char *text, size_t length, StringList *arguments) {
    const char *next = text, *end = text + length;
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
            next = copy_word(next, end, word);
            LIST_PUSH(arena, *arguments, word);
        }
    }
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
        contents = decode_text(arena, contents);
        StringList words = {0};
        split_arguments(arena, contents.bytes, contents.size, &words);
        expand_response_files(reader, words);
    }
}
