// Compares files and not their spellings, and replaces them together.
#include "driver/program/outputs.h"

#include "base/paths.h"

#include <assert.h>

typedef struct Claim {
    const Output *output; // NULL for an input
    const char *input_path;
    JobOrigin reader;
} Claim;

Output make_output(Arena *arena, const char *path, const JobOrigin *job) {
    Output output = {.path = arena_copy_text(arena, path, strlen(path)), .job = job};
    output.destination = strcmp(path, STANDARD_STREAM) == 0 ? system_stream_destination(STREAM_OUTPUT)
                                                            : system_find_destination(arena, output.path);
    return output;
}

// A file that does not exist yet is known by its folder and its name.
uint32_t place_of(Claims *claims, const Output *output) {
    const Destination *destination = &output->destination;
    if (destination->file.number != 0)
        return intern_identity(&claims->places, claims->arena, destination->file);
    const char *spelling = output->path;
    uint32_t folder = 0;
    if (destination->folder.number != 0) {
        spelling = file_name_of(destination->path);
        folder = intern_identity(&claims->places, claims->arena, destination->folder);
    }
    spelling = arena_format(claims->arena, "%u/%s", folder, spelling);
    return names_intern(&claims->places, claims->arena, spelling, strlen(spelling))->id;
}

static Claim *claim_at(Claims *claims, uint32_t place) {
    void **slot = map_slot(&claims->owners, claims->arena, place);
    if (*slot == NULL)
        *slot = ARENA_NEW(claims->arena, Claim);
    return *slot;
}

// The earliest job counts, so that no message depends on which thread was first.
void claim_input(Claims *claims, InputFile input, const JobOrigin *job) {
    if (input.identity.kind != FILE_REGULAR || input.identity.number == 0)
        return;
    Claim *claim = claim_at(claims, intern_identity(&claims->places, claims->arena, input.identity));
    assert(claim->output == NULL);
    if (claim->input_path == NULL || job->index < claim->reader.index)
        *claim = (Claim){.input_path = arena_copy_text(claims->arena, input.path, strlen(input.path)), .reader = *job};
}

// Such as /dev/null or a terminal.
static bool takes_anything(const Output *output) {
    return output->destination.file.kind == FILE_DEVICE || output->destination.problem != NULL;
}

static bool follow_each_other(const Output *first, const Output *second) {
    return first->destination.kind == DESTINATION_STREAM && second->destination.kind == DESTINATION_STREAM &&
           system_keeps_order(&first->destination, &second->destination);
}

static const char *describe_clash(Arena *arena, const Output *first, const Output *second) {
    if (first->job != NULL && first->job != second->job && first->job->label != NULL)
        return arena_format(arena, "'%s' is also written by %s", second->path, first->job->label);
    if (strcmp(first->path, second->path) == 0)
        return arena_format(arena, "two outputs would be written to '%s'", first->path);
    return arena_format(arena, "two outputs would be written to one file, as '%s' and '%s'", first->path, second->path);
}

const char *find_clash(Claims *claims, const Output *first, const Output *second) {
    if (takes_anything(first) || place_of(claims, first) != place_of(claims, second) ||
        follow_each_other(first, second))
        return NULL;
    return describe_clash(claims->arena, first, second);
}

const char *claim_output(Claims *claims, const Output *output) {
    if (takes_anything(output))
        return NULL;
    Claim *claim = claim_at(claims, place_of(claims, output));
    if (claim->input_path != NULL) {
        bool is_anothers =
            claim->reader.label != NULL && output->job != NULL && claim->reader.index != output->job->index;
        return arena_format(claims->arena, "the output '%s' would overwrite the input '%s'%s%s", output->path,
                            claim->input_path, is_anothers ? " of " : "", is_anothers ? claim->reader.label : "");
    }
    if (claim->output == NULL)
        claim->output = output;
    else if (!follow_each_other(claim->output, output))
        return describe_clash(claims->arena, claim->output, output);
    return NULL;
}

// ---- Writing

typedef struct Writing {
    const Output *output;
    const char *bytes;
    StagedFile file;
} Writing;

typedef LIST(Writing) WritingList;

const char *describe_write_failure(Arena *arena, const char *path, const char *problem) {
    if (problem == NULL)
        return NULL;
    if (strcmp(path, STANDARD_STREAM) == 0)
        return arena_format(arena, "cannot write to standard output: %s", problem);
    return arena_format(arena, "cannot write '%s': %s", path, problem);
}

static const char *stage(const ByteStore *store, Arena *scratch, Writing *writing) {
    const Output *output = writing->output;
    const char *problem = output->destination.problem;
    if (problem == NULL)
        problem = load_bytes(store, scratch, output->contents, &writing->bytes);
    if (problem == NULL && output->destination.kind == DESTINATION_FILE)
        problem =
            system_stage_file(scratch, &writing->file, &output->destination, writing->bytes, output->contents->size);
    return describe_write_failure(scratch, output->path, problem);
}

static const char *write_in_place(Arena *scratch, const Writing *writing) {
    const Output *output = writing->output;
    if (output->destination.kind == DESTINATION_FILE)
        return NULL;
    return describe_write_failure(scratch, output->path,
                                  system_write_in_place(&output->destination, writing->bytes, output->contents->size));
}

// NULL if the file is absent. Where a file system ignores letter case, two names turn out to be one only once it
// exists.
static Claim *claim_on_new_file(Claims *claims, const Output *output) {
    if (output->destination.file.kind != FILE_ABSENT)
        return NULL;
    FileIdentity file = system_identify_file(output->destination.path);
    return file.number != 0 ? claim_at(claims, intern_identity(&claims->places, claims->arena, file)) : NULL;
}

static const char *commit(Claims *claims, Arena *scratch, Writing *writing, bool is_last) {
    const Output *output = writing->output;
    Claim *claim = claim_on_new_file(claims, output);
    if (claim != NULL && claim->output != NULL && claim->output != output)
        return describe_clash(scratch, claim->output, output);
    if (!is_last)
        system_keep_old_file(scratch, &writing->file);
    const char *problem = system_commit_file(&writing->file);
    if (problem == NULL && (claim = claim_on_new_file(claims, output)) != NULL)
        claim->output = output;
    return describe_write_failure(scratch, output->path, problem);
}

static const char *commit_all(Claims *claims, Arena *scratch, WritingList writings) {
    FOR_EACH(writing, writings) {
        bool is_last = writing == &LIST_LAST(writings);
        const char *error = writing->file.path != NULL ? commit(claims, scratch, writing, is_last) : NULL;
        if (error == NULL)
            continue;
        for (Writing *earlier = writings.items; earlier != writing; earlier++) {
            if (earlier->file.path != NULL)
                system_undo_commit(&earlier->file);
        }
        return error;
    }
    return NULL;
}

// What a stream has taken cannot be undone, so streams come after the writing of files but before their renaming.
const char *write_outputs(Claims *claims, const ByteStore *store, Arena *scratch, const Output *outputs,
                          uint32_t count) {
    WritingList writings = {0};
    for (const Output *output = outputs; output != outputs + count; output++) {
        if (output->contents != NULL)
            LIST_PUSH(scratch, writings, (Writing){.output = output});
    }
    const char *error = NULL;
    system_hold_interrupts();
    for (uint32_t index = 0; index < writings.count && error == NULL; index++)
        error = stage(store, scratch, &writings.items[index]);
    for (uint32_t index = 0; index < writings.count && error == NULL; index++)
        error = write_in_place(scratch, &writings.items[index]);
    if (error == NULL)
        error = commit_all(claims, scratch, writings);
    FOR_EACH(writing, writings)
        system_clear_staged_file(&writing->file);
    system_release_interrupts();
    return error;
}
