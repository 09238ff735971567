// Chooses the form of each value (see emitter.h).
//
// Most integer instructions take and give either sign. Those that do not tie values into classes of one sign. Memory
// and a few opcodes fix the sign of some classes; each of the others takes the sign whose types and constants the
// module has anyway. A tie between classes of opposite signs is left out, and costs one cast.
#include "emit/emitter.h"

// Masks of operands. They ask for more than SPIR-V does where Naga takes an operation's sign from its operand's type,
// and not from its opcode: it would refuse the module, or compute something else.
typedef struct SignRule {
    uint8_t like_result, unsigned_operands, signed_operands;
    bool has_unsigned_result, has_signed_result;
} SignRule;

#define WAVE_VALUE \
    { .like_result = 0x2 }
#define WAVE_VALUE_AND_LANE \
    { .like_result = 0x2, .unsigned_operands = 0x4 }
#define WAVE_SIGNED \
    { .signed_operands = 0x2, .unsigned_operands = 0x4, .has_signed_result = true }
#define UNSIGNED_RESULT \
    { .has_unsigned_result = true }
#define SIGNED_RESULT \
    { .has_signed_result = true }
#define ALL_UNSIGNED(operands) \
    { .unsigned_operands = (operands), .has_unsigned_result = true }
#define ALL_SIGNED(operands) \
    { .signed_operands = (operands), .has_signed_result = true }

static const SignRule sign_rules[IR_OP_COUNT] = {
    [IR_MARK] = {.like_result = 0x1},
    [IR_CONSTRUCT] = {.like_result = 0xF},
    [IR_EXTRACT] = {.like_result = 0x1},
    [IR_INSERT] = {.like_result = 0x3},
    [IR_SHUFFLE] = {.like_result = 0x3},
    [IR_EXTRACT_DYNAMIC] = {.like_result = 0x1},
    [IR_INSERT_DYNAMIC] = {.like_result = 0x3},
    [IR_SELECT] = {.like_result = 0x6},
    [IR_BIT_REVERSE] = {.like_result = 0x1},
    [IR_BIT_FIELD_INSERT] = {.like_result = 0x3},
    [IR_SHIFT_LEFT] = {.like_result = 0x1},
    [IR_BIT_COUNT] = {.like_result = 0x1},
    [IR_LOWEST_BIT] = {.like_result = 0x1},
    [IR_SIGNED_BIT_FIELD] = ALL_SIGNED(0x1),
    [IR_SIGNED_SHIFT_RIGHT] = ALL_SIGNED(0x1),
    [IR_SIGNED_HIGHEST_BIT] = ALL_SIGNED(0x1),
    [IR_SIGNED_MIN] = ALL_SIGNED(0x3),
    [IR_SIGNED_MAX] = ALL_SIGNED(0x3),
    [IR_SIGNED_CLAMP] = ALL_SIGNED(0x7),
    [IR_INT_ABS] = ALL_SIGNED(0x1),
    [IR_INT_SIGN] = ALL_SIGNED(0x1),
    [IR_SIGNED_DIV] = SIGNED_RESULT,
    [IR_SIGNED_REM] = SIGNED_RESULT,
    [IR_FLOAT_TO_SIGNED] = SIGNED_RESULT,
    [IR_SIGNED_TO_FLOAT] = {.signed_operands = 0x1},
    [IR_SIGNED_RESIZE] = {.signed_operands = 0x1},
    [IR_UNSIGNED_BIT_FIELD] = ALL_UNSIGNED(0x1),
    [IR_UNSIGNED_SHIFT_RIGHT] = ALL_UNSIGNED(0x1),
    [IR_UNSIGNED_HIGHEST_BIT] = ALL_UNSIGNED(0x1),
    [IR_UNSIGNED_MIN] = ALL_UNSIGNED(0x3),
    [IR_UNSIGNED_MAX] = ALL_UNSIGNED(0x3),
    [IR_UNSIGNED_CLAMP] = ALL_UNSIGNED(0x7),
    [IR_UNSIGNED_TO_FLOAT] = {.unsigned_operands = 0x1},
    [IR_PACK_HALVES] = UNSIGNED_RESULT,
    [IR_UNPACK_HALVES] = {.unsigned_operands = 0x1},
    [IR_UNPACK_UNORM_BYTES] = {.unsigned_operands = 0x1},
    [IR_UNPACK_UNORM_HALVES] = {.unsigned_operands = 0x1},
    [IR_UNSIGNED_DIV] = ALL_UNSIGNED(0x3),
    [IR_UNSIGNED_REM] = ALL_UNSIGNED(0x3),
    [IR_SIGNED_DOT] = {.like_result = 0x3},
    [IR_UNSIGNED_DOT] = ALL_UNSIGNED(0x3),
    [IR_FLOAT_TO_UNSIGNED] = UNSIGNED_RESULT,
    [IR_UNSIGNED_RESIZE] = ALL_UNSIGNED(0x1),
    [IR_ARRAY_LENGTH] = UNSIGNED_RESULT,
    [IR_POINTER_TO_ADDRESS] = UNSIGNED_RESULT,
    [IR_READ_CLOCK] = UNSIGNED_RESULT,
    [IR_WAVE_BALLOT] = UNSIGNED_RESULT,
    [IR_WAVE_PARTITION] = UNSIGNED_RESULT,
    [IR_WAVE_BALLOT_COUNT] = ALL_UNSIGNED(0x2),
    [IR_WAVE_BROADCAST_FIRST] = WAVE_VALUE,
    [IR_WAVE_BROADCAST] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_SHUFFLE] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_SHUFFLE_XOR] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_QUAD_BROADCAST] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_QUAD_SWAP] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_INT_ADD] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_INT_MUL] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_SIGNED_MIN] = WAVE_SIGNED,
    [IR_WAVE_SIGNED_MAX] = WAVE_SIGNED,
    [IR_WAVE_BIT_AND] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_BIT_OR] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_BIT_XOR] = WAVE_VALUE_AND_LANE,
    [IR_WAVE_UNSIGNED_MIN] = ALL_UNSIGNED(0x6),
    [IR_WAVE_UNSIGNED_MAX] = ALL_UNSIGNED(0x6),
    [IR_SET_MESH_OUTPUTS] = {.unsigned_operands = 0x3},
    [IR_EMIT_MESH_TASKS] = {.unsigned_operands = 0x7},
    [IR_CALL_SHADER] = {.unsigned_operands = 0x1},
    [IR_REPORT_HIT] = {.unsigned_operands = 0x2},
};

// A set of signs.
enum { SIGN_UNSIGNED = 1, SIGN_SIGNED = 2 };

typedef struct SignClass {
    uint32_t parent : 30; // one more than a value's id; zero for the one that stands for the class
    uint32_t signs : 2;   // that the class is fixed to; for a constant, those that it is written with
    int32_t leaning;      // towards signed
} SignClass;

// An operand that must have the sign of another value, or else that of a form.
typedef struct Tie {
    const IrValue *operand, *other;
    const IrType *form;
} Tie;

typedef struct Chooser {
    Emitter *emitter;
    SignClass *classes;  // by value id
    uint8_t *type_signs; // by the id of a value type: those that it is declared with
    LIST(const IrValue *) integers;
    LIST(Tie) ties;
} Chooser;

static bool is_integer(const IrType *type) {
    return (type->kind == IR_TYPE_VECTOR ? type->element : type)->kind == IR_TYPE_INT;
}

static bool has_sign(const IrType *form) {
    if (ir_is_cooperative_matrix(form) && form->count > 0 && form->foreign_operands[0].type != NULL)
        form = form->foreign_operands[0].type;
    return ir_scalar_type(form)->is_signed;
}

static uint8_t sign_of(const IrType *form) {
    return has_sign(form) ? SIGN_SIGNED : SIGN_UNSIGNED;
}

static bool is_in_mask(uint8_t mask, uint32_t index) {
    return index < 8 && (mask >> index & 1) != 0;
}

static const IrType *add_signs(Emitter *emitter, const IrType *type) {
    IrType description = *type;
    description.value = NULL;
    description.is_signed = type->kind == IR_TYPE_INT;
    if (type->kind == IR_TYPE_STRUCT) {
        IrMember *members = ARENA_ARRAY(emitter->arena, IrMember, type->count);
        for (uint32_t index = 0; index < type->count; index++)
            members[index].type = with_spirv_sign(emitter, type->members[index].type, true);
        description.members = members;
    } else if (ir_is_composite(type)) {
        description.element = with_spirv_sign(emitter, type->element, true);
    }
    return ir_intern_type(emitter->module, &description);
}

const IrType *with_spirv_sign(Emitter *emitter, const IrType *type, bool is_signed) {
    if (!is_signed)
        return type;
    if (emitted_type(emitter, type)->with_signs == NULL) {
        const IrType *form = add_signs(emitter, type);
        emitted_type(emitter, type)->with_signs = form;
    }
    return emitted_type(emitter, type)->with_signs;
}

// Nothing outside the module sees the sign of what it keeps for itself, and a built-in may have either.
static bool has_free_sign(const IrValue *pointer) {
    SpvStorageClass storage = pointer->type->storage;
    if (pointer->op == IR_GLOBAL && ir_find_decoration(&pointer->global->decorations, SpvDecorationBuiltIn) != NULL)
        return true;
    return pointer->type->element->value == pointer->type->element &&
           (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
            storage == SpvStorageClassWorkgroup);
}

static const IrType *with_preferred_signs(Emitter *emitter, const IrType *type) {
    return emitter->signed_parts.count > 0 && ir_is_aggregate(type) && !type->is_opaque
               ? with_source_signs(emitter, type)
               : with_spirv_sign(emitter, type, emitter->prefers_signed);
}

static const IrType *preferred_form(Emitter *emitter, const IrValue *value) {
    const IrType *type = value->type;
    if (type->kind != IR_TYPE_POINTER)
        return with_preferred_signs(emitter, type);
    if (!has_free_sign(value))
        return type;
    const IrType *pointee = with_preferred_signs(emitter, type->element->value);
    return ir_pointer_type(emitter->module, type->storage, pointee);
}

bool needs_size_constant(const Emitter *emitter, const IrExecutionMode *mode) {
    return mode->mode == SpvExecutionModeLocalSizeId && mode->operands.count == 3 &&
           emitter->options->vulkan_minor < 3 && !emitter->options->universal_environment;
}

static bool is_in_size_constant(const Emitter *emitter, const IrValue *constant) {
    FOR_EACH(entry, emitter->module->entry_points) {
        FOR_EACH(mode, (*entry)->modes) {
            for (uint32_t axis = 0; axis < 3 && needs_size_constant(emitter, mode); axis++) {
                if (mode->operands.items[axis] == constant)
                    return true;
            }
        }
    }
    return false;
}

// An engine may reflect on the sign. The lanes of the workgroup's size have to share one.
static const IrType *specialized_form(Emitter *emitter, const IrValue *constant) {
    const IrType *declared = constant->global->declared_type;
    if (declared == NULL || emitter->options->level == LEVEL_SIZE || is_in_size_constant(emitter, constant))
        return preferred_form(emitter, constant);
    return with_spirv_sign(emitter, constant->type, is_integer(constant->type) && has_sign(declared));
}

static const IrType *part_form(const IrType *form, const IrValue *extract) {
    for (uint32_t step = 0; step < extract->literal_count; step++)
        form = ir_part_type(form, extract->literals[step]);
    return form;
}

static const IrType *chain_form(Emitter *emitter, const IrValue *chain) {
    const IrType *base = form_of(emitter, ir_operand(chain, 0));
    const IrType *pointee = base->element;
    for (uint32_t step = 1; step < chain->operand_count; step++)
        pointee = ir_part_type(pointee, (uint32_t)ir_operand(chain, step)->bits);
    return ir_pointer_type(emitter->module, base->storage, pointee);
}

static const IrType *texel_form(const IrValue *access) {
    const IrType *image = ir_operand(access, 0)->type;
    return (image->kind == IR_TYPE_SAMPLED_IMAGE ? image->element : image)->element;
}

// Inline SPIR-V mostly wants all its integers alike, and like the memory or the matrix that it works on.
static bool is_foreign_signed(Emitter *emitter, const IrValue *instruction) {
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const IrValue *operand = ir_operand(instruction, index);
        if (operand->type->kind == IR_TYPE_POINTER || operand->type->kind == IR_TYPE_IMAGE)
            return has_sign(form_of(emitter, operand)->element);
    }
    return ir_is_cooperative_matrix(instruction->type) && has_sign(instruction->type);
}

static const IrType *foreign_form(Emitter *emitter, const IrValue *instruction) {
    const IrType *type = instruction->type;
    bool is_signed = is_foreign_signed(emitter, instruction);
    if (type->kind != IR_TYPE_POINTER || type->storage != SpvStorageClassFunction)
        return with_spirv_sign(emitter, type, is_signed);
    return ir_pointer_type(emitter->module, type->storage, with_spirv_sign(emitter, type->element, is_signed));
}

// How a block is written depends on the pointer to it.
static const IrType *pointee_form(Emitter *emitter, const IrValue *pointer) {
    const IrType *form = form_of(emitter, pointer);
    return (form->element->is_block ? canonical_type(emitter, form) : form)->element;
}

// An aggregate is best built in the form that it is stored in.
static const IrType *wanted_form(Emitter *emitter, const IrValue *construct) {
    IR_FOR_EACH_USE(use, construct) {
        if (use->user->op == IR_STORE)
            return pointee_form(emitter, ir_operand(use->user, 0));
        if (use->user->op == IR_CONSTRUCT)
            return ir_part_type(form_of(emitter, use->user), ir_use_index(use));
    }
    return preferred_form(emitter, construct);
}

const IrType *stored_form(Emitter *emitter, const IrValue *instruction) {
    const IrValue *source = ir_operand(instruction, 0);
    return instruction->op == IR_LOAD ? pointee_form(emitter, source)
                                      : part_form(form_of(emitter, source), instruction);
}

bool holds_bools(const IrType *type) {
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++) {
        if (holds_bools(type->members[index].type))
            return true;
    }
    return type->kind == IR_TYPE_BOOL ||
           (ir_is_composite(type) && type->kind != IR_TYPE_STRUCT && holds_bools(type->element));
}

// In a buffer any number but 0 is true, yet a bool that is stored must be 0 or 1, also inside a copied aggregate.
static bool passes_on_bools(const IrValue *aggregate) {
    IR_FOR_EACH_USE(use, aggregate) {
        if (use->user->op != IR_EXTRACT)
            return holds_bools(aggregate->type);
    }
    return false;
}

// Most aggregates stay as they are stored. Scalars and vectors are computed with, so they keep only the sign.
static const IrType *loaded_form(Emitter *emitter, const IrValue *instruction) {
    const IrType *stored = stored_form(emitter, instruction), *type = instruction->type;
    if (type->is_opaque)
        return stored;
    if (ir_is_aggregate(type))
        return passes_on_bools(instruction) ? preferred_form(emitter, instruction) : stored;
    while (ir_is_composite(stored) && stored->count > 0)
        stored = ir_part_type(stored, 0);
    return with_spirv_sign(emitter, type, stored->is_signed);
}

// NULL for an integer whose sign is open.
static const IrType *fixed_form(Emitter *emitter, const IrValue *value) {
    const IrType *type = value->type;
    const IrValue *first = value->operand_count > 0 ? ir_operand(value, 0) : NULL;
    switch (value->op) {
    case IR_SPECIALIZATION_CONSTANT: return specialized_form(emitter, value);
    case IR_CHAIN: return chain_form(emitter, value);
    case IR_LOAD: return loaded_form(emitter, value);
    case IR_IMAGE_OF: return form_of(emitter, first)->element;
    case IR_TEXEL_POINTER: return ir_pointer_type(emitter->module, SpvStorageClassImage, texel_form(value));
    case IR_FOREIGN: return foreign_form(emitter, value);
    case IR_SAMPLED_IMAGE:
        return ir_intern_type(emitter->module,
                              &(IrType){.kind = IR_TYPE_SAMPLED_IMAGE, .element = form_of(emitter, first)});
    default: break;
    }
    if (value->op == IR_EXTRACT && ir_is_aggregate(first->type))
        return loaded_form(emitter, value);
    if (value->op == IR_CONSTRUCT && ir_is_aggregate(type))
        return wanted_form(emitter, value);
    if (value->op == IR_INSERT && ir_is_aggregate(type))
        return form_of(emitter, ir_operand(value, 1));
    if (value->op == IR_MARK && !is_integer(type))
        return form_of(emitter, first);
    if (ir_is_among(value->op, IR_ATOMICS))
        return with_spirv_sign(emitter, type, has_sign(form_of(emitter, first)->element));
    if (is_image_access(value))
        return with_spirv_sign(emitter, type, has_sign(texel_form(value)));
    if (sign_rules[value->op].has_unsigned_result || sign_rules[value->op].has_signed_result)
        return with_spirv_sign(emitter, type, sign_rules[value->op].has_signed_result);
    return is_integer(type) ? NULL : preferred_form(emitter, value);
}

const IrType *find_form(Emitter *emitter, const IrValue *value) {
    if (ir_is_constant(value) || value->op == IR_STRING)
        return preferred_form(emitter, value);
    EmittedValue *emitted = &emitter->values[value->id];
    if (emitted->form == NULL)
        emitted->form = fixed_form(emitter, value);
    return emitted->form;
}

// The value whose form the operand must have, or for integers its sign.
static const IrValue *tied_value(Emitter *emitter, const IrValue *instruction, uint32_t index) {
    if (instruction->op == IR_CALL)
        return instruction->callee->parameters.items[index];
    if (instruction->op == IR_RETURN)
        return emitter->function->result;
    const IrType *type = ir_operand(instruction, index)->type;
    bool is_alike = type == instruction->type || (is_integer(type) && is_integer(instruction->type));
    return is_alike && is_in_mask(sign_rules[instruction->op].like_result, index) ? instruction : NULL;
}

// The form that the operand must have whichever signs are chosen.
static const IrType *demanded_form(Emitter *emitter, const IrValue *instruction, uint32_t index) {
    const IrType *type = ir_operand(instruction, index)->type;
    IrOp op = instruction->op;
    uint32_t first_atomic_value = op == IR_ATOMIC_COMPARE_EXCHANGE ? 4 : 3;
    if ((op == IR_STORE && index == 1) || (ir_is_among(instruction->op, IR_ATOMICS) && index >= first_atomic_value))
        return pointee_form(emitter, ir_operand(instruction, 0));
    if (op == IR_CONSTRUCT && ir_is_aggregate(instruction->type))
        return ir_part_type(form_of(emitter, instruction), index);
    if (op == IR_INSERT && index == 0 && ir_is_aggregate(instruction->type))
        return part_form(form_of(emitter, instruction), instruction);
    if (op == IR_EXTRACT && ir_is_aggregate(type))
        return form_of(emitter, ir_operand(instruction, 0));
    if (op == IR_IMAGE_WRITE && index == 2)
        return with_spirv_sign(emitter, type, has_sign(texel_form(instruction)));
    // The validation layers take an unsigned offset for a positive one, and Naga refuses it.
    if (is_texel_offset(instruction, index) || is_in_mask(sign_rules[op].signed_operands, index))
        return with_spirv_sign(emitter, type, true);
    if (op == IR_FOREIGN && !type->is_opaque)
        return with_spirv_sign(emitter, type, is_foreign_signed(emitter, instruction));
    return is_in_mask(sign_rules[op].unsigned_operands, index) ? type : NULL;
}

// Unrolling leaves such indices in code that never runs. The current validator refuses them if their type is signed.
static bool is_negative_index(const IrValue *instruction, uint32_t index) {
    const IrValue *operand = ir_operand(instruction, index);
    return instruction->op == IR_CHAIN && operand->op == IR_CONSTANT &&
           operand->bits >> (operand->type->width - 1) != 0;
}

// There a bool may be kept as an integer, and a vector as an array.
static bool can_put_in_memory_form(const IrValue *instruction) {
    return ir_has_trait(instruction, IR_WRITES) || ir_is_aggregate(instruction->type);
}

const IrType *operand_form(Emitter *emitter, const IrValue *instruction, uint32_t index) {
    if (has_one_form(ir_operand(instruction, index)->type) && !can_put_in_memory_form(instruction))
        return NULL;
    if (is_negative_index(instruction, index))
        return ir_operand(instruction, index)->type;
    const IrValue *tied = tied_value(emitter, instruction, index);
    if (tied == NULL)
        return demanded_form(emitter, instruction, index);
    const IrType *type = ir_operand(instruction, index)->type, *form = form_of(emitter, tied);
    return is_integer(type) ? with_spirv_sign(emitter, type, has_sign(form)) : form;
}

static uint8_t note_declared_signs(Chooser *chooser, const IrType *type) {
    uint8_t signs = 0;
    if (is_integer(type)) {
        signs = sign_of(type);
        chooser->type_signs[type->value->id] |= signs;
        chooser->type_signs[ir_scalar_type(type)->value->id] |= signs;
    } else if (type->kind == IR_TYPE_STRUCT) {
        for (uint32_t index = 0; index < type->count; index++)
            signs |= note_declared_signs(chooser, type->members[index].type);
    } else if (type->element != NULL && type->kind != IR_TYPE_POINTER) {
        signs = note_declared_signs(chooser, type->element);
    }
    return signs;
}

// Unsigned, unless the module can do without that type altogether.
static void choose_preferred_sign(Chooser *chooser) {
    uint8_t signs = 0;
    FOR_EACH(function, chooser->emitter->functions) {
        FOR_EACH(global, (*function)->globals) {
            SignClass *visited = &chooser->classes[(*global)->id];
            if ((*global)->op == IR_GLOBAL && !has_free_sign(*global) && visited->leaning++ == 0)
                signs |= note_declared_signs(chooser, (*global)->type->element);
        }
    }
    if (signs != SIGN_SIGNED)
        return;
    FOR_EACH(function, chooser->emitter->functions) {
        IR_FOR_EACH_INSTRUCTION(instruction, (*function)->function->body) {
            const SignRule *rule = &sign_rules[instruction->op];
            if (rule->has_unsigned_result || rule->unsigned_operands != 0 || instruction->op == IR_FOREIGN)
                return;
        }
    }
    chooser->emitter->prefers_signed = true;
}

static void note_value(Chooser *chooser, const IrValue *value) {
    const IrType *form = form_of(chooser->emitter, value);
    if (!is_integer(value->type))
        return;
    LIST_PUSH(chooser->emitter->arena, chooser->integers, value);
    chooser->classes[value->id].signs = form != NULL ? sign_of(form) : 0;
}

static void note_tie(Chooser *chooser, Tie tie) {
    if (!is_integer(tie.operand->type) || (tie.other == NULL && (tie.form == NULL || !is_integer(tie.form))))
        return;
    if (tie.operand->op == IR_SPECIALIZATION_CONSTANT)
        note_value(chooser, tie.operand);
    LIST_PUSH(chooser->emitter->arena, chooser->ties, tie);
}

static void note_edge(Chooser *chooser, const IrValue *source, uint32_t first, const IrJoin *join) {
    for (uint32_t index = 0; index < join->phis.count; index++)
        note_tie(chooser, (Tie){.operand = ir_operand(source, first + index), .other = join->phis.items[index]});
}

static void note_phis(Chooser *chooser, const IrJoin *join) {
    FOR_EACH(phi, join->phis)
        note_value(chooser, *phi);
}

static void note_control(Chooser *chooser, const IrValue *control) {
    note_phis(chooser, &control->control->results);
    FOR_EACH(region, control->control->regions) {
        note_phis(chooser, &(*region)->entry);
        if (control->op == IR_SWITCH && control->operand_count > 1)
            note_edge(chooser, control, 1, &(*region)->entry);
    }
    if (control->op == IR_LOOP)
        note_edge(chooser, control, 0, &ir_region(control, IR_BODY)->entry);
}

static void note_operands(Chooser *chooser, const IrValue *instruction) {
    Emitter *emitter = chooser->emitter;
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const IrValue *operand = ir_operand(instruction, index);
        if (is_integer(operand->type)) {
            const IrValue *other = tied_value(emitter, instruction, index);
            note_tie(chooser, (Tie){operand, other, other == NULL ? demanded_form(emitter, instruction, index) : NULL});
        } else if (instruction->op == IR_CALL && operand->type->is_opaque) {
            // What cannot be converted is taken as the first caller has it.
            EmittedValue *parameter = &emitter->values[instruction->callee->parameters.items[index]->id];
            if (parameter->form == NULL)
                parameter->form = form_of(emitter, operand);
        }
    }
}

static void note_instruction(Chooser *chooser, const IrValue *instruction) {
    const IrJoin *target = ir_has_trait(instruction, IR_EXITS) ? ir_exit_target(instruction) : NULL;
    note_value(chooser, instruction);
    if (is_image_access(instruction))
        declare_texel_offset(chooser->emitter, instruction);
    if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
        note_control(chooser, instruction);
    } else if (instruction->op == IR_REPEAT_IF) {
        note_edge(chooser, instruction, 1, target);
        note_edge(chooser, instruction, 1 + target->phis.count, &target->owner->control->results);
    } else if (target != NULL) {
        note_edge(chooser, instruction, 0, target);
    } else {
        note_operands(chooser, instruction);
    }
}

static SignClass *class_of(Chooser *chooser, const IrValue *value) {
    SignClass *found = &chooser->classes[value->id];
    for (; found->parent != 0; found = &chooser->classes[found->parent - 1]) {
        if (chooser->classes[found->parent - 1].parent != 0)
            found->parent = chooser->classes[found->parent - 1].parent;
    }
    return found;
}

static void join_classes(const Chooser *chooser, SignClass *left, SignClass *right) {
    if (left == right || (left->signs | right->signs) == (SIGN_SIGNED | SIGN_UNSIGNED))
        return;
    left->parent = (uint32_t)(right - chooser->classes) + 1;
    right->signs |= left->signs;
}

static void note_function(Chooser *chooser, EmittedFunction *function) {
    chooser->emitter->function = function;
    note_value(chooser, function->result);
    FOR_EACH(parameter, function->function->parameters)
        note_value(chooser, *parameter);
    IR_FOR_EACH_INSTRUCTION(instruction, function->function->body) {
        note_instruction(chooser, instruction);
        // A call's type is its callee's, so nothing may part the two.
        if (instruction->op == IR_CALL && is_integer(instruction->type))
            chooser->classes[instruction->id].parent =
                emitted_function(chooser->emitter, instruction->callee)->result->id + 1;
    }
}

static void apply_ties(Chooser *chooser) {
    FOR_EACH(tie, chooser->ties) {
        if (tie->other != NULL && !ir_is_constant(tie->operand))
            join_classes(chooser, class_of(chooser, tie->operand), class_of(chooser, tie->other));
    }
    FOR_EACH(tie, chooser->ties) {
        SignClass *operand = class_of(chooser, tie->operand);
        if (tie->other == NULL && operand->signs == 0 && !ir_is_constant(tie->operand))
            operand->signs = sign_of(tie->form);
    }
}

static int32_t leaning_of(uint8_t declared_signs) {
    return (declared_signs == SIGN_SIGNED) - (declared_signs == SIGN_UNSIGNED);
}

static void weigh_open_classes(Chooser *chooser) {
    FOR_EACH(value, chooser->integers)
        chooser->type_signs[(*value)->type->id] |= class_of(chooser, *value)->signs;
    FOR_EACH(tie, chooser->ties) {
        if (ir_is_constant(tie->operand))
            class_of(chooser, tie->operand)->signs |=
                tie->other != NULL ? class_of(chooser, tie->other)->signs : sign_of(tie->form);
    }
    FOR_EACH(value, chooser->integers)
        class_of(chooser, *value)->leaning += leaning_of(chooser->type_signs[(*value)->type->id]);
    FOR_EACH(tie, chooser->ties) {
        if (ir_is_constant(tie->operand) && tie->other != NULL)
            class_of(chooser, tie->other)->leaning += leaning_of(class_of(chooser, tie->operand)->signs);
    }
}

void choose_forms(Emitter *emitter) {
    Chooser chooser = {.emitter = emitter,
                       .classes = ARENA_ARRAY(emitter->arena, SignClass, emitter->module->value_count),
                       .type_signs = ARENA_ARRAY(emitter->arena, uint8_t, emitter->module->type_count)};
    find_source_signs(emitter);
    choose_preferred_sign(&chooser);
    FOR_EACH(function, emitter->functions)
        note_function(&chooser, *function);
    apply_ties(&chooser);
    weigh_open_classes(&chooser);
    FOR_EACH(value, chooser.integers) {
        const SignClass *chosen = class_of(&chooser, *value);
        bool leans_signed = chosen->leaning == 0 ? emitter->prefers_signed : chosen->leaning > 0;
        bool is_signed = chosen->signs != 0 ? chosen->signs == SIGN_SIGNED : leans_signed;
        emitter->values[(*value)->id].form = with_spirv_sign(emitter, (*value)->type, is_signed);
    }
}
