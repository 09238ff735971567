// Outlining, at -Os: an expression that recurs becomes a function, which the driver inlines again. This catches what
// macros, copied code and inlined functions repeat.
#include <stdlib.h>

#include "passes/analysis/calls.h"
#include "passes/analysis/decisions.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/likeness.h"
#include "passes/outline/patterns.h"

// A function that saves less is not worth the driver's time.
enum { LEAST_GAIN = 2 };

// A node of the graph for each slot.
typedef uint32_t Occurrence[MOST_SLOTS];

typedef struct Outliner {
    Optimizer *optimizer;
    ExpressionGraph graph; // true of all instructions that are not taken
    uint32_t *claims;      // by node: the number of the attempt that took the instruction
    LIST(bool) is_applied; // by that number
} Outliner;

static IrValue *value_in(const Outliner *outliner, const Occurrence occurrence, uint32_t slot) {
    return outliner->graph.nodes.items[occurrence[slot]].value;
}

static bool is_taken(const Outliner *outliner, uint32_t node) {
    uint32_t attempt = outliner->claims[node];
    return attempt == outliner->is_applied.count || (attempt > 0 && outliner->is_applied.items[attempt - 1]);
}

static void fill_occurrence(const Outliner *outliner, const Pattern *pattern, uint32_t root, Occurrence occurrence) {
    occurrence[0] = root;
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        const ExpressionNode *node = &outliner->graph.nodes.items[occurrence[slot]];
        for (uint32_t i = 0; i < pattern->slots[slot].operand_count; i++)
            occurrence[pattern->slots[slot].link + i] = operands_of(&outliner->graph, node)[i];
    }
}

// The search compared hashes.
static bool is_like_model(const Outliner *outliner, const Pattern *pattern, const Occurrence occurrence,
                          const Occurrence model) {
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        const IrValue *one = value_in(outliner, occurrence, slot), *other = value_in(outliner, model, slot);
        if (pattern->slots[slot].kind == SLOT_OPERATION ? !is_alike(one, other) : one->type != other->type)
            return false;
    }
    return true;
}

// Fills the occurrence, and takes its instructions if they are free.
static bool claim(Outliner *outliner, const Pattern *pattern, uint32_t root, Occurrence occurrence,
                  const Occurrence model) {
    if (is_taken(outliner, root))
        return false;
    fill_occurrence(outliner, pattern, root, occurrence);
    for (uint32_t slot = 1; slot < pattern->slot_count; slot++) {
        if (pattern->slots[slot].kind == SLOT_OPERATION && is_taken(outliner, occurrence[slot]))
            return false;
    }
    if (occurrence != model && !is_like_model(outliner, pattern, occurrence, model))
        return false;
    // Resources are made anew in the function, and stay for their other users.
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        if (pattern->slots[slot].kind == SLOT_OPERATION && !outliner->graph.nodes.items[occurrence[slot]].is_opaque)
            outliner->claims[occurrence[slot]] = outliner->is_applied.count;
    }
    return true;
}

static IrValue *build_slot(IrBuilder *builder, const Pattern *pattern, IrValue *const *models, IrValue **built,
                           uint32_t slot) {
    PatternSlot description = pattern->slots[slot];
    IrValue *model = models[slot];
    if (description.kind == SLOT_FIXED)
        return model;
    if (built[slot] != NULL)
        return built[slot];
    if (description.kind == SLOT_REPEATED)
        return built[slot] = build_slot(builder, pattern, models, built, description.link);
    for (uint32_t i = 0; i < model->operand_count; i++)
        built[description.link + i] = build_slot(builder, pattern, models, built, description.link + i);
    builder->flags = model->flags;
    builder->location = model->location;
    built[slot] = ir_build_with_literals(builder, model->op, model->type, built + description.link,
                                         model->operand_count, model->literals, model->literal_count);
    built[slot]->callee = model->callee;
    return built[slot];
}

static IrFunction *build_function(const Outliner *outliner, const Pattern *pattern, const Occurrence model) {
    IrModule *module = outliner->optimizer->module;
    const IrValue *root = value_in(outliner, model, 0);
    IrFunction *function = ir_create_function(module, "outlined", root->type);
    function->location = root->location;
    IrValue *models[MOST_SLOTS] = {0}, *built[MOST_SLOTS] = {0};
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        models[slot] = value_in(outliner, model, slot);
        if (pattern->slots[slot].kind == SLOT_OPEN)
            built[slot] = ir_add_parameter(module, function, models[slot]->type, NULL);
    }
    IrBuilder builder = ir_builder_at_end(module, function, function->body);
    IrValue *result = build_slot(&builder, pattern, models, built, 0);
    builder.flags = 0;
    ir_build(&builder, IR_RETURN, NULL, &result, result->type->kind != IR_TYPE_VOID);
    set_summary(function, visible_effects(function));
    return function;
}

// The root itself becomes the call, since other patterns may have it as an argument.
static void turn_into_call(const Outliner *outliner, const Pattern *pattern, uint32_t root, IrFunction *function) {
    Occurrence occurrence;
    fill_occurrence(outliner, pattern, root, occurrence);
    IrValue *call = value_in(outliner, occurrence, 0), *arguments[MOST_SLOTS];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        if (pattern->slots[slot].kind == SLOT_OPEN)
            arguments[count++] = value_in(outliner, occurrence, slot);
    }
    note_change(outliner->optimizer->module->functions.items[outliner->graph.nodes.items[root].function]);
    call->op = IR_CALL;
    call->callee = function;
    call->flags = 0;
    call->literal_count = 0;
    ir_set_operands(outliner->optimizer->module, call, arguments, count);
}

// One that has lost much to others waits for the next run, where it is ranked anew.
static bool is_still_worthwhile(const Pattern *pattern, uint32_t occurrence_count) {
    int32_t gain = pattern_gain(pattern, occurrence_count);
    return gain >= LEAST_GAIN && 8 * gain >= 7 * pattern_gain(pattern, pattern->occurrence_count);
}

static bool outline_pattern(Outliner *outliner, Pattern *pattern) {
    LIST_PUSH(outliner->optimizer->scratch, outliner->is_applied, false);
    Occurrence model = {0}, other;
    uint32_t count = 0;
    for (uint32_t at = 0; at < pattern->occurrence_count; at++) {
        if (claim(outliner, pattern, pattern->roots[at], count == 0 ? model : other, model))
            pattern->roots[count++] = pattern->roots[at];
        else if (!is_still_worthwhile(pattern, count + pattern->occurrence_count - 1 - at))
            return false;
    }
    if (!decide(outliner->optimizer, DECIDE_OUTLINING, value_in(outliner, model, 0)->location, true))
        return false;
    IrFunction *function = build_function(outliner, pattern, model);
    for (uint32_t at = 0; at < count; at++)
        turn_into_call(outliner, pattern, pattern->roots[at], function);
    LIST_LAST(outliner->is_applied) = true;
    return true;
}

static int compare_gains(const void *left, const void *right) {
    const Pattern *one = *(Pattern *const *)left;
    const Pattern *other = *(Pattern *const *)right;
    int32_t lead = pattern_gain(other, other->occurrence_count) - pattern_gain(one, one->occurrence_count);
    return lead != 0 ? lead : (int32_t)one->order - (int32_t)other->order;
}

bool outline_pass(Optimizer *optimizer, CallGraph *graph) {
    if (optimizer->options->inline_always)
        return false;
    Outliner outliner = {optimizer, .graph = build_expression_graph(optimizer->scratch, optimizer->module)};
    Patterns patterns = find_patterns(optimizer, graph, &outliner.graph, LEAST_GAIN);
    if (patterns.count == 0)
        return false;
    qsort((void *)patterns.items, patterns.count, sizeof(Pattern *), compare_gains);
    outliner.claims = ARENA_ARRAY(optimizer->scratch, uint32_t, outliner.graph.nodes.count);
    bool has_changed = false;
    FOR_EACH(pattern, patterns)
        has_changed |= outline_pattern(&outliner, *pattern);
    return has_changed;
}
