// Outlining, at -Os: an expression that recurs becomes a function, which the driver inlines again. This catches what
// macros, copied code and inlined functions repeat.
#include <stdlib.h>

#include "passes/analysis/calls.h"
#include "passes/analysis/decisions.h"
#include "passes/analysis/likeness.h"
#include "passes/outline/outlined.h"
#include "passes/outline/patterns.h"

// A function that saves less is not worth the driver's time.
enum { LEAST_GAIN = 2 };

// By slot.
typedef IrValue **Occurrence;

typedef struct Outliner {
    Optimizer *optimizer;
    const CallGraph *graph;
    ValueTable claims;     // the number of the attempt that took the instruction
    LIST(bool) is_applied; // by that number
} Outliner;

static bool is_taken(const Outliner *outliner, const IrValue *instruction) {
    uint32_t attempt = value_lookup(&outliner->claims, instruction).number;
    return attempt == outliner->is_applied.count || (attempt > 0 && outliner->is_applied.items[attempt - 1]);
}

// Fills the slots that hold the operands of one.
static void fill_operands(const Pattern *pattern, Occurrence occurrence, uint32_t slot) {
    for (uint32_t i = 0; pattern->slots[slot].kind == SLOT_OPERATION && i < occurrence[slot]->operand_count; i++)
        occurrence[pattern->slots[slot].link + i] = ir_operand(occurrence[slot], i);
}

// Fills the occurrence from its root. The search compared hashes, so this also makes sure that it is like the model.
static bool claim(Outliner *outliner, const Pattern *pattern, Occurrence occurrence, Occurrence model) {
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        if (occurrence[slot]->type != model[slot]->type)
            return false;
        if (pattern->slots[slot].kind == SLOT_OPERATION &&
            (is_taken(outliner, occurrence[slot]) || !is_alike(occurrence[slot], model[slot])))
            return false;
        fill_operands(pattern, occurrence, slot);
    }
    // Resources are made anew in the function, and stay for their other users.
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        if (pattern->slots[slot].kind == SLOT_OPERATION && !occurrence[slot]->type->is_opaque)
            value_cell(&outliner->claims, occurrence[slot])->number = outliner->is_applied.count;
    }
    return true;
}

static IrValue *build_slot(IrBuilder *builder, const Pattern *pattern, Occurrence occurrence, IrValue **built,
                           uint32_t slot) {
    PatternSlot description = pattern->slots[slot];
    IrValue *model = occurrence[slot];
    if (description.kind == SLOT_FIXED)
        return model;
    if (built[slot] != NULL)
        return built[slot];
    if (description.kind == SLOT_REPEATED)
        return built[slot] = build_slot(builder, pattern, occurrence, built, description.link);
    for (uint32_t i = 0; i < model->operand_count; i++)
        built[description.link + i] = build_slot(builder, pattern, occurrence, built, description.link + i);
    builder->flags = model->flags;
    builder->location = model->location;
    built[slot] = ir_build_with_literals(builder, model->op, model->type, built + description.link,
                                         model->operand_count, model->literals, model->literal_count);
    built[slot]->callee = model->callee;
    return built[slot];
}

static IrFunction *build_function(IrModule *module, const Pattern *pattern, Occurrence model) {
    IrFunction *function = ir_create_function(module, "outlined", model[0]->type);
    function->location = model[0]->location;
    IrValue *built[MOST_SLOTS] = {0};
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        if (pattern->slots[slot].kind == SLOT_OPEN)
            built[slot] = ir_add_parameter(module, function, model[slot]->type, NULL);
    }
    IrBuilder builder = ir_builder_at_end(module, function, function->body);
    IrValue *result = build_slot(&builder, pattern, model, built, 0);
    builder.flags = 0;
    ir_build(&builder, IR_RETURN, NULL, &result, result->type->kind != IR_TYPE_VOID);
    finish_outlined(function);
    return function;
}

// The root itself becomes the call, since other patterns may have it as an argument.
static void turn_into_call(const Outliner *outliner, const Pattern *pattern, IrValue *call, IrFunction *function) {
    IrValue *occurrence[MOST_SLOTS] = {call}, *arguments[MOST_SLOTS];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        fill_operands(pattern, occurrence, slot);
        if (pattern->slots[slot].kind == SLOT_OPEN)
            arguments[count++] = occurrence[slot];
    }
    note_change(node_around(outliner->graph, call)->function);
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
    IrValue *model[MOST_SLOTS] = {0}, *other[MOST_SLOTS] = {0};
    uint32_t count = 0;
    for (uint32_t at = 0; at < pattern->occurrence_count; at++) {
        Occurrence occurrence = count == 0 ? model : other;
        occurrence[0] = pattern->roots[at];
        if (claim(outliner, pattern, occurrence, model))
            pattern->roots[count++] = occurrence[0];
        else if (!is_still_worthwhile(pattern, count + pattern->occurrence_count - 1 - at))
            return false;
    }
    if (!decide(outliner->optimizer, DECIDE_OUTLINING, model[0]->location, true))
        return false;
    IrFunction *function = build_function(outliner->optimizer->module, pattern, model);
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
    bool has_changed = false;
    Outliner outliner = {optimizer, graph, .claims = {.arena = optimizer->scratch}};
    Patterns patterns = find_patterns(optimizer, graph, LEAST_GAIN);
    if (patterns.count > 1)
        qsort((void *)patterns.items, patterns.count, sizeof(Pattern *), compare_gains);
    FOR_EACH(pattern, patterns)
        has_changed |= outline_pattern(&outliner, *pattern);
    return has_changed;
}
