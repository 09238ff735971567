// Memory that is reached by its device address: vk::BufferPointer, vk::RawBufferLoad and vk::RawBufferStore.
#include "sema/lower/builtins/operation.h"
#include "sema/lower/interface/interface.h"

// Only a struct's member can say how a matrix is laid out.
static bool needs_wrapper(const Type *pointee) {
    return has_rows(without_arrays(pointee));
}

static const IrType *pointer_to(Lowering *lowering, const Type *pointee, uint32_t alignment) {
    Context *context = lowering->context;
    if (needs_wrapper(pointee)) {
        Record *wrapper = create_record(context, intern(context, "Pointee"), 0);
        add_plain_field(context, wrapper, intern(context, "value"), pointee);
        complete_record(context, wrapper);
        pointee = wrapper->type;
    }
    IrType pointer = {.kind = IR_TYPE_POINTER,
                      .storage = SpvStorageClassPhysicalStorageBuffer,
                      .element = lower_memory_type(lowering, pointee, MEMORY_STORAGE_BUFFER, 0),
                      .alignment = alignment};
    return ir_intern_type(lowering->module, &pointer);
}

// IR types cannot contain themselves, as a list's node would. So a pointer to anything that holds pointers is kept as a
// pointer to a word, and is cast when it is followed.
const IrType *lower_pointer_type(Lowering *lowering, const Type *pointer) {
    const Type *pointee = pointer->element;
    bool is_direct = !pointee->holds_objects && pointee->leaf_count > 0;
    return pointer_to(lowering, is_direct ? pointee : scalar_type(SCALAR_UINT), pointer->length);
}

static IrValue *cast_pointer(Lowering *lowering, IrValue *value, const IrType *type) {
    if (value->type->kind == type->kind)
        return reinterpret(lowering, value, type);
    IrOp op = type->kind == IR_TYPE_POINTER ? IR_ADDRESS_TO_POINTER : IR_POINTER_TO_ADDRESS;
    return IR_BUILD(&lowering->builder, op, type, value);
}

// `address` is a pointer or an integer.
static IrValue *follow(Lowering *lowering, IrValue *address, const Type *pointee, uint32_t alignment) {
    IrValue *pointer = cast_pointer(lowering, address, pointer_to(lowering, pointee, alignment));
    return needs_wrapper(pointee) ? ir_build_chain(&lowering->builder, pointer, word_constant(lowering, 0)) : pointer;
}

IrValue *expand_pointee(Operation *operation) {
    return follow(operation->lowering, operation->object, operation->type, operation->object_type->length);
}

IrValue *expand_pointer_cast(Operation *operation) {
    IrValue *value = operation->object != NULL ? operation->object : input(operation, 0);
    return cast_pointer(operation->lowering, value, operation->result_type);
}

static IrValue *follow_raw(Operation *operation, const Type *pointee) {
    const Operand *alignment = find_operand(operation, ALIGNMENT);
    return follow(operation->lowering, input(operation, 0), pointee,
                  alignment != NULL ? (uint32_t)alignment->value->bits : 0);
}

IrValue *expand_raw_load(Operation *operation) {
    return load_place(operation->lowering, pointer_place(operation->type, follow_raw(operation, operation->type)));
}

IrValue *expand_raw_store(Operation *operation) {
    const Type *type = operation->operands[1].type;
    store_place(operation->lowering, pointer_place(type, follow_raw(operation, type)), input(operation, 1));
    return NULL;
}
