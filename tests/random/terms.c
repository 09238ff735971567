// Generates expressions.
#include <string.h>

#include "tests/random/generator.h"

static const char kind_letters[] = "iufb";
// Far enough below 2^24 that a sum of products stays exact in any order.
static const double largest_exact_float = 1 << 20;

static Term *random_term(Generator *generator, const Shape *shape, uint32_t depth);

static Term *new_term(Generator *generator, TermKind kind, const Shape *shape, Term *operand) {
    Term *term = ARENA_NEW(generator->arena, Term);
    *term = (Term){.kind = kind, .shape = shape, .bound = operand != NULL ? operand->bound : LARGEST_STORED_FLOAT};
    if (operand != NULL)
        term->operands[term->operand_count++] = operand;
    return term;
}

static void add_operand(Term *term, Term *operand) {
    term->operands[term->operand_count++] = operand;
    term->bound = operand->bound > term->bound ? operand->bound : term->bound;
}

static bool varies(Generator *generator) {
    return random_below(&generator->noise, 8) < generator->echo_noise;
}

static uint32_t draw_leaf(uint64_t *state, Kind kind) {
    static const uint32_t edges[] = {0, 1, 2, 4, 8, 16, 31, 32, 255, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    if (kind == KIND_BOOL)
        return random_below(state, 2);
    if (kind == KIND_FLOAT || random_below(state, 2) == 0)
        return random_below(state, 2) == 0 ? random_below(state, 3) : random_below(state, 19) - 9;
    return random_below(state, 4) == 0 ? random_below(state, UINT32_MAX) : edges[random_below(state, COUNT_OF(edges))];
}

uint32_t random_leaf(Generator *generator, Kind kind) {
    uint32_t leaf = draw_leaf(&generator->random, kind);
    return varies(generator) ? draw_leaf(&generator->noise, kind) : leaf;
}

static Term *constant_term(Generator *generator, const Shape *shape, uint32_t value) {
    Term *term = new_term(generator, TERM_CONSTANT, shape, NULL);
    for (uint32_t lane = 0; lane < shape->count; lane++)
        term->values[lane] = value;
    return term;
}

static Term *random_constant(Generator *generator, const Shape *shape) {
    Term *term = constant_term(generator, shape, random_leaf(generator, shape->kind));
    for (uint32_t lane = one_in(generator, 2) ? 1 : 4; lane < shape->count; lane++)
        term->values[lane] = random_leaf(generator, shape->kind);
    term->bound = 9;
    return term;
}

static Term *apply_named(Generator *generator, const char *text, Term *left, uint32_t right) {
    Term *term = new_term(generator, TERM_OPERATION, left->shape, left);
    term->operation = operations;
    while (strcmp(term->operation->text, text) != 0)
        term->operation++;
    add_operand(term, constant_term(generator, left->shape, right));
    return term;
}

static Term *clamped(Generator *generator, Term *term) {
    term = apply_named(generator, "min($1, $2)", term, LARGEST_STORED_FLOAT);
    term = apply_named(generator, "max($1, $2)", term, (uint32_t)-LARGEST_STORED_FLOAT);
    term->bound = LARGEST_STORED_FLOAT;
    return term;
}

static Term *converted(Generator *generator, Term *term, Kind kind) {
    const Shape *const *vectors = generator->vectors[kind];
    uint32_t lanes = term->shape->count;
    if (term->shape->kind == kind)
        return term;
    // A negative float has no unsigned value, and a large integer no exact float.
    if ((term->shape->kind == KIND_FLOAT && kind == KIND_UINT) ||
        (term->shape->kind == KIND_UINT && kind == KIND_FLOAT))
        term = converted(generator, term, KIND_INT);
    if (kind == KIND_FLOAT && term->shape->kind == KIND_INT)
        term = one_in(generator, 2) ? clamped(generator, term) : apply_named(generator, "($1 & $2)", term, 63);
    term = new_term(generator, TERM_CONVERT, vectors[lanes], term);
    term->bound = LARGEST_STORED_FLOAT;
    return term;
}

static Term *swizzled(Generator *generator, Term *vector, uint32_t lanes, bool is_distinct) {
    Term *term = new_term(generator, TERM_SWIZZLE, generator->vectors[vector->shape->kind][lanes], vector);
    uint32_t count = vector->shape->count, start = below(generator, count),
             stride = one_in(generator, 2) ? 1 : count - 1;
    for (uint32_t lane = 0; lane < lanes; lane++)
        term->values[lane] = is_distinct ? (start + lane * stride) % count : below(generator, count);
    return term;
}

Term *variable_term(Generator *generator, const Cells *cells) {
    Term *term = new_term(generator, TERM_VARIABLE, cells->shape, NULL);
    term->cells = cells;
    return term;
}

static Term *random_part(Generator *generator, Term *whole, uint32_t depth) {
    const Shape *shape = whole->shape;
    uint32_t index = below(generator, shape->count);
    Term *part =
        new_term(generator, shape->form == FORM_STRUCT ? TERM_FIELD : TERM_ELEMENT, part_of(shape, index), whole);
    const Shape *scalar = generator->vectors[KIND_UINT][1];
    if (shape->form == FORM_STRUCT)
        part->values[0] = index;
    else
        part->operands[part->operand_count++] = depth > 0 && one_in(generator, 2)
                                                    ? random_term(generator, scalar, depth - 1)
                                                    : constant_term(generator, scalar, index);
    return part;
}

// The latest variables are the likeliest, so that values flow on.
static const Cells *random_variable(Generator *generator) {
    uint32_t count = generator->visible.count;
    const Cells *cells =
        generator->visible.items[count - 1 - below(generator, one_in(generator, 2) && count > 4 ? 4 : count)];
    for (uint32_t attempts = varies(generator) ? count : 0; attempts > 0; attempts--) {
        const Cells *other = generator->visible.items[random_below(&generator->noise, count)];
        if (other->shape == cells->shape && other->is_read_only == cells->is_read_only)
            return other;
    }
    return cells;
}

static bool same_values(const Shape *left, const Shape *right) {
    return left == right || (left->form == FORM_MATRIX && right->form == FORM_MATRIX && left->count == right->count &&
                             left->parts[0] == right->parts[0]);
}

static Term *find_part(Generator *generator, const Shape *shape, bool is_written, uint32_t depth) {
    for (int attempt = 0; attempt < 24; attempt++) {
        const Cells *cells = random_variable(generator);
        if (is_written && cells->is_read_only)
            continue;
        for (Term *term = variable_term(generator, cells);; term = random_part(generator, term, depth)) {
            const Shape *found = term->shape;
            if (shape != NULL ? same_values(found, shape) && !(is_written && is_bit_field(term))
                              : found->leaves == 1 || one_in(generator, 4))
                return term;
            if (found->form == FORM_VECTOR && shape == NULL && one_in(generator, 2))
                return swizzled(generator, term, 1 + below(generator, found->count), true);
            if (found->form == FORM_VECTOR && shape != NULL && shape->form == FORM_VECTOR &&
                shape->kind == found->kind && shape->count < found->count)
                return swizzled(generator, term, shape->count, true);
            if (found->form == FORM_VECTOR && found->count == 1)
                break;
        }
    }
    return NULL;
}

Term *random_target(Generator *generator, const Shape *shape) {
    return find_part(generator, shape, true, 1);
}

Term *random_integer_target(Generator *generator) {
    Term *found = NULL;
    for (int attempt = 0; attempt < 8 && (found == NULL || !is_bit_field(found)); attempt++) {
        Term *target = random_target(generator, NULL);
        if (target != NULL && target->shape->form == FORM_VECTOR && target->shape->count == 1 &&
            target->shape->kind <= KIND_UINT)
            found = target;
    }
    return found;
}

Term *random_vector_in(Generator *generator, Term *whole) {
    while (whole->shape->form != FORM_VECTOR)
        whole = random_part(generator, whole, 1);
    return whole;
}

Term *random_table_entry(Generator *generator) {
    const Shape *shape = generator->table->shape;
    Term *term = new_term(generator, TERM_ELEMENT, shape->parts[0], variable_term(generator, generator->table));
    add_operand(term, random_term(generator, generator->vectors[KIND_UINT][1], 1));
    return random_vector_in(generator, term);
}

static Term *random_read(Generator *generator, const Shape *shape, uint32_t depth) {
    Term *term = variable_term(generator, random_variable(generator));
    while (term->shape->form != FORM_VECTOR || (term->shape->count > 1 && shape->count == 1 && one_in(generator, 3)))
        term = random_part(generator, term, depth);
    if (term->shape->count != shape->count || one_in(generator, 4))
        term = swizzled(generator, term, shape->count, false);
    return converted(generator, term, shape->kind);
}

static Term *random_operation(Generator *generator, const Shape *shape, uint32_t depth) {
    const Operation *operation;
    Kind own;
    do {
        operation = &operations[below(generator, one_in(generator, 3) ? 3 : operation_count)];
        own = (Kind)(strchr(kind_letters, operation->kinds[below(generator, (uint32_t)strlen(operation->kinds))]) -
                     kind_letters);
    } while ((operation->result == '=' ? kind_letters[own] : operation->result) != kind_letters[shape->kind] &&
             !one_in(generator, 200));
    Kind result = operation->result == '=' ? own : (Kind)(strchr(kind_letters, operation->result) - kind_letters);
    Term *term = new_term(generator, TERM_OPERATION, generator->vectors[result][shape->count], NULL);
    term->operation = operation;
    double bounds[3] = {0};
    for (const char *kind = operation->operands; *kind != '\0'; kind++) {
        // A repeated operand gives the algebraic rules something to find.
        bool repeats = term->operand_count > 0 && kind[0] == kind[-1] && one_in(generator, 8);
        add_operand(term, repeats
                              ? term->operands[term->operand_count - 1]
                              : random_term(generator, generator->vectors[*kind == 'b' ? KIND_BOOL : own][shape->count],
                                            depth - 1));
        bounds[term->operand_count - 1] = term->operands[term->operand_count - 1]->bound + 1;
    }
    for (uint32_t i = 0; own == KIND_FLOAT && operation->bound(bounds) > largest_exact_float; i++) {
        if (term->operands[i]->shape->kind == KIND_FLOAT)
            term->operands[i] = clamped(generator, term->operands[i]);
        bounds[i] = LARGEST_STORED_FLOAT;
    }
    term->bound = operation->bound(bounds);
    return converted(generator, term, shape->kind);
}

static Term *random_construct(Generator *generator, const Shape *shape, uint32_t depth) {
    Term *term = new_term(generator, TERM_CONSTRUCT, shape, NULL);
    for (uint32_t missing = shape->leaves; missing > 0;) {
        const Shape *part = shape->form == FORM_MATRIX ? shape->parts[0]
                                                       : generator->vectors[shape->kind][1 + below(generator, missing)];
        add_operand(term, shape->form == FORM_MATRIX ? random_value(generator, part, depth)
                                                     : random_term(generator, part, depth));
        missing -= part->leaves;
    }
    return term;
}

static Term *random_product(Generator *generator, const Shape *shape, uint32_t depth) {
    uint32_t inner = 2 + below(generator, 3), lanes = shape->count;
    const Shape *vector = generator->vectors[KIND_FLOAT][inner];
    bool starts_with_matrix = lanes > 1 && one_in(generator, 2);
    Term *term =
        new_term(generator, TERM_PRODUCT, shape,
                 random_value(generator, starts_with_matrix ? generator->matrices[lanes][inner] : vector, depth));
    add_operand(
        term,
        random_value(generator, lanes == 1 || starts_with_matrix ? vector : generator->matrices[inner][lanes], depth));
    term->bound = 4.0 * LARGEST_STORED_FLOAT * LARGEST_STORED_FLOAT;
    return term;
}

static Term *random_choice(Generator *generator, const Shape *shape, uint32_t depth) {
    Term *term =
        new_term(generator, TERM_CHOICE, shape, random_term(generator, generator->vectors[KIND_BOOL][1], depth));
    term->bound = 0;
    add_operand(term, random_term(generator, shape, depth));
    add_operand(term, random_term(generator, shape, depth));
    return term;
}

static Term *random_logic(Generator *generator, const Shape *shape, uint32_t depth) {
    TermKind kind = (TermKind)(TERM_AND + below(generator, 4));
    if (kind >= TERM_ANY)
        return new_term(generator, kind, shape,
                        random_term(generator, generator->vectors[KIND_BOOL][2 + below(generator, 3)], depth));
    Term *term = new_term(generator, kind, shape, random_term(generator, shape, depth));
    add_operand(term, random_term(generator, shape, depth));
    return term;
}

static Term *random_aggregate(Generator *generator, const Shape *shape, uint32_t depth) {
    if (depth > 0 && one_in(generator, 6))
        return random_choice(generator, shape, depth - 1);
    Term *found = one_in(generator, 5) ? NULL : find_part(generator, shape, false, depth);
    if (found != NULL)
        return found;
    if (shape->form == FORM_MATRIX && depth > 0 && one_in(generator, 3))
        return new_term(generator, TERM_TRANSPOSE, shape,
                        random_term(generator, generator->matrices[shape->parts[0]->count][shape->count], depth - 1));
    if (shape->form == FORM_MATRIX)
        return random_construct(generator, shape, depth > 0 ? depth - 1 : 0);
    Term *fill = new_term(generator, TERM_FILL, shape,
                          clamped(generator, random_term(generator, generator->vectors[KIND_INT][1], 0)));
    fill->bound = LARGEST_STORED_FLOAT;
    return fill;
}

static Term *random_vector(Generator *generator, const Shape *shape, uint32_t depth) {
    if (depth == 0)
        return one_in(generator, 3) ? random_constant(generator, shape) : random_read(generator, shape, 0);
    switch (below(generator, 14)) {
    case 0: return random_constant(generator, shape);
    case 1:
    case 2: return random_read(generator, shape, depth);
    case 3: return random_construct(generator, shape, depth - 1);
    case 4: return random_choice(generator, shape, depth - 1);
    case 5:
        return swizzled(generator,
                        random_term(generator, generator->vectors[shape->kind][1 + below(generator, 4)], depth - 1),
                        shape->count, false);
    case 6:
        return converted(
            generator,
            random_term(generator, generator->vectors[below(generator, KIND_COUNT)][shape->count], depth - 1),
            shape->kind);
    case 7:
    case 8:
        if (shape->kind == KIND_FLOAT && one_in(generator, 2))
            return random_product(generator, shape, depth - 1);
        if (shape->kind == KIND_BOOL && shape->count == 1)
            return random_logic(generator, shape, depth - 1);
        return random_operation(generator, shape, depth);
    default: return random_operation(generator, shape, depth);
    }
}

static Term *random_term(Generator *generator, const Shape *shape, uint32_t depth) {
    Term *term =
        shape->form == FORM_VECTOR ? random_vector(generator, shape, depth) : random_aggregate(generator, shape, depth);
    LIST_PUSH(generator->arena, generator->program->terms, term);
    return term;
}

Term *random_value(Generator *generator, const Shape *shape, uint32_t depth) {
    Term *term = random_term(generator, shape, depth);
    bool is_large = shape->form == FORM_VECTOR && shape->kind == KIND_FLOAT && term->bound > LARGEST_STORED_FLOAT;
    return is_large ? clamped(generator, term) : term;
}

static Term *random_buffer(Generator *generator, const Shape *shape) {
    if (one_in(generator, 6)) {
        Term *choice =
            new_term(generator, TERM_CHOICE, shape, random_term(generator, generator->vectors[KIND_BOOL][1], 1));
        add_operand(choice, random_buffer(generator, shape));
        add_operand(choice, random_buffer(generator, shape));
        return choice;
    }
    Term *term = new_term(generator, TERM_BUFFER, shape, NULL);
    do
        term->cells = random_variable(generator);
    while (term->cells->home < HOME_STORAGE);
    return term;
}

static Home home_of(const Term *place) {
    return place->kind == TERM_VARIABLE ? place->cells->home : home_of(place->operands[0]);
}

static Term *random_argument(Generator *generator, const Routine *callee, const Cells *parameter) {
    if (parameter->home == HOME_ALIAS)
        return random_buffer(generator, parameter->shape);
    if (parameter->home == HOME_OBJECT)
        return random_target(generator, callee->owner);
    if (parameter->transfer == TRANSFER_IN)
        return random_value(generator, parameter->shape, below(generator, 3));
    // An array in groupshared memory is passed by reference, and the evaluator knows only copies.
    Term *target = random_target(generator, parameter->shape);
    return target != NULL && home_of(target) == HOME_SHARED && target->shape->form == FORM_ARRAY ? NULL : target;
}

Term *random_call(Generator *generator) {
    uint32_t count = generator->callable_count;
    if (count == 0)
        return NULL;
    const Routine *callee = generator->program->routines.items[below(generator, count)];
    Term *call = new_term(generator, TERM_CALL, callee->result, NULL);
    call->callee = callee;
    for (; call->operand_count < callee->parameter_count; call->operand_count++) {
        Term *argument = random_argument(generator, callee, callee->parameters[call->operand_count]);
        if (argument == NULL)
            return NULL;
        call->operands[call->operand_count] = argument;
    }
    LIST_PUSH(generator->arena, generator->program->terms, call);
    return call;
}

Term *random_condition(Generator *generator) {
    const Shape *shape = generator->vectors[KIND_BOOL][1];
    Term *condition = random_term(generator, shape, 1 + below(generator, 2));
    Term *call = one_in(generator, 5) ? random_call(generator) : NULL;
    if (call == NULL || call->shape->form != FORM_VECTOR)
        return condition;
    condition = new_term(generator, one_in(generator, 2) ? TERM_AND : TERM_OR, shape, condition);
    add_operand(condition, converted(generator, swizzled(generator, call, 1, false), KIND_BOOL));
    return condition;
}

Term *random_count(Generator *generator) {
    const Shape *shape = generator->vectors[KIND_INT][1];
    return one_in(generator, 2) ? constant_term(generator, shape, below(generator, 5))
                                : apply_named(generator, "($1 & $2)", random_term(generator, shape, 1), 3);
}

Term *equals_constant(Generator *generator, Term *value, uint32_t constant) {
    Term *test = apply_named(generator, "($1 == $2)", value, constant);
    test->shape = generator->vectors[KIND_BOOL][1];
    return test;
}
