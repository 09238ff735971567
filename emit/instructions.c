// Writes instructions. Most are spelled as the opcode table says.
#include "emit/emitter.h"

enum { DEBUG_PRINTF = 1 };

Id *operand_ids(Emitter *emitter, const IrValue *instruction) {
    Id *ids = ARENA_ARRAY(emitter->arena, Id, instruction->operand_count);
    for (uint32_t index = 0; index < instruction->operand_count; index++)
        ids[index] = operand_id(emitter, instruction, index);
    return ids;
}

Section *begin_instruction(Emitter *emitter, const IrValue *instruction, SpvOp opcode) {
    if (instruction->type->kind == IR_TYPE_VOID && opcode != SpvOpFunctionCall && opcode != SpvOpExtInst)
        return writer_begin(&emitter->writer, SECTION_BLOCKS, opcode);
    Id *id = &emitter->values[instruction->id].id;
    Section *section = begin_value(emitter, opcode, form_of(emitter, instruction), id);
    decorate_value(emitter, instruction, *id);
    return section;
}

static Section *begin_extended(Emitter *emitter, const IrValue *instruction, const char *set, uint32_t number) {
    Section *section = begin_instruction(emitter, instruction, SpvOpExtInst);
    put_id(section, import_id(emitter, set));
    put_literal(section, number);
    return section;
}

static void write_as(Emitter *emitter, const IrValue *instruction, uint32_t spirv) {
    const Id *operands = operand_ids(emitter, instruction);
    Section *section = ir_has_trait(instruction, IR_EXTENDED)
                           ? begin_extended(emitter, instruction, "GLSL.std.450", spirv)
                           : begin_instruction(emitter, instruction, (SpvOp)spirv);
    uint32_t count = instruction->operand_count, literals_at = ir_opcodes[instruction->op].literals_at;
    uint32_t leading = literals_at == IR_AT_END || literals_at > count ? count : literals_at;
    put_ids(section, operands, leading);
    put_literals(section, instruction->literals, instruction->literal_count);
    put_ids(section, operands + leading, count - leading);
}

static void write_extract(Emitter *emitter, const IrValue *extract) {
    Id composite = operand_ids(emitter, extract)[0], part;
    bool is_lane = ir_operand(extract, 0)->type->kind == IR_TYPE_VECTOR;
    const IrType *stored = is_lane ? form_of(emitter, extract) : stored_form(emitter, extract);
    Section *section = begin_value(emitter, SpvOpCompositeExtract, stored, &part);
    put_id(section, composite);
    put_literals(section, extract->literals, extract->literal_count);
    decorate_value(emitter, extract, part);
    emitter->values[extract->id].id = convert_form(emitter, part, stored, form_of(emitter, extract));
}

static void write_call(Emitter *emitter, const IrValue *call) {
    const Id *arguments = operand_ids(emitter, call);
    pass_qualifiers(emitter, call);
    Section *section = begin_instruction(emitter, call, SpvOpFunctionCall);
    put_id(section, emitted_function(emitter, call->callee)->id);
    put_ids(section, arguments, call->operand_count);
}

// Inline SPIR-V cannot name a type as an operand, so a value of that type stands for it.
static const Id *foreign_operand_ids(Emitter *emitter, const IrValue *instruction) {
    const IrForeign *foreign = instruction->foreign;
    if (foreign->opcode != SpvOpCooperativeMatrixLengthKHR || foreign->instruction_set != NULL ||
        instruction->operand_count != 1)
        return operand_ids(emitter, instruction);
    Id type = type_id(emitter, ir_operand(instruction, 0)->type);
    return arena_copy(emitter->arena, &type, sizeof type);
}

static void write_foreign(Emitter *emitter, const IrValue *instruction) {
    const IrForeign *foreign = instruction->foreign;
    const Id *operands = foreign_operand_ids(emitter, instruction);
    const uint32_t *literals = instruction->literals;
    require_for_foreign(emitter, foreign);
    check_inline_instruction(emitter, instruction);
    Section *section = foreign->instruction_set != NULL
                           ? begin_extended(emitter, instruction, foreign->instruction_set, foreign->opcode)
                           : begin_instruction(emitter, instruction, (SpvOp)foreign->opcode);
    for (uint32_t index = 0; index < instruction->operand_count + instruction->literal_count; index++) {
        if (foreign->is_literal != NULL && foreign->is_literal[index])
            put_literal(section, *literals++);
        else
            put_id(section, *operands++);
    }
}

static void write_print(Emitter *emitter, const IrValue *print) {
    const Id *operands = operand_ids(emitter, print);
    put_ids(begin_extended(emitter, print, "NonSemantic.DebugPrintf", DEBUG_PRINTF), operands, print->operand_count);
}

// Before SPIR-V 1.5 only a constant lane may be broadcast.
static bool must_shuffle(const Emitter *emitter, const IrValue *instruction) {
    return instruction->op == IR_WAVE_BROADCAST && !targets_at_least(emitter, 5) &&
           !ir_is_constant(ir_operand(instruction, 2));
}

// Naga negates only signed integers.
static void write_negation(Emitter *emitter, const IrValue *negation) {
    const IrType *form = form_of(emitter, negation);
    if (ir_scalar_type(form)->is_signed) {
        write_as(emitter, negation, SpvOpSNegate);
        return;
    }
    Id operands[] = {constant_id(emitter, ir_constant_zero(emitter->module, negation->type), form), 0};
    operands[1] = operand_id(emitter, negation, 0);
    put_ids(begin_instruction(emitter, negation, SpvOpISub), operands, 2);
}

// Naga has `and` and `or` only for scalars, and the optimizer joins those into vectors.
static void write_logic(Emitter *emitter, const IrValue *logic) {
    if (logic->type->kind != IR_TYPE_VECTOR) {
        write_as(emitter, logic, ir_opcodes[logic->op].spirv);
        return;
    }
    const Id *sides = operand_ids(emitter, logic);
    bool is_and = logic->op == IR_LOGICAL_AND;
    put_ids(begin_instruction(emitter, logic, SpvOpSelect), (Id[]){sides[0], sides[is_and], sides[!is_and]}, 3);
}

static bool only_changes_alignment(Emitter *emitter, const IrValue *instruction) {
    return instruction->op == IR_BITCAST && instruction->type->kind == IR_TYPE_POINTER &&
           canonical_type(emitter, instruction->type) == canonical_type(emitter, ir_operand(instruction, 0)->type);
}

static void write_regular(Emitter *emitter, const IrValue *instruction) {
    if (ir_has_trait(instruction, IR_ABSTRACT)) {
        report_error(emitter->context, emitter->location, "cannot tell which variable this refers to");
    } else if (instruction->op == IR_CHAIN && is_heap_view(ir_operand(instruction, 0))) {
        write_heap_chain(emitter, instruction);
    } else if (only_changes_alignment(emitter, instruction)) {
        emitter->values[instruction->id].id = operand_ids(emitter, instruction)[0];
    } else if (must_shuffle(emitter, instruction)) {
        require_capability(emitter, SpvCapabilityGroupNonUniformShuffle);
        write_as(emitter, instruction, SpvOpGroupNonUniformShuffle);
    } else if (is_image_access(instruction)) {
        write_image_access(emitter, instruction);
    } else {
        require_for_instruction(emitter, instruction);
        write_as(emitter, instruction, ir_opcodes[instruction->op].spirv);
    }
}

void write_instruction(Emitter *emitter, const IrValue *instruction) {
    // Lowering leaves one behind for each step of a longer chain, and Naga refuses one that ends at a runtime array.
    if (instruction->op == IR_CHAIN && instruction->use_count == 0)
        return;
    EmittedValue *emitted = &emitter->values[instruction->id];
    uint32_t start = writer_size(&emitter->writer, SECTION_BLOCKS);
    note_stage_limit(emitter, instruction);
    if (instruction->op != IR_VARIABLE)
        note_point(emitter, instruction);
    switch (instruction->op) {
    case IR_SAMPLED_IMAGE: break; // made where it is used
    case IR_MARK: emitted->id = instruction->type->is_opaque ? 0 : operand_ids(emitter, instruction)[0]; break;
    case IR_VARIABLE:
        write_variable(emitter, SECTION_BLOCKS, instruction, instruction->text);
        decorate_value(emitter, instruction, emitted->id);
        break;
    case IR_LOAD: write_load(emitter, instruction); break;
    case IR_STORE: write_store(emitter, instruction); break;
    case IR_TEXEL_POINTER: write_texel_pointer(emitter, instruction); break;
    case IR_CONTROL_BARRIER:
    case IR_MEMORY_BARRIER: write_barrier(emitter, instruction); break;
    case IR_EXTRACT: write_extract(emitter, instruction); break;
    case IR_INT_NEGATE: write_negation(emitter, instruction); break;
    case IR_LOGICAL_AND:
    case IR_LOGICAL_OR: write_logic(emitter, instruction); break;
    case IR_CALL: write_call(emitter, instruction); break;
    case IR_FOREIGN: write_foreign(emitter, instruction); break;
    case IR_PRINT: write_print(emitter, instruction); break;
    case IR_RETURN:
        write_as(emitter, instruction, instruction->operand_count > 0 ? SpvOpReturnValue : SpvOpReturn);
        break;
    default: write_regular(emitter, instruction); break;
    }
    count_words(emitter, emitter->location, writer_size(&emitter->writer, SECTION_BLOCKS) - start);
}
