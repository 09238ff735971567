// Chooses the checkpoint that a job starts from, and decides where a new one pays.
#include "driver/program/checkpoints.h"

#include "sema/sema.h"

enum {
    FEWEST_REPEATED_RUNS = 16,
    PARTS_OF_BUDGET = 4, // the names and the trail may take one, and beyond that all is forgotten
    MOST_IMAGES = 8,     // a new one then takes an old one's memory, and fresh pages are most of its cost
};

typedef struct Checkpoint {
    const TokenRun *run;
    uint32_t repeated_runs; // that it would have spared
    // Of its image. Each makes it wait longer, or jobs that take turns would only push each other out.
    uint32_t drop_count;
    bool has_failed;
    bool is_saved; // the members below are set
    FrontEnd front_end;
    ArenaImage image;
    struct Checkpoint *next_saved;
} Checkpoint;

// One job's use of the checkpoints.
typedef struct Visit {
    Checkpoints *checkpoints;
    Context *context;
    TrailWalk *walk;
} Visit;

// ---- The images

static void put_first(Checkpoints *checkpoints, Checkpoint *checkpoint) {
    for (Checkpoint **link = &checkpoints->saved; *link != NULL; link = &(*link)->next_saved) {
        if (*link == checkpoint) {
            *link = checkpoint->next_saved;
            break;
        }
    }
    checkpoint->next_saved = checkpoints->saved;
    checkpoints->saved = checkpoint;
}

// Keeps the most recently used, as far as they fit.
static void drop_images(Checkpoints *checkpoints, uint32_t kept_count, size_t kept_size) {
    Checkpoint **link = &checkpoints->saved;
    for (; *link != NULL && kept_count > 0 && (*link)->image.size <= kept_size; link = &(*link)->next_saved) {
        kept_count--;
        kept_size -= (*link)->image.size;
    }
    while (*link != NULL) {
        Checkpoint *dropped = *link;
        *link = dropped->next_saved;
        arena_release_image(&dropped->image);
        *dropped = (Checkpoint){.run = dropped->run, .drop_count = dropped->drop_count + 1};
    }
}

// ---- Restoring

// NULL if there is none.
static Checkpoint *find_checkpoint(const Context *context, const TokenRun *last) {
    for (const TokenRun *run = last->previous; run != NULL; run = run->previous) {
        Checkpoint *checkpoint = run->owner_data;
        // An error changes what the checker goes on to report.
        if (checkpoint != NULL && checkpoint->is_saved &&
            !has_warning_as_error(context, checkpoint->front_end.held_warnings))
            return checkpoint;
    }
    return NULL;
}

static FrontEnd start_at(const Visit *visit, Checkpoint *checkpoint) {
    Arena *trees = &visit->checkpoints->trees;
    if (checkpoint == NULL) {
        arena_reset(trees);
        Parser *parser = start_parser_on(visit->walk, trees);
        return (FrontEnd){.parser = parser, .checker = start_checker(visit->context, unit_so_far(parser))};
    }
    put_first(visit->checkpoints, checkpoint);
    arena_restore(trees, &checkpoint->image);
    resume_parser(checkpoint->front_end.parser, visit->walk, checkpoint->run);
    resume_checker(checkpoint->front_end.checker, visit->context);
    return checkpoint->front_end;
}

// ---- Saving

// NULL unless one is due. It would stand at the last end of a declaration that this job shares with an earlier one.
static Checkpoint *plan_checkpoint(Checkpoints *checkpoints, TokenRun *last, const Checkpoint *start) {
    uint32_t start_depth = start != NULL ? start->run->depth : 0;
    TokenRun *run = last->previous;
    while (run->depth > start_depth && !run->ends_declaration)
        run = run->previous;
    if (run->depth == start_depth)
        return NULL;
    if (run->owner_data == NULL)
        run->owner_data = arena_copy(&checkpoints->arena, &(Checkpoint){.run = run}, sizeof(Checkpoint));
    Checkpoint *checkpoint = run->owner_data;
    checkpoint->repeated_runs += run->depth - start_depth;
    // An image holds all runs from the start. Jobs must have lost as many here, or too many images are never used.
    bool pays = checkpoint->repeated_runs >= FEWEST_REPEATED_RUNS &&
                checkpoint->repeated_runs / (checkpoint->drop_count + 1) >= run->depth;
    return pays && !checkpoint->is_saved && !checkpoint->has_failed ? checkpoint : NULL;
}

static void check_until_fatal_error(Context *context, const FrontEnd *front_end) {
    jmp_buf outer;
    memcpy(outer, context->escape, sizeof outer);
    if (setjmp(context->escape) == 0)
        check_new_declarations(front_end->checker, unit_so_far(front_end->parser));
    memcpy(context->escape, outer, sizeof outer);
}

// They lie outside the image, since they decide whether it is restored.
static DiagnosticList join_warnings(Arena *arena, DiagnosticList kept, DiagnosticList added) {
    kept.capacity = kept.count; // an earlier checkpoint has the same items
    FOR_EACH(warning, added) {
        LIST_PUSH(arena, kept, *warning);
        LIST_LAST(kept).message = arena_copy_text(arena, warning->message, strlen(warning->message));
    }
    return kept;
}

// A single run checks nothing until it has parsed all, so this reports nothing yet. Returns false if there are errors.
static bool check_in_silence(const Visit *visit, FrontEnd *front_end) {
    Context *context = visit->context;
    Diagnostics outer = context->diagnostics;
    context->diagnostics = (Diagnostics){.holds_warnings = true};
    check_until_fatal_error(context, front_end);
    Diagnostics held = context->diagnostics;
    context->diagnostics = outer;
    if (held.error_count == 0)
        front_end->held_warnings = join_warnings(&visit->checkpoints->arena, front_end->held_warnings, held.list);
    return held.error_count == 0;
}

// Returns false if the front end is of no use afterwards.
static bool save_checkpoint(const Visit *visit, Checkpoint *checkpoint, FrontEnd *front_end) {
    parse_up_to(front_end->parser, checkpoint->run);
    checkpoint->has_failed = !check_in_silence(visit, front_end);
    if (checkpoint->has_failed)
        return false;
    suspend_parser(front_end->parser);
    Checkpoints *checkpoints = visit->checkpoints;
    size_t size = arena_size(&checkpoints->trees), room = checkpoints->budget - checkpoints->budget / PARTS_OF_BUDGET;
    if (size <= room) {
        drop_images(checkpoints, MOST_IMAGES - 1, room - size);
        checkpoint->is_saved = arena_save(&checkpoints->trees, &checkpoint->image);
    }
    checkpoint->front_end = *front_end;
    checkpoint->has_failed = !checkpoint->is_saved;
    if (checkpoint->is_saved)
        put_first(checkpoints, checkpoint);
    return true;
}

// ---- Jobs

static Arena *lend_arena(Arena *arena, const Context *context) {
    arena->on_exhausted = context->arena->on_exhausted;
    arena->owner = context->arena->owner;
    return arena;
}

FrontEnd start_from_checkpoint(Checkpoints *checkpoints, Context *context, const FileReader *reader) {
    assert(context->names.count == 0);
    context->names = checkpoints->names;
    context->name_arena = checkpoints->trail.arena = lend_arena(&checkpoints->arena, context);
    context->type_arena = lend_arena(&checkpoints->trees, context);

    TokenRun *last = NULL;
    Visit visit = {checkpoints, context, follow_trail(&checkpoints->trail, context, reader, &last)};
    Checkpoint *start = find_checkpoint(context, last);
    Checkpoint *due = plan_checkpoint(checkpoints, last, start);
    FrontEnd front_end = start_at(&visit, start);
    return due == NULL || save_checkpoint(&visit, due, &front_end) ? front_end : start_at(&visit, start);
}

void leave_checkpoints(Checkpoints *checkpoints, Context *context) {
    if (context == NULL || context->name_arena != &checkpoints->arena)
        return;
    forget_words(context);
    checkpoints->names = context->names;
    // A job that failed may have taken the last of the memory.
    if (has_errors(context) || arena_size(&checkpoints->trees) > checkpoints->budget) {
        arena_reset(&checkpoints->trees);
        arena_trim(&checkpoints->trees);
    }
    if (arena_size(&checkpoints->arena) > checkpoints->budget / PARTS_OF_BUDGET)
        release_checkpoints(checkpoints);
}

void release_checkpoints(Checkpoints *checkpoints) {
    drop_images(checkpoints, 0, 0);
    arena_release(&checkpoints->trees);
    arena_release(&checkpoints->arena);
    *checkpoints = (Checkpoints){.budget = checkpoints->budget};
}
