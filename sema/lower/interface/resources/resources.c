// Lists what the application binds, and creates each variable when code first uses it.
#include "sema/lower/interface/resources/resources.h"

#include "base/limits.h"
#include "base/text.h"
#include "sema/builtins/objects.h"
#include "sema/lower/interface/nodes.h"
#include "sema/lower/interface/resources/layout.h"
#include "sema/lower/interface/resources/unbound.h"

// ---- Declarations

static Resource *add_resource(Lowering *lowering, ResourceKind kind, const Variable *variable, const Type *type) {
    Resource *resource = ARENA_NEW(lowering->arena, Resource);
    *resource = (Resource){.kind = kind, .variable = variable, .type = type, .binding_count = 1};
    LIST_PUSH(lowering->arena, lowering->interface->resources, resource);
    return resource;
}

static void set_owner(Lowering *lowering, const Variable *variable, Resource *owner) {
    *map_slot(&lowering->interface->owners, lowering->arena, pointer_key(variable)) = owner;
}

static Resource *declare_objects(Lowering *lowering, const Variable *variable) {
    const Type *object = without_arrays(variable->type);
    Resource *resource = add_resource(lowering, RESOURCE_OBJECTS, variable, variable->type);
    set_owner(lowering, variable, resource);
    if (object->kind == TYPE_STRUCT)
        lowering->interface->arrays_take_many_bindings = true;
    else if (always_has_counter(object))
        resource->counter = add_resource(lowering, RESOURCE_COUNTER, variable, variable->type);
    else if (find_attribute(&variable->attributes, "vk::image_format") != NULL)
        image_format_of(lowering, object, variable);
    const Attribute *counter_binding = find_attribute(&variable->attributes, "vk::counter_binding");
    if (counter_binding != NULL && !has_counter(object))
        report_error(lowering->context, counter_binding->location, "'%s' has no counter to bind",
                     variable_name(variable));
    return resource;
}

// Returns what of the variable belongs in a block, or NULL.
static Variable *declare_resources_in(Lowering *lowering, Variable *variable) {
    Contents contents = contents_of(lowering, variable->type);
    if (contents.resource_count == 0)
        return variable;
    Resource *resource = declare_objects(lowering, variable);
    if (!contents.has_data)
        return NULL;
    if (is_open_array(variable->type))
        report_fatal(lowering->context, variable->location, "'%s' holds data, so it needs a length",
                     variable_name(variable));
    resource->data = arena_copy(lowering->arena, variable, sizeof *variable);
    resource->data->type = data_type_of(lowering, variable->type);
    // Its other attributes concern the resources.
    const Attribute *offset = find_attribute(&variable->attributes, "vk::offset");
    resource->data->attributes = (Attributes){0};
    if (offset != NULL)
        LIST_PUSH(lowering->arena, resource->data->attributes, *offset);
    return resource->data;
}

static void add_member(Lowering *lowering, Resource *block, Variable *member) {
    if (member->initializer != NULL)
        report_warning(lowering->context, "vk-ignored-features", member->location,
                       "the initializer of '%s' is ignored, because the application sets its value",
                       variable_name(member));
    LIST_PUSH(lowering->arena, block->members, member);
}

// The resources inside a block come before it, and a block without data does not exist.
static void declare_block(Lowering *lowering, const Variable *variable) {
    Resource *block = ARENA_NEW(lowering->arena, Resource);
    *block = (Resource){.kind = RESOURCE_BLOCK, .variable = variable, .binding_count = 1};
    FOR_EACH(member, variable->type->record->members) {
        Variable *data = declare_resources_in(lowering, *member);
        if (data != NULL)
            add_member(lowering, block, data);
    }
    set_owner(lowering, variable, block);
    if (!declare_if_unbound(lowering, variable) && block->members.count > 0)
        LIST_PUSH(lowering->arena, lowering->interface->resources, block);
}

static void declare_loose_data(Lowering *lowering, Variable *variable) {
    Interface *interface = lowering->interface;
    const Attribute *binding = find_attribute(&variable->attributes, "vk::binding");
    if (binding != NULL && !lowering->options->dialect.binds_used_resources)
        report_error(lowering->context, binding->location,
                     "'%s' becomes a member of $Globals, so it cannot have a binding of its own",
                     variable_name(variable));
    if (interface->globals == NULL)
        interface->globals = add_resource(lowering, RESOURCE_BLOCK, NULL, NULL);
    add_member(lowering, interface->globals, variable);
    set_owner(lowering, variable, interface->globals);
}

// A global of a vk::ext_type has no layout. It only names that type, in the definitions of others.
static bool takes_memory(const Type *type) {
    return type->kind != TYPE_STRING && !is_object(without_arrays(type), OBJECT_SPIRV_DEFINED_TYPE);
}

void declare_external(Lowering *lowering, Variable *variable) {
    if (declare_if_unbound(lowering, variable) || !takes_memory(variable->type))
        return;
    Variable *data = declare_resources_in(lowering, variable);
    if (data != NULL)
        declare_loose_data(lowering, data);
}

// Layouts, capabilities and validation each walk the type of each variable.
static void limit_global_members(Lowering *lowering) {
    uint32_t total = 0;
    FOR_EACH(variable, lowering->program->globals) {
        const Type *type = without_arrays((*variable)->type);
        if (type->kind == TYPE_OBJECT && type->element != NULL)
            type = without_arrays(type->element);
        total += type->kind == TYPE_STRUCT ? type->record->member_total : 0;
        if (total > LIMIT_GLOBAL_MEMBERS)
            report_fatal(lowering->context, (*variable)->location,
                         "the global variables together have more than the limit of %d members", LIMIT_GLOBAL_MEMBERS);
    }
}

void declare_resources(Lowering *lowering) {
    Interface *interface = lowering->interface;
    limit_global_members(lowering);
    interface->arrays_take_many_bindings = lowering->options->flatten_resource_arrays;
    FOR_EACH(entry, lowering->program->globals) {
        Variable *variable = *entry;
        if (variable->storage == STORAGE_CBUFFER || variable->storage == STORAGE_TBUFFER)
            declare_block(lowering, variable);
        else if (variable->storage != STORAGE_EXTERNAL)
            check_internal_variable(lowering, variable);
        else
            declare_external(lowering, variable);
    }
    FOR_EACH(entry, interface->resources) {
        if (interface->arrays_take_many_bindings && (*entry)->type != NULL)
            (*entry)->binding_count = contents_of(lowering, (*entry)->type).resource_count;
    }
}

// ---- Variables

IrGlobal *add_descriptor(Lowering *lowering, Resource *resource, const char *name, const IrType *pointer,
                         Descriptor descriptor) {
    descriptor.global = ir_create_global(lowering->module, name, pointer->storage, pointer->element, NULL);
    descriptor.global->value->location =
        resource->variable != NULL ? resource->variable->location : lowering->builder.location;
    descriptor.global->is_kept = lowering->options->keep_bindings;
    LIST_PUSH(lowering->arena, resource->descriptors, descriptor);
    return descriptor.global;
}

const IrType *with_dimensions_of(Lowering *lowering, const IrType *pointer, const Type *type) {
    if (type->kind != TYPE_ARRAY)
        return pointer;
    uint32_t count = type->specialized != NULL ? lower_length(lowering, type) : type->length > 0 ? type->leaf_count : 0;
    const IrType *array = ir_array_type(lowering->module, pointer->element, count);
    return ir_pointer_type(lowering->module, pointer->storage, array);
}

// As in "texture2d:<float4>".
static const char *user_type_name(Lowering *lowering, const Type *object) {
    Text name = {.arena = lowering->arena};
    for (const char *letter = object_spelling(object->object); *letter != '\0'; letter++)
        text_format(&name, "%c", to_lower_case(*letter));
    if (object->element != NULL && object->length != 0)
        text_format(&name, ":<%s,%u>", type_name(lowering->arena, object->element), object->length);
    else if (object->element != NULL)
        text_format(&name, ":<%s>", type_name(lowering->arena, object->element));
    return text_string(&name);
}

// They need an extension of their own, which glslang's flag does not ask for.
static bool names_user_types(const Options *options) {
    return options->reflect_decorations && !options->dialect.glslang_names;
}

static IrGlobal *create_objects(Lowering *lowering, Resource *resource, const Variable *declaration, const char *name,
                                Descriptor descriptor) {
    const Type *object = without_arrays(descriptor.type);
    const IrType *pointer = descriptor_pointer_type(lowering, object, declaration);
    IrGlobal *global =
        add_descriptor(lowering, resource, name, with_dimensions_of(lowering, pointer, descriptor.type), descriptor);
    IrDecorations *decorations = &global->decorations;
    global->is_read_only = pointer->storage == SpvStorageClassUniformConstant || register_class_of(object) != 'u';
    if (pointer->element->kind == IR_TYPE_IMAGE)
        decorate_precision(lowering, object->element, decorations);
    if (names_user_types(lowering->options) && register_class_of(object) != 's')
        decorate_with_text(lowering, decorations, SpvDecorationUserTypeGOOGLE, user_type_name(lowering, object));
    // In Vulkan's model the critical section orders the accesses, but makes only those to coherent memory visible.
    if (object_infos[object->object].is_ordered && lowering->options->vulkan_memory_model)
        ir_decorate(lowering->module, decorations, SpvDecorationCoherent);
    if (declaration == NULL)
        return global;
    uint32_t attachment = 0;
    if (declaration->modifiers & MODIFIER_GLOBALLY_COHERENT)
        ir_decorate(lowering->module, decorations, SpvDecorationCoherent);
    if (find_attribute(&declaration->attributes, "spv::nonwritable") != NULL)
        ir_decorate(lowering->module, decorations, SpvDecorationNonWritable);
    if (find_attribute(&declaration->attributes, "spv::nonreadable") != NULL)
        ir_decorate(lowering->module, decorations, SpvDecorationNonReadable);
    bool is_attachment = is_object(object, OBJECT_SUBPASS_INPUT) || is_object(object, OBJECT_SUBPASS_INPUT_MS);
    if (is_attachment && find_number(lowering, &declaration->attributes, "vk::input_attachment_index", &attachment))
        ir_decorate_with(lowering->module, decorations, SpvDecorationInputAttachmentIndex, attachment);
    apply_inline_decorations(lowering, &declaration->attributes, decorations);
    return global;
}

static bool is_split(const Lowering *lowering, const Type *type) {
    if (without_arrays(type)->kind == TYPE_STRUCT)
        return true;
    return type->kind == TYPE_ARRAY && type->length > 0 && lowering->options->flatten_resource_arrays;
}

// A part of a declared resource, on its way to becoming nodes.
typedef struct Portion {
    const Variable *declaration;
    const char *name;
    Descriptor descriptor;
    StageNode *data; // what of it lies in a block, or NULL
} Portion;

static StageNode *data_node(Lowering *lowering, const StageNode *whole, uint32_t part, const Type *type) {
    StageNode *node = create_node(lowering, NODE_MEMBER, data_type_of(lowering, type), 0);
    node->whole = whole;
    node->first = part;
    return node;
}

static StageNode *create_object_node(Lowering *lowering, Resource *resource, Portion whole) {
    const Type *type = whole.descriptor.type;
    if (whole.data != NULL && contents_of(lowering, type).resource_count == 0)
        return whole.data;
    // An array that is split, or that joins several dimensions, needs their lengths.
    if (type->kind == TYPE_ARRAY &&
        (is_split(lowering, type) ? type->specialized != NULL : type->element->kind == TYPE_ARRAY))
        require_known_length(lowering, type, whole.declaration->location);
    if (!is_split(lowering, type)) {
        StageNode *node = create_node(lowering, NODE_DESCRIPTORS, type, 0);
        if (!is_dropped_sampler(lowering->options, without_arrays(type)))
            node->global = create_objects(lowering, resource, whole.declaration, whole.name, whole.descriptor);
        return node;
    }
    resource->part_count += part_count(type);
    if (resource->part_count > LIMIT_SPLIT_PARTS || (type->kind == TYPE_ARRAY && type->length == 0))
        report_fatal(lowering->context, whole.declaration->location, "'%s' has too many parts to give each a binding",
                     whole.name);
    StageNode *group = create_node(lowering, NODE_GROUP, type, part_count(type));
    uint32_t offset = whole.descriptor.offset, data_count = 0;
    for (uint32_t index = 0; index < part_count(type); index++) {
        const Variable *field = type->kind == TYPE_STRUCT ? type->record->members.items[index] : NULL;
        Portion part = {.declaration = field != NULL ? field : whole.declaration,
                        .name = field != NULL ? arena_format(lowering->arena, "%s.%s", whole.name, variable_name(field))
                                              : arena_format(lowering->arena, "%s[%u]", whole.name, index),
                        .descriptor = {.type = field != NULL ? field->type : type->element, .offset = offset}};
        Contents contents = contents_of(lowering, part.descriptor.type);
        if (contents.has_data)
            part.data = data_node(lowering, whole.data, data_count++, part.descriptor.type);
        group->children[index] = create_object_node(lowering, resource, part);
        offset += contents.resource_count;
    }
    return group;
}

static void set_node(Lowering *lowering, const Variable *variable, StageNode *node) {
    *map_slot(&lowering->interface->externals, lowering->arena, pointer_key(variable)) = node;
}

static IrGlobal *create_bound_block(Lowering *lowering, Resource *block) {
    const Variable *variable = block->variable;
    bool is_texture = variable != NULL && variable->storage == STORAGE_TBUFFER;
    bool names_only_type = lowering->options->dialect.glslang_names;
    const char *name = variable != NULL ? variable_name(variable) : names_only_type ? "$Global" : "$Globals";
    BlockDescription description = {.name = names_only_type ? name : arena_format(lowering->arena, "type.%s", name),
                                    .memory = variable == NULL ? MEMORY_GLOBALS
                                              : is_texture     ? MEMORY_TEXTURE_BUFFER
                                                               : MEMORY_CONSTANT_BUFFER,
                                    .is_read_only = is_texture};
    SpvStorageClass storage = is_texture ? SpvStorageClassStorageBuffer : SpvStorageClassUniform;
    const IrType *type = lay_out_block(lowering, description, &block->members);
    IrGlobal *global = add_descriptor(lowering, block, names_only_type ? "" : name,
                                      ir_pointer_type(lowering->module, storage, type), (Descriptor){0});
    global->is_read_only = true;
    if (names_user_types(lowering->options) && variable != NULL)
        decorate_with_text(lowering, &global->decorations, SpvDecorationUserTypeGOOGLE,
                           is_texture ? "tbuffer" : "cbuffer");
    return global;
}

static void create_block(Lowering *lowering, Resource *block) {
    IrGlobal *global = block->variable != NULL && is_unbound(block->variable)
                           ? create_unbound_block(lowering, block->variable, &block->members)
                           : create_bound_block(lowering, block);
    for (uint32_t member = 0; member < block->members.count; member++) {
        StageNode *node = create_node(lowering, NODE_MEMBER, block->members.items[member]->type, 0);
        node->global = global;
        node->first = member;
        set_node(lowering, block->members.items[member], node);
    }
}

static StageNode *external_node(Lowering *lowering, const Variable *variable);

static void create_variables(Lowering *lowering, Resource *resource) {
    const Variable *variable = resource->variable;
    if (resource->kind == RESOURCE_BLOCK) {
        create_block(lowering, resource);
        return;
    }
    const char *name = lowering->options->dialect.glslang_names && variable->storage == STORAGE_EXTERNAL
                           ? qualified_name(lowering->arena, variable->scope, variable->name)
                           : variable_name(variable);
    Portion whole = {.declaration = variable, .name = name, .descriptor.type = variable->type};
    if (resource->data != NULL)
        whole.data = external_node(lowering, resource->data);
    set_node(lowering, variable, create_object_node(lowering, resource, whole));
}

static StageNode *external_node(Lowering *lowering, const Variable *variable) {
    Interface *interface = lowering->interface;
    if (map_find(&interface->externals, pointer_key(variable)) == NULL) {
        Resource *owner = map_find(&interface->owners, pointer_key(variable));
        if (owner == NULL && variable->block != NULL)
            owner = map_find(&interface->owners, pointer_key(variable->block));
        if (owner != NULL)
            create_variables(lowering, owner);
        else
            set_node(lowering, variable, create_unbound_node(lowering, variable));
        apply_inline_requirements(lowering, &variable->attributes);
    }
    return map_find(&interface->externals, pointer_key(variable));
}

Place external_place(Lowering *lowering, const Variable *variable) {
    return node_place(lowering, external_node(lowering, variable), NULL);
}

// ---- Heaps

static void make_native(Lowering *lowering, IrGlobal *view, const Type *type) {
    view->heap = register_class_of(type) == 's' ? IR_HEAP_OF_SAMPLERS : IR_HEAP_OF_RESOURCES;
    view->is_kept = false;
    if (lower_type(lowering, type)->kind == IR_TYPE_SAMPLED_IMAGE)
        report_error(lowering->context, lowering->builder.location,
                     "a native heap holds no combined samplers; take the texture and the sampler from their own heaps");
}

// The views of a native heap share one variable, so only the accesses of Vulkan's memory model can say that one is
// coherent.
static void make_coherent(Lowering *lowering, IrGlobal *view) {
    ir_decorate(lowering->module, &view->decorations, SpvDecorationCoherent);
    if (view->heap != IR_NO_HEAP)
        LIST_PUSH(lowering->module->arena, lowering->module->capabilities, SpvCapabilityVulkanMemoryModel);
}

static Resource *heap_view(Lowering *lowering, const Type *type) {
    FOR_EACH(heap, lowering->interface->heaps) {
        if ((*heap)->type->element == type)
            return *heap;
    }
    Resource *heap = ARENA_NEW(lowering->arena, Resource);
    *heap =
        (Resource){.kind = RESOURCE_HEAP, .type = array_type(&lowering->program->types, type, 0), .binding_count = 1};
    const char *name = register_class_of(type) == 's' ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
    IrGlobal *view = create_objects(lowering, heap, NULL, name, (Descriptor){.type = heap->type});
    if (map_find(&lowering->program->reordered_buffers, pointer_key(type)) != NULL && has_rows(type->element) &&
        !is_float_scalar(type->element->scalar))
        report_error(
            lowering->context, lowering->builder.location,
            "a buffer of integer matrices that names their order cannot come from a heap; put the matrix in a struct");
    if (lowering->options->native_heaps)
        make_native(lowering, view, type);
    LIST_PUSH(lowering->arena, lowering->interface->heaps, heap);
    return heap;
}

IrValue *heap_resource(Lowering *lowering, const Type *type, IrValue *index) {
    if (is_dropped_sampler(lowering->options, type))
        return ir_constant_zero(lowering->module, lower_type(lowering, type));
    IrGlobal *view = heap_view(lowering, type)->descriptors.items[0].global;
    IrValue *pointer = ir_build_chain(&lowering->builder, view->value, index);
    return pointer->type == lower_type(lowering, type) ? pointer : ir_build_load(&lowering->builder, pointer);
}

void note_coherence(Lowering *lowering, const Variable *variable) {
    if (variable->modifiers & MODIFIER_GLOBALLY_COHERENT)
        *map_slot(&lowering->interface->coherent_types, lowering->arena, pointer_key(without_arrays(variable->type))) =
            lowering;
}

// ---- Once all code is lowered

// Reflection lists them. What they would require of the device is left out, as they are.
static void create_unused_unbound_variables(Lowering *lowering) {
    Interface *interface = lowering->interface;
    FOR_EACH(entry, lowering->program->globals) {
        const Variable *variable = *entry;
        Resource *block = map_find(&interface->owners, pointer_key(variable));
        if (!is_set_by_application(variable))
            continue;
        if (block == NULL && map_find(&interface->externals, pointer_key(variable)) == NULL)
            create_unbound_node(lowering, variable);
        else if (block != NULL && block->members.count > 0 &&
                 map_find(&interface->externals, pointer_key(block->members.items[0])) == NULL)
            create_block(lowering, block);
    }
}

// A buffer of resources may be declared, but no variable can stand for it.
static bool can_exist(Lowering *lowering, const Resource *resource) {
    const Type *type = resource->type != NULL ? without_arrays(resource->type) : &void_type;
    return resource->kind != RESOURCE_COUNTER && !(is_in_family(type, FAMILIES_BUFFER) && type->element != NULL &&
                                                   contents_of(lowering, type->element).resource_count > 0);
}

void complete_resources(Lowering *lowering) {
    Interface *interface = lowering->interface;
    if (lowering->options->reflects)
        create_unused_unbound_variables(lowering);
    FOR_EACH(resource, interface->resources) {
        if ((lowering->options->keep_bindings || lowering->options->reflects) && can_exist(lowering, *resource) &&
            (*resource)->descriptors.count == 0)
            create_variables(lowering, *resource);
    }
    FOR_EACH(heap, interface->heaps) {
        if (map_find(&interface->coherent_types, pointer_key((*heap)->type->element)) != NULL)
            make_coherent(lowering, (*heap)->descriptors.items[0].global);
    }
    add_needed_counters(lowering);
}
