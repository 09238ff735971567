// Finds the lanes that the users of a load need, and loads only those.
#include "passes/declarations/narrow_members.h"
#include "passes/analysis/exactness.h"
#include "ssa/debug.h"

enum { MOST_LANES = 4 };

// Masks.
typedef struct LaneUse {
    uint32_t lanes;
    uint32_t longest_run; // of the widest shuffle that takes neighbours in order and nothing else
    bool needs_vector;
} LaneUse;

static uint32_t first_lanes(uint32_t count) {
    return (1U << count) - 1;
}

static uint32_t lanes_up_to_last(uint32_t mask) {
    return mask == 0 ? 0 : 32 - (uint32_t)__builtin_clz(mask);
}

static void note_shuffle(LaneUse *usage, const IrUse *use) {
    const IrValue *shuffle = use->user;
    uint32_t start = ir_use_index(use) == 0 ? 0 : ir_operand(shuffle, 0)->type->count, lanes = 0;
    bool is_run = true;
    for (uint32_t index = 0; index < shuffle->literal_count; index++) {
        uint32_t lane = shuffle->literals[index] - start;
        lanes |= lane < use->value->type->count ? 1U << lane : 0;
        is_run &= lane < use->value->type->count && shuffle->literals[index] == shuffle->literals[0] + index;
    }
    usage->lanes |= lanes;
    if (is_run && __builtin_popcount(lanes) > __builtin_popcount(usage->longest_run))
        usage->longest_run = lanes;
}

static void note_users(LaneUse *usage, const IrValue *vector) {
    IR_FOR_EACH_USE(use, vector) {
        usage->needs_vector |= use->user->op != IR_EXTRACT;
        if (use->user->op == IR_SHUFFLE)
            note_shuffle(usage, use);
        else
            usage->lanes |=
                use->user->op == IR_EXTRACT ? 1U << use->user->literals[0] : first_lanes(vector->type->count);
    }
}

// A vector of `count` lanes that has those of `source` from lane `first` on, as many as fit.
static IrValue *resize(IrBuilder *builder, IrValue *source, uint32_t first, uint32_t count) {
    uint32_t lanes[MOST_LANES];
    for (uint32_t lane = 0; lane < count; lane++)
        lanes[lane] = lane - first < ir_lane_count(source->type) ? lane - first : 0;
    return ir_build_swizzle(builder, source, lanes, count);
}

bool narrow_vector_member(IrModule *module, IrMember *member, IrValueList loads, uint32_t chained_lanes) {
    LaneUse usage = {.lanes = chained_lanes};
    FOR_EACH(load, loads)
        note_users(&usage, *load);
    if (usage.lanes == 0)
        return false;
    uint32_t first = (uint32_t)__builtin_ctz(usage.lanes), count = (uint32_t)__builtin_popcount(usage.lanes);
    uint32_t lane_size = member->type->element->width / 8, offset = member->offset + first * lane_size;
    bool pays = count == 1 ? !usage.needs_vector : usage.longest_run == usage.lanes;
    bool is_aligned = first == 0 || (offset % ((count == 3 ? 4 : count) * lane_size) == 0 && offset % WORD_SIZE == 0);
    if (!pays || !is_aligned || count >= member->type->count)
        return false;
    member->type = ir_vector_type(module, member->type->element, count);
    member->offset = offset;
    FOR_EACH(load, loads) {
        IrBuilder builder = ir_builder_before(module, NULL, *load);
        IrValue *narrow = IR_BUILD(&builder, IR_LOAD, member->type->value, ir_operand(*load, 0));
        ir_forget_value(*load);
        ir_replace(*load, resize(&builder, narrow, first, (*load)->type->count));
    }
    return true;
}

static bool is_product(const IrValue *user) {
    return user->op == IR_MATRIX_TIMES_VECTOR || user->op == IR_VECTOR_TIMES_MATRIX;
}

// A last lane that is zero adds nothing to a product, wherever x * 0 may become 0.
static uint32_t lanes_of_factor(const IrValue *product) {
    const IrValue *vector = ir_operand(product, product->op == IR_MATRIX_TIMES_VECTOR);
    const IrValue *last = vector->op == IR_CONSTRUCT ? ir_operand(vector, vector->operand_count - 1) : NULL;
    bool ends_in_zero = last != NULL && last->op == IR_CONSTANT && last->bits == 0;
    return first_lanes(vector->type->count - (ends_in_zero && !is_exact(product) && !may_be_tested(product)));
}

// False if the user needs all of the matrix.
static bool note_matrix_user(LaneUse *rows, LaneUse *columns, const IrValue *user) {
    if (user->op == IR_EXTRACT) {
        columns->lanes |= 1U << user->literals[0];
        if (user->literal_count > 1)
            rows->lanes |= 1U << user->literals[1];
        else
            note_users(rows, user);
    } else if (is_product(user)) {
        note_users(user->op == IR_MATRIX_TIMES_VECTOR ? rows : columns, user);
        (user->op == IR_MATRIX_TIMES_VECTOR ? columns : rows)->lanes |= lanes_of_factor(user);
    }
    return user->op == IR_EXTRACT || is_product(user);
}

static void redirect_user(IrModule *module, IrValue *user, IrValue *matrix) {
    IrBuilder builder = ir_builder_before(module, NULL, user);
    const IrType *column = matrix->type->element, *row = ir_vector_type(module, column->element, matrix->type->count);
    IrValue *result;
    if (user->op == IR_MATRIX_TIMES_VECTOR)
        result = IR_BUILD(&builder, user->op, column, matrix, resize(&builder, ir_operand(user, 1), 0, row->count));
    else if (user->op == IR_VECTOR_TIMES_MATRIX)
        result = IR_BUILD(&builder, user->op, row, resize(&builder, ir_operand(user, 0), 0, column->count), matrix);
    else
        result = ir_build_extract(&builder, matrix, user->literals[0]);
    if (user->type->kind == IR_TYPE_VECTOR && user->type != result->type)
        ir_forget_value(user);
    ir_replace(user, user->literal_count > 1 ? ir_build_extract(&builder, result, user->literals[1])
                                             : resize(&builder, result, 0, user->type->count));
}

static IrMember with_shape(IrModule *module, IrMember matrix, uint32_t rows, uint32_t columns) {
    matrix.type = ir_matrix_type(module, ir_vector_type(module, ir_scalar_type(matrix.type), rows), columns);
    return matrix;
}

bool narrow_matrix_member(IrModule *module, IrMember *member, IrValueList loads, Packing rule) {
    LaneUse rows = {0}, columns = {0};
    FOR_EACH(load, loads) {
        IR_FOR_EACH_USE(use, *load) {
            if (!note_matrix_user(&rows, &columns, use->user))
                return false;
        }
    }
    uint32_t row_count = lanes_up_to_last(rows.lanes), column_count = lanes_up_to_last(columns.lanes);
    const IrType *type = member->type;
    if (row_count < 2 || column_count < 2)
        return false;
    // Naga misreads a row-major matrix that is not square.
    bool stays_square = member->is_row_major && type->count == type->element->count;
    if (stays_square)
        row_count = column_count = row_count > column_count ? row_count : column_count;
    IrMember narrowed = with_shape(module, *member, row_count, column_count);
    // GLSL derives the stride from the length of the vectors in memory, and Naga does so by std430 in any buffer.
    if (!follows_packing(&narrowed, rule) || !follows_packing(&narrowed, PACKING_STD430)) {
        row_count = member->is_row_major && !stays_square ? row_count : type->element->count;
        column_count = member->is_row_major ? type->count : column_count;
    }
    bool pays = (row_count < type->element->count && rows.longest_run == first_lanes(row_count)) ||
                (column_count < type->count && columns.longest_run == first_lanes(column_count));
    if (!pays)
        return false;
    *member = with_shape(module, *member, row_count, column_count);
    FOR_EACH(load, loads) {
        IrBuilder builder = ir_builder_before(module, NULL, *load);
        IrValue *narrow = IR_BUILD(&builder, IR_LOAD, member->type, ir_operand(*load, 0));
        while ((*load)->uses != NULL)
            redirect_user(module, (*load)->uses->user, narrow);
        ir_remove(*load);
    }
    return true;
}
