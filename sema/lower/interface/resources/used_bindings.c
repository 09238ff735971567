// Binds resources as glslang does. Every number in the source is reserved, but only what the entry point uses takes
// a free one. An array takes one number, and each part of a struct its own.
#include "sema/builtins/objects.h"
#include "sema/lower/interface/resources/bindings.h"

// What the source and the command line say about a resource.
typedef struct Request {
    uint32_t set, number;
    bool has_number;
} Request;

static void apply_register(const Binder *binder, const Register *written, Request *request) {
    if (written->has_space)
        request->set = written->space;
    request->has_number = written->register_class != 0;
    request->number = written->number;
    FOR_EACH(row, binder->options->register_bindings) {
        if (row->register_class == written->register_class && row->number == written->number)
            *request = (Request){.set = row->set, .number = row->binding, .has_number = true};
    }
}

static const Attribute *find_binding_attribute(const Resource *resource) {
    if (resource->variable != NULL)
        return find_own_attribute(resource, "vk::binding");
    FOR_EACH(member, resource->members) {
        const Attribute *attribute = find_attribute(&(*member)->attributes, "vk::global_cbuffer_binding");
        if (attribute != NULL)
            return attribute;
    }
    return NULL;
}

static Request request_of(const Binder *binder, const Resource *resource) {
    Lowering *lowering = binder->lowering;
    Request request = {.set = binder->options->default_space};
    const Register *written = find_register(binder, resource->variable);
    if (written != NULL)
        apply_register(binder, written, &request);
    const Attribute *binding = find_binding_attribute(resource);
    if (binding != NULL) {
        request.set = binding->arguments.count > 1 ? attribute_number(lowering, binding, 1) : 0;
        request.number = attribute_number(lowering, binding, 0);
        request.has_number = true;
    }
    if (resource->variable != NULL)
        find_number(lowering, &resource->variable->attributes, "layout::set", &request.set);
    return request;
}

// `type` is NULL for a block.
static char shift_class(const Binder *binder, const Resource *resource, const Type *type) {
    bool by_descriptor = binder->options->shifts_by_descriptor_type;
    if (type == NULL) {
        bool is_texture = resource->variable != NULL && resource->variable->storage == STORAGE_TBUFFER;
        return !is_texture ? 'b' : by_descriptor ? 'r' : 't';
    }
    type = without_arrays(type);
    // glslang counts a Buffer among the combined samplers.
    if (binder->options->dialect.combines_samplers &&
        is_in_family(type, FAMILIES_FILTERED | FAMILY_MULTISAMPLED | FAMILY_TEXEL_BUFFER))
        return 'C';
    char register_class = register_class_of(type);
    if (!by_descriptor || register_class == 0 || register_class == 'b')
        return register_class;
    if (is_in_family(type, FAMILIES_BUFFER))
        return 'r';
    return register_class == 'u' ? 'i' : register_class;
}

static void take(Binder *binder, IrGlobal *global, uint64_t number) {
    take_numbers(binder->lowering->arena, &binder->taken, number, 1);
    if (global != NULL)
        decorate_binding(binder->lowering, global, (uint32_t)(number >> 32), (uint32_t)number);
}

static uint64_t first_number(const Binder *binder, char register_class, uint32_t set) {
    return (uint64_t)set << 32 | shift_of(binder, register_class, set);
}

static void bind_requested(Binder *binder, const Resource *resource, Request request) {
    bool is_dropped = resource->type != NULL && is_dropped_sampler(binder->options, without_arrays(resource->type));
    if (resource->descriptors.count == 0 && !is_dropped)
        take(binder, NULL,
             first_number(binder, shift_class(binder, resource, resource->type), request.set) + request.number);
    FOR_EACH(descriptor, resource->descriptors) {
        char register_class = shift_class(binder, resource, descriptor->type);
        take(binder, descriptor->global, first_number(binder, register_class, request.set) + request.number++);
    }
}

// Using a buffer's counter is not using the buffer.
static bool is_used(const IrGlobal *global) {
    IR_FOR_EACH_USE(use, global->value) {
        if (use->user->op != IR_COUNTER_OF)
            return true;
    }
    return false;
}

static void bind_to_free_number(Binder *binder, IrGlobal *global, bool is_needed, char register_class, uint32_t set) {
    if (is_needed && !binder->options->no_automatic_bindings)
        take(binder, global, find_free_numbers(&binder->taken, first_number(binder, register_class, set), 1));
    else
        decorate_binding(binder->lowering, global, set, 0);
}

static void bind_the_rest(Binder *binder, const Resource *resource, Request request) {
    FOR_EACH(descriptor, resource->descriptors) {
        IrGlobal *global = descriptor->global;
        char register_class = shift_class(binder, resource, descriptor->type);
        if (!request.has_number)
            bind_to_free_number(binder, global, is_used(global), register_class, request.set);
        if (global->counter != NULL)
            bind_to_free_number(binder, global->counter, global->value->use_count > 0, register_class, request.set);
    }
}

void bind_used_resources(Binder *binder) {
    const ResourceList *resources = &binder->lowering->interface->resources;
    FOR_EACH(resource, *resources) {
        Request request = request_of(binder, *resource);
        if ((*resource)->kind != RESOURCE_COUNTER && request.has_number)
            bind_requested(binder, *resource, request);
    }
    FOR_EACH(resource, *resources) {
        if ((*resource)->kind != RESOURCE_COUNTER)
            bind_the_rest(binder, *resource, request_of(binder, *resource));
    }
}
