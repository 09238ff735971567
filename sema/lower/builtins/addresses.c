// Memory that is reached by its device address: vk::BufferPointer, vk::RawBufferLoad and vk::RawBufferStore.
#include "sema/lower/builtins/operation.h"
#include "sema/lower/interface/interface.h"

// Only a struct's member can say how a matrix is laid out.
static bool needs_wrapper(const Type *pointee) {
    return has_rows(without_arrays(pointee));
}

static const IrType *pointer_to(Lowering *lowering, const Type *pointee) {
    Context *context = lowering->context;
    if (needs_wrapper(pointee)) {
        Record *wrapper = create_record(context, intern(context, "Pointee"), 0);
        add_plain_field(context, wrapper, intern(context, "value"), pointee);
        complete_record(context, wrapper);
        pointee = wrapper->type;
    }
    const IrType *memory = lower_memory_type(lowering, pointee, MEMORY_STORAGE_BUFFER, 0);
    return ir_pointer_type(lowering->module, SpvStorageClassPhysicalStorageBuffer, memory);
}

// IR types cannot contain themselves, as a list's node would. So a pointer to anything that holds pointers is kept as a
// pointer to a word, and is cast when it is followed.
const IrType *lower_pointer_type(Lowering *lowering, const Type *pointer) {
    const Type *pointee = pointer->element;
    bool is_direct = !pointee->holds_objects && pointee->leaf_count > 0;
    return pointer_to(lowering, is_direct ? pointee : scalar_type(SCALAR_UINT));
}

static IrValue *cast_pointer(Lowering *lowering, IrValue *value, const IrType *type) {
    if (value->type->kind == type->kind)
        return reinterpret(lowering, value, type);
    IrOp op = type->kind == IR_TYPE_POINTER ? IR_ADDRESS_TO_POINTER : IR_POINTER_TO_ADDRESS;
    return IR_BUILD(&lowering->builder, op, type, value);
}

// `address` is a pointer or an integer.
static IrValue *follow(Lowering *lowering, IrValue *address, const Type *pointee) {
    IrValue *pointer = cast_pointer(lowering, address, pointer_to(lowering, pointee));
    return needs_wrapper(pointee) ? ir_build_chain(&lowering->builder, pointer, word_constant(lowering, 0)) : pointer;
}

IrValue *expand_pointee(Operation *operation) {
    return follow(operation->lowering, operation->object, operation->type);
}

IrValue *expand_pointer_cast(Operation *operation) {
    IrValue *value = operation->object != NULL ? operation->object : input(operation, 0);
    return cast_pointer(operation->lowering, value, operation->result_type);
}

// Without literals, the emitter promises the alignment of the largest scalar, which Vulkan demands anyway.
static IrValue *access_raw(Operation *operation, IrOp op, IrValue *const *operands, uint32_t count) {
    const Operand *alignment = find_operand(operation, ALIGNMENT);
    uint32_t literals[] = {SpvMemoryAccessAlignedMask, alignment != NULL ? (uint32_t)alignment->value->bits : 0};
    uint32_t literal_count = literals[1] >= sizeof(uint64_t) ? 2 : 0;
    return ir_build_with_literals(operation->builder, op, operation->result_type, operands, count, literals,
                                  literal_count);
}

IrValue *expand_raw_load(Operation *operation) {
    IrValue *pointer = follow(operation->lowering, input(operation, 0), operation->type);
    return access_raw(operation, IR_LOAD, &pointer, 1);
}

IrValue *expand_raw_store(Operation *operation) {
    IrValue *pointer = follow(operation->lowering, input(operation, 0), operation->operands[1].type);
    return access_raw(operation, IR_STORE, (IrValue *[]){pointer, input(operation, 1)}, 2);
}
