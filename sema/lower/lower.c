// Lowers what each entry point reaches, one function at a time from a queue, so that call depth costs no stack.
#include "sema/lower/lower.h"

#include <stdlib.h>

#include "base/limits.h"
#include "sema/lower/core.h"
#include "sema/lower/debug.h"
#include "sema/lower/interface/interface.h"
#include "ssa/edit.h"

static void begin_reach(Lowering *lowering, const Function *function, Stage stage) {
    lowering->entry = NULL;
    lowering->entry_function = function;
    lowering->stage = stage;
    lowering->reach = ARENA_NEW(lowering->arena, struct Reach);
    lowering->frame = ARENA_NEW(lowering->arena, struct Frame);
}

void begin_entry_point(Lowering *lowering, const Function *function, Stage stage, SpvExecutionModel model,
                       const char *name) {
    IrModule *module = lowering->module;
    begin_reach(lowering, function, stage);
    IrFunction *wrapper = ir_create_function(module, name, ir_void_type(module));
    lowering->entry = ir_add_entry_point(module, name, model, wrapper);
    lowering->builder = ir_builder_at_end(module, wrapper, wrapper->body);
    lowering->builder.location = wrapper->location = function->location;
    begin_function_description(lowering, function->name->text, NULL);
}

void initialize_statics(Lowering *lowering) {
    IrValue *nothing = ir_constant_bool(lowering->module, false);
    lowering->reach->anchor = IR_BUILD(&lowering->builder, IR_MARK, nothing->type, nothing);
    start_statics_with_effects(lowering);
}

// Peels off the functions that nothing calls any more. What remains is called from a cycle.
static void refuse_recursion(Lowering *lowering) {
    struct Reach *reach = lowering->reach;
    LIST(Instance *) peeled = {0};
    FOR_EACH(instance, reach->instances) {
        if ((*instance)->caller_count == 0)
            LIST_PUSH(lowering->arena, peeled, *instance);
    }
    for (uint32_t i = 0; i < peeled.count; i++) {
        const Instance *caller = peeled.items[i];
        if (caller->depth > LIMIT_CALL_DEPTH)
            report_fatal(lowering->context, caller->function->location, "calls are nested deeper than the limit of %d",
                         LIMIT_CALL_DEPTH);
        FOR_EACH(callee, caller->callees) {
            (*callee)->depth = caller->depth + 1; // no later caller is less deep
            if (--(*callee)->caller_count == 0)
                LIST_PUSH(lowering->arena, peeled, *callee);
        }
    }
    // Instances are listed in the order in which calls find them, so the first that remains lies on a cycle.
    FOR_EACH(instance, reach->instances) {
        if ((*instance)->caller_count > 0) {
            const Function *function = (*instance)->function;
            report_error(lowering->context, function->location,
                         "recursive functions are not allowed: '%s' calls itself", function->name->text);
            return;
        }
    }
}

static void lower_reached(Lowering *lowering) {
    struct Reach *reach = lowering->reach;
    uint32_t instances_done = 0, initializers_done = 0;
    while (instances_done < reach->instances.count || initializers_done < reach->initializers.count) {
        if (instances_done < reach->instances.count) {
            lower_instance(lowering, reach->instances.items[instances_done++]);
        } else {
            IrFunction *function = lower_initializer(lowering, reach->initializers.items[initializers_done].variable);
            reach->initializers.items[initializers_done++].function = function;
        }
    }
    refuse_recursion(lowering);
}

static int compare_declaration_order(const void *left, const void *right) {
    uint32_t one = ((const Initializer *)left)->variable->order, other = ((const Initializer *)right)->variable->order;
    return (one > other) - (one < other);
}

void finish_entry_point(Lowering *lowering) {
    struct Reach *reach = lowering->reach;
    close_region(lowering, IR_RETURN);
    finish_function_description(lowering);
    lower_reached(lowering);
    if (reach->anchor == NULL)
        return;
    if (reach->initializers.count > 1)
        qsort(reach->initializers.items, reach->initializers.count, sizeof(Initializer), compare_declaration_order);
    IrBuilder builder = ir_builder_before(lowering->module, lowering->entry->function, reach->anchor);
    FOR_EACH(initializer, reach->initializers) {
        if (initializer->function != NULL)
            ir_build_call(&builder, initializer->function, NULL);
    }
    ir_remove(reach->anchor);
}

void lower_exported_function(Lowering *lowering, const Function *function) {
    begin_reach(lowering, function, STAGE_LIBRARY);
    exported_instance(lowering, function)->lowered->is_exported = true;
    lower_reached(lowering);
    FOR_EACH(initializer, lowering->reach->initializers) {
        if (initializer->function != NULL)
            report_error(lowering->context, initializer->variable->location,
                         "a static that an exported function uses must have a constant initializer");
    }
}

IrModule *lower_program(Context *context, Program *program) {
    Lowering lowering = {.context = context,
                         .arena = context->arena,
                         .options = context->options,
                         .program = program,
                         .module = ir_create_module(context)};
    lowering.builder.module = lowering.module;
    lowering.module->inline_spirv = program->inline_spirv;
    start_describing(&lowering);
    lower_interface(&lowering);
    return lowering.module;
}
