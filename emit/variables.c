// Variables and specialization constants. A global one is written when it is first needed.
#include "emit/emitter.h"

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
    if (ir_without_arrays(form->element)->kind == IR_TYPE_POINTER && !is_restricted)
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
    if (is_heap_view(global))
        return emitter->values[global->id].id = heap_id(emitter, global);
    // A decoration may name only what is declared before its target.
    bool names_counter = emitter->options->reflect_decorations && global->global->counter != NULL;
    Id counter = names_counter ? global_id(emitter, global->global->counter->value) : 0;
    FOR_EACH(decoration, global->global->decorations) {
        if (decoration->takes_ids)
            decoration_ids(emitter, decoration);
    }
    SourceLocation use = emitter->location;
    emitter->location = global->location != 0 ? global->location : use;
    if (global->op == IR_SPECIALIZATION_CONSTANT) {
        write_specialization_constant(emitter, global);
    } else {
        require_for_storage(emitter, global->type);
        write_variable(emitter, SECTION_DECLARATIONS, global, global->global->name);
    }
    if (!is_volatile_shared_memory(emitter, global))
        write_decorations(emitter, emitted->id, NULL, &global->global->decorations);
    emitter->location = use;
    if (counter != 0)
        put_id(begin_decoration(emitter, emitted->id, SpvDecorationCounterBuffer), counter);
    return emitted->id;
}

Id write_specialized_operation(Emitter *emitter, SpvOp opcode, const IrType *type, const Id *operands, uint32_t count) {
    Id id = writer_new_id(&emitter->writer);
    Section *section = begin_declaration(emitter, SpvOpSpecConstantOp, type, id);
    put_literal(section, opcode);
    put_ids(section, operands, count);
    return id;
}

// All operands are unsigned. Shaders have no cast among these operations, so a sum with zero serves as one.
static Id formula_operand_id(Emitter *emitter, const IrFormula *operand) {
    Id id = formula_id(emitter, operand);
    const IrValue *leaf = operand->leaf;
    if (leaf == NULL || ir_is_constant(leaf) || !form_of(emitter, leaf)->is_signed)
        return id;
    Id zero = constant_id(emitter, ir_constant_int32(emitter->module, 0), leaf->type);
    return write_specialized_operation(emitter, SpvOpIAdd, leaf->type, (Id[]){id, zero}, 2);
}

Id formula_id(Emitter *emitter, const IrFormula *formula) {
    const IrValue *leaf = formula->leaf;
    if (leaf != NULL)
        return ir_is_constant(leaf) ? constant_id(emitter, leaf, leaf->type) : global_id(emitter, leaf);
    const Id *known = map_find(&emitter->formulas, pointer_key(formula));
    if (known != NULL)
        return *known;
    Id operands[COUNT_OF(formula->operands)];
    uint32_t count = 0;
    for (; count < COUNT_OF(operands) && formula->operands[count] != NULL; count++)
        operands[count] = formula_operand_id(emitter, formula->operands[count]);
    Id id = write_specialized_operation(emitter, formula->opcode, formula->type, operands, count);
    *map_slot(&emitter->formulas, emitter->arena, pointer_key(formula)) = arena_copy(emitter->arena, &id, sizeof id);
    return id;
}
