// Finds the cheapest way for a function to get each of its arguments. A column is one value for each call of the
// function. It can be passed, or be one constant or global, or be computed in the callee from other columns. A
// resource cannot be passed as a value, so its column is followed back to the global and the index.
#include <string.h>

#include "passes/analysis/cost.h"
#include "passes/analysis/decisions.h"
#include "passes/analysis/likeness.h"
#include "passes/analysis/operands.h"
#include "passes/edit/chains.h"
#include "passes/functions/signatures.h"

enum { MOST_DEPTH = 5, MOST_PARAMETERS = 200, MOST_CALLS_COMPARED = 64, IMPOSSIBLE = 1 << 24 };

typedef IrValue **Column;

typedef struct Passed {
    IrValue *parameter;
    Column column;
} Passed;

typedef struct Rewriter {
    Optimizer *optimizer;
    const CallGraph *graph;
    CallNode *node;
    uint32_t call_count;
    LIST(Passed) passed; // the parameters as they stand; one that is dropped becomes NULL
    IrBuilder builder;   // at the start of the callee
    const IrValue *current;
    bool is_final; // no clean-up follows, so nothing is split
} Rewriter;

static Column new_column(const Rewriter *rewriter) {
    return ARENA_ARRAY(rewriter->optimizer->scratch, IrValue *, rewriter->call_count);
}

static Column operand_column(const Rewriter *rewriter, IrValue *const *users, uint32_t index) {
    Column column = new_column(rewriter);
    for (uint32_t i = 0; i < rewriter->call_count; i++)
        column[i] = ir_operand(users[i], index);
    return column;
}

static bool is_same_column(const Rewriter *rewriter, Column one, Column other) {
    return one[0] == other[0] && memcmp((void *)one, (void *)other, rewriter->call_count * sizeof(IrValue *)) == 0;
}

// What the callee has already that stands for the column.
static IrValue *find_available(const Rewriter *rewriter, Column column) {
    IrValue *only = column[0];
    for (uint32_t i = 1; i < rewriter->call_count && only != NULL; i++) {
        if (column[i] != only && column[i]->op != IR_UNDEFINED)
            only = only->op == IR_UNDEFINED ? column[i] : NULL;
    }
    if (only != NULL && only->region == NULL && only->op != IR_PHI && only->op != IR_PARAMETER)
        return only;
    FOR_EACH(other, rewriter->passed) {
        if (other->parameter != NULL && other->parameter != rewriter->current &&
            is_same_column(rewriter, other->column, column))
            return other->parameter;
    }
    return NULL;
}

static int32_t cost_to_pass(const Rewriter *rewriter, Column column) {
    const IrType *type = column[0]->type;
    for (uint32_t i = 0; i < rewriter->call_count; i++) {
        if (column[i]->type != type || !is_legal_argument(column[i]))
            return IMPOSSIBLE;
    }
    return (int32_t)cost_of_parameter(type, rewriter->call_count);
}

static bool has_same_rigid_operands(const IrValue *one, const IrValue *other) {
    for (uint32_t i = 0; i < one->operand_count; i++) {
        const IrValue *mine = ir_operand(one, i), *theirs = ir_operand(other, i);
        if (mine != theirs && (ir_is_constant(mine) || ir_is_constant(theirs)) && must_stay_constant(one, i))
            return false;
    }
    return true;
}

static bool is_computed_alike(const Rewriter *rewriter, Column column) {
    const IrValue *first = column[0];
    // Of the costly instructions only loads move, since the callee may be called in a loop.
    if (first->region == NULL || first->op == IR_VARIABLE || (first->op != IR_LOAD && effects_of(first) != 0))
        return false;
    for (uint32_t i = 0; i < rewriter->call_count; i++) {
        if (!is_alike(first, column[i]) || !can_sink(effects_of(column[i])))
            return false;
        if (!has_same_rigid_operands(first, column[i]))
            return false;
    }
    return true;
}

// The words that the callers save if the column's users no longer need it. A value that several calls share is
// counted in equal parts. `dies` is narrowed from the users to the column.
static int32_t words_freed(const Rewriter *rewriter, Column column, IrValue *const *users, bool *dies) {
    uint32_t freed = 0;
    for (uint32_t i = 0; i < rewriter->call_count; i++) {
        uint32_t uses = 0;
        for (uint32_t other = 0; dies[i] && other < rewriter->call_count && column[i]->use_count > 1; other++)
            uses += column[other] == column[i] && (other == i || users[other] != users[i]);
        dies[i] &= column[i]->use_count <= (uses > 1 ? uses : 1);
        bool is_first = true;
        for (uint32_t other = 0; dies[i] && other < i && is_first; other++)
            is_first = column[other] != column[i];
        freed += dies[i] && is_first ? cost_of_instruction(column[i]) : 0;
    }
    return (int32_t)freed;
}

// The cheapest way to provide a column, and what it costs.
typedef struct Plan {
    Column column;
    int32_t cost;
    struct Plan *operands; // if it is computed in the callee
} Plan;

static Plan plan_column(const Rewriter *rewriter, Column column, IrValue *const *users, const bool *users_die,
                        uint32_t depth) {
    if (find_available(rewriter, column) != NULL)
        return (Plan){column, 0, NULL};
    Plan passing = {column, cost_to_pass(rewriter, column), NULL};
    if (depth == MOST_DEPTH || !is_computed_alike(rewriter, column))
        return passing;

    Arena *scratch = rewriter->optimizer->scratch;
    bool *dies = arena_copy(scratch, users_die, rewriter->call_count * sizeof(bool));
    Plan computing = {column, (int32_t)cost_of_instruction(column[0]),
                      ARENA_ARRAY(scratch, Plan, column[0]->operand_count)};
    if (rewriter->call_count <= MOST_CALLS_COMPARED)
        computing.cost -= words_freed(rewriter, column, users, dies);
    for (uint32_t i = 0; i < column[0]->operand_count && computing.cost < IMPOSSIBLE / 2; i++) {
        computing.operands[i] = plan_column(rewriter, operand_column(rewriter, column, i), column, dies, depth + 1);
        computing.cost += computing.operands[i].cost;
        // To pass a whole for the sake of a part would undo the splitting of parameters.
        if (column[0]->op == IR_EXTRACT && computing.operands[i].operands == NULL && computing.operands[i].cost > 0)
            return passing;
    }
    return computing.cost < passing.cost && computing.cost < IMPOSSIBLE / 2 ? computing : passing;
}

static IrValue *add_passed(Rewriter *rewriter, Column column, const char *name) {
    IrValue *parameter = ir_create_value(rewriter->optimizer->module, IR_PARAMETER, column[0]->type, NULL, 0);
    parameter->text = name;
    for (uint32_t i = 0; i < rewriter->call_count; i++)
        parameter->flags |= column[i]->flags & IR_NON_UNIFORM;
    LIST_PUSH(rewriter->optimizer->scratch, rewriter->passed, (Passed){parameter, column});
    return parameter;
}

static IrValue *provide(Rewriter *rewriter, const Plan *plan) {
    IrValue *available = find_available(rewriter, plan->column);
    if (available != NULL)
        return available;
    if (plan->operands == NULL)
        return add_passed(rewriter, plan->column, rewriter->current->text);
    const IrValue *model = plan->column[0];
    IrValue **operands = ARENA_ARRAY(rewriter->optimizer->scratch, IrValue *, model->operand_count);
    for (uint32_t i = 0; i < model->operand_count; i++)
        operands[i] = provide(rewriter, &plan->operands[i]);
    rewriter->builder.flags = 0;
    for (uint32_t i = 0; i < rewriter->call_count; i++)
        rewriter->builder.flags |= plan->column[i]->flags;
    IrValue *moved = ir_build_with_literals(&rewriter->builder, model->op, model->type, operands, model->operand_count,
                                            model->literals, model->literal_count);
    add_to_summary(rewriter->node->function, moved);
    return moved;
}

// Marks the parts that the callee extracts. Returns the words of those extracts, or -1 if it also needs the whole.
static int32_t find_used_parts(const IrValue *parameter, bool *is_used) {
    int32_t words = 0;
    IR_FOR_EACH_USE(use, parameter) {
        if (use->user->op != IR_EXTRACT)
            return -1;
        is_used[use->user->literals[0]] = true;
        words += use->user->literal_count == 1 ? (int32_t)cost_of_instruction(use->user) : 1;
    }
    return words;
}

static bool pays_to_split(const Rewriter *rewriter, Passed whole, const bool *is_used, int32_t extract_words) {
    const IrType *type = whole.parameter->type;
    int32_t gain = extract_words + (int32_t)cost_of_parameter(type, rewriter->call_count);
    gain += type->kind == IR_TYPE_STRUCT ? 2 + (int32_t)type->count : 0;
    uint32_t used_count = 0;
    for (uint32_t part = 0; part < type->count; part++) {
        used_count += is_used[part];
        gain -= is_used[part] ? (int32_t)cost_of_parameter(ir_part_type(type, part), rewriter->call_count) : 0;
    }
    for (uint32_t i = 0; i < rewriter->call_count; i++) {
        const IrValue *argument = whole.column[i];
        if (i > 0 && argument == whole.column[i - 1])
            continue;
        if (argument->op == IR_CONSTRUCT || argument->op == IR_INSERT)
            gain += (int32_t)cost_of_instruction(argument);
        else if (argument->op == IR_LOAD && type->kind == IR_TYPE_STRUCT)
            gain += 5 * (int32_t)(type->count - used_count); // it is loaded member by member either way
        else if (!ir_is_constant(argument))
            gain -= (int32_t)(used_count * cost_of_operation(IR_EXTRACT, 2));
    }
    return gain > 0;
}

// NULL if the parameter is better left whole.
static IrValue *split_parameter(Rewriter *rewriter, Passed whole) {
    Optimizer *optimizer = rewriter->optimizer;
    const IrType *type = whole.parameter->type;
    if (!ir_is_composite(type) || type->count == 0 || rewriter->passed.count + type->count > MOST_PARAMETERS)
        return NULL;
    bool *is_used = ARENA_ARRAY(optimizer->scratch, bool, type->count);
    int32_t extract_words = find_used_parts(whole.parameter, is_used);
    bool must_split = type->is_opaque && (type->kind == IR_TYPE_STRUCT || extract_words >= 0);
    if (!must_split && (extract_words < 0 || !pays_to_split(rewriter, whole, is_used, extract_words)))
        return NULL;

    IrValue **parts = ARENA_ARRAY(optimizer->scratch, IrValue *, type->count);
    for (uint32_t part = 0; part < type->count; part++) {
        parts[part] = ir_undefined(optimizer->module, ir_part_type(type, part));
        if (extract_words >= 0 && !is_used[part])
            continue;
        Column column = new_column(rewriter);
        for (uint32_t i = 0; i < rewriter->call_count; i++) {
            IrValue *call = rewriter->node->callers.items[i];
            IrBuilder builder = ir_builder_before(optimizer->module, NULL, call);
            column[i] = ir_build_extract(&builder, whole.column[i], part);
        }
        IrValue *available = find_available(rewriter, column);
        parts[part] = available != NULL ? available : add_passed(rewriter, column, whole.parameter->text);
    }
    rewriter->builder.flags = 0;
    return ir_build_with_holes(&rewriter->builder, type, parts);
}

// What to use in the parameter's place; NULL if it stays.
static IrValue *find_replacement(Rewriter *rewriter, Passed passed, const bool *all_true) {
    if (passed.parameter->use_count == 0)
        return passed.parameter;
    rewriter->current = passed.parameter;
    IrValue *available = find_available(rewriter, passed.column);
    if (available != NULL)
        return available;
    Plan plan = plan_column(rewriter, passed.column, rewriter->node->callers.items, all_true, 0);
    bool is_computed = plan.operands != NULL && rewriter->passed.count < MOST_PARAMETERS;
    if (is_computed && !passed.parameter->type->is_opaque)
        is_computed = decide(rewriter->optimizer, DECIDE_SPECIALIZING, rewriter->node->function->location, true);
    if (is_computed && passed.column[0]->op == IR_LOAD)
        return provide(rewriter, &plan);
    IrValue *rebuilt = rewriter->is_final ? NULL : split_parameter(rewriter, passed);
    return rebuilt == NULL && is_computed ? provide(rewriter, &plan) : rebuilt;
}

// The column of composites that a parameter's arguments are extracted from, or NULL. A struct that is loaded from a
// buffer has that buffer's layout, and would have to be converted.
static Column wholes_of(const Rewriter *rewriter, Passed passed) {
    for (uint32_t i = 0; i < rewriter->call_count; i++) {
        const IrValue *part = passed.column[i];
        if (part->op != IR_EXTRACT || !is_alike(part, passed.column[0]))
            return NULL;
        const IrValue *whole = ir_operand(part, 0);
        bool has_no_layout =
            !ir_is_aggregate(whole->type) || whole->op == IR_CALL || whole->op == IR_PHI || whole->op == IR_PARAMETER;
        if (!has_no_layout)
            return NULL;
    }
    return operand_column(rewriter, passed.column, 0);
}

// Adds a parameter for a composite whose parts are passed, if it pays to extract those in the callee.
static void pass_wholes(Rewriter *rewriter, const bool *all_true) {
    Arena *scratch = rewriter->optimizer->scratch;
    typedef struct Whole {
        Column column;
        int32_t gain;
    } Whole;
    LIST(Whole) wholes = {0};
    FOR_EACH(passed, rewriter->passed) {
        Column column = wholes_of(rewriter, *passed);
        if (column == NULL || find_available(rewriter, column) != NULL)
            continue;
        uint32_t at = 0;
        while (at < wholes.count && !is_same_column(rewriter, wholes.items[at].column, column))
            at++;
        if (at == wholes.count)
            LIST_PUSH(scratch, wholes, (Whole){column, -cost_to_pass(rewriter, column)});
        bool *dies = arena_copy(scratch, all_true, rewriter->call_count * sizeof(bool));
        int32_t gain = words_freed(rewriter, passed->column, rewriter->node->callers.items, dies) +
                       cost_to_pass(rewriter, passed->column) - (int32_t)cost_of_instruction(passed->column[0]);
        wholes.items[at].gain += gain > 0 ? gain : 0;
    }
    FOR_EACH(whole, wholes) {
        if (whole->gain > 0 && rewriter->passed.count < MOST_PARAMETERS)
            add_passed(rewriter, whole->column, NULL);
    }
}

static void install_parameters(const Rewriter *rewriter) {
    IrModule *module = rewriter->optimizer->module;
    IrFunction *function = rewriter->node->function;
    function->parameters.count = 0;
    FOR_EACH(passed, rewriter->passed) {
        if (passed->parameter != NULL)
            LIST_PUSH(module->arena, function->parameters, passed->parameter);
    }
    IrValue **arguments = ARENA_ARRAY(rewriter->optimizer->scratch, IrValue *, function->parameters.count);
    for (uint32_t i = 0; i < rewriter->call_count; i++) {
        uint32_t count = 0;
        FOR_EACH(passed, rewriter->passed) {
            if (passed->parameter != NULL)
                arguments[count++] = passed->column[i];
        }
        IrValue *call = rewriter->node->callers.items[i];
        ir_set_operands(module, call, arguments, count);
        note_change(node_around(rewriter->graph, call)->function);
    }
    note_change(function);
}

bool improve_parameters(Optimizer *optimizer, const CallGraph *graph, CallNode *node, bool is_final) {
    assert(is_internal(node) && node->callers.count > 0);
    IrFunction *function = node->function;
    uint32_t count = function->parameters.count;
    if (count == 0)
        return false;
    Rewriter rewriter = {
        .optimizer = optimizer, .graph = graph, .node = node, .call_count = node->callers.count, .is_final = is_final};
    bool *all_true = memset(ARENA_ARRAY(optimizer->scratch, bool, rewriter.call_count), true, rewriter.call_count);
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(optimizer->scratch, rewriter.passed,
                  (Passed){function->parameters.items[i], operand_column(&rewriter, node->callers.items, i)});
    if (is_final && rewriter.call_count <= MOST_CALLS_COMPARED)
        pass_wholes(&rewriter, all_true);

    bool has_changed = false;
    for (uint32_t i = 0; i < count; i++) {
        Passed passed = rewriter.passed.items[i];
        rewriter.builder = ir_builder_after(optimizer->module, function, passed.parameter);
        IrValue *replacement = find_replacement(&rewriter, passed, all_true);
        if (replacement == NULL)
            continue;
        ir_replace_uses(passed.parameter, replacement);
        rewriter.passed.items[i].parameter = NULL;
        has_changed = true;
    }
    if (has_changed)
        install_parameters(&rewriter);
    return has_changed;
}
