// Hands the jobs of a batch to threads, and their outcomes, in job order, to the report.
#include "driver/program/batch.h"

#include <assert.h>
#include <stdlib.h>

#include "driver/program/checkpoints.h"
#include "driver/program/twins.h"
#include "driver/system/system.h"

enum {
    MOST_THREADS = 1024,
    THREAD_STACK_SIZE = 8 << 20, // some C libraries give a thread less than the stated limits need
    // How far the threads may run ahead of a slow job. It bounds the outcomes that wait in memory.
    WINDOW_SIZE = 2 * MOST_THREADS,
    TWIN_BUDGET = 16 << 20,
    CHECKPOINT_BUDGET = 32 << 20, // of each thread
};

static const char batch_flag[] = "--batch";

typedef struct Batch {
    // Constant while the jobs run
    const char *program_name;
    const char *path;
    uint32_t thread_count;
    StringList common_arguments;
    PackRequest pack;
    BatchFile file;
    bool shows_colour;

    BatchCache cache;
    TwinCache twins;

    pthread_mutex_t lock; // for all below
    pthread_cond_t window_moved;
    uint32_t next_job, next_line, next_permutation;
    JobOutcome *window;
    BatchReport report;
} Batch;

typedef struct Worker {
    Job job;
    Batch *batch;
    Arena arena, twin_arena;
    TwinSearch search;
    Checkpoints checkpoints;
} Worker;
static_assert(offsetof(Worker, job.compilation) == 0, "a compilation leads back to its worker");

static bool read_for_worker(void *user, const char *path, FileContents *contents) {
    Worker *worker = user;
    const char *input_path = worker->job.compilation.command.options.input_path;
    bool is_main = input_path != NULL && strcmp(path, input_path) == 0;
    if (read_through_cache(&worker->batch->cache, &worker->arena, path, is_main || input_path == NULL, contents))
        return true;
    // The cache knows only that there is no such file. A single run would say why.
    if (is_main && contents->problem == NULL)
        contents->problem = system_read_file(&worker->arena, path, contents);
    return false;
}

static bool recall_all_for_worker(Compilation *compilation) {
    return recall_twin_by_command(&((Worker *)compilation)->search, compilation);
}

static FrontEnd start_front_end_for_worker(Compilation *compilation, const FileReader *reader) {
    return start_from_checkpoint(&((Worker *)compilation)->checkpoints, compilation->context, reader);
}

static bool recall_back_end_for_worker(Compilation *compilation) {
    return recall_twin_by_module(&((Worker *)compilation)->search, compilation);
}

static bool validate_for_worker(Compilation *compilation, IrWords words) {
    return validate_through_cache(&((Worker *)compilation)->batch->cache, compilation->module, words);
}

static const Shortcuts shortcuts = {recall_all_for_worker, start_front_end_for_worker, recall_back_end_for_worker,
                                    validate_for_worker};

// Returns the label.
static const char *run_one_job(Worker *worker, const BatchLine *line, uint32_t permutation) {
    Batch *batch = worker->batch;
    arena_reset(&worker->arena);
    if (worker->job.compilation.status != HLSLC_SUCCESS) // the job before may have taken the last of the memory
        arena_trim(&worker->arena);
    worker->arena.on_exhausted = end_without_memory;
    BatchJob job = make_batch_job(&worker->arena, &batch->file, line, permutation, batch->common_arguments);
    FileReader reader = {.read = read_for_worker,
                         .user = worker,
                         .identify = system_identify_file,
                         .find_in_any_case = system_find_in_any_case};
    worker->job = (Job){
        .compilation = {.arena = &worker->arena,
                        .reader = &reader,
                        .is_on_terminal = batch->shows_colour,
                        .shortcuts = &shortcuts},
        .invocation = {.program_name = batch->program_name, .arguments = job.arguments, .pack_path = batch->pack.path},
        .is_one_of_several = true,
    };
    arena_reset(&worker->twin_arena);
    worker->search = (TwinSearch){.cache = &batch->twins, .arena = &worker->twin_arena};
    run_job(&worker->job);
    remember_twin(&worker->search, &worker->job.compilation);
    leave_checkpoints(&worker->checkpoints, worker->job.compilation.context);
    return job.label;
}

static void report_finished_jobs(Batch *batch) {
    for (JobOutcome *next = NULL; (next = &batch->window[batch->report.reported_count % WINDOW_SIZE])->job != NULL;)
        report_outcome(&batch->report, next);
    pthread_cond_broadcast(&batch->window_moved);
}

static void *work(void *argument) {
    Batch *batch = argument;
    Worker worker = {.batch = batch,
                     .twin_arena = {.on_exhausted = end_without_memory},
                     .checkpoints = {.budget = CHECKPOINT_BUDGET}};
    pthread_mutex_lock(&batch->lock);
    while (batch->next_job < batch->file.job_count) {
        if (batch->next_job - batch->report.reported_count == WINDOW_SIZE) {
            pthread_cond_wait(&batch->window_moved, &batch->lock);
            continue;
        }
        uint32_t index = batch->next_job++;
        const BatchLine *line = &batch->file.lines.items[batch->next_line];
        uint32_t permutation = batch->next_permutation;
        batch->next_permutation = (permutation + 1) % line->job_count;
        batch->next_line += batch->next_permutation == 0;
        pthread_mutex_unlock(&batch->lock);

        const char *label = run_one_job(&worker, line, permutation);

        pthread_mutex_lock(&batch->lock);
        JobOrigin origin = {.index = index, .label = label, .path = batch->file.path, .line = line->number};
        assert(batch->window[index % WINDOW_SIZE].job == NULL);
        batch->window[index % WINDOW_SIZE] = keep_outcome(&batch->report, &worker.job, origin);
        report_finished_jobs(batch);
    }
    pthread_mutex_unlock(&batch->lock);
    arena_release(&worker.arena);
    arena_release(&worker.twin_arena);
    release_checkpoints(&worker.checkpoints);
    return NULL;
}

// This thread is one of the workers, so the batch finishes even if the system grants no other.
static void run_workers(Batch *batch) {
    pthread_t threads[MOST_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    uint32_t count = 0;
    while (count + 1 < batch->thread_count && count + 1 < batch->file.job_count &&
           pthread_create(&threads[count], &attributes, work, batch) == 0)
        count++;
    pthread_attr_destroy(&attributes);
    work(batch);
    while (count > 0)
        pthread_join(threads[--count], NULL);
}

static bool is_batch_flag(const char *argument) {
    size_t length = strlen(batch_flag);
    return strncmp(argument, batch_flag, length) == 0 && (argument[length] == '\0' || argument[length] == '=');
}

bool asks_for_batch(const Invocation *invocation) {
    FOR_EACH(argument, invocation->arguments) {
        if (is_batch_flag(*argument))
            return true;
    }
    return false;
}

// Returns a message that says what is wrong, or NULL.
static const char *read_batch_arguments(Arena *arena, Batch *batch, StringList arguments) {
    for (uint32_t index = 0; index < arguments.count; index++) {
        const char *argument = arguments.items[index];
        const char *next = index + 1 < arguments.count ? arguments.items[index + 1] : "";
        if (is_batch_flag(argument)) {
            bool is_joined = argument[strlen(batch_flag)] == '=';
            const char *path = is_joined ? argument + strlen(batch_flag) + 1 : next;
            if (batch->path != NULL || path[0] == '\0')
                return "hlslc: error: '--batch' takes one file\n";
            batch->path = path;
            index += !is_joined;
        } else if (strncmp(argument, "-j", 2) == 0) {
            char *end = NULL;
            unsigned long count = strtoul(argument[2] != '\0' ? argument + 2 : next, &end, 10);
            if (*end != '\0' || count == 0 || count > MOST_THREADS)
                return arena_format(arena, "hlslc: error: '-j' takes a number from 1 to %d\n", MOST_THREADS);
            batch->thread_count = (uint32_t)count;
            index += argument[2] == '\0';
        } else {
            LIST_PUSH(arena, batch->common_arguments, argument);
        }
    }
    return take_pack_arguments(arena, &batch->common_arguments, &batch->pack);
}

static int run_jobs(Arena *arena, Batch *batch) {
    batch->window = ARENA_ARRAY(arena, JobOutcome, WINDOW_SIZE);
    batch->report = (BatchReport){
        .pack = batch->pack, .shows_progress = system_is_terminal(STREAM_ERRORS), .job_count = batch->file.job_count};
    Delivery *delivery = &batch->report.delivery;
    start_delivery(delivery, arena);
    batch->cache.store = &delivery->store;
    claim_input(&delivery->claims, (InputFile){batch->file.path, batch->file.identity}, &(JobOrigin){0});
    start_twin_cache(&batch->twins, TWIN_BUDGET);
    run_workers(batch);
    release_twin_cache(&batch->twins);
    assert(batch->report.reported_count == batch->file.job_count);
    arena_release(&batch->cache.arena);
    return finish_report(&batch->report);
}

int run_batch(const Invocation *invocation) {
    Arena arena = {.on_exhausted = end_without_memory};
    uint32_t processor_count = system_count_processors();
    Batch batch = {
        .program_name = invocation->program_name,
        .thread_count = processor_count < MOST_THREADS ? processor_count : MOST_THREADS,
        .shows_colour = system_shows_colour(STREAM_ERRORS),
        .cache = {.lock = PTHREAD_MUTEX_INITIALIZER, .arena = {.on_exhausted = end_without_memory}},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .window_moved = PTHREAD_COND_INITIALIZER,
    };
    int status = HLSLC_WRONG_USAGE;
    const char *problem = read_batch_arguments(&arena, &batch, invocation->arguments);
    if (problem == NULL) {
        problem = read_batch_file(&arena, batch.path, &batch.file);
        status = batch.file.path == NULL ? HLSLC_FAILURE : HLSLC_WRONG_USAGE;
    }
    if (problem == NULL)
        status = run_jobs(&arena, &batch);
    else
        system_print_error(problem);
    arena_release(&arena);
    return status;
}
