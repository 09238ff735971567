// Drops the members that nothing reads from the structs in variables that stay in memory, such as groupshared ones and
// arrays with a varying index. A struct that is left with one member becomes that member.
#include "passes/edit/chains.h"

// All the elements of an array are one part.
typedef struct Part {
    const IrType *type, *trimmed;
    struct Part *parts; // NULL until an access goes into it
    bool is_read, is_needed_whole;
    uint32_t kept_count;
    uint32_t new_index;
} Part;

static Part *inner_part(Arena *scratch, Part *whole, uint32_t index) {
    bool is_struct = whole->type->kind == IR_TYPE_STRUCT;
    uint32_t count = is_struct ? whole->type->count : 1;
    if (whole->parts == NULL) {
        whole->parts = ARENA_ARRAY(scratch, Part, count);
        for (uint32_t part = 0; part < count; part++)
            whole->parts[part].type = whole->parts[part].trimmed = ir_part_type(whole->type, part);
    }
    return &whole->parts[is_struct ? index : 0];
}

// A stored struct is taken apart, but an array only if it is a constant.
static bool can_trim_store(const IrUse *use) {
    const IrValue *value = is_store_to(use) ? ir_operand(use->user, 1) : NULL;
    return value != NULL && (ir_is_constant(value) || !type_holds(value->type, IR_TYPE_ARRAY));
}

static void note_use(Arena *scratch, Part *part, const IrValue *pointer, const IrUse *use) {
    if (can_trim_store(use))
        return;
    for (uint32_t step = 1; pointer->op == IR_CHAIN && step < pointer->operand_count && ir_is_aggregate(part->type);
         step++) {
        part->is_read = true;
        part = inner_part(scratch, part, constant_index(ir_operand(pointer, step)));
    }
    part->is_read = part->is_needed_whole = true;
}

static void plan_type(Optimizer *optimizer, Part *part) {
    if (part->is_needed_whole)
        return;
    if (part->type->kind == IR_TYPE_ARRAY) {
        plan_type(optimizer, part->parts);
        part->trimmed = ir_array_type(optimizer->module, part->parts->trimmed, part->type->count);
        return;
    }
    const IrType **kept = ARENA_ARRAY(optimizer->scratch, const IrType *, part->type->count);
    for (Part *member = part->parts; member != part->parts + part->type->count; member++) {
        if (!member->is_read)
            continue;
        plan_type(optimizer, member);
        member->new_index = part->kept_count;
        kept[part->kept_count++] = member->trimmed;
    }
    part->trimmed = part->kept_count == 1 ? kept[0] : ir_struct_type(optimizer->module, kept, part->kept_count);
}

static IrValue *trim_value(IrBuilder *builder, Arena *scratch, const Part *part, IrValue *value) {
    if (part->trimmed == part->type)
        return value;
    if (value->op == IR_CONSTANT_NULL || value->op == IR_UNDEFINED)
        return ir_constant_zero(builder->module, part->trimmed);
    bool is_struct = part->type->kind == IR_TYPE_STRUCT;
    IrValue **parts = ARENA_ARRAY(scratch, IrValue *, part->type->count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < part->type->count; index++) {
        const Part *inner = &part->parts[is_struct ? index : 0];
        if (inner->is_read)
            parts[count++] = trim_value(builder, scratch, inner, ir_build_extract(builder, value, index));
    }
    return is_struct && count == 1 ? parts[0] : ir_build_construct(builder, part->trimmed, parts, count);
}

// A NULL part is one that nothing reads.
static void trim_stores(Optimizer *optimizer, const Part *part, const IrValue *pointer) {
    IR_FOR_EACH_USE(use, pointer) {
        IrValue *store = use->user;
        if (!is_store_to(use))
            continue;
        IrBuilder builder = ir_builder_before(optimizer->module, NULL, store);
        if (part != NULL)
            ir_set_operand(store, 1, trim_value(&builder, optimizer->scratch, part, ir_operand(store, 1)));
        else
            ir_remove(store);
    }
}

static void trim_chain(Optimizer *optimizer, const Part *part, IrValue *chain) {
    IrModule *module = optimizer->module;
    IrValue **operands = ir_operand_values(optimizer->scratch, chain);
    uint32_t count = 1, step = 1;
    for (; step < chain->operand_count && part->is_read && !part->is_needed_whole; step++) {
        const Part *whole = part;
        bool is_struct = whole->type->kind == IR_TYPE_STRUCT;
        part = &whole->parts[is_struct ? constant_index(operands[step]) : 0];
        if (!is_struct || whole->kept_count > 1)
            operands[count++] = is_struct ? ir_constant_int32(module, part->new_index) : operands[step];
    }
    if (!part->is_read) {
        trim_stores(optimizer, NULL, chain);
        ir_remove(chain);
        return;
    }
    if (step == chain->operand_count) {
        trim_stores(optimizer, part, chain);
        chain->type = ir_pointer_type(module, chain->type->storage, part->trimmed);
    }
    while (step < chain->operand_count)
        operands[count++] = operands[step++];
    if (count == 1)
        ir_replace(chain, operands[0]);
    else
        ir_set_operands(module, chain, operands, count);
}

static bool trim_variable(Optimizer *optimizer, IrValue *variable) {
    const IrType *type = variable->type->element;
    if (!type_holds(type, IR_TYPE_STRUCT) || type->value != type || type->is_opaque)
        return false;
    Part whole = {.type = type, .trimmed = type};
    IrValueList chains = {0};
    IR_FOR_EACH_USE(use, variable) {
        if (use->user->op != IR_CHAIN) {
            note_use(optimizer->scratch, &whole, variable, use);
            continue;
        }
        LIST_PUSH(optimizer->scratch, chains, use->user);
        IR_FOR_EACH_USE(chain_use, use->user)
            note_use(optimizer->scratch, &whole, use->user, chain_use);
    }
    if (whole.is_read)
        plan_type(optimizer, &whole);
    if (whole.trimmed == type)
        return false;
    trim_stores(optimizer, &whole, variable);
    FOR_EACH(chain, chains)
        trim_chain(optimizer, &whole, *chain);
    if (variable->operand_count > 0)
        ir_set_operand(
            variable, 0,
            trim_value(&(IrBuilder){.module = optimizer->module}, optimizer->scratch, &whole, ir_operand(variable, 0)));
    variable->type = ir_pointer_type(optimizer->module, variable->type->storage, whole.trimmed);
    return true;
}

bool trim_variables_pass(Optimizer *optimizer) {
    bool has_changed = false;
    FOR_EACH(global, optimizer->module->globals) {
        IrValue *variable = (*global)->value;
        SpvStorageClass storage = variable->type->storage;
        if (variable->op == IR_GLOBAL && (storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup))
            has_changed |= trim_variable(optimizer, variable);
    }
    FOR_EACH(function, optimizer->module->functions) {
        for (IrValue *variable = (*function)->body->first; variable->op == IR_VARIABLE; variable = variable->next)
            has_changed |= trim_variable(optimizer, variable);
    }
    return has_changed;
}
