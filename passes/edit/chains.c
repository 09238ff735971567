// Merges and retypes chains, and translates between chains and extracts.
#include "passes/edit/chains.h"
#include "ssa/debug.h"

bool merge_chain(Optimizer *optimizer, IrValue *chain) {
    IrValue *base = ir_operand(chain, 0);
    if (base->op != IR_CHAIN)
        return false;
    ir_remove_operands(chain, 0, 1);
    ir_insert_operands(optimizer->module, chain, 0, ir_operand_values(optimizer->scratch, base), base->operand_count);
    chain->flags |= base->flags & IR_NON_UNIFORM;
    return true;
}

void retype_chain(IrModule *module, IrValue *chain) {
    const IrType *base = ir_operand(chain, 0)->type;
    const IrType *part = base->element;
    for (uint32_t i = 1; i < chain->operand_count; i++)
        part = ir_part_type(part, constant_index(ir_operand(chain, i)));
    chain->type = ir_pointer_type(module, base->storage, part);
    IR_FOR_EACH_USE(use, chain) {
        if (use->user->op == IR_CHAIN)
            retype_chain(module, use->user);
    }
}

void redirect_pointer(Optimizer *optimizer, IrValue *old, IrValue *pointer) {
    while (old->uses != NULL) {
        IrValue *user = old->uses->user;
        ir_set_use(old->uses, pointer);
        if (user->op != IR_CHAIN)
            continue;
        if (old->type != pointer->type)
            retype_chain(optimizer->module, user);
        merge_chain(optimizer, user);
    }
    ir_replace_uses(old, pointer); // for the debug information, which alone still names it
}

void remove_with_users(IrValue *instruction) {
    while (instruction->uses != NULL)
        remove_with_users(instruction->uses->user);
    ir_remove(instruction);
}

// An index past the end can only be in code that never runs, or whose result is undefined.
static bool is_past_end(const IrType *type, uint32_t index) {
    return index >= type->count && type->count > 0;
}

IrValue *build_part(IrBuilder *builder, IrValue *whole, const IrValue *chain, uint32_t first) {
    for (uint32_t i = first; i < chain->operand_count; i++) {
        const IrType *type = whole->type;
        uint32_t index = constant_index(ir_operand(chain, i));
        if (index == UINT32_MAX || type->count == 0)
            whole = IR_BUILD(builder, IR_EXTRACT_DYNAMIC, type->element, whole, ir_operand(chain, i));
        else if (is_past_end(type, index))
            whole = ir_undefined(builder->module, type->element);
        else
            whole = ir_build_extract(builder, whole, index);
    }
    return whole;
}

IrValue *build_with_part(IrBuilder *builder, IrValue *whole, const IrValue *chain, uint32_t first, IrValue *part) {
    if (first == chain->operand_count)
        return part;
    uint32_t index = constant_index(ir_operand(chain, first));
    if (index == UINT32_MAX)
        return IR_BUILD(builder, IR_INSERT_DYNAMIC, whole->type, whole, part, ir_operand(chain, first));
    if (is_past_end(whole->type, index))
        return whole;
    if (first + 1 < chain->operand_count)
        part = build_with_part(builder, ir_build_extract(builder, whole, index), chain, first + 1, part);
    return ir_build_insert(builder, whole, index, part);
}

IrValue *load_instead_of_extract(IrBuilder *builder, IrValue *extract, IrValue *pointer) {
    builder->flags |= extract->flags & IR_NON_UNIFORM;
    if (extract->op == IR_EXTRACT_DYNAMIC)
        pointer = ir_build_chain(builder, pointer, ir_operand(extract, 1));
    for (uint32_t i = 0; i < extract->literal_count; i++)
        pointer = ir_build_chain(builder, pointer, ir_constant_int32(builder->module, extract->literals[i]));
    IrValue *load = ir_build_load(builder, pointer);
    ir_debug_narrow(extract, load);
    ir_replace(extract, load);
    return load;
}
