// The search for recurring expressions. It starts from all instructions of one kind, grows the pattern into their
// operands while they agree, and where they disagree splits off the largest group that still does.
#include "passes/patterns.h"

#include "passes/cost.h"
#include "passes/legality.h"
#include "passes/likeness.h"
#include "passes/memory.h"
#include "passes/tables.h"

enum { STEPS_FOR_EACH_ROOT = 160, BUCKET_COUNT = 64, MOST_OPERANDS = 16 };

// A key tells what a slot could become in one occurrence. Its low bits are the SlotKind.
enum { KIND_BITS = 2, KIND_MASK = 3 };

typedef struct Search {
    Arena *scratch;
    const CallGraph *graph;
    int32_t least_gain;
    int64_t steps_left;
    ValueTable stretches;               // numbers the runs of code without a write or a branch
    ValueTable kinds;                   // the hash of an instruction that may be in a pattern, else zero
    LIST(Occurrence) spare_occurrences; // every group of roots uses them in turn
    Map signatures;                     // the hashes of the function types that the module has
    Patterns found;
} Search;

static bool is_plain(const IrType *type) {
    return !ir_is_aggregate(type) && type->kind != IR_TYPE_POINTER && !type->is_opaque;
}

static uint32_t kind_of(const Search *search, const IrValue *value) {
    return value_lookup(&search->kinds, value).number;
}

// Zero unless a function could hold the instruction. It can make a resource anew, but cannot be passed one.
static uint32_t classify(const Search *search, const IrValue *instruction) {
    IrOp op = instruction->op;
    bool is_plain_write =
        op == IR_STORE || op == IR_IMAGE_WRITE || op == IR_CALL || (op >= IR_ATOMIC_LOAD && op <= IR_ATOMIC_FLOAT_MAX);
    if (ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS) || op == IR_VARIABLE ||
        (ir_is_aggregate(instruction->type) && op != IR_CONSTRUCT) ||
        (ir_has_trait(instruction, IR_WRITES) && !is_plain_write) || instruction->operand_count > MOST_OPERANDS)
        return 0;
    uint64_t hash = hash_combine(hash_likeness(instruction), instruction->flags);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        bool is_table = i == 0 && is_lookup(instruction);
        if (!is_table && (ir_is_aggregate(operand->type) ||
                          (!is_plain(operand->type) && operand->op != IR_GLOBAL && kind_of(search, operand) == 0)))
            return 0;
        hash = hash_combine(hash, is_table ? operand->id : operand->type->id);
        // Chains into one buffer may pass an array or a struct at the same step, and only the first takes a parameter.
        if (op == IR_CHAIN && i > 1)
            hash = hash_combine(hash, must_stay_constant(instruction, i));
    }
    bool is_spilled = op == IR_EXTRACT_DYNAMIC && ir_operand(instruction, 0)->type->kind == IR_TYPE_MATRIX;
    return is_spilled ? 0 : (uint32_t)hash | 1;
}

static bool is_in_inner_loop(const IrValue *instruction, const IrRegion *outer) {
    while (instruction->region != outer && instruction->op != IR_LOOP)
        instruction = instruction->region->parent;
    return instruction->op == IR_LOOP;
}

// Whether the instruction can move down to the root, where the call will be.
static bool can_join(const Search *search, const IrValue *value, const IrValue *root, uint32_t references) {
    if (kind_of(search, value) == 0)
        return false;
    if (!is_plain(value->type))
        return (effects_of(value) & (IR_READS | IR_WRITES)) == 0;
    if (value->use_count != references)
        return false;
    uint16_t effects = effects_of(value);
    if ((effects & ~IR_GUARDED) == 0)
        return !is_in_inner_loop(root, value->region);
    return (effects & IR_WRITES) == 0 &&
           value_lookup(&search->stretches, value).number == value_lookup(&search->stretches, root).number;
}

static uint64_t key_of(const Search *search, const Pattern *pattern, Occurrence occurrence, uint32_t slot) {
    const IrValue *value = occurrence[slot];
    if (value->region == NULL && value->op < IR_PARAMETER)
        return (uint64_t)value->id << KIND_BITS | SLOT_FIXED;
    for (uint32_t earlier = 1; earlier < slot && value->use_count > 1; earlier++) {
        if (occurrence[earlier] == value && pattern->slots[earlier].kind != SLOT_REPEATED)
            return (uint64_t)earlier << KIND_BITS | SLOT_REPEATED;
    }
    if (pattern->slot_count + value->operand_count <= MOST_SLOTS &&
        can_join(search, value, occurrence[0], pattern->slots[slot].references))
        return (uint64_t)kind_of(search, value) << KIND_BITS | SLOT_OPERATION;
    return SLOT_OPEN;
}

static void add_operands(Pattern *pattern, uint32_t slot) {
    const IrValue *model = pattern->occurrences[0][slot];
    uint32_t first = pattern->slot_count;
    pattern->slots[slot].kind = SLOT_OPERATION;
    pattern->slots[slot].link = (uint8_t)first;
    pattern->slot_count += model->operand_count;
    for (uint32_t i = 0; i < model->operand_count; i++) {
        pattern->slots[first + i] = (PatternSlot){.references = 1, .is_rigid = must_stay_constant(model, i)};
        for (uint32_t at = 0; at < pattern->occurrence_count; at++)
            pattern->occurrences[at][first + i] = ir_operand(pattern->occurrences[at][slot], i);
    }
}

static void extend(Pattern *pattern, uint32_t slot, uint64_t key) {
    pattern->slots[slot].kind = key & KIND_MASK;
    if ((key & KIND_MASK) == SLOT_OPERATION) {
        add_operands(pattern, slot);
    } else if ((key & KIND_MASK) == SLOT_REPEATED) {
        PatternSlot *earlier = &pattern->slots[key >> KIND_BITS];
        pattern->slots[slot].link = (uint8_t)(key >> KIND_BITS);
        earlier->is_stuck = false;
        earlier->references += pattern->slots[slot].references;
        earlier->is_rigid |= pattern->slots[slot].is_rigid;
    }
}

static bool can_pass(const Pattern *pattern, uint32_t slot) {
    const IrType *type = pattern->occurrences[0][slot]->type;
    for (uint32_t at = 0; at < pattern->occurrence_count && (pattern->slots[slot].is_rigid || !is_plain(type)); at++) {
        const IrValue *value = pattern->occurrences[at][slot];
        if ((pattern->slots[slot].is_rigid && ir_is_constant(value)) || !is_legal_argument(value))
            return false;
    }
    return type->kind != IR_TYPE_MATRIX && !ir_is_aggregate(type);
}

static bool is_used_outside(const Pattern *pattern, uint32_t slot) {
    for (uint32_t at = 0; at < pattern->occurrence_count; at++) {
        if (pattern->occurrences[at][slot]->use_count > pattern->slots[slot].references)
            return true;
    }
    return false;
}

static int32_t refund_for(const Search *search, const Pattern *pattern, const IrValue *call) {
    const CallNode *callee = node_of(search->graph, call->callee);
    if (callee->callers.count != pattern->occurrence_count || !is_internal(callee) || call->callee->never_inline)
        return 0;
    // Early returns would need phis once the function is inlined.
    IrEdges returns = {0};
    ir_collect_exits(search->scratch, &returns, call->callee->body, IR_RETURN);
    uint32_t words = COST_FUNCTION + COST_PARAMETER * call->operand_count + cost_of_instruction(call) + 2;
    return returns.count == 1 ? (int32_t)words : 0;
}

// Parameters are sorted in the end, so their shares of a signature's hash are added up.
static uint64_t share_of_signature(const IrType *type, bool is_result) {
    return hash_combine(is_result ? 1ULL << 32 : 0, type->id + 1);
}

static void note_signature(Search *search, IrFunction *function) {
    uint64_t hash = share_of_signature(function->result_type, true);
    FOR_EACH(parameter, function->parameters)
        hash += share_of_signature((*parameter)->type, false);
    *map_slot(&search->signatures, search->scratch, hash | 1) = function;
}

// False if the pattern cannot be a function.
static bool price(const Search *search, Pattern *pattern) {
    bool is_shared[MOST_SLOTS] = {0}; // so that it stays in the callers as well
    uint64_t signature = share_of_signature(pattern->occurrences[0][0]->type, true);
    int32_t parameter_count = 0;
    pattern->overhead = COST_FUNCTION + 1;
    pattern->saving = -COST_CALL;
    pattern->refund = 0;
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        const IrValue *value = pattern->occurrences[0][slot];
        if (pattern->slots[slot].kind == SLOT_OPEN) {
            if (!can_pass(pattern, slot))
                return false;
            signature += share_of_signature(value->type, false);
            parameter_count++;
        } else if (pattern->slots[slot].kind == SLOT_OPERATION) {
            is_shared[slot] |= slot > 0 && !is_plain(value->type) && is_used_outside(pattern, slot);
            for (uint32_t i = 0; i < value->operand_count; i++)
                is_shared[pattern->slots[slot].link + i] = is_shared[slot];
            int32_t words = is_lookup(value) ? COST_CHAIN_AND_LOAD : (int32_t)cost_of_instruction(value);
            pattern->overhead += words + (is_lookup(value) ? COST_TABLE_VARIABLE : 0);
            pattern->saving += is_shared[slot] ? 0 : words;
            pattern->refund += value->op == IR_CALL ? refund_for(search, pattern, value) : 0;
        }
    }
    pattern->saving -= parameter_count;
    pattern->overhead += COST_PARAMETER * parameter_count;
    if (map_find(&search->signatures, signature | 1) != NULL)
        pattern->overhead -= COST_FUNCTION_TYPE + parameter_count;
    return true;
}

static void keep_if_best(Search *search, Pattern *pattern, Pattern **best) {
    if (!price(search, pattern))
        return;
    int32_t gain = pattern_gain(pattern, pattern->occurrence_count);
    if (gain < search->least_gain || (*best != NULL && gain <= pattern_gain(*best, pattern->occurrence_count)))
        return;
    if (*best == NULL) {
        *best = ARENA_NEW(search->scratch, Pattern);
        (*best)->roots = ARENA_ARRAY(search->scratch, IrValue *, pattern->occurrence_count);
        for (uint32_t at = 0; at < pattern->occurrence_count; at++)
            (*best)->roots[at] = pattern->occurrences[at][0];
        (*best)->order = search->found.count;
        LIST_PUSH(search->scratch, search->found, *best);
    }
    IrValue **roots = (*best)->roots;
    uint32_t order = (*best)->order;
    **best = *pattern;
    (*best)->roots = roots;
    (*best)->order = order;
}

static uint64_t unanimous_key(Search *search, Pattern *pattern, uint32_t slot) {
    if (pattern->slots[slot].kind != SLOT_OPEN || pattern->slots[slot].is_stuck)
        return SLOT_OPEN;
    uint64_t key = key_of(search, pattern, pattern->occurrences[0], slot);
    for (uint32_t at = 1; at < pattern->occurrence_count && key != SLOT_OPEN; at++, search->steps_left--)
        key = key_of(search, pattern, pattern->occurrences[at], slot) == key ? key : SLOT_OPEN;
    pattern->slots[slot].is_stuck = key == SLOT_OPEN;
    return key;
}

// Level by level, so that the best depth is found. A value with several uses can join once the last of them has.
static void grow(Search *search, Pattern *pattern) {
    for (uint32_t slot = 1; slot < pattern->slot_count; slot++)
        pattern->slots[slot].is_stuck = false;
    Pattern *best = NULL;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t slot = 1; slot < pattern->slot_count; slot++) {
            uint64_t key = unanimous_key(search, pattern, slot);
            if (key != SLOT_OPEN && (key & KIND_MASK) != SLOT_OPERATION)
                extend(pattern, slot, key);
        }
        keep_if_best(search, pattern, &best);
        for (uint32_t slot = 1, end = pattern->slot_count; slot < end; slot++) {
            uint64_t key = unanimous_key(search, pattern, slot);
            if ((key & KIND_MASK) == SLOT_OPERATION) {
                extend(pattern, slot, key);
                has_grown = true;
                // From here on the occurrences may overlap, as in a long sum, and promise more than they keep.
                if (key >> KIND_BITS == kind_of(search, pattern->occurrences[0][0]))
                    best = NULL;
            }
        }
    }
}

typedef struct Split {
    uint32_t slot;
    uint64_t key;
    uint32_t merit;
} Split;

// Counts in buckets, where the first key wins; the others get their turn once its group is gone.
static void find_split_at(Search *search, const Pattern *pattern, uint32_t slot, Split *best) {
    uint64_t keys[BUCKET_COUNT]; // set where the count is not zero
    uint32_t counts[BUCKET_COUNT] = {0};
    uint32_t urgency = can_pass(pattern, slot) ? 1 : 64;
    for (uint32_t at = 0; at < pattern->occurrence_count; at++, search->steps_left--) {
        uint64_t key = key_of(search, pattern, pattern->occurrences[at], slot);
        uint32_t bucket = hash_combine(key, 0) % BUCKET_COUNT;
        if (key == SLOT_OPEN || (counts[bucket] > 0 && keys[bucket] != key))
            continue;
        keys[bucket] = key;
        uint32_t merit = counts[bucket]++ * urgency * ((key & KIND_MASK) == SLOT_OPERATION ? 3 : 2);
        if (merit > best->merit)
            *best = (Split){slot, key, merit};
    }
}

// The group that splits off is explored by recursion, which the number of slots bounds, and the rest by the loop.
static void explore(Search *search, Pattern *pattern) {
    while (pattern->occurrence_count > 1 && search->steps_left > 0) {
        grow(search, pattern);
        Split split = {0};
        for (uint32_t slot = 1; slot < pattern->slot_count && pattern->occurrence_count > 2; slot++) {
            if (pattern->slots[slot].kind == SLOT_OPEN)
                find_split_at(search, pattern, slot, &split);
        }
        if (split.merit == 0)
            return;
        Pattern group = *pattern;
        group.occurrence_count = 0;
        for (uint32_t at = 0; at < pattern->occurrence_count; at++) {
            Occurrence occurrence = pattern->occurrences[at];
            if (key_of(search, pattern, occurrence, split.slot) == split.key) {
                pattern->occurrences[at] = pattern->occurrences[group.occurrence_count];
                pattern->occurrences[group.occurrence_count++] = occurrence;
            }
        }
        pattern->occurrences += group.occurrence_count;
        pattern->occurrence_count -= group.occurrence_count;
        extend(&group, split.slot, split.key);
        explore(search, &group);
    }
}

// A stored struct is built in its memory's layout. As a result it would have to be converted, which costs words, and
// which older versions of Mesa refuse for a whole block.
static bool is_stored(const IrValue *aggregate) {
    IR_FOR_EACH_USE(use, aggregate) {
        if (use->user->op == IR_STORE)
            return true;
    }
    return false;
}

static bool can_be_root(const Search *search, const IrValue *instruction) {
    if (instruction->type->is_opaque || instruction->type->kind == IR_TYPE_POINTER ||
        (ir_is_aggregate(instruction->type) && is_stored(instruction)))
        return false;
    // Alone, an instruction can pay only if it is longer than a call with one argument.
    if (cost_of_instruction(instruction) > COST_CALL + 2)
        return true;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        uint32_t references =
            instruction->operand_count > 1 && ir_operand(instruction, 0) == ir_operand(instruction, 1) ? 2 : 1;
        if (can_join(search, operand, instruction, references))
            return true;
    }
    return false;
}

typedef LIST(IrValueList *) Groups;

static void group_roots(Search *search, const IrFunction *function, Map *by_kind, Groups *groups) {
    uint32_t stretch = 0;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        uint32_t kind = value_cell(&search->kinds, instruction)->number = classify(search, instruction);
        value_cell(&search->stretches, instruction)->number = stretch;
        stretch += ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS) || (effects_of(instruction) & IR_WRITES) != 0;
        if (kind == 0 || !can_be_root(search, instruction))
            continue;
        void **group = map_slot(by_kind, search->scratch, kind);
        if (*group == NULL) {
            *group = ARENA_NEW(search->scratch, IrValueList);
            LIST_PUSH(search->scratch, *groups, *group);
        }
        LIST_PUSH(search->scratch, *(IrValueList *)*group, instruction);
    }
}

static void explore_roots(Search *search, IrValue *const *roots, uint32_t count) {
    if (count < 2)
        return;
    while (search->spare_occurrences.count < count)
        LIST_PUSH(search->scratch, search->spare_occurrences, ARENA_ARRAY(search->scratch, IrValue *, MOST_SLOTS));
    Pattern pattern = {.slot_count = 1, .occurrences = search->spare_occurrences.items, .occurrence_count = count};
    for (uint32_t at = 0; at < count; at++)
        pattern.occurrences[at][0] = roots[at];
    add_operands(&pattern, 0);
    search->steps_left = (int64_t)count * STEPS_FOR_EACH_ROOT;
    explore(search, &pattern);
}

Patterns find_patterns(Optimizer *optimizer, const CallGraph *graph, int32_t least_gain) {
    Arena *scratch = optimizer->scratch;
    Search search = {scratch, graph, least_gain, .stretches = {.arena = scratch}, .kinds = {.arena = scratch}};
    Map by_kind = {0};
    Groups groups = {0};
    FOR_EACH(function, optimizer->module->functions) {
        note_signature(&search, *function);
        group_roots(&search, *function, &by_kind, &groups);
    }
    FOR_EACH(group, groups)
        explore_roots(&search, (*group)->items, (*group)->count);
    return search.found;
}
