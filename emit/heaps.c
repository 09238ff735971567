// Native descriptor heaps. To the IR each type that is read from a heap is an unbounded array of descriptors, a *view*.
// In the module all views of a heap are one untyped variable, and a chain names the type.
#include "emit/emitter.h"

static Section *begin_declaring(Emitter *emitter, SpvOp opcode, Id type, Id *id) {
    *id = writer_new_id(&emitter->writer);
    Section *section = writer_begin(&emitter->writer, SECTION_DECLARATIONS, opcode);
    put_ids(section, &type, type != 0);
    put_result(section, *id);
    return section;
}

static const IrType *type_with_literal(Emitter *emitter, SpvOp opcode, uint32_t literal) {
    return ir_intern_type(emitter->module, &(IrType){.kind = IR_TYPE_FOREIGN,
                                                     .foreign_opcode = opcode,
                                                     .count = 1,
                                                     .foreign_operands = &(IrForeignOperand){.literal = literal}});
}

static const IrType *untyped_pointer(Emitter *emitter, SpvStorageClass storage) {
    return type_with_literal(emitter, SpvOpTypeUntypedPointerKHR, storage);
}

static const IrType *descriptor_type(Emitter *emitter, const IrType *view) {
    return view->storage == SpvStorageClassUniformConstant
               ? view->element->element
               : type_with_literal(emitter, SpvOpTypeBufferEXT, view->storage);
}

static Id size_id(Emitter *emitter, const IrType *descriptor) {
    Id type = type_id(emitter, descriptor), number = type_id(emitter, ir_int_type(emitter->module, 32)), size;
    put_id(begin_declaring(emitter, SpvOpConstantSizeOfEXT, number, &size), type);
    return size;
}

// As in Direct3D, an index means the same place whatever lies there. So each resource takes the room of the larger
// kind.
static Id resource_stride_id(Emitter *emitter) {
    IrModule *module = emitter->module;
    IrType image = {.kind = IR_TYPE_IMAGE, .element = ir_float_type(module, 32), .image.dimension = SpvDim2D};
    Id operands[3] = {0, size_id(emitter, ir_intern_type(module, &image))};
    operands[2] = size_id(emitter, type_with_literal(emitter, SpvOpTypeBufferEXT, SpvStorageClassStorageBuffer));
    operands[0] = write_specialized_operation(emitter, SpvOpUGreaterThan, ir_bool_type(module), operands + 1, 2);
    return write_specialized_operation(emitter, SpvOpSelect, ir_int_type(module, 32), operands, 3);
}

Id heap_id(Emitter *emitter, const IrValue *view) {
    bool has_samplers = view->global->heap == IR_HEAP_OF_SAMPLERS;
    EmittedHeap *heap = &emitter->heaps[has_samplers];
    const IrType *descriptor = view->type->element->element;
    require_for_storage(emitter, ir_pointer_type(emitter->module, view->type->storage, descriptor));
    if (heap->variable != 0)
        return heap->variable;
    require_capability(emitter, SpvCapabilityUntypedPointersKHR);
    require_capability(emitter, SpvCapabilityDescriptorHeapEXT);
    heap->stride = has_samplers ? size_id(emitter, descriptor) : resource_stride_id(emitter);
    Id type = type_id(emitter, untyped_pointer(emitter, SpvStorageClassUniformConstant));
    put_literal(begin_declaring(emitter, SpvOpUntypedVariableKHR, type, &heap->variable),
                SpvStorageClassUniformConstant);
    write_name(emitter, heap->variable, view->global->name);
    put_literal(begin_decoration(emitter, heap->variable, SpvDecorationBuiltIn),
                has_samplers ? SpvBuiltInSamplerHeapEXT : SpvBuiltInResourceHeapEXT);
    return heap->variable;
}

static Id descriptor_array_id(Emitter *emitter, const IrValue *view) {
    Id element = type_id(emitter, descriptor_type(emitter, view->type)), array;
    const Id *known = map_find(&emitter->heap_arrays, element);
    if (known != NULL)
        return *known;
    put_id(begin_declaring(emitter, SpvOpTypeRuntimeArray, 0, &array), element);
    Section *section = writer_begin(&emitter->writer, SECTION_DECORATIONS, SpvOpDecorateId);
    put_id(section, array);
    put_literal(section, SpvDecorationArrayStrideIdEXT);
    put_id(section, emitter->heaps[view->global->heap == IR_HEAP_OF_SAMPLERS].stride);
    *map_slot(&emitter->heap_arrays, emitter->arena, element) = arena_copy(emitter->arena, &array, sizeof array);
    return array;
}

bool is_heap_view(const IrValue *value) {
    return value->op == IR_GLOBAL && value->global->heap != IR_NO_HEAP;
}

// An image or a sampler is loaded through the untyped pointer. A buffer's chain goes on from a typed one to its block.
void write_heap_chain(Emitter *emitter, const IrValue *chain) {
    const IrValue *view = ir_operand(chain, 0);
    const Id *operands = operand_ids(emitter, chain);
    Id array = descriptor_array_id(emitter, view), pointer;
    put_ids(begin_value(emitter, SpvOpUntypedAccessChainKHR, untyped_pointer(emitter, SpvStorageClassUniformConstant),
                        &pointer),
            (Id[]){array, operands[0], operands[1]}, 3);
    if (view->type->storage != SpvStorageClassUniformConstant) {
        Id descriptor = pointer;
        const IrType *block = ir_pointer_type(emitter->module, view->type->storage, view->type->element->element);
        put_id(begin_value(emitter, SpvOpBufferPointerEXT, block, &pointer), descriptor);
    }
    if (chain->operand_count > 2) {
        Id block = pointer;
        Section *section = begin_value(emitter, SpvOpAccessChain, form_of(emitter, chain), &pointer);
        put_id(section, block);
        put_ids(section, operands + 2, chain->operand_count - 2);
    }
    emitter->values[chain->id].id = pointer;
    decorate_value(emitter, chain, pointer);
}

void write_heap_texel_pointer(Emitter *emitter, const IrValue *instruction, const IrValue *image_pointer,
                              const Id *operands) {
    Id image = type_id(emitter, form_of(emitter, image_pointer)->element), *id = &emitter->values[instruction->id].id;
    Section *section =
        begin_value(emitter, SpvOpUntypedImageTexelPointerEXT, untyped_pointer(emitter, SpvStorageClassImage), id);
    put_id(section, image);
    put_ids(section, operands, instruction->operand_count);
    decorate_value(emitter, instruction, *id);
}
