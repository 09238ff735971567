// Calls, and the instances of functions that they need. `out` and `inout` arguments are copied in and out; they are
// passed by reference only where that cannot be told apart, or where the callee needs the caller's very memory.
#include "sema/lower/builtins/builtins.h"
#include "sema/lower/core.h"
#include "sema/lower/debug.h"
#include "sema/lower/interface/interface.h"

static uint32_t parameter_count(const Function *function) {
    return function->parameters.count + (function->self != NULL);
}

const Variable *parameter_at(const Function *function, uint32_t index) {
    if (function->self == NULL)
        return function->parameters.items[index];
    return index == 0 ? function->self : function->parameters.items[index - 1];
}

static bool same_passings(const Passing *left, const Passing *right, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (left[i].type != right[i].type || left[i].is_reference != right[i].is_reference ||
            left[i].bound.stage != right[i].bound.stage)
            return false;
    }
    return true;
}

// A ray query cannot be copied, so the variable that holds it is returned. Legalization inlines such a function.
static const IrType *result_type_of(Lowering *lowering, const Function *function) {
    const IrType *type = lower_type(lowering, function->result.type);
    return holds_ray_query(function->result.type) ? ir_pointer_type(lowering->module, SpvStorageClassFunction, type)
                                                  : type;
}

static Instance *instance_for(Lowering *lowering, const Function *function, Passing *passings) {
    void **first = map_slot(&lowering->reach->instances_by_function, lowering->arena, pointer_key(function));
    for (Instance *instance = *first; instance != NULL; instance = instance->next) {
        if (same_passings(instance->passings, passings, parameter_count(function)))
            return instance;
    }
    Instance *instance = ARENA_NEW(lowering->arena, Instance);
    *instance = (Instance){.function = function, .passings = passings, .next = *first};
    *first = instance;
    instance->lowered =
        ir_create_function(lowering->module, qualified_name(lowering->arena, function->scope, function->name),
                           result_type_of(lowering, function));
    instance->lowered->location = function->location;
    note_coherence(lowering, &function->result);
    instance->lowered->never_inline = find_attribute(&function->attributes, "noinline") != NULL;
    for (uint32_t i = 0; i < parameter_count(function); i++) {
        const Name *name = parameter_at(function, i)->name;
        if (passings[i].type != NULL)
            ir_add_parameter(lowering->module, instance->lowered, passings[i].type, name != NULL ? name->text : NULL);
    }
    LIST_PUSH(lowering->arena, lowering->reach->instances, instance);
    return instance;
}

static bool is_bound(Place place) {
    return place.kind == PLACE_STAGE && place.index == NULL;
}

// There is nothing to pass, and Mesa 22 refuses a constant of such a type.
static bool is_empty_struct(const Type *type) {
    return type->kind == TYPE_STRUCT && type->leaf_count == 0 && !type->holds_objects;
}

// A pointer place is passed by reference, a stage place is bound, and any other is passed by value.
static IrValue *build_call(Lowering *lowering, const Function *function, const Place *arguments) {
    if (function->body == NULL) {
        report_error(lowering->context, lowering->builder.location, "'%s' is declared but never defined",
                     function->name->text);
        const Type *result = function->result.type;
        return result->kind == TYPE_VOID ? NULL : ir_undefined(lowering->module, result_type_of(lowering, function));
    }
    uint32_t count = parameter_count(function), passed = 0;
    Passing *passings = ARENA_ARRAY(lowering->arena, Passing, count);
    IrValue **values = ARENA_ARRAY(lowering->arena, IrValue *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (is_bound(arguments[i])) {
            passings[i].bound = arguments[i];
        } else if (is_empty_struct(arguments[i].type)) {
            passings[i].bound = value_place(
                arguments[i].type, ir_constant_zero(lowering->module, lower_type(lowering, arguments[i].type)));
        } else {
            passings[i] =
                (Passing){.type = arguments[i].value->type, .is_reference = arguments[i].kind == PLACE_POINTER};
            values[passed++] = arguments[i].value;
        }
    }
    Instance *callee = instance_for(lowering, function, passings), *caller = lowering->frame->instance;
    if (caller != NULL) {
        LIST_PUSH(lowering->arena, caller->callees, callee);
        callee->caller_count++;
    }
    return ir_build_call(&lowering->builder, callee->lowered, values);
}

static Place by_value(Lowering *lowering, Place place) {
    return value_place(place.type, load_place(lowering, place));
}

IrValue *call_function(Lowering *lowering, const Function *function, const Place *arguments) {
    Place *passed = ARENA_ARRAY(lowering->arena, Place, function->parameters.count);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        bool is_output =
            (function->parameters.items[i]->modifiers & MODIFIER_OUT) && arguments[i].kind == PLACE_POINTER;
        passed[i] = is_output || is_bound(arguments[i]) ? arguments[i] : by_value(lowering, arguments[i]);
    }
    return build_call(lowering, function, passed);
}

// ---- Arguments

static bool is_local_memory(Place place) {
    return place.kind == PLACE_POINTER && place.value->type->storage == SpvStorageClassFunction;
}

static bool is_seen_by_others(Place place) {
    if (place.kind != PLACE_POINTER || (place.flags & IR_PRECISE))
        return false;
    SpvStorageClass storage = place.value->type->storage;
    return storage == SpvStorageClassWorkgroup || storage == SpvStorageClassTaskPayloadWorkgroupEXT ||
           storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPhysicalStorageBuffer;
}

bool changes_argument(const Function *function, const Variable *parameter) {
    return parameter == function->self ? parameter->is_assigned : (parameter->modifiers & MODIFIER_OUT) != 0;
}

static bool shares_root(const Expression *call, uint32_t index) {
    const Variable *root = root_variable(call->operands[index]);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (i != index && changes_argument(call->function, parameter_at(call->function, i)) &&
            root_variable(call->operands[i]) == root)
            return true;
    }
    return false;
}

// `changes` says whether the callee's writes are to reach the argument.
static bool must_be_reference(const Function *function, const Variable *parameter, Place place, bool changes) {
    if (is_bound(place))
        return changes || is_patch(place.type) || place.type->kind == TYPE_ARRAY;
    if (place.kind != PLACE_POINTER)
        return false;
    if (parameter->needs_address || holds_ray_query(parameter->type))
        return true;
    // A specialized array cannot be copied out of a buffer, and nothing changes it there.
    const IrType *stored = place.value->type->element;
    if (place.type->holds_specialized && stored->value != stored && !parameter->is_assigned)
        return true;
    // A method works on its object itself. And shaders count on a reference for an array in groupshared memory,
    // where a copy out would undo what other threads have written.
    bool is_shared_array = place.value->type->storage == SpvStorageClassWorkgroup && place.type->kind == TYPE_ARRAY;
    return changes && (parameter == function->self ? !is_local_memory(place) : is_shared_array);
}

typedef struct Argument {
    Place passed;
    Place original; // to copy back to; a PLACE_VALUE if there is none
} Argument;

// As under DXC, what an `out` parameter leaves unwritten keeps its value, at least where reading it costs nothing.
static bool is_free_to_read(Place place) {
    while (place.kind == PLACE_PART)
        place = place.part->whole;
    return is_local_memory(place) ||
           (place.kind == PLACE_POINTER && place.value->type->storage == SpvStorageClassPrivate);
}

static Argument copy_in(Lowering *lowering, const Variable *parameter, Place place, const Type *type) {
    Place copy = temporary_place(lowering, type, NULL);
    if ((parameter->modifiers & MODIFIER_IN) || (type == place.type && is_free_to_read(place)))
        store_place(lowering, copy, convert_value(lowering, load_place(lowering, place), place.type, type));
    return (Argument){.passed = copy, .original = place};
}

// A method that only reads its object still sees what the call, or another invocation, writes there meanwhile.
static bool may_change_during_call(Lowering *lowering, const Expression *call, Place object) {
    if (object.kind != PLACE_POINTER || !call->operands[0]->is_writable)
        return false;
    return is_seen_by_others(object) ||
           (object.value->type->storage == SpvStorageClassPrivate && !is_only_way_to_memory(lowering, call, 0));
}

// Such an object can change although its method never assigns to it.
static bool is_object_by_reference(const Lowering *lowering, const Variable *variable) {
    const Instance *caller = lowering->frame->instance;
    return caller != NULL && variable == caller->function->self && caller->passings[0].is_reference;
}

static Argument pass_by_value(Lowering *lowering, const Variable *parameter, Place place, bool is_object) {
    Place passed = parameter->is_assigned ? by_value(lowering, place)
                                          : value_place(place.type, load_in_own_order(lowering, place));
    if (is_object && place.kind == PLACE_POINTER && passed.kind == PLACE_VALUE && passed.value->op == IR_LOAD &&
        !is_local_memory(place))
        passed.value->flags |= IR_LAZY;
    return (Argument){.passed = passed};
}

static Argument lower_argument(Lowering *lowering, const Expression *call, uint32_t index) {
    const Variable *parameter = parameter_at(call->function, index);
    const Expression *argument = call->operands[index];
    Place place = lower_place(lowering, argument);
    bool takes_any_length = is_open_array(parameter->type);
    if (argument->type != parameter->type && !takes_any_length)
        return copy_in(lowering, parameter, place, parameter->type);
    bool changes = changes_argument(call->function, parameter) && argument->is_writable;
    bool is_object = parameter == call->function->self;
    if (must_be_reference(call->function, parameter, place, changes) ||
        (is_object && may_change_during_call(lowering, call, place)) ||
        (changes && is_seen_by_others(place) && is_only_way_to_memory(lowering, call, index)))
        return (Argument){.passed = place};
    if (!changes)
        return pass_by_value(lowering, parameter, place, is_object);
    const Variable *root = root_variable(argument);
    bool stays = (root != NULL && !root->is_assigned && !is_object_by_reference(lowering, root)) ||
                 (!parameter->is_assigned && is_local_memory(place) && !shares_root(call, index));
    if (stays)
        return pass_by_value(lowering, parameter, place, is_object);
    if (is_local_memory(place) && place.value->op != IR_CHAIN && !(place.flags & IR_PRECISE) &&
        !shares_root(call, index))
        return (Argument){.passed = place};
    return copy_in(lowering, parameter, place, place.type);
}

Place lower_call(Lowering *lowering, const Expression *call) {
    const Function *function = call->function;
    apply_inline_requirements(lowering, &function->attributes);
    if (find_attribute(&function->attributes, "vk::ext_instruction") != NULL ||
        find_attribute(&function->attributes, "vk::ext_type_def") != NULL)
        return lower_inline_instruction(lowering, call);
    Place *passed = ARENA_ARRAY(lowering->arena, Place, 2 * call->operand_count),
          *originals = passed + call->operand_count;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (call->operands[i]->type->kind == TYPE_STRING)
            report_fatal(lowering->context, call->operands[i]->location, "a string cannot be passed to a function");
        Argument argument = lower_argument(lowering, call, i);
        passed[i] = argument.passed;
        originals[i] = argument.original;
    }
    IrValue *result = build_call(lowering, function, passed);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (originals[i].kind != PLACE_VALUE)
            store_place(lowering, originals[i],
                        convert_value(lowering, load_place(lowering, passed[i]), passed[i].type, originals[i].type));
    }
    if (holds_ray_query(call->type))
        return pointer_place(call->type, result);
    return value_place(call->type, call->type->kind == TYPE_VOID ? NULL : result);
}

// ---- Instances

Instance *exported_instance(Lowering *lowering, const Function *function) {
    Passing *passings = ARENA_ARRAY(lowering->arena, Passing, parameter_count(function));
    for (uint32_t i = 0; i < parameter_count(function); i++) {
        const Variable *parameter = parameter_at(function, i);
        const IrType *type = lower_type(lowering, parameter->type);
        bool is_reference = (parameter->modifiers & MODIFIER_OUT) || holds_ray_query(parameter->type);
        passings[i] =
            (Passing){.type = is_reference ? ir_pointer_type(lowering->module, SpvStorageClassFunction, type) : type,
                      .is_reference = is_reference};
    }
    return instance_for(lowering, function, passings);
}

static void bind_parameters(Lowering *lowering, const Instance *instance) {
    IrValue *const *value = instance->lowered->parameters.items;
    for (uint32_t i = 0; i < parameter_count(instance->function); i++) {
        const Variable *parameter = parameter_at(instance->function, i);
        const Passing *passing = &instance->passings[i];
        if (passing->is_reference)
            bind_variable(lowering, parameter, pointer_place(parameter->type, *value++));
        else if (passing->type != NULL)
            bind_value(lowering, parameter, *value++);
        else if (passing->bound.kind == PLACE_VALUE ||
                 (parameter->is_assigned && !(parameter->modifiers & MODIFIER_OUT)))
            bind_value(lowering, parameter, load_place(lowering, passing->bound));
        else
            bind_variable(lowering, parameter, passing->bound);
        describe_local(lowering, parameter, i + 1);
    }
}

void lower_instance(Lowering *lowering, Instance *instance) {
    IrFunction *lowered = instance->lowered;
    lowering->builder = ir_builder_at_end(lowering->module, lowered, lowered->body);
    lowering->builder.location = lowered->location;
    lowering->frame = ARENA_NEW(lowering->arena, struct Frame);
    lowering->frame->instance = instance;
    // The interface reads those of a function that a wrapper calls.
    if (instance->caller_count > 0) {
        warn_of_decorations(lowering, &instance->function->attributes);
        FOR_EACH(parameter, instance->function->parameters)
            warn_of_decorations(lowering, &(*parameter)->attributes);
    }
    begin_function_description(lowering, lowered->name, instance->function);
    bind_parameters(lowering, instance);
    lower_statement(lowering, instance->function->body);
    if (lowered->result_type->kind == IR_TYPE_VOID)
        close_region(lowering, IR_RETURN);
    else if (!ir_is_closed(lowered->body))
        IR_BUILD(&lowering->builder, IR_RETURN, NULL, ir_undefined(lowering->module, lowered->result_type));
    finish_function_description(lowering);
}
