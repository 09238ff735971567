// Without optimization, takes off the entry points the inputs that the source only copies, such as a member of the
// input struct that no code reads. The optimized module lacks them, so a pipeline that was made for it may not supply
// them. All code stays: the copies carry what an uninitialized variable holds.
#include "passes/analysis/calls.h"
#include "passes/edit/chains.h"
#include "passes/edit/functions.h"

enum { MOST_STEPS = 1 << 22, MOST_FIELDS = 1 << 20 };

// A value, or the memory behind a pointer, that may hold the input. A type's *fields* are its parts other than structs
// and arrays, in order; all elements of an array count as one.
typedef struct Holder {
    IrValue *value;
    uint32_t field;
} Holder;

typedef struct Tracer {
    Arena *scratch;
    const CallGraph *graph;
    Map field_starts; // by struct type
    Map seen;
    LIST(Holder) pending;
    uint32_t steps;
} Tracer;

static const uint32_t *field_starts(Tracer *tracer, const IrType *type);

static uint32_t count_fields(Tracer *tracer, const IrType *type) {
    type = ir_without_arrays(type);
    return type->kind == IR_TYPE_STRUCT ? field_starts(tracer, type)[type->count] : 1;
}

// One for each member, and one for the end.
static const uint32_t *field_starts(Tracer *tracer, const IrType *type) {
    uint32_t *starts = map_find(&tracer->field_starts, pointer_key(type));
    if (starts != NULL)
        return starts;
    starts = ARENA_ARRAY(tracer->scratch, uint32_t, type->count + 1);
    for (uint32_t i = 0; i < type->count && tracer->steps < MOST_STEPS; i++) {
        starts[i + 1] = starts[i] + count_fields(tracer, type->members[i].type);
        tracer->steps = starts[i + 1] > MOST_FIELDS ? MOST_STEPS : tracer->steps;
    }
    return *map_slot(&tracer->field_starts, tracer->scratch, pointer_key(type)) = starts;
}

// The first field of the part that a chain, an extract or an insert means, within the whole.
static uint32_t first_field(Tracer *tracer, const IrValue *access) {
    bool is_chain = access->op == IR_CHAIN;
    const IrType *type = ir_operand(access, access->op == IR_INSERT)->type;
    type = is_chain ? type->element : type;
    uint32_t first = 0;
    for (uint32_t i = 0; i < (is_chain ? access->operand_count - 1 : access->literal_count); i++) {
        uint32_t index = 0;
        if (type->kind == IR_TYPE_STRUCT) {
            index = is_chain ? (uint32_t)ir_operand(access, i + 1)->bits : access->literals[i];
            first += field_starts(tracer, type)[index];
        }
        type = ir_part_type(type, index);
    }
    return first;
}

static void add_holder(Tracer *tracer, IrValue *value, uint32_t field) {
    void **slot = map_slot(&tracer->seen, tracer->scratch, (uint64_t)value->id << 32 | field);
    if (*slot == NULL)
        LIST_PUSH(tracer->scratch, tracer->pending, (Holder){value, field});
    *slot = value;
}

static void follow_part(Tracer *tracer, IrValue *part, uint32_t field) {
    uint32_t first = first_field(tracer, part);
    if (field >= first && field - first < count_fields(tracer, part->op == IR_CHAIN ? part->type->element : part->type))
        add_holder(tracer, part, field - first);
}

// False unless the memory is a variable, all of whose accesses are known.
static bool follow_store(Tracer *tracer, IrValue *pointer, uint32_t field) {
    for (; pointer->op == IR_CHAIN; pointer = ir_operand(pointer, 0))
        field += first_field(tracer, pointer);
    add_holder(tracer, pointer, field);
    return pointer->op == IR_VARIABLE || (pointer->op == IR_GLOBAL && pointer->type->storage == SpvStorageClassPrivate);
}

static bool follow_return(Tracer *tracer, const IrValue *exit, uint32_t field) {
    const CallNode *node = node_around(tracer->graph, exit);
    FOR_EACH(call, node->callers)
        add_holder(tracer, *call, field);
    return is_internal(node);
}

// False if the user does more than copy the field.
static bool follow_use(Tracer *tracer, const IrUse *use, uint32_t field) {
    IrValue *user = use->user;
    uint32_t index = ir_use_index(use);
    if (use->value->type->storage == SpvStorageClassPhysicalStorageBuffer)
        return false;
    switch (user->op) {
    case IR_CHAIN:
    case IR_EXTRACT:
        if (index == 0)
            follow_part(tracer, user, field);
        return index == 0;
    case IR_STORE: return index == 0 || follow_store(tracer, ir_operand(user, 0), field);
    case IR_RETURN: return follow_return(tracer, user, field);
    case IR_CALL: add_holder(tracer, user->callee->parameters.items[index], field); return true;
    case IR_LOAD:
    case IR_EXTRACT_DYNAMIC: add_holder(tracer, user, field); return index == 0;
    case IR_INSERT: add_holder(tracer, user, field + (index == 0 ? first_field(tracer, user) : 0)); return true;
    case IR_CONSTRUCT:
        add_holder(tracer, user,
                   field + (user->type->kind == IR_TYPE_STRUCT ? field_starts(tracer, user->type)[index] : 0));
        return true;
    default: return false;
    }
}

static bool is_only_copied(Tracer *tracer, IrValue *input) {
    tracer->seen = (Map){0};
    tracer->pending.count = 0;
    for (uint32_t field = 0; field < count_fields(tracer, input->type->element); field++)
        add_holder(tracer, input, field);
    while (tracer->pending.count > 0) {
        Holder holder = tracer->pending.items[--tracer->pending.count];
        IR_FOR_EACH_USE(use, holder.value) {
            if (++tracer->steps >= MOST_STEPS || !follow_use(tracer, use, holder.field))
                return false;
        }
    }
    return tracer->steps < MOST_STEPS;
}

// A built-in needs nothing of the pipeline, and may as well be there to be looked at.
static bool may_go(const IrGlobal *global) {
    return !global->is_kept && global->value->type->storage == SpvStorageClassInput &&
           ir_find_decoration(&global->decorations, SpvDecorationLocation) != NULL;
}

bool unread_inputs_pass(Optimizer *optimizer, CallGraph *graph) {
    Tracer tracer = {optimizer->scratch, .graph = graph};
    bool has_changed = false;
    FOR_EACH(entry, optimizer->module->entry_points) {
        uint32_t kept = 0;
        FOR_EACH(global, (*entry)->interface) {
            IrValue *input = (*global)->value;
            if (!may_go(*global) || !is_only_copied(&tracer, input)) {
                (*entry)->interface.items[kept++] = *global;
            } else if (input->use_count > 0) {
                IR_FOR_EACH_USE(use, input)
                    note_change(node_around(graph, use->user)->function);
                const IrType *type = input->type->element->value;
                redirect_pointer(optimizer, input,
                                 ir_create_global(optimizer->module, NULL, SpvStorageClassPrivate, type, NULL)->value);
            }
        }
        has_changed |= kept < (*entry)->interface.count;
        (*entry)->interface.count = kept;
    }
    return update_summaries(graph) || has_changed;
}
