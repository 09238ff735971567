// The programs of program.h under a debugger. At each stop, all that it shows must be as the evaluator has it in one
// visit to that line. Without optimization it must show every variable, and the visit must be the current one.
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <sys/mman.h>

#include "tests/random/interpreter/debugger.h"
#include "tests/random/program_trials.h"
#include "tests/support/stripped.h"

#define DEBUG_FLAG "-fspv-debug=vulkan-with-source"

typedef LIST(const Cells *) CellsList;

// A line that begins a step.
typedef struct Line {
    const Routine *routine;
    CellsList visible; // locals and parameters, before the step
    const Cells *own;  // that the step declares, or NULL
    LIST(const Visit *) visits;
    uint32_t last_match;
} Line;

// Of the variables that are in scope at the stops.
typedef struct Tally {
    uint64_t in_scope, shown_whole, shown_in_part;
} Tally;

typedef struct Judge {
    const RandomProgram *program;
    const char *source;
    const Run *run;
    bool is_optimized, must_show_all;
    Line *lines;
    uint32_t line_count;
    Tally tally;
} Judge;

static Tally *tally_at_default_level; // shared with the processes of the trials

static uint32_t line_at(const char *source, size_t offset) {
    uint32_t line = 1;
    for (const char *at = source; (at = memchr(at, '\n', (size_t)(source + offset - at))) != NULL; at++)
        line++;
    return line;
}

static CellsList with_cells(Arena *arena, CellsList list, const Cells *cells) {
    list.capacity = list.count; // so that the longer list is a copy
    LIST_PUSH(arena, list, cells);
    return list;
}

static void survey_block(Judge *judge, const Routine *routine, const Block *block, CellsList visible) {
    FOR_EACH(each, *block) {
        Step *step = *each;
        if (step->is_removed)
            continue;
        step->line = line_at(judge->source, step->printed_at);
        Line *line = &judge->lines[step->line];
        *line = (Line){routine, visible, .own = step->cells};
        CellsList inner = step->cells != NULL ? with_cells(judge->program->arena, visible, step->cells) : visible;
        for (uint32_t i = 0; i < step->block_count; i++)
            survey_block(judge, routine, &step->blocks[i], inner);
        visible = step->kind == STEP_FOR ? visible : inner;
    }
}

static void survey_program(Judge *judge, const Trace *trace) {
    Arena *arena = judge->program->arena;
    judge->line_count = line_at(judge->source, strlen(judge->source)) + 1;
    judge->lines = ARENA_ARRAY(arena, Line, judge->line_count);
    FOR_EACH(routine, judge->program->routines) {
        CellsList parameters = {0};
        for (uint32_t i = 0; i < (*routine)->parameter_count; i++) {
            if ((*routine)->parameters[i]->home != HOME_ALIAS)
                parameters = with_cells(arena, parameters, (*routine)->parameters[i]);
        }
        survey_block(judge, *routine, &(*routine)->body, parameters);
    }
    FOR_EACH(visit, *trace)
        LIST_PUSH(arena, judge->lines[(*visit)->step->line].visits, *visit);
}

static const Cells *find_cells(const Cells *const *list, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(list[i]->name, name) == 0)
            return list[i];
    }
    return NULL;
}

// NULL for what the evaluator does not have, and for what a reader that follows execution has from an earlier turn.
static const Cells *cells_of(const Judge *judge, const Stop *stop, const ShownVariable *variable) {
    const Line *line = &judge->lines[stop->line];
    const Cells *cells =
        find_cells((const Cells *const *)judge->program->globals.items, judge->program->globals.count, variable->name);
    if (cells == NULL)
        cells = find_cells(line->visible.items, line->visible.count, variable->name);
    bool is_own = cells == NULL && stop->reading == BY_POSITION && line->own != NULL &&
                  strcmp(line->own->name, variable->name) == 0;
    return is_own ? line->own : cells;
}

static uint32_t expected_leaf(const Cells *cells, const Moment *moment, uint32_t leaf) {
    return moment->memory[(cells->home == HOME_OBJECT ? moment->memory[cells->first] : cells->first) + leaf];
}

// At any moment of the visit.
static bool has_leaf(const Visit *visit, const Cells *cells, uint32_t leaf, uint32_t value) {
    FOR_EACH(moment, visit->moments) {
        if (expected_leaf(cells, moment, leaf) == value || expected_leaf(cells, moment, leaf) == NOT_YET_ASSIGNED)
            return true;
    }
    return false;
}

static bool is_current(const Judge *judge, const Visit *visit) {
    FOR_EACH(moment, visit->moments) {
        if (moment->checksum == judge->run->resources[0].words[0].bits)
            return true;
    }
    return false;
}

// The first that differs, or NULL.
static const ShownVariable *compare_with_visit(const Stop *stop, const Cells *const *cells, const Visit *visit) {
    for (uint32_t i = 0; i < stop->variables.count; i++) {
        const ShownVariable *variable = &stop->variables.items[i];
        if (cells[i] != NULL && variable->leaves.count != cells[i]->shape->leaves)
            return variable;
        for (uint32_t leaf = 0; cells[i] != NULL && leaf < variable->leaves.count; leaf++) {
            ShownLeaf shown = variable->leaves.items[leaf];
            if (shown.is_known && !has_leaf(visit, cells[i], leaf, shown.value))
                return variable;
        }
    }
    return NULL;
}

// A function that refers to a part of a global must be inlined, and then nothing need compute that part's address.
static bool may_lack_address(const Stop *stop, const Cells *cells) {
    return stop->functions.count > 1 && (cells->home == HOME_OBJECT || (cells->transfer & TRANSFER_OUT) != 0);
}

static const char *count_shown(Judge *judge, const Stop *stop, const Cells *cells, const Visit *visit) {
    uint32_t known = 0, unassigned = 0;
    bool may_be_withheld = !judge->must_show_all || may_lack_address(stop, cells);
    FOR_EACH(variable, stop->variables) {
        may_be_withheld |= variable->may_have_other_signs && strcmp(variable->name, cells->name) == 0;
        for (uint32_t leaf = 0; strcmp(variable->name, cells->name) == 0 && leaf < variable->leaves.count; leaf++) {
            known += variable->leaves.items[leaf].is_known;
            unassigned += !variable->leaves.items[leaf].is_known &&
                          expected_leaf(cells, visit->moments.items, leaf) == NOT_YET_ASSIGNED;
        }
    }
    bool is_whole = known + unassigned == cells->shape->leaves;
    judge->tally.in_scope++;
    judge->tally.shown_whole += is_whole;
    judge->tally.shown_in_part += !is_whole && known > 0;
    return is_whole || may_be_withheld
               ? NULL
               : arena_format(judge->program->arena, "line %u does not show all of %s", stop->line, cells->name);
}

static const char *judge_stop(void *owner, const Stop *stop) {
    Judge *judge = owner;
    Arena *arena = judge->program->arena;
    if (stop->line >= judge->line_count)
        return "a line lies beyond the source";
    Line *line = &judge->lines[stop->line];
    if (line->routine == NULL)
        return NULL;
    if (strstr(stop->functions.items[0], line->routine->name) == NULL)
        return arena_format(arena, "line %u is said to be in %s", stop->line, stop->functions.items[0]);
    const Cells **cells = ARENA_ARRAY(arena, const Cells *, stop->variables.count);
    for (uint32_t i = 0; i < stop->variables.count; i++)
        cells[i] = cells_of(judge, stop, &stop->variables.items[i]);
    const ShownVariable *wrong = NULL;
    for (uint32_t tried = 0; tried < line->visits.count; tried++) {
        uint32_t index = (line->last_match + tried) % line->visits.count;
        const Visit *visit = line->visits.items[index];
        if (!judge->is_optimized && !is_current(judge, visit))
            continue;
        const ShownVariable *differing = compare_with_visit(stop, cells, visit);
        wrong = differing > wrong ? differing : wrong;
        if (differing != NULL)
            continue;
        line->last_match = index;
        const char *problem = NULL;
        for (uint32_t i = 0; problem == NULL && i < line->visible.count; i++)
            problem = count_shown(judge, stop, line->visible.items[i], visit);
        return problem;
    }
    return wrong == NULL ? arena_format(arena, "line %u is stopped at, but the program is not there", stop->line)
                         : arena_format(arena, "line %u shows a wrong value of %s, read by %s", stop->line, wrong->name,
                                        stop->reading == BY_POSITION ? "position" : "execution");
}

static const char *compare_with_plain(Trial trial, const char *source, ModuleWords described) {
    hlslc_result *result = try_compile(trial.flags + strlen(DEBUG_FLAG), source);
    ModuleWords plain;
    plain.words = hlslc_result_spirv(result, &plain.count);
    bool is_same = plain.count > 0 && find_change_by_debug_information(plain, described) == 0;
    hlslc_result_free(result);
    return is_same ? NULL : "debug information has changed the code";
}

// Legalization then promotes the variables of the function, and removes what is unused.
static bool chooses_buffers(const RandomProgram *program) {
    FOR_EACH(term, program->terms) {
        for (uint32_t i = 0; (*term)->kind == TERM_CALL && i < (*term)->operand_count; i++) {
            if ((*term)->callee->parameters[i]->home == HOME_ALIAS && (*term)->operands[i]->kind == TERM_CHOICE)
                return true;
        }
    }
    return false;
}

static const char *find_difference(Trial trial, const char *source, const hlslc_result *result) {
    const RandomProgram *program = trial.program;
    Trace trace = {0};
    if (!trace_program(program, &trace).is_finished) // the reducer has dropped an exit
        return NULL;
    ModuleWords module;
    module.words = hlslc_result_spirv(result, &module.count);
    Words buffers[BINDING_COUNT];
    pack_buffers(program, (Outcome){.memory = program->memory.items}, buffers);
    Run run = run_for(program, buffers);
    Judge judge = {program, source, &run, .is_optimized = trial.is_optimized,
                   .must_show_all = !trial.is_optimized && !chooses_buffers(program)};
    survey_program(&judge, &trace);
    const char *problem = debug_module(program->arena, module.words, module.count, &run, judge_stop, &judge);
    if (strstr(trial.flags, "-O3") != NULL) {
        tally_at_default_level->in_scope += judge.tally.in_scope;
        tally_at_default_level->shown_whole += judge.tally.shown_whole;
        tally_at_default_level->shown_in_part += judge.tally.shown_in_part;
    }
    return problem != NULL ? problem : compare_with_plain(trial, source, module);
}

static const char *choose_flags(const void *subject, uint64_t *random) {
    const RandomProgram *program = subject;
    const char *extra = random_below(random, 4) == 0 ? "--inline=always" : "";
    return arena_format(program->arena, DEBUG_FLAG " %s %s", choose_target_flags(program, random), extra);
}

Test(debugging, no_variable_shows_a_wrong_value) {
    enum { USUAL_SEEDS = 50, LEAST_PERCENT_SHOWN = 50 };
    Tally *tally = tally_at_default_level =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert(tally != MAP_FAILED);
    expect_right_modules_for(
        &(Family){generate_subject, print_subject, choose_flags, list_drops_of_subject, find_difference}, USUAL_SEEDS);
    double percent = 100.0 / (double)tally->in_scope;
    (void)printf("At -O3, of %llu variables in scope at a stop, %.1f%% are shown whole and %.1f%% in part\n",
                 (unsigned long long)tally->in_scope, (double)tally->shown_whole * percent,
                 (double)tally->shown_in_part * percent);
    cr_expect((double)tally->shown_whole * percent >= LEAST_PERCENT_SHOWN);
    munmap(tally, sizeof *tally);
}
