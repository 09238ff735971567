// Evaluates the operations on floats that are not lanewise: products, geometry and packing. Each step of a product is
// rounded, from left to right, as in the expression that the rules find it in.
#include <math.h>

#include "base/reals.h"
#include "passes/analysis/fold/fold.h"

// A scalar, a vector or a matrix, by column and lane.
typedef struct Grid {
    IrModule *module;
    const IrType *scalar_type;
    uint32_t columns, lanes;
    double cells[MOST_LANES][MOST_LANES];
} Grid;

static Grid read_grid(IrModule *module, const IrValue *instruction, uint32_t index) {
    if (index >= instruction->operand_count)
        return (Grid){0};
    IrValue *constant = ir_operand(instruction, index);
    bool is_matrix = constant->type->kind == IR_TYPE_MATRIX;
    Grid grid = {module, ir_scalar_type(constant->type), .columns = is_matrix ? constant->type->count : 1};
    for (uint32_t column = 0; column < grid.columns; column++) {
        IrValue *vector = is_matrix ? ir_constant_part(module, constant, column) : constant;
        grid.lanes = ir_lane_count(vector->type);
        for (uint32_t lane = 0; lane < grid.lanes; lane++)
            grid.cells[column][lane] = ir_float_value(constant_lane(module, vector, lane));
    }
    return grid;
}

static IrValue *write_column(IrModule *module, const IrType *type, const double *cells) {
    IrValue *lanes[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < ir_lane_count(type); lane++)
        lanes[lane] = float_result(module, ir_scalar_type(type), cells[lane]);
    return constant_from_parts(module, type, lanes);
}

static IrValue *write_grid(IrModule *module, const IrType *type, Grid grid) {
    if (type->kind != IR_TYPE_MATRIX)
        return write_column(module, type, grid.cells[0]);
    IrValue *columns[MOST_LANES];
    for (uint32_t column = 0; column < type->count; column++)
        columns[column] = write_column(module, type->element, grid.cells[column]);
    return ir_constant_composite(module, type, columns);
}

static Grid transposed(Grid grid) {
    Grid result = {grid.module, grid.scalar_type, .columns = grid.lanes, .lanes = grid.columns};
    for (uint32_t column = 0; column < grid.columns; column++) {
        for (uint32_t lane = 0; lane < grid.lanes; lane++)
            result.cells[lane][column] = grid.cells[column][lane];
    }
    return result;
}

static double rounded(const Grid *grid, double value) {
    return rounded_to(grid->module, grid->scalar_type, value);
}

static Grid product(Grid left, Grid right) {
    Grid result = {left.module, left.scalar_type, .columns = right.columns, .lanes = left.lanes};
    for (uint32_t column = 0; column < result.columns; column++) {
        for (uint32_t lane = 0; lane < result.lanes; lane++) {
            double sum = -0.0;
            for (uint32_t i = 0; i < left.columns; i++)
                sum = rounded(&left, sum + rounded(&left, left.cells[i][lane] * right.cells[column][i]));
            result.cells[column][lane] = sum;
        }
    }
    return result;
}

static Grid scaled(Grid grid, double factor) {
    for (uint32_t column = 0; column < grid.columns; column++) {
        for (uint32_t lane = 0; lane < grid.lanes; lane++)
            grid.cells[column][lane] = rounded(&grid, grid.cells[column][lane] * factor);
    }
    return grid;
}

static Grid difference(Grid left, Grid right) {
    for (uint32_t lane = 0; lane < left.lanes; lane++)
        left.cells[0][lane] = rounded(&left, left.cells[0][lane] - right.cells[0][lane]);
    return left;
}

static double dot(Grid left, Grid right) {
    return product(transposed(left), right).cells[0][0];
}

static double length(Grid vector) {
    return rounded(&vector, real_sqrt(dot(vector, vector)));
}

static Grid normalized(Grid vector) {
    double divisor = length(vector);
    for (uint32_t lane = 0; lane < vector.lanes; lane++)
        vector.cells[0][lane] /= divisor;
    return vector;
}

static Grid cross(Grid left, Grid right) {
    Grid result = left;
    for (uint32_t lane = 0; lane < 3; lane++) {
        uint32_t next = (lane + 1) % 3, last = (lane + 2) % 3;
        result.cells[0][lane] = rounded(&left, left.cells[0][next] * right.cells[0][last]) -
                                rounded(&left, left.cells[0][last] * right.cells[0][next]);
    }
    return result;
}

static Grid refracted(Grid incident, Grid normal, double ratio) {
    double cosine = dot(normal, incident);
    double radicand = 1 - ratio * ratio * (1 - cosine * cosine);
    if (radicand < 0)
        return (Grid){0};
    return difference(scaled(incident, ratio), scaled(normal, ratio * cosine + real_sqrt(radicand)));
}

// Of the columns from `column` on, and the lanes that `used_lanes` leaves.
static double determinant(const Grid *matrix, uint32_t column, uint32_t used_lanes) {
    if (column == matrix->columns)
        return 1;
    double sum = 0, sign = 1;
    for (uint32_t lane = 0; lane < matrix->lanes; lane++) {
        if ((used_lanes >> lane & 1) != 0)
            continue;
        sum += sign * matrix->cells[column][lane] * determinant(matrix, column + 1, used_lanes | 1U << lane);
        sign = -sign;
    }
    return sum;
}

static IrValue *fold_split(IrModule *module, const IrValue *instruction, Grid value) {
    const IrType *second_type = ir_part_type(instruction->type, 1);
    IrValue *second[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < value.lanes; lane++) {
        double *cell = &value.cells[0][lane], whole = 0;
        int exponent = 0;
        if (!isfinite(*cell))
            return NULL;
        *cell = instruction->op == IR_MODF ? modf(*cell, &whole) : frexp(*cell, &exponent);
        second[lane] =
            ir_constant_float(module, ir_scalar_type(second_type), instruction->op == IR_MODF ? whole : exponent);
    }
    IrValue *first = write_grid(module, ir_part_type(instruction->type, 0), value);
    return ir_constant_composite(module, instruction->type,
                                 (IrValue *[]){first, constant_from_parts(module, second_type, second)});
}

static IrValue *pack_halves(IrModule *module, const double *lanes) {
    uint64_t low = float_result(module, ir_float_type(module, 16), lanes[0])->bits;
    uint64_t high = float_result(module, ir_float_type(module, 16), lanes[1])->bits;
    return ir_constant_int32(module, (uint32_t)(high << 16 | low));
}

static IrValue *unpack_halves(IrModule *module, const IrType *type, uint64_t bits) {
    double lanes[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < 2; lane++)
        lanes[lane] = ir_float_value(ir_constant_bits(module, ir_float_type(module, 16), bits >> 16 * lane));
    return write_column(module, type, lanes);
}

static IrValue *unpack_unorms(IrModule *module, const IrType *type, uint64_t bits) {
    uint32_t width = 32 / type->count;
    double lanes[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < type->count; lane++)
        lanes[lane] = (double)(bits >> width * lane & low_bits(width)) / (double)low_bits(width);
    return write_column(module, type, lanes);
}

IrValue *fold_float_vectors(IrModule *module, const IrValue *instruction) {
    const IrType *type = instruction->type;
    if (instruction->op == IR_UNPACK_UNORM_BYTES || instruction->op == IR_UNPACK_UNORM_HALVES)
        return unpack_unorms(module, type, ir_operand(instruction, 0)->bits);
    if (instruction->op == IR_UNPACK_HALVES)
        return unpack_halves(module, type, ir_operand(instruction, 0)->bits);
    if (ir_scalar_type(ir_operand(instruction, 0)->type)->kind != IR_TYPE_FLOAT)
        return NULL;
    Grid left = read_grid(module, instruction, 0), right = read_grid(module, instruction, 1);
    Grid third = read_grid(module, instruction, 2);
    switch (instruction->op) {
    case IR_DOT: return float_result(module, type, dot(left, right));
    case IR_LENGTH: return float_result(module, type, length(left));
    case IR_DISTANCE: return float_result(module, type, length(difference(left, right)));
    case IR_DETERMINANT: return float_result(module, type, determinant(&left, 0, 0));
    case IR_MATRIX_TIMES_SCALAR: return write_grid(module, type, scaled(left, right.cells[0][0]));
    case IR_VECTOR_TIMES_MATRIX: return write_grid(module, type, product(transposed(right), left));
    case IR_MATRIX_TIMES_VECTOR:
    case IR_MATRIX_TIMES_MATRIX: return write_grid(module, type, product(left, right));
    case IR_OUTER_PRODUCT: return write_grid(module, type, product(left, transposed(right)));
    case IR_TRANSPOSE: return write_grid(module, type, transposed(left));
    case IR_CROSS: return write_grid(module, type, cross(left, right));
    case IR_NORMALIZE: return write_grid(module, type, normalized(left));
    case IR_FACE_FORWARD: return write_grid(module, type, scaled(left, dot(third, right) < 0 ? 1 : -1));
    case IR_REFLECT:
        return write_grid(module, type, difference(left, scaled(right, rounded(&left, 2 * dot(right, left)))));
    case IR_REFRACT: return write_grid(module, type, refracted(left, right, third.cells[0][0]));
    case IR_MODF:
    case IR_FREXP: return fold_split(module, instruction, left);
    case IR_PACK_HALVES: return pack_halves(module, left.cells[0]);
    default: return NULL;
    }
}
