// Types, with their names and layouts. Each is written when it is first needed, and once for all that are alike.
#include "emit/emitter.h"

enum { IMAGE_DEPTH_UNKNOWN = 2, IMAGE_SAMPLED = 1, IMAGE_STORAGE = 2 };

// Also for the forms that are yet to be made.
void make_room_for_types(Emitter *emitter) {
    uint32_t count = emitter->module->type_count + emitter->module->type_count / 2;
    EmittedType *items = ARENA_ARRAY(emitter->arena, EmittedType, count);
    if (emitter->types.count > 0)
        memcpy(items, emitter->types.items, emitter->types.count * sizeof *items);
    emitter->types.items = items;
    emitter->types.count = count;
}

// Before SPIR-V 1.4 a storage buffer is a Uniform variable whose struct is a BufferBlock, which `storage` marks.
static const IrType *as_buffer_block(Emitter *emitter, const IrType *type) {
    IrType description = *type;
    description.value = NULL;
    if (type->kind == IR_TYPE_ARRAY)
        description.element = as_buffer_block(emitter, type->element);
    else if (type->is_block)
        description.storage = SpvStorageClassStorageBuffer;
    return ir_intern_type(emitter->module, &description);
}

static const IrType *make_canonical(Emitter *emitter, const IrType *type) {
    IrType description = *type;
    description.value = NULL;
    description.alignment = 0;
    if (!emitter->options->keep_names || type->kind != IR_TYPE_STRUCT)
        description.name = NULL;
    if (type->element != NULL)
        description.element = canonical_type(emitter, type->element);
    if (type->kind == IR_TYPE_STRUCT) {
        IrMember *members = ARENA_ARRAY(emitter->arena, IrMember, type->count);
        for (uint32_t index = 0; index < type->count; index++) {
            members[index] = type->members[index];
            members[index].type = canonical_type(emitter, members[index].type);
            members[index].name = emitter->options->keep_names ? members[index].name : NULL;
        }
        description.members = members;
    }
    if (type->kind == IR_TYPE_POINTER && type->storage == SpvStorageClassStorageBuffer &&
        !targets_at_least(emitter, 4)) {
        description.storage = SpvStorageClassUniform;
        description.element = as_buffer_block(emitter, description.element);
    }
    return ir_intern_type(emitter->module, &description);
}

// A value type that is no more than numbers has nothing to drop.
static bool is_surely_canonical(const IrType *type) {
    IrTypeKind kind = ir_scalar_type(type)->kind;
    return type->value == type && (kind == IR_TYPE_FLOAT || kind == IR_TYPE_INT || kind == IR_TYPE_BOOL);
}

const IrType *find_canonical_type(Emitter *emitter, const IrType *type) {
    const IrType *canonical = is_surely_canonical(type) ? type : make_canonical(emitter, type);
    emitted_type(emitter, type)->canonical = canonical;
    emitted_type(emitter, canonical)->canonical = canonical;
    return canonical;
}

static Section *begin_type(Emitter *emitter, SpvOp opcode, Id id) {
    Section *section = writer_begin(&emitter->writer, SECTION_DECLARATIONS, opcode);
    put_result(section, id);
    return section;
}

static Id *member_type_ids(Emitter *emitter, const IrType *type) {
    Id *ids = ARENA_ARRAY(emitter->arena, Id, type->count);
    for (uint32_t index = 0; index < type->count; index++)
        ids[index] = type_id(emitter, type->members[index].type);
    return ids;
}

static Section *begin_member_decoration(Emitter *emitter, Id target, uint32_t index, SpvDecoration kind) {
    return write_decoration(emitter, target, &index, &(IrDecoration){.kind = kind});
}

static void describe_member(Emitter *emitter, Id id, uint32_t index, const IrMember *member) {
    write_member_name(emitter, id, index, member->name);
    if (member->has_offset)
        put_literal(begin_member_decoration(emitter, id, index, SpvDecorationOffset), member->offset);
    if (member->matrix_stride != 0) {
        put_literal(begin_member_decoration(emitter, id, index, SpvDecorationMatrixStride), member->matrix_stride);
        begin_member_decoration(emitter, id, index,
                                member->is_row_major ? SpvDecorationRowMajor : SpvDecorationColMajor);
    }
    write_decorations(emitter, id, &index, &member->decorations);
}

static void write_struct(Emitter *emitter, const IrType *type, Id id) {
    const Id *members = member_type_ids(emitter, type);
    put_ids(begin_type(emitter, SpvOpTypeStruct, id), members, type->count);
    write_name(emitter, id, type->name);
    for (uint32_t index = 0; index < type->count; index++)
        describe_member(emitter, id, index, &type->members[index]);
    if (type->is_block)
        begin_decoration(emitter, id,
                         type->storage == SpvStorageClassStorageBuffer ? SpvDecorationBufferBlock : SpvDecorationBlock);
}

static Id length_id(Emitter *emitter, const IrType *array) {
    if (array->length != NULL)
        return formula_id(emitter, array->length->formula);
    const IrValue *count = ir_constant_int32(emitter->module, array->count);
    return constant_id(emitter, count, form_of(emitter, count));
}

static void write_array(Emitter *emitter, const IrType *type, Id id, Id element) {
    Id length = type->count > 0 ? length_id(emitter, type) : 0;
    Section *section = begin_type(emitter, length != 0 ? SpvOpTypeArray : SpvOpTypeRuntimeArray, id);
    put_id(section, element);
    put_ids(section, &length, length != 0);
    if (type->stride != 0)
        put_literal(begin_decoration(emitter, id, SpvDecorationArrayStride), type->stride);
}

static void write_image(Emitter *emitter, const IrImage *image, Id id, Id texel) {
    bool is_sampled = !image->is_storage && image->dimension != SpvDimSubpassData;
    uint32_t literals[] = {image->dimension,
                           IMAGE_DEPTH_UNKNOWN,
                           image->is_arrayed,
                           image->is_multisampled,
                           is_sampled ? IMAGE_SAMPLED : IMAGE_STORAGE,
                           image->format};
    Section *section = begin_type(emitter, SpvOpTypeImage, id);
    put_id(section, texel);
    put_literals(section, literals, COUNT_OF(literals));
}

static void write_foreign_type(Emitter *emitter, const IrType *type, Id id) {
    Word *words = ARENA_ARRAY(emitter->arena, Word, type->count);
    for (uint32_t index = 0; index < type->count; index++) {
        const IrForeignOperand *operand = &type->foreign_operands[index];
        if (operand->type != NULL)
            words[index] = (Word){type_id(emitter, operand->type), WORD_ID};
        else if (operand->constant != NULL)
            words[index] = (Word){value_id(emitter, operand->constant, form_of(emitter, operand->constant)), WORD_ID};
        else
            words[index] = (Word){operand->literal, WORD_LITERAL};
    }
    Section *section = begin_type(emitter, (SpvOp)type->foreign_opcode, id);
    for (uint32_t index = 0; index < type->count; index++)
        put_word(section, words[index]);
}

static void write_plain_type(Emitter *emitter, const IrType *type, Id id, Id element) {
    static const SpvOp opcodes[] = {
        [IR_TYPE_VOID] = SpvOpTypeVoid,
        [IR_TYPE_BOOL] = SpvOpTypeBool,
        [IR_TYPE_INT] = SpvOpTypeInt,
        [IR_TYPE_FLOAT] = SpvOpTypeFloat,
        [IR_TYPE_VECTOR] = SpvOpTypeVector,
        [IR_TYPE_MATRIX] = SpvOpTypeMatrix,
        [IR_TYPE_POINTER] = SpvOpTypePointer,
        [IR_TYPE_SAMPLER] = SpvOpTypeSampler,
        [IR_TYPE_SAMPLED_IMAGE] = SpvOpTypeSampledImage,
        [IR_TYPE_ACCELERATION_STRUCTURE] = SpvOpTypeAccelerationStructureKHR,
        [IR_TYPE_RAY_QUERY] = SpvOpTypeRayQueryKHR,
    };
    Section *section = begin_type(emitter, opcodes[type->kind], id);
    if (type->kind == IR_TYPE_POINTER)
        put_literal(section, type->storage);
    put_ids(section, &element, element != 0);
    put_literals(section, &type->count, ir_is_composite(type));
    put_literals(section, &type->width, type->width != 0);
    if (type->kind == IR_TYPE_INT)
        put_literal(section, type->is_signed);
}

Id write_type(Emitter *emitter, const IrType *type) {
    Id element = type->element != NULL ? type_id(emitter, type->element) : 0;
    Id id = emitted_type(emitter, type)->id = writer_new_id(&emitter->writer);
    require_for_type(emitter, type);
    switch (type->kind) {
    case IR_TYPE_STRUCT: write_struct(emitter, type, id); break;
    case IR_TYPE_ARRAY: write_array(emitter, type, id, element); break;
    case IR_TYPE_IMAGE: write_image(emitter, &type->image, id, element); break;
    case IR_TYPE_FOREIGN: write_foreign_type(emitter, type, id); break;
    default: write_plain_type(emitter, type, id, element); break;
    }
    return id;
}

Id function_type_id(Emitter *emitter, const EmittedFunction *function) {
    const IrValueList *parameters = &function->function->parameters;
    const IrType **forms = ARENA_ARRAY(emitter->arena, const IrType *, parameters->count + 1);
    forms[0] = form_of(emitter, function->result);
    for (uint32_t index = 0; index < parameters->count; index++)
        forms[index + 1] = form_of(emitter, parameters->items[index]);
    const IrType *signature = canonical_type(emitter, ir_struct_type(emitter->module, forms, parameters->count + 1));
    if (emitted_type(emitter, signature)->function_type == 0) {
        const Id *ids = member_type_ids(emitter, signature);
        Id id = emitted_type(emitter, signature)->function_type = writer_new_id(&emitter->writer);
        put_ids(begin_type(emitter, SpvOpTypeFunction, id), ids, signature->count);
    }
    return emitted_type(emitter, signature)->function_type;
}
