// The search for recurring expressions. It starts from all instructions of one kind, grows the pattern into their
// operands while they agree, and where they disagree splits off the largest group that still does.
#include "passes/outline/patterns.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/operands.h"
#include "passes/outline/refund.h"

enum { STEPS_FOR_EACH_ROOT = 160, BUCKET_COUNT = 64 };

// A key tells what a slot could become in one occurrence. Its low bits are the SlotKind.
enum { KIND_BITS = 2, KIND_MASK = 3 };

// One slot of one occurrence, with all that its key depends on.
typedef struct Cell {
    uint32_t node;
    union {
        uint32_t detail; // the rest of the key
        uint32_t seen;   // of a root: the `seen_bit` of each value with several uses that its slots have had
    };
    uint8_t kind; // the SlotKind, if the pattern has room for the operands and holds all `own_uses`
    uint8_t operand_count;
    uint8_t own_uses; // zero if the value may have others
} Cell;

typedef struct Search {
    Arena *scratch;
    const CallGraph *calls;
    int32_t least_gain;
    int64_t steps_left;
    ExpressionGraph graph;
    // For each slot that a pattern has reached, a cell for each root of the group. The search goes down the columns.
    Cell *columns[MOST_SLOTS];
    uint32_t column_length;
    IrWords exchanges;
    Map signatures; // the hashes of the function types that the module has
    Patterns found;
} Search;

_Static_assert(MOST_SLOTS <= 128, "a SlotSet has 128 bits");

static void add_to(SlotSet *set, uint32_t slot) {
    *(slot < 64 ? &set->low : &set->high) |= UINT64_C(1) << slot % 64;
}

static void remove_from(SlotSet *set, uint32_t slot) {
    *(slot < 64 ? &set->low : &set->high) &= ~(UINT64_C(1) << slot % 64);
}

// The root is in no set, so zero means that there is none.
static uint32_t next_in(const SlotSet *set, uint32_t after) {
    uint64_t later = ~UINT64_C(1) << after % 64;
    uint64_t low = after < 64 ? set->low & later : 0, high = after < 64 ? set->high : set->high & later;
    return low != 0 ? (uint32_t)__builtin_ctzll(low) : high != 0 ? 64 + (uint32_t)__builtin_ctzll(high) : 0;
}

static Cell *cells_of(const Search *search, const Pattern *pattern, uint32_t slot) {
    return search->columns[slot] + pattern->first_row;
}

static const ExpressionNode *node_in(const Search *search, Cell cell) {
    return &search->graph.nodes.items[cell.node];
}

// The slot's value in the first occurrence.
static const IrValue *model_of(const Search *search, const Pattern *pattern, uint32_t slot) {
    return node_in(search, *cells_of(search, pattern, slot))->value;
}

static uint32_t seen_bit(uint32_t node) {
    return UINT32_C(1) << node % 32;
}

// The first slot before `slot` that has the node in this row, or zero. An operation has joined the pattern with all of
// its uses, unless it is copied.
static uint32_t find_earlier_slot(const Search *search, const Pattern *pattern, uint32_t slot, uint32_t row,
                                  uint32_t node) {
    for (uint32_t earlier = 1; earlier < slot; earlier++) {
        if (search->columns[earlier][row].node != node)
            continue;
        SlotKind kind = pattern->slots[earlier].kind;
        if (kind == SLOT_OPEN || (kind == SLOT_OPERATION && cells_of(search, pattern, earlier)->own_uses == 0))
            return earlier;
    }
    return 0;
}

static Cell make_cell(const Search *search, const Pattern *pattern, uint32_t slot, uint32_t row, uint32_t index) {
    const ExpressionNode *node = &search->graph.nodes.items[index];
    if (node->is_fixed)
        return (Cell){index, {node->kind}, SLOT_FIXED, 0, 0};
    Cell *root = &search->columns[0][row];
    uint32_t bit = node->use_count > 1 ? seen_bit(index) : 0;
    uint32_t earlier = (root->seen & bit) != 0 ? find_earlier_slot(search, pattern, slot, row, index) : 0;
    root->seen |= bit;
    if (earlier != 0)
        return (Cell){index, {earlier}, SLOT_REPEATED, 0, 0};
    if (!reaches_root(node, node_in(search, *root)))
        return (Cell){index, {0}, SLOT_OPEN, 0, 0};
    return (Cell){index, {node->kind}, SLOT_OPERATION, node->operand_count, node->is_copied ? 0 : node->use_count};
}

static inline uint64_t key_of(const Pattern *pattern, uint32_t slot, Cell cell) {
    bool can_join = pattern->slot_count + cell.operand_count <= MOST_SLOTS &&
                    (cell.own_uses == 0 || cell.own_uses == pattern->slots[slot].references);
    return can_join ? (uint64_t)cell.detail << KIND_BITS | cell.kind : SLOT_OPEN;
}

static void add_slot(Search *search, Pattern *pattern, uint32_t user, uint32_t operand) {
    uint32_t slot = pattern->slot_count++;
    pattern->slots[slot] =
        (PatternSlot){.references = 1, .is_rigid = must_stay_constant(model_of(search, pattern, user), operand)};
    add_to(&pattern->open, slot);
    add_to(&pattern->pending, slot);
    add_to(&pattern->fertile, slot);
    if (search->columns[slot] == NULL)
        search->columns[slot] = ARENA_ARRAY(search->scratch, Cell, search->column_length);
    for (uint32_t row = pattern->first_row; row < pattern->first_row + pattern->occurrence_count; row++) {
        uint32_t node = operands_of(&search->graph, node_in(search, search->columns[user][row]))[operand];
        search->columns[slot][row] = make_cell(search, pattern, slot, row, node);
    }
}

static int32_t words_of(const IrValue *instruction) {
    return is_lookup(instruction) ? COST_CHAIN_AND_LOAD : (int32_t)cost_of_instruction(instruction);
}

static void add_operands(Search *search, Pattern *pattern, uint32_t slot) {
    const IrValue *model = model_of(search, pattern, slot);
    pattern->slots[slot].kind = SLOT_OPERATION;
    pattern->slots[slot].link = (uint8_t)pattern->slot_count;
    pattern->slots[slot].operand_count = (uint8_t)model->operand_count;
    pattern->words += words_of(model);
    pattern->parameter_count += (int32_t)model->operand_count;
    pattern->holds_call |= model->op == IR_CALL;
    for (uint32_t i = 0; i < model->operand_count; i++)
        add_slot(search, pattern, slot, i);
}

static void extend(Search *search, Pattern *pattern, uint32_t slot, uint64_t key) {
    pattern->slots[slot].kind = key & KIND_MASK;
    pattern->parameter_count--;
    remove_from(&pattern->open, slot);
    remove_from(&pattern->pending, slot);
    remove_from(&pattern->fertile, slot);
    if ((key & KIND_MASK) == SLOT_OPERATION) {
        add_operands(search, pattern, slot);
    } else if ((key & KIND_MASK) == SLOT_REPEATED) {
        PatternSlot *earlier = &pattern->slots[key >> KIND_BITS];
        pattern->slots[slot].link = (uint8_t)(key >> KIND_BITS);
        if (earlier->kind == SLOT_OPEN) {
            add_to(&pattern->pending, pattern->slots[slot].link);
            add_to(&pattern->fertile, pattern->slots[slot].link);
        }
        earlier->references += pattern->slots[slot].references;
        earlier->is_rigid |= pattern->slots[slot].is_rigid;
    }
}

// The occurrences have one type, and that decides unless it is a resource's or a pointer's.
static bool can_pass(const Search *search, const Pattern *pattern, uint32_t slot) {
    const Cell *cells = cells_of(search, pattern, slot);
    bool is_rigid = pattern->slots[slot].is_rigid;
    uint32_t count = is_rigid || node_in(search, cells[0])->is_copied ? pattern->occurrence_count : 1;
    for (uint32_t at = 0; at < count; at++) {
        const ExpressionNode *node = node_in(search, cells[at]);
        if ((is_rigid && node->is_constant) || !node->is_passable)
            return false;
    }
    return true;
}

static bool is_used_outside(const Search *search, const Pattern *pattern, uint32_t slot) {
    for (uint32_t at = 0; at < pattern->occurrence_count; at++) {
        if (node_in(search, cells_of(search, pattern, slot)[at])->use_count > pattern->slots[slot].references)
            return true;
    }
    return false;
}

static void note_signature(Search *search, IrFunction *function) {
    uint64_t hash = hash_combine(1, function->result_type->id);
    FOR_EACH(parameter, function->parameters)
        hash = hash_combine(hash, (*parameter)->type->id);
    *map_slot(&search->signatures, search->scratch, hash) = function;
}

// As if all operations left the callers, and the module had the function's type already. Only a refund could raise the
// gain above that.
static void price_at_best(Pattern *pattern) {
    pattern->saving = pattern->words - COST_CALL - pattern->parameter_count;
    pattern->overhead =
        COST_FUNCTION + 1 - COST_FUNCTION_TYPE + pattern->words + (COST_PARAMETER - 1) * pattern->parameter_count;
    pattern->refund = 0;
}

// False if the pattern cannot be a function.
static bool correct_price(const Search *search, Pattern *pattern) {
    bool is_shared[MOST_SLOTS] = {0}; // so that it stays in the callers as well
    uint64_t signature = hash_combine(1, model_of(search, pattern, 0)->type->id);
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        const IrValue *value = model_of(search, pattern, slot);
        if (pattern->slots[slot].kind == SLOT_OPEN) {
            if (!can_pass(search, pattern, slot))
                return false;
            signature = hash_combine(signature, value->type->id);
        } else if (pattern->slots[slot].kind == SLOT_OPERATION) {
            is_shared[slot] |= slot > 0 && !is_plain_type(value->type) && is_used_outside(search, pattern, slot);
            for (uint32_t i = 0; is_shared[slot] && i < value->operand_count; i++)
                is_shared[pattern->slots[slot].link + i] = true;
            pattern->overhead += is_lookup(value) ? COST_TABLE_VARIABLE : 0;
            pattern->saving -= is_shared[slot] ? words_of(value) : 0;
            pattern->refund += refund_for(search->scratch, search->calls, value, pattern->occurrence_count);
        }
    }
    if (map_find(&search->signatures, signature) == NULL)
        pattern->overhead += COST_FUNCTION_TYPE + pattern->parameter_count;
    return true;
}

static void keep_if_best(Search *search, Pattern *pattern, Pattern **best) {
    int32_t least_gain = *best != NULL ? pattern_gain(*best, pattern->occurrence_count) + 1 : search->least_gain;
    price_at_best(pattern);
    if ((!pattern->holds_call && pattern_gain(pattern, pattern->occurrence_count) < least_gain) ||
        !correct_price(search, pattern) || pattern_gain(pattern, pattern->occurrence_count) < least_gain)
        return;
    if (*best == NULL) {
        *best = ARENA_NEW(search->scratch, Pattern);
        (*best)->roots = ARENA_ARRAY(search->scratch, uint32_t, pattern->occurrence_count);
        for (uint32_t at = 0; at < pattern->occurrence_count; at++)
            (*best)->roots[at] = cells_of(search, pattern, 0)[at].node;
        (*best)->order = search->found.count;
        LIST_PUSH(search->scratch, search->found, *best);
    }
    uint32_t *roots = (*best)->roots;
    uint32_t order = (*best)->order;
    **best = *pattern;
    (*best)->roots = roots;
    (*best)->order = order;
}

static uint64_t unanimous_key(Search *search, Pattern *pattern, uint32_t slot) {
    const Cell *cells = cells_of(search, pattern, slot);
    uint64_t key = key_of(pattern, slot, cells[0]);
    for (uint32_t at = 1; at < pattern->occurrence_count && key != SLOT_OPEN; at++, search->steps_left--)
        key = key_of(pattern, slot, cells[at]) == key ? key : SLOT_OPEN;
    if (key == SLOT_OPEN)
        remove_from(&pattern->pending, slot);
    return key;
}

// Level by level, so that the best depth is found. A value with several uses can join once the last of them has.
static void grow(Search *search, Pattern *pattern) {
    pattern->pending = pattern->open;
    Pattern *best = NULL;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t slot = 0; (slot = next_in(&pattern->pending, slot)) != 0;) {
            uint64_t key = unanimous_key(search, pattern, slot);
            if (key != SLOT_OPEN && (key & KIND_MASK) != SLOT_OPERATION)
                extend(search, pattern, slot, key);
        }
        keep_if_best(search, pattern, &best);
        SlotSet level = pattern->pending;
        for (uint32_t slot = 0; (slot = next_in(&level, slot)) != 0;) {
            uint64_t key = unanimous_key(search, pattern, slot);
            if ((key & KIND_MASK) == SLOT_OPERATION) {
                extend(search, pattern, slot, key);
                has_grown = true;
                // From here on the occurrences may overlap, as in a long sum, and promise more than they keep.
                if (key >> KIND_BITS == node_in(search, *cells_of(search, pattern, 0))->kind)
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
static void find_split_at(Search *search, Pattern *pattern, uint32_t slot, Split *best) {
    uint64_t keys[BUCKET_COUNT], filled = 0; // a mask of the buckets that have a key and a count
    uint32_t counts[BUCKET_COUNT];
    uint32_t urgency = can_pass(search, pattern, slot) ? 1 : 64;
    const Cell *cells = cells_of(search, pattern, slot);
    bool is_barren = true;
    for (uint32_t at = 0; at < pattern->occurrence_count; at++) {
        uint64_t key = key_of(pattern, slot, cells[at]);
        uint32_t bucket = hash_combine(key, 0) % BUCKET_COUNT;
        if (key == SLOT_OPEN)
            continue;
        if ((filled >> bucket & 1) == 0) {
            filled |= UINT64_C(1) << bucket;
            keys[bucket] = key;
            counts[bucket] = 1;
            continue;
        }
        is_barren = false;
        if (keys[bucket] != key)
            continue;
        uint32_t merit = counts[bucket]++ * urgency * ((key & KIND_MASK) == SLOT_OPERATION ? 3 : 2);
        if (merit > best->merit)
            *best = (Split){slot, key, merit};
    }
    // Then no two agree in any group that splits off either.
    if (is_barren)
        remove_from(&pattern->fertile, slot);
}

// Moves the occurrences that have the split's key to the front, and returns how many they are.
static uint32_t bring_forward(Search *search, const Pattern *pattern, Split split) {
    search->exchanges.count = 0;
    for (uint32_t at = 0; at < pattern->occurrence_count; at++) {
        if (key_of(pattern, split.slot, cells_of(search, pattern, split.slot)[at]) == split.key)
            LIST_PUSH(search->scratch, search->exchanges, at);
    }
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        Cell *cells = cells_of(search, pattern, slot);
        for (uint32_t front = 0; front < search->exchanges.count; front++) {
            Cell cell = cells[search->exchanges.items[front]];
            cells[search->exchanges.items[front]] = cells[front];
            cells[front] = cell;
        }
    }
    return search->exchanges.count;
}

// The group that splits off is explored by recursion, which the number of slots bounds, and the rest by the loop.
static void explore(Search *search, Pattern *pattern) {
    while (pattern->occurrence_count > 1 && search->steps_left > 0) {
        grow(search, pattern);
        if (pattern->occurrence_count == 2)
            return;
        Split split = {0};
        search->steps_left -= (int64_t)pattern->occurrence_count * pattern->parameter_count;
        for (uint32_t slot = 0; (slot = next_in(&pattern->fertile, slot)) != 0;)
            find_split_at(search, pattern, slot, &split);
        if (split.merit == 0)
            return;
        Pattern group = *pattern;
        group.occurrence_count = bring_forward(search, pattern, split);
        pattern->first_row += group.occurrence_count;
        pattern->occurrence_count -= group.occurrence_count;
        extend(search, &group, split.slot, split.key);
        explore(search, &group);
    }
}

static void explore_roots(Search *search, RootGroup roots) {
    if (roots.count < 2)
        return;
    Pattern pattern = {.slot_count = 1, .occurrence_count = roots.count};
    for (uint32_t row = 0, root = roots.first; root != 0; root = search->graph.nodes.items[root].next_root)
        search->columns[0][row++] = (Cell){.node = root};
    add_operands(search, &pattern, 0);
    search->steps_left = (int64_t)roots.count * STEPS_FOR_EACH_ROOT;
    explore(search, &pattern);
}

Patterns find_patterns(Optimizer *optimizer, const CallGraph *calls, const ExpressionGraph *graph, int32_t least_gain) {
    Arena *scratch = optimizer->scratch;
    Search search = {scratch, calls, least_gain, .graph = *graph};
    FOR_EACH(function, optimizer->module->functions)
        note_signature(&search, *function);
    FOR_EACH(group, search.graph.root_groups)
        search.column_length = (*group)->count > search.column_length ? (*group)->count : search.column_length;
    search.columns[0] = ARENA_ARRAY(scratch, Cell, search.column_length);
    FOR_EACH(group, search.graph.root_groups)
        explore_roots(&search, **group);
    return search.found;
}
