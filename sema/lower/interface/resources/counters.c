// Gives structured buffers the counters that the lowered code turns out to need.
#include <stdlib.h>

#include "sema/lower/interface/resources/resources.h"

// The id of the first instruction that asks for the buffer's counter, or that passes the buffer on to code that might.
static uint32_t first_counter_need(const IrValue *pointer) {
    uint32_t first = UINT32_MAX;
    IR_FOR_EACH_USE(use, pointer) {
        const IrValue *user = use->user;
        uint32_t id = user->op == IR_ARRAY_LENGTH ? UINT32_MAX : user->id;
        if (user->op == IR_CHAIN)
            id = user->type->element->is_block ? first_counter_need(user) : UINT32_MAX;
        first = id < first ? id : first;
    }
    return first;
}

typedef struct CounterNeed {
    Resource *buffer;
    Descriptor descriptor;
    uint32_t order;
} CounterNeed;

static int compare_needs(const void *left, const void *right) {
    const CounterNeed *first = left, *second = right;
    if (first->order != second->order)
        return first->order < second->order ? -1 : 1;
    return first->descriptor.global->value->id < second->descriptor.global->value->id ? -1 : 1;
}

static void create_counter(Lowering *lowering, Resource *buffer, Descriptor descriptor) {
    if (buffer->counter == NULL) {
        buffer->counter = ARENA_NEW(lowering->arena, Resource);
        *buffer->counter =
            (Resource){.kind = RESOURCE_COUNTER, .variable = buffer->variable, .binding_count = buffer->binding_count};
        if (buffer->kind != RESOURCE_HEAP)
            LIST_PUSH(lowering->arena, lowering->interface->resources, buffer->counter);
    }
    const char *name =
        arena_format(lowering->arena, lowering->options->dialect.glslang_names ? "%s@count" : "counter.var.%s",
                     descriptor.global->name);
    const IrType *pointer = with_dimensions_of(lowering, counter_pointer_type(lowering), descriptor.type);
    descriptor.global->counter =
        add_descriptor(lowering, buffer->counter, name, pointer, (Descriptor){.offset = descriptor.offset});
}

typedef LIST(CounterNeed) CounterNeeds;

static void find_counter_needs(Lowering *lowering, const ResourceList *resources, CounterNeeds *needs) {
    FOR_EACH(resource, *resources) {
        FOR_EACH(descriptor, (*resource)->descriptors) {
            if (descriptor->type == NULL || !has_counter(without_arrays(descriptor->type)))
                continue;
            uint32_t order = (*resource)->counter != NULL ? 0 : first_counter_need(descriptor->global->value);
            bool is_ignored = lowering->options->dialect.binds_used_resources && !lowering->interface->uses_counters;
            if (order != UINT32_MAX && !is_ignored)
                LIST_PUSH(lowering->arena, *needs, (CounterNeed){*resource, *descriptor, order});
        }
    }
}

// As in DXC, the counter of a plain RWStructuredBuffer takes a binding only once it is needed, and in that order.
void add_needed_counters(Lowering *lowering) {
    const Interface *interface = lowering->interface;
    CounterNeeds needs = {0};
    find_counter_needs(lowering, &interface->resources, &needs);
    find_counter_needs(lowering, &interface->heaps, &needs);
    if (needs.count > 1)
        qsort(needs.items, needs.count, sizeof *needs.items, compare_needs);
    FOR_EACH(need, needs)
        create_counter(lowering, need->buffer, need->descriptor);
}
