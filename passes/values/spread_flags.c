// Spreads what the source says of single values to all that it concerns, and removes the marks.
//
// Exactness spreads backwards from `precise` values and from stores to the position. It follows the members of structs
// one by one, since a vertex shader returns its position in one struct with all else. Non-uniformity spreads forwards,
// as under DXC also to what is read at a non-uniform place.
// Both go through variables, phis and calls, and do not tell the calls of one function apart.
#include "passes/analysis/dependents.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/exactness.h"
#include "passes/analysis/fold/fold.h"
#include "passes/analysis/uniformity.h"
#include "passes/pass.h"

// One bit for each member of a type, with nested structs flattened and all elements of an array as one. In a type with
// more members than bits, the last bit stands for the rest. For a pointer, these are members of what it points at.
typedef uint64_t Members;

enum { LAST_MEMBER = 63 };
static const Members all_members = UINT64_MAX;

typedef struct FunctionSites {
    IrValueList calls, returns;
    IrFlag flag_of_calls; // the last that has reached their conditions
} FunctionSites;

// The exits from one function, loop or switch, in program order, and how many of them have been reached.
typedef struct Exits {
    IrValueList items;
    uint32_t reached_count;
    IrFlag flag; // that the count is for
} Exits;

typedef struct Spreader {
    IrModule *module;
    Arena *arena;
    Map sites;              // by a function's body
    Map exits;              // by the control instruction that they leave, or by the function's body
    Map edges;              // by join
    IrFunction **owners;    // by value id, of parameters and returns
    uint8_t *member_counts; // by type id; 0 until known
    Members *reached;       // by value id
    IrValueList pending;
    IrFlag flag; // that is spreading
} Spreader;

static FunctionSites *sites_of(Spreader *spreader, const IrRegion *body) {
    void **slot = map_slot(&spreader->sites, spreader->arena, pointer_key(body));
    if (*slot == NULL)
        *slot = ARENA_NEW(spreader->arena, FunctionSites);
    return *slot;
}

static void reach(Spreader *spreader, IrValue *value, Members members) {
    if (ir_is_constant(value) || (members & ~spreader->reached[value->id]) == 0)
        return;
    spreader->reached[value->id] |= members;
    LIST_PUSH(spreader->arena, spreader->pending, value);
}

static uint32_t member_count(Spreader *spreader, const IrType *type) {
    if (type->kind == IR_TYPE_ARRAY)
        return member_count(spreader, type->element);
    if (type->kind != IR_TYPE_STRUCT)
        return 1;
    uint8_t *count = &spreader->member_counts[type->id];
    for (uint32_t i = 0, sum = 0; *count == 0 && i <= type->count; i++) {
        if (i == type->count || sum > LAST_MEMBER)
            *count = (uint8_t)(sum == 0 ? 1 : sum > LAST_MEMBER ? LAST_MEMBER + 1 : sum);
        else
            sum += member_count(spreader, type->members[i].type);
    }
    return *count;
}

// A part of a composite, and where its members lie among those of the whole.
typedef struct Part {
    const IrType *type;
    uint32_t first;
} Part;

static Part step_into(Spreader *spreader, Part whole, uint32_t index) {
    for (uint32_t i = 0; whole.type->kind == IR_TYPE_STRUCT && i < index && whole.first < LAST_MEMBER; i++)
        whole.first += member_count(spreader, whole.type->members[i].type);
    return (Part){ir_part_type(whole.type, index), whole.first < LAST_MEMBER ? whole.first : LAST_MEMBER};
}

// Of an extract, an insert or a chain.
static Part accessed_part(Spreader *spreader, const IrValue *access) {
    const IrType *whole = ir_operand(access, access->op == IR_INSERT)->type;
    Part part = {access->op == IR_CHAIN ? whole->element : whole, 0};
    for (uint32_t i = 0; i < access->literal_count; i++)
        part = step_into(spreader, part, access->literals[i]);
    for (uint32_t i = 1; access->op == IR_CHAIN && i < access->operand_count; i++)
        part = step_into(spreader, part, (uint32_t)ir_operand(access, i)->bits);
    return part;
}

static Members span_of(Spreader *spreader, Part part) {
    return all_members >> (LAST_MEMBER + 1 - member_count(spreader, part.type));
}

static Members members_in_part(Spreader *spreader, Part part, Members of_whole) {
    Members beyond = of_whole >> LAST_MEMBER != 0 ? all_members << (LAST_MEMBER - part.first) : 0;
    return (of_whole >> part.first | beyond) & span_of(spreader, part);
}

static Members members_in_whole(Spreader *spreader, Part part, Members of_part) {
    of_part &= span_of(spreader, part);
    return of_part << part.first | (Members)(of_part >> (LAST_MEMBER - part.first) != 0) << LAST_MEMBER;
}

static void reach_operands(Spreader *spreader, const IrValue *user, uint32_t first) {
    for (uint32_t i = first; i < user->operand_count; i++)
        reach(spreader, ir_operand(user, i), all_members);
}

// What decides whether an instruction runs, and which element it accesses, feeds a value as its operands do.
static void reach_circumstances(Spreader *spreader, const IrValue *instruction) {
    if (instruction->region->parent != NULL)
        reach(spreader, instruction->region->parent, all_members);
    if (instruction->op != IR_LOAD && instruction->op != IR_STORE)
        return;
    for (const IrValue *pointer = ir_operand(instruction, 0); pointer->op == IR_CHAIN; pointer = ir_operand(pointer, 0))
        reach_operands(spreader, pointer, 1);
}

static void reach_exits_before(Spreader *spreader, const void *left, const IrValue *instruction) {
    Exits *exits = map_find(&spreader->exits, pointer_key(left));
    if (exits == NULL)
        return;
    if (exits->flag != spreader->flag)
        *exits = (Exits){exits->items, 0, spreader->flag};
    for (; exits->reached_count < exits->items.count; exits->reached_count++) {
        const IrValue *exit = exits->items.items[exits->reached_count];
        if (exit->id > instruction->id)
            return;
        reach_circumstances(spreader, exit);
    }
}

// An earlier exit decides as much as a branch around it does. No pass has run yet, so ids are in program order. What
// is seen outside the function also depends on whether that is called.
static void reach_all_conditions(Spreader *spreader, const IrValue *instruction, bool is_seen_outside) {
    reach_circumstances(spreader, instruction);
    const IrRegion *region = instruction->region;
    for (; region->parent != NULL; region = region->parent->region)
        reach_exits_before(spreader, region->parent, instruction);
    reach_exits_before(spreader, region, instruction);
    FunctionSites *sites = sites_of(spreader, region);
    if (!is_seen_outside || sites->flag_of_calls == spreader->flag)
        return;
    sites->flag_of_calls = spreader->flag;
    FOR_EACH(call, sites->calls)
        reach_all_conditions(spreader, *call, true);
}

static void reach_writers(Spreader *spreader, const IrValue *pointer, Members members) {
    IR_FOR_EACH_USE(use, pointer) {
        IrValue *user = use->user;
        if (user->op == IR_STORE && ir_use_index(use) == 0) {
            reach(spreader, ir_operand(user, 1), members);
            reach_all_conditions(spreader, user, pointer_root(pointer)->op != IR_VARIABLE);
        } else if (user->op == IR_CHAIN) {
            reach(spreader, user, members_in_part(spreader, accessed_part(spreader, user), members));
        } else if (user->op == IR_MARK) {
            reach(spreader, user, members);
        } else if (user->op == IR_CALL) {
            reach(spreader, user->callee->parameters.items[ir_use_index(use)], members);
        }
    }
}

static void reach_arguments(Spreader *spreader, const IrValue *parameter, Members members) {
    const IrFunction *function = spreader->owners[parameter->id];
    uint32_t index = 0;
    while (function->parameters.items[index] != parameter)
        index++;
    const FunctionSites *sites = sites_of(spreader, function->body);
    FOR_EACH(call, sites->calls)
        reach(spreader, ir_operand(*call, index), members);
}

static void reach_sources_of_phi(Spreader *spreader, const IrValue *phi, Members members) {
    uint32_t index = ir_phi_index(phi);
    const IrEdges *edges = ir_cached_edges_into(spreader->arena, &spreader->edges, phi->join);
    FOR_EACH(edge, *edges)
        reach(spreader, ir_edge_value(*edge, index), members);
    reach(spreader, phi->join->owner, all_members);
}

static void reach_conditions(Spreader *spreader, const IrValue *control) {
    reach_circumstances(spreader, control);
    if (control->op != IR_LOOP) {
        reach(spreader, ir_operand(control, 0), all_members);
        return;
    }
    const IrEdges *edges = ir_cached_edges_into(spreader->arena, &spreader->edges, &control->control->results);
    FOR_EACH(edge, *edges) {
        reach_circumstances(spreader, edge->source);
        if (edge->source->op == IR_REPEAT_IF)
            reach(spreader, ir_operand(edge->source, 0), all_members);
    }
}

static void reach_parts(Spreader *spreader, const IrValue *construct, Members members) {
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        Part part = step_into(spreader, (Part){construct->type, 0}, i);
        reach(spreader, ir_operand(construct, i), members_in_part(spreader, part, members));
    }
}

static void step_backwards(Spreader *spreader, const IrValue *value, Members members) {
    if (value->type->kind == IR_TYPE_POINTER && !is_read_only_pointer(value))
        reach_writers(spreader, value, members);
    switch (value->op) {
    case IR_PARAMETER: reach_arguments(spreader, value, members); break;
    case IR_PHI: reach_sources_of_phi(spreader, value, members); break;
    case IR_IF:
    case IR_LOOP:
    case IR_SWITCH: reach_conditions(spreader, value); break;
    case IR_CONSTRUCT: reach_parts(spreader, value, members); break;
    case IR_CALL:
        FOR_EACH(exit, sites_of(spreader, value->callee->body)->returns) {
            reach(spreader, ir_operand(*exit, 0), members);
            reach_all_conditions(spreader, *exit, false);
        }
        break;
    case IR_LOAD:
        reach_circumstances(spreader, value);
        reach(spreader, ir_operand(value, 0), members);
        break;
    case IR_MARK: reach(spreader, ir_operand(value, 0), members); break;
    case IR_CHAIN:
    case IR_EXTRACT:
        reach(spreader, ir_operand(value, 0), members_in_whole(spreader, accessed_part(spreader, value), members));
        break;
    case IR_INSERT:
        reach(spreader, ir_operand(value, 0), members_in_part(spreader, accessed_part(spreader, value), members));
        reach(spreader, ir_operand(value, 1), members);
        break;
    default: reach_operands(spreader, value, 0);
    }
}

static bool is_position(const IrDecorations *decorations) {
    const IrDecoration *built_in = ir_find_decoration(decorations, SpvDecorationBuiltIn);
    return built_in != NULL && built_in->literals.count > 0 && built_in->literals.items[0] == SpvBuiltInPosition;
}

static Members position_members(Spreader *spreader, const IrGlobal *global) {
    if (global->value->op != IR_GLOBAL || global->value->type->storage != SpvStorageClassOutput)
        return 0;
    const IrType *type = ir_without_arrays(global->value->type->element);
    for (uint32_t i = 0; type->kind == IR_TYPE_STRUCT && i < type->count; i++) {
        if (is_position(&type->members[i].decorations))
            return members_in_whole(spreader, step_into(spreader, (Part){type, 0}, i), all_members);
    }
    return is_position(&global->decorations) ? all_members : 0;
}

static bool is_local_pointer(const IrType *type) {
    return type->kind == IR_TYPE_POINTER &&
           (type->storage == SpvStorageClassFunction || type->storage == SpvStorageClassPrivate);
}

static void reach_fed_phis(Spreader *spreader, const IrUse *use) {
    for (uint32_t i = 0; i < count_fed_joins(use->user); i++) {
        if (phi_fed_by(use, i) != NULL)
            reach(spreader, phi_fed_by(use, i), all_members);
    }
}

static void step_forwards(Spreader *spreader, const IrValue *value, Members members) {
    if (value->op == IR_PARAMETER && is_local_pointer(value->type))
        reach_arguments(spreader, value, members);
    if (is_local_pointer(value->type))
        reach(spreader, pointer_root(value), members);
    IR_FOR_EACH_USE(use, value) {
        IrValue *user = use->user;
        if (user->op == IR_STORE) {
            if (ir_use_index(use) == 1 && is_local_pointer(ir_operand(user, 0)->type))
                reach(spreader, ir_operand(user, 0), members);
        } else if (user->op == IR_CALL) {
            reach(spreader, user->callee->parameters.items[ir_use_index(use)], members);
        } else if (user->op == IR_RETURN) {
            FOR_EACH(call, sites_of(spreader, spreader->owners[user->id]->body)->calls)
                reach(spreader, *call, members);
        } else if (ir_has_trait(user, IR_EXITS | IR_HAS_REGIONS)) {
            reach_fed_phis(spreader, use);
        } else if (user->type->kind != IR_TYPE_VOID) {
            reach(spreader, user, members);
        }
    }
}

// Vulkan wants the decoration on the handle or the pointer through which an element of an array of resources is
// accessed. A varying place in one buffer needs none.
static bool designates_resource(const IrValue *instruction) {
    const IrValue *root = pointer_root(instruction);
    return instruction->type->is_opaque && !is_local_pointer(instruction->type) && instruction->op != IR_CALL &&
           (root->op != IR_GLOBAL || points_at_descriptor_array(root->type));
}

// Spreads from the pending values, and leaves the spreader as new.
static bool spread(Spreader *spreader, IrFlag flag) {
    bool is_forwards = flag == IR_NON_UNIFORM, has_changed = false;
    IrValueList visited = {0};
    spreader->flag = flag;
    while (spreader->pending.count > 0) {
        IrValue *value = spreader->pending.items[--spreader->pending.count];
        LIST_PUSH(spreader->arena, visited, value);
        (is_forwards ? step_forwards : step_backwards)(spreader, value, spreader->reached[value->id]);
    }
    FOR_EACH(value, visited) {
        spreader->reached[(*value)->id] = 0;
        if ((*value)->region != NULL && (is_forwards ? designates_resource(*value) : computes_with_floats(*value))) {
            has_changed |= ((*value)->flags & flag) == 0;
            (*value)->flags |= flag;
        }
    }
    return has_changed;
}

static void note_if_flagged(Spreader *spreader, IrValueList *flagged, IrValue *value) {
    if (value->op == IR_MARK || (value->flags & (IR_PRECISE | IR_NON_UNIFORM)) != 0)
        LIST_PUSH(spreader->arena, *flagged, value);
}

static void note_if_exit(Spreader *spreader, const IrFunction *function, IrValue *exit) {
    if ((exit->op != IR_RETURN && exit->op != IR_BREAK && exit->op != IR_CONTINUE) || exit->region->parent == NULL)
        return;
    const void *left = exit->op == IR_RETURN ? (const void *)function->body : ir_exit_target(exit)->owner;
    Exits **exits = (Exits **)map_slot(&spreader->exits, spreader->arena, pointer_key(left));
    if (*exits == NULL)
        *exits = ARENA_NEW(spreader->arena, Exits);
    LIST_PUSH(spreader->arena, (*exits)->items, exit);
}

// Gives all float arithmetic the `common_flags`. Returns the marks and the other values that have a flag to spread.
static IrValueList survey_module(Spreader *spreader, uint16_t common_flags) {
    IrValueList flagged = {0};
    FOR_EACH(global, spreader->module->globals)
        note_if_flagged(spreader, &flagged, (*global)->value);
    FOR_EACH(function, spreader->module->functions) {
        FOR_EACH(parameter, (*function)->parameters) {
            spreader->owners[(*parameter)->id] = *function;
            note_if_flagged(spreader, &flagged, *parameter);
        }
        IR_FOR_EACH_INSTRUCTION(instruction, (*function)->body) {
            note_if_flagged(spreader, &flagged, instruction);
            note_if_exit(spreader, *function, instruction);
            if (instruction->op == IR_CALL) {
                FunctionSites *sites = sites_of(spreader, instruction->callee->body);
                LIST_PUSH(spreader->arena, sites->calls, instruction);
            } else if (instruction->op == IR_RETURN && instruction->operand_count > 0) {
                FunctionSites *sites = sites_of(spreader, (*function)->body);
                LIST_PUSH(spreader->arena, sites->returns, instruction);
                spreader->owners[instruction->id] = *function;
            } else if (common_flags != 0 && computes_with_floats(instruction)) {
                instruction->flags |= common_flags;
            }
        }
    }
    return flagged;
}

static bool spread_from_flagged(Spreader *spreader, const IrValueList *flagged, IrFlag flag) {
    FOR_EACH(value, *flagged) {
        if (((*value)->flags & flag) != 0)
            reach(spreader, *value, all_members);
    }
    return spread(spreader, flag);
}

// Once a value is exact, it is folded only where nothing rounds. What has constant operands as the source stands is
// folded before that, which gives the same in every shader and at every level.
static bool fold_written_constants(IrModule *module) {
    bool has_changed = false;
    FOR_EACH(function, module->functions) {
        IR_FOR_EACH_INSTRUCTION(instruction, (*function)->body) {
            bool is_float = ir_scalar_type(instruction->type)->kind == IR_TYPE_FLOAT;
            IrValue *constant = is_float ? fold_instruction(module, instruction) : NULL;
            if (constant != NULL)
                ir_replace(instruction, constant);
            has_changed |= constant != NULL;
        }
    }
    return has_changed;
}

bool spread_flags_pass(Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    FloatControl control = float_control_of(module);
    bool has_changed = control != FLOATS_ALTERED && fold_written_constants(module);
    Spreader spreader = {
        .module = module,
        .arena = optimizer->scratch,
        .owners = ARENA_ARRAY(optimizer->scratch, IrFunction *, module->value_count),
        .member_counts = ARENA_ARRAY(optimizer->scratch, uint8_t, module->type_count),
        .reached = ARENA_ARRAY(optimizer->scratch, Members, module->value_count),
    };
    uint16_t common_flags = optimizer->options->ieee_strict ? IR_EXACTNESS : control != FLOATS_FREE ? IR_EXACT : 0;
    IrValueList flagged = survey_module(&spreader, common_flags);
    FOR_EACH(global, module->globals)
        reach(&spreader, (*global)->value, position_members(&spreader, *global));
    has_changed |= spread(&spreader, IR_EXACT) || common_flags != 0;
    has_changed |= spread_from_flagged(&spreader, &flagged, IR_PRECISE);
    has_changed |= spread_from_flagged(&spreader, &flagged, IR_NON_UNIFORM);
    FOR_EACH(value, flagged) {
        if ((*value)->op == IR_MARK) {
            ir_replace(*value, ir_operand(*value, 0));
            has_changed = true;
        }
    }
    return has_changed;
}
