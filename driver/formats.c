// Writes a module as C source, and a compilation's dependencies as a Make rule or a list.
#include "driver/formats.h"

#include "base/map.h"
#include "base/paths.h"
#include "driver/hlslc.h"

enum { WORDS_IN_LINE = 8, BYTES_IN_LINE = 16 };

static const char *separator_after(size_t index, size_t count, size_t count_in_line) {
    if (index + 1 == count)
        return "\n";
    return (index + 1) % count_in_line == 0 ? ",\n" : ",";
}

static void list_words(IrWords words, Text *output) {
    for (uint32_t i = 0; i < words.count; i++)
        text_format(output, "0x%08x%s", words.items[i], separator_after(i, words.count, WORDS_IN_LINE));
}

void format_module(const Command *command, IrWords words, Text *output) {
    switch (command->module_format) {
    case MODULE_BINARY: text_append_bytes(output, (const char *)words.items, words.count * sizeof *words.items); break;
    case MODULE_NUMBERS: list_words(words, output); break;
    case MODULE_INITIALIZER:
        text_append(output, "{");
        list_words(words, output);
        text_append(output, "}\n");
        break;
    case MODULE_WORD_ARRAY:
        text_format(output, "// Made by hlslc %s.\n#pragma once\nconst uint32_t %s[] = {\n", HLSLC_VERSION,
                    command->variable_name);
        list_words(words, output);
        text_append(output, "};\n");
        break;
    }
}

// vkCreateShaderModule reads the array as words, so it must be aligned as they are.
static const char alignment_specifier[] = "#ifdef __cplusplus\nalignas(4)\n#else\n_Alignas(4)\n#endif\n";

// An entry point's name may be qualified.
static const char *default_array_name(Arena *arena, const char *entry_point) {
    char *name = arena_format(arena, "g_%s", entry_point);
    for (char *colon = name; (colon = strchr(colon, ':')) != NULL;)
        *colon = '_';
    return name;
}

void format_header(const Command *command, IrWords words, Text *output) {
    const char *name = command->variable_name;
    if (name == NULL)
        name = default_array_name(output->arena, command->options.entry_point);
    text_format(output, "// Made by hlslc %s.\n%sconst unsigned char %s[] = {\n", HLSLC_VERSION, alignment_specifier,
                name);
    const unsigned char *bytes = (const unsigned char *)words.items;
    size_t size = words.count * sizeof *words.items;
    for (size_t i = 0; i < size; i++)
        text_format(output, "0x%02x%s", bytes[i], separator_after(i, size, BYTES_IN_LINE));
    text_append(output, "};\n");
}

static void append_make_path(const char *path, Text *output) {
    size_t backslash_count = 0, drive_length = starts_with_drive(path) ? 2 : 0;
    text_append_bytes(output, path, drive_length); // Make and Ninja take its colon as it is
    for (const char *next = path + drive_length; *next != '\0'; next++) {
        if (*next == '$') {
            text_append(output, "$");
        } else if (strchr(" \t#:;|", *next) != NULL) {
            // Backslashes mean themselves, except directly before an escaped character. Make unescapes a semicolon
            // twice.
            for (size_t i = 0; i < backslash_count + (*next == ';' ? 3 : 1); i++)
                text_append(output, "\\");
        }
        backslash_count = *next == '\\' ? backslash_count + 1 : 0;
        text_append_bytes(output, next, 1);
    }
}

void format_depfile(const Command *command, StringList dependencies, Text *output) {
    append_make_path(command->depfile_target, output);
    text_append(output, ":");
    FOR_EACH(path, dependencies) {
        text_append(output, " ");
        append_make_path(*path, output);
    }
    text_append(output, "\n");
    // Make stops at a missing file that has no rule, even if the source no longer includes it. A target cannot be
    // spelled with these characters.
    FOR_EACH(path, dependencies) {
        if (command->wants_header_rules && strcmp(*path, command->options.input_path) != 0 &&
            strpbrk(*path, ";|=%") == NULL) {
            append_make_path(*path, output);
            text_append(output, ":\n");
        }
    }
}

// DXC's number is no depth: it counts the files, each of which is opened once.
void format_includes(const SourceMap *sources, Text *output) {
    Map listed = {0};
    FOR_EACH(file, sources->files) {
        const char *path = (*file)->path;
        if ((*file)->included_at == 0 || map_find(&listed, pointer_key(path)) != NULL)
            continue;
        bool is_absolute = path[0] == '/' || (path[0] != '\0' && path[1] == ':');
        text_format(output, "; Opening file [%s%s], stack top [%u]\n", is_absolute ? "" : "./", path, listed.count);
        *map_slot(&listed, output->arena, pointer_key(path)) = *file;
    }
    if (listed.count > 0)
        text_append(output, "; \n");
}
