// Builds IR from nested expressions, and evaluates it by folding.
#include "tests/passes/expressions.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#include "passes/analysis/fold/fold.h"
#include "passes/analysis/likeness.h"
#include "ssa/edit.h"
#include "ssa/signatures.h"
#include "ssa/text/scanner.h"
#include "ssa/verifier.h"

static const char frame[] =
    "function @f(%a: f32 \"a\", %b: f32 \"b\", %c: f32 \"c\", %d: f32 \"d\", %s: f32x2 \"s\", %t: f32x2 \"t\", "
    "%u: f32x3 \"u\", %v: f32x3 \"v\", %w: f32x3 \"w\", %x: f32x4 \"x\", %y: f32x4 \"y\", %z: f32x4 \"z\", "
    "%h: f16 \"h\", %m: f32x4x4 \"m\", %i: i32 \"i\", %j: i32 \"j\", %k: i32 \"k\", %n: i32x2 \"n\", %o: i32x2 \"o\", "
    "%l: i64 \"l\", %p: bool \"p\", %q: bool \"q\", %r: bool \"r\", %e: struct<f32, f32x2> \"e\", "
    "%g: array<f32, 3> \"g\", %buffer: ptr<workgroup, array<i32, 64>> \"buffer\") { return }";

static IrFunction *function_of(const IrModule *module) {
    return module->functions.items[0];
}

IrValue *result_of_expression(const IrModule *module) {
    return ir_operand(function_of(module)->body->last, 0);
}

// A parameter, perhaps with a swizzle; NULL if the word is none.
static IrValue *read_parameter(IrReader *reader, IrBuilder *builder) {
    size_t length = scan_word_length(reader->next), name_length = strcspn(reader->next, ".");
    name_length = name_length < length ? name_length : length;
    FOR_EACH(parameter, builder->function->parameters) {
        if (strlen((*parameter)->text) != name_length || strncmp((*parameter)->text, reader->next, name_length) != 0)
            continue;
        uint32_t lanes[MOST_LANES], count = 0;
        for (size_t i = name_length + 1; i < length; i++)
            lanes[count++] = reader->next[i] == 'w' ? 3 : (uint32_t)(reader->next[i] - 'x');
        scan_advance(reader, length);
        return count > 0 ? ir_build_swizzle(builder, *parameter, lanes, count) : *parameter;
    }
    return NULL;
}

static IrOp find_operation(const IrReader *reader) {
    size_t length = scan_word_length(reader->next);
    for (IrOp op = IR_PHI + 1; op < IR_OP_COUNT; op++) {
        if (strlen(ir_opcodes[op].name) == length && strncasecmp(ir_opcodes[op].name, reader->next, length) == 0)
            return op;
    }
    return 0;
}

static const IrType *implied_type(IrModule *module, IrOp op, IrValueList operands, IrWords literals) {
    const IrType *first = operands.items[0]->type;
    uint32_t lanes = op == IR_SHUFFLE ? literals.count : ir_lane_count(first);
    for (uint32_t i = 1; op == IR_CONSTRUCT && i < operands.count; i++)
        lanes += ir_lane_count(operands.items[i]->type);
    if (op == IR_SHUFFLE || op == IR_CONSTRUCT)
        return ir_vector_type(module, ir_scalar_type(first), lanes);
    if (op == IR_SELECT || op == IR_INSERT)
        return operands.items[1]->type;
    for (uint32_t i = 0; op == IR_EXTRACT && i < literals.count; i++)
        first = ir_part_type(first, literals.items[i]);
    switch (ir_signature(op) != NULL ? *ir_signature(op) : '*') {
    case 'b': return ir_vector_type(module, ir_bool_type(module), lanes);
    case 'c':
    case 'x': return ir_scalar_type(first);
    default: return first;
    }
}

static IrValue *read_expression(IrReader *reader, IrBuilder *builder);

static IrValue *read_operation(IrReader *reader, IrBuilder *builder, IrOp op) {
    scan_advance(reader, scan_word_length(reader->next));
    const IrType *type = scan_accept(reader, ":") ? ir_read_type(reader) : NULL;
    IrValueList operands = {0};
    scan_expect(reader, "(");
    do {
        LIST_PUSH(reader->module->arena, operands, read_expression(reader, builder));
    } while (scan_accept(reader, ","));
    IrWords literals = ir_read_literals(reader);
    scan_expect(reader, ")");
    type = type != NULL ? type : implied_type(reader->module, op, operands, literals);
    return ir_build_with_literals(builder, op, type, operands.items, operands.count, literals.items, literals.count);
}

static IrValue *read_expression(IrReader *reader, IrBuilder *builder) {
    IrOp op = find_operation(reader);
    IrValue *value = op != 0 ? read_operation(reader, builder, op) : read_parameter(reader, builder);
    if (value == NULL)
        return ir_read_constant(reader, NULL);
    for (IrValue *earlier = value->region != NULL ? value->previous : NULL; earlier != NULL;
         earlier = earlier->previous) {
        if (is_same_operation(earlier, value)) {
            ir_remove(value);
            return earlier;
        }
    }
    return value;
}

IrModule *build_expression(Options options, const char *text, uint16_t flags) {
    IrModule *module = parse_ir_with(options, frame);
    Context *context = module->context;
    IrFunction *function = function_of(module);
    ir_remove(function->body->first);
    IrBuilder builder = ir_builder_at_end(module, function, function->body);
    builder.flags = flags;
    const SourceFile *file = source_add_file(context->sources, "expression", text, strlen(text), 0);
    IrReader reader = {.context = context, .module = module, .text = text, .next = text, .start = file->start};
    if (setjmp(reader.escape) == 0) {
        IrValue *result = read_expression(&reader, &builder);
        scan_require(&reader, *reader.next == '\0', "expected the end");
        function->result_type = result->type;
        IR_BUILD(&builder, IR_RETURN, NULL, result);
        ir_verify_module(module, text);
    }
    cr_assert(!has_errors(context), "%s", diagnostics_of(context));
    return module;
}

void release_expression(IrModule *module) {
    Arena *arena = module->arena;
    context_release(module->context);
    arena_release(arena);
}

uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static IrValue *random_constant(IrModule *module, const IrType *type, Inputs inputs, uint64_t *state) {
    static const double floats[] = {0,   -0.0,     1,         -1,      0.5,     2,     3,
                                    NAN, INFINITY, -INFINITY, FLT_MAX, FLT_MIN, 1e-42, 0x1p24};
    static const int64_t integers[] = {0,  1,  -1, 2,  3,   4,   5,         7,         8,        9,
                                       10, 16, 31, 32, 255, 256, INT32_MAX, INT32_MIN, INT64_MIN};
    if (ir_is_composite(type)) {
        IrValue *parts[MOST_LANES];
        for (uint32_t i = 0; i < type->count; i++)
            parts[i] = random_constant(module, ir_part_type(type, i), inputs, state);
        return ir_constant_composite(module, type, parts);
    }
    uint32_t choice = next_random(state);
    uint64_t bits = hash_combine(*state, choice);
    if (type->is_opaque)
        return ir_constant_zero(module, type);
    if (type->kind == IR_TYPE_BOOL)
        return ir_constant_bool(module, choice % 2);
    if (type->kind == IR_TYPE_INT)
        return ir_constant_bits(module, type,
                                choice % 4 == 0 ? bits : (uint64_t)integers[choice / 4 % COUNT_OF(integers)]);
    if (inputs == INPUTS_TAME)
        return ir_constant_float(module, type, ((int)(choice % 21) - 8) / 4.0);
    return choice % 4 == 0 ? ir_constant_bits(module, type, bits)
                           : ir_constant_float(module, type, floats[choice / 4 % COUNT_OF(floats)]);
}

// A chain stands for its index.
static IrValue *evaluate_instruction(IrModule *module, const IrValue *instruction) {
    return instruction->op == IR_CHAIN ? ir_operand(instruction, 1) : fold_at_any_price(module, instruction);
}

IrValue *evaluate_expression(IrModule *module, Inputs inputs, uint64_t seed) {
    IrValue **values = ARENA_ARRAY(module->arena, IrValue *, module->value_count);
    uint32_t position = 0;
    FOR_EACH(parameter, function_of(module)->parameters) {
        uint64_t state = hash_combine(seed + 1, ++position);
        if ((*parameter)->use_count > 0)
            values[(*parameter)->id] = random_constant(module, (*parameter)->type, inputs, &state);
    }
    for (const IrValue *instruction = function_of(module)->body->first;; instruction = instruction->next) {
        IrValue copy = *instruction;
        copy.operands = ARENA_ARRAY(module->arena, IrUse, copy.operand_count);
        bool is_defined = true;
        for (uint32_t i = 0; i < copy.operand_count; i++) {
            IrValue *operand = ir_operand(instruction, i);
            copy.operands[i].value = ir_is_constant(operand) ? operand : values[operand->id];
            is_defined &= copy.operands[i].value != NULL;
        }
        if (copy.op == IR_RETURN)
            return copy.operands[0].value;
        values[instruction->id] = is_defined ? evaluate_instruction(module, &copy) : NULL;
    }
}

bool constants_agree(IrModule *left_module, IrValue *left, IrModule *right_module, IrValue *right, double tolerance) {
    for (uint32_t i = 0; ir_is_composite(left->type) && i < left->type->count; i++) {
        if (!constants_agree(left_module, ir_constant_part(left_module, left, i), right_module,
                             ir_constant_part(right_module, right, i), tolerance))
            return false;
    }
    if (ir_is_composite(left->type) || left->op == IR_UNDEFINED || left->bits == right->bits)
        return true;
    if (left->type->kind != IR_TYPE_FLOAT)
        return false;
    double expected = ir_float_value(left), actual = ir_float_value(right);
    if (tolerance == 0)
        return isnan(expected) && isnan(actual);
    return !isfinite(expected) || fabs(expected - actual) <= tolerance * fmax(1, fabs(expected));
}

static bool have_same_shape(const IrValue *left, const IrValue *right) {
    if (left->op != right->op || left->operand_count != right->operand_count ||
        left->type->count != right->type->count || left->literal_count != right->literal_count ||
        (left->literal_count > 0 &&
         memcmp(left->literals, right->literals, left->literal_count * sizeof(uint32_t)) != 0))
        return false;
    if (left->operand_count == 0)
        return left->op == IR_PARAMETER ? strcmp(left->text, right->text) == 0 : left->bits == right->bits;
    bool is_exchanged = ir_has_trait(left, IR_COMMUTES) && !have_same_shape(ir_operand(left, 0), ir_operand(right, 0));
    for (uint32_t i = 0; i < left->operand_count; i++) {
        if (!have_same_shape(ir_operand(left, i), ir_operand(right, is_exchanged ? 1 - i : i)))
            return false;
    }
    return true;
}

void expect_rewrite_with(Options options, uint16_t flags, const char *passes, const char *before, const char *after) {
    IrModule *module = build_expression(options, before, flags);
    run_each_pass(module, passes);
    cr_expect(
        !has_errors(module->context) &&
            have_same_shape(result_of_expression(module), result_of_expression(build_expression(options, after, 0))),
        "%s\nshould become %s, but is\n%s%s", before, after, strstr(print_ir(module), "{\n"),
        diagnostics_of(module->context));
}

void expect_rewrite(const char *passes, const char *before, const char *after) {
    expect_rewrite_with(ir_test_options(), 0, passes, before, after);
}
