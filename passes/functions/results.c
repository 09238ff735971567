// Trims a function's result. With `inout` structs turned into results, most of a result is often unused or is an
// argument handed back; only what remains is returned, as one flat struct.
#include "passes/edit/chains.h"
#include "passes/functions/signatures.h"

enum { MOST_LEAVES = 256 };

typedef enum Fate { FATE_UNUSED, FATE_KNOWN, FATE_RETURNED, FATE_SPLIT } Fate;

// The result, or a member of it at any depth.
typedef struct Part {
    const IrType *type;
    bool is_used_whole;
    struct Part *members; // NULL until one of them is looked at
    Fate fate;
    IrValue *known; // a constant, a parameter, or a part of one
    uint32_t index; // in the new result
} Part;

typedef struct Trimmer {
    Optimizer *optimizer;
    IrValueList returns;
    LIST(const IrType *) leaves;
} Trimmer;

static Part *member_of(Arena *scratch, Part *part, uint32_t index) {
    if (part->members == NULL) {
        part->members = ARENA_ARRAY(scratch, Part, part->type->count);
        for (uint32_t i = 0; i < part->type->count; i++)
            part->members[i].type = part->type->members[i].type;
    }
    return &part->members[index];
}

static void note_uses(Arena *scratch, Part *part, const IrValue *value) {
    IR_FOR_EACH_USE(use, value) {
        const IrValue *user = use->user;
        Part *inner = part;
        uint32_t depth = 0;
        for (; user->op == IR_EXTRACT && depth < user->literal_count && inner->type->kind == IR_TYPE_STRUCT; depth++)
            inner = member_of(scratch, inner, user->literals[depth]);
        if (depth > 0 && depth == user->literal_count)
            note_uses(scratch, inner, user);
        else
            inner->is_used_whole = true;
    }
}

// A member that can be had without a new instruction; otherwise NULL.
static IrValue *peek_member(IrModule *module, const IrValue *whole, uint32_t index) {
    while (whole != NULL && whole->op == IR_INSERT && whole->literals[0] != index)
        whole = ir_operand(whole, 1);
    if (whole == NULL)
        return NULL;
    if (whole->op == IR_INSERT)
        return whole->literal_count == 1 ? ir_operand(whole, 0) : NULL;
    if (whole->op == IR_CONSTRUCT)
        return ir_operand(whole, index);
    return ir_is_constant(whole) ? ir_constant_part(module, whole, index) : NULL;
}

static bool is_known_to_caller(const IrValue *value) {
    while (value->op == IR_EXTRACT)
        value = ir_operand(value, 0);
    return value->region == NULL && value->op != IR_PHI;
}

static IrValue *find_known(const Trimmer *trimmer, IrValue *const *returned) {
    IrValue *only = returned[0];
    for (uint32_t i = 0; i < trimmer->returns.count; i++) {
        if (returned[i] == NULL || (returned[i] != only && returned[i]->op != IR_UNDEFINED && only->op != IR_UNDEFINED))
            return NULL;
        only = only->op == IR_UNDEFINED ? returned[i] : only;
    }
    return is_known_to_caller(only) ? only : NULL;
}

static bool is_built_here(const Trimmer *trimmer, IrValue *const *returned) {
    for (uint32_t i = 0; i < trimmer->returns.count; i++) {
        const IrValue *value = returned[i];
        if (value == NULL || (value->op != IR_CONSTRUCT && value->op != IR_INSERT && !ir_is_constant(value)))
            return false;
    }
    return true;
}

static void decide(Trimmer *trimmer, Part *part, IrValue *const *returned, bool is_needed);

// Returns how many members need not be returned.
static uint32_t decide_members(Trimmer *trimmer, Part *part, IrValue *const *returned, bool is_needed) {
    Arena *scratch = trimmer->optimizer->scratch;
    IrValue **members = ARENA_ARRAY(scratch, IrValue *, trimmer->returns.count);
    uint32_t dropped = 0;
    for (uint32_t index = 0; index < part->type->count; index++) {
        for (uint32_t i = 0; i < trimmer->returns.count; i++)
            members[i] = peek_member(trimmer->optimizer->module, returned[i], index);
        Part *member = member_of(scratch, part, index);
        decide(trimmer, member, members, is_needed);
        dropped += member->fate == FATE_UNUSED || member->fate == FATE_KNOWN;
    }
    return dropped;
}

static void decide(Trimmer *trimmer, Part *part, IrValue *const *returned, bool is_needed) {
    is_needed |= part->is_used_whole;
    if (!is_needed && part->members == NULL)
        return;
    part->known = find_known(trimmer, returned);
    part->fate = part->known != NULL ? FATE_KNOWN : FATE_SPLIT;
    if (part->known != NULL)
        return;
    uint32_t first = trimmer->leaves.count;
    if (part->type->kind == IR_TYPE_STRUCT && first + part->type->count < MOST_LEAVES) {
        bool drops_most = 2 * decide_members(trimmer, part, returned, is_needed) > part->type->count;
        if (drops_most || part->type->is_opaque || (!is_needed && is_built_here(trimmer, returned)))
            return;
    }
    trimmer->leaves.count = part->index = first;
    part->fate = FATE_RETURNED;
    LIST_PUSH(trimmer->optimizer->scratch, trimmer->leaves, part->type);
}

static void gather_leaves(IrBuilder *builder, const Part *part, IrValue *value, IrValue **leaves) {
    if (part->fate == FATE_RETURNED)
        leaves[part->index] = value;
    for (uint32_t i = 0; part->fate == FATE_SPLIT && i < part->type->count; i++) {
        if (part->members[i].fate >= FATE_RETURNED)
            gather_leaves(builder, &part->members[i], ir_build_extract(builder, value, i), leaves);
    }
}

static IrValue *copy_known(IrCloner *cloner, IrValue *known) {
    if (known->op != IR_EXTRACT)
        return ir_mapped_value(cloner, known);
    IrValue *whole = copy_known(cloner, ir_operand(known, 0));
    for (uint32_t i = 0; i < known->literal_count; i++)
        whole = ir_build_extract(cloner->builder, whole, known->literals[i]);
    return whole;
}

static IrValue *rebuild(const Trimmer *trimmer, IrCloner *cloner, const Part *part, IrValue *call) {
    if (part->fate == FATE_UNUSED)
        return ir_undefined(trimmer->optimizer->module, part->type);
    if (part->fate == FATE_KNOWN)
        return copy_known(cloner, part->known);
    if (part->fate == FATE_RETURNED)
        return trimmer->leaves.count == 1 ? call : ir_build_extract(cloner->builder, call, part->index);
    IrValue **members = ARENA_ARRAY(cloner->scratch, IrValue *, part->type->count);
    for (uint32_t i = 0; i < part->type->count; i++)
        members[i] = rebuild(trimmer, cloner, &part->members[i], call);
    return ir_build_with_holes(cloner->builder, part->type, members);
}

static void rewrite_call(const Trimmer *trimmer, const Part *root, IrFunction *caller, IrValue **call) {
    Arena *scratch = trimmer->optimizer->scratch;
    IrValue *old = *call;
    IrBuilder builder = ir_builder_before(trimmer->optimizer->module, caller, old);
    IrCloner cloner = {.builder = &builder, .scratch = scratch};
    for (uint32_t i = 0; i < old->operand_count; i++)
        ir_map_value(&cloner, old->callee->parameters.items[i], ir_operand(old, i));
    *call = ir_build_call(&builder, old->callee, ir_operand_values(scratch, old));
    ir_replace(old, rebuild(trimmer, &cloner, root, *call));
    note_change(caller);
}

static void rewrite_return(const Trimmer *trimmer, const Part *root, IrFunction *function, IrValue *exit) {
    IrModule *module = trimmer->optimizer->module;
    uint32_t count = trimmer->leaves.count;
    IrBuilder builder = ir_builder_before(module, function, exit);
    IrValue **leaves = ARENA_ARRAY(trimmer->optimizer->scratch, IrValue *, count);
    gather_leaves(&builder, root, ir_operand(exit, 0), leaves);
    IrValue *result = count > 0 ? ir_build_construct(&builder, function->result_type, leaves, count) : NULL;
    ir_set_operands(module, exit, &result, count > 0);
}

bool improve_result(Optimizer *optimizer, const CallGraph *graph, CallNode *node) {
    IrModule *module = optimizer->module;
    IrFunction *function = node->function;
    Trimmer trimmer = {.optimizer = optimizer};
    IrValueList returned = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == IR_RETURN && instruction->operand_count > 0) {
            LIST_PUSH(optimizer->scratch, trimmer.returns, instruction);
            LIST_PUSH(optimizer->scratch, returned, ir_operand(instruction, 0));
        }
    }
    if (returned.count == 0)
        return false;
    Part root = {.type = function->result_type};
    FOR_EACH(call, node->callers)
        note_uses(optimizer->scratch, &root, *call);
    decide(&trimmer, &root, returned.items, false);

    uint32_t count = trimmer.leaves.count;
    const IrType *type = count > 1    ? ir_struct_type(module, trimmer.leaves.items, count)
                         : count == 1 ? trimmer.leaves.items[0]
                                      : ir_void_type(module);
    if (type == function->result_type)
        return false;
    function->result_type = type;
    FOR_EACH(call, node->callers)
        rewrite_call(&trimmer, &root, node_around(graph, *call)->function, call);
    FOR_EACH(exit, trimmer.returns)
        rewrite_return(&trimmer, &root, function, *exit);
    note_change(function);
    return true;
}
