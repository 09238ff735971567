// Loads and stores of any type on byte address buffers, which are arrays of 32-bit words in SPIR-V.
//
// Values are packed as in C: a scalar is aligned to its size, and an aggregate to its largest scalar. A matrix lies
// column after column, whatever its modifiers say.
#include "base/numbers.h"
#include "sema/lower/builtins/operation.h"

enum { WORD_BYTES = 4, MOST_SCALARS = 1 << 16 };

typedef struct Transfer {
    Lowering *lowering;
    IrValue *buffer, *address;
    IrValue *base_word; // the index of the word at `base_offset`
    uint32_t base_offset;
    bool is_store;
    bool is_word_aligned; // the address is known to be a multiple of four
    uint32_t offset;      // of the next scalar
} Transfer;

IrValue *double_word_pointer(Lowering *lowering, IrValue *buffer, IrValue *byte_address) {
    IrModule *module = lowering->module;
    IrType integers = {.kind = IR_TYPE_ARRAY, .element = ir_int_type(module, 64), .stride = sizeof(uint64_t)};
    IrMember member = {.type = ir_intern_type(module, &integers), .has_offset = true};
    IrType block = {.kind = IR_TYPE_STRUCT, .count = 1, .members = &member, .is_block = true};
    const IrType *pointer = ir_pointer_type(module, buffer->type->storage, ir_intern_type(module, &block));
    IrValue *view = IR_BUILD(&lowering->builder, IR_WIDE_VIEW_OF, pointer, buffer);
    return element_pointer(lowering, view, combine_with_bits(lowering, IR_UNSIGNED_SHIFT_RIGHT, byte_address, 3));
}

IrValue *word_pointer(Lowering *lowering, IrValue *buffer, IrValue *byte_address) {
    return element_pointer(lowering, buffer, combine_with_bits(lowering, IR_UNSIGNED_SHIFT_RIGHT, byte_address, 2));
}

static uint32_t packed_alignment(const Type *type) {
    return (uint32_t)packed_extent(type).alignment;
}

static void align(Transfer *transfer, uint32_t alignment) {
    transfer->offset = (uint32_t)round_up(transfer->offset, alignment);
}

// Each transfer function stores `value`, or else loads and gives one, and moves past it.
static IrValue *transfer_word(Transfer *transfer, IrValue *value) {
    Lowering *lowering = transfer->lowering;
    if (transfer->base_word == NULL) {
        IrValue *address = combine_with_bits(lowering, IR_INT_ADD, transfer->address, transfer->offset);
        transfer->base_word = combine_with_bits(lowering, IR_UNSIGNED_SHIFT_RIGHT, address, 2);
        transfer->base_offset = transfer->offset;
    }
    uint32_t words_on = (transfer->offset - transfer->base_offset) / WORD_BYTES;
    IrValue *index = combine_with_bits(lowering, IR_INT_ADD, transfer->base_word, words_on);
    IrValue *pointer = element_pointer(lowering, transfer->buffer, index);
    transfer->offset += WORD_BYTES;
    if (!transfer->is_store)
        return ir_build_load(&lowering->builder, pointer);
    ir_build_store(&lowering->builder, pointer, value);
    return NULL;
}

// Another thread may be writing the other half of the word, so a store clears and sets its bits atomically.
static void store_half_word(Lowering *lowering, IrValue *pointer, IrValue *shift, IrValue *value) {
    IrValue *ones = combine(lowering, IR_SHIFT_LEFT, resize_integer(lowering, value, 32, false), shift);
    IrValue *mask = combine(lowering, IR_SHIFT_LEFT, word_constant(lowering, UINT16_MAX), shift);
    build_atomic(lowering, IR_ATOMIC_AND, pointer,
                 combine(lowering, IR_BIT_OR, apply(lowering, IR_BIT_NOT, mask), ones));
    build_atomic(lowering, IR_ATOMIC_OR, pointer, ones);
}

static IrValue *transfer_half_word(Transfer *transfer, IrValue *value) {
    Lowering *lowering = transfer->lowering;
    IrValue *address = combine_with_bits(lowering, IR_INT_ADD, transfer->address, transfer->offset);
    IrValue *shift = word_constant(lowering, transfer->offset % WORD_BYTES * 8);
    if (!transfer->is_word_aligned)
        shift = combine_with_bits(lowering, IR_SHIFT_LEFT, combine_with_bits(lowering, IR_BIT_AND, address, 3), 3);
    IrValue *pointer = word_pointer(lowering, transfer->buffer, address);
    transfer->offset += 2;
    if (transfer->is_store) {
        store_half_word(lowering, pointer, shift, value);
        return NULL;
    }
    IrValue *word = combine(lowering, IR_UNSIGNED_SHIFT_RIGHT, ir_build_load(&lowering->builder, pointer), shift);
    return resize_integer(lowering, word, 16, false);
}

static IrValue *transfer_double_word(Transfer *transfer, IrValue *value) {
    Lowering *lowering = transfer->lowering;
    IrValue *words[2];
    for (uint32_t index = 0; index < 2; index++)
        words[index] = transfer_word(transfer, transfer->is_store ? lane_of(lowering, value, index) : NULL);
    return transfer->is_store ? NULL : ir_build_construct(&lowering->builder, words_type(lowering, 2), words, 2);
}

// `type` is that of `size` bytes, whose bits go over as they are.
static IrValue *transfer_bits(Transfer *transfer, const IrType *type, uint32_t size, IrValue *value) {
    Lowering *lowering = transfer->lowering;
    const IrType *bits = size == 2 ? ir_int_type(lowering->module, 16) : words_type(lowering, size / WORD_BYTES);
    if (transfer->is_store)
        value = reinterpret(lowering, value, bits);
    if (size == WORD_BYTES)
        value = transfer_word(transfer, value);
    else
        value = size == 2 ? transfer_half_word(transfer, value) : transfer_double_word(transfer, value);
    return transfer->is_store ? NULL : reinterpret(lowering, value, type);
}

static IrValue *transfer_scalar(Transfer *transfer, const Type *type, IrValue *value) {
    Lowering *lowering = transfer->lowering;
    if (type->kind == TYPE_OBJECT || type->scalar != SCALAR_BOOL)
        return transfer_bits(transfer, lower_type(lowering, type), packed_alignment(type), value);
    const Type *word = scalar_type(SCALAR_UINT);
    if (transfer->is_store)
        return transfer_word(transfer, convert_value(lowering, value, type, word));
    return convert_value(lowering, transfer_word(transfer, NULL), word, type);
}

// Two 16-bit scalars that fill one word go over together.
static void transfer_pair(Transfer *transfer, const Type *scalar, IrValue **first, IrValue **second) {
    Lowering *lowering = transfer->lowering;
    const IrType *type = lower_type(lowering, vector_type(scalar->scalar, 2));
    if (transfer->is_store) {
        IrValue *pair = ir_build_construct(&lowering->builder, type, (IrValue *[]){*first, *second}, 2);
        transfer_bits(transfer, type, WORD_BYTES, pair);
        return;
    }
    IrValue *pair = transfer_bits(transfer, type, WORD_BYTES, NULL);
    *first = lane_of(lowering, pair, 0);
    *second = lane_of(lowering, pair, 1);
}

static IrValue *transfer_numbers(Transfer *transfer, const Type *type, IrValue *value) {
    Lowering *lowering = transfer->lowering;
    IrValue **leaves = ARENA_ARRAY(lowering->arena, IrValue *, type->leaf_count);
    IrValue ***in_order = ARENA_ARRAY(lowering->arena, IrValue **, type->leaf_count);
    if (transfer->is_store)
        split_into_leaves(lowering, value, type, leaves);
    bool is_by_rows = lowering->options->legacy_buffer_matrix_order;
    for (uint32_t index = 0; index < type->leaf_count; index++)
        in_order[index] = &leaves[is_by_rows ? index : index % type->rows * type->columns + index / type->rows];
    const Type *scalar = scalar_type(type->scalar);
    for (uint32_t index = 0; index < type->leaf_count; index++) {
        bool starts_word = transfer->is_word_aligned && transfer->offset % WORD_BYTES == 0;
        if (packed_alignment(scalar) == 2 && starts_word && index + 1 < type->leaf_count) {
            transfer_pair(transfer, scalar, in_order[index], in_order[index + 1]);
            index++;
        } else {
            *in_order[index] = transfer_scalar(transfer, scalar, *in_order[index]);
        }
    }
    return transfer->is_store ? NULL : join_leaves(lowering, type, leaves);
}

static IrValue *transfer_value(Transfer *transfer, const Type *type, IrValue *value) {
    Lowering *lowering = transfer->lowering;
    uint32_t alignment = packed_alignment(type);
    align(transfer, alignment);
    if (type->kind == TYPE_OBJECT)
        return transfer_scalar(transfer, type, value);
    if (is_numeric(type))
        return transfer_numbers(transfer, type, value);
    uint32_t count = type->kind == TYPE_ARRAY ? type->length : type->record->members.count;
    IrValue **parts = ARENA_ARRAY(lowering->arena, IrValue *, count);
    for (uint32_t index = 0; index < count; index++) {
        const Type *part = type->kind == TYPE_ARRAY ? type->element : type->record->members.items[index]->type;
        // As under DXC, a member has a byte address of its own, which wraps around at 32 bits.
        if (type->kind == TYPE_STRUCT)
            transfer->base_word = NULL;
        parts[index] = transfer_value(transfer, part, transfer->is_store ? lane_of(lowering, value, index) : NULL);
    }
    align(transfer, alignment);
    return transfer->is_store ? NULL : ir_build_construct(&lowering->builder, lower_type(lowering, type), parts, count);
}

static IrValue *transfer_whole(Operation *operation, const Type *type, IrValue *value) {
    if (type->leaf_count > MOST_SCALARS)
        return fail_operation(operation, "'%s' can move at most %d scalars", operation->builtin->name, MOST_SCALARS);
    IrValue *address = input(operation, 0);
    Transfer transfer = {.lowering = operation->lowering,
                         .buffer = operation->object,
                         .address = address,
                         .is_store = value != NULL,
                         .is_word_aligned = packed_alignment(type) >= WORD_BYTES ||
                                            (address->op == IR_CONSTANT && address->bits % WORD_BYTES == 0)};
    return transfer_value(&transfer, type, value);
}

IrValue *expand_load_bytes(Operation *operation) {
    report_as_mapped(operation);
    return transfer_whole(operation, operation->type, NULL);
}

IrValue *expand_store_bytes(Operation *operation) {
    return transfer_whole(operation, operation->operands[1].type, input(operation, 1));
}
