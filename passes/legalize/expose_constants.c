// Some operands are valid as they are, but are constants in DXC's module, which inlines every call and obeys [unroll].
// An index into descriptors needs a device feature otherwise, and inline SPIR-V may demand a constant without saying
// so. Such an operand is made a constant here too, where inlining and unrolling can do that. Other calls and loops
// stay.
#include "passes/analysis/calls.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/uniformity.h"
#include "passes/edit/chains.h"
#include "passes/legalize/legality.h"
#include "passes/legalize/obstacles.h"

// Functions entered in judging one operand, and how deep.
enum { MOST_VISITS = 256, MOST_DEPTH = 32 };

typedef struct Search {
    Optimizer *optimizer;
    const CallGraph *graph;
    uint32_t visits_left;
    IrValueList statics; // that an operand waits for
} Search;

static bool wants_constant(const IrValue *user, uint32_t index) {
    const IrValue *operand = ir_operand(user, index);
    if (ir_is_constant(operand))
        return false;
    if (user->op == IR_CHAIN)
        return is_restricted_index(user, index);
    return user->foreign->instruction_set == NULL && ir_scalar_type(operand->type)->kind == IR_TYPE_INT;
}

static Obstacles start_search(const Search *search) {
    Obstacles obstacles = start_obstacles(search->optimizer);
    obstacles.seeks_constant = true;
    return obstacles;
}

static uint32_t place_of(const IrFunction *function, const IrValue *parameter) {
    uint32_t place = 0;
    while (function->parameters.items[place] != parameter)
        place++;
    return place;
}

// Of a struct that is put together for a call or a return, only the members count that `inner` has come across.
static void add_argument(Obstacles *obstacles, const Obstacles *inner, const IrValue *parameter, IrValue *argument) {
    IR_FOR_EACH_USE(use, parameter) {
        if (use->user->op != IR_EXTRACT || value_lookup(&inner->is_seen, use->user).is_set)
            add_obstacles(obstacles, source_of_part(use->user, argument));
    }
}

static void add_arguments(Obstacles *obstacles, const Obstacles *inner, const IrValue *call) {
    FOR_EACH(parameter, inner->parameters)
        add_argument(obstacles, inner, *parameter, ir_operand(call, place_of(call->callee, *parameter)));
}

// Whether an instruction of the callee stores through an argument that the search has come across.
static bool gives_back(const Obstacles *obstacles, const IrValue *call, const IrValue *instruction) {
    const IrValue *root = instruction->op == IR_STORE ? pointer_root(ir_operand(instruction, 0)) : NULL;
    return root != NULL && root->op == IR_PARAMETER &&
           value_lookup(&obstacles->is_seen, ir_operand(call, place_of(call->callee, root))).is_set;
}

// Not if the search has come to the call only through an `out` argument.
static bool needs_result(const Obstacles *obstacles, const IrValue *call) {
    IR_FOR_EACH_USE(use, call) {
        if (value_lookup(&obstacles->is_seen, use->user).is_set)
            return true;
    }
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (ir_operand(call, i)->op == IR_VARIABLE && value_lookup(&obstacles->is_seen, ir_operand(call, i)).is_set)
            return false;
    }
    return true;
}

// Looks into the calls among the obstacles, and adds the arguments that their results depend on.
static void follow_calls(Search *search, Obstacles *obstacles, uint32_t depth) {
    for (uint32_t i = 0; i < obstacles->calls.count && !obstacles->may_vary; i++) {
        const IrValue *call = obstacles->calls.items[i];
        Obstacles inner = start_search(search);
        inner.may_vary = depth == MOST_DEPTH || search->visits_left == 0;
        search->visits_left -= !inner.may_vary;
        IR_FOR_EACH_INSTRUCTION(instruction, call->callee->body) {
            if (instruction->op == IR_RETURN && instruction->operand_count > 0 && needs_result(obstacles, call))
                add_argument(&inner, obstacles, call, ir_operand(instruction, 0));
            else if (gives_back(obstacles, call, instruction))
                add_obstacles(&inner, instruction);
        }
        follow_calls(search, &inner, depth + 1);
        obstacles->may_vary |= inner.may_vary;
        add_arguments(obstacles, &inner, call);
    }
}

// Whether the parameters among the obstacles can become constants by this call, on some way from an entry point.
static bool passes_constants(Search *search, const Obstacles *inner, const IrValue *call, uint32_t depth) {
    if (call->region == NULL || depth == MOST_DEPTH || search->visits_left == 0)
        return false;
    search->visits_left--;
    Obstacles outer = start_search(search);
    add_arguments(&outer, inner, call);
    follow_calls(search, &outer, depth);
    if (outer.may_vary || outer.parameters.count == 0)
        return !outer.may_vary;
    FOR_EACH(further, node_around(search->graph, call)->callers) {
        if (passes_constants(search, &outer, *further, depth + 1))
            return true;
    }
    return false;
}

static bool inline_where_constant(Search *search, const CallNode *node, const Obstacles *obstacles) {
    IrValueList chosen = {0};
    FOR_EACH(call, node->callers) {
        search->visits_left = MOST_VISITS;
        if (passes_constants(search, obstacles, *call, 0) && can_inline_at(*call))
            LIST_PUSH(search->optimizer->scratch, chosen, *call);
    }
    if (chosen.count == 0 ||
        !has_room_for(search->optimizer->module, (uint64_t)cost_of_function(node->function) * chosen.count))
        return false;
    FOR_EACH(call, chosen) {
        if ((*call)->region != NULL)
            inline_call(search->optimizer, node_around(search->graph, *call)->function, *call, false);
    }
    return true;
}

static bool expose_constant(Search *search, const CallNode *node, IrValue *user, IrValue *operand) {
    Obstacles obstacles = start_search(search);
    search->visits_left = MOST_VISITS;
    add_obstacles(&obstacles, operand);
    follow_calls(search, &obstacles, 0);
    if (obstacles.may_vary)
        return false;
    FOR_EACH(address, obstacles.statics)
        LIST_PUSH(search->optimizer->scratch, search->statics, *address);
    if (obstacles.parameters.count > 0)
        return inline_where_constant(search, node, &obstacles);
    if (resolve_function(search->optimizer, node->function))
        return true;
    IrModule *module = search->optimizer->module;
    if (!fold_operand(module, user, operand) &&
        !(has_room_for(module, 0) && remove_obstacles(&obstacles, node->function)))
        return false;
    note_change(node->function);
    return true;
}

static bool expose_in_function(Search *search, const CallNode *node) {
    IR_FOR_EACH_INSTRUCTION(user, node->function->body) {
        for (uint32_t i = 0; (user->op == IR_CHAIN || user->op == IR_FOREIGN) && i < user->operand_count; i++) {
            if (wants_constant(user, i) && expose_constant(search, node, user, ir_operand(user, i)))
                return true;
        }
    }
    return false;
}

// A change outdates the calls that the graph knows of the function's callees, which have had their turn by then.
bool expose_constants(Optimizer *optimizer, const CallGraph *graph) {
    bool has_changed = false;
    Search search = {.optimizer = optimizer, .graph = graph};
    FOR_EACH(node, graph->nodes) {
        for (bool goes_on = true; goes_on; has_changed |= goes_on)
            goes_on = expose_in_function(&search, *node);
    }
    if (has_changed || search.statics.count == 0)
        return has_changed;
    return localize_statics(optimizer, graph, false) ||
           (has_room_for(optimizer->module, 0) && inline_users_of(optimizer, graph, search.statics));
}
