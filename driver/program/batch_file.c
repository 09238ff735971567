// The batch file: one command line a line, each of which a matrix of defines may multiply.
#include "base/limits.h"
#include "driver/program/batch.h"
#include "driver/system/system.h"

static const char header_word[] = "hlslc-batch";
static const char format_version[] = "1";
static const char matrix_flag[] = "--matrix=";
static const char undefined_value[] = "-";

typedef struct Axis {
    const char *name;
    StringList values;
    const char *chosen;
} Axis;

typedef struct SplitLine {
    StringList words; // without the matrix flags
    LIST(Axis) axes;
    bool has_malformed_axis;
} SplitLine;

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void add_axis(Arena *arena, SplitLine *line, const char *flag) {
    const char *name = flag + strlen(matrix_flag);
    const char *separator = strchr(name, '=');
    if (separator == NULL || separator == name) {
        line->has_malformed_axis = true;
        return;
    }
    Axis axis = {.name = arena_copy_text(arena, name, (size_t)(separator - name))};
    do {
        size_t length = strcspn(separator + 1, ",");
        LIST_PUSH(arena, axis.values, arena_copy_text(arena, separator + 1, length));
        separator += length + 1;
    } while (*separator != '\0');
    LIST_PUSH(arena, line->axes, axis);
}

static SplitLine split_line(Arena *arena, const BatchLine *line) {
    StringList words = {0};
    split_arguments(arena, line->text, line->length, &words);
    SplitLine split = {0};
    FOR_EACH(word, words) {
        if (starts_with(*word, matrix_flag))
            add_axis(arena, &split, *word);
        else
            LIST_PUSH(arena, split.words, *word);
    }
    return split;
}

// Sets the line's job count, which stays zero for a comment or the header. Returns what is wrong, or NULL.
static const char *count_jobs(Arena *scratch, BatchLine *line) {
    SplitLine split = split_line(scratch, line);
    if (split.has_malformed_axis)
        return "a matrix is written as --matrix=NAME=VALUE,VALUE,...";
    if (split.words.count > 0 && strcmp(split.words.items[0], header_word) == 0) {
        bool is_known = split.words.count == 2 && strcmp(split.words.items[1], format_version) == 0;
        return is_known ? NULL : "unknown version of the batch format; this hlslc reads 'hlslc-batch 1'";
    }
    uint64_t count = split.words.count + split.axes.count > 0;
    FOR_EACH(axis, split.axes)
        count = count > LIMIT_BATCH_JOBS ? count : count * axis->values.count;
    line->job_count = count > LIMIT_BATCH_JOBS ? LIMIT_BATCH_JOBS + 1 : (uint32_t)count;
    return NULL;
}

const char *read_batch_file(Arena *arena, const char *path, BatchFile *file) {
    FileContents contents = {0};
    bool is_piped = strcmp(path, STANDARD_STREAM) == 0;
    const char *problem =
        is_piped ? system_read_standard_input(arena, &contents) : system_read_file(arena, path, &contents);
    if (problem != NULL)
        return arena_format(arena, "hlslc: error: cannot read '%s': %s\n", path, problem);

    contents = decode_text(arena, contents);
    *file = (BatchFile){.path = is_piped ? "<stdin>" : path, .identity = contents.identity};
    Arena scratch = {.on_exhausted = end_without_memory};
    BatchLine line = {0};
    for (size_t offset = 0; offset < contents.size && problem == NULL; offset += line.length + 1) {
        line = (BatchLine){.text = contents.bytes + offset, .number = line.number + 1};
        line.length = (uint32_t)strcspn(line.text, "\n");
        problem = count_jobs(&scratch, &line);
        if (offset + line.length < contents.size && line.text[line.length] == '\0')
            problem = "the file holds a zero byte; if it is UTF-16 without a byte order mark, save it as UTF-8";
        file->job_count += line.job_count;
        if (file->job_count > LIMIT_BATCH_JOBS)
            problem = arena_format(arena, "the jobs exceed the limit of %d", LIMIT_BATCH_JOBS);
        if (line.job_count > 0)
            LIST_PUSH(arena, file->lines, line);
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    return problem != NULL ? arena_format(arena, "%s:%u: error: %s\n", file->path, line.number, problem) : NULL;
}

// The axis that `{NAME}` at this place names, or NULL.
static const Axis *placeholder_at(const SplitLine *line, const char *text) {
    FOR_EACH(axis, line->axes) {
        if (text[0] == '{' && starts_with(text + 1, axis->name) && text[1 + strlen(axis->name)] == '}')
            return axis;
    }
    return NULL;
}

static const char *fill_placeholders(Arena *arena, const SplitLine *line, const char *word) {
    if (strchr(word, '{') == NULL)
        return word;
    Text text = {.arena = arena};
    while (*word != '\0') {
        const Axis *axis = placeholder_at(line, word);
        if (axis != NULL)
            text_append(&text, axis->chosen);
        else
            text_append_bytes(&text, word, 1);
        word += axis != NULL ? strlen(axis->name) + 2 : 1;
    }
    return text_string(&text);
}

BatchJob make_batch_job(Arena *arena, const BatchFile *file, const BatchLine *line, uint32_t permutation,
                        StringList common) {
    SplitLine split = split_line(arena, line);
    for (uint32_t index = split.axes.count; index-- > 0;) {
        Axis *axis = &split.axes.items[index];
        axis->chosen = axis->values.items[permutation % axis->values.count];
        permutation /= axis->values.count;
    }

    // A line may start with the program's name, and --as= must stay first.
    BatchJob job = {0};
    uint32_t next = split.words.count > 0 && strcmp(split.words.items[0], "hlslc") == 0;
    if (next < split.words.count && starts_with(split.words.items[next], "--as="))
        LIST_PUSH(arena, job.arguments, split.words.items[next++]);
    FOR_EACH(argument, common)
        LIST_PUSH(arena, job.arguments, *argument);
    for (; next < split.words.count; next++)
        LIST_PUSH(arena, job.arguments, fill_placeholders(arena, &split, split.words.items[next]));

    Text label = {.arena = arena};
    text_format(&label, "%s:%u", file->path, line->number);
    FOR_EACH(axis, split.axes) {
        text_format(&label, "%s%s=%s", axis == split.axes.items ? " [" : " ", axis->name, axis->chosen);
        if (strcmp(axis->chosen, undefined_value) != 0)
            LIST_PUSH(arena, job.arguments, arena_format(arena, "-D%s=%s", axis->name, axis->chosen));
    }
    text_append(&label, split.axes.count > 0 ? "]" : "");
    job.label = text_string(&label);
    return job;
}
