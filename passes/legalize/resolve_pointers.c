// Turns the abstract pointers to a counter, a wide view or an input into chains, once their global is known.
#include "passes/edit/chains.h"
#include "passes/legalize/legality.h"

static const IrType *with_innermost_element(IrModule *module, const IrType *type, const IrType *element) {
    if (type->kind != IR_TYPE_ARRAY)
        return element;
    return ir_array_type(module, with_innermost_element(module, type->element, element), type->count);
}

static IrGlobal *wide_view_of(IrModule *module, IrGlobal *buffer, const IrType *pointer) {
    if (buffer->wide_view == NULL) {
        const IrType *type = with_innermost_element(module, buffer->value->type->element, pointer->element);
        buffer->wide_view = ir_create_global(module, buffer->name, pointer->storage, type, NULL);
        buffer->wide_view->heap = buffer->heap;
        ir_decorate(module, &buffer->decorations, SpvDecorationAliased);
        FOR_EACH(decoration, buffer->decorations)
            LIST_PUSH(module->arena, buffer->wide_view->decorations, *decoration);
    }
    return buffer->wide_view;
}

// A buffer's counter or its wide view: another global, of which the same element is meant.
static IrValue *build_companion_pointer(IrBuilder *builder, const IrValue *request) {
    const IrValue *buffer = ir_operand(request, 0);
    const IrValue *root = chain_base(buffer);
    if (root->op != IR_GLOBAL)
        return NULL;
    const IrGlobal *companion = request->op == IR_COUNTER_OF
                                    ? root->global->counter
                                    : wide_view_of(builder->module, root->global, request->type);
    if (companion == NULL)
        return NULL;
    IrValue *pointer = companion->value;
    builder->flags |= buffer->flags & IR_NON_UNIFORM;
    for (uint32_t i = 1; buffer->op == IR_CHAIN && i < buffer->operand_count; i++)
        pointer = ir_build_chain(builder, pointer, ir_operand(buffer, i));
    return pointer;
}

static IrValue *build_input_pointer(IrBuilder *builder, const IrValue *value) {
    if (value->op == IR_LOAD)
        return ir_operand(value, 0)->type->storage == SpvStorageClassInput ? ir_operand(value, 0) : NULL;
    if (value->op != IR_EXTRACT && value->op != IR_EXTRACT_DYNAMIC)
        return NULL;
    IrValue *pointer = build_input_pointer(builder, ir_operand(value, 0));
    if (pointer != NULL && value->op == IR_EXTRACT_DYNAMIC)
        return ir_build_chain(builder, pointer, ir_operand(value, 1));
    for (uint32_t i = 0; pointer != NULL && i < value->literal_count; i++)
        pointer = ir_build_chain(builder, pointer, ir_constant_int32(builder->module, value->literals[i]));
    return pointer;
}

bool resolve_pointers_pass(Optimizer *optimizer, IrFunction *function) {
    bool has_changed = false;
    IrValueList rearranged = {0}, evaluations = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (!ir_has_trait(instruction, IR_ABSTRACT) || instruction->type->kind != IR_TYPE_POINTER)
            continue;
        IrBuilder builder = ir_builder_before(optimizer->module, function, instruction);
        IrValue *pointer = instruction->op == IR_INPUT_OF ? build_input_pointer(&builder, ir_operand(instruction, 0))
                                                          : build_companion_pointer(&builder, instruction);
        if (pointer != NULL) {
            if (instruction->op == IR_INPUT_OF) {
                IR_FOR_EACH_USE(use, instruction)
                    LIST_PUSH(optimizer->scratch, evaluations, use->user);
            }
            redirect_pointer(optimizer, instruction, pointer);
            ir_remove(instruction);
            has_changed = true;
        } else if (instruction->op == IR_INPUT_OF) {
            LIST_PUSH(optimizer->scratch, rearranged, instruction);
        }
    }
    FOR_EACH(evaluation, evaluations)
        fit_interpolation(optimizer, function, *evaluation);
    FOR_EACH(input_of, rearranged)
        has_changed |= evaluate_before_rearranging(optimizer, function, *input_of);
    return has_changed;
}
