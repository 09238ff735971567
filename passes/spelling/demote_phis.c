// Turns phis back into variables, at -Os, where that is shorter. A value that passes through nested branches and loops
// needs a phi at every join, with two words for each edge. In a variable it needs a store only where it changes, and a
// load only where it is used. Every driver promotes such variables again.
//
// Phis that feed each other form a web. One walk follows what each web's variable would hold, and so finds the stores.
#include "passes/analysis/cost.h"
#include "passes/edit/chains.h"
#include "passes/edit/control.h"

enum { COST_STORE = 3, COST_LOAD = 4, COST_VARIABLE = 4, COST_SHARE_OF_POINTER_TYPE = 2 };
enum { MOST_DEPTH = 64, MOST_VARIABLES_TRIED = 64 };

typedef struct Web Web;

typedef struct Member {
    IrValue *phi;
    uint32_t index; // in its join
    IrEdges edges;
    Web *web;
    uint32_t free_uses; // on edges where the variable holds the phi already
    bool is_needed;     // as a value
} Member;

typedef struct Store {
    IrValue *value, *before;
} Store;

struct Web {
    LIST(Member *) members;
    LIST(Store) stores;
    IrValue *held;        // at the place that the walk has reached; NULL if not known
    uint32_t first, last; // the times of the walk between which the variable is in use
    IrValue *variable;    // NULL if the phis stay
};

typedef struct Change {
    Web *web;
    IrValue *held_before;
} Change;

typedef struct Demoter {
    Optimizer *optimizer;
    Arena *scratch;
    IrFunction *function;
    LIST(Member *) members; // in program order
    ValueTable cells;       // of a phi its Member; of a loop how many members there are up to its end
    uint32_t passed_members, time;
    LIST(Change) changes;
    LIST(Web *) webs; // by their first time
} Demoter;

static Member *member_of(const Demoter *demoter, const IrValue *value) {
    return value->op == IR_PHI ? value_lookup(&demoter->cells, value).pointer : NULL;
}

// ---- Forming webs

// The continuing region sees the phis of the body, but would not see a load there.
static bool is_used_in_continuing(const IrValue *phi) {
    const IrValue *loop = phi->join->owner;
    if (loop->op != IR_LOOP || phi->join->region != ir_region(loop, IR_BODY))
        return false;
    IR_FOR_EACH_USE(use, phi) {
        if (ir_region_contains(ir_region(loop, IR_CONTINUING), use->user->region))
            return true;
    }
    return false;
}

static void add_members(Demoter *demoter, const IrJoin *join) {
    IrEdges edges = join->phis.count > 0 ? ir_edges_into(demoter->scratch, join) : (IrEdges){0};
    // `repeat_if` is two edges, and there is room for the stores of only one.
    if (edges.count == 0 || (join->region == NULL && LIST_LAST(edges).source->op == IR_REPEAT_IF))
        return;
    for (uint32_t i = 0; i < join->phis.count; i++) {
        IrValue *phi = join->phis.items[i];
        if (phi->type->is_opaque || type_holds(phi->type, IR_TYPE_POINTER) || is_used_in_continuing(phi))
            continue;
        Member *member = ARENA_NEW(demoter->scratch, Member);
        *member = (Member){phi, i, edges, .web = ARENA_NEW(demoter->scratch, Web)};
        LIST_PUSH(demoter->scratch, member->web->members, member);
        LIST_PUSH(demoter->scratch, demoter->members, member);
        value_cell(&demoter->cells, phi)->pointer = member;
    }
}

// False if the nesting is so deep that the walk would be slow.
static bool collect_members(Demoter *demoter, const IrRegion *region, uint32_t depth) {
    IR_FOR_EACH_CONTROL(control, region) {
        FOR_EACH(nested, control->control->regions) {
            if (control->op == IR_LOOP)
                add_members(demoter, &(*nested)->entry);
            if (depth == MOST_DEPTH || !collect_members(demoter, *nested, depth + 1))
                return false;
        }
        add_members(demoter, &control->control->results);
        if (control->op == IR_LOOP)
            value_cell(&demoter->cells, control)->number = demoter->members.count;
    }
    return true;
}

static uint64_t seat_key(const Web *web, const IrJoin *join) {
    return (uint64_t)web->members.items[0]->phi->id << 32 | join->phis.items[0]->id;
}

// Two phis of one join cannot share a variable. `seats` tells at which joins a web has a phi.
static void unite(Demoter *demoter, Map *seats, Web *one, Web *other) {
    Web *small = one->members.count < other->members.count ? one : other, *large = small == one ? other : one;
    FOR_EACH(member, small->members) {
        const IrJoin *join = (*member)->phi->join;
        if (join == large->members.items[0]->phi->join || map_find(seats, seat_key(large, join)) != NULL)
            return;
    }
    FOR_EACH(member, small->members) {
        (*member)->web = large;
        LIST_PUSH(demoter->scratch, large->members, *member);
        *map_slot(seats, demoter->scratch, seat_key(large, (*member)->phi->join)) = *member;
    }
}

static void form_webs(Demoter *demoter) {
    Map seats = {0};
    FOR_EACH(entry, demoter->members) {
        Member *member = *entry;
        FOR_EACH(edge, member->edges) {
            const Member *source = member_of(demoter, ir_edge_value(*edge, member->index));
            if (source != NULL && source->web != member->web &&
                ((source->phi->flags ^ member->phi->flags) & IR_RELAXED) == 0)
                unite(demoter, &seats, source->web, member->web);
        }
    }
}

// ---- Finding the stores

static void note_use_of_variable(Demoter *demoter, Web *web) {
    web->last = ++demoter->time;
    if (web->first == 0) {
        web->first = web->last;
        LIST_PUSH(demoter->scratch, demoter->webs, web);
    }
}

static void set_held(Demoter *demoter, Web *web, IrValue *value) {
    if (web->held != value)
        LIST_PUSH(demoter->scratch, demoter->changes, (Change){web, web->held});
    web->held = value;
}

static void forget_changes(Demoter *demoter, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        set_held(demoter, demoter->changes.items[i].web, NULL);
}

// The changes stay listed, for forget_changes.
static void undo_changes(const Demoter *demoter, uint32_t first) {
    for (uint32_t i = demoter->changes.count; i-- > first;)
        demoter->changes.items[i].web->held = demoter->changes.items[i].held_before;
}

static void provide(Demoter *demoter, Web *web, IrValue *value, IrValue *before) {
    note_use_of_variable(demoter, web);
    if (value->op == IR_UNDEFINED)
        value = web->held != NULL ? web->held : ir_constant_zero(demoter->optimizer->module, value->type);
    if (value == web->held)
        return;
    LIST_PUSH(demoter->scratch, web->stores, (Store){value, before});
    set_held(demoter, web, value);
    Member *source = member_of(demoter, value);
    if (source != NULL && source->web == web)
        source->is_needed = true;
}

static void provide_for_edge(Demoter *demoter, const IrJoin *join, IrEdge edge, IrValue *before) {
    for (uint32_t i = 0; join != NULL && i < join->phis.count; i++) {
        const Member *member = member_of(demoter, join->phis.items[i]);
        if (member == NULL)
            continue;
        provide(demoter, member->web, ir_edge_value(edge, i), before);
        Member *source = member_of(demoter, ir_edge_value(edge, i));
        if (before == edge.source && source != NULL && source->web == member->web)
            source->free_uses++;
    }
}

static void arrive_at(Demoter *demoter, const IrJoin *join) {
    FOR_EACH(phi, join->phis) {
        const Member *member = member_of(demoter, *phi);
        if (member == NULL)
            continue;
        note_use_of_variable(demoter, member->web);
        set_held(demoter, member->web, *phi);
        demoter->passed_members++;
    }
}

// A value from before the switch that an empty case or several cases give, or NULL.
static IrValue *usual_result(const Member *member) {
    IrValue *previous = NULL;
    FOR_EACH(edge, member->edges) {
        IrValue *value = ir_edge_value(*edge, member->index);
        if (!is_defined_outside(value, member->phi->join->owner))
            continue;
        if (value == previous || edge->source->region->first == edge->source)
            return value;
        previous = value;
    }
    return NULL;
}

// A store in an empty region would cost it a block, so it is made beforehand.
static void provide_early(Demoter *demoter, IrValue *control) {
    if (control->op == IR_SWITCH) {
        FOR_EACH(phi, control->control->results.phis) {
            const Member *member = member_of(demoter, *phi);
            IrValue *usual = member != NULL ? usual_result(member) : NULL;
            if (usual != NULL)
                provide(demoter, member->web, usual, control);
        }
        return;
    }
    const IrRegion *arm = ir_region(control, is_empty_region(ir_region(control, IR_THEN)) ? IR_THEN : IR_ELSE);
    if (is_empty_region(arm))
        provide_for_edge(demoter, ir_exit_target(arm->last), (IrEdge){arm->last, 0}, control);
}

static void walk_region(Demoter *demoter, const IrRegion *region);

// Each region starts with what held before the control instruction, less what the regions that lead to it change.
static void walk_regions(Demoter *demoter, const IrValue *control) {
    uint32_t start = demoter->changes.count, previous = start, forgotten = start;
    for (uint32_t i = 0; i < control->control->regions.count; i++) {
        const IrRegion *region = ir_region(control, i);
        uint32_t own = demoter->changes.count;
        if (i > 0 && (control->op == IR_LOOP || ir_region(control, i - 1)->last->op == IR_FALLTHROUGH))
            forget_changes(demoter, previous, own);
        if (i > 0 && control->op == IR_LOOP)
            arrive_at(demoter, &region->entry);
        walk_region(demoter, region);
        undo_changes(demoter, own);
        previous = own;
    }
    uint32_t end = demoter->changes.count;
    if (control->op == IR_IF) {
        forgotten = yields(ir_region(control, IR_THEN)) ? start : previous;
        end = yields(ir_region(control, IR_ELSE)) ? end : previous;
    }
    forget_changes(demoter, forgotten, end);
}

static void enter_loop(Demoter *demoter, IrValue *loop) {
    const IrJoin *header = &ir_region(loop, IR_BODY)->entry;
    provide_for_edge(demoter, header, (IrEdge){loop, 0}, loop);
    for (uint32_t i = demoter->passed_members; i < value_lookup(&demoter->cells, loop).number; i++)
        set_held(demoter, demoter->members.items[i]->web, NULL);
    arrive_at(demoter, header);
}

static void walk_region(Demoter *demoter, const IrRegion *region) {
    IR_FOR_EACH_CONTROL(control, region) {
        uint32_t start = demoter->changes.count;
        if (control->op == IR_LOOP)
            enter_loop(demoter, control);
        else
            provide_early(demoter, control);
        walk_regions(demoter, control);
        if (control->op == IR_LOOP)
            forget_changes(demoter, start, demoter->changes.count);
        arrive_at(demoter, &control->control->results);
    }
    IrValue *exit = region->last;
    provide_for_edge(demoter, ir_exit_target(exit), (IrEdge){exit, exit->op == IR_REPEAT_IF}, exit);
}

// ---- Choosing and rewriting

// A phi with one source is not written, so it stays and its source is loaded instead.
static void find_needed_members(const Demoter *demoter) {
    for (uint32_t i = demoter->members.count; i-- > 0;) {
        Member *member = demoter->members.items[i];
        member->is_needed |= member->phi->use_count > member->free_uses;
        Member *source = member_of(demoter, ir_edge_value(member->edges.items[0], member->index));
        if (member->is_needed && member->edges.count == 1 && source != NULL)
            source->is_needed = true;
    }
}

static int32_t cost_of_precision(const Web *web) {
    return (web->members.items[0]->phi->flags & IR_RELAXED) != 0 ? COST_DECORATION : 0;
}

static int32_t gain_of(const Web *web) {
    int32_t gain = 0;
    FOR_EACH(member, web->members) {
        if ((*member)->edges.count > 1)
            gain += (int32_t)cost_of_phi((*member)->edges.count) +
                    ((*member)->is_needed ? -COST_LOAD : cost_of_precision(web));
    }
    FOR_EACH(store, web->stores) {
        bool fills_region = store->before->previous == NULL && ir_has_trait(store->before, IR_EXITS) &&
                            store->before->region->parent->op != IR_LOOP;
        gain -= COST_STORE + (fills_region ? COST_LABEL + COST_BRANCH : 0);
    }
    return gain;
}

// Among the first `count` webs, one whose variable is free again for `web`; or NULL.
static Web *find_finished_web(Web *const *owners, uint32_t count, const Web *web) {
    for (uint32_t i = count; i-- > 0 && count - i <= MOST_VARIABLES_TRIED;) {
        if (owners[i]->last < web->first && owners[i]->variable->type->element == web->members.items[0]->phi->type &&
            cost_of_precision(owners[i]) == cost_of_precision(web))
            return owners[i];
    }
    return NULL;
}

static bool assign_variables(const Demoter *demoter) {
    LIST(Web *) owners = {0};
    FOR_EACH(entry, demoter->webs) {
        Web *web = *entry;
        int32_t gain = gain_of(web);
        Web *owner = gain > 0 ? find_finished_web(owners.items, owners.count, web) : NULL;
        if (owner != NULL) {
            web->variable = owner->variable;
            owner->last = web->last;
        } else if (gain > COST_VARIABLE + COST_SHARE_OF_POINTER_TYPE + cost_of_precision(web)) {
            const IrValue *model = web->members.items[0]->phi;
            IrBuilder builder = ir_builder_after(demoter->optimizer->module, demoter->function, model);
            web->variable = ir_build_variable(&builder, model->type, NULL);
            web->variable->flags = model->flags & IR_RELAXED;
            LIST_PUSH(demoter->scratch, owners, web);
        }
    }
    return owners.count > 0;
}

static void build_stores(const Demoter *demoter, const Web *web) {
    FOR_EACH(store, web->stores) {
        IrBuilder builder = ir_builder_before(demoter->optimizer->module, demoter->function, store->before);
        builder.flags = 0;
        ir_build_store(&builder, web->variable, store->value);
    }
}

// The members of one join follow each other. Returns the index of the next join's first.
static uint32_t replace_phis_of_join(const Demoter *demoter, uint32_t next) {
    IrJoin *join = demoter->members.items[next]->phi->join;
    bool *is_dropped = ARENA_ARRAY(demoter->scratch, bool, join->phis.count);
    for (; next < demoter->members.count && demoter->members.items[next]->phi->join == join; next++) {
        const Member *member = demoter->members.items[next];
        if (member->web->variable == NULL || (member->is_needed && member->edges.count == 1))
            continue;
        IrBuilder builder = ir_builder_after(demoter->optimizer->module, demoter->function, member->phi);
        builder.flags = member->phi->flags;
        ir_replace_uses(member->phi, member->is_needed ? ir_build_load(&builder, member->web->variable)
                                                       : ir_undefined(builder.module, member->phi->type));
        is_dropped[member->index] = true;
    }
    ir_remove_phis(demoter->scratch, join, is_dropped);
    return next;
}

bool demote_phis_pass(Optimizer *optimizer, IrFunction *function) {
    Demoter demoter = {optimizer, optimizer->scratch, function, .cells = {.arena = optimizer->scratch}};
    if (!collect_members(&demoter, function->body, 0) || demoter.members.count == 0)
        return false;
    form_webs(&demoter);
    walk_region(&demoter, function->body);
    find_needed_members(&demoter);
    if (!assign_variables(&demoter))
        return false;
    FOR_EACH(web, demoter.webs) {
        if ((*web)->variable != NULL)
            build_stores(&demoter, *web);
    }
    for (uint32_t next = 0; next < demoter.members.count;)
        next = replace_phis_of_join(&demoter, next);
    return true;
}
