// Gives each resource its descriptor set and binding number, as DXC does: first those that the source or the command
// line fixes, then the rest in order, and the heaps last.
#include "sema/lower/interface/resources/bindings.h"

#include "sema/builtins/objects.h"

void decorate_binding(Lowering *lowering, IrGlobal *global, uint32_t set, uint32_t binding) {
    ir_decorate_with(lowering->module, &global->decorations, SpvDecorationDescriptorSet, set);
    ir_decorate_with(lowering->module, &global->decorations, SpvDecorationBinding, binding);
}

static void bind(Binder *binder, Resource *resource, uint32_t set, uint32_t binding) {
    resource->is_bound = true;
    resource->set = set;
    resource->binding = binding;
    take_numbers(binder->lowering->arena, &binder->taken, (uint64_t)set << 32 | binding, resource->binding_count);
    FOR_EACH(descriptor, resource->descriptors)
        decorate_binding(binder->lowering, descriptor->global, set, binding + descriptor->offset);
}

static void bind_to_free_number(Binder *binder, Resource *resource, uint32_t set, uint32_t from) {
    uint64_t number = find_free_numbers(&binder->taken, (uint64_t)set << 32 | from, resource->binding_count);
    bind(binder, resource, set, (uint32_t)number);
}

// ---- What the source says

// For glslang a register that names a profile, as in `register(ps, t3)`, counts for that stage alone. DXC takes the
// first.
const Register *find_register(const Binder *binder, const Variable *variable) {
    static const char stage_letters[STAGE_COUNT] = {
        [STAGE_PIXEL] = 'p', [STAGE_VERTEX] = 'v', [STAGE_GEOMETRY] = 'g',
        [STAGE_HULL] = 'h',  [STAGE_DOMAIN] = 'd', [STAGE_COMPUTE] = 'c',
    };
    const Register *general = NULL;
    if (variable == NULL)
        return NULL;
    FOR_EACH(candidate, variable->annotations->registers) {
        // That of a struct places its data in $Globals.
        if (candidate->register_class == 'c' && without_arrays(variable->type)->kind == TYPE_STRUCT &&
            variable->storage == STORAGE_EXTERNAL)
            continue;
        if (candidate->profile == NULL || !binder->options->dialect.binds_used_resources)
            general = general != NULL ? general : candidate;
        else if (to_lower_case(candidate->profile->text[0]) == stage_letters[binder->options->stage])
            return candidate;
    }
    return general;
}

const Attribute *find_own_attribute(const Resource *resource, const char *name) {
    return resource->variable != NULL ? find_attribute(&resource->variable->attributes, name) : NULL;
}

static uint32_t set_of(Binder *binder, const Resource *resource) {
    const Attribute *binding = find_own_attribute(resource, "vk::binding");
    if (binding != NULL && binding->arguments.count > 1)
        return attribute_number(binder->lowering, binding, 1);
    const Register *written = find_register(binder, resource->variable);
    return binding == NULL && written != NULL && written->has_space ? written->space : binder->options->default_space;
}

// A shift for one space wins over one for all, and a later one over an earlier one.
uint32_t shift_of(const Binder *binder, char register_class, uint32_t space) {
    const BindingShift *found = NULL;
    FOR_EACH(shift, binder->options->binding_shifts) {
        bool applies_to_all = shift->space == ALL_SPACES && (found == NULL || found->space == ALL_SPACES);
        if (shift->register_class == register_class && (applies_to_all || (uint32_t)shift->space == space))
            found = shift;
    }
    return found != NULL ? (uint32_t)found->amount : 0;
}

// Zero for a counter and for a struct of resources.
static char implied_class(const Resource *resource) {
    if (resource->kind == RESOURCE_OBJECTS)
        return register_class_of(without_arrays(resource->type));
    if (resource->kind != RESOURCE_BLOCK)
        return 0;
    return resource->variable != NULL && resource->variable->storage == STORAGE_TBUFFER ? 't' : 'b';
}

// The class whose shift an automatic binding starts from. DXC has none for two kinds of object.
static char shifted_class(const Resource *resource) {
    const Type *type = resource->kind == RESOURCE_OBJECTS ? without_arrays(resource->type) : NULL;
    return type != NULL && (is_in_family(type, FAMILIES_SUBPASS) || is_object(type, OBJECT_TEXTURE_BUFFER))
               ? 0
               : implied_class(resource);
}

// From Direct3D 9, where they were one thing, a texture and a sampler take each other's registers.
static bool suits_class(const Resource *resource, char written) {
    char own = implied_class(resource);
    if (own == 0 || written == 0 || written == own)
        return true;
    if (resource->kind != RESOURCE_OBJECTS)
        return false;
    const Type *type = without_arrays(resource->type);
    if (own == 's')
        return written == 't';
    return is_in_family(type, FAMILIES_SUBPASS | FAMILY_SCENE) ||
           (written == 's' && is_in_family(type, FAMILIES_FILTERED | FAMILY_MULTISAMPLED));
}

static void check_register(const Binder *binder, const Resource *resource) {
    const Register *written = find_register(binder, resource->variable);
    if (written != NULL && !suits_class(resource, written->register_class))
        report_error(binder->lowering->context, written->location, "'%s' takes a '%c' register, not '%c%u'",
                     variable_name(resource->variable), implied_class(resource), written->register_class,
                     written->number);
}

// ---- The passes

static void bind_if_fixed(Binder *binder, Resource *resource) {
    bool is_counter = resource->kind == RESOURCE_COUNTER;
    const Attribute *binding = find_own_attribute(resource, is_counter ? "vk::counter_binding" : "vk::binding");
    const Register *written = is_counter ? NULL : find_register(binder, resource->variable);
    if (binding != NULL) {
        bind(binder, resource, set_of(binder, resource), attribute_number(binder->lowering, binding, 0));
    } else if (written != NULL && written->register_class != 0) {
        uint32_t set = set_of(binder, resource);
        bool is_combined = find_own_attribute(resource, "vk::combinedimagesampler") != NULL;
        bind(binder, resource, set,
             written->number + shift_of(binder, is_combined ? 't' : written->register_class, set));
    }
}

static void bind_automatically(Binder *binder, Resource *resource) {
    const FixedBinding *globals = &binder->options->globals_binding;
    if (resource->variable == NULL && globals->is_given) {
        bind(binder, resource, globals->set, globals->binding);
        return;
    }
    uint32_t set = set_of(binder, resource);
    uint32_t from = binder->options->auto_shift_bindings ? shift_of(binder, shifted_class(resource), set) : 0;
    bind_to_free_number(binder, resource, set, from);
}

// Under -fvk-bind-register, the command line must place everything.
static void bind_from_map(Binder *binder, Resource *resource) {
    Context *context = binder->lowering->context;
    const Variable *variable = resource->variable;
    if (variable == NULL) {
        if (!binder->options->globals_binding.is_given)
            report_error(context, resource->members.items[0]->location,
                         "-fvk-bind-register needs -fvk-bind-globals to place $Globals");
        return;
    }
    const Register *written = find_register(binder, variable);
    if (resource->kind == RESOURCE_COUNTER) {
        report_error(context, variable->location, "-fvk-bind-register cannot place the counter of '%s'",
                     variable_name(variable));
        return;
    }
    if (written == NULL || written->register_class == 0) {
        report_error(context, variable->location, "-fvk-bind-register needs a register on '%s'",
                     variable_name(variable));
        return;
    }
    uint32_t space = written->has_space ? written->space : binder->options->default_space;
    FOR_EACH(row, binder->options->register_bindings) {
        if (row->register_class == written->register_class && row->number == written->number && row->space == space) {
            bind(binder, resource, row->set, row->binding);
            return;
        }
    }
    report_error(context, written->location, "no -fvk-bind-register places register %c%u of space %u",
                 written->register_class, written->number, space);
}

enum { HEAP_OF_COUNTERS = HEAP_OF_SAMPLERS + 1 };

// All views of one heap share a binding.
static void bind_heap(Binder *binder, int kind, FixedBinding place) {
    FOR_EACH(heap, binder->lowering->interface->heaps) {
        bool has_samplers = register_class_of((*heap)->type->element) == 's';
        Resource *view = kind == HEAP_OF_COUNTERS ? (*heap)->counter : *heap;
        if (view == NULL || has_samplers != (kind == HEAP_OF_SAMPLERS))
            continue;
        if (place.is_given)
            bind(binder, view, place.set, place.binding);
        else
            bind_to_free_number(binder, view, 0, 0);
        place = (FixedBinding){.is_given = true, .binding = view->binding, .set = view->set};
    }
}

static void bind_declared_resources(Binder *binder) {
    const ResourceList *resources = &binder->lowering->interface->resources;
    FOR_EACH(resource, *resources) {
        check_register(binder, *resource);
        if (binder->options->register_bindings.count > 0)
            bind_from_map(binder, *resource);
        else
            bind_if_fixed(binder, *resource);
    }
    FOR_EACH(resource, *resources) {
        if (!(*resource)->is_bound)
            bind_automatically(binder, *resource);
    }
}

void assign_bindings(Lowering *lowering) {
    const Options *options = lowering->options;
    Binder binder = {.lowering = lowering, .options = options};
    if (options->dialect.binds_used_resources)
        bind_used_resources(&binder);
    else
        bind_declared_resources(&binder);
    if (!options->native_heaps) {
        bind_heap(&binder, HEAP_OF_RESOURCES, options->resource_heap);
        bind_heap(&binder, HEAP_OF_SAMPLERS, options->sampler_heap);
    }
    bind_heap(&binder, HEAP_OF_COUNTERS, options->counter_heap);
}
