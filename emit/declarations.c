// Types, constants and global variables, with their names and decorations. Each is written when it is first needed.
#include "emit/emitter.h"

enum { IMAGE_DEPTH_UNKNOWN = 2, IMAGE_SAMPLED = 1, IMAGE_STORAGE = 2 };

void write_name(Emitter *emitter, Id target, const char *name) {
    if (name == NULL || !emitter->writes_names)
        return;
    Section *section = writer_begin(&emitter->writer, SECTION_NAMES, SpvOpName);
    put_id(section, target);
    put_string(section, name);
}

// A NULL member means the target itself.
static Section *write_decoration(Emitter *emitter, Id target, const uint32_t *member, const IrDecoration *decoration) {
    require_for_decoration(emitter, decoration);
    SpvOp opcode = member != NULL ? SpvOpMemberDecorate : SpvOpDecorate;
    if (decoration->text != NULL)
        opcode = member != NULL ? SpvOpMemberDecorateString : SpvOpDecorateString;
    if (decoration->kind == SpvDecorationCounterBuffer)
        opcode = SpvOpDecorateId;
    Section *section = writer_begin(&emitter->writer, SECTION_DECORATIONS, opcode);
    put_id(section, target);
    put_literals(section, member, member != NULL);
    put_literal(section, decoration->kind);
    put_literals(section, decoration->literals.items, decoration->literals.count);
    if (decoration->text != NULL)
        put_string(section, decoration->text);
    return section;
}

Section *begin_decoration(Emitter *emitter, Id target, SpvDecoration kind) {
    return write_decoration(emitter, target, NULL, &(IrDecoration){.kind = kind});
}

static void write_decorations(Emitter *emitter, Id target, const uint32_t *member, const IrDecorations *decorations) {
    FOR_EACH(decoration, *decorations) {
        // The Vulkan memory model says these two at each access instead.
        bool is_per_access = decoration->kind == SpvDecorationCoherent || decoration->kind == SpvDecorationVolatile;
        if (!is_per_access || !emitter->has_memory_model)
            write_decoration(emitter, target, member, decoration);
    }
}

EmittedType *emitted_type(Emitter *emitter, const IrType *type) {
    while (emitter->types.count <= type->id)
        LIST_PUSH(emitter->arena, emitter->types, (EmittedType){0});
    return &emitter->types.items[type->id];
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
    if (!emitter->writes_names || type->kind != IR_TYPE_STRUCT)
        description.name = NULL;
    if (type->element != NULL)
        description.element = canonical_type(emitter, type->element);
    if (type->kind == IR_TYPE_STRUCT) {
        IrMember *members = ARENA_ARRAY(emitter->arena, IrMember, type->count);
        for (uint32_t index = 0; index < type->count; index++) {
            members[index] = type->members[index];
            members[index].type = canonical_type(emitter, members[index].type);
            members[index].name = emitter->writes_names ? members[index].name : NULL;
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

const IrType *canonical_type(Emitter *emitter, const IrType *type) {
    const IrType *canonical = emitted_type(emitter, type)->canonical;
    if (canonical == NULL) {
        canonical = make_canonical(emitter, type);
        emitted_type(emitter, type)->canonical = canonical;
        emitted_type(emitter, canonical)->canonical = canonical;
    }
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
    if (member->name != NULL) {
        Section *section = writer_begin(&emitter->writer, SECTION_NAMES, SpvOpMemberName);
        put_id(section, id);
        put_literal(section, index);
        put_string(section, member->name);
    }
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

static void write_array(Emitter *emitter, const IrType *type, Id id, Id element) {
    const IrValue *count = ir_constant_int32(emitter->module, type->count);
    Id length = type->count > 0 ? constant_id(emitter, count, form_of(emitter, count)) : 0;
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

Id type_id(Emitter *emitter, const IrType *form) {
    const IrType *type = canonical_type(emitter, form);
    Id id = emitted_type(emitter, type)->id;
    if (id != 0)
        return id;
    Id element = type->element != NULL ? type_id(emitter, type->element) : 0;
    id = emitted_type(emitter, type)->id = writer_new_id(&emitter->writer);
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

void put_number(Section *section, const IrType *form, uint64_t bits) {
    uint64_t sign = form->is_signed ? UINT64_C(1) << (form->width - 1) : 0;
    bits = (bits ^ sign) - sign;
    put_literal(section, (uint32_t)bits);
    if (form->width > 32)
        put_literal(section, (uint32_t)(bits >> 32));
}

static Section *begin_declaration(Emitter *emitter, SpvOp opcode, const IrType *form, Id id) {
    Id type = type_id(emitter, form);
    Section *section = writer_begin(&emitter->writer, SECTION_DECLARATIONS, opcode);
    put_id(section, type);
    put_result(section, id);
    return section;
}

// OpConstantNull is a word shorter, but only OpConstant may select a member, name a scope, and the like.
static bool needs_literal(const IrValue *zero) {
    IR_FOR_EACH_USE(use, zero) {
        const IrValue *user = use->user;
        bool is_plain = ir_has_trait(user, IR_LANEWISE | IR_EXITS | IR_HAS_REGIONS | IR_IS_CONSTANT) ||
                        user->op == IR_CALL || user->op == IR_CONSTRUCT || user->op == IR_INSERT ||
                        user->op == IR_STORE || user->op == IR_FETCH || user->op == IR_IMAGE_LEVEL_SIZE;
        if (!is_plain)
            return true;
    }
    return zero->use_count == 0;
}

static void write_constant(Emitter *emitter, const IrValue *constant, const IrType *form, Id id) {
    if (constant->op == IR_CONSTANT_COMPOSITE) {
        Id *parts = ARENA_ARRAY(emitter->arena, Id, form->count);
        for (uint32_t index = 0; index < form->count; index++)
            parts[index] = constant_id(emitter, ir_operand(constant, index), ir_part_type(form, index));
        put_ids(begin_declaration(emitter, SpvOpConstantComposite, form, id), parts, form->count);
    } else if (form->kind == IR_TYPE_BOOL) {
        begin_declaration(emitter, constant->bits != 0 ? SpvOpConstantTrue : SpvOpConstantFalse, form, id);
    } else if (constant->bits != 0 || (form->kind == IR_TYPE_INT && needs_literal(constant))) {
        put_number(begin_declaration(emitter, SpvOpConstant, form, id), form, constant->bits);
    } else {
        begin_declaration(emitter, SpvOpConstantNull, form, id);
    }
}

static uint64_t constant_key(const IrValue *constant, const IrType *form) {
    return (uint64_t)(constant->id + 1) << 32 | (form != NULL ? form->id + 1 : 0);
}

static Id find_id(const Map *map, uint64_t key) {
    const Id *id = map_find(map, key);
    return id != NULL ? *id : 0;
}

static Id add_id(Emitter *emitter, Map *map, uint64_t key) {
    Id id = writer_new_id(&emitter->writer);
    *map_slot(map, emitter->arena, key) = arena_copy(emitter->arena, &id, sizeof id);
    return id;
}

Id constant_id(Emitter *emitter, const IrValue *constant, const IrType *form) {
    if (constant->op == IR_UNDEFINED)
        constant = ir_constant_zero(emitter->module, constant->type);
    if (form == NULL && ir_scalar_type(constant->type)->kind != IR_TYPE_INT)
        form = form_of(emitter, constant);
    if (form != NULL)
        form = canonical_type(emitter, form);
    if (form != NULL && form->kind == IR_TYPE_INT && constant->type->kind == IR_TYPE_BOOL)
        constant = ir_constant_bits(emitter->module, form, constant->bits);
    Id id = find_id(&emitter->constants, constant_key(constant, form));
    if (id != 0)
        return id;
    id = add_id(emitter, &emitter->constants, constant_key(constant, form));
    if (form != NULL)
        write_constant(emitter, constant, form, id);
    else
        LIST_PUSH(emitter->arena, emitter->unsettled_constants, (IrValue *)constant);
    return id;
}

Id number_id(Emitter *emitter, uint32_t number) {
    return constant_id(emitter, ir_constant_int32(emitter->module, number), NULL);
}

// Roughly the words that writing the constant in this form would add.
static uint32_t missing_words(Emitter *emitter, const IrValue *constant, const IrType *form) {
    if (find_id(&emitter->constants, constant_key(constant, form)) != 0)
        return 0;
    uint32_t words = emitted_type(emitter, form)->id != 0 ? 4 : 8;
    for (uint32_t index = 0; index < constant->operand_count; index++)
        words += missing_words(emitter, ir_operand(constant, index), form->element);
    return words;
}

static void settle_constant(Emitter *emitter, const IrValue *constant) {
    const IrType *preferred = with_spirv_sign(emitter, constant->type, emitter->prefers_signed);
    const IrType *other = with_spirv_sign(emitter, constant->type, !emitter->prefers_signed);
    bool is_other_cheaper = missing_words(emitter, constant, other) < missing_words(emitter, constant, preferred);
    Id id = constant_id(emitter, constant, is_other_cheaper ? other : preferred);
    writer_alias(&emitter->writer, find_id(&emitter->constants, constant_key(constant, NULL)), id);
}

// Vectors go first, since they fix the signs of their lanes.
void settle_constants(Emitter *emitter) {
    FOR_EACH(constant, emitter->unsettled_constants) {
        if ((*constant)->op != IR_CONSTANT)
            settle_constant(emitter, *constant);
    }
    FOR_EACH(constant, emitter->unsettled_constants) {
        if ((*constant)->op == IR_CONSTANT)
            settle_constant(emitter, *constant);
    }
}

Id string_id(Emitter *emitter, const char *text) {
    uint64_t key = intern(emitter->context, text)->id;
    Id id = find_id(&emitter->strings, key);
    if (id == 0) {
        id = add_id(emitter, &emitter->strings, key);
        Section *section = writer_begin(&emitter->writer, SECTION_STRINGS, SpvOpString);
        put_result(section, id);
        put_string(section, text);
    }
    return id;
}

static bool holds_address(const IrType *type) {
    while (type->kind == IR_TYPE_ARRAY)
        type = type->element;
    return type->kind == IR_TYPE_POINTER;
}

void write_variable(Emitter *emitter, SectionId section_id, const IrValue *variable, const char *name) {
    const IrType *form = form_of(emitter, variable);
    Id type = type_id(emitter, form);
    Id initializer = variable->operand_count > 0 ? value_id(emitter, ir_operand(variable, 0), form->element) : 0;
    Id id = emitter->values[variable->id].id = writer_new_id(&emitter->writer);
    Section *section = writer_begin(&emitter->writer, section_id, SpvOpVariable);
    put_id(section, type);
    put_result(section, id);
    put_literal(section, canonical_type(emitter, form)->storage);
    put_ids(section, &initializer, initializer != 0);
    write_name(emitter, id, name);
    bool is_restricted = variable->op == IR_GLOBAL &&
                         ir_find_decoration(&variable->global->decorations, SpvDecorationRestrictPointer) != NULL;
    if (holds_address(form->element) && !is_restricted)
        begin_decoration(emitter, id, SpvDecorationAliasedPointer);
}

static void write_specialization_constant(Emitter *emitter, const IrValue *constant) {
    const IrType *form = form_of(emitter, constant);
    uint64_t bits = ir_operand(constant, 0)->bits;
    Id id = emitter->values[constant->id].id = writer_new_id(&emitter->writer);
    if (form->kind == IR_TYPE_BOOL)
        begin_declaration(emitter, bits != 0 ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, form, id);
    else
        put_number(begin_declaration(emitter, SpvOpSpecConstant, form, id), form, bits);
    write_name(emitter, id, constant->global->name);
}

Id global_id(Emitter *emitter, const IrValue *global) {
    const EmittedValue *emitted = &emitter->values[global->id];
    if (emitted->id != 0)
        return emitted->id;
    // A decoration may name only what is declared before its target.
    bool names_counter = emitter->options->reflect_decorations && global->global->counter != NULL;
    Id counter = names_counter ? global_id(emitter, global->global->counter->value) : 0;
    SourceLocation use = emitter->location;
    emitter->location = global->location != 0 ? global->location : use;
    if (global->op == IR_SPECIALIZATION_CONSTANT) {
        write_specialization_constant(emitter, global);
    } else {
        require_for_storage(emitter, global->type);
        write_variable(emitter, SECTION_DECLARATIONS, global, global->global->name);
    }
    write_decorations(emitter, emitted->id, NULL, &global->global->decorations);
    emitter->location = use;
    if (counter != 0)
        put_id(begin_decoration(emitter, emitted->id, SpvDecorationCounterBuffer), counter);
    return emitted->id;
}
