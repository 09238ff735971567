// While a function is lowered, its scopes and declarations are only logged, each with the id that the next instruction
// will have. One walk of the finished code then gives every instruction its site.
#include "sema/lower/debug.h"

#include "sema/lower/core.h"
#include "ssa/debug.h"

// A variable of the function being lowered.
typedef struct Described {
    IrLocal *local;
    IrValue *value; // or its address
    bool is_static;
    const IrValue *last_writer; // the control instruction that was last found to write it
} Described;

typedef LIST(Described *) DescribedList;

typedef struct Event {
    uint32_t first_id;
    IrScope *scope;
    Described *declared; // or NULL
    bool is_label;       // a further one of a case, which leads past the declarations before it
} Event;

typedef struct Describer {
    IrDebug *debug;
    Arena *arena;
    Map types, signatures;

    // Within a function
    IrFunction *function;
    IrScope *scope;
    LIST(Event) events;
    Map variables;
    Map owners;               // by the id of a variable's address
    DescribedList references; // the parameters that point into static or groupshared memory
    Map jumps;                // the ids of the breaks and continues that the source spells out
    Map hoisted;              // ids
    uint32_t end_id;          // of the return at its closing brace
    SourceLocation end;
    uint32_t next_event;
} Describer;

// What the walk knows at an instruction.
typedef struct State {
    IrBinding *binding;
    uint32_t fresh_count;
} State;

void start_describing(Lowering *lowering) {
    if (!lowering->options->describes_variables)
        return;
    IrModule *module = lowering->module;
    module->debug = ARENA_NEW(module->arena, IrDebug);
    *module->debug = (IrDebug){.arena = module->arena, .effort = IR_DEBUG_EFFORT};
    lowering->describer = ARENA_NEW(lowering->arena, Describer);
    *lowering->describer = (Describer){.debug = module->debug, .arena = module->arena};
}

// A parameter's array may take any length.
static const IrType *describe_variable_type(Describer *describer, const Variable *variable, const IrType *lowered) {
    const IrType *description = describe_type(describer->arena, &describer->types, variable->type);
    if (!is_open_array(variable->type) || lowered->kind != IR_TYPE_ARRAY)
        return description;
    IrType *sized = arena_copy(describer->arena, description, sizeof *description);
    sized->count = ir_default_count(lowered);
    return sized;
}

void describe_static(Lowering *lowering, const Variable *variable, IrValue *address) {
    Describer *describer = lowering->describer;
    if (describer == NULL || variable->name == NULL)
        return;
    LIST_PUSH(describer->arena, describer->debug->statics,
              (IrStatic){.name = variable->name->text,
                         .description = describe_variable_type(describer, variable, address->type->element),
                         .type = address->type,
                         .address = address,
                         .location = variable->location});
}

// ---- The log

static void log_event(Lowering *lowering, Described *declared) {
    Describer *describer = lowering->describer;
    LIST_PUSH(describer->arena, describer->events,
              (Event){lowering->module->value_count, describer->scope, .declared = declared});
}

static void describe_signature(Describer *describer, IrScope *scope, const Function *source) {
    const IrScope *earlier = map_find(&describer->signatures, pointer_key(source));
    if (earlier != NULL) {
        scope->signature = earlier->signature;
        return;
    }
    *map_slot(&describer->signatures, describer->arena, pointer_key(source)) = scope;
    LIST_PUSH(describer->arena, scope->signature,
              describe_type(describer->arena, &describer->types, source->result.type));
    for (uint32_t i = 0; i < source->parameters.count + (source->self != NULL); i++)
        LIST_PUSH(describer->arena, scope->signature,
                  describe_type(describer->arena, &describer->types, parameter_at(source, i)->type));
}

void begin_function_description(Lowering *lowering, const char *name, const Function *source) {
    Describer *describer = lowering->describer;
    if (describer == NULL)
        return;
    IrFunction *function = lowering->builder.function;
    IrScope *scope = function->scope = ARENA_NEW(describer->arena, IrScope);
    *scope = (IrScope){.function = scope, .location = function->location, .name = name, .is_artificial = !source};
    if (source != NULL)
        describe_signature(describer, scope, source);
    else
        LIST_PUSH(describer->arena, scope->signature, lowering->module->void_type);
    describer->function = function;
    describer->scope = scope;
    describer->events.count = describer->next_event = 0;
    describer->variables = (Map){0};
    describer->end_id = UINT32_MAX;
}

// Before HLSL 2021, the variables of a `for` live on after it.
static bool opens_scope(const Lowering *lowering, const Statement *statement) {
    if (statement->kind != STATEMENT_BLOCK)
        return statement->kind == STATEMENT_SWITCH || statement->kind == STATEMENT_LOOP;
    const Statement *last = statement->statements.count > 0 ? LIST_LAST(statement->statements) : NULL;
    bool starts_loop = last != NULL && last->kind == STATEMENT_LOOP && last->location == statement->location;
    return !starts_loop || lowering->options->language_version >= 2021;
}

void enter_statement(Lowering *lowering, const Statement *statement) {
    Describer *describer = lowering->describer;
    if (statement->kind == STATEMENT_BREAK || statement->kind == STATEMENT_CONTINUE)
        *map_slot(&describer->jumps, describer->arena, lowering->module->value_count) = describer;
    if (statement->kind == STATEMENT_CASE) {
        log_event(lowering, NULL);
        LIST_LAST(describer->events).is_label = true;
    }
    if (!opens_scope(lowering, statement))
        return;
    IrScope *scope = ARENA_NEW(describer->arena, IrScope);
    *scope =
        (IrScope){.parent = describer->scope, .function = describer->scope->function, .location = statement->location};
    describer->scope = scope;
    log_event(lowering, NULL);
}

// The return at the end of a function still sees the variables of its body.
void leave_statement(Lowering *lowering, const Statement *statement) {
    Describer *describer = lowering->describer;
    if (statement->kind == STATEMENT_VARIABLE && statement->variable->storage == STORAGE_LOCAL)
        describe_local(lowering, statement->variable, 0);
    const Function *function = lowering->frame->instance->function;
    if (statement == function->body) {
        describer->end_id = lowering->module->value_count;
        describer->end = function->syntax->body->end;
    } else if (opens_scope(lowering, statement)) {
        describer->scope = describer->scope->parent;
        log_event(lowering, NULL);
    }
}

static Described *add_local(Describer *describer, const Variable *variable, Place place, uint32_t parameter_number) {
    bool is_static = variable->storage == STORAGE_STATIC, is_in_memory = place.kind == PLACE_POINTER;
    const IrType *type = is_in_memory ? place.value->type->element->value : place.value->type;
    IrLocal *local = ARENA_NEW(describer->arena, IrLocal);
    *local = (IrLocal){.name = variable->name != NULL ? variable->name->text : "this",
                       .description = describe_variable_type(describer, variable, type),
                       .type = type,
                       .scope = is_static ? describer->scope->function : describer->scope,
                       .location = variable->location != 0 ? variable->location : describer->scope->location,
                       .parameter_number = parameter_number,
                       .is_in_memory = is_in_memory};
    LIST_PUSH(describer->arena, local->scope->locals, local);
    return arena_copy(describer->arena, &(Described){local, place.value, .is_static = is_static}, sizeof(Described));
}

void describe_local(Lowering *lowering, const Variable *variable, uint32_t parameter_number) {
    Describer *describer = lowering->describer;
    if (describer == NULL || describer->function == NULL)
        return;
    const Place *place = map_find(&lowering->frame->places, pointer_key(variable));
    const Instance *instance = lowering->frame->instance;
    bool has_name = variable->name != NULL || (instance != NULL && variable == instance->function->self);
    if (place == NULL || place->kind > PLACE_POINTER || place->value == NULL || !has_name ||
        variable->type->leaf_count == 0 || variable->type->kind == TYPE_STRING)
        return;
    void **described = map_slot(&describer->variables, describer->arena, pointer_key(variable));
    if (*described == NULL)
        *described = add_local(describer, variable, *place, parameter_number);
    log_event(lowering, *described);
}

void describe_hoisting(Lowering *lowering, uint32_t first_id) {
    Describer *describer = lowering->describer;
    for (uint32_t id = first_id; describer != NULL && id < lowering->module->value_count; id++)
        *map_slot(&describer->hoisted, describer->arena, id) = describer;
}

// ---- The walk

static void bind(Describer *describer, State *state, const Described *described) {
    IrWatch *watch = ir_watch(describer->debug, described->value);
    if (described->local->is_in_memory)
        watch = ir_watch_contents(describer->debug, watch, described->local->type);
    state->binding = ir_bind(describer->debug, state->binding, described->local, watch);
    state->fresh_count++;
}

static void catch_up(Describer *describer, State *state, const IrValue *instruction) {
    for (; describer->next_event < describer->events.count; describer->next_event++) {
        const Event *event = &describer->events.items[describer->next_event];
        if (event->first_id > instruction->id)
            return;
        describer->scope = event->scope;
        if (event->is_label)
            state->fresh_count = 0;
        if (event->declared == NULL)
            continue;
        bind(describer, state, event->declared);
        state->binding->is_declaration = !event->declared->is_static;
        if (!event->declared->local->is_in_memory)
            continue;
        *map_slot(&describer->owners, describer->arena, event->declared->value->id) = event->declared;
        if (ir_is_static_storage(event->declared->value->type->storage))
            LIST_PUSH(describer->arena, describer->references, event->declared);
    }
}

static void add_written(Describer *describer, DescribedList *written, Described *variable, const IrValue *writer) {
    if (variable != NULL && variable->last_writer != writer) {
        variable->last_writer = writer;
        LIST_PUSH(describer->arena, *written, variable);
    }
}

// Adds the declared variables that the instruction may write, as a part of `writer`.
static void list_written(Describer *describer, DescribedList *written, const IrValue *instruction,
                         const IrValue *writer) {
    bool may_write_statics = instruction->op == IR_CALL;
    for (uint32_t i = 0; ir_has_trait(instruction, IR_WRITES) && i < instruction->operand_count; i++) {
        const IrValue *root = ir_memory_root(ir_operand(instruction, i));
        add_written(describer, written, map_find(&describer->owners, root->id), writer);
        may_write_statics |= root->type->kind == IR_TYPE_POINTER && ir_is_static_storage(root->type->storage);
    }
    // What a reference points at may also be written under its own name.
    for (uint32_t i = 0; may_write_statics && i < describer->references.count; i++)
        add_written(describer, written, describer->references.items[i], writer);
    for (uint32_t i = 0; ir_has_trait(instruction, IR_HAS_REGIONS) && i < instruction->control->regions.count; i++) {
        IR_FOR_EACH(nested, ir_region(instruction, i))
            list_written(describer, written, nested, writer);
    }
    ir_spend(describer->debug, 1);
}

static void bind_all(Describer *describer, State *state, DescribedList written) {
    FOR_EACH(described, written)
        bind(describer, state, *described);
}

static bool is_spelled_out(const Describer *describer, const IrValue *instruction) {
    IrOp op = instruction->op;
    if (op == IR_BREAK || op == IR_CONTINUE)
        return map_find(&describer->jumps, instruction->id) != NULL;
    return op != IR_YIELD && op != IR_FALLTHROUGH && op != IR_REPEAT;
}

static void give_site(Describer *describer, State *state, const IrValue *instruction) {
    IrSite site = {.scope = describer->scope,
                   .binding = state->binding,
                   .location = instruction->id < describer->end_id ? instruction->location : describer->end,
                   .fresh_count = state->fresh_count};
    ir_note(describer->debug, instruction)->site = arena_copy(describer->arena, &site, sizeof site);
    state->fresh_count = 0;
}

static void walk_region(Describer *describer, State state, const IrRegion *region);

static void walk_control(Describer *describer, IrBinding *before, const IrValue *control, DescribedList written) {
    for (uint32_t i = 0; i < control->control->regions.count; i++) {
        State state = {.binding = before};
        if (control->op == IR_LOOP || (i > 0 && ir_region(control, i - 1)->last->op == IR_FALLTHROUGH))
            bind_all(describer, &state, written);
        walk_region(describer, state, ir_region(control, i));
    }
}

static void walk_region(Describer *describer, State state, const IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        if (!ir_spend(describer->debug, 1))
            return;
        if (instruction->op == IR_VARIABLE || map_find(&describer->hoisted, instruction->id) != NULL)
            continue;
        catch_up(describer, &state, instruction);
        if (instruction->location != 0 && is_spelled_out(describer, instruction))
            give_site(describer, &state, instruction);
        DescribedList written = {0};
        list_written(describer, &written, instruction, instruction);
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            walk_control(describer, state.binding, instruction, written);
        bind_all(describer, &state, written);
    }
}

void finish_function_description(Lowering *lowering) {
    Describer *describer = lowering->describer;
    if (describer == NULL)
        return;
    describer->scope = describer->function->scope;
    if (!has_errors(lowering->context))
        walk_region(describer, (State){0}, describer->function->body);
    describer->function = NULL;
    describer->references.count = 0;
}
