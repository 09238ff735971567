// Copies of instructions, regions and functions.
#include "ssa/debug.h"

void ir_map_value(IrCloner *cloner, const IrValue *original, IrValue *copy) {
    *map_slot(&cloner->copies, cloner->scratch, pointer_key(original)) = copy;
    if (ir_debug_of(original) != NULL)
        ir_debug_map(cloner, original, copy, false);
}

IrValue *ir_mapped_value(const IrCloner *cloner, IrValue *original) {
    IrValue *copy = map_find(&cloner->copies, pointer_key(original));
    return copy != NULL ? copy : original;
}

// Without operands or uses, and in no region.
static IrValue *clone_bare_value(IrCloner *cloner, const IrValue *original) {
    IrModule *module = cloner->builder->module;
    IrValue *copy = ARENA_NEW(ir_arena_for(module, original->op), IrValue);
    *copy = *original;
    copy->id = module->value_count++;
    copy->operand_count = copy->use_count = copy->walk = 0;
    copy->operands = copy->uses = NULL;
    copy->region = NULL;
    copy->previous = copy->next = NULL;
    if (original->use_count > 0 || cloner->maps_unused)
        *map_slot(&cloner->copies, cloner->scratch, pointer_key(original)) = copy;
    if (module->debug != NULL)
        ir_debug_map(cloner, original, copy, true);
    return copy;
}

static void clone_phis(IrCloner *cloner, IrJoin *copy, const IrJoin *original) {
    FOR_EACH(phi, original->phis) {
        IrValue *phi_copy = clone_bare_value(cloner, *phi);
        phi_copy->join = copy;
        LIST_PUSH(cloner->builder->module->arena, copy->phis, phi_copy);
    }
}

static void clone_range(IrCloner *cloner, const IrValue *first, const IrValue *end);

static IrRegion *clone_region(IrCloner *cloner, const IrRegion *original, IrValue *parent) {
    IrBuilder *builder = cloner->builder;
    IrRegion *copy = ARENA_NEW(builder->module->code_arena, IrRegion);
    copy->parent = parent;
    copy->entry = (IrJoin){.owner = parent, .region = copy};
    copy->is_default = original->is_default;
    FOR_EACH(value, original->case_values)
        LIST_PUSH(builder->module->arena, copy->case_values, *value);
    clone_phis(cloner, &copy->entry, &original->entry);

    IrRegion *outer = builder->region;
    IrValue *before = builder->before;
    ir_move_to_end(builder, copy);
    clone_range(cloner, original->first, NULL);
    builder->region = outer;
    builder->before = before;
    return copy;
}

static IrValue *clone_instruction(IrCloner *cloner, const IrValue *instruction) {
    IrBuilder *builder = cloner->builder;
    IrModule *module = builder->module;
    IrValue *copy = clone_bare_value(cloner, instruction);
    ir_insert_operands(module, copy, 0, NULL, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        ir_set_operand(copy, i, ir_mapped_value(cloner, ir_operand(instruction, i)));

    if (instruction->op == IR_VARIABLE)
        ir_move(copy, builder->function->body, builder->function->body->first);
    else
        ir_move(copy, builder->region, builder->before);

    if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
        copy->control = ARENA_NEW(module->code_arena, IrControl);
        copy->control->results.owner = copy;
        FOR_EACH(region, instruction->control->regions)
            LIST_PUSH(module->arena, copy->control->regions, clone_region(cloner, *region, copy));
        clone_phis(cloner, &copy->control->results, &instruction->control->results);
    }
    return copy;
}

static void clone_range(IrCloner *cloner, const IrValue *first, const IrValue *end) {
    for (const IrValue *instruction = first; instruction != end; instruction = ir_following(instruction))
        clone_instruction(cloner, instruction);
}

IrValue *ir_clone(IrCloner *cloner, const IrValue *instruction) {
    IrValue *copy = clone_instruction(cloner, instruction);
    if (cloner->debug != NULL)
        ir_debug_finish_copies(cloner);
    return copy;
}

void ir_clone_range(IrCloner *cloner, const IrValue *first, const IrValue *end) {
    clone_range(cloner, first, end);
    if (cloner->debug != NULL)
        ir_debug_finish_copies(cloner);
}

IrFunction *ir_clone_function(IrModule *module, Arena *scratch, const IrFunction *function) {
    IrFunction *copy = ir_create_function(module, function->name, function->result_type);
    copy->location = function->location;
    copy->scope = function->scope;
    copy->never_inline = function->never_inline;
    copy->absent_effects = function->absent_effects;

    IrBuilder builder = ir_builder_at_end(module, copy, copy->body);
    IrCloner cloner = {.builder = &builder, .scratch = scratch};
    FOR_EACH(parameter, function->parameters)
        LIST_PUSH(module->arena, copy->parameters, clone_bare_value(&cloner, *parameter));
    ir_clone_range(&cloner, function->body->first, NULL);
    return copy;
}
