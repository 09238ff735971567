// Evaluates operations on floats. They are computed as doubles and rounded once, which for the basic operations gives
// the correctly rounded result at every width.
#include <math.h>

#include "passes/fold.h"

static const double degrees_per_radian = 57.295779513082320877;

// The sign and the payload of a NaN differ between processors, and the output must not.
static IrValue *float_result(IrModule *module, const IrType *type, double value) {
    return ir_constant_float(module, type, isnan(value) ? copysign(NAN, 1) : value);
}

// C leaves open which zero fmin and fmax return.
static double smaller(double left, double right) {
    return right < left || isnan(left) ? right : left;
}

static double larger(double left, double right) {
    return left < right || isnan(left) ? right : left;
}

static double smooth_step(double low, double high, double value) {
    double ratio = smaller(larger((value - low) / (high - low), 0), 1);
    return ratio * ratio * (3 - 2 * ratio);
}

static double floored_remainder(double dividend, double divisor) {
    double remainder = fmod(dividend, divisor);
    return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

static double (*const functions[IR_OP_COUNT])(double) = {
    [IR_FLOAT_ABS] = fabs, [IR_ROUND] = nearbyint, [IR_ROUND_EVEN] = nearbyint,
    [IR_TRUNC] = trunc,    [IR_FLOOR] = floor,     [IR_CEIL] = ceil,
    [IR_SIN] = sin,        [IR_COS] = cos,         [IR_TAN] = tan,
    [IR_ASIN] = asin,      [IR_ACOS] = acos,       [IR_ATAN] = atan,
    [IR_SINH] = sinh,      [IR_COSH] = cosh,       [IR_TANH] = tanh,
    [IR_EXP] = exp,        [IR_LOG] = log,         [IR_EXP2] = exp2,
    [IR_LOG2] = log2,      [IR_SQRT] = sqrt,
};

static bool is_defined(IrOp op, double left, double right, double third) {
    switch (op) {
    case IR_FLOAT_REM:
    case IR_FLOAT_MOD: return right != 0;
    case IR_POW: return left > 0 || (left == 0 && right > 0);
    case IR_ATAN2: return left != 0 || right != 0;
    case IR_FLOAT_CLAMP:
    case IR_NUMBER_CLAMP: return !(right > third);
    case IR_SMOOTH_STEP: return left < right;
    default: return true;
    }
}

static bool evaluate(IrOp op, double left, double right, double third, double *result) {
    switch (op) {
    case IR_FLOAT_ADD: *result = left + right; break;
    case IR_FLOAT_SUB: *result = left - right; break;
    case IR_VECTOR_TIMES_SCALAR:
    case IR_FLOAT_MUL: *result = left * right; break;
    case IR_FLOAT_DIV: *result = left / right; break;
    case IR_FLOAT_REM: *result = fmod(left, right); break;
    case IR_FLOAT_MOD: *result = floored_remainder(left, right); break;
    case IR_FLOAT_NEGATE: *result = -left; break;
    case IR_FLOAT_RESIZE: *result = left; break;
    case IR_FLOAT_MIN:
    case IR_NUMBER_MIN: *result = smaller(left, right); break;
    case IR_FLOAT_MAX:
    case IR_NUMBER_MAX: *result = larger(left, right); break;
    case IR_FLOAT_CLAMP:
    case IR_NUMBER_CLAMP: *result = smaller(larger(left, right), third); break;
    case IR_FLOAT_SIGN: *result = (left > 0) - (left < 0); break;
    case IR_FRACT: *result = left - floor(left); break;
    case IR_RADIANS: *result = left / degrees_per_radian; break;
    case IR_DEGREES: *result = left * degrees_per_radian; break;
    case IR_ATAN2: *result = atan2(left, right); break;
    case IR_POW: *result = pow(left, right); break;
    case IR_INVERSE_SQRT: *result = 1 / sqrt(left); break;
    case IR_MIX: *result = left * (1 - third) + right * third; break;
    case IR_STEP: *result = right < left ? 0 : 1; break;
    case IR_SMOOTH_STEP: *result = smooth_step(left, right, third); break;
    case IR_FMA: *result = fma(left, right, third); break;
    default:
        if (functions[op] == NULL)
            return false;
        *result = functions[op](left);
    }
    return true;
}

static bool compare(IrOp op, double left, double right) {
    switch (op) {
    case IR_FLOAT_EQUAL: return left == right;
    case IR_FLOAT_NOT_EQUAL: return islessgreater(left, right);
    case IR_FLOAT_LESS: return left < right;
    case IR_FLOAT_LESS_EQUAL: return left <= right;
    case IR_FLOAT_GREATER: return left > right;
    case IR_FLOAT_GREATER_EQUAL: return left >= right;
    case IR_UNORDERED_EQUAL: return !islessgreater(left, right);
    case IR_UNORDERED_NOT_EQUAL: return left != right;
    case IR_UNORDERED_LESS: return !(left >= right);
    case IR_UNORDERED_LESS_EQUAL: return !(left > right);
    case IR_UNORDERED_GREATER: return !(left <= right);
    case IR_UNORDERED_GREATER_EQUAL: return !(left < right);
    case IR_IS_NAN: return isnan(left);
    default: return isinf(left);
    }
}

static IrValue *convert_to_integer(IrModule *module, IrOp op, const IrType *type, double value) {
    bool is_signed = op == IR_FLOAT_TO_SIGNED;
    double whole = trunc(value), limit = ldexp(1, (int)type->width - is_signed);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return NULL;
    return ir_constant_bits(module, type, is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole);
}

IrValue *fold_float_lane(IrModule *module, IrOp op, const IrType *type, IrValue *const *operands) {
    double left = ir_float_value(operands[0]);
    if (op == IR_LDEXP) {
        int64_t exponent = ir_signed_value(operands[1]);
        return exponent == (int16_t)exponent ? float_result(module, type, ldexp(left, (int)exponent)) : NULL;
    }
    double right = ir_float_value(operands[1]), third = ir_float_value(operands[2]), result = 0;
    if (type->kind == IR_TYPE_BOOL)
        return ir_constant_bool(module, compare(op, left, right));
    if (type->kind == IR_TYPE_INT)
        return convert_to_integer(module, op, type, left);
    if (is_defined(op, left, right, third) && evaluate(op, left, right, third, &result))
        return float_result(module, type, result);
    return NULL;
}

// A scalar, a vector or a matrix, by column and lane.
typedef struct Grid {
    uint32_t columns, lanes;
    double cells[MOST_LANES][MOST_LANES];
} Grid;

static Grid read_grid(IrModule *module, const IrValue *instruction, uint32_t index) {
    if (index >= instruction->operand_count)
        return (Grid){0};
    IrValue *constant = ir_operand(instruction, index);
    bool is_matrix = constant->type->kind == IR_TYPE_MATRIX;
    Grid grid = {.columns = is_matrix ? constant->type->count : 1};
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
    Grid result = {.columns = grid.lanes, .lanes = grid.columns};
    for (uint32_t column = 0; column < grid.columns; column++) {
        for (uint32_t lane = 0; lane < grid.lanes; lane++)
            result.cells[lane][column] = grid.cells[column][lane];
    }
    return result;
}

static Grid product(Grid left, Grid right) {
    Grid result = {.columns = right.columns, .lanes = left.lanes};
    for (uint32_t column = 0; column < result.columns; column++) {
        for (uint32_t lane = 0; lane < result.lanes; lane++) {
            for (uint32_t i = 0; i < left.columns; i++)
                result.cells[column][lane] += left.cells[i][lane] * right.cells[column][i];
        }
    }
    return result;
}

static Grid scaled(Grid grid, double factor) {
    for (uint32_t column = 0; column < grid.columns; column++) {
        for (uint32_t lane = 0; lane < grid.lanes; lane++)
            grid.cells[column][lane] *= factor;
    }
    return grid;
}

static Grid difference(Grid left, Grid right) {
    for (uint32_t lane = 0; lane < left.lanes; lane++)
        left.cells[0][lane] -= right.cells[0][lane];
    return left;
}

static double dot(Grid left, Grid right) {
    return product(transposed(left), right).cells[0][0];
}

static double length(Grid vector) {
    return sqrt(dot(vector, vector));
}

static Grid cross(Grid left, Grid right) {
    Grid result = left;
    for (uint32_t lane = 0; lane < 3; lane++) {
        uint32_t next = (lane + 1) % 3, last = (lane + 2) % 3;
        result.cells[0][lane] = left.cells[0][next] * right.cells[0][last] - left.cells[0][last] * right.cells[0][next];
    }
    return result;
}

static Grid refracted(Grid incident, Grid normal, double ratio) {
    double cosine = dot(normal, incident);
    double radicand = 1 - ratio * ratio * (1 - cosine * cosine);
    if (radicand < 0)
        return (Grid){0};
    return difference(scaled(incident, ratio), scaled(normal, ratio * cosine + sqrt(radicand)));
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
    case IR_NORMALIZE: return write_grid(module, type, scaled(left, 1 / length(left)));
    case IR_FACE_FORWARD: return write_grid(module, type, scaled(left, dot(third, right) < 0 ? 1 : -1));
    case IR_REFLECT: return write_grid(module, type, difference(left, scaled(right, 2 * dot(right, left))));
    case IR_REFRACT: return write_grid(module, type, refracted(left, right, third.cells[0][0]));
    case IR_MODF:
    case IR_FREXP: return fold_split(module, instruction, left);
    case IR_PACK_HALVES: return pack_halves(module, left.cells[0]);
    default: return NULL;
    }
}
