// For memory that cannot be promoted: a load takes the value that was last stored or loaded at its address, and a store
// goes if it writes what is there already or is overwritten before anything can read it.
#include "passes/edit/chains.h"

// Bounded, which keeps the pass linear.
enum { MOST_FACTS = 32 };

typedef struct Fact {
    IrValue *pointer, *value;
    IrValue *unread_store; // that made the fact, while it is in the current region and nothing may have seen it
} Fact;

typedef struct Facts {
    Fact items[MOST_FACTS];
    uint32_t count;
    struct Facts *inner; // for the regions that are nested one level deeper, each in turn
} Facts;

typedef struct Forwarder {
    Optimizer *optimizer;
    IrFunction *function;
    bool has_changed;
    uint32_t write_count; // of the instructions walked; a loop counts, since it may wait
} Forwarder;

static uint32_t index_count(const IrValue *pointer) {
    return pointer->op == IR_CHAIN ? pointer->operand_count - 1 : 0;
}

// Whether `inner` is `outer` or a part of it.
static bool covers(const IrValue *outer, const IrValue *inner) {
    if (chain_base(outer) != chain_base(inner) || index_count(outer) > index_count(inner))
        return false;
    for (uint32_t i = 1; i <= index_count(outer); i++) {
        if (ir_operand(outer, i) != ir_operand(inner, i))
            return false;
    }
    return true;
}

static bool is_buffer(const IrValue *pointer) {
    SpvStorageClass storage = pointer->type->storage;
    return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPhysicalStorageBuffer;
}

static bool is_declaration(const IrValue *root) {
    return root->op == IR_VARIABLE || root->op == IR_GLOBAL;
}

// An application may bind one buffer twice, so different buffers may overlap.
static bool may_overlap(const IrValue *left, const IrValue *right) {
    if (chain_base(left) != chain_base(right)) {
        if (is_buffer(left) || is_buffer(right))
            return is_buffer(left) && is_buffer(right);
        const IrValue *left_root = pointer_root(left);
        const IrValue *right_root = pointer_root(right);
        return left->type->storage == right->type->storage &&
               (left_root == right_root || !is_declaration(left_root) || !is_declaration(right_root));
    }
    uint32_t first = is_buffer(left) && chain_base(left)->type->element->kind == IR_TYPE_ARRAY ? 2 : 1;
    for (uint32_t i = first; i <= index_count(left) && i <= index_count(right); i++) {
        const IrValue *one = ir_operand(left, i);
        const IrValue *other = ir_operand(right, i);
        if (one->op == IR_CONSTANT && other->op == IR_CONSTANT && one->bits != other->bits)
            return false;
    }
    return true;
}

// For anything with effects but a load or a store. A variable is out of reach unless it is an operand.
static bool may_touch(const IrValue *instruction, const IrValue *pointer) {
    const IrValue *root = pointer_root(pointer);
    if (root->op != IR_VARIABLE)
        return true;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        if (operand->type->kind == IR_TYPE_POINTER && may_overlap(operand, pointer))
            return true;
    }
    return false;
}

static void apply_effects(Facts *facts, const IrValue *instruction) {
    Effects effects = facts->count > 0 ? effects_of(instruction) : 0;
    if (!is_ordered(effects))
        return;
    bool is_plain = instruction->op == IR_LOAD || instruction->op == IR_STORE;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts->count; i++) {
        Fact fact = facts->items[i];
        bool touches =
            is_plain ? may_overlap(ir_operand(instruction, 0), fact.pointer) : may_touch(instruction, fact.pointer);
        if (touches)
            fact.unread_store = NULL;
        if (!touches || (effects & IR_WRITES) == 0)
            facts->items[kept++] = fact;
    }
    facts->count = kept;
}

static void add_fact(Facts *facts, Fact fact) {
    if (facts->count == MOST_FACTS) {
        facts->count /= 2;
        for (uint32_t i = 0; i < facts->count; i++)
            facts->items[i] = facts->items[i + facts->count];
    }
    facts->items[facts->count++] = fact;
}

static bool has_constant_tail(const IrValue *chain, uint32_t first) {
    for (uint32_t i = first; i <= index_count(chain); i++) {
        if (ir_operand(chain, i)->op != IR_CONSTANT)
            return false;
    }
    return true;
}

static void forward_load(Forwarder *forwarder, Facts *facts, IrValue *load) {
    IrValue *pointer = ir_operand(load, 0);
    for (uint32_t i = facts->count; i-- > 0;) {
        const Fact *fact = &facts->items[i];
        uint32_t first = index_count(fact->pointer) + 1;
        bool is_part = first <= index_count(pointer);
        // A part of a loaded aggregate is left to be loaded, since narrowing would only bring the load back.
        if (!covers(fact->pointer, pointer) || !has_constant_tail(pointer, first) ||
            (is_part && fact->value->op == IR_LOAD && ir_is_aggregate(fact->value->type)))
            continue;
        IrBuilder builder = ir_builder_before(forwarder->optimizer->module, forwarder->function, load);
        ir_replace(load, is_part ? build_part(&builder, fact->value, pointer, first) : fact->value);
        forwarder->has_changed = true;
        return;
    }
    apply_effects(facts, load);
    add_fact(facts, (Fact){pointer, load, NULL});
}

static void forward_store(Forwarder *forwarder, Facts *facts, IrValue *store) {
    IrValue *pointer = ir_operand(store, 0);
    IrValue *value = ir_operand(store, 1);
    for (uint32_t i = 0; i < facts->count; i++) {
        Fact *fact = &facts->items[i];
        if (!covers(pointer, fact->pointer))
            continue;
        if (fact->value == value && covers(fact->pointer, pointer)) {
            ir_remove_redundant(store);
            forwarder->has_changed = true;
            return;
        }
    }
    for (uint32_t i = 0; i < facts->count; i++) {
        if (facts->items[i].unread_store != NULL && covers(pointer, facts->items[i].pointer)) {
            ir_remove(facts->items[i].unread_store);
            forwarder->has_changed = true;
        }
    }
    apply_effects(facts, store);
    add_fact(facts, (Fact){pointer, value, store});
}

// While a loop waits, other invocations write.
static void forget_shared_memory(Facts *facts) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts->count; i++) {
        if (is_own_memory(facts->items[i].pointer))
            facts->items[kept++] = facts->items[i];
    }
    facts->count = kept;
}

static void apply_nested_effects(Facts *facts, const IrValue *control) {
    FOR_EACH(region, control->control->regions) {
        IR_FOR_EACH_INSTRUCTION(instruction, *region) {
            if (facts->count == 0)
                return;
            if (ir_has_trait(instruction, IR_WRITES))
                apply_effects(facts, instruction);
            if (ir_has_trait(instruction, IR_READS) && may_be_awaited(instruction))
                forget_shared_memory(facts);
        }
    }
}

static void forward_region(Forwarder *forwarder, Facts *facts, IrRegion *region);

static void forward_control(Forwarder *forwarder, Facts *facts, const IrValue *control) {
    for (uint32_t i = 0; i < facts->count; i++)
        facts->items[i].unread_store = NULL;
    // Only the arms of an `if` never run after one another.
    if (control->op != IR_IF)
        apply_nested_effects(facts, control);
    uint32_t write_count = forwarder->write_count;
    if (facts->inner == NULL)
        facts->inner = ARENA_NEW(forwarder->optimizer->scratch, Facts);
    FOR_EACH(region, control->control->regions) {
        memcpy(facts->inner->items, facts->items, facts->count * sizeof(Fact));
        facts->inner->count = facts->count;
        forward_region(forwarder, facts->inner, *region);
    }
    if (control->op == IR_IF && forwarder->write_count > write_count)
        apply_nested_effects(facts, control);
}

static bool is_forwardable(const IrValue *access) {
    const IrValue *pointer = ir_operand(access, 0);
    return access->literal_count == 0 && !is_volatile_pointer(pointer) && !is_read_only_pointer(pointer);
}

static void forward_region(Forwarder *forwarder, Facts *facts, IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        if (!ir_has_trait(instruction, IR_READS | IR_WRITES | IR_HAS_REGIONS) ||
            (instruction->op == IR_LOAD && is_read_only_pointer(ir_operand(instruction, 0))))
            continue;
        forwarder->write_count += ir_has_trait(instruction, IR_WRITES) || instruction->op == IR_LOOP;
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            forward_control(forwarder, facts, instruction);
        else if (instruction->op == IR_LOAD && is_forwardable(instruction))
            forward_load(forwarder, facts, instruction);
        else if (instruction->op == IR_STORE && is_forwardable(instruction))
            forward_store(forwarder, facts, instruction);
        else
            apply_effects(facts, instruction);
    }
}

bool forward_memory_pass(Optimizer *optimizer, IrFunction *function) {
    Forwarder forwarder = {.optimizer = optimizer, .function = function};
    forward_region(&forwarder, ARENA_NEW(optimizer->scratch, Facts), function->body);
    return forwarder.has_changed;
}
