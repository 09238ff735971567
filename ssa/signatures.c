// What operands and result each opcode takes. Image, wave and ray instructions are left to SPIR-V's validator.
#include "ssa/signatures.h"

#include "ssa/constants.h"

// One letter for the result, then one for each operand:
//   b i f  bools, integers or floats, with as many lanes as the result
//   B I F  the same, with any number of lanes
//   c n x  one bool, integer or float
//   m      a matrix
//   = ^    the type of the result, or of the operand before
//   *      anything
static const char *const signatures[IR_OP_COUNT] = {
    [IR_INT_ADD] = "i==",
    [IR_INT_MUL] = "i==",
    [IR_BIT_AND] = "i==",
    [IR_BIT_OR] = "i==",
    [IR_BIT_XOR] = "i==",
    [IR_INT_SUB] = "i==",
    [IR_SIGNED_DIV] = "i==",
    [IR_UNSIGNED_DIV] = "i==",
    [IR_SIGNED_REM] = "i==",
    [IR_UNSIGNED_REM] = "i==",
    [IR_SIGNED_MIN] = "i==",
    [IR_UNSIGNED_MIN] = "i==",
    [IR_SIGNED_MAX] = "i==",
    [IR_UNSIGNED_MAX] = "i==",
    [IR_INT_NEGATE] = "i=",
    [IR_BIT_NOT] = "i=",
    [IR_BIT_REVERSE] = "i=",
    [IR_INT_ABS] = "i=",
    [IR_INT_SIGN] = "i=",
    [IR_SIGNED_CLAMP] = "i===",
    [IR_UNSIGNED_CLAMP] = "i===",
    [IR_SHIFT_LEFT] = "i=i",
    [IR_SIGNED_SHIFT_RIGHT] = "i=i",
    [IR_UNSIGNED_SHIFT_RIGHT] = "i=i",
    [IR_BIT_COUNT] = "ii",
    [IR_LOWEST_BIT] = "ii",
    [IR_SIGNED_HIGHEST_BIT] = "ii",
    [IR_UNSIGNED_HIGHEST_BIT] = "ii",
    [IR_SIGNED_RESIZE] = "ii",
    [IR_UNSIGNED_RESIZE] = "ii",
    [IR_BIT_FIELD_INSERT] = "i==nn",
    [IR_SIGNED_BIT_FIELD] = "i=nn",
    [IR_UNSIGNED_BIT_FIELD] = "i=nn",
    [IR_SIGNED_DOT] = "nI^",
    [IR_UNSIGNED_DOT] = "nI^",
    [IR_INT_EQUAL] = "bi^",
    [IR_INT_NOT_EQUAL] = "bi^",
    [IR_SIGNED_LESS] = "bi^",
    [IR_SIGNED_LESS_EQUAL] = "bi^",
    [IR_SIGNED_GREATER] = "bi^",
    [IR_SIGNED_GREATER_EQUAL] = "bi^",
    [IR_UNSIGNED_LESS] = "bi^",
    [IR_UNSIGNED_LESS_EQUAL] = "bi^",
    [IR_UNSIGNED_GREATER] = "bi^",
    [IR_UNSIGNED_GREATER_EQUAL] = "bi^",
    [IR_LOGICAL_AND] = "b==",
    [IR_LOGICAL_OR] = "b==",
    [IR_LOGICAL_EQUAL] = "b==",
    [IR_LOGICAL_NOT_EQUAL] = "b==",
    [IR_LOGICAL_NOT] = "b=",
    [IR_ANY] = "cB",
    [IR_ALL] = "cB",
    [IR_FLOAT_ADD] = "f==",
    [IR_FLOAT_MUL] = "f==",
    [IR_FLOAT_SUB] = "f==",
    [IR_FLOAT_DIV] = "f==",
    [IR_FLOAT_REM] = "f==",
    [IR_FLOAT_MOD] = "f==",
    [IR_FLOAT_MIN] = "f==",
    [IR_FLOAT_MAX] = "f==",
    [IR_NUMBER_MIN] = "f==",
    [IR_NUMBER_MAX] = "f==",
    [IR_ATAN2] = "f==",
    [IR_POW] = "f==",
    [IR_STEP] = "f==",
    [IR_CROSS] = "f==",
    [IR_REFLECT] = "f==",
    [IR_FLOAT_NEGATE] = "f=",
    [IR_FLOAT_ABS] = "f=",
    [IR_FLOAT_SIGN] = "f=",
    [IR_ROUND] = "f=",
    [IR_ROUND_EVEN] = "f=",
    [IR_TRUNC] = "f=",
    [IR_FLOOR] = "f=",
    [IR_CEIL] = "f=",
    [IR_FRACT] = "f=",
    [IR_RADIANS] = "f=",
    [IR_DEGREES] = "f=",
    [IR_SIN] = "f=",
    [IR_COS] = "f=",
    [IR_TAN] = "f=",
    [IR_ASIN] = "f=",
    [IR_ACOS] = "f=",
    [IR_ATAN] = "f=",
    [IR_SINH] = "f=",
    [IR_COSH] = "f=",
    [IR_TANH] = "f=",
    [IR_EXP] = "f=",
    [IR_LOG] = "f=",
    [IR_EXP2] = "f=",
    [IR_LOG2] = "f=",
    [IR_SQRT] = "f=",
    [IR_INVERSE_SQRT] = "f=",
    [IR_NORMALIZE] = "f=",
    [IR_DDX] = "f=",
    [IR_DDY] = "f=",
    [IR_FWIDTH] = "f=",
    [IR_DDX_FINE] = "f=",
    [IR_DDY_FINE] = "f=",
    [IR_DDX_COARSE] = "f=",
    [IR_DDY_COARSE] = "f=",
    [IR_FLOAT_CLAMP] = "f===",
    [IR_NUMBER_CLAMP] = "f===",
    [IR_MIX] = "f===",
    [IR_SMOOTH_STEP] = "f===",
    [IR_FMA] = "f===",
    [IR_FACE_FORWARD] = "f===",
    [IR_LDEXP] = "f=i",
    [IR_REFRACT] = "f==x",
    [IR_VECTOR_TIMES_SCALAR] = "f=x",
    [IR_FLOAT_EQUAL] = "bf^",
    [IR_FLOAT_NOT_EQUAL] = "bf^",
    [IR_FLOAT_LESS] = "bf^",
    [IR_FLOAT_LESS_EQUAL] = "bf^",
    [IR_FLOAT_GREATER] = "bf^",
    [IR_FLOAT_GREATER_EQUAL] = "bf^",
    [IR_UNORDERED_EQUAL] = "bf^",
    [IR_UNORDERED_NOT_EQUAL] = "bf^",
    [IR_UNORDERED_LESS] = "bf^",
    [IR_UNORDERED_LESS_EQUAL] = "bf^",
    [IR_UNORDERED_GREATER] = "bf^",
    [IR_UNORDERED_GREATER_EQUAL] = "bf^",
    [IR_IS_NAN] = "bf",
    [IR_IS_INF] = "bf",
    [IR_DOT] = "xF^",
    [IR_DISTANCE] = "xF^",
    [IR_LENGTH] = "xF",
    [IR_DETERMINANT] = "xm",
    [IR_MATRIX_TIMES_SCALAR] = "m=x",
    [IR_VECTOR_TIMES_MATRIX] = "fFm",
    [IR_MATRIX_TIMES_VECTOR] = "fmF",
    [IR_MATRIX_TIMES_MATRIX] = "mmm",
    [IR_OUTER_PRODUCT] = "mFF",
    [IR_TRANSPOSE] = "mm",
    [IR_MODF] = "*F",
    [IR_FREXP] = "*F",
    [IR_PACK_HALVES] = "nF",
    [IR_UNPACK_HALVES] = "fn",
    [IR_UNPACK_UNORM_BYTES] = "fn",
    [IR_UNPACK_UNORM_HALVES] = "fn",
    [IR_FLOAT_TO_SIGNED] = "if",
    [IR_FLOAT_TO_UNSIGNED] = "if",
    [IR_SIGNED_TO_FLOAT] = "fi",
    [IR_UNSIGNED_TO_FLOAT] = "fi",
    [IR_FLOAT_RESIZE] = "ff",
    [IR_BITCAST] = "**",
    [IR_IMAGE_OF] = "**",
    [IR_INPUT_OF] = "**",
    [IR_INPUT_AT_VERTEX] = "**n",
    [IR_COUNTER_OF] = "**",
    [IR_WIDE_VIEW_OF] = "**",
    [IR_MARK] = "*=",
    [IR_EXTRACT_DYNAMIC] = "**n",
    [IR_INSERT_DYNAMIC] = "*=*n",
    [IR_SAMPLED_IMAGE] = "***",
    [IR_SELECT] = "**==",
};

const char *ir_signature(IrOp op) {
    return signatures[op];
}

static IrTypeKind lane_kind(const IrType *type) {
    return type->kind == IR_TYPE_VECTOR ? type->element->kind : type->kind;
}

static bool fits_letter(char letter, const IrType *type, const IrType *result, const IrType *previous) {
    bool has_result_lanes = ir_lane_count(type) == ir_lane_count(result);
    switch (letter) {
    case 'b': return has_result_lanes && lane_kind(type) == IR_TYPE_BOOL;
    case 'i': return has_result_lanes && lane_kind(type) == IR_TYPE_INT;
    case 'f': return has_result_lanes && lane_kind(type) == IR_TYPE_FLOAT;
    case 'B': return lane_kind(type) == IR_TYPE_BOOL;
    case 'I': return lane_kind(type) == IR_TYPE_INT;
    case 'F': return lane_kind(type) == IR_TYPE_FLOAT;
    case 'c': return type->kind == IR_TYPE_BOOL;
    case 'n': return type->kind == IR_TYPE_INT;
    case 'x': return type->kind == IR_TYPE_FLOAT;
    case 'm': return type->kind == IR_TYPE_MATRIX;
    case '=': return ir_types_agree(type, result);
    case '^': return ir_types_agree(type, previous);
    default: return type->kind != IR_TYPE_VOID;
    }
}

static const IrType *operand_type(const IrValue *instruction, uint32_t index) {
    return ir_operand(instruction, index)->type;
}

static bool fits_signature(const IrValue *instruction, const char *signature) {
    const IrType *previous = instruction->type;
    if (strlen(signature) != instruction->operand_count + 1 || !fits_letter(*signature, previous, previous, previous))
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!fits_letter(signature[i + 1], operand_type(instruction, i), instruction->type, previous))
            return false;
        previous = operand_type(instruction, i);
    }
    return true;
}

// Whether the instruction's literals lead from `composite` to a part of the type `part`.
static bool path_leads_to(const IrValue *instruction, const IrType *composite, const IrType *part) {
    for (uint32_t i = 0; i < instruction->literal_count; i++) {
        if (!ir_is_composite(composite) || instruction->literals[i] >= composite->count)
            return false;
        composite = ir_part_type(composite, instruction->literals[i]);
    }
    return instruction->literal_count > 0 && ir_types_agree(composite, part);
}

static bool is_valid_chain(const IrValue *chain) {
    if (chain->operand_count == 0 || chain->type->kind != IR_TYPE_POINTER ||
        operand_type(chain, 0)->kind != IR_TYPE_POINTER)
        return false;
    const IrType *reached = operand_type(chain, 0)->element;
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        const IrValue *index = ir_operand(chain, i);
        if (!ir_is_composite(reached) || index->type->kind != IR_TYPE_INT)
            return false;
        bool is_member = reached->kind == IR_TYPE_STRUCT;
        if (is_member && (index->op != IR_CONSTANT || index->bits >= reached->count))
            return false;
        reached = ir_part_type(reached, is_member ? (uint32_t)index->bits : 0);
    }
    return ir_types_agree(reached, chain->type->element);
}

static bool is_valid_construct(const IrValue *construct) {
    const IrType *type = construct->type;
    if (!ir_is_composite(type))
        return false;
    uint32_t filled = 0;
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        const IrType *part = operand_type(construct, i);
        bool is_spread = type->kind == IR_TYPE_VECTOR && part->kind == IR_TYPE_VECTOR;
        if (filled >= type->count || !ir_types_agree(is_spread ? part->element : part, ir_part_type(type, filled)))
            return false;
        filled += is_spread ? part->count : 1;
    }
    return filled == type->count;
}

static bool is_valid_shuffle(const IrValue *shuffle) {
    const IrType *type = shuffle->type;
    if (shuffle->operand_count != 2 || type->kind != IR_TYPE_VECTOR || shuffle->literal_count != type->count)
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        const IrType *source = operand_type(shuffle, i);
        if (source->kind != IR_TYPE_VECTOR || !ir_types_agree(source->element, type->element))
            return false;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        if (shuffle->literals[i] >= operand_type(shuffle, 0)->count + operand_type(shuffle, 1)->count)
            return false;
    }
    return true;
}

static bool points_at(const IrType *pointer, const IrType *pointee) {
    return pointer->kind == IR_TYPE_POINTER && ir_types_agree(pointer->element, pointee);
}

static bool is_valid_variable(const IrValue *variable) {
    if (variable->operand_count == 0)
        return variable->type->kind == IR_TYPE_POINTER;
    return variable->operand_count == 1 && points_at(variable->type, operand_type(variable, 0));
}

static bool is_indexable(const IrType *composite, const IrType *part) {
    return ir_is_composite(composite) && composite->kind != IR_TYPE_STRUCT && ir_types_agree(composite->element, part);
}

static bool is_matrix_of(const IrType *matrix, const IrType *column, uint32_t columns) {
    return matrix->element == column && matrix->count == columns;
}

static uint32_t bit_count_of(const IrType *type) {
    return ir_lane_count(type) * ir_scalar_type(type)->width;
}

static bool is_valid_bitcast(const IrType *from, const IrType *to) {
    if (from->kind == IR_TYPE_POINTER || to->kind == IR_TYPE_POINTER)
        return true;
    return ir_has_lanes(from) && ir_has_lanes(to) && lane_kind(from) != IR_TYPE_BOOL && lane_kind(to) != IR_TYPE_BOOL &&
           bit_count_of(from) == bit_count_of(to);
}

// What a signature cannot say.
static bool fits_shapes(const IrValue *instruction) {
    const IrType *result = instruction->type;
    const IrType *first = operand_type(instruction, 0);
    const IrType *last = operand_type(instruction, instruction->operand_count - 1);
    switch (instruction->op) {
    case IR_SELECT: return first->kind == IR_TYPE_BOOL || fits_letter('b', first, result, result);
    case IR_EXTRACT_DYNAMIC: return is_indexable(first, result);
    case IR_INSERT_DYNAMIC: return is_indexable(first, operand_type(instruction, 1));
    case IR_BITCAST: return is_valid_bitcast(first, result);
    case IR_ANY:
    case IR_ALL: return first->kind == IR_TYPE_VECTOR;
    case IR_DOT: return first->element == result;
    case IR_VECTOR_TIMES_SCALAR: return result->element == last;
    case IR_MATRIX_TIMES_SCALAR: return ir_scalar_type(result) == last;
    case IR_VECTOR_TIMES_MATRIX: return is_matrix_of(last, first, result->count);
    case IR_MATRIX_TIMES_VECTOR: return is_matrix_of(first, result, last->count);
    case IR_OUTER_PRODUCT: return is_matrix_of(result, first, last->count);
    case IR_MATRIX_TIMES_MATRIX:
        return is_matrix_of(first, result->element, last->element->count) && result->count == last->count;
    case IR_TRANSPOSE: return result->count == first->element->count && result->element->count == first->count;
    case IR_DETERMINANT: return first->count == first->element->count;
    case IR_CROSS: return ir_lane_count(result) == 3;
    case IR_PACK_HALVES: return ir_lane_count(first) == 2;
    case IR_UNPACK_UNORM_BYTES: return ir_lane_count(result) == 4;
    case IR_UNPACK_UNORM_HALVES:
    case IR_UNPACK_HALVES: return ir_lane_count(result) == 2;
    case IR_MODF:
    case IR_FREXP:
        return result->kind == IR_TYPE_STRUCT && result->count == 2 && ir_part_type(result, 0) == first &&
               fits_letter(instruction->op == IR_MODF ? '=' : 'i', ir_part_type(result, 1), first, first);
    default: return true;
    }
}

bool ir_is_well_typed(const IrValue *value) {
    if (signatures[value->op] != NULL)
        return fits_signature(value, signatures[value->op]) && fits_shapes(value);
    uint32_t count = value->operand_count;
    switch (value->op) {
    case IR_GLOBAL:
    case IR_VARIABLE: return is_valid_variable(value);
    case IR_LOAD: return count >= 1 && points_at(operand_type(value, 0), value->type);
    case IR_STORE: return count >= 2 && points_at(operand_type(value, 0), operand_type(value, 1));
    case IR_CHAIN: return is_valid_chain(value);
    case IR_CONSTRUCT: return is_valid_construct(value);
    case IR_SHUFFLE: return is_valid_shuffle(value);
    case IR_EXTRACT: return count == 1 && path_leads_to(value, operand_type(value, 0), value->type);
    case IR_INSERT:
        return count == 2 && ir_types_agree(operand_type(value, 1), value->type) &&
               path_leads_to(value, value->type, operand_type(value, 0));
    default: return true;
    }
}
