// Structured buffers and their counters, and the ways to pick a resource at run time.
#include "sema/lower/builtins/operation.h"
#include "sema/lower/interface/interface.h"

IrValue *element_pointer(Lowering *lowering, IrValue *buffer, IrValue *index) {
    IrValue *elements = ir_build_chain(&lowering->builder, buffer, word_constant(lowering, 0));
    return ir_build_chain(&lowering->builder, elements, index);
}

// Vulkan cannot tell whether a storage buffer's memory is resident.
void report_as_mapped(Operation *operation) {
    Operand *status = find_operand(operation, STATUS);
    if (status != NULL)
        status->value = word_constant(operation->lowering, 1);
}

IrValue *expand_element(Operation *operation) {
    report_as_mapped(operation);
    return element_pointer(operation->lowering, operation->object, input(operation, 0));
}

IrValue *expand_buffer_size(Operation *operation) {
    Lowering *lowering = operation->lowering;
    uint32_t member = 0, stride = operation->object->type->element->members[member].type->stride;
    IrValue *length = ir_build_with_literals(operation->builder, IR_ARRAY_LENGTH, words_type(lowering, 1),
                                             &operation->object, 1, &member, 1);
    if (is_in_family(operation->object_type, FAMILIES_BYTES)) {
        operation->operands[0].value = combine_with_bits(lowering, IR_INT_MUL, length, stride);
    } else {
        operation->operands[0].value = length;
        operation->operands[1].value = word_constant(lowering, stride);
    }
    return NULL;
}

// Gives the count before an increment, but after a decrement: either way the index of an element.
IrValue *expand_counter(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *block = IR_BUILD(operation->builder, IR_COUNTER_OF, counter_pointer_type(lowering), operation->object);
    IrValue *counter = ir_build_chain(operation->builder, block, word_constant(lowering, 0));
    IrValue *one = word_constant(lowering, 1);
    IrValue *before = build_atomic(lowering, operation->op, counter, one);
    return operation->op == IR_ATOMIC_SUB ? combine(lowering, IR_INT_SUB, before, one) : before;
}

IrValue *expand_append(Operation *operation) {
    IrValue *pointer = element_pointer(operation->lowering, operation->object, expand_counter(operation));
    store_place(operation->lowering, pointer_place(operation->object_type->element, pointer), input(operation, 0));
    return NULL;
}

IrValue *expand_consume(Operation *operation) {
    IrValue *pointer = element_pointer(operation->lowering, operation->object, expand_counter(operation));
    return load_place(operation->lowering, pointer_place(operation->type, pointer));
}

IrValue *expand_non_uniform(Operation *operation) {
    IrValue *mark = apply(operation->lowering, IR_MARK, input(operation, 0));
    mark->flags |= IR_NON_UNIFORM;
    return mark;
}

// An entry is its index, until a conversion says what kind of resource lies there.
IrValue *expand_heap_index(Operation *operation) {
    return input(operation, 0);
}

IrValue *expand_heap_resource(Operation *operation) {
    return heap_resource(operation->lowering, operation->type, operation->object);
}
