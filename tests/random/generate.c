// Generates types, variables, statements and functions.
#include "tests/random/generator.h"

Kind leaf_kind(const Shape *shape, uint32_t leaf) {
    for (uint32_t part = 0; shape->form >= FORM_ARRAY; part++) {
        if (leaf < part_of(shape, part)->leaves)
            return leaf_kind(part_of(shape, part), leaf);
        leaf -= part_of(shape, part)->leaves;
    }
    return shape->kind;
}

static const char *new_name(Generator *generator, const char *prefix) {
    return arena_format(generator->arena, "%s%u", prefix, generator->name_count++);
}

static Shape *copy_shape(Generator *generator, Shape shape) {
    return arena_copy(generator->arena, &shape, sizeof shape);
}

static void create_basic_shapes(Generator *generator) {
    static const char *const names[] = {"int", "uint", "float", "bool"};
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (uint32_t lanes = 1; lanes <= 4; lanes++) {
            const char *name = lanes == 1 ? names[kind] : arena_format(generator->arena, "%s%u", names[kind], lanes);
            generator->vectors[kind][lanes] = copy_shape(
                generator, (Shape){FORM_VECTOR, kind, lanes, lanes, {generator->vectors[kind][1]}, .name = name});
        }
    }
    for (uint32_t rows = 2; rows <= 4; rows++) {
        for (uint32_t columns = 2; columns <= 4; columns++)
            generator->matrices[rows][columns] =
                copy_shape(generator, (Shape){FORM_MATRIX,
                                              KIND_FLOAT,
                                              rows,
                                              rows * columns,
                                              {generator->vectors[KIND_FLOAT][columns]},
                                              .name = arena_format(generator->arena, "float%ux%u", rows, columns)});
    }
}

static const Shape *random_shape(Generator *generator, uint32_t most_leaves) {
    const RandomProgram *program = generator->program;
    for (;;) {
        uint32_t form = below(generator, 10), rows = 2 + below(generator, 3), kind = below(generator, 7) % KIND_COUNT;
        const Shape *shape = generator->vectors[kind][one_in(generator, 2) ? 1 : rows];
        if (form == 0)
            shape = generator->matrices[rows][2 + below(generator, 3)];
        else if (form <= 3 && program->named_shapes.count > 0)
            shape = program->named_shapes.items[below(generator, program->named_shapes.count)];
        if (shape->leaves <= most_leaves)
            return shape;
    }
}

static const Shape *add_named_shape(Generator *generator, Form form, uint32_t most_leaves) {
    Shape *shape = copy_shape(
        generator, (Shape){.form = form, .count = 1 + below(generator, 4), .name = new_name(generator, "T")});
    for (uint32_t i = 0; i < shape->count; i++) {
        if (i == 0 || form == FORM_STRUCT)
            shape->parts[i] = random_shape(generator, most_leaves / shape->count);
        if (form == FORM_STRUCT && shape->parts[i]->form == FORM_MATRIX && one_in(generator, 2)) {
            Shape *turned = copy_shape(generator, *shape->parts[i]);
            turned->is_row_major = true;
            shape->parts[i] = turned;
        }
        shape->leaves += part_of(shape, i)->leaves;
    }
    shape->is_derived = form == FORM_STRUCT && shape->parts[0]->form == FORM_STRUCT && !one_in(generator, 3);
    LIST_PUSH(generator->arena, generator->program->named_shapes, shape);
    return shape;
}

// Integers, most of them bit-fields, perhaps after a base.
static const Shape *add_packed_shape(Generator *generator) {
    const Shape *base = random_shape(generator, MOST_LEAVES / 2);
    Shape *shape = copy_shape(generator, (Shape){.form = FORM_STRUCT,
                                                 .count = 2 + below(generator, 3),
                                                 .name = new_name(generator, "T"),
                                                 .is_derived = base->form == FORM_STRUCT});
    for (uint32_t i = 0; i < shape->count; i++) {
        bool is_base = i == 0 && shape->is_derived;
        shape->parts[i] = is_base ? base : generator->vectors[below(generator, 2)][1];
        shape->widths[i] = is_base || one_in(generator, 6) ? 0 : 1 + below(generator, one_in(generator, 3) ? 32 : 8);
        shape->leaves += shape->parts[i]->leaves;
    }
    LIST_PUSH(generator->arena, generator->program->named_shapes, shape);
    return shape;
}

static void add_cells(Generator *generator, const Shape *shape, uint32_t width) {
    for (uint32_t i = 0; shape->form >= FORM_ARRAY && i < shape->count; i++)
        add_cells(generator, part_of(shape, i), shape->form == FORM_STRUCT ? shape->widths[i] : 0);
    for (uint32_t leaf = 0; shape->form < FORM_ARRAY && leaf < shape->leaves; leaf++) {
        Cut cut = {width, shape->kind == KIND_INT};
        LIST_PUSH(generator->arena, generator->program->cuts, cut);
        LIST_PUSH(generator->arena, generator->program->memory, cut_value(cut, random_leaf(generator, shape->kind)));
    }
}

static Cells *new_cells(Generator *generator, const Shape *shape, Home home) {
    RandomProgram *program = generator->program;
    Cells *cells = ARENA_NEW(generator->arena, Cells);
    *cells = (Cells){.name = new_name(generator, "v"), .shape = shape, .first = program->memory.count, .home = home};
    add_cells(generator, shape, 0);
    return cells;
}

static Cells *add_global(Generator *generator, const Shape *shape, Home home) {
    Cells *cells = new_cells(generator, shape, home);
    cells->is_read_only = home == HOME_UNIFORM || (home == HOME_STATIC && one_in(generator, 4));
    LIST_PUSH(generator->arena, generator->program->globals, cells);
    LIST_PUSH(generator->arena, generator->visible, cells);
    return cells;
}

static void add_buffer(Generator *generator, const Shape *shape, uint32_t binding) {
    RandomProgram *program = generator->program;
    program->buffers[binding] = add_global(generator, shape, binding == UNIFORM_BINDING ? HOME_UNIFORM : HOME_STORAGE);
    program->buffers[binding]->binding = binding;
    if (has_straddling_vector(program, program->buffers[binding]))
        program->packing = PACKING_GL;
}

// A long array of small numbers, whose first column may hold only one. It is only ever indexed.
static void add_table(Generator *generator) {
    const Shape *integers = generator->vectors[below(generator, 2)][1 + below(generator, 5) / 3];
    const Shape *row = one_in(generator, 2) ? integers : add_named_shape(generator, FORM_STRUCT, 16);
    uint32_t count = MOST_LEAVES / row->leaves - below(generator, MOST_LEAVES / row->leaves / 2);
    Shape *shape = copy_shape(
        generator, (Shape){FORM_ARRAY, KIND_INT, count, count * row->leaves, {row}, .name = new_name(generator, "T")});
    Cells *table = add_global(generator, shape, row != integers && one_in(generator, 3) ? HOME_SHARED : HOME_STATIC);
    table->is_read_only = table->home == HOME_STATIC && !one_in(generator, 4);
    generator->table = table;
    generator->visible.count--;
    uint32_t *leaves = generator->program->memory.items + table->first;
    uint32_t range = 2u << below(generator, 6), lowest = one_in(generator, 3) ? 0 - range / 2 : 0;
    bool repeats = row->leaves > 1 && one_in(generator, 2);
    for (uint32_t i = 0; i < shape->leaves; i++) {
        leaves[i] = repeats && i > 0 && i % row->leaves == 0
                        ? leaves[0]
                        : convert_leaf(lowest + below(generator, range), leaf_kind(shape, i));
    }
    if (repeats && range <= 8) // all but the last
        leaves[shape->leaves - row->leaves] = leaves[0] == 0;
}

// ---- Statements

static Step *add_step(Generator *generator, Block *block, StepKind kind, Term *value) {
    Step *step = ARENA_NEW(generator->arena, Step);
    *step = (Step){.kind = kind, .value = value, .hint = ""};
    LIST_PUSH(generator->arena, *block, step);
    return step;
}

static Step *add_optional_step(Generator *generator, Block *block, StepKind kind, Term *value) {
    Step *step = add_step(generator, block, kind, value);
    LIST_PUSH(generator->arena, generator->program->steps, step);
    return step;
}

static void add_declaration(Generator *generator, Block *block) {
    Term *value = one_in(generator, 2) ? random_call(generator) : NULL;
    if (value == NULL) {
        const Shape *shape = random_shape(generator, MOST_LEAVES);
        value = random_value(generator, shape, below(generator, 4));
    }
    Step *step = add_optional_step(generator, block, STEP_DECLARE, value);
    step->cells = new_cells(generator, value->shape, HOME_LOCAL);
    LIST_PUSH(generator->arena, generator->visible, step->cells);
}

static void add_assignment(Generator *generator, Block *block) {
    bool writes_table = generator->table != NULL && !generator->table->is_read_only && one_in(generator, 6);
    Term *target = writes_table ? random_table_entry(generator) : random_target(generator, NULL);
    if (target == NULL)
        return;
    bool adds = target->shape->form == FORM_VECTOR && target->shape->kind <= KIND_UINT && one_in(generator, 3);
    add_optional_step(generator, block, adds ? STEP_ADD : STEP_ASSIGN,
                      random_value(generator, target->shape, below(generator, 4)))
        ->target = target;
}

static void add_update(Generator *generator, Block *block) {
    Term *target = random_integer_target(generator);
    if (target == NULL)
        return;
    Step *step = add_optional_step(generator, block, STEP_UPDATE, random_value(generator, target->shape, 1));
    step->target = target;
    step->update = &updates[below(generator, update_count)];
}

static void add_observation(Generator *generator, Block *block) {
    const Shape *const *vectors = generator->vectors[below(generator, KIND_COUNT)];
    const Shape *shape = vectors[1 + below(generator, 4)];
    bool reads_table = generator->table != NULL && one_in(generator, 5);
    add_optional_step(generator, block, STEP_OBSERVE,
                      reads_table ? random_table_entry(generator)
                                  : random_value(generator, shape, below(generator, 3)));
}

static void observe_part(Generator *generator, Block *block, const Cells *cells) {
    add_optional_step(generator, block, STEP_OBSERVE, random_vector_in(generator, variable_term(generator, cells)));
}

// Keeps a place's value elsewhere and then changes the place, so that the load must not move past the store.
static void add_exchange(Generator *generator, Block *block) {
    Term *place = random_target(generator, NULL);
    if (place == NULL)
        return;
    Term *keeper = one_in(generator, 2) ? random_target(generator, place->shape) : NULL;
    Step *keeping = add_optional_step(generator, block, keeper != NULL ? STEP_ASSIGN : STEP_DECLARE, place);
    keeping->target = keeper;
    Term *part = random_vector_in(generator, place);
    add_optional_step(generator, block, STEP_ASSIGN, random_value(generator, part->shape, 1))->target = part;
    if (keeper == NULL) {
        keeping->cells = new_cells(generator, place->shape, HOME_LOCAL);
        observe_part(generator, block, keeping->cells);
    }
}

static void add_return(Generator *generator, Block *block, bool is_optional) {
    const Shape *result = generator->routine->result;
    (is_optional ? add_optional_step : add_step)(generator, block, STEP_RETURN,
                                                 result != NULL ? random_value(generator, result, 2) : NULL);
}

static void add_exit(Generator *generator, Block *block) {
    if (generator->loop_depth > 0 && one_in(generator, 3))
        add_optional_step(generator, block, STEP_CONTINUE, NULL);
    else if (generator->loop_depth + generator->switch_depth > 0 && !one_in(generator, 4))
        add_optional_step(generator, block, STEP_BREAK, NULL);
    else if (generator->routine->result != NULL || one_in(generator, 6))
        add_return(generator, block, true);
}

static void fill_block(Generator *generator, Block *block, uint32_t count, uint32_t depth);

// One block in `exit_chances` ends in an exit.
static void fill_inner_block(Generator *generator, Block *block, uint32_t depth, uint32_t exit_chances) {
    uint32_t visible = generator->visible.count;
    fill_block(generator, block, below(generator, 4), depth + 1);
    if (one_in(generator, exit_chances))
        add_exit(generator, block);
    generator->visible.count = visible;
}

static Mark current_mark(const Generator *generator, uint32_t depth) {
    return (Mark){generator->random, depth, generator->visible.count, LIST_LAST(generator->visible)};
}

static void add_echo(Generator *generator, Block *block, Mark mark) {
    if (generator->is_echoing || mark.visible_count > generator->visible.count ||
        generator->visible.items[mark.visible_count - 1] != mark.last_visible)
        return;
    Generator echo = *generator;
    echo.is_echoing = true;
    echo.echo_noise = below(generator, 4);
    echo.random = mark.random;
    echo.steps_left = 8;
    echo.visible.count = echo.visible.capacity = mark.visible_count; // so that it grows in a copy
    fill_block(&echo, block, 1, mark.depth);
    generator->noise = echo.noise;
    generator->name_count = echo.name_count;
}

// Each block gets an echo of one new statement.
static void add_to_each_block(Generator *generator, Step *step, uint32_t depth) {
    Mark mark = current_mark(generator, depth + 2);
    mark.random ^= below(generator, UINT32_MAX);
    for (uint32_t i = 0; i < step->block_count; i++)
        add_echo(generator, &step->blocks[i], mark);
}

static void add_if(Generator *generator, Block *block, uint32_t depth) {
    static const char *const hints[] = {"", "", "", "", "[branch] ", "[flatten] "};
    Step *step = add_optional_step(generator, block, STEP_IF, random_condition(generator));
    step->hint = hints[below(generator, COUNT_OF(hints))];
    step->block_count = 1 + below(generator, 2);
    if (one_in(generator, 6))
        add_to_each_block(generator, step, depth);
    for (uint32_t i = 0; i < step->block_count; i++)
        fill_inner_block(generator, &step->blocks[i], depth, 3);
    if (one_in(generator, 6))
        add_to_each_block(generator, step, depth);
}

// A chain of `else if` that compares a value, mostly the same, with constants.
static void add_ladder(Generator *generator, Block *block, uint32_t depth) {
    Step *declaration = add_optional_step(generator, block, STEP_DECLARE, random_count(generator));
    declaration->cells = new_cells(generator, declaration->value->shape, HOME_LOCAL);
    Term *value = variable_term(generator, declaration->cells);
    for (uint32_t count = 2 + below(generator, 3); count > 0; count--) {
        Step *step =
            add_optional_step(generator, block, STEP_IF, equals_constant(generator, value, below(generator, 5)));
        step->block_count = 2;
        fill_inner_block(generator, &step->blocks[0], depth + 1, 3);
        block = &step->blocks[1];
        value = one_in(generator, 5) ? random_count(generator) : value;
    }
    fill_inner_block(generator, block, depth + 1, 3);
}

static void add_loop(Generator *generator, Block *block, uint32_t depth) {
    static const char *const hints[] = {"", "", "[unroll] ", "[loop] "};
    StepKind kind = (StepKind)(STEP_FOR + below(generator, 4) % 3);
    Step *step = add_optional_step(generator, block, kind, random_count(generator));
    Cells *counter = new_cells(generator, generator->vectors[KIND_INT][1], HOME_LOCAL);
    counter->is_read_only = true;
    step->cells = counter;
    step->hint = hints[below(generator, COUNT_OF(hints))];
    step->block_count = 1;
    LIST_PUSH(generator->arena, generator->visible, counter);
    generator->loop_depth++;
    add_assignment(generator, &step->blocks[0]);
    fill_inner_block(generator, &step->blocks[0], depth, 10);
    generator->loop_depth--;
    generator->visible.count--;
}

static void add_switch(Generator *generator, Block *block, uint32_t depth) {
    Step *step = add_optional_step(generator, block, STEP_SWITCH, random_count(generator));
    step->block_count = 1 + below(generator, 4);
    step->default_block = below(generator, 6);
    generator->switch_depth++;
    for (uint32_t i = 0; i < step->block_count; i++)
        fill_inner_block(generator, &step->blocks[i], depth, 1 + below(generator, 2));
    generator->switch_depth--;
}

static void fill_block(Generator *generator, Block *block, uint32_t count, uint32_t depth) {
    for (; count > 0 && generator->steps_left-- > 0; count--) {
        if (!generator->is_echoing) {
            uint32_t mark_count = generator->marks.count;
            if (mark_count > 0 && one_in(generator, 5))
                add_echo(generator, block,
                         generator->marks.items[mark_count - 1 - below(generator, mark_count < 6 ? mark_count : 6)]);
            LIST_PUSH(generator->arena, generator->marks, current_mark(generator, depth));
        }
        uint32_t choice = below(generator, depth < 4 ? 16 : 10);
        if (choice < 3)
            add_declaration(generator, block);
        else if (choice < 4)
            add_exchange(generator, block);
        else if (choice < 8)
            (one_in(generator, 6) ? add_update : add_assignment)(generator, block);
        else if (choice < 10)
            add_observation(generator, block);
        else if (choice < 13)
            add_if(generator, block, depth);
        else if (choice < 15)
            add_loop(generator, block, depth);
        else
            (one_in(generator, 3) ? add_ladder : add_switch)(generator, block, depth);
    }
}

// ---- Functions

static void add_parameters(Generator *generator, Routine *routine) {
    static const Transfer transfers[] = {TRANSFER_IN,   TRANSFER_IN,   TRANSFER_IN,
                                         TRANSFER_BOTH, TRANSFER_BOTH, TRANSFER_OUT};
    uint32_t count = routine->symbol != NULL ? 2 : below(generator, MOST_OPERANDS + 1);
    for (; routine->parameter_count < count; routine->parameter_count++) {
        const Shape *stored = generator->program->buffers[FIRST_STORAGE_BINDING]->shape;
        bool is_alias = routine->owner == NULL && one_in(generator, 10);
        Cells *parameter = is_alias ? new_cells(generator, stored, HOME_ALIAS)
                                    : new_cells(generator, random_shape(generator, MOST_LEAVES), HOME_LOCAL);
        parameter->transfer =
            is_alias || routine->symbol != NULL ? TRANSFER_IN : transfers[below(generator, COUNT_OF(transfers))];
        if (parameter->transfer == TRANSFER_OUT)
            add_step(generator, &routine->body, STEP_ASSIGN, random_value(generator, parameter->shape, 1))->target =
                variable_term(generator, parameter);
        routine->parameters[routine->parameter_count] = parameter;
        LIST_PUSH(generator->arena, generator->visible, parameter);
    }
}

// A program has each operator once, so that none hides that of a base.
static void make_method(Generator *generator, Routine *routine, const Shape *owner) {
    static const char *const symbols[] = {"+", "[]", "<", "()", "*", ">>"};
    routine->owner = owner;
    if (one_in(generator, 3) && generator->operator_count < COUNT_OF(symbols)) {
        routine->symbol = symbols[generator->operator_count++];
        routine->name = arena_format(generator->arena, "operator%s", routine->symbol);
    }
    Cells *object = new_cells(generator, owner, HOME_OBJECT);
    object->name = "this";
    object->transfer = TRANSFER_IN;
    routine->parameters[routine->parameter_count++] = object;
    LIST_PUSH(generator->arena, generator->visible, object);
    if (one_in(generator, 2)) {
        Term *part = random_vector_in(generator, variable_term(generator, object));
        add_step(generator, &routine->body, STEP_ASSIGN, random_value(generator, part->shape, 1))->target = part;
    }
}

// That of a method names no type that is declared after its struct.
static void add_signature(Generator *generator, Routine *routine) {
    RandomProgram *program = generator->program;
    uint32_t shape_count = program->named_shapes.count, place = below(generator, shape_count);
    if (program->named_shapes.items[place]->form == FORM_STRUCT && one_in(generator, 2)) {
        make_method(generator, routine, program->named_shapes.items[place]);
        program->named_shapes.count = place + 1;
    }
    routine->result = random_shape(generator, MOST_LEAVES);
    add_parameters(generator, routine);
    program->named_shapes.count = shape_count;
}

static void add_thread_id(Generator *generator, Routine *main) {
    RandomProgram *program = generator->program;
    uint32_t count = 1 + below(generator, 70);
    program->thread = one_in(generator, 2) ? count - 1 : below(generator, count);
    main->hint = arena_format(generator->arena, "[numthreads(%u, 1, 1)] ", count);
    Cells *id = new_cells(generator, generator->vectors[KIND_UINT][1 + below(generator, 3)], HOME_LOCAL);
    for (uint32_t lane = 0; lane < id->shape->count; lane++)
        program->memory.items[id->first + lane] = lane == 0 ? program->thread : 0;
    id->is_read_only = true;
    id->transfer = TRANSFER_IN;
    main->parameters[main->parameter_count++] = id;
    LIST_PUSH(generator->arena, generator->visible, id);
}

static void add_routine(Generator *generator, bool is_main) {
    uint32_t visible = generator->visible.count;
    Routine *routine = ARENA_NEW(generator->arena, Routine);
    generator->routine = routine;
    generator->steps_left = is_main ? 30 : 3 + (int)below(generator, 14);
    routine->name = is_main ? "main" : new_name(generator, "f");
    routine->hint = is_main ? "[numthreads(1, 1, 1)] " : one_in(generator, 4) ? "[noinline] " : "";
    if (!is_main)
        add_signature(generator, routine);
    if (is_main && one_in(generator, 2))
        add_thread_id(generator, routine);
    for (uint32_t i = 0; is_main && i < 3; i++)
        add_declaration(generator, &routine->body);
    fill_block(generator, &routine->body, is_main ? 12 : below(generator, 7), 0);
    for (uint32_t i = 0; is_main && i < 3; i++)
        add_observation(generator, &routine->body);
    FOR_EACH(cells, generator->visible) {
        if (is_main && (*cells)->home < HOME_UNIFORM && !one_in(generator, 3))
            observe_part(generator, &routine->body, *cells);
    }
    if (!is_main)
        add_return(generator, &routine->body, false);
    generator->visible.count = visible;
    LIST_PUSH(generator->arena, generator->program->routines, routine);
}

// Two functions that are the same, or nearly so.
static void add_twins(Generator *generator) {
    uint64_t start = generator->random;
    generator->is_echoing = true;
    add_routine(generator, false);
    generator->echo_noise = below(generator, 2);
    generator->random = start;
    add_routine(generator, false);
    generator->echo_noise = 0;
    generator->is_echoing = false;
}

static RandomProgram *generate_candidate(Arena *arena, uint64_t random) {
    RandomProgram *program = ARENA_NEW(arena, RandomProgram);
    Generator *generator = &(Generator){.program = program, .arena = arena, .random = random, .noise = ~random};
    program->arena = arena;
    program->packing = (Packing)below(generator, PACKING_COUNT);
    create_basic_shapes(generator);
    for (uint32_t count = below(generator, 5); count > 0; count--)
        add_named_shape(generator, one_in(generator, 2) ? FORM_STRUCT : FORM_ARRAY, MOST_LEAVES);
    for (uint32_t count = below(generator, 4); count > 0; count--) {
        Home home = one_in(generator, 4) ? HOME_SHARED : HOME_STATIC;
        add_global(generator, random_shape(generator, MOST_LEAVES), home);
    }
    const Shape *stored = add_named_shape(generator, FORM_STRUCT, MOST_LEAVES);
    add_buffer(generator, stored, FIRST_STORAGE_BINDING);
    add_buffer(generator, stored, SECOND_STORAGE_BINDING);
    add_buffer(generator, add_named_shape(generator, FORM_STRUCT, MOST_LEAVES), UNIFORM_BINDING);
    if (one_in(generator, 2))
        add_table(generator);
    if (one_in(generator, 2)) // only now, since packing.c does not know bit-fields
        add_global(generator, add_packed_shape(generator), one_in(generator, 4) ? HOME_SHARED : HOME_STATIC);
    for (uint32_t count = below(generator, 4); count > 0; count--) {
        if (one_in(generator, 5))
            add_twins(generator);
        else
            add_routine(generator, false);
        generator->callable_count = program->routines.count;
    }
    add_routine(generator, true);
    if (generator->table != NULL) // only now, so that nothing else has its type
        LIST_PUSH(arena, program->named_shapes, generator->table->shape);
    return program;
}

RandomProgram *generate_program(Arena *arena, uint64_t seed) {
    for (uint64_t random = seed * 0x2545F4914F6CDD1Du;; random++) {
        RandomProgram *program = generate_candidate(arena, random);
        if (evaluate_program(program).is_finished)
            return program;
    }
}
