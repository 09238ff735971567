// Creates modules and what they own, and walks regions.
#include "ssa/ir.h"

#include "base/limits.h"

IrModule *ir_create_module(Context *context) {
    IrModule *module = ARENA_NEW(context->arena, IrModule);
    module->context = context;
    module->arena = context->arena;
    module->code_arena = context_create_arena(context);
    module->void_type = ir_intern_type(module, &(IrType){.kind = IR_TYPE_VOID});
    module->bool_type = ir_intern_type(module, &(IrType){.kind = IR_TYPE_BOOL});
    return module;
}

void ir_count_growth(IrModule *module, uint32_t operand_count, SourceLocation location) {
    if (module->value_count > LIMIT_INSTRUCTIONS)
        report_fatal(module->context, location, "the code grows past the limit of %d instructions", LIMIT_INSTRUCTIONS);
    module->operand_count += operand_count;
    if (module->operand_count > LIMIT_OPERANDS)
        report_fatal(module->context, location, "the code grows past the limit of %d operands", LIMIT_OPERANDS);
}

IrValue *ir_create_value(IrModule *module, IrOp op, const IrType *type, IrValue *const *operands, uint32_t count) {
    IrValue *value = arena_allocate(ir_arena_for(module, op), sizeof(IrValue) + count * sizeof(IrUse));
    value->op = op;
    value->id = module->value_count++;
    module->operand_count += count;
    value->type = type;
    value->operand_count = count;
    value->operands = (IrUse *)(value + 1);
    for (uint32_t index = 0; index < count; index++) {
        IrValue *operand = operands[index];
        IrUse *use = &value->operands[index];
        *use = (IrUse){.value = operand, .user = value, .next = operand->uses, .link = &operand->uses};
        if (use->next != NULL)
            use->next->link = &use->next;
        operand->uses = use;
        operand->use_count++;
    }
    return value;
}

IrFunction *ir_create_function(IrModule *module, const char *name, const IrType *result_type) {
    IrFunction *function = ARENA_NEW(module->arena, IrFunction);
    function->name = name;
    function->id = module->function_count++;
    function->result_type = result_type != NULL ? result_type : module->void_type;
    function->body = ARENA_NEW(module->arena, IrRegion);
    function->body->function = function;
    function->body->entry.region = function->body;
    LIST_PUSH(module->arena, module->functions, function);
    return function;
}

IrValue *ir_add_parameter(IrModule *module, IrFunction *function, const IrType *type, const char *name) {
    IrValue *parameter = ir_create_value(module, IR_PARAMETER, type, NULL, 0);
    parameter->text = name;
    LIST_PUSH(module->arena, function->parameters, parameter);
    return parameter;
}

static IrGlobal *add_global(IrModule *module, const char *name, IrOp op, const IrType *type, IrValue *initializer) {
    IrGlobal *global = ARENA_NEW(module->arena, IrGlobal);
    global->name = name;
    global->value = ir_create_value(module, op, type, &initializer, initializer != NULL);
    global->value->global = global;
    LIST_PUSH(module->arena, module->globals, global);
    return global;
}

IrGlobal *ir_create_global(IrModule *module, const char *name, SpvStorageClass storage, const IrType *type,
                           IrValue *initializer) {
    return add_global(module, name, IR_GLOBAL, ir_pointer_type(module, storage, type), initializer);
}

IrGlobal *ir_create_specialization_constant(IrModule *module, const char *name, IrValue *default_value) {
    return add_global(module, name, IR_SPECIALIZATION_CONSTANT, default_value->type, default_value);
}

IrEntryPoint *ir_add_entry_point(IrModule *module, const char *name, SpvExecutionModel model, IrFunction *function) {
    IrEntryPoint *entry = ARENA_NEW(module->arena, IrEntryPoint);
    *entry = (IrEntryPoint){.name = name, .model = model, .function = function};
    LIST_PUSH(module->arena, module->entry_points, entry);
    return entry;
}

const IrExecutionMode *ir_find_execution_mode(const IrEntryPoint *entry, SpvExecutionMode mode) {
    FOR_EACH(present, entry->modes) {
        if (present->mode == mode)
            return present;
    }
    return NULL;
}

void ir_add_execution_mode(IrModule *module, IrEntryPoint *entry, SpvExecutionMode mode, const uint32_t *literals,
                           uint32_t count) {
    if (ir_find_execution_mode(entry, mode) != NULL)
        return;
    IrExecutionMode added = {.mode = mode};
    for (uint32_t index = 0; index < count; index++)
        LIST_PUSH(module->arena, added.literals, literals[index]);
    LIST_PUSH(module->arena, entry->modes, added);
}

void ir_link_controls(IrRegion *region) {
    IrValue **link = &region->first_control;
    IR_FOR_EACH(instruction, region) {
        if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
            *link = instruction;
            link = &instruction->control->next_control;
        }
    }
    *link = NULL;
    region->knows_controls = true;
}

static IrValue *first_instruction_from(const IrValue *control, uint32_t region_index) {
    for (uint32_t index = region_index; index < control->control->regions.count; index++) {
        if (ir_region(control, index)->first != NULL)
            return ir_region(control, index)->first;
    }
    return NULL;
}

uint32_t ir_region_index(const IrRegion *region) {
    const IrControl *control = region->parent->control;
    if (region->last_index >= control->regions.count || control->regions.items[region->last_index] != region) {
        for (uint32_t index = 0; index < control->regions.count; index++)
            control->regions.items[index]->last_index = index;
    }
    return region->last_index;
}

IrValue *ir_next_across_regions(const IrValue *instruction, const IrRegion *root) {
    IrValue *nested = ir_has_trait(instruction, IR_HAS_REGIONS) ? first_instruction_from(instruction, 0) : NULL;
    if (nested != NULL)
        return nested;
    while (instruction->next == NULL) {
        const IrRegion *region = instruction->region;
        if (region == root)
            return NULL;
        instruction = region->parent;
        uint32_t index = instruction->op == IR_SWITCH ? ir_region_index(region) : region != ir_region(instruction, 0);
        IrValue *sibling = first_instruction_from(instruction, index + 1);
        if (sibling != NULL)
            return sibling;
    }
    return instruction->next;
}
