// Runs a random program by walking its tree.
#include <string.h>

#include "tests/random/program.h"

// Well below the number of turns after which lavapipe leaves a shader's loops.
enum { MOST_STEPS = 5000 };

// A value's leaves, or the numbers of a place's cells.
typedef struct Leaves {
    uint32_t at[MOST_LEAVES];
} Leaves;

typedef struct Machine {
    uint32_t *memory;
    const Cut *cuts;
    uint32_t checksum, steps;
    Leaves result;
    const RandomProgram *program;
    Trace *trace; // or NULL
    Visit *visit;
} Machine;

typedef enum Flow { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } Flow;

static Leaves evaluate(Machine *machine, const Term *term);
static Flow run_block(Machine *machine, const Block *block);

static void note_moment(Machine *machine) {
    const RandomProgram *program = machine->program;
    if (machine->visit != NULL)
        LIST_PUSH(program->arena, machine->visit->moments,
                  (Moment){machine->checksum,
                           arena_copy(program->arena, machine->memory, program->memory.count * sizeof(uint32_t))});
}

static void begin_visit(Machine *machine, const Step *step) {
    if (machine->trace == NULL)
        return;
    machine->visit = arena_copy(machine->program->arena, &(Visit){.step = step}, sizeof(Visit));
    LIST_PUSH(machine->program->arena, *machine->trace, machine->visit);
    note_moment(machine);
}

uint32_t convert_leaf(uint32_t value, Kind to) {
    return to == KIND_BOOL ? value != 0 : value;
}

uint32_t cut_value(Cut cut, uint32_t value) {
    uint32_t spare = (32 - cut.width) % 32;
    return cut.is_signed ? (uint32_t)((int32_t)(value << spare) >> spare) : value << spare >> spare;
}

static Leaves select_part(Machine *machine, const Term *term, Leaves whole) {
    const Shape *shape = term->operands[0]->shape;
    uint32_t first = 0;
    if (term->kind == TERM_ELEMENT)
        first = evaluate(machine, term->operands[1]).at[0] % shape->count * term->shape->leaves;
    for (uint32_t i = 0; term->kind == TERM_FIELD && i < term->values[0]; i++)
        first += shape->parts[i]->leaves;
    Leaves part = {0};
    for (uint32_t leaf = 0; leaf < term->shape->leaves; leaf++)
        part.at[leaf] = whole.at[term->kind == TERM_SWIZZLE ? term->values[leaf] : first + leaf];
    return part;
}

static uint32_t first_cell(const Machine *machine, const Cells *cells) {
    return cells->home == HOME_ALIAS || cells->home == HOME_OBJECT ? machine->memory[cells->first] : cells->first;
}

static Leaves cells_of(const Machine *machine, const Cells *cells) {
    Leaves place = {0};
    for (uint32_t leaf = 0; leaf < cells->shape->leaves; leaf++)
        place.at[leaf] = first_cell(machine, cells) + leaf;
    return place;
}

static Leaves locate(Machine *machine, const Term *term) {
    return term->kind == TERM_VARIABLE ? cells_of(machine, term->cells)
                                       : select_part(machine, term, locate(machine, term->operands[0]));
}

static Leaves load(const Machine *machine, Leaves place, const Shape *shape) {
    for (uint32_t leaf = 0; leaf < shape->leaves; leaf++)
        place.at[leaf] = machine->memory[place.at[leaf]];
    return place;
}

static void store(Machine *machine, Leaves place, const Shape *shape, Leaves value) {
    for (uint32_t leaf = 0; leaf < shape->leaves; leaf++)
        machine->memory[place.at[leaf]] = machine->trace != NULL && value.at[leaf] == NOT_YET_ASSIGNED
                                              ? NOT_YET_ASSIGNED
                                              : cut_value(machine->cuts[place.at[leaf]], value.at[leaf]);
}

// Arguments are copied in, and afterwards out, from left to right. An object is not copied.
static Leaves call(Machine *machine, const Term *term) {
    Cells *const *parameters = term->callee->parameters;
    Leaves places[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < term->operand_count; i++) {
        if (parameters[i]->transfer & TRANSFER_OUT)
            places[i] = locate(machine, term->operands[i]);
        Leaves value = (parameters[i]->home == HOME_OBJECT ? locate : evaluate)(machine, term->operands[i]);
        for (uint32_t leaf = 0; machine->trace != NULL && parameters[i]->transfer == TRANSFER_OUT && leaf < MOST_LEAVES;
             leaf++)
            value.at[leaf] = NOT_YET_ASSIGNED;
        if (parameters[i]->home != HOME_LOCAL)
            machine->memory[parameters[i]->first] = value.at[0];
        else
            store(machine, cells_of(machine, parameters[i]), parameters[i]->shape, value);
    }
    Visit *visit = machine->visit;
    run_block(machine, &term->callee->body);
    machine->visit = visit;
    note_moment(machine);
    for (uint32_t i = 0; i < term->operand_count; i++) {
        if (parameters[i]->transfer & TRANSFER_OUT)
            store(machine, places[i], parameters[i]->shape,
                  load(machine, cells_of(machine, parameters[i]), parameters[i]->shape));
        note_moment(machine);
    }
    return machine->result;
}

static uint32_t product_leaf(const Term *term, const Leaves *operands, uint32_t leaf) {
    const Shape *left = term->operands[0]->shape, *right = term->operands[1]->shape;
    uint32_t inner = right->count, sum = 0;
    for (uint32_t k = 0; k < inner; k++) {
        sum += operands[0].at[left->form == FORM_MATRIX ? leaf * inner + k : k] *
               operands[1].at[right->form == FORM_MATRIX ? k * term->shape->count + leaf : k];
    }
    return sum;
}

// Where a leaf lies in the integer that it shares with the bit-fields before it: those of its type, while they fit.
static uint32_t bit_offset_of(const Shape *shape, uint32_t leaf) {
    for (uint32_t part = 0, used = 0; shape->form >= FORM_ARRAY; part++) {
        const Shape *own = part_of(shape, part);
        uint32_t width = shape->form == FORM_STRUCT ? shape->widths[part] : 0;
        if (width == 0 || used + width > 32 || (part > 0 && own->kind != part_of(shape, part - 1)->kind))
            used = 0;
        if (leaf < own->leaves)
            return width != 0 ? used : bit_offset_of(own, leaf);
        used += width;
        leaf -= own->leaves;
    }
    return 0;
}

static uint32_t compute_leaf(const Term *term, const Leaves *operands, uint32_t leaf) {
    uint32_t set_count = 0, part = 0;
    switch (term->kind) {
    case TERM_CONSTANT: return term->values[leaf];
    case TERM_OPERATION:
        return term->operation->apply((uint32_t[]){operands[0].at[leaf], operands[1].at[leaf], operands[2].at[leaf]},
                                      term->operands[term->operand_count - 1]->shape->kind != KIND_UINT);
    case TERM_CONVERT: return convert_leaf(operands[0].at[leaf], term->shape->kind);
    case TERM_FILL:
        return convert_leaf(operands[0].at[0], leaf_kind(term->shape, leaf)) >> bit_offset_of(term->shape, leaf);
    case TERM_CONSTRUCT:
        for (; leaf >= term->operands[part]->shape->leaves; part++)
            leaf -= term->operands[part]->shape->leaves;
        return operands[part].at[leaf];
    case TERM_PRODUCT: return product_leaf(term, operands, leaf);
    case TERM_TRANSPOSE:
        return operands[0]
            .at[leaf % term->shape->parts[0]->count * term->shape->count + leaf / term->shape->parts[0]->count];
    default:
        for (uint32_t lane = 0; lane < term->operands[0]->shape->count; lane++)
            set_count += operands[0].at[lane];
        return term->kind == TERM_ANY ? set_count > 0 : set_count == term->operands[0]->shape->count;
    }
}

static Leaves evaluate(Machine *machine, const Term *term) {
    Leaves operands[MOST_OPERANDS] = {0}, result = {0};
    if (term->is_zeroed)
        return result;
    switch (term->kind) {
    case TERM_VARIABLE: return load(machine, cells_of(machine, term->cells), term->shape);
    case TERM_FIELD:
    case TERM_ELEMENT:
    case TERM_SWIZZLE: return select_part(machine, term, evaluate(machine, term->operands[0]));
    case TERM_CHOICE: return evaluate(machine, term->operands[evaluate(machine, term->operands[0]).at[0] ? 1 : 2]);
    case TERM_AND:
    case TERM_OR:
        result = evaluate(machine, term->operands[0]);
        return result.at[0] == (term->kind == TERM_AND) ? evaluate(machine, term->operands[1]) : result;
    case TERM_CALL: return call(machine, term);
    case TERM_BUFFER: return (Leaves){{first_cell(machine, term->cells)}};
    default:
        for (uint32_t i = 0; i < term->operand_count; i++)
            operands[i] = evaluate(machine, term->operands[i]);
        for (uint32_t leaf = 0; leaf < term->shape->leaves; leaf++)
            result.at[leaf] = compute_leaf(term, operands, leaf);
        return result;
    }
}

static void set_counter(Machine *machine, const Step *loop, uint32_t count) {
    machine->memory[loop->cells->first] = count;
    note_moment(machine);
}

static Flow run_loop(Machine *machine, const Step *step, uint32_t end) {
    for (uint32_t turn = 0;; turn++) {
        set_counter(machine, step, never_repeats(step) ? 0 : turn);
        if (step->kind == STEP_WHILE)
            set_counter(machine, step, turn + 1);
        if (turn >= end && (turn > 0 || step->kind != STEP_DO))
            return FLOW_ON;
        Flow flow = run_block(machine, &step->blocks[0]);
        if (flow == FLOW_BREAK || flow == FLOW_RETURN)
            return flow == FLOW_BREAK ? FLOW_ON : flow;
        begin_visit(machine, step);
    }
}

static Flow run_switch(Machine *machine, const Step *step, uint32_t selector) {
    for (uint32_t i = selector < step->block_count ? selector : step->default_block; i < step->block_count; i++) {
        Flow flow = run_block(machine, &step->blocks[i]);
        if (flow != FLOW_ON)
            return flow == FLOW_BREAK ? FLOW_ON : flow;
    }
    return FLOW_ON;
}

static uint32_t run_update(Machine *machine, const Step *step, uint32_t operand) {
    uint32_t cell = locate(machine, step->target).at[0], old = machine->memory[cell];
    machine->memory[cell] = cut_value(machine->cuts[cell], step->update->apply(old, operand));
    return step->update->gives_old_value ? old : machine->memory[cell];
}

static Flow run_step(Machine *machine, const Step *step) {
    begin_visit(machine, step);
    Leaves value = step->value != NULL ? evaluate(machine, step->value) : (Leaves){0};
    switch (step->kind) {
    case STEP_DECLARE: store(machine, cells_of(machine, step->cells), step->cells->shape, value); return FLOW_ON;
    case STEP_ASSIGN:
    case STEP_ADD:
        for (uint32_t leaf = 0; step->kind == STEP_ADD && leaf < step->target->shape->leaves; leaf++)
            value.at[leaf] += evaluate(machine, step->target).at[leaf];
        store(machine, locate(machine, step->target), step->target->shape, value);
        return FLOW_ON;
    case STEP_UPDATE: value.at[0] = run_update(machine, step, value.at[0]); // fall through
    case STEP_OBSERVE:
        for (uint32_t leaf = 0; leaf < step->value->shape->leaves; leaf++)
            machine->checksum = machine->checksum * 31 + value.at[leaf];
        return FLOW_ON;
    case STEP_IF: return run_block(machine, &step->blocks[!value.at[0]]);
    case STEP_SWITCH: return run_switch(machine, step, value.at[0]);
    case STEP_BREAK: return FLOW_BREAK;
    case STEP_CONTINUE: return FLOW_CONTINUE;
    case STEP_RETURN: machine->result = value; return FLOW_RETURN;
    default: return run_loop(machine, step, value.at[0]);
    }
}

static Flow run_block(Machine *machine, const Block *block) {
    FOR_EACH(step, *block) {
        Flow flow = ++machine->steps > MOST_STEPS ? FLOW_RETURN
                    : (*step)->is_removed         ? FLOW_ON
                                                  : run_step(machine, *step);
        if ((*step)->block_count == 0 && !(*step)->is_removed)
            note_moment(machine);
        if (flow != FLOW_ON)
            return flow;
    }
    return FLOW_ON;
}

Outcome trace_program(const RandomProgram *program, Trace *trace) {
    Machine machine = {.program = program,
                       .trace = trace,
                       .cuts = program->cuts.items,
                       .memory =
                           arena_copy(program->arena, program->memory.items, program->memory.count * sizeof(uint32_t))};
    run_block(&machine, &LIST_LAST(program->routines)->body);
    return (Outcome){machine.steps <= MOST_STEPS, machine.checksum, machine.memory};
}

Outcome evaluate_program(const RandomProgram *program) {
    return trace_program(program, NULL);
}
