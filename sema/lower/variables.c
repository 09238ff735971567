// The places of variables: locals, statics and groupshared memory.
#include "sema/lower/core.h"
#include "sema/lower/debug.h"
#include "sema/lower/interface/interface.h"
#include "sema/scopes.h"
#include "ssa/edit.h"

static const char *name_of(const Variable *variable) {
    return variable->name != NULL ? variable->name->text : NULL;
}

static Place with_qualifiers(Place place, const Variable *variable) {
    place.flags |= variable->modifiers & MODIFIER_PRECISE ? IR_PRECISE : 0;
    return place;
}

void warn_of_decorations(Lowering *lowering, const Attributes *attributes) {
    FOR_EACH(attribute, *attributes) {
        if (strncmp(attribute->name->text, "vk::ext_decorate", strlen("vk::ext_decorate")) == 0)
            report_warning(lowering->context, "ignored-attributes", attribute->location,
                           "'%s' is ignored on functions, parameters and locals, which optimization may remove",
                           attribute->name->text);
    }
}

void bind_variable(Lowering *lowering, const Variable *variable, Place place) {
    note_coherence(lowering, variable);
    place = with_qualifiers(place, variable);
    *map_slot(&lowering->frame->places, lowering->arena, pointer_key(variable)) =
        arena_copy(lowering->arena, &place, sizeof place);
}

static Place bind_new_variable(Lowering *lowering, const Variable *variable, const IrType *type) {
    Place place = pointer_place(variable->type, ir_build_variable(&lowering->builder, type, name_of(variable)));
    bind_variable(lowering, variable, place);
    return with_qualifiers(place, variable);
}

static bool has_precise_field(const Type *type) {
    type = without_arrays(type);
    if (type->kind != TYPE_STRUCT)
        return false;
    FOR_EACH(field, type->record->fields) {
        if ((*field)->modifiers & MODIFIER_PRECISE)
            return true;
    }
    return false;
}

// Of a loaded struct, array or matrix, every level reads only the parts that are used. Without optimization a variable
// is to be there whole, for a debugger.
static bool must_be_copied(const Lowering *lowering, const Variable *variable, const IrValue *value) {
    enum { MOST_SCALARS = 1024 };
    bool is_loaded = value->op == IR_LOAD || value->op == IR_EXTRACT || value->op == IR_EXTRACT_DYNAMIC;
    return lowering->options->level == LEVEL_NONE && variable->storage == STORAGE_LOCAL && is_loaded &&
           !ir_has_lanes(value->type) && !variable->type->holds_objects && !variable->type->holds_specialized &&
           variable->type->leaf_count <= MOST_SCALARS;
}

void bind_value(Lowering *lowering, const Variable *variable, IrValue *value) {
    bool is_in_memory = variable->is_assigned || must_be_copied(lowering, variable, value);
    if ((variable->modifiers & MODIFIER_PRECISE) || has_precise_field(variable->type))
        value = mark_precise(lowering, value);
    if (is_in_memory)
        ir_build_store(&lowering->builder, bind_new_variable(lowering, variable, value->type).value, value);
    else
        bind_variable(lowering, variable, value_place(variable->type, value));
}

// ---- Statics

static IrGlobal *global_for(Lowering *lowering, const Variable *variable) {
    IrGlobal *global = map_find(&lowering->statics, pointer_key(variable));
    if (global != NULL)
        return global;
    const IrType *type = lower_type(lowering, variable->type);
    note_coherence(lowering, variable);
    bool is_shared = variable->storage == STORAGE_GROUPSHARED;
    bool starts_as_zero = !is_shared && variable->initializer == NULL && has_zero(variable->type);
    SpvStorageClass storage = is_shared ? SpvStorageClassWorkgroup : SpvStorageClassPrivate;
    if (is_shared && (variable->modifiers & MODIFIER_PAYLOAD) && lowering->stage == STAGE_AMPLIFICATION)
        storage = SpvStorageClassTaskPayloadWorkgroupEXT;
    global = ir_create_global(lowering->module, name_of(variable), storage, type,
                              starts_as_zero ? ir_constant_zero(lowering->module, type) : NULL);
    global->value->location = variable->location;
    describe_static(lowering, variable, global->value);
    if (is_shared && (variable->modifiers & MODIFIER_VOLATILE))
        ir_decorate(lowering->module, &global->decorations, SpvDecorationVolatile);
    return *map_slot(&lowering->statics, lowering->arena, pointer_key(variable)) = global;
}

// A function's static is initialized when its declaration is first reached, if the moment matters.
static bool is_initialized_in_place(const Variable *variable) {
    return variable->storage == STORAGE_STATIC && variable->scope->kind == SCOPE_BLOCK &&
           variable->initializer_effects != 0;
}

static bool has_part_with_zero(const Type *type) {
    type = without_arrays(type);
    for (uint32_t i = 0; type->holds_objects && type->kind == TYPE_STRUCT && i < type->record->members.count; i++) {
        if (has_part_with_zero(type->record->members.items[i]->type))
            return true;
    }
    return type->leaf_count > 0 && has_zero(type);
}

// Data beside a resource or a pointer starts as zero too, but no constant can say so.
static bool is_cleared_by_stores(const Lowering *lowering, const Variable *variable) {
    return lowering->entry != NULL && !has_zero(variable->type) && has_part_with_zero(variable->type);
}

static void clear_data(Lowering *lowering, Place place) {
    const Type *type = place.type;
    if (has_zero(type)) {
        store_place(lowering, place, ir_constant_zero(lowering->module, lower_type(lowering, type)));
    } else if (type->kind == TYPE_ARRAY) {
        if (type->specialized != NULL)
            require_known_length(lowering, type, lowering->builder.location);
        for (uint32_t i = 0; i < type->length; i++)
            clear_data(lowering, element_place(lowering, place, ir_constant_int32(lowering->module, i)));
    } else {
        for (uint32_t i = 0; i < type->record->members.count; i++) {
            if (has_part_with_zero(type->record->members.items[i]->type))
                clear_data(lowering, member_place(lowering, place, i));
        }
    }
}

static void start_static(Lowering *lowering, const Variable *variable) {
    if (variable->storage != STORAGE_STATIC || is_initialized_in_place(variable) ||
        (variable->initializer == NULL && !is_cleared_by_stores(lowering, variable)))
        return;
    void **is_started = map_slot(&lowering->reach->started_statics, lowering->arena, pointer_key(variable));
    if (*is_started == NULL)
        LIST_PUSH(lowering->arena, lowering->reach->initializers, (Initializer){.variable = variable});
    *is_started = lowering;
}

void start_statics_with_effects(Lowering *lowering) {
    FOR_EACH(variable, lowering->program->globals) {
        if ((*variable)->initializer_effects & EFFECT_WRITES_STATE)
            start_static(lowering, *variable);
    }
}

IrFunction *lower_initializer(Lowering *lowering, const Variable *variable) {
    IrModule *module = lowering->module;
    IrFunction *function = ir_create_function(module, "initialize", ir_void_type(module));
    lowering->builder = ir_builder_at_end(module, function, function->body);
    lowering->builder.location = function->location = variable->location;
    lowering->frame = ARENA_NEW(lowering->arena, struct Frame);
    begin_function_description(lowering, name_of(variable), NULL);
    IrValue *global = global_for(lowering, variable)->value;
    IrValue *value = variable->initializer != NULL ? lower_value(lowering, variable->initializer) : NULL;
    bool is_constant =
        value != NULL && ir_is_constant(value) && function->body->first == NULL && !value->type->is_opaque;
    if (is_constant)
        ir_set_operands(module, global, &value, 1);
    else if (value == NULL)
        clear_data(lowering, pointer_place(variable->type, global));
    else
        store_place(lowering, with_qualifiers(pointer_place(variable->type, global), variable), value);
    close_region(lowering, IR_RETURN);
    finish_function_description(lowering);
    return is_constant ? NULL : function;
}

// A static that never changes, and whose initializer depends on nothing that does, needs no storage: each function
// that uses it computes it. Most such values are constants.
static bool is_recomputed(const Lowering *lowering, const Variable *variable) {
    // Statics may be defined by each other in chains of any length; storage breaks the recursion.
    enum { MOST_DEPTH = 300 };
    return variable->storage == STORAGE_STATIC && !variable->is_assigned && variable->initializer != NULL &&
           variable->initializer_effects == 0 && lowering->frame->depth < MOST_DEPTH;
}

static Place recompute(Lowering *lowering, const Variable *variable) {
    IrValue *value = map_find(&lowering->constants, pointer_key(variable));
    if (value == NULL) {
        // Computed in the function's outermost region, where every later use sees it.
        IrBuilder outer = lowering->builder;
        uint32_t first_id = lowering->module->value_count;
        for (IrBuilder *builder = &lowering->builder; builder->region->parent != NULL;
             builder->region = builder->before->region)
            builder->before = builder->region->parent;
        value = lower_value(lowering, variable->initializer);
        if (variable->modifiers & MODIFIER_PRECISE)
            value = mark_precise(lowering, value);
        lowering->builder = outer;
        describe_hoisting(lowering, first_id);
        if (ir_is_constant(value))
            *map_slot(&lowering->constants, lowering->arena, pointer_key(variable)) = value;
    }
    bind_variable(lowering, variable, value_place(variable->type, value));
    return value_place(variable->type, value);
}

// A debugger is shown a recomputed static as a variable of each function that uses it.
static Place use_bound(Lowering *lowering, const Variable *variable, Place place) {
    if (variable->storage == STORAGE_STATIC)
        describe_local(lowering, variable, 0);
    return place;
}

Place variable_place(Lowering *lowering, const Variable *variable) {
    const Place *bound = map_find(&lowering->frame->places, pointer_key(variable));
    if (bound != NULL)
        return use_bound(lowering, variable, *bound);
    if (variable->storage == STORAGE_EXTERNAL)
        return external_place(lowering, variable);
    // The declaration was skipped: it stands after an exit, or this is its own initializer.
    if (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER)
        return bind_new_variable(lowering, variable, lower_type(lowering, variable->type));
    if (is_recomputed(lowering, variable))
        return use_bound(lowering, variable, recompute(lowering, variable));
    start_static(lowering, variable);
    return with_qualifiers(pointer_place(variable->type, global_for(lowering, variable)->value), variable);
}

static void initialize_once(Lowering *lowering, const Variable *variable) {
    IrModule *module = lowering->module;
    IrBuilder *builder = &lowering->builder;
    void **slot = map_slot(&lowering->statics, lowering->arena, pointer_key(variable->initializer));
    if (*slot == NULL)
        *slot = ir_create_global(module, arena_format(lowering->arena, "init.done.%s", name_of(variable)),
                                 SpvStorageClassPrivate, ir_bool_type(module), ir_constant_bool(module, false));
    IrValue *is_done = ((IrGlobal *)*slot)->value;
    IrValue *branch = ir_build_if(builder, ir_build_load(builder, is_done));
    IrBuilder outer = *builder;
    ir_move_to_end(builder, ir_region(branch, IR_THEN));
    close_region(lowering, IR_YIELD);
    ir_move_to_end(builder, ir_region(branch, IR_ELSE));
    IrValue *value = lower_value(lowering, variable->initializer);
    store_place(lowering, variable_place(lowering, variable), value);
    ir_build_store(builder, is_done, ir_constant_bool(module, true));
    close_region(lowering, IR_YIELD);
    *builder = outer;
}

void lower_variable(Lowering *lowering, const Variable *variable) {
    const Expression *initializer = variable->initializer;
    if (variable->storage == STORAGE_LOCAL)
        warn_of_decorations(lowering, &variable->attributes);
    apply_inline_requirements(lowering, &variable->attributes);
    if (variable->storage != STORAGE_LOCAL) {
        if (is_initialized_in_place(variable))
            initialize_once(lowering, variable);
    } else if (initializer == NULL) {
        if (variable->is_assigned || holds_ray_query(variable->type))
            bind_new_variable(lowering, variable, lower_type(lowering, variable->type));
        else
            bind_value(lowering, variable, ir_undefined(lowering->module, lower_type(lowering, variable->type)));
    } else if (holds_ray_query(variable->type)) {
        // A query cannot be copied, so the new name is another name for it.
        Place query = lower_place(lowering, initializer);
        if (query.kind == PLACE_POINTER)
            bind_variable(lowering, variable, query);
        else if (!is_object(variable->type, OBJECT_RAY_QUERY))
            report_error(lowering->context, variable->location,
                         "a struct or array that holds a RayQuery cannot be initialized");
        else
            bind_new_variable(lowering, variable, lower_type(lowering, variable->type));
    } else {
        bind_value(lowering, variable, lower_value(lowering, initializer));
    }
}
