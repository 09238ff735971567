// Inline SPIR-V: instructions, types and execution modes that the shader spells out by their numbers.
#include "sema/constants.h"
#include "sema/lower/builtins/operation.h"
#include "sema/lower/interface/interface.h"

static IrValue *integer_constant(Lowering *lowering, const Type *type, int64_t value) {
    return ir_constant_bits(lowering->module, lower_type(lowering, concrete_type(type)), (uint64_t)value);
}

// ---- Types

static int64_t integral_value(const Type *constant) {
    return constant->arguments->items[1].value;
}

static IrForeignOperand type_operand(Lowering *lowering, const TemplateArgument *argument) {
    const Type *type = argument->type;
    if (type == NULL)
        return (IrForeignOperand){.constant =
                                      integer_constant(lowering, scalar_type(argument->scalar), argument->value)};
    if (is_object(type, OBJECT_INTEGRAL_CONSTANT))
        return (IrForeignOperand){.constant = integer_constant(lowering, type->element, integral_value(type))};
    if (!is_object(type, OBJECT_SPIRV_LITERAL))
        return (IrForeignOperand){.type = lower_type(lowering, type)};
    if (is_object(type->element, OBJECT_INTEGRAL_CONSTANT))
        return (IrForeignOperand){.literal = (uint32_t)integral_value(type->element)};
    report_error(lowering->context, lowering->builder.location, "'vk::Literal' must hold a 'vk::integral_constant'");
    return (IrForeignOperand){0};
}

static bool is_width(uint32_t bits) {
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

// An opcode shares its word with the instruction's length.
static void check_opcode(Lowering *lowering, uint32_t opcode, SourceLocation location) {
    if (opcode > SpvOpCodeMask)
        report_error(lowering->context, location, "an opcode of SPIR-V lies between 0 and 65535");
}

// SPIR-V forbids declaring a scalar or a vector twice, so what the IR has a type for becomes that type.
static const IrType *spelled_type(Lowering *lowering, uint32_t opcode, const IrForeignOperand *operands,
                                  uint32_t count) {
    IrModule *module = lowering->module;
    IrForeignOperand none = {0};
    const IrForeignOperand *first = count > 0 ? &operands[0] : &none, *second = count > 1 ? &operands[1] : &none;
    if (opcode == SpvOpTypeInt && is_width(first->literal))
        return ir_int_type(module, first->literal);
    if (opcode == SpvOpTypeFloat && count == 1 && is_width(first->literal) && first->literal > 8)
        return ir_float_type(module, first->literal);
    if (opcode == SpvOpTypeVector && first->type != NULL && first->type->width != 0 && second->literal - 2 <= 2)
        return ir_vector_type(module, first->type, second->literal);
    if (opcode == SpvOpTypeArray && first->type != NULL && second->constant != NULL)
        return ir_array_type(module, first->type, (uint32_t)second->constant->bits);
    if (opcode == SpvOpTypeRuntimeArray && first->type != NULL)
        return ir_array_type(module, first->type, 0);
    if (opcode == SpvOpTypePointer && second->type != NULL)
        return ir_pointer_type(module, (SpvStorageClass)first->literal, second->type);
    if (opcode == SpvOpTypeAccelerationStructureKHR)
        return ir_intern_type(module, &(IrType){.kind = IR_TYPE_ACCELERATION_STRUCTURE});
    check_opcode(lowering, opcode, lowering->module->inline_spirv);
    IrType foreign = {.kind = IR_TYPE_FOREIGN, .foreign_opcode = opcode, .foreign_operands = operands, .count = count};
    return ir_intern_type(module, &foreign);
}

static bool is_laid_out(uint32_t storage) {
    return storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassStorageBuffer;
}

// A vk::ext_type that is used before the call that defines it can only be a placeholder, as in DXC.
const IrType *lower_spirv_type(Lowering *lowering, const Type *type) {
    const Attributes *attributes = map_find(&lowering->program->alias_attributes, pointer_key(type));
    if (attributes != NULL)
        apply_inline_requirements(lowering, attributes);
    if (type->object == OBJECT_SPIRV_DEFINED_TYPE) {
        const IrType *defined = map_find(&builtin_state(lowering)->defined_types, type->length);
        return defined != NULL ? defined : words_type(lowering, 1);
    }
    uint32_t first = first_spirv_operand(type), count = type->arguments->count - first;
    IrForeignOperand *operands = ARENA_ARRAY(lowering->arena, IrForeignOperand, count);
    for (uint32_t index = 0; index < count; index++)
        operands[index] = type_operand(lowering, &type->arguments->items[first + index]);
    if (type->length == SpvOpTypePointer && count == 2 && operands[1].type != NULL && is_laid_out(operands[0].literal))
        operands[1].type =
            lower_memory_type(lowering, type->arguments->items[first + 1].type, MEMORY_STORAGE_BUFFER, 0);
    // Drivers take the sign of a conversion from the matrix's type.
    if (type->length == SpvOpTypeCooperativeMatrixKHR && count > 0 && operands[0].type != NULL)
        operands[0].type = lower_signed_type(lowering, type->arguments->items[first].type);
    return spelled_type(lowering, type->length, operands, count);
}

// ---- Instructions

typedef struct Spelling {
    IrValueList operands;
    IrWords literals;
    LIST(bool) is_literal;
} Spelling;

static void spell_literal(Lowering *lowering, Spelling *spelling, const Expression *argument) {
    Scalar value;
    if (!is_numeric(argument->type) || argument->type->leaf_count != 1 || !evaluate_leaf(argument, 0, &value)) {
        report_error(lowering->context, argument->location, "the argument for a 'vk::ext_literal' must be a constant");
        return;
    }
    const IrType *type = lower_type(lowering, argument->type);
    uint64_t bits = type->kind == IR_TYPE_FLOAT ? ir_constant_float(lowering->module, type, value.real)->bits
                                                : (uint64_t)value.integer;
    for (uint32_t shift = 0; shift == 0 || shift < type->width; shift += 32) {
        LIST_PUSH(lowering->arena, spelling->literals, (uint32_t)(bits >> shift));
        LIST_PUSH(lowering->arena, spelling->is_literal, true);
    }
}

static IrValue *lower_reference(Lowering *lowering, const Expression *argument) {
    Place place = lower_place(lowering, argument);
    if (place.kind == PLACE_POINTER)
        return place.value;
    report_error(lowering->context, argument->location, "the argument for a 'vk::ext_reference' must have an address");
    return load_place(lowering, place);
}

static void spell_argument(Lowering *lowering, Spelling *spelling, const Variable *parameter,
                           const Expression *argument) {
    if (find_attribute(&parameter->attributes, "vk::ext_literal") != NULL) {
        spell_literal(lowering, spelling, argument);
        return;
    }
    bool is_reference =
        find_attribute(&parameter->attributes, "vk::ext_reference") != NULL || (parameter->modifiers & MODIFIER_OUT);
    LIST_PUSH(lowering->arena, spelling->operands,
              is_reference ? lower_reference(lowering, argument) : lower_value(lowering, argument));
    LIST_PUSH(lowering->arena, spelling->is_literal, false);
}

static void define_type(Lowering *lowering, const Attribute *definition, const Expression *call) {
    const VariableList *parameters = &call->function->parameters;
    IrForeignOperand *operands = ARENA_ARRAY(lowering->arena, IrForeignOperand, parameters->count);
    for (uint32_t index = 0; index < parameters->count; index++) {
        const Expression *argument = call->operands[call->operand_count - parameters->count + index];
        int64_t value = 0;
        if (!is_numeric(argument->type) || !evaluate_integer(argument, &value))
            operands[index].type = lower_type(lowering, argument->type);
        else if (find_attribute(&parameters->items[index]->attributes, "vk::ext_literal") != NULL)
            operands[index].literal = (uint32_t)value;
        else
            operands[index].constant = integer_constant(lowering, argument->type, value);
    }
    uint32_t number = (uint32_t)attribute_integer(lowering->context, definition, 0);
    uint32_t opcode = (uint32_t)attribute_integer(lowering->context, definition, 1);
    const IrType *type = spelled_type(lowering, opcode, operands, parameters->count);
    *map_slot(&builtin_state(lowering)->defined_types, lowering->arena, number) = (void *)type;
}

static IrValue *build_foreign(Lowering *lowering, IrForeign foreign, const IrType *type, const Spelling *spelling) {
    IrValue *instruction =
        ir_build_with_literals(&lowering->builder, IR_FOREIGN, type, spelling->operands.items, spelling->operands.count,
                               spelling->literals.items, spelling->literals.count);
    foreign.is_literal = spelling->is_literal.items;
    instruction->foreign = arena_copy(lowering->module->arena, &foreign, sizeof foreign);
    return instruction;
}

// What cannot stand in a function, must convert a layout, or would hide a pointer's origin becomes the IR's own
// instruction. NULL for all others.
static IrValue *build_known(Lowering *lowering, IrForeign foreign, const IrType *type, const Spelling *spelling) {
    if (foreign.instruction_set != NULL)
        return NULL;
    if (foreign.opcode == SpvOpConstant && spelling->literals.count > 0 && type->width != 0) {
        uint64_t high = spelling->literals.count > 1 ? spelling->literals.items[1] : 0;
        return ir_constant_bits(lowering->module, type, high << 32 | spelling->literals.items[0]);
    }
    bool is_access = spelling->operands.count > 0 && spelling->operands.items[0]->type->kind == IR_TYPE_POINTER;
    const IrType *pointee = is_access ? spelling->operands.items[0]->type->element : NULL;
    if (foreign.opcode == SpvOpLoad && is_access && pointee != type && pointee->value == type)
        return ir_build_with_literals(&lowering->builder, IR_LOAD, type, spelling->operands.items, 1,
                                      spelling->literals.items, spelling->literals.count);
    if (foreign.opcode == SpvOpStore && is_access && spelling->operands.count == 2 && pointee != pointee->value &&
        pointee->value == spelling->operands.items[1]->type)
        return ir_build_with_literals(&lowering->builder, IR_STORE, NULL, spelling->operands.items, 2,
                                      spelling->literals.items, spelling->literals.count);
    bool copies = foreign.opcode == SpvOpCopyObject || foreign.opcode == SpvOpBitcast;
    if (copies && spelling->operands.count == 1 && spelling->operands.items[0]->type == type)
        return spelling->operands.items[0];
    return NULL;
}

Place lower_inline_instruction(Lowering *lowering, const Expression *call) {
    const Function *function = call->function;
    const Attribute *instruction = find_attribute(&function->attributes, "vk::ext_instruction");
    if (instruction == NULL) {
        define_type(lowering, find_attribute(&function->attributes, "vk::ext_type_def"), call);
        return value_place(call->type, NULL);
    }
    lowering->module->inline_spirv = call->location;
    IrForeign foreign = {.opcode = (uint32_t)attribute_integer(lowering->context, instruction, 0)};
    check_opcode(lowering, foreign.opcode, instruction->location);
    const char *set = instruction->arguments.count > 1 ? attribute_string(lowering->context, instruction, 1) : "";
    foreign.instruction_set = set[0] != '\0' ? set : NULL;

    Spelling spelling = {0};
    uint32_t first = call->operand_count - function->parameters.count;
    for (uint32_t index = first; index < call->operand_count; index++)
        spell_argument(lowering, &spelling, function->parameters.items[index - first], call->operands[index]);
    const IrType *type = lower_type(lowering, call->type);
    IrValue *result = build_known(lowering, foreign, type, &spelling);
    if (result == NULL)
        result = build_foreign(lowering, foreign, type, &spelling);
    return value_place(call->type, call->type->kind == TYPE_VOID ? NULL : result);
}

IrValue *expand_debug_break(Operation *operation) {
    IrForeign foreign = {.opcode = 1, .instruction_set = "NonSemantic.DebugBreak"};
    return build_foreign(operation->lowering, foreign, NULL, &(Spelling){0});
}

// `detail` is the instruction that declares the mode: with literals, or with the ids of constants.
IrValue *expand_execution_mode(Operation *operation) {
    Lowering *lowering = operation->lowering;
    lowering->module->inline_spirv = operation->location;
    IrExecutionMode mode = {.mode = (SpvExecutionMode)input(operation, 0)->bits};
    for (uint32_t index = 1; index < operation->count; index++) {
        IrValue *value = input(operation, index);
        bool takes_ids = operation->builtin->detail == SpvOpExecutionModeId;
        if (takes_ids && (ir_is_constant(value) || value->op == IR_SPECIALIZATION_CONSTANT))
            LIST_PUSH(lowering->arena, mode.operands, value);
        else if (value->op == IR_CONSTANT)
            LIST_PUSH(lowering->arena, mode.literals, (uint32_t)value->bits);
        else
            return fail_operation(operation, "argument %u of '%s' must be a constant", index + 1,
                                  operation->builtin->name);
    }
    if (lowering->entry == NULL)
        return fail_operation(operation, "an exported function cannot set an execution mode");
    // One mode may be given for several widths of float.
    FOR_EACH(known, lowering->entry->modes) {
        if (known->mode == mode.mode && known->literals.count == mode.literals.count &&
            (mode.literals.count == 0 || known->literals.items[0] == mode.literals.items[0]))
            return NULL;
    }
    LIST_PUSH(lowering->arena, lowering->entry->modes, mode);
    return NULL;
}
