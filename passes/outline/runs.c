// Compares runs, finds the signature of a function that can stand for them, and builds it.
#include "passes/outline/runs.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/decisions.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/operands.h"
#include "passes/analysis/regions.h"
#include "passes/outline/refund.h"

enum { LEAST_GAIN = 4, MOST_PARAMETERS = 24 };

typedef LIST(Run *) Runs;

static IrValue *end_of(const Run *run) {
    return run->last->next;
}

// Chains and resources cannot be passed. A comparison that only the run uses is cheaper to make there, unless the run
// is a sequence: the twin before it may end in that comparison.
static bool is_remade(const Run *run, const IrValue *value) {
    if (value->region == NULL || value->op == IR_VARIABLE)
        return false;
    if (value->type->is_opaque)
        return value->op == IR_CHAIN || value->op == IR_LOAD || value->op == IR_SAMPLED_IMAGE;
    return run->first == run->last && value->use_count == 1 && value->type->kind == IR_TYPE_BOOL &&
           ir_has_trait(value, IR_LANEWISE) && value->uses->user->op == IR_IF;
}

static void describe_outsider(Shape *shape, IrUse *use) {
    Run *run = (Run *)shape;
    IrValue *value = use->value;
    bool can_pass = is_legal_argument(value) && value->op != IR_GLOBAL &&
                    (!ir_is_composite(value->type) || value->type->kind == IR_TYPE_VECTOR);
    if (is_remade(run, value)) {
        add_word(shape, SHAPE_INSIDER);
        describe_instruction(shape, value);
        LIST_PUSH(shape->arena, run->prelude, value);
        run->words += value->use_count == 1 ? cost_of_instruction(value) : 0;
    } else if (ir_is_among(value->op, IR_MODULE_VALUES) &&
               !(can_pass && ir_is_constant(value) && !must_stay_constant(use->user, ir_use_index(use)))) {
        add_word(shape, (uint64_t)value->id << SHAPE_KIND_BITS | SHAPE_FIXED);
    } else {
        shape->is_refused |= !can_pass;
        add_word(shape, (uint64_t)value->type->id << SHAPE_KIND_BITS | SHAPE_OPEN);
        LIST_PUSH(shape->arena, run->slots, use);
    }
}

static bool stays_inside(const Shape *shape, const IrValue *instruction) {
    if (!ir_has_trait(instruction, IR_EXITS))
        return can_be_outlined(instruction);
    return feeds_phis(instruction) && number_in(shape, ir_exit_target(instruction)->owner) != 0;
}

static void note_later_uses(Run *run, IrValue *value) {
    IR_FOR_EACH_USE(use, value) {
        if (number_in(&run->shape, use->user) != 0)
            continue;
        run->shape.is_refused |= value->type->is_opaque;
        LIST_PUSH(run->shape.arena, run->results, value);
        add_word(&run->shape, number_in(&run->shape, value));
        return;
    }
}

// False if no function can hold the run.
static bool survey_run(Arena *scratch, Run *run) {
    run->shape = (Shape){.arena = scratch, .describe_outsider = describe_outsider, .admits = stays_inside};
    for (IrValue *instruction = run->first; instruction != end_of(run); instruction = instruction->next)
        describe_instruction(&run->shape, instruction);
    for (IrValue *instruction = run->first; !run->shape.is_refused && instruction != end_of(run);
         instruction = instruction->next) {
        note_later_uses(run, instruction);
        for (uint32_t i = 0; ir_has_trait(instruction, IR_HAS_REGIONS) && i < instruction->control->results.phis.count;
             i++)
            note_later_uses(run, instruction->control->results.phis.items[i]);
    }
    return !run->shape.is_refused;
}

// ---- Replacing them

static IrValue *slot_value(const Run *run, uint32_t slot) {
    return run->slots.items[slot]->value;
}

static bool slots_agree(const Runs *runs, uint32_t one, uint32_t other) {
    FOR_EACH(run, *runs) {
        if (slot_value(*run, one) != slot_value(*run, other))
            return false;
    }
    return true;
}

static bool is_one_constant(const Runs *runs, uint32_t slot) {
    FOR_EACH(run, *runs) {
        if (!ir_is_constant(slot_value(*run, slot)) || slot_value(*run, slot) != slot_value(runs->items[0], slot))
            return false;
    }
    return true;
}

typedef struct Signature {
    uint32_t count;
    uint32_t slots[MOST_PARAMETERS]; // one that each parameter fills
    uint32_t *parameters;            // by slot; MOST_PARAMETERS where it keeps its constant
} Signature;

// SPIR-V lets a driver assume that two pointer parameters do not alias.
static bool may_alias(const Runs *runs, const Signature *signature, uint32_t slot) {
    FOR_EACH(run, *runs) {
        for (uint32_t i = 0; slot_value(*run, slot)->type->is_opaque && i < signature->count; i++) {
            if (slot_value(*run, slot) == slot_value(*run, signature->slots[i]))
                return true;
        }
    }
    return false;
}

static bool find_signature(Arena *scratch, const Runs *runs, Signature *signature) {
    uint32_t slot_count = runs->items[0]->slots.count;
    *signature = (Signature){.parameters = ARENA_ARRAY(scratch, uint32_t, slot_count)};
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        uint32_t parameter = is_one_constant(runs, slot) ? MOST_PARAMETERS : 0;
        while (parameter < signature->count && !slots_agree(runs, slot, signature->slots[parameter]))
            parameter++;
        if (parameter == signature->count) {
            if (parameter + 1 == MOST_PARAMETERS || may_alias(runs, signature, slot))
                return false;
            signature->slots[signature->count++] = slot;
        }
        signature->parameters[slot] = parameter;
    }
    return true;
}

static bool pays(Arena *scratch, const CallGraph *graph, const Runs *runs, const Signature *signature) {
    const Run *model = runs->items[0];
    uint32_t now = 0, then = COST_FUNCTION + 2 + signature->count * COST_PARAMETER;
    for (const IrValue *instruction = model->first; instruction != end_of(model); instruction = instruction->next) {
        then += cost_of_tree(instruction);
        now += (uint32_t)refund_for(scratch, graph, instruction, runs->count);
    }
    FOR_EACH(value, model->prelude)
        then += cost_of_instruction(*value);
    // Several results travel in a struct, which has a type, is constructed, and is taken apart after each call.
    uint32_t members = model->results.count > 1 ? model->results.count : 0;
    then += members > 0 ? 2 * cost_of_operation(IR_CONSTRUCT, members) : 0;
    FOR_EACH(run, *runs) {
        then += members * cost_of_operation(IR_EXTRACT, 2);
        now += (*run)->words;
        then += COST_CALL + signature->count;
    }
    return then + LEAST_GAIN <= now;
}

static const IrType *result_type_of(Optimizer *optimizer, const Run *run) {
    if (run->results.count < 2)
        return run->results.count == 1 ? run->results.items[0]->type : ir_void_type(optimizer->module);
    const IrType **members = ARENA_ARRAY(optimizer->scratch, const IrType *, run->results.count);
    for (uint32_t i = 0; i < run->results.count; i++)
        members[i] = run->results.items[i]->type;
    return ir_struct_type(optimizer->module, members, run->results.count);
}

static IrFunction *build_function(Optimizer *optimizer, const Run *model, const Signature *signature) {
    IrModule *module = optimizer->module;
    IrFunction *function = ir_create_function(module, "outlined", result_type_of(optimizer, model));
    function->location = model->first->location;
    for (uint32_t i = 0; i < signature->count; i++)
        ir_add_parameter(module, function, slot_value(model, signature->slots[i])->type, NULL);
    IrBuilder builder = ir_builder_at_end(module, function, function->body);
    IrCloner cloner = {.builder = &builder, .scratch = optimizer->scratch, .maps_unused = true};
    FOR_EACH(value, model->prelude)
        ir_clone(&cloner, *value);
    ir_clone_range(&cloner, model->first, end_of(model));
    for (uint32_t slot = 0; slot < model->slots.count; slot++) {
        const IrUse *use = model->slots.items[slot];
        if (signature->parameters[slot] < signature->count)
            ir_set_operand(ir_mapped_value(&cloner, use->user), ir_use_index(use),
                           function->parameters.items[signature->parameters[slot]]);
    }
    uint32_t count = model->results.count;
    IrValue **results = ARENA_ARRAY(optimizer->scratch, IrValue *, count);
    for (uint32_t i = 0; i < count; i++)
        results[i] = ir_mapped_value(&cloner, model->results.items[i]);
    if (count > 1)
        results[0] = ir_build_construct(&builder, function->result_type, results, count);
    ir_build(&builder, IR_RETURN, NULL, results, count > 0);
    set_summary(function, visible_effects(function));
    return function;
}

static void replace_by_call(Optimizer *optimizer, IrFunction *caller, const Run *run, const Signature *signature,
                            IrFunction *function) {
    IrValue *arguments[MOST_PARAMETERS];
    for (uint32_t i = 0; i < signature->count; i++)
        arguments[i] = slot_value(run, signature->slots[i]);
    IrBuilder builder = ir_builder_before(optimizer->module, caller, run->first);
    builder.flags = 0;
    IrValue *call = ir_build_call(&builder, function, arguments);
    builder.site = NULL; // it tells what memory held before the run
    for (uint32_t i = 0; i < run->results.count; i++)
        ir_replace_uses(run->results.items[i], run->results.count == 1 ? call : ir_build_extract(&builder, call, i));
    const IrValue *end = end_of(run);
    for (IrValue *next = run->first, *removed = NULL; next != end; ir_remove(removed)) {
        removed = next;
        next = next->next;
    }
    note_change(caller);
}

static bool outline_alike(Optimizer *optimizer, const CallGraph *graph, const Runs *runs) {
    Signature signature;
    if (runs->count < 2 || !find_signature(optimizer->scratch, runs, &signature) ||
        !pays(optimizer->scratch, graph, runs, &signature) ||
        !decide(optimizer, DECIDE_OUTLINING, runs->items[0]->first->location, true))
        return false;
    IrFunction *function = build_function(optimizer, runs->items[0], &signature);
    FOR_EACH(run, *runs)
        replace_by_call(optimizer, node_around(graph, (*run)->first)->function, *run, &signature, function);
    return true;
}

static bool outline_by_shapes(Optimizer *optimizer, const CallGraph *graph, Run *first) {
    enum { MOST_SHAPES = 8 };
    Runs groups[MOST_SHAPES] = {0};
    for (Run *run = first; run != NULL; run = run->twin) {
        // A larger run may have taken this one away.
        if (run->first->region == NULL || run->last->region == NULL)
            continue;
        if (!survey_run(optimizer->scratch, run))
            continue;
        Runs *group = groups;
        while (group < groups + MOST_SHAPES && group->count > 0 && !is_same_shape(&group->items[0]->shape, &run->shape))
            group++;
        if (group < groups + MOST_SHAPES)
            LIST_PUSH(optimizer->scratch, *group, run);
    }
    bool has_changed = false;
    for (uint32_t i = 0; i < MOST_SHAPES; i++)
        has_changed |= outline_alike(optimizer, graph, &groups[i]);
    return has_changed;
}

// A survey takes over a kilobyte, and a large module has many thousands.
bool outline_twins(Optimizer *optimizer, const CallGraph *graph, Run *first) {
    Optimizer inner = *optimizer;
    inner.scratch = optimizer->function_scratch;
    bool has_changed = outline_by_shapes(&inner, graph, first);
    arena_reset(inner.scratch);
    return has_changed;
}
