// --size-report: where a module's bytes are, by section, by function and by source line.
#include <stdlib.h>

#include "emit/emitter.h"

void count_words(Emitter *emitter, SourceLocation location, uint32_t words) {
    if (!emitter->counts_words || words == 0 || location == 0)
        return;
    LIST_PUSH(emitter->arena, emitter->line_words,
              (LineWords){source_position(emitter->context->sources, location), words});
}

static int compare_lines(const void *left, const void *right) {
    const SourcePosition *first = &((const LineWords *)left)->position, *second = &((const LineWords *)right)->position;
    int order = strcmp(first->path, second->path);
    return order != 0 ? order : (first->line > second->line) - (first->line < second->line);
}

static int compare_sizes(const void *left, const void *right) {
    const LineWords *first = left, *second = right;
    return first->words != second->words ? (first->words < second->words ? 1 : -1) : compare_lines(left, right);
}

// One entry for each line, the largest first.
static void merge_lines(Emitter *emitter) {
    if (emitter->line_words.count == 0)
        return;
    LineWords *lines = emitter->line_words.items;
    qsort(lines, emitter->line_words.count, sizeof *lines, compare_lines);
    uint32_t count = 1;
    for (uint32_t index = 1; index < emitter->line_words.count; index++) {
        if (compare_lines(&lines[count - 1], &lines[index]) == 0)
            lines[count - 1].words += lines[index].words;
        else
            lines[count++] = lines[index];
    }
    emitter->line_words.count = count;
    qsort(lines, count, sizeof *lines, compare_sizes);
}

static void begin_row(Text *report, uint32_t words, uint32_t module_words) {
    uint32_t tenths = (uint32_t)((UINT64_C(1000) * words + module_words / 2) / module_words);
    text_format(report, "%8zu %3u.%u%%  ", words * sizeof(uint32_t), tenths / 10, tenths % 10);
}

static void write_sections(const Emitter *emitter, uint32_t module_words, Text *report) {
    static const struct {
        const char *name;
        SectionId first, last;
    } parts[] = {
        {"names and sources", SECTION_STRINGS, SECTION_NAMES},
        {"decorations", SECTION_DECORATIONS, SECTION_DECORATIONS},
        {"types, constants and variables", SECTION_DECLARATIONS, SECTION_DEBUG},
        {"functions", SECTION_FUNCTIONS, SECTION_FUNCTIONS},
    };
    uint32_t rest = module_words;
    text_append(report, "   bytes   share  section\n");
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        uint32_t words = 0;
        for (SectionId section = parts[part].first; section <= parts[part].last; section++)
            words += writer_size(&emitter->writer, section);
        rest -= words;
        begin_row(report, words, module_words);
        text_format(report, "%s\n", parts[part].name);
    }
    begin_row(report, rest, module_words);
    text_append(report, "header, capabilities and entry points\n");
    begin_row(report, module_words, module_words);
    text_append(report, "in all\n");
}

void write_size_report(Emitter *emitter, uint32_t module_words, Text *report) {
    if (module_words == 0)
        return;
    write_sections(emitter, module_words, report);
    text_append(report, "\n   bytes   share  function\n");
    FOR_EACH(function, emitter->functions) {
        const char *name = (*function)->function->name;
        begin_row(report, (*function)->words, module_words);
        text_format(report, "%s\n", name != NULL ? name : "(unnamed)");
    }
    merge_lines(emitter);
    text_append(report, "\n   bytes   share  line\n");
    FOR_EACH(line, emitter->line_words) {
        begin_row(report, line->words, module_words);
        text_format(report, "%s:%u\n", line->position.path, line->position.line);
    }
}
