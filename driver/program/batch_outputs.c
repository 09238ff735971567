// What a batch does for its outputs and a single run does not.
#include "base/paths.h"
#include "driver/program/batch.h"

// ---- Folders

// An output that is not to be written is looked up again too, since it may now be another's file.
static void provide_folder(Delivery *delivery, Output *output, bool is_written) {
    if (output->destination.kind != DESTINATION_FILE || output->destination.problem == NULL ||
        file_name_of(output->path)[0] == '\0')
        return;
    output->destination = system_find_destination(delivery->arena, output->path);
    if (output->destination.problem == NULL || !is_written)
        return;
    const char *problem = system_create_folders(&delivery->scratch, output->path);
    if (problem != NULL)
        output->destination.problem = arena_copy_text(delivery->arena, problem, strlen(problem));
    else
        output->destination = system_find_destination(delivery->arena, output->path);
    arena_reset(&delivery->scratch);
}

static void provide_folders(Delivery *delivery) {
    FOR_EACH(log, delivery->logs.files)
        provide_folder(delivery, &(*log)->output, (*log)->is_wanted);
    FOR_EACH(job, delivery->jobs) {
        FOR_EACH(output, (*job)->outputs)
            provide_folder(delivery, output, output->contents != NULL);
    }
}

// Two spellings of a file can be compared only once its folder exists.
static void join_logs(Delivery *delivery) {
    FOR_EACH(log, delivery->logs.files)
        provide_folder(delivery, &(*log)->output, false);
    merge_logs(&delivery->logs);
    FOR_EACH(job, delivery->jobs) {
        if ((*job)->log->replacement != NULL)
            (*job)->log = (*job)->log->replacement;
    }
}

// ---- Depfiles

// It is an output of the last of its jobs.
typedef struct Depfile {
    PendingJob *last_job;
    uint32_t job_count;
    LIST(const StoredBytes *) rules; // each once
} Depfile;

typedef struct Depfiles {
    Map by_place;
    Map known_rules; // by place and id
    LIST(Depfile *) all;
} Depfiles;

static void join_depfile(Delivery *delivery, Depfiles *depfiles, PendingJob *job) {
    Arena *scratch = &delivery->scratch;
    const Output *output = &LIST_LAST(job->outputs);
    uint64_t place = place_of(&delivery->claims, output);
    void **slot = map_slot(&depfiles->by_place, scratch, place);
    if (*slot == NULL) {
        *slot = ARENA_NEW(scratch, Depfile);
        LIST_PUSH(scratch, depfiles->all, *slot);
    }
    Depfile *depfile = *slot;
    if (depfile->job_count++ > 0)
        depfile->last_job->outputs.count--;
    depfile->last_job = job;
    if (output->contents == NULL)
        return;
    void **known = map_slot(&depfiles->known_rules, scratch, place << 32 | output->contents->id);
    if (*known == NULL)
        LIST_PUSH(scratch, depfile->rules, output->contents);
    *known = depfile;
}

static void gather_rules(Delivery *delivery, const Depfile *depfile, Output *output) {
    Text text = {.arena = &delivery->scratch};
    FOR_EACH(rule, depfile->rules) {
        const char *bytes = NULL;
        output->destination.problem = load_bytes(&delivery->store, text.arena, *rule, &bytes);
        if (output->destination.problem != NULL)
            return;
        text_append_bytes(&text, bytes, (*rule)->size);
    }
    output->contents = store_bytes(&delivery->store, text.data, text.length);
}

static bool writes_depfile(const PendingJob *job) {
    static_assert(PRODUCT_DEPFILE == PRODUCT_COUNT - 1, "a depfile is a job's last output");
    if (job->outputs.count == 0)
        return false;
    const Output *output = &LIST_LAST(job->outputs);
    return output->is_depfile && output->destination.kind == DESTINATION_FILE && output->destination.problem == NULL;
}

// A refused job has no outputs, but its rule is missed as much as any.
static void count_refused_job(Delivery *delivery, const Depfiles *depfiles, const PendingJob *job) {
    Output output = make_output(delivery->arena, job->forgone_depfile_path, &job->origin);
    Depfile *depfile = map_find(&depfiles->by_place, place_of(&delivery->claims, &output));
    if (depfile != NULL)
        depfile->job_count++;
}

// Without a failed job's rule, a build tool would take that job's old output for current. So the old file stays then.
static void join_depfiles(Delivery *delivery) {
    Depfiles depfiles = {0};
    bool has_failures = false;
    FOR_EACH(job, delivery->jobs) {
        has_failures |= (*job)->status != HLSLC_SUCCESS;
        if (writes_depfile(*job))
            join_depfile(delivery, &depfiles, *job);
    }
    FOR_EACH(job, delivery->jobs) {
        if ((*job)->forgone_depfile_path != NULL)
            count_refused_job(delivery, &depfiles, *job);
    }
    FOR_EACH(depfile, depfiles.all) {
        Output *output = &LIST_LAST((*depfile)->last_job->outputs);
        if ((*depfile)->job_count > 1 && has_failures)
            output->contents = NULL;
        else if ((*depfile)->job_count > 1)
            gather_rules(delivery, *depfile, output);
    }
    arena_reset(&delivery->scratch);
}

void prepare_outputs(Delivery *delivery) {
    provide_folders(delivery);
    join_logs(delivery);
    join_depfiles(delivery);
}
