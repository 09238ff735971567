// Avoids pointers to some arrays of matrices behind a buffer pointer.
//
// Only a struct's member says how its matrices are stored, so the validator takes those behind a pointer to the bare
// array for columns. Where the stride suits only rows, each access goes from the struct straight to one matrix.
#include "passes/edit/chains.h"
#include "passes/legalize/legality.h"

static bool is_misjudged(const IrType *pointer) {
    if (pointer->kind != IR_TYPE_POINTER || pointer->storage != SpvStorageClassPhysicalStorageBuffer)
        return false;
    const IrType *matrix = ir_without_arrays(pointer->element);
    if (matrix->kind != IR_TYPE_MATRIX)
        return false;
    const IrType *column = matrix->element;
    uint32_t alignment = (column->count == 3 ? 4 : column->count) * column->element->width / 8;
    for (const IrType *array = pointer->element; array != matrix; array = array->element) {
        if (array->stride % alignment != 0)
            return true;
    }
    return false;
}

static void bypass_pointer(Optimizer *optimizer, IrFunction *function, IrValue *chain);

static void access_elements(Optimizer *optimizer, IrFunction *function, IrValue *access) {
    IrBuilder builder = ir_builder_before(optimizer->module, function, access);
    IrValue *array = ir_operand(access, 0);
    uint32_t count = array->type->element->count;
    IrValue **elements = ARENA_ARRAY(optimizer->scratch, IrValue *, count);
    IrValue **pointers = ARENA_ARRAY(optimizer->scratch, IrValue *, count);
    for (uint32_t index = 0; index < count; index++) {
        pointers[index] = ir_build_chain(&builder, array, ir_constant_int32(optimizer->module, index));
        if (access->op == IR_LOAD)
            elements[index] = ir_build_load(&builder, pointers[index]);
        else
            ir_build_store(&builder, pointers[index], ir_build_extract(&builder, ir_operand(access, 1), index));
    }
    if (access->op == IR_LOAD)
        ir_replace_uses(access, ir_build_construct(&builder, access->type, elements, count));
    ir_remove(access);
    for (uint32_t index = 0; index < count; index++) {
        if (is_misjudged(pointers[index]->type))
            bypass_pointer(optimizer, function, pointers[index]);
    }
}

static void bypass_pointer(Optimizer *optimizer, IrFunction *function, IrValue *chain) {
    IrValueList users = {0};
    IR_FOR_EACH_USE(use, chain) {
        if (ir_use_index(use) == 0)
            LIST_PUSH(optimizer->scratch, users, use->user);
    }
    FOR_EACH(user, users) {
        if ((*user)->op == IR_CHAIN)
            merge_chain(optimizer, *user);
        else if ((*user)->op == IR_LOAD || (*user)->op == IR_STORE)
            access_elements(optimizer, function, *user);
    }
    if (chain->use_count == 0)
        ir_remove(chain);
}

bool bypass_matrix_arrays(Optimizer *optimizer, IrFunction *function) {
    IrValueList chains = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == IR_CHAIN && is_misjudged(instruction->type))
            LIST_PUSH(optimizer->scratch, chains, instruction);
    }
    FOR_EACH(chain, chains)
        bypass_pointer(optimizer, function, *chain);
    return chains.count > 0;
}
