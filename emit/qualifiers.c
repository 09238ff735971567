// Finds what the declaration of a piece of memory says about the accesses to it, also through parameters.
#include "emit/emitter.h"

static const struct {
    SpvDecoration decoration;
    Qualifiers qualifier;
} spellings[] = {
    {SpvDecorationCoherent, QUALIFIER_COHERENT},
    {SpvDecorationVolatile, QUALIFIER_VOLATILE},
    {SpvDecorationNonWritable, QUALIFIER_NON_WRITABLE},
};

static Qualifiers qualifiers_in(const IrDecorations *decorations) {
    Qualifiers qualifiers = 0;
    for (size_t index = 0; index < COUNT_OF(spellings); index++) {
        if (ir_find_decoration(decorations, spellings[index].decoration) != NULL)
            qualifiers |= spellings[index].qualifier;
    }
    return qualifiers;
}

// Those of the members that a chain enters.
static Qualifiers qualifiers_on_path(const IrValue *pointer) {
    Qualifiers qualifiers = 0;
    for (; pointer->op == IR_CHAIN; pointer = ir_operand(pointer, 0)) {
        const IrType *type = ir_operand(pointer, 0)->type->element;
        for (uint32_t step = 1; step < pointer->operand_count; step++) {
            uint32_t index = (uint32_t)ir_operand(pointer, step)->bits;
            if (type->kind == IR_TYPE_STRUCT)
                qualifiers |= qualifiers_in(&type->members[index].decorations);
            type = ir_part_type(type, index);
        }
    }
    return qualifiers;
}

Qualifiers qualifiers_of(const Emitter *emitter, const IrValue *value) {
    const IrValue *root = root_of(value);
    Qualifiers qualifiers = qualifiers_on_path(value);
    if (root->op == IR_GLOBAL)
        return qualifiers | qualifiers_in(&root->global->decorations);
    return root->op == IR_PARAMETER ? qualifiers | emitter->values[root->id].qualifiers : qualifiers;
}

bool is_volatile_shared_memory(const Emitter *emitter, const IrValue *pointer) {
    return pointer->type->storage == SpvStorageClassWorkgroup &&
           (qualifiers_of(emitter, pointer) & QUALIFIER_VOLATILE) != 0;
}

// It does no harm to treat other memory as coherent or volatile, so one such caller decides for all.
void pass_qualifiers(Emitter *emitter, const IrValue *call) {
    for (uint32_t index = 0; index < call->operand_count; index++) {
        const IrValue *argument = ir_operand(call, index);
        if (argument->type->is_opaque || argument->type->kind == IR_TYPE_POINTER)
            emitter->values[call->callee->parameters.items[index]->id].qualifiers |=
                qualifiers_of(emitter, argument) & (QUALIFIER_COHERENT | QUALIFIER_VOLATILE);
    }
}

void decorate_parameter(Emitter *emitter, const IrValue *parameter) {
    const EmittedValue *emitted = &emitter->values[parameter->id];
    for (size_t index = 0; index < COUNT_OF(spellings) && !emitter->has_memory_model; index++) {
        if (emitted->qualifiers & spellings[index].qualifier)
            begin_decoration(emitter, emitted->id, spellings[index].decoration);
    }
}
