// Loads a read-only vector or matrix once where several of its parts are loaded, and extracts those. A load is widened
// only for one that surely follows it, and to a whole matrix only if the source reads that whole too.
#include "passes/analysis/likeness.h"
#include "passes/edit/chains.h"

// How many of a chain's operands lead to a vector or a matrix in which only constants select; zero if none do.
static uint32_t steps_to_whole(const IrValue *chain, const IrType **whole) {
    const IrType *type = ir_operand(chain, 0)->type->element;
    uint32_t steps = 1;
    for (; steps < chain->operand_count && ir_is_aggregate(type); steps++)
        type = ir_part_type(type, constant_index(ir_operand(chain, steps)));
    *whole = type;
    for (uint32_t step = steps; step < chain->operand_count; step++, type = type->element) {
        if (constant_index(ir_operand(chain, step)) >= type->count)
            return 0;
    }
    return (*whole)->kind == IR_TYPE_VECTOR || (*whole)->kind == IR_TYPE_MATRIX ? steps : 0;
}

static void extract_instead(Optimizer *optimizer, IrFunction *function, IrValue *load, IrValue *whole, uint32_t steps) {
    const IrValue *chain = ir_operand(load, 0);
    uint32_t literals[2], count = chain->operand_count - steps;
    for (uint32_t index = 0; index < count; index++)
        literals[index] = constant_index(ir_operand(chain, steps + index));
    IrBuilder builder = ir_builder_before(optimizer->module, function, load);
    ir_replace(load, count == 0 ? whole
                                : ir_build_with_literals(&builder, IR_EXTRACT, load->type, &whole, 1, literals, count));
}

// Returns the load of the whole that now stands where `load` did.
static IrValue *widen(Optimizer *optimizer, IrFunction *function, IrValue *load, const IrType *type, uint32_t steps) {
    IrValue *chain = ir_operand(load, 0);
    if (chain->operand_count == steps)
        return load;
    IrBuilder builder = ir_builder_before(optimizer->module, function, load);
    builder.flags |= chain->flags & IR_NON_UNIFORM;
    const IrType *pointer = ir_pointer_type(optimizer->module, chain->type->storage, type);
    IrValue *whole = ir_build_load(
        &builder, ir_build(&builder, IR_CHAIN, pointer, ir_operand_values(optimizer->scratch, chain), steps));
    extract_instead(optimizer, function, load, whole, steps);
    return whole;
}

typedef struct Latest {
    IrValue *load;
    uint32_t stretch; // of code without control flow
} Latest;

static bool can_share(Latest earlier, Latest later, const IrType *type, uint32_t steps) {
    const IrValue *first = ir_operand(earlier.load, 0), *second = ir_operand(later.load, 0);
    if (!ir_region_contains(earlier.load->region, later.load->region) || !operands_start_alike(first, second, steps))
        return false;
    return first->operand_count == steps ||
           (earlier.stretch == later.stretch && (type->kind == IR_TYPE_VECTOR || second->operand_count == steps));
}

bool share_loads_pass(Optimizer *optimizer, IrFunction *function) {
    Map latest_loads = {0};
    uint32_t stretch = 0;
    bool has_changed = false;
    IR_FOR_EACH_INSTRUCTION(load, function->body) {
        stretch += ir_has_trait(load, IR_HAS_REGIONS | IR_EXITS);
        const IrValue *chain = load->op == IR_LOAD && load->literal_count == 0 ? ir_operand(load, 0) : NULL;
        const IrType *type = NULL;
        uint32_t steps =
            chain != NULL && chain->op == IR_CHAIN && is_read_only_pointer(chain) ? steps_to_whole(chain, &type) : 0;
        if (steps < 2)
            continue;
        uint64_t hash = 0;
        for (uint32_t step = 0; step < steps; step++)
            hash = hash_combine(hash, ir_operand(chain, step)->id + 1);
        void **slot = map_slot(&latest_loads, optimizer->scratch, hash);
        Latest *earlier = *slot, later = {load, stretch};
        if (earlier == NULL || !can_share(*earlier, later, type, steps)) {
            *slot = arena_copy(optimizer->scratch, &later, sizeof later);
            continue;
        }
        earlier->load = widen(optimizer, function, earlier->load, type, steps);
        extract_instead(optimizer, function, load, earlier->load, steps);
        has_changed = true;
    }
    return has_changed;
}
