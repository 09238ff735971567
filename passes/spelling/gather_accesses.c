// Loads or stores a small struct whole where each of its members is accessed anyway. An extract is 5 words; a chain
// and a load are 9, and need a pointer type and an index constant. No part is read that the source does not
// read, or where a branch kept it from that. A block is left to chains, which reflection tools look for.
#include "passes/analysis/likeness.h"
#include "passes/edit/chains.h"

enum { MOST_BYTES = 256, MOST_SLOTS = 64 };

typedef struct Gathering {
    const IrValue *chain; // whose first `length` operands lead to the aggregate
    uint32_t length;
    const IrType *type;
    uint64_t slots; // those that are accessed, as a mask
    IrValueList accesses;
} Gathering;

// Accesses that all execute once the first has, with nothing between them that could tell their order.
typedef struct Run {
    Map index;
    LIST(Gathering *) gatherings;
} Run;

typedef struct Gatherer {
    Optimizer *optimizer;
    IrFunction *function;
    Run constant_loads, loads, stores;
    bool has_changed;
} Gatherer;

// Without padding, and counted up to just above the limit.
static uint64_t bytes_of(const IrType *type) {
    if (type->kind == IR_TYPE_ARRAY && type->count == 0)
        return MOST_BYTES + 1;
    uint64_t bytes = type->kind == IR_TYPE_POINTER ? sizeof(uint64_t) : type->width / 8;
    if (type->kind != IR_TYPE_STRUCT && ir_is_composite(type))
        bytes = type->count * bytes_of(type->element);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count && bytes <= MOST_BYTES; index++)
        bytes += bytes_of(type->members[index].type);
    return bytes > MOST_BYTES ? MOST_BYTES + 1 : bytes;
}

// What a struct's member, or an element of an input array, counts as when we ask whether all of it is accessed.
static uint32_t slots_of(const IrType *part) {
    return part->kind == IR_TYPE_ARRAY || part->kind == IR_TYPE_VECTOR ? part->count : 1;
}

// Counted up to just above the limit.
static uint32_t slots_before(const IrType *aggregate, uint32_t member) {
    uint32_t slots = 0;
    for (uint32_t index = 0; index < member && slots <= MOST_SLOTS; index++)
        slots += slots_of(ir_part_type(aggregate, index));
    return slots;
}

static uint64_t slot_mask(uint32_t first, uint32_t count) {
    return count == 0 ? 0 : UINT64_MAX >> (MOST_SLOTS - count) << first;
}

static uint64_t slots_accessed(const Gathering *access) {
    uint32_t member = constant_index(ir_operand(access->chain, access->length));
    uint32_t first = slots_before(access->type, member), count = slots_of(ir_part_type(access->type, member));
    uint32_t further_steps = access->chain->operand_count - access->length - 1;
    if (further_steps == 0)
        return slot_mask(first, count);
    bool reaches_slot = further_steps == 1 && ir_part_type(access->type, member)->kind != IR_TYPE_MATRIX;
    return reaches_slot ? slot_mask(first + constant_index(ir_operand(access->chain, access->length + 1)), 1) : 0;
}

// The innermost struct or input array on the chain's way, if it is small and only constants select within it.
static bool find_aggregate(const IrValue *chain, Gathering *found) {
    const IrType *type = ir_operand(chain, 0)->type->element;
    for (uint32_t step = 1; step < chain->operand_count; step++) {
        uint32_t index = constant_index(ir_operand(chain, step));
        bool is_input_array = type->kind == IR_TYPE_ARRAY && chain->type->storage == SpvStorageClassInput;
        if (index >= type->count)
            found->type = NULL;
        else if (type->kind == IR_TYPE_STRUCT || is_input_array)
            *found = (Gathering){.chain = chain, .length = step, .type = type};
        type = ir_part_type(type, index);
    }
    return found->type != NULL && !found->type->is_opaque && !found->type->is_block &&
           slots_before(found->type, found->type->count) <= MOST_SLOTS;
}

static bool leads_alike(const Gathering *left, const Gathering *right) {
    return left->length == right->length && operands_start_alike(left->chain, right->chain, left->length);
}

static IrValue *build_pointer(IrBuilder *builder, Arena *scratch, const Gathering *gathering) {
    IrValue *base = ir_operand(gathering->chain, 0);
    builder->flags = gathering->chain->flags & IR_NON_UNIFORM;
    if (gathering->length == 1)
        return base;
    return ir_build(builder, IR_CHAIN, ir_pointer_type(builder->module, base->type->storage, gathering->type),
                    ir_operand_values(scratch, gathering->chain), gathering->length);
}

static void remove_access(IrValue *access) {
    IrValue *chain = ir_operand(access, 0);
    ir_remove(access);
    if (chain->use_count == 0)
        ir_remove(chain);
}

static void gather_loads(const Gatherer *gatherer, const Gathering *gathering) {
    Arena *scratch = gatherer->optimizer->scratch;
    IrBuilder builder =
        ir_builder_before(gatherer->optimizer->module, gatherer->function, gathering->accesses.items[0]);
    IrValue *whole = ir_build_load(&builder, build_pointer(&builder, scratch, gathering));
    FOR_EACH(load, gathering->accesses) {
        const IrValue *chain = ir_operand(*load, 0);
        uint32_t count = chain->operand_count - gathering->length, *literals = ARENA_ARRAY(scratch, uint32_t, count);
        for (uint32_t step = 0; step < count; step++)
            literals[step] = constant_index(ir_operand(chain, gathering->length + step));
        builder = ir_builder_before(builder.module, builder.function, *load);
        ir_replace_uses(*load, ir_build_with_literals(&builder, IR_EXTRACT, (*load)->type, &whole, 1, literals, count));
        remove_access(*load);
    }
}

static void gather_stores(const Gatherer *gatherer, const Gathering *gathering) {
    Arena *scratch = gatherer->optimizer->scratch;
    IrValue **members = ARENA_ARRAY(scratch, IrValue *, gathering->type->count);
    FOR_EACH(store, gathering->accesses)
        members[constant_index(ir_operand(ir_operand(*store, 0), gathering->length))] = ir_operand(*store, 1);
    IrBuilder builder =
        ir_builder_before(gatherer->optimizer->module, gatherer->function, LIST_LAST(gathering->accesses));
    IrValue *pointer = build_pointer(&builder, scratch, gathering);
    ir_build_store(&builder, pointer,
                   ir_build_construct(&builder, gathering->type->value, members, gathering->type->count));
    FOR_EACH(store, gathering->accesses)
        remove_access(*store);
}

static void end_run(Gatherer *gatherer, Run *run) {
    FOR_EACH(item, run->gatherings) {
        const Gathering *gathering = *item;
        bool is_complete = gathering->slots == slot_mask(0, slots_before(gathering->type, gathering->type->count));
        bool is_stored = run == &gatherer->stores;
        bool pays = gathering->accesses.count > 1 || gathering->length == 1;
        if (!pays || !is_complete || bytes_of(gathering->type) > MOST_BYTES)
            continue;
        (is_stored ? gather_stores : gather_loads)(gatherer, gathering);
        gatherer->has_changed = true;
    }
    run->index = (Map){0};
    run->gatherings.count = 0;
}

static void add_access(Gatherer *gatherer, Run *run, IrValue *access, const Gathering *wanted) {
    Arena *scratch = gatherer->optimizer->scratch;
    uint64_t hash = 0;
    for (uint32_t step = 0; step < wanted->length; step++)
        hash = hash_combine(hash, ir_operand(wanted->chain, step)->id + 1);
    void **slot = map_slot(&run->index, scratch, hash);
    if (*slot == NULL) {
        *slot = arena_copy(scratch, wanted, sizeof *wanted);
        LIST_PUSH(scratch, run->gatherings, *slot);
    }
    Gathering *gathering = *slot;
    if (!leads_alike(gathering, wanted))
        return;
    gathering->slots |= slots_accessed(wanted);
    LIST_PUSH(scratch, gathering->accesses, access);
}

static void note_access(Gatherer *gatherer, IrValue *access) {
    const IrValue *pointer = ir_operand(access, 0);
    Gathering wanted = {0};
    bool is_in_aggregate = pointer->op == IR_CHAIN && access->literal_count == 0 && !is_volatile_pointer(pointer) &&
                           find_aggregate(pointer, &wanted);
    bool is_member = is_in_aggregate && pointer->operand_count == wanted.length + 1;
    if (access->op == IR_LOAD && is_read_only_pointer(pointer)) {
        if (is_in_aggregate)
            add_access(gatherer, &gatherer->constant_loads, access, &wanted);
        return;
    }
    // The stores of a run all move to its last, so they must be to one struct, and pass no other access.
    const Run *stores = &gatherer->stores;
    if (access->op == IR_LOAD || !is_member ||
        (stores->gatherings.count > 0 && !leads_alike(stores->gatherings.items[0], &wanted)))
        end_run(gatherer, &gatherer->stores);
    if (access->op == IR_STORE)
        end_run(gatherer, &gatherer->loads);
    if (is_member)
        add_access(gatherer, access->op == IR_LOAD ? &gatherer->loads : &gatherer->stores, access, &wanted);
}

// The ways in which a region may be left other than at its end.
enum { LEAVES_BY_BREAK = 1, LEAVES_BY_CONTINUE = 2, LEAVES_FUNCTION = 4 };

static uint32_t way_out(const IrValue *exit) {
    if (exit->op == IR_BREAK || exit->op == IR_CONTINUE)
        return exit->op == IR_BREAK ? LEAVES_BY_BREAK : LEAVES_BY_CONTINUE;
    return ir_exit_target(exit) == NULL ? LEAVES_FUNCTION : 0;
}

static uint32_t gather_in_region(Gatherer *outer, IrRegion *region);

static uint32_t gather_in_control(Gatherer *gatherer, const IrValue *control) {
    uint32_t ways_out = 0;
    FOR_EACH(inner, control->control->regions)
        ways_out |= gather_in_region(gatherer, *inner);
    if (control->op != IR_IF)
        ways_out &= control->op == IR_LOOP ? LEAVES_FUNCTION : LEAVES_FUNCTION | LEAVES_BY_CONTINUE;
    if (ways_out != 0)
        end_run(gatherer, &gatherer->constant_loads);
    return ways_out;
}

static uint32_t gather_in_region(Gatherer *outer, IrRegion *region) {
    Gatherer gatherer = {.optimizer = outer->optimizer, .function = outer->function};
    uint32_t ways_out = way_out(region->last);
    IR_FOR_EACH(instruction, region) {
        if (instruction->op == IR_LOAD || instruction->op == IR_STORE) {
            note_access(&gatherer, instruction);
        } else if (ir_has_trait(instruction, IR_HAS_REGIONS | IR_EXITS) ||
                   (effects_of(instruction) & (IR_READS | IR_WRITES))) {
            end_run(&gatherer, &gatherer.loads);
            end_run(&gatherer, &gatherer.stores);
        }
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            ways_out |= gather_in_control(&gatherer, instruction);
    }
    end_run(&gatherer, &gatherer.constant_loads);
    outer->has_changed |= gatherer.has_changed;
    return ways_out;
}

bool gather_accesses_pass(Optimizer *optimizer, IrFunction *function) {
    Gatherer gatherer = {.optimizer = optimizer, .function = function};
    gather_in_region(&gatherer, function->body);
    return gatherer.has_changed;
}
