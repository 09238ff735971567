// Loads and stores of aggregates whose memory type is not their value type.
//
// The emitter converts such a value part by part, or with OpCopyLogical. That suits small aggregates. Here a large
// struct is loaded member by member, since drivers have failed on whole buffers, and a long array is copied by a loop.
// So is any block taken apart: reflection tools count only the members that a chain reaches as used.
#include "passes/edit/chains.h"
#include "passes/legalize/legality.h"

// Converting one scalar or vector takes 6 words, and a loop about as many as ten of those.
enum { MOST_CONVERTED_PARTS = 10, MOST_LOADED_PARTS = 64 };

static bool is_laid_out_aggregate(const IrType *type) {
    return type->value != type && !type->is_opaque && ir_is_aggregate(type->value);
}

// Scalars, vectors and matrices, counted up to just above the largest limit.
static uint32_t count_parts(const IrType *type) {
    uint64_t count = type->kind != IR_TYPE_STRUCT;
    if (type->kind == IR_TYPE_ARRAY)
        count = (uint64_t)type->count * count_parts(type->element);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count && count <= MOST_LOADED_PARTS; index++)
        count += count_parts(type->members[index].type);
    return count > MOST_LOADED_PARTS ? MOST_LOADED_PARTS + 1 : (uint32_t)count;
}

static IrValue *chain_to(IrBuilder *builder, IrValue *pointer, uint32_t index) {
    return ir_build_chain(builder, pointer, ir_constant_int32(builder->module, index));
}

typedef struct Expander {
    IrBuilder builder;
    Arena *scratch;
    uint32_t most_array_parts;
} Expander;

static bool holds_long_array(const Expander *expander, const IrType *type) {
    if (!is_laid_out_aggregate(type))
        return false;
    if (type->kind == IR_TYPE_ARRAY)
        return count_parts(type->value) > expander->most_array_parts;
    for (uint32_t index = 0; index < type->count; index++) {
        if (holds_long_array(expander, type->members[index].type))
            return true;
    }
    return false;
}

static bool is_buffer_block(const IrType *type) {
    return type->is_block && type->count > 0 && type->members[0].has_offset;
}

static bool must_split(const Expander *expander, const IrValue *pointer) {
    const IrType *type = pointer->type->element;
    bool is_large = is_laid_out_aggregate(type) && type->kind == IR_TYPE_STRUCT && type->count > 0 &&
                    type->members[0].has_offset && count_parts(type->value) > MOST_LOADED_PARTS;
    return is_large || is_buffer_block(type) || holds_long_array(expander, type);
}

static IrValue *load_in_parts(Expander *expander, IrValue *pointer);
static void store_in_parts(Expander *expander, IrValue *pointer, IrValue *value);

static void copy_by_loop(Expander *expander, IrValue *target, IrValue *source) {
    IrBuilder *builder = &expander->builder;
    IrModule *module = builder->module;
    IrValue *loop = ir_build_loop(builder);
    IrBuilder after_loop = *builder;
    ir_append_operand(module, loop, ir_constant_int32(module, 0));
    IrValue *index = ir_add_phi(module, &ir_region(loop, IR_BODY)->entry, ir_int_type(module, 32));

    ir_move_to_end(builder, ir_region(loop, IR_BODY));
    IrValue *element = load_in_parts(expander, ir_build_chain(builder, source, index));
    store_in_parts(expander, ir_build_chain(builder, target, index), element);
    ir_build(builder, IR_CONTINUE, NULL, NULL, 0);

    ir_move_to_end(builder, ir_region(loop, IR_CONTINUING));
    IrValue *next = IR_BUILD(builder, IR_INT_ADD, index->type, index, ir_constant_int32(module, 1));
    IrValue *count = ir_constant_int32(module, source->type->element->count);
    IrValue *has_more = IR_BUILD(builder, IR_UNSIGNED_LESS, ir_bool_type(module), next, count);
    IR_BUILD(builder, IR_REPEAT_IF, NULL, has_more, next);
    *builder = after_loop;
}

// Push constants are few, and keep their constant indices.
static void copy_array(Expander *expander, IrValue *target, IrValue *source) {
    if (source->type->storage != SpvStorageClassPushConstant) {
        copy_by_loop(expander, target, source);
        return;
    }
    for (uint32_t index = 0; index < source->type->element->count; index++) {
        IrValue *element = load_in_parts(expander, chain_to(&expander->builder, source, index));
        store_in_parts(expander, chain_to(&expander->builder, target, index), element);
    }
}

static IrValue *load_in_parts(Expander *expander, IrValue *pointer) {
    IrBuilder *builder = &expander->builder;
    const IrType *type = pointer->type->element->value;
    if (!must_split(expander, pointer))
        return ir_build_load(builder, pointer);
    if (type->kind == IR_TYPE_ARRAY) {
        IrValue *copy = ir_build_variable(builder, type, NULL);
        copy_array(expander, copy, pointer);
        return ir_build_load(builder, copy);
    }
    IrValue **members = ARENA_ARRAY(expander->scratch, IrValue *, type->count);
    for (uint32_t index = 0; index < type->count; index++)
        members[index] = load_in_parts(expander, chain_to(builder, pointer, index));
    return ir_build_construct(builder, type, members, type->count);
}

static void store_in_parts(Expander *expander, IrValue *pointer, IrValue *value) {
    IrBuilder *builder = &expander->builder;
    if (!holds_long_array(expander, pointer->type->element) || ir_is_constant(value)) {
        ir_build_store(builder, pointer, value);
    } else if (value->type->kind == IR_TYPE_ARRAY) {
        IrValue *copy = ir_build_variable(builder, value->type, NULL);
        ir_build_store(builder, copy, value);
        copy_array(expander, pointer, copy);
    } else {
        for (uint32_t index = 0; index < value->type->count; index++) {
            IrValue *member = ir_build_extract(builder, value, index);
            store_in_parts(expander, chain_to(builder, pointer, index), member);
        }
    }
}

// The store that takes a load's value at once and alone, if there is one.
static IrValue *copying_store(const IrValue *load) {
    IrValue *next = load->next;
    return load->use_count == 1 && next->op == IR_STORE && ir_operand(next, 1) == load ? next : NULL;
}

static void expand_access(Expander *expander, IrValue *access) {
    IrValue *pointer = ir_operand(access, 0);
    IrValue *store = access->op == IR_LOAD ? copying_store(access) : NULL;
    if (store != NULL && access->type->kind == IR_TYPE_ARRAY) {
        copy_array(expander, ir_operand(store, 0), pointer);
        ir_remove_redundant(store);
    } else if (access->op == IR_LOAD) {
        ir_replace_uses(access, load_in_parts(expander, pointer));
    } else {
        store_in_parts(expander, pointer, ir_operand(access, 1));
    }
    ir_remove_redundant(access);
}

// Scalars, vectors and matrices come out of a loaded aggregate without any conversion of it.
static bool is_small_and_taken_apart(const IrValue *load) {
    IR_FOR_EACH_USE(use, load) {
        if (use->user->op != IR_EXTRACT || ir_is_aggregate(use->user->type))
            return false;
    }
    return count_parts(load->type) <= MOST_LOADED_PARTS && !is_buffer_block(ir_operand(load, 0)->type->element);
}

bool expand_memory_pass(Optimizer *optimizer, IrFunction *function) {
    bool copies_logically = optimizer->options->spirv_version >= SPIRV_VERSION(1, 4);
    Expander expander = {.scratch = optimizer->scratch,
                         .most_array_parts = copies_logically ? MOST_LOADED_PARTS : MOST_CONVERTED_PARTS};
    IrValueList accesses = {0};
    IR_FOR_EACH_INSTRUCTION(access, function->body) {
        if ((access->op == IR_LOAD && must_split(&expander, ir_operand(access, 0)) &&
             !is_small_and_taken_apart(access)) ||
            (access->op == IR_STORE && holds_long_array(&expander, ir_operand(access, 0)->type->element)))
            LIST_PUSH(optimizer->scratch, accesses, access);
    }
    FOR_EACH(access, accesses) {
        if ((*access)->region == NULL)
            continue;
        expander.builder = ir_builder_before(optimizer->module, function, *access);
        expand_access(&expander, *access);
    }
    return bypass_matrix_arrays(optimizer, function) || accesses.count > 0;
}
